"""The ways in which APIs are asked for what has changed since a time."""

import re
from dataclasses import dataclass
from typing import Any

from headwater.sources.http.discovery.fields import has_zone
from headwater.sources.http.discovery.parameters import is_odata
from headwater.sources.http.discovery.probe import Probe, Query
from headwater.sources.http.settings.watermarks import TimestampState
from headwater.sources.http.watermarks.timestamps import ClockFace

TIME = "{state.lastTimestamp}"
DAY = "%Y-%m-%d"

_NAMED = ("since", "updated_since", "updated_after", "modified_since", "modified_after")
_NAMED_TOO = ("updatedSince", "updatedAfter", "modifiedSince", "changed_since", "updatedMin")
_ODATA_TIMES = (TIME, f"datetimeoffset'{TIME}'", f"datetime'{TIME}'")  # versions 4, 3 and 2
_ENDINGS = ("__gte", "_gte", "[gte]", "[$gte]", ":gte", "_min", "_after", "__gt")


@dataclass(frozen=True)
class Filter:
    param: str
    value: str = TIME
    names_field: bool = False  # it says which field it goes by

    def query(self, seconds: float, format: str) -> Query:
        face = ClockFace(TimestampState.model_construct(format=format))
        return {self.param: self.value.replace(TIME, str(face.spell(seconds)))}


def filters_for(probe: Probe, field: str, given: list[str]) -> list[Filter]:
    """The likelier first. `given` are the parameters in which the user's own query has a time."""
    name = field.rpartition(".")[2]
    if not re.fullmatch(r"\w+", name):  # it goes into an expression
        return [Filter(it) for it in (*given, *_NAMED)]
    if is_odata(probe):
        path = field.replace(".", "/")
        found = [Filter("$filter", f"{path} ge {it}", True) for it in _ODATA_TIMES]
    else:
        found = [
            *(Filter(it) for it in (*given, *_NAMED[:3])),
            Filter(name, f"gte.{TIME}", True),  # PostgREST
            *(Filter(name + ending, TIME, True) for ending in _ENDINGS),
            *(Filter(it) for it in (*_NAMED[3:], *_NAMED_TOO)),
            Filter(name, f">={TIME}", True),  # Redmine
            Filter("filter", f'{name} >= "{TIME}"', True),  # PocketBase, and Google's APIs
            Filter(f"filter[{name}][_gte]", TIME, True),  # Directus
            Filter(f"filters[{name}][$gte]", TIME, True),  # Strapi
        ]
    return [it for it in dict.fromkeys(found) if it.param in given or it.param not in probe.query]


def formats_for(example: Any) -> list[str]:
    """The records' own spelling first. Times with no zone prove nothing about a format with one."""
    if not isinstance(example, str) or "-" not in example:
        own = "epochMillis" if float(example) > 1e11 else "epochSeconds"
        return [own, "rfc3339", DAY]
    bare = f"{DAY}{example[10]}%H:%M:%S"
    if not has_zone(example):
        return [bare, DAY]
    spaced = [f"{bare}Z"] if example[10] == " " else []
    return [*spaced, "rfc3339", "epochSeconds", "epochMillis", DAY]
