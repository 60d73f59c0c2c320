"""Chooses how far ahead of one reading to fetch, and in which of the ways in stretches.py.

Whatever it cannot prove is dropped unseen. The reading then fetches page by page, and the further
it gets without a shift, the further ahead this goes again.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import count
from math import ceil

from msgspec import Struct

from headwater.sources.http.paging.pool import Pool
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.stretches import Fetched, Stretches, Unproven
from headwater.sources.http.paging.versions import Versions
from headwater.sources.http.paging.witness import Witness
from headwater.sources.http.settings.paging import NOTHING_NEW
from headwater.support.threads import Spawn

FEWEST_ONCE, FEWEST_TWICE = 5, 3  # pages; with fewer, the proof costs more than it saves
LONGEST_STRETCH = 40  # pages
STRETCH_BYTES = 2**20  # of replies, for each connection up to 8; two stretches are held at a time
CALM_AGAIN = 100  # pages without a shift, after which reading once gets another try


class Means(Struct, frozen=True):
    """What a list that is paged by position may use to go faster."""

    width: int  # requests at once
    spawn: Spawn
    once: bool = False  # its pages may be read once, if it stands still
    witness: Witness | None = None  # with none, `once` is for a list that each run reads whole


class Parallel:
    def __init__(self, positions: Positions, versions: Versions, means: Means) -> None:
        self._positions, self._versions, self._means = positions, versions, means
        self._pool = Pool(means.width, means.spawn)
        self._coming: Iterator[Fetched] = iter(())
        self._calm = 0  # pages since the start, or since the last upset
        self._upset = self._tried_once = self._past_total = False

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
        stretches = Stretches(positions, self._versions, self._pool)
        step = positions.size - 1 if previous is None else position - previous
        if step < 1:
            return iter(())
        left = self._pages_left(position + (previous is None), step)
        if previous is None:
            if means.width == 1:
                return iter(())
            places = (
                range(position, position + left * step, step) if left else count(position, step)
            )
            return stretches.overlapping(places, lambda: self._lead(sure=bool(left)))
        may_try = means.once and (not self._tried_once or self._calm > CALM_AGAIN)
        if may_try and left >= FEWEST_ONCE:
            places = range(previous, position + left * step, step)
            if positions.total and positions.total % step == 0:
                self._pool.submit(partial(positions.look_past_total, places.stop))
            return self._once(stretches, places, positions.expected)
        if may_try and not left and self._calm > 1 and self._may_do_without_total():
            self._tried_once = True
            if positions.goes_on_past(position + FEWEST_ONCE * step, step):
                return self._once(stretches, range(previous, sys.maxsize, step), None)
        pages = min(self._calm if self._upset or not left else left, 2 * means.width - 1)
        if means.width == 1 or (pages := min(pages, left or pages)) < FEWEST_TWICE:
            return iter(())
        return stretches.twice(range(previous, position + pages * step, step))

    def _once(self, stretches: Stretches, places: range, total: int | None) -> Iterator[Fetched]:
        self._tried_once = True
        yield from stretches.once(places, self._stretch_length(), total, self._means.witness)
        self._calm = 0  # this is probably the end, so what follows starts slowly

    def _may_do_without_total(self) -> bool:
        """Its end must then be sought, which is in vain where every position has records."""
        witness, paging = self._means.witness, self._positions.paging
        return paging.end_on != NOTHING_NEW and (witness is None or witness.recent is not None)

    def _pages_left(self, position: int, step: int) -> int:
        """By the total. It is 0 if there is none, or the list has gone on past it."""
        positions = self._positions
        total = positions.expected or 0
        if positions.by_offset:
            left = ceil((total - position) / step)
        else:
            left = ceil(total / max(positions.size, 1)) - (position - positions.start)
        if total and left <= 0 and not self._past_total:  # probably the end, so it starts slowly
            self._calm, self._past_total = 0, True
        return max(left, 0)

    def _lead(self, *, sure: bool) -> int:
        """Where the end is not known, all that is asked ahead may lie past it."""
        width = self._means.width
        return 2 * width if sure and not self._upset else min(width, 1 + self._calm // 3)

    def _stretch_length(self) -> int:
        room = STRETCH_BYTES * min(max(self._means.width, 2), 8)
        return max(FEWEST_ONCE, min(LONGEST_STRETCH, room // max(self._positions.bytes, 1)))
