"""Reads one request's list, page by page, to an end that can be trusted.

pages.py        fetches one page
by_token.py     follows cursors and links
by_position.py  reads by offset or page number, and recovers what a shift in the list would skip
positions.py    fetches the page at an offset or page number, and decides which page is the last
prefetch.py     fetches pages ahead and in parallel
evidence.py     recognises repeated records, cycles and false ends
"""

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
    """Reads from the start, or from a `PageRecords.resume` token that followed `read` records.

    Set `exact` for a listing that may mark rows as deleted. Such a listing must also find the
    records that moved to a page that was already read.
    """
    paging = pages.paging
    if isinstance(paging, OnePage):
        page = pages.fetch(first=True)
        yield PageRecords(page.records, page.reply.behind, last=True, age=page.reply.age)
    elif isinstance(paging, OffsetPaging | PagePaging):
        yield from read_by_position(pages, paging, options, exact=exact)
    else:
        yield from read_by_token(pages, paging, token, read)
