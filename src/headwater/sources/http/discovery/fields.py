"""The names of the records' fields, and which of them hold times."""

import re
from contextlib import suppress
from typing import Any

from headwater.support import moments

ENOUGH = 10  # records, for what they have in common to be more than chance

_NAMED_AS_TIME = re.compile(r"(_at|At|_on|On)$|(?i:date|time|creat|modif)")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(?P<zone>Z|[-+]\d\d(:?\d\d)?)?")
_TOO_FINE = re.compile(r"\.\d{7}")  # for a timestamp column, which keeps microseconds


def plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def paths(records: list[Any]) -> list[str]:
    """The paths of the top-level fields, and of the fields one level down."""
    top = {name: None for record in records for name in record}
    inner = {
        f"{name}.{field}": None
        for record in records
        for name, value in record.items()
        if isinstance(value, dict)
        for field in value
    }
    return [*top, *inner]


def timestamp_columns(records: list[Any], key: list[str]) -> dict[str, str]:
    """A time with no zone stays text: as a timestamp it would claim to be in UTC.

    A pin sets aside each record that does not fit, so a few times in a `value` earn none.
    """

    def fits(value: Any) -> bool:
        return has_zone(value) and seconds(value) is not None and not _TOO_FINE.search(value)

    found = {}
    for name in {name: None for record in records for name in record}:
        values = [it[name] for it in records if it.get(name) not in (None, "")]
        least = 1 if _NAMED_AS_TIME.search(name) else ENOUGH
        if len(values) >= least and "." not in name and name not in key and all(map(fits, values)):
            found[name] = "timestamp"
    return found


def moment(value: Any) -> float | None:
    """As `seconds`, for a value in a query, which may be a date."""
    is_date = re.fullmatch(r"\d{4}-\d\d-\d\d", str(value))
    return seconds(f"{value}T00:00:00" if is_date else value)


def has_zone(value: Any) -> bool:
    return isinstance(value, str) and bool((match := _TIME.fullmatch(value)) and match["zone"])


def seconds(value: Any) -> float | None:
    """Since 1970, if `value` is a time. One with no zone is read as UTC."""
    if isinstance(value, str) and _TIME.fullmatch(value):
        with suppress(ValueError):
            return moments.parse(value).timestamp()
    elif re.fullmatch(r"[12]\d{9}(\d{3}|\.\d+)?", text := str(value)):
        return float(text) / (1000 if float(text) > 1e11 else 1)
    return None
