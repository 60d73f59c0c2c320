"""Paging in which each page says where the next one is: cursors and links."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from headwater.contracts import Context, Record
from headwater.errors import BrokenReply
from headwater.sources.http.digests import digest
from headwater.sources.http.pages import Page, Pages, Reading, alike, paths_in, stuck
from headwater.sources.http.settings import CursorPaging, LinkPaging
from headwater.support.values import MISSING, dig

MOST_EMPTY_PAGES = 1000
MOST_EQUAL_PAGES = 5

_LINK = re.compile(r"<([^>]*)>([^<]*)")
_NEXT = re.compile(r"""\brel\s*=\s*(?:next\b|["'](?:[^"']*\s)?next[\s"'])""", re.IGNORECASE)
# Such as nextSyncToken, which stands on a last page and is for the next poll.
_NEXT_PAGE = re.compile(r"next(?!.?(sync|poll|refresh|update))", re.IGNORECASE)
_HAS_MORE = re.compile(r"has_?(more|next)", re.IGNORECASE)


def follow(
    pages: Pages, paging: CursorPaging | LinkPaging, position: Any, context: Context
) -> Iterator[Reading]:
    """Reads from `position` on. None is the start."""
    visited = {digest(position)}
    previous: list[Record] = []
    repeats, first = 0, position is None
    while True:
        if position is None:
            page = pages.fetch()
        elif isinstance(paging, CursorPaging):
            page = pages.fetch({paging.param: position})
        else:
            page = pages.fetch(url=position)
        following = _next_position(page, paging)
        if following is None and first:
            _check_only_page(page, paging, context)
        if following == position and not page.records and not page.has_more:
            following = None  # a feed's way to say that there is nothing newer yet
        repeats = repeats + 1 if alike(page.records, previous, context.key) else 1
        if following is not None and digest(following) in visited:
            raise stuck(page, f"it leads back to a {paging.type} that was already read")
        if repeats >= (MOST_EQUAL_PAGES if page.records else MOST_EMPTY_PAGES):
            raise stuck(page, f"{repeats} pages in a row were {'equal' if previous else 'empty'}")
        yield Reading(page.records, page.reply.behind, following, last=following is None)
        if following is None:
            return
        visited.add(digest(following))
        position, previous, first = following, page.records, False


def _next_position(page: Page, paging: CursorPaging | LinkPaging) -> Any:
    if page.has_more is False:
        return None
    if paging.next_field:
        value = dig(page.body, paging.next_field)
    else:
        links = _LINK.findall(page.reply.headers.get("Link", ""))
        value = next((url for url, parameters in links if _NEXT.search(parameters)), None)
    if value is MISSING or value is None or value is False or value == "":
        if page.has_more:
            raise page.lacks("the next page, though it has more:", paging.next_field or "Link")
        return None
    if isinstance(paging, CursorPaging) and not isinstance(value, dict):
        return value
    if not isinstance(value, str):
        raise page.lacks("text in nextField", paging.next_field or "")
    try:
        return urljoin(page.reply.url, value)
    except ValueError:
        raise page.lacks("a URL in", paging.next_field or "Link") from None


def _check_only_page(page: Page, paging: CursorPaging | LinkPaging, context: Context) -> None:
    """A misspelt `nextField`, or no `pagination`, looks just like a list with one page."""
    path = paging.next_field
    if page.has_more is False or not page.records or (path and dig(page.body, path) is not MISSING):
        return
    for found in sorted(paths_in(page.body), key=lambda name: bool(_HAS_MORE.search(name))):
        value = dig(page.body, found)
        if value and isinstance(value, str) and _NEXT_PAGE.search(found):
            advice = f"Did you mean `nextField: {found}`?" if path else _paging_for(found, value)
        elif value is True and _HAS_MORE.search(found):
            advice = "Check `pagination` against the API's documentation."
        else:
            continue
        raise BrokenReply(
            f"{page.reply.request} has no {path or 'Link header'}, but it has {found}. "
            f"Later pages would be missed. {advice}"
        )
    if paging.limit and len(page.records) >= paging.limit:
        context.warn(
            f"The only page was full, and has no {path or 'Link header'}. "
            "If there are more pages, check `nextField`."
        )


def _paging_for(field: str, value: str) -> str:
    kind = "link" if value.startswith(("http", "/", "?")) else "cursor, param: …"
    return f"Did you mean `pagination: {{type: {kind}, nextField: {field}}}`?"
