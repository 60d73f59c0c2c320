"""The HTTP source. A run does one *round*, in which each table has its turn, parents first.

If a run is stopped, the next run finishes its round. table_sync.py has one table's turn.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from headwater.abilities import Inventory, Span, Sweep, Task
from headwater.contracts import (
    Context,
    Gone,
    Item,
    Key,
    Present,
    Record,
    Records,
    SavePoint,
    TransientState,
    Unknown,
)
from headwater.errors import HeadwaterError, Stopped
from headwater.net.settings import HttpEndpoint
from headwater.sources.batches import Batches, Work
from headwater.sources.http.digests import digest
from headwater.sources.http.extra_reads import is_refused, refuse_unfit_span
from headwater.sources.http.look_ups import look_up
from headwater.sources.http.settings import HttpInput, ListNode
from headwater.sources.http.steps import HAND_OVER, Steps, as_work
from headwater.sources.http.stored import (
    AGREEMENT,
    BACKFILL,
    OLDEST,
    PARENT,
    ROUND,
    TABLE,
    Agreement,
    ListFacts,
    ListState,
    Memory,
    OldestLoaded,
    RoundState,
    SyncStage,
    TableProgress,
    Unread,
    forget,
    relearn,
)
from headwater.sources.http.table_sync import TableSync
from headwater.sources.http.tables import (
    ChildLists,
    Enough,
    FieldLists,
    GaveUp,
    HttpTable,
    OwnList,
    RunContext,
    TableLists,
)
from headwater.support.groups import in_groups


class HttpSource:
    def __init__(self, endpoint: HttpEndpoint, input: HttpInput, context: Context) -> None:
        self._input, self._context = input, context
        self._batches: Batches | None = None
        self._out_of_time = self._gave_up = False

    def begin(self, task: Task, tables: Mapping[str, Inventory]) -> None:
        if task.span:
            refuse_unfit_span(task.span, ListNode(self._context.spec.name, self._input))
        self._task, self._tables = task, tables

    def ingest_batch(self, filter: None, state: TransientState, batch_size: int) -> list[Item]:
        if self._batches is None:
            context = self._context
            client, memory = context.http(self._input.endpoint), Memory(state, context.pipeline)
            self._run = RunContext(context, client, self._task, self._tables, memory)
            self._round = Round(self._input, self._run)
            self._batches = Batches(self._work(self._round.steps()), context)
        self._batch_size = batch_size
        return [] if self._gave_up else self._take(self._batches, state)

    def confirm(
        self, table: str, keys: Iterable[Key], state: TransientState
    ) -> Iterator[Sequence[Item | Gone | Present | Unknown]]:
        sync = self._round.syncs[table]
        if sync.table.node.field:
            yield from sync.orphans(keys)
            return
        if sync.table.settings.confirm_path:
            self._run.memory.state = state
            try:
                yield from look_up(sync.table, keys, sync.looked_up)
            except Stopped:
                self._context.stop.request()
            self._run.memory.save_open()
            return
        batches = Batches(self._work(sync.search(keys)), self._context)
        while found := self._take(batches, state):
            yield found
        yield from in_groups(sync.answers(keys), self._batch_size)

    def filtered(
        self, table: str, results: Sequence[tuple[Record, Record | None]], state: TransientState
    ) -> None:
        if parents := self._round.tables[table].parents:
            parents.note_filtered(results)

    def dropped(self, table: str, records: Sequence[Record], state: TransientState) -> None:
        if parents := self._round.tables[table].parents:
            parents.dropped(records)

    def stopped(self) -> None:
        """Fails the run if it made no progress, and the next run would do no better."""
        self._run.store_keys()
        self._run.memory.save_open()
        out_of_time = self._out_of_time or not self._context.stop.requested
        if any(it.position and (out_of_time or it.restarts > 1) for it in self._run.restarted):
            self._context.fail(
                "The API no longer knew the page that the last run had reached, so this run began "
                "again. This run was also stopped before the end. As long as the API's cursors "
                "expire between runs, no run will finish. Raise or remove `timeLimit`, run more "
                "often, or ask for less at a time with `timestamp.window`."
            )
        elif out_of_time and self._run.recalled and not self._run.has_progressed:
            self._context.fail(
                f"{{{self._run.recalled}}} may be private, so state does not keep its values. "
                "Each run must list the parents to get them, and that listing took all of this "
                "run's time. Raise `timeLimit`, or ask for children by their parent's key."
            )

    def _take(self, batches: Batches, state: TransientState) -> list[Item]:
        self._run.memory.state = state
        for table in self._round.tables.values():
            if table.parents:
                table.parents.begin_batch()
        batch = batches.take(self._batch_size)
        self._run.memory.save_open()
        return batch

    def _work(self, steps: Steps[None]) -> Work[None]:
        try:
            yield from as_work(steps, self._run.outbox, self._context)
        except GaveUp:
            self._gave_up = True
            yield self._run.outbox
        except Stopped:
            self._out_of_time = not self._context.stop.requested
            raise
        except HeadwaterError:
            if self._run.has_progressed:
                self._run.store_keys()
                yield [Records(self._context.spec.name)]  # only a batch saves state
            raise


class Round:
    def __init__(self, input: HttpInput, run: RunContext) -> None:
        self._input, self._run, self._task, self._memory = input, run, run.task, run.memory
        self._agreement = Agreement(unsettled=digest(list(run.task.unsettled)).hex())
        self.tables: dict[str, HttpTable] = {}
        self.syncs: dict[str, TableSync] = {}
        self._lists: dict[str, TableLists] = {}
        self._own: OwnList
        for node in ListNode(run.context.spec.name, input).family():
            above = self.tables[node.parent.name] if node.parent else None
            self.tables[node.name] = table = HttpTable(node, run, above)
            self._memory.open[table] = table.save_notes
            if above and node.field:
                self._lists[node.name] = FieldLists(self._lists[above.name])
            elif above and above.parents:
                self._lists[node.name] = ChildLists(
                    table, above.parents, self._own.list, is_refused
                )
            else:
                self._lists[node.name] = self._own = OwnList(table)

    def steps(self) -> Steps[None]:
        span, own = self._task.span, self._own.list
        # The digests would hide a record whose row a crashed run changed, or a sweep will mark.
        if own.table.has_inventory and (self._task.recheck or self._task.sweep is Sweep.START):
            own.state.digests = None
        if self._task.recheck or self._task.refill or not self._is_agreed():
            self._memory.save(AGREEMENT, None)
        entry = BACKFILL if span else ROUND
        state = self._backfill_state(span) if span else self._unfinished() or self._new_state()
        self._memory.open[entry] = lambda: self._memory.save(entry, state)
        self.syncs = {it: TableSync(self.tables[it], self._lists[it], state) for it in self.tables}
        if span:
            for table in self.tables.values():
                self._agree_on_parents(table)
        elif self._gives_up(state):
            # After a crash, that round would go on past the parents that this one has marked.
            self._run.outbox.append(SavePoint(own.table.name))
            yield HAND_OVER
        for sync in self.syncs.values():
            table = sync.table
            # Every run lists a table with no watermark. With `sweep: off`, that marks nothing.
            has_watermark = table.node.carrier.settings.has_watermark
            may_mark = state.sweep or self._input.sweep is not None or has_watermark
            with suppress(Enough):
                yield from sync.backfill(span) if span else sync.sync(ends_listing=may_mark)
            if table.parents:
                yield HAND_OVER  # so that the filters have said which parents they drop
                if table.inventory:
                    table.parents.forget_unmarkable(table.inventory)
                table.parents.forget_orphans()
                yield from sync.recall([self.syncs[child.name] for child in table.node.children])
        if state.sweep:
            yield HAND_OVER  # if the run is stopped here, the next run has only the marking to do
        del self._memory.open[entry]
        self._memory.save(entry, None)

    def _gives_up(self, state: RoundState) -> bool:
        """Whether `state` takes the place of an unfinished round that has parents."""
        stored = self._memory.load(ROUND, RoundState)
        return bool(self._own.list.table.parents and stored and stored != state)

    def _backfill_state(self, span: Span) -> RoundState:
        name = f"{span.start.isoformat()}/{span.end.isoformat() if span.end else ''}"
        stored = self._memory.load(BACKFILL, RoundState)
        if stored and stored.span == name and list(stored.tables) == list(self.tables):
            return stored
        tables = {table: TableProgress() for table in self.tables}
        return RoundState(started=self._run.context.clock.now(), span=name, tables=tables)

    def _unfinished(self) -> RoundState | None:
        stored, task = self._memory.load(ROUND, RoundState), self._task
        if not stored or task.refill or stored.tables.keys() != self.tables.keys():
            return None
        if task.sweep is not (Sweep.RESUME if stored.sweep else Sweep.NONE):
            return None
        if any(self._needs_other_fields(table) for table in self.tables.values()):
            return None
        is_read = all(it.stage is not SyncStage.READING for it in stored.tables.values())
        has_missing_rows = any(table.count_unseen() for table in self.tables.values())
        return None if is_read and not (stored.sweep or has_missing_rows) else stored

    def _new_state(self) -> RoundState:
        """Acts on `Task.refill` at once, since the engine says it only once."""
        sweep = self._task.sweep is not Sweep.NONE
        state = RoundState(started=self._run.context.clock.now(), sweep=sweep)
        self._forget_other_tables()
        anew: set[HttpTable] = set()  # tables whose lists are read as if for the first time
        for name, table in self.tables.items():
            lists, settings = self._lists[name], table.settings
            if fresh := any(map(self._is_new, table.with_embedded())):
                anew.add(table)
                lists.edit(forget)
                if any(it.name in self._run.task.refill for it in table.with_embedded()):
                    table.oldest = OldestLoaded()  # it may hold rows from any time
                table.notes.facts = ListFacts(paging=table.notes.facts.paging)
            swept = sweep and table.has_inventory
            if sweep and not swept:
                self._run.context.warn(
                    f"{name or 'The output'} was polled and not swept: a sweep needs a `key`."
                )
            always = not (
                settings.has_watermark or table.node.waits_for_changes or table.node.field
            )
            listing = bool(table.parent) and (fresh or swept or always)
            if swept or (listing and table.has_inventory):
                lists.edit(_start_again)  # the engine's listing starts anew, so ours must too
            if fresh and table.node.waits_for_changes:
                lists.edit(_owe)
            state.tables[name] = TableProgress(listing=listing)
            self._review_parents(table)
            # A listing that goes on from an earlier round may have passed them already.
            if table.parents and (table.parent or not self._own.list.state.resume):
                state.tables[name].awaited = set(table.parents.set_aside)
        self._reach_agreement(anew, sweep=sweep)
        return state

    def _is_new(self, table: HttpTable) -> bool:
        return table.name in self._task.refill or bool(table.parent and not table.is_known)

    def _reach_agreement(self, anew: set[HttpTable], *, sweep: bool) -> None:
        """A sweep always compares parents with their rows, since rows may be edited by hand."""
        tables = [it for it in self.tables.values() if it.parents and it.has_inventory]
        if self._is_agreed() and not (sweep or anew):
            return
        for table in (it for it in tables if it not in anew):
            self._agree_on_parents(table)
        unchecked = any(
            it.has_rows() or (it.parents and it.parents.names()) for it in tables if it in anew
        )
        self._memory.save(AGREEMENT, self._agreement if tables and not unchecked else None)

    def _agree_on_parents(self, table: HttpTable) -> None:
        """A run that died may have marked or added parents without saving that."""
        if table.parents and table.inventory:
            self._lists[table.name].edit(relearn, table.parents.agree_with(table.inventory))

    def _is_agreed(self) -> bool:
        return self._memory.load(AGREEMENT, Agreement) == self._agreement

    def _needs_other_fields(self, table: HttpTable) -> bool:
        notes, parents = table.notes, table.parents
        if not parents:
            return False
        if notes.key != list(table.node.key) or notes.conditions != parents.conditions:
            return True
        return not set(parents.fields) <= set(notes.fields)

    def _review_parents(self, table: HttpTable) -> None:
        notes, parents = table.notes, table.parents
        if self._needs_other_fields(table) and parents:
            parents.end_agreement()
            if notes.key != list(table.node.key):
                for name in parents.names():
                    parents.put(name, None)
            self._lists[table.name].edit(relearn)
        notes.key, notes.fields = (list(table.node.key), parents.fields) if parents else ([], [])
        notes.conditions = parents.conditions if parents else {}
        notes.children = [child.name for child in table.node.children]

    def _forget_other_tables(self) -> None:
        state = self._memory.state
        prefixes = tuple(it.parents.prefix for it in self.tables.values() if it.parents)
        known = {prefix + name for prefix in (TABLE, OLDEST) for name in self.tables}
        others = [key for key in (*state.keys(TABLE), *state.keys(OLDEST)) if key not in known]
        for key in others + [key for key in state.keys(PARENT) if not key.startswith(prefixes)]:
            state.delete(key)


def _start_again(state: ListState) -> None:
    state.resume = None


def _owe(state: ListState) -> None:
    state.unread = Unread.CHANGED
