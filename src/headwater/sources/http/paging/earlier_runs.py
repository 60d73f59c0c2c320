"""Notices a key that is not unique, in a list of cursors or links that takes several runs.

All keys would not fit in state. So each run leaves notes for the next one:

    samples    hashes of some keys from a few pages, spread over all that was read
    pairs      the two pages on which a key has come

The run that ends the list asks for each pair again. Only if both pages then have the key, with
different values, is the key not unique. So an edit between two runs raises no alarm.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from xxhash import xxh32_hexdigest

from headwater.sources.http.paging.evidence import Evidence
from headwater.sources.http.paging.pages import ApiPage
from headwater.sources.http.paging.repeats import KeyCensus

_MOST_SAMPLES, _KEYS_IN_A_SAMPLE, _MOST_PAIRS = 8, 32, 3


@dataclass(eq=False, slots=True)
class PageAt:
    """A `Refetch` that shows its token."""

    fetch: Callable[[Any], ApiPage]
    token: Any

    def __call__(self) -> ApiPage:
        return self.fetch(self.token)


class _Sample(NamedTuple):
    read: int  # records, up to the page's end
    token: Any
    hashes: str  # with spaces between them


class _Pair(NamedTuple):
    shared: int  # keys
    earlier: Any
    later: Any


class _Notes(msgspec.Struct, rename="camel", omit_defaults=True):
    """State holds these, so neither their names nor `_hash` may change."""

    samples: list[_Sample] = []
    pairs: list[_Pair] = []
    has_clashes: bool = False
    repeats: int = 0  # keys that came twice within one run, and so count once towards a total
    has_ties: bool = False


def _hash(key: Hashable) -> str:
    return xxh32_hexdigest(repr(key).encode())


class EarlierRuns:
    def __init__(self, census: KeyCensus, fetch: Callable[[Any], ApiPage], notes: str) -> None:
        self._census, self._fetch, self._notes = census, fetch, _Notes()
        with suppress(msgspec.DecodeError):
            self._notes = msgspec.json.decode(notes, type=_Notes)
        self._watched = [(it.token, set(it.hashes.split())) for it in self._notes.samples]

    def note(self, token: Any, read: int) -> None:
        """For the page that the census has just noted."""
        if not (keys := self._census.latest_keys):
            return
        hashes = set(map(_hash, keys)) if self._watched else set()
        for earlier, sample in self._watched:
            if shared := len(sample & hashes):
                self._notes.pairs = _likeliest([*self._notes.pairs, _Pair(shared, earlier, token)])
        samples = self._notes.samples
        if not samples[1:] or read - samples[-1].read >= samples[1].read - samples[0].read:
            some = keys[:: 1 + (len(keys) - 1) // _KEYS_IN_A_SAMPLE]
            samples.append(_Sample(read, token, " ".join(map(_hash, some))))
            if len(samples) > _MOST_SAMPLES:
                del samples[1::2]

    def notes(self) -> str:
        """For the next run, with what the census has found or has yet to settle."""
        notes, census = self._notes, self._census
        repeats, has_ties = census.repeats()
        found = _Notes(repeats=notes.repeats + repeats, has_ties=notes.has_ties or has_ties)
        if notes.has_clashes or census.has_clashes:
            return msgspec.json.encode(replace(found, has_clashes=True)).decode()
        unsettled = [
            _Pair(shared, earlier.token, later.token)
            for shared, earlier, later in census.unsettled()
            if isinstance(earlier, PageAt) and isinstance(later, PageAt)
        ]
        found = replace(found, samples=notes.samples, pairs=_likeliest(notes.pairs + unsettled))
        return msgspec.json.encode(found).decode() if notes.samples else ""

    def add_to(self, evidence: Evidence) -> None:
        """Once the list has ended, since an earlier cursor could move the server's place."""
        for _, earlier, later in self._notes.pairs:
            if not self._census.has_clashes:
                self._census.compare_again(PageAt(self._fetch, earlier), PageAt(self._fetch, later))
        evidence.has_clashes = self._notes.has_clashes or self._census.has_clashes
        evidence.has_ties |= self._notes.has_ties
        evidence.distinct -= self._notes.repeats


def _likeliest(pairs: list[_Pair]) -> list[_Pair]:
    """One for each earlier page, or a record that heads every page would crowd out the others."""
    best: dict[str, _Pair] = {}
    for pair in sorted(pairs, key=lambda it: -it.shared):
        best.setdefault(repr(pair.earlier), pair)
    return list(best.values())[:_MOST_PAIRS]
