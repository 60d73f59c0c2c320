"""Keeps a pipeline's tables and its state in step, from a run's start to its last checkpoint.

State passes through three phases, and a crash in any of them leaves the next run a way on:

    AS_FOUND   Nothing is written yet. A run that fails here has cost nothing, even a reload.
    WRITING    State names the checkpoint that comes next, and each write records that name in its
               table. A later run can so tell this run's crash from a restored backup.
    SETTLED    The last checkpoint is saved. State and the tables say the same.

A checkpoint is: flush every sink, save state, publish every sink. So state never covers what an
output could still lose, and a file part shows only once state names it.
"""

from collections.abc import Callable, Mapping, Set
from enum import Enum, auto
from typing import Any, NamedTuple

from msgspec.structs import replace

from headwater.contracts import Source
from headwater.engine.outlet import Outlet
from headwater.engine.session import Session
from headwater.engine.start import Start
from headwater.engine.survey import carrying, survey
from headwater.errors import DamagedState, HeadwaterError, StateUnavailable
from headwater.state.document import ListingState, Reject, StateDocument, SweepState, new_checkpoint
from headwater.state.entries import Entries
from headwater.state.store import Lease
from headwater.support import moments


class Phase(Enum):
    AS_FOUND = auto()
    WRITING = auto()
    SETTLED = auto()


class Progress(NamedTuple):
    """What a checkpoint saves, beside the source's entries."""

    filled: set[str]  # tables that have taken records
    rejects: list[Reject]
    sweeps: SweepState
    listings: Mapping[str, ListingState]


class Checkpointer:
    def __init__(self, session: Session, lease: Lease) -> None:
        self._session, self._lease = session, lease
        self._clock, self._warn = session.context.clock, session.context.warn
        self._readable = True
        self._saved: StateDocument | None = None
        try:
            self._saved = lease.load()
        except DamagedState as damage:
            self.quarantine(damage)
        except StateUnavailable as error:
            self._go_without(error)

    def quarantine(self, damage: DamagedState) -> None:
        try:
            place = self._lease.quarantine()
            self._warn(f"{damage}. It is kept as {place}, and this run loads from the start.")
        except StateUnavailable as error:
            self._go_without(error)
        self._saved = None

    def recover(self) -> None:
        """Finishes the publishing that the last run may have died in."""
        if not self._readable:
            return  # the state that cannot be read may name what looks like a leftover
        tables = self._saved.tables if self._saved else {}
        receipts = {name: table.receipt for name, table in tables.items() if table.receipt}
        first, *others = self._session.outlets.values()
        for outlet in others:
            outlet.sink.recover(receipts.pop(outlet.spec.name, None))
        # The rest are of tables that were renamed or removed since. A receipt says where they are.
        own = [receipts.pop(first.spec.name)] if first.spec.name in receipts else []
        for receipt in [*own, *receipts.values()] or [""]:
            first.sink.recover(receipt or None)

    def begin(self, source: Source[Any], *, backfill: bool) -> Start:
        found, start = survey(self._session, source, self._saved)
        # A backfill does not put right what a run that died has left, so the next run still must.
        self._stays_in_doubt = backfill and found.writing is not None
        outlets = self._session.outlets
        self.document = replace(
            StateDocument(sweeps=SweepState(announced=found.sweeps.announced))
            if start.reload
            else found,
            pipeline_id=self._session.pipeline.name,
            config=self._session.config_name,
            tables=start.tables,
            rejects=[it for it in found.rejects if it.table in outlets.keys() - start.changed],
        )
        if forgotten := len(found.rejects) - len(self.document.rejects):
            self._warn(
                f"Records set aside under the earlier config are forgotten: {forgotten:,}. "
                "Those that the source still has for these tables come again."
            )
        self.entries = Entries(self.document)
        self._phase, self._next = Phase.AS_FOUND, new_checkpoint()
        self._reached = self._clock.monotonic()
        self._saving_took = 0.0
        self._in_store = False  # whether the store has all but `entries.changed`
        self._open: dict[str, Outlet] = {}  # written to since the last checkpoint
        self._touched: dict[str, Outlet] = {}  # written to in this run
        return start

    def before_write(self, outlet: Outlet) -> None:
        if self._phase is not Phase.WRITING:
            self._save(replace(self.document, writing=self._next))
            self._phase = Phase.WRITING
        self._lease.confirm()
        if outlet.spec.name not in self._open:
            self._refuse_unnoted_refill(outlet)
            self._open[outlet.spec.name] = self._touched[outlet.spec.name] = outlet
            if outlet.checkpointed:
                outlet.checkpointed.hold(self._next)

    def note_failed_sweep(self, sweeps: SweepState) -> None:
        """Saves that alone. The source did not get far enough to take its other orders."""
        if self._saved:
            self._save(replace(self._saved, sweeps=sweeps))

    @property
    def due(self) -> bool:
        seconds = self._clock.monotonic() - self._reached
        outlets = self._open or self._session.outlets
        # However large state grows, saving it stays a small share of the run.
        return seconds >= 4 * self._saving_took and any(
            outlet.wants_checkpoint(seconds) for outlet in outlets.values()
        )

    def checkpoint(self, progress: Callable[[], Progress | None], *, last: bool) -> None:
        """`progress` is asked once the sinks have had their say. None puts the checkpoint off."""
        began, outlets = self._clock.monotonic(), self._session.outlets
        for name, table in self.document.tables.items():
            if table.refill:  # even with no rows for it, it must come into step
                self.before_write(outlets[name])
        if last:
            self._carry_state(self._touched, progress)
        receipts = {name: outlet.sink.flush() for name, outlet in self._open.items()}
        if made := progress():
            following = new_checkpoint() if self._phase is Phase.WRITING and not last else None
            changed = self.entries.changed if self._in_store and not last else None
            reached = replace(self._after(made, receipts), writing=following)
            self._save(reached.in_doubt() if self._stays_in_doubt else reached, changed)
            self.entries.changed = set()
            if not (last or self._in_store):  # once published, only they can tell the next run
                for outlet in self._carry_state(self._open, progress):
                    outlet.sink.flush()
            for outlet in self._open.values():
                outlet.sink.publish()
            self._open, self._next = {}, following or new_checkpoint()
            self._phase = Phase.WRITING if following else Phase.SETTLED
        self._reached = self._clock.monotonic()
        self._saving_took = self._reached - began

    def _refuse_unnoted_refill(self, outlet: Outlet) -> None:
        """Files that are gone are known by that alone. Once some are back, only state can tell
        that the rest are owed."""
        now = self.document.tables[outlet.spec.name]
        saved = self._saved.tables.get(outlet.spec.name) if self._saved else None
        is_unnoted = saved and now.refill and not saved.refill and saved.identity == now.identity
        if is_unnoted and not outlet.checkpointed:
            raise HeadwaterError(
                f"{outlet.name} must be loaded again, and that does not start while state cannot "
                "be saved: if it were cut short, no later run would know. Mend that, and run again."
            )

    def _carry_state(
        self, outlets: Mapping[str, Outlet], progress: Callable[[], Progress | None]
    ) -> list[Outlet]:
        """Has those with no key record state with their next flush, and gives them."""
        keyless = {
            outlet: outlet.checkpointed
            for outlet in outlets.values()
            if outlet.checkpointed and not outlet.spec.key
        }
        for outlet in keyless:
            self.before_write(outlet)
        if keyless and (made := progress()):
            text = carrying(self._next, replace(self._after(made, {}), writing=None))
            for sink in keyless.values():
                sink.hold(text)
        return list(keyless)

    def _after(self, progress: Progress, receipts: Mapping[str, str | None]) -> StateDocument:
        tables = {
            name: replace(
                table,
                written=table.written or name in progress.filled,
                checkpoint=self._next
                if name in self._open and self._open[name].checkpointed
                else table.checkpoint,
                receipt=receipts.get(name),
                refill=False,
                listing=progress.listings.get(name),
            )
            for name, table in self.document.tables.items()
        }
        document = self.entries.into(self.document)
        return replace(document, tables=tables, rejects=progress.rejects, sweeps=progress.sweeps)

    def _save(self, document: StateDocument, changed: Set[str] | None = None) -> None:
        self.document = document
        if document == self._saved or not self._readable:
            return
        document = replace(document, updated_at=moments.rfc3339(moments.at(self._clock.now())))
        try:
            self._lease.save(document, changed)
            self.document = self._saved = document
            self._in_store = True
        except StateUnavailable as error:
            self._in_store = False
            self._warn(f"{error}. The next run may fetch and deliver these records again.")

    def _go_without(self, error: StateUnavailable) -> None:
        self._readable = False  # and so it is never overwritten: it may be whole
        self._warn(f"{error}. This run loads from the start and saves no state.")
