"""One of the input's tables during a run, and the lists that fill it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct, field

from headwater.abilities import Inventory, Task
from headwater.contracts import GONE, Context, Item, Mark, Records, Withheld
from headwater.net.client import HttpClient
from headwater.sources.http.columnar_decode import ColumnarDecoder as Shortcut
from headwater.sources.http.digests import digest, key_values
from headwater.sources.http.parents import Parents
from headwater.sources.http.placeholders import Values
from headwater.sources.http.settings import Node
from headwater.sources.http.stored import TABLE, ListState, Memory, Place, TableNotes
from headwater.support import moments
from headwater.support.values import dig

SAMPLED = 100  # records of a table, in a dry run


class Enough(Exception):
    """A dry run has its sample of this table."""


class Run(Struct):
    """What all tables share."""

    context: Context
    client: HttpClient
    task: Task
    inventories: Mapping[str, Inventory]
    memory: Memory
    outbox: list[Item] = field(default_factory=list)
    restarted: list[Place] = field(default_factory=list)  # the API had forgotten their positions
    recalled: str | None = None  # a private placeholder that parents were listed again for
    has_progressed: bool = False  # by a page that the next run need not read


class Table:
    def __init__(self, node: Node, run: Run, parent: "Table | None") -> None:
        self.node, self.name, self.settings = node, node.name, node.settings
        self.run, self.parent = run, parent
        self.rows = run.inventories.get(node.name)
        above = parent.parents if parent else None
        self.parents: Parents | None = None
        if node.children:
            concealed = node.name in run.task.concealed
            self.parents = Parents(node, run.memory, above, concealed=concealed)
        stored = run.memory.load(TABLE + node.name, TableNotes)
        self.is_known, self.notes = stored is not None, stored or TableNotes()
        self.may_mark = False  # a listing is under way that could find rows to be gone
        self.shortcut = Shortcut()
        self._delivered = 0

    @property
    def upserts(self) -> bool:
        return self.rows is not None

    def save_notes(self) -> None:
        # A child's are kept though they be empty, to say that its lists have been read before.
        worth_keeping = self.parent or self.notes != TableNotes()
        self.run.memory.save(TABLE + self.name, self.notes if worth_keeping else None)

    def has_rows(self) -> bool:
        return not self.has_fewer_rows_than(1)

    def has_fewer_rows_than(self, count: int) -> bool:
        return not self.rows or self.rows.count(count) < count

    def unlisted(self) -> int:
        """Call it after a handover."""
        return self.rows.count_unseen() if self.rows else 0

    def deliver(
        self,
        link: Mapping[str, Any],
        fresh: list[Any],
        read: list[Any],
        *,
        again: bool,
        resend: bool,
    ) -> None:
        """`fresh` are those of `read` that are to be written. The rest is as in `Records`."""
        outbox = self.run.outbox
        self.run.has_progressed = True
        self.hold(link, read)
        if self.parents and len(fresh) < len(read):
            written = set(map(id, fresh))
            others = _linked([it for it in read if id(it) not in written], link)
            new = [it for it in others if not self._is_deleted(it) and self.parents.note(it)]
            if new:
                self.parents.doubt()  # they may have no rows
                outbox.append(Withheld(self.name, new))
        records = _linked(fresh, link)
        if self.settings.deleted_field:
            records = [self._mark(it) if self._is_deleted(it) else it for it in records]
        for record in records if self.parents else ():
            if self.parents and isinstance(record, Mark):
                self.parents.forget(record)
            elif self.parents and not self.parents.note(record):
                self._warn_if_nameless(record)
        # Even with no records, it is progress that a checkpoint should keep.
        outbox.append(Records(self.name, records, again, resend))
        self._delivered += len(records)
        if self.run.task.sample and self._delivered >= SAMPLED:
            raise Enough

    def hold(self, link: Mapping[str, Any], records: list[Any]) -> None:
        if self.parents and self.parents.private:
            self.parents.hold(_linked(records, link))

    def with_rows(self, link: Mapping[str, Any], records: list[Any]) -> list[Any]:
        """Those that have a live row."""
        keyed = {}
        for record, linked in zip(records, _linked(records, link), strict=True):
            if values := key_values(linked, self.node.key):
                keyed[digest(values)] = record, dict(zip(self.node.key, values, strict=True))
        if not (self.rows and keyed):
            return []
        matches = self.rows.find([key for _, key in keyed.values()])
        return [it for (it, _), match in zip(keyed.values(), matches, strict=True) if match]

    def _warn_if_nameless(self, record: Any) -> None:
        """A table sets it aside, but files take a record that has no key."""
        if self.parents and isinstance(record, dict) and not self.parents.name_of(record):
            self.run.context.warn(
                f"Records of {self.name} with no plain value for {' and '.join(self.settings.key)} "
                "cannot be told apart, so their children are not read. Check its `key`."
            )

    def _is_deleted(self, record: Any) -> bool:
        field = self.settings.deleted_field
        return bool(field and key_values(record, self.node.key) and _is_true(dig(record, field)))

    def _mark(self, record: dict[str, Any]) -> Mark:
        now = moments.at(self.run.context.clock.now())
        return Mark({name: record[name] for name in self.node.key}, GONE, now)


class ApiList(Struct):
    """The input's own list, or one parent's list of children."""

    table: Table
    state: ListState
    parent: str | None = None
    link: Mapping[str, Any] = field(default_factory=dict)  # the columns that its rows get
    values: Values = field(default_factory=dict)  # of its ancestors' placeholders

    def deliver(self, fresh: list[Any], read: list[Any], *, again: bool = False) -> None:
        self.table.deliver(
            self.link, fresh, read, again=again, resend=self.state.rewound and not again
        )


def _linked(records: list[Any], link: Mapping[str, Any]) -> list[Any]:
    if not link:
        return records
    return [{**it, **link} if isinstance(it, dict) else it for it in records]


def _is_true(value: Any) -> bool:
    """So is a time, as in `deleted_at`. A zero time is how some servers write none."""
    if type(value) in (bool, int, float):
        return bool(value > 0)
    if not isinstance(value, str):
        return False
    with suppress(ValueError):
        return moments.parse(value).year > 1970
    return value.strip().lower() in ("true", "t", "yes", "y", "1")
