"""Fetches each page of a list just once, in stretches that are shown to have stood still.

The last page of a stretch is its *anchor*, read before the others and again after them. If it is
unchanged, as many records came before it as went. They could cancel out, so the witness, the list
of what has changed lately, must be after each stretch as it was before. A record could also come
and go in between. That shows in some page's total, or else in that record's own time.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

from headwater.sources.http.paging.asking import Asker, Coming, Fetched, Unproven
from headwater.sources.http.paging.pages import Page
from headwater.sources.http.paging.repeats import alike, keys_of
from headwater.sources.http.paging.witness import Witness

_FIRST_ANCHORS = 3  # asked for at the start, while the connections have nothing else to do


class _Anchor(NamedTuple):
    places: range  # of its stretch
    page: Page  # at the last of them


class _Stretch(NamedTuple):
    anchor: _Anchor
    inner: list[Coming]
    anchor_again: Coming
    lately: Future[list[bytes] | None]


class Anchored:
    """With no `total`, `places` may reach past the end of the list."""

    def __init__(
        self, asker: Asker, places: range, length: int, total: int | None, witness: Witness | None
    ) -> None:
        self._asker, self._pool, self._positions = asker, asker.pool, asker.positions
        self._total, self._witness = total, witness
        self._parts = (places[start : start + length] for start in range(0, len(places), length))
        self._anchors: deque[Future[_Anchor | None]] = deque()

    def read(self) -> Iterator[Fetched]:
        """The first place is only to join on to. A stretch is sent while the last is checked."""
        self._ask_anchors(_FIRST_ANCHORS)
        if (lately := self._pool.result(self._pool.submit(self._lately))) is None:
            raise Unproven
        following, before = self._send(), list[Page]()
        while stretch := following:
            following = self._send()
            pages = self._proven(stretch, before, lately)
            own = stretch.anchor.places if before else stretch.anchor.places[1:]
            for position, (earlier, page) in zip(own, pairwise(pages), strict=True):
                yield Fetched(position, page, earlier)
            before = pages[-1:]

    def _ask_anchors(self, count: int) -> None:
        for part in islice(self._parts, count):
            # With no total, each waits for the one before, which may show where the list ends.
            after = [] if self._total else list(self._anchors)[-1:]
            self._anchors.append(self._pool.submit(partial(self._anchor_in, part), after))

    def _anchor_in(self, places: range) -> _Anchor | None:
        """At the last of `places` that lies within the list. None if none does."""
        within = cache(self._page_within)
        if not within(places[-1]):
            places = places[: bisect_left(places, True, key=lambda it: not within(it))]
        return _Anchor(places, page) if places and (page := within(places[-1])) else None

    def _page_within(self, position: int) -> Page | None:
        if self._total:
            return self._asker.fetch(self._positions.probe, position)
        page = self._asker.fetch(self._positions.scout, position)
        # Some APIs give their last page at any position past it.
        return page if page and page.has_more is not False else None

    def _send(self) -> _Stretch | None:
        if not (self._anchors and (anchor := self._pool.result(self._anchors.popleft()))):
            return None
        if not self._anchors:
            self._ask_anchors(1)
        inner = list(map(self._asker.ask, anchor.places[:-1]))
        # The next anchor is read while this one still holds, so that no moment is unwatched.
        read: Sequence[Future[Any]] = [*inner, *self._anchors]
        again = self._asker.ask(anchor.places[-1], read)
        return _Stretch(anchor, inner, again, self._pool.submit(self._lately, read))

    def _lately(self) -> list[bytes] | None:
        return self._witness.versions(self._positions) if self._witness else []

    def _proven(self, stretch: _Stretch, before: list[Page], lately: list[bytes]) -> list[Page]:
        pages = [*before, *map(self._asker.page, stretch.inner), stretch.anchor.page]
        again, key = self._asker.page(stretch.anchor_again), self._positions.key
        records = [record for page in pages for record in page.records]
        if self._total:
            had_visitor = {*map(self._positions.total_in, [*pages, again])} != {self._total}
        else:
            had_visitor = bool(self._witness and self._witness.has_missed(records, lately))
        if (
            had_visitor
            or not alike(stretch.anchor.page.records, again.records, key)
            or self._pool.result(stretch.lately) != lately
            or len(keys_of(records, key)) < len(records)  # one that came twice took another's place
        ):
            raise Unproven
        return pages
