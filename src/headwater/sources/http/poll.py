"""One poll of one list: from its watermarks or its very start, to new watermarks."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from headwater.errors import BrokenReply, RequestError, Stopped
from headwater.net.paging_hints import PAGE_SIZES, SMALL_PAGE_SIZES
from headwater.sources.http import age_limit, extra_reads, oldest_loaded
from headwater.sources.http.digests import Copies, SavedDigests
from headwater.sources.http.paging.evidence import Doubt
from headwater.sources.http.paging.pages import PageRecords
from headwater.sources.http.reader import (
    Bounds,
    ListRequest,
    Reader,
    ReadResult,
    Take,
    paging_of,
    token_in,
)
from headwater.sources.http.steps import Steps
from headwater.sources.http.stored import EARLIEST, Leg, Purpose, Resume, forget
from headwater.sources.http.tables import ApiList
from headwater.sources.http.watermarks.ids import reached_by
from headwater.sources.http.watermarks.timestamps import within
from headwater.sources.http.watermarks.tracking import Watermarks

_EXPIRED = 410  # the status for a sync token that is too old


class PollOutcome(NamedTuple):
    read: ReadResult
    listed: bool  # it read the list from its start, and is in no doubt
    nominates: bool  # it read the list from its start, so a look-up can tell which rows are gone
    in_one_run: bool
    one_reply: bool  # a single reply showed the whole list at one moment


class _ClockFellBack(Exception):
    """The server's clock is further behind than the request allowed for, so it is sent again."""


class ListPoll:
    def __init__(self, list: ApiList, *, sweep: bool, lists_table: bool = False) -> None:
        """`lists_table` says that the table's other lists are read from their start too."""
        self._list, self._state, self._table = list, list.state, list.table
        self._settings, self._context = list.table.settings, list.table.run.context
        self._watermarks = Watermarks(self._settings, self._state, self._context, sweep=sweep)
        self._from_start = self._watermarks.purpose is not Purpose.POLL
        self._last_page: Sequence[Any] = ()
        self._checks_age = self._from_start and not list.is_empty
        self._checks_age &= age_limit.is_due(self._table, lists_table=lists_table)
        self._ages, self._has_early_records = age_limit.AgeCheck(self._table), False

    def run(self) -> Steps[PollOutcome]:
        if self._watermarks.purpose is Purpose.SWEEP and self._needs_every_tombstone:
            yield from self._poll_before_sweep()
        try:
            return (yield from self._run())
        except RequestError as error:
            if not (self._settings.token and not self._from_start and error.status == _EXPIRED):
                raise
        if not self._list.parent:
            self._context.warn("The sync token has expired, so the whole list is read again.")
        self._state.token, self._state.resume = [], None
        return (yield from ListPoll(self._list, sweep=False).run())

    def _poll_before_sweep(self) -> Steps[None]:
        """The sweep then keeps this poll's sync token, unless the API refuses that token."""
        state = self._state
        if not self._settings.token or (state.resume and state.resume.purpose is Purpose.SWEEP):
            return
        try:
            yield from ListPoll(self._list, sweep=False)._run()
        except RequestError as error:
            if error.status not in (400, 404, 409, _EXPIRED, 422):
                raise
            state.token, state.resume = [], None

    def _run(self) -> Steps[PollOutcome]:
        state, watermarks = self._state, self._watermarks
        if not self._from_start:
            yield from extra_reads.relearn_if_needed(self._list)
        resume = self._resume = state.resume = self._resume_point()
        resumed = self._has_page = resume.is_worth_keeping
        self._digests = self._list.open_digests(resume.started, resumed=resumed)
        if self._checks_age and not self._digests:  # for this poll alone
            self._digests = self._list.digests_in(SavedDigests(), resume.started, resumed=False)
        if self._from_start and not self._list.parent:
            oldest_loaded.begin_listing(self._table)
        if watermarks.instead_of:  # state from a backup does not know that such a poll was made
            yield from oldest_loaded.extend_to(self._table, watermarks.instead_of)
        watermarks.begin(resume)
        if resume.leg is Leg.LATE:
            if late := watermarks.late_bounds():
                watermarks.asked_late(whole=(yield from self._read(late)).is_whole)
            resume.leg = Leg.MAIN
        result = ReadResult(records=resume.listed, total=None, length=resume.listed, paged=True)
        if resume.leg is Leg.MAIN:
            result = yield from self._read_main()
            if self._checks_age and result.is_whole:
                resume.leg, resume.listed, resume.after_id = Leg.EARLY, result.records, None
        if resume.leg is Leg.EARLY:
            result = yield from self._read_early(result)
        state.resume = None
        self._warn_of(result)
        if (token := self._settings.token) and not (resume.token or self._list.is_empty):
            self._refuse_lack_of_token(token.field, result)
        # An empty listing of a table that has rows may be wrong, and costs little to repeat.
        is_emptied = self._may_mark and not (
            result.records or resumed or result.not_modified or self._list.parent
        )
        if self._list.is_empty:  # if its `if` turns true, its whole history is wanted
            forget(state)
        elif result.is_whole and not (result.unanswered or is_emptied):
            # After a 304 the digests must not age: the next change may bring the whole list.
            if resume.purpose is Purpose.SWEEP and state.token and self._needs_every_tombstone:
                resume.token = []
            watermarks.finish(None if result.not_modified else self._digests)
            state.relearn &= not self._from_start
        is_listing = self._from_start and resume.purpose is not None and not result.unanswered
        return PollOutcome(
            result,
            listed=is_listing and not result.doubtful,
            nominates=is_listing,
            in_one_run=not resumed,
            one_reply=result.readings == 1 and not self._settings.sends_until,
        )

    @property
    def _may_mark(self) -> bool:
        return self._from_start and self._table.may_mark

    @property
    def _needs_every_tombstone(self) -> bool:
        """A sweep's sync token would pass over deletions, and the sweep may not mark those rows."""
        inventory, deletions = self._table.inventory, self._table.node.deletions
        marks = deletions == "mark" or (not deletions and inventory and inventory.upserts)
        return self._table.tests.has_tombstones and not marks

    def _resume_point(self) -> Resume:
        paging, purpose = paging_of(self._settings), self._watermarks.purpose
        stored = self._state.resume
        if stored and stored.leg is Leg.EARLY and not age_limit.sends_no_start(self._settings):
            stored = None
        if stored and stored.paging == paging and stored.purpose in (None, purpose):
            return stored
        return Resume(
            paging=paging,
            started=self._context.clock.now(),
            asked_behind=self._state.behind,
            purpose=purpose,
            leg=Leg.LATE if purpose is Purpose.POLL else Leg.MAIN,
        )

    # ---- Requests

    def _read(self, bounds: Bounds, *, narrowed: bool = False) -> Steps[ReadResult]:
        yield from oldest_loaded.extend_to(self._table, bounds)
        narrowed = narrowed or not self._from_start
        reader = Reader(self._list, self._resume, self._begin, narrowed=narrowed)
        return (yield from reader.read(bounds))

    def _read_main(self) -> Steps[ReadResult]:
        try:
            result = yield from self._read_rest()
        except _ClockFellBack:
            return (yield from self._read_main())
        id, resume = self._settings.id, self._resume
        if id and self._settings.sends_id and self._may_mark:
            # Where the ID watermark is an API's only paging, one reply is not the whole list.
            asked = {None, self._watermarks.bounds().after, resume.after_id}
            while result.readings == 1:
                if (after := reached_by(self._last_page, id)) in asked:
                    break
                asked.add(after)
                resume.after_id = after
                before, result = result.records, (yield from self._read_rest())
                result.records, result.total = before + result.records, None
        # Where the sync token is the only paging, a reply of a page's length is not all.
        while self._settings.token and self._is_one_full_page(result):
            if resume.token in ([], resume.after_token):
                break
            resume.after_token = resume.token
            before, result = result.records, (yield from self._read_rest())
            result.records, result.total = before + result.records, None
        return result

    def _read_early(self, listed: ReadResult) -> Steps[ReadResult]:
        if self._context.stop.requested:
            raise Stopped
        resume, ages = self._resume, self._ages
        is_under_way = self._has_early_records = bool(resume.position or resume.after_id)
        reader = Reader(self._list, resume, self._begin, narrowed=False)
        try:
            if is_under_way or (yield from ages.may_hide_records(listed, reader)):
                return ages.conclude(listed, (yield from self._read_main()))
        except RequestError as error:
            if self._has_early_records or not ages.excuses(error):
                raise
        return listed

    def _is_one_full_page(self, result: ReadResult) -> bool:
        is_usual = result.length in (*PAGE_SIZES, *SMALL_PAGE_SIZES)
        return is_usual and result.readings == 1 and not self._settings.pagination

    def _read_rest(self) -> Steps[ReadResult]:
        """Reads from the ID or the token that it has reached. At first, that is the whole list."""
        bounds, after = self._watermarks.bounds(), self._resume.after_id
        if self._resume.leg is Leg.EARLY:
            bounds = bounds._replace(since=EARLIEST)
        token = token_in(self._resume.after_token, self._context.secrets)
        if after is None and token is None:
            return (yield from self._read(bounds))
        result = yield from self._read(bounds._replace(after=after, token=token), narrowed=True)
        return replace(result, unanswered=False)

    # ---- Pages

    def _begin(self, request: ListRequest) -> Take:
        resume = self._resume
        began_again = resume.restarts and resume.leg is Leg.MAIN and not request.resumed
        if began_again and not (self._settings.sends_until or resume.after_id):
            resume.started = max(resume.started, self._watermarks.now)  # every record is read anew
        copies = self._digests.begin(resumed=request.resumed) if self._digests else {}
        return partial(self._take, copies)

    def _take(self, copies: Copies, page: PageRecords) -> None:
        table, self._last_page = self._table, page.records
        if self._resume.leg is Leg.LATE:
            records = self._watermarks.late(page.records)
        else:
            is_first, self._has_page = not self._has_page, True
            self._note_clock(page, is_first=is_first)
            if self._checks_age and self._resume.leg is Leg.MAIN:
                self._ages.note_listed(page.records, is_first=is_first)
            if is_first and self._from_start and not self._list.parent:
                table.start_listing()
            since = self._watermarks.bounds().since
            records = within(
                page.records, since, None, self._settings.timestamp, self._context.warn
            )
            records = self._watermarks.unseen(records)
            if self._may_mark:
                records = self._list.with_older_rows(records, page.records)
        if self._resume.leg is Leg.EARLY:
            self._take_early(copies, records)
            return
        fresh = self._digests.changed(records, copies) if self._digests else records
        # The engine must see every record of a listing, to learn which rows are missing.
        self._list.deliver(records if self._from_start and table.has_inventory else fresh, records)

    def _take_early(self, copies: Copies, records: Any) -> None:
        """Most of these records came in the listing, too."""
        digests = self._digests
        if digests and records and not self._has_early_records:
            # Equal records with no key are counted per poll, and these repeat the listing's.
            digests = self._list.digests_in(digests.saved, self._resume.started, resumed=False)
        self._digests, self._has_early_records = digests, self._has_early_records or bool(records)
        self._ages.note_early(records)
        if self._ages.is_volatile or (digests and digests.saved.overflowed):
            # The digests would take a record of the listing for a new one.
            records = self._ages.older(records)
        # The next poll gets any edit of a listed record.
        fresh = digests.changed(digests.with_new_keys(records), copies) if digests else records
        self._list.deliver(fresh, records, again=True)

    def _note_clock(self, page: PageRecords, *, is_first: bool) -> None:
        resume, timestamp = self._resume, self._settings.timestamp
        if not (timestamp and timestamp.lookback):
            return
        # `Date` has whole seconds, so a correct clock can seem up to one second behind.
        if (lag := max(page.behind, page.age)) >= 2:
            resume.behind = max(resume.behind, math.ceil(lag))
        # A cached reply lacks only later changes, so its age matters only to the next poll.
        fell_back = page.behind - page.age > resume.asked_behind + 30
        if fell_back and is_first and not self._from_start:
            resume.asked_behind, resume.position, resume.windows = resume.behind, [], {}
            raise _ClockFellBack

    def _refuse_lack_of_token(self, field: str, result: ReadResult) -> None:
        """A poll that found nothing may keep its token."""
        if not result.unanswered and (self._from_start or result.records):
            raise BrokenReply(
                f"No page of {self._list.described} has a sync token in {field}. Check "
                "`statePersistence.token.field` against the list's last page."
            )

    def _warn_of(self, result: ReadResult) -> None:
        """The caller reports a doubt, since only the table's other lists can settle a cap."""
        if (verdict := result.doubtful) and verdict.doubt is Doubt.KEY and not self._from_start:
            self._context.warn(self._list.doubt_in(verdict))  # a poll may list each edit
            result.doubtful = None
        elif result.unanswered and self._from_start and not self._list.parent:
            self._context.warn(
                "Every window was answered with the `endOn` status, so no row was marked as "
                "deleted and no watermark moved. Unless the list is empty, check the `path`."
            )
