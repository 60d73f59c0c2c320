"""One poll: from the watermarks or a resume point, through the pages, to new watermarks."""

import math
from collections.abc import Mapping
from typing import Any

import msgspec

from headwater.contracts import WATERMARKS, Context, Readback, Record, Task, TransientState
from headwater.errors import DamagedState, RequestError, Stopped
from headwater.net.settings import HttpEndpoint
from headwater.sources.batches import Batches, Work
from headwater.sources.http import digests, watermarks
from headwater.sources.http.ahead import ReadAhead
from headwater.sources.http.counting import count_through
from headwater.sources.http.following import follow
from headwater.sources.http.pages import Pages, Reading
from headwater.sources.http.settings import CursorPaging, HttpInput, LinkPaging
from headwater.sources.http.watermarks import DIGESTS, PROGRESS, LastId
from headwater.support import moments
from headwater.support.redaction import Piece


class Resume(msgspec.Struct, rename="camel"):
    """Where an unfinished poll goes on."""

    paging: str
    started: float
    asked_behind: int  # what its first request allowed for, since later ones must match it
    behind: int
    largest_id: str | None
    position: list[Piece]  # JSON, with a reference in place of each secret


class Progress(msgspec.Struct, rename="camel", omit_defaults=True):
    behind: int = 0  # seconds by which the server's clock trailed ours in the last good run
    id_field: str | None = None  # where `lastID` came from
    id_unquoted: bool | None = None
    resume: Resume | None = None


class HttpSource:
    def __init__(self, endpoint: HttpEndpoint, input: HttpInput, context: Context) -> None:
        self._input, self._context = input, context
        self._client = context.http(input.endpoint)
        self._paging = input.pagination or LinkPaging(type="link")
        self._batches: Batches | None = None

    def begin(self, task: Task, tables: Mapping[str, Readback]) -> None:
        self._task, self._upserts = task, bool(tables)

    def ingest_batch(self, filter: None, state: TransientState, batch_size: int) -> list[Record]:
        if self._batches is None:
            self._load(state)
            self._batches = Batches(self._poll(), self._context)
        batch = self._batches.take(batch_size)
        state.set(WATERMARKS, self._marks)
        for key, value in [(PROGRESS, self._progress), (DIGESTS, self._digests.saved)]:
            if value == type(value)():
                state.delete(key)
            else:
                state.set(key, msgspec.to_builtins(value))
        return batch

    def _load(self, state: TransientState) -> None:
        self._started = self._context.clock.now()
        for key in (WATERMARKS, PROGRESS, DIGESTS) if self._task.refill else ():
            state.delete(key)
        if self._task.recheck and self._upserts:  # the table may hold later versions than they know
            state.delete(DIGESTS)
        self._marks = state.get(WATERMARKS) or {}
        try:
            self._progress = msgspec.convert(state.get(PROGRESS) or {}, Progress)
            saved = msgspec.convert(state.get(DIGESTS) or {}, digests.Saved)
            self._digests = digests.Digests(
                saved, self._started, self._context, upserts=self._upserts
            )
        except ValueError as error:
            raise DamagedState(
                f"The state of {self._context.pipeline} is damaged ({error})"
            ) from None
        id = self._input.id
        if id and self._progress.id_field not in (None, id.id_field):
            self._marks["lastID"], self._progress = None, Progress(self._progress.behind)

    def _poll(self) -> Work[None]:
        resume, secrets = self._progress.resume, self._context.secrets
        position = resume and resume.paging == self._paging.type and secrets.join(resume.position)
        if resume and position and (yield from self._resumed(resume, position)):
            return
        self._progress.resume = None
        poll = self._new_poll(self._progress.behind)
        readings = self._readings(poll, None)
        first = yield from readings.next()
        # A server whose clock has fallen further behind has stamped records earlier than we asked.
        if self._since(poll) is not None and self._behind(first) > poll.asked_behind + 30:
            poll = self._new_poll(self._behind(first))
            readings = self._readings(poll, None)
            first = yield from readings.next()
        self._digests.begin(poll.started, resumed=False)
        yield from self._consume(poll, first, readings)

    def _new_poll(self, behind: int) -> Resume:
        return Resume(self._paging.type, self._started, behind, 0, self._last_id(), [])

    def _resumed(self, poll: Resume, position: str) -> Work[bool]:
        """False if the server no longer knows the position, which it may say with an empty page."""
        try:
            readings = self._readings(poll, msgspec.json.decode(position))
            first = yield from readings.next()
        except (RequestError, msgspec.DecodeError):
            return False
        if first.records:
            self._digests.begin(poll.started, resumed=True)
            yield from self._consume(poll, first, readings)
        return bool(first.records)

    def _readings(self, poll: Resume, position: Any) -> ReadAhead:
        timestamp, since = self._input.timestamp, self._since(poll)
        spelled = (
            watermarks.spell(since, timestamp.format) if timestamp and since is not None else None
        )
        pages = Pages(self._client, self._input, spelled, self._id_to_send())
        if isinstance(self._paging, CursorPaging | LinkPaging):
            return ReadAhead(follow(pages, self._paging, position, self._context), self._context)
        return ReadAhead(count_through(pages, self._paging, self._context.key), self._context)

    def _consume(self, poll: Resume, reading: Reading, readings: ReadAhead) -> Work[None]:
        input, context, since = self._input, self._context, self._since(poll)
        ids = None
        if input.id:
            ids = LastId(input.id, self._last_id(), poll.largest_id, input.sends_id, context)
        while True:
            if not reading.last:
                readings.go_on()
            records = reading.records
            if input.timestamp and input.timestamp.field and since is not None:
                records = watermarks.newer(records, since, input.timestamp, context)
            if ids:
                records = ids.unseen(records)
                poll.largest_id = ids.value
            if reading.anew:
                self._digests.begin(poll.started, resumed=False)
            records = self._digests.changed(records)
            poll.behind = max(poll.behind, self._behind(reading))
            if reading.resume is not None:
                poll.position = context.secrets.split(msgspec.json.encode(reading.resume).decode())
                self._progress.resume = poll
            if reading.last:
                self._finish(poll, reading.doubt, ids)
            yield records
            if reading.last:
                return
            if context.stop.due:
                raise Stopped
            reading = yield from readings.next()

    def _finish(self, poll: Resume, doubt: str | None, ids: LastId | None) -> None:
        self._progress.resume = None
        if doubt:
            self._context.warn(
                f"Records may have been missed: {doubt}. The watermarks stay where they were, so "
                "the next run reads this span again. Ask the API for a stable sort order, or use "
                "cursor paging."
            )
            return
        timestamp = self._input.timestamp
        self._digests.finish(keep=60 + (timestamp.lookback if timestamp else 0))
        if timestamp:
            self._marks["lastTimestamp"] = moments.rfc3339(moments.at(poll.started))
            self._progress.behind = poll.behind
        if ids and self._input.id:
            self._marks["lastID"] = ids.value
            self._progress.id_field = self._input.id.id_field
            if ids.unquoted is not None:
                self._progress.id_unquoted = ids.unquoted

    def _since(self, poll: Resume) -> float | None:
        if not (timestamp := self._input.timestamp):
            return None
        if last := self._marks.get("lastTimestamp"):
            return moments.parse(last).timestamp() - timestamp.lookback - poll.asked_behind
        return moments.parse(timestamp.initial).timestamp() if timestamp.initial else None

    def _last_id(self) -> str | None:
        if not (id := self._input.id):
            return None
        return self._marks.get("lastID") or (None if id.initial is None else str(id.initial))

    def _id_to_send(self) -> str | int | None:
        """A number if the API's IDs are numbers or, until one has come, if `initial` is one."""
        after, unquoted = self._last_id(), self._progress.id_unquoted
        if unquoted is None and self._input.id:
            unquoted = isinstance(self._input.id.initial, int)
        return int(after) if after and unquoted and after.removeprefix("-").isdecimal() else after

    def _behind(self, reading: Reading) -> int:
        """`Date` has whole seconds, so a clock that is right seems up to one behind."""
        allowed = self._input.timestamp and self._input.timestamp.lookback
        return math.ceil(reading.behind) if allowed and reading.behind >= 2 else 0
