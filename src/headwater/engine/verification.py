"""`verify`: a sweep that writes nothing."""

from contextlib import closing, suppress
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from headwater.abilities import Nested, Sweep, Task, Tasked
from headwater.config.model import Pipeline
from headwater.contracts import MOST_NAMED, Difference, Differences, Key, Mark, Source, Verifiable
from headwater.engine.deletions import Listings
from headwater.engine.identity import identity
from headwater.engine.inventory import differs
from headwater.engine.outlet import Outlet
from headwater.engine.routing import Sorter
from headwater.engine.run_recorder import Warnings
from headwater.engine.session import Session
from headwater.errors import HeadwaterError, StateError, UsageError
from headwater.state.entries import Entries
from headwater.state.store import StateStore

NEEDS = "that takes an input with a `key`, and an output of tables that can be read back"


def can_verify(session: Session, source: Source[Any]) -> bool:
    outlets = session.outlets.values()
    own_way = isinstance(source, Verifiable)
    return isinstance(source, Tasked) and any(
        it.table if own_way else it.comparable for it in outlets
    )


def verify(session: Session, source: Source[Any], entries: Entries) -> Differences:
    """A `Verifiable` source also notes in `entries` what a run must do to mend them."""
    if not can_verify(session, source):
        raise UsageError(f"{session.pipeline.name} cannot be verified: {NEEDS}.")
    if isinstance(source, Verifiable):
        session.assign(source, Task())
        return source.verify(session.filter, entries)
    with closing(Listings(session, {})) as listings:
        session.assign(source, Task(Sweep.START), listings.unlisted)
        found = _compare(session, source, entries, listings)
        ended = listings.ended()
        for outlet in session.outlets.values():
            if not outlet.comparable:
                session.context.warn(f"{outlet.name} has no key, so it was not checked.")
            elif outlet not in ended:
                raise HeadwaterError(
                    f"{outlet.name} cannot be verified, because its list was not read whole."
                )
            elif outlet.spec.deletions == "ignore":
                session.context.warn(
                    f"{outlet.name} has `deletions: ignore`, so it was not checked for surplus "
                    "rows."
                )
            else:
                for key in ended[outlet].surplus():
                    found.add("surplus", _name(session, outlet, key))
            found.checked += ended[outlet].live if outlet in ended else 0
    return found


def _compare(
    session: Session, source: Source[Any], entries: Entries, listings: Listings
) -> Differences:
    sorter, found = Sorter(session.outlets, session.context.clock), Differences()
    named: set[str] = set()

    def add(kind: Difference, outlet: Outlet, record: Key) -> None:
        """Once, though a listing may come to a record twice."""
        if (name := _name(session, outlet, record)) not in named:
            found.add(kind, name)
            if len(named) < MOST_NAMED:
                named.add(name)

    for batch in session.read_through(source, entries, listings.batch_size):
        for share in sorter.shares(batch):
            outlet = share.outlet
            if share.dropped and isinstance(source, Nested):
                source.dropped(outlet.spec.name, share.dropped, entries)
            if not (listing := listings.listing_for(share)):
                continue
            for record, match in zip(share.records, listing.matches(share.records), strict=True):
                if differs(record, match):
                    lacks: Difference = "stale" if match else "missing"
                    add("surplus" if isinstance(record, Mark) else lacks, outlet, record)
            bad = [dict(rejected.key) for rejected in share.rejected if rejected.key]
            for key, match in zip(bad, listing.matches(bad), strict=True):
                add("stale" if match else "missing", outlet, key)
    return found


def _name(session: Session, outlet: Outlet, record: Key) -> str:
    key = "/".join(str(record[name]) for name in outlet.spec.key)
    return f"{outlet.name} {key}" if len(session.outlets) > 1 else key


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


def _tables(pipeline: Pipeline) -> dict[str, dict[str, str]]:
    parts = pipeline.resolved
    return {it.spec.name: identity(parts, it) for it in parts.routes} if parts else {}
