"""A history that is told, and not drawn: the same site, runs and checks, in a given order."""

from operator import methodcaller

from support.simulation.history import Trouble
from support.simulation.jira.config import Filter
from support.simulation.jira.site import Change
from support.simulation.tracking import TrackingHistory

POLL, SWEEP = methodcaller("poll"), methodcaller("sweep")

# The places of some issues on a site of 12. Projects and statuses have places too.
EPIC = 0  # in ENG
CHILD = 1  # of that epic; in OPS, with a component and a version
PARENT, SUBTASK = 2, 3  # in WEB and in a sprint; only the sub-task is assigned
TARGET, SOURCE = 4, 5  # of a link, and both done; in OPS and in ENG
PLAIN = 6  # in OPS, and to do
ENG, OPS, WEB = range(3)
TO_DO, IN_PROGRESS, DONE = range(3)

_START = {"cloud": True, "raw": False, "output": "db", "size": 12, "cap": 5, "skew": 0}
_START |= {"quirky": False, "filter": Filter(), "steps": frozenset()}


class Story:
    def __init__(self, datasets, *events, **start):
        """An event is a change, a filter, a run's trouble, seconds to wait, or a rule's call."""
        self._datasets, self._events, self._start = datasets, events, _START | start

    def play(self):
        history = TrackingHistory({})
        try:
            history.begin(datasets=self._datasets.split(), **self._start)
            history.poll()
            for event in self._events:
                _take(history, event)
        finally:
            history.teardown()


def _take(history, event):
    match event:
        case Change():
            history.change([event])
        case Filter():
            history.config.filter = event
        case Trouble():
            history.run(event)
        case int():
            history.wait(event)
        case _:
            event(history)
