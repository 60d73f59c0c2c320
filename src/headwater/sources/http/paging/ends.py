"""Checks a page that seems to be the last: its total, its signs of more, and further requests."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl

from msgspec.structs import replace

from headwater.errors import BrokenReply, RequestError
from headwater.net import paging_hints
from headwater.net.paging_hints import (
    A_SIZE,
    MAYBE_A_SIZE,
    Sign,
    SignKind,
    as_yaml,
    count_in,
    plain,
)
from headwater.sources.http.paging.evidence import Doubt, Evidence
from headwater.sources.http.paging.identity import alike, keys_of
from headwater.sources.http.paging.pages import ApiPage, Pages
from headwater.sources.http.settings.paging import NOTHING_NEW, CursorPaging, Paging, PositionPaging
from headwater.sources.http.watermarks.ids import is_above, text_of
from headwater.support.values import MISSING, dig

TOO_DEEP = (400, 403, 422)  # statuses by which APIs refuse a page far into a list

# ---- Totals


class Totals:
    """The total that each page gives, where the config names it or where the first page has it."""

    def __init__(self, pages: Pages, least: int | None = None) -> None:
        """`least` is from the pages that an earlier run read."""
        self._pages, paging = pages, pages.paging
        self.latest: int | None = None
        self._least, self._most = least, least or 0
        self._read, self._sums = 0, set[int]()  # each total, plus the records before its page
        self._uncounted = 0  # items that the total counts, and in which `*` found no record
        self._sign: Sign | None = None
        if place := paging.total_field or paging.total_header:
            self._sign = Sign(SignKind.TOTAL, place, None, bool(paging.total_header))
        self.is_named = self._is_settled = self._sign is not None

    @property
    def least(self) -> int | None:
        """None if there is no total that every record can be expected to reach."""
        is_estimate = self._sign and not self.is_named and self._sign.is_estimate
        is_disowned = self._pages.paging.total_field is False or self._pages.reached_old_records
        return None if is_disowned or is_estimate else self._least

    def of(self, page: ApiPage) -> int | None:
        if not (sign := self._sign):
            return None
        total = count_in(self._said(page, sign))
        # Elasticsearch stops counting, and then gives a `relation` of "gte" beside the `value`.
        relation = dig(page.body, f"{sign.place.removesuffix('value')}relation")
        return total + 1 if total is not None and relation == "gte" else total

    def note(self, page: ApiPage) -> None:
        if not self._is_settled:
            self._sign, self._is_settled = self._pages.signs(page).total, bool(page.records)
        total = self.of(page)
        # Some APIs count only for the first page, and say 0 on the others.
        if total is not None and (total or self._least is None):
            self._sums.add(total + self._read)
            self.latest, self._most = total, max(self._most, total)
            self._least = total if self._least is None else min(self._least, total)
        elif self._sign and self.is_named and page.records and self._least is None:
            setting = "totalHeader" if self._sign.in_header else "totalField"
            is_missing = self._said(page, self._sign) is MISSING
            raise page.lacks(setting if is_missing else "a number in", self._sign.place)
        self._read += len(page.records)
        holder, star, _ = (self._pages.settings.data_field or "").partition("*")
        items = dig(page.body, holder[:-1]) if star and holder else None
        if isinstance(items, list | dict):
            self._uncounted += max(0, len(items) - len(page.records))

    def add_to(self, evidence: Evidence) -> None:
        if len(self._sums) == 1 and self._least != self._most:  # it counts the records that remain
            self._least = self._most
        evidence.shifted |= self._least not in (None, self._most)
        if self._sign and (least := self.least) is not None:
            evidence.least_total, evidence.most_total = least - self._uncounted, self._most
            evidence.total_place = self._sign.described

    @staticmethod
    def _said(page: ApiPage, sign: Sign) -> Any:
        if sign.in_header:
            return page.reply.headers.get(sign.place, MISSING)
        return dig(page.body, sign.place)


# ---- Paging that makes no progress


def ignored_parameter(
    pages: Pages, param: str, sign: str = "The second page equals the first"
) -> str:
    advice = "Check that parameter's name against the API's documentation."
    if pages.method != "GET" and not pages.is_in_body(param):
        advice += (
            " If the API takes the parameter in the request's body, add `in: body` to `pagination`."
        )
    return f"{sign}, so the API probably ignores the parameter `{param}`. {advice}"


def stuck(pages: Pages, page: ApiPage, why: str, *, may_be_the_end: bool = True) -> BrokenReply:
    may_be_the_end &= not pages.signs(page).has_more
    advice = (
        " Check `pagination` against the API's documentation. If this is how the API ends its "
        "lists, add `endOn: nothingNew`."
    )
    return BrokenReply(
        f"Paging makes no progress at {page.reply.request}. {why}{advice * may_be_the_end}"
    )


# ---- An end that only `endOn` calls one


def examine_forced_end(pages: Pages, last: ApiPage, final: ApiPage, evidence: Evidence) -> None:
    """`last` is the last page that had new records, and `final` is the last that was read.

    An API that stops at a cap also answers with an error, or repeats its last page.
    """
    end_on = pages.paging.end_on if isinstance(pages.paging, Paging) else None
    if end_on not in (final.reply.status, NOTHING_NEW) or pages.reached_old_records:
        return
    length, size = evidence.length, evidence.page_size
    is_forced = end_on in TOO_DEEP or (end_on == NOTHING_NEW and final.records)
    if count := _of_further_pages(pages, last, length, size):
        evidence.more = evidence.more or (
            f"{evidence.request} ends the list after {length:,} records, but {count}. The rest "
            f"would be missed. {Doubt.END.value}"
        )
    elif is_forced and (sign := _of_a_cap(pages, last, length, size)):
        evidence.forced_end = f"`endOn` ended the list after {length:,} records, but {sign}"


def may_go_on(pages: Pages, last: ApiPage, length: int, size: int) -> bool:
    """Whether `examine_forced_end` would object to a list that an error ends."""
    return any(check(pages, last, length, size) for check in (_of_further_pages, _of_a_cap))


def _of_further_pages(pages: Pages, last: ApiPage, length: int, size: int) -> Sign | None:
    """Some APIs count one page too many, so only a further one shows that records are missing."""
    sign = None if pages.paging.total_field is False else pages.signs(last).first(SignKind.PAGES)
    return sign if sign and (sign.value - 2) * size >= length > 0 else None


def _of_a_cap(pages: Pages, last: ApiPage, length: int, size: int) -> str | None:
    """Only for a list that ends on a full page, and is the longest that its table has had."""
    is_full = len(last.records) == size and (length > size or is_usual_size(pages, size))
    if not is_full or length < pages.facts.longest:
        return None
    signs = pages.signs(last)
    if signs.has_more:
        return str(signs.first(SignKind.MORE, SignKind.DONE))
    is_error = isinstance(pages.paging, Paging) and pages.paging.end_on != NOTHING_NEW
    thousand = max(1000, round(length, -3))
    is_round = abs(length - thousand) < size
    return f"the API may stop at {thousand:,}" if is_error and is_round else None


def is_usual_size(pages: Pages, count: int) -> bool:
    return count in (*paging_hints.PAGE_SIZES, *paging_hints.SMALL_PAGE_SIZES, pages.paging.limit)


# ---- Signs of more on a page that seems to be the last


def false_end(
    pages: Pages, page: ApiPage, before: ApiPage | None, *, said_more: bool
) -> str | None:
    """`said_more` is true if `hasMoreField` or `doneField` promised more on the page before."""
    request = page.reply.request
    if not page.records and pages.went_without_credentials(page):
        return (
            f"{request} came back empty. That URL is on another origin, which gets no "
            "credentials, so the list may not have ended. If that origin is the same API behind a "
            "proxy, add `keepOrigin: true` to `pagination: {type: link}`. Or make that origin the "
            "endpoint's `url`."
        )
    if page.has_more is not None:
        return None
    if page.reply.status == 204 and (said_more or (before and pages.signs(before).has_more)):
        return (
            f"{request} answered 204 after a page that said there is more. If this is how the "
            "API ends its lists, add `endOn: 204` to `pagination`."
        )
    if said_more and isinstance(pages.paging, Paging):
        return (
            f"{request} lacks {pages.paging.has_more_field or pages.paging.done_field}, after a "
            "page that said there is more. If the API leaves that field out of its last page, "
            f"remove the field from `pagination`. The reply: {page.reply.excerpt()}"
        )
    return None


def more_pages(pages: Pages, page: ApiPage, sign: Sign, read: int | None) -> str:
    """Says which `pagination` would read on."""
    paging, better = pages.settings.pagination, pages.signs(page).pagination(sign)
    if isinstance(paging, CursorPaging | PositionPaging) and paging.type == better["type"]:
        better["param"] = paging.param
    elif dig(pages.settings.body, variable := f"variables.{better.get('param')}") is not MISSING:
        better["param"] = variable  # of a GraphQL query
    is_count = bool(paging) and sign.kind is SignKind.PAGES
    return _seems_to_end(pages, page, str(sign), better, read, is_count=is_count)


def _seems_to_end(
    pages: Pages,
    page: ApiPage,
    why: str,
    better: dict[str, Any],
    read: int | None,
    *,
    is_guess: bool = False,
    is_count: bool = False,
) -> str:
    advice = "If you want only this page, set `pagination: {type: none}`."
    if is_count:
        advice = Doubt.END.value
    elif pages.settings.pagination and not is_guess:
        advice = (
            "If the API reports more on every page, even the last, add `endOn: nothingNew` instead."
        )
    elif "param" in better:
        advice = f"Check `param` against the API's documentation. {advice}"
    after = "" if read is None else f" after {read:,} record{'s' * (read != 1)}"
    return (
        f"{page.reply.request} seems to end the list{after}, but {why}. The rest would be missed. "
        f"To read on, set `pagination: {as_yaml(better)}`. {advice}"
    )


# ---- A first page that does not say whether there is a second


def examine_only_page(pages: Pages, page: ApiPage, evidence: Evidence) -> None:
    """Tries to fetch a second page. If none is found, a page that is full stays in doubt."""
    signs, paging, count = pages.signs(page), pages.paging, len(page.records)
    if not count or signs.has_more is not None:
        return
    if cursor := signs.first(SignKind.CURSOR):  # it may be the next page's, or the next poll's
        sign = replace(cursor, kind=SignKind.TOKEN)
        param = paging.param if isinstance(paging, CursorPaging) else None
        second = _ask(pages, {param or signs.pagination(sign)["param"]: sign.value})
        if _has_others(pages, page, second):
            evidence.more = more_pages(pages, page, sign, count)
            return
    is_full = is_full_page(pages, page)
    if signs.would_show_more(is_full=is_full) or _pages_by_watermark(pages, page):
        return
    is_small = count in paging_hints.SMALL_PAGE_SIZES and count >= pages.facts.longest
    # The API may have begun to page since it gave a longer list.
    has_shrunk = not pages.narrowed and _has_a_pages_size(pages, page)
    if is_full or ((is_small or has_shrunk) and not pages.settings.pagination):
        has_ended = not pages.facts.ignores_guesses and _probe(pages, page, evidence)
        # With `pagination`, a last page may well leave out its link or its cursor.
        evidence.may_be_cut = is_full and not has_ended
        evidence.is_full_page = evidence.may_be_cut and not pages.settings.pagination


def is_full_page(pages: Pages, page: ApiPage) -> bool:
    """A length that an earlier list of this table has exceeded does not count."""
    return len(page.records) >= pages.facts.longest and _has_a_pages_size(pages, page)


def _has_a_pages_size(pages: Pages, page: ApiPage) -> bool:
    """Whether the page has as many records as the request, the reply or custom gives a page.

    A size of 1 does not count, since it usually asks for just the latest record.
    """
    count, said = len(page.records), pages.signs(page).first(SignKind.SIZE)
    sizes = [*paging_hints.PAGE_SIZES, *_sizes_asked(pages, count).values(), pages.paging.limit]
    return count > 1 and count in [*sizes, said and said.value]


def _sizes_asked(pages: Pages, count: int) -> dict[str, int | None]:
    """A name that may mean something else counts only if its value is the `count` of records."""
    settings, sizes = pages.settings, {}
    asked = [*parse_qsl(settings.path.partition("?")[2]), *settings.query.items()]
    for path, value in [*asked, *_fields_in(settings.body)]:
        name, size = plain(path.rpartition(".")[2]), count_in(value)
        if A_SIZE.fullmatch(name) or (size == count and MAYBE_A_SIZE.fullmatch(name)):
            sizes[path] = size
    return sizes


def _fields_in(body: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in body.items() if isinstance(body, dict) else ():
        yield path + name, value
        yield from _fields_in(value, f"{path}{name}.")


def _pages_by_watermark(pages: Pages, page: ApiPage) -> bool:
    """The next request from a sync token is the next page. So is that from an ID, if IDs rise."""
    if pages.settings.token:
        return True
    if not (pages.settings.sends_id and (id := pages.settings.id)):
        return False
    first, last = (text_of(dig(page.records[at], id.id_field)) for at in (0, -1))
    return id.strategy == "last" or is_above(last, first)


def _probe(pages: Pages, page: ApiPage, evidence: Evidence) -> bool:
    """Guesses at paging parameters. Returns whether one works, and so settles the list's end."""
    count, settles, has_effect = len(page.records), False, False
    guesses = list(_guesses(pages, page))
    larger = dict.fromkeys(_sizes_asked(pages, count) or paging_hints.SIZE_PARAMS[:3], count + 1)
    takes_body = pages.method != "GET" and not isinstance(pages.settings.body, list)
    for placed in [pages.placing("body")] * takes_body + [pages.placing("query")]:
        together = {paging["param"]: second for paging, _, second in reversed(guesses)}
        if _is_same(pages, page, _ask(placed, together | larger)):
            continue
        has_effect = True
        for paging, first, second in guesses:
            following = _ask(placed, {paging["param"]: second})
            # If the plain request brings other records too, the guess has proved nothing.
            if _has_others(pages, page, following) and _is_same(
                pages, page, _ask(placed, {paging["param"]: first})
            ):
                better = paging | ({"in": "body"} if placed.paging.place == "body" else {})
                why = f"the page is full, and {paging['param']}={second} brings other records"
                evidence.more = _seems_to_end(pages, page, why, better, count, is_guess=True)
                return True
            if following and not following.records:
                settles = _is_same(pages, page, _ask(placed, {paging["param"]: first}))
            if settles:
                return True
        if (longer := _ask(placed, larger)) and len(longer.records) > count:
            evidence.more = (
                f"{page.reply.request} gives {count:,} records, and more if it is asked for a "
                "larger page. The rest would be missed. Set `pagination` from the API's "
                "documentation. If you want only this page, set `pagination: {type: none}`."
            )
            return True
    pages.facts.ignores_guesses = not has_effect
    return False


def _guesses(pages: Pages, page: ApiPage) -> Iterator[tuple[dict[str, Any], int, int]]:
    """Each `pagination` to try, with the positions of its first page and its second."""
    shown = pages.signs(page).first(SignKind.OFFSET)
    own = [shown.place.rpartition(".")[2]] if shown and not shown.in_header else []
    start = shown.value if shown else 0
    for param in dict.fromkeys([*own, *paging_hints.OFFSET_PARAMS]):
        yield {"type": "offset", "param": param}, start, start + len(page.records)
    for first in (1, 0):
        yield {"type": "page", "param": "page", "firstPage": first}, first, first + 1


def _ask(pages: Pages, position: dict[str, Any]) -> ApiPage | None:
    """None if the API refuses the guess. An outage is raised, since it disproves nothing."""
    try:
        return pages.without_retries().fetch(position)
    except RequestError as error:
        if not (isinstance(error, BrokenReply) or 400 <= (error.status or 0) <= 501):
            raise
        return None


def _is_same(pages: Pages, page: ApiPage, other: ApiPage | None) -> bool:
    return bool(other and alike(page.records, other.records, pages.key))


def _has_others(pages: Pages, page: ApiPage, other: ApiPage | None) -> bool:
    """A busy list may have pushed a few of the first page's records onto the second."""
    keys = keys_of(other.records, pages.key) if other else set()
    return len(keys - keys_of(page.records, pages.key)) * 2 > len(keys)
