"""The source as the engine sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from headwater.abilities import Task
from headwater.contracts import Context, Differences, Item, Record, Records, Step, TransientState
from headwater.sources.batches import Batches
from headwater.sources.jira.client.api import JiraApi
from headwater.sources.jira.settings import JiraEndpoint, JiraIngestionFilter, JiraInput
from headwater.sources.jira.sync.readback import Readback
from headwater.sources.jira.sync.site import SiteSync

MOST_ROWS = 300  # in a batch: issues are large, and while one is written no more are asked for


class JiraSource:
    """It signs in at the first call that needs Jira."""

    def __init__(self, endpoint: JiraEndpoint, input: JiraInput, context: Context) -> None:
        self._input, self._context = input, context
        self._task, self._tables = Task(), dict[str, Readback]()
        self._batches: Batches | None = None

    def begin(self, task: Task, tables: Mapping[str, Any]) -> None:
        self._task = task
        self._tables = {
            name: Readback(it.table, it.filters) for name, it in tables.items() if it.upserts
        }

    def ingest_batch(
        self, filter: JiraIngestionFilter, state: TransientState, batch_size: int
    ) -> list[Item]:
        if self._batches is None:
            self._sync = self._open(filter, state)
            self._sync.check_tables()
            self._batches = Batches(self._sync.run(), self._context)
        self._sync.start_batch()
        batch_size = min(batch_size, MOST_ROWS)
        batch = self._batches.take(batch_size)
        if not batch and not self._context.stop.due:  # filters may have dropped some of the last
            self._batches = Batches(self._sync.settle_doubts(), self._context)
            batch = self._batches.take(batch_size)
        self._sync.save()
        if self._task.rewound:  # its digests have kept back all that was not asked for
            return [replace(it, resend=True) if isinstance(it, Records) else it for it in batch]
        return batch

    def dropped(self, table: str, records: Sequence[Record], state: TransientState) -> None:
        self._sync.note_dropped(table, records)
        self._sync.save()

    def plan(self, filter: JiraIngestionFilter, state: TransientState) -> list[Step]:
        return self._open(filter, state).plan()

    def verify(self, filter: JiraIngestionFilter, state: TransientState) -> Differences:
        sync = self._open(filter, state)
        found = sync.verify()
        sync.save()
        return found

    def _open(self, filter: JiraIngestionFilter, state: TransientState) -> SiteSync:
        api = JiraApi(self._input.endpoint, self._context)
        return SiteSync(api, self._input, filter, state, self._task, self._tables)
