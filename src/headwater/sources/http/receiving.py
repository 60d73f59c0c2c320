"""What one poll does with each page that comes: it reads the server's clock, and delivers."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from headwater.contracts import ListStart
from headwater.sources.http.digests import Copies, Digests, Saved
from headwater.sources.http.paging.pages import PageRecords as Reading
from headwater.sources.http.reader import ListRequest as Request
from headwater.sources.http.reader import Take
from headwater.sources.http.stored import Leg, Purpose, Resume
from headwater.sources.http.table import ApiList
from headwater.sources.http.watermarks.timestamps import within
from headwater.sources.http.watermarks.tracking import Watermarks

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

    def begin(self, request: Request) -> Take:
        resume = self._resume
        began_again = resume.restarts and resume.leg is Leg.MAIN and not request.resumed
        if began_again and not (self._settings.sends_until or resume.after_id):  # it reads all anew
            resume.started = max(resume.started, self._marks.now)
        copies = self.digests.begin(resumed=request.resumed) if self.digests else {}
        return partial(self._take, copies)

    def _take(self, copies: Copies, reading: Reading) -> None:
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

    def _note_clock(self, reading: Reading, *, is_first: bool) -> None:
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

    def _open_digests(self) -> Digests | None:
        state, upserts = self._list.state, self._table.upserts
        # An upsert makes a repeat harmless, and a listing is compared with the table itself.
        if upserts and (self._list.parent or not self._settings.has_watermark):
            state.digests = None
            return None
        state.digests = state.digests or Saved()
        try:
            return Digests(
                state.digests,
                tuple(self._settings.key),
                self._context.warn,
                started=self._resume.started,
                resumed=self._resume.is_worth_keeping,
                upserts=upserts,
            )
        except ValueError as error:
            raise self._table.run.memory.damaged(error) from None
