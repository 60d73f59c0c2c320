"""Reads a table without changing it: its live rows, comparisons, and the console's view."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from headwater.abilities import Counts, Match, Selection
from headwater.contracts import DELETED_AT, Record
from headwater.errors import OutputError, Stopped
from headwater.sinks.batch import OVERFLOW, Batch, Batcher, Values
from headwater.sinks.columns import OWN, Column, inside, may_be_among, sought, value_of
from headwater.sinks.kinds import INT_LIMIT, Kind, kind_of
from headwater.sinks.quoting import literal
from headwater.sinks.sql.driver import Busy, Driver, RowRefused, listed
from headwater.sinks.sql.grid import Grid, findable, record_grid
from headwater.sinks.sql.layout import SqlLayout
from headwater.sinks.sql.loading import others
from headwater.sinks.sql.staged import pairings, refuse_rounding


def live_rows(
    db: Driver, layout: SqlLayout, paths: Sequence[tuple[str, ...]], having: Mapping[str, Set[str]]
) -> Iterator[Sequence[tuple[Any, ...]]]:
    """In chunks. `having` is as in `Comparable.live_keys`."""
    if not layout.declared:
        return
    fields = layout.fields | layout.claimable({path[0]: set() for path in paths})
    wanted = [layout.own(OVERFLOW), *(fields.get(path[0]) for path in paths)]
    columns = [column for column in dict.fromkeys(wanted) if column]
    places = {column: at for at, column in enumerate(columns)}
    overflow, *sources = (places[column] if column else -1 for column in wanted)

    def at_paths(row: tuple[Any, ...]) -> tuple[Any, ...]:
        values = [*map(value_of, row, columns), None]
        return tuple(
            inside(values[overflow], path) if values[at] is None else inside(values[at], path[1:])
            for at, path in zip(sources, paths, strict=True)
        )

    values = ", ".join(selected(db, column) for column in columns) or "NULL"
    # A sweep asks for every key, and those are nearly always plain.
    is_plain = sources == list(range(len(columns))) and all(len(path) == 1 for path in paths)
    is_plain &= bool(columns) and all(it.kind in (Kind.INT, Kind.TEXT) for it in columns)
    tests = [may_be_among(fields[it], texts) for it, texts in having.items() if it in fields]
    for chunk in db.stream(
        f"SELECT {values} FROM {db.path(db.table)} t {only_live(layout, *tests)}"
    ):
        yield chunk if is_plain else list(map(at_paths, chunk))


def count_live(db: Driver, layout: SqlLayout, most: int) -> int:
    rows = f"SELECT 1 FROM {db.path(db.table)} t {only_live(layout)} LIMIT {most:d}"
    return int(db.sql(f"SELECT count(*) FROM ({rows}) live")[0][0]) if layout.declared else 0


def only_live(layout: SqlLayout, *tests: str) -> str:
    """A WHERE clause, with any further `tests`."""
    if DELETED_AT in layout.declared:
        tests += (f"t.{DELETED_AT} IS NULL",)
    return f"WHERE {' AND '.join(tests)}" if tests else ""


def selected(db: Driver, column: Column) -> str:
    """SQL for what `value_of` takes."""
    # DuckDB needs pytz to hand over a timestamp, and psycopg would round numbers in JSON.
    spelled = column.kind in (Kind.JSON, Kind.DATE) or "time" in column.type.lower()
    return db.text(column, f"t.{column.sql}") if spelled else f"t.{column.sql}"


# ---- Says how records compare with the table's live rows. It changes nothing.


def compare(
    db: Driver, layout: SqlLayout, batcher: Batcher, records: Sequence[Record]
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
        layout: SqlLayout,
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


# ---- Shows a table to a person. Each statement stands alone, so none keeps a writer waiting long.


class SqlBrowser:
    def __init__(self, db: Driver, layout: SqlLayout) -> None:
        self._db, self._layout, self._table = db, layout, db.path(db.table)

    def columns(self) -> dict[str, str]:
        return {column.name: column.type or "any" for column in self._columns()}

    def counts(self) -> Counts:
        marks = DELETED_AT if DELETED_AT in self.columns() else "NULL"
        [(rows, marked)] = self._ask(f"SELECT count(*), count({marks}) FROM {self._table}")
        return Counts(rows - marked, marked)

    def rows(self, selection: Selection) -> list[tuple[Any, ...]]:
        columns, key = self._columns(), self._fields(self._layout.key)
        matched = self._fields(tuple(selection.values))
        if len(matched) < len(selection.values):
            return []
        tests = [self._equals(matched[field], text) for field, text in selection.values.items()]
        if selection.marked is not None:
            mark = f"t.{DELETED_AT}" if DELETED_AT in self._layout.declared else "NULL"
            tests.append(f"{mark} IS {'NOT ' * selection.marked}NULL")
        # Named apart, or ORDER BY would take a column's name for its selected text.
        values = (f"{selected(self._db, it)} AS _headwater_{at}" for at, it in enumerate(columns))
        order = f"ORDER BY {listed(key.values())}" if key else ""
        found = self._ask(
            f"SELECT {', '.join(values)} FROM {self._table} t WHERE {' AND '.join(tests) or '1=1'} "
            f"{order} LIMIT {selection.limit:d} OFFSET {selection.offset:d}"
        )
        return [tuple(map(value_of, row, columns)) for row in found]

    def interrupt(self) -> None:
        self._db.interrupt()

    def _columns(self) -> list[Column]:
        """The key first, and headwater's own last."""
        layout = self._layout
        if not layout.is_read:
            with _unless_held():
                layout.read()
        known = {column.name: column for column in layout.fields.values()}
        key = [column.name for column in self._fields(layout.key).values()]
        return [
            known.get(name)
            or (layout.own(name) if name in OWN else None)
            or Column(name, self._db.kinds(type)[0], type)
            for name in sorted(layout.declared, key=lambda it: (it not in key, it in OWN))
            for type in [layout.declared[name]]
        ]

    def _fields(self, names: tuple[str, ...]) -> Mapping[str, Column]:
        return {name: self._layout.fields[name] for name in names if name in self._layout.fields}

    def _equals(self, column: Column, text: str) -> str:
        """In the column's own type where that can be told, so that its index is used."""
        value = f"t.{column.sql}"
        is_number = re.fullmatch(r"-?[0-9]{1,19}", text) and -INT_LIMIT <= int(text) < INT_LIMIT
        if column.kind is Kind.INT:
            return f"{value} = {int(text)}" if is_number else "1=0"
        if "\0" in text:  # it would end the statement
            return "1=0"
        if column.kind is Kind.ANY and is_number:
            return f"{value} IN ({int(text)}, {literal(text)})"
        spelled = value if column.kind is Kind.TEXT else self._db.text(column, value)
        return f"{spelled} = {literal(text)}"

    def _ask(self, query: str) -> list[tuple[Any, ...]]:
        with _unless_held():
            return self._db.sql(query)


@contextmanager
def _unless_held() -> Iterator[None]:
    try:
        yield
    except (Busy, Stopped):
        raise Busy(
            "The database is locked by another process, such as a run from the command line or "
            "a SQL client. Try again when that has ended."
        ) from None
    except OSError as error:
        raise OutputError(f"The database cannot be read: {error.strerror}.") from None
