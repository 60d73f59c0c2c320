"""Where the scheduler and the API send runs."""

from datetime import datetime
from typing import Protocol

from headwater.config.model import Config
from headwater.workspace import Workspace

ASKED, WEBHOOK, SCHEDULE = "api", "webhook", "schedule"
"""Triggers. A run that answers several is named after the first of these that is among them."""


def wanted(config: Config, name: str, trigger: str) -> bool:
    """Whether a waiting run is still to happen. A pause spares only one that someone asked for."""
    pipeline = config.pipelines.get(name)
    return pipeline is not None and (trigger == ASKED or pipeline.timing.enabled)


class Dispatcher(Protocol):
    """Safe to share between threads. Runs under way show in the state store's history."""

    def submit(
        self,
        workspace: Workspace,
        name: str,
        *,
        sweep: bool = False,
        trigger: str = ASKED,
        tick: datetime | None = None,
    ) -> bool:
        """Queues a run of the pipeline as `workspace` defines it, and returns at once.

        `tick` is the scheduled time that it answers, and makes the schedule its trigger. At most
        one run of a pipeline waits, behind any that is under way. False if nothing was added,
        because one is waiting already or another process has fired this tick.
        """

    def follow(self, workspace: Workspace) -> None:
        """After an edit: waiting runs take their new definitions, or go if no longer `wanted`."""

    def waiting(self) -> set[str]:
        """The pipelines that have a run queued and not yet started."""

    def withdraw(self, name: str) -> bool:
        """Drops the pipeline's waiting run. False if it has none."""

    def close(self) -> None:
        """Runs in this process stop at a checkpoint, and this waits for them."""
