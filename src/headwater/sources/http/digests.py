"""Remembers what was lately delivered, so that an overlapping request repeats nothing."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import msgspec

from headwater.contracts import Context, Record

LIMIT = 200_000
TABLE_LIMIT = 10_000  # an upsert makes a repeat harmless, so a large load skips this work

_canonical = msgspec.json.Encoder(order="sorted", decimal_format="number").encode
_FULL = f"More than {LIMIT:,} records were listed, too many to remember. Some may be repeated."


def digest(value: object) -> bytes:
    return blake2b(_canonical(value), digest_size=8).digest()


class Saved(msgspec.Struct):
    """Chunks are only ever appended or dropped, so saving costs no more than the batch in hand."""

    chunks: list[tuple[float, str]] = []  # the run's start; 8 bytes of key and 8 of digest each
    overflowed: bool = False


class Digests:
    def __init__(self, saved: Saved, started: float, context: Context, *, upserts: bool) -> None:
        self._context, self._started, self._upserts = context, started, upserts
        self.saved = saved
        self._latest = dict(_pairs(chunk for _, chunk in self.saved.chunks))
        self._count = sum(_length(chunk) for _, chunk in self.saved.chunks)
        self._off = False
        if self.saved.overflowed:
            context.warn(_FULL)
        self._overflowed = False
        self._copies: dict[bytes, int] = {}

    def begin(self, started: float, *, resumed: bool) -> None:
        """Starts a reading of the list, or takes up one that an earlier attempt left."""
        self._started, self._copies = started, {}
        if resumed and not self._context.key:
            for key, value in _pairs(chunk for at, chunk in self.saved.chunks if at == started):
                self._copies[value] = (int.from_bytes(key) ^ int.from_bytes(value)) + 1

    def changed(self, records: list[Record]) -> list[Record]:
        """Those that were not delivered as they are now. All count as delivered from here on."""
        if self._upserts and not self._off and self._count + len(records) > TABLE_LIMIT:
            self._off, self.saved, self._latest = True, Saved(), {}
        if self._off or not records:
            return records
        fresh, chunk, fields = [], [], self._context.key
        for record in records:
            value = digest(record)
            parts = [record.get(field) for field in fields]
            key = digest(parts) if parts and None not in parts else self._nth_copy(value)
            if key is None or self._latest.get(key) != value:
                fresh.append(record)
            if key is not None:
                self._latest[key] = value
                chunk.append(key + value)
        if chunk:
            self.saved.chunks.append((self._started, b64encode(b"".join(chunk)).decode()))
            self._count += len(chunk)
        if self._count > LIMIT * 1.25:
            self._compact(float("-inf"))
        return fresh

    def finish(self, keep: float) -> None:
        """After a good run, forgets what no run has listed for `keep` seconds."""
        # Without a key, a record that comes back after an absence may be a new, equal one.
        self._compact(self._started - (keep if self._context.key else 0))
        self.saved.overflowed = self._overflowed

    def _nth_copy(self, value: bytes) -> bytes | None:
        """A stand-in key that tells equal records in one list apart. None: too many to tell."""
        if value not in self._copies and len(self._copies) >= LIMIT:
            self._overflow()
            return None
        copy = self._copies.get(value, 0)
        self._copies[value] = copy + 1
        return (int.from_bytes(value) ^ copy).to_bytes(8)

    def _compact(self, since: float) -> None:
        """Keeps the latest digest of each key, for the most recently listed keys."""
        self._latest, chunks = {}, []
        for at, chunk in reversed(self.saved.chunks):
            pairs = {k: v for k, v in _pairs([chunk]) if k not in self._latest}
            if at < since:
                break  # and all that is older goes too, or an outdated digest could resurface
            if len(self._latest) >= LIMIT:
                if pairs and at == self._started:
                    self._overflow()
                    break
            elif pairs:
                self._latest |= pairs
                chunks.append((at, b64encode(b"".join(map(b"".join, pairs.items()))).decode()))
        self.saved.chunks, self._count = chunks[::-1], len(self._latest)

    def _overflow(self) -> None:
        self._overflowed = self.saved.overflowed = True
        self._context.warn(_FULL)


def _length(chunk: str) -> int:
    return len(chunk) * 3 // 64


def _pairs(chunks: Iterable[str]) -> Iterator[tuple[bytes, bytes]]:
    for chunk in chunks:
        raw = b64decode(chunk, validate=True)
        for at in range(0, len(raw), 16):
            yield raw[at : at + 8], raw[at + 8 : at + 16]
