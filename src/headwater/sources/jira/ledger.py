"""What is remembered of each project: its cursor, and what has been delivered."""

from collections.abc import Iterable, Iterator

import msgspec
from pyroaring import BitMap64

from headwater.contracts import TransientState
from headwater.sources.jira.packing import Versions, pack_ids, readable, unpack_ids
from headwater.sources.jira.selection import Facts, floor_second
from headwater.support import moments

DAY = 86_400_000


class Entry(msgspec.Struct, kw_only=True, rename="camel"):
    """Times are milliseconds on Jira's clock."""

    dimension: str = "project"
    key: str = ""
    last_updated_at: str | None = None  # the cursor, which a user may change
    cursor: int | None = None  # the cursor as the last run left it
    project_id: int | None = None
    former_keys: list[str] = []
    loaded_from: int | None = None  # the earliest `updatedFrom`; 0 is the beginning, None no load
    loading_since: int | None = None  # when the first load began, until it is done
    reconciled: str | None = None  # the JQL that `held` and `pending` were last compared with
    listed_to: int | None = None  # changes up to here are delivered or pending
    redo_from: int | None = None  # a rewind that is still to be listed
    blind_from: int | None = None  # since when `reconcile: false` has listed under another filter
    swept_at: int | None = None
    horizon: int = 0  # `versions` has every held issue updated since
    held: str = ""
    pending: str = ""
    versions: list[str] = []


def prefix(pipeline: str) -> str:
    return f"ingestion:{pipeline}:jira_incremental:"


def stamp(millis: int | None) -> str | None:
    return moments.rfc3339(moments.from_millis(millis), "milliseconds") if millis else None


class Ledger:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.held = unpack_ids(entry.held)  # delivered, and not marked
        self.pending = unpack_ids(entry.pending)  # to fetch: new, changed or in doubt
        self.versions = Versions(entry.versions)
        self.touched = False  # set by whatever changes one of those three
        text = entry.last_updated_at
        moved_to = moments.to_millis(moments.parse(text)) if text else None
        if moved_to != entry.cursor:
            if entry.listed_to is not None and (moved_to or 0) <= entry.listed_to:
                entry.redo_from = floor_second(max(0, moved_to or 0))
            else:
                entry.listed_to = moved_to
            entry.cursor = moved_to

    @property
    def key(self) -> str:
        return self.entry.key

    @property
    def loading(self) -> bool:
        return self.entry.loading_since is not None

    @property
    def keys(self) -> list[str]:
        """All that its issues' keys may start with."""
        return [self.key.partition("~")[0], *self.entry.former_keys]

    def want(self, ids: Iterable[int]) -> None:
        self.pending.update(ids)
        self.touched = True

    def settle(self, id: int) -> None:
        self.pending.discard(id)
        self.touched = True

    def hold(self, facts: Facts, lookback: int) -> None:
        self.held.add(facts.id)
        self.settle(facts.id)
        if (began := self.entry.loading_since) is not None:
            self.advance(facts.updated, began, lookback)
        if facts.updated >= self.entry.horizon:
            self.versions.note(facts.id, facts.updated)
        else:
            self.versions.forget([facts.id])

    def release(self, id: int) -> None:
        self.held.discard(id)
        self.versions.forget([id])
        self.touched = True

    def advance(self, seen: int | None, began: int, lookback: int) -> None:
        """Capped at the pass's start, so that it cannot overtake an edit made meanwhile."""
        entry = self.entry
        if (reached := max(seen or 0, entry.listed_to or 0)) > 0:
            entry.listed_to = min(reached, began)
            next_start = min(entry.listed_to - lookback, (entry.swept_at or began) - DAY)
            entry.horizon = max(entry.horizon, floor_second(next_start))
            self.versions.prune(entry.horizon, now=not self.loading)

    def catch_up(self) -> None:
        """Moves the cursor, if all that was listed is delivered."""
        entry = self.entry
        if not self.pending and entry.redo_from is None:
            entry.loading_since = None
            entry.cursor, entry.last_updated_at = entry.listed_to, stamp(entry.listed_to)
            self.versions.prune(entry.horizon, now=True)

    def packed(self) -> Entry:
        if self.touched:
            self.entry.held, self.entry.pending = pack_ids(self.held), pack_ids(self.pending)
            self.touched = False
        self.entry.versions = self.versions.journal()
        return self.entry


class Ledgers:
    """All of a pipeline's, selected or not."""

    def __init__(self, pipeline: str, state: TransientState) -> None:
        self._prefix = prefix(pipeline)
        self._all: list[Ledger] = []
        self._saved: dict[str, Entry] = {}
        for name in state.keys(self._prefix):
            with readable(name):
                entry = msgspec.convert(state.get(name), Entry)
                self._saved[name] = msgspec.structs.replace(entry)
                entry.key = name.removeprefix(self._prefix)
                self._all.append(Ledger(entry))
        self.ever_held = BitMap64()  # a superset, which spares most searches for a holder
        for ledger in self._all:
            self.ever_held |= ledger.held

    def __iter__(self) -> Iterator[Ledger]:
        return iter(self._all)

    def add(self, key: str) -> Ledger:
        self._all.append(Ledger(Entry(key=key)))
        return self._all[-1]

    def assume_held(self, ledger: Ledger, ids: BitMap64) -> None:
        """Enters issues that reached the output by some other way than this ledger's runs."""
        if ids.intersect(self.ever_held):
            for other in self._all:
                for id in other.held & ids if other is not ledger else ():
                    other.release(id)
        ledger.held |= ids
        ledger.touched = True
        self.ever_held |= ids

    def holder(self, id: int, likely: Ledger | None = None) -> Ledger | None:
        if likely and id in likely.held:
            return likely
        if id not in self.ever_held:
            return None
        return next((ledger for ledger in self._all if id in ledger.held), None)

    def save(self, state: TransientState) -> None:
        current = {self._prefix + ledger.key: ledger.packed() for ledger in self._all}
        for name in self._saved.keys() - current.keys():
            state.delete(name)
            del self._saved[name]
        for name, entry in current.items():
            if entry != self._saved.get(name):
                state.set(name, msgspec.to_builtins(entry))
                self._saved[name] = msgspec.structs.replace(entry)
