"""Refuses a page that seems to be the last, and is not."""

from typing import Any

from msgspec.structs import replace

from headwater.errors import BrokenReply, RequestError
from headwater.net.paging_hints import Kind, Sign, Signs, as_yaml, meaning, plain
from headwater.sources.http.paging.pages import Page, Pages
from headwater.sources.http.paging.repeats import keys_of
from headwater.sources.http.settings.paging import CursorPaging, Paging, PositionPaging
from headwater.support.values import MISSING, dig


def refuse_false_end(pages: Pages, page: Page, before: Page | None, *, said_more: bool) -> None:
    """`said_more` is what the flag that the config names said on the page before."""
    request = page.reply.request
    if not page.records and pages.went_without_credentials(page):
        raise BrokenReply(
            f"{request} came back empty. It is on another origin, which gets no credentials, so "
            "that need not be the end. If it is the same API behind a proxy, add "
            "`keepOrigin: true` to `pagination: {type: link}`. Or make it the endpoint's `url`."
        )
    if page.has_more is not None:
        return
    if page.reply.status == 204 and (said_more or (before and pages.signs(before).has_more)):
        raise BrokenReply(
            f"{request} answered 204 after a page that said there is more. If this is how the "
            "API ends its lists, add `endOn: 204` to `pagination`."
        )
    if said_more and isinstance(pages.paging, Paging):
        raise BrokenReply(
            f"{request} lacks {pages.paging.has_more_field or pages.paging.done_field}, after a "
            "page that said there is more. If the API leaves it out of a last page, take it out "
            f"of `pagination`. The reply: {page.reply.excerpt()}"
        )


def refuse_only_page(pages: Pages, page: Page) -> None:
    """Where a first page leaves it open whether there is a second, one is asked for."""
    signs, paging, count = pages.signs(page), pages.paging, len(page.records)
    if not count or signs.has_more is not None:
        return
    if cursor := signs.first(Kind.CURSOR):  # it may be the next page's, or the next poll's
        sign = replace(cursor, kind=Kind.TOKEN)
        param = paging.param if isinstance(paging, CursorPaging) else None
        if _brings_others(pages, page, {param or signs.pagination(sign)["param"]: sign.value}):
            raise more_pages(pages, page, sign, count)
    if pages.settings.pagination or signs.first(Kind.TOTAL) or not _is_full(pages, signs, count):
        return
    for better, position in signs.next_positions(count):
        # If the same request brings other records too, the guess has proved nothing.
        guess = {better["param"]: position}
        if _brings_others(pages, page, guess) and not _brings_others(pages, page, {}):
            why = f"it is full, and {better['param']}={position} brings other records"
            raise _seems_to_end(pages, page, why, better, count)


def more_pages(pages: Pages, page: Page, sign: Sign, read: int | None) -> BrokenReply:
    """Says which `pagination` would read on."""
    paging, better = pages.settings.pagination, pages.signs(page).pagination(sign)
    if isinstance(paging, CursorPaging | PositionPaging) and paging.type == better["type"]:
        better["param"] = paging.param
    elif dig(pages.settings.body, variable := f"variables.{better.get('param')}") is not MISSING:
        better["param"] = variable  # of a GraphQL query
    return _seems_to_end(pages, page, str(sign), better, read)


def _is_full(pages: Pages, signs: Signs, count: int) -> bool:
    """By the page size that the reply names, or the query. A size of 1 asks for just the latest."""
    said = [(sign.kind, sign.value) for sign in signs.all]
    asked = [meaning(plain(name), value) for name, value in pages.settings.query.items()]
    return count > 1 and (Kind.SIZE, count) in [*said, *asked]


def _brings_others(pages: Pages, first: Page, position: dict[str, Any]) -> bool:
    try:
        records = pages.without_retries().fetch(position).records
    except RequestError:
        return False
    return bool(records) and not keys_of(first.records, pages.key) & keys_of(records, pages.key)


def _seems_to_end(
    pages: Pages, page: Page, why: str, better: dict[str, Any], read: int | None
) -> BrokenReply:
    advice = "If this one page is all, set `pagination: {type: none}`."
    if pages.settings.pagination:
        advice = "If the API says so on every page, add `endOn: nothingNew` instead."
    elif "param" in better:
        advice = f"Check `param` against the API's documentation. {advice}"
    after = "" if read is None else f" after {read:,} record{'s' * (read != 1)}"
    return BrokenReply(
        f"{page.reply.request} seems to end the list{after}, but {why}. The rest would be missed. "
        f"To read on, set `pagination: {as_yaml(better)}`. {advice}"
    )
