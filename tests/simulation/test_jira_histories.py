"""Histories of a Jira site, and proof that they notice each of its safeguards missing."""

import pytest

from headwater.sources.jira.sync import audit, changes, suspects
from headwater.sources.jira.sync.intake import Answer
from headwater.sources.jira.sync.reader import Reading

from support.simulation.history import simulate
from support.simulation.sabotage import assert_noticed
from support.simulation.tracking import TrackingHistory


def test_once_faults_stop_the_output_equals_the_source():
    simulate(TrackingHistory, 100)


def without_jiras_lookback(patch):
    start = changes._start
    patch(changes, "_start", lambda coverage, it: max(start(coverage, it), it.listed_to))


def without_ledger_comparison(patch):
    patch(changes, "miscounted", lambda *_, **__: {})


def without_lookup_before_marking(patch):
    patch(suspects, "_look_up", lambda *_: suspects._Finding(Answer(Reading(), []), set()))


def without_audit_after_a_crash(patch):
    patch(audit, "audit", lambda *_, **__: None)


# Each sabotage meets histories of the kind that it matters to, so that it is found in seconds.
IN_TABLE = {"dataset": "issues", "output": "db", "size": 24, "quirky": False}


@pytest.mark.parametrize(
    ("sabotage", "fixed"),
    [
        (without_jiras_lookback, IN_TABLE),
        (without_ledger_comparison, IN_TABLE),
        (without_lookup_before_marking, IN_TABLE),
        (without_audit_after_a_crash, IN_TABLE),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_simulation_notices_a_missing_safeguard(sabotage, fixed):
    assert_noticed(sabotage, TrackingHistory, **fixed)
