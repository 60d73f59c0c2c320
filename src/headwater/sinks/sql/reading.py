"""Reads a table's live rows back."""

from collections.abc import Iterator, Sequence
from typing import Any

from headwater.contracts import DELETED_AT
from headwater.sinks.kinds import Kind
from headwater.sinks.sql.database import Column, Database, Row
from headwater.sinks.sql.layout import OVERFLOW, Layout
from headwater.support.values import from_json


def live_rows(db: Database, layout: Layout, paths: Sequence[tuple[str, ...]]) -> Iterator[Row]:
    if not layout.declared:
        return
    wanted = [layout.own(OVERFLOW), *(layout.readable(path[0]) for path in paths)]
    columns = [column for column in dict.fromkeys(wanted) if column]
    places = {column: at for at, column in enumerate(columns)}
    overflow, *sources = (places[column] if column else -1 for column in wanted)
    selected = ", ".join([*(_select(db, column) for column in columns), "NULL"])
    live = f"WHERE {DELETED_AT} IS NULL" if DELETED_AT in layout.declared else ""
    for row in db.stream(f"SELECT {selected} FROM {db.path(db.table)} {live}"):
        values = [*map(_value, row, columns), None]
        yield tuple(
            _inside(values[overflow], path) if values[at] is None else _inside(values[at], path[1:])
            for at, path in zip(sources, paths, strict=True)
        )


def _select(db: Database, column: Column) -> str:
    # DuckDB needs pytz to hand over a timestamp, and psycopg would round numbers in JSON.
    spelled = column.kind is Kind.JSON or "time" in column.type.lower()
    return db.text(column) if spelled else column.sql


def _value(cell: Any, column: Column) -> Any:
    if column.kind is Kind.JSON:
        return _parsed(cell)
    return bool(cell) if column.kind is Kind.BOOL and cell is not None else cell


def _parsed(cell: Any) -> Any:
    try:
        return from_json(cell) if isinstance(cell, str) else cell
    except ValueError:
        return cell


def _inside(value: Any, path: Sequence[str]) -> Any:
    if path:
        value = _parsed(value)  # a column of mixed values holds nested ones as text
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
