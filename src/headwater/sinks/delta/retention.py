"""The table properties that say how long history is kept.

Spark takes `90 days` and `interval 1 day 12 hours`. deltalake reads only `interval`, one number
and one unit. For any other spelling it silently uses a shorter period: to vacuum, to clean up the
log, and to drop removed files from a log checkpoint, after which a vacuum takes them for orphans.
So a period that is understood here is spelled again for deltalake, and any other deletes nothing.
"""

import re
from collections.abc import Mapping

FILES = "delta.deletedFileRetentionDuration"
LOG = "delta.logRetentionDuration"

_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_TERM = rf"([0-9]{{1,10}})\s+({'|'.join(_SECONDS)})s?"
_PERIOD = re.compile(rf"(interval\s+)?({_TERM}(\s+|$))+")
_READ_BY_DELTALAKE = re.compile("interval " + _TERM.replace(r"\s+", " "))


def misread(properties: Mapping[str, str]) -> dict[str, str]:
    """The periods that deltalake would not take at their word."""
    periods = {name: properties[name] for name in (FILES, LOG) if name in properties}
    return {name: it for name, it in periods.items() if not _READ_BY_DELTALAKE.fullmatch(it)}


def respelled(period: str) -> str | None:
    """The same period as both deltalake and Spark read it. None if it is not understood."""
    text = period.strip().lower()
    if not _PERIOD.fullmatch(text):
        return None
    seconds = sum(int(count) * _SECONDS[unit] for count, unit in re.findall(_TERM, text))
    unit = next(it for it in ("day", "hour", "minute", "second") if seconds % _SECONDS[it] == 0)
    spelled = f"interval {seconds // _SECONDS[unit]} {unit}s"
    return spelled if _READ_BY_DELTALAKE.fullmatch(spelled) else None
