"""Cheap questions to Jira about where it differs from the ledgers. They change nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from pyroaring import BitMap64

from headwater.sources.jira import listing
from headwater.sources.jira.ledger import DAY, Ledger
from headwater.sources.jira.scope import Scope
from headwater.sources.jira.selection import floor_second

PROJECTS_A_QUERY = 50


@dataclass
class Changes:
    differing: BitMap64 = field(default_factory=BitMap64)
    rewound: BitMap64 = field(default_factory=BitMap64)
    latest: int | None = None


def groups(ledgers: Sequence[Ledger], least: int = 1) -> list[Sequence[Ledger]]:
    count = min(len(ledgers), max(least, ceil(len(ledgers) / PROJECTS_A_QUERY)))
    return [ledgers[n::count] for n in range(count)]


def sweep_is_due(scope: Scope, ledger: Ledger) -> bool:
    """The daily one waits for the end of a first load, which it would only hold up."""
    if (swept := ledger.entry.swept_at) is None:
        return False
    return scope.sweep or (abs(scope.api.began - swept) >= DAY and not ledger.loading)


def changes(scope: Scope, ledgers: Sequence[Ledger]) -> dict[Ledger, Changes]:
    """The issues since each cursor whose `updated` is not the one that was delivered."""
    starts = {ledger: _start(scope, ledger) for ledger in ledgers}
    found = {ledger: Changes() for ledger in ledgers}
    asked = [max(scope.since(it), floor_second(min(starts[it], _redo(it)))) for it in ledgers]
    for id, project, updated in listing.changes(scope.api, scope.jql(ledgers, asked), min(asked)):
        ledger = scope.active.get(project)
        if ledger not in found:  # it has moved, and the index does not know yet
            if (holder := scope.ledgers.holder(id)) in found:
                found[holder].differing.add(id)
            continue
        if updated >= _redo(ledger):
            found[ledger].rewound.add(id)
        elif updated >= starts[ledger] and ledger.versions.get(id) != updated:
            found[ledger].differing.add(id)
        found[ledger].latest = max(found[ledger].latest or 0, updated)
    return found


def _start(scope: Scope, ledger: Ledger) -> int:
    """A sweep goes back a day before the last one, since the index can lag by hours."""
    entry = ledger.entry
    start = min(entry.listed_to or 0, scope.api.began) - scope.lookback
    if entry.swept_at and sweep_is_due(scope, ledger):
        start = min(start, entry.swept_at - DAY)
    start = max(floor_second(start), entry.horizon)
    return min(start, entry.blind_from) if entry.blind_from and scope.reconciles else start


def _redo(ledger: Ledger) -> int:
    return 2**63 if ledger.entry.redo_from is None else ledger.entry.redo_from


def miscounted(
    scope: Scope, ledgers: Sequence[Ledger], expected: dict[Ledger, int]
) -> dict[Ledger, int]:
    """By how much Jira's count exceeds the expected one, where it differs. It halves its way in."""
    excess = scope.api.count(scope.jql(ledgers)) - sum(expected[ledger] for ledger in ledgers)
    if excess == 0 or len(ledgers) == 1:
        return {ledgers[0]: excess} if excess else {}
    first, second = ledgers[::2], ledgers[1::2]
    return miscounted(scope, first, expected) | miscounted(scope, second, expected)
