"""Three ways to fetch a stretch of pages at once, each with its proof that nothing slipped.

Requests that are under way together are answered in any order, so a shift can fall between any two.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

from headwater.sources.http.paging.pages import Page
from headwater.sources.http.paging.pool import Pool
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.repeats import alike, keys_of
from headwater.sources.http.paging.versions import Versions
from headwater.sources.http.paging.witness import Witness


class Fetched(NamedTuple):
    position: int
    page: Page
    before: Page | None = None  # the page before, as it stood at some moment when this one did


class _Anchor(NamedTuple):
    places: range  # of its stretch
    page: Page  # at the last of them


class _Sent(NamedTuple):
    """The requests for a stretch that is read once."""

    anchor: _Anchor
    inner: list[Future[Page | None]]
    again: Future[Page | None]
    lately: Future[list[bytes] | None]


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

    def once(
        self, places: range, length: int, total: int | None, witness: Witness | None
    ) -> Iterator[Fetched]:
        """The first of `places` is only to join on to. They may reach past the end of the list.

        The last page of each stretch is its *anchor*, read before the others and again after them.
        If it is unchanged, as many records came before it as went. They could cancel out, so
        the `witness` must be after each stretch as it was before. A record could also come and go
        in between. That shows in a page's `total`, or else in that record's own time.
        """
        parts = (places[start : start + length] for start in range(0, len(places), length))
        anchors: deque[Future[_Anchor | None]] = deque()

        def ask_anchors(count: int) -> None:
            for part in islice(parts, count):
                after = [] if total else list(anchors)[-1:]  # which may show where the list ends
                anchors.append(self._pool.submit(partial(self._anchor, part, total), after))

        def ask_lately(after: Sequence[Future[Any]] = ()) -> Future[list[bytes] | None]:
            look = partial(witness.versions, self._positions) if witness else list[bytes]
            return self._pool.submit(look, after)

        def send() -> _Sent | None:
            if not (anchors and (anchor := self._pool.result(anchors.popleft()))):
                return None
            ask_anchors(0 if anchors else 1)
            inner = list(map(self._ask, anchor.places[:-1]))
            # The next anchor is read while this one still holds, so that no moment is unwatched.
            read: list[Future[Any]] = [*inner, *anchors]
            again = self._ask(anchor.places[-1], read)
            return _Sent(anchor, inner, again, ask_lately(read))

        ask_anchors(3)
        if (lately := self._pool.result(ask_lately())) is None:
            raise Unproven
        following, before = send(), list[Page]()
        while sent := following:
            following = send()
            pages = before + self._proven(sent, total, lately)
            records = [record for page in pages for record in page.records]
            self._refuse_repeats(records)
            if witness and not total and witness.has_missed(records, lately):
                raise Unproven
            own = sent.anchor.places[0 if before else 1 :]
            for position, (earlier, page) in zip(own, pairwise(pages), strict=True):
                yield Fetched(position, page, earlier)
            before = pages[-1:]

    def _anchor(self, places: range, total: int | None) -> _Anchor | None:
        """At the last of `places` that lies within the list. None if none does."""

        @cache
        def within(position: int) -> Page | None:
            page = self._fetch(self._positions.scout, position)
            # Some APIs give their last page at any position past it.
            return page if page and (total or page.has_more is not False) else None

        if not within(places[-1]):
            places = places[: bisect_left(places, True, key=lambda it: not within(it))]
        return _Anchor(places, page) if places and (page := within(places[-1])) else None

    def _proven(self, sent: _Sent, total: int | None, lately: list[bytes]) -> list[Page]:
        pages, again = [*map(self._page, sent.inner), sent.anchor.page], self._page(sent.again)
        if total and {*map(self._positions.total_in, [*pages, again])} != {total}:
            raise Unproven
        if not alike(pages[-1].records, again.records, self._positions.key):
            raise Unproven
        if self._pool.result(sent.lately) != lately:
            raise Unproven
        return pages

    def _ask(self, position: int, after: Sequence[Future[Any]] = ()) -> Future[Page | None]:
        return self._pool.submit(partial(self._fetch, self._positions.probe, position), after)

    def _fetch(self, fetch: Callable[[int], Page | None], position: int) -> Page | None:
        """None where there are no records. The caller goes there by itself, to learn why."""
        page = None
        try:
            page = fetch(position) if position <= self._end else None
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

    def _refuse_repeats(self, records: list[Any]) -> None:
        """A record that came twice took another's place."""
        if len(keys_of(records, self._positions.key)) < len(records):
            raise Unproven
