"""Histories aimed at the engine: checkpoints, lost tables, sweeps, filters and bad records."""

from support.simulation.aiming import (
    CALM,
    DROPPING,
    FAILING,
    at,
    history_of,
    nesting,
    polling,
    restoring,
)
from support.simulation.history import Trouble

ADD, EDIT, DELETE, SPOIL, CANCEL = (
    (it, 0, 0) for it in ("add", "edit", "delete", "spoil", "cancel")
)


# Checkpoints


@history_of(polling(output="lake"))
def test_the_output_before_state(history, moment):
    history.run(Trouble(crash_at=moment))


@history_of(polling(output="lake"))
def test_syncing_state(history, moment):
    history.run(Trouble(crash_at=moment))


@history_of(restoring(output="lake"))
def test_syncing_folders(history, moment):
    history.change_and_run_into_trouble([], [CALM], sweep=False)
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(crash_at=moment)], sweep=False)


@history_of(restoring(page=1))
def test_syncing_state_before_going_by_it(history, moment):
    history.change_and_run_into_trouble([], [CALM], sweep=False)
    history.change_and_run_into_trouble(
        [("author", 5), ("visit", 5)], [Trouble(full=(moment, 8))], sweep=True
    )
    history.change_and_run_into_trouble([], [Trouble(crash_at=7)], sweep=False)


@history_of(restoring())
def test_undoing_unsaved_rows_with_no_key(history, moment):
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(crash_at=moment)], False)


# State and tables check each other


@history_of(polling())
def test_noticing_a_restored_table(history):
    history.poll_calmly()
    history.restore_a_backup("tables", [EDIT], CALM)


@history_of(polling())
def test_noticing_an_emptied_table(history):
    history.poll_calmly()
    history.damage_by_hand([("empty", 0)], repair=False)


@history_of(polling())
def test_noticing_a_dropped_table(history):
    history.poll_calmly()
    history.damage_by_hand([("drop", 0)], repair=False)


@history_of(polling())
def test_reloading_after_a_change_of_filters(history):
    history.poll_calmly()
    history.change_the_filters(FAILING, CALM, back=False)


@history_of(nesting())
def test_finishing_a_refill_after_a_crash(history, moment):
    history.poll_calmly()
    history.damage_by_hand([("empty", 2)], repair=False)
    history.run(Trouble(crash_at=moment))


@history_of(restoring())
def test_the_state_that_a_table_with_no_key_carries(history, moment):
    history.run_calmly(sweep=False)
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(full=(moment, 2))], sweep=False)


@history_of(polling(output="lake"))
def test_the_state_that_files_carry(history):
    history.poll_calmly()
    history.change([DELETE])
    history.restore_a_backup("tables", [EDIT], CALM)


@history_of(polling(output="lake", size=4))
def test_fetching_a_lost_part_again(history, moment):
    history.poll_calmly()
    history.have_hidden_parts_cleaned_up([ADD], Trouble(crash_at=moment))


# The stored index


@history_of(polling(output="lake"))
def test_repeating_nothing_in_a_sweep_of_files(history):
    history.poll_calmly()


@history_of(nesting(output="lake"))
def test_marking_descendants_in_files(history):
    history.poll_calmly()
    history.change([("delete", 7, 0)])


@history_of(polling(output="lake", filters=FAILING))
def test_delivering_a_version_that_comes_back(history):
    history.poll_calmly()
    history.change_the_filters((False, 2), CALM, back=True)


@history_of(polling(output="hook", size=4))
def test_noting_keys_before_they_are_sent(history, moment):
    history.poll_calmly()
    history.change_and_run_into_trouble([ADD], [Trouble(crash_at=moment)])
    history.change([("delete", 4, 0)])


# Sweeps, verify and repair


@history_of(polling())
def test_sweeping_unasked(history):
    history.poll_calmly()
    history.change([DELETE])
    history.sweep_calmly(asked=False)


@history_of(polling())
def test_marking_what_is_gone(history):
    history.poll_calmly()
    history.change([DELETE])


@history_of(polling())
def test_comparing_values_in_a_sweep(history):
    history.poll_calmly()
    history.change([("edit silently", 0, 0)])


@history_of(polling())
def test_refusing_to_mark_most_of_a_table(history):
    history.poll_calmly()
    history.sweep_a_list_that_is_wrongly_empty()


@history_of(polling(size=9))
def test_marking_only_after_a_whole_listing(history):
    history.poll_calmly()
    history.run(at(2, "outage"), sweep=True)


@history_of(nesting())
def test_marking_descendants(history):
    history.poll_calmly()
    history.change([("delete", 7, 0)])


@history_of(nesting(timed=(False, True, True), filters=DROPPING))
def test_marking_descendants_after_a_crash(history, moment):
    history.poll_calmly()
    history.change_and_run_into_trouble([("cancel", 7, 0)], [Trouble(crash_at=moment)])


@history_of(polling())
def test_verify_finding_an_added_row(history):
    history.poll_calmly()
    history.damage_by_hand([("add", 0)], repair=True)


@history_of(polling())
def test_verify_finding_edited_and_deleted_rows(history):
    history.poll_calmly()
    history.damage_by_hand([("edit", 0), ("delete", 1)], repair=True)


@history_of(polling())
def test_a_repair_beginning_anew(history):
    history.poll_calmly()
    history.run(Trouble(time_limit=2), sweep=True)
    history.damage_by_hand([("edit", 0)], repair=True)


# Filters and bad records


@history_of(polling(filters=DROPPING))
def test_marking_a_row_that_left_the_filter(history):
    history.poll_calmly()
    history.change([CANCEL])


@history_of(polling(filters=FAILING))
def test_keeping_a_bad_record(history):
    history.change([SPOIL])


@history_of(polling(size=12, filters=FAILING))
def test_failing_when_all_records_are_bad(history):
    history.spoil_most(spared=0, trouble=CALM)


@history_of(polling(filters=FAILING))
def test_failing_when_too_many_records_are_bad(history):
    history.spoil_most(spared=1, trouble=CALM)


@history_of(polling(filters=FAILING))
def test_a_later_version_clearing_a_bad_one(history):
    history.poll_calmly([SPOIL])
    history.change([EDIT])


@history_of(polling(filters=FAILING))
def test_sparing_the_row_of_a_bad_record(history):
    history.poll_calmly()
    history.change([SPOIL])


@history_of(polling())
def test_keeping_an_echoed_token_out_of_the_error(history):
    history.run(at(0, "half of it failed"))
