"""What the next run would do after an edit of a cursor. The edit is made on a copy of state."""

from msgspec import Struct
from msgspec.structs import replace

from headwater.contracts import Step
from headwater.engine import inspection
from headwater.engine.session import Session
from headwater.errors import UsageError
from headwater.state.entries import Entries
from headwater.state.store import StateStore


class Foresight(Struct, frozen=True):
    steps: list[Step]
    reload: str | None  # why it would load from the start even without the edit
    repeated: list[str]  # tables that append, and so get a second time what is delivered again


def foresee(session: Session, store: StateStore, key: str | None, value: str | None) -> Foresight:
    """With no `value` the cursor is reset, and with no `key` all of state."""
    pipeline, run = session.pipeline, inspection.next_run(session, store)
    if key is None:
        run = replace(run, entries=Entries(), reason=None)
    elif pipeline.source.cursors is None:
        raise UsageError(f"The source of {pipeline.name} has no cursors.")
    elif not run.reason and value is None:
        pipeline.source.cursors.reset(pipeline.name, run.entries, key)
    elif not run.reason and value is not None:
        pipeline.source.cursors.move(pipeline.name, run.entries, key, value)
    repeated = [outlet.name for outlet in session.outlets.values() if not outlet.table]
    return Foresight(inspection.steps(session, run), run.reason, repeated)
