"""Compares the tables that follow issues with Jira, and notes what a run must do to mend them.

Every issue on either side is read directly, so that a lagging index raises no alarm. Rows are
compared by ID and by their dataset's `version`, so that neither does a renamed status.
"""

import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from datetime import datetime
from itertools import chain
from typing import Any

from pyroaring import BitMap64

from headwater.contracts import GONE, LEFT_FILTER, Differences, Record
from headwater.sources.batches import gather
from headwater.sources.jira.client import listing, metadata
from headwater.sources.jira.client.values import Facts, millis_or_none, project_key_of
from headwater.sources.jira.sync.audit import answering_for, live_rows
from headwater.sources.jira.sync.confirm_missing import outside_jql
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.delivered_rows import ISSUES, LINKS, DeliveredRows, IssueRows
from headwater.sources.jira.sync.digests import UNKNOWN
from headwater.sources.jira.sync.fetch_issues import (
    Batch,
    FetchResult,
    IssueFetcher,
    batches,
    ids_of,
)
from headwater.sources.jira.sync.ledger import Ledger
from headwater.sources.jira.sync.readback import Readback
from headwater.support import moments
from headwater.support.values import MISSING, dig

_DATED = (ISSUES, "comments", "worklogs", "changelog")
_TIMES = ("_at", "updated", "created")
_SCHEMA = """
PRAGMA journal_mode = OFF; BEGIN;
CREATE TABLE live (dataset, id, key, issue, other_issue, version, PRIMARY KEY (dataset, id))
"""


class Verification:
    """The live rows wait in a temporary database, so memory stays flat. Each is struck off when
    its issue turns out to have it, and those that remain are surplus."""

    def __init__(
        self,
        coverage: Coverage,
        delivered: DeliveredRows,
        issue_fetcher: IssueFetcher,
        tables: Mapping[str, Readback],
        found: Differences,
        name: Callable[[str, str], str],
    ) -> None:
        self._coverage, self._delivered, self._issue_fetcher, self._api = (
            coverage,
            delivered,
            issue_fetcher,
            coverage.api,
        )
        self._tables = {table: tables[table] for table in delivered.datasets if table in tables}
        self._found, self._name = found, name
        self._in_tables: dict[Ledger | None, BitMap64] = defaultdict(BitMap64)
        self._listed, self._outside_jql = BitMap64(), BitMap64()
        self._examined = BitMap64()  # issues whose word on their rows is had
        self._unchecked: dict[str, BitMap64] = defaultdict(BitMap64)  # issues, by table
        self._kept_out = BitMap64()  # issues that Jira has, and a filter of either kind stops
        self._links = set[str]()  # those that one end has shown

    def run(self) -> None:
        with closing(sqlite3.connect("", isolation_level=None)) as self._db:
            self._db.executescript(_SCHEMA)
            for table in self._tables:
                self._read(table)
            wanted = self._less_those_plainly_right(self._wanted())
            fetcher = self._coverage.fetcher(also=self._listed)
            deque(
                self._issue_fetcher.fetch(batches(wanted, by_id=True), self._compare, fetcher),
                maxlen=0,
            )
            self._api.check_signed_in()
            for table in self._tables if self._coverage.reconciles else ():
                self._note_surplus(table)

    def _read(self, table: str) -> None:
        dataset, held = self._delivered.datasets[table], self._coverage.ledgers.held()
        by_project: dict[str | None, BitMap64] = defaultdict(BitMap64)

        def rows() -> Iterable[tuple[Any, ...]]:
            for row in live_rows(dataset, self._tables[table].table, versions=True):
                for issue in (owners := answering_for(self._coverage, dataset, row, held)):
                    by_project[project_key_of(row.owners[issue])].add(issue)
                if not owners:  # a link between projects that are not selected
                    self._unchecked[table].update(row.owners)
                if all(cell is None for cell in row.version[1:]) and table in _DATED:
                    column = ".".join(dataset.version[-1])
                    self._api.context.warn(f"Rows without {column} are compared by ID alone.")
                key = next(iter(row.owners.values()), None) if table != ISSUES else None
                ends = [*row.owners, None, None][:2]
                yield table, row.id, key and str(key), *ends, self._version(table, row.version)

        insert = "INSERT OR IGNORE INTO live VALUES (?, ?, ?, ?, ?, ?)"
        self._found.checked += self._db.executemany(insert, rows()).rowcount
        for key, issues in by_project.items():
            if strays := issues - held:
                self._in_tables[self._coverage.ledger_of_rows(key)] |= strays

    def _wanted(self) -> list[tuple[Ledger, BitMap64]]:
        coverage, api, active = self._coverage, self._api, list(self._coverage.active.values())
        if coverage.selection.own_jql:
            metadata.check_jql(api, coverage.selection.own_jql)
        lists = gather(
            active, lambda it: listing.ids(api, coverage.query([it])), api.width, api.context
        )
        self._listed.update(*(listed.ids for listed in lists))
        wanted = []
        for ledger, listed in zip(active, lists, strict=True):
            others = (self._in_tables[ledger] | ledger.roster.held) - self._listed
            wanted.append((ledger, (listed.ids | others) - self._examined))
            self._examined |= wanted[-1][1]
        return wanted

    def _less_those_plainly_right(
        self, wanted: list[tuple[Ledger, BitMap64]]
    ) -> list[tuple[Ledger, BitMap64]]:
        """With `issues` alone, few need be read whole. This also tests the unlisted by `jql`."""
        coverage, right, alone = (
            self._coverage,
            BitMap64(),
            list(self._delivered.datasets) == [ISSUES],
        )
        fetcher = coverage.fetcher(also=self._listed)

        def look(batch: Batch) -> tuple[list[Facts], BitMap64]:
            found = fetcher.fetch(ids_of(batch), coverage.selection.fields).found
            issues = [facts for facts, _ in found.values()]
            return issues, outside_jql(coverage, [it for it in issues if it.id not in self._listed])

        def note(_: Batch, seen: tuple[list[Facts], BitMap64]) -> None:
            self._outside_jql |= seen[1]
            for it in seen[0] if alone else ():
                version = self._version(ISSUES, [it.key, it.updated])
                if self._home(it) and self._strike(ISSUES, str(it.id), only=version):
                    right.add(it.id)

        if alone or coverage.selection.own_jql:
            some = [(it, ids if alone else ids - self._listed) for it, ids in wanted]
            deque(self._issue_fetcher.each(batches(some), look, note), maxlen=0)
        return [(ledger, ids - right) for ledger, ids in wanted]

    def _home(self, facts: Facts) -> Ledger | None:
        if facts.id in self._outside_jql:
            return None
        coverage = self._coverage
        ledger = coverage.ledger_of(facts.project, facts.key)
        if ledger and facts.id in self._in_tables[ledger]:
            facts = facts._replace(updated=None)  # `updatedFrom` puts no row out
        return coverage.home(facts, listed=facts.id in self._listed)

    def _compare(self, batch: Batch, answer: FetchResult) -> None:
        for ledger in answer.lost:
            self._examined -= ledger.roster.held | self._in_tables[ledger]
            self._coverage.lose(ledger)
        for ledger, id in batch:
            issue = answer.reading.issues.get(id)
            if reason := answer.reading.unreadable.get(id) or (issue and issue.trouble):
                self._api.context.warn(f"The issue {id} was not checked in full. {reason}.")
            if id in answer.reading.unreadable:
                self._examined.discard(id)
                if not self._coverage.ledgers.holder(id):
                    self._found.add("missing", self._name(next(iter(self._tables)), str(id)))
                    ledger.roster.want([id])
            elif issue and not ((home := self._home(issue.facts)) and self._check(home, issue)):
                self._kept_out.add(id)

    def _check(self, home: Ledger, issue: IssueRows) -> bool:
        """False if a filter drops the issue."""
        id = issue.facts.id
        for table, readback in self._tables.items():
            if (rows := issue.tables.get(table)) is None:
                self._unchecked[table].add(id)
                continue
            if table == LINKS:
                rows = [row for row in rows if row["id"] not in self._links]
                self._links.update(row["id"] for row in rows)
            results = list(readback.filters(rows) if readback.filters and rows else rows)
            if table == ISSUES and results == [None]:
                return False
            paths = [".".join(path) for path in self._delivered.datasets[table].version]
            for row in (row for row in results if isinstance(row, dict)):
                there = self._strike(table, row["id"])
                if there != self._version(table, [dig(row, path) for path in paths]):
                    named = self._name(table, f"{row['id']} ({issue.facts.key})")
                    self._found.add("missing" if there is None else "stale", named)
                    self._mend(home, id, table, row)
        return True

    def _strike(self, table: str, id: str, only: str | None = None) -> str | None:
        """Gives the version of that live row, if there is one."""
        where = "dataset = ? AND id = ? AND version = coalesce(?, version)"
        values = table, id, only
        row = self._db.execute(f"SELECT version FROM live WHERE {where}", values).fetchone()
        self._db.execute(f"DELETE FROM live WHERE {where}", values)
        return str(row[0]) if row else None

    def _mend(self, ledger: Ledger, issue: int, table: str, row: Record | None = None) -> None:
        ledgers, ids = self._coverage.ledgers, BitMap64([issue])
        if not ledgers.holder(issue):
            ledgers.assume_held(ledger, ids)
            ledgers.want_again(ids)
        if table == ISSUES or issue in self._delivered.dropped:
            ledgers.want_again(ids)
            self._delivered.distrust(ids, [table])
        if table != ISSUES and row:
            self._delivered.digests[table].amend(issue, {row["id"]: UNKNOWN})
            ledgers.revisit(ids)

    def _note_surplus(self, table: str) -> None:
        query = "SELECT id, key, issue, other_issue FROM live WHERE dataset = ?"
        left = self._db.execute(f"{query} ORDER BY length(id), id", [table])
        rows = {id: (key, set(ends) - {None}) for id, key, *ends in left}
        claims = self._delivered.claims(table, rows if table != ISSUES else ())
        # No word was had from the issues of projects that are not selected, or the unreadable.
        silent = self._coverage.ledgers.held()
        silent.update(*self._in_tables.values())
        silent = (silent - self._examined) | self._unchecked[table]
        # Of a link, the word of one end is enough, unless the other's project is out of reach.
        spoke = self._examined - self._kept_out - silent if table == LINKS else BitMap64()
        hidden = (it for it in self._coverage.ledgers if not self._coverage.is_visible(it))
        unseen = BitMap64().union(*(it.roster.held for it in hidden))
        for id, (key, named) in rows.items():
            owners = BitMap64(chain(named, claims.get(id, ())))
            if not owners.intersect(unseen if spoke.intersect(BitMap64(named)) else silent):
                self._found.add("surplus", self._name(table, f"{id} ({key})" if key else id))
                self._mend_surplus(table, id, owners)

    def _mend_surplus(self, table: str, id: str, owners: BitMap64) -> None:
        if table == ISSUES:
            for issue in owners:
                by_key = (it for it, ids in self._in_tables.items() if issue in ids)
                if ledger := self._coverage.ledgers.holder(issue) or next(by_key, None):
                    self._mend(ledger, issue, table)
            return
        for issue in owners:
            self._delivered.digests[table].remove(issue, {id})
        self._delivered.deferred[table][id] = (
            LEFT_FILTER if owners.intersect(self._kept_out) else GONE
        )

    def _version(self, table: str, cells: Iterable[Any]) -> str:
        """The same for a row and for what a table gives back of it."""
        parts = []
        for path, cell in zip(self._delivered.datasets[table].version, cells, strict=True):
            time = moments.to_millis(cell) if isinstance(cell, datetime) else millis_or_none(cell)
            if time is not None and path[-1].endswith(_TIMES):
                cell = time if self._api.cloud else time // 1000  # see `same_time`
            parts.append("" if cell is None or cell is MISSING else str(cell))
        return " ".join(parts)
