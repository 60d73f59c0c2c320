"""Corrects the ledgers and the digests by the inventory of what the output holds.

After a crash, a reset or lost state, they can be wrong in two ways. A row that they do not know
would never be marked. A row that was marked after the last checkpoint would never come back.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from pyroaring import BitMap64

from headwater.abilities import Inventory
from headwater.contracts import GONE
from headwater.sources.batches import gather
from headwater.sources.jira.client.values import project_key_of
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.delivered_rows import ISSUES, LINKS, DeliveredRows
from headwater.sources.jira.sync.digests import UNKNOWN

Strays = dict[str | None, BitMap64]  # issues that no ledger holds, by their project's key


class LiveRow(NamedTuple):
    id: str
    owners: dict[int, Any]  # each issue that it names, with the key. A filter may have taken either


def live_rows(table: Inventory) -> Iterator[LiveRow]:
    for id, *cells in table.references():
        pairs = zip(cells[::2], cells[1::2], strict=True)
        yield LiveRow(str(id), {int(issue): key for issue, key in pairs if _is_id(issue)})


def _is_id(value: object) -> bool:
    return str(value).isdecimal() and len(str(value)) < 19


def refill(coverage: Coverage, delivered: DeliveredRows, table: str) -> None:
    """Has every row of one table delivered again, and no other table's."""
    held, left = coverage.ledgers.held(), BitMap64()
    for issue, known in delivered.digests[table]:
        if issue in held:
            delivered.digests[table].put(issue, dict.fromkeys(known, UNKNOWN))
        else:  # it left while the table was not in the pipeline
            delivered.digests[table].put(issue, {})
            left.add(issue)
    if left and coverage.reconciles and (ledger := coverage.ledger_of_rows(None)):
        # Any selected project will do. These issues may have moved to an unselected one since.
        coverage.ledgers.assume_held(ledger, left)
        ledger.roster.want_again(left)
    if table == ISSUES:
        coverage.ledgers.want_again(held)
    else:
        coverage.ledgers.revisit(held)


def audit(
    coverage: Coverage,
    delivered: DeliveredRows,
    tables: Mapping[str, Inventory],
    *,
    rereading: bool = False,
) -> None:
    """`rereading` says that this run goes on to read every issue."""
    for name in delivered.datasets:
        if name not in tables:
            continue
        if name == ISSUES:
            strays = _check_issues(coverage, delivered, tables[name])
        else:
            strays = _check_children(coverage, delivered, name, tables[name], rereading)
        adopt(coverage, delivered, strays)


def adopt(coverage: Coverage, delivered: DeliveredRows, strays: Strays) -> None:
    """Enters the issues in their ledgers. Each is then fetched, and delivered or marked."""
    if keyless := strays.pop(None, None):
        for issue, key in _keys(coverage, keyless).items():
            strays.setdefault(key and project_key_of(key), BitMap64()).add(issue)
    for key, issues in strays.items():
        if issues and (ledger := coverage.ledger_of_rows(key)):
            coverage.ledgers.assume_held(ledger, issues)
            ledger.roster.want_again(issues)
            delivered.distrust(issues)


def _keys(coverage: Coverage, issues: BitMap64) -> dict[int, str | None]:
    """Without its key, an issue of a project that is not selected would be marked."""
    api, fetcher, left = coverage.api, coverage.fetcher(also=issues), iter(issues)
    keys: dict[int, str | None] = dict.fromkeys(issues)
    if coverage.named:
        groups = iter(lambda: list(islice(left, 100)), [])
        for it in gather(
            groups, lambda ids: fetcher.fetch(ids, ["updated"]), api.width, api.context
        ):
            keys |= {id: facts.key for id, (facts, _) in it.found.items()}
    return keys


def _check_issues(coverage: Coverage, delivered: DeliveredRows, table: Inventory) -> Strays:
    by_project: Strays = defaultdict(BitMap64)
    live, held = BitMap64(), coverage.ledgers.held()
    for row in live_rows(table):
        for issue, key in row.owners.items():
            live.add(issue)
            by_project[project_key_of(key)].add(issue)
    differing = (held - live - delivered.dropped) | (live & delivered.dropped)
    coverage.ledgers.want_again(differing)
    delivered.distrust(differing, [ISSUES])
    for ledger in coverage.ledgers:
        keys = {None, ledger.key.partition("~")[0], *ledger.former_keys}
        for key in keys & by_project.keys():
            by_project[key] -= ledger.roster.held
    return by_project  # unknown, or written under another project than its ledger's


def _check_children(
    coverage: Coverage, delivered: DeliveredRows, name: str, table: Inventory, rereading: bool
) -> Strays:
    """Goes by row ID, so that it still finds what is lacking if a filter has renamed `issue_id`."""
    digests, held = delivered.digests[name], coverage.ledgers.held()
    expected, live, strays = _RowIds(), _RowIds(), defaultdict[str | None, BitMap64](BitMap64)
    for issue, known in digests:
        if issue in held and issue not in delivered.dropped:
            for id in known:
                expected.add(id)
    surplus: dict[int, list[str]] = defaultdict(list)
    for row in live_rows(table):
        live.add(row.id)
        if row.id not in expected and row.id not in delivered.deferred[name]:
            if rereading and not row.owners:  # only a reading of every issue shows that none has it
                delivered.defer_delete(name, [row.id], GONE)
            for issue in _issues_to_ask(coverage, name, row, held):
                surplus[issue].append(row.id)
                if issue not in held:
                    strays[project_key_of(row.owners[issue])].add(issue)
    for issue, ids in sorted(surplus.items()):
        digests.amend(issue, dict.fromkeys(ids, UNKNOWN))
    differing = BitMap64(surplus)
    for issue, known in digests:
        lacking = [id for id, digest in known.items() if digest >= 0 and id not in live]
        if lacking and issue in held and issue not in delivered.dropped:
            digests.amend(issue, dict.fromkeys(lacking, UNKNOWN))
            differing.add(issue)
    coverage.ledgers.revisit(differing)
    coverage.ledgers.want_again(differing & delivered.dropped)
    return strays


def defer_links_of_unselected(
    coverage: Coverage, delivered: DeliveredRows, table: Inventory
) -> None:
    """An issue of an unselected project is never read, so it would keep its links for good.

    The other end decides instead. Call this once every issue that was due has been read.
    """
    followed = coverage.selected_issues()
    if not (unselected := coverage.ledgers.held() - followed):
        return
    for ledger in coverage.active.values():
        followed -= BitMap64(ledger.roster.unreadable) | delivered.dropped
    for row in live_rows(table):
        if any(issue in unselected for issue in row.owners) and any(
            it in followed and row.id not in delivered.digests[LINKS].of(it) for it in row.owners
        ):
            delivered.defer_delete(LINKS, [row.id], GONE)


def _issues_to_ask(coverage: Coverage, table: str, row: LiveRow, held: BitMap64) -> list[int]:
    """The issues that can say whether the row exists. A link's end may be outside the filter."""
    if table != LINKS:
        return list(row.owners)
    selected = [id for id, key in row.owners.items() if not key or coverage.ledger_of(None, key)]
    return [issue for issue in row.owners if issue in held] or selected


class _RowIds:
    """A compact set of row IDs. Most IDs are a number, followed by one of a few suffixes."""

    def __init__(self) -> None:
        self._numbers: dict[str, BitMap64] = defaultdict(BitMap64)

    def add(self, id: str) -> None:
        number, ending = self._split(id)
        self._numbers[ending].add(number)

    def __contains__(self, id: str) -> bool:
        number, ending = self._split(id)
        return number in self._numbers.get(ending, ())

    @staticmethod
    def _split(id: str) -> tuple[int, str]:
        start, _, ending = id.partition(":")
        return (int(start), ending) if _is_id(start) else (0, id)
