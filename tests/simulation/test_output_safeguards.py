"""Without any one of an output's own safeguards, a history breaks a promise."""

import pytest
from msgspec.structs import replace

from headwater.engine import survey
from headwater.sinks import pins
from headwater.sinks.delta.log import Log
from headwater.sinks.delta.table import OpenTable
from headwater.sinks.files import disk
from headwater.sinks.kinds import Kind
from headwater.sinks.sql import altering
from headwater.sinks.sql.commits import Commits

from support.simulation.aiming import CALM, breaks, giving, polling, restoring
from support.simulation.history import Trouble

PINNED = polling(amounts="pinned")


# Another's table


def ignoring_foreign_rows(*args, real=survey.decide, **options):
    return replace(real(*args, **options), foreign=[])


@breaks("were overwritten", polling(), (survey, "decide", ignoring_foreign_rows))
def test_refusing_anothers_table(history):
    history.start_over_in_anothers_table(CALM)


def never_adopting(self, *, adopt, real=Commits.standing):
    return real(self, adopt=False)


@breaks("is stuck", polling(), (Commits, "standing", never_adopting))
def test_adopting_anothers_table(history):
    history.start_over_in_anothers_table(CALM)


@breaks("is stuck", polling(), (Commits, "owns", giving(False)))
def test_knowing_its_own_table_with_no_state(history):
    history.poll_calmly()
    history.lose_the_state("delete", CALM)


# Pinned types


@breaks("with the amount", PINNED, (pins.Pins, "of", giving(None)))
def test_converting_to_a_pinned_type(history):
    history.poll_calmly()


ROUNDING = pins._CONVERSIONS | {Kind.INT: lambda cell: int(float(cell))}


@breaks("bad record .* is lost", PINNED, (pins, "_CONVERSIONS", ROUNDING))
def test_never_rounding_to_fit_a_pin(history):
    history.change([("spoil", 0, 0)])


@breaks("with the amount", polling(amounts="unpinned"), (altering, "pin", giving(None)))
def test_converting_a_column_that_is_pinned_later(history):
    history.poll_calmly()
    history.pin_a_column(CALM)


# Crashes


UNSYNCED = (disk, "sync_file", lambda file: file.flush())


@breaks("torn|is lost", polling(output="csv", size=6), UNSYNCED, likely=40)
def test_syncing_a_csv_part(history, moment):
    history.run(Trouble(crash_at=moment))


@breaks("torn", polling(output="parquet", size=6), UNSYNCED, likely=38)
def test_syncing_a_parquet_part(history, moment):
    history.run(Trouble(crash_at=moment))


@pytest.mark.usefixtures("postgres_histories")
@breaks("came twice", restoring(output="postgres"), (Commits, "_undo", giving(None)), likely=40)
def test_undoing_unsaved_rows_in_postgres(history, moment):
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(crash_at=moment)], False)


@breaks(
    "came twice", restoring(output="delta", page=1), (OpenTable, "undo", giving(None)), likely=35
)
def test_undoing_unsaved_rows_in_delta(history, moment):
    """At a checkpoint in mid-run. At the last one, the table carries the state too."""
    history.change_and_run_into_trouble([], [CALM], sweep=False)
    visits = [("visit", 2)] * 6
    history.change_and_run_into_trouble(visits, [Trouble(crash_at=moment)], False)


IN_DELTA, EDIT = polling(output="delta", size=2), ("edit", 0, 0)


@breaks("is stuck", IN_DELTA, (Log, "_began_empty", giving(False)), likely=41)
def test_making_a_delta_table_again_after_an_empty_first_commit(history, moment):
    history.run(Trouble(crash_at=moment))


@breaks("has two rows", IN_DELTA, (Log, "make_durable", giving(None)), likely=44)
def test_syncing_a_delta_commit_before_building_on_it(history, moment):
    history.poll_calmly()
    history.change_and_run_into_trouble([EDIT], [Trouble(full=(moment, 2))])
    history.change_and_run_into_trouble([EDIT], [CALM, Trouble(crash_at=1)])
