"""The tables `field_history` and `sprint_issues`.

An issue's first values have no item in its changelog, and imports and migrations change values
without one. Only the current value is sure, so both tables are worked out backwards from it: before
each change, the value was that change's `from`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from headwater.contracts import Record
from headwater.sources.jira.client.values import Json, user_id
from headwater.sources.jira.tables.cells import text_id
from headwater.sources.jira.tables.fields import (
    CustomField,
    SiteContext,
    WholeIssue,
    issue_key,
    sprints_of,
)
from headwater.sources.jira.tables.issue_rows import parent_of

_NAMED = {
    "status": "status",
    "priority": "priority",
    "type": "issuetype",
    "resolution": "resolution",
}
_PARENT_ITEMS = {"issueparentassociation", "parent", "parent issue"}

FIELDS = ["created", "assignee", "parent", *_NAMED.values()]
"""Jira's own fields that `field_history` reads."""


class Value(NamedTuple):
    id: str | None
    shown: str | None

    @property
    def identity(self) -> str | None:
        """A name can change while the ID stays."""
        return self.id or self.shown


@dataclass
class Stretch:
    value: Any
    start: datetime | None
    end: datetime | None


Changes = list[tuple[datetime, list[Json]]]  # the items of each history, oldest first


def field_history(issue: WholeIssue, site: SiteContext) -> list[Record]:
    changes, created = _changes(issue), issue.times.moment(issue.fields, "created")
    return [
        {
            "id": f"{issue.id}:{name}:{number}",
            "issue_id": issue.id,
            "field": name,
            "value_id": stretch.value.id,
            "value": stretch.value.shown,
            "started_at": stretch.start,
            "ended_at": stretch.end,
        }
        for name, now, concerns, value in _followed(issue, site, changes)
        for number, stretch in enumerate(
            _stretches(now, _before(changes, concerns, value), created)
        )
    ]


Reader = Callable[[Json, str], Value]  # one side of an item: "from" or "to"


def _followed(
    issue: WholeIssue, site: SiteContext, changes: Changes
) -> Iterator[tuple[str, Value, Callable[[Json], bool], Reader]]:
    """Each field's name, its current value, which items change it, and how to read those."""
    fields, epic = issue.fields, site.fields.epic

    def plain(item: Json, side: str) -> Value:
        return Value(text_id(item.get(side) or None), item.get(f"{side}String") or None)

    def user(item: Json, side: str) -> Value:
        id, name = plain(item, side)
        return Value(id and site.user_id(id), name)

    def parent(item: Json, side: str) -> Value:
        id, key = plain(item, side)
        if not (id and id.isdecimal()):  # some items have only the key
            key = issue_key(id) or issue_key(key)
            id = key and site.issue_id(key)
        return Value(id, key)

    def is_parent(item: Json) -> bool:
        name = str(item.get("field")).casefold()  # a custom field may be called Parent too
        named = name == "epic link" or (name in _PARENT_ITEMS and item.get("fieldtype") != "custom")
        return named or item.get("fieldId") == "parent" or bool(epic and epic.is_changed_by(item))

    for name, id in _NAMED.items():
        now = fields.get(id) or {}
        yield name, Value(text_id(now.get("id")), now.get("name")), _is_builtin(id), plain
    now = fields.get("assignee") or {}
    yield "assignee", Value(user_id(now), now.get("displayName")), _is_builtin("assignee"), user
    yield "parent", Value(*parent_of(fields, site)), is_parent, parent
    if points := _points_field(fields, site.fields.points, changes):
        yield (
            "story_points",
            _points(fields.get(points.id)),
            points.is_changed_by,
            lambda item, side: _points(item.get(f"{side}String")),
        )


def _is_builtin(id: str) -> Callable[[Json], bool]:
    """A custom field may be called Status too."""
    return lambda item: (
        (item.get("fieldId") or item.get("field")) == id and item.get("fieldtype") != "custom"
    )


def _points_field(
    fields: Json, candidates: list[CustomField], changes: Changes
) -> CustomField | None:
    filled = (it for it in candidates if fields.get(it.id) is not None)
    items = (item for _, items in reversed(changes) for item in items)
    changed = (it for item in items for it in candidates if it.is_changed_by(item))
    return next(filled, None) or next(changed, None) or next(iter(candidates), None)


def _points(value: Any) -> Value:
    """The field has 3.0 where the changelog has "3"."""
    if value is None or value == "":
        return Value(None, None)
    with suppress(ValueError):
        return Value(None, repr(float(str(value).replace(",", "."))).removesuffix(".0"))
    return Value(None, str(value))


def _changes(issue: WholeIssue) -> Changes:
    dated = [
        (time, len(str(it["id"])), str(it["id"]), it.get("items") or [])
        for it in issue.histories or ()
        if (time := issue.times.moment(it, "created"))
    ]
    return [(time, items) for time, _, _, items in sorted(dated, key=lambda it: it[:3])]


def _before(
    changes: Changes, concerns: Callable[[Json], bool], value: Reader
) -> list[tuple[datetime, Value]]:
    """When the field changed, and from what."""
    found = []
    for time, items in changes:
        # A status can change to itself. One edit of a parent can write two items.
        sides = [(value(item, "from"), value(item, "to")) for item in items if concerns(item)]
        if olds := [old for old, new in sides if old.identity != new.identity]:
            found.append((time, next((old for old in olds if old.identity), olds[0])))
    return found


def _stretches(
    now: Value, before: list[tuple[datetime, Value]], created: datetime | None
) -> list[Stretch]:
    stretches = [Stretch(now, None, None)]
    for time, old in reversed(before):
        if old.identity != stretches[-1].value.identity:
            stretches[-1].start = time
            stretches.append(Stretch(old, None, time))
    first = stretches[-1]  # an import can have history from before the issue's creation
    first.start = min(created, first.end) if created and first.end else created
    return stretches[::-1]


def sprint_issues(issue: WholeIssue, site: SiteContext) -> list[Record]:
    stays = _stays(issue.parent_task or issue, site)
    if issue.parent_task and (created := issue.times.moment(issue.fields, "created")):
        stays = [it for it in stays if not it.end or it.end > created]
        stays = [Stretch(it.value, max(it.start or created, created), it.end) for it in stays]
    rows, earlier = [], list[str]()
    for stay in stays:
        id = f"{issue.id}:{stay.value}:{earlier.count(stay.value)}"
        times = {"added_at": stay.start, "removed_at": stay.end}
        rows.append({"id": id, "sprint_id": stay.value, "issue_id": issue.id} | times)
        earlier.append(stay.value)
    return rows


def _stays(issue: WholeIssue, site: SiteContext) -> list[Stretch]:
    """An item's `from` is the whole list of sprints. Closed ones stay in it."""
    if not (field := site.fields.sprint):
        return []
    # The changelog keeps this name when the field is renamed or translated.
    field = field._replace(names=field.names | {"sprint"})
    now = sprints_of(issue.fields, site.fields)
    created = issue.times.moment(issue.fields, "created")
    inside = {it.id: Stretch(it.id, created, None) for it in now}
    stays = list(inside.values())
    for time, items in reversed(_changes(issue)):
        if not (own := list(filter(field.is_changed_by, items))):
            continue
        before = re.findall(r"\d+", str(own[0].get("from") or ""))
        for id in inside.keys() - before:
            inside.pop(id).start = time
        for id in (id for id in before if id not in inside):
            inside[id] = Stretch(id, created and min(created, time), time)
            stays.append(inside[id])
    return stays[::-1]
