"""The last timestamp and the last ID: how they go out, what they drop, and how they move."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from headwater.contracts import WATERMARKS, Context, Cursor, Record, TransientState
from headwater.errors import UsageError
from headwater.sources.http.settings import IdState, TimestampState
from headwater.support import moments
from headwater.support.values import dig

PROGRESS, DIGESTS = "http:progress", "http:digests"
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_PACKED_DATE = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")  # 20260131, 202601310930


def spell(seconds: float, format: str) -> str | int:
    """Rounds down, so that a coarse format asks for more, never for less."""
    if format == "epochSeconds":
        return int(seconds)
    if format == "epochMillis":
        return int(seconds * 1000)
    moment = moments.at(seconds)
    return moments.rfc3339(moment) if format == "rfc3339" else moment.strftime(format)


def newer(
    records: list[Record], since: float, state: TimestampState, context: Context
) -> list[Record]:
    """Drops what `timestamp.field` dates before `since`."""
    assert state.field

    def is_new(value: Any) -> bool:
        try:
            return _latest_meaning(value, state.format) >= since
        except (ValueError, OverflowError):
            context.warn(f"Records with no readable time in {state.field} are delivered anyway.")
            return True

    return [record for record in records if is_new(dig(record, state.field))]


def _latest_meaning(value: Any, format: str) -> float:
    """A date stands for its whole day, and a time with no offset for any time zone."""
    text = str(value)
    if "%" not in format and (packed := _PACKED_DATE.fullmatch(text)):
        return moments.parse(packed[1]).timestamp() + 36 * 3600
    if _NUMBER.fullmatch(text) and "%" not in format:
        number = float(text)
        return (number / 1000 if number > 1e11 else number) + 1  # 1e11 seconds is the year 5138
    moment = None
    if "%" in format:
        with suppress(ValueError):
            moment = datetime.strptime(text, format)
    moment = moment or moments.parse(text)
    precision = (1 if text.count(":") > 1 else 60) if ":" in text else 86400
    zoned = ":" in text and re.search(r"(Z|UTC|GMT|[-+]\d\d:?(\d\d)?)$", text, re.IGNORECASE)
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return moment.timestamp() + precision + (0 if zoned else 12 * 3600)


class LastId:
    """Drops what the last good run delivered, and tracks the ID for the next one to start after."""

    def __init__(
        self, state: IdState, floor: str | None, best: str | None, sent: bool, context: Context
    ) -> None:
        self._state, self._context = state, context
        self._floor = floor if state.strategy == "max" else None
        self._floor_number = _number(self._floor) if self._floor else None
        self._sent = sent
        self._last = self._text = best
        self._largest = (_number(best), best) if best else (None, None)
        self._all_numbers = best is None or self._largest[0] is not None
        self.unquoted: bool | None = None  # whether the API writes its IDs as JSON numbers

    @property
    def value(self) -> str | None:
        if self._state.strategy == "last":
            return self._last
        return self._largest[1] if self._all_numbers else self._text

    def unseen(self, records: list[Record]) -> list[Record]:
        return [record for record in records if self._take(dig(record, self._state.id_field))]

    def _take(self, id: Any) -> bool:
        if type(id) not in (int, str, float, Decimal) or id == "":
            field = self._state.id_field
            self._context.warn(f"Records with no usable ID in {field} are delivered anyway.")
            return True
        text = str(id) if type(id) in (int, str) else format(Decimal(str(id)).normalize(), "f")
        number = id if type(id) is int else _number(text)
        if self._floor is not None and self._is_old(text, number, self._floor):
            return False
        self._last, self.unquoted = text, type(id) is not str
        self._text = max(self._text or "", text)
        if number is None:
            self._all_numbers = False
        elif self._largest[0] is None or number > self._largest[0]:
            self._largest = (number, text)
        if not self._all_numbers and self._largest[0] is not None and self._state.strategy == "max":
            self._context.warn(
                f"{self._state.id_field} mixes numbers and text, so IDs are compared as text. "
                "If they are opaque, set `id.strategy: last`."
            )
        return True

    def _is_old(self, text: str, number: int | Decimal | None, floor: str) -> bool:
        if number is not None and self._floor_number is not None:
            return number <= self._floor_number
        if number is not None or self._floor_number is not None or self._sent:
            return False
        # As text, A-10 is below A-9. Where the two readings disagree, deliver.
        return text <= floor and _naturally(text) <= _naturally(floor)


def _number(text: str) -> int | Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _naturally(text: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(40), text)


class WatermarkCursors:
    def show(self, pipeline: str, state: TransientState) -> list[Cursor]:
        marks = state.get(WATERMARKS) or {}
        return [Cursor("watermark", name, value) for name, value in marks.items() if value]

    def move(self, pipeline: str, state: TransientState, key: str, value: str) -> None:
        if key == "lastTimestamp":
            try:
                value = moments.rfc3339(moments.parse(value))
            except ValueError as error:
                raise UsageError(f"{error}.") from None
        self._put(state, key, value)

    def reset(self, pipeline: str, state: TransientState, key: str) -> None:
        self._put(state, key, None)

    def _put(self, state: TransientState, key: str, value: str | None) -> None:
        if key not in ("lastTimestamp", "lastID"):
            raise UsageError(
                f"An HTTP pipeline has lastTimestamp and lastID, but no project {key}."
            )
        state.set(WATERMARKS, (state.get(WATERMARKS) or {}) | {key: value})
        # A rewind must really deliver that span again.
        state.delete(DIGESTS)
        # What was learnt about the API still holds: its clock, and how it spells an ID.
        if progress := state.get(PROGRESS):
            dropped = {"resume", "idField"} if key == "lastID" else {"resume"}
            state.set(PROGRESS, {name: v for name, v in progress.items() if name not in dropped})
