"""Tries the records that are set aside again. It follows a poll, so each is its key's latest."""

from headwater.abilities import Task, Tasked
from headwater.contracts import Rejected
from headwater.engine.delivery import Delivery
from headwater.engine.rejects import Rejects, reject_id, stored_record
from headwater.engine.routing import Share, Sorter
from headwater.engine.session import Session
from headwater.state.entries import Entries


def retry(session: Session, rejects: Rejects, sorter: Sorter, delivery: Delivery) -> None:
    waiting = [it for it in rejects.held.values() if it.id not in rejects.seen]
    for reject in waiting:
        if reject.record is not None:
            share = Share(session.outlets[reject.table], given=[stored_record(reject)])
            sorter.filter(share, set(), reject.filters_passed)
            del rejects.held[reject.id]
            delivery.deliver(share)
    if unstored := {it.id for it in waiting if it.record is None}:
        _fetch_again(session, unstored, rejects, sorter, delivery)


def _fetch_again(
    session: Session, wanted: set[str], rejects: Rejects, sorter: Sorter, delivery: Delivery
) -> None:
    """Reads the source from the start, on state that is thrown away, and picks them out."""
    source, entries, found = session.open_source(), Entries(), set[str]()
    if isinstance(source, Tasked):
        source.begin(Task(), {})
    for batch in session.read_through(source, entries):
        for whole in sorter.unfiltered(batch):
            share = Share(whole.outlet)
            for item in whole.given:
                known_by = (item.key or item.record) if isinstance(item, Rejected) else item
                if (id := reject_id(share.outlet, known_by)) in wanted:
                    found.add(id)
                    share.given.append(item)
                    rejects.held.pop(id, None)
            sorter.filter(share, set())
            delivery.deliver(share)
    if (lacking := len(wanted - found)) and not session.context.stop.due:
        session.context.warn(
            f"The source no longer lists {lacking:,} of the records that are set aside. To forget "
            f"them, run: headwater rejects drop {session.pipeline.name}"
        )
