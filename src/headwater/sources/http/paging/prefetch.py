"""Fetches pages before they are needed.

`ReadAhead` works for every type of paging: it reads the next pages while the last one is written.

`Prefetcher` fetches several offsets or page numbers at once. It hands over a page only with proof
that no record slipped between that page and the one before. There are three proofs: `overlapping`,
`twice` and `Anchored`. If a proof fails, the prefetched pages are dropped and the list is read page
by page. The longer the list then goes without a shift, the further ahead pages are fetched again.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import count, islice, pairwise
from math import ceil
from typing import Any, NamedTuple

from msgspec import Struct

from headwater.contracts import Context
from headwater.errors import Stopped
from headwater.sources.http.digests import digest
from headwater.sources.http.paging.identity import RecordVersions, alike, identities
from headwater.sources.http.paging.pages import ApiPage, PageRecords, Pages
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.steps import Pause, Steps
from headwater.support.threads import Pool, Spawn

# ---- Reading the next pages while the last one is written


PAGES_AHEAD = 4  # asked for together, since starting a thread for each page slows a fast load


class ReadAhead:
    def __init__(self, readings: Iterator[PageRecords], context: Context) -> None:
        self._readings, self._stop = readings, context.stop
        self._pool = Pool(1, context.spawn)
        # Only one page at first, since that page may show that the poll must start differently.
        self._pending = deque([self._pool.submit(self._read)])

    def next(self) -> Steps[PageRecords]:
        future = self._pending.popleft()
        yield Pause((future,))
        return future.result()

    def go_on(self) -> None:
        """Call this after each page but the last, before writing that page."""
        if not self._pending:
            jobs = [self._read] + [self._read_unless_stopping] * (PAGES_AHEAD - 1)
            self._pending.extend(map(self._pool.submit, jobs))

    def _read(self) -> PageRecords:
        """After the last page or an error this makes no request, and nobody asks for its result."""
        return next(self._readings)

    def _read_unless_stopping(self) -> PageRecords:
        if self._stop.due:
            raise Stopped
        return self._read()


# ---- Requesting pages by position


PendingPage = Future[ApiPage | None]


class Prefetched(NamedTuple):
    position: int
    page: ApiPage
    before: ApiPage | None = None  # the page before, as it stood at some moment when this one did


class Unproven(Exception):
    """The list has moved, or ended, so the rest of the stretch is of no use."""


class Requester:
    """Requests pages through the pool, but none past the end of the list once that has been seen.

    The end may move, so each attempt at prefetching has a new requester.
    """

    def __init__(self, positions: Positions, pool: Pool) -> None:
        self.positions, self.pool = positions, pool
        self._end = float("inf")  # nothing past this position is worth asking for
        self.total: int | None = None  # if set, a page with another total ends all requests

    def ask(self, position: int, after: Sequence[Future[Any]] = ()) -> PendingPage:
        return self.pool.submit(partial(self._fetch, position), after)

    def page(self, coming: PendingPage) -> ApiPage:
        if page := self.pool.result(coming):
            return page
        raise Unproven

    def _fetch(self, position: int) -> ApiPage | None:
        """None for a page with no records. The pass then fetches that page itself, to learn why."""
        page = None
        try:
            page = self.positions.probe(position) if position <= self._end else None
        finally:
            if not (page and page.records):
                self._end = min(self._end, position - 1)
            elif page.has_more is False:
                self._end = min(self._end, position)
        if page and self.total is not None and self.positions.totals.of(page) != self.total:
            self._end = float("-inf")
        return page if page and page.records else None


# ---- Overlapping pages, and pages that are read twice
#
# Concurrent requests are answered in any order, so the list can shift between any two of them.


def overlapping(
    requester: Requester, places: Iterable[int], lead: Callable[[], int]
) -> Iterator[Prefetched]:
    """Each page begins with the last record of the one before, which is proof in any order."""
    coming: deque[tuple[int, PendingPage]] = deque()

    def first() -> Prefetched:
        position, future = coming.popleft()
        return Prefetched(position, requester.page(future))

    for position in places:
        coming.append((position, requester.ask(position)))
        if len(coming) >= lead():
            yield first()
    while coming:
        yield first()


def twice(requester: Requester, places: range, versions: RecordVersions) -> Iterator[Prefetched]:
    """Reads even pages, odd pages, and both again. The first of `places` is only to join on to.

    The requests for neighbouring pages alternate. If both pages begin and end with the same records
    each time, then they were adjacent at one moment, even if a change was made and undone.
    """
    latest: dict[int, PendingPage] = {}
    readings: dict[int, list[PendingPage]] = {position: [] for position in places}
    for position in [*places[::2], *places[1::2]] * 2:
        near = (position - places.step, position, position + places.step)
        latest[position] = requester.ask(position, [latest[it] for it in near if it in latest])
        readings[position].append(latest[position])
    pages = (
        _unmoved(versions, *map(requester.page, readings.pop(position))) for position in places
    )
    for position, (before, page) in zip(places[1:], pairwise(pages), strict=True):
        yield Prefetched(position, page, before)


def _unmoved(versions: RecordVersions, first: ApiPage, second: ApiPage) -> ApiPage:
    one, other = (versions.of([it.records[0], it.records[-1]]) for it in (first, second))
    if one != other:
        raise Unproven
    return second


# ---- Recent changes, which show a delete and an insert that cancel out in a total


def recent_versions(recent_changes: Pages, whole: Positions) -> list[bytes] | None:
    """A digest of each record that changed recently. None if they do not fit on one page."""
    positions = Positions(recent_changes, whole.paging)
    page = positions.probe(positions.start)
    if not page or page.has_more or len(page.records) >= whole.size:
        return None
    is_complete = (whole.totals.of(page) or 0) <= len(page.records)
    return list(map(digest, page.records)) if is_complete else None


# ---- Reading each page once, for a list with a total
#
# Pages are fetched in stretches. The last page of a stretch is its *anchor*, which is read before
# the other pages and again after them. If the anchor is unchanged, then as many records were
# inserted before it as were deleted. An insert and a delete could cancel out, so the list of recent
# changes must be unchanged too. A record that was inserted and deleted again in between shows in
# the total of some page.


_FIRST_ANCHORS = 3  # asked for at the start, while the connections have nothing else to do
_FIRST_STRETCH = 6  # pages


class _Anchor(NamedTuple):
    places: range  # of its stretch
    page: PendingPage  # at the last of them


class _Stretch(NamedTuple):
    anchor: _Anchor
    inner: list[PendingPage]
    anchor_again: PendingPage
    recent: Future[list[bytes] | None]


def _stretches(places: range, longest: int) -> Iterator[range]:
    """A change to the list wastes a whole stretch, so the first one is a short trial."""
    length = min(_FIRST_STRETCH, longest)
    while places:
        yield places[:length]
        places, length = places[length:], longest


class Anchored:
    def __init__(
        self,
        requester: Requester,
        places: range,
        length: int,
        total: int,
        recent_changes: Pages | None,
    ) -> None:
        self._requester, self._pool, self._positions = (
            requester,
            requester.pool,
            requester.positions,
        )
        self._total, self._recent_changes = total, recent_changes
        self._parts, requester.total = _stretches(places, length), total
        self._anchors: deque[_Anchor] = deque()

    def read(self) -> Iterator[Prefetched]:
        """The first page was delivered already, and is fetched only to join the second to it.

        The next stretch is requested while the current one is checked.
        """
        self._ask_anchors(_FIRST_ANCHORS)
        if (recent := self._pool.result(self._pool.submit(self._recent_versions))) is None:
            raise Unproven
        following, before = self._send(), list[ApiPage]()
        while stretch := following:
            following = self._send()
            pages = self._proven(stretch, before, recent)
            own = stretch.anchor.places if before else stretch.anchor.places[1:]
            for position, (earlier, page) in zip(own, pairwise(pages), strict=True):
                yield Prefetched(position, page, earlier)
            before = pages[-1:]

    def _ask_anchors(self, count: int) -> None:
        for part in islice(self._parts, count):
            self._anchors.append(_Anchor(part, self._requester.ask(part[-1])))

    def _send(self) -> _Stretch | None:
        if not self._anchors or self._pool.result(self._anchors[0].page) is None:
            return None
        anchor = self._anchors.popleft()
        if not self._anchors:
            self._ask_anchors(1)
        inner = list(map(self._requester.ask, anchor.places[:-1]))
        # The next anchor is read before this one is read again, so that no shift falls between.
        read = [*inner, *(following.page for following in self._anchors)]
        again = self._requester.ask(anchor.places[-1], read)
        return _Stretch(anchor, inner, again, self._pool.submit(self._recent_versions, read))

    def _recent_versions(self) -> list[bytes] | None:
        if not self._recent_changes:
            return []
        return recent_versions(self._recent_changes, self._positions)

    def _proven(
        self, stretch: _Stretch, before: list[ApiPage], recent: list[bytes]
    ) -> list[ApiPage]:
        anchor = self._requester.page(stretch.anchor.page)
        pages = [*before, *map(self._requester.page, stretch.inner), anchor]
        again, key = self._requester.page(stretch.anchor_again), self._positions.key
        keys = [it for page in pages for it in identities(page.records, key)]
        if (
            {*map(self._positions.totals.of, [*pages, again])} != {self._total}
            or not alike(anchor.records, again.records, key)
            or self._pool.result(stretch.recent) != recent
            or len(set(keys)) < len(keys)  # one that came twice took another's place
        ):
            raise Unproven
        return pages


# ---- Choosing a method, and how far ahead to fetch


FEWEST_ONCE, FEWEST_TWICE = 5, 3  # pages; with fewer, the proof costs more than it saves
LONGEST_STRETCH = 50  # pages
STRETCH_BYTES = 2**20  # of replies, for each connection up to 8; two stretches are held at a time
CALM_FOR_TWICE = 25  # pages since a shift; in a busier list, most pages fetched ahead are wasted
CALM_AGAIN = 100  # pages without a shift, after which reading once is tried again; then twice that


class PrefetchOptions(Struct, frozen=True):
    """How a list that is paged by offset or page number may be prefetched."""

    width: int  # requests at once
    spawn: Spawn
    once: bool = False  # its pages may be read once, if it stands still
    recent_changes: Callable[[float], Pages] | None = None
    """Given the seconds by which the server's clock is behind, makes the request for what changed
    in the last few minutes. None for a list that each run reads in full."""


def _pool_for(options: PrefetchOptions) -> Pool:
    """`ReadAhead` already gives the list one thread, so a width of 1 needs no other."""
    return Pool(options.width, options.spawn if options.width > 1 else None)


class Prefetcher:
    def __init__(
        self, positions: Positions, versions: RecordVersions, options: PrefetchOptions
    ) -> None:
        self._positions, self._versions, self._options = positions, versions, options
        self._pool = _pool_for(options)
        self._coming: Iterator[Prefetched] = iter(())
        self._calm = 0  # pages since the start, or since the last `drop`
        self._calm_for_once = 0  # calm pages needed before pages are read once
        self._has_shifted = self._past_total = False

    def take(self, position: int, previous: int | None) -> Prefetched | None:
        """The page at `position`, if it came ahead. With no `previous`, pages overlap."""
        self._calm += 1
        try:
            if not (found := next(self._coming, None)):
                self._coming = self._plan(position, previous)
                found = next(self._coming, None)
            if found and (found.position, found.before is None) != (position, previous is None):
                raise Unproven
        except Unproven:
            self.drop()
            return None
        return found

    def drop(self) -> None:
        """Forgets what was fetched ahead, as after a shift."""
        self._pool.drop_waiting()
        self._coming, self._calm, self._has_shifted = iter(()), 0, True

    def _plan(self, position: int, previous: int | None) -> Iterator[Prefetched]:
        positions, options = self._positions, self._options
        requester = Requester(positions, self._pool)
        step = positions.size - 1 if previous is None else position - previous
        if step < 1:
            return iter(())
        left = self._pages_left(positions.total, position + (previous is None), step)
        if positions.total and not left and not self._past_total:
            self._calm, self._past_total = 0, True  # probably the end, so it starts slowly
        if previous is None:
            if options.width == 1:
                return iter(())
            places = (
                range(position, position + left * step, step) if left else count(position, step)
            )
            return overlapping(requester, places, lambda: self._lead(sure=bool(left)))
        may_try = options.once and self._calm > self._calm_for_once
        if may_try and (anchored := self._try_once(requester, position, step)):
            return self._to_the_end(anchored)
        calm = self._calm - CALM_FOR_TWICE * self._has_shifted
        pages = min(calm if self._has_shifted or not left else left, 2 * options.width - 1)
        if options.width == 1 or (pages := min(pages, left or pages)) < FEWEST_TWICE:
            return iter(())
        return twice(requester, range(previous, position + pages * step, step), self._versions)

    def _try_once(self, requester: Requester, position: int, step: int) -> Anchored | None:
        """None if the list has no total, or too few pages are left."""
        positions, options = self._positions, self._options
        self._calm_for_once = max(CALM_AGAIN, 2 * self._calm_for_once)
        total = positions.exact_total(FEWEST_ONCE)
        left = self._pages_left(total, position, step)
        if not total or left < FEWEST_ONCE:
            return None
        end = position + left * step
        if positions.totals.is_named and total % step == 0:
            self._pool.submit(partial(positions.look_past_total, end))
        recent = options.recent_changes(positions.behind) if options.recent_changes else None
        places = range(position - step, end, step)
        return Anchored(requester, places, self._stretch_length(), total, recent)

    def _to_the_end(self, anchored: Anchored) -> Iterator[Prefetched]:
        yield from anchored.read()
        self._calm = 0  # so that few pages past the end are requested

    def _pages_left(self, total: int | None, position: int, step: int) -> int:
        """0 if there is no total, or if the list has gone on past its total."""
        positions = self._positions
        if positions.by_offset:
            return max(ceil(((total or 0) - position) / step), 0)
        return max(ceil((total or 0) / max(positions.size, 1)) - (position - positions.start), 0)

    def _lead(self, *, sure: bool) -> int:
        """How many pages to request ahead. With no known end, all of them may lie past the end."""
        width = self._options.width
        return 2 * width if sure and not self._has_shifted else min(width, 1 + self._calm // 3)

    def _stretch_length(self) -> int:
        room = STRETCH_BYTES * min(max(self._options.width, 2), 8)
        return max(FEWEST_ONCE, min(LONGEST_STRETCH, room // max(self._positions.bytes, 1)))
