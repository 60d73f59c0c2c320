"""Histories of the engine alone, and proof that they notice each of its safeguards missing."""

import pytest

from headwater.engine import start
from headwater.engine.rejects import Rejects
from headwater.support import files

from support.simulation.history import simulate
from support.simulation.restoring import RestoringHistory


def test_once_faults_stop_every_table_is_right():
    simulate(RestoringHistory, 100)


def taking_for_in_step(condition):
    def sabotage(patch):
        real = start._condition
        patch(
            start,
            "_condition",
            lambda *args: start.Condition.IN_STEP if (found := real(*args)) is condition else found,
        )

    sabotage.__name__ = f"overlooking_{condition.name.lower()}"
    return sabotage


def without_syncing_folders(patch):
    patch(files, "sync_folder", lambda _: None)


def without_keeping_rejects(patch):
    patch(Rejects, "_hold", lambda *_: None)


@pytest.mark.parametrize(
    ("sabotage", "output"),
    [
        (taking_for_in_step(start.Condition.OUT_OF_STEP), "db"),
        (without_syncing_folders, "lake"),
        (without_keeping_rejects, "lake"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_simulation_notices_a_missing_safeguard(monkeypatch, sabotage, output):
    sabotage(monkeypatch.setattr)
    with pytest.raises(AssertionError, match=r"lost|stale|came twice"):
        simulate(RestoringHistory, 1000, shrink=False, output=output)
