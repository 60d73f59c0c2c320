"""Reads a pipeline's lists when they are due, and says what it had to skip."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from headwater.contracts import Context, Differences, Item, Step
from headwater.errors import RequestError
from headwater.sources.batches import Work, fan_out
from headwater.sources.jira.sync.catalog import NotAllowed
from headwater.sources.jira.sync.list_table import ListTable, Snapshot
from headwater.sources.jira.tables import mentions

T = TypeVar("T")

_AT_ONCE = 4


class Lists:
    def __init__(self, tables: Sequence[ListTable], context: Context, *, optional: bool) -> None:
        """If they are `optional`, as with `datasets: all`, one that is not allowed is skipped."""
        self.tables = {table.name: table for table in tables}
        self._context, self._optional = context, optional
        self._failed: set[str] = set()
        self._skipped: dict[str, NotAllowed] = {}

    def note_mentions(self, made: mentions.Mentions) -> None:
        """A list is due when an issue names something that it lacks."""
        for mention in made if self.tables else ():
            kind, id = mentions.split(mention)
            if kind in self.tables:
                self.tables[kind].note_named(id)

    def sync(self) -> Work[None]:
        due = [it for it in self.tables.values() if it.name not in self._failed and it.is_due()]
        for table in due:
            table.audit()
        yield from fan_out(due, _read, self._deliver, _AT_ONCE, self._context)
        self._tell()

    def plan(self) -> list[Step]:
        steps = [
            self._tried(table, table.plan) or Step(table.name, "unreachable")
            if table.is_due()
            else Step(table.name, "continue")
            for table in self.tables.values()
        ]
        self._tell()
        return steps

    def verify(self, found: Differences, name: Callable[[str, str], str]) -> None:
        for table in self.tables.values():
            self._tried(table, partial(table.verify, found, partial(name, table.name)))
        self._tell()

    def _tried(self, table: ListTable, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except NotAllowed as refusal:
            if not self._optional:
                raise
            self._skipped[table.name] = refusal
            return None

    def _deliver(self, table: ListTable, now: Snapshot | RequestError) -> list[Item]:
        if isinstance(now, Snapshot):
            return table.deliver(now)
        if isinstance(now, NotAllowed) and self._optional:
            if table.note_refusal():
                self._skipped[table.name] = now
        else:  # the other tables go on, and this one stays due
            self._failed.add(table.name)
            self._context.fail(f"The {table.name} could not be read: {now}")
        return []

    def _tell(self) -> None:
        if self._skipped:
            reasons = " ".join(dict.fromkeys(map(str, self._skipped.values())))
            self._context.warn(
                f"Skipped, since this account or site does not allow them: "
                f"{', '.join(self._skipped)}. {reasons}"
            )
            self._skipped = {}


def _read(table: ListTable) -> Snapshot | RequestError:
    try:
        return table.read()
    except RequestError as error:
        if error.status == 401 and not isinstance(error, NotAllowed):
            raise
        return error
