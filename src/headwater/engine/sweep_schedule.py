"""When a run sweeps: whether it starts a sweep or goes on with one, and what state notes of it."""

from msgspec.structs import replace

from headwater.abilities import Sweep
from headwater.engine.index_learning import ENTRIES
from headwater.engine.session import Session
from headwater.state.document import StateDocument, SweepState

LEAST_WAIT = 100  # times the last full read
PAUSE_AFTER_FAILURE = 3600  # so that a sweep that keeps failing leaves room for polls


def is_due(state: SweepState, interval: float | None, now: float) -> bool:
    if interval is None or state.last is None:
        return False
    if state.tried is not None and 0 <= now - state.tried < min(interval, PAUSE_AFTER_FAILURE):
        return False
    return abs(now - state.last) >= max(interval, LEAST_WAIT * state.seconds)


class SweepSchedule:
    def __init__(
        self,
        session: Session,
        document: StateDocument,
        *,
        asked: bool,
        paused: bool,
        repairing: bool,
    ) -> None:
        """A `paused` one, as in a backfill, starts no sweep and goes on with none.

        One that is asked for `repairing` begins anew: a stopped sweep may be past the damage.
        """
        self._clock = session.context.clock
        self._began, now = self._clock.monotonic(), self._clock.now()
        can_sweep = any(outlet.inventory for outlet in session.outlets.values())
        interval = session.pipeline.parts.input.sweep_interval() if can_sweep else None
        state = document.sweeps
        if any(table.refill for table in document.tables.values()):
            state = replace(state, last=0)  # due, unless this run lists every table whole
        self._state = replace(state, last=now if state.last is None else state.last, under_way=None)
        self.sweep, self._earlier = Sweep.NONE, 0.0
        self.resumed = {name: it.listing for name, it in document.tables.items() if it.listing}
        """The listings of the last run that this one goes on with, by table."""
        self.waits = False
        """Whether a sweep is wanted, and a poll must come first."""
        indexes = [outlet.index for outlet in session.outlets.values() if outlet.index]
        is_wanted = asked or is_due(document.sweeps, interval, now)
        if is_wanted and not paused:
            for index in indexes:
                index.check()
        if paused:
            self.resumed = {}
        elif indexes and (document.rewound or not all(it.is_known for it in indexes)):
            # A sweep would find nothing changed in the span that the user wants again. And an index
            # that is not known must be learnt first.
            self.waits = is_wanted or any(it.startswith(ENTRIES) for it in document.entries)
            if not all(it.is_known for it in indexes):
                learning = session.pipeline.parts.input.learning_interval()
                self.waits |= is_due(document.sweeps, learning, now)
            self.resumed = {}
        elif self.resumed and state.under_way is not None and not (asked and repairing):
            self.sweep, self._earlier = Sweep.RESUME, state.under_way
        elif is_wanted:
            self.sweep, self.resumed = Sweep.START, {}
            self._state = replace(self._state, tried=now)

    def note_swept(self) -> None:
        """Any run that has listed every table whole counts, such as a first load."""
        now = self._clock.now()
        self._state = replace(self._state, last=now, seconds=self._seconds(), tried=None)

    def progress(self, *, resumable: bool, announced: bool) -> SweepState:
        under_way = self._seconds() if resumable and self.sweep is not Sweep.NONE else None
        return replace(self._state, under_way=under_way, announced=announced)

    def _seconds(self) -> float:
        return round(self._earlier + self._clock.monotonic() - self._began, 3)
