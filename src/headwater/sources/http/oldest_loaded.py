"""Keeps a sweep from marking rows only because they are older than `initial`.

A table holds such rows after `initial` was moved later, or a backfill, and may after lost state.
So it has a `OldestLoaded`: the earliest start that its rows may come from. While that is before
`initial`, a listing that lacks some rows looks for them there before they are marked.
"""

from headwater.sources.http.placeholders import LAST_ID
from headwater.sources.http.reader import Bounds, initial_bounds
from headwater.sources.http.stored import EARLIEST, OldestLoaded
from headwater.sources.http.tables import ApiTable
from headwater.sources.http.watermarks.ids import is_above, number_in

MOST_WINDOWS = 25_000


def begin_listing(table: ApiTable) -> None:
    """Call it before the listing's first record is written."""
    has_rows = table.has_rows()
    table.may_mark = has_rows and table.node.deletions != "ignore"
    if table.rows and not has_rows:
        settle(table)


def settle(table: ApiTable) -> None:
    """It is known to hold nothing older than `initial`."""
    initial = initial_bounds(table.settings)
    table.notes.reach = OldestLoaded(since=initial.since or EARLIEST, after=initial.after)


def note(table: ApiTable, bounds: Bounds) -> None:
    """It may get records from these bounds on."""
    reach = table.notes.reach
    reach.since = max(EARLIEST, min(reach.since, bounds.since or EARLIEST))
    if bounds.after != reach.after and not is_above(bounds.after, reach.after):
        reach.after = None


def older(table: ApiTable) -> Bounds | None:
    """Where rows may be that a request from `initial` leaves out. None if nowhere."""
    settings, reach, initial = table.settings, table.notes.reach, initial_bounds(table.settings)
    since = None if initial.since is None else min(reach.since, initial.since)
    number = number_in(initial.after)
    if settings.sends_id and initial.after not in (None, reach.after) and number != 0:
        # Where a request needs some ID, the lowest will do.
        needed = number is not None or (("path",), LAST_ID) in settings.placeholders
        return Bounds(since, "0" if needed else None)
    timestamp = settings.timestamp
    if timestamp and settings.sends_timestamp and initial.since and since != initial.since:
        # One step past `initial`, since an API may leave out both ends of a span.
        return Bounds(since, initial.after, initial.since + timestamp.unit)
    return None


def is_too_far(table: ApiTable, bounds: Bounds, lists: int) -> bool:
    timestamp, context = table.settings.timestamp, table.run.context
    if not (timestamp and timestamp.window and bounds.since is not None):
        return False
    windows = lists * ((bounds.until or context.clock.now()) - bounds.since) / timestamp.window
    if windows > MOST_WINDOWS:
        context.warn(
            f"No row of {table.name} was marked: those that were not listed may only be older than "
            f"`initial`, and it would take over {MOST_WINDOWS:,} windows to tell. Widen `window`, "
            "or drop the table so that it is loaded again."
        )
    return windows > MOST_WINDOWS
