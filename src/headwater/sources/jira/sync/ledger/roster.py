"""Where each of a project's issues stands.

    HELD        Its rows are delivered, and not marked.
    PENDING     It is to be fetched: new, changed or in doubt. It may be held as well.
    REVISIT     Held, and to be fetched for its other rows, such as those of a table that was
                added. Its own row goes out only if it turns out to have changed.
    UNREADABLE  Its last fetch failed, or a part of it did. It waits until it is edited or the
                engine asks for it, and holds up no cursor. It may be held as well.

Two more explain why Jira's count differs from the number held, so that no poll need look again:

    UNLISTED    Held, and search leaves it out though Jira still serves it: archived, say.
    DECLINED    Not held, though search lists it: unreadable, or a ghost in the index.

        listed ─▶ PENDING ─┬─ fetched ──────────▶ HELD ─┬─ edited ─────────────▶ PENDING
                     ▲     ├─ gone or outside ─▶ (out)  ├─ other rows are due ─▶ REVISIT
                     │     └─ failed ─▶ UNREADABLE      └─ not listed ─┬─ served ─▶ UNLISTED
                     └──── edited, or retried ──┘                      └─ gone ───▶ (out)
"""

from collections.abc import Iterable
from typing import NamedTuple

from pyroaring import BitMap64

from headwater.sources.jira.client.values import floor_second
from headwater.sources.jira.sync.ledger.entry import Entry
from headwater.sources.jira.sync.ledger.versions import Versions
from headwater.sources.jira.sync.packing import pack, pack_ids, unpack, unpack_ids


class Failure(NamedTuple):
    at: int
    pending: bool  # its own row is still due, and not just some others


class Roster:
    """Read its sets freely, and change them only through its methods."""

    def __init__(self, entry: Entry) -> None:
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

    def pack_into(self, entry: Entry) -> None:
        if self._changed:
            entry.held, entry.pending = pack_ids(self.held), pack_ids(self.pending)
            entry.revisits = pack_ids(self.revisits)
            entry.unlisted, entry.declined = pack_ids(self.unlisted), pack_ids(self.declined)
            entry.unreadable = pack(self.unreadable) if self.unreadable else ""
            self._changed = False
        entry.versions = self.versions.journal()
