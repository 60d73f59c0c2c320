"""Applies a load to a table with a key.

A row that changes leaves its file for a new one. So the rows that change often come to share a few
small files, and a file that holds none of them is not written again.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import datetime
from functools import cached_property
from itertools import chain, count
from typing import Any

import pyarrow as pa

from headwater.contracts import DELETED_AT, DELETED_REASON, SYNCED_AT
from headwater.sinks.columns import OWN
from headwater.sinks.delta import parts
from headwater.sinks.delta.arrays import digests_of, keys_of
from headwater.sinks.delta.finding import Finder
from headwater.sinks.delta.load import Load
from headwater.sinks.delta.log import Part
from headwater.sinks.delta.parts import Change, Writer, stamped, with_column
from headwater.sinks.delta.rows import sought_table

Deletion = tuple[datetime | None, str | None]  # a row's `_deleted_at` and `_deleted_reason`
_LIVE: Deletion = None, None


class Merge:
    def __init__(self, load: Load, change: Change, fields: Sequence[str]) -> None:
        """`fields` are the key's. Rows that change get the change's time as `_synced_at`."""
        self._load, self._change, self._layout = load, change, change.layout
        self._key, self._filled = self._layout.key, self._layout.filled
        self._sought = list(load.rows(self._layout, [column.name for column in self._key]))
        keys = chain.from_iterable(keys_of(it, self._key).to_pylist() for it in self._sought)
        self._latest = dict(zip(keys, count()))  # each key's last row, by its place in the load
        self._marks: dict[str, list[Deletion]] = {}  # those that came after it
        self._take_marks(fields)
        self._users = self._layout.stored.keys() - OWN.keys() - {it.name for it in self._filled}
        self._kept: dict[str, dict[str, Any]] = {}  # what replaced rows had in those columns
        self._changed = Writer(change)
        self.changes_rows = False

    def apply(self, files: Sequence[Part], finder: Finder) -> None:
        if self._layout.rewrites:
            holding = files
        elif files and self._sought:
            names = [column.name for column in self._key]
            holding = finder.holding(pa.concat_tables(it.select(names) for it in self._sought))
        else:
            holding = []
        self._sought = []
        for part in holding:
            self._revise(part)
        self._add_rows()
        self._changed.end_file()

    def _take_marks(self, fields: Sequence[str]) -> None:
        numbers = list(chain.from_iterable(self._load.numbers)) if self._load.marks else []
        for marks in self._load.marks:
            self._sought.append(sought_table(marks, fields, self._layout))
            keys = keys_of(self._sought[-1], self._key).to_pylist()
            cells = (marks.fields[name].cells for name in (DELETED_AT, DELETED_REASON))
            for key, number, at, reason in zip(keys, marks.numbers, *cells, strict=True):
                if key not in self._latest or numbers[self._latest[key]] < number:
                    self._marks.setdefault(key, []).append((at, reason))

    @cached_property
    def _digests(self) -> list[int]:
        tables = self._load.rows(self._layout)
        return list(chain.from_iterable(digests_of(table, self._filled) for table in tables))

    def _revise(self, part: Part) -> None:
        change, layout = self._change, self._layout
        with closing(change.folder.open(part.name, part.size, whole=True)) as file:
            leaving: set[str] = set()
            for chunk in parts.chunks(file, layout):
                self._sort_out(chunk, leaving)
            if not (leaving or layout.rewrites):
                return
            change.remove(part)
            staying = Writer(change)
            for chunk in parts.chunks(file, layout):
                if SYNCED_AT not in layout.stored:
                    chunk, self.changes_rows = stamped(chunk, change.now), True
                keys = keys_of(chunk, self._key).to_pylist()
                staying.write(chunk.filter(pa.array([key not in leaving for key in keys])))
            staying.end_file()

    def _sort_out(self, chunk: pa.Table, leaving: set[str]) -> None:
        """Adds the keys of its rows that change. Those that are only marked are written here."""
        keys = keys_of(chunk, self._key).to_pylist()
        places = [at for at, key in enumerate(keys) if key in self._latest or key in self._marks]
        if not places:
            return
        rows, keys = chunk.take(places), [keys[at] for at in places]
        users = rows.select([name for name in rows.column_names if name in self._users])
        theirs = users.to_pylist() if users.num_columns else None
        marked = {}
        stored = zip(keys, digests_of(rows, self._filled), _deletions(rows), strict=True)
        for at, (key, digest, deletion) in enumerate(stored):
            if key not in self._latest:
                if (after := self._after_marks(key, deletion)) != deletion:
                    marked[at] = after
                    leaving.add(key)
            elif key in leaving:
                pass  # someone has added this key again, and the new row replaces both
            elif (digest, deletion) == (self._digests[self._latest[key]], self._after_marks(key)):
                del self._latest[key]
                self._marks.pop(key, None)
            else:
                leaving.add(key)
                if theirs:
                    self._kept[key] = theirs[at]
        if marked:
            self._write(self._with_deletions(rows.take(list(marked)), marked.values()))

    def _add_rows(self) -> None:
        start = 0
        for table in self._load.rows(self._layout):
            keys = keys_of(table, self._key).to_pylist()
            places = [at for at, key in enumerate(keys) if self._latest.get(key) == start + at]
            start += len(keys)
            if not places:
                continue
            if len(places) < len(keys):
                table, keys = table.take(places), [keys[at] for at in places]
            if self._marks:
                table = self._with_deletions(table, map(self._after_marks, keys))
            for name in self._users if self._kept else ():
                cells = [self._kept.get(key, {}).get(name) for key in keys]
                array = pa.array(cells, self._layout.columns[name].arrow.type)
                table = with_column(table, name, array)
            self._write(table)

    def _write(self, table: pa.Table) -> None:
        self._changed.write(stamped(table, self._change.now))
        self.changes_rows = True

    def _after_marks(self, key: str, deletion: Deletion = _LIVE) -> Deletion:
        for mark in self._marks.get(key, ()):
            if mark[1] != deletion[1]:  # a repeated mark keeps its first time
                deletion = mark
        return deletion

    def _with_deletions(self, table: pa.Table, deletions: Iterable[Deletion]) -> pa.Table:
        columns = zip(*deletions, strict=True)
        for name, cells in zip((DELETED_AT, DELETED_REASON), columns, strict=True):
            table = with_column(table, name, pa.array(cells, self._layout.columns[name].arrow.type))
        return table


def _deletions(rows: pa.Table) -> Iterable[Deletion]:
    cells: Any = (
        rows[name].to_pylist() if name in rows.column_names else [None] * len(rows)
        for name in (DELETED_AT, DELETED_REASON)
    )
    return zip(*cells, strict=True)
