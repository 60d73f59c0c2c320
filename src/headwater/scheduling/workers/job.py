"""What a job carries. Jobs outlive upgrades, so its fields may only be added to."""

import json
from dataclasses import replace
from typing import Any

import msgspec
from procrastinate.jobs import Job

from headwater.config.check import check
from headwater.config.document import Document, Spelled
from headwater.config.model import Config, for_workers
from headwater.scheduling.dispatch import ASKED, SCHEDULE, WEBHOOK

QUEUE, TASK = "headwater", "headwater.run"


class JobArgs(msgspec.Struct, frozen=True):
    pipeline: str
    definition: str  # as text, since jsonb would reorder its names and respell its numbers
    sweep: bool = False
    timestamp: int | None = None  # of the tick; Procrastinate asks for this name
    hooked: bool = False  # a webhook asked for it, and nobody else

    @classmethod
    def of(cls, config: Config, name: str, sweep: bool, timestamp: int | None) -> "JobArgs":
        written = for_workers(config.document.data["pipelines"][config.pipeline(name).name])
        definition = msgspec.json.encode(written, enc_hook=lambda number: msgspec.Raw(str(number)))
        return cls(name, definition.decode(), sweep, timestamp)

    @property
    def trigger(self) -> str:
        return SCHEDULE if self.timestamp is not None else WEBHOOK if self.hooked else ASKED

    def job(self) -> Job:
        """The lock lets one job of a pipeline run, and the queueing lock lets one wait."""
        return Job(
            queue=QUEUE,
            task_name=TASK,
            lock=self.pipeline,
            queueing_lock=self.pipeline,
            task_kwargs=msgspec.to_builtins(self),
        )

    def config(self, own: Document) -> Config:
        """This pipeline, among the endpoints and variables of a worker's own config."""
        definition: dict[str, Any] = json.loads(self.definition, parse_float=Spelled)
        return check(without_pipelines(own).with_pipeline(self.pipeline, definition))


def without_pipelines(document: Document) -> Document:
    return replace(document, data=document.data | {"pipelines": {}})
