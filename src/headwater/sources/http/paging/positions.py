"""Fetches the page at an offset or page number, and decides which page is the last."""

from contextlib import suppress
from typing import Any

from headwater.errors import BrokenReply, RequestError
from headwater.net.paging_hints import SignKind
from headwater.sources.http.paging.census import KeyCensus
from headwater.sources.http.paging.ends import (
    TOO_DEEP,
    Totals,
    false_end,
    is_usual_size,
    may_go_on,
    more_pages,
    stuck,
)
from headwater.sources.http.paging.identity import keys_of
from headwater.sources.http.paging.pages import ApiPage, Pages
from headwater.sources.http.settings.paging import NOTHING_NEW, OffsetPaging, PagePaging

MOST_EMPTY_PAGES = 100  # in a row; access rules can empty a page in the middle of a list
TRUE_TOTALS = 3
FAR = 1000  # pages
_PAST_THE_END = (400, 404, 416, 422)  # statuses that some APIs answer past the last page
_PAST_THE_TOTAL = (*_PAST_THE_END, 403, 409, 410, 500)  # accepted if a total confirms the end


class Positions:
    def __init__(self, pages: Pages, paging: OffsetPaging | PagePaging) -> None:
        self.pages, self.paging, self.key = pages, paging, pages.key
        self.by_offset = isinstance(paging, OffsetPaging)
        self.start = paging.start
        self.totals = Totals(pages)
        self.length = 0  # places in the list, up to the last record that was read
        self.more: str | None = None  # why the page that `ends` took is not the last
        self.behind = 0.0  # seconds by which the server's clock trailed ours in the latest page
        self.size = self.bytes = 0  # of the largest page
        self._empty = 0  # pages in a row
        self.first: ApiPage | None = None
        self._before: ApiPage | None = None
        self.last_with_records: ApiPage | None = None
        self._nothing_at: tuple[int, int | None] | None = None  # a position, and the total then

    @property
    def total(self) -> int | None:
        return self.totals.latest

    def fetch(self, position: int) -> ApiPage:
        paging = self.paging
        try:
            return self.pages.fetch({paging.param: position}, first=position == self.start)
        except RequestError as error:
            last = self.last_with_records
            needs_no_advice = (
                self.total or (self._before and self._before.has_more) or paging.end_on
            )
            if last and error.status in TOO_DEEP:
                needs_no_advice = needs_no_advice or may_go_on(
                    self.pages, last, self.length, self.size
                )
            if position > self.start and not needs_no_advice and error.status in _PAST_THE_END:
                raise type(error)(
                    f"{error}\nThat request had {paging.param}={position}. If this is how the API "
                    f"answers past its last page, add `endOn: {error.status}` to `pagination`.",
                    error.status,
                ) from None
            raise

    def after(self, position: int, records: list[Any]) -> int:
        return position + (len(records) or max(self.size, 1) if self.by_offset else 1)

    def ends(self, page: ApiPage, position: int, records: list[Any]) -> bool:
        """Whether this page is the last. A short one is not: servers cap page sizes silently."""
        self.totals.note(page)
        self.behind = page.reply.behind
        self.size = max(self.size, len(page.records))
        self.bytes = max(self.bytes, len(page.reply.body))
        skipped = position if self.by_offset else (position - self.start) * self.size
        before, self._before, self.first = self._before, page, self.first or page
        if records:
            self._empty, self.last_with_records = 0, page
            self.length = skipped + len(records)
            if page.has_more is not None:
                return not page.has_more
            if self.total != skipped + len(records) or self.pages.signs(page).of_more():
                return False
            return self._is_short(page) or self._is_last(self.after(position, records))
        if page.has_more or (page.has_more is None and skipped < (self.total or 0)):
            self._empty += 1
            if self._empty < MOST_EMPTY_PAGES:
                return False
            if page.has_more:
                raise stuck(
                    self.pages, page, "The reply says that there is more, but has no records."
                )
        self.more = false_end(self.pages, page, before, said_more=bool(before and before.has_more))
        if page.has_more is None:
            self.more = self.more or self._sign(page, position)
        return True

    def look_past_total(self, position: int) -> None:
        """Probes past the total early, so that `ends` need not wait after a full last page."""
        total = self.total
        if not ((page := self.probe(position, _PAST_THE_TOTAL)) and page.records):
            self._nothing_at = position, total

    def _is_short(self, page: ApiPage) -> bool:
        """Whether a page that reaches the total is known not to be full, and so needs no probe.

        A table's other lists tell: one had a longer page, or a few have proved their totals.
        """
        facts, count = self.pages.facts, len(page.records)
        facts.longest_page = max(facts.longest_page, self.size)
        may_be_full = is_usual_size(self.pages, count)
        return count < facts.longest_page or (facts.true_totals >= TRUE_TOTALS and not may_be_full)

    def _is_last(self, following: int) -> bool:
        """Probes the next page, since the total may be capped, cached or only this page's count."""
        if self._nothing_at == (following, self.total):
            return True
        is_last, facts = not self._is_new(self.probe(following, _PAST_THE_TOTAL)), self.pages.facts
        if self._before is self.first and facts.true_totals >= 0:
            facts.true_totals = min(facts.true_totals + 1, TRUE_TOTALS) if is_last else -1
        return is_last

    def exact_total(self, fewest_pages: int) -> int | None:
        """A total that the config does not name could be capped, be an estimate or count something
        else. So such a total is given only if the list ends exactly there."""
        total = self.total if self.totals.least is not None else None
        if self.totals.is_named:
            return total
        if self.by_offset or not (total and 0 < fewest_pages * self.size < total):
            return None
        full, rest = divmod(total - 1, self.size)
        last = self.scout(self.start + full)
        if not (last and len(last.records) == rest + 1 and self.totals.of(last) == total):
            return None
        is_full = len(last.records) == self.size
        return None if is_full and self._is_new(self.scout(self.start + full + 1), last) else total

    def scout(self, position: int) -> ApiPage | None:
        """For a page that may lie outside the list, where an API may fail in any way."""
        with suppress(RequestError):
            return self.pages.without_retries().fetch({self.paging.param: position})
        return None

    def _is_new(self, page: ApiPage | None, other: ApiPage | None = None) -> bool:
        """Whether the page has new records. Past the end, some APIs repeat an earlier page."""
        if not (page and page.records):
            return False
        known = (keys_of(it.records, self.key) for it in (self.first, self._before, other) if it)
        return bool(keys_of(page.records, self.key).difference(*known))

    def probe(self, position: int, refusals: tuple[int, ...] = _PAST_THE_END) -> ApiPage | None:
        """None where the API refuses to look there."""
        try:
            return self.fetch(position)
        except RequestError as error:
            if error.status not in refusals and not isinstance(error, BrokenReply):
                raise
            return None

    def _sign(self, page: ApiPage, position: int) -> str | None:
        """The error for an empty page whose reply has signs of more, or None if it has none."""
        if self.paging.end_on == NOTHING_NEW:
            return None
        signs, number = self.pages.signs(page), position - self.start + 1
        sign = signs.of_more(pages=None if self.by_offset or number == 1 else number)
        if (
            sign
            and sign.kind in (SignKind.LINK, SignKind.TOKEN)
            and self._always_links_on(page, position)
        ):
            sign = signs.of_more(nexts=())
        return more_pages(self.pages, page, sign, None) if sign else None

    def _always_links_on(self, page: ApiPage, position: int) -> bool:
        """Some APIs name a next page on every page, however far past the end."""
        if self.total is not None:
            return True  # the total decides
        far = self.probe(position + FAR * (max(self.size, 100) if self.by_offset else 1))
        return bool(far and not far.records and self.pages.signs(far).of_more())


# ---- Offsets and page numbers that mean something else to the API than the config says.
#
# With no total, the list would just seem to be short. Each check gives the error, if there is one.


def wrong_first_page(positions: Positions, census: KeyCensus, *, is_proved: bool) -> str | None:
    """Asks until a list that has records settles it for the table."""
    pages, first, param = positions.pages, positions.first, positions.paging.param
    if positions.by_offset or is_proved or pages.facts.starts_at_first_page or not first:
        return None
    # A table that has had records is settled by them, and spares its quiet polls the request.
    is_quiet = pages.is_poll and not first.records and (pages.facts.longest or not positions.start)
    if pages.had_no_first_page or pages.was_not_modified or is_quiet:
        return None
    if positions.start == 0:
        if positions.length or not ((second := positions.probe(1)) and second.records):
            return None
        return (
            None
            if positions.fetch(0).records
            else (
                f"{second.reply.request} has records at {param}=1, and none at {param}=0. The "
                "list would look empty. Set `firstPage: 1` in `pagination`."
            )
        )
    zero = positions.scout(0) if positions.start == 1 else None
    if zero and zero.records and len(census.unseen(zero.records)) == len(zero.records):
        # New records may have come first since page 1 was read.
        at_0, at_1 = (keys_of(it.records, positions.key) for it in (zero, positions.fetch(1)))
        if at_0.isdisjoint(at_1) and at_0 == keys_of(positions.fetch(0).records, positions.key):
            return (
                f"{zero.reply.request} has records at {param}=0 that no later page has. Those "
                "records would be missed. Set `firstPage: 0` in `pagination`."
            )
    pages.facts.starts_at_first_page = bool(first.records) or not zero
    return None


def offset_in_pages(positions: Positions) -> str | None:
    """For a list whose pages do not join, however often it is read."""
    if not (positions.by_offset and positions.key and (second := positions.probe(1))):
        return None
    at_0, at_1 = (keys_of(it.records, positions.key) for it in (positions.fetch(0), second))
    if not (len(at_0) > 1 and at_1 and at_0.isdisjoint(at_1)):
        return None
    param = positions.paging.param
    return (
        f"{second.reply.request} has other records at {param}=1 than at {param}=0. So the "
        "parameter counts pages, and most records would be missed. Set `type: page` and "
        "`firstPage: 0` in `pagination`."
    )
