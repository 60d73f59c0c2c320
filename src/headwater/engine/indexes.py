"""Opens a pipeline's stored indexes as state names them, and takes them through checkpoints."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from headwater.abilities import Blobs
from headwater.engine import index_learning
from headwater.engine.identity import digest, identity
from headwater.engine.session import Session
from headwater.engine.start import Start
from headwater.engine.stored_index import BLOB_PREFIX, IndexInventory
from headwater.errors import StateUnavailable
from headwater.state.document import IndexState, StateDocument, TableState


def open_indexes(session: Session, start: Start, blobs: Blobs, cache: Path | None) -> None:
    """Gives each outlet that needs one its `index`. It stores nothing."""
    for name, outlet in session.outlets.items():
        if not outlet.needs_index:
            continue
        if outlet.index:
            outlet.index.close()
        table = start.tables[name]
        basis = digest([identity(session.pipeline.parts, outlet.route)["output"], outlet.spec.key])
        has_records = table.written or (outlet.rereadable and name in start.unrecorded)
        state = table.index or IndexState(basis=basis, stage="unread" if has_records else "known")
        stores = [blobs, outlet.blobs] if outlet.blobs else [blobs]
        outlet.index = index = IndexInventory(
            outlet.spec, state, stores, cache, session.context.warn, takes_marks=outlet.takes_marks
        )
        if outlet.sender:
            index.recover_in_flight()
        if start.first or table.refill:  # the table's whole history is about to come
            if index.state.stage == "unread":
                index_learning.read_parts(outlet, index)
            index_learning.move_on(index, "known")
        if table.resend:
            index.distrust()
        elif table.refiltered:
            index.accept_new_filters()


def flushed(
    session: Session, tables: Mapping[str, TableState], *, last: bool = False
) -> dict[str, TableState]:
    """Stores the changes of every index, and gives `tables` as they must then be saved."""
    return {
        name: replace(table, index=index.flush(last=last), resend=False, refiltered=False)
        if (index := session.outlets[name].index)
        else replace(table, resend=False, refiltered=False)
        for name, table in tables.items()
    }


def delete_outdated(session: Session, state: StateDocument, blobs: Blobs) -> None:
    """Call it once state is saved and published. It deletes the blobs that state does not name."""
    named = [*state.retired.values(), *(it.index for it in state.tables.values() if it.index)]
    needed = {segment.name for it in named for segment in [*it.segments, *(it.before or ())]}
    carriers = [it.blobs for it in session.outlets.values() if it.blobs and it.index]
    for store in [blobs, *carriers]:
        with suppress(StateUnavailable):
            for name in store.names():
                if name.startswith(BLOB_PREFIX) and name not in needed:
                    store.delete(name)
