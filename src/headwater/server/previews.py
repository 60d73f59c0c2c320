"""What would follow from a change that has not been made: of settings, a cursor or a schedule."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import available_timezones

import strawberry
from pydantic import ValidationError

from headwater.config.model import Config, Timing
from headwater.contracts import Step
from headwater.server.endpoints import impatient
from headwater.server.view import View
from headwater.sources.http.settings import HttpInput
from headwater.sources.http.watermarks.starts import starts_after
from headwater.workspace import Workspace

TICKS = 3


@strawberry.type
class PlanStep:
    key: str = strawberry.field(description="A project's key, a watermark or a list's name.")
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


@strawberry.type(name="Plan")
class ApiPlan:
    reload: str | None = strawberry.field(description="Why it would load from the start.")
    steps: list[PlanStep]
    warnings: list[str]


@strawberry.type
class CursorEdit:
    reload: str | None = strawberry.field(description="Why it would load from the start anyway.")
    steps: list[PlanStep] = strawberry.field(
        description="For Jira, as in `Plan`. For HTTP, each watermark that bounds the request."
    )
    repeated: list[str] = strawberry.field(
        description="The tables that append, and so get again what is delivered again."
    )


@strawberry.type
class SchedulePreview:
    schedule_problem: str | None
    timezone_problem: str | None
    next_runs: list[datetime]


def plan(view: View, config: Config, unit: str) -> ApiPlan:
    found = _impatient_workspace(view, config).plan(unit)
    return ApiPlan(reload=found.reload, steps=_steps(view, found.steps), warnings=found.warnings)


def cursor_edit(view: View, unit: str, key: str | None, value: str | None) -> CursorEdit:
    config, names = view.workspace.config, view.table_names(unit)
    found, input = (
        _impatient_workspace(view, config).foresee(unit, key, value),
        config.pipeline(unit).parts.input,
    )
    steps = starts_after(input, key, value) if isinstance(input, HttpInput) else found.steps
    repeated = [names[table] for table in found.repeated]
    return CursorEdit(reload=found.reload, steps=_steps(view, steps), repeated=repeated)


def schedule(expression: str | None, timezone: str, now: datetime) -> SchedulePreview:
    problems, ticks = {}, [now]
    try:
        cron = Timing.model_validate({"schedule": expression or None, "timezone": timezone}).cron()
        ticks += (cron.after(ticks[-1]) for _ in range(TICKS) if cron)
    except ValidationError as error:
        problems = {it["loc"][0]: f"This {it['ctx']['error']}" for it in error.errors()}
    return SchedulePreview(
        schedule_problem=problems.get("schedule"),
        timezone_problem=problems.get("timezone"),
        next_runs=ticks[1:],
    )


def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def _impatient_workspace(view: View, config: Config) -> Workspace:
    return Workspace(impatient(config), view.workspace.world, view.workspace.store)


def _steps(view: View, steps: list[Step]) -> list[PlanStep]:
    """A start, or a key that Jira does not know, may be a variable's value."""
    hide = view.redact
    hidden = (replace(it, key=hide(it.key), start=it.start and hide(it.start)) for it in steps)
    return [PlanStep(**vars(step)) for step in hidden]
