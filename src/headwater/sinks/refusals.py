"""Sets records aside, except those that a later version has taken the place of.

A retry of such a record would overwrite the later one.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from headwater.contracts import Context, Record
from headwater.sinks.kinds import as_key, as_text
from headwater.sinks.sanitize import ENCODING_ERRORS
from headwater.support.columnar import values_of
from headwater.support.quotations import without_values


class Refusals:
    """A sink calls `number` for what it is given, `add` for what it refuses, and then `tell`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._count = 0
        self._keys: deque[tuple[range, list[list[Any]]]] = deque()  # by field, for each call
        self._refused: list[tuple[int, Record, str]] = []

    def number(self, records: Sequence[Record]) -> range:
        """Numbers records on from the last call, so that a later version has a higher number."""
        numbers = range(self._count, self._count + len(records))
        self._count = numbers.stop
        if key := self._context.key:
            self._keys.append((numbers, [values_of(records, name) for name in key]))
        return numbers

    def add(self, number: int, record: Record, reason: str) -> None:
        self._refused.append((number, record, reason))

    def tell(self, undecided: int | None = None) -> None:
        """`undecided` is the lowest number that may yet be refused."""
        refused, self._refused = sorted(self._refused, key=lambda it: it[0]), []
        if refused:
            latest = {
                _spelled(key): number
                for numbers, fields in self._keys
                if numbers.stop > refused[0][0]
                for number, *key in zip(numbers, *fields, strict=True)
                if None not in key
            }
            for number, record, reason in refused:
                if latest.get(_spelled(map(record.get, self._context.key)), number) <= number:
                    self._context.set_aside(self._context.rejected(record, reason))
        while self._keys and (undecided is None or self._keys[0][0].stop <= undecided):
            self._keys.popleft()


def as_reason(message: str, record: Record) -> str:
    """What a database or a server said about a record, with the record's values hidden."""
    try:
        return without_values(message, record)
    except RecursionError:
        return "the output refuses it"


def _spelled(key: Iterable[Any]) -> tuple[str, ...]:
    return tuple(map(_text, key))


def _text(value: Any) -> str:
    try:
        return as_text(msgspec.json.encode(value) if type(value) in (dict, list) else as_key(value))
    except ENCODING_ERRORS:
        return str(id(value))
