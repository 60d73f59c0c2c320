"""Lets many lists be read at once, while all state is changed on one thread.

Each list is read by a generator of pauses. Between two pauses, the generator puts items in the
outbox and changes its state to cover them. A batch ends only at a pause, so the two always match.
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
    futures: tuple[Future[Any], ...] = ()  # the pause lasts until one of these is done
    hands_over: bool = False  # the pause lasts until the engine has taken the outbox

    @property
    def is_over(self) -> bool:
        return not self.futures or any(future.done() for future in self.futures)


Steps = Generator[Pause, None, T]
HAND_OVER = Pause(hands_over=True)


def together(many: Iterable[Steps[None]], width: int, context: Context) -> Steps[None]:
    """Runs up to `width` generators at once, and starts them in order."""
    waiting = iter(many)
    paused = dict.fromkeys(islice(waiting, width), Pause())
    while paused:
        if any(pause.is_over for pause in paused.values()):
            yield Pause()
        else:
            yield Pause(tuple(future for pause in paused.values() for future in pause.futures))
        steps = next(steps for steps, pause in paused.items() if pause.is_over)
        del paused[steps]  # it goes to the back of the queue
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
            if pause.hands_over:  # an empty batch would mean that the source is done
                yield Handover(emptied() or [Records(context.spec.name)])
            elif outbox:
                yield emptied()
            while not pause.is_over:
                if context.stop.requested:
                    raise Stopped
                if not wait(pause.futures, 0.1, FIRST_COMPLETED).done:
                    yield []
    except HeadwaterError:
        yield emptied()  # state covers these items already
        raise
    yield emptied()
