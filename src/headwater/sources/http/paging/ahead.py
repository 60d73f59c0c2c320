"""Fetches the next pages while the last is written."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial

from headwater.contracts import Context
from headwater.errors import Stopped
from headwater.sources.http.paging.pages import Reading
from headwater.sources.http.steps import Pause, Steps

PAGES = 4  # to a thread: with a fast server, waking one for each page is a cost that shows


class ReadAhead:
    def __init__(self, readings: Iterator[Reading], context: Context) -> None:
        self._readings, self._context = readings, context
        self._coming: deque[Future[Reading]] = deque()
        self._ask_for(1)  # the first may show that the poll must start differently

    def next(self) -> Steps[Reading]:
        future = self._coming.popleft()
        yield Pause((future,))
        return future.result()

    def go_on(self) -> None:
        """Call it after each page but the last, before writing that page."""
        if not self._coming:
            self._ask_for(PAGES)

    def _ask_for(self, count: int) -> None:
        self._coming.extend(Future() for _ in range(count))
        self._context.spawn(partial(self._read, list(self._coming)))

    def _read(self, futures: list[Future[Reading]]) -> None:
        for number, future in enumerate(futures):
            try:
                if number and self._context.stop.due:
                    raise Stopped
                reading = next(self._readings)
            except BaseException as error:
                future.set_exception(error)
                return
            future.set_result(reading)
            if reading.last:
                return
