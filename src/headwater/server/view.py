"""A snapshot of config, history and queue for one field of a request, so that its parts agree."""

from dataclasses import dataclass
from functools import cached_property

from headwater.scheduling.dispatch import Waiting
from headwater.scheduling.service import Service
from headwater.server.definitions import Definitions
from headwater.server.history import History, Track
from headwater.support.redaction import Secrets
from headwater.workspace import Workspace


@dataclass
class View:
    service: Service
    history: History
    workspace: Workspace

    def __post_init__(self) -> None:
        self._tracks: dict[str, Track] = {}
        self.redact = Secrets(self.workspace.config.secrets).redact
        self.definitions = Definitions(self.workspace.config.document, self.redact)

    @cached_property
    def waiting(self) -> list[Waiting]:
        return self.history.waiting()

    def track(self, name: str) -> Track:
        if name not in self._tracks:
            # The queue first: a run that starts in between then shows twice, instead of not at all.
            _ = self.waiting
            self._tracks[name] = self.history.track(name)
        return self._tracks[name]

    def table_names(self, name: str) -> dict[str, str]:
        """As the file spells each, by its name in the output. Empty while a variable is missing."""
        parts = self.workspace.config.pipeline(name).resolved
        if not parts:
            return {}
        routes = parts.routes
        return {
            route.name: self.definitions.table_name(name, route.spec.name, first=route is routes[0])
            for route in routes
        }
