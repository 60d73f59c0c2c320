"""The lists that fill one table: the input's own, or one for each parent."""

from collections.abc import Callable, Iterator
from itertools import chain, groupby, islice
from typing import Protocol
from urllib.parse import quote

from headwater.contracts import Key, Records
from headwater.errors import BrokenReply, RequestError
from headwater.net.literals import Unsendable
from headwater.sources.http.parents import Parents, parent_name
from headwater.sources.http.placeholders import as_text
from headwater.sources.http.steps import Steps, together
from headwater.sources.http.stored import ListState, Parent, TableProgress, Unread
from headwater.sources.http.table import ApiList, Table
from headwater.support.quotations import without_values
from headwater.support.values import describe_key

MOST_NAMED = 10  # refused parents, in warnings
MOST_FAILURES = 20  # in a row; then it is the API that fails, and not one list
SAMPLED_PARENTS = 200
MOST_SOUGHT = 10_000  # parents; the rows of more are found as fast by reading the whole table
_OURS = (401, 407, 408, 429)  # these need not be about the list that was asked for
_WEIGHT_OF_OURS = 7  # so that the third in a row ends the run

Work = Callable[[ApiList], Steps[None]]


class GaveUp(Exception):
    """The run has been failed, and ends. Its place is kept, so the next gets past these lists."""


class Lists(Protocol):
    def count(self) -> int: ...

    def edit(self, change: Callable[[ListState], None]) -> None:
        """Changes the state of each, with no request."""

    def each(
        self, progress: TableProgress, work: Work, due: Callable[[ListState], bool]
    ) -> Steps[None]:
        """Does `work` for those that are due, less those that `progress` has as finished."""


class OwnList:
    def __init__(self, table: Table) -> None:
        memory = table.run.memory
        self.list = ApiList(table, memory.load_own_list())
        memory.open[self] = lambda: memory.save_own_list(self.list.state)

    def count(self) -> int:
        return 1

    def edit(self, change: Callable[[ListState], None]) -> None:
        change(self.list.state)

    def each(
        self, progress: TableProgress, work: Work, due: Callable[[ListState], bool]
    ) -> Steps[None]:
        return work(self.list)


class ChildLists:
    """A list that is refused, or fails, stops no other."""

    def __init__(self, table: Table, parents: Parents) -> None:
        self._table, self._parents, self._run = table, parents, table.run
        self._context = table.run.context
        self._read = self._refused = self._failed = self._failed_in_a_row = 0
        self._second_tries: set[str] = set()

    def count(self) -> int:
        return len(self._parents.names())

    def edit(self, change: Callable[[ListState], None]) -> None:
        def on(parent: Parent) -> None:
            change(state := parent.lists.get(self._table.name) or ListState())
            self._put_in(parent, state)

        self._parents.edit(on)

    def each(
        self, progress: TableProgress, work: Work, due: Callable[[ListState], bool]
    ) -> Steps[None]:
        names, reached = self._parents.names(), progress.reached
        rest = (name for name in names if reached is None or name > reached)
        self._second_tries = set(progress.failed)
        turns = (
            self._turn(progress, found, work)
            for name in chain(list(progress.under_way), rest, list(progress.failed))
            if due(self._state_of(name)) and (found := self._list_of(name))
        )
        sampled = islice(turns, SAMPLED_PARENTS if self._run.task.sample else None)
        yield from together(sampled, self._run.client.endpoint.concurrency, self._context)
        if self._refused == len(names) > 1 and not self._read:
            self._context.fail(
                f"The list of {self._table.name} was refused for all {len(names):,} parents, so "
                f"something else is wrong. Check its `path`, {self._table.settings.path}, and what "
                "the account may see. If they were all deleted, run with --sweep."
            )
        elif self._refused > MOST_NAMED:
            self._context.warn(
                f"In all, {self._refused:,} lists of {self._table.name} were refused."
            )

    def link_of(self, name: str) -> Key | None:
        parent = self._parents.get(name)
        return self._link(self._parents.key_of(parent)) if parent else None

    def few_due(self, due: Callable[[ListState], bool]) -> list[Key] | None:
        """The parents of the lists that are due. None if they are many."""
        names = (it for it in self._parents.names() if due(self._state_of(it)))
        few = list(islice(names, MOST_SOUGHT + 1))
        return None if len(few) > MOST_SOUGHT else list(filter(None, map(self.link_of, few)))

    def unread(self) -> Iterator[Key]:
        """The parents that a listing does not speak for."""
        known = set(self._parents.names())
        for name in known:
            lineage = self._parents.lineage(name)
            state = lineage and lineage[0][1].lists.get(self._table.name)
            if (not lineage or (state and state.unread)) and (link := self.link_of(name)):
                yield link
        above, fields = self._table.parent, self._parents.node.key
        for row in above.rows.live_rows([(it,) for it in fields]) if above and above.rows else ():
            if parent_name(self._parents.node.name, row) not in known:
                yield self._link(dict(zip(fields, row, strict=True)))

    def unaccounted_for(self, *, ancestors_listed: bool) -> Iterator[Key]:
        """Unknown parents that rows belong to, and that no listing has shown to be gone.

        A parent with no row is forgotten, as when it is set aside or its table was emptied.
        """
        parents, rows = self._parents, self._table.rows
        seen, fields = set(parents.names()), parents.node.key
        columns = [(self._table.node.link[field],) for field in fields]
        for key, _ in groupby(rows.live_rows(columns) if rows else ()):
            if (name := parent_name(parents.node.name, key)) not in seen:
                seen.add(name)
                if not ancestors_listed or parents.is_out_of_sight(name):
                    yield self._link(dict(zip(fields, key, strict=True)))

    def _link(self, key: Key) -> Key:
        return {self._table.node.link[name]: value for name, value in key.items()}

    def _state_of(self, name: str) -> ListState:
        parent = self._parents.get(name)
        return (parent and parent.lists.get(self._table.name)) or ListState()

    def _list_of(self, name: str) -> tuple[ApiList, Parent] | None:
        if not (lineage := self._parents.lineage(name)):
            return None
        values = {
            f"{parents.node.name}.{field}": parents.values_of(it).get(field)
            for parents, it in lineage
            for field in parents.node.fields_used_by(self._table.node)
        }
        parent = lineage[0][1]
        state = parent.lists.get(self._table.name) or ListState()
        link = self._link(self._parents.key_of(parent))
        return ApiList(self._table, state, name, link, values), parent

    def _turn(
        self, progress: TableProgress, found: tuple[ApiList, Parent], work: Work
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
            if lacking := [field for field, value in one.values.items() if value in (None, "")]:
                raise Unsendable(f"The API lists no plain value for its {{{lacking[0]}}}.")
            yield from work(one)
            self._read, self._failed_in_a_row = self._read + 1, 0
        except (RequestError, Unsendable) as error:
            one.state.unread, trouble = Unread.REFUSED, error
        memory.open.pop(name)()
        progress.under_way.remove(name)
        self._run.outbox.append(Records(self._table.name))
        if trouble:
            self._report(trouble, found, progress)

    def _report(
        self, error: Exception, found: tuple[ApiList, Parent], progress: TableProgress
    ) -> None:
        one, parent = found
        key = dict(self._parents.key_of(parent))
        which = (
            f"{self._table.name} for {describe_key(key, list(key))} in {self._parents.node.name}"
        )
        status = error.status if isinstance(error, RequestError) else None
        said = without_values(str(error), _other_values(one))
        if isinstance(error, Unsendable) or (status and 400 < status < 500 and status not in _OURS):
            if parent.unlisted and status in (404, 410):
                return  # the API has dropped it, as `deletions: ignore` expects
            self._refused += 1
            if self._refused <= MOST_NAMED:
                gone = "If that record was deleted, a sweep will mark it. " * (
                    status in (404, 410) and self._table.rows is not None
                )
                self._context.warn(
                    f"The list of {which} was not read, and keeps its rows. {gone}{said}"
                )
            return
        self._failed += 1
        # Giving up on second tries would leave the round unfinished for as long as those fail.
        if one.parent not in self._second_tries:
            self._failed_in_a_row += _WEIGHT_OF_OURS if _may_concern_all(error) else 1
        progress.failed = [*progress.failed, one.parent or ""][-5 * MOST_FAILURES :]
        if self._failed == 1:
            self._context.fail(f"The list of {which} was not read. {said}")
        elif self._failed <= MOST_NAMED:
            self._context.warn(f"Nor was the list of {which}.")
        if self._failed_in_a_row >= MOST_FAILURES:
            self._context.warn("Too many lists in a row failed, so the rest wait for the next run.")
            raise GaveUp

    def _put_in(self, parent: Parent, state: ListState) -> None:
        parent.lists[self._table.name] = kept = state.worth_keeping()
        if kept == ListState():
            del parent.lists[self._table.name]


def _other_values(one: ApiList) -> list[str]:
    """Those of its request that are no key. A filter may be there to hide them."""
    texts = [as_text(it) for it in one.values.values() if it and it not in one.link.values()]
    return [*texts, *(quote(text, safe="") for text in texts)]


def _may_concern_all(error: Exception) -> bool:
    if not isinstance(error, RequestError) or isinstance(error, BrokenReply):
        return False
    return error.status is None or error.status in _OURS
