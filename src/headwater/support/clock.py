"""Time, and the request to stop. A simulation brings its own clock."""

import threading
import time
from typing import Protocol

from headwater.errors import Stopped


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch."""

    def monotonic(self) -> float: ...

    def wait(self, event: threading.Event, seconds: float) -> bool:
        """Sleeps, unless `event` is set first. Says whether it was."""


class SystemClock:
    def now(self) -> float:
        return time.time()

    def monotonic(self) -> float:
        return time.monotonic()

    def wait(self, event: threading.Event, seconds: float) -> bool:
        return event.wait(seconds)


class Stop:
    """Why a run should end early: it was asked to, or its time is up."""

    def __init__(self, clock: Clock, time_limit: float | None = None) -> None:
        self._clock = clock
        self._event = threading.Event()
        self._deadline = clock.monotonic() + (time_limit or float("inf"))

    def request(self) -> None:
        self._event.set()

    @property
    def requested(self) -> bool:
        return self._event.is_set()

    @property
    def due(self) -> bool:
        return self.requested or self._clock.monotonic() >= self._deadline

    def sleep(self, seconds: float) -> None:
        """Raises Stopped on a request, and at once if the wait would outlast the time limit."""
        if seconds > 1 and self._clock.monotonic() + seconds > self._deadline:
            self.request()
        if self._clock.wait(self._event, seconds):
            raise Stopped
