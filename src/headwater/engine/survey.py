"""Looks at a pipeline's tables, to see where its next run starts. It changes nothing."""

from contextlib import suppress
from typing import Any

from headwater.abilities import Tasked
from headwater.contracts import Source
from headwater.engine.identity import identity
from headwater.engine.outlet import Outlet
from headwater.engine.session import Session
from headwater.engine.start import Found, Start, decide
from headwater.errors import DamagedState
from headwater.state.document import StateDocument, decode, encode


def carrying(checkpoint: str, document: StateDocument) -> str:
    """What a table with no key records at the end of a run: the state that goes with its rows.

    Such a table cannot be compared with its source. So where it and state are out of step, only
    going on from its own state neither repeats a record nor loses one.
    """
    return f"{checkpoint} {encode(document).decode()}"


def survey(
    session: Session, source: Source[Any], stored: StateDocument | None
) -> tuple[StateDocument, Start]:
    """The state to go on from, and how. `stored` is None where there is none to be had."""
    found, document = {}, stored or StateDocument()
    was_reset = stored is not None and not any(it.identity for it in stored.tables.values())
    for name, outlet in session.outlets.items():
        found[name], carried = look_at(session, outlet)
        known = document.tables.get(name)
        standing = found[name].standing
        # Also at the checkpoint that state was `writing`. Had that run died, its rows would have
        # been undone by now, so it went on without saving.
        in_step = standing and known and standing.checkpoint == known.checkpoint
        if carried and standing and standing.has_rows and not (was_reset or in_step):
            with suppress(DamagedState):
                theirs = decode(carried.encode(), f"The state in {outlet.name}")
                document = theirs if theirs.pipeline_id == session.pipeline.name else document
    return document, decide(document, found, can_refill=isinstance(source, Tasked))


def look_at(session: Session, outlet: Outlet) -> tuple[Found, str]:
    """Also gives the state that the table carries, if any."""
    standing, carried = outlet.checkpointed.standing() if outlet.checkpointed else None, ""
    if standing and standing.checkpoint:
        checkpoint, _, carried = standing.checkpoint.partition(" ")
        standing = standing._replace(checkpoint=checkpoint)
    digests = identity(session.pipeline.parts, outlet.route)
    return Found(outlet.name, digests, outlet.sink.exists(), standing), carried
