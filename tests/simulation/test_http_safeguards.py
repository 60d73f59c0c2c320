"""Without any one of the safeguards of watermarks, sweeps or children, a history goes wrong."""

from headwater.sources.http import errands, present, reach
from headwater.sources.http.digests import Digests
from headwater.sources.http.lists import ChildLists
from headwater.sources.http.parents import Parents
from headwater.sources.http.poll import Poll
from headwater.sources.http.reader import Reader
from headwater.sources.http.receiving import Receiver
from headwater.sources.http.round import Round
from headwater.sources.http.table import Table
from headwater.sources.http.watermarks import timestamps
from headwater.sources.http.watermarks.ids import LastId
from headwater.sources.http.watermarks.timestamps import ClockFace
from headwater.sources.http.watermarks.tracking import Watermarks
from headwater.support import moments

from support.simulation.aiming import (
    CALM,
    DROPPING,
    at,
    breaks,
    giving,
    nesting,
    polling,
)
from support.simulation.history import Trouble

ADD, ADD_LATE, EDIT_THE_FIRST = ("add", 0, 0), ("add", 0, 240), ("edit", 0, 0)


# Watermarks


def no_lookback(*args, real=Watermarks.since):
    return real(*args) + 300


@breaks("is lost", polling(), (Watermarks, "since", no_lookback))
def test_the_lookback(history):
    history.poll_calmly()
    history.change([ADD_LATE])


@breaks("is lost", polling(), (Receiver, "_note_clock", giving(None)))
def test_following_a_clock_that_falls_back(history):
    history.poll_calmly()
    history.its_clock_falls_back()
    history.change([ADD])


@breaks("is lost", polling(watermark="unknown zone"), (timestamps, "FAR_WEST", 0))
def test_looking_further_back_in_an_unknown_zone(history):
    history.poll_calmly()
    history.change([ADD])


@breaks("is lost", polling(watermark="named zone"), (ClockFace, "_shown", lambda _, time: time))
def test_asking_in_the_apis_zone(history):
    history.poll_calmly()
    history.change([ADD])


@breaks("came twice", polling(output="lake"), (Digests, "changed", lambda _, records, __: records))
def test_the_digests(history):
    history.poll_calmly()


@breaks("is lost", polling(watermark="id"), (Watermarks, "late_bounds", giving(None)))
def test_asking_for_late_ids(history):
    history.change([ADD_LATE, ADD])
    history.run()


@breaks(
    "is lost", polling(watermark="id"), (LastId, "_are_numbers", property(lambda it: not it._texts))
)
def test_passing_over_one_text_id(history):
    history.poll_calmly([("add", 9, 0)])
    history.poll_calmly()
    history.change([ADD])


# Windows and backfills


def abutting(face, since, until):
    start = face.start(since)
    while start < until:
        yield start, min(start := start + face._state.window, face.end(until))


@breaks("is lost", polling(watermark="windows"), (ClockFace, "windows", abutting))
def test_the_overlap_of_windows(history):
    history.run()


def begun_is_covered(self, window, real=Reader._is_covered):
    return real(self, window) or "{:.0f}-{:.0f}".format(*window) in self._resume.windows


@breaks("is lost", polling(watermark="windows", size=17), (Reader, "_is_covered", begun_is_covered))
def test_finishing_the_windows_of_a_stopped_run(history, moment):
    history.run(Trouble(time_limit=1 + moment))


def moving_the_watermark(span, name, list, real=errands.backfill):
    list.state.last_timestamp = span.start.isoformat()
    return real(span, name, list)


@breaks("watermark has moved", polling(), (errands, "backfill", moving_the_watermark))
def test_a_backfill_leaving_the_watermark_alone(history):
    history.poll_calmly()
    history.backfill(back=500, ends=False, trouble=CALM)


# Sweeps


@breaks(
    "were marked",
    polling(newest_first=True),
    (Poll, "_needs_closing", giving(False)),
    (Poll, "_needs_second_reading", giving(False)),
    each_is_enough=True,
)
def test_the_closing_request_and_the_second_reading(history):
    history.poll_calmly()
    history.run(at(1, EDIT_THE_FIRST), sweep=True)


@breaks(
    "were marked",
    polling(watermark="none", newest_first=True),
    (Poll, "_needs_second_reading", giving(False)),
)
def test_a_second_reading_where_there_is_no_timestamp(history):
    history.poll_calmly()
    history.run(at(1, EDIT_THE_FIRST))


@breaks("were marked", polling(watermark="windows"), (Poll, "_needs_closing", giving(False)))
def test_looking_past_the_last_window(history, moment):
    history.poll_calmly()
    history.run(at(moment, ("edit", 19, 0)), sweep=True)


@breaks("were marked", polling(watermark="windows", skew=3600), (present, "FAR_EAST", 0))
def test_looking_ahead_of_a_clock_that_was_set_back(history):
    history.poll_calmly()
    history.change([("edit", 19, 0)])
    history.its_clock_falls_back()
    history.run(sweep=True)


@breaks("were marked", polling(), (reach, "older", giving(None)))
def test_looking_before_initial(history):
    history.poll_calmly()
    history.change_the_input("initial", CALM)


def asking_nothing(*_):
    return True
    yield


@breaks("were marked", polling(newest_first=True), (errands, "up_to_now", asking_nothing))
def test_a_closing_request_after_looking_before_initial(history, moment):
    history.poll_calmly()
    history.change_the_input("initial", CALM)
    history.run(at(moment, EDIT_THE_FIRST), sweep=True)


@breaks(
    "is surplus", polling(output="lake", tombstones=True), (Table, "_is_deleted", giving(False))
)
def test_the_apis_own_tombstones(history):
    history.poll_calmly()
    history.change([("delete", 0, 0)])


# Children


def starting_from_now(self, name, real=ChildLists._list_of):
    found = real(self, name)
    if found and not found[0].state.last_timestamp:
        found[0].state.last_timestamp = moments.rfc3339(moments.at(self._context.clock.now()))
    return found


@breaks("is lost", nesting(), (ChildLists, "_list_of", starting_from_now))
def test_a_watermark_for_each_parent(history):
    history.run()


@breaks("were marked", nesting(), (ChildLists, "unread", lambda _: iter(())))
def test_sparing_the_rows_of_a_refused_list(history):
    history.poll_calmly()
    history.one_list_is_refused(pick=0, sweep=True)


def noting_only_new_parents(self, record, real=Parents.note):
    return not self.get(self.name_of(record)) and real(self, record)


@breaks("is stale", nesting(waits=True), (Parents, "note", noting_only_new_parents))
def test_reading_the_children_of_a_changed_parent(history):
    history.poll_calmly()
    history.change([("edit", 2, 0)])


@breaks("is surplus", nesting(filters=DROPPING), (Parents, "dropped", giving(None)))
def test_reading_no_children_of_a_dropped_parent(history):
    history.change([("cancel", 7, 0)])


@breaks("surplus after a sweep", nesting(), (Parents, "forget_unmarkable", giving(None)))
def test_marking_the_descendants_of_a_parent_with_no_row(history):
    history.poll_calmly()
    history.change([("delete", 7, 0)])
    history.damage_by_hand([("empty", 7)], repair=True)


# Tables that are added


@breaks("is lost", nesting(depth=1, output="lake"), (Round, "_review_parents", giving(None)))
def test_finding_old_parents_for_a_table_that_is_added(history):
    """In files. A table's own rows name the parents too, and so does the sweep that follows."""
    history.poll_calmly()
    history.add_or_remove_tables(3, CALM)
