"""Puts the parts together for the datasets that follow issues."""

from collections.abc import Mapping

from headwater.contracts import (
    Context,
    Differences,
    Readback,
    Record,
    Source,
    Step,
    Sweep,
    Task,
    TransientState,
)
from headwater.sources.batches import Batches
from headwater.sources.jira import catalog, survey
from headwater.sources.jira.api import JiraApi
from headwater.sources.jira.audit import audit
from headwater.sources.jira.children import Children
from headwater.sources.jira.cursors import reset_note
from headwater.sources.jira.datasets import Dataset, Issues
from headwater.sources.jira.plan import plan
from headwater.sources.jira.scope import Scope
from headwater.sources.jira.settings import JiraEndpoint, JiraIngestionFilter, JiraInput
from headwater.sources.jira.sync import Sync, force, warn_of_repeats
from headwater.sources.jira.verify import Verification


def open_source(
    endpoint: JiraEndpoint, input: JiraInput, context: Context
) -> Source[JiraIngestionFilter]:
    kind = catalog.CatalogSource if input.dataset in catalog.DATASETS else JiraSource
    return kind(input, context)


class JiraSource:
    def __init__(self, input: JiraInput, context: Context) -> None:
        self._input, self._context = input, context
        self._batches: Batches | None = None

    def begin(self, task: Task, tables: Mapping[str, Readback]) -> None:
        self._task = task
        readback = next(iter(tables.values()), None)
        self._table = readback.table if readback else None
        self._through = readback.filters if readback else None

    def ingest_batch(
        self, filter: JiraIngestionFilter, state: TransientState, batch_size: int
    ) -> list[Record]:
        if self._batches is None:
            self._open(filter, state)
            self._audit()
            if state.get(note := reset_note(self._context.pipeline)) is not None:
                warn_of_repeats(self._scope, "a project was reset")
                state.delete(note)
            self._batches = Batches(Sync(self._scope, self._dataset).run(), self._context)
        batch = self._batches.take(batch_size)
        self._save(state)
        return batch

    def plan(self, filter: JiraIngestionFilter, state: TransientState) -> list[Step]:
        self._open(filter, state)
        return plan(self._scope)

    def verify(self, filter: JiraIngestionFilter, state: TransientState) -> Differences:
        assert self._table
        self._open(filter, state)
        found = Verification(self._scope, self._dataset, self._table, self._through or list).run()
        self._save(state)
        return found

    def _open(self, filter: JiraIngestionFilter, state: TransientState) -> None:
        api = JiraApi(self._input.endpoint, self._context)
        self._scope = scope = Scope(
            api, self._input, filter, state, self._task.sweep is not Sweep.NONE, bool(self._table)
        )
        self._dataset: Dataset
        if self._input.dataset == "issues":
            self._dataset = Issues(api, self._input, scope.selection)
        else:
            self._dataset = Children(api, self._input, scope.selection, state)
        for ledger in scope.renamed:
            force(ledger, ledger.held, self._dataset)

    def _audit(self) -> None:
        """A sweep looks too, for what a run that could not save its state left behind."""
        scope, doubted = self._scope, self._task.recheck or bool(self._task.refill)
        sweeping = any(survey.sweep_is_due(scope, ledger) for ledger in scope.active.values())
        for ledger in scope.ledgers if self._task.refill else ():
            force(ledger, ledger.held, self._dataset)
        if self._table and scope.reconciles and (doubted or sweeping):
            audit(scope, self._dataset, self._table, refetch=doubted or not self._through)

    def _save(self, state: TransientState) -> None:
        self._scope.ledgers.save(state)
        self._dataset.save(state)
