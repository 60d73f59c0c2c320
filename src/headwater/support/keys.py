"""When two keys are one: as in the tables, 1, 1.0 and "1" are."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from headwater.contracts import Key
from headwater.support.values import to_json

KeyText = tuple[str, ...]


def key_text(values: Iterable[Any]) -> KeyText:
    return tuple(map(_text, values))


def key_in(record: Key, fields: Sequence[str]) -> KeyText:
    return key_text(map(record.get, fields))


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, float | Decimal) and abs(float(value)) < 2**63 and value == int(value):
        return str(int(value))
    return to_json(value).decode().strip('"')
