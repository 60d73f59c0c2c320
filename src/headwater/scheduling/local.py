"""Runs pipelines on threads of this process."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from headwater.engine.recording import RunFailed
from headwater.errors import AlreadyRunning, HeadwaterError, StateError
from headwater.scheduling.dispatch import ASKED, SCHEDULE, Dispatcher, wanted
from headwater.state.history import Run
from headwater.support.redaction import Secrets
from headwater.workspace import Workspace

log = logging.getLogger(__name__)

LOCK_RETRY, STORE_RETRY = 1.0, 15.0  # seconds
MEMO = "queued"


def resume(workspace: Workspace, dispatcher: Dispatcher) -> None:
    """Queues again what an earlier process had in its queue when it was stopped."""
    for name in workspace.config.pipelines:
        if workspace.store.memo(name, MEMO):
            with workspace.store.editing_memo(name, MEMO) as memo:
                if memo:
                    dispatcher.submit(workspace, name, sweep=memo["sweep"], trigger=memo["trigger"])
                memo.clear()


@dataclass
class _Job:
    sweep: bool = False
    trigger: str = SCHEDULE
    not_before: float = 0
    cancel: threading.Event = field(default_factory=threading.Event)


class LocalDispatcher:
    """A job waits until its run holds the lock, and then runs as `current` defines it."""

    def __init__(self, current: Callable[[], Workspace]) -> None:
        self._current = current
        self._change = threading.Condition()
        self._waiting: dict[str, _Job] = {}  # the oldest first
        self._active: dict[str, _Job] = {}
        self._closed = False
        threading.Thread(target=self._start_jobs, daemon=True).start()

    def submit(
        self,
        workspace: Workspace,
        name: str,
        *,
        sweep: bool = False,
        trigger: str = ASKED,
        tick: datetime | None = None,
    ) -> bool:
        name = workspace.config.pipeline(name).name
        with self._change:
            added = name not in self._waiting
            job = self._waiting.setdefault(name, _Job())
            if job is self._active.get(name):  # it is starting, too late to take this on
                job = self._waiting[name] = replace(job, cancel=threading.Event())
            job.sweep |= sweep
            if tick is None and job.trigger != ASKED:
                job.trigger = trigger
            self._change.notify_all()
            return added

    def follow(self, workspace: Workspace) -> None:
        """Waiting jobs hold no definition, and are looked at again several times a second."""

    def waiting(self) -> set[str]:
        with self._change:
            return set(self._waiting)

    def withdraw(self, name: str) -> bool:
        with self._change:
            if job := self._active.get(name):
                job.cancel.set()  # it may be taking the lock just now
            return self._waiting.pop(name, None) is not None

    def interrupt(self) -> None:
        """Stops the runs under way at a checkpoint."""
        with self._change:
            for name, job in self._active.items():
                job.cancel.set()
                if self._waiting.get(name) is job:  # if it has to try again, it starts afresh
                    self._waiting[name] = replace(job, cancel=threading.Event())

    def close(self) -> None:
        """What was asked for and is not done is noted, for `resume` in the next process."""
        with self._change:
            self._closed = True
            self.interrupt()
            self._change.notify_all()
            self._change.wait_for(lambda: not self._active)
            unfinished, self._waiting = self._waiting, {}
        for name, job in unfinished.items():
            try:
                if job.trigger != SCHEDULE:  # the scheduler makes up for its own
                    with self._current().store.editing_memo(name, MEMO) as memo:
                        memo.update(sweep=job.sweep, trigger=job.trigger)
            except StateError as error:
                log.error("The queued run of %s is forgotten: %s", name, error)

    def _start_jobs(self) -> None:
        with self._change:
            while not self._closed:
                for name, job in list(self._waiting.items()):
                    self._consider(self._current(), name, job)
                self._change.wait(LOCK_RETRY / 4 if self._waiting else None)

    def _consider(self, workspace: Workspace, name: str, job: _Job) -> None:
        if not wanted(workspace.config, name, job.trigger):
            del self._waiting[name]
        elif (
            name not in self._active
            and len(self._active) < workspace.config.runtime.concurrency
            and job.not_before <= workspace.world.clock.monotonic()
        ):
            self._active[name] = job
            threading.Thread(target=self._run, args=(workspace, name, job), daemon=True).start()

    def _run(self, workspace: Workspace, name: str, job: _Job) -> None:
        def leave_queue(_: Run | None = None) -> None:
            with self._change:
                if self._waiting.get(name) is job:
                    del self._waiting[name]

        redact, retry = Secrets(workspace.config.secrets).redact, None
        try:
            run = workspace.run(
                name, sweep=job.sweep, trigger=job.trigger, cancel=job.cancel, watch=leave_queue
            )
            with self._change:
                if self._closed and run.status == "stopped":
                    self._waiting.setdefault(name, replace(job))
            counts = f"{run.written:,} written, {run.marked:,} marked"
            log.info("%s: %s in %.1fs, %s", name, run.status, run.duration, counts)
        except AlreadyRunning:
            retry = LOCK_RETRY
        except StateError as error:
            retry = STORE_RETRY
            log.error("%s waits for the state store: %s", name, redact(str(error)))
        except RunFailed as error:
            log.error("%s", error)
        except Exception as error:
            text = str(error) if isinstance(error, HeadwaterError) else repr(error)
            log.error("%s could not run: %s", name, redact(text))
        finally:
            with self._change:
                if retry is None:
                    leave_queue()
                else:
                    job.not_before = workspace.world.clock.monotonic() + retry
                del self._active[name]
                self._change.notify_all()
