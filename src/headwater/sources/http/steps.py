"""Lets many lists be read at once, with all their notes kept on one thread.

Each is read by a generator of pauses. Between two pauses it puts items in the outbox and changes
its notes to cover them. A call of `ingest_batch` ends only at a pause, and takes both.
"""

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from headwater.contracts import Context, Item, Records
from headwater.errors import HeadwaterError, Stopped
from headwater.sources.batches import Handover, Work

T = TypeVar("T")


class Pause(NamedTuple):
    futures: tuple[Future[Any], ...] = ()  # it lasts until one of them is done
    hands_over: bool = False  # it lasts until the engine has taken all items so far

    @property
    def is_over(self) -> bool:
        return not self.futures or any(future.done() for future in self.futures)


Steps = Generator[Pause, None, T]
HAND_OVER = Pause(hands_over=True)


def together(many: Iterable[Steps[None]], width: int, context: Context) -> Steps[None]:
    """Takes up to `width` of them at once, and starts them in order."""
    waiting = iter(many)
    paused = dict.fromkeys(islice(waiting, width), Pause())
    while paused:
        if any(pause.is_over for pause in paused.values()):
            yield Pause()
        else:
            yield Pause(tuple(future for pause in paused.values() for future in pause.futures))
        steps = next(steps for steps, pause in paused.items() if pause.is_over)
        del paused[steps]  # and so to the back of the queue
        if (new := next(steps, None)) is not None:
            paused[steps] = new
            if new.hands_over:
                yield new
        elif following := next(waiting, None):
            if context.stop.due:
                raise Stopped
            paused[following] = Pause()


def as_work(steps: Steps[None], outbox: list[Item], context: Context) -> Work[None]:
    def emptied() -> list[Item]:
        items = outbox.copy()
        outbox.clear()
        return items

    try:
        for pause in steps:
            if pause.hands_over:  # a call with no item at all would say that the source is done
                yield Handover(emptied() or [Records(context.spec.name)])
            elif outbox:
                yield emptied()
            while not pause.is_over:
                if context.stop.requested:
                    raise Stopped
                if not wait(pause.futures, 0.1, FIRST_COMPLETED).done:
                    yield []
    except HeadwaterError:
        yield emptied()  # the notes cover them already
        raise
    yield emptied()
