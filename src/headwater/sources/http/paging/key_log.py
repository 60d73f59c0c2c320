"""Every key of one reading, page by page, as a hash of eight bytes.

The log finds the keys that come twice too far apart for the census to see. If a list takes several
runs, state carries the log from one run to the next.
"""

from array import array
from base64 import b64decode, b64encode
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from xxhash import xxh3_64_intdigest

from headwater.sources.http.paging.pages import ApiPage, Refetch

_BUCKETS = 256  # only one at a time becomes a set
_MOST_REPEATED = 10_000  # keys whose pages are looked for


def hashed(keys: Iterable[Hashable]) -> "array[int]":
    """State holds these hashes, so their spelling must not change."""
    return array("Q", map(xxh3_64_intdigest, map(str.encode, map(repr, keys))))


@dataclass(eq=False, slots=True)
class PageAt:
    """A `Refetch` that state can keep, as its token."""

    fetch: Callable[[Any], ApiPage]
    token: Any

    def __call__(self) -> ApiPage:
        return self.fetch(self.token)


@dataclass(eq=False, slots=True)
class LoggedPage:
    number: int
    refetch: Refetch | None
    records: int
    hashes: "array[int]"
    compared_from: int  # the census has compared it with the pages from this number on


class StoredPage(NamedTuple):
    token: list[Any]  # empty if the page cannot be asked for again
    records: int
    hashes: int


class KeyLog:
    """All pages are added before any key is looked for."""

    def __init__(self) -> None:
        self.pages: list[LoggedPage] = []

    def add(
        self, refetch: Refetch | None, records: int, hashes: "array[int]", compared_from: int
    ) -> None:
        self.pages.append(LoggedPage(len(self.pages), refetch, records, hashes, compared_from))

    def __contains__(self, key_hash: int) -> bool:
        bucket = self._sorted_buckets[key_hash % _BUCKETS]
        at = bisect_left(bucket, key_hash)
        return at < len(bucket) and bucket[at] == key_hash

    def count_distinct(self) -> int:
        return sum(self._distinct)

    def count_not_in(self, other: "KeyLog") -> int:
        pairs = zip(self._buckets, other._buckets, strict=True)
        return sum(len(set(own).difference(others)) for own, others in pairs)

    def far_repeats(self) -> dict[tuple[LoggedPage, LoggedPage], set[int]]:
        """The hashes that each two pages share, unless the census has compared those pages."""
        buckets = zip(self._buckets, self._distinct, strict=True)
        counts = (Counter(bucket) for bucket, distinct in buckets if distinct < len(bucket))
        twice = (it for count in counts for it in count if count[it] > 1)
        repeated, shared = set(islice(twice, _MOST_REPEATED)), defaultdict(set)
        latest: dict[int, LoggedPage] = {}
        for page in self.pages if repeated else ():
            for it in repeated.intersection(page.hashes):
                if it in latest and latest[it].number < page.compared_from:
                    shared[latest[it], page].add(it)
                latest[it] = page
        return shared

    def stored(self, pages: int, most_keys: int) -> tuple[list[StoredPage], str]:
        """The first so many pages, and their hashes as text. It ends on reaching `most_keys`."""
        stored, hashes = [], array("Q")
        for page in islice(self.pages, pages):
            token = [page.refetch.token] if isinstance(page.refetch, PageAt) else []
            stored.append(StoredPage(token, page.records, len(page.hashes)))
            hashes += page.hashes
            if len(hashes) >= most_keys:
                break
        return stored, b64encode(hashes).decode()

    def restore(self, pages: list[StoredPage], text: str, fetch: Callable[[Any], ApiPage]) -> None:
        """Undoes `stored`."""
        hashes, at = array("Q", b64decode(text)), 0
        for token, records, count in pages:
            refetch = PageAt(fetch, token[0]) if token else None
            self.add(refetch, records, hashes[at : at + count], len(self.pages))
            at += count

    @cached_property
    def _buckets(self) -> "list[array[int]]":
        buckets = [array("Q") for _ in range(_BUCKETS)]
        for page in self.pages:
            for it in page.hashes:
                buckets[it % _BUCKETS].append(it)
        return buckets

    @cached_property
    def _distinct(self) -> list[int]:
        return [len(set(it)) for it in self._buckets]

    @cached_property
    def _sorted_buckets(self) -> "list[array[int]]":
        return [array("Q", sorted(it)) for it in self._buckets]
