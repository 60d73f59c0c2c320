"""Compares the output table with Jira, by ID and `updated`."""

from collections import defaultdict, deque
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pyroaring import BitMap64

from headwater.contracts import Differences, Filter, Record, Table
from headwater.sources.batches import fan_out, gather
from headwater.sources.jira import listing
from headwater.sources.jira.api import millis
from headwater.sources.jira.datasets import Dataset, Issues, live_rows, project_of
from headwater.sources.jira.fetching import Fetcher
from headwater.sources.jira.ledger import Ledger
from headwater.sources.jira.scope import Scope
from headwater.sources.jira.selection import Facts
from headwater.sources.jira.sync import Batch, batches, force
from headwater.support import moments
from headwater.support.values import dig

Rows = tuple[tuple[str, int], ...]  # each row's ID, and a hash of its issue key and `updated`


class Verification:
    """Every issue on either side is read directly, so that a lagging index raises no alarm."""

    def __init__(self, scope: Scope, dataset: Dataset, table: Table, through: Filter) -> None:
        self._scope, self._dataset, self._table, self._through = scope, dataset, table, through
        self._fetcher = Fetcher(scope.api, scope.is_stale)
        self._rows: dict[int, Rows] = {}
        self._found = Differences()
        self._listed = BitMap64()

    def run(self) -> Differences:
        scope, api = self._scope, self._scope.api
        active = list(scope.active.values())
        lists = gather(active, lambda it: listing.ids(api, scope.jql([it])), api.width, api.context)
        for listed in lists:
            self._listed |= listed
        in_table, wanted, taken = self._read_table(), [], BitMap64()
        for ledger, listed in zip(active, lists, strict=True):
            wanted.append((ledger, (listed | (in_table[ledger] - self._listed)) - taken))
            taken |= listed
        deque(fan_out(batches(wanted), self._load, self._compare, api.width, api.context), maxlen=0)
        api.check_signed_in()
        return self._found

    def _read_table(self) -> dict[Ledger | None, BitMap64]:
        columns, scope = self._dataset.columns, self._scope
        rows: dict[int, list[tuple[str, int]]] = defaultdict(list)
        by_project: dict[str | None, BitMap64] = defaultdict(BitMap64)
        paths = (columns.issue_id, columns.id, columns.issue_key, columns.updated)
        for issue, id, key, updated in live_rows(self._table, *paths):
            rows[issue].append((str(id), _version(key, updated)))
            by_project[project_of(key)].add(issue)
            if updated is None:
                name = ".".join(columns.updated)
                scope.api.context.warn(f"Rows without {name} are compared by ID alone.")
        self._rows = {issue: tuple(rows.pop(issue)) for issue in list(rows)}
        by_ledger: dict[Ledger | None, BitMap64] = defaultdict(BitMap64)
        if keyless := by_project.get(None):  # a filter took their keys, so ask the ledgers
            for ledger in scope.ledgers:
                by_ledger[ledger] = keyless & ledger.held
                keyless -= ledger.held
        for key, issues in by_project.items():
            by_ledger[scope.ledger_of_rows(key)] |= issues
        return by_ledger

    def _load(self, batch: Batch) -> dict[int, tuple[Facts, list[Record]] | None]:
        """What should be in the table, for each issue that is not plainly right already."""
        ids: Sequence[int] = [id for _, id in batch]
        if isinstance(self._dataset, Issues):
            light = self._fetcher.fetch(ids, self._scope.selection.fields)
            ids = [id for id in ids if id not in light or not self._is_right(light[id][0])]
        whole = self._dataset.load(self._fetcher, ids) if ids else {}
        return {id: whole.get(id) for id in ids}

    def _home(self, facts: Facts) -> Ledger | None:
        return self._scope.home(facts, listed=facts.id in self._listed)

    def _is_right(self, facts: Facts) -> bool:
        row = (str(facts.id), _version(facts.key, facts.updated))
        return self._home(facts) is not None and self._rows.get(facts.id) == (row,)

    def _compare(self, batch: Batch, loaded: dict[int, tuple[Facts, list[Record]] | None]) -> None:
        found, columns = self._found, self._dataset.columns
        for ledger, id in batch:
            have = dict(self._rows.get(id, ()))
            found.checked += len(have)
            if id not in loaded:
                continue
            facts, rows = loaded[id] or (None, [])
            home = facts and self._home(facts)
            want = {
                row["id"]: _version(_at(row, columns.issue_key), _at(row, columns.updated))
                for row in (self._through(rows) if home else ())
                if isinstance(row, dict)
            }
            missing = [key for key in want if key not in have]
            stale = [key for key in want if have.get(key, want[key]) != want[key]]
            surplus = [key for key in have if key not in want and self._scope.reconciles]
            name = f" ({facts.key})" if facts else ""
            for key in missing:
                found.add("missing", key + name)
            for key in stale:
                found.add("stale", key + name)
            for key in surplus:
                found.add("surplus", key + name)
            if missing or stale or surplus:
                self._mend(home or ledger, id, list(have))

    def _mend(self, ledger: Ledger, id: int, live: list[str]) -> None:
        self._scope.ledgers.assume_held(ledger, BitMap64([id]))
        self._dataset.adopt(id, live)
        force(ledger, BitMap64([id]), self._dataset)


def _at(row: Record, path: tuple[str, ...]) -> Any:
    value = dig(row, ".".join(path))
    return value if isinstance(value, str | int | datetime) else None


def _version(key: object, updated: Any) -> int:
    if isinstance(updated, datetime):
        updated = moments.to_millis(updated)
    elif updated is not None:
        try:
            updated = millis(updated)
        except (ValueError, TypeError):
            updated = str(updated)
    return hash((key, updated))
