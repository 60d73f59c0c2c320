"""Where a sweep decides which rows to mark as deleted.

A row is marked when all of this holds:

    1. A listing of its table was read to its end, and did not name the row (`Inventory.unseen`).
    2. The table does not have `deletions: ignore`.
    3. The source confirms that the row is gone, if it offers `confirm` (`ConfirmedListings`).
    4. No table would lose more than its `maxDeleted`, unless the user forces that (`_holds_back`).

The descendants of a marked row are marked with it (`Descendants`). A row that its parent's
`Replace` lacks is marked at once, unless the listing has no rows for any parent (`may_empty`).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import groupby, starmap
from typing import Any

from headwater.abilities import Confirming
from headwater.contracts import (
    DELETED_AT,
    DELETED_REASON,
    GONE,
    Gone,
    Item,
    Key,
    ListEnd,
    ListStart,
    Mark,
    Present,
    Record,
    Records,
    Replace,
    Source,
    TransientState,
    Unknown,
)
from headwater.engine.inventory import InventoryBase, Listing
from headwater.engine.outlet import Outlet
from headwater.engine.session import Session
from headwater.errors import HeadwaterError
from headwater.state.document import SweepState
from headwater.support import moments
from headwater.support.groups import in_groups
from headwater.support.keys import KeyText, key_in, key_text, pack

FEW = 10  # so many rows may be marked whatever share of their table they are
GROWTH = 4  # the rows that `maxDeleted` is a share of are at least a quarter of those live now
MARKS_AT_ONCE = 5000
MOST_WAITING = 20_000
REPLACEMENTS_AT_ONCE = 20


def ended_listings(session: Session) -> dict[Outlet, tuple[InventoryBase, Listing]]:
    return {
        outlet: (inventory, inventory.listing)
        for outlet in session.outlets.values()
        if (inventory := outlet.inventory)
        and inventory.listing
        and inventory.listing.reach != "unfinished"
    }


class ConfirmedListings:
    """Reads a source, and holds back each `ListEnd` until the source has confirmed the deletions.

    After that, the listing lacks only the rows that the source called `Gone`. The caller must
    deliver each batch before it asks for the next one.
    """

    def __init__(self, session: Session, source: Source[Any]) -> None:
        self._session, self._source = session, source
        self._confirming = source if isinstance(source, Confirming) else None
        self._answers: Iterator[list[Item]] = iter(())
        self.unknown: dict[Outlet, int] = {}  # how many rows were neither found nor gone

    def ingest_batch(self, filter: Any, state: TransientState, batch_size: int) -> list[Item]:
        if (answers := next(self._answers, None)) is not None:
            return answers
        batch = list(self._source.ingest_batch(filter, state, batch_size))
        if not self._confirming:
            return batch
        last = {it.table: it for it in batch if isinstance(it, ListStart | ListEnd)}
        ends = [it for it in last.values() if isinstance(it, ListEnd)]
        self._answers = self._confirm_each(self._confirming, ends, state)
        return [Records(it.table) if isinstance(it, ListEnd) else it for it in batch]

    def _confirm_each(
        self, source: Confirming, ends: list[ListEnd], state: TransientState
    ) -> Iterator[list[Item]]:
        for end in ends:
            outlet = self._session.outlets[end.table]
            if not ((inventory := outlet.inventory) and (listing := inventory.listing)):
                continue
            listing.ending = end  # it says which parents' rows to ask about
            if outlet.spec.deletions != "ignore" and next(inventory.unseen(), None):
                yield from self._confirm(source, outlet, inventory, listing, state)
            listing.end(end)
            if outlet in self.unknown:  # so the sweep is still due
                listing.reach, listing.saw_all = "someParents", False

    def _confirm(
        self,
        source: Confirming,
        outlet: Outlet,
        inventory: InventoryBase,
        listing: Listing,
        state: TransientState,
    ) -> Iterator[list[Item]]:
        table, fields = outlet.spec.name, outlet.spec.key
        keys = (tuple(key.values()) for key in inventory.unseen())
        present = 0
        with closing(Listing(keys, None)) as not_gone:
            for answers in source.confirm(table, _UnseenKeys(inventory), state):
                not_gone.name(pack(map(it.key.get, fields)) for it in answers if type(it) is Gone)
                present += sum(type(it) is Present for it in answers)
                if items := _items_in(answers, table):
                    yield items
            # A stop may have cut the answers short, so the listing must stay unfinished.
            while self._session.context.stop.due:
                yield []
            unanswered = listing.count_unnamed() - present
            listing.name(map(pack, not_gone.unnamed()))
        if unknown := unanswered - listing.count_unnamed():
            self.unknown[outlet] = unknown


class _UnseenKeys:
    def __init__(self, inventory: InventoryBase) -> None:
        self._inventory = inventory

    def __iter__(self) -> Iterator[Key]:
        return self._inventory.unseen()


def _items_in(answers: Sequence[Any], table: str) -> list[Item]:
    """Plain records belong to the table that was asked about."""
    items: list[Item] = []
    for kind, some in groupby(answers, type):
        if issubclass(kind, dict):
            items.append(Records(table, list(some)))
        elif kind not in (Gone, Present, Unknown):
            items += some
    return items


class Deletions:
    """Those of one run."""

    def __init__(self, session: Session, sweeps: SweepState) -> None:
        self._session, self._context = session, session.context
        self.announced = sweeps.announced  # whether the user has ever been told of a deletion
        self.measured_against, self.is_holding = dict(sweeps.live), sweeps.held
        self._marked: Mapping[Outlet, int] = {}
        self._has_held_back = False  # in this run
        self.listed_all = False  # every table was listed to its end
        self.swept_all = False  # and no list failed, and each table has had its marks

    def marks(self, *, force: bool) -> Iterator[tuple[Outlet, list[Mark]]]:
        """For the rows that the listings lacked. If one table has too many, no table gets any."""
        ended = ended_listings(self._session)
        keyed = [it for it in self._session.outlets.values() if it.spec.key]
        whole = [it for _, it in ended.values() if it.reach == "whole"]
        self.listed_all = bool(whole) and len(whole) == len(keyed)
        counts = {
            outlet: sum(1 for _ in inventory.unseen())
            for outlet, (inventory, _) in ended.items()
            if outlet.spec.deletions != "ignore"
        }
        losses = self._with_descendants(counts)
        if self._has_held_back or (not force and any(starmap(self._holds_back, losses))):
            return
        now = moments.at(self._context.clock.now())
        for outlet in filter(counts.get, counts):
            marks = (Mark(key, GONE, now) for key in ended[outlet][0].unseen())
            for some in in_groups(marks, MARKS_AT_ONCE):
                yield outlet, some
            self._announce(outlet, counts[outlet])
        self.swept_all, self._marked = self.listed_all and not self._session.failures, counts

    def may_empty(self, outlet: Outlet, replacements: Sequence[Replace]) -> bool:
        """Whether these parents may lose their rows, although no parent in this run had any."""
        assert outlet.inventory
        groups = in_groups(replacements, REPLACEMENTS_AT_ONCE)
        count = sum(map(len, map(outlet.inventory.replaced, groups)))
        if count <= FEW or outlet.spec.max_deleted >= 1 or not outlet.takes_marks:
            return True
        self._hold_back(
            f"No record that was read has an item for {outlet.name}, so {count:,} rows would be "
            "marked as deleted. That is too many to take on trust, so none was marked. Check the "
            "child's `field`, and the account's permissions."
        )
        return False

    def count_live(self, written: Mapping[str, int]) -> None:
        """After a sound sweep, notes the rows that the next one's marks are measured against."""
        if not self.swept_all or self._session.doubts:
            return
        self.measured_against, self.is_holding = {}, False
        for outlet, (_, listing) in ended_listings(self._session).items():
            name = outlet.spec.name
            # Edited rows count twice. That errs towards the rows that are live, and spares a query.
            live = listing.live - self._marked.get(outlet, 0) + written.get(name, 0)
            if live > FEW:
                self.measured_against[name] = live

    def wholly_listed(self) -> list[Outlet]:
        """The tables of which this run has seen every record that counts as there."""
        ended = {} if self._session.failures else ended_listings(self._session)
        return [it for it in ended if ended[it][1].saw_all and it.spec.deletions != "ignore"]

    def _with_descendants(self, counts: Mapping[Outlet, int]) -> Iterator[tuple[Outlet, int]]:
        """How many rows each table would lose, counting those under a parent that is gone."""
        gone: dict[Outlet, set[KeyText]] = {it: set() for it in self._session.outlets.values()}
        for outlet in filter(counts.get, counts):
            assert outlet.inventory
            for child, row in live_descendants(self._session, outlet, outlet.inventory.unseen()):
                gone[child].add(key_text(row))
        for outlet, keys in gone.items():
            if keys and counts.get(outlet) and outlet.inventory:
                keys.update(key_text(it.values()) for it in outlet.inventory.unseen())
            yield outlet, len(keys) or counts.get(outlet, 0)

    def _holds_back(self, outlet: Outlet, count: int) -> bool:
        """Fails the run if the table would lose too many rows.

        New rows do not count, or a list whose records were all replaced would pass on its second
        try. Nor do they count later, once marks are held back.
        """
        spec, inventory = outlet.spec, outlet.inventory
        if count <= FEW or spec.max_deleted >= 1 or not (inventory and outlet.takes_marks):
            return False
        listing = inventory.listing  # one of only some parents has not counted the others' rows
        is_whole = listing and listing.ending and listing.ending.only is None
        live = listing.live if listing and is_whole else inventory.count(2**62)
        before = self.measured_against.get(spec.name, live)
        rows = min(live, before if self.is_holding else max(before, live // GROWTH))
        if count <= rows * spec.max_deleted:
            return False
        self.measured_against[spec.name], self.is_holding = rows, True
        lacks = (
            f"The source no longer lists {count:,} of the {live:,} live rows of "
            f"{outlet.name or 'the output'}"
        )
        since = f", and {live - rows:,} of those rows are new" if rows == before < live else ""
        self._hold_back(
            f"{lacks}{since}. That is too many to take on trust, so none was marked as deleted. "
            "If the API only drops old records, set `deletions: ignore` in the input. If this "
            "many deletions are normal, raise the input's `maxDeleted`."
        )
        return True

    def _hold_back(self, why: str) -> None:
        message = (
            f"{why} If the records really are deleted, run: headwater run "
            f"{self._context.pipeline} --sweep --force"
        )
        self._context.fail(HeadwaterError(message, public=True))
        self._session.doubts.insert(0, message)
        self._has_held_back = True

    def _announce(self, outlet: Outlet, count: int) -> None:
        if outlet.spec.deletions or self.announced:
            return
        self.announced = True
        if outlet.takes_marks:
            self._context.warn(
                f"Rows that the source no longer lists are marked with _deleted_at: "
                f"{count:,} in {outlet.name}. If the API only drops old records, set "
                "`deletions: ignore` in the input."
            )
        else:
            self._context.warn(
                f"The source no longer lists {count:,} of the records that were sent. The "
                "receiver was not told, because it might mistake a deletion mark for an update. "
                "To send deletion marks, set `deletions: mark` in the input."
            )


class Descendants:
    """Each marking searches whole tables, so marks wait until a checkpoint needs them."""

    def __init__(self, outlets: Mapping[str, Outlet]) -> None:
        self._outlets = outlets
        self._waiting: dict[str, dict[KeyText, Mark]] = {
            outlet.spec.parent: {} for outlet in outlets.values() if outlet.spec.parent
        }

    def __contains__(self, table: str) -> bool:
        """Whether the table has children."""
        return table in self._waiting

    def note(self, outlet: Outlet, written: Sequence[Record]) -> bool:
        """Says whether `take` must come before anything more is written."""
        if (waiting := self._waiting.get(outlet.spec.name)) is None:
            return False
        revived = False
        for record in written:
            if isinstance(record, Mark):
                waiting[key_in(record, outlet.spec.key)] = record
            elif waiting:
                revived |= key_in(record, outlet.spec.key) in waiting
        return revived or len(waiting) > MOST_WAITING

    def take(self) -> Iterator[tuple[Outlet, list[Mark]]]:
        """Each table that is concerned, with marks that have its link fields in place of a key."""
        for parent, waiting in self._waiting.items():
            marks = list(waiting.values())
            waiting.clear()
            yield from self._below(self._outlets[parent], self._outlets[parent], marks)

    def _below(
        self, ancestor: Outlet, parent: Outlet, marks: list[Mark]
    ) -> Iterator[tuple[Outlet, list[Mark]]]:
        if not marks:
            return
        for outlet in self._outlets.values():
            if outlet.spec.parent != parent.spec.name:
                continue
            link = {old: new for old, new in outlet.spec.link.items() if old in marks[0]}
            if link:
                linked = [_with(it, {new: it[old] for old, new in link.items()}) for it in marks]
                yield outlet, _as_child_spells_them(ancestor, outlet, list(link.values()), linked)
                yield from self._below(ancestor, outlet, linked)


def live_descendants(
    session: Session, outlet: Outlet, parents: Iterable[Key]
) -> Iterator[tuple[Outlet, tuple[Any, ...]]]:
    """The table and the key of each row that would be marked along with these rows of `outlet`."""
    descendants, now = Descendants(session.outlets), moments.at(session.context.clock.now())
    if outlet.spec.name not in descendants:
        return
    for some in in_groups((Mark(key, GONE, now) for key in parents), MOST_WAITING):
        descendants.note(outlet, some)
        for child, linked in descendants.take():
            yield from ((child, row) for row in _rows_under(child, linked))


def _rows_under(child: Outlet, marks: list[Mark]) -> Iterator[tuple[Any, ...]]:
    """The keys of the live rows that marks from `Descendants.take` would reach."""
    if not (marks and (inventory := child.inventory)):
        return
    fields = [it for it in child.spec.key if it in marks[0]]
    stored = [key_text(inventory.as_stored(it, [mark[it] for mark in marks])) for it in fields]
    parents = set(zip(*stored, strict=True))
    for row in inventory.live(dict(zip(fields, map(set, stored), strict=True))):
        if key_text(row[: len(fields)]) in parents:
            yield row


def _with(mark: Mark, key: Record) -> Mark:
    return Mark(key, mark[DELETED_REASON], mark[DELETED_AT])


def _as_child_spells_them(
    ancestor: Outlet, child: Outlet, fields: list[str], marks: list[Mark]
) -> list[Mark]:
    """A pin may store a parent's key "007" as 7, while its children's rows still have "007"."""
    above, below = ancestor.inventory, child.inventory
    is_pinned = any(it.casefold() in ancestor.pins.pins for it in ancestor.stored_spec.key)
    if not (is_pinned and above and above.upserts and below):
        return marks

    def as_in_ancestor(rows: list[tuple[object, ...]]) -> Iterator[KeyText]:
        columns = zip(ancestor.spec.key, zip(*rows, strict=True), strict=False)
        return map(key_text, zip(*(above.as_stored(*it) for it in columns), strict=True))

    marked = as_in_ancestor([tuple(map(it.get, fields)) for it in marks])
    by_key = dict(zip(marked, marks, strict=True))
    parents = list(set(below.live_rows([(field,) for field in fields])))
    return [
        _with(by_key[key], dict(zip(fields, values, strict=True)))
        for values, key in zip(parents, as_in_ancestor(parents), strict=True)
        if key in by_key
    ]
