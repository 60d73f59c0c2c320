"""The names of the records' fields, and which of them hold times."""

import re
from contextlib import suppress
from typing import Any

from headwater.net.reply import http_date
from headwater.support import moments
from headwater.support.values import MISSING, dig, flat_name

ENOUGH = 10  # records, for what they have in common to be more than chance

_NAMED_AS_TIME = re.compile(r"(_at|At|_on|On)$|(?i:date|time|creat|modif)")
_DATE = r"\d{4}(?P<dash>[-/])\d\d[-/]\d\d"
_CLOCK = r"(?P<gap>[T ._])\d\d:\d\d:\d\d(\.\d+)?(?P<zone>Z| UTC| ?[-+]\d\d(:?\d\d)?)?"
_TIME, _DATE_OR_TIME = re.compile(_DATE + _CLOCK), re.compile(f"{_DATE}({_CLOCK})?")
_MAIL_TIME = re.compile(r"\w{3}, \d\d? \w{3} \d{4} \d\d:\d\d:\d\d (GMT|[-+]\d{4})")
_COUNT = re.compile(r"[12]\d{9}(\d{3}|\.\d+)?")
_HOLDERS = ("", "attributes", "meta", "metadata", "sys", "node", "fields", "info")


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


def times(records: list[Any]) -> list[str]:
    """The paths of the records' own fields that hold a time in any record."""
    own = (it for it in paths(records) if it.rpartition(".")[0] in _HOLDERS)
    return [path for path in own if any(seconds(dig(it, path)) is not None for it in records)]


def times_in_all(records: list[Any]) -> list[str]:
    return [at for at in times(records) if all(seconds(dig(it, at)) is not None for it in records)]


def epoch_pins(records: list[Any]) -> dict[str, str]:
    """For the fields that are named as times, and hold counts since 1970."""
    pins = {}
    for path in filter(_NAMED_AS_TIME.search, paths(records)):
        values = [it for each in records if (it := dig(each, path)) not in (None, MISSING)]
        if values and all(map(is_count, values)):
            pins[flat_name(path)] = epoch_format(values[0])
    return pins


def epoch_format(count: Any) -> str:
    return "epochMillis" if float(count) > 1e11 else "epochSeconds"


def time_in(value: Any) -> tuple[str, float] | None:
    """The one date or time that a parameter's value holds, as it is spelled and in seconds."""
    text = str(value)
    found = [text] if is_count(text) else [it[0] for it in _DATE_OR_TIME.finditer(text)]
    if len(found) == 1 and isinstance(value, str | int | float):
        with suppress(ValueError):
            return found[0], seconds(found[0]) or moments.parse(found[0]).timestamp()
    return None


def local_format(value: Any) -> str | None:
    """The strftime pattern of a time that is spelled with digits, less any fraction and zone."""
    match = _TIME.fullmatch(value) if isinstance(value, str) else None
    return f"%Y{match['dash']}%m{match['dash']}%d{match['gap']}%H:%M:%S" if match else None


def is_count(value: Any) -> bool:
    return bool(_COUNT.fullmatch(str(value)))


def has_zone(value: Any) -> bool:
    return isinstance(value, str) and bool((match := _TIME.fullmatch(value)) and match["zone"])


def seconds(value: Any) -> float | None:
    """Since 1970, if `value` is a time. One with no zone is read as UTC."""
    if isinstance(value, str) and _TIME.fullmatch(value):
        with suppress(ValueError):
            return moments.parse(value).timestamp()
    elif isinstance(value, str) and _MAIL_TIME.fullmatch(value):
        return http_date(value)
    elif is_count(value):
        return float(value) / (1000 if epoch_format(value) == "epochMillis" else 1)
    return None
