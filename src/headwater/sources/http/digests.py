"""Remembers what was lately delivered, so that an overlapping request repeats nothing."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from typing import Any

import msgspec

from headwater.support.columnar import in_passing, those

LIMIT = 200_000
TABLE_LIMIT = 10_000  # where an inventory makes a repeat harmless, a large load skips this work

_canonical = msgspec.json.Encoder(order="sorted", decimal_format="number").encode
_FULL = f"More than {LIMIT:,} records were listed, too many to remember. Some may be repeated."

Copies = dict[bytes, int]
"""How often one request has listed each record that has no key."""


def digest(value: object) -> bytes:
    return blake2b(_canonical(value), digest_size=8).digest()


def hashes(records: Iterable[object]) -> list[int]:
    """Cheaper than `digest`, for records that are compared only within this process."""
    return list(map(hash, map(_canonical, records)))


def key_values(record: Any, key: tuple[str, ...]) -> list[Any] | None:
    """None if the record lacks a field of its key, or is not an object."""
    values = [record.get(name) for name in key] if isinstance(record, dict) else []
    return values if values and None not in values else None


class SavedDigests(msgspec.Struct):
    """Chunks are only ever appended or dropped, so saving costs no more than the batch in hand."""

    chunks: list[tuple[float, str]] = []  # the poll's start; 8 bytes of key and 8 of digest each
    overflowed: bool = False


class RecentDigests:
    """The digests of one list, during one poll.

    A key has the digest of its latest version. One poll may list several versions of a key. If the
    table has no inventory, the output has all of those versions and would show each repeat. So all
    are remembered, as that key's *siblings*.
    """

    def __init__(
        self,
        saved: SavedDigests,
        key: tuple[str, ...],
        warn: Callable[[str], None],
        *,
        started: float,
        resumed: bool,
        has_inventory: bool,
    ) -> None:
        self.saved, self._key, self._warn, self._has_inventory = saved, key, warn, has_inventory
        latest = saved.chunks[-1][0] if saved.chunks else float("-inf")
        # Chunks are grouped by this time, so it must grow even if the clock goes back.
        self._at = max(started, latest if resumed else latest + 0.001)
        self.since_last = self._at - latest if saved.chunks else 0  # seconds, from poll to poll
        self._off = self._overflowed = False
        self._new_siblings: set[bytes] = set()  # they count from the next request on
        self._load()
        if saved.overflowed:
            warn(_FULL)

    def begin(self, *, resumed: bool) -> Copies:
        """Starts one request, or goes on with a request that an earlier run left unfinished."""
        self._siblings |= self._new_siblings
        self._new_siblings = set()
        if self._key or not resumed:
            return {}
        pairs = _pairs(chunk for at, chunk in self.saved.chunks if at == self._at)
        return {value: (int.from_bytes(key) ^ int.from_bytes(value)) + 1 for key, value in pairs}

    def changed(self, records: list[Any], copies: Copies) -> Any:
        """The records that were not delivered in this version. Now all count as delivered."""
        if self._has_inventory and not self._off and self._count + len(records) > TABLE_LIMIT:
            self._off, self.saved.chunks, self.saved.overflowed = True, [], False
        if self._off or not records:
            return records
        is_fresh, chunk = [], []
        for record in in_passing(records):
            value, values = digest(record), key_values(record, self._key)
            key = digest(values) if values else self._nth_copy(value, copies)
            if key is None:
                is_fresh.append(True)
                continue
            now = self._now.get(key)
            differs = (now or self._earlier.get(key)) != value
            is_fresh.append(differs and key + value not in self._siblings)
            if now and now != value and not self._has_inventory:
                self._new_siblings |= {key + now, key + value}
            self._now[key] = value
            chunk.append(key + value)
        if chunk:
            self.saved.chunks.append((self._at, b64encode(b"".join(chunk)).decode()))
            self._count += len(chunk)
        if self._count > LIMIT * 1.25:
            self._compact(float("-inf"), self._at)
            self._load()
        return those(records, is_fresh)

    def with_new_keys(self, records: list[Any]) -> Any:
        """Less the records whose key an earlier poll had, in whatever version."""
        keys = (key_values(record, self._key) for record in in_passing(records))
        return those(records, [not key or digest(key) not in self._earlier for key in keys])

    def finish(self, keep: float, needed_from: float | None) -> None:
        """After a good poll, forgets the records that no poll has listed for `keep` seconds.

        What polls listed from `needed_from` on will be asked for again, and is kept too.
        """
        needed = self._at if needed_from is None else min(self._at, needed_from)
        # Without a key, a record that comes back after an absence may be a new, equal one.
        self._compact(min(needed, self._at - (keep if self._key else 0)), needed)
        self.saved.overflowed = self._overflowed

    def _load(self) -> None:
        self._earlier: dict[bytes, bytes] = {}
        self._now: dict[bytes, bytes] = {}
        self._siblings: set[bytes] = set()
        self._count = 0
        for at, pairs in self._latest_first(self._siblings):
            self._count += len(pairs)
            latest = self._now if at == self._at else self._earlier
            for key, value in reversed(pairs):
                latest.setdefault(key, value)

    def _latest_first(
        self, siblings: set[bytes]
    ) -> Iterator[tuple[float, list[tuple[bytes, bytes]]]]:
        """Each chunk, less the digests that later chunks replace. It also fills `siblings`."""
        latest: dict[bytes, bytes] = {}
        same_poll: set[bytes] = set()
        poll = None
        for at, chunk in reversed(self.saved.chunks):
            if at != poll:
                poll, same_poll = at, set()
            kept = []
            for key, value in reversed(list(_pairs([chunk]))):
                if key not in latest:
                    latest[key] = value
                    same_poll.add(key)
                else:
                    is_sibling = (
                        key in same_poll and latest[key] != value and not self._has_inventory
                    )
                    if not is_sibling or key + value in siblings:
                        continue
                    siblings |= {key + value, key + latest[key]}
                kept.append((key, value))
            yield at, kept[::-1]

    def _nth_copy(self, value: bytes, copies: Copies) -> bytes | None:
        """A stand-in key that tells equal records in one list apart. None: too many to tell."""
        if value not in copies and len(copies) >= LIMIT:
            self._overflow()
            return None
        copy = copies.get(value, 0)
        copies[value] = copy + 1
        return (int.from_bytes(value) ^ copy).to_bytes(8)

    def _compact(self, since: float, needed_from: float) -> None:
        """Keeps the latest digests of the most recently listed keys."""
        self._earlier, self._now = {}, {}  # frees their memory
        chunks, count = [], 0
        for at, pairs in self._latest_first(set()):
            if at < since:
                break  # and all that is older goes too, or an outdated digest could resurface
            if pairs and count >= LIMIT:
                if at >= needed_from:
                    self._overflow()
                break
            if pairs:
                count += len(pairs)
                chunks.append((at, b64encode(b"".join(map(b"".join, pairs))).decode()))
        self.saved.chunks = chunks[::-1]

    def _overflow(self) -> None:
        self._overflowed = self.saved.overflowed = True
        self._warn(_FULL)


def _pairs(chunks: Iterable[str]) -> Iterator[tuple[bytes, bytes]]:
    for chunk in chunks:
        raw = b64decode(chunk, validate=True)
        for at in range(0, len(raw), 16):
            yield raw[at : at + 8], raw[at + 8 : at + 16]
