"""Remembers the rows that were delivered for each issue, by a digest of each."""

from collections.abc import Iterator
from zlib import crc32

import msgspec

from headwater.contracts import Record, TransientState
from headwater.sources.jira.sync.packing import pack, readable, unpack
from headwater.sources.jira.tables.volatile import unsigned

SHARD = 1024  # issue IDs to a state entry, so that a batch rewrites few of them
MOST_OPEN = 64

Known = dict[str, int]
"""A digest by row ID. It is negative if a filter dropped that row."""

UNKNOWN = 0
"""The digest of a row that the output may hold in any version, or not at all."""

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Known).decode


def digest(row: Record) -> int:
    return crc32(unsigned(row)) or 1


def entry_prefix(pipeline: str, table: str) -> str:
    return f"ingestion:{pipeline}:jira_rows:{table}:"


class RowDigests:
    """One table's. An issue's are decoded only when they are asked for."""

    def __init__(self, pipeline: str, table: str, state: TransientState) -> None:
        self._prefix, self._state = entry_prefix(pipeline, table), state
        self._open: dict[int, dict[int, msgspec.Raw]] = {}
        self._changed: set[int] = set()

    def of(self, issue: int) -> Known:
        packed = self._shard(issue // SHARD).get(issue)
        return {} if packed is None else self._decoded(packed)

    def has(self, issue: int) -> bool:
        return issue in self._shard(issue // SHARD)

    def put(self, issue: int, known: Known) -> None:
        shard, packed = self._shard(issue // SHARD), msgspec.Raw(_encode(known)) if known else None
        if packed == shard.get(issue):
            return
        if packed is None:
            del shard[issue]
        else:
            shard[issue] = packed
        self._changed.add(issue // SHARD)

    def amend(self, issue: int, known: Known) -> None:
        self.put(issue, self.of(issue) | known)

    def remove(self, issue: int, rows: set[str]) -> None:
        self.put(issue, {id: it for id, it in self.of(issue).items() if id not in rows})

    def __iter__(self) -> Iterator[tuple[int, Known]]:
        stored = (name.removeprefix(self._prefix) for name in self._state.keys(self._prefix))
        with readable(self._prefix):
            numbers = sorted({*map(int, stored), *self._open})
        for number in numbers:
            for issue, packed in list(self._shard(number).items()):
                yield issue, self._decoded(packed)

    def save(self) -> None:
        for number in self._changed:
            if shard := self._open[number]:
                self._state.set(f"{self._prefix}{number}", {"children": pack(shard)})
            else:
                self._state.delete(f"{self._prefix}{number}")
        self._changed.clear()

    def _decoded(self, packed: msgspec.Raw) -> Known:
        try:
            return _decode(packed)
        except ValueError:
            with readable(self._prefix):
                raise

    def _shard(self, number: int) -> dict[int, msgspec.Raw]:
        if number not in self._open:
            if len(self._open) >= MOST_OPEN:
                self.save()
                self._open.clear()
            entry = self._state.get(name := f"{self._prefix}{number}")
            with readable(name):
                shard = unpack(str(entry.get("children")), dict[int, msgspec.Raw]) if entry else {}
            self._open[number] = shard
        return self._open[number]
