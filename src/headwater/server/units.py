"""An ingestion unit as the API shows it."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from functools import cached_property
from typing import Any, Self

import strawberry
from pydantic.alias_generators import to_snake

from headwater.config.model import Pipeline
from headwater.errors import StateError, UsageError
from headwater.scheduling.service import Service
from headwater.server import definitions
from headwater.server.definitions import Definitions
from headwater.server.fields import resolver
from headwater.server.history import RECENT, History, Track
from headwater.state import history
from headwater.workspace import Workspace


@strawberry.enum
class RunStatus(Enum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    STOPPED = "stopped"
    FAILED = "failed"
    CRASHED = "crashed"


@strawberry.enum(
    description="How the latest run that ended went. "
    "Running, queued and paused are told apart from it."
)
class Health(Enum):
    NEVER_RUN = "never run"
    HEALTHY = "healthy"
    WARNING = strawberry.enum_value("warning", description="It had warnings, or was stopped.")
    FAILING = "failing"
    BLOCKED = strawberry.enum_value("blocked", description="It has a `problem`.")


@strawberry.type
class Run:
    id: str
    status: RunStatus
    trigger: str = strawberry.field(description="cli, api, schedule or repair.")
    worker: str = strawberry.field(description="The host and the process.")
    started_at: datetime
    duration: float = strawberry.field(description="In seconds.")
    read: int
    written: int
    dropped: int
    marked: int
    requests: int
    warnings: list[str]
    error: str | None

    @classmethod
    def of(cls, run: history.Run) -> Self:
        fields = {name: getattr(run, name) for name in cls.__annotations__}
        fields["status"] = RunStatus(run.status)
        return cls(**fields)


@strawberry.type
class Cursor:
    dimension: str = strawberry.field(description="`project` for Jira.")
    key: str = strawberry.field(description="A project's key, `lastTimestamp` or `lastID`.")
    value: str | None
    records: int | None = strawberry.field(description="Delivered and not marked.")
    pending: int | None = strawberry.field(description="Known, and still to fetch.")


@strawberry.type
class JiraIngestionFilter:
    project_keys: list[str]
    statuses: list[str]
    assignee_ids: list[str]
    updated_from: str | None
    labels: list[str]
    issue_types: list[str]
    jql: str | None


@dataclass
class View:
    """The state of affairs for one field of a request, so that its parts agree."""

    service: Service
    history: History
    workspace: Workspace

    def __post_init__(self) -> None:
        self._tracks: dict[str, Track] = {}
        self._definitions = Definitions(self.workspace.config.document)

    @cached_property
    def waiting(self) -> set[str]:
        return self.history.waiting()

    def track(self, name: str) -> Track:
        if name not in self._tracks:
            # The queue first: a run that starts in between then shows twice, instead of not at all.
            _ = self.waiting
            self._tracks[name] = self.history.track(name)
        return self._tracks[name]

    def unit(self, name: str) -> "IngestionUnitConfig":
        pipeline, types = self.workspace.config.pipeline(name), self.workspace.config.endpoint_types
        settings = self._definitions.settings(name)
        fields: dict[str, Any] = _snake(settings)
        if settings["filter"] is not None:
            fields["filter"] = JiraIngestionFilter(**_snake(settings["filter"]))
        return IngestionUnitConfig(
            view=self,
            pipeline=pipeline,
            unit_id=name,
            source_type=types.get(settings["sourceEndpointId"], ""),
            sink_type=types.get(settings["sinkEndpointId"], ""),
            paused=not pipeline.timing.enabled,
            revision=definitions.revision(settings),
            missing_variables=sorted(set(re.findall(r"\$\{(\w+)\}", "".join(pipeline.missing)))),
            **fields,
        )


def _snake(settings: dict[str, Any]) -> dict[str, Any]:
    return {to_snake(name): value for name, value in settings.items()}


@strawberry.type(
    description="One pipeline. Settings read as they stand in the file, with no variable expanded."
)
class IngestionUnitConfig:
    view: strawberry.Private[View]
    pipeline: strawberry.Private[Pipeline]

    unit_id: str
    source_endpoint_id: str
    sink_endpoint_id: str
    source_type: str
    sink_type: str
    dataset: str | None = strawberry.field(description="Jira only. Null if it has `datasets`.")
    datasets: list[str] | None = strawberry.field(description='Jira only: names, or `["all"]`.')
    mode: str | None = strawberry.field(description="Jira only: `cdm` or `raw`.")
    table: str | None
    filter: JiraIngestionFilter | None
    schedule: str | None
    timezone: str
    paused: bool
    revision: str = strawberry.field(
        description="Changes with any of the settings above but `paused`."
    )
    missing_variables: list[str] = strawberry.field(
        description="The names of the variables that it needs and are not set."
    )

    @property
    def _track(self) -> Track:
        return self.view.track(self.unit_id)

    @property
    def _problem(self) -> str | None:
        """Workers have variables of their own, so what is missing here does not stop them."""
        here = self.view.workspace.config.runtime.execution == "local"
        return "\n".join(self.pipeline.missing if here else ()) or self._track.problem

    @resolver
    def tables(self) -> list[str]:
        """The names of all that it fills. Empty while `missingVariables` is not."""
        parts = self.pipeline.resolved
        return (
            [self.view.service.redact(it.name) for it in parts.routes if it.name] if parts else []
        )

    @resolver
    def health(self) -> Health:
        if self._problem:
            return Health.BLOCKED
        if not (last := self._track.last):
            return Health.NEVER_RUN
        if last.status in ("failed", "crashed"):
            return Health.FAILING
        return Health.WARNING if last.warnings or last.status == "stopped" else Health.HEALTHY

    @resolver
    def problem(self) -> str | None:
        """Why it cannot run, or why its history cannot be read."""
        return self._problem

    @resolver
    def queued(self) -> bool:
        return self.unit_id in self.view.waiting

    @resolver
    def next_run_at(self) -> datetime | None:
        return self.view.service.scheduler.next_run(self.pipeline)

    @resolver
    def last_success_at(self) -> datetime | None:
        return self._track.last_success

    @resolver
    def active_run(self) -> Run | None:
        """The run under way. Its counts are at most about a second old."""
        return Run.of(run) if (run := self._track.active) else None

    @resolver
    def last_run(self) -> Run | None:
        """The latest run that has ended."""
        return Run.of(run) if (run := self._track.last) else None

    @resolver
    def runs(self, limit: int = 20) -> list[Run]:
        """The newest first, with the one under way."""
        if limit < 0:
            raise UsageError("`limit` must be 0 or more.")
        runs = self._track.runs
        if limit > RECENT == len(runs) and not self._track.problem:
            runs = self.view.workspace.runs(self.unit_id, limit)
        return list(map(Run.of, runs[:limit]))

    @resolver
    def cursors(self) -> list[Cursor] | None:
        """Null, with an error, if state cannot be read."""
        if problem := self._track.problem:
            raise StateError(problem)
        return [Cursor(**vars(found)) for found in self.view.workspace.state.cursors(self.unit_id)]
