"""One table during a run: its layout, the load that waits, and how that is committed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from headwater.abilities import Standing
from headwater.contracts import SYNCED_AT, Context
from headwater.sinks.delta import appending
from headwater.sinks.delta.commits import Commits
from headwater.sinks.delta.finding import Finder
from headwater.sinks.delta.folder import Folder
from headwater.sinks.delta.layout import Layout
from headwater.sinks.delta.load import Load
from headwater.sinks.delta.log import Log
from headwater.sinks.delta.merging import Merge
from headwater.sinks.delta.note import Note, Undo
from headwater.sinks.delta.parts import Change
from headwater.sinks.kinds import NAMED, Kind, Needs
from headwater.sinks.pins import Pins


class OpenTable:
    def __init__(self, folder: Folder, pins: Pins, context: Context) -> None:
        self._context, self._key = context, context.key
        self.log = Log(folder)
        self.commits = Commits(self.log, context)
        self.layout = Layout(self.log, self.commits.note.layout, self._key, pins, context.warn)
        self._finder = Finder(self.log, self.layout, context.spawn)
        self.load = Load()
        self.held: str | None = None  # the checkpoint that commits record
        self.is_prepared = False  # whether this run is to set the key, and make the table its own

    @property
    def is_owned(self) -> bool:
        # One without the column is not the table that was written, but another in its place.
        return self.commits.note.owner == self._context.pipeline and SYNCED_AT in self.layout.stored

    def standing(self, *, adopt: bool) -> Standing:
        has_rows = any(part.rows != 0 for part in self.log.parts)
        is_foreign = self.log.exists and not (adopt or self.is_owned)
        return Standing(has_rows, self.commits.note.checkpoint, is_foreign)

    def make_room(self, needs: Needs) -> None:
        """With the key, and the input's known fields for as long as no value has typed them."""
        needs = {field: set[Kind]() for field in self._key} | dict(needs)
        for field, type in self._context.spec.columns.items():
            if not (column := self.layout.column(field)) or column.kind is Kind.NULL:
                needs[field] = {NAMED[type], *needs.get(field, ())}
        self.layout.make_room(needs)
        self.is_prepared = True

    @property
    def is_behind(self) -> bool:
        """Whether the table lacks something that `make_room` has asked for."""
        return self.is_prepared and (
            self.layout.noted() != self.commits.note.layout
            or self.layout.stored != self.layout.columns
        )

    @property
    def owes_checkpoint(self) -> bool:
        return self.log.exists and self.held not in (None, self.commits.note.checkpoint)

    def commit(self, receipt: str | None = None) -> None:
        """With a `receipt`, it can be undone until that is published."""
        self.commits.commit(self.layout, partial(self._build, receipt))
        self.load.close()
        self.load = Load()
        pa.default_memory_pool().release_unused()

    def publish(self, receipt: str | None) -> None:
        """Also the flushes before it."""
        undos = self.commits.note.undos
        if named := [at for at, undo in enumerate(undos) if undo.receipt == receipt]:
            self.commits.amend(undos=undos[named[0] + 1 :])

    def undo(self) -> None:
        undos = self.commits.note.undos
        # The state of another pipeline may name that one's flushes.
        if undos and undos[-1].pipeline == self._context.pipeline:
            self.commits.commit(self.layout, partial(appending.undo, undos, self.log))

    def close(self) -> None:
        self.load.close()
        self._finder.close()

    def _build(self, receipt: str | None, change: Change, before: Note) -> Note:
        pipeline, note, changes_rows = self._context.pipeline, before, False
        if self.is_prepared:
            change.alters, changes_rows = True, self._apply(change)
            note = replace(note, owner=pipeline, layout=self.layout.noted())
        undos: Sequence[Undo] = [undo for undo in note.undos if undo.pipeline == pipeline]
        if receipt:
            synced_at = change.now if self.load else None
            undos = [*undos, Undo(receipt, pipeline, synced_at, note.checkpoint, note.witness)]
        return replace(
            note,
            checkpoint=self.held or note.checkpoint,
            witness=change.now if changes_rows else note.witness,
            undos=list(undos),
            vacuumed_at=note.vacuumed_at or change.now,
        )

    def _apply(self, change: Change) -> bool:
        layout, files = self.layout, self.log.parts
        for name, old in layout.stored.items():
            if old.name != name:
                self._context.warn(
                    f'The column {old.sql} of {change.folder.location} is now "{name}", because '
                    "runs need a column of that name for themselves."
                )
        if not self._key:
            if layout.stored_key:
                self._context.warn(
                    f"The input has no key now, so {change.folder.location} gets repeats of its "
                    "rows."
                )
            return appending.append(self.load, change, files)
        is_retyped = any(layout.stored.get(column.name) != column for column in layout.key)
        if files and (is_retyped or layout.stored_key != list(self._key)):
            self._finder.refuse_unkeyed(self._key)
        merge = Merge(self.load, change, self._key)
        merge.apply(files, self._finder)
        return merge.changes_rows
