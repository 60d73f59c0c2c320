"""What one request's resolvers work with."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import strawberry

from headwater.config.check import check
from headwater.config.document import Document
from headwater.config.editing import edit_pipeline
from headwater.config.model import Config
from headwater.errors import ConfigError
from headwater.scheduling.service import Service
from headwater.server.definitions import Definitions
from headwater.server.history import History
from headwater.server.http_lists import ProvenLinks
from headwater.server.jira import Answers
from headwater.server.units import IngestionUnitConfig, unit_of
from headwater.server.view import View


@dataclass(frozen=True)
class RequestContext:
    service: Service
    history: History
    answers: Answers
    links: ProvenLinks
    closing: ExitStack

    def view(self) -> View:
        return View(self.service, self.history, self.service.workspace)

    def unit(self, name: str) -> IngestionUnitConfig:
        """Raises UsageError if there is none."""
        return unit_of(self.view(), name)

    def as_if_saved(self, name: str, changes: dict[str, Any]) -> Config:
        document = self.service.workspace.config.document
        with _without_lines(name):
            return check(document.with_pipeline(name, self._changed(document, name, changes)))

    def save(self, name: str, changes: dict[str, Any]) -> IngestionUnitConfig:
        with _without_lines(None if self.service.problems else name):
            edit_pipeline(self.service.path, name, lambda now: self._changed(now, name, changes))
        self.service.refresh()
        return self.unit(name)

    def remove(self, name: str, revision: str | None) -> None:
        def nothing(now: Document) -> None:
            Definitions(now, self.service.redact).refuse_stale(name, revision)

        workspace = self.service.workspace
        edit_pipeline(self.service.path, workspace.config.pipeline(name).name, nothing)
        self.service.refresh()
        self.service.checks.forget(name)
        workspace.cancel(name)

    def _changed(self, document: Document, name: str, changes: dict[str, Any]) -> dict[str, Any]:
        return Definitions(document, self.service.redact).changed(name, changes, self.links)


Info = strawberry.Info[RequestContext, None]


@contextmanager
def _without_lines(name: str | None) -> Iterator[None]:
    """Drops the file and line from problems with this pipeline, whose edit was never saved."""
    try:
        yield
    except ConfigError as error:
        own = re.compile(rf"^.*?:\d+: pipelines\.{re.escape(name or '')}\.")
        raise ConfigError(own.sub("", it) if name else it for it in error.problems) from None
