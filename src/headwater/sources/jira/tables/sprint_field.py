"""Reads an issue's Sprint field: objects on Cloud, and on Data Center what Java prints for them."""

import re
from typing import Any, NamedTuple

from headwater.sources.jira.client.values import Json, millis_or_none
from headwater.sources.jira.tables.fields import SiteFields

# The order of the keys varies, and a name or a goal may hold anything, even ",id=7".
_IDS = [
    re.compile(it) for it in (r"^[^\[]*\[id=(\d+)", r",id=(\d+),(?:incomp|name=)", r",id=(\d+)")
]
_STATE = re.compile(r"[\[,]state=(ACTIVE|FUTURE|CLOSED)[,\]]")
_NAME = re.compile(r"[\[,]name=(.*?)(?:,[a-zA-Z]+=|\]$)", re.DOTALL)
_COMPLETED = re.compile(r"[\[,]completeDate=([^,\]]*)")


class Sprint(NamedTuple):
    id: str
    name: str | None
    state: str | None
    completed: int | None


def sprints_of(fields: Json, site: SiteFields) -> list[Sprint]:
    values = (fields.get(site.sprint.id) if site.sprint else None) or []
    return list(filter(None, map(_sprint, values if isinstance(values, list) else [values])))


def current(sprints: list[Sprint]) -> str | None:
    """The open one, else the last. Jira does not keep the list in order."""
    ranked = [(it.state != "closed", it.completed or 0, n, it.id) for n, it in enumerate(sprints)]
    return max(ranked)[-1] if ranked else None


def _sprint(value: Any) -> Sprint | None:
    if isinstance(value, dict):
        completed = millis_or_none(value.get("completeDate"))
        return Sprint(str(value["id"]), value.get("name"), _lower(value.get("state")), completed)
    text = str(value)
    if not (id := next(filter(None, (_found(pattern, text) for pattern in _IDS)), None)):
        return None
    completed = millis_or_none(_found(_COMPLETED, text))
    return Sprint(id, _found(_NAME, text), _lower(_found(_STATE, text)), completed)


def _found(pattern: re.Pattern[str], text: str) -> str | None:
    return match[1] if (match := pattern.search(text)) else None


def _lower(text: str | None) -> str | None:
    return text and text.lower()
