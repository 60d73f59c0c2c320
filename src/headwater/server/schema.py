"""The queries and mutations. Resolvers block, so each request is executed on a thread."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import version
from typing import Any

import strawberry
from pydantic.alias_generators import to_camel
from strawberry import UNSET

from headwater.config.check import check
from headwater.config.editing import edit_pipeline
from headwater.config.plugins import Plugins
from headwater.scheduling.service import Service
from headwater.server.definitions import Definitions, has_tables
from headwater.server.fields import resolver
from headwater.server.history import History
from headwater.server.jira import Answers, JiraFilterOptions, Site, impatient
from headwater.server.units import IngestionUnitConfig, View
from headwater.workspace import Workspace


@dataclass(frozen=True)
class Call:
    """What one request's resolvers work with."""

    service: Service
    history: History
    answers: Answers
    closing: ExitStack

    def view(self) -> View:
        return View(self.service, self.history, self.service.workspace)

    def save(self, name: str, changes: dict[str, Any]) -> IngestionUnitConfig:
        edit_pipeline(self.service.path, name, lambda now: Definitions(now).changed(name, changes))
        self.service.refresh()
        return self.view().unit(name)


Info = strawberry.Info[Call, None]


@strawberry.type
class Server:
    version: str
    config_file: str
    config_problems: list[str] = strawberry.field(
        description="Why the file on disk is not in use. "
        "While there are any, the last good config runs."
    )
    execution: str = strawberry.field(description="`local` or `workers`.")
    now: datetime


@strawberry.type
class Endpoint:
    id: str
    type: str = strawberry.field(
        description="Such as jira, http, sqlite, duckdb, postgres or files."
    )
    is_source: bool
    is_sink: bool
    has_tables: bool = strawberry.field(description="Whether an output to it takes a `table`.")
    missing_variables: list[str] = strawberry.field(
        description="The names of the variables that it needs and are not set."
    )


@strawberry.type
class PlanStep:
    key: str = strawberry.field(description="A project's key, or the name of a list.")
    action: str = strawberry.field(
        description="continue, load, keep (not selected) or unreachable."
    )
    start: str | None = strawberry.field(
        description="The cursor, or where a load begins. Null is the beginning."
    )
    fetch: int | None = strawberry.field(description="About how many it loads or backfills.")
    changed: int | None = strawberry.field(
        description="About how many have changed since the cursor."
    )
    mark: int | None = strawberry.field(description="About how many it marks as having left.")


@strawberry.type
class Plan:
    reload: str | None = strawberry.field(description="Why it would load from the start.")
    steps: list[PlanStep]
    warnings: list[str]


@strawberry.input
class JiraIngestionFilterInput:
    project_keys: list[str] | None = None
    statuses: list[str] | None = None
    assignee_ids: list[str] | None = strawberry.field(
        default=None, description="Account IDs (Cloud) or logins (Data Center), or `unassigned`."
    )
    updated_from: str | None = strawberry.field(
        default=None, description="A date or a timestamp. With no offset it is UTC."
    )
    labels: list[str] | None = None
    issue_types: list[str] | None = None
    jql: str | None = strawberry.field(
        default=UNSET,
        description="Any further condition. Left out, it stays as it is. Null removes it.",
    )


def _optional(description: str) -> Any:
    return strawberry.field(default=UNSET, description=description)


@strawberry.input(description="A field that is left out stays as it is. Null removes the setting.")
class IngestionUnitInput:
    unit_id: str
    source_endpoint_id: str | None = UNSET
    sink_endpoint_id: str | None = UNSET
    dataset: str | None = _optional("One of Jira's datasets. It takes the place of `datasets`.")
    datasets: list[str] | None = _optional(
        'Several, or `["all"]`. They take the place of `dataset`, and each names its table.'
    )
    mode: str | None = _optional("`cdm` or `raw`.")
    table: str | None = _optional("For a new unit without `datasets`, it defaults to `unitId`.")
    filter: JiraIngestionFilterInput | None = _optional("Replaces all of the filter but `jql`.")
    schedule: str | None = UNSET
    timezone: str | None = UNSET
    paused: bool | None = UNSET
    revision: str | None = _optional(
        'The unit\'s `revision` as it was read, or "" for a unit that must be new.'
    )


def _given(input: object) -> dict[str, Any]:
    return {
        to_camel(name): _given(value) if isinstance(value, JiraIngestionFilterInput) else value
        for name, value in vars(input).items()
        if value is not UNSET
    }


@strawberry.type
class Query:
    @resolver
    def server(self, info: Info) -> Server:
        service = info.context.service
        return Server(
            version=version("headwater"),
            config_file=service.path.name,
            config_problems=service.problems,
            execution=service.workspace.config.runtime.execution,
            now=service.now(),
        )

    @resolver
    def ingestion_units(self, info: Info) -> list[IngestionUnitConfig]:
        view = info.context.view()
        return list(map(view.unit, view.workspace.config.pipelines))

    @resolver
    def ingestion_unit(self, info: Info, unit_id: str) -> IngestionUnitConfig | None:
        """Null if there is none of this name."""
        view = info.context.view()
        return view.unit(unit_id) if unit_id in view.workspace.config.pipelines else None

    @resolver
    def endpoints(self, info: Info) -> list[Endpoint]:
        config, plugins = info.context.service.workspace.config, Plugins()
        missing = Definitions(config.document).missing_variables
        return [
            Endpoint(
                id=name,
                type=kind,
                is_source=kind in plugins.sources,
                is_sink=kind in plugins.sinks,
                has_tables=has_tables(kind, plugins),
                missing_variables=[] if name in config.endpoints else missing(name),
            )
            for name, kind in config.endpoint_types.items()
        ]

    @resolver
    def jira_filter_options(
        self, info: Info, endpoint_id: str, refresh: bool = False
    ) -> JiraFilterOptions:
        """Cached for five minutes. Only the parts that are selected are read from Jira."""
        call = info.context
        if refresh:
            call.answers.forget(endpoint_id)
        site = Site(call.service.workspace, endpoint_id, call.answers, call.closing)
        return JiraFilterOptions(site=site)

    @resolver
    def preview_ingestion_unit(self, info: Info, input: IngestionUnitInput) -> Plan:
        """What the next run would do if this input were saved. It changes nothing."""
        now, name = info.context.service.workspace, input.unit_id
        definition = Definitions(now.config.document).changed(name, _given(input))
        config = impatient(check(now.config.document.with_pipeline(name, definition)))
        plan = Workspace(config, now.world, now.store).plan(name)
        redact = info.context.service.redact  # a key that Jira does not know may be a variable's
        steps = [PlanStep(**vars(replace(step, key=redact(step.key)))) for step in plan.steps]
        return Plan(reload=plan.reload, steps=steps, warnings=plan.warnings)


@strawberry.type
class Mutation:
    @resolver
    def save_ingestion_unit(self, info: Info, input: IngestionUnitInput) -> IngestionUnitConfig:
        """Creates or updates a unit."""
        return info.context.save(input.unit_id, _given(input))

    @resolver
    def run_ingestion_unit(
        self, info: Info, unit_id: str, sweep: bool = False
    ) -> IngestionUnitConfig:
        """Queues a run, also of a paused unit, and returns at once."""
        view = info.context.view()
        unit = view.unit(unit_id)
        view.service.dispatcher.submit(view.workspace, unit_id, sweep=sweep)
        return unit

    @resolver
    def cancel_ingestion_unit(self, info: Info, unit_id: str) -> IngestionUnitConfig:
        """Drops a queued run, and stops one under way at a checkpoint."""
        view = info.context.view()
        unit = view.unit(unit_id)
        view.service.cancel(unit_id)
        return unit

    @resolver
    def pause_ingestion_unit(
        self, info: Info, unit_id: str, paused: bool = True
    ) -> IngestionUnitConfig:
        name = info.context.service.workspace.config.pipeline(unit_id).name
        return info.context.save(name, {"paused": paused})

    @resolver
    def set_cursor(self, info: Info, unit_id: str, key: str, value: str) -> IngestionUnitConfig:
        """`key` is a cursor's key. After a rewind, that span is delivered again."""
        view = info.context.view()
        view.workspace.state.set(unit_id, key, value)
        return view.unit(unit_id)

    @resolver
    def reset_cursor(self, info: Info, unit_id: str, key: str | None = None) -> IngestionUnitConfig:
        """Forgets one cursor, or without `key` all the unit's state. No rows are removed."""
        view = info.context.view()
        view.workspace.state.reset(unit_id, key)
        return view.unit(unit_id)
