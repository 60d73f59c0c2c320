"""Lets a source be one generator, and still end its calls as `ingest_batch` must."""

import concurrent.futures
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from headwater.contracts import Context, Item, ListEnd, ListStart, Records, Rows
from headwater.errors import HeadwaterError, Stopped
from headwater.support.threads import Pool

A = TypeVar("A")
T = TypeVar("T")

Work = Generator[Sequence[Item], None, T]
"""Yields items once its own notes cover them, and an empty list while it waits."""

CALL_SECONDS = 1


class Handover(list[Item]):
    """Items that end the call, so that the engine has taken them before the work goes on."""


def result_of(future: Future[T], context: Context) -> Work[T]:
    while not future.done():
        if context.stop.requested:
            raise Stopped
        if not concurrent.futures.wait([future], timeout=0.1).done:
            yield []
    return future.result()


def fan_out(
    items: Iterable[A],
    work: Callable[[A], T],
    then: Callable[[A, T], Sequence[Item] | None],
    width: int,
    context: Context,
) -> Work[None]:
    """Does `work` for up to `width` items at once, and `then` for each in order, on this thread."""
    pool = Pool(width, context.spawn)
    started = ((item, pool.submit(partial(work, item))) for item in items)
    under_way = deque(islice(started, width))
    while under_way:
        item, future = under_way.popleft()
        result = yield from result_of(future, context)
        under_way.extend(islice(started, 1))
        yield then(item, result) or []


def gather(items: Iterable[A], work: Callable[[A], T], width: int, context: Context) -> list[T]:
    """`fan_out` for callers that can block."""
    results: list[T] = []
    deque(fan_out(items, work, lambda _, result: results.append(result), width, context), maxlen=0)
    return results


def _records_in(item: Item) -> int:
    if isinstance(item, dict):  # by far the most common, and the quickest to tell
        return 1
    if not isinstance(item, Records | Rows):
        return 0 if isinstance(item, ListStart | ListEnd) else 1
    raw = item.raw()  # counting must not decode them
    return len(item.records() if raw is None else raw)


class Batches:
    def __init__(self, work: Iterator[Sequence[Item]], context: Context) -> None:
        self._work, self._context = work, context
        self._failure: HeadwaterError | None = None

    def take(self, size: int) -> list[Any]:
        """A failure waits for the next call, so that the records before it are kept."""
        if self._failure:
            raise self._failure
        batch: list[Item] = []
        clock, records = self._context.clock, 0
        ends = clock.monotonic() + CALL_SECONDS
        try:
            for items in self._work:
                batch += items
                records += sum(map(_records_in, items))
                late = batch and clock.monotonic() >= ends
                if records >= size or late or isinstance(items, Handover):
                    break
        except Stopped:
            self._context.stop.request()  # so that an empty batch is not taken for the end
        except HeadwaterError as failure:
            if not batch:
                raise
            self._failure = failure
        return batch
