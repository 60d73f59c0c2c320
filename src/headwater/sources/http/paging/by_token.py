"""Paging in which each page says where the next one is: cursors and links."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from msgspec.structs import replace

from headwater.errors import BrokenReply, RequestError
from headwater.net.paging_hints import (
    SignKind,
    meaning,
    next_in_link_header,
    next_in_rel_list,
    plain,
)
from headwater.net.urls import query_pairs
from headwater.sources.http.digests import digest
from headwater.sources.http.paging import ends
from headwater.sources.http.paging.census import KeyCensus
from headwater.sources.http.paging.ends import Totals, false_end, more_pages, stuck
from headwater.sources.http.paging.evidence import Evidence
from headwater.sources.http.paging.identity import RecentSet, alike, page_key
from headwater.sources.http.paging.key_log import PageAt
from headwater.sources.http.paging.no_progress import SAME_RECORDS, CycleDetector, ShuffleDetector
from headwater.sources.http.paging.pages import ApiPage, PageRecords, Pages, Position
from headwater.sources.http.settings.paging import NOTHING_NEW, CursorPaging, LinkPaging
from headwater.support.values import MISSING, dig

MOST_EMPTY_PAGES = 1000


class TokenPass:
    """Reads the list once, from `start` on. None is the first page."""

    def __init__(
        self, pages: Pages, paging: CursorPaging | LinkPaging, start: Position | None
    ) -> None:
        self._pages, self._paging, self._token = pages, paging, start and start.token
        self._begin(start)

    def read(self) -> Iterator[PageRecords]:
        pages, paging, token, restarts, anew = self._pages, self._paging, self._token, 0, False
        while True:
            # The server advances a scroll even if the reply is lost, so a retry would skip a page.
            once = token is not None and self._trail.may_be_scroll
            try:
                page = _fetch(pages.without_retries() if once else pages, paging, token)
            except RequestError as error:
                if not (once and _is_transient(error) and restarts < pages.retries):
                    raise
                self._begin(None)
                token, restarts, anew = None, restarts + 1, True
                continue
            records, token = self._trail.take(page, token)
            # A scroll cannot resume, since the server has passed the pages that were read ahead.
            can_resume = token is not None and paging.end_on != NOTHING_NEW
            resume = self._trail.position(token) if can_resume else None
            yield replace(
                pages.records_of(page, records), resume=resume, anew=anew, last=token is None
            )
            if token is None:
                return
            anew = False

    def evidence(self, earlier: Evidence | None) -> Evidence:
        return self._trail.evidence()

    def _begin(self, start: Position | None) -> None:
        self.census = KeyCensus(self._pages)
        self._trail = _Trail(self._pages, self._paging, start, self.census)


def _fetch(pages: Pages, paging: CursorPaging | LinkPaging, token: Any) -> ApiPage:
    if token is None:
        return pages.fetch(first=True)
    if isinstance(paging, CursorPaging):
        return pages.fetch({paging.param: token})
    return pages.fetch(url=token)


def _is_transient(error: RequestError) -> bool:
    if isinstance(error, BrokenReply):
        return False
    return error.status is None or error.status == 408 or error.status >= 500


class _Trail:
    """Remembers earlier pages, to tell whether a page is progress and whether it is the last."""

    def __init__(
        self,
        pages: Pages,
        paging: CursorPaging | LinkPaging,
        start: Position | None,
        census: KeyCensus,
    ) -> None:
        self._pages, self._paging, self._census = pages, paging, census
        self._start = start = start or Position(None, 0, None)
        self._read, self._totals = start.read, Totals(pages, start.total)
        self._tokens, self._records = {digest(start.token)}, RecentSet()
        self._cycles, self._shuffles = CycleDetector(page_key(pages)), ShuffleDetector(pages.key)
        self._fetch = partial(_fetch, pages, paging)
        census.resume(start, self._fetch)
        self._before: ApiPage | None = None
        self._last_with_news: ApiPage | None = None
        has_flag = bool(paging.has_more_field or paging.done_field)
        self._said_more = start.token is not None and has_flag
        self._taken = self._empty = 0  # pages; the empty ones are those in a row
        self._token_changed = self._token_stayed = self._counts_on = False
        self._more: str | None = None
        self._only_page: ApiPage | None = None  # if the list ends with no word of that
        self._ignored: str | None = None

    def position(self, token: Any) -> Position:
        return Position(token, self._read, self._totals.least, keys=self._census.snapshot())

    def evidence(self) -> Evidence:
        assert self._before
        found = self._census.evidence()
        found.request = self._before.reply.request
        found.more, found.ignored = self._more, self._ignored
        if self._read is not None:
            self._totals.add_to(found)
        if last := self._last_with_news:
            ends.examine_forced_end(self._pages, last, self._before, found)
        if self._ignored:
            found.is_full_page = found.least_total is None and ends.is_full_page(
                self._pages, self._before
            )
        elif self._only_page and not found.more:
            ends.examine_only_page(self._pages, self._only_page, found)
        return found

    @property
    def may_be_scroll(self) -> bool:
        """Whether the server may hold the position itself, in place of the token."""
        paging = self._paging
        if "scroll" in (paging.next_field or paging.next_header or "").lower():
            return True
        return paging.end_on == NOTHING_NEW and (self._token_stayed or not self._token_changed)

    def take(self, page: ApiPage, token: Any) -> tuple[list[Any], Any]:
        """The records of the page at `token`, and the next token. None is the end."""
        pages, records, following = self._pages, page.records, self._next_token(page)
        self._totals.note(page)
        if token is not None:
            self._token_stayed |= following == token
            self._token_changed |= following != token
        self._taken, self._empty = self._taken + 1, 0 if records else self._empty + 1
        if self._empty >= MOST_EMPTY_PAGES:
            raise stuck(self._pages, page, f"{self._empty:,} pages in a row were empty.")
        if following is not None:
            self._counts_on = counts_on(self._paging, token, following, len(records))
        else:
            self._more = false_end(pages, page, self._before, said_more=self._said_more)
            self._more = self._more or self._sign_of_more(page, first=token is None)
        if following is not None and self._paging.end_on == NOTHING_NEW:
            records = self._unseen(page)
            if not (records or page.has_more):
                following, self._ignored = None, self._as_ignored(page)
        elif following == token and not (records or page.has_more):
            following = None  # a feed's way to say that there is nothing newer yet
        elif following is not None:
            self._refuse_circle(page, following)
        if following is None and not page.records:
            self._more = self._more or false_end(pages, page, None, said_more=False)
        refetch = None if self.may_be_scroll else PageAt(self._fetch, token)
        if following is not None and self._shuffles.is_stuck(page.records, refetch):
            raise self._same_records(page)
        self._census.note(records, refetch, by_position=self._counts_on)
        self._read = None if self._read is None else self._read + len(records)
        self._last_with_news = page if records else self._last_with_news
        self._before, self._said_more = page, bool(page.has_more)
        return records, following

    def _next_token(self, page: ApiPage) -> Any:
        paging = self._paging
        if page.has_more is False:
            return None
        place = paging.next_field or paging.next_header or "Link"
        if paging.next_field:
            value = dig(page.body, place)
            if isinstance(value, list) and isinstance(paging, LinkPaging):
                value = next_in_rel_list(value)
        else:
            value = page.reply.headers.get(place, "").strip()
            if place.lower() == "link" or value.startswith("<"):
                value = next_in_link_header(value)
            elif value == "null":
                value = None
        if value is MISSING and page.records and "-1" in place.split(".")[:-1]:
            raise page.lacks("the last record's cursor at nextField", place)
        if value is MISSING or value is None or value is False or value == "":
            if page.has_more:
                raise page.lacks("the next page, though it has more:", place)
            return None
        if isinstance(paging, CursorPaging):
            in_body = paging.place == "body" or self._pages.settings.body is not None
            if in_body or not isinstance(value, dict):
                return value
        if not isinstance(value, str) or isinstance(paging, CursorPaging):
            raise page.lacks("text in nextField", place)
        return with_lost_query(self._pages.link_in(page, value, place), page.reply.url)

    def _unseen(self, page: ApiPage) -> list[Any]:
        if (records := page.records) and self._cycles.is_cycling(records):
            if page.has_more:
                raise self._same_records(page)
            return []
        digests = list(map(digest, records))
        fresh = [it for it, its in zip(records, digests, strict=True) if its not in self._records]
        self._records.add(digests)
        # With no key, a record that equals an earlier one may yet be another.
        return records if fresh and not self._pages.key else fresh

    def _as_ignored(self, page: ApiPage) -> str | None:
        """If this is the second page and it equals the first, a sentence that says so."""
        paging, before, key = self._paging, self._before, page_key(self._pages)
        is_second = self._start.token is None and self._taken == 2 and bool(page.records)
        if not (
            is_second and before and alike(before.records, page.records, key, in_any_order=True)
        ):
            return None
        if isinstance(paging, CursorPaging):
            return ends.ignored_parameter(self._pages, paging.param)
        return "The second page equals the first, so the link leads nowhere. Check `pagination`."

    def _same_records(self, page: ApiPage) -> BrokenReply:
        why = f"{SAME_RECORDS}, so the API probably ignores the parameters in its own links."
        if isinstance(self._paging, CursorPaging):
            why = ends.ignored_parameter(self._pages, self._paging.param, SAME_RECORDS)
        return stuck(self._pages, page, why, may_be_the_end=False)

    def _refuse_circle(self, page: ApiPage, following: Any) -> None:
        self._ignored = self._ignored or self._as_ignored(page)
        why = None
        if digest(following) in self._tokens:
            why = f"The reply leads back to a {self._paging.type} that was already read."
        elif page.records and self._cycles.is_cycling(page.records):
            why = "The same pages keep coming."
        if why:
            is_short = (self._totals.least or 0) > (self._read or 0)
            raise stuck(
                self._pages,
                page,
                self._ignored or why,
                may_be_the_end=not (self._ignored or is_short),
            )
        self._tokens.add(digest(following))
        if not self._cycles.has_one_page:
            self._ignored = None

    def _sign_of_more(self, page: ApiPage, *, first: bool) -> str | None:
        """A misspelt `nextField`, or no `pagination`, looks just like the end of the list."""
        paging = self._paging
        if page.has_more is False or (paging.end_on == NOTHING_NEW and not first):
            return None
        nexts: tuple[SignKind, ...] = (SignKind.LINK, SignKind.TOKEN)
        if not first or (paging.next_field and dig(page.body, paging.next_field) is not MISSING):
            # `nextField` is spelt correctly, and a last page may still hold some other token.
            nexts = (SignKind.LINK,) if page.records else ()
        else:
            self._only_page = page
            nexts = nexts[::-1] if isinstance(paging, CursorPaging) else nexts
        count = len(page.records)
        is_unpaged = first and count and not self._pages.settings.pagination
        signs = self._pages.signs(page)
        pages = self._taken if count and self._start.token is None else None
        sign = signs.of_more(read=count if is_unpaged else None, pages=pages, nexts=nexts)
        read = None if self._read is None else self._read + count
        return more_pages(self._pages, page, sign, read) if sign else None


# ---- Next links and cursors that are only a page number or an offset.


_FARTHEST = 10**9  # a `start` past this is a time


class _Position(NamedTuple):
    kind: SignKind
    at: int


def counts_on(paging: CursorPaging | LinkPaging, token: Any, following: Any, records: int) -> bool:
    """Whether `following` is one page, or these `records`, further than `token`.

    The name is not enough: a `start` may be the last record's ID or time, and bring it again.
    """
    before = _positions_in(paging, token)
    for name, (kind, at) in _positions_in(paging, following).items():
        starts = [before[name].at] if name in before else [0, 1]
        if at - (1 if kind is SignKind.PAGE else records) in starts:
            return True
    return False


def with_lost_query(link: str, asked: str) -> str:
    """Some frameworks link to `?page=2` and no more. That is the second page of another list: one
    without the filters, the watermark or the page size of the first.

    A link with a token is left alone, since that may stand for the whole query. So is a link with
    an OData option such as `$skip`, since OData forbids additions.
    """
    theirs, ours = urlsplit(link), urlsplit(asked)
    if (theirs.netloc, theirs.path) != (ours.netloc, ours.path):
        return link
    kept, sent = query_pairs(theirs.query), query_pairs(ours.query)
    names, positions = {name for name, _ in kept}, _positions(parse_qsl(theirs.query)).keys()
    if any(name.startswith("$") for name in names):
        return link
    foreign = names - positions - {name for name, _ in sent}
    if not positions or any(meaning(plain(name), 1) != (SignKind.SIZE, 1) for name in foreign):
        return link
    replaced = names | _positions(parse_qsl(ours.query)).keys()
    lost = [(name, pair) for name, pair in sent if name not in replaced]
    return theirs._replace(query="&".join(pair for _, pair in kept + lost)).geturl()


def _positions_in(paging: CursorPaging | LinkPaging, token: Any) -> dict[str, _Position]:
    if isinstance(paging, CursorPaging):
        return _positions([(paging.param.rpartition(".")[2], token)])
    return _positions(parse_qsl(urlsplit(token or "").query))


def _positions(params: list[tuple[str, Any]]) -> dict[str, _Position]:
    meanings = ((name, meaning(plain(name), value)) for name, value in params)
    return {
        name: _Position(*found)
        for name, found in meanings
        if found and found[0] in (SignKind.PAGE, SignKind.OFFSET) and found[1] < _FARTHEST
    }
