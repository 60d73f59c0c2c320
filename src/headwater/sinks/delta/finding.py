"""Finds the files that hold some keys."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from headwater.errors import OutputError
from headwater.sinks.delta import parts
from headwater.sinks.delta.arrays import Array, Column, keys_of
from headwater.sinks.delta.layout import Layout
from headwater.sinks.delta.log import Log, Part
from headwater.support.threads import Spawn

_AT_ONCE = 8  # files, since each takes a few round trips to a store
_SIFTED_BYTES = 8 * 2**20  # of keys; each sifting first builds a table of those that are sought


class Finder:
    """Passes over files by their statistics, and reads just the keys of the others.

    Random keys are within every file's bounds. So a run keeps the keys that it has read in a
    temporary file, and its later loads fetch none of them again.
    """

    def __init__(self, log: Log, layout: Layout, spawn: Spawn) -> None:
        self._log, self._layout, self._spawn = log, layout, spawn
        self._file: IO[bytes] | None = None
        self._places: dict[str, tuple[int, int]] = {}  # in that file, by the part's name
        self._key: list[Column] = []  # as it was when they were read

    def holding(self, sought: pa.Table) -> list[Part]:
        """`sought` has the key's columns."""
        keys = keys_of(sought, self._layout.key).drop_null()
        ordered = {
            name: sought[name].drop_null().sort()
            for name in sought.column_names
            if self._layout.stored.get(name) == self._layout.columns[name]
        }
        candidates = [it for it in self._log.parts if len(keys) and _may_hold(it, ordered)]
        return [part for group in self._groups(candidates) for part in _sifted(group, keys)]

    def refuse_unkeyed(self, fields: Sequence[str]) -> None:
        """For a table whose key is new, or has a new type."""
        chunks = [it for _, keys in self._keys(self._log.parts) for it in keys.chunks]
        keys = pa.chunked_array(chunks, pa.large_string())
        if keys.null_count or len(keys.unique()) < len(keys):
            raise OutputError(
                f"The table {self._log.folder.location} cannot take the key {', '.join(fields)}: "
                f"some of its rows {'lack it' if keys.null_count else 'share one'}. Delete those "
                "rows, or move the table away, and run again."
            )

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # a full disk refuses what is still buffered
                self._file.close()

    def _groups(self, candidates: list[Part]) -> Iterator[list[tuple[Part, Array]]]:
        group, size = [], 0
        for part, keys in self._keys(candidates):
            group.append((part, keys))
            if (size := size + keys.nbytes) >= _SIFTED_BYTES:
                yield group
                group, size = [], 0
        if group:
            yield group

    def _keys(self, wanted: list[Part]) -> Iterator[tuple[Part, Array]]:
        if self._key != self._layout.key:
            self._key, self._places = self._layout.key, {}
        file = self._file = self._file or TemporaryFile()  # noqa: SIM115
        for start in range(0, len(wanted), _AT_ONCE):
            some = wanted[start : start + _AT_ONCE]
            unread = [part for part in some if part.name not in self._places]
            for part, keys in zip(unread, self._read_all(unread), strict=True):
                self._places[part.name] = file.seek(0, 2), file.write(keys)
            for part in some:
                offset, size = self._places[part.name]
                file.seek(offset)
                yield part, pa.ipc.open_stream(file.read(size)).read_all()[0]

    def _read_all(self, some: list[Part]) -> Iterator[bytes]:
        if self._log.folder.is_local:  # where threads would only cost memory
            return map(self._read, some)
        reads = [self._spawn(partial(self._read, part)) for part in some]
        wait(reads)  # so that none is under way when one fails the run
        return (read.result() for read in reads)

    def _read(self, part: Part) -> bytes:
        names, schema = [it.name for it in self._key], pa.schema([("key", pa.large_string())])
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, schema) as writer:
            for chunk in parts.read(self._log.folder, part, self._layout, names):
                is_whole = chunk.num_columns == len(names)
                keys = keys_of(chunk, self._key) if is_whole else pa.nulls(max(len(chunk), 1))
                writer.write_table(pa.table({"key": keys.cast(pa.large_string())}))
        return stream.getvalue().to_pybytes()


def _may_hold(part: Part, ordered: Mapping[str, Array]) -> bool:
    for name, values in ordered.items():
        least, most = part.least.get(name), part.most.get(name)
        if least is not None and most is not None:
            at = bisect_left(values, least, key=_plain)
            # Some writers cut a text's upper bound short.
            first = _plain(values[at]) if at < len(values) else None
            if first is None or (first[: len(most)] if isinstance(most, str) else first) > most:
                return False
    return True


def _plain(scalar: Any) -> Any:
    return scalar.as_py()


def _sifted(group: list[tuple[Part, Array]], sought: Array) -> Iterator[Part]:
    chunks = [chunk for _, keys in group for chunk in keys.chunks]
    found, start = pc.is_in(pa.chunked_array(chunks, pa.large_string()), sought), 0
    for part, keys in group:
        if pc.any(found.slice(start, len(keys))).as_py():
            yield part
        start += len(keys)
