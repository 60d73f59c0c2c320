"""The datasets `projects`, `users`, `statuses` and `fields`, which are read whole."""

from collections.abc import Iterator, Mapping
from zlib import crc32

from headwater.contracts import (
    GONE,
    LEFT_FILTER,
    Context,
    Differences,
    Readback,
    Record,
    Step,
    Task,
    TransientState,
)
from headwater.sources.jira import cdm, metadata
from headwater.sources.jira.api import JiraApi, understood
from headwater.sources.jira.datasets import mark
from headwater.sources.jira.packing import pack, readable, unpack
from headwater.sources.jira.selection import not_known
from headwater.sources.jira.settings import JiraIngestionFilter, JiraInput
from headwater.support.values import to_json

_READERS = {
    "projects": metadata.projects,
    "users": metadata.users,
    "statuses": metadata.statuses,
    "fields": metadata.fields,
}
DATASETS = frozenset(_READERS)


class CatalogSource:
    """These lists are small, and carry no `updated`. So one call delivers all that differs."""

    def __init__(self, input: JiraInput, context: Context) -> None:
        self._input, self._context = input, context
        self._entry = f"ingestion:{context.pipeline}:jira_catalog"
        self._done = False

    def begin(self, task: Task, tables: Mapping[str, Readback]) -> None:
        self._task = task
        readback = next(iter(tables.values()), None)
        self._table = readback.table if readback else None
        self._through = readback.filters if readback else None

    def ingest_batch(
        self, filter: JiraIngestionFilter, state: TransientState, batch_size: int
    ) -> Iterator[Record]:
        if self._done:
            return
        self._done = True
        api, known = JiraApi(self._input.endpoint, self._context), self._known(state)
        if self._table and (self._task.recheck or self._task.refill):
            known = dict.fromkeys(self._live(), 0)
        rows, lost = self._read(api, filter, known)
        now = {id: crc32(to_json(row)) or 1 for id, row in rows.items()}
        yield from (row for id, row in rows.items() if known.get(id) != now[id])
        for id, reason in lost.items():
            yield mark(id, reason, api)
            del known[id]
        state.set(self._entry, {"rows": pack(known | now)})

    def plan(self, filter: JiraIngestionFilter, state: TransientState) -> list[Step]:
        known = self._known(state)
        rows, lost = self._read(JiraApi(self._input.endpoint, self._context), filter, known)
        changed = sum(known.get(id, 0) not in (0, crc32(to_json(row))) for id, row in rows.items())
        new, action = len(rows.keys() - known.keys()), "continue" if known else "load"
        return [Step(self._input.dataset, action, None, new, changed, len(lost))]

    def verify(self, filter: JiraIngestionFilter, state: TransientState) -> Differences:
        live, known = set(self._live()), self._known(state)
        rows, _ = self._read(JiraApi(self._input.endpoint, self._context), filter, known)
        kept = [
            row["id"]
            for row in (self._through or list)(list(rows.values()))
            if isinstance(row, dict)
        ]
        found = Differences(checked=len(live))
        for id in kept:
            if id not in live or known.get(id) != crc32(to_json(rows[id])):
                found.add("stale" if id in live else "missing", id)
        for id in sorted(live - set(kept)) if self._input.reconcile else ():
            found.add("surplus", id)
        doubted = dict.fromkeys([*found.missing, *found.surplus], 0)
        state.set(self._entry, {"rows": pack(known | doubted)})
        return found

    def _live(self) -> list[str]:
        table = self._table
        return [str(id) for (id,) in table.live_rows([("id",)])] if table else []

    def _known(self, state: TransientState) -> dict[str, int]:
        entry = state.get(self._entry)
        with readable(self._entry):
            return unpack(str(entry.get("rows")), dict[str, int]) if entry else {}

    def _read(
        self, api: JiraApi, filter: JiraIngestionFilter, known: dict[str, int]
    ) -> tuple[dict[str, Record], dict[str, str]]:
        """The rows by ID, and the marks that are due. None is, while a named project is lacking."""
        rows = self._rows(api)
        if known.keys() - rows.keys():  # a row can slip between two pages, so look once more
            rows |= self._rows(api)
        api.check_signed_in()
        if self._input.dataset != "projects" or not filter.project_keys:
            return rows, self._lost(known, rows, rows)
        ids, chosen, all_found = {row["key"].upper(): id for id, row in rows.items()}, {}, True
        for key in sorted({key.strip().upper() for key in filter.project_keys}):
            renamed = None if key in ids else metadata.find_project(api, key)
            if id := ids.get(renamed.key.upper() if renamed else key):
                chosen[id] = rows[id]
            else:
                self._context.fail(not_known("project", key, ids))
                all_found = False
        return chosen, self._lost(known, chosen, rows) if all_found else {}

    def _lost(
        self, known: dict[str, int], chosen: dict[str, Record], listed: dict[str, Record]
    ) -> dict[str, str]:
        ids = sorted(known.keys() - chosen.keys()) if self._input.reconcile else []
        return {id: LEFT_FILTER if id in listed else GONE for id in ids}

    def _rows(self, api: JiraApi) -> dict[str, Record]:
        dataset = self._input.dataset
        with understood(f"list of {dataset}"):
            items = _READERS[dataset](api)
            ids = [str(metadata.user_id(it) if dataset == "users" else it["id"]) for it in items]
            if self._input.mode == "cdm":
                items = [cdm.CATALOGS[dataset](item) for item in items]
        return {id: {"id": id} | item | {"id": id} for id, item in zip(ids, items, strict=True)}
