"""`verify`: a sweep that writes nothing."""

from contextlib import closing
from typing import Any

from headwater.abilities import Nested, Sweep, Task, Tasked
from headwater.contracts import MOST_NAMED, Difference, Differences, Key, Mark, Source, Verifiable
from headwater.engine.listing import differs
from headwater.engine.marking import Listings
from headwater.engine.outlet import Outlet
from headwater.engine.session import Session
from headwater.engine.sorting import Sorter
from headwater.errors import HeadwaterError, UsageError
from headwater.state.entries import Entries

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
