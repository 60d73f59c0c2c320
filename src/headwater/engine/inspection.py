"""Looks at a pipeline without running it: dry runs and plans."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from headwater.abilities import Nested, Task
from headwater.contracts import Item, Plannable, Record, Records, Source, Step
from headwater.engine.routing import DropMark, Sorter
from headwater.engine.session import Session
from headwater.engine.survey import survey
from headwater.errors import DamagedState, StateUnavailable
from headwater.state.entries import Entries
from headwater.state.store import StateStore

MOST_SAMPLED_BATCHES = 200  # after the first record; a table may well have none to give


class Plan(Struct, frozen=True):
    pipeline: str
    reload: str | None  # why it would load from the start
    steps: list[Step]
    warnings: list[str]


class NextRun(Struct, frozen=True):
    """A source, ready to do what the next run would, on entries that are never saved."""

    source: Source[Any]
    entries: Entries
    reason: str | None  # why it would load some table from the start


def next_run(session: Session, store: StateStore) -> NextRun:
    source, stored, trouble = session.open_source(), None, None
    try:
        stored = store.read(session.pipeline.name)
    except (DamagedState, StateUnavailable) as error:
        trouble = str(error)
    document, start = survey(session, source, stored)
    refill = frozenset() if start.reload else start.refill
    session.assign(source, Task(refill=refill, sample=True))
    return NextRun(source, Entries(None if start.reload else document), trouble or start.reason)


def sample(session: Session, run: NextRun, limit: int) -> dict[str, list[Record]]:
    """The first records that the next run would write to each table."""
    sorter, context = Sorter(session.outlets, session.context.clock), session.context
    found: dict[str, list[Record]] = {outlet.name: [] for outlet in session.outlets.values()}
    outlets, batches_left = session.outlets.values(), MOST_SAMPLED_BATCHES
    while min(map(len, found.values())) < limit and batches_left and not context.stop.due:
        if not (batch := list(run.source.ingest_batch(session.filter, run.entries, limit))):
            break
        for whole in sorter.unfiltered(batch):
            records = found[whole.outlet.name]
            # All of a parent's records are filtered, or dropped ones would show their children.
            is_parent = any(it.spec.parent == whole.outlet.spec.name for it in outlets)
            for at in range(0, len(whole.given), limit):  # so that lookups are made only as needed
                if len(records) >= limit and not is_parent:
                    break
                some: list[Item] = [Records(whole.outlet.spec.name, whole.given[at : at + limit])]
                for share in sorter.shares(some):
                    records += [it for it in share.records if not isinstance(it, DropMark)]
                    if share.dropped and isinstance(run.source, Nested):
                        run.source.dropped(share.outlet.spec.name, share.dropped, run.entries)
                    for rejected in share.rejected:
                        context.warn(f"A record would be set aside: {rejected.reason}")
        batches_left -= len(found) > 1 and any(found.values())
    return {table: records[:limit] for table, records in found.items()}


def steps(session: Session, run: NextRun) -> list[Step]:
    if isinstance(run.source, Plannable):
        return run.source.plan(session.filter, run.entries)
    cursors = session.pipeline.source.cursors
    with suppress(DamagedState):
        shown = cursors.show(session.pipeline.name, run.entries) if cursors else []
        going_on = [Step(c.key, "continue", c.value) for c in shown if c.value]
        if going_on and not run.reason:
            return going_on
    goes_on = run.entries.keys() and not (cursors or run.reason)
    return [Step("all records", "continue" if goes_on else "load")]
