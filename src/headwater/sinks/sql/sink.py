"""The sink of every SQL output."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO, Any

from headwater.contracts import Context, Record
from headwater.errors import OutputError
from headwater.sinks.kinds import Kind
from headwater.sinks.sql.batch import Batch, Batcher
from headwater.sinks.sql.catalog import Catalog
from headwater.sinks.sql.database import Database, Refused, Row, Rows
from headwater.sinks.sql.layout import Layout, Needs
from headwater.sinks.sql.reading import live_rows
from headwater.sinks.sql.rows import WIDEST_CELL, keys_of, latest, mark_rows, record_rows, rounds
from headwater.support.values import describe_key

_LOAD_BYTES = 7 * 2**20  # about how much goes into one transaction
_CELL_BYTES = 8  # what a cell counts for, beside its text


class _Load:
    """What one transaction writes. No key is in it twice, so its order does not matter."""

    def __init__(self) -> None:
        self.parts: dict[bool, Rows] = {}  # by whether they are marks
        self.keys: set[Any] = set()
        self.size = 0

    def add(self, rows: Rows, marks: bool) -> None:
        empty = Rows(rows.columns, rows.key_length, [[] for _ in rows.cells])
        for held, cells in zip(self.parts.setdefault(marks, empty).cells, rows.cells, strict=True):
            held.extend(cells)
        self.size += len(rows) * len(rows.cells) * _CELL_BYTES


class _Undo(Exception):
    """Rolls a trial back."""


class SqlSink:
    """Holds no lock between calls.

    Keyed rows are committed as they mount up, since a rerun writes over them. Rows without a
    key wait in a temporary file until `flush`, since a rerun would add them again.
    """

    def __init__(self, db: Database, context: Context) -> None:
        self._db, self._context, self._key = db, context, context.key
        self._batch = Batcher(context.key, db.traits.holds_nul, context.warn)
        self._catalog = Catalog(db, context)
        self._load = _Load()
        self._loading: Future[None] | None = None
        self._spool: IO[bytes] | None = None
        self._spooled: list[Needs] = []
        self._failure: BaseException | None = None

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._db, self._catalog, self._context)

    def exists(self) -> bool:
        with self._guard():
            self._wait()
            return bool(self._db.columns(self._db.table))

    def recover(self, receipt: str | None) -> None:
        if self._context.fence is not None:
            self._db.evict_older_runs()
            with self._guard(), self._writing():
                pass

    def write(self, records: Sequence[Record]) -> None:
        batch = self._batch(records)
        with self._guard():
            if not self._key:
                self._keep(batch)
            elif batch.count or (batch.marks and self._layout.declared):
                self._adapt(batch.kinds())
                self._queue(batch)

    def flush(self) -> None:
        with self._guard():
            self._send()
            self._wait()
            if self._spool:
                with self._spool as spool:
                    self._spool = None
                    self._append(spool)

    def publish(self) -> None:
        """`flush` hides nothing."""

    def close(self) -> None:
        if self._loading:
            wait([self._loading])
        if self._spool:
            with suppress(OSError):
                self._spool.close()
        self._db.close()

    def create(self) -> None:
        if not self.exists():
            with self._guard():
                self._adapt({field: set() for field in self._key})

    def live_rows(self, paths: Sequence[tuple[str, ...]]) -> Iterator[Row]:
        with self._guard():
            self._send()
            self._wait()
        return live_rows(self._db, Layout(self._db, self._catalog, self._context), paths)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """A failure drops rows that `write` had taken, so no later `flush` may succeed."""
        if self._failure:
            raise self._failure
        try:
            yield
        except BaseException as error:
            self._failure = error
            if isinstance(error, Refused):
                self._failure = self._refusal(error, None)
            elif isinstance(error, OSError):
                self._failure = OutputError(
                    f"Cannot write {error.filename or 'a temporary file'}: {error.strerror}. "
                    "Check the path, its permissions and the free space."
                )
            raise self._failure from error.__cause__

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._catalog.create()
        with self._db.transaction():
            self._catalog.hold_fence()
            yield

    def _adapt(self, needs: Needs) -> None:
        room = self._db.traits.row_bytes
        wide = bool(room and len(self._layout.fields.keys() | needs) * WIDEST_CELL > room)
        if not self._layout.holds(needs, wide):
            self._send()
            self._wait()
            with self._writing():
                self._layout.adapt(needs, wide)

    def _rows(self, batch: Batch) -> Rows:
        room = self._db.traits.row_bytes
        return record_rows(batch, self._layout, self._key, room, self._context.warn)

    def _keep(self, batch: Batch) -> None:
        if batch.count:
            self._spool = self._spool or tempfile.TemporaryFile()  # noqa: SIM115
            pickle.dump(batch, self._spool)
            self._spooled.append(batch.kinds())

    def _append(self, spool: IO[bytes]) -> None:
        spooled, self._spooled = self._spooled, []
        needs: dict[str, set[Kind]] = {}
        for each in spooled:
            for field, kinds in each.items():
                needs.setdefault(field, set()).update(kinds)
        self._adapt(needs)
        spool.seek(0)
        with self._writing():
            for _ in spooled:
                self._db.upsert(self._rows(pickle.load(spool)))

    def _queue(self, batch: Batch) -> None:
        rows = self._rows(batch) if batch.count else None
        if rows:
            self._add(latest(rows), marks=False)
        if batch.marks:
            for marks in rounds(
                rows, mark_rows(batch.marks, self._layout, self._key), batch.is_mark
            ):
                self._add(marks, marks=True)
        self._load.size += sum(values.size for values in batch.fields.values())
        if self._load.size >= _LOAD_BYTES:
            self._send()

    def _add(self, rows: Rows, *, marks: bool) -> None:
        keys = keys_of(rows)
        if not self._load.keys.isdisjoint(keys):
            self._send()
        self._load.keys.update(keys)
        self._load.add(rows, marks)

    def _send(self) -> None:
        parts, self._load = self._load.parts, _Load()
        if not parts:
            return
        self._wait()
        if self._db.traits.background:
            self._loading = self._context.spawn(lambda: self._commit(parts))
        else:
            self._commit(parts)

    def _wait(self) -> None:
        if self._loading:
            self._loading.result()
            self._loading = None

    def _commit(self, parts: dict[bool, Rows]) -> None:
        steps = [
            (self._db.mark if marks else self._db.upsert, rows) for marks, rows in parts.items()
        ]
        try:
            with self._writing():
                for apply, rows in steps:
                    apply(rows)
        except Refused as refused:
            raise next(filter(None, (self._blame(*step) for step in steps)), refused) from None

    def _blame(self, apply: Callable[[Rows], None], rows: Rows) -> OutputError | None:
        """Finds the first row that the table refuses, by trials that are rolled back."""
        taken, refused, cause = 0, len(rows) + 1, None
        while refused - taken > 1:
            middle = (taken + refused) // 2
            try:
                with self._writing():
                    apply(rows.pick(range(middle)))
                    raise _Undo
            except _Undo:
                taken = middle
            except Refused as error:
                refused, cause = middle, error
        if not cause:
            return None
        key = zip(self._key, rows.cells, strict=False)
        return self._refusal(cause, {field: cells[taken] for field, cells in key})

    def _refusal(self, cause: Refused, record: Record | None) -> OutputError:
        what = describe_key(record, self._key) if record else "the records"
        return OutputError(
            f"The table {self._db.table} refuses {what}: {cause}. "
            "Loosen that column or constraint, or mend the record with a filter."
        )
