"""Refuses a page that seems to be the last, and is not."""

from msgspec.structs import replace

from headwater.errors import BrokenReply, RequestError
from headwater.net.paging_terms import Kind
from headwater.net.signs import Sign, as_yaml
from headwater.sources.http.digests import digest
from headwater.sources.http.paging.pages import Page, Pages
from headwater.sources.http.paging.repeats import known_by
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


def cursor_that_leads_on(pages: Pages, first: Page) -> Sign | None:
    """A plain `cursor` or `after` may be the next page's or the next poll's, so it is tried."""
    signs, paging = pages.signs(first), pages.paging
    if not (first.records and signs.has_more is None and (found := signs.first(Kind.CURSOR))):
        return None
    sign = replace(found, kind=Kind.TOKEN)
    param = paging.param if isinstance(paging, CursorPaging) else signs.pagination(sign)["param"]
    try:
        records = pages.without_retries().fetch({param: sign.value}).records
    except RequestError:
        return None
    read = {digest(known_by(record, pages.key)) for record in first.records}
    is_new = records and read.isdisjoint(digest(known_by(it, pages.key)) for it in records)
    return sign if is_new else None


def more_pages(pages: Pages, page: Page, sign: Sign, read: int | None) -> BrokenReply:
    """Says which `pagination` would read on."""
    paging, better = pages.settings.pagination, pages.signs(page).pagination(sign)
    if isinstance(paging, CursorPaging | PositionPaging) and paging.type == better["type"]:
        better["param"] = paging.param
    elif dig(pages.settings.body, variable := f"variables.{better.get('param')}") is not MISSING:
        better["param"] = variable  # of a GraphQL query
    advice = "If this one page is all, set `pagination: {type: none}`."
    if paging:
        advice = "If the API says so on every page, add `endOn: nothingNew` instead."
    elif "param" in better:
        advice = f"Check `param` against the API's documentation. {advice}"
    after = "" if read is None else f" after {read:,} record{'s' * (read != 1)}"
    return BrokenReply(
        f"{page.reply.request} seems to end the list{after}, but {sign}. The rest would be missed. "
        f"To read on, set `pagination: {as_yaml(better)}`. {advice}"
    )
