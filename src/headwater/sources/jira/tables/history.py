"""The table `field_history`, and the reading of a changelog that `sprint_issues` shares.

An issue's first values have no item in its changelog, and imports and migrations change values
without one. Only the current value is sure, so both tables are worked out backwards from it: before
each change, the value was that change's `from`. A change's `to` counts only where the field was
later cleared with no item, because the value would otherwise be missing from the past too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec import Struct

from headwater.contracts import Record
from headwater.sources.jira.client.values import Json, part
from headwater.sources.jira.tables import field_values
from headwater.sources.jira.tables.cells import text_id
from headwater.sources.jira.tables.field_values import NO_VALUE, Value
from headwater.sources.jira.tables.fields import (
    BUILTIN,
    FOLLOWED,
    SiteContext,
    SiteField,
    SiteFields,
    WholeIssue,
    issue_key,
)
from headwater.sources.jira.tables.issue_rows import parent_of
from headwater.sources.jira.tables.mentions import ABSENT, ONLY_ITS_ID

_LISTS = {"status": "statuses", "priority": "priorities", "issuetype": "issue_types"}
_LISTS |= {"resolution": "resolutions"}


class Transition(Struct, frozen=True):
    time: datetime
    old: Value
    new: Value


class Period(NamedTuple):
    start: datetime
    end: datetime


ALWAYS = Period(datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC))


class Stretch(Struct):
    value: Value
    start: datetime | None
    end: datetime | None
    vanished: bool = False  # no item says that it ended

    @property
    def period(self) -> Period:
        return Period(self.start or ALWAYS.start, self.end or ALWAYS.end)


def needed_fields(site: SiteFields) -> list[str]:
    """The IDs of those that `field_history` reads."""
    others = [*site.points, *site.history.values(), *filter(None, [site.epic])]
    ids = (id for it in others for id in (it.id, *it.namesakes))
    return ["created", "parent", *FOLLOWED.values(), *ids]


def field_history(issue: WholeIssue, site: SiteContext) -> list[Record]:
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
        for name, stretches in _followed(Changelog(issue, site), site.fields)
        for number, stretch in enumerate(stretches)
    ]


def _followed(log: "Changelog", site: SiteFields) -> Iterator[tuple[str, list[Stretch]]]:
    for name, id in FOLLOWED.items():
        yield name, log.stretches(BUILTIN[id])
    yield "parent", log.parents()
    if site.points:
        yield "story_points", log.stretches(log.in_use(site.points))
    for name, field in site.history.items():
        yield name, log.stretches(field)


# ---- What one issue's changelog says of each field.


class LoggedEdit(Struct, frozen=True):
    """One item. It has the field's whole set of values, or else the one that came or went."""

    time: datetime
    old: list[Value]
    new: list[Value]


class Changelog:
    def __init__(self, issue: WholeIssue, site: SiteContext) -> None:
        self._issue, self._site, times = issue, site, issue.times
        self._created = times.moment(issue.fields, "created")
        dated = [
            (time, len(str(it["id"])), str(it["id"]), it.get("items") or [])
            for it in issue.histories or ()
            if (time := times.moment(it, "created"))
        ]
        self._histories: list[tuple[datetime, list[Json]]] = [
            (time, items) for time, _, _, items in sorted(dated, key=lambda it: it[:3])
        ]
        self._items = [(time, item) for time, items in self._histories for item in items]

    def in_use(self, candidates: Sequence[SiteField]) -> SiteField:
        """The one that this issue has a value in, or else the last that it had one in."""
        filled = (it for it in candidates if self._issue.fields.get(it.id) is not None)
        items = (item for _, item in reversed(self._items))
        changed = (it for item in items for it in candidates if it.is_changed_by(item))
        return next(filled, None) or next(changed, None) or candidates[0]

    def stretches(self, field: SiteField) -> list[Stretch]:
        """The oldest first. A field with many values has none for a time without any."""
        now, edits = self._read(field)
        if field.many:
            return self._of_each_value(now, edits, whole=field.custom or field.type == "string")
        return self._spans(_only(now), _transitions(edits))

    def stretches_in(self, period: Period, field: SiteField) -> list[Stretch]:
        """By the items of that period alone, for a field whose items have its whole set of values.

        The current value says nothing of a period that is over, so there the last item decides.
        """
        now, edits = self._read(field)
        edits = [it for it in edits if period.start <= it.time <= period.end]
        if period.end == ALWAYS.end:
            return self._of_each_value(now, edits, whole=True)
        stays = self._of_each_value(edits[-1].new if edits else [], edits, whole=True)
        return [it if it.end else Stretch(it.value, it.start, None, vanished=True) for it in stays]

    def ends_in_current_value(self, field: SiteField) -> bool | None:
        """For a field with one value. None if the changelog has no change of it."""
        now, edits = self._read(field)
        moves = _in_order(_transitions(edits), _only(now))
        return moves[-1].new.identity == _only(now).identity if moves else None

    def _read(self, field: SiteField) -> tuple[list[Value], list[LoggedEdit]]:
        now = field_values.current(self._issue, field)
        edits = self._edits(field, now)
        return self._with_ids(field, now, edits) if edits else (now, edits)

    def periods_as_subtask(self) -> list[Period]:
        """The oldest first. An issue that was created as one has been one from the start."""
        is_subtask = bool(part(self._issue.fields, "issuetype", "subtask"))
        if not self._may_be_converted(is_subtask):
            return [ALWAYS] if is_subtask else []
        types, periods = self.stretches(BUILTIN["issuetype"]), list[Period]()
        for type in reversed(types):
            if type.end:
                is_subtask = self._was_subtask(type, is_subtask)
            if is_subtask:
                start, end = type.period
                end = periods.pop().end if periods and periods[-1].start == end else end
                periods.append(Period(ALWAYS.start if type is types[0] else start, end))
        return periods[::-1]

    def _may_be_converted(self, is_subtask: bool) -> bool:
        """Most changes of type are no conversion, and need no list of types to show that."""
        items, sprint = [item for _, item in self._items], self._site.fields.sprint
        if not any(map(BUILTIN["issuetype"].is_changed_by, items)):
            return False
        moves = list(filter(self._is_about_parent, items))
        if is_subtask:
            return bool(moves or (sprint and any(map(sprint.is_changed_by, items))))
        return any(_parent(it, "from").identity for it in moves)

    def _was_subtask(self, type: Stretch, was_one_next: bool) -> bool:
        """For a type that Jira no longer lists, it goes by the parent that the issue then left."""
        moves = [it for time, it in self._items if time == type.end and self._is_about_parent(it)]
        left = [it for it in moves if _parent(it, "from").identity]
        guess = bool(left) and not any(map(self._is_about_epic, left)) if moves else was_one_next
        listed = self._site.is_subtask_type(type.value.id or "")
        if listed is None or listed == guess:
            return guess
        self._issue.looked_up[f"+types:{type.value.id}"] = ONLY_ITS_ID
        return listed

    def parents(self) -> list[Stretch]:
        moves = [
            Transition(it.time, self._with_id(it.old), self._with_id(it.new))
            for it in self._parent_moves()
        ]
        return self._spans(Value(*parent_of(self._issue.fields, self._site)), moves)

    def parent_keys(self) -> set[str]:
        """Those that `parents` must look up."""
        sides = (side for it in self._parent_moves() for side in (it.old, it.new))
        return {it.shown for it in sides if it.shown and not it.id}

    def _parent_moves(self) -> Iterator[Transition]:
        """One edit can write two items: the same change twice, or from an epic and to a task."""
        for time, items in self._histories:
            own = filter(self._is_about_parent, items)
            sides = [(_parent(it, "from"), _parent(it, "to")) for it in own]
            if sides := [(old, new) for old, new in sides if old.identity != new.identity]:
                old, new = (max(it, key=_completeness) for it in zip(*sides, strict=True))
                yield Transition(time, old, new)

    def _is_about_epic(self, item: Json) -> bool:
        name, epic = str(item.get("field")).casefold(), self._site.fields.epic
        return name == "epic link" or bool(epic and epic.is_changed_by(item))

    def _is_about_parent(self, item: Json) -> bool:
        name, fields = str(item.get("field")).casefold(), self._site.fields
        if self._is_about_epic(item):
            return True
        if item.get("fieldId"):
            return bool(item["fieldId"] == "parent")
        if name == "parent issue":  # Jira calls a sub-task's move a change of a custom field
            is_subtask = part(self._issue.fields, "issuetype", "subtask")
            return bool(is_subtask or not fields.has_name(name))
        return name in ("issueparentassociation", "parent") and item.get("fieldtype") != "custom"

    def _with_id(self, parent: Value) -> Value:
        """A key leads to no ID while its issue is deleted or hidden."""
        if parent.id or not parent.shown:
            return parent
        id = self._site.issue_id(parent.shown)
        self._issue.looked_up.setdefault(
            f"+parents:{id or parent.shown}", ONLY_ITS_ID if id else ABSENT
        )
        return Value(id, parent.shown)

    def _edits(self, field: SiteField, now: list[Value]) -> list[LoggedEdit]:
        """Data Center's items have only the name that the field had on the day.

        That may be a name which no field has now, or which another of the issue's fields shares.
        Such an item is this field's if it set the value that this field had next.
        """
        guesses = field.custom and not self._site.cloud
        is_shared = guesses and any(map(self._issue.fields.get, field.namesakes))
        items = [
            (time, item, is_named and not is_shared)
            for time, item in self._items
            if (is_named := field.is_changed_by(item)) or (guesses and self._has_lost_name(item))
        ]
        if not items:
            return []
        names = {it.id: it.shown for it in now if it.id}

        def read(time: datetime, item: Json) -> LoggedEdit:
            old, new = (
                field_values.logged(item, side, field, self._site, names) for side in ("from", "to")
            )
            names.update((it.id, it.shown) for it in (*old, *new) if it.id and it.shown)
            return LoggedEdit(time, old, new)

        edits = [read(time, item) for time, item, _ in items]
        if field.many:  # once more, with the names that only later items have shown
            edits = [read(time, item) for time, item, _ in items]
        if all(is_sure for _, _, is_sure in items):
            return edits
        sure = [edit for edit, (_, _, is_sure) in zip(edits, items, strict=True) if is_sure]
        own, former_names, following = [], set[str](), now
        for edit, (_, item, is_sure) in zip(reversed(edits), reversed(items), strict=True):
            name = str(item.get("field")).casefold()
            if is_sure:
                sure.pop()
            elif name in field.names:
                is_sure = _are_same(edit.new, following)
            elif name in former_names:
                is_sure = True
            elif following and _are_same(edit.new, following):
                is_explained = bool(sure) and _are_same(sure[-1].new, following)
                is_sure = not (is_explained or (following is now and self._has_twin(field)))
                former_names |= {name} if is_sure else set()
            if is_sure:
                own.append(edit)
                following = edit.old
        return own[::-1]

    def _has_lost_name(self, item: Json) -> bool:
        """Whether the item is of a custom field that has been renamed or deleted since."""
        if item.get("fieldtype") != "custom" or item.get("fieldId"):
            return False
        return not self._site.fields.has_name(str(item.get("field")).casefold())

    def _has_twin(self, field: SiteField) -> bool:
        """Whether another custom field of the issue has the same value."""
        fields = self._issue.fields
        others = (id for id in fields if id != field.id and id.startswith("customfield_"))
        return any(fields[id] == fields[field.id] for id in others)

    def _with_ids(
        self, field: SiteField, now: list[Value], edits: list[LoggedEdit]
    ) -> tuple[list[Value], list[LoggedEdit]]:
        """An import can write items with names and no IDs. Other items or a list have those."""
        values = [*(it for edit in edits for it in (*edit.old, *edit.new)), *now]
        if not (bare := {str(it.shown) for it in values if not it.id}):
            return now, edits
        ids: dict[str | None, str | None] = {it.shown: it.id for it in values if it.id}
        if field.id in _LISTS and (unknown := bare - ids.keys()):
            listed = self._site.listed(_LISTS[field.id])
            ids |= {name: _id_called(name, listed) for name in unknown}

        def filled(values: list[Value]) -> list[Value]:
            return [Value(it.id or ids.get(it.shown), it.shown) for it in values]

        return filled(now), [LoggedEdit(it.time, filled(it.old), filled(it.new)) for it in edits]

    def _of_each_value(
        self, now: list[Value], edits: list[LoggedEdit], *, whole: bool
    ) -> list[Stretch]:
        """Each value has a history of its own, in which it is there or not.

        If the items have the `whole` set, each item says that of every value.
        """
        held = {it.identity: it for it in now}
        sides = [
            (edit.time, {it.identity: it for it in edit.old}, {it.identity: it for it in edit.new})
            for edit in edits
        ]
        stays = []
        for key in sorted({*held, *(it for _, old, new in sides for it in (*old, *new))}, key=str):
            moves = [
                Transition(time, old.get(key, NO_VALUE), new.get(key, NO_VALUE))
                for time, old, new in sides
                if whole or key in old or key in new
            ]
            stays += [it for it in self._spans(held.get(key, NO_VALUE), moves) if it.value.identity]
        return sorted(stays, key=lambda it: it.start.timestamp() if it.start else 0)

    def _spans(self, now: Value, moves: list[Transition]) -> list[Stretch]:
        if not moves:
            return [Stretch(now, self._created, None)]
        moves = _in_order(moves, now)
        # An import can have history from before the issue's creation.
        start = self._created and min(self._created, moves[0].time)
        spans = [Stretch(moves[0].old, start, moves[0].time)]
        for move, (end, value) in zip(
            moves, [*((it.time, it.old) for it in moves[1:]), (None, now)], strict=True
        ):
            if value.identity or not move.new.identity:
                spans.append(Stretch(value, move.time, end))
                continue
            cleared = end or max(move.time, self._updated() or move.time)
            spans.append(Stretch(move.new, move.time, cleared, vanished=True))
            spans += [] if end else [Stretch(now, cleared, None)]
        merged = spans[:1]
        for span in spans[1:]:
            if span.value.identity == merged[-1].value.identity:
                span.start = merged.pop().start
            merged.append(span)
        return merged

    def _updated(self) -> datetime | None:
        """Data Center gives it with milliseconds or without, depending on the request."""
        updated = self._issue.times.moment(self._issue.fields, "updated")
        return updated if self._site.cloud or not updated else updated.replace(microsecond=0)


def _only(values: list[Value]) -> Value:
    return values[0] if values else NO_VALUE


def _transitions(edits: list[LoggedEdit]) -> list[Transition]:
    """Of a field with one value. A status can change to itself."""
    moves = (Transition(it.time, _only(it.old), _only(it.new)) for it in edits)
    return [it for it in moves if it.old.identity != it.new.identity]


def _parent(item: Json, side: str) -> Value:
    id, key = text_id(item.get(side) or None), item.get(f"{side}String") or None
    if id and id.isdecimal():
        return Value(id, key)
    return Value(None, issue_key(id) or issue_key(key))  # some items have only the key


def _completeness(value: Value) -> tuple[bool, bool]:
    return bool(value.id), bool(value.shown)


def _are_same(some: list[Value], others: list[Value]) -> bool:
    return {it.identity for it in some} == {it.identity for it in others}


def _id_called(name: str, listed: Sequence[Json]) -> str | None:
    """Statuses of one name stand in for each other, if they are of one category."""
    found = [it for it in listed if name in (it.get("name"), it.get("untranslatedName"))]
    categories = {part(it, "statusCategory", "key") for it in found}
    return min(str(it["id"]) for it in found) if len(categories) == 1 else None


# ---- Orders the changes of one instant. An import can number them in any order.


def _in_order(moves: list[Transition], now: Value) -> list[Transition]:
    backwards: list[Transition] = []
    for _, group in groupby(reversed(moves), key=lambda it: it.time):
        tied = list(group)[::-1]
        if len(tied) > 1:
            following = backwards[-1].old if backwards else now
            ends = dict.fromkeys(it.identity for it in [following, *(it.new for it in tied[::-1])])
            tied = next(filter(None, (_chain(tied, end) for end in ends)), tied)
        backwards += reversed(tied)
    return backwards[::-1]


def _chain(moves: list[Transition], end: str | None) -> list[Transition] | None:
    """All of them, so that each begins where the previous one ended. None if there is no such way.

    This is Hierholzer's algorithm, backwards from `end`. It keeps an order that is a chain already.
    """
    leading_to = defaultdict(list)
    for move in moves:
        leading_to[move.new.identity].append(move)
    chain: list[Transition] = []
    trail: list[Transition] = []
    while (options := leading_to[trail[-1].old.identity if trail else end]) or trail:
        if options:
            trail.append(options.pop())
        else:
            chain.append(trail.pop())
    is_linked = all(a.new.identity == b.old.identity for a, b in pairwise(chain))
    return chain if is_linked and len(chain) == len(moves) else None
