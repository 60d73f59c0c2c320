"""Opens a pipeline's source, filters and sinks, and lends them what they need."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from headwater.abilities import Readback, Task, Tasked
from headwater.config.model import Config, Pipeline
from headwater.contracts import Item, Source, TransientState
from headwater.engine.connections import Connections, World
from headwater.engine.outlet import Outlet
from headwater.errors import UsageError

BATCH_SIZE = 1000


class Session(Connections):
    """One pipeline, opened for a run, a plan or a check."""

    def __init__(
        self,
        config: Config,
        pipeline: Pipeline,
        world: World,
        warn: Callable[[str], None],
        fence: int | None = None,
        time_limit: float | None = None,
    ) -> None:
        super().__init__(config, world, warn, pipeline.name, time_limit)
        self.pipeline, self.config_name = pipeline, config.document.path.name
        self.context = replace(self.context, fence=fence)

    @property
    def filter(self) -> Any:
        return self.pipeline.parts.input.source_filter()

    @cached_property
    def outlets(self) -> dict[str, Outlet]:
        """By the input's name for each table, parents before their children."""
        outlets = {}
        for route in self.pipeline.parts.routes:
            outlets[route.spec.name] = outlet = Outlet(self.pipeline, route, self.context)
            self._closing.callback(outlet.sink.close)
        return outlets

    def open_source(self) -> Source[Any]:
        parts = self.pipeline.parts
        context = replace(self.context, spec=parts.routes[0].spec)
        endpoint = parts.endpoints[parts.input.endpoint]
        return self.pipeline.source.open(endpoint, parts.input, context)

    def read_through(
        self, source: Source[Any], entries: TransientState, size: Callable[[int], int] = int
    ) -> Iterator[list[Item]]:
        """For a reading with no checkpoints. `size` may change the usual size of a batch."""
        while batch := list(source.ingest_batch(self.filter, entries, size(BATCH_SIZE))):
            yield batch

    def assign(
        self, source: Source[Any], task: Task, unlisted: Callable[[str], int] = lambda table: 0
    ) -> None:
        if isinstance(source, Tasked):
            tables = {
                name: Readback(
                    outlet.table,
                    outlet.chain if outlet.route.filters else None,
                    partial(unlisted, name),
                )
                for name, outlet in self.outlets.items()
                if outlet.table
            }
            concealed = frozenset(
                name
                for name, outlet in self.outlets.items()
                if any(step.settings.conceals for step in outlet.route.filters)
            )
            source.begin(replace(task, concealed=concealed), tables)
        elif task.span:
            raise UsageError(f"The source of {self.pipeline.name} cannot deliver a span of time.")
