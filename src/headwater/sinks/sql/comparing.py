"""Says how records compare with the table's live rows. It changes nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from headwater.abilities import Match
from headwater.contracts import Record
from headwater.sinks.batch import OVERFLOW, Batch, Batcher, Values
from headwater.sinks.columns import Column, sought, value_of
from headwater.sinks.kinds import Kind, kind_of
from headwater.sinks.sql.driver import Driver, RowRefused
from headwater.sinks.sql.grid import Grid, findable, record_grid
from headwater.sinks.sql.layout import Layout
from headwater.sinks.sql.loading import others
from headwater.sinks.sql.reading import only_live, selected
from headwater.sinks.sql.staged import pairings, refuse_rounding


def compare(
    db: Driver, layout: Layout, batcher: Batcher, records: Sequence[Record]
) -> list[Match | None]:
    matches: list[Match | None] = [None] * len(records)
    if layout.declared:
        refused = _Comparison(db, layout, batcher, matches).run(records, range(len(records)))
        # A record that would be set aside may still have a row.
        keys = [{name: records[n].get(name) for name in layout.key} for n in refused]
        _Comparison(db, layout, batcher, matches, unlike=set(refused)).run(keys, refused)
    return matches


class _Comparison:
    def __init__(
        self,
        db: Driver,
        layout: Layout,
        batcher: Batcher,
        matches: list[Match | None],
        unlike: set[int] | None = None,
    ) -> None:
        self._db, self._layout, self._batcher, self._matches = db, layout, batcher, matches
        self._unlike = unlike or set()  # records that differ, whatever the database says
        self._refused: list[int] = []

    def run(self, records: Sequence[Record], numbers: Sequence[int]) -> list[int]:
        """Fills in the matches, and gives the numbers of the records that cannot be staged."""
        for batch in self._batcher(records, numbers, lambda n, *_: self._refused.append(n)):
            fields = self._layout.fields | self._layout.claimable(batch.needs())
            if fields.keys() >= set(self._layout.key):
                self._pair(findable(self._grid(batch, fields)))
        return self._refused

    def _grid(self, batch: Batch, fields: Mapping[str, Column]) -> Grid:
        layout, fitting = self._layout, {}
        for field, values in batch.fields.items():
            column = fields.get(field)
            unfit = list(self._unfit(field, values, column))
            self._unlike.update(batch.numbers[at] for at in unfit)
            if column and field in layout.key:
                if unfit:
                    values = Values(sought(values, column.kind), {column.kind})
            elif unfit:
                cells = list(values.cells)
                for at in unfit:
                    cells[at] = None
                values = Values(cells, set(map(kind_of, cells)) - {Kind.NULL})
            fitting[field] = values
        return record_grid(replace(batch, fields=fitting), layout, fields, lambda _: None)

    def _unfit(self, field: str, values: Values, column: Column | None) -> Iterator[int]:
        """The cells that the table would have to change for."""
        layout = self._layout
        if column and layout.widened(field, column.kind, values.kinds) is column.kind:
            return
        if not column and layout.overflows(field) and layout.own(OVERFLOW):
            return
        for at, cell in enumerate(values.cells):
            if cell is not None and not (
                column and layout.widened(field, column.kind, {kind_of(cell)}) is column.kind
            ):
                yield at

    def _pair(self, rows: Grid) -> None:
        db = self._db
        if not rows:
            return
        try:
            with db.transaction(writes=False), db.stage(rows):
                refuse_rounding(db, rows)
                key = [selected(db, column) for column in rows.key]
                found = pairings(db, rows, key, only_live(self._layout))
        except RowRefused as error:
            self._refused += error.culprits or (rows.numbers if len(rows) == 1 else ())
            for part in others(rows, error):
                self._pair(part)
            return
        for at, same, cells in found:
            number = rows.numbers[at]
            self._matches[number] = Match(
                tuple(map(value_of, cells, rows.key)), same and number not in self._unlike
            )
