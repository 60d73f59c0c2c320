"""Makes one list's requests several at a time, each after those that it must follow."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, TypeVar

from headwater.support.threads import Spawn

T = TypeVar("T")


class _Job(NamedTuple):
    work: Callable[[], Any]
    after: Sequence[Future[Any]]
    future: Future[Any]


class Pool:
    """Jobs start in the order given, as far as `after` allows, and go on while the caller is busy.

    With a `width` of 1 it starts no thread: the caller works when it asks for a result.
    """

    def __init__(self, width: int, spawn: Spawn) -> None:
        self.width, self._spawn = width, spawn
        self._lock = threading.Lock()
        self._waiting: list[_Job] = []
        self._workers = 0

    def submit(self, work: Callable[[], T], after: Sequence[Future[Any]] = ()) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._waiting.append(_Job(work, after, future))
        self._start_workers()
        return future

    def result(self, future: Future[T]) -> T:
        while self.width == 1 and not future.done():
            self._do(self._waiting.pop(0))
        return future.result()

    def drop_waiting(self) -> None:
        """Their results must not be asked for."""
        with self._lock:
            self._waiting.clear()

    def _start_workers(self) -> None:
        while self.width > 1 and (job := self._claim()):
            self._spawn(partial(self._work, job))

    def _claim(self) -> _Job | None:
        """The first job that may start, if a worker is free. It then counts as that worker's."""
        with self._lock:
            for number, job in enumerate(self._waiting if self._workers < self.width else ()):
                if all(earlier.done() for earlier in job.after):
                    self._workers += 1
                    return self._waiting.pop(number)
        return None

    def _work(self, job: _Job | None) -> None:
        while job:
            self._do(job)
            with self._lock:
                self._workers -= 1
            if job := self._claim():
                self._start_workers()  # the one that ended may have held up several

    @staticmethod
    def _do(job: _Job) -> None:
        try:
            job.future.set_result(job.work())
        except BaseException as error:
            job.future.set_exception(error)
