"""The search index, which may hold older versions than the site does."""

from bisect import bisect_left
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from headwater.demo.jira.clauses import TIMES, Clause, Group, Node, Order, select
from headwater.demo.jira.model import Issue

_NEVER = 2**63
_WORTH_KEEPING, _RESULTS_KEPT = 50, 256


class Hits(NamedTuple):
    """The matches are `rows[start:]`, which is too long to copy for each page."""

    rows: list[Issue]
    start: int = 0

    @property
    def total(self) -> int:
        return len(self.rows) - self.start

    def page(self, offset: int, size: int) -> list[Issue]:
        return self.rows[self.start + offset : self.start + offset + size]


class Index:
    def __init__(self) -> None:
        self.versions: dict[int, Issue] = {}  # the issue itself, unless the index lags behind it
        self.hidden: set[int] = set()
        self._shelves: dict[str, dict[int, list[Issue]]] = {}
        self._results: dict[Any, tuple[int, list[Issue]]] = {}

    def put(self, issue: Issue) -> None:
        if issue.archived:
            self.versions.pop(issue.id, None)
        else:
            self.versions[issue.id] = issue
        self.changed()

    def drop(self, id: int) -> None:
        self.versions.pop(id, None)
        self.changed()

    def hide(self, id: int, hidden: bool) -> None:
        (self.hidden.add if hidden else self.hidden.discard)(id)
        self.changed()

    def changed(self) -> None:
        self._shelves.clear()
        self._results.clear()

    def search(self, where: Group, order: Order, projects: frozenset[int]) -> Hits:
        """Asking again from a later time, as keyset paging does, reuses the earlier result."""
        lead = order[0][0] if order and order[0][0] in TIMES and not order[0][1] else ""
        floor = _floor(where, lead)
        key = (_blanked(where, Clause(lead, ">=", floor)), order, projects)
        kept_floor, rows = self._results.get(key, (_NEVER, []))
        if kept_floor <= floor:
            return Hits(rows, bisect_left(rows, floor, key=attrgetter(lead)) if lead else 0)
        rows = [row for row in self._find(where, projects) if row.id not in self.hidden]
        for field, descending in reversed(order):
            # `id` is another name for `key`, so it does not sort by number.
            for path in ("number", "home.key") if field == "id" else (field,):
                rows.sort(key=attrgetter(path), reverse=descending)
        if len(rows) > _WORTH_KEEPING:
            if len(self._results) >= _RESULTS_KEPT:
                del self._results[min(self._results, key=lambda k: len(self._results[k][1]))]
            self._results[key] = floor, rows
        return Hits(rows)

    def _find(self, where: Group, projects: frozenset[int]) -> list[Issue]:
        """Starts from the named issues, or from a span of time in each named project."""
        named = {p.field: p.value for p in where.parts if isinstance(p, Clause) and p.op == "in"}
        if "id" in named:
            rows = [self.versions[id] for id in named["id"] if id in self.versions]
            return select(where, [row for row in rows if row.home.id in projects])
        choice = next((p for p in where.parts if isinstance(p, Group) and _places(p)), None)
        if choice:
            others = [part for part in where.parts if part is not choice]
            found = (self._find(Group.of("and", [p, *others]), projects) for p in choice.parts)
            return list(dict.fromkeys(chain.from_iterable(found)))
        searched = projects & named.get("project", projects)
        bounded = [f for f in TIMES if _floor(where, f) > -_NEVER or _ceiling(where, f) < _NEVER]
        spans = min(
            (self._spans(where, field, searched) for field in bounded or ["updated"]),
            key=lambda spans: sum(stop - start for _, start, stop in spans),
        )
        return select(where, [row for shelf, start, stop in spans for row in shelf[start:stop]])

    def _spans(
        self, where: Group, field: str, projects: frozenset[int]
    ) -> list[tuple[list[Issue], int, int]]:
        time = attrgetter(field)
        if field not in self._shelves:
            shelves = self._shelves[field] = {}
            for row in sorted(self.versions.values(), key=time):
                shelves.setdefault(row.home.id, []).append(row)
        floor, ceiling = _floor(where, field), _ceiling(where, field)
        return [
            (shelf, bisect_left(shelf, floor, key=time), bisect_left(shelf, ceiling, key=time))
            for id in projects
            if (shelf := self._shelves[field].get(id))
        ]


def _places(node: Node) -> bool:
    """Whether it names issues or projects anywhere."""
    if isinstance(node, Clause):
        return node.field in ("id", "project")
    return any(map(_places, node.parts))


def _floor(node: Node, field: str) -> int:
    """No match has an earlier time in the field."""
    if isinstance(node, Clause):
        return int(node.value) if (node.field, node.op) == (field, ">=") else -_NEVER
    floors = [_floor(part, field) for part in node.parts]
    return max(floors, default=-_NEVER) if node.op == "and" else min(floors)


def _ceiling(where: Group, field: str) -> int:
    clauses = (part for part in where.parts if isinstance(part, Clause))
    return min((c.value for c in clauses if (c.field, c.op) == (field, "<")), default=_NEVER)


def _blanked(node: Node, clause: Clause) -> Node:
    if isinstance(node, Clause):
        return node._replace(value=None) if node == clause else node
    return Group(node.op, tuple(_blanked(part, clause) for part in node.parts))
