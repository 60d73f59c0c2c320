"""Fetches each page of a list with a total just once, in stretches that did not move.

The last page of a stretch is its *anchor*, which is read before the other pages and again after
them. If the anchor is unchanged, then as many records were inserted before it as were deleted. An
insert and a delete could cancel out, so the list of recent changes must be unchanged too. A record
that was inserted and deleted again in between shows in the total of some page.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import islice, pairwise
from typing import NamedTuple

from headwater.sources.http.paging.asking import Asker, Coming, Fetched, Unproven
from headwater.sources.http.paging.pages import Page, Pages
from headwater.sources.http.paging.repeats import alike, keys_of
from headwater.sources.http.paging.witness import recent_versions

_FIRST_ANCHORS = 3  # asked for at the start, while the connections have nothing else to do


class _Anchor(NamedTuple):
    places: range  # of its stretch
    page: Coming  # at the last of them


class _Stretch(NamedTuple):
    anchor: _Anchor
    inner: list[Coming]
    anchor_again: Coming
    lately: Future[list[bytes] | None]


class Anchored:
    def __init__(
        self, asker: Asker, places: range, length: int, total: int, recent_changes: Pages | None
    ) -> None:
        self._asker, self._pool, self._positions = asker, asker.pool, asker.positions
        self._total, self._recent_changes = total, recent_changes
        self._parts = (places[start : start + length] for start in range(0, len(places), length))
        self._anchors: deque[_Anchor] = deque()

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
            self._anchors.append(_Anchor(part, self._asker.ask(part[-1])))

    def _send(self) -> _Stretch | None:
        if not self._anchors or self._pool.result(self._anchors[0].page) is None:
            return None
        anchor = self._anchors.popleft()
        if not self._anchors:
            self._ask_anchors(1)
        inner = list(map(self._asker.ask, anchor.places[:-1]))
        # The next anchor is read while this one still holds, so that no moment is unwatched.
        read = [*inner, *(following.page for following in self._anchors)]
        again = self._asker.ask(anchor.places[-1], read)
        return _Stretch(anchor, inner, again, self._pool.submit(self._lately, read))

    def _lately(self) -> list[bytes] | None:
        if not self._recent_changes:
            return []
        return recent_versions(self._recent_changes, self._positions)

    def _proven(self, stretch: _Stretch, before: list[Page], lately: list[bytes]) -> list[Page]:
        anchor = self._asker.page(stretch.anchor.page)
        pages = [*before, *map(self._asker.page, stretch.inner), anchor]
        again, key = self._asker.page(stretch.anchor_again), self._positions.key
        records = [record for page in pages for record in page.records]
        if (
            {*map(self._positions.total_in, [*pages, again])} != {self._total}
            or not alike(anchor.records, again.records, key)
            or self._pool.result(stretch.lately) != lately
            or len(keys_of(records, key)) < len(records)  # one that came twice took another's place
        ):
            raise Unproven
        return pages
