"""Notices paging that would go on for ever, as when the API ignores the paging parameter."""

import math
from collections.abc import Sequence
from typing import Any

from headwater.errors import RequestError
from headwater.sources.http.digests import digest, hashes
from headwater.sources.http.paging.identity import (
    comparison_key,
    keep_their_order,
    known_by,
    some_of,
)
from headwater.sources.http.paging.pages import Refetch
from headwater.support.columnar import in_passing

SAME_RECORDS = "The same records keep coming"
MOST_EQUAL_PAGES = 5
_MOST_KEPT = 4000  # hashes


class CycleDetector:
    """Notices a list that cycles, as when page numbers wrap or a cursor leads back."""

    def __init__(self, key: tuple[str, ...]) -> None:
        self._key = key
        self._pages: set[bytes] = set()
        self._last = b""
        self._fresh = self._stale = self._equal = 0

    def is_cycling(self, records: list[Any], *, all_seen: bool = False) -> bool:
        """True only after a whole second lap, since a shift can bring back a few pages."""
        key = comparison_key(records, self._key)
        page = digest([len(records), *(known_by(record, key) for record in some_of(records))])
        stale = all_seen or page in self._pages
        self._pages.add(page)
        self._fresh += not stale
        self._stale = self._stale + 1 if stale else 0
        self._equal, self._last = self._equal + 1 if page == self._last else 1, page
        return self._equal >= MOST_EQUAL_PAGES or self._stale >= MOST_EQUAL_PAGES + self._fresh

    @property
    def has_one_page(self) -> bool:
        return len(self._pages) == 1


class ShuffleDetector:
    """Notices an API that shuffles its replies or stamps each one, so that no two are equal.

    Records then keep coming again, but they also do that in a list of versions. A second request
    for one page tells the two apart: only an API that heeds the parameter gives that page again.
    Until a record comes again, the detector looks at only a few records of each page.
    """

    def __init__(self, key: tuple[str, ...]) -> None:
        self._key = key
        self._before: Sequence[Any] = ()
        self._first: Refetch | None = None  # until it has been asked for again
        self._samples: list[list[int]] = []  # of the first two pages
        self._has_asked_for_first = False  # since the latest page
        self._pages, self._glimpsed = 0, set[int]()
        self._read = 0  # records, since the first that came again
        self._kept, self._one_in = set[int](), 1  # a sample that counts the distinct ones
        self._trusted_until = 0.0  # a value of `_read`

    def is_stuck(self, records: Sequence[Any], refetch: Refetch | None) -> bool:
        """Takes each page in turn. `refetch` is None if the page cannot be asked for again."""
        if not records:
            return False
        before, self._before = self._before, records
        self._pages += 1
        if self._pages <= 2:
            self._first = self._first if self._pages == 2 else refetch
            self._samples.append(hashes(some_of(records)))
        if self._has_asked_for_first:
            self._has_asked_for_first = False
            if hashes(some_of(records)) == self._samples[1]:
                return True  # the server ignores the token, and that request has reset its place
        if self._pages == 2 and not self._key:
            self._key = _shared_fields(before[:_MOST_KEPT], records[:_MOST_KEPT])
        if not self._is_past_second_lap(records) or self._follows(before, records):
            return False
        if not refetch:
            one, other = (set(hashes(in_passing(it))) for it in (before, records))
            return one == other and len(other) == len(records)
        self._trusted_until = 2 * self._read
        try:
            if self._has_steady_replies():
                self._trusted_until, self._has_asked_for_first = math.inf, True
                return False
            again = refetch().records
        except RequestError:  # a token that works only once is not ignored
            return False
        return bool(again) and not _is_same_page(records, again, before)

    def _has_steady_replies(self) -> bool:
        """Such an API would repeat a page exactly. Asking for the first page is safer, since a
        later token could move a server that keeps the reader's place."""
        first, self._first = self._first, None
        return bool(first and hashes(some_of(first().records)) == self._samples[0])

    def _is_past_second_lap(self, records: Sequence[Any]) -> bool:
        """A list that is only in a random order ends before that."""
        if not self._read:
            some = self._hashes(some_of(records))
            if self._glimpsed.isdisjoint(some):
                if len(self._glimpsed) > _MOST_KEPT:
                    self._glimpsed.clear()
                self._glimpsed.update(some)
                return False
        self._read += len(records)
        self._kept.update(it for it in self._hashes(records) if not it % self._one_in)
        while len(self._kept) > _MOST_KEPT:
            self._one_in *= 2
            self._kept = {it for it in self._kept if not it % self._one_in}
        two_laps = 2 * len(self._kept) * self._one_in + MOST_EQUAL_PAGES * len(records)
        return self._read >= max(two_laps, self._trusted_until)

    def _follows(self, before: Sequence[Any], records: Sequence[Any]) -> bool:
        """Whether a shift explains the page, or it is a copy, which `CycleDetector` judges."""
        one, other = self._hashes(before), self._hashes(records)
        if one == other:
            return before[:] == records[:]
        return len(set(one) & set(other)) > 1 and keep_their_order(one, other)

    def _hashes(self, records: Sequence[Any]) -> list[int]:
        """A page that holds only versions of one record goes by their content."""
        by_key = hashes(known_by(it, self._key) for it in in_passing(records))
        return by_key if len(set(by_key)) > 1 or not by_key[1:] else hashes(in_passing(records))


def _shared_fields(one: Sequence[Any], other: Sequence[Any]) -> tuple[str, ...]:
    """A stand-in for a key: the fields that vary within a page, with the same values in both."""
    if len(one) != len(other) or not isinstance(first := one[0], dict):
        return ()

    def values(name: str, page: Sequence[Any]) -> set[int]:
        return set(hashes(it.get(name) if isinstance(it, dict) else it for it in page))

    each = ((name, values(name, one)) for name in first)
    return tuple(
        name for name, own in each if 2 * len(own) > len(one) and own == values(name, other)
    )


def _is_same_page(page: Sequence[Any], again: Sequence[Any], before: Sequence[Any]) -> bool:
    """Whether some field sets `page` apart from the page `before`, and does so `again`."""
    pages = [
        [it if isinstance(it, dict) else {"": it} for it in each] for each in (page, again, before)
    ]
    for name in set().union(*pages[0]):
        own, now, others = (hashes(it.get(name) for it in each) for each in pages)
        if own == now != others or 2 * len(set(own) & set(now) - set(others)) >= len(own):
            return True
    return False
