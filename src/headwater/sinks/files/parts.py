"""A part while it is being written."""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Protocol

from headwater.contracts import DELETED_AT, DELETED_REASON, Context, Record
from headwater.errors import OutputError
from headwater.sinks.files.columns import Column, Columns
from headwater.support.values import to_json

MAX_COLUMNS = 16_384  # all that a spreadsheet takes

Batches = Callable[[], Iterator[list[Record]]]
"""A part's records, from the beginning at each call."""


class Part(Protocol):
    path: Path

    def add(self, records: Sequence[Record]) -> None: ...

    def finish(self) -> None:
        """Completes the file, syncs it and closes."""

    def close(self) -> None: ...


class Layout(Protocol):
    """A format with columns."""

    def write(
        self, file: BinaryIO, columns: Columns, batches: Batches, warn: Callable[[str], None]
    ) -> None: ...

    def read_columns(self, path: Path) -> Columns: ...


class LinesPart:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("xb")

    def add(self, records: Sequence[Record]) -> None:
        self._file.write(b"\n".join([*map(to_json, records), b""]))

    def finish(self) -> None:
        _sync(self._file)
        self.close()

    def close(self) -> None:
        self._file.close()


class TablePart:
    """Keeps its records on disk until the end, when their columns are known."""

    def __init__(self, path: Path, layout: Layout, columns: Columns, context: Context) -> None:
        self.path, self._layout, self._columns, self._context = path, layout, columns, context
        # Not in the system's temporary folder, which may be memory.
        self._spool = tempfile.TemporaryFile(dir=path.parent, prefix=".")  # noqa: SIM115
        self._count = 0

    def add(self, records: Sequence[Record]) -> None:
        names = dict.fromkeys(chain.from_iterable(records))
        self._columns.update({name: Column() for name in names if name not in self._columns})
        if len(self._columns) > MAX_COLUMNS:
            raise OutputError(
                f"{self.path.parent} would have more than {MAX_COLUMNS:,} columns, the limit. "
                "Choose fields with a mapping filter, or use `format: jsonl`."
            )
        pickle.dump(list(records), self._spool, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def finish(self) -> None:
        # From the first part on: a reader that takes its columns from there must see later marks.
        if self._context.key or not self._columns:
            self._columns.setdefault(DELETED_AT, Column("timestamp"))
            self._columns.setdefault(DELETED_REASON, Column("text"))
        with self.path.open("xb") as file:
            self._layout.write(file, self._columns, self._batches, self._context.warn)
            _sync(file)
        self.close()

    def close(self) -> None:
        self._spool.close()

    def _batches(self) -> Iterator[list[Record]]:
        self._spool.seek(0)
        for _ in range(self._count):
            yield pickle.load(self._spool)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
