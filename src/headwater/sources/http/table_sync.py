"""One table's turn in a round. It passes through the stages of `SyncStage`, in order:

READING   Each of its lists is polled. In a listing, each is read from its very start.
OLDER     Only after a listing that lacked some rows, and only if reach.py asks for it.
DONE      What is left is to say how far the listing speaks, when the round ends.
"""

from functools import partial

from headwater.abilities import Span, Sweep
from headwater.contracts import ListEnd, ListStart
from headwater.errors import RequestError
from headwater.sources.http import extra_reads, oldest_loaded
from headwater.sources.http.poll import ListPoll
from headwater.sources.http.reader import Bounds
from headwater.sources.http.steps import HAND_OVER, Steps
from headwater.sources.http.stored import (
    ListState,
    Parent,
    RoundState,
    SyncStage,
    TableProgress,
    Unread,
)
from headwater.sources.http.tables import ApiList, ApiTable, ChildLists, TableLists

DAY = 86400


class TableSync:
    def __init__(self, table: ApiTable, lists: TableLists, round: RoundState) -> None:
        self.table, self._lists, self._round = table, lists, round
        self._progress, self._run = round.tables[table.name], table.run
        self._sweep = round.sweep and table.upserts
        self._whole: set[str | None] = set()  # lists that this run listed from start to end
        self._has_started, self._was_begun = False, self._progress.begun
        # With `when: parentChanges` and no watermark, a poll lists the children of some parents.
        self._lists_some = table.node.waits_for_changes and not (
            self._progress.listing or table.settings.has_watermark
        )

    def backfill(self, span: Span) -> Steps[None]:
        name = f"backfill {self._round.span} {self._round.started}"

        def work(one: ApiList) -> Steps[None]:
            if not (yield from extra_reads.backfill(span, name, one)):
                self._run.context.fail("The backfill may lack records. Run it again.")

        if self.table.settings.polls_by_time and self._progress.stage is not SyncStage.DONE:
            yield from self._lists.each(self._progress, work, lambda _: True)
        self._progress.go_to(SyncStage.DONE)

    def fill(self) -> Steps[None]:
        table, progress = self.table, self._progress
        if table.parents:
            table.parents.begin_listing()
        if progress.stage is SyncStage.READING:
            self._begin()
            yield from self._lists.each(progress, self._poll, self._is_due)
            in_doubt = progress.listing and table.may_mark and oldest_loaded.older(table)
            progress.go_to(SyncStage.OLDER if in_doubt else SyncStage.DONE)
        if progress.stage is SyncStage.OLDER:
            if bounds := oldest_loaded.older(table):
                yield from self._look_for_older(bounds)
            progress.go_to(SyncStage.DONE)
        if table.parents:
            table.parents.end_listing(self._whole, self._run.context.clock.now())

    def recall(self, children: list["TableSync"]) -> Steps[None]:
        """Reads its lists once more, if their children need values that this run has not seen."""
        parents = self.table.parents
        if not (parents and parents.private):
            return
        unseen = (parents.get(name) for name in parents.names() if name not in parents.held)
        if not any(child.reads(it) for it in unseen if it for child in children):
            return
        self._run.recalled = f"{self.table.name}.{parents.private[0]}"
        yield from self._lists.each(TableProgress(), extra_reads.recall, lambda _: True)

    def reads(self, parent: Parent) -> bool:
        """Whether it, or a table below it, may yet ask for a list of this parent."""
        if parent.unlisted and self.table.parent and self.table.parent.node.deletions != "ignore":
            return False
        if self.table.parents or self._round.span:
            return True
        state = parent.lists.get(self.table.name) or ListState()
        return self._progress.stage is not SyncStage.DONE and self._is_due(state)

    def list_end(self) -> ListEnd | None:
        table, lists = self.table, self._lists
        if not table.rows or not (self._progress.listing or self._lists_some):
            return None
        if not isinstance(lists, ChildLists):
            return ListEnd(table.name)
        if self._progress.listing:
            unknown = lists.unaccounted_for(ancestors_listed=self._is_listed(table.parent))
            return ListEnd(table.name, skipped=[*lists.unread(), *unknown])
        links = [link for name in self._whole if (link := lists.link_of(name or ""))]
        return ListEnd(table.name, only=links) if links and not oldest_loaded.older(table) else None

    def _is_listed(self, table: ApiTable | None) -> bool:
        """In this round, as are all its ancestors."""
        if table is None:
            return True
        return self._round.tables[table.name].listing and self._is_listed(table.parent)

    def _begin(self) -> None:
        """The input's own list sees to this when its first page has come."""
        table, progress = self.table, self._progress
        if table.parent and progress.listing:
            oldest_loaded.begin_listing(table)
            if not progress.begun:
                self._run.outbox.append(ListStart(table.name))
        progress.begun = True

    def _is_due(self, state: ListState) -> bool:
        if self._progress.listing or not self.table.node.waits_for_changes:
            return True
        return bool(state.unread or state.resume or state.relearn or state.passed)

    def _poll(self, one: ApiList) -> Steps[None]:
        table, state = self.table, one.state
        if self._lists_some and not self._has_started and isinstance(self._lists, ChildLists):
            self._has_started = True
            oldest_loaded.begin_listing(table)
            self._run.outbox.append(ListStart(table.name, self._lists.few_due(self._is_due)))
        if state.relearn and (yield from extra_reads.relearn(one)):
            state.relearn = False
        outcome = yield from ListPoll(one, sweep=self._sweep).run()
        if outcome.listed and outcome.unbroken:
            self._whole.add(one.parent)
        if not one.parent:
            self._progress.listing = outcome.listed
        elif outcome.listed or (outcome.whole and not (self._progress.listing and table.may_mark)):
            state.unread = None
        else:
            state.unread = Unread.DOUBTFUL

    def _look_for_older(self, bounds: Bounds) -> Steps[None]:
        table, progress = self.table, self._progress
        yield HAND_OVER
        progress.unlisted = progress.unlisted or table.unlisted()
        if progress.unlisted:
            if oldest_loaded.is_too_far(table, bounds, self._lists.count()):
                self._give_up()
                return
            work = partial(self._find_older, bounds)
            yield from self._lists.each(progress, work, lambda state: not state.unread)
            yield HAND_OVER
        unread = isinstance(self._lists, ChildLists) and next(self._lists.unread(), None)
        if unread or not (progress.listing and self._is_counted):
            return
        # A list that lacks most rows may be lying, and must not narrow what later sweeps search.
        if (left := table.unlisted()) and table.has_fewer_rows_than(2 * left):
            return
        if left == progress.unlisted:
            oldest_loaded.settle(table)
        elif progress.oldest:  # which is on the API's clock face, in any zone
            table.notes.reach.since = max(table.notes.reach.since, progress.oldest - DAY)

    @property
    def _is_counted(self) -> bool:
        """Whether the engine's listing began with all the table's rows. One that an earlier run
        began lacks those that came since, by a backfill or under an earlier `initial`."""
        is_listing = self._run.task.sweep is not Sweep.NONE or bool(self._whole)
        return is_listing and not self._was_begun

    def _find_older(self, bounds: Bounds, one: ApiList) -> Steps[None]:
        name = f"older {self._round.started}"
        try:
            whole = yield from extra_reads.find_older(bounds, self._progress, name, one)
        except RequestError as error:
            if error.status not in (400, 403, 422):
                raise
            whole = False
            self._run.context.warn(
                f"No row of {self.table.name} was marked: those that were not listed may only be "
                "older than `initial`, and the API refuses to look there. If it drops old records, "
                f"set `deletions: ignore`. It answered {error.status}."
            )
        if not whole and one.parent:
            one.state.unread = Unread.DOUBTFUL
            self._whole.discard(one.parent)
        elif not whole:
            self._give_up()

    def _give_up(self) -> None:
        self._progress.listing, self._whole = False, set()
