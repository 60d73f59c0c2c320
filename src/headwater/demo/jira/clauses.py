"""A parsed query, and the issues that match it."""

import operator
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from headwater.demo.jira.model import Issue
from headwater.support import moments

TIMES = ("updated", "created")
TEXTS = ("text", "summary", "description", "comment")
Order = tuple[tuple[str, bool], ...]  # each field, and whether it descends

_COMPARE = {">=": operator.ge, "<": operator.lt, ">": operator.gt, "<=": operator.le}
_OPPOSITES = {"in": "not in", ">=": "<", ">": "<=", "~": "!~", "and": "or"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_SINGLE: dict[str, Callable[[Issue], Any]] = {
    "project": attrgetter("home.id"),
    "status": attrgetter("state.id"),
    "statuscategory": attrgetter("state.category"),
    "parent": lambda i: i.parent and i.parent.id,
    "epic": lambda i: i.epic and i.epic.id,
    "flagged": lambda i: i.flagged or None,
    "due": lambda i: _midnight(i.due),
    "comment": lambda i: " ".join(str(each.text) for each in i.comments) or None,
    "text": lambda i: f"{i.summary} {i.description or ''} {_SINGLE['comment'](i) or ''}",
}
_SEVERAL: dict[str, Callable[[Issue], list[Any]]] = {
    "labels": attrgetter("labels"),
    "component": lambda i: [each.id for each in i.components],
    "fixversion": lambda i: [each.id for each in i.fix_versions],
    "affectedversion": lambda i: [each.id for each in i.affects_versions],
    "sprint": lambda i: [each.id for each in i.sprints],
}


class Clause(NamedTuple):
    field: str
    op: str  # `in` or `not in` a frozenset; `~` or `!~` one of words; a comparison with a number
    value: Any


class Group(NamedTuple):
    op: str  # and, or
    parts: tuple["Node", ...]

    @staticmethod
    def of(op: str, parts: Iterable["Node"]) -> "Group":
        flat = (p.parts if isinstance(p, Group) and p.op == op else (p,) for p in parts)
        return Group(op, tuple(chain.from_iterable(flat)))


Node = Clause | Group
NOTHING = Clause("id", "in", frozenset())  # stands for a clause on an unknown field


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def negated(node: Node) -> Node:
    """Jira turns each clause round, so `NOT a = b` passes over empty fields as `a != b` does."""
    if isinstance(node, Clause):
        return node if node is NOTHING else node._replace(op=_OPPOSITES[node.op])
    return Group.of(_OPPOSITES[node.op], map(negated, node.parts))


def select(node: Node, rows: list[Issue]) -> list[Issue]:
    if isinstance(node, Group):
        if node.op == "or":
            return list(dict.fromkeys(chain.from_iterable(select(p, rows) for p in node.parts)))
        for part in node.parts:
            rows = select(part, rows)
        return rows
    get, value, wanted = _reader(node.field), node.value, node.op in ("in", "~")
    if compare := _COMPARE.get(node.op):
        return [row for row in rows if (held := get(row)) is not None and compare(held, value)]
    if "~" in node.op:
        return [r for r in rows if (held := get(r)) and value.issubset(words(str(held))) == wanted]
    if not wanted:
        value |= {None}  # `!=` and `not in` pass over empty fields
    if node.field in _SEVERAL or node.field.startswith("customfield_"):
        return [row for row in rows if value.isdisjoint(_members(get(row))) != wanted]
    return [row for row in rows if (get(row) in value) == wanted]


def _reader(field: str) -> Callable[[Issue], Any]:
    if field.startswith("customfield_"):
        return lambda issue: issue.custom.get(field)
    return _SEVERAL.get(field) or _SINGLE.get(field) or attrgetter(field)


def _members(held: Any) -> list[Any]:
    members = held if isinstance(held, list) else [held]
    return [it.get("value") if isinstance(it, dict) else it for it in members] or [None]


def _midnight(day: str | None) -> int | None:
    with suppress(ValueError):
        return moments.to_millis(datetime.fromisoformat(f"{day}T00:00Z"))
    return None
