"""Where the scheduler and the API send runs."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Protocol

import msgspec

from headwater.config.model import Config
from headwater.state.history import Run
from headwater.workspace import Workspace

REPAIR, ASKED, WEBHOOK, SCHEDULE = _TRIGGERS = ("repair", "api", "webhook", "schedule")
"""The triggers.

A run that merges several requests takes the first of their triggers in this order.
"""


class RunRequest(msgspec.Struct, frozen=True):
    """What a queued run is to do. The fields are those of `Workspace.run`."""

    trigger: str = ASKED
    sweep: bool = False
    force: bool = False
    retry: bool = False
    since: str | None = None
    until: str | None = None

    def lane(self, name: str) -> str:
        """Waiting requests with the same lane are merged. Each backfill span has its own lane."""
        return f"{name} {self.since} {self.until}" if self.since else name

    def merged(self, other: "RunRequest") -> "RunRequest":
        """A request that does the work of both."""
        return msgspec.structs.replace(
            self,
            trigger=min(self.trigger, other.trigger, key=_TRIGGERS.index),
            sweep=self.sweep or other.sweep,
            force=self.force or other.force,
            retry=self.retry or other.retry,
        )

    def is_wanted(self, config: Config, name: str) -> bool:
        """Whether the run should still happen.

        A paused pipeline runs only if a person asked for it.
        """
        pipeline = config.pipelines.get(name)
        return pipeline is not None and (self.trigger in (REPAIR, ASKED) or pipeline.timing.enabled)

    def run(
        self, workspace: Workspace, name: str, cancel: threading.Event, watch: Callable[[Run], None]
    ) -> Run:
        fields, repair = msgspec.structs.asdict(self), self.trigger == REPAIR
        return workspace.run(name, **fields, repair=repair, cancel=cancel, watch=watch)


TICK = RunRequest(SCHEDULE)


class Reason(Enum):
    """Why a queued run has not started."""

    STARTING = "starting"  # nothing is in its way
    LOCK = "lock"  # another run of the pipeline, or an edit of its state, goes first
    SLOT = "slot"  # as many runs are under way as `runtime.concurrency` allows
    WORKER = "worker"  # no worker is alive
    STORE = "store"  # the state store does not answer


@dataclass(frozen=True)
class Waiting:
    pipeline: str
    request: RunRequest
    reason: Reason
    until: datetime | None = None  # of the next try, where that is set


class Dispatcher(Protocol):
    """Safe to share between threads. Runs under way show in the state store's history."""

    def submit(
        self, workspace: Workspace, name: str, request: RunRequest, tick: datetime | None = None
    ) -> bool:
        """Queues a run of the pipeline as `workspace` defines it, and returns at once.

        `tick` is the scheduled time that it answers. In each lane at most one run waits, behind any
        that is under way. False if nothing was added, because the one that waits has taken the
        request on, or another process has fired this tick.
        """

    def follow(self, workspace: Workspace) -> None:
        """After an edit: waiting runs take their new definitions, or go if no longer wanted."""

    def waiting(self) -> list[Waiting]:
        """The runs that are queued and not yet started, the oldest first."""

    def withdraw(self, name: str) -> bool:
        """Drops the pipeline's waiting runs. False if it has none."""

    def close(self) -> None:
        """Runs in this process stop at a checkpoint, and this waits for them."""
