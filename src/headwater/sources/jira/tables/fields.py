"""Finds the custom fields that have a column. Their IDs differ from site to site."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from headwater.errors import HeadwaterError
from headwater.sources.jira.client.metadata import matching, not_known
from headwater.sources.jira.client.values import Json, millis_or_none, part
from headwater.sources.jira.tables.cells import Times

_SOFTWARE = "com.pyxis.greenhopper.jira:"
_POINTS_NAMES = ("story points", "story point estimate")
_NEVER_CUSTOM = {"project", "issuetype", "summary", "description", "status", "priority", "assignee"}
_NEVER_CUSTOM |= {"reporter", "parent", "labels", "created", "updated", "resolutiondate"}


class CustomField(NamedTuple):
    id: str
    names: frozenset[str]  # in lower case. Data Center's changelog gives only a name

    def is_changed_by(self, item: Json) -> bool:
        if item.get("fieldId"):
            return bool(item["fieldId"] == self.id)
        return str(item.get("field")).casefold() in self.names


class SiteFields:
    def __init__(
        self,
        known: Sequence[Json],
        chosen: Sequence[str],
        points: str | None,
        estimated_by_boards: Callable[[], Iterable[str | None]],
    ) -> None:
        """`chosen` and `points` are the settings `fields` and `storyPointsField`."""
        self.chosen = _ids(chosen, known)
        self.sprint = next(iter(_of_type(known, "gh-sprint")), None)
        self.epic = next(iter(_of_type(known, "gh-epic-link")), None)
        self.flags = _called(known, "flagged")
        if points:
            self.points = _with_ids(known, _ids([points], known))
        else:
            # A site can have one for each kind of project, and an issue has a value in one.
            numbers = [it for it in known if part(it, "schema", "type") in ("number", None)]
            estimates = _of_type(known, "jsw-story-points")
            found = [it for it in _called(numbers, *_POINTS_NAMES) if it not in estimates]
            others = [it for it in numbers if it.get("custom") and _field(it) not in estimates]
            if not found and others and self.sprint:  # it may be renamed, or translated
                found = _with_ids(others, list(estimated_by_boards()))
            self.points = found + estimates
        # Under `custom` go the custom fields, and any other that was asked for by name.
        shown = [
            it for it in known if it.get("custom") or it["id"] in {*self.chosen} - _NEVER_CUSTOM
        ]
        uses = Counter(field["name"] for field in shown)
        self.custom_names = {
            it["id"]: it["name"] + (f" ({it['id']})" if uses[it["name"]] > 1 else "")
            for it in shown
        }

    def epic_key(self, fields: Json) -> str | None:
        """Of an issue whose `parent` does not say, as on Data Center."""
        value = fields.get(self.epic.id) if self.epic and not fields.get("parent") else None
        return issue_key(value)


def issue_key(value: Any) -> str | None:
    return value if isinstance(value, str) and re.fullmatch(r"\w+-\d+", value, re.ASCII) else None


def _field(row: Json) -> CustomField:
    names = filter(None, (row.get("name"), row.get("untranslatedName")))
    return CustomField(row["id"], frozenset(name.strip().casefold() for name in names))


def _of_type(known: Sequence[Json], type: str) -> list[CustomField]:
    return [_field(row) for row in known if part(row, "schema", "custom") == _SOFTWARE + type]


def _called(known: Sequence[Json], *names: str) -> list[CustomField]:
    """By the whole name: one site had five fields with "story points" in theirs."""
    return [it for it in map(_field, known) if not it.names.isdisjoint(names)]


def _with_ids(known: Sequence[Json], ids: Sequence[str | None]) -> list[CustomField]:
    return [_field(row) for row in known if row["id"] in ids]


def _ids(names: Sequence[str], known: Sequence[Json]) -> list[str]:
    """A name that two fields share gives both."""
    ids, unknown = [], []
    for name in names:
        found = matching(name, known, "id") or matching(name, known, "name", "untranslatedName")
        ids += [field["id"] for field in found]
        if not found and name.casefold() in ("id", "key"):
            ids.append("updated")  # every row has all three
        elif not found:
            unknown.append(not_known("field", name, (field["name"] for field in known)))
    if unknown:
        raise HeadwaterError("\n".join(unknown))
    return ids


# ---- An issue's Sprint field: objects on Cloud, and on Data Center what Java prints for them.


# The order of the keys varies, and a name or a goal may hold anything, even ",id=7".
_IDS = [
    re.compile(it) for it in (r"^[^\[]*\[id=(\d+)", r",id=(\d+),(?:incomp|name=)", r",id=(\d+)")
]
_STATE = re.compile(r"[\[,]state=(ACTIVE|FUTURE|CLOSED)[,\]]")
_NAME = re.compile(r"[\[,]name=(.*?)(?:,[a-zA-Z]+=|\]$)", re.DOTALL)
_COMPLETED = re.compile(r"[\[,]completeDate=([^,\]]*)")


class SprintValue(NamedTuple):
    id: str
    name: str | None
    state: str | None
    completed: int | None


def sprints_of(fields: Json, site: SiteFields) -> list[SprintValue]:
    values = (fields.get(site.sprint.id) if site.sprint else None) or []
    return list(filter(None, map(_sprint, values if isinstance(values, list) else [values])))


def current_sprint(sprints: list[SprintValue]) -> str | None:
    """The open one, else the last. Jira does not keep the list in order."""
    ranked = [(it.state != "closed", it.completed or 0, n, it.id) for n, it in enumerate(sprints)]
    return max(ranked)[-1] if ranked else None


def _sprint(value: Any) -> SprintValue | None:
    if isinstance(value, dict):
        completed = millis_or_none(value.get("completeDate"))
        return SprintValue(
            str(value["id"]), value.get("name"), _lower(value.get("state")), completed
        )
    text = str(value)
    if not (id := next(filter(None, (_found(pattern, text) for pattern in _IDS)), None)):
        return None
    completed = millis_or_none(_found(_COMPLETED, text))
    return SprintValue(id, _found(_NAME, text), _lower(_found(_STATE, text)), completed)


def _found(pattern: re.Pattern[str], text: str) -> str | None:
    return match[1] if (match := pattern.search(text)) else None


def _lower(text: str | None) -> str | None:
    return text and text.lower()


# ---- An issue with all that its rows are made from.


@dataclass(frozen=True)
class SiteContext:
    """What rows need to know beyond their issue. The two functions may ask Jira."""

    url: str
    fields: SiteFields
    issue_id: Callable[[str], str | None]  # for an issue's key
    user_id: Callable[[str], str]  # for the way that the changelog names a user


@dataclass
class WholeIssue:
    """A list that is None was not needed, or could not be had."""

    id: str
    key: str
    fields: Json
    comments: list[Json] | None = None
    worklogs: list[Json] | None = None
    histories: list[Json] | None = None
    parent_task: "WholeIssue | None" = None  # a sub-task's parent, whose sprints are its own
    times: Times = field(default_factory=Times)
