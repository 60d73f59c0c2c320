"""Paging by offset or page number, over a list that may shift while it is read.

An edit or a delete among the records already read pulls an unread one onto a page that is past.
So every page is joined to the one before it. If the seam holds, nothing slipped through. If not,
reading steps back until it meets a record that it has seen unchanged, since all before that one
has been read. What seams cannot show, an order that is not stable, is met by reading again.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from hashlib import blake2b

from headwater.contracts import Record
from headwater.errors import BrokenReply, RequestError
from headwater.sources.http.digests import digest
from headwater.sources.http.pages import Page, Pages, Reading, alike, known_by, stuck
from headwater.sources.http.settings import OffsetPaging, PagePaging
from headwater.support.values import MISSING, dig

PASSES = 3
MOST_STEPS_BACK = 8  # in a row
REMEMBERED = 50_000
_PAST_THE_END = (400, 404, 416, 422)  # what some APIs answer there


def count_through(
    pages: Pages, paging: OffsetPaging | PagePaging, key: tuple[str, ...]
) -> Iterator[Reading]:
    earlier = None
    for _ in range(PASSES):
        reading = _Pass(pages, paging, key)
        outcome = yield from reading.read()
        # The same keys in the same order twice: whatever looked like a shift is how this API is.
        if outcome.doubt is None or outcome.order == earlier:
            yield Reading([], 0, last=True, doubt=outcome.shortfall)
            return
        earlier = outcome.order
    yield Reading([], 0, last=True, doubt=f"{outcome.doubt}, in each of {PASSES} readings")


@dataclass(frozen=True)
class _Outcome:
    order: bytes
    doubt: str | None
    shortfall: str | None


class _Seen:
    """The digests of the latest records."""

    def __init__(self) -> None:
        self._young: set[bytes] = set()
        self._old: set[bytes] = set()

    def __contains__(self, mark: bytes) -> bool:
        return mark in self._young or mark in self._old

    def add(self, marks: list[bytes]) -> None:
        if len(self._young) > REMEMBERED:
            self._young, self._old = set(), self._young
        self._young.update(marks)


class _Window:
    """A page's own records, and those that now stand just before them. A mark is a digest."""

    def __init__(self, page: Page, before: list[Record], records: list[Record]) -> None:
        self.page, self.before, self.records = page, before, records
        self.before_marks, self.marks = list(map(digest, before)), list(map(digest, records))


class _Pass:
    """One reading of the whole list."""

    def __init__(
        self, pages: Pages, paging: OffsetPaging | PagePaging, key: tuple[str, ...]
    ) -> None:
        self._pages, self._paging, self._key = pages, paging, key
        self._by_offset = self._overlap = isinstance(paging, OffsetPaging)
        self._seen = _Seen()
        self._order = blake2b()
        self._trail: list[int] = []  # where each page that was read begins
        self._last: _Window | None = None  # the page to join on to; None after a step back
        self._totals: list[int] = []
        self._read = self._page_size = self._steps_back = 0
        self._seams = self._broken = self._twice = self._holes = 0

    def read(self) -> Generator[Reading, None, _Outcome]:
        position = self._paging.first_page if isinstance(self._paging, PagePaging) else 0
        while True:
            window = self._new_window(position)
            if self._joins(window):
                fresh = window.records
                self._twice += bool(self._key) and any(m in self._seen for m in window.marks)
            elif self._must_step_back(window):
                position, self._last = self._trail.pop(), None
                self._steps_back += 1
                continue
            else:
                fresh = self._unseen(window)
            self._note(window, fresh)
            yield Reading(fresh, window.page.reply.behind, anew=not self._seams)
            if self._ends(window, position):
                return self._outcome()
            self._trail.append(position)
            position += len(window.records) if self._by_offset else 1

    def _new_window(self, position: int) -> _Window:
        """Fails if the server answers every position alike."""
        for _ in range(3):
            window = _Window(*self._window(position))
            if not self._is_repeat(window):
                return window
            self._overlap = False  # some servers round an offset down to a whole page
        raise stuck(window.page, f"{self._paging.param}={position} gives the page before it again")

    def _window(self, position: int) -> tuple[Page, list[Record], list[Record]]:
        """The page at `position`, the records just before it, and its own."""
        if not self._trail:
            page = self._fetch(position)
            return page, [], page.records
        if self._overlap:
            page = self._fetch(position - 1)
            if len(page.records) > 1:
                return page, page.records[:1], page.records[1:]
        # The later page first: a shift between the two requests then shows in the earlier one.
        page = self._fetch(position)
        earlier = self._fetch(position - 1 if self._overlap else self._trail[-1]).records
        if self._by_offset:
            earlier = earlier[: 1 if self._overlap else position - self._trail[-1]]
        return page, earlier, page.records

    def _fetch(self, position: int) -> Page:
        paging = self._paging
        try:
            return self._pages.fetch({paging.param: position})
        except RequestError as error:
            open_ended = not (paging.total_field or paging.has_more_field)
            if self._trail and open_ended and error.status in _PAST_THE_END:
                raise RequestError(
                    f"{error}\nThat was {paging.param}={position}. If this is how the API answers "
                    "past its last page, set `totalField` or `hasMoreField`, or use link paging.",
                    error.status,
                ) from None
            raise

    def _is_repeat(self, window: _Window) -> bool:
        if not (self._last and window.records):
            return False
        last, marks = self._last.records, self._last.marks
        if not self._key and len(set(marks)) == 1 < len(marks) and len(self._trail) < 1000:
            return False  # equal records with no key can rightly fill several pages
        if alike(last, window.before + window.records, self._key):
            return True
        # A page's worth of new records at the head also brings it again, but not in both places.
        return all(alike(last, part, self._key) for part in (window.before, window.records))

    def _joins(self, window: _Window) -> bool:
        """Whether the record before this page is still the last one that was read."""
        if not self._trail:
            return not self._steps_back
        self._seams += 1
        if not self._last:
            return False
        holds = window.before_marks[-1:] == self._last.marks[-1:]
        self._broken += not holds
        return holds

    def _must_step_back(self, window: _Window) -> bool:
        """Until it meets what it has read. Giving up sooner leaves a hole."""
        if not self._trail or (window.before_marks and window.before_marks[0] in self._seen):
            return False
        patient = self._steps_back < MOST_STEPS_BACK and self._broken <= 20 + len(self._trail)
        self._holes += not patient
        return patient

    def _unseen(self, window: _Window) -> list[Record]:
        pairs = zip(window.before + window.records, window.before_marks + window.marks, strict=True)
        return [record for record, mark in pairs if mark not in self._seen]

    def _note(self, window: _Window, fresh: list[Record]) -> None:
        page = window.page
        self._seen.add(window.before_marks + window.marks)
        self._read += len(fresh)
        self._page_size = max(self._page_size, len(window.records))
        self._last, self._steps_back = window, 0
        self._order.update(digest([known_by(record, self._key) for record in page.records]))
        if path := self._paging.total_field:
            total = dig(page.body, path)
            if type(total) in (int, str) and str(total).isdecimal():
                self._totals.append(int(total))
            elif page.records and not self._totals:
                raise page.lacks("totalField" if total is MISSING else "a number in", path)

    def _ends(self, window: _Window, position: int) -> bool:
        """A short page is not the end: servers cap page sizes silently."""
        page, records = window.page, window.records
        if page.has_more and not records:
            if self._by_offset or len(self._trail) > self._read + 100:
                raise stuck(page, "it says that there is more, and gives nothing")
            return False
        if page.has_more is not None:
            return not page.has_more
        skipped = position if self._by_offset else len(self._trail) * self._page_size
        if records and self._totals[-1:] == [skipped + len(records)]:
            return bool(self._trail) or self._is_only_page(records, position)
        return not records

    def _is_only_page(self, records: list[Record], position: int) -> bool:
        """A `totalField` that counts just this page would agree with it too."""
        try:
            after = self._fetch(position + (len(records) if self._by_offset else 1)).records
        except RequestError as error:
            if error.status not in _PAST_THE_END and not isinstance(error, BrokenReply):
                raise
            return True
        return not after or alike(records, after, self._key)

    def _outcome(self) -> _Outcome:
        shortfall = doubt = None
        if self._totals and self._read < min(self._totals):
            shortfall = f"the API counts {min(self._totals):,} records and gave {self._read:,}"
        if self._twice:
            doubt = "records came twice, so the list has no stable order"
        elif self._holes or self._broken * 2 > max(self._seams - self._broken, 1):
            doubt = "the list kept shifting between pages"
        return _Outcome(self._order.digest(), doubt or shortfall, shortfall)
