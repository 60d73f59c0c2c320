"""Reads a table's live rows back."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from headwater.contracts import DELETED_AT
from headwater.sinks.batch import OVERFLOW
from headwater.sinks.columns import Column, inside, may_be_among, value_of
from headwater.sinks.kinds import Kind
from headwater.sinks.sql.driver import Driver
from headwater.sinks.sql.layout import Layout


def live_rows(
    db: Driver, layout: Layout, paths: Sequence[tuple[str, ...]], having: Mapping[str, Set[str]]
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


def count_live(db: Driver, layout: Layout, most: int) -> int:
    rows = f"SELECT 1 FROM {db.path(db.table)} t {only_live(layout)} LIMIT {most:d}"
    return int(db.sql(f"SELECT count(*) FROM ({rows}) live")[0][0]) if layout.declared else 0


def only_live(layout: Layout, *tests: str) -> str:
    """A WHERE clause, with any further `tests`."""
    if DELETED_AT in layout.declared:
        tests += (f"t.{DELETED_AT} IS NULL",)
    return f"WHERE {' AND '.join(tests)}" if tests else ""


def selected(db: Driver, column: Column) -> str:
    """SQL for what `value_of` takes."""
    # DuckDB needs pytz to hand over a timestamp, and psycopg would round numbers in JSON.
    spelled = column.kind in (Kind.JSON, Kind.DATE) or "time" in column.type.lower()
    return db.text(column, f"t.{column.sql}") if spelled else f"t.{column.sql}"
