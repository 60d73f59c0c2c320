"""One pass over the selected projects, which leaves the output equal to Jira's answer.

Listing only adds IDs to a ledger's `pending`, and fetching only takes them out, so the pass can
stop between any two yields and the next run goes on from there.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

from pyroaring import BitMap64

from headwater.contracts import GONE, LEFT_FILTER, Record
from headwater.errors import RequestError
from headwater.sources.batches import Work, fan_out
from headwater.sources.jira import listing, survey
from headwater.sources.jira.datasets import Dataset
from headwater.sources.jira.fetching import BATCH, Fetcher
from headwater.sources.jira.ledger import Ledger, stamp
from headwater.sources.jira.scope import Scope
from headwater.sources.jira.selection import Facts, floor_second

A = TypeVar("A")
T = TypeVar("T")

COUNTS_AT_ONCE = 5  # in fewer, a loss in one project could hide behind a gain in another

Batch = list[tuple[Ledger, int]]
Loaded = tuple[dict[int, tuple[Facts, list[Record]]], list[Ledger]]


def batches(wanted: Iterable[tuple[Ledger, BitMap64]]) -> Iterator[Batch]:
    """Small projects share a request."""
    pairs = ((ledger, id) for ledger, ids in wanted for id in ids.copy())
    while batch := list(islice(pairs, BATCH)):
        yield batch


def force(ledger: Ledger, ids: BitMap64, dataset: Dataset) -> None:
    """Has these issues delivered again, changed or not."""
    ledger.want(ids)
    ledger.versions.forget(ids)
    dataset.distrust(ids)


def warn_of_repeats(scope: Scope, reason: str) -> None:
    if not scope.upserts:
        scope.api.context.warn(f"Some records are delivered again, because {reason}.")


class Sync:
    def __init__(self, scope: Scope, dataset: Dataset) -> None:
        self._scope, self._dataset, self._api = scope, dataset, scope.api
        self._fetcher = Fetcher(scope.api, scope.is_stale)

    def run(self) -> Work[None]:
        while True:
            try:
                return (yield from self._pass())
            except RequestError as error:
                # Data Center refuses a whole query for one project that has just been hidden.
                lost = self._scope.out_of_reach(self._active()) if error.status == 400 else []
                if not lost:
                    raise
                for ledger in lost:
                    self._scope.lose(ledger)

    def _pass(self) -> Work[None]:
        scope = self._scope
        resumed = [ledger for ledger in self._active() if ledger.loading]
        yield from self._each(
            [it for it in self._active() if _is_seeded(it)], self._before_cursor, self._adopt
        )
        compared = [ledger for ledger in self._active() if self._prepare(ledger)]
        yield from self._compare(compared)
        # Only now: cursors that moved under a narrower filter would pass edits to the issues that
        # are still to be marked, and those edits would be lost if the filter were widened again.
        yield from self._list_changes([it for it in self._active() if not it.loading])
        yield from self._fetch_pending()
        resumed = [ledger for ledger in resumed if scope.is_active(ledger)]
        overdue = [it for it in resumed if it not in compared and survey.sweep_is_due(scope, it)]
        yield from self._compare(overdue if scope.reconciles else [])
        yield from self._list_changes(resumed)
        yield from self._fetch_pending()
        if scope.reconciles:
            yield from self._check_counts([it for it in self._active() if it not in compared])
            yield from self._fetch_pending()

    def _active(self) -> list[Ledger]:
        return list(self._scope.active.values())

    def _each(
        self,
        items: Iterable[A],
        work: Callable[[A], T],
        then: Callable[[A, T], list[Record] | None],
    ) -> Work[None]:
        # Twice the connections, so that they stay busy while this thread writes.
        return fan_out(items, work, then, 2 * self._api.width, self._api.context)

    def _before_cursor(self, ledger: Ledger) -> BitMap64:
        before = f" AND updated < {floor_second(ledger.entry.listed_to or 0)}"
        return listing.ids(self._api, self._scope.jql([ledger]) + before)

    def _adopt(self, ledger: Ledger, earlier: BitMap64) -> None:
        entry, scope = ledger.entry, self._scope
        entry.loaded_from, entry.swept_at = scope.since(ledger), self._api.began
        entry.reconciled = scope.condition(ledger)
        entry.horizon = floor_second(min(entry.listed_to or 0, self._api.began))
        scope.ledgers.assume_held(ledger, earlier)
        self._api.context.warn(
            f"{ledger.key} starts at a cursor that was set by hand. Issues last updated before "
            f"{entry.last_updated_at} are taken as delivered."
        )

    def _prepare(self, ledger: Ledger) -> bool:
        """Says whether its IDs must be compared with Jira's."""
        entry, scope, began = ledger.entry, self._scope, self._api.began
        since = scope.since(ledger)
        if entry.loaded_from is None:
            entry.loading_since = entry.swept_at = began
            entry.cursor = entry.listed_to = min(since, began) or None
            entry.last_updated_at = stamp(entry.cursor)
        entry.loaded_from = since if entry.loaded_from is None else min(since, entry.loaded_from)
        changed = entry.reconciled != scope.condition(ledger)
        if not scope.reconciles:
            if changed and ledger.held and entry.blind_from is None:
                entry.blind_from = (entry.listed_to or 0) + 1
            return ledger.loading and entry.reconciled is None
        if changed:
            entry.reconciled = None
        return entry.reconciled is None or survey.sweep_is_due(scope, ledger)

    def _compare(self, ledgers: Sequence[Ledger]) -> Work[None]:
        """What the ledger lacks becomes pending. What Jira lacks is looked up, then marked."""
        scope, suspects = self._scope, []

        def note(ledger: Ledger, listed: BitMap64) -> None:
            ledger.pending &= listed | ledger.held
            ledger.want(listed - ledger.held)
            if scope.reconciles:
                suspects.append((ledger, ledger.held - listed))

        yield from self._each(ledgers, self._list_ids, note)
        yield from self._each(batches(suspects), partial(self._load, whole=False), self._judge)
        for ledger in filter(scope.is_active, ledgers):
            ledger.entry.reconciled = scope.condition(ledger)

    def _list_ids(self, ledger: Ledger) -> BitMap64:
        listed = listing.ids(self._api, self._scope.jql([ledger]))
        if not listed:
            self._api.check_signed_in()
        return listed

    def _list_changes(self, ledgers: Sequence[Ledger]) -> Work[None]:
        scope = self._scope

        def note(_: object, found: dict[Ledger, survey.Changes]) -> None:
            for ledger, changes in found.items():
                ledger.want(changes.differing)
                force(ledger, changes.rewound, self._dataset)
                ledger.entry.redo_from = None
                if scope.reconciles:
                    ledger.entry.blind_from = None
                if changes.rewound:
                    warn_of_repeats(scope, f"the cursor of {ledger.key} was rewound")
                if survey.sweep_is_due(scope, ledger):
                    ledger.entry.swept_at = self._api.began
                ledger.advance(changes.latest, self._api.began, scope.lookback)

        return self._each(survey.groups(ledgers), partial(survey.changes, scope), note)

    def _check_counts(self, ledgers: Sequence[Ledger]) -> Work[None]:
        held, off = {ledger: len(ledger.held) for ledger in ledgers}, {}
        count = partial(survey.miscounted, self._scope, expected=held)
        groups = survey.groups(ledgers, COUNTS_AT_ONCE)
        yield from self._each(groups, count, lambda _, found: off.update(found))
        yield from self._compare(list(off))

    def _fetch_pending(self) -> Work[None]:
        ledgers = sorted(self._active(), key=lambda ledger: ledger.loading)
        wanted = batches((ledger, ledger.pending) for ledger in ledgers)
        yield from self._each(wanted, partial(self._load, whole=True), self._deliver)
        for ledger in self._active():
            ledger.catch_up()

    def _load(self, batch: Batch, *, whole: bool) -> Loaded:
        """On a worker thread. Also gives the projects that turn out to be out of reach."""
        ids, fields = list({id: None for _, id in batch}), self._scope.selection.fields
        if whole:
            found = self._dataset.load(self._fetcher, ids)
        else:
            found = {id: (facts, []) for id, (facts, _) in self._fetcher.fetch(ids, fields).items()}
        lacking = {ledger for ledger, id in batch if id not in found}
        return found, self._scope.out_of_reach(lacking) if lacking else []

    def _outcomes(self, batch: Batch, loaded: Loaded) -> Iterator[tuple[Ledger, int, Facts | None]]:
        found, lost = loaded
        for ledger in lost:
            self._scope.lose(ledger)
        for ledger, id in batch:
            if self._scope.is_active(ledger):
                yield ledger, id, found[id][0] if id in found else None

    def _judge(self, batch: Batch, loaded: Loaded) -> list[Record]:
        records = []
        for ledger, id, facts in self._outcomes(batch, loaded):
            home = facts and self._scope.home(facts, listed=False)
            if not facts or not home:
                records += self._retire(ledger, id, LEFT_FILTER if facts else GONE)
            elif home is not ledger or _is_news(ledger, facts):
                home.want([id])
        return records

    def _deliver(self, batch: Batch, loaded: Loaded) -> list[Record]:
        scope, records = self._scope, []
        for ledger, id, facts in self._outcomes(batch, loaded):
            if id not in ledger.pending:
                continue  # it had moved, and came with its other project
            ledger.settle(id)
            home = facts and scope.home(facts, listed=True)
            if not facts or not home:
                records += self._retire(ledger, id, LEFT_FILTER if facts else GONE)
                continue
            holder = scope.ledgers.holder(id, home)
            if holder is not home or home.versions.get(id) != facts.updated:
                records += self._dataset.deliver(id, loaded[0][id][1], anew=holder is None)
            if holder and holder is not home:
                holder.release(id)
            scope.ledgers.ever_held.add(id)
            home.hold(facts, scope.lookback)
        return records

    def _retire(self, ledger: Ledger, id: int, reason: str) -> list[Record]:
        ledger.settle(id)
        holder = self._scope.ledgers.holder(id, ledger)
        if not (holder and self._scope.is_active(holder) and self._scope.reconciles):
            return []
        holder.release(id)
        return self._dataset.retire(id, reason)


def _is_seeded(ledger: Ledger) -> bool:
    return ledger.entry.loaded_from is None and ledger.entry.listed_to is not None


def _is_news(ledger: Ledger, facts: Facts) -> bool:
    return facts.updated >= ledger.entry.horizon and ledger.versions.get(facts.id) != facts.updated
