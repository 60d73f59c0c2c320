"""The kinds of column, how they widen, and how a value is spelled in each."""

import json
import math
from collections.abc import Set
from datetime import datetime
from enum import StrEnum
from typing import Any

from headwater.support.moments import rfc3339
from headwater.support.values import to_json

EXACT_IN_FLOAT = 2**53
INT_LIMIT = 2**63


class Kind(StrEnum):
    """These names are stored in users' databases."""

    NULL = "null"  # no value has come yet
    BOOL = "bool"
    INT = "int"
    LONG = "long"  # never a column's: an int that a float would round
    FLOAT = "float"
    NUMBER = "number"  # exact, of any size
    TIMESTAMP = "timestamp"
    TEXT = "text"
    JSON = "json"
    ANY = "any"  # each value keeps its own type, which only SQLite can do
    FOREIGN = "foreign"  # a type that the user chose, and that the database converts to


def widen(column: Kind, values: Set[Kind], *, loose: bool) -> Kind:
    """The kind that holds both what `column` does and `values`. `loose` allows ANY."""
    kinds = {column, *values} - {Kind.NULL}
    if not kinds or column in (Kind.ANY, Kind.FOREIGN):
        return column
    if kinds <= {Kind.INT, Kind.LONG}:
        return Kind.INT
    if kinds <= {Kind.INT, Kind.FLOAT}:
        return Kind.FLOAT
    if kinds <= {Kind.INT, Kind.LONG, Kind.FLOAT, Kind.NUMBER}:
        return Kind.ANY if loose else Kind.NUMBER
    if len(kinds) == 1:
        return kinds.pop()
    if loose:
        return Kind.ANY
    return Kind.JSON if Kind.JSON in kinds and column in (Kind.NULL, Kind.JSON) else Kind.TEXT


def convert(cells: list[Any], holding: Set[Kind], kind: Kind) -> list[Any]:
    """`cells` as a column of `kind` takes them. Nested values come as JSON, in bytes."""
    if kind is Kind.ANY:
        return list(map(as_own_type, cells))
    if kind is Kind.JSON and holding != {Kind.JSON}:
        return [None if cell is None else as_json(cell) for cell in cells]
    if kind in (Kind.TEXT, Kind.NUMBER, Kind.FOREIGN) and holding != {Kind.TEXT}:
        return as_texts(cells)
    return cells


def as_texts(cells: list[Any]) -> list[str | None]:
    return [None if cell is None else as_text(cell) for cell in cells]


def as_text(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, datetime):
        return rfc3339(cell, "microseconds")  # of one width, so that text sorts by time
    return json.dumps(cell) if isinstance(cell, bool | float) else str(cell)


def as_json(cell: Any) -> bytes:
    if isinstance(cell, bytes):
        return cell
    return to_json(as_text(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell)


def as_own_type(cell: Any) -> Any:
    """SQLite has no booleans, holds ints to 64 bits, and would store NaN as NULL."""
    fits = (
        cell is None
        or (type(cell) is int and -INT_LIMIT <= cell < INT_LIMIT)
        or (type(cell) is float and not math.isnan(cell))
    )
    return cell if fits else as_text(cell)
