"""Reads one request's list, page by page, to an end that can be trusted."""

from collections.abc import Iterator
from typing import Any

from headwater.sources.http.paging.by_position import read_by_position
from headwater.sources.http.paging.by_token import read_by_token
from headwater.sources.http.paging.pages import PageRecords, Pages
from headwater.sources.http.paging.prefetch import PrefetchOptions
from headwater.sources.http.settings.paging import OffsetPaging, OnePage, PagePaging


def readings(
    pages: Pages,
    options: PrefetchOptions,
    token: Any = None,
    read: int | None = 0,
    *,
    exact: bool = False,
) -> Iterator[PageRecords]:
    """From the start, or from a `PageRecords.resume` that came after `read` records.

    `exact` is for a listing that may mark: what moved behind the reader must be found too.
    """
    paging = pages.paging
    if isinstance(paging, OnePage):
        page = pages.fetch(first=True)
        yield PageRecords(page.records, page.reply.behind, last=True, age=page.reply.age)
    elif isinstance(paging, OffsetPaging | PagePaging):
        yield from read_by_position(pages, paging, options, exact=exact)
    else:
        yield from read_by_token(pages, paging, token, read)
