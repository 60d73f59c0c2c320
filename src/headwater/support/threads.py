"""Starts work beside the caller. A simulation replaces this too."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")


class Spawn(Protocol):
    def __call__(self, work: Callable[[], T], /) -> Future[T]: ...


def in_thread(work: Callable[[], T], /) -> Future[T]:
    """Starts `work` on a daemon thread: unlike a pool's, it cannot hold up the process's exit.

    Callers bound how many they have under way.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class _PoolJob(NamedTuple):
    work: Callable[[], Any]
    after: Sequence[Future[Any]]
    future: Future[Any]


class Pool:
    """Runs up to `width` jobs at once, while the caller goes on with other work.

    Jobs start in the order of `submit`, except that a job waits for the futures in its `after`.
    A thread takes the next waiting job when it finishes one, and ends when no job can start, so a
    pool needs no closing. With no `spawn`, jobs run on the caller's thread, within `result`.
    """

    def __init__(self, width: int, spawn: Spawn | None) -> None:
        self.width, self._spawn = width, spawn
        self._lock = threading.Lock()
        self._waiting: list[_PoolJob] = []
        self._workers = 0

    def submit(self, work: Callable[[], T], after: Sequence[Future[Any]] = ()) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._waiting.append(_PoolJob(work, after, future))
        self._start_workers()
        return future

    def result(self, future: Future[T]) -> T:
        while not self._spawn and not future.done():
            self._do(self._waiting.pop(0))
        return future.result()

    def drop_waiting(self) -> None:
        """Forgets the jobs that have not started. Their futures will never be done."""
        with self._lock:
            self._waiting.clear()

    def _start_workers(self) -> None:
        while self._spawn and (job := self._claim()):
            self._spawn(partial(self._work, job))

    def _claim(self) -> _PoolJob | None:
        """Takes the first job that may start, and counts a worker for it. None if all are busy."""
        with self._lock:
            if self._workers >= self.width:
                return None
            for number, job in enumerate(self._waiting):
                if all(earlier.done() for earlier in job.after):
                    self._workers += 1
                    return self._waiting.pop(number)
        return None

    def _work(self, job: _PoolJob | None) -> None:
        while job:
            self._do(job)
            with self._lock:
                self._workers -= 1
            if job := self._claim():
                self._start_workers()  # several jobs may have waited for the one that ended

    @staticmethod
    def _do(job: _PoolJob) -> None:
        try:
            job.future.set_result(job.work())
        except BaseException as error:
            job.future.set_exception(error)
