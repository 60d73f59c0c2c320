"""Paces all the threads, of all the pipelines, that call one endpoint."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from headwater.errors import Stopped
from headwater.support.clock import Clock, Stop


class Gate:
    def __init__(self, concurrency: int, rate: float | None, clock: Clock) -> None:
        self._clock = clock
        self._most = concurrency
        self._gap = 1 / rate if rate else 0.0
        self._lock = threading.RLock()
        self._waiting: deque[threading.Event] = deque()
        self._allowed = float(concurrency)
        self._under_way = 0
        self._next_turn = float("-inf")  # by the endpoint's `rateLimit`
        self._held_until = float("-inf")  # by a wait that the server asked for

    @contextmanager
    def turn(self, stop: Stop) -> Iterator[None]:
        """Waits for a free connection, the rate limit and any wait that the server asked for."""
        admitted = threading.Event()
        with self._lock:
            self._waiting.append(admitted)
            self._admit()
        try:
            while not admitted.wait(0.2):
                if stop.requested:
                    raise Stopped
            while (wait := self._claim()) > 0:
                stop.sleep(wait)
            yield
        finally:
            with self._lock:
                if admitted.is_set():
                    self._under_way -= 1
                    self._allowed = min(self._most, self._allowed + 0.25 / self._allowed)
                else:
                    self._waiting.remove(admitted)
                self._admit()

    def hold(self, seconds: float) -> None:
        """Lets no request start for `seconds`."""
        with self._lock:
            self._held_until = max(self._held_until, self._clock.monotonic() + seconds)

    def held_for(self) -> float:
        return self._held_until - self._clock.monotonic()

    def back_off(self, seconds: float) -> None:
        """Pauses all requests for `seconds`, and halves the concurrency, which slowly recovers."""
        with self._lock:
            self.hold(seconds)
            self._allowed = max(1.0, self._allowed / 2)

    def _admit(self) -> None:
        """Admits waiting requests first come, first served.

        Replies are used in that order, so a request that was overtaken would hold up all the
        others.
        """
        while self._waiting and self._under_way < int(self._allowed):
            self._under_way += 1
            self._waiting.popleft().set()

    def _claim(self) -> float:
        with self._lock:
            now = self._clock.monotonic()
            if (wait := max(self._next_turn, self._held_until) - now) > 1e-6:
                return wait
            self._next_turn = now + self._gap
            return 0
