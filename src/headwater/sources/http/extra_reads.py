"""Reads of a list that move no watermark. Each returns whether it read all that it asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

from headwater.abilities import Span
from headwater.errors import Refused, RequestError, UsageError
from headwater.sources.http import oldest_loaded
from headwater.sources.http.age_limit import sends_no_start
from headwater.sources.http.digests import Copies
from headwater.sources.http.paging.pages import PageRecords
from headwater.sources.http.reader import (
    LATELY,
    Bounds,
    ListRequest,
    Reader,
    Take,
    initial_bounds,
    paging_of,
    token_in,
)
from headwater.sources.http.settings import ListNode
from headwater.sources.http.steps import Steps
from headwater.sources.http.stored import EARLIEST, ExtraRead, Resume
from headwater.sources.http.tables import ApiList
from headwater.sources.http.watermarks.ids import LastId
from headwater.sources.http.watermarks.timestamps import FAR_EAST, ClockFace, margin, within
from headwater.support import moments

# ---- Backfills


def refuse_unfit_span(span: Span, root: ListNode, end: str = "--to") -> None:
    """`end` is what the user knows the end of the span as."""
    timed = [node for node in root.family() if node.settings.polls_by_time]
    if not timed:
        raise UsageError(
            "A backfill needs an input that can filter by time. Give the input a "
            "`statePersistence.timestamp` with a `queryParam`, or with a record's own `field`."
        )
    for settings in (node.settings for node in timed if span.end):
        if not (settings.sends_until or (settings.timestamp and settings.timestamp.field)):
            raise UsageError(
                f"{settings.path or 'The input'} cannot be asked for an end time. Leave out "
                f"{end}, or give its `timestamp` an `untilParam` or a record's own `field`."
            )


def backfill(span: Span, name: str, list: ApiList) -> Steps[bool]:
    """Delivers what was changed in that time again."""
    table, settings = list.table, list.table.settings
    after, until = initial_bounds(settings).after, span.end.timestamp() if span.end else None
    bounds = Bounds(span.start.timestamp(), after, until)
    yield from oldest_loaded.extend_to(table, bounds)
    if table.has_inventory:  # the output is about to get versions that the digests do not know
        list.state.digests = None
    read = _extra_read(list, name)
    digests = list.digests_in(read.digests, read.resume.started, resumed=True)

    def take(copies: Copies, page: PageRecords) -> None:
        records = _inside(list, bounds, page.records)
        list.deliver(digests.changed(records, copies), records)

    def begin(request: ListRequest) -> Take:
        return partial(take, digests.begin(resumed=request.resumed))

    return (yield from _read(list, read, bounds, begin))


# ---- Parents' values


def relearn_if_needed(list: ApiList) -> Steps[None]:
    """Notes the list's records as parents, with the values that children need. It writes none."""
    if not list.state.relearn:
        return
    bounds = initial_bounds(list.table.settings)

    def take(page: PageRecords) -> None:
        list.deliver([], _inside(list, bounds, page.records))

    read = _extra_read(list, "relearn")
    if (yield from _read(list, read, bounds, lambda _: take, needs_answer=not list.parent)):
        list.state.relearn = False


def recall(list: ApiList) -> Steps[None]:
    """Reads the list for its private values. State does not keep those, so it cannot resume."""
    table = list.table
    resume = Resume(paging=paging_of(table.settings), started=table.run.context.clock.now())

    def take(page: PageRecords) -> None:
        list.hold(page.records)

    reader = Reader(list, resume, lambda _: take, narrowed=True)
    yield from reader.read(initial_bounds(table.settings))


# ---- Refusals


def is_refused(list: ApiList, status: int | None) -> Steps[bool]:
    """Whether the first page of a poll gets this status. It delivers nothing."""
    settings, now = list.table.settings, list.table.run.context.clock.now()
    resume, bounds = Resume(paging=paging_of(settings), started=now), initial_bounds(settings)
    if settings.timestamp:
        bounds = bounds._replace(since=now - margin(settings, 0, least_lookback=LATELY))
    try:
        yield from Reader(list, resume, lambda _: lambda _: None, narrowed=True).first_page(bounds)
    except RequestError as error:
        return isinstance(error, Refused) and error.status == status
    return False


# ---- Searches for the rows that a listing lacked. table_sync.py says when each is made.


def read_again(name: str, list: ApiList) -> Steps[bool]:
    """An API that gives nothing for a very early time is asked with no time instead."""
    settings, has_records = list.table.settings, False
    bounds, plain = initial_bounds(settings), f"{name} as listed"

    def read_from(name: str, since: float | None) -> Steps[bool]:
        deliver = _delivery_of_found(list, read := _extra_read(list, name))

        def take(page: PageRecords) -> None:
            nonlocal has_records
            has_records |= bool(page.records)
            deliver(list.with_older_rows(_inside(list, bounds, page.records), page.records))

        asked = bounds._replace(since=since)
        return _read(list, read, asked, lambda _: take, exact=True, narrowed=False, is_second=True)

    under_way = list.state.extra_read
    if sends_no_start(settings) and not (under_way and under_way.name == plain):
        is_sound = yield from read_from(name, EARLIEST)
        if has_records or not is_sound:
            return is_sound
    return (yield from read_from(plain, bounds.since))


def read_older(
    name: str, bounds: Bounds, search: oldest_loaded.OlderSearch, list: ApiList
) -> Steps[bool]:
    """Delivers only records that have a row, since the user did not ask for that span."""
    read = _extra_read(list, name)
    deliver = _delivery_of_found(list, read)

    def take(since: float | None, page: PageRecords) -> None:
        records = list.with_rows(page.records)
        if records and since is not None:
            search.earliest = min(since, search.earliest or since)
        deliver(records)

    # A request with no end covers the listing's span too, and that span was not empty.
    is_wider = bounds.until is None or not list.table.settings.sends_until
    return _read(
        list, read, bounds, lambda it: partial(take, it.since), exact=True, needs_answer=is_wider
    )


def read_recent_changes(
    name: str, began: float, older: Bounds | None, list: ApiList
) -> Steps[bool]:
    """From the start of the listing up to this very moment. The round `began` no later than that.

    An edit takes a record to the head of a newest-first list, past the last window, or out of the
    span before `initial`.
    """
    table, settings, context = list.table, list.table.settings, list.table.run.context
    timestamp, state = settings.timestamp, list.state
    if not timestamp:
        return True
    if state.last_timestamp:  # an empty listing sets none
        began = moments.parse(state.last_timestamp).timestamp()
    since = began - margin(settings, state.behind)
    after = (older or initial_bounds(settings)).after
    read = _extra_read(list, name)
    deliver = _delivery_of_found(list, read)

    def take(page: PageRecords) -> None:
        deliver(list.with_rows(page.records))

    def read_until(until: float) -> Steps[bool]:
        return _read(list, read, Bounds(since, after, until), lambda _: take, exact=True)

    ahead = 2 + table.server_ahead + (0 if ClockFace(timestamp).zone_is_known else FAR_EAST)
    # A clock that was set back leaves times in the future. So go as far as one request can.
    longest = min(timestamp.window or FAR_EAST, FAR_EAST) - timestamp.unit
    try:
        return (yield from read_until(max(context.clock.now() + ahead, since + longest)))
    except RequestError as error:
        if error.status not in (400, 422) or not settings.sends_until:
            raise
    context.stop.sleep(1)  # the API refuses an end in the future, so this second must pass first
    return (yield from read_until(context.clock.now()))


def read_from_token(name: str, list: ApiList) -> Steps[bool]:
    """Polls until nothing more has changed, and moves the token.

    That finds a record that an edit has moved. It also finds the rest of a list whose only paging
    is its token.
    """
    state, secrets, has_records = list.state, list.table.run.context.secrets, True

    def taking(deliver: Callable[[Any], None], _: ListRequest) -> Take:
        def take(page: PageRecords) -> None:
            nonlocal has_records
            has_records |= bool(page.records)
            deliver(page.records)

        return take

    while has_records and (token := token_in(state.token, secrets)) is not None:
        read, has_records = _extra_read(list, name), False
        begin = partial(taking, _delivery_of_found(list, read))
        if not (yield from _read(list, read, Bounds(token=token), begin)):
            return False
        if read.resume.token in ([], state.token):
            break
        state.token = read.resume.token
    return True


def _delivery_of_found(list: ApiList, read: ExtraRead) -> Callable[[Any], None]:
    digests = list.open_digests(read.resume.started, resumed=True)

    def deliver(records: Any) -> None:
        if digests:  # the next poll must know the latest version that was delivered
            digests.changed(records, {})
        list.deliver(records, records, again=True)

    return deliver


# ---- What they share


def _extra_read(list: ApiList, name: str) -> ExtraRead:
    """The unfinished read of this name, or a new one."""
    read, paging = list.state.extra_read, paging_of(list.table.settings)
    if not (read and read.name == name and read.resume.paging == paging):
        resume = Resume(paging=paging, started=list.table.run.context.clock.now())
        read = list.state.extra_read = ExtraRead(name=name, resume=resume)
    return read


def _read(
    list: ApiList,
    read: ExtraRead,
    bounds: Bounds,
    begin: Callable[[ListRequest], Take],
    *,
    exact: bool = False,
    narrowed: bool = True,
    needs_answer: bool = False,
    is_second: bool = False,
) -> Steps[bool]:
    """With `needs_answer`, the status of `endOn` on a first page does not mean an empty list.

    A record can hide from a reading of a list that shifts, and is unlikely to hide from two in a
    row. So an `exact` read of such a list is repeated, unless it `is_second` already.
    """
    reader = Reader(list, read.resume, begin, narrowed=narrowed)
    result = yield from reader.read(bounds)
    if exact and result.shifted and not (is_second or result.doubtful):
        result = yield from reader.read(bounds)
    list.state.extra_read, doubt = None, None
    if needs_answer and result.unanswered:
        doubt = (
            f"Records may have been missed: a first page of {list.table.name} was answered with "
            "the `endOn` status."
        )
    elif result.doubtful and (is_second or not result.is_whole):
        doubt = list.doubt_in(result.doubtful)
    elif exact and result.looks_capped:
        doubt = (
            f"No row was marked as deleted. Some live rows are missing from {list.described}, but "
            f"the list ends after exactly {result.length:,} records, as if the API had a cap. Set "
            "`confirmPath`, so that each missing record is looked up. Or ask for less at a time "
            "with `timestamp.window`."
        )
    if doubt:
        list.table.run.context.doubt(doubt)
    return not doubt


def _inside(list: ApiList, bounds: Bounds, records: Any) -> Any:
    settings, warn = list.table.settings, list.table.run.context.warn
    records = within(records, bounds.since, bounds.until, settings.timestamp, warn)
    if settings.id and bounds.after is not None:
        return LastId(settings.id, warn, floor=bounds.after, sent=settings.sends_id).unseen(records)
    return records
