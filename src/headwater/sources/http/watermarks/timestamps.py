"""Times as an API reads them: its format and zone, windows, and a record's own time."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import formatdate, parsedate_to_datetime
from typing import Any

from headwater.sources.http.settings import HttpList
from headwater.sources.http.settings.watermarks import TimestampState
from headwater.support import moments
from headwater.support.values import dig

HOUR = 3600
FAR_WEST, FAR_EAST = 12 * HOUR, 14 * HOUR  # of UTC, as zones go

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_PACKED_DATE = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")  # 20260131, 202601310930

Window = tuple[float, float]
"""What one request asks for, on the API's clock face."""


class ClockFace:
    """The API's wall clock. A time on it is given in seconds, as if that clock showed UTC."""

    def __init__(self, state: TimestampState) -> None:
        self._state, self._zone = state, None
        if state.timezone and not re.search("%[zZ]", state.format):
            from zoneinfo import ZoneInfo

            self._zone = ZoneInfo(state.timezone)
        has_offset = "%" not in state.format or re.search(r"%z|Z|UTC|GMT|\+00", state.format)
        self.zone_is_known = bool(has_offset or state.timezone)

    def spell(self, shown: float) -> str | int:
        format = self._state.format
        if format in ("epochSeconds", "epochMillis"):
            return int(shown * (1000 if format == "epochMillis" else 1))
        if format == "http":
            return formatdate(shown, usegmt=True)
        moment = moments.at(shown)
        return moments.rfc3339(moment) if format == "rfc3339" else moment.strftime(format)

    def start(self, since: float) -> float:
        """Rounds down, so that a coarse format asks for more, never for less."""
        # The hour before clocks go back is shown twice.
        shown = min(self._shown(since), self._shown(since + HOUR) - HOUR)
        return shown - shown % self._state.unit

    def end(self, until: float) -> float:
        """A date rounds up, to take in today. Seconds do not: an API may refuse the future."""
        shown, unit = self._shown(until), self._state.unit
        return math.floor(shown) if unit == 1 else math.ceil(shown / unit) * unit

    def windows(self, since: float, until: float) -> Iterator[Window]:
        assert self._state.window
        unit, start, end = self._state.unit, self.start(since), self.end(until)
        width = self._state.window - self._state.window % unit
        overlap = unit if width > 2 * unit else 0  # an API may leave out both ends of a span
        while start <= end:
            yield start, min(start + width, end)
            if start + width >= end:
                return
            start += width - overlap

    def _shown(self, seconds: float) -> float:
        offset = self._zone and moments.at(seconds).astimezone(self._zone).utcoffset()
        return seconds + (offset.total_seconds() if offset else 0)


def margin(settings: HttpList, behind: float, *, least_lookback: float = 0) -> float:
    """How many seconds before a moment to ask from, to get all that has changed since it.

    A record may show late, the server's clock may be `behind` ours, and a time that is sent with
    no zone may be read in any.
    """
    timestamp = settings.timestamp
    assert timestamp
    unknown_zone = settings.sends_timestamp and not ClockFace(timestamp).zone_is_known
    return max(timestamp.lookback, least_lookback) + behind + FAR_WEST * unknown_zone


def within(
    records: list[Any],
    since: float | None,
    until: float | None,
    state: TimestampState | None,
    warn: Callable[[str], None],
) -> list[Any]:
    """Drops what `timestamp.field` surely dates outside that span."""
    if not (state and (field := state.field)) or (since is None and until is None):
        return records

    def may_be(record: Any) -> bool:
        try:
            earliest, latest = _meanings(dig(record, field), state.format)
        except (ValueError, OverflowError):
            if isinstance(record, dict):
                warn(f"Records with no readable time in {field} are delivered anyway.")
            return True
        return (since is None or latest >= since) and (until is None or earliest < until)

    return list(filter(may_be, records))


def _meanings(value: Any, format: str) -> tuple[float, float]:
    """A date stands for its whole day, and a time with no offset for any time zone."""
    text = str(value)
    if "%" not in format and (packed := _PACKED_DATE.fullmatch(text)):
        day = moments.parse(packed[1]).timestamp()
        return day - FAR_EAST, day + 24 * HOUR + FAR_WEST
    if _NUMBER.fullmatch(text) and "%" not in format:
        number = float(text)
        number = number / 1000 if number > 1e11 else number  # 1e11 seconds is the year 5138
        return number, number + 1
    moment = None
    with suppress(ValueError):
        if "%" in format:
            moment = datetime.strptime(text, format)
        elif format == "http":
            moment = parsedate_to_datetime(text)
    moment = moment or moments.parse(text)
    precision = (1 if text.count(":") > 1 else 60) if ":" in text else 24 * HOUR
    at = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if ":" in text and re.search(r"(Z|UTC|GMT|[-+]\d\d:?(\d\d)?)$", text, re.IGNORECASE):
        return at, at + precision
    return at - FAR_EAST, at + precision + FAR_WEST
