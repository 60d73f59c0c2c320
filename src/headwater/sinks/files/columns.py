"""The columns of CSV and Parquet parts. They are only ever added at the end, or widened."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

import msgspec

from headwater.support.values import to_json

# `long` is an int that a double would round; `decimal` is a number that neither can hold.
Kind = Literal["null", "bool", "int", "long", "double", "decimal", "timestamp", "json", "text"]

_KINDS: dict[type, Kind] = {type(None): "null", bool: "bool", float: "double", str: "text"}
_KINDS |= {Decimal: "decimal", datetime: "timestamp"}
_NUMBERS = {"int", "long", "double", "decimal"}


class Column(msgspec.Struct, omit_defaults=True):
    kind: Kind = "null"
    whole: int = 0  # of a decimal: digits before the point, and after it
    scale: int = 0


Columns = dict[str, Column]


def kinds_of(values: list[Any]) -> set[Kind]:
    types = set(map(type, values))
    kinds: set[Kind] = {_KINDS.get(kind, "json") for kind in types - {int}}
    if int in types:
        numbers = [value for value in values if type(value) is int]
        largest = max(max(numbers), -1 - min(numbers))
        kinds.add("int" if largest < 2**53 else "long" if largest < 2**63 else "decimal")
    return kinds


def widest(kinds: set[Kind]) -> Kind:
    """The narrowest kind that holds all of these exactly."""
    kinds = kinds - {"null"}
    if len(kinds) > 1 and kinds <= _NUMBERS:
        kinds -= {"int"}
        return kinds.pop() if len(kinds) == 1 else "decimal"
    return "text" if len(kinds) > 1 else next(iter(kinds), "null")


def as_text(value: Any) -> str:
    """Text as it is, a timestamp in RFC 3339, and anything else as JSON."""
    return value if isinstance(value, str) else to_json(value).decode().strip('"')
