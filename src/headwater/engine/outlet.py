"""One of a pipeline's tables, opened: its filters, its sink, and what that sink can do."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from headwater.abilities import (
    Carrier,
    Checkpointed,
    Comparable,
    Dated,
    Paced,
    Rereadable,
    Sender,
    Tabular,
    TakesRaw,
)
from headwater.config.model import Pipeline, Route
from headwater.contracts import Context, Rejected, Table
from headwater.engine.filter_chain import Chain
from headwater.engine.inventory import InventoryBase, TableInventory
from headwater.settings import TableOutput

if TYPE_CHECKING:
    from headwater.engine.stored_index import IndexInventory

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
        self.tabular = sink if isinstance(sink, Tabular) else None
        self.dated = sink if isinstance(sink, Dated) else None
        self.takes_raw = sink if isinstance(sink, TakesRaw) else None
        self.blobs = sink.blobs() if isinstance(sink, Carrier) else None
        self.rereadable = sink if isinstance(sink, Rereadable) else None
        self.sender = sink if isinstance(sink, Sender) else None
        self.adopts = bool(getattr(route.output, "adopt", False))
        self.takes_marks = pipeline.sink.marks_unasked or route.spec.deletions == "mark"
        self.needs_index = keyed and not self.comparable
        self.index: IndexInventory | None = None  # `indexes.open_indexes` sets it
        self._rows = self.comparable and TableInventory(route.spec, self.comparable)
        self._paced = sink if isinstance(sink, Paced) else None

    @property
    def inventory(self) -> InventoryBase | None:
        """None for a table with no key."""
        return self._rows or self.index

    def table_name_under(self, pipeline: str) -> str:
        """The input's name for this table, if the pipeline had that name.

        Where an output has no `table`, as an API has none, the table is named after the pipeline.
        """
        has_table = isinstance(self.route.output, TableOutput)
        return self.spec.name if has_table or self.spec.name != self._context.pipeline else pipeline

    def close(self) -> None:
        if self.inventory:
            self.inventory.close()
        self.sink.close()

    def has_rows(self) -> bool:
        return self.checkpointed.standing().has_rows if self.checkpointed else self.sink.exists()

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.route.filters, self._context)

    def wants_checkpoint(self, seconds: float) -> bool:
        if self._paced:
            return self._paced.wants_checkpoint(seconds)
        return seconds >= CHECKPOINT_SECONDS
