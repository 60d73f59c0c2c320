"""Turns the passing of time into runs."""

from contextlib import suppress
from datetime import datetime

from headwater.config.model import Pipeline
from headwater.engine.health import SCHEDULE_MEMO
from headwater.errors import StateUnavailable
from headwater.scheduling.dispatch import SCHEDULE, TICK, Dispatcher
from headwater.support import moments
from headwater.support.cron import Cron
from headwater.workspace import Workspace


class Scheduler:
    """Submits scheduled runs.

    After a restart, run history shows which ticks were missed, and a memo records since when the
    schedule has applied.
    """

    def __init__(self, workspace: Workspace, now: datetime) -> None:
        self._looked_at = now
        self._due: dict[str, tuple[Cron, datetime]] = {}
        self._noted: dict[str, Cron | None] = {}  # the schedules that the memos are known to have
        self._follow(workspace)

    def next_run(self, pipeline: Pipeline) -> datetime | None:
        cron, known = pipeline.timing.cron(), self._due.get(pipeline.name)
        if known and known[0] == cron:
            return known[1]
        return cron.after(self._looked_at) if cron else None

    def advance(self, workspace: Workspace, dispatcher: Dispatcher, now: datetime) -> None:
        """Submits what is due. If that raises, the next call takes up what is left."""
        self._follow(workspace)
        self._looked_at = now
        for name, (cron, due) in sorted(self._due.items(), key=lambda item: item[1][1]):
            if due <= now or (
                name not in self._noted and _missed_a_tick(workspace, name, cron, now)
            ):
                # The latest tick, so that every process that catches up names the same one.
                dispatcher.submit(workspace, name, TICK, cron.latest(now))
                self._due[name] = cron, cron.after(now)
            self._note(workspace, name, cron, now)
        for name in workspace.config.pipelines.keys() - self._due.keys():
            self._note(workspace, name, None, now)

    def _follow(self, workspace: Workspace) -> None:
        """A schedule that is new, changed or no longer paused counts from now."""
        self._due = {
            name: (cron, due)
            for name, pipeline in workspace.config.pipelines.items()
            if (cron := pipeline.timing.cron()) and (due := self.next_run(pipeline))
        }

    def _note(self, workspace: Workspace, name: str, cron: Cron | None, now: datetime) -> None:
        if name in self._noted and self._noted[name] == cron:
            return
        if workspace.store.memo(name, SCHEDULE_MEMO).get("cron") != _spelled(cron):
            # If the memo cannot be stored, only catching up after a restart is affected.
            with (
                suppress(StateUnavailable),
                workspace.store.editing_memo(name, SCHEDULE_MEMO) as memo,
            ):
                memo.update(cron=_spelled(cron), since=now.isoformat())
        self._noted[name] = cron


def _missed_a_tick(workspace: Workspace, name: str, cron: Cron, now: datetime) -> bool:
    """Whether a tick of this very schedule has passed with no run, or its run was cut short."""
    memo, last = (
        workspace.store.memo(name, SCHEDULE_MEMO),
        next(iter(workspace.runs(name, 1)), None),
    )
    scheduled = last if last and last.trigger == SCHEDULE else None
    if scheduled and scheduled.status in ("stopped", "crashed"):
        return True
    if memo.get("cron") == _spelled(cron):
        since = datetime.fromisoformat(memo["since"])
    elif memo or not last:
        since = now
    else:  # no memo: the schedule dates from its last run, or else from the file's last save
        saved = moments.at(workspace.config.document.path.stat().st_mtime)
        since = scheduled.started_at if scheduled else min(saved, now)
    return cron.after(max(since, last.started_at) if last else since) <= now


def _spelled(cron: Cron | None) -> str | None:
    return f"{cron.expression} {cron.zone}" if cron else None
