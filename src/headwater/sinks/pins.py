"""Converts cells to the types in `output.columns`: without loss, or not at all."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Context, Decimal, DecimalException, Inexact, InvalidOperation
from typing import Any

from headwater.settings import ColumnType
from headwater.sinks.kinds import INT_LIMIT, NAMED, PRECISION, SCALE, Kind, as_json, as_text
from headwater.sinks.sanitize import Unfit
from headwater.support import moments
from headwater.support.values import from_json

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,9})?")
_FINER_THAN_MICROSECONDS = re.compile(r"[.,]\d{6}0*[1-9]")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_EXACTLY = Context(prec=PRECISION, traps=[Inexact, InvalidOperation])
_SMALLEST = Decimal(1).scaleb(-SCALE)
_NAMES = {kind: name for name, kind in NAMED.items()}


class Pins:
    """One table's pinned kinds. A pin is for the field of its name, in any letter case."""

    def __init__(self, columns: Mapping[str, ColumnType]) -> None:
        self.kinds = {name: NAMED[type] for name, type in columns.items()}
        self._folded = {name.casefold(): kind for name, kind in self.kinds.items()}

    def __bool__(self) -> bool:
        return bool(self.kinds)

    def of(self, field: object) -> Kind | None:
        if not self.kinds:
            return None
        return self.kinds.get(str(field)) or self._folded.get(str(field).casefold())


def type_name(kind: Kind) -> str:
    """As the config spells it."""
    return _NAMES.get(kind, kind)


def fit(cell: Any, kind: Kind) -> Any:
    """`cell` as a cell of `kind`. Raises `Unfit`."""
    if cell is None or (cell == "" and kind not in (Kind.TEXT, Kind.JSON)):
        return None  # empty text is how CSV, and many an API, spells null
    try:
        return _CONVERSIONS[kind](cell)
    except (ValueError, KeyError, OverflowError, DecimalException):
        raise Unfit(f"cannot become {type_name(kind)} without loss") from None


def _number(cell: Any) -> Decimal:
    if type(cell) in (int, Decimal):
        return Decimal(cell)
    if not _NUMBER.fullmatch(text := as_text(cell).strip()):
        raise ValueError
    return Decimal(text)


def _integer(cell: Any) -> int:
    number = _number(cell)
    if not -INT_LIMIT <= number < INT_LIMIT or number != int(number):
        raise ValueError
    return int(number)


def _float(cell: Any) -> float:
    if type(cell) is float:
        return cell
    number = _number(cell)
    if Decimal(repr(float(number))) != number:
        raise ValueError
    return float(number)


def _decimal(cell: Any) -> Decimal:
    number = _number(cell)
    padded = _EXACTLY.quantize(number, _SMALLEST)
    return number if -SCALE <= int(number.as_tuple().exponent) <= SCALE else padded


def _boolean(cell: Any) -> bool:
    return _TRUTHS[str(_integer(cell)) if type(cell) is float else as_text(cell).strip().lower()]


def _timestamp(cell: Any) -> datetime:
    if isinstance(cell, datetime):
        return cell.astimezone(UTC)
    text = as_text(cell).strip()
    # A count since 1970 does not say whether it is of seconds or of milliseconds.
    is_count = _NUMBER.fullmatch(text) and not (isinstance(cell, str) and len(text) == 8)
    if is_count or _FINER_THAN_MICROSECONDS.search(text):
        raise ValueError
    return moments.parse(text)


def _date(cell: Any) -> date:
    moment = _timestamp(cell)
    if moment.time() != time():
        raise ValueError
    return moment.date()


def _json(cell: Any) -> bytes:
    if isinstance(cell, str) and cell.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return as_json(from_json(cell))
    return as_json(cell)


_CONVERSIONS: dict[Kind, Callable[[Any], Any]] = {
    Kind.TEXT: as_text,
    Kind.INT: _integer,
    Kind.FLOAT: _float,
    Kind.NUMBER: lambda cell: str(_number(cell)),
    Kind.DECIMAL: _decimal,
    Kind.BOOL: _boolean,
    Kind.DATE: _date,
    Kind.TIMESTAMP: _timestamp,
    Kind.JSON: _json,
}
