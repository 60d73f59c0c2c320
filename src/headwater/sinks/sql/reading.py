"""Reads a table's live rows back."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from headwater.contracts import DELETED_AT
from headwater.sinks.batch import OVERFLOW
from headwater.sinks.kinds import Kind
from headwater.sinks.spool import Spool
from headwater.sinks.sql.driver import Column, Driver
from headwater.sinks.sql.layout import Layout
from headwater.support.values import from_json

T = TypeVar("T")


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
            _inside(values[overflow], path) if values[at] is None else _inside(values[at], path[1:])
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


def spooled(chunks: Iterable[T]) -> Iterator[T]:
    """Reads them all now, so that a slow reader holds no lock, and keeps them on disk."""
    spool = Spool[T]()
    for chunk in chunks:
        spool.add(chunk)
    return spool.drain()


def selected(db: Driver, column: Column) -> str:
    """SQL for what `value_of` takes."""
    # DuckDB needs pytz to hand over a timestamp, and psycopg would round numbers in JSON.
    spelled = column.kind in (Kind.JSON, Kind.DATE) or "time" in column.type.lower()
    return db.text(column, f"t.{column.sql}") if spelled else f"t.{column.sql}"


def value_of(cell: Any, column: Column) -> Any:
    if cell is None:
        return None
    if column.kind is Kind.JSON:
        return _parsed(cell)
    if column.kind is Kind.DECIMAL and isinstance(number := _parsed(cell), int | float | Decimal):
        return Decimal(cell if isinstance(cell, str) else number)
    return bool(cell) if column.kind is Kind.BOOL else cell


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
