"""A table's columns: our own, and how cells are looked for in one and read back from it."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from headwater.contracts import DELETED_AT, DELETED_REASON, SYNCED_AT
from headwater.sinks.batch import OVERFLOW, Values
from headwater.sinks.kinds import INT_LIMIT, Kind, as_own_type, as_text
from headwater.sinks.pins import fit
from headwater.sinks.quoting import literal, quote
from headwater.sinks.sanitize import Unfit
from headwater.support.values import from_json


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    type: str  # as the database declares it

    @property
    def sql(self) -> str:
        return quote(self.name)


OWN = {
    OVERFLOW: Kind.JSON,
    DELETED_AT: Kind.TIMESTAMP,
    DELETED_REASON: Kind.TEXT,
    SYNCED_AT: Kind.TIMESTAMP,
}


def sought(values: Values, kind: Kind) -> list[Any]:
    """Converts cells for a look-up in a column of `kind`. None for a cell that it cannot hold."""
    if values.kinds == {kind}:
        return values.cells
    return [None if cell is None else _sought(cell, kind) for cell in values.cells]


def _sought(cell: Any, kind: Kind) -> Any:
    if kind is Kind.ANY:
        return as_own_type(cell)
    if kind in (Kind.NULL, Kind.FOREIGN):
        return as_text(cell)
    try:
        found = fit(cell, kind)
    except Unfit:
        return None
    # The keys 1 and "1" are one row, and "01" is another.
    by_spelling = isinstance(cell, str) and kind in (Kind.INT, Kind.DATE, Kind.TIMESTAMP)
    return None if by_spelling and as_text(found) != cell else found


def may_be_among(column: Column, texts: Set[str]) -> str:
    """A SQL condition that matches every row whose cell is among `texts`, and maybe others."""
    if column.kind is Kind.INT:
        numbers = (it for it in texts if re.fullmatch(r"-?[0-9]{1,19}", it))
        values = [it for it in numbers if -INT_LIMIT <= int(it) < INT_LIMIT]
    elif column.kind is Kind.TEXT and all(map(str.isprintable, texts)):  # SQL cannot hold a NUL
        values = list(map(literal, texts))
    else:
        return "1 = 1"
    return f"{column.sql} IN ({', '.join(values)})" if values else "1 = 0"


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


def inside(value: Any, path: Sequence[str]) -> Any:
    if path:
        value = _parsed(value)  # a column of mixed values holds nested ones as text
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
