"""Paging in which each page says where the next one is: cursors and links."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urljoin, urlsplit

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
from headwater.sources.http.paging.evidence import (
    UNSTABLE,
    CycleDetector,
    RecentSet,
    RepeatedRecords,
    alike,
    ignored_parameter,
    more_pages,
    refuse_false_end,
    refuse_only_page,
    stuck,
)
from headwater.sources.http.paging.pages import ApiPage, PageRecords, Pages
from headwater.sources.http.settings.paging import NOTHING_NEW, CursorPaging, LinkPaging
from headwater.support.values import MISSING, dig

MOST_EMPTY_PAGES = 1000


def read_by_token(
    pages: Pages, paging: CursorPaging | LinkPaging, token: Any, read: int | None
) -> Iterator[PageRecords]:
    """Reads from `token` on. None is the start."""
    trail, restarts, anew = _Trail(pages, paging, token, read), 0, False
    while True:
        # The server advances a scroll even if the reply is lost, so a retry would skip a page.
        once = token is not None and trail.may_be_scroll
        try:
            page = _fetch(pages.without_retries() if once else pages, paging, token)
        except RequestError as error:
            if not (once and _is_transient(error) and restarts < pages.retries):
                raise
            trail, token, restarts, anew = _Trail(pages, paging, None, 0), None, restarts + 1, True
            continue
        records, token = trail.take(page, token)
        # A scroll cannot resume, since the server has advanced past the pages that were read ahead.
        resume = None if paging.end_on == NOTHING_NEW else token
        last, reply = token is None, page.reply
        doubt = trail.doubt if last else None
        yield PageRecords(records, reply.behind, resume, anew, last, doubt, age=reply.age)
        if last:
            return
        anew = False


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
        self, pages: Pages, paging: CursorPaging | LinkPaging, token: Any, read: int | None
    ) -> None:
        self._pages, self._paging, self._read = pages, paging, read
        self._tokens, self._records, self._cycles = (
            {digest(token)},
            RecentSet(),
            CycleDetector(pages.key),
        )
        self._before: ApiPage | None = None
        self._said_more = token is not None and bool(paging.has_more_field or paging.done_field)
        self._empty = 0  # pages in a row
        self._least_total: int | None = None  # records may be added while the list is read
        self._token_changed = self._token_stayed = False
        self._ties = Ties(pages) if pages.key and paging.end_on != NOTHING_NEW else None

    @property
    def doubt(self) -> str | None:
        return self._ties.doubt if self._ties else None

    @property
    def may_be_scroll(self) -> bool:
        """Whether the server may hold the position itself, in place of the token."""
        paging = self._paging
        if "scroll" in (paging.next_field or paging.next_header or "").lower():
            return True
        return paging.end_on == NOTHING_NEW and (self._token_stayed or not self._token_changed)

    def take(self, page: ApiPage, token: Any) -> tuple[list[Any], Any]:
        """The records of the page at `token`, and the next token. None is the end."""
        records, following = page.records, self._next_token(page)
        self._watch_for_ties(page, token, following)
        if token is not None:
            self._token_stayed |= following == token
            self._token_changed |= following != token
        self._read = None if self._read is None else self._read + len(records)
        self._empty = 0 if records else self._empty + 1
        if self._empty >= MOST_EMPTY_PAGES:
            raise stuck(page, f"{self._empty:,} pages in a row were empty")
        if following is None:
            refuse_false_end(self._pages, page, self._before, said_more=self._said_more)
            self._refuse_signs(page, first=token is None)
        elif self._paging.end_on == NOTHING_NEW:
            records = self._unseen(records)
            if not (records or page.has_more):
                following = None
        elif following == token and not (records or page.has_more):
            following = None  # a feed's way to say that there is nothing newer yet
        else:
            self._refuse_circle(page, following)
        if following is None and not page.records:
            refuse_false_end(self._pages, page, None, said_more=False)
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
        try:
            url = urljoin(page.reply.url, value)
        except ValueError:
            raise page.lacks("a URL in", place) from None
        url = self._pages.on_own_origin(url) if paging.keep_origin else url
        return with_lost_query(url, page.reply.url)

    def _watch_for_ties(self, page: ApiPage, token: Any, following: Any) -> None:
        """Checks for an unstable order, as long as the tokens behave as page numbers or offsets."""
        if not self._ties:
            return
        ends_several = following is None and self._before is not None
        if ends_several or counts_on(self._paging, token, following, len(page.records)):
            self._ties.note(page, partial(_fetch, self._pages, self._paging, token))
        else:
            self._ties = None

    def _unseen(self, records: list[Any]) -> list[Any]:
        if records and self._cycles.is_cycling(records):
            return []
        digests = list(map(digest, records))
        fresh = [it for it, its in zip(records, digests, strict=True) if its not in self._records]
        self._records.add(digests)
        # With no key, a record that equals an earlier one may yet be another.
        return records if fresh and not self._pages.key else fresh

    def _repeats(self, page: ApiPage) -> bool:
        return bool(
            self._before and page.records and list(page.records) == list(self._before.records)
        )

    def _refuse_circle(self, page: ApiPage, following: Any) -> None:
        if digest(following) in self._tokens:
            paging = self._paging
            is_second = digest(None) in self._tokens and len(self._tokens) == 2
            if isinstance(paging, CursorPaging) and is_second and self._repeats(page):
                raise ignored_parameter(self._pages, page, paging.param)
            raise stuck(page, f"it leads back to a {self._paging.type} that was already read")
        self._tokens.add(digest(following))
        if page.records and self._cycles.is_cycling(page.records):
            raise stuck(page, "the same pages keep coming")
        if self._before is None and not self._pages.settings.pagination:
            total = self._pages.signs(page).first(SignKind.TOTAL)
            self._least_total = total.value if total else None

    def _refuse_signs(self, page: ApiPage, *, first: bool) -> None:
        """A misspelt `nextField`, or no `pagination`, looks just like the end of the list."""
        paging = self._paging
        if page.has_more is False or (paging.end_on == NOTHING_NEW and not first):
            return
        nexts: tuple[SignKind, ...] = (SignKind.LINK, SignKind.TOKEN)
        if not first or (paging.next_field and dig(page.body, paging.next_field) is not MISSING):
            # `nextField` is spelt correctly, and a last page may still hold some other token.
            nexts = (SignKind.LINK,) if page.records else ()
        elif isinstance(paging, CursorPaging):
            nexts = (SignKind.TOKEN, SignKind.LINK)
        read = None if self._pages.settings.pagination else self._read
        if read is not None and self._least_total is not None and self._least_total <= read:
            read = None
        only_page = 1 if first and page.records and read is not None else None
        if sign := self._pages.signs(page).of_more(read=read, pages=only_page, nexts=nexts):
            raise more_pages(self._pages, page, sign, self._read)
        if not first or len(nexts) < 2:
            return
        refuse_only_page(self._pages, page)
        if paging.limit and len(page.records) >= paging.limit:
            page.reply.warn(
                f"The only page was full, and has no "
                f"{paging.next_field or paging.next_header or 'Link header'}. "
                "If there are more pages, check `nextField`."
            )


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

    A link with a token is left alone, since that may stand for the whole query.
    """
    theirs, ours = urlsplit(link), urlsplit(asked)
    if (theirs.netloc, theirs.path) != (ours.netloc, ours.path):
        return link
    kept, sent = query_pairs(theirs.query), query_pairs(ours.query)
    names, positions = {name for name, _ in kept}, _positions(parse_qsl(theirs.query)).keys()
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


class Ties:
    """Notices an unstable order behind such tokens, by the records that come twice.

    A record also comes twice when an insert pushes it to the next page, which loses nothing. In
    that case the record is first on its page, and the page before has changed.
    """

    def __init__(self, pages: Pages) -> None:
        self._pages, self._seen, self._repeated = pages, RecentSet(), RepeatedRecords()
        self._last: tuple[ApiPage, Callable[[], ApiPage]] | None = None
        self._distinct, self._unstable = 0, False

    def note(self, page: ApiPage, fetch_again: Callable[[], ApiPage]) -> None:
        versions = list(map(digest, page.records))
        again = [version for version in versions if version in self._seen]
        if self._repeated.note(versions, again) and not self._unstable:
            self._unstable = again != versions[: len(again)] or self._last_is_unchanged()
        self._seen.add(versions)
        self._distinct += len(versions) - len(again)
        self._last = page, fetch_again

    @property
    def doubt(self) -> str | None:
        if not (self._last and self._unstable) or self._repeated.has_duplicates_in_a_page:
            return None
        total = self._pages.signs(self._last[0]).first(SignKind.TOTAL)
        is_whole = total and len(self._last[0].records) < total.value <= self._distinct
        return None if is_whole else UNSTABLE

    def _last_is_unchanged(self) -> bool:
        assert self._last
        page, fetch_again = self._last
        with suppress(RequestError):
            return alike(page.records, fetch_again().records, self._pages.key)
        return False
