"""Readings of a list that move no watermark. Each says whether it was whole."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from headwater.abilities import Span
from headwater.errors import RequestError, UsageError
from headwater.sources.http import oldest_loaded
from headwater.sources.http.digests import Copies, RecentDigests
from headwater.sources.http.paging.pages import PageRecords
from headwater.sources.http.reader import (
    Bounds,
    ListRequest,
    Reader,
    Take,
    initial_bounds,
    paging_of,
)
from headwater.sources.http.settings import ListNode
from headwater.sources.http.steps import Steps
from headwater.sources.http.stored import ExtraRead, Resume, TableProgress
from headwater.sources.http.tables import ApiList, ApiTable
from headwater.sources.http.watermarks.ids import LastId
from headwater.sources.http.watermarks.timestamps import FAR_EAST, ClockFace, margin, within
from headwater.support import moments


def refuse_unfit_span(span: Span, root: ListNode) -> None:
    timed = [node for node in root.family() if node.settings.polls_by_time]
    if not timed:
        raise UsageError(
            "A backfill needs an input that can ask by time. Give it a "
            "`statePersistence.timestamp` with a `queryParam`, or with a record's own `field`."
        )
    for settings in (node.settings for node in timed if span.end):
        if not (settings.sends_until or (settings.timestamp and settings.timestamp.field)):
            raise UsageError(
                f"{settings.path or 'The input'} cannot be asked for an end. Leave out --to, or "
                "give its `timestamp` an `untilParam`, or a record's own `field`."
            )


def backfill(span: Span, name: str, list: ApiList) -> Steps[bool]:
    """Delivers what was changed in that time again."""
    table, settings = list.table, list.table.settings
    after, until = initial_bounds(settings).after, span.end.timestamp() if span.end else None
    bounds = Bounds(span.start.timestamp(), after, until)
    oldest_loaded.note(table, bounds)
    if table.upserts:  # the table is about to hold other versions than they know
        list.state.digests = None
    errand = _errand(list, name)
    digests = RecentDigests(
        errand.digests,
        tuple(settings.key),
        table.run.context.warn,
        started=errand.resume.started,
        resumed=True,
        upserts=table.upserts,
    )

    def take(copies: Copies, reading: PageRecords) -> None:
        records = _inside(list, bounds, reading.records)
        list.deliver(digests.changed(records, copies), records)

    return _read(list, errand, bounds, lambda it: partial(take, digests.begin(resumed=it.resumed)))


def relearn(list: ApiList) -> Steps[bool]:
    """Notes its records as parents, and writes none."""
    bounds = initial_bounds(list.table.settings)

    def take(reading: PageRecords) -> None:
        list.deliver([], _inside(list, bounds, reading.records))

    errand = _errand(list, "relearn")
    return _read(list, errand, bounds, lambda _: take, needs_answer=not list.parent)


def recall(list: ApiList) -> Steps[None]:
    """Reads its records for the values that state may not keep. So it cannot resume."""
    table = list.table
    resume = Resume(paging=paging_of(table.settings), started=table.run.context.clock.now())

    def take(reading: PageRecords) -> None:
        table.hold(list.link, reading.records)

    reader = Reader(list, resume, lambda _: take, narrowed=True)
    yield from reader.read(initial_bounds(table.settings))


def find_older(bounds: Bounds, progress: TableProgress, name: str, list: ApiList) -> Steps[bool]:
    """Names to the listing those records from before `initial` that have a row.

    An edit takes one out of that span, so it then asks for what has changed since the listing.
    """
    table, state, closing = list.table, list.state, f"{name} closing"
    ahead = 0.0

    def take(since: float | None, reading: PageRecords) -> None:
        nonlocal ahead
        ahead = max(ahead, -reading.behind)
        records = table.with_rows(list.link, reading.records)
        if records and since is not None:
            progress.oldest = min(since, progress.oldest or since)
        list.deliver(records, records)

    def read_closing(lately: Bounds) -> Steps[bool]:
        return _read(
            list, _errand(list, closing), lately, lambda _: partial(take, None), exact=True
        )

    if not (state.errand and state.errand.name == closing):
        # If no end is sent, it takes in all that the listing asked for, and that had an answer.
        is_wider = bounds.until is None or not table.settings.sends_until
        read = partial(_read, list, _errand(list, name), bounds, exact=True, needs_answer=is_wider)
        if not (yield from read(lambda it: partial(take, it.since))):
            return False
    if not (table.settings.timestamp and table.settings.sends_timestamp and state.last_timestamp):
        return True
    listed = moments.parse(state.last_timestamp).timestamp()
    lately = Bounds(listed - margin(table.settings, state.behind), bounds.after)
    return (yield from up_to_now(table, read_closing, lately, ahead))


def _errand(list: ApiList, name: str) -> ExtraRead:
    errand, paging = list.state.errand, paging_of(list.table.settings)
    if not (errand and errand.name == name and errand.resume.paging == paging):
        resume = Resume(paging=paging, started=list.table.run.context.clock.now())
        errand = list.state.errand = ExtraRead(name=name, resume=resume)
    return errand


def _read(
    list: ApiList,
    errand: ExtraRead,
    bounds: Bounds,
    begin: Callable[[ListRequest], Take],
    *,
    exact: bool = False,
    needs_answer: bool = False,
) -> Steps[bool]:
    """With `needs_answer`, the status of `endOn` on a first page is no empty list."""
    ending = yield from Reader(list, errand.resume, begin, narrowed=True, exact=exact).read(bounds)
    list.state.errand, doubt = None, ending.doubt
    if needs_answer and ending.unanswered:
        doubt = f"a first page of {list.table.name} had the status of `endOn`"
    if doubt:
        list.table.run.context.warn(f"Records may have been missed: {doubt}.")
    return not (doubt or (exact and ending.shifted))


def _inside(list: ApiList, bounds: Bounds, records: Any) -> Any:
    settings, warn = list.table.settings, list.table.run.context.warn
    records = within(records, bounds.since, bounds.until, settings.timestamp, warn)
    if settings.id and bounds.after is not None:
        return LastId(settings.id, warn, floor=bounds.after, sent=settings.sends_id).unseen(records)
    return records


# ---- Reads a list up to this very moment, as a listing must before it may mark a row.


T = TypeVar("T")


def up_to_now(
    table: ApiTable, read: Callable[[Bounds], Steps[T]], bounds: Bounds, ahead: float
) -> Steps[T]:
    """`ahead` is the seconds by which the server's clock leads ours."""
    timestamp, context = table.settings.timestamp, table.run.context
    margin = 2 + ahead + (0 if timestamp and ClockFace(timestamp).zone_is_known else FAR_EAST)
    until = context.clock.now() + margin
    # A clock that has been set back leaves times in the future. So it goes as far as costs nothing.
    free = min(timestamp.window or FAR_EAST, FAR_EAST) - timestamp.unit if timestamp else 0
    until = max(until, (bounds.since or 0) + free)
    try:
        return (yield from read(bounds._replace(until=until)))
    except RequestError as error:
        if error.status not in (400, 422) or not table.settings.sends_until:
            raise
    context.stop.sleep(1)  # it refuses the future, so this second must pass
    return (yield from read(bounds._replace(until=context.clock.now())))
