"""Reads a list up to this very moment, as a listing must before it may mark a row."""

from collections.abc import Callable
from typing import TypeVar

from headwater.errors import RequestError
from headwater.sources.http.reader import Bounds
from headwater.sources.http.steps import Steps
from headwater.sources.http.table import Table
from headwater.sources.http.watermarks.timestamps import FAR_EAST, ClockFace

T = TypeVar("T")


def up_to_now(
    table: Table, read: Callable[[Bounds], Steps[T]], bounds: Bounds, ahead: float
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
