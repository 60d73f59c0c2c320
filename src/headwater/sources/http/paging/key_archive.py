"""The keys of a very long list, at twelve bytes each: a 64-bit hash, and the number of its page."""

from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Generic, TypeVar

Page = TypeVar("Page", bound=Hashable)
_BUCKETS = 251  # only one at a time becomes a set. It is a prime, since IDs may have a pattern


def _hashes(keys: Iterable[Hashable]) -> list[int]:
    """`hash` alone would not do: it takes -1 for -2, and 2**61 for 1."""
    return [
        hash(it) if type(it) is str or (type(it) is int and 0 <= it < 2**60) else hash((repr(it),))
        for it in keys
    ]


class KeyArchive(Generic[Page]):
    """Generations of keys. All are added, in the order of the list, before anything is asked."""

    def __init__(self) -> None:
        self._hashes = [array("q") for _ in range(_BUCKETS)]
        self._numbers = [array("I") for _ in range(_BUCKETS)]
        self._pages: list[Page] = []  # by number
        self._generation_of = array("I")  # each page
        self._generations = 0

    def add(self, keys: Mapping[Hashable, Page]) -> None:
        pages = dict.fromkeys(keys.values())
        number_of = {page: number for number, page in enumerate(pages, len(self._pages))}
        self._pages += pages
        self._generation_of.extend([self._generations] * len(pages))
        self._generations += 1
        hashes, numbers = self._hashes, self._numbers
        for hashed, page in zip(_hashes(keys), keys.values(), strict=True):
            hashes[bucket := hashed % _BUCKETS].append(hashed)
            numbers[bucket].append(number_of[page])

    def __contains__(self, key: Hashable) -> bool:
        [hashed] = _hashes([key])
        bucket = self._sorted[hashed % _BUCKETS]
        at = bisect_left(bucket, hashed)
        return at < len(bucket) and bucket[at] == hashed

    @cached_property
    def _sorted(self) -> "list[array[int]]":
        return [array("q", sorted(it)) for it in self._hashes]

    @cached_property
    def _counts(self) -> list[int]:
        return [len(set(it)) for it in self._hashes]

    def count(self) -> int:
        """Of the distinct keys."""
        return sum(self._counts)

    def count_not_in(self, other: "KeyArchive[Page]") -> int:
        pairs = zip(self._hashes, other._hashes, strict=True)
        return sum(len(set(own).difference(others)) for own, others in pairs)

    def far_repeats(self) -> Iterator[tuple[Page, Page]]:
        """The earlier and the later page of each key that came again.

        It leaves out the keys of the first generation, and those of the generation just before.
        """
        generation_of = self._generation_of
        for hashes, numbers, count in zip(self._hashes, self._numbers, self._counts, strict=True):
            if count == len(hashes):
                continue
            latest: dict[int, int] = {}
            for hashed, number in zip(hashes, numbers, strict=True):
                earlier = latest.setdefault(hashed, number)
                if generation_of[earlier]:
                    latest[hashed] = number
                    if generation_of[number] > generation_of[earlier] + 1:
                        yield self._pages[earlier], self._pages[number]
