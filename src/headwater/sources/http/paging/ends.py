"""Refuses a page that seems to be the last, and is not."""

from headwater.errors import BrokenReply
from headwater.net.signs import Sign, as_yaml
from headwater.sources.http.paging.pages import Page, Pages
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
