"""Reads one list between two bounds: window by window, page by page, and from where it stopped."""

import math
from collections.abc import Callable
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from headwater.errors import CutList, RequestError, Stopped
from headwater.sources.http import paging
from headwater.sources.http.columnar_decode import unpack_sparingly
from headwater.sources.http.digests import digest
from headwater.sources.http.paging.ends import TOO_DEEP, Totals
from headwater.sources.http.paging.evidence import (
    Completeness,
    Doubt,
    Evidence,
    Verdict,
    judge,
    looks_capped,
)
from headwater.sources.http.paging.identity import known_by
from headwater.sources.http.paging.pages import PageRecords, Pages, Position, StoredKeys
from headwater.sources.http.paging.prefetch import PrefetchOptions, ReadAhead
from headwater.sources.http.placeholders import LAST_ID, LAST_TIMESTAMP, TOKEN, UNTIL
from headwater.sources.http.settings import HttpList
from headwater.sources.http.steps import Pause, Steps, together
from headwater.sources.http.stored import Place, Resume
from headwater.sources.http.tables import ApiList
from headwater.sources.http.watermarks.newest_first import OrderCheck, is_wholly_old
from headwater.sources.http.watermarks.timestamps import ClockFace, Window, margin
from headwater.support import moments
from headwater.support.columnar import in_passing
from headwater.support.redaction import Piece, Secrets
from headwater.support.threads import Pool

LATELY = 60  # seconds, at the least


class Bounds(NamedTuple):
    since: float | None = None
    after: str | None = None
    until: float | None = None  # None means the time at which the read started
    token: Any = None  # a sync token


def token_in(pieces: list[Piece], secrets: Secrets) -> Any:
    """A sync token from state. None if there is none, or if a secret in it has changed."""
    text = secrets.join(pieces) if pieces else None
    return msgspec.json.decode(text) if text else None


def initial_bounds(settings: HttpList) -> Bounds:
    timestamp, id = settings.timestamp, settings.id
    return Bounds(
        moments.parse(timestamp.initial).timestamp() if timestamp and timestamp.initial else None,
        str(id.initial) if id and id.initial is not None else None,
    )


def paging_of(settings: HttpList) -> str:
    return settings.pagination.type if settings.pagination else "link"


def pages_by_token(settings: HttpList) -> bool:
    return paging_of(settings) in ("cursor", "link")


class ListRequest(NamedTuple):
    since: float | None  # on the API's clock face
    resumed: bool


Take = Callable[[PageRecords], None]


class ReadResult(Struct):
    """What the requests of one read have shown together."""

    doubtful: Verdict | None = None
    records: int = 0  # distinct ones
    total: int | None = 0  # by the API; None unless every request was proved
    length: int = 0  # of the longest request
    looks_capped: bool = False  # which counts only if rows are missing
    shifted: bool = False
    readings: int = 0
    paged: bool = False  # some request had several pages
    unanswered: bool = False  # each request's first page had the status of `endOn`
    not_modified: bool = False  # the answer was a 304

    @property
    def is_whole(self) -> bool:
        """Whether it has all that it asked for. A key that is not unique hides no record."""
        return not self.doubtful or self.doubtful.doubt is Doubt.KEY

    def add(self, evidence: Evidence, longest: int) -> None:
        verdict = judge(evidence)
        if verdict.doubt and self.is_whole:
            self.doubtful = verdict
        is_proved = verdict.completeness is Completeness.PROVED and self.total is not None
        self.total = (self.total or 0) + evidence.most_total if is_proved else None
        self.records, self.length = (
            self.records + evidence.distinct,
            max(self.length, evidence.length),
        )
        self.looks_capped |= looks_capped(evidence, longest)
        self.shifted |= evidence.shifted


class Reader:
    """Calls `begin` when a request's first page arrives, and passes each page to its result.

    The reader does not pause after the last page. So any state that the caller changes right after
    `read` returns is saved together with that page.
    """

    def __init__(
        self,
        list: ApiList,
        resume: Resume,
        begin: Callable[[ListRequest], Take],
        *,
        narrowed: bool,
    ) -> None:
        self._is_poll = narrowed
        self._list, self._resume, self._begin = list, resume, begin
        self._narrowed = narrowed or bool(list.parent)
        self._settings, self._run = list.table.settings, list.table.run
        self._context = self._run.context

    def read(self, bounds: Bounds) -> Steps[ReadResult]:
        timestamp, resume, result = self._settings.timestamp, self._resume, ReadResult()
        if self._list.is_empty:
            return ReadResult(readings=1)
        self._bounds, face = bounds, ClockFace(timestamp) if timestamp else None
        until = resume.started if bounds.until is None else bounds.until
        # Parents are read several at a time already. A poll that stops early needs few pages.
        width = 1 if self._list.parent or self._is_old else self._run.client.endpoint.concurrency
        if face and timestamp and timestamp.window and bounds.since is not None:
            windows = (it for it in face.windows(bounds.since, until) if not self._is_covered(it))
            result.unanswered = not (
                resume.covered or resume.windows or resume.halved
            )  # until a window has a page
            first = list(islice(windows, width))
            share = width // max(len(first), 1)
            each = (self._window(it, bounds.after, share, result) for it in chain(first, windows))
            yield from together(each, width, self._context)
            result.unanswered &= bool(result.readings)
            resume.windows, resume.halved, resume.covered = {}, [], []
        else:
            since = face.start(bounds.since) if face and bounds.since is not None else None
            end = face.end(until) if face else None
            pages = self._pages(since, end, bounds.after, self._narrowed)
            options = self._prefetch_options(since, end, bounds.after, width)
            evidence = yield from self._request(pages, options, since, resume, result)
            result.add(evidence, pages.facts.longest)
            result.unanswered = pages.had_no_first_page
            result.not_modified = pages.was_not_modified
        return result

    def first_page(self, bounds: Bounds) -> Steps[tuple[list[Any], int | None]]:
        """Its records and its total, for a look. Nothing is delivered, and no position moves."""
        timestamp, self._bounds = self._settings.timestamp, bounds
        face = ClockFace(timestamp) if timestamp else None
        since = face.start(bounds.since) if face and bounds.since is not None else None
        end = face.end(self._resume.started) if face else None
        pages = self._pages(since, end, bounds.after, narrowed=True)
        coming = Pool(1, self._context.spawn).submit(pages.fetch_first)
        yield Pause((coming,))
        totals = Totals(pages)
        totals.note(page := coming.result())
        return page.records, totals.least

    def _window(
        self, window: Window, after: str | None, width: int, result: ReadResult
    ) -> Steps[None]:
        """A window that hits a cap is read again in two halves."""
        resume, name, timestamp = (
            self._resume,
            "{:.0f}-{:.0f}".format(*window),
            self._settings.timestamp,
        )
        assert timestamp
        pages, halves = (
            self._pages(*window, after, narrowed=True),
            ClockFace(timestamp).halves(window),
        )
        place = resume.windows.get(name) or Place()
        options, own = self._prefetch_options(*window, after, width), ReadResult()
        if name not in resume.halved:
            try:
                evidence = yield from self._request(pages, options, window[0], place, own, name)
                is_at_a_cap = judge(evidence).doubt is Doubt.END or evidence.is_full_page
                fits = not (is_at_a_cap or looks_capped(evidence, pages.facts.longest))
            except RequestError as error:
                is_too_deep = own.paged and error.status in TOO_DEEP
                if not (halves and (is_too_deep or isinstance(error, CutList))):
                    raise
                fits = False
            result.readings += own.readings
            result.paged |= own.paged
            result.unanswered &= pages.had_no_first_page
            if fits or not halves:
                result.add(evidence, pages.facts.longest)
                if judge(evidence).doubt in (None, Doubt.KEY):
                    resume.covered = _merged([*resume.covered, window])
                return
            resume.windows.pop(name, None)
            resume.halved = [*resume.halved, name]
        for half in halves:
            if self._context.stop.due:
                raise Stopped
            if not self._is_covered(half):
                yield from self._window(half, after, width, result)

    @property
    def _is_old(self) -> Callable[[list[Any]], bool] | None:
        """With `newestFirst`, tells whether a page lies wholly before a poll's start."""
        timestamp, since = self._settings.timestamp, self._bounds.since
        if not (timestamp and timestamp.newest_first and self._is_poll and since is not None):
            return None
        return partial(is_wholly_old, since=since, state=timestamp)

    def _is_covered(self, window: Window) -> bool:
        return any(start <= window[0] and window[1] <= end for start, end in self._resume.covered)

    def _pages(
        self, since: float | None, until: float | None, after: str | None, narrowed: bool
    ) -> Pages:
        timestamp = self._settings.timestamp
        values: dict[str, Any] = {
            name: ClockFace(timestamp).spell(at) if timestamp and at is not None else None
            for name, at in [(LAST_TIMESTAMP, since), (UNTIL, until)]
        }
        values |= {LAST_ID: self._spelled(after), TOKEN: self._bounds.token, **self._list.values}
        # Paging by position compares pages record by record, so columns would gain nothing.
        by_position = paging_of(self._settings) in ("offset", "page")
        unpack = unpack_sparingly if by_position else self._list.table.decoder.unpack
        return Pages(
            self._run.client,
            self._settings,
            values,
            narrowed=narrowed,
            is_poll=self._is_poll,
            facts=self._list.table.notes.facts,
            unpack=unpack,
            is_old=self._is_old,
        )

    def _prefetch_options(
        self, since: float | None, until: float | None, after: str | None, width: int
    ) -> PrefetchOptions:
        """Allows reading pages once if a skipped record would be noticed, or be read next run."""
        settings, timestamp = self._settings, self._settings.timestamp
        if self._run.task.sample:
            return PrefetchOptions(1, self._context.spawn)
        if not (timestamp and settings.sends_timestamp):
            comes_again = not (settings.has_watermark or self._list.table.node.waits_for_changes)
            # With no key, a record that one run missed would be a new one to the next.
            once = comes_again and bool(settings.key)
            return PrefetchOptions(width, self._context.spawn, once)
        asked, now = Bounds(since, after, until), self._context.clock.now()
        return PrefetchOptions(
            width, self._context.spawn, True, partial(self._recent_changes, asked, now)
        )

    def _recent_changes(self, asked: Bounds, now: float, behind: float) -> Pages:
        """The same request, from shortly before `now` on. `asked` is on the API's clock face."""
        settings, timestamp = self._settings, self._settings.timestamp
        assert timestamp
        behind = max(behind, self._list.state.behind, self._resume.behind)
        start = now - margin(settings, math.ceil(behind), least_lookback=LATELY)
        lately = ClockFace(timestamp).start(start)
        if asked.until is not None and settings.sends_until:
            lately = min(lately, asked.until - timestamp.unit)
        return self._pages(max(lately, asked.since or 0), asked.until, asked.after, narrowed=True)

    def _spelled(self, id: str | None) -> str | int | None:
        """Sends the ID as a number if the API's IDs are numbers. At first, `initial` decides."""
        unquoted = self._list.state.id_unquoted
        if unquoted is None and self._settings.id:
            unquoted = isinstance(self._settings.id.initial, int)
        return int(id) if id and unquoted and id.removeprefix("-").isdecimal() else id

    def _request(
        self,
        pages: Pages,
        options: PrefetchOptions,
        since: float | None,
        place: Place,
        result: ReadResult,
        window: str = "",
    ) -> Steps[Evidence]:
        found = (yield from self._resumed(pages, options, place)) if place.position else None
        if found:
            readings, reading = found
        else:
            readings = ReadAhead(paging.readings(pages, options), self._context)
            reading = yield from readings.next()
            self._start_at(place, _fingerprint(reading, pages) if reading.resume else None)
        take = self._begin(ListRequest(since, resumed=bool(found)))
        table, timestamp = self._list.table, self._settings.timestamp
        order = (
            OrderCheck(timestamp, self._resume.started)
            if timestamp and timestamp.newest_first
            else None
        )
        while True:
            if order:
                order.check(reading.records, reading.behind, anew=reading.anew)
            if reading.sync_token is not None:
                text = msgspec.json.encode(reading.sync_token).decode()
                self._resume.token = self._context.secrets.split(text)
            if not reading.last:
                readings.go_on()
                result.paged = True
            self._move(place, reading, window)
            table.server_ahead = max(table.server_ahead, -reading.behind)
            take(reading)
            result.readings += 1
            if reading.evidence:
                return reading.evidence
            if self._context.stop.due:
                raise Stopped
            try:
                reading = yield from readings.next()
            except RequestError:  # the run may go on with other lists
                if store_keys := self._run.key_storers.pop(id(place), None):
                    store_keys()
                raise
            if reading.anew:
                take = self._begin(ListRequest(since, resumed=False))

    def _resumed(
        self, pages: Pages, options: PrefetchOptions, place: Place
    ) -> Steps[tuple[ReadAhead, PageRecords] | None]:
        """None if the stored position has expired: the API gives an error, nothing, or page one."""
        try:
            token = msgspec.json.decode(self._context.secrets.join(place.position) or "")
            keys = StoredKeys(self._context.secrets.join(place.notes) or "", place.hashes)
            start = Position(token, place.read, place.total, place.is_again, lambda _: keys)
            readings = ReadAhead(paging.readings(pages, options, start), self._context)
            first = yield from readings.next()
        except (RequestError, msgspec.DecodeError):
            return None
        if first.records:
            return None if _fingerprint(first, pages) == place.first else (readings, first)
        return (readings, first) if first.resume else None

    def _start_at(self, place: Place, first: str | None) -> None:
        if place.position:
            place.restarts += 1
            self._run.restarted.append(place)
        place.first = first

    def _move(self, place: Place, reading: PageRecords, window: str) -> None:
        place.position, place.notes, place.hashes = [], [], ""
        self._run.key_storers.pop(id(place), None)
        if position := reading.resume:
            token = msgspec.json.encode(position.token).decode()
            place.position = self._context.secrets.split(token)
            place.read, place.total = position.read, position.total
            place.is_again = position.is_again
            self._store_keys(place, position, all=False)  # for the run after a kill
            self._run.key_storers[id(place)] = partial(self._store_keys, place, position, all=True)
        if window and place.position:
            self._resume.windows[window] = place
        else:
            self._resume.windows.pop(window, None)

    def _store_keys(self, place: Place, position: Position, *, all: bool) -> None:
        notes, place.hashes = position.keys(all)
        place.notes = self._context.secrets.split(notes)


def _fingerprint(reading: PageRecords, pages: Pages) -> str:
    return digest([known_by(record, pages.key) for record in in_passing(reading.records)]).hex()


def _merged(spans: list[Window]) -> list[Window]:
    merged: list[Window] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
