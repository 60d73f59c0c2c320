"""Shows one version of a table to a person."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa

from headwater.abilities import Counts, Selection
from headwater.contracts import DELETED_AT
from headwater.errors import OutputError
from headwater.sinks.batch import Values
from headwater.sinks.columns import OWN
from headwater.sinks.delta.arrays import Column, values_of
from headwater.sinks.delta.rows import sought_array
from headwater.sinks.delta.table import OpenTable
from headwater.sinks.kinds import Kind
from headwater.sinks.quoting import literal


class DeltaBrowser:
    def __init__(self, opened: Callable[[], AbstractContextManager[OpenTable]]) -> None:
        self._opened, self._is_interrupted = opened, False

    def columns(self) -> dict[str, str]:
        with self._opened() as table:
            return {column.name: column.type for column in _columns(table)}

    def counts(self) -> Counts:
        with self._opened() as table:
            marks = DELETED_AT if DELETED_AT in table.layout.stored else "NULL"
            query = f"SELECT count(*) AS rows, count({marks}) AS marked FROM t"
            [found] = [row for chunk in self._ask(table, query) for row in chunk.to_pylist()]
            return Counts(found["rows"] - found["marked"], found["marked"])

    def rows(self, selection: Selection) -> list[tuple[Any, ...]]:
        with self._opened() as table:
            layout, columns = table.layout, _columns(table)
            tests = [_equals(layout.column(field), it) for field, it in selection.values.items()]
            if selection.marked is not None:
                mark = DELETED_AT if DELETED_AT in layout.stored else "NULL"
                tests.append(f"{mark} IS {'NOT ' * selection.marked}NULL")
            order = ", ".join(column.sql for column in layout.key)
            query = (
                f"SELECT {', '.join(column.sql for column in columns)} FROM t "
                f"WHERE {' AND '.join(tests) or 'true'} {order and f'ORDER BY {order}'} "
                f"LIMIT {selection.limit:d} OFFSET {selection.offset:d}"
            )
            return [
                row
                for chunk in self._ask(table, query)
                for row in zip(*(values_of(chunk[it.name], it) for it in columns), strict=True)
            ]

    def interrupt(self) -> None:
        """DataFusion cannot be stopped from outside, so the call ends at its next chunk."""
        self._is_interrupted = True

    def _ask(self, table: OpenTable, query: str) -> Iterator[pa.Table]:
        for chunk in table.log.query(query):
            if self._is_interrupted:
                raise OutputError("Reading the table took too long.")
            yield chunk


def _columns(table: OpenTable) -> list[Column]:
    """The key first, and headwater's own last."""
    key = table.layout.key
    return sorted(table.layout.stored.values(), key=lambda it: (it not in key, it.name in OWN))


def _equals(column: Column | None, text: str) -> str:
    """In the column's own type, so that files are passed over by their statistics."""
    if not column or pa.types.is_nested(column.arrow.type):
        return "false"
    value = sought_array(Values([text], {Kind.TEXT}), column).cast(pa.string())[0].as_py()
    if value is None:
        return "false"
    return f"{column.sql} = {int(value) if column.kind is Kind.INT else literal(value)}"
