"""One of a pipeline's tables, opened: its filters, its sink, and what that sink can do."""

from dataclasses import replace
from functools import cached_property

from headwater.abilities import Checkpointed, Comparable, Dated, Paced, TakesRaw
from headwater.config.model import Pipeline, Route
from headwater.contracts import Context, Rejected, Table
from headwater.engine.filter_chain import Chain

CHECKPOINT_SECONDS = 2


class Outlet:
    def __init__(self, pipeline: Pipeline, route: Route, context: Context) -> None:
        self.route, self.spec, self.name = route, route.spec, route.name
        self.refusals: list[Rejected] = []  # by the sink, until the engine takes them
        self._context = replace(context, spec=route.spec, set_aside=self.refusals.append)
        endpoint = pipeline.parts.endpoints[route.output.endpoint]
        self.sink = sink = pipeline.sink.open(endpoint, route.output, self._context)
        keyed = bool(route.spec.key)
        self.table = sink if keyed and isinstance(sink, Table) else None
        self.comparable = sink if keyed and isinstance(sink, Comparable) else None
        self.checkpointed = sink if isinstance(sink, Checkpointed) else None
        self.dated = sink if isinstance(sink, Dated) else None
        self.takes_raw = sink if isinstance(sink, TakesRaw) else None
        self._paced = sink if isinstance(sink, Paced) else None

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.route.filters, self._context)

    def wants_checkpoint(self, seconds: float) -> bool:
        if self._paced:
            return self._paced.wants_checkpoint(seconds)
        return seconds >= CHECKPOINT_SECONDS
