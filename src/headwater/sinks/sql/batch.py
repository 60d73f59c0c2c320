"""Turns records into columns of values that a database can take.

Each check looks at a whole column in one C call. Only a column that fails one is walked.
"""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import chain, compress, repeat
from operator import attrgetter, itemgetter, not_
from types import NoneType
from typing import Any

import msgspec

from headwater.contracts import DELETED_AT, DELETED_REASON, Mark, Record
from headwater.errors import OutputError
from headwater.sinks.kinds import EXACT_IN_FLOAT, INT_LIMIT, Kind, as_text
from headwater.support.values import describe_key

_KINDS: dict[type, Kind] = {
    bool: Kind.BOOL,
    int: Kind.INT,
    float: Kind.FLOAT,
    Decimal: Kind.NUMBER,
    datetime: Kind.TIMESTAMP,
    str: Kind.TEXT,
    dict: Kind.JSON,
    list: Kind.JSON,
}
_to_lines = msgspec.json.Encoder(decimal_format="number").encode_lines
_pack = msgspec.msgpack.Encoder(decimal_format="number").encode
_VAST_EXPONENT = re.compile(rb"E[-+]\d{5}")
_PACKED_NOT_FINITE = re.compile(rb"\xcb[\x7f\xff][\xf0-\xff]")
_MOST_DIGITS = 10_000  # PostgreSQL's numbers end at 16,383 digits after the point


@dataclass
class Values:
    """One field of some records."""

    cells: list[Any]
    kinds: set[Kind]
    size: int = 0  # of the text among them


@dataclass
class Batch:
    count: int  # of records
    fields: dict[str, Values]
    marks: dict[str, Values]  # the key's fields and the two mark fields; empty without marks
    is_mark: list[bool]  # the order in which records and marks came

    def kinds(self) -> dict[str, set[Kind]]:
        """What each field's column must hold. A mark's key has to fit too, to be compared."""
        found = {name: values.kinds for name, values in self.fields.items()}
        for name in self.marks.keys() - {DELETED_AT, DELETED_REASON}:
            found[name] = found.get(name, set()) | self.marks[name].kinds
        return found


@dataclass(frozen=True)
class Batcher:
    key: tuple[str, ...]
    holds_nul: bool
    warn: Callable[[str], None]

    def __call__(self, items: Sequence[Record]) -> Batch:
        records, marks = items, []
        is_mark = list(map(isinstance, items, repeat(Mark)))
        if any(is_mark):
            # A mark that lacks a key has no row to mark.
            items = [item for item in items if not isinstance(item, Mark) or self._keyed(item)]
            is_mark = list(map(isinstance, items, repeat(Mark)))
            records = list(compress(items, map(not_, is_mark)))
            marks = list(compress(items, is_mark))
        marked = (*self.key, DELETED_AT, DELETED_REASON)
        return Batch(
            len(records), self._fields(records, self.key), self._fields(marks, marked), is_mark
        )

    def _fields(self, records: Sequence[Record], first: Sequence[str]) -> dict[str, Values]:
        columns = _columns(records, first) if records else {}
        return {name: self._field(records, name, cells) for name, cells in columns.items()}

    def _keyed(self, mark: Record) -> bool:
        return bool(self.key) and None not in map(mark.get, self.key)

    def _field(self, records: Sequence[Record], name: str, cells: list[Any]) -> Values:
        if name in self.key:
            cells = self._key_cells(records, name, cells)
        try:
            return self._values(cells, mended=False)
        except (TypeError, ValueError, OverflowError):
            pass
        for at, record in enumerate(records):
            try:
                cells[at] = self._mend(cells[at], name)
            except (TypeError, RecursionError) as error:
                raise OutputError(
                    f"The field {name!r} of {describe_key(record, self.key)} cannot be stored "
                    f"({error}). Turn it into text, a number, a list or a dict in a filter."
                ) from None
        return self._values(cells, mended=True)

    def _key_cells(self, records: Sequence[Record], name: str, cells: list[Any]) -> list[Any]:
        types = set(map(type, cells))
        if NoneType in types:
            raise OutputError(
                f"The key field {name!r} is missing or null in "
                f"{describe_key(records[cells.index(None)], self.key)}. Set `key` to fields that "
                "every record has, or drop such records with a condition filter."
            )
        if types == {str} or (types == {int} and max(map(abs, cells)) < INT_LIMIT):
            return cells
        return list(map(_key_cell, cells))

    def _values(self, cells: list[Any], *, mended: bool) -> Values:
        """Raises for a column that needs `_mend`, or that might."""
        types = set(map(type, cells))
        if not types - {NoneType} <= _KINDS.keys():
            raise TypeError
        values = Values(cells, {_KINDS[each] for each in types - {NoneType}})

        def those(*wanted: type) -> list[Any]:
            return cells if types <= {*wanted} else [c for c in cells if type(c) in wanted]

        if int in types and (most := max(map(abs, those(int)))) > EXACT_IN_FLOAT:
            values.kinds.add(Kind.LONG if most < INT_LIMIT else Kind.NUMBER)
        if Decimal in types and any(map(_is_odd, those(Decimal))):
            raise ValueError
        if datetime in types and None in map(attrgetter("tzinfo"), those(datetime)):
            raise ValueError
        if str in types:
            text = "".join(those(str))
            values.size += len(text) if text.isascii() else len(text.encode())
            if not self.holds_nul and "\0" in text:
                raise ValueError
        if Kind.JSON in values.kinds:
            nested = those(dict, list)
            whole = _to_lines(nested)
            encoded = whole.split(b"\n")[:-1]
            values.size += len(whole)
            if not mended and self._is_suspect(nested, whole):
                raise ValueError
            if nested is not cells:
                each = iter(encoded)
                encoded = [next(each) if type(c) in (dict, list) else c for c in cells]
            values.cells = encoded
        return values

    def _is_suspect(self, nested: list[Any], encoded: bytes) -> bool:
        if not self.holds_nul and (b"\\u0000" in encoded or _VAST_EXPONENT.search(encoded)):
            return True
        # The JSON encoder writes null for NaN and infinity. In MessagePack they can be seen.
        return b"null" in encoded and bool(_PACKED_NOT_FINITE.search(_pack(nested)))

    def _mend(self, value: Any, name: str, *, nested: bool = False) -> Any:
        if isinstance(value, dict):
            return {
                self._mend(as_text(inner), name): self._mend(item, name, nested=True)
                for inner, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self._mend(item, name, nested=True) for item in value]
        if type(value) is str:
            text = value.encode(errors="backslashreplace").decode()
            text = text if self.holds_nul else text.replace("\0", "\\u0000")
            if text != value:
                self.warn(
                    f"The field {name!r} holds a NUL or half a character, which the database "
                    "cannot. It is stored as its \\u escape."
                )
            return text
        if isinstance(value, Decimal):
            return str(value) if _is_odd(value) else Decimal(value)
        if isinstance(value, float):
            return as_text(value) if nested and not math.isfinite(value) else float(value)
        if isinstance(value, datetime):
            moment = datetime.combine(value.date(), value.timetz())
            return moment if value.tzinfo else moment.isoformat()
        if value is None or type(value) in _KINDS:
            return value
        return self._mend(msgspec.to_builtins(value), name, nested=nested)


def _columns(records: Sequence[Record], first: Sequence[str]) -> dict[str, list[Any]]:
    names = list(dict.fromkeys(chain(first, records[0])))
    width = len(names)
    if width > 1 and sum(map(len, records)) == width * len(records):
        with suppress(KeyError):  # without one, all records have just these fields
            cells = list(chain.from_iterable(map(itemgetter(*names), records)))
            return {name: cells[at::width] for at, name in enumerate(names)}
    every = dict.fromkeys(chain(first, *records))
    return {name: list(map(dict.get, records, repeat(name))) for name in every}


def _is_odd(number: Decimal) -> bool:
    """Whether only text can hold it."""
    exponent = number.as_tuple().exponent
    return isinstance(exponent, str) or max(-exponent, number.adjusted()) > _MOST_DIGITS


def _key_cell(cell: Any) -> Any:
    """A key is an int or text, so that it reads the same before and after its column widens."""
    if not isinstance(cell, int | float | Decimal):
        return cell
    exact = Decimal(cell)
    small = not isinstance(cell, bool) and exact.is_finite() and exact.copy_abs() < INT_LIMIT
    return int(cell) if small and cell == int(cell) else as_text(cell)
