"""The sink of every SQL output."""

import json
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import chain, compress, repeat
from operator import not_
from typing import Any

from headwater.abilities import Match, Standing
from headwater.contracts import DELETED_AT, DELETED_REASON, SYNCED_AT, Context, Mark, Record
from headwater.errors import OutputError
from headwater.sinks.batch import Batch, Batcher
from headwater.sinks.kinds import NAMED, Kind, Needs
from headwater.sinks.pins import Pins
from headwater.sinks.refusals import Refusals
from headwater.sinks.sanitize import Sanitizer
from headwater.sinks.spool import Spool, spooled
from headwater.sinks.sql.alter import Alteration
from headwater.sinks.sql.catalog import SqlBlobs, SqlCatalog
from headwater.sinks.sql.commits import SqlCommits
from headwater.sinks.sql.driver import Driver, RowRefused
from headwater.sinks.sql.grid import Grid, joined, mark_grid, record_grid, rounds
from headwater.sinks.sql.layout import SqlLayout
from headwater.sinks.sql.loading import Loader, LoadQueue
from headwater.sinks.sql.reading import SqlBrowser, compare, count_live, live_rows
from headwater.sinks.sql.settings import SqlOutput
from headwater.support.columnar import Columnar
from headwater.support.quotations import quoted


class SqlSink:
    """Holds no lock between calls.

    Keyed rows are committed as they mount up, since a rerun writes over them. Rows without a
    key wait in a temporary file until `flush`, so that readers seldom see one that is undone.
    """

    def __init__(self, db: Driver, output: SqlOutput, context: Context) -> None:
        self._db, self._output, self._context, self._key = db, output, context, context.key
        sanitizer = Sanitizer(context.warn, db.traits.holds_nul)
        self._batcher = Batcher(self._key, Pins(output.columns), context.spec.columns, sanitizer)
        self._catalog = SqlCatalog(db, context)
        self._layout = SqlLayout(db, self._catalog, self._key, self._batcher.pins)
        self._commits = SqlCommits(db, self._catalog, self._layout, context)
        self._loader = Loader(db, self._commits)
        self._refusals = Refusals(context)
        spawn = context.spawn if db.traits.background else None
        self._loads = LoadQueue(self._loader, self._refusals, spawn, db.traits.load_bytes)
        self._spool = Spool[Batch]()
        self._is_prepared = False  # whether this run has set the key, and made the table its own
        self._failure: BaseException | None = None

    def exists(self) -> bool:
        with self._guard():
            self._loads.wait()
            return bool(self._db.columns(self._db.table))

    def standing(self) -> Standing:
        with self._guard():
            self._loads.drain()
            return self._commits.standing(adopt=self._output.adopt)

    def hold(self, checkpoint: str) -> None:
        with self._guard():
            self._loads.wait()
            self._commits.hold(checkpoint)

    def recover(self, receipt: str | None) -> None:
        """Also brings the table up to date, so that a new pin does not wait for a new record."""
        if self._context.fence is not None:
            self._db.evict_older_runs()
        self._catalog.await_commit()
        with self._guard():
            layout = self._layout
            self._commits.recover(receipt)
            pinned = {field: set[Kind]() for field in layout.fields if layout.pins.of(field)}
            is_behind = layout.declared and not (layout.own(SYNCED_AT) and layout.holds(pinned))
            if is_behind and layout.stored_key == list(self._key) and self._commits.owns():
                self._make_room({})

    def write(self, records: Sequence[Record]) -> None:
        with self._guard():
            numbers = self._refusals.number(records)
            is_mark = list(map(isinstance, records, repeat(Mark)))
            marks, mark_numbers = list(compress(records, is_mark)), list(compress(numbers, is_mark))
            kept: Sequence[int] = numbers
            if marks:
                records = list(compress(records, map(not_, is_mark)))
                kept = list(compress(numbers, map(not_, is_mark)))
            self._queue_marks(marks, mark_numbers, self._take(records, kept))

    def write_raw(self, records: Columnar) -> None:
        with self._guard():
            self._take(records, self._refusals.number(records))

    def flush(self) -> str | None:
        with self._guard():
            if not self._key and (self._spool or self._commits.owes_checkpoint):
                self._commits.begin_flush()
                spool, self._spool = self._spool, Spool()
                for batch in spool.drain():
                    self._queue(batch)
            self._loads.drain()
            return self._commits.end_flush()

    def publish(self) -> None:
        with self._guard():
            self._commits.publish()

    def is_current(self, at: datetime) -> None:
        with self._guard():
            if self._layout.declared:
                self._commits.note_current(at)
                self._db.analyze()

    def close(self) -> None:
        self._loads.close()
        self._spool.close()
        self._db.close()

    def create(self) -> None:
        with self._guard():
            self._loads.wait()
            layout = self._layout
            known = {field: set[Kind]() for field in (*self._key, *self._context.spec.columns)}
            if not (layout.own(SYNCED_AT) and layout.holds(self._with_known(known))):
                self._is_prepared = False
                self._make_room(known)

    def live_rows(
        self, paths: Sequence[tuple[str, ...]], having: Mapping[str, Set[str]] | None = None
    ) -> Iterator[tuple[Any, ...]]:
        with self._guard():
            self._loads.drain()
            chunks = live_rows(self._db, self._layout, paths, having or {})
            return chain.from_iterable(spooled(chunks))

    def live_keys(self, having: Mapping[str, Set[str]]) -> Iterator[tuple[Any, ...]]:
        return self.live_rows([(field,) for field in self._key], having)

    def count_live(self, most: int) -> int:
        with self._guard():
            self._loads.drain()
            return count_live(self._db, self._layout, most)

    def browse(self) -> SqlBrowser:
        return SqlBrowser(self._db, self._layout)

    def blobs(self) -> SqlBlobs:
        return SqlBlobs(self._db, self._idle, self._fenced)

    def compare(self, records: Sequence[Record]) -> list[Match | None]:
        with self._guard():
            self._loads.drain()
            matches = compare(self._db, self._layout, self._batcher, records)
            # The engine will not write these, yet each is a later version of its key.
            self._refusals.number(list(compress(records, (it and it.same for it in matches))))
            return matches

    def mark_where(self, marks: Sequence[Mark]) -> int:
        with self._guard():
            self._loads.drain()
            by = [f for f in (marks[0] if marks else ()) if f not in (DELETED_AT, DELETED_REASON)]
            grid = self._mark_grid(marks, range(len(marks)), by)
            return self._loader.mark(grid.latest(), only_live=True) if grid else 0

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """A failure drops rows that `write` had taken, so no later `flush` may succeed."""
        if self._failure:
            raise self._failure
        try:
            with self._explained():
                if not self._layout.is_read:
                    self._layout.read()
                yield
            self._refusals.tell(self._loads.undecided)
        except BaseException as error:
            self._failure = error
            raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RowRefused as error:  # by a statement that writes no records
            raise OutputError(f"Cannot change {self._db.table}: {quoted(str(error))}.") from None
        except OSError as error:
            raise OutputError(
                f"Cannot write {error.filename or 'a temporary file'}: {error.strerror}. "
                "Check the path, its permissions and the free space."
            ) from None

    @contextmanager
    def _idle(self) -> Iterator[None]:
        """Waits for the load under way. A failure in the block drops no rows."""
        if self._failure or self._layout.is_read:  # or else nothing was written
            with self._guard():
                self._loads.wait()
        with self._explained():
            yield

    @contextmanager
    def _fenced(self) -> Iterator[None]:
        if self._context.fence is not None:
            self._db.evict_older_runs()  # `recover` may not have been called yet
        with self._commits.fenced():
            yield

    def _make_room(self, needs: Needs) -> None:
        layout = self._layout
        if self._is_prepared and layout.holds(needs):
            return
        self._loads.drain()
        with self._commits.writing() as synced_at:
            alteration = Alteration(self._db, layout, self._context.warn)
            key = {field: set[Kind]() for field in self._key}
            alteration.make_room(self._with_known(key | dict(needs)), synced_at)
            if not self._is_prepared:
                alteration.set_key()
            self._catalog.write(layout=json.dumps(layout.stored()), owner=self._context.pipeline)
        self._is_prepared = True

    def _with_known(self, needs: Needs) -> Needs:
        """Adds the input's known fields, for as long as no value has given them a type."""
        fields, known = self._layout.fields, self._context.spec.columns
        return dict(needs) | {
            field: {NAMED[type], *needs.get(field, ())}
            for field, type in known.items()
            if field not in fields or fields[field].kind is Kind.NULL
        }

    def _take(self, records: Sequence[Record], numbers: Sequence[int]) -> list[Grid]:
        batches = self._batcher(records, numbers, self._refusals.add)
        if self._key:
            return [self._queue(batch) for batch in batches]
        for batch in batches:
            self._spool.add(batch)
        return []

    def _queue(self, batch: Batch) -> Grid:
        self._make_room(batch.needs())
        rows = record_grid(batch, self._layout, self._layout.fields, self._context.warn)
        self._loads.add_rows(batch, rows)
        return rows

    def _queue_marks(self, marks: Sequence[Record], numbers: list[int], rows: list[Grid]) -> None:
        if grid := self._mark_grid(marks, numbers, self._key):
            for each in rounds(rows, grid):
                self._loads.add_marks(each)

    def _mark_grid(
        self, marks: Sequence[Record], numbers: Sequence[int], by: Sequence[str]
    ) -> Grid | None:
        layout = self._layout
        if not (marks and by and layout.declared):
            return None
        self._make_room({field: set() for field in layout.claimable({it: set() for it in by})})
        if not layout.fields.keys() >= set(by):
            return None
        columns = {field: layout.fields[field] for field in by}
        # A mark whose key cannot be stored has no row to mark.
        batches = replace(self._batcher, key=tuple(by))(marks, numbers, lambda *_: None)
        grids = [mark_grid(batch, layout, columns) for batch in batches]
        return joined(grids) if grids else None
