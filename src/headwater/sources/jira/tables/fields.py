"""Finds the fields that fill a column or a table. Custom ones have other IDs on each site."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from headwater.errors import Fault, HeadwaterError
from headwater.sources.jira.client.metadata import matching, not_known
from headwater.sources.jira.client.values import Json, millis_or_none, part
from headwater.sources.jira.tables.cells import Times
from headwater.sources.jira.tables.mentions import Mentions

_SOFTWARE = "com.pyxis.greenhopper.jira:"
_SLA = "com.atlassian.servicedesk:sd-sla-field"
_POINTS_NAMES = frozenset({"story points", "story point estimate"})
_NEVER_CUSTOM = {"project", "issuetype", "summary", "description", "status", "priority", "assignee"}
_NEVER_CUSTOM |= {"reporter", "parent", "labels", "created", "updated", "resolutiondate"}
_CLAUSE_SUFFIX = re.compile(r"\[[^\[\]]*\]$")  # as in Flagged[Checkboxes]

BoardEstimates = Callable[[], Iterable[str | None] | None]
"""Gives the IDs of the fields that boards estimate with, or None if Jira refuses to say."""


class SiteField(NamedTuple):
    id: str
    names: frozenset[str]  # in lower case. Data Center's changelog gives only a name
    type: str  # of each value, mostly as the field's schema calls it
    many: bool = False
    custom: bool = False
    namesakes: tuple[str, ...] = ()  # the IDs of other custom fields with one of these names

    def is_changed_by(self, item: Json) -> bool:
        """A custom field may be called Status too."""
        if item.get("fieldId"):
            return bool(item["fieldId"] == self.id)
        is_other_kind = item.get("fieldtype") == ("jira" if self.custom else "custom")
        return str(item.get("field")).casefold() in self.names and not is_other_kind


def _builtin(id: str, type: str, logged_as: str = "", *, many: bool = False) -> SiteField:
    return SiteField(id, frozenset([logged_as or id]), type, many)


BUILTIN = {
    it.id: it
    for it in [
        *(_builtin(id, id) for id in ("status", "priority", "issuetype", "resolution", "project")),
        *(_builtin(id, "user") for id in ("assignee", "reporter")),
        *(_builtin(id, "richtext") for id in ("description", "environment")),
        *(_builtin(id, "number") for id in ("timeoriginalestimate", "timeestimate", "timespent")),
        _builtin("summary", "string"),
        _builtin("security", "securitylevel"),
        _builtin("duedate", "date"),
        _builtin("labels", "string", many=True),
        _builtin("components", "component", "component", many=True),
        _builtin("fixVersions", "version", "fix version", many=True),
        _builtin("versions", "version", "version", many=True),
        _builtin("attachment", "attachment", many=True),
    ]
}
"""Those of Jira's own fields whose values the changelog records."""

FOLLOWED = {"status": "status", "priority": "priority", "type": "issuetype"}
FOLLOWED |= {"resolution": "resolution", "assignee": "assignee"}
"""With `parent` and `story_points`, the fields that `field_history` always has."""

_BY_COLUMN = {"fix_versions": "fixVersions", "affects_versions": "versions", "due_date": "duedate"}
_BY_COLUMN |= {"security_level": "security"}


class SiteFields:
    def __init__(
        self,
        known: Sequence[Json],
        chosen: Sequence[str],
        points: str | None,
        columns: Mapping[str, str],
        history: Sequence[str],
        estimated_by_boards: BoardEstimates,
    ) -> None:
        """It takes the settings `fields`, `storyPointsField`, `customColumns` and `history`."""
        self._known = known
        self._ids_by_name: dict[str, list[str]] = {}
        for row in filter(lambda it: it.get("custom"), known):
            for name in _names(row):
                self._ids_by_name.setdefault(name, []).append(row["id"])
        self.chosen = _ids(chosen, known)
        self.epic = next(iter(self._of_type(_SOFTWARE + "gh-epic-link")), None)
        self.sprint = next(iter(self._of_type(_SOFTWARE + "gh-sprint")), None)
        self.flags = self._called(known, {"flagged"})
        self.slas = self._of_type(_SLA)
        self.points_are_unsure = False
        found = self._with_ids(_ids([points], known)) if points else None
        self.points = [
            # The changelog keeps the name that a field had on the day.
            it._replace(names=it.names | _POINTS_NAMES - self._ids_by_name.keys(), type="number")
            for it in found or self._usual_points(estimated_by_boards)
        ]
        self.columns = {
            name: self._one(it, "customColumns", (_SLA,)) for name, it in columns.items()
        }
        self.history = {
            name: self._one(name, "history", (_SLA, _SOFTWARE + "gh-lexo-rank"))
            for name in history
            if name not in (*FOLLOWED, "parent", "story_points")
        }
        # Under `custom` go the custom fields, and any other that was asked for by name.
        shown = [
            it for it in known if it.get("custom") or it["id"] in {*self.chosen} - _NEVER_CUSTOM
        ]
        uses = Counter(field["name"] for field in shown)
        self.custom_names = {
            it["id"]: it["name"] + (f" ({it['id']})" if uses[it["name"]] > 1 else "")
            for it in shown
        }

    @cached_property
    def lacking(self) -> frozenset[str]:
        """The columns of `issues` for which the site shows no field."""
        fields = {"sprint_id": self.sprint, "parent_id": self.epic, "flagged": self.flags}
        fields |= {"story_points": [] if self.points_are_unsure else self.points}
        return frozenset(column for column, found in fields.items() if not found)

    def has_name(self, name: str) -> bool:
        """Whether any custom field is called so today. `name` is in lower case."""
        return name in self._ids_by_name

    def epic_key(self, fields: Json) -> str | None:
        """Of an issue whose `parent` does not say, as on Data Center."""
        value = fields.get(self.epic.id) if self.epic and not fields.get("parent") else None
        return issue_key(value)

    def _usual_points(
        self, by_boards: Callable[[], Iterable[str | None] | None]
    ) -> list[SiteField]:
        """A site can have one for each kind of project, and an issue has a value in one."""
        estimates = self._of_type(_SOFTWARE + "jsw-story-points")
        numbers = [
            it
            for it in self._known
            if part(it, "schema", "type") in ("number", None)
            and it.get("custom")
            and it["id"] not in (each.id for each in estimates)
        ]
        found = self._called(numbers, _POINTS_NAMES)
        if not found and numbers and self.sprint:  # it may be renamed
            ids = by_boards()
            self.points_are_unsure = ids is None
            found = self._with_ids({it["id"] for it in numbers}.intersection(ids or ()))
        return found + estimates

    def _one(self, name: str, setting: str, unfit: Sequence[str]) -> SiteField:
        """`unfit` are the types of custom fields that the setting does not take."""
        rows = _matching(name, self._known) or _matching(_BY_COLUMN.get(name, name), self._known)
        if not rows:
            names = (it["name"] for it in self._known)
            raise _refusal(setting, f"{not_known('field', name, names)} `{setting}` names it.")
        if len(rows) > 1:
            ids = ", ".join(it["id"] for it in rows)
            raise _refusal(
                setting,
                f'Several fields are called "{name}". In `{setting}`, name one by its ID: {ids}.',
            )
        [row], plugin = rows, part(rows[0], "schema", "custom")
        if plugin in unfit or not (row.get("custom") or row["id"] in BUILTIN):
            advice = (
                "The dataset `slas` has that field's values." if plugin == _SLA else "Take it out."
            )
            raise _refusal(
                setting,
                f'`{setting}` names the field "{name}", whose values Jira does not log. {advice}',
            )
        return self._field(row)

    def _field(self, row: Json) -> SiteField:
        if row["id"] in BUILTIN:
            return BUILTIN[row["id"]]
        schema, names = row.get("schema") or {}, _names(row)
        plugin, many = str(schema.get("custom")), schema.get("type") == "array"
        type = schema.get("items" if many else "type") or "any"
        if plugin == _SOFTWARE + "gh-sprint":
            # The changelog keeps this name when the field is renamed or translated.
            type, many, names = "sprint", True, names | {"sprint"}
        elif plugin.endswith(":textarea"):
            type = "richtext"
        namesakes = {id for it in names for id in self._ids_by_name.get(it, ())} - {row["id"]}
        return SiteField(row["id"], names, type, many, True, tuple(sorted(namesakes)))

    def _of_type(self, type: str) -> list[SiteField]:
        return [self._field(it) for it in self._known if part(it, "schema", "custom") == type]

    def _called(self, rows: Sequence[Json], names: Iterable[str]) -> list[SiteField]:
        """By the whole name: one site had five fields with "story points" in theirs."""
        return [self._field(it) for it in rows if not _names(it).isdisjoint(names)]

    def _with_ids(self, ids: Container[str]) -> list[SiteField]:
        return [self._field(it) for it in self._known if it["id"] in ids]


def issue_key(value: Any) -> str | None:
    return value if isinstance(value, str) and re.fullmatch(r"\w+-\d+", value, re.ASCII) else None


def _names(row: Json) -> frozenset[str]:
    """On Data Center only the names for JQL show what a translated field is really called."""
    clauses = (it for it in row.get("clauseNames") or () if not it.startswith("cf["))
    names = [row.get("name"), row.get("untranslatedName")]
    names += (_CLAUSE_SUFFIX.sub("", it) for it in clauses)
    return frozenset(name.strip().casefold() for name in names if name)


def _matching(name: str, known: Sequence[Json]) -> list[Json]:
    return (
        matching(name, known, "id")
        or matching(name, known, "name", "untranslatedName")
        or [row for row in known if name.strip().casefold() in _names(row)]
    )


def _ids(names: Sequence[str], known: Sequence[Json]) -> list[str]:
    """A name that two fields share gives both."""
    ids, unknown = [], []
    for name in names:
        found = _matching(name, known)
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
    return list(filter(None, map(sprint_in, values if isinstance(values, list) else [values])))


def current_sprint(sprints: list[SprintValue]) -> str | None:
    """The open one, else the last. Jira does not keep the list in order."""
    ranked = [(it.state != "closed", it.completed or 0, n, it.id) for n, it in enumerate(sprints)]
    return max(ranked)[-1] if ranked else None


def sprint_in(value: Any) -> SprintValue | None:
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
    """What rows need to know beyond their issue. The functions may ask Jira."""

    url: str
    cloud: bool
    fields: SiteFields
    issue_id: Callable[[str], str | None]  # for an issue's key
    user_id: Callable[[str], str]  # for the way that the changelog names a user
    listed: Callable[[str], Sequence[Json]]  # a list's items, or none if it is refused
    has_sprint: Callable[[str], bool]  # False once the sprint with this ID is deleted
    is_subtask_type: Callable[[str], bool | None]  # None if Jira lists no type with this ID


@dataclass
class ParentTask:
    """The issue that another was a sub-task of, for a time."""

    id: str | None
    key: str | None
    start: datetime
    end: datetime
    issue: "WholeIssue | None" = None  # None if it is deleted or hidden


@dataclass
class WholeIssue:
    """A list that is None was not needed, or could not be had."""

    id: str
    key: str
    fields: Json
    comments: list[Json] | None = None
    worklogs: list[Json] | None = None
    histories: list[Json] | None = None
    attachments: list[Json] | None = None
    parent_tasks: Sequence[ParentTask] | None = ()
    looked_up: Mentions = field(default_factory=dict)  # what was asked to make sense of `histories`
    times: Times = field(default_factory=Times)


def _refusal(setting: str, text: str) -> HeadwaterError:
    return HeadwaterError(text, faults=[Fault(("input", setting), text)])
