"""Histories that are aimed at one safeguard, so that missing it shows at once and with no luck.

Each is written out in the rules that random histories draw from, and is judged by the same checks.
"""

import inspect
from contextlib import contextmanager

import pytest

from headwater.engine.start import Condition, _condition

from support.simulation.history import Trouble
from support.simulation.nesting import NestingHistory
from support.simulation.polling import PollingHistory
from support.simulation.restoring import RestoringHistory

MOMENTS = 120
NO_FILTERS, DROPPING, FAILING = (False, None), (True, None), (False, 1)
CALM = Trouble()


def polling(**start):
    """Twenty orders in pages of three, most of them older than the lookback. 0 picks order 1."""
    usual = {"paging": "cursor", "totals": True, "watermark": "time", "output": "db", "size": 20}
    usual |= {"apart": 40, "cap": 3, "skew": 0, "filters": NO_FILTERS, "amounts": None, "order": 0}
    off = dict.fromkeys(["newest_first", "signed", "tombstones", "looks_up"], False)
    return PollingHistory, usual | off | start


def nesting(**start):
    """0 picks project 1, 2 the first note of its first issue, and 7 project 2."""
    usual = {"output": "db", "timed": (True, True, True), "waits": False, "width": 2}
    return NestingHistory, usual | {"signs_in": None, "depth": 3, "filters": NO_FILTERS} | start


def restoring(**start):
    return RestoringHistory, {"output": "db", "page": 2} | start


def at(moment, *events):
    """The trouble of a run in which these come just before that request."""
    return Trouble(tuple((moment, event) for event in events))


def giving(result):
    return lambda *_, **__: result


def overlooking(*conditions):
    def condition(*args, real=_condition):
        return Condition.IN_STEP if (found := real(*args)) in conditions else found

    return "headwater.engine.start._condition", condition


def breaks(promise, start, *sabotages, each_is_enough=False, likely=0):
    """Makes a test of a history. It must break `promise` with the sabotages, and none without.

    A sabotage is the arguments of a `setattr`. A history that takes a `moment`, such as the number
    of a request or of a step on the disk, is played at each from `likely` on, and round, until it
    fails. With `each_is_enough` the safeguards back each other up, so the history must also pass
    with any one sabotage alone.
    """

    def as_test(script):
        takes_moment = "moment" in inspect.signature(script).parameters
        plays = [((likely + it) % MOMENTS,) for it in range(MOMENTS)] if takes_moment else [()]

        def test():
            with _sabotaged(*sabotages), pytest.raises(AssertionError, match=promise):
                for arguments in plays:
                    _play(start, script, arguments)
            _play(start, script, arguments)
            for sabotage in sabotages if each_is_enough else ():
                with _sabotaged(sabotage):
                    _play(start, script, arguments)

        return test

    return as_test


@contextmanager
def _sabotaged(*sabotages):
    with pytest.MonkeyPatch.context() as patch:
        for sabotage in sabotages:
            patch.setattr(*sabotage)
        yield


def _play(start, script, arguments):
    machine, drawn = start
    history = machine({})
    with history.closing:
        history.begin(**drawn)
        script(history, *arguments)
        history.calm_down()
