"""When a schedule ticks. Every moment that goes out is in UTC."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim


@dataclass(frozen=True)
class Cron:
    expression: str
    zone: str

    def after(self, moment: datetime) -> datetime:
        return next(self._ticks(moment))

    def latest(self, now: datetime) -> datetime:
        """The last tick up to `now`.

        It searches forwards from ever earlier starts, so that it always agrees with `after`.
        """
        span = timedelta(minutes=1)
        while not (ticks := list(takewhile(lambda tick: tick <= now, self._ticks(now - span)))):
            span *= 4
        return ticks[-1]

    def _ticks(self, moment: datetime) -> Iterator[datetime]:
        for local in CronSim(self.expression, moment.astimezone(ZoneInfo(self.zone))):
            # When clocks go back, cronsim can return a time from the first occurrence of the
            # repeated hour.
            if (tick := local.astimezone(UTC)) > moment:
                yield tick
