"""Where each of a project's issues stands.

    HELD        Its rows are delivered, and not marked.
    PENDING     It is to be fetched: new, changed or in doubt. It may be held as well.
    REVISIT     Held, and to be fetched for its other rows, such as those of a table that was
                added. Its own row goes out only if it turns out to have changed.
    UNREADABLE  Its last fetch failed, or a part of it did. It waits until it is edited or the
                engine asks for it, and holds up no cursor. It may be held as well.

Two more explain why Jira's count differs from the number held, so that no poll need look again:

    UNLISTED    Held, and search leaves it out though Jira still serves it: archived, say.
    DECLINED    Not held, though search lists it: unreadable, or deleted and still in the index.

        listed ─▶ PENDING ─┬─ fetched ──────────▶ HELD ─┬─ edited ─────────────▶ PENDING
                     ▲     ├─ gone or outside ─▶ (out)  ├─ other rows are due ─▶ REVISIT
                     │     └─ failed ─▶ UNREADABLE      └─ not listed ─┬─ served ─▶ UNLISTED
                     └──── edited, or retried ──┘                      └─ gone ───▶ (out)
"""

from collections.abc import Iterable
from itertools import accumulate
from operator import sub
from typing import NamedTuple

import msgspec
from pyroaring import BitMap64

from headwater.sources.jira.client.values import floor_second
from headwater.sources.jira.sync.packing import pack, pack_ids, unpack, unpack_ids

# ---- A ledger as it is stored. Users and their tools read the first three fields.


class LedgerEntry(msgspec.Struct, kw_only=True, rename="camel"):
    """Times are milliseconds on Jira's clock."""

    dimension: str = "project"
    key: str = ""
    last_updated_at: str | None = None  # the cursor, which a user may change
    cursor: int | None = None  # the cursor as the last run left it
    project_id: int | None = None
    former_keys: list[str] = []
    loaded_from: int | None = None  # the earliest `updatedFrom`; 0 is the beginning, None no load
    loading_since: int | None = None  # when the first load began, until it is done
    reconciled: str | None = None  # the JQL that the roster was last compared with
    listed_to: int | None = None  # the latest change that is delivered or pending
    polled_at: int | None = None  # when changes were last listed, if there was a crowd of them
    redo_from: int | None = None  # a rewind that is still to be listed
    blind_from: int | None = None  # since when `reconcile: false` has listed under another filter
    swept_at: int | None = None
    horizon: int = 0  # `versions` has every held issue updated since

    # The roster's, packed.
    held: str = ""
    pending: str = ""
    revisits: str = ""
    unlisted: str = ""
    declined: str = ""
    unreadable: str = ""
    versions: list[str] = []


def prefix(pipeline: str) -> str:
    return f"ingestion:{pipeline}:jira_incremental:"


# ---- The `updated` that was delivered of each lately changed issue.


class Versions:
    """It is stored as a journal, so that saving costs what changed and not what is held."""

    def __init__(self, journal: list[str]) -> None:
        self._journal = journal
        self._known: dict[int, int] = {}
        self._changed: dict[int, int] = {}  # 0: forgotten
        self._journalled = 0
        for chunk in journal:
            ids, times = unpack(chunk, tuple[list[int], list[int]])
            self._known.update(zip(accumulate(ids), accumulate(times), strict=True))
            self._journalled += len(ids)
        self._known = {id: updated for id, updated in self._known.items() if updated}
        self.get = self._known.get
        self._pruned_at = len(self._known)

    def count_since(self, time: int) -> int:
        return sum(updated >= time for updated in self._known.values())

    def note(self, id: int, updated: int) -> None:
        self._known[id] = self._changed[id] = updated

    def forget(self, ids: Iterable[int]) -> None:
        for id in ids:
            if self._known.pop(id, None):
                self._changed[id] = 0

    def prune(self, horizon: int, *, now: bool) -> None:
        """Drops those before `horizon`: now, or once there are enough to be worth the pass."""
        if now or len(self._known) > 2 * self._pruned_at + 1000:
            self.forget([id for id, updated in self._known.items() if updated < horizon])
            self._pruned_at = len(self._known)

    def journal(self) -> list[str]:
        if self._changed:
            self._journalled += len(self._changed)
            if self._journalled > 1.25 * len(self._known) or len(self._journal) > 2000:
                self._journal, self._changed = [], self._known
                self._journalled = len(self._known)
            ids = sorted(self._changed)
            times = [self._changed[id] for id in ids]
            self._journal = self._journal + ([pack([_steps(ids), _steps(times)])] if ids else [])
            self._changed = {}
        return self._journal


def _steps(numbers: list[int]) -> list[int]:
    return list(map(sub, numbers, [0, *numbers]))


# ---- Where each of a project's issues stands.


class Failure(NamedTuple):
    at: int
    pending: bool  # its own row is still due, and not just some others


class Roster:
    """Read its sets freely, and change them only through its methods."""

    def __init__(self, entry: LedgerEntry) -> None:
        self.held, self.pending = unpack_ids(entry.held), unpack_ids(entry.pending)
        self.revisits = unpack_ids(entry.revisits)
        self.unlisted, self.declined = unpack_ids(entry.unlisted), unpack_ids(entry.declined)
        self.unreadable = unpack(entry.unreadable, dict[int, Failure]) if entry.unreadable else {}
        self.versions = Versions(entry.versions)
        self._changed = False

    @property
    def due(self) -> BitMap64:
        return self.pending | self.revisits

    @property
    def searchable(self) -> BitMap64:
        """What Jira's search should list, if nothing is due."""
        return (self.held - self.unlisted) | self.declined

    def awaits(self, id: int) -> bool:
        return id in self.pending or id in self.revisits

    # Towards being fetched

    def want(self, ids: Iterable[int]) -> None:
        self.pending.update(ids)
        self._changed = True

    def want_again(self, ids: BitMap64) -> None:
        """Their own rows go out, changed or not."""
        self.want(ids)
        self.versions.forget(ids)

    def revisit(self, ids: BitMap64) -> None:
        self.revisits |= ids & self.held
        self._changed = True

    def retry(self, ids: Iterable[int]) -> None:
        for id in self.unreadable.keys() & ids:
            (self.pending if self.unreadable[id].pending else self.revisits).add(id)
            self._changed = True

    def note_edits(self, edits: dict[int, int | None]) -> None:
        """Search shows these issues with an `updated` that is not the one delivered."""
        for id, updated in edits.items():
            failure = self.unreadable.get(id)
            if failure and (updated or 0) < floor_second(failure.at):
                self.unreadable[id] = failure._replace(pending=True)  # that is the one that failed
            else:
                self.pending.add(id)
            self._changed = True

    def compare(self, listed: BitMap64, *, thorough: bool) -> BitMap64:
        """Wants what search lists and is not held. Gives what is held and was not listed.

        Unless `thorough`, what has been explained before is left alone.
        """
        known = listed | self.held
        self.pending &= known
        self.unreadable = {id: it for id, it in self.unreadable.items() if id in known}
        self.declined &= listed
        self.unlisted -= listed
        if thorough:
            self.retry(self.unreadable)
        self.want(listed - self.held - (BitMap64() if thorough else self.declined))
        return self.held - listed - (BitMap64() if thorough else self.unlisted)

    # What came of a fetch

    def hold(self, id: int, updated: int | None) -> None:
        """`updated` is None where it need not be remembered."""
        self.settle(id)
        self.held.add(id)
        if updated is None:
            self.versions.forget([id])
        else:
            self.versions.note(id, updated)

    def settle(self, id: int) -> None:
        """It has been fetched, so what was said of it before is out of date."""
        for ids in (self.pending, self.revisits, self.unlisted, self.declined):
            ids.discard(id)
        self.unreadable.pop(id, None)
        self._changed = True

    def release(self, id: int) -> None:
        self.settle(id)
        self.held.discard(id)
        self.versions.forget([id])

    def set_aside(self, id: int, at: int) -> None:
        earlier = self.unreadable.get(id)
        pending = id in self.pending or id not in self.held or bool(earlier and earlier.pending)
        self.pending.discard(id)
        self.revisits.discard(id)
        self.unreadable[id] = Failure(at, pending)
        self.decline(id)

    def decline(self, id: int) -> None:
        if id not in self.held:
            self.declined.add(id)
        self._changed = True

    def keep_unlisted(self, id: int) -> None:
        if id in self.held:
            self.unlisted.add(id)
        self._changed = True

    def assume_held(self, ids: BitMap64) -> None:
        """For `Ledgers`, which sees to it that no other roster holds them."""
        self.held |= ids
        self.declined -= ids
        self._changed = True

    def pack_into(self, entry: LedgerEntry) -> None:
        if self._changed:
            entry.held, entry.pending = pack_ids(self.held), pack_ids(self.pending)
            entry.revisits = pack_ids(self.revisits)
            entry.unlisted, entry.declined = pack_ids(self.unlisted), pack_ids(self.declined)
            entry.unreadable = pack(self.unreadable) if self.unreadable else ""
            self._changed = False
        entry.versions = self.versions.journal()
