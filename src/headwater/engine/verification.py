"""`verify`: a sweep that writes nothing."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from headwater.abilities import Sweep, Task, Tasked
from headwater.config.model import Pipeline
from headwater.contracts import MOST_NAMED, Difference, Differences, Key, Mark, Record, Source
from headwater.engine.deletions import ConfirmedListings, ended_listings, live_descendants
from headwater.engine.identity import identity, selection
from headwater.engine.inventory import InventoryBase
from headwater.engine.outlet import Outlet
from headwater.engine.routing import Share, Sorter
from headwater.engine.run_recorder import Warnings
from headwater.engine.session import Session
from headwater.errors import HeadwaterError, StateError, UsageError
from headwater.state.entries import Entries
from headwater.state.store import StateStore
from headwater.support import keys

NEEDS = "`verify` needs an input with a `key`"
SAMPLED = 200  # stale rows of each table, whose differing fields are counted


def can_verify(session: Session, source: Source[Any]) -> bool:
    return isinstance(source, Tasked) and any(it.spec.key for it in session.outlets.values())


def verify(session: Session, source: Source[Any], entries: Entries) -> Differences:
    if not can_verify(session, source):
        raise UsageError(f"{session.pipeline.name} cannot be verified: {NEEDS}.")
    if not all(it.index.is_known for it in session.outlets.values() if it.index):
        raise _lacking_an_index(session)
    session.assign(source, Task(Sweep.START, reread=True))
    comparison = _Comparison(session)
    comparison.read(source, entries)
    return comparison.finish()


def _lacking_an_index(session: Session) -> HeadwaterError:
    return HeadwaterError(
        f"{session.pipeline.name} cannot be verified yet, because headwater has no index of "
        "the records that were delivered to the output. First run: headwater run "
        f"{session.pipeline.name} --sweep"
    )


class _Comparison:
    def __init__(self, session: Session) -> None:
        self._session, self._found = session, Differences()
        self._size = 0  # of a batch, as the latest inventory would have it
        self._named: dict[str, tuple[Difference, str]] = {}  # each with the text that is shown
        self._stale: dict[Outlet, list[Record]] = {it: [] for it in session.outlets.values()}
        self._parents = {it.spec.parent for it in session.outlets.values()}
        self._withdrawn: dict[Outlet, list[Key]] = {it: [] for it in session.outlets.values()}
        """The surplus parents that the source has marked, or that their own parents now lack."""
        self._counted: dict[Outlet, set[keys.KeyText]] = {
            it: set() for it in session.outlets.values() if it.spec.parent
        }
        """The surplus rows of each child table, since a row may be surplus for several reasons."""

    def read(self, source: Source[Any], entries: Entries) -> None:
        session = self._session
        sorter = Sorter(session.outlets, session.context.clock)
        confirmed = ConfirmedListings(session, source)
        for batch in session.read_through(confirmed, entries, lambda usual: max(usual, self._size)):
            for share in sorter.shares(batch, self._size):
                outlet = share.outlet
                share.report_to(source, entries)
                share.follow_listing()
                if not ((inventory := outlet.inventory) and inventory.listing):
                    continue
                self._compare(share, inventory)
                self._note_rejected(share, inventory)
                self._size = share.preferred_batch_size
        if session.doubted:
            found = ", ".join(f"{n:,} {kind}" for kind, n in sorted(self._found.counts.items()))
            raise HeadwaterError(
                f"{session.pipeline.name} cannot be verified, because it is in doubt. "
                f"{session.doubted}{f' Among the records that were read: {found}.' * bool(found)}"
            )
        for outlet, count in confirmed.unknown.items():
            raise HeadwaterError(
                f"{outlet.name or 'The output'} cannot be verified. The source did not list "
                f"{count:,} of its rows, and could not confirm that they are deleted."
            )

    def _compare(self, share: Share, inventory: InventoryBase) -> None:
        outlet, spec = share.outlet, share.outlet.spec
        found, labels = list(inventory.differences(share.records, share.unfiltered)), {}
        stale = [record for kind, record in found if kind == "stale"]
        if outlet.index and outlet.index.knows_only_the_key(stale):
            raise _lacking_an_index(self._session)
        if found and spec.label:  # as the source gave them, since a filter may remove the label
            given = (it for it in share.given if isinstance(it, dict))
            labels = {keys.key_in(it, spec.key): it.get(spec.label) for it in given}
        for kind, record in found:
            label = labels.get(keys.key_in(record, spec.key))
            if self._add(kind, outlet, record, label) and kind == "stale":
                self._stale[outlet][SAMPLED:] = []
                self._stale[outlet].append(record)
        for key in (replaced := inventory.replaced(share.replacements)):
            self._add("surplus", outlet, key)
        if spec.name in self._parents:
            surplus = [record for kind, record in found if kind == "surplus"] + replaced
            self._withdrawn[outlet] += ({it: key[it] for it in spec.key} for key in surplus)
        if self._found.missing:
            last = {keys.key_in(it, spec.key): it for it in share.records}
            for mark in (it for it in last.values() if isinstance(it, Mark)):
                self._withdraw_missing(self._name(outlet, mark))

    def _note_rejected(self, share: Share, inventory: InventoryBase) -> None:
        inventory.name(share.rejected_keys)
        rows = iter(inventory.find(share.rejected_keys))
        for rejected in share.rejected:
            has_row = share.outlet.spec.key_of(rejected.key) and next(rows)
            if rejected.was_delivered:
                self._session.context.warn(f"Not checked in full: {rejected.reason}.")
            elif rejected.key:
                self._add("stale" if has_row else "missing", share.outlet, rejected.key)

    def finish(self) -> Differences:
        ended, warn = ended_listings(self._session), self._session.context.warn
        fields = Counter[str]()
        for outlet in self._session.outlets.values():
            name = outlet.name or "The output"
            if not outlet.inventory:
                warn(f"{name} has no key, so it was not checked.")
                continue
            if outlet not in ended:
                raise HeadwaterError(
                    f"{name} cannot be verified, because the source's list was not read to its end."
                )
            inventory, listing = ended[outlet]
            if index := outlet.index:
                self._found.delivered = True
                for records in index.postponed():
                    for kind, record in index.described(records):
                        self._add(kind, outlet, record)
            if outlet.spec.deletions == "ignore":
                warn(f"{name} has `deletions: ignore`, so it was not checked for surplus rows.")
            elif not outlet.takes_marks:
                warn(f"{name} gets no deletion marks, so it was not checked for surplus records.")
            else:
                for key in inventory.unseen():
                    self._add("surplus", outlet, key)
                self._add_descendants(outlet, inventory.unseen())
            self._add_descendants(outlet, self._withdrawn[outlet])
            self._found.checked += listing.live
            if listing.ending and listing.ending.evidence:
                self._found.evidence[name] = listing.ending.evidence
            prefix = f"{name}." if len(self._session.outlets) > 1 else ""
            for field, count in inventory.differing_fields(self._stale[outlet]).items():
                fields[prefix + field] = count
        self._found.fields = dict(fields.most_common())
        return self._found

    def _add_descendants(self, outlet: Outlet, surplus: Iterable[Key]) -> None:
        for child, row in live_descendants(self._session, outlet, surplus):
            if child.takes_marks:
                self._add("surplus", child, dict(zip(child.spec.key, row, strict=True)))

    def _name(self, outlet: Outlet, record: Key) -> str:
        """A record that could not be read may be known by something other than its key."""
        is_by_key = len(record) != 1 or record.keys() <= set(outlet.spec.key)
        name = keys.display([record.get(it) for it in (outlet.spec.key if is_by_key else record)])
        return f"{outlet.name} {name}" if len(self._session.outlets) > 1 else name

    def _add(self, kind: Difference, outlet: Outlet, record: Key, label: object = None) -> bool:
        """Once, though a listing may come to a record twice."""
        if (name := self._name(outlet, record)) in self._named:
            return False
        if kind == "surplus" and (counted := self._counted.get(outlet)) is not None:
            if (key := keys.key_in(record, outlet.spec.key)) in counted:
                return False
            counted.add(key)
        self._found.add(kind, shown := f"{name} ({label})" if label else name)
        if len(self._named) < MOST_NAMED:
            self._named[name] = kind, shown
        return True

    def _withdraw_missing(self, name: str) -> None:
        """The source has marked a record that it gave earlier, so the output need not have it."""
        if name in self._named and self._named[name][0] == "missing":
            self._found.missing.remove(self._named.pop(name)[1])
            self._found.counts = dict(Counter(self._found.counts) - Counter(["missing"]))


# ---- What `verify` has shown of a pipeline's tables, kept in a memo, and a way to follow one.


MEMO = "proof"


class Proof(msgspec.Struct, frozen=True):
    """Each time is when that verify began."""

    tables: dict[str, dict[str, str]] = {}  # their identities: it says nothing of any others
    proven_at: datetime | None = None  # the last one that found no difference
    checked: int = 0  # by that one
    differed_at: datetime | None = None  # the last one that found some, if it came after


class Observer:
    """Lets another thread follow a verify, and cancel it."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self.warnings: list[str] = []
        self.cancelled = False

    def attach(self, session: Session, warnings: Warnings) -> None:
        self._session, self.warnings = session, warnings
        if self.cancelled:
            self.cancel()

    def cancel(self) -> None:
        self.cancelled = True
        if session := self._session:
            session.context.stop.request()

    @property
    def requests(self) -> int:
        return self._session.requests if self._session else 0

    @property
    def held_until(self) -> datetime | None:
        return self._session.held_until() if self._session else None


def read_proof(store: StateStore, pipeline: Pipeline) -> Proof:
    return _current(store.memo(pipeline.name, MEMO), pipeline)


def last_differed(store: StateStore, pipeline: Pipeline) -> bool:
    with suppress(StateError):
        return read_proof(store, pipeline).differed_at is not None
    return False


def note_proof(store: StateStore, pipeline: Pipeline, began: datetime, found: Differences) -> None:
    # The verdict is worth more than the note of it.
    with suppress(StateError), store.editing_memo(pipeline.name, MEMO) as memo:
        if found:
            proof = replace(_current(memo, pipeline), differed_at=began)
        else:
            proof = Proof(_tables(pipeline), began, found.checked)
        memo.update(msgspec.to_builtins(proof))


def _current(memo: object, pipeline: Pipeline) -> Proof:
    with suppress(msgspec.ValidationError):
        if (proof := msgspec.convert(memo, Proof)).tables == _tables(pipeline):
            return proof
    return Proof(_tables(pipeline))


def is_same_copy(one: Pipeline, other: Pipeline) -> bool:
    """Whether a verify of one says anything of the other."""
    selections = {it.resolved and selection(it.resolved) for it in (one, other)}
    return len(selections) == 1 and _tables(one) == _tables(other)


def _tables(pipeline: Pipeline) -> dict[str, dict[str, str]]:
    parts = pipeline.resolved
    return {it.spec.name: identity(parts, it) for it in parts.routes} if parts else {}
