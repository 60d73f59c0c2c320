"""The source itself: it hands the engine what a round yields, and saves the round's notes."""

from collections.abc import Mapping, Sequence

from headwater.abilities import Inventory, Task
from headwater.contracts import Context, Item, Record, TransientState
from headwater.errors import Stopped
from headwater.net.settings import HttpEndpoint
from headwater.sources.batches import Batches, Work
from headwater.sources.http.errands import refuse_unfit_span
from headwater.sources.http.lists import GaveUp
from headwater.sources.http.round import Round
from headwater.sources.http.settings import HttpInput, Node
from headwater.sources.http.steps import as_work
from headwater.sources.http.stored import Memory
from headwater.sources.http.table import Run


class HttpSource:
    def __init__(self, endpoint: HttpEndpoint, input: HttpInput, context: Context) -> None:
        self._input, self._context = input, context
        self._batches: Batches | None = None
        self._out_of_time = False

    def begin(self, task: Task, tables: Mapping[str, Inventory]) -> None:
        if task.span:
            refuse_unfit_span(task.span, Node(self._context.spec.name, self._input))
        self._task, self._tables = task, tables

    def ingest_batch(self, filter: None, state: TransientState, batch_size: int) -> list[Item]:
        if self._batches is None:
            context = self._context
            client, memory = context.http(self._input.endpoint), Memory(state, context.pipeline)
            self._run = Run(context, client, self._task, self._tables, memory)
            self._round = Round(self._input, self._run)
            self._batches = Batches(self._work(), context)
        self._run.memory.state = state
        for table in self._round.tables.values():
            if table.parents:
                table.parents.begin_call()
        batch = self._batches.take(batch_size)
        self._run.memory.save_open()
        return batch

    def dropped(self, table: str, records: Sequence[Record], state: TransientState) -> None:
        if parents := self._round.tables[table].parents:
            parents.dropped(records)

    def stopped(self) -> None:
        """A run that began again and was stopped again has made no progress."""
        out_of_time = self._out_of_time or not self._context.stop.requested
        if any(it.position and (out_of_time or it.restarts > 1) for it in self._run.restarted):
            self._context.fail(
                "The API no longer knew the page that the last run had reached, so this run began "
                "again, and was stopped before the end too. While its cursors expire between runs, "
                "none will finish. Raise or remove `timeLimit`, run more often, or ask for less at "
                "a time with `timestamp.window`."
            )
        elif out_of_time and self._run.recalled and not self._run.has_progressed:
            self._context.fail(
                f"{{{self._run.recalled}}} may be private, so state does not keep it, and each run "
                "must list the parents for it. That took all of this run's time. Raise "
                "`timeLimit`, or ask for children by their parent's key."
            )

    def _work(self) -> Work[None]:
        try:
            yield from as_work(self._round.steps(), self._run.outbox, self._context)
        except GaveUp:
            yield self._run.outbox
        except Stopped:
            self._out_of_time = not self._context.stop.requested
            raise
