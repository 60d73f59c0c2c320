"""One poll of one list: from its watermarks or its very start, to new watermarks.

It goes through the legs of `stored.Leg`. receiving.py takes their pages.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from headwater.contracts import ListStart
from headwater.sources.http import oldest_loaded
from headwater.sources.http.digests import Copies, RecentDigests, SavedDigests
from headwater.sources.http.extra_reads import up_to_now
from headwater.sources.http.paging.pages import PageRecords
from headwater.sources.http.reader import Bounds, ListRequest, Reader, ReadResult, Take, paging_of
from headwater.sources.http.steps import HAND_OVER, Steps
from headwater.sources.http.stored import Leg, Purpose, Resume
from headwater.sources.http.tables import ApiList
from headwater.sources.http.watermarks.ids import reached_by
from headwater.sources.http.watermarks.timestamps import within
from headwater.sources.http.watermarks.tracking import Watermarks


class Outcome(NamedTuple):
    whole: bool  # as far as it asked, and without doubt
    listed: bool  # and from its very start, so that what it lacked is gone
    unbroken: bool  # all in this run


class ListPoll:
    def __init__(self, list: ApiList, *, sweep: bool) -> None:
        self._list, self._state, self._table = list, list.state, list.table
        self._settings, self._context = list.table.settings, list.table.run.context
        self._marks = Watermarks(self._settings, self._state, self._context, sweep=sweep)
        self._lists, self._sweep = self._marks.purpose is not Purpose.POLL, sweep
        self._resume = self._state.resume = self._resume_point()
        self._resumed = self._resume.is_worth_keeping
        self._receiver = Receiver(list, self._resume, self._marks)

    def run(self) -> Steps[Outcome]:
        resume, table = self._resume, self._table
        if self._lists and not self._list.parent:
            oldest_loaded.begin_listing(table)
        self._marks.begin(resume)
        if resume.leg is Leg.LATE:
            if late := self._marks.late_bounds():
                ending = yield from self._reader().read(late)
                self._marks.asked_late(whole=not ending.doubt)
            resume.leg = Leg.MAIN
        ending = (yield from self._main()) if resume.leg is Leg.MAIN else ReadResult()
        has_read = resume.leg is Leg.MAIN
        if resume.leg is Leg.AGAIN or (has_read and self._needs_second_reading(ending)):
            ending = yield from self._seek(Leg.AGAIN, self._again)
        if resume.leg is Leg.CLOSING or self._needs_closing(ending):
            ending = yield from self._seek(Leg.CLOSING, self._closing)
        self._state.resume = None
        self._warn_of(ending)
        if trusted := not (ending.doubt or ending.unanswered):
            # After a 304 the digests must not age: the next change may bring the whole list.
            self._marks.finish(None if ending.not_modified else self._receiver.digests)
        listed = self._lists and resume.purpose is not None and trusted and not ending.shifted
        return Outcome(not ending.doubt, listed, not self._resumed)

    def _resume_point(self) -> Resume:
        paging, purpose, stored = paging_of(self._settings), self._marks.purpose, self._state.resume
        if stored and stored.paging == paging and stored.purpose in (None, purpose):
            return stored
        return Resume(
            paging=paging,
            started=self._context.clock.now(),
            asked_behind=self._state.behind,
            purpose=purpose,
            leg=Leg.LATE if purpose is Purpose.POLL else Leg.MAIN,
        )

    def _reader(self, *, narrowed: bool = False) -> Reader:
        closing = self._resume.leg is Leg.CLOSING
        return Reader(
            self._list,
            self._resume,
            self._receiver.begin,
            narrowed=narrowed or closing or not self._lists,
            exact=self._lists and self._table.may_mark,
        )

    def _main(self) -> Steps[ReadResult]:
        oldest_loaded.note(self._table, self._marks.bounds())
        try:
            ending = yield from self._rest()
        except ClockFellBack:
            return (yield from self._main())
        id, resume = self._settings.id, self._resume
        if id and self._settings.sends_id and self._lists and self._table.may_mark:
            # Where the ID watermark is an API's only paging, one reply is not the whole list.
            asked = {None, self._marks.bounds().after, resume.after_id}
            while ending.readings == 1:
                if (after := reached_by(self._receiver.latest, id)) in asked:
                    break
                asked.add(after)
                resume.after_id = after
                ending = yield from self._rest()
        return ending

    def _rest(self) -> Steps[ReadResult]:
        """The list from the ID that this listing has reached. At first, that is all of it."""
        bounds, after = self._marks.bounds(), self._resume.after_id
        if after is None:
            return (yield from self._reader().read(bounds))
        ending = yield from self._reader(narrowed=True).read(bounds._replace(after=after))
        return replace(ending, unanswered=False)

    def _may_mark_after(self, ending: ReadResult) -> bool:
        return self._lists and self._table.may_mark and not (ending.doubt or ending.unanswered)

    def _needs_second_reading(self, ending: ReadResult) -> bool:
        """A cursor or a link may hide an offset, and then a delete or an edit lets a record slip.

        Paging by position has noticed that by itself. And no one can tell which parent lacks a row,
        so a child that is listed in each run is spared this until a sweep.
        """
        by_token = paging_of(self._settings) in ("cursor", "link")
        is_due = by_token and (self._sweep or not self._list.parent)
        return is_due and (ending.paged or self._resumed) and self._may_mark_after(ending)

    def _needs_closing(self, ending: ReadResult) -> bool:
        settings, is_main = self._settings, self._resume.leg is Leg.MAIN
        if is_main and ending.readings == 1 and not (self._resumed or settings.sends_until):
            return False  # one page shows the list at one moment
        return settings.sends_timestamp and self._may_mark_after(ending)

    def _seek(self, leg: Leg, read: Callable[[], Steps[ReadResult]]) -> Steps[ReadResult]:
        """Looks for the rows that the listing has not named, if there are any."""
        resume = self._resume
        resume.leg = leg
        if not self._list.parent and not (resume.position or resume.windows):
            yield HAND_OVER
            if not self._table.unlisted():
                return ReadResult()
        return replace((yield from read()), unanswered=False)  # the main leg has had its answer

    def _again(self) -> Steps[ReadResult]:
        return self._reader().read(self._marks.bounds())

    def _closing(self) -> Steps[ReadResult]:
        """An edit takes a record to the head of a newest-first list, or past the last window."""
        # No further back than the listing, or reach.py would not learn of the older rows it names.
        listed, since = self._marks.bounds(), self._marks.since(self._resume.started)
        bounds = Bounds(max(since, listed.since or since), listed.after)
        read, ahead = self._reader().read, self._receiver.ahead
        return (yield from up_to_now(self._table, read, bounds, ahead))

    def _warn_of(self, ending: ReadResult) -> None:
        which = (
            f"the list of {self._table.name} for {self._list.parent}" if self._list.parent else ""
        )
        advice = "Ask the API for a stable sort order, or use cursor paging."
        if ending.doubt:
            self._context.warn(
                f"Records may have been missed{which and f' in {which}'}: {ending.doubt}. The "
                f"watermarks stay where they were, so the next run reads this span again. {advice}"
            )
        elif ending.unanswered and self._lists and not self._list.parent:
            self._context.warn(
                "Every window was answered with the status of `endOn`, so no row was marked and no "
                "watermark moved. Unless the list is empty, check the `path`."
            )
        elif ending.shifted and self._lists and self._table.may_mark:
            self._context.warn(
                f"No row was marked, because {which or 'the list'} shifted each time that it was "
                f"read. {advice}"
            )


# ---- What one poll does with each page that comes: it reads the server's clock, and delivers.


_SEEKING = (Leg.AGAIN, Leg.CLOSING)


class ClockFellBack(Exception):
    """The server has stamped records earlier than we asked, since its clock is further behind."""


class Receiver:
    """It goes by `resume.leg`, which the poll moves on."""

    def __init__(self, list: ApiList, resume: Resume, marks: Watermarks) -> None:
        self._list, self._table, self._resume, self._marks = list, list.table, resume, marks
        self._settings, self._context = list.table.settings, list.table.run.context
        self._lists = marks.purpose is not Purpose.POLL
        self._first_leg = resume.leg  # of this run
        self._has_page = resume.is_worth_keeping  # of the main leg, in this run or an earlier one
        self.digests = self._open_digests()
        self.latest: Sequence[Any] = ()  # the records of the last page
        self.ahead = 0.0  # seconds by which the server's clock leads ours

    def begin(self, request: ListRequest) -> Take:
        resume = self._resume
        began_again = resume.restarts and resume.leg is Leg.MAIN and not request.resumed
        if began_again and not (self._settings.sends_until or resume.after_id):  # it reads all anew
            resume.started = max(resume.started, self._marks.now)
        copies = self.digests.begin(resumed=request.resumed) if self.digests else {}
        return partial(self._take, copies)

    def _take(self, copies: Copies, reading: PageRecords) -> None:
        self.latest, leg = reading.records, self._resume.leg
        if leg is Leg.LATE:
            records = self._marks.late(reading.records)
        else:
            is_first, self._has_page = not self._has_page, True
            self._note_clock(reading, is_first=is_first)
            if is_first and self._lists and not self._list.parent:
                self._table.run.outbox.append(ListStart(self._table.name))
            records = self._wanted(reading.records)
        fresh = self.digests.changed(records, copies) if self.digests else records
        to_write = records if self._lists and self._table.upserts else fresh
        is_counted = leg in _SEEKING and self._first_leg not in _SEEKING  # by this run's main leg
        self._list.deliver(to_write, records, again=is_counted)

    def _wanted(self, page: list[Any]) -> list[Any]:
        since = self._marks.bounds().since
        records = within(page, since, None, self._settings.timestamp, self._context.warn)
        records = self._marks.unseen(records)
        if self._lists and self._table.may_mark and len(records) < len(page):
            # What is older than `initial` is not loaded. But a row that it has is not gone.
            kept = set(map(id, records))
            older = [record for record in page if id(record) not in kept]
            records = records + self._table.with_rows(self._list.link, older)
        return records

    def _note_clock(self, reading: PageRecords, *, is_first: bool) -> None:
        """`Date` has whole seconds, so a clock that is right seems up to one behind."""
        resume, timestamp = self._resume, self._settings.timestamp
        self.ahead = max(self.ahead, -reading.behind)
        if not (timestamp and timestamp.lookback):
            return
        if (lag := max(reading.behind, reading.age)) >= 2:
            resume.behind = max(resume.behind, math.ceil(lag))
        # A reply from a cache hides nothing from before it, so only the next poll allows for that.
        fell_back = reading.behind - reading.age > resume.asked_behind + 30
        if fell_back and is_first and not self._lists:
            resume.asked_behind, resume.position, resume.windows = resume.behind, [], {}
            raise ClockFellBack

    def _open_digests(self) -> RecentDigests | None:
        state, upserts = self._list.state, self._table.upserts
        # An upsert makes a repeat harmless, and a listing is compared with the table itself.
        if upserts and (self._list.parent or not self._settings.has_watermark):
            state.digests = None
            return None
        state.digests = state.digests or SavedDigests()
        try:
            return RecentDigests(
                state.digests,
                tuple(self._settings.key),
                self._context.warn,
                started=self._resume.started,
                resumed=self._resume.is_worth_keeping,
                upserts=upserts,
            )
        except ValueError as error:
            raise self._table.run.memory.damaged(error) from None
