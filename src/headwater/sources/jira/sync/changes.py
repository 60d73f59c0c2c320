"""Cheap questions to Jira about where it differs from the ledgers. They change nothing."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil

from headwater.errors import RequestError
from headwater.sources.jira.client import listing
from headwater.sources.jira.client.jql import JqlQuery
from headwater.sources.jira.client.listing import IssueVersion
from headwater.sources.jira.client.values import floor_second
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.ledger import CROWD, Ledger, ProjectChanges

PROJECTS_A_QUERY = 50


def groups(ledgers: Sequence[Ledger], least: int = 1) -> list[Sequence[Ledger]]:
    count = min(len(ledgers), max(least, ceil(len(ledgers) / PROJECTS_A_QUERY)))
    return [ledgers[n::count] for n in range(count)]


def since_cursors(coverage: Coverage, ledgers: Sequence[Ledger]) -> dict[Ledger, ProjectChanges]:
    """The issues since each cursor whose `updated` is not the one that was delivered."""
    api, starts = coverage.api, {ledger: window_start(coverage, ledger) for ledger in ledgers}
    found, rows = {ledger: ProjectChanges() for ledger in ledgers}, 0
    asked = [
        max(coverage.since(it), floor_second(min(starts[it], it.rewound_to))) for it in ledgers
    ]
    for id, key, project, updated in _listed(coverage, coverage.query(ledgers, asked), min(asked)):
        rows += 1 if project and updated else CROWD + 1  # it is fetched each time it is listed
        ledger = coverage.ledger_of(project, key) if project or key else ledgers[0]
        if ledger not in found:  # it has moved, and the index does not know yet
            if (holder := coverage.ledgers.holder(id)) in found:
                found[holder].edits[id] = updated
            continue
        changes, delivered = found[ledger], ledger.roster.versions.get(id)
        if updated is None:
            changes.edits[id] = None
            continue
        if updated >= ledger.rewound_to:
            changes.rewound.add(id)
        elif updated >= starts[ledger] and not api.same_time(delivered, updated):
            changes.edits[id] = updated
        changes.latest = max(changes.latest or 0, updated)
    for changes in found.values():
        changes.costly = rows > CROWD
    return found


def window_start(coverage: Coverage, ledger: Ledger) -> int:
    return ledger.window_start(
        coverage.api.began,
        coverage.lookback,
        sweep=coverage.sweep_is_due(ledger),
        reconciles=coverage.reconciles,
    )


def _listed(coverage: Coverage, query: JqlQuery, start: int) -> Iterator[IssueVersion]:
    try:
        yield from listing.changes(coverage.api, query, start)
    except RequestError as error:
        if error.status != 500:
            raise
        # One issue can fail each search that shows its fields. Its ID alone can still be listed.
        ids = listing.ids(coverage.api, listing.between(query, start)).ids
        fetcher, left = coverage.fetcher(also=ids), iter(ids)
        while some := list(islice(left, 100)):
            fetched = fetcher.fetch(some, ["project", "updated"])
            yield from (
                IssueVersion(it.id, it.key, it.project, it.updated)
                for it, _ in fetched.found.values()
            )
            yield from (IssueVersion(id, None, None, None) for id in fetched.unreadable)


def miscounted(
    coverage: Coverage, ledgers: Sequence[Ledger], expected: dict[Ledger, int]
) -> dict[Ledger, int]:
    """By how much Jira's count exceeds the expected one, where it differs. It halves its way in."""
    excess = coverage.api.count(coverage.query(ledgers).jql) - sum(
        map(expected.__getitem__, ledgers)
    )
    if excess == 0 or len(ledgers) == 1:
        return {ledgers[0]: excess} if excess else {}
    first, second = ledgers[::2], ledgers[1::2]
    return miscounted(coverage, first, expected) | miscounted(coverage, second, expected)
