"""Reading and writing points in time."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def parse(text: str) -> datetime:
    """Reads a date or a timestamp in any spelling that has one meaning. No offset means UTC."""
    clean = re.sub(r"\s*(UTC|GMT)$", "Z", text.strip().upper())
    if match := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", clean):
        clean = f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}{clean[match.end() :]}"
    elif match := re.match(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)", clean):
        day, month = int(match[1]), int(match[3])
        if day != month and max(day, month) <= 12:
            raise ValueError(f"{text!r} could be day first or month first. Write it as YYYY-MM-DD")
        clean = f"{match[4]}-{min(day, month):02}-{max(day, month):02}{clean[match.end() :]}"
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(re.sub(r"\s+(?=[-+]\d\d:?\d*$)", "", clean))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    for pattern in _NAMED_MONTHS:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-/,.\s]+", " ", clean), pattern).replace(tzinfo=UTC)
    raise ValueError(f"{text!r} is not a date. Write it as 2026-01-31 or 2026-01-31T09:30:00Z")


def at(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)


def from_millis(millis: int) -> datetime:
    return EPOCH + millis * _MILLISECOND


def to_millis(moment: datetime) -> int:
    return (moment - EPOCH) // _MILLISECOND


def rfc3339(moment: datetime, timespec: str = "seconds") -> str:
    return moment.astimezone(UTC).isoformat(timespec=timespec).replace("+00:00", "Z")
