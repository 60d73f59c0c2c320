"""One table's turn in a round. It goes through the states of `SyncStage`, in this order:

    READING         Each list is polled. In a listing, each list is read from its start.
                    A listing then yields its `ListEnd`. If it lacked live rows, the engine calls
                    `confirm`, which searches the lists of those rows in the next three states.
                    With a `confirmPath`, it looks each row up instead. See look_ups.py.
    SECOND_READING  A record may have slipped between two pages: the list shifted, or a cursor may
                    hide an offset. Or the list may be capped, or limited to recent records unless
                    a time is sent. So the list is read again, from a very early time.
    OLDER           A row may be older than `initial`. See oldest_loaded.py.
    CLOSING         An edit may have moved a record behind one of these reads, so the API is asked
                    for everything that has changed since the listing began.
    CONFIRMED       The rows that are still missing are gone, unless a search was in doubt.
    FINISHED        The table's parents are settled, so its child tables can be read.

The state is saved. A run that was stopped goes on in the same state, at the same list and page.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from headwater.abilities import Span, Sweep
from headwater.contracts import Gone, Key, ListEnd, ListStart, Present, Unknown
from headwater.errors import RequestError
from headwater.sources.http import age_limit, extra_reads, oldest_loaded
from headwater.sources.http.paging.evidence import MOST_READINGS, Doubt
from headwater.sources.http.parents import AT_ONCE
from headwater.sources.http.poll import ListPoll, PollOutcome
from headwater.sources.http.reader import ReadResult, pages_by_token, paging_of
from headwater.sources.http.steps import HAND_OVER, Steps
from headwater.sources.http.stored import (
    ListState,
    Parent,
    RoundState,
    SyncStage,
    TableProgress,
    Unread,
)
from headwater.sources.http.tables import (
    MOST_NAMED,
    ApiList,
    ChildLists,
    FieldLists,
    HttpTable,
    Owners,
    TableLists,
)
from headwater.support.groups import in_groups
from headwater.support.keys import KeyText, key_in

_AFTER_SEARCH = {
    SyncStage.SECOND_READING: SyncStage.OLDER,
    SyncStage.OLDER: SyncStage.CLOSING,
    SyncStage.CLOSING: SyncStage.CONFIRMED,
}


class _Tally:
    """The evidence of a table's listing, over all its lists."""

    def __init__(self) -> None:
        self._lists = self._proved = self._records = self._total = 0
        self.has_doubt = False

    def add(self, read: ReadResult) -> None:
        self._lists, self._records = self._lists + 1, self._records + read.records
        if read.total is not None:
            self._proved, self._total = self._proved + 1, self._total + read.total

    def described(self) -> str | None:
        if not self._lists:
            return None
        if self._proved == self._lists:
            return f"{self._records:,} of {self._total:,} by the API's total"
        if self._proved:
            proved = f"{self._proved:,} of {self._lists:,} lists"
            return f"{self._records:,} records; the API's total proves {proved} complete"
        return f"{self._records:,} records, to the end of the list; no total confirms the count"


class TableSync:
    def __init__(self, table: HttpTable, lists: TableLists, round: RoundState) -> None:
        self.table, self._lists, self._round = table, lists, round
        self._progress, self._run = round.tables[table.name], table.run
        self.looked_up = self._progress.looked_up
        self._began_in_this_run = not self._progress.begun
        self._whole: dict[str | None, PollOutcome] = {}  # lists that this run listed start to end
        self._full_pages: dict[str | None, tuple[int, str]] = {}  # lists in doubt for their length
        self._nominates = False  # its own list is in doubt, and look-ups can still find deletions
        self._tally = _Tally()
        self._older_search = oldest_loaded.OlderSearch()
        # With `when: parentChanges` and no watermark, a poll lists the children of some parents.
        self._lists_some = table.node.waits_for_changes and not (
            self._progress.listing or table.settings.has_watermark
        )
        self._has_started_listing_some = False

    def sync(self, *, ends_listing: bool) -> Steps[None]:
        """Without `ends_listing`, the engine gets no `ListEnd`, and so marks nothing."""
        table, progress, parents = self.table, self._progress, self.table.parents
        if progress.stage is SyncStage.FINISHED:
            return
        if table.node.field:
            yield from self._sync_embedded(ends_listing=ends_listing)
            return
        if parents:
            parents.begin_listing(progress.awaited)
        if progress.stage is SyncStage.READING:
            self._begin()
            yield from self._lists.each(progress, self._poll, self._is_due)
            yield from self._settle_full_pages()
            if progress.listing:
                age_limit.end_listing(table)
                self._doubt_unanswered_lists()
            progress.go_to(SyncStage.SECOND_READING)
        if end := self._list_end() if ends_listing else None:
            self._run.outbox.append(end)
            yield HAND_OVER  # the engine now calls `confirm`, if any row is missing
            if self._has_searched_for_every_row():
                self._older_search.narrow(table)
        if parents:
            now = self._run.context.clock.now()
            saw_all = parents.end_listing(self._whole.keys(), now, listed=progress.listing)
            if end and table.may_mark and not saw_all:
                parents.end_agreement()  # the engine may be about to mark some parents
        progress.go_to(SyncStage.FINISHED)

    def _sync_embedded(self, *, ends_listing: bool) -> Steps[None]:
        """The rows of a child from a field have already come with their parents."""
        table, progress = self.table, self._progress
        assert table.parent
        progress.listing = self._round.tables[table.parent.name].listing
        if progress.listing and table.has_inventory and ends_listing:
            self._run.outbox.append(ListEnd(table.name))
            yield HAND_OVER
        is_new = not table.is_known or table.name in self._run.task.refill
        if is_new and table.parents_read and not table.has_field:
            self._run.context.warn(
                f"No record of {table.parent.name} has the field {table.node.field}, so "
                f"{table.name} has no live rows. Check the child's `field`."
            )
        progress.go_to(SyncStage.FINISHED)

    def backfill(self, span: Span) -> Steps[None]:
        name = f"backfill {self._round.span} {self._round.started}"
        by_time = self.table.settings.polls_by_time

        def work(one: ApiList) -> Steps[None]:
            yield from extra_reads.relearn_if_needed(one)
            if by_time and not (yield from extra_reads.backfill(span, name, one)):
                self._run.context.fail("The backfill may lack records. Run it again.")

        if self._progress.stage is SyncStage.READING and not self.table.node.field:
            yield from self._lists.each(self._progress, work, lambda it: by_time or it.relearn)
        self._progress.go_to(SyncStage.FINISHED)

    # ---- Reading

    def _begin(self) -> None:
        """Starts a child table's listing. The input's own list starts one with its first page."""
        table, progress = self.table, self._progress
        if table.parent and progress.listing:
            oldest_loaded.begin_listing(table)
            if not progress.begun:
                table.start_listing()
        progress.begun = True

    def _is_due(self, state: ListState) -> bool:
        if self._progress.listing or not self.table.node.waits_for_changes:
            return True
        return bool(state.unread or state.resume or state.relearn or state.passed)

    def _poll(self, one: ApiList) -> Steps[None]:
        table, state, lists = self.table, one.state, self._lists
        is_first = self._lists_some and not self._has_started_listing_some
        if is_first and isinstance(lists, ChildLists):
            self._has_started_listing_some = True
            oldest_loaded.begin_listing(table)
            self._run.outbox.append(ListStart(table.name, lists.few_due(self._is_due)))
        sweep = self._round.sweep and table.has_inventory
        lists_table = self._progress.listing or not one.parent
        outcome = yield from ListPoll(one, sweep=sweep, lists_table=lists_table).run()
        if verdict := outcome.read.doubtful:
            self._tally.has_doubt = True
            if verdict.doubt is Doubt.CAP and one.parent:
                self._full_pages[one.parent] = outcome.read.length, one.doubt_in(verdict)
            else:
                self._run.context.doubt(one.doubt_in(verdict))
        elif outcome.listed and not one.is_empty:
            self._tally.add(outcome.read)
        if outcome.listed and outcome.in_one_run:
            self._whole[one.parent] = outcome
        is_sound = not (verdict or (self._progress.listing and table.may_mark))
        if not one.parent:
            self._progress.listing = outcome.listed
            self._nominates = outcome.nominates and bool(verdict and table.settings.confirm_path)
        else:
            unread = Unread.UNANSWERED if outcome.read.unanswered else Unread.DOUBTFUL
            state.unread = None if outcome.listed or is_sound else unread

    def _settle_full_pages(self) -> Steps[None]:
        """A length is no cap if a later parent's list was longer. Such lists are read again."""
        longest = self.table.notes.facts.longest
        if cleared := {name for name, (length, _) in self._full_pages.items() if length < longest}:
            self._full_pages = {
                it: self._full_pages[it] for it in self._full_pages.keys() - cleared
            }
            yield from self._lists.each(TableProgress(), self._poll, lambda _: True, cleared)
        for name in sorted(self._full_pages, key=str)[:MOST_NAMED]:
            self._run.context.doubt(self._full_pages[name][1])

    def _doubt_unanswered_lists(self) -> None:
        table, lists = self.table, self._lists
        if not (isinstance(lists, ChildLists) and table.may_mark) or table.settings.confirm_path:
            return
        if names := lists.unanswered_with_rows():
            others = f" and {len(names) - 1:,} more" * (len(names) > 1)
            self._run.context.doubt(
                f"Deletions may have been missed in {table.name}. For {names[0]}{others}, the "
                "first page had the `endOn` status, although the table has live rows. Such a list "
                "may be empty or hidden, so its rows were not marked. Set the child's "
                "`confirmPath`. If that status always means an empty list, give the endpoint a "
                "rule in `replies` with `then: empty`."
            )

    def _list_end(self) -> ListEnd | None:
        table, lists = self.table, self._lists
        is_listed = self._progress.listing or self._lists_some or self._nominates
        if not (table.has_inventory and is_listed):
            return None
        evidence = self._tally.described() if self._began_in_this_run else None
        if not isinstance(lists, ChildLists):
            return ListEnd(table.name, evidence=evidence, is_doubtful=self._nominates)
        if evidence and lists.refused:
            evidence += f"; refused, and so not checked: {lists.refused:,} of the parents' lists"
        if self._progress.listing:
            return ListEnd(table.name, None, self._skipped(lists), evidence, self._tally.has_doubt)
        links = [link for name in self._whole if (link := lists.link_of(name or ""))]
        return ListEnd(table.name, only=links) if links and not oldest_loaded.older(table) else None

    def _skipped(self, lists: ChildLists) -> list[Key]:
        """The parents whose rows the listing does not speak for."""
        unknown = lists.unaccounted_for(ancestors_listed=self._is_listed(lists.table.parent))
        # With look-ups, a list that is in doubt can nominate rows too.
        return [*lists.unread(but_doubtful=bool(lists.table.settings.confirm_path)), *unknown]

    def _is_listed(self, table: HttpTable | None) -> bool:
        """Whether this round lists the table and all its ancestors."""
        if table is None:
            return True
        return self._round.tables[table.name].listing and self._is_listed(table.parent)

    # ---- Confirming

    def search(self, missing: Iterable[Key]) -> Steps[None]:
        """Delivers the records that it finds. `missing` shrinks with each handover."""
        progress, readings = self._progress, 1
        while (stage := progress.stage) in _AFTER_SEARCH:
            unseen = self.table.count_unseen()
            if self._is_listing and (owners := self._lists.owners_of(missing)):
                yield from self._search_lists(owners)
            progress.go_to(_AFTER_SEARCH[stage])
            yield HAND_OVER
            # A list that has let one record slip by may have let another slip by twice.
            readings += 1
            has_slipped = stage is SyncStage.SECOND_READING and self.table.count_unseen() < unseen
            if has_slipped and self.table.notes.facts.hides_old is False:
                self.table.notes.facts.hides_old = None  # its records may just have grown old
            if has_slipped and readings < MOST_READINGS and pages_by_token(self.table.settings):
                progress.go_to(stage)

    def orphans(self, missing: Iterable[Key]) -> Iterator[list[Gone | Present]]:
        """For a child from a field. A missing row is gone only if its parent has no live row.

        A parent that was set aside has none either, so the parent's list must have been read.
        """
        assert self.table.parent and isinstance(self._lists, FieldLists)
        link, above = self.table.node.link, self.table.parent.inventory
        if not above:
            return
        owner, skipped = list[str](), set[KeyText]()
        if isinstance(lists := self._lists.carrier, ChildLists):
            owner = list(lists.table.node.link.values())
            skipped = {key_in(it, owner) for it in self._skipped(lists)}
        for some in in_groups(missing, AT_ONCE):
            rows = above.find([{name: key[link[name]] for name in link} for key in some])
            yield [
                Present(key) if row or key_in(key, owner) in skipped else Gone(key)
                for key, row in zip(some, rows, strict=True)
            ]

    def answers(self, missing: Iterable[Key]) -> Iterator[Gone | Unknown]:
        """For the rows that `search` did not find."""
        is_sure = self._is_listing and self._progress.stage is SyncStage.CONFIRMED
        for key, was_read in self._lists.were_read(missing):
            yield Gone(key) if is_sure and was_read else Unknown(key)

    @property
    def _is_listing(self) -> bool:
        return self._progress.listing or bool(self._whole)

    def _search_lists(self, owners: Owners) -> Steps[None]:
        table, settings, stage = self.table, self.table.settings, self._progress.stage
        name, older = f"{stage.value} {self._round.started}", oldest_loaded.older(table)
        whole = self._whole
        starts_early = age_limit.sends_no_start(settings)
        if stage is SyncStage.SECOND_READING:
            read = partial(extra_reads.read_again, name)
            owners = {it for it in owners if starts_early or self._may_lack_records(whole.get(it))}
        elif stage is SyncStage.OLDER and older:
            if oldest_loaded.is_too_far(table, older, len(owners)):
                self._abandon_listing()
                return
            self._older_search.missing = table.count_unseen()
            read = partial(extra_reads.read_older, name, older, self._older_search)
        elif stage is SyncStage.CLOSING and settings.token:
            read = partial(extra_reads.read_from_token, name)
        elif stage is SyncStage.CLOSING and settings.sends_timestamp:
            read = partial(extra_reads.read_recent_changes, name, self._round.started, older)
            if not (older or starts_early):
                owners = {it for it in owners if it not in whole or not whole[it].one_reply}
        else:
            return

        def work(one: ApiList) -> Steps[None]:
            try:
                is_sound = yield from read(one)
            except RequestError as error:
                asked_earlier = starts_early if stage is SyncStage.SECOND_READING else older
                if not (asked_earlier and error.status in age_limit.TOO_EARLY):
                    raise
                is_sound = False
                oldest_loaded.warn_of_refusal(table, error.status)
            if not is_sound and one.parent:
                one.state.unread = Unread.DOUBTFUL
                whole.pop(one.parent, None)
            elif not is_sound:
                self._abandon_listing()

        yield from self._lists.each(self._progress, work, lambda it: not it.unread, owners)

    def _may_lack_records(self, listing: PollOutcome | None) -> bool:
        """`listing` is None if an earlier run has read a part of the list."""
        if listing is None or listing.read.looks_capped:
            return True
        if paging_of(self.table.settings) not in ("offset", "none"):
            return listing.read.paged  # only offsets let each page be joined to the one before
        # The closing read finds a record that an edit has moved.
        return listing.read.shifted and not self.table.settings.sends_timestamp

    def _abandon_listing(self) -> None:
        self._progress.listing = False
        self._whole.clear()

    def _has_searched_for_every_row(self) -> bool:
        """A listing that an earlier run began does not know the rows that were written since."""
        table, lists = self.table, self._lists
        if not (self._progress.listing and table.may_mark and oldest_loaded.older(table)):
            return False
        if table.settings.confirm_path:
            return False
        if isinstance(lists, ChildLists) and next(lists.unread(), None):
            return False
        is_sweep = self._run.task.sweep is not Sweep.NONE
        return self._began_in_this_run and (is_sweep or bool(self._whole))

    # ---- Private values

    def recall(self, children: list["TableSync"]) -> Steps[None]:
        """Reads the lists again if children need private values that this run has not seen."""
        parents = self.table.parents
        if not (parents and parents.private):
            return
        unseen = (parents.get(name) for name in parents.names() if name not in parents.held)
        if not any(child.may_read(it) for it in unseen if it for child in children):
            return
        self._run.recalled = f"{self.table.name}.{parents.private[0]}"
        yield from self._lists.each(TableProgress(), extra_reads.recall, lambda _: True)

    def may_read(self, parent: Parent) -> bool:
        """Whether this table, or a table below it, may still ask for a list of this parent."""
        if parent.unlisted and self.table.parent and self.table.parent.node.deletions != "ignore":
            return False
        if self.table.parents or self._round.span:
            return True
        if self.table.node.field:
            return False
        state = parent.lists.get(self.table.name) or ListState()
        is_done = self._progress.stage in (SyncStage.CONFIRMED, SyncStage.FINISHED)
        return not is_done and self._is_due(state)
