"""The transactions that write to a table, and what each records in the catalog.

Every one checks the fence, gets a `_synced_at` later than any in the table, and records the
checkpoint with its witness.

A rerun would add the rows of a table with no key again. So each flush of one goes through:

    OPEN        Some of its transactions are committed. The table holds no checkpoint.
    FLUSHED     All are. The table holds the checkpoint, and state may get the receipt.
    PUBLISHED   State has the receipt, and the rows are final.

Until the last, the catalog keeps an `Undo` for it. `recover` publishes the flushes up to the one
that state names, and undoes the rest.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

import msgspec

from headwater.abilities import Standing
from headwater.contracts import SYNCED_AT, Context
from headwater.sinks.kinds import as_text
from headwater.sinks.quoting import literal
from headwater.sinks.sql.catalog import SqlCatalog
from headwater.sinks.sql.driver import Driver
from headwater.sinks.sql.layout import SqlLayout
from headwater.support import moments

_FRESH = timedelta(seconds=30)  # polls in quicker succession do not all write `checked_at`


class SqlUndo(msgspec.Struct):
    receipt: str
    pipeline: str
    checkpoint: str | None  # what the catalog had before the flush
    witness: str | None
    first: str | None = None  # the `_synced_at` of its rows
    last: str | None = None


class SqlCommits:
    def __init__(
        self, db: Driver, catalog: SqlCatalog, layout: SqlLayout, context: Context
    ) -> None:
        self._db, self._catalog, self._layout, self._context = db, catalog, layout, context
        self._held: str | None = None
        self._recorded: str | None = None
        self._open: str | None = None  # the receipt of the flush that is OPEN
        self._flushed: str | None = None  # that of the last one that is FLUSHED

    def hold(self, checkpoint: str) -> None:
        self._held = checkpoint

    def standing(self, *, adopt: bool) -> Standing:
        checkpoint, witness = self._catalog.read("checkpoint", "witness")
        if witness and not self._latest(witness):
            checkpoint = None
        if not self._layout.declared:
            return Standing(False, checkpoint, False)
        return Standing(self._layout.any("1 = 1"), checkpoint, not (adopt or self.owns()))

    def owns(self) -> bool:
        owner, laid_out = self._catalog.read("owner", "layout")
        if owner is None:
            return laid_out is not None  # the first release recorded no owner
        # One without the column is not the table that was written, but another of its name.
        return owner == self._context.pipeline and self._layout.own(SYNCED_AT) is not None

    @contextmanager
    def fenced(self) -> Iterator[None]:
        self._catalog.create()
        with self._db.transaction():
            self._catalog.hold_fence()
            yield

    @contextmanager
    def writing(self, *, appends: bool = False, ends_flush: bool = False) -> Iterator[str]:
        """Gives the `_synced_at` of the rows that change in it."""
        checkpoint = None if self._open and not ends_flush else self._held
        with self.fenced():
            (witness,) = self._catalog.read("witness")
            witnessed = self._latest(witness)
            latest = witnessed or (witness and self._latest(None))
            synced_at = self._after(max(latest or "", witness or ""))
            yield synced_at
            changes = {"witness": self._latest(synced_at) or latest}
            if self._open:
                changes |= self._undoing(self._open, synced_at if appends else None)
            # A new witness must not vouch for a checkpoint that the rows have parted from.
            if self._open or checkpoint != self._recorded or (witness and not witnessed):
                changes["checkpoint"] = checkpoint
            self._catalog.write(**changes)
        self._recorded = checkpoint

    def begin_flush(self) -> None:
        """For a table with no key, before its rows are written."""
        self._open = os.urandom(16).hex()

    def end_flush(self) -> str | None:
        if self._open or self.owes_checkpoint:
            with self.writing(ends_flush=True):
                pass
            self._flushed, self._open = self._open, None
        return self._flushed

    @property
    def owes_checkpoint(self) -> bool:
        return self._held != self._recorded

    def publish(self) -> None:
        if self._flushed:
            with self.fenced():
                self._catalog.publish(self._flushed)
            self._flushed = None

    def note_current(self, at: datetime) -> None:
        before = self._catalog.checked_at()
        if not (before and before <= at < before + _FRESH):
            with self.fenced():
                self._catalog.write(checked_at=as_text(at))

    def recover(self, receipt: str | None) -> None:
        is_fenced = self._context.fence is not None
        if not (is_fenced or self._undos() or (receipt and self._catalog.awaits(receipt))):
            return
        with self.fenced():
            if receipt:  # it may be another table's, which the config has left since
                self._catalog.publish(receipt)
            undos = self._undos()
            # The state of another pipeline may name that one's flushes.
            if undos and undos[-1].pipeline == self._context.pipeline:
                kept = [at for at, it in enumerate(undos) if it.receipt == receipt]
                self._undo(undos[kept[0] + 1 :] if kept else undos)

    def _undo(self, undos: list[SqlUndo]) -> None:
        for undo in undos:
            if undo.first and self._layout.own(SYNCED_AT):
                self._db.sql(
                    f"DELETE FROM {self._db.path(self._db.table)} "
                    f"WHERE {SYNCED_AT} BETWEEN {literal(undo.first)} AND {literal(undo.last)}"
                )
        before = undos[0]
        self._catalog.write(
            checkpoint=before.checkpoint, witness=before.witness, receipt=None, undo=None
        )
        self._recorded = self._flushed = None

    def _undos(self) -> list[SqlUndo]:
        return msgspec.json.decode(self._catalog.read("undo")[0] or "[]", type=list[SqlUndo])

    def _undoing(self, receipt: str, synced_at: str | None) -> dict[str, str | None]:
        """What the catalog must say, so that this transaction can be undone with its flush."""
        pipeline = self._context.pipeline
        undos = [undo for undo in self._undos() if undo.pipeline == pipeline]
        if not undos or undos[-1].receipt != receipt:
            undos.append(SqlUndo(receipt, pipeline, *self._catalog.read("checkpoint", "witness")))
        if synced_at:
            undos[-1].first, undos[-1].last = undos[-1].first or synced_at, synced_at
        return {"receipt": receipt, "undo": msgspec.json.encode(undos).decode()}

    def _latest(self, since: str | None) -> str | None:
        """The table's latest `_synced_at`, if it is not before `since`."""
        if not (column := self._layout.own(SYNCED_AT)):
            return None
        latest = self._db.text(column, f"max({SYNCED_AT})")
        bound = f"WHERE {SYNCED_AT} >= {literal(since)}" if since else ""
        [(found,)] = self._db.sql(f"SELECT {latest} FROM {self._db.path(self._db.table)} {bound}")
        return None if found is None else str(found)

    def _after(self, latest: str) -> str:
        now = as_text(moments.at(self._context.clock.now()))
        return now if now > latest else as_text(moments.parse(latest) + timedelta(microseconds=1))
