"""Without any one of the safeguards of watermarks, sweeps or children, a history goes wrong."""

from headwater.contracts import SavePoint
from headwater.sources.http import extra_reads, oldest_loaded
from headwater.sources.http.digests import RecentDigests
from headwater.sources.http.parents import Parents
from headwater.sources.http.poll import ListPoll
from headwater.sources.http.reader import Reader
from headwater.sources.http.source import Round
from headwater.sources.http.tables import ChildLists, HttpTable
from headwater.sources.http.watermarks import timestamps
from headwater.sources.http.watermarks.ids import LastId
from headwater.sources.http.watermarks.timestamps import ClockFace
from headwater.sources.http.watermarks.tracking import Watermarks
from headwater.support import moments

from simulation import test_http_histories as histories
from simulation.sabotages import Sabotage, giving
from simulation.sabotages.conditions import NO_INDEX


def no_lookback(*args, real=Watermarks.since):
    return real(*args) + 300


def abutting(face, since, until):
    start = face.start(since)
    while start < until:
        yield start, min(start := start + face._state.window, face.end(until))


def begun_is_covered(self, window, real=Reader._is_covered):
    return real(self, window) or "{:.0f}-{:.0f}".format(*window) in self._resume.windows


def moving_the_watermark(span, name, list, real=extra_reads.backfill):
    list.state.last_timestamp = span.start.isoformat()
    return real(span, name, list)


def asking_nothing(*_):
    return True
    yield


def saving_nothing_first(table, bounds, real=oldest_loaded.extend_to):
    next(real(table, bounds), None)
    yield from ()
    table.run.outbox[:] = [it for it in table.run.outbox if not isinstance(it, SavePoint)]


def overlooking_lost_polls(self, *args, real=Watermarks.__init__, **options):
    real(self, *args, **options)
    self.instead_of = None


def forgetting_set_aside_parents(self, table, real=Parents.agree_with):
    self.set_aside = set()
    return real(self, table)


NO_CLOSING_READ = extra_reads, "read_recent_changes", asking_nothing
NO_SECOND_READING = extra_reads, "read_again", asking_nothing


def starting_from_now(self, name, real=ChildLists._list_of):
    found = real(self, name)
    if found and not found[0].state.last_timestamp:
        found[0].state.last_timestamp = moments.rfc3339(moments.at(self._context.clock.now()))
    return found


def noting_only_new_parents(self, record, childless, real=Parents.note):
    return not self.get(self.name_of(record)) and real(self, record, childless)


SABOTAGES = [
    # Watermarks
    Sabotage(histories.test_the_lookback, "is lost", (Watermarks, "since", no_lookback)),
    Sabotage(
        histories.test_following_a_clock_that_falls_back,
        "is lost",
        (ListPoll, "_note_clock", giving(None)),
    ),
    Sabotage(
        histories.test_looking_further_back_in_an_unknown_zone,
        "is lost",
        (timestamps, "FAR_WEST", 0),
    ),
    Sabotage(
        histories.test_asking_in_the_apis_zone,
        "is lost",
        (ClockFace, "_shown", lambda _, time: time),
    ),
    Sabotage(
        histories.test_the_digests,
        "came twice",
        (RecentDigests, "changed", lambda _, records, __: records),
        NO_INDEX,
    ),
    Sabotage(
        histories.test_asking_for_late_ids, "is lost", (Watermarks, "late_bounds", giving(None))
    ),
    Sabotage(
        histories.test_passing_over_one_text_id,
        "is lost",
        (LastId, "_are_numbers", property(lambda it: not it._texts)),
    ),
    # Windows and backfills
    Sabotage(histories.test_the_overlap_of_windows, "is lost", (ClockFace, "windows", abutting)),
    Sabotage(
        histories.test_finishing_the_windows_of_a_stopped_run,
        "is lost",
        (Reader, "_is_covered", begun_is_covered),
    ),
    Sabotage(
        histories.test_a_backfill_leaving_the_watermark_alone,
        "watermark has moved",
        (extra_reads, "backfill", moving_the_watermark),
    ),
    # Sweeps
    Sabotage(
        histories.test_the_closing_request_and_the_second_reading,
        "were marked",
        NO_CLOSING_READ,
        NO_SECOND_READING,
        each_is_enough=True,
    ),
    Sabotage(
        histories.test_a_second_reading_where_there_is_no_timestamp,
        "were marked",
        NO_SECOND_READING,
    ),
    Sabotage(
        histories.test_looking_past_the_last_window,
        "were marked",
        NO_CLOSING_READ,
        NO_SECOND_READING,
    ),
    Sabotage(
        histories.test_looking_ahead_of_a_clock_that_was_set_back,
        "were marked",
        (extra_reads, "FAR_EAST", 0),
    ),
    Sabotage(
        histories.test_looking_before_initial, "were marked", (oldest_loaded, "older", giving(None))
    ),
    Sabotage(
        histories.test_a_closing_request_after_looking_before_initial,
        "were marked",
        NO_CLOSING_READ,
    ),
    Sabotage(
        histories.test_dying_in_a_poll_that_looks_back_before_initial,
        "were marked",
        (oldest_loaded, "extend_to", saving_nothing_first),
    ),
    Sabotage(
        histories.test_restoring_state_from_before_a_poll_that_looked_back_before_initial,
        "were marked",
        (Watermarks, "__init__", overlooking_lost_polls),
    ),
    Sabotage(
        histories.test_the_apis_own_tombstones,
        "is surplus",
        (HttpTable, "_is_deleted", giving(False)),
    ),
    # Children
    Sabotage(
        histories.test_a_watermark_for_each_parent,
        "is lost",
        (ChildLists, "_list_of", starting_from_now),
    ),
    Sabotage(
        histories.test_sparing_the_rows_of_a_refused_list,
        "were marked",
        (ChildLists, "unread", lambda *_, **__: iter(())),
        (ChildLists, "were_read", lambda _, keys: ((key, True) for key in keys)),
    ),
    Sabotage(
        histories.test_reading_the_children_of_a_changed_parent,
        "is stale",
        (Parents, "note", noting_only_new_parents),
    ),
    Sabotage(
        histories.test_reading_no_children_of_a_dropped_parent,
        "is surplus",
        (Parents, "dropped", giving(None)),
    ),
    Sabotage(
        histories.test_giving_up_a_round_before_a_sweep_writes,
        "were marked|is surplus",
        (Round, "_gives_up", giving(False)),
    ),
    Sabotage(
        histories.test_marking_the_descendants_of_a_parent_with_no_row,
        "surplus after a sweep",
        (Parents, "forget_unmarkable", giving(None)),
    ),
    Sabotage(
        histories.test_reading_the_children_of_a_parent_that_is_set_aside,
        "is stale",
        (Parents, "agree_with", forgetting_set_aside_parents),
    ),
    # Tables that are added
    Sabotage(
        histories.test_finding_old_parents_for_a_table_that_is_added,
        "is lost",
        (Round, "_review_parents", giving(None)),
        ("headwater.engine.sweep_schedule.is_due", giving(False)),
        (Parents, "agree_with", giving(set())),
    ),
]
