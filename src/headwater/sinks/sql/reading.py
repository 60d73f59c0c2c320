"""Reads a table's live rows back."""

from collections.abc import Iterator, Sequence
from typing import Any

from headwater.contracts import DELETED_AT
from headwater.sinks.batch import OVERFLOW
from headwater.sinks.columns import Column, inside, value_of
from headwater.sinks.kinds import Kind
from headwater.sinks.sql.driver import Driver
from headwater.sinks.sql.layout import Layout


def live_rows(
    db: Driver, layout: Layout, paths: Sequence[tuple[str, ...]]
) -> Iterator[Sequence[tuple[Any, ...]]]:
    """In chunks."""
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
    for chunk in db.stream(f"SELECT {values} FROM {db.path(db.table)} t {only_live(layout)}"):
        yield chunk if is_plain else list(map(at_paths, chunk))


def only_live(layout: Layout) -> str:
    return f"WHERE t.{DELETED_AT} IS NULL" if DELETED_AT in layout.declared else ""


def selected(db: Driver, column: Column) -> str:
    """SQL for what `value_of` takes."""
    # DuckDB needs pytz to hand over a timestamp, and psycopg would round numbers in JSON.
    spelled = column.kind in (Kind.JSON, Kind.DATE) or "time" in column.type.lower()
    return db.text(column, f"t.{column.sql}") if spelled else f"t.{column.sql}"
