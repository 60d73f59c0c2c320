"""Reads one request's list, page by page, to an end that can be trusted."""

from collections.abc import Iterator
from typing import Any

from headwater.sources.http.paging.by_position import by_position
from headwater.sources.http.paging.by_token import by_token
from headwater.sources.http.paging.pages import Pages, Reading
from headwater.sources.http.paging.parallel import Means
from headwater.sources.http.settings.paging import OffsetPaging, OnePage, PagePaging


def readings(
    pages: Pages, means: Means, token: Any = None, read: int | None = 0, *, exact: bool = False
) -> Iterator[Reading]:
    """From the start, or from a `Reading.resume` that came after `read` records.

    `exact` is for a listing that may mark: what moved behind the reader must be found too.
    """
    paging = pages.paging
    if isinstance(paging, OnePage):
        page = pages.fetch(first=True)
        yield Reading(page.records, page.reply.behind, last=True, age=page.reply.age)
    elif isinstance(paging, OffsetPaging | PagePaging):
        yield from by_position(pages, paging, means, exact=exact)
    else:
        yield from by_token(pages, paging, token, read)
