"""Chooses how far ahead of a reading to fetch, and in which way: see stretches.py and anchors.py.

Whatever it cannot prove is dropped unseen. The reading then fetches page by page, and the further
it gets without a shift, the further ahead this goes again.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from math import ceil

from msgspec import Struct

from headwater.sources.http.paging.anchors import Anchored
from headwater.sources.http.paging.asking import Asker, Fetched, Unproven
from headwater.sources.http.paging.pages import Pages
from headwater.sources.http.paging.pool import Pool
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.stretches import overlapping, twice
from headwater.sources.http.paging.versions import Versions
from headwater.support.threads import Spawn

FEWEST_ONCE, FEWEST_TWICE = 5, 3  # pages; with fewer, the proof costs more than it saves
LONGEST_STRETCH = 40  # pages
STRETCH_BYTES = 2**20  # of replies, for each connection up to 8; two stretches are held at a time
CALM_AGAIN = 100  # pages without a shift, after which reading once is tried again; then twice that


class Means(Struct, frozen=True):
    """What a list that is paged by position may use to go faster."""

    width: int  # requests at once
    spawn: Spawn
    once: bool = False  # its pages may be read once, if it stands still
    recent_changes: Callable[[float], Pages] | None = None
    """Given the seconds by which the server's clock is behind, makes the request for what changed
    in the last few minutes. None for a list that each run reads in full."""


class Parallel:
    def __init__(self, positions: Positions, versions: Versions, means: Means) -> None:
        self._positions, self._versions, self._means = positions, versions, means
        self._pool = Pool(means.width, means.spawn)
        self._coming: Iterator[Fetched] = iter(())
        self._calm = 0  # pages since the start, or since the last upset
        self._calm_for_once = 0  # how many it takes
        self._upset = self._past_total = False

    def take(self, position: int, previous: int | None) -> Fetched | None:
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
        self._coming, self._calm, self._upset = iter(()), 0, True

    def _plan(self, position: int, previous: int | None) -> Iterator[Fetched]:
        positions, means = self._positions, self._means
        asker = Asker(positions, self._pool)
        step = positions.size - 1 if previous is None else position - previous
        if step < 1:
            return iter(())
        left = self._pages_left(positions.total, position + (previous is None), step)
        if positions.total and not left and not self._past_total:
            self._calm, self._past_total = 0, True  # probably the end, so it starts slowly
        if previous is None:
            if means.width == 1:
                return iter(())
            places = (
                range(position, position + left * step, step) if left else count(position, step)
            )
            return overlapping(asker, places, lambda: self._lead(sure=bool(left)))
        may_try = means.once and self._calm > self._calm_for_once
        if may_try and (anchored := self._try_once(asker, position, step)):
            return self._to_the_end(anchored)
        pages = min(self._calm if self._upset or not left else left, 2 * means.width - 1)
        if means.width == 1 or (pages := min(pages, left or pages)) < FEWEST_TWICE:
            return iter(())
        return twice(asker, range(previous, position + pages * step, step), self._versions)

    def _try_once(self, asker: Asker, position: int, step: int) -> Anchored | None:
        """None if the list has no total, or too few pages are left."""
        positions, means = self._positions, self._means
        self._calm_for_once = max(CALM_AGAIN, 2 * self._calm_for_once)
        total = positions.total or positions.unnamed_total(FEWEST_ONCE)
        left = self._pages_left(total, position, step)
        if not total or left < FEWEST_ONCE:
            return None
        end = position + left * step
        if positions.total and positions.total % step == 0:
            self._pool.submit(partial(positions.look_past_total, end))
        recent = means.recent_changes(positions.behind) if means.recent_changes else None
        places = range(position - step, end, step)
        return Anchored(asker, places, self._stretch_length(), total, recent)

    def _to_the_end(self, anchored: Anchored) -> Iterator[Fetched]:
        yield from anchored.read()
        self._calm = 0  # so that little is asked past it

    def _pages_left(self, total: int | None, position: int, step: int) -> int:
        """It is 0 if there is no total, or the list has gone on past it."""
        positions = self._positions
        if positions.by_offset:
            return max(ceil(((total or 0) - position) / step), 0)
        return max(ceil((total or 0) / max(positions.size, 1)) - (position - positions.start), 0)

    def _lead(self, *, sure: bool) -> int:
        """Where the end is not known, all that is asked ahead may lie past it."""
        width = self._means.width
        return 2 * width if sure and not self._upset else min(width, 1 + self._calm // 3)

    def _stretch_length(self) -> int:
        room = STRETCH_BYTES * min(max(self._means.width, 2), 8)
        return max(FEWEST_ONCE, min(LONGEST_STRETCH, room // max(self._positions.bytes, 1)))
