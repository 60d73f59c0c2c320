"""Turns the passing of time into runs."""

from datetime import datetime

from headwater.config.model import Pipeline
from headwater.scheduling.dispatch import Dispatcher
from headwater.support.cron import Cron
from headwater.workspace import Workspace


class Scheduler:
    """It stores nothing: after a restart, run history says what was missed."""

    def __init__(self, workspace: Workspace, now: datetime) -> None:
        self._looked_at = now
        self._due: dict[str, tuple[Cron, datetime]] = {}
        self._follow(workspace)
        self._history_unread = set(self._due)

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
            if due <= now or (name in self._history_unread and _owed(workspace, name, cron, now)):
                # The latest tick, so that every process that catches up names the same one.
                dispatcher.submit(workspace, name, tick=cron.latest(now))
                self._due[name] = cron, cron.after(now)
            self._history_unread.discard(name)

    def _follow(self, workspace: Workspace) -> None:
        """A schedule that is new, changed or no longer paused counts from now."""
        self._due = {
            name: (cron, due)
            for name, pipeline in workspace.config.pipelines.items()
            if (cron := pipeline.timing.cron()) and (due := self.next_run(pipeline))
        }


def _owed(workspace: Workspace, name: str, cron: Cron, now: datetime) -> bool:
    """Whether a tick has passed since the last run began, or the last tick's run was cut short."""
    return any(
        cron.after(run.started_at) <= now
        or (run.trigger == "schedule" and run.status in ("stopped", "crashed"))
        for run in workspace.runs(name, 1)
    )
