"""Starts work beside the caller. A simulation replaces this too."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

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
