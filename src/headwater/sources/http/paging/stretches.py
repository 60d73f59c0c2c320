"""Three ways to fetch a stretch of pages at once, each with its proof that nothing slipped.

Requests that are under way together are answered in any order, so a shift can fall between any two.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from headwater.sources.http.digests import digest
from headwater.sources.http.paging.pages import Page
from headwater.sources.http.paging.pool import Pool
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.repeats import alike, keys_of
from headwater.sources.http.paging.versions import Versions


class Fetched(NamedTuple):
    position: int
    page: Page
    before: Page | None = None  # the page before, as it stood at some moment when this one did


class Unproven(Exception):
    """The list has moved, or ended, so the rest of the stretch is of no use."""


class Stretches:
    """It serves for one call of one of its three ways."""

    def __init__(self, positions: Positions, versions: Versions, pool: Pool) -> None:
        self._positions, self._versions, self._pool = positions, versions, pool
        self._end = float("inf")  # nothing past this position is worth asking for

    def overlapping(self, places: Iterable[int], lead: Callable[[], int]) -> Iterator[Fetched]:
        """Each page begins with the last record of the one before, which is proof in any order."""
        coming: deque[tuple[int, Future[Page | None]]] = deque()
        for position in places:
            coming.append((position, self._ask(position)))
            if len(coming) >= lead():
                yield self._first_of(coming)
        while coming:
            yield self._first_of(coming)

    def twice(self, places: range) -> Iterator[Fetched]:
        """Reads even pages, odd pages, and both again. The first of `places` is only to join on to.

        So neighbours take turns. If both begin and end as before, they stood so at one moment, and
        no change that was undone in between can have fooled them.
        """
        latest: dict[int, Future[Page | None]] = {}
        readings: dict[int, list[Future[Page | None]]] = {position: [] for position in places}
        for position in [*places[::2], *places[1::2]] * 2:
            near = (position - places.step, position, position + places.step)
            latest[position] = self._ask(position, [latest[it] for it in near if it in latest])
            readings[position].append(latest[position])
        pages = (self._unmoved(*map(self._page, readings.pop(position))) for position in places)
        for position, (before, page) in zip(places[1:], pairwise(pages), strict=True):
            yield Fetched(position, page, before)

    def once(self, places: range, length: int, witness: Positions | None) -> Iterator[Fetched]:
        """For a list with a total. The first of `places` is only to join on to.

        The last page of each stretch is its *anchor*, read before the others and again after them.
        If it and the total are unchanged, as many records came as went. They could cancel out, so
        `witness`, the list of what has changed lately, must be after each stretch as it was before.
        """
        parts = [places[start : start + length] for start in range(0, len(places), length)]
        total, count = self._positions.total, len(parts)
        anchors = deque(self._ask(part[-1]) for part in parts[:3])
        lately = self._pool.result(self._pool.submit(partial(self._lately, witness)))
        if lately is None:
            raise Unproven

        def send(number: int) -> Callable[[], list[Page]]:
            """Asks for a stretch, and gives what waits for its pages and checks them."""
            first, part = anchors.popleft(), parts[number]
            if not anchors and number + 1 < count:
                anchors.append(self._ask(parts[number + 1][-1]))
            inner = [self._ask(position, [first]) for position in part[:-1]]
            # The next anchor is read while this one still holds, so that no moment is unwatched.
            read = [first, *inner, *anchors]
            again = self._ask(part[-1], read)
            now = self._pool.submit(partial(self._lately, witness), read)

            def check() -> list[Page]:
                *pages, last = (self._counting(total, it) for it in [*inner, first, again])
                key = self._positions.key
                if not alike(pages[-1].records, last.records, key):
                    raise Unproven
                if self._pool.result(now) != lately:
                    raise Unproven
                return pages

            return check

        sent, before = deque([send(0)]), list[Page]()
        for number, part in enumerate(parts):
            if number + 1 < count:
                sent.append(send(number + 1))
            pages = before + sent.popleft()()
            self._refuse_repeats(pages)
            own = part if before else part[1:]
            for position, (earlier, page) in zip(own, pairwise(pages), strict=True):
                yield Fetched(position, page, earlier)
            before = pages[-1:]

    def _ask(self, position: int, after: Sequence[Future[Any]] = ()) -> Future[Page | None]:
        return self._pool.submit(partial(self._fetch, position), after)

    def _fetch(self, position: int) -> Page | None:
        """None where there are no records. The caller goes there by itself, to learn why."""
        page = None
        try:
            page = self._positions.probe(position) if position <= self._end else None
        finally:
            if not (page and page.records):
                self._end = min(self._end, position - 1)
            elif page.has_more is False:
                self._end = min(self._end, position)
        return page if page and page.records else None

    def _page(self, future: Future[Page | None]) -> Page:
        if page := self._pool.result(future):
            return page
        raise Unproven

    def _first_of(self, coming: deque[tuple[int, Future[Page | None]]]) -> Fetched:
        position, future = coming.popleft()
        return Fetched(position, self._page(future))

    def _unmoved(self, first: Page, second: Page) -> Page:
        one, other = (self._versions.of([it.records[0], it.records[-1]]) for it in (first, second))
        if one != other:
            raise Unproven
        return second

    def _counting(self, total: int | None, future: Future[Page | None]) -> Page:
        if self._positions.total_in(page := self._page(future)) != total:
            raise Unproven
        return page

    def _lately(self, witness: Positions | None) -> list[bytes] | None:
        """The versions of all that has changed lately. None if one page does not show them all."""
        if not witness:
            return []
        page = witness.probe(witness.start)
        if not page or page.has_more or len(page.records) >= self._positions.size:
            return None
        is_whole = (self._positions.total_in(page) or 0) <= len(page.records)
        return list(map(digest, page.records)) if is_whole else None

    def _refuse_repeats(self, pages: list[Page]) -> None:
        """A record that came twice took another's place."""
        records = [record for page in pages for record in page.records]
        if len(keys_of(records, self._positions.key)) < len(records):
            raise Unproven
