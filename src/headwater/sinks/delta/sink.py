"""The sink of the `delta` output."""

import os
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import chain, compress, repeat
from operator import not_
from typing import Any

import pyarrow as pa
from deltalake.exceptions import DeltaError

from headwater.abilities import Match, Standing
from headwater.contracts import DELETED_AT, DELETED_REASON, Context, Mark, Record
from headwater.errors import OutputError
from headwater.sinks.batch import Batch, Batcher
from headwater.sinks.delta import DeltaEndpoint, DeltaOutput
from headwater.sinks.delta.arrays import KeySortingSanitizer
from headwater.sinks.delta.folder import Folder, folder_of
from headwater.sinks.delta.load import laid_out, sought_keys
from headwater.sinks.delta.notes import DeltaBlobs
from headwater.sinks.delta.reading import DeltaBrowser, RowDigests, count_live, live_rows, marks_for
from headwater.sinks.delta.table import OpenTable, compact, tidy
from headwater.sinks.lake import LakeEndpoint
from headwater.sinks.pins import Pins
from headwater.sinks.refusals import Refusals
from headwater.sinks.spool import spooled
from headwater.sinks.store_errors import store_error
from headwater.support.quotations import quoted

_CHECKPOINT_SECONDS = 60  # each is a version of the table, and may write many files again


class DeltaSink:
    """Gathers rows and marks into a load, which is committed when it is full or is flushed.

    Rows without a key wait for `flush`, so that readers seldom see one that is undone.
    """

    def __init__(self, endpoint: DeltaEndpoint, output: DeltaOutput, context: Context) -> None:
        self._endpoint, self._output, self._context = endpoint, output, context
        self._key, sanitizer = context.key, KeySortingSanitizer(context.warn)
        self._batcher = Batcher(self._key, Pins(output.columns), context.spec.columns, sanitizer)
        self._refusals = Refusals(context)
        self._digests: RowDigests | None = None  # from the first comparison on
        self._flushed: str | None = None  # the receipt that awaits `publish`
        self._failure: BaseException | None = None

    def exists(self) -> bool:
        with self._guard() as table:
            return table.log.exists

    def standing(self) -> Standing:
        with self._guard() as table:
            return table.standing(adopt=self._output.adopt)

    def hold(self, checkpoint: str) -> None:
        with self._guard() as table:
            table.held = checkpoint

    def wants_checkpoint(self, seconds: float) -> bool:
        return seconds >= _CHECKPOINT_SECONDS

    def recover(self, receipt: str | None) -> None:
        """Also brings the table up to date, so that a new pin does not wait for a new record."""
        with self._guard() as table:
            table.commits.check_fence(claim=True)
            table.log.make_durable()
            kind, _, name = (receipt or "").partition("/")
            if kind.startswith("delta ") and name != self._output.table:
                self._open(name).publish(receipt)  # the config has left that table since
            table.publish(receipt)
            table.undo()
            layout = table.layout
            if layout.pins and table.is_owned and layout.stored_key == list(self._key):
                self._bring_up_to_date(table)

    def write(self, records: Sequence[Record]) -> None:
        with self._guard() as table:
            numbers = self._refusals.number(records)
            is_mark = list(map(isinstance, records, repeat(Mark)))
            marks, mark_numbers = list(compress(records, is_mark)), list(compress(numbers, is_mark))
            kept: Sequence[int] = numbers
            if marks:
                records = list(compress(records, map(not_, is_mark)))
                kept = list(compress(numbers, map(not_, is_mark)))
            batches = self._batcher(records, kept, self._refusals.add)
            rows = [self._add_rows(table, batch) for batch in batches]
            marked = self._add_marks(table, marks, mark_numbers)
            if self._digests and self._digests.revision == table.layout.revision:
                self._digests.follow((it for it in rows if it[1]), marked, list(self._key))
            if self._key and table.load.is_full:
                table.commit()

    def flush(self) -> str | None:
        with self._guard() as table:
            if table.load or table.is_behind or table.owes_checkpoint:
                if not self._key:
                    self._flushed = f"delta {os.urandom(16).hex()}/{self._output.table}"
                table.commit(self._flushed)
            return self._flushed

    def publish(self) -> None:
        with self._guard() as table:
            table.publish(self._flushed)
            self._flushed = None
            if table.is_prepared and not (table.load or table.is_behind):
                self._keep_up(table)

    def is_current(self, at: datetime) -> None:
        with self._guard() as table:
            if table.log.exists:
                table.commits.notes.note_current(at)

    def browse(self) -> DeltaBrowser:
        return DeltaBrowser(self._guard)

    def blobs(self) -> DeltaBlobs:
        return DeltaBlobs(self._opened_folder, self._context)

    def close(self) -> None:
        if self._digests:
            self._digests.close()
        if "_table" in vars(self):
            self._table.close()

    def create(self) -> None:
        with self._guard() as table:
            self._bring_up_to_date(table)

    def live_rows(
        self, paths: Sequence[tuple[str, ...]], having: Mapping[str, Set[str]] | None = None
    ) -> Iterator[tuple[Any, ...]]:
        with self._guard() as table:
            self._commit_load(table)
            chunks = live_rows(table.log, table.layout, paths, having or {})
            return chain.from_iterable(spooled(chunks))

    def live_keys(self, having: Mapping[str, Set[str]]) -> Iterator[tuple[Any, ...]]:
        return self.live_rows([(field,) for field in self._key], having)

    def count_live(self, most: int) -> int:
        with self._guard() as table:
            self._commit_load(table)
            return count_live(table.log, table.layout, most)

    def compare(self, records: Sequence[Record]) -> list[Match | None]:
        with self._guard() as table:
            layout = table.layout
            if layout.columns:
                layout.claim({field: set() for field in dict.fromkeys(chain(self._key, *records))})
            if not layout.key:
                return [None] * len(records)
            if not self._digests or self._digests.revision != layout.revision:
                self._commit_load(table)
                if self._digests:
                    self._digests.close()
                self._digests = RowDigests(table.log, layout)
            matches = self._digests.compare(self._batcher, records)
            # The engine will not write these, yet each is a later version of its key.
            self._refusals.number(list(compress(records, (it and it.same for it in matches))))
            return matches

    def mark_where(self, marks: Sequence[Mark]) -> int:
        with self._guard() as table:
            layout = table.layout
            by = [f for f in (marks[0] if marks else ()) if f not in (DELETED_AT, DELETED_REASON)]
            layout.claim({field: set() for field in (*self._key, *by)})
            if not (by and layout.key and layout.fields.keys() >= set(by)):
                return 0
            self._commit_load(table)
            batches = replace(self._batcher, key=tuple(by))(marks, range(len(marks)), _ignore)
            sought = {
                key: marks[number]
                for batch in batches
                for key, number in zip(sought_keys(batch, by, layout), batch.numbers, strict=True)
                if key is not None
            }
            found = spooled(marks_for(table.log, layout, self._key, by, sought))
        count = 0
        for some in found:
            self.write(some)
            count += len(some)
        return count

    @cached_property
    def _table(self) -> OpenTable:
        return OpenTable(self._folder, self._batcher.pins, self._context)

    @cached_property
    def _folder(self) -> Folder:
        return folder_of(self._endpoint, self._output.table, self._context)

    @contextmanager
    def _opened_folder(self) -> Iterator[Folder]:
        """It does not read the log. A failure in the block drops no rows."""
        if self._failure:
            raise self._failure
        with explained(self._endpoint, self._output.table, self._context):
            yield self._folder

    def _open(self, name: str) -> OpenTable:
        folder = folder_of(self._endpoint, name, self._context)
        return OpenTable(folder, self._batcher.pins, self._context)

    @contextmanager
    def _guard(self) -> Iterator[OpenTable]:
        """A failure drops rows that `write` had taken, so no later `flush` may succeed."""
        if self._failure:
            raise self._failure
        try:
            with explained(self._endpoint, self._output.table, self._context):
                yield self._table
            self._refusals.tell()
        except BaseException as error:
            self._failure = error
            raise

    def _add_rows(self, table: OpenTable, batch: Batch) -> tuple[pa.Table, Sequence[int]]:
        table.make_room(batch.needs())
        (rows, refused), numbers = laid_out(batch, table.layout, self._context.warn), batch.numbers
        if refused:
            for at, cause in refused.items():
                self._refusals.add(numbers[at], batch.record(at), f"the table refuses it: {cause}")
            good = [at not in refused for at in range(len(batch))]
            rows, numbers = rows.filter(pa.array(good)), list(compress(numbers, good))
        if numbers:
            table.load.add_rows(rows, numbers, table.layout)
        return rows, numbers

    def _add_marks(
        self, table: OpenTable, marks: Sequence[Record], numbers: Sequence[int]
    ) -> list[Batch]:
        if not (marks and self._key and table.layout.columns):
            return []
        table.make_room({})
        # A mark whose key cannot be stored has no row to mark.
        batches = list(self._batcher(marks, numbers, _ignore))
        for batch in batches:
            table.load.add_marks(batch)
        return batches

    def _commit_load(self, table: OpenTable) -> None:
        if self._key and table.load:
            table.commit()

    def _bring_up_to_date(self, table: OpenTable) -> None:
        was_prepared = table.is_prepared
        table.make_room({})
        if table.layout.stored != table.layout.columns and (self._key or not table.load):
            table.commit()
        else:
            table.is_prepared = was_prepared

    def _keep_up(self, table: OpenTable) -> None:
        """The rows are safe and state is saved, so a failure here fails no run."""
        try:
            with explained(self._endpoint, self._output.table, self._context):
                compact(table.log, table.commits, table.layout)
                now = int(self._context.clock.now() * 1000)
                tidy(table.log, table.commits, now, vacuums=self._endpoint.vacuum)
        except OutputError as error:
            self._context.warn(f"The table was not compacted or vacuumed this time. {error}")


def _ignore(number: int, record: Record, reason: str) -> None:
    pass


# ---- Turns what deltalake, Arrow or the disk raises into one clear error.


_ARROW = re.compile(r"\s*(\x1b\[\d+m)?↳(\x1b\[0m)? ")  # deltalake draws one for each colon
_BACKTRACE = re.compile(r"\n +0: .*", re.DOTALL)  # where RUST_BACKTRACE is set
_LONGEST = 300  # characters that are quoted


@contextmanager
def explained(endpoint: LakeEndpoint, table: str, context: Context) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError, pa.ArrowException, sqlite3.Error) as error:
        where, text = endpoint.table_location(table, context.folder), _ARROW.sub(": ", str(error))
        if not endpoint.is_local() and re.search("https?://", text):
            raise store_error(OSError(text), where, endpoint) from None
        gist = " ".join(context.secrets.redact(_BACKTRACE.sub("", text)).split())
        raise OutputError(
            f"Could not use the Delta table {where}: {quoted(gist[:_LONGEST])}. Check its "
            "permissions, and the free space there and in the temporary folder. If files of it "
            "are missing or damaged, move it away to load it again."
        ) from None
