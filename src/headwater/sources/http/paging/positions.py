"""Fetches the page at an offset or page number, and decides which page is the last."""

from contextlib import suppress
from typing import Any

from headwater.errors import BrokenReply, RequestError
from headwater.net.paging_hints import SignKind, count_in
from headwater.sources.http.paging.evidence import keys_of, more_pages, refuse_false_end, stuck
from headwater.sources.http.paging.pages import ApiPage, Pages
from headwater.sources.http.settings.paging import NOTHING_NEW, OffsetPaging, PagePaging
from headwater.support.values import MISSING, dig

MOST_EMPTY_PAGES = 100  # in a row; access rules can empty a page in the middle of a list
FAR = 1000  # pages
_PAST_THE_END = (400, 404, 416, 422)  # statuses that some APIs answer past the last page
_PAST_THE_TOTAL = (*_PAST_THE_END, 403, 409, 410, 500)  # accepted if a total confirms the end


class Positions:
    def __init__(self, pages: Pages, paging: OffsetPaging | PagePaging) -> None:
        self.pages, self.paging, self.key = pages, paging, pages.key
        self.by_offset = isinstance(paging, OffsetPaging)
        self.start = paging.first_page if isinstance(paging, PagePaging) else 0
        self.totals: set[int] = set()  # every total that a page gave
        self.reached = 0  # how many places of the list the pages with records covered
        self.false_end: BrokenReply | None = None  # why the page that `ends` took is not the last
        self.total: int | None = None  # the latest
        self.behind = 0.0  # seconds by which the server's clock trailed ours in the latest page
        self.size = self.bytes = 0  # of the largest page
        self._empty = 0  # pages in a row
        self._first: ApiPage | None = None
        self._before: ApiPage | None = None
        self._nothing_at: tuple[int, int | None] | None = None  # a position, and the total then

    def fetch(self, position: int) -> ApiPage:
        paging = self.paging
        try:
            return self.pages.fetch({paging.param: position}, first=position == self.start)
        except RequestError as error:
            known_end = self.totals or (self._before and self._before.has_more) or paging.end_on
            if position > self.start and not known_end and error.status in _PAST_THE_END:
                raise type(error)(
                    f"{error}\nThat was {paging.param}={position}. If this is how the API answers "
                    f"past its last page, add `endOn: {error.status}` to `pagination`.",
                    error.status,
                ) from None
            raise

    def after(self, position: int, records: list[Any]) -> int:
        return position + (len(records) or max(self.size, 1) if self.by_offset else 1)

    def ends(self, page: ApiPage, position: int, records: list[Any]) -> bool:
        """Whether this page is the last. A short one is not: servers cap page sizes silently."""
        self._note_total(page)
        self.behind = page.reply.behind
        self.size = max(self.size, len(page.records))
        self.bytes = max(self.bytes, len(page.reply.body))
        skipped = position if self.by_offset else (position - self.start) * self.size
        before, self._before, self._first = self._before, page, self._first or page
        if records:
            self._empty = 0
            self.reached = skipped + (len(records) if self.by_offset else self.size)
            if page.has_more is not None:
                return not page.has_more
            if self.total != skipped + len(records) or self.pages.signs(page).of_more():
                return False
            is_short = len(page.records) < self.size
            return is_short or self._is_last(self.after(position, records))
        if page.has_more or (page.has_more is None and skipped < (self.total or 0)):
            self._empty += 1
            if self._empty < MOST_EMPTY_PAGES:
                return False
            if page.has_more:
                raise stuck(page, "it says that there is more, and gives nothing")
        try:
            refuse_false_end(self.pages, page, before, said_more=bool(before and before.has_more))
        except BrokenReply as error:
            self.false_end = error
        else:
            if page.has_more is None:
                self.false_end = self._shortfall(page) or self._sign(page, position, skipped)
        return True

    def total_in(self, page: ApiPage) -> int | None:
        """The page's total. One that the config does not name guides prefetching, and no more."""
        if self.paging.total_field or self.paging.total_header:
            return count_in(self._said_total(page))
        sign = self.pages.signs(page).first(SignKind.TOTAL)
        return sign.value if sign else None

    def _said_total(self, page: ApiPage) -> Any:
        field, header = self.paging.total_field, self.paging.total_header
        return dig(page.body, field) if field else page.reply.headers.get(header or "", MISSING)

    def _note_total(self, page: ApiPage) -> None:
        field, header = self.paging.total_field, self.paging.total_header
        if not (field or header):
            return
        value = self._said_total(page)
        if (total := count_in(value)) is not None:
            self.total = total
            self.totals.add(total)
        elif page.records and not self.totals:
            setting = "totalField" if field else "totalHeader"
            raise page.lacks(setting if value is MISSING else "a number in", field or header or "")

    def look_past_total(self, position: int) -> None:
        """Probes past the total early, so that `ends` need not wait after a full last page."""
        total = self.total
        if not ((page := self.probe(position, _PAST_THE_TOTAL)) and page.records):
            self._nothing_at = position, total

    def _is_last(self, following: int) -> bool:
        """Probes the next page, since the total may be capped, cached or only this page's count."""
        if self._nothing_at == (following, self.total):
            return True
        return not self._is_new(self.probe(following, _PAST_THE_TOTAL))

    def unnamed_total(self, fewest_pages: int) -> int | None:
        """A total that the replies give and the config does not name. It could be capped, be an
        estimate or count something else, so it is returned only if the list ends exactly there."""
        total = self._before and not self.by_offset and self.total_in(self._before)
        if not (total and 0 < fewest_pages * self.size < total):
            return None
        full, rest = divmod(total - 1, self.size)
        last = self.scout(self.start + full)
        if not (last and len(last.records) == rest + 1 and self.total_in(last) == total):
            return None
        is_full = len(last.records) == self.size
        return None if is_full and self._is_new(self.scout(self.start + full + 1), last) else total

    def _is_new(self, page: ApiPage | None, other: ApiPage | None = None) -> bool:
        """Whether the page has new records. Past the end, some APIs repeat an earlier page."""
        known = [it for seen in (self._first, self._before, other) if seen for it in seen.records]
        return bool(page and keys_of(page.records, self.key) - keys_of(known, self.key))

    def probe(self, position: int, refusals: tuple[int, ...] = _PAST_THE_END) -> ApiPage | None:
        """None where the API refuses to look there."""
        try:
            return self.fetch(position)
        except RequestError as error:
            if error.status not in refusals and not isinstance(error, BrokenReply):
                raise
            return None

    def scout(self, position: int) -> ApiPage | None:
        """For a page that may lie far past the end, where an API may fail in any way."""
        with suppress(RequestError):
            return self.pages.without_retries().fetch({self.paging.param: position})
        return None

    def _shortfall(self, page: ApiPage) -> BrokenReply | None:
        if not (self._empty and self.total) or self.paging.end_on == NOTHING_NEW:
            return None
        return BrokenReply(
            f"{page.reply.request} counts {self.total:,} records, and gives none past the first "
            f"{self.reached:,}. The rest would be missed. If the API stops there, use another type "
            "of `pagination`, or ask for less with `timestamp.window`. If its total counts records "
            "that you may not see, add `endOn: nothingNew` to `pagination`."
        )

    def _sign(self, page: ApiPage, position: int, skipped: int) -> BrokenReply | None:
        """The error for an empty page whose reply has signs of more, or None if it has none."""
        if self.paging.end_on == NOTHING_NEW:
            return None
        signs, number = self.pages.signs(page), position - self.start + 1
        read = None if self.totals else skipped
        sign = signs.of_more(read=read, pages=None if self.by_offset or number == 1 else number)
        if (
            sign
            and sign.kind in (SignKind.LINK, SignKind.TOKEN)
            and self._always_links_on(page, position)
        ):
            sign = signs.of_more(read=read, nexts=())
        return more_pages(self.pages, page, sign, None) if sign else None

    def _always_links_on(self, page: ApiPage, position: int) -> bool:
        """Some APIs name a next page on every page, however far past the end."""
        total = self.pages.signs(page).first(SignKind.TOTAL)
        if self.totals or total:
            return True  # the total decides
        far = self.probe(position + FAR * (max(self.size, 100) if self.by_offset else 1))
        return bool(far and not far.records and self.pages.signs(far).of_more())


# ---- Refuses offsets and page numbers that mean something else to the API than the config says.
#
# A total would show that records are missing. With none, the list would just seem to be short.


def refuse_page_zero(positions: Positions) -> None:
    """For a whole list that has come back empty."""
    if positions.by_offset or positions.start != 0:
        return
    if (second := positions.probe(1)) and second.records and not positions.fetch(0).records:
        param = positions.paging.param
        raise BrokenReply(
            f"{second.reply.request} has records at {param}=1, and none at {param}=0. The list "
            "would be taken for empty. Set `firstPage: 1` in `pagination`."
        )


def refuse_offset_in_pages(positions: Positions) -> None:
    """For a list whose pages do not join, however often it is read."""
    if not (positions.by_offset and positions.key and (second := positions.probe(1))):
        return
    at_0, at_1 = (keys_of(it.records, positions.key) for it in (positions.fetch(0), second))
    if len(at_0) > 1 and at_1 and at_0.isdisjoint(at_1):
        param = positions.paging.param
        raise BrokenReply(
            f"{second.reply.request} has other records at {param}=1 than at {param}=0, so that "
            "counts pages, and most would be missed. Set `type: page` and `firstPage: 0` in "
            "`pagination`."
        )
