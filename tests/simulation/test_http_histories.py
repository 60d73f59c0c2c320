"""Histories aimed at the HTTP source: watermarks, windows, sweeps and children."""

from headwater.demo.server import Response

from support.simulation.aiming import CALM, DROPPING, FAILING, at, history_of, nesting, polling
from support.simulation.history import Trouble

ADD, ADD_LATE, EDIT_THE_FIRST = ("add", 0, 0), ("add", 0, 240), ("edit", 0, 0)


# Watermarks


@history_of(polling())
def test_the_lookback(history):
    history.poll_calmly()
    history.change([ADD_LATE])


@history_of(polling())
def test_following_a_clock_that_falls_back(history):
    history.poll_calmly()
    history.its_clock_falls_back()
    history.change([ADD])


@history_of(polling(watermark="unknown zone"))
def test_looking_further_back_in_an_unknown_zone(history):
    history.poll_calmly()
    history.change([ADD])


@history_of(polling(watermark="named zone"))
def test_asking_in_the_apis_zone(history):
    history.poll_calmly()
    history.change([ADD])


@history_of(polling(output="lake"))
def test_the_digests(history):
    history.poll_calmly()


@history_of(polling(watermark="id"))
def test_asking_for_late_ids(history):
    history.change([ADD_LATE, ADD])
    history.run()


@history_of(polling(watermark="id"))
def test_passing_over_one_text_id(history):
    history.poll_calmly([("add", 9, 0)])
    history.poll_calmly()
    history.change([ADD])


# Windows and backfills


@history_of(polling(watermark="windows"))
def test_the_overlap_of_windows(history):
    history.run()


@history_of(polling(watermark="windows", size=17))
def test_finishing_the_windows_of_a_stopped_run(history, moment):
    history.run(Trouble(time_limit=1 + moment))


@history_of(polling())
def test_a_backfill_leaving_the_watermark_alone(history):
    history.poll_calmly()
    history.backfill(back=500, ends=False, trouble=CALM)


# Sweeps


@history_of(polling(newest_first=True, totals=None))
def test_the_closing_request_and_the_second_reading(history):
    history.poll_calmly()
    history.run(at(1, EDIT_THE_FIRST), sweep=True)


@history_of(polling(watermark="none", newest_first=True, totals=None))
def test_a_second_reading_where_there_is_no_timestamp(history):
    history.poll_calmly()
    history.run(at(1, EDIT_THE_FIRST))


@history_of(polling(watermark="windows"))
def test_looking_past_the_last_window(history, moment):
    history.poll_calmly()
    history.run(at(moment, ("edit", 19, 0)), sweep=True)


@history_of(polling(watermark="windows", skew=3600, size=3))
def test_the_closing_request_after_an_empty_first_listing(history):
    history.backfill(back=150_000, ends=False, trouble=CALM)
    history.change([EDIT_THE_FIRST, ("edit", 1, 0), ("edit", 2, 0)])  # to after the last window
    history.run()


@history_of(polling(watermark="windows", skew=3600))
def test_looking_ahead_of_a_clock_that_was_set_back(history):
    history.poll_calmly()
    history.change([("edit", 19, 0)])
    history.its_clock_falls_back()
    history.run(sweep=True)


@history_of(polling())
def test_looking_before_initial(history):
    history.poll_calmly()
    history.change_the_input("initial", CALM)


@history_of(polling(newest_first=True, totals=None))
def test_a_closing_request_after_looking_before_initial(history, moment):
    history.poll_calmly()
    history.change_the_input("initial", CALM)
    history.run(at(moment, EDIT_THE_FIRST), sweep=True)


@history_of(polling(output="hook"))
def test_dying_in_a_poll_that_looks_back_before_initial(history, moment):
    history.change_the_input("initial", CALM)
    history.its_clock_falls_back()
    history.change([ADD])
    history.run(Trouble(crash_at=moment))
    history.change_and_wait([], 1000)  # or the closing read would look back as far
    history.run(sweep=True)


@history_of(polling(output="hook", skew=-3600))
def test_restoring_state_from_before_a_poll_that_looked_back_before_initial(history, moment):
    history.change_the_input("initial", CALM)
    history.restore_a_backup("state", [ADD], Trouble(crash_at=moment))
    history.run(sweep=True)


@history_of(polling(output="lake", tombstones=True))
def test_the_apis_own_tombstones(history):
    history.poll_calmly()
    history.change([("delete", 0, 0)])


# Children


@history_of(nesting())
def test_a_watermark_for_each_parent(history):
    history.run()


@history_of(nesting())
def test_sparing_the_rows_of_a_refused_list(history):
    history.poll_calmly()
    history.one_list_is_refused(pick=0, sweep=True)


@history_of(nesting(waits=True))
def test_reading_the_children_of_a_changed_parent(history):
    history.poll_calmly()
    history.change([("edit", 2, 0)])


@history_of(nesting(filters=DROPPING))
def test_reading_no_children_of_a_dropped_parent(history):
    history.change([("cancel", 7, 0)])


@history_of(nesting(filters=DROPPING, timed=(False, False, False)))
def test_giving_up_a_round_before_a_sweep_writes(history, moment):
    history.run()
    answer = history.server.answer
    history.server.answer = lambda it: Response({}, 400) if "after" in it.query else answer(it)
    history.run()
    del history.server.answer
    history.change([("cancel", 7, 0)])
    history.run(Trouble(crash_at=moment), sweep=True)


@history_of(nesting())
def test_marking_the_descendants_of_a_parent_with_no_row(history):
    history.poll_calmly()
    history.change([("delete", 7, 0)])
    history.damage_by_hand([("empty", 7)], repair=True)


@history_of(nesting(filters=FAILING))
def test_reading_the_children_of_a_parent_that_is_set_aside(history):
    history.change_and_wait([("spoil", 0, 0)], 1000)
    history.poll_calmly()
    history.poll_calmly([("edit", 2, 0)])


# Tables that are added


@history_of(nesting(depth=1, output="lake"))
def test_finding_old_parents_for_a_table_that_is_added(history):
    history.poll_calmly()
    history.add_or_remove_tables(3, CALM)
