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


# ---- Makes one list's requests several at a time, each after those that it must follow.


class _PoolJob(NamedTuple):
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
        self._waiting: list[_PoolJob] = []
        self._workers = 0

    def submit(self, work: Callable[[], T], after: Sequence[Future[Any]] = ()) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._waiting.append(_PoolJob(work, after, future))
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

    def _claim(self) -> _PoolJob | None:
        """The first job that may start, if a worker is free. It then counts as that worker's."""
        with self._lock:
            for number, job in enumerate(self._waiting if self._workers < self.width else ()):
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
                self._start_workers()  # the one that ended may have held up several

    @staticmethod
    def _do(job: _PoolJob) -> None:
        try:
            job.future.set_result(job.work())
        except BaseException as error:
            job.future.set_exception(error)
