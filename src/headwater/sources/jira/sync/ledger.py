"""How far one project has been listed. It is at one of four stages:

    NEW        No run has begun to load it.
    SEEDED     The same, but a user has set its cursor.
    LOADING    Its IDs have been asked for, and some are still to be fetched. The cursor stands at
               `updatedFrom`, and changes are not listed.
    FOLLOWING  Each run lists the changes since its cursor. The cursor moves when none is pending.

        NEW ── prepare ──▶ LOADING ── catch_up ──▶ FOLLOWING ◀── take_seed ── SEEDED

A ledger that is FOLLOWING can also owe work that a later run must not forget:

    a comparison   The filter has changed, so all its IDs must be compared with Jira's.
    a rewind       A user moved the cursor back, so that span must be delivered again.
    a blind span   `reconcile: false` listed under another filter, which may have passed edits.
    a sweep        A day has gone by since the last.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

import msgspec
from pyroaring import BitMap64

from headwater.contracts import Cursor, TransientState
from headwater.errors import UsageError, did_you_mean
from headwater.sources.jira.client.values import DAY, Facts, floor_second, rfc3339
from headwater.sources.jira.sync.packing import readable
from headwater.sources.jira.sync.roster import LedgerEntry, Roster, prefix
from headwater.support import moments

CROWD = 100  # more changes than this take more than a page to list
_NEVER = 2**63


class LoadStage(Enum):
    NEW = auto()
    SEEDED = auto()
    LOADING = auto()
    FOLLOWING = auto()


@dataclass
class ProjectChanges:
    """What a listing of the latest changes found for one project."""

    edits: dict[int, int | None] = field(default_factory=dict)  # each issue's `updated`
    rewound: BitMap64 = field(default_factory=BitMap64)
    latest: int | None = None
    costly: bool = False  # so it should not be listed again once its lookback has passed


class Ledger:
    def __init__(self, entry: LedgerEntry) -> None:
        self._entry, self.roster = entry, Roster(entry)
        text = entry.last_updated_at
        moved_to = moments.to_millis(moments.parse(text)) if text else None
        if moved_to != entry.cursor:
            if entry.listed_to is not None and (moved_to or 0) <= entry.listed_to:
                entry.redo_from = floor_second(max(0, moved_to or 0))
            else:
                entry.listed_to = moved_to
            entry.cursor = moved_to

    def packed(self) -> LedgerEntry:
        self.roster.pack_into(self._entry)
        return self._entry

    # Which project it is

    @property
    def key(self) -> str:
        return self._entry.key

    @property
    def project_id(self) -> int | None:
        """None until a run has seen the project."""
        return self._entry.project_id

    @property
    def former_keys(self) -> list[str]:
        return self._entry.former_keys

    def identify(self, project_id: int) -> None:
        self._entry.project_id = project_id

    def rename(self, key: str) -> None:
        entry = self._entry
        entry.former_keys = [it for it in [*entry.former_keys, entry.key] if it != key]
        entry.key = key

    def give_up_key(self) -> None:
        """Another project has taken it."""
        self._entry.key = f"{self.key}~{self.project_id or 0}"

    # Where it stands

    @property
    def stage(self) -> LoadStage:
        if self._entry.loaded_from is None:
            return LoadStage.NEW if self._entry.listed_to is None else LoadStage.SEEDED
        return LoadStage.FOLLOWING if self._entry.loading_since is None else LoadStage.LOADING

    @property
    def cursor(self) -> str | None:
        return self._entry.last_updated_at

    @property
    def loaded_from(self) -> int | None:
        return self._entry.loaded_from

    @property
    def listed_to(self) -> int:
        return self._entry.listed_to or 0

    @property
    def reconciled(self) -> str | None:
        """The filter under which the roster is known to be whole."""
        return self._entry.reconciled

    @property
    def rewound_to(self) -> int:
        return _NEVER if self._entry.redo_from is None else self._entry.redo_from

    def sweep_is_due(self, now: int, *, asked: bool) -> bool:
        """The daily one waits for the end of a first load, which it would only hold up."""
        if (swept := self._entry.swept_at) is None:
            return False
        return asked or (abs(now - swept) >= DAY and self.stage is not LoadStage.LOADING)

    def window_start(self, now: int, lookback: int, *, sweep: bool, reconciles: bool) -> int:
        """Where a listing of changes begins. A sweep goes back a day before the last one, since
        the index can lag by hours."""
        entry = self._entry
        start = min(self._reached, now) - lookback
        if sweep and entry.swept_at:
            start = min(start, entry.swept_at - DAY)
        start = max(floor_second(start), entry.horizon)
        return min(start, entry.blind_from) if entry.blind_from and reconciles else start

    def remembers(self, updated: int) -> bool:
        """Whether the roster would know it, had a version of this time been delivered."""
        return updated >= self._entry.horizon

    @property
    def _reached(self) -> int:
        return max(self.listed_to, self._entry.polled_at or 0)

    # Transitions

    def take_seed(self, since: int, condition: str, now: int) -> None:
        entry = self._entry
        entry.loaded_from, entry.reconciled, entry.swept_at = since, condition, now
        entry.horizon = floor_second(min(self.listed_to, now))

    def prepare(self, since: int, condition: str, now: int, *, reconciles: bool) -> bool:
        """Starts a load if it is new. Says whether it owes a comparison."""
        entry = self._entry
        if entry.loaded_from is None:
            entry.loading_since = entry.swept_at = now
            entry.cursor = entry.listed_to = min(since, now) or None
            entry.last_updated_at = rfc3339(entry.cursor)
        self.reach_back(since)
        changed = entry.reconciled != condition
        if not reconciles:
            if changed and self.roster.held and entry.blind_from is None:
                entry.blind_from = self.listed_to + 1
            return self.stage is LoadStage.LOADING and entry.reconciled is None
        if changed:
            entry.reconciled = None
        return changed

    def reach_back(self, time: int) -> None:
        """From now on it covers the issues last updated since then."""
        earliest = self._entry.loaded_from
        self._entry.loaded_from = time if earliest is None else min(time, earliest)

    def compared(self, condition: str) -> None:
        self._entry.reconciled = condition

    def note_changes(
        self, changes: ProjectChanges, now: int, lookback: int, *, sweep: bool, reconciles: bool
    ) -> None:
        entry = self._entry
        self.roster.note_edits(changes.edits)
        self.roster.want_again(changes.rewound)
        entry.redo_from = None
        if reconciles:
            entry.blind_from = None
        if sweep:
            entry.swept_at = now
        if changes.costly:
            entry.polled_at = now
        self._advance(changes.latest, now, lookback)

    def hold(self, facts: Facts, lookback: int) -> None:
        if (began := self._entry.loading_since) is not None:
            self._advance(facts.updated, began, lookback)
        recent = facts.updated is not None and self.remembers(facts.updated)
        self.roster.hold(facts.id, facts.updated if recent else None)

    def catch_up(self, lookback: int) -> None:
        """Moves the cursor, if all that was listed is delivered."""
        entry, versions = self._entry, self.roster.versions
        if self.roster.pending or entry.redo_from is not None:
            return
        if entry.loading_since and versions.count_since(self.listed_to - lookback) > CROWD:
            entry.polled_at = entry.loading_since
        entry.loading_since = None
        entry.cursor, entry.last_updated_at = entry.listed_to, rfc3339(entry.listed_to)
        versions.prune(entry.horizon, now=True)

    def _advance(self, seen: int | None, began: int, lookback: int) -> None:
        """Capped at the pass's start, so that it cannot overtake an edit made meanwhile."""
        entry = self._entry
        if (latest := max(seen or 0, self.listed_to)) > 0:
            entry.listed_to = min(latest, began)
            next_start = min(min(self._reached, began) - lookback, (entry.swept_at or began) - DAY)
            entry.horizon = max(entry.horizon, floor_second(next_start))
            self.roster.versions.prune(entry.horizon, now=entry.loading_since is None)


# ---- All of a pipeline's ledgers, selected or not. No issue is held by two of them.


class Ledgers:
    def __init__(self, pipeline: str, state: TransientState) -> None:
        self._prefix = prefix(pipeline)
        self._all: list[Ledger] = []
        self._saved: dict[str, LedgerEntry] = {}
        for name in state.keys(self._prefix):
            with readable(name):
                entry = msgspec.convert(state.get(name), LedgerEntry)
                self._saved[name] = msgspec.structs.replace(entry)
                entry.key = name.removeprefix(self._prefix)
                self._all.append(Ledger(entry))
        self._ever_held = self.held()  # a superset, which spares most searches for a holder

    def __iter__(self) -> Iterator[Ledger]:
        return iter(self._all)

    def add(self, key: str) -> Ledger:
        self._all.append(Ledger(LedgerEntry(key=key)))
        return self._all[-1]

    def dissolve(self, ledger: Ledger, into: Ledger) -> None:
        """Moves the issues of `ledger` to `into`, where they are fetched again."""
        self._all.remove(ledger)
        self.assume_held(into, ledger.roster.held)
        into.roster.want_again(ledger.roster.held)

    def held(self) -> BitMap64:
        held = BitMap64()
        for ledger in self._all:
            held |= ledger.roster.held
        return held

    def holder(self, id: int, likely: Ledger | None = None) -> Ledger | None:
        if likely and id in likely.roster.held:
            return likely
        if id not in self._ever_held:
            return None
        return next((ledger for ledger in self._all if id in ledger.roster.held), None)

    def hold(self, ledger: Ledger, facts: Facts, lookback: int) -> None:
        if (holder := self.holder(facts.id, ledger)) and holder is not ledger:
            holder.roster.release(facts.id)
        self._ever_held.add(facts.id)
        ledger.hold(facts, lookback)

    def assume_held(self, ledger: Ledger, ids: BitMap64) -> None:
        """Enters issues that reached the output by some other way than this ledger's runs."""
        if ids.intersect(self._ever_held):
            for other in self._all:
                if other is not ledger:
                    for id in other.roster.held & ids:
                        other.roster.release(id)
        ledger.roster.assume_held(ids)
        self._ever_held |= ids

    def want_again(self, ids: BitMap64) -> None:
        if not ids:
            return
        for ledger in self._all:
            if own := ids & ledger.roster.held:
                ledger.roster.want_again(own)

    def revisit(self, ids: BitMap64) -> None:
        if not ids:
            return
        for ledger in self._all:
            if ids.intersect(ledger.roster.held):
                ledger.roster.revisit(ids)

    def save(self, state: TransientState) -> None:
        current = {self._prefix + ledger.key: ledger.packed() for ledger in self._all}
        for name in self._saved.keys() - current.keys():
            state.delete(name)
            del self._saved[name]
        for name, entry in current.items():
            if entry != self._saved.get(name):
                state.set(name, msgspec.to_builtins(entry))
                self._saved[name] = msgspec.structs.replace(entry)


# ---- Shows and edits the projects' cursors between runs.


class ProjectCursors:
    def show(self, pipeline: str, state: TransientState) -> list[Cursor]:
        return [
            Cursor("project", it.key, it.cursor, len(it.roster.held), len(it.roster.due))
            for it in sorted(Ledgers(pipeline, state), key=lambda ledger: ledger.key)
            if it.stage is not LoadStage.NEW
        ]

    def move(self, pipeline: str, state: TransientState, key: str, value: str) -> None:
        """The next run sees that the cursor is not where it left it, and acts on that."""
        if key in ("lastTimestamp", "lastID"):
            raise UsageError("A Jira pipeline has a cursor for each project. Name a project.")
        try:
            moment = moments.rfc3339(moments.parse(value), "milliseconds")
        except ValueError as error:
            raise UsageError(f"{error}.") from None
        # Before the first run any project can be given a start. After it, a new key is a typo.
        entries = (state.get(name) or {} for name in state.keys(prefix(pipeline)))
        seeding = re.fullmatch(r"\w+", key) and not any(e.get("projectId") for e in entries)
        name = prefix(pipeline) + key.upper() if seeding else _entry(pipeline, state, key)
        entry = state.get(name) or {"dimension": "project", "key": key.upper()}
        state.set(name, entry | {"lastUpdatedAt": moment})

    def reset(self, pipeline: str, state: TransientState, key: str) -> None:
        state.delete(_entry(pipeline, state, key))
        state.set(_reset_note(pipeline), {})


def take_reset_note(pipeline: str, state: TransientState) -> bool:
    """Whether a project that looks new to this run has only been reset."""
    if found := state.get(_reset_note(pipeline)) is not None:
        state.delete(_reset_note(pipeline))
    return found


def _reset_note(pipeline: str) -> str:
    return f"ingestion:{pipeline}:jira_reset"


def _entry(pipeline: str, state: TransientState, key: str) -> str:
    known = {name.removeprefix(prefix(pipeline)): name for name in state.keys(prefix(pipeline))}
    if key.strip().upper() not in known:
        hint = did_you_mean(key, known) or f" It has: {', '.join(sorted(known)) or 'none'}."
        raise UsageError(f"{pipeline} has no cursor for a project {key}.{hint}")
    return known[key.strip().upper()]
