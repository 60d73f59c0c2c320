"""What a job carries. Jobs outlive upgrades, so its fields may only be added to."""

import json
from typing import Any

import msgspec
from msgspec.structs import replace
from procrastinate.jobs import Job

from headwater.config.check import check
from headwater.config.document import Document, Spelled
from headwater.config.model import Config, for_workers
from headwater.scheduling.dispatch import ASKED, REPAIR, SCHEDULE, WEBHOOK, RunRequest

QUEUE, TASK = "headwater", "headwater.run"
AMEND = """
    UPDATE procrastinate_jobs SET args = args || %(changes)s
    WHERE status = 'todo' AND queueing_lock = %(lane)s RETURNING id
"""


class JobArgs(msgspec.Struct, frozen=True):
    pipeline: str
    definition: str  # as text, since jsonb would reorder its names and respell its numbers
    sweep: bool = False
    timestamp: int | None = None  # of the tick; Procrastinate asks for this name
    hooked: bool = False  # a webhook asked for it, and nobody else
    force: bool = False
    retry: bool = False
    repair: bool = False
    since: str | None = None
    until: str | None = None

    @classmethod
    def of(cls, config: Config, name: str, request: RunRequest, timestamp: int | None) -> "JobArgs":
        fields = msgspec.structs.asdict(request)
        trigger = fields.pop("trigger")
        fields |= {"hooked": trigger == WEBHOOK, "repair": trigger == REPAIR}
        return cls(name, definition_of(config, name), timestamp=timestamp, **fields)

    @property
    def request(self) -> RunRequest:
        unasked = SCHEDULE if self.timestamp is not None else WEBHOOK if self.hooked else None
        trigger = REPAIR if self.repair else unasked or ASKED
        return RunRequest(trigger, self.sweep, self.force, self.retry, self.since, self.until)

    @property
    def lane(self) -> str:
        return self.request.lane(self.pipeline)

    def demands(self) -> dict[str, object]:
        """The fields to set on a job waiting in this lane, so that it does this job's work too."""
        wishes = {
            name: True for name in ("sweep", "force", "retry", "repair") if getattr(self, name)
        }
        asked = self.request.trigger in (REPAIR, ASKED)
        return {**wishes, **({"timestamp": None, "hooked": False} if asked else {})}

    def job(self) -> Job:
        """`lock` allows one running job per pipeline, and `queueing_lock` one waiting per lane."""
        return Job(
            queue=QUEUE,
            task_name=TASK,
            lock=self.pipeline,
            queueing_lock=self.lane,
            task_kwargs=msgspec.to_builtins(self),
        )

    def config(self, own: Document) -> Config:
        """This pipeline, among the endpoints and variables of a worker's own config."""
        definition: dict[str, Any] = json.loads(self.definition, parse_float=Spelled)
        return check(without_pipelines(own).with_pipeline(self.pipeline, definition))


def definition_of(config: Config, name: str) -> str:
    written = for_workers(config.document.data["pipelines"][config.pipeline(name).name])
    return msgspec.json.encode(written, enc_hook=lambda number: msgspec.Raw(str(number))).decode()


def without_pipelines(document: Document) -> Document:
    return replace(document, data=document.data | {"pipelines": {}})
