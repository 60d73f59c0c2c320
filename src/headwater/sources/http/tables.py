"""One of the input's tables during a run, the lists that fill it, and the delivery of records."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, Protocol
from urllib.parse import quote

from msgspec import Struct, field
from msgspec.structs import replace

from headwater.abilities import Inventory, Task
from headwater.contracts import (
    GONE,
    Context,
    Item,
    Key,
    ListStart,
    Mark,
    Records,
    Replace,
    Withheld,
)
from headwater.errors import BrokenReply, Refused, RequestError
from headwater.net.client import HttpClient
from headwater.net.literals import Unsendable
from headwater.sources.http import embedded
from headwater.sources.http.columnar_decode import ColumnarDecoder
from headwater.sources.http.digests import RecentDigests, SavedDigests, digest, key_values
from headwater.sources.http.paging.evidence import Doubt, Verdict
from headwater.sources.http.parents import Parents, parent_name
from headwater.sources.http.placeholders import Values, as_text
from headwater.sources.http.record_tests import RecordTests
from headwater.sources.http.settings import ListNode
from headwater.sources.http.settings.input import INDEX
from headwater.sources.http.steps import Steps, together
from headwater.sources.http.stored import (
    OLDEST,
    TABLE,
    ListFacts,
    ListState,
    Memory,
    OldestLoaded,
    Parent,
    Place,
    TableNotes,
    TableProgress,
    Unread,
)
from headwater.support import moments
from headwater.support.columnar import Undecoded, encoded_again, in_passing, in_slices, mapped
from headwater.support.keys import key_in, pack_all
from headwater.support.quotations import without_values
from headwater.support.values import describe_key

SAMPLED = 100  # records of each table that a dry run reads


class Enough(Exception):
    """A dry run has its sample of this table."""


class RunContext(Struct):
    """What all tables share."""

    context: Context
    client: HttpClient
    task: Task
    inventories: Mapping[str, Inventory]
    memory: Memory
    outbox: list[Item] = field(default_factory=list)
    restarted: list[Place] = field(default_factory=list)  # positions that the API no longer knew
    recalled: str | None = None  # a private placeholder that parents were listed again for
    has_progressed: bool = False  # it has read a page that the next run need not read
    key_storers: dict[int, Callable[[], None]] = field(default_factory=dict)
    """For each list that is under way, a function that puts its keys in its state."""

    def store_keys(self) -> None:
        """Keys are worth their size in state only when a later run is to go on with their list."""
        while self.key_storers:
            self.key_storers.popitem()[1]()


class HttpTable:
    def __init__(self, node: ListNode, run: RunContext, parent: "HttpTable | None") -> None:
        self.node, self.name, self.settings = node, node.name, node.settings
        self.run, self.parent = run, parent
        self.inventory = run.inventories.get(node.name)
        self.has_inventory = self.inventory is not None  # so the output takes a repeat without harm
        above = parent.parents if parent else None
        self.parents: Parents | None = None
        self.tests = RecordTests(node, run.context.warn)
        self.embedded: list[HttpTable] = []  # the children that are taken from its records' fields
        self.has_field = False  # of such a child: some record of this run had its field
        self.parents_read = 0  # of such a child: records of its parent's table in this run
        if parent and node.field:
            parent.embedded.append(self)
        if node.has_requests_below:
            self.parents = Parents(node, run.memory, above, run.task)
        stored = run.memory.load(TABLE + node.name, TableNotes)
        self.is_known, self.notes = stored is not None, stored or TableNotes()
        oldest = run.memory.load(OLDEST + node.name, OldestLoaded)
        self.oldest, self.notes.reach = oldest or self.notes.reach or OldestLoaded(), None
        paging = digest(self.settings.pagination and self.settings.pagination.model_dump()).hex()
        if self.notes.facts.paging != paging:
            self.notes.facts = ListFacts(paging=paging)
        self.may_mark = False  # a listing is under way that could find rows to be gone
        self.age_is_unchecked = self.refuses_early_time = False  # in this run. See age_limit.py
        self.server_ahead = 0.0  # seconds by which the server's clock leads ours
        self.decoder = ColumnarDecoder()
        self._delivered = 0

    def save_notes(self) -> None:
        # A child table's notes are kept even if empty. They show that its lists were read before.
        notes = self.notes
        if notes.facts == ListFacts(paging=notes.facts.paging):
            notes = replace(notes, facts=ListFacts())
        worth_keeping = self.parent or notes != TableNotes()
        self.run.memory.save(TABLE + self.name, notes if worth_keeping else None)
        is_known = self.oldest != OldestLoaded()
        self.run.memory.save(OLDEST + self.name, self.oldest if is_known else None)

    def with_embedded(self) -> list["HttpTable"]:
        """The tables that its lists fill."""
        return [self, *(it for child in self.embedded for it in child.with_embedded())]

    def start_listing(self) -> None:
        for table in self.with_embedded():
            self.run.outbox.append(ListStart(table.name))

    def has_rows(self) -> bool:
        return not self.has_fewer_rows_than(1)

    def has_fewer_rows_than(self, count: int) -> bool:
        return not self.inventory or self.inventory.count(count) < count

    def count_unseen(self) -> int:
        """Call it after a handover."""
        return self.inventory.count_unseen() if self.inventory else 0

    def deliver(
        self,
        link: Mapping[str, Any],
        fresh: list[Any],
        read: list[Any],
        *,
        again: bool,
        resend: bool,
    ) -> None:
        """`fresh` are the records of `read` to write. `again` and `resend` are as in `Records`."""
        self.run.has_progressed = True
        if self.parents and len(fresh) < len(read):
            written = set(map(id, fresh))
            self._note_unwritten(_linked([it for it in read if id(it) not in written], link))
        # An empty `Records` is progress too, which a checkpoint should keep.
        for some in in_slices(fresh):
            self._write(Records(self.name, _linked(some, link), again, resend))
        if self.run.task.sample and self._delivered >= SAMPLED:
            raise Enough

    def hold(self, records: list[Any]) -> None:
        """Keeps the private values that the requests of children need, for this run."""
        if self.parents and self.parents.private:
            self.parents.hold(records)
        for child in self.embedded:
            if child.parents:
                child.hold(child._rows_of(records)[1])

    def _write(self, given: Records) -> None:
        """Children from a field go into the same batch as their parents."""
        whole: Any = given.items
        if self.tests.has_tombstones:
            whole = mapped(whole, lambda it: self._mark(it) if self._is_deleted(it) else it)
        records = self._without_embedded(whole)
        if self.parents:
            self._note_parents(self.parents, list(in_passing(whole)))
        self.run.outbox.append(dataclasses.replace(given, items=records))
        self._delivered += len(records)
        for child in self.embedded:
            parents, rows = child._rows_of(in_passing(whole))
            items = encoded_again(rows) if isinstance(whole, Undecoded) else rows
            child._write(Replace(child.name, items, given.again, given.resend, parents))

    def _note_unwritten(self, whole: list[Any]) -> None:
        if not self.parents:
            return
        whole = [it for it in whole if isinstance(it, dict) and not self._is_deleted(it)]
        records = self._without_embedded(whole)
        if self.parents.private:
            self.parents.hold(records)
        pairs = zip(records, map(self.tests.childless, whole), strict=True)
        if new := [record for record, childless in pairs if self.parents.note(record, childless)]:
            self.parents.end_agreement()  # they may have no rows
            self.run.outbox.append(Withheld(self.name, new))
        for child in self.embedded:
            child._note_unwritten(child._rows_of(whole)[1] if child.parents else [])

    def _without_embedded(self, records: list[Any]) -> list[Any]:
        for child in self.embedded:
            records = mapped(records, partial(embedded.without, path=child.node.field or ""))
        return records

    def _rows_of(self, records: Iterable[Any]) -> tuple[list[Key], list[Any]]:
        """For a child from a field: its parents among `records`, and their rows."""
        assert self.parent
        above, link, tests = self.parent.node.key, self.node.link, self.parent.tests
        keyed = (it for it in records if isinstance(it, dict) and key_values(it, above))
        latest = {key_in(it, above): it for it in keyed}
        parents, rows = list[Key](), list[Any]()
        for record in (it for it in latest.values() if not isinstance(it, Mark)):
            parents.append(parent := {link[name]: record[name] for name in above})
            own = embedded.rows_in(record, self.node)
            self.has_field |= own is not None
            is_wanted = not (self.node.condition and self.name in tests.childless(record))
            rows += (own := _linked(own, parent) if own and is_wanted else [])
            if self.parents:
                self.parents.note_embedded(record, own)
        self.parents_read += len(parents)
        self._check_unique(rows)
        return parents, rows

    def _check_unique(self, rows: list[Any]) -> None:
        if self.settings.key == [INDEX]:
            return
        keyed = [it for it in rows if key_values(it, self.node.key)]
        latest = dict(zip(keys := pack_all(keyed, self.node.key), keyed, strict=True))
        if len(latest) < len(keyed) and list(map(latest.get, keys)) != keyed:
            self.run.context.doubt(
                f"Records may have been missed: different items in one {self.node.field} have the "
                f"same key, and {self.name} keeps only the last. Add fields to the child's `key`. "
                "Or remove that `key`, so that items are told apart by their position."
            )

    def _note_parents(self, parents: Parents, whole: list[Any]) -> None:
        records = self._without_embedded(whole)
        if parents.private:
            parents.hold(records)
        for record, with_fields in zip(records, whole, strict=True):
            if isinstance(record, Mark):
                parents.forget(record)
            elif parents.name_of(record):
                parents.note(record, self.tests.childless(with_fields))
            elif isinstance(record, dict):
                # A table sets such a record aside, but files take it.
                self.run.context.warn(
                    f"Records of {self.name} with no plain value for "
                    f"{' and '.join(self.settings.key)} cannot be told apart, so their children "
                    "are not read. Check the table's `key`."
                )

    def _is_deleted(self, record: Any) -> bool:
        return bool(key_values(record, self.node.key)) and self.tests.is_tombstone(record)

    def _mark(self, record: dict[str, Any]) -> Mark:
        now = moments.at(self.run.context.clock.now())
        return Mark({name: record[name] for name in self.node.key}, GONE, now)


class ApiList(Struct):
    """The input's own list, or one parent's list of children."""

    table: HttpTable
    state: ListState
    parent: str | None = None
    link: Mapping[str, Any] = field(default_factory=dict)  # the columns that its rows get
    values: Values = field(default_factory=dict)  # for its ancestors' placeholders
    is_empty: bool = False  # its `if` is false for the parent, so no request is made

    @property
    def described(self) -> str:
        return f"the list of {self.table.name} for {self.parent}" if self.parent else "the list"

    def doubt_in(self, verdict: Verdict) -> str:
        assert verdict.doubt
        where = f" in {self.described}" if self.parent else ""
        stays = " The watermarks stay where they were, so the next run reads this span again."
        keeps = verdict.doubt is not Doubt.KEY and self.table.settings.has_watermark
        return (
            f"Records may have been missed{where}: {verdict.reason}.{stays * keeps} "
            f"{verdict.doubt.value}"
        )

    def hold(self, records: list[Any]) -> None:
        self.table.hold(_linked(records, self.link))

    def with_rows(self, records: list[Any]) -> list[Any]:
        """The records that have a live row."""
        inventory, key = self.table.inventory, self.table.node.key
        pairs = zip(records, _linked(records, self.link), strict=True)
        keyed = [(record, linked) for record, linked in pairs if key_values(linked, key)]
        if not (inventory and keyed):
            return []
        rows = inventory.find([linked for _, linked in keyed])
        return [record for (record, _), row in zip(keyed, rows, strict=True) if row]

    def with_older_rows(self, wanted: list[Any], page: list[Any]) -> list[Any]:
        """Adds the page's records from before `initial` that have a row: they are not gone."""
        if len(wanted) == len(page):
            return wanted
        kept = set(map(id, wanted))
        return [*wanted, *self.with_rows([record for record in page if id(record) not in kept])]

    def open_digests(self, started: float, *, resumed: bool) -> RecentDigests | None:
        """None where a repeat is harmless, and digests would cost more than they save."""
        if self.table.has_inventory and (self.parent or not self.table.settings.has_watermark):
            self.state.digests = None
            return None
        self.state.digests = self.state.digests or SavedDigests()
        return self.digests_in(self.state.digests, started, resumed=resumed)

    def digests_in(self, saved: SavedDigests, started: float, *, resumed: bool) -> RecentDigests:
        table = self.table
        try:
            return RecentDigests(
                saved,
                tuple(table.settings.key),
                table.run.context.warn,
                started=started,
                resumed=resumed,
                has_inventory=table.has_inventory,
            )
        except ValueError as error:
            raise table.run.memory.damaged(error) from None

    def deliver(self, fresh: list[Any], read: list[Any], *, again: bool = False) -> None:
        self.table.deliver(
            self.link, fresh, read, again=again, resend=self.state.rewound and not again
        )


def _linked(records: list[Any], link: Mapping[str, Any]) -> list[Any]:
    if not link:
        return records
    linked: list[Any] = mapped(records, lambda it: {**it, **link} if isinstance(it, dict) else it)
    return linked


# ---- The lists that fill one table: the input's own, or one for each parent


MOST_NAMED = 10  # refused parents, in warnings
MOST_FAILURES = 20  # so many in a row mean that the API fails, and not one list
SAMPLED_PARENTS = 200
MOST_SOUGHT = 10_000  # parents; for more, it is as fast to read the keys of the whole table
NOT_FOUND = (404, 410)
_FEW_REFUSALS = 4  # in a row. At so many, and at each doubling, a list that was read is tried again
_OURS = (401, 407, 408, 429)  # statuses that may concern every list, and not only this one
_WEIGHT_OF_OURS = 7  # so that the third in a row ends the run

ListWork = Callable[[ApiList], Steps[None]]
ListTest = Callable[[ApiList, int | None], Steps[bool]]
IsDue = Callable[[ListState], bool]
Owners = set[str | None]
"""Some of a table's lists, by the names of their parents. None is the input's own list."""


class GaveUp(Exception):
    """Too many lists failed, so the run ends. The next run goes on with the lists after them."""


class TableLists(Protocol):
    def edit(self, change: Callable[[ListState], None], only: Owners | None = None) -> None:
        """Changes the state of each list, with no request."""

    def each(
        self, progress: TableProgress, work: ListWork, due: IsDue, only: Owners | None = None
    ) -> Steps[None]:
        """Does `work` for each list that is due, unless `progress` has the list as finished."""

    def owners_of(self, keys: Iterable[Key]) -> Owners:
        """The lists that may hold these rows."""

    def were_read(self, keys: Iterable[Key]) -> Iterator[tuple[Key, bool]]:
        """Each key, and whether its list was read with no refusal and no doubt."""


class OwnList:
    def __init__(self, table: HttpTable) -> None:
        memory = table.run.memory
        self.list = ApiList(table, memory.load_own_list())
        memory.open[self] = lambda: memory.save_own_list(self.list.state)

    def edit(self, change: Callable[[ListState], None], only: Owners | None = None) -> None:
        if only is None or only:
            change(self.list.state)

    def each(
        self, progress: TableProgress, work: ListWork, due: IsDue, only: Owners | None = None
    ) -> Steps[None]:
        if only is None or only:
            yield from work(self.list)

    def owners_of(self, keys: Iterable[Key]) -> Owners:
        return {None} if next(iter(keys), None) else set()

    def were_read(self, keys: Iterable[Key]) -> Iterator[tuple[Key, bool]]:
        return ((key, True) for key in keys)


class FieldLists:
    """A child from a field has no requests. Its rows come with the lists of the table above."""

    def __init__(self, above: TableLists) -> None:
        self._above = above
        self.carrier: TableLists = above.carrier if isinstance(above, FieldLists) else above

    def edit(self, change: Callable[[ListState], None], only: Owners | None = None) -> None:
        if only is None or only:
            self._above.edit(change)

    def each(
        self, progress: TableProgress, work: ListWork, due: IsDue, only: Owners | None = None
    ) -> Steps[None]:
        return self._above.each(progress, work, due)

    def owners_of(self, keys: Iterable[Key]) -> Owners:
        return set()

    def were_read(self, keys: Iterable[Key]) -> Iterator[tuple[Key, bool]]:
        return ((key, True) for key in keys)


class ChildLists:
    """One list for each parent. If a list is refused or fails, the others are still read."""

    def __init__(
        self, table: HttpTable, parents: Parents, top: ApiList, is_refused: ListTest
    ) -> None:
        """`top` is the input's own list."""
        self._last_read, self._is_refused = top, is_refused
        self._refused_in_a_row: list[str] = []
        self.table, self._parents, self._run = table, parents, table.run
        self._context = table.run.context
        self._read = self.refused = self._failed = self._failed_in_a_row = 0
        self._second_tries: set[str] = set()
        self._lacking = Counter[str]()  # parents that have no value, by placeholder
        self._skipped: set[str] = set()  # parents that `unread` has named

    def edit(self, change: Callable[[ListState], None], only: Owners | None = None) -> None:
        def on(parent: Parent) -> None:
            change(state := parent.lists.get(self.table.name) or ListState())
            self._put_in(parent, state)

        self._parents.edit(on, self._parents.names() if only is None else filter(None, only))

    def each(
        self, progress: TableProgress, work: ListWork, due: IsDue, only: Owners | None = None
    ) -> Steps[None]:
        names, reached = self._parents.names(), progress.reached
        rest = (name for name in names if reached is None or name > reached)
        self._second_tries = set(progress.failed)
        turns = (
            self._turn(progress, found, work)
            for name in chain(list(progress.under_way), rest, list(progress.failed))
            if only is None or name in only
            if due(self._state_of(name)) and (found := self._list_of(name))
        )
        sampled = islice(turns, SAMPLED_PARENTS if self._run.task.sample else None)
        yield from together(sampled, self._run.client.endpoint.concurrency, self._context)
        if self._lacking.total() == len(names) > 1:
            self._context.fail(
                f"No parent has a value for {{{self._lacking.most_common()[0][0]}}}, so no list of "
                f"{self.table.name} was read. Check the placeholder against the parents' fields."
            )
        elif self.refused == len(names) > 1 and not self._read:
            self._context.fail(
                f"The list of {self.table.name} was refused for all {len(names):,} parents, so "
                f"something else is wrong. Check its `path`, {self.table.settings.path}, and the "
                "account's permissions. If the parents were all deleted, run with --sweep."
            )
        elif self.refused > MOST_NAMED:
            self._context.warn(f"In all, {self.refused:,} lists of {self.table.name} were refused.")

    def owners_of(self, keys: Iterable[Key]) -> Owners:
        """A row may name no known parent, as when a pin respells the parent's key.

        Any list may hold such a row.
        """
        owners, known = set(map(self._owner_of, keys)), set(self._parents.names())
        return set(owners if owners <= known else known)

    def were_read(self, keys: Iterable[Key]) -> Iterator[tuple[Key, bool]]:
        known = set(self._parents.names())
        unread = {name for name in known if self._state_of(name).unread} - self._skipped
        for key in keys:
            owner = self._owner_of(key)
            yield key, owner not in unread if owner in known else not unread

    def _owner_of(self, key: Key) -> str:
        return parent_name(self._parents.node.name, map(key.get, self.table.node.link.values()))

    def link_of(self, name: str) -> Key | None:
        parent = self._parents.get(name)
        return self._link(self._parents.key_of(parent)) if parent else None

    def few_due(self, due: IsDue) -> list[Key] | None:
        """The parents of the lists that are due. None if they are many."""
        names = (it for it in self._parents.names() if due(self._state_of(it)))
        few = list(islice(names, MOST_SOUGHT + 1))
        return None if len(few) > MOST_SOUGHT else list(filter(None, map(self.link_of, few)))

    def unread(self, *, but_doubtful: bool = False) -> Iterator[Key]:
        """The parents whose lists were not read, so that their rows must not be marked."""
        known = set(self._parents.names())
        nominating = (Unread.DOUBTFUL, Unread.UNANSWERED) if but_doubtful else ()
        for name in known:
            lineage = self._parents.lineage(name)
            state = lineage and lineage[0][1].lists.get(self.table.name)
            is_unread = state and state.unread and state.unread not in nominating
            if (not lineage or is_unread) and (link := self.link_of(name)):
                self._skipped.add(name)
                yield link
        above, fields = self.table.parent, self._parents.node.key
        if above and above.inventory:
            for key in above.inventory.live():
                if parent_name(above.name, key) not in known:
                    yield self._link(dict(zip(fields, key, strict=True)))

    def unanswered_with_rows(self) -> list[str]:
        """The parents that have live rows here, yet whose lists may be empty or hidden."""
        known = self._parents.names()
        names = {it for it in known if self._state_of(it).unread is Unread.UNANSWERED}
        return sorted(names & {name for name, _ in self._parents_with_rows()}) if names else []

    def unaccounted_for(self, *, ancestors_listed: bool) -> Iterator[Key]:
        """Parents that have rows here, are not in state, and were not shown to be gone.

        State forgets a parent that has no row, as when the parent's table was emptied.
        """
        parents = self._parents
        seen = set(parents.names())
        for name, key in self._parents_with_rows():
            if name not in seen:
                seen.add(name)
                if not ancestors_listed or parents.is_out_of_sight(name):
                    yield self._link(dict(zip(parents.node.key, key, strict=True)))

    def _parents_with_rows(self) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """The name and key of each parent that has live rows here. One may come several times."""
        node, inventory = self._parents.node, self.table.inventory
        keys = (row[: len(node.key)] for row in (inventory.live() if inventory else ()))
        return ((parent_name(node.name, key), key) for key, _ in groupby(keys))

    def _link(self, key: Key) -> Key:
        return {self.table.node.link[name]: value for name, value in key.items()}

    def _state_of(self, name: str) -> ListState:
        parent = self._parents.get(name)
        return (parent and parent.lists.get(self.table.name)) or ListState()

    def _list_of(self, name: str) -> tuple[ApiList, Parent] | None:
        if not (lineage := self._parents.lineage(name)):
            return None
        values = {
            f"{parents.node.name}.{field}": parents.values_of(it).get(field)
            for parents, it in lineage
            for field in parents.node.fields_used_by(self.table.node)
        }
        parent = lineage[0][1]
        state = parent.lists.get(self.table.name) or ListState()
        link = self._link(self._parents.key_of(parent))
        is_empty = self.table.name in parent.childless
        return ApiList(self.table, state, name, link, values, is_empty), parent

    def _turn(
        self, progress: TableProgress, found: tuple[ApiList, Parent], work: ListWork
    ) -> Steps[None]:
        (one, parent), memory = found, self._run.memory
        name = one.parent or ""

        def save() -> None:
            self._put_in(parent, one.state)
            self._parents.put(name, parent)

        memory.open[name] = save
        progress.reached = max(name, progress.reached or "")
        progress.under_way = [*(it for it in progress.under_way if it != name), name]
        progress.failed = [it for it in progress.failed if it != name]
        trouble = None
        try:
            lacking = [field for field, value in one.values.items() if value in (None, "")]
            if lacking and not one.is_empty:
                self._lacking[lacking[0]] += 1
                raise Unsendable(f"The API lists no plain value for the parent's {{{lacking[0]}}}.")
            yield from work(one)
            self._read, self._failed_in_a_row = self._read + 1, 0
            if not one.is_empty:
                self._last_read, self._refused_in_a_row = one, []
        except (RequestError, Unsendable) as error:
            one.state.unread, trouble = Unread.REFUSED, error
        memory.open.pop(name)()
        progress.under_way.remove(name)
        self._run.outbox.append(Records(self.table.name))
        if trouble:
            self._report(trouble, found, progress)
        if isinstance(trouble, Refused) and trouble.status not in NOT_FOUND:
            yield from self._give_up_if_all_are_refused(name, trouble, progress)

    def _give_up_if_all_are_refused(
        self, name: str, refusal: Refused, progress: TableProgress
    ) -> Steps[None]:
        """A used-up quota can look just like a private parent, in words that no rule knows."""
        (names := self._refused_in_a_row).append(name)
        is_due = len(names) >= _FEW_REFUSALS and len(names).bit_count() == 1
        if is_due and (yield from self._is_refused(self._last_read, refusal.status)):
            progress.failed = [*progress.failed, *names][-5 * MOST_FAILURES :]
            self._context.fail(
                f"The API answers {refusal.status} to the lists of {self.table.name}, and now "
                "also refuses a list that it gave before. So a quota is probably used up, or the "
                "account has lost its access. The remaining lists wait for the next run."
            )
            raise GaveUp

    def _report(
        self, error: Exception, found: tuple[ApiList, Parent], progress: TableProgress
    ) -> None:
        one, parent = found
        key = dict(self._parents.key_of(parent))
        which = f"{self.table.name} for {describe_key(key, list(key))} in {self._parents.node.name}"
        status = error.status if isinstance(error, RequestError) else None
        said = without_values(str(error), _other_values(one))
        if isinstance(error, Refused | Unsendable):
            if parent.unlisted and status in NOT_FOUND:
                return  # the API has dropped the parent, as `deletions: ignore` expects
            self.refused += 1
            if self.refused <= MOST_NAMED:
                gone = "If that parent was deleted, a sweep will mark it as deleted. " * (
                    status in NOT_FOUND and self.table.has_inventory
                )
                self._context.warn(
                    f"The list of {which} was not read, so its rows are unchanged. {gone}{said}"
                )
            return
        self._failed += 1
        # Second tries do not count. Otherwise lists that always fail would keep the round open.
        if one.parent not in self._second_tries:
            self._failed_in_a_row += _WEIGHT_OF_OURS if may_concern_all(error) else 1
        progress.failed = [*progress.failed, one.parent or ""][-5 * MOST_FAILURES :]
        if self._failed == 1:
            self._context.fail(f"The list of {which} was not read. {said}")
        elif self._failed <= MOST_NAMED:
            self._context.warn(f"The list of {which} was not read either.")
        if self._failed_in_a_row >= MOST_FAILURES:
            self._context.warn("Too many lists in a row failed, so the rest wait for the next run.")
            raise GaveUp

    def _put_in(self, parent: Parent, state: ListState) -> None:
        parent.lists[self.table.name] = kept = state.worth_keeping()
        if kept == ListState():
            del parent.lists[self.table.name]


def _other_values(one: ApiList) -> list[str]:
    """The request's placeholder values, less the keys. A filter may be there to hide them."""
    texts = [as_text(it) for it in one.values.values() if it and it not in one.link.values()]
    return [*texts, *(quote(text, safe="") for text in texts)]


def may_concern_all(error: Exception) -> bool:
    if not isinstance(error, RequestError) or isinstance(error, BrokenReply):
        return False
    return error.status is None or error.status in _OURS
