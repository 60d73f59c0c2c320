"""Without any one of the engine's safeguards, a history breaks a promise."""

from functools import partial
from unittest.mock import patch

from headwater.contracts import DropMark
from headwater.engine import deletions, inventory, rejects, sweep_schedule
from headwater.engine.checkpoints import Checkpointer
from headwater.engine.deletions import Deletions, Descendants
from headwater.engine.delivery import Delivery
from headwater.engine.inventory import InventoryBase
from headwater.engine.rejects import Rejects
from headwater.engine.routing import Sorter
from headwater.engine.runner import Ending, Runner
from headwater.engine.start import Condition
from headwater.engine.stored_index import IndexInventory
from headwater.engine.sweep_schedule import SweepSchedule
from headwater.sinks.sql.commits import SqlCommits
from headwater.state import files as state_file
from headwater.state.document import TableState
from headwater.support import files
from headwater.support.redaction import Secrets

from simulation import test_engine_histories as histories
from simulation.sabotages import Sabotage, giving
from simulation.sabotages.conditions import NO_COPY_OF_STATE, NO_INDEX, overlooking


def state_first(self, progress, *, last, real=Checkpointer.checkpoint):
    self._save(self._after(progress(), {}))
    real(self, progress, last=last)


def every_listing_has_ended(session):
    outlets = session.outlets.values()
    return {it: (it.inventory, it.inventory.listing) for it in outlets if it.inventory.listing}


def finishing_however_it_ends(self, ending=None, real=Runner._checkpoint):
    if ending is Ending.FAILED:
        self._finish()
    real(self, ending)


def not_rechecking(*args, real=Delivery.__init__, **_):
    real(*args, recheck=False)


def resuming(*args, real=SweepSchedule.__init__, **options):
    real(*args, **options | {"repairing": False})


def only_dropping(self, share, *args, real=Sorter.filter, **options):
    real(self, share, *args, **options)
    share.records = [record for record in share.records if not isinstance(record, DropMark)]


def holding_any_number(self, *args, real=Rejects._hold):
    with patch.object(rejects, "MOST_HELD", 10**6):
        real(self, *args)


def only_adding(self, outlet, results, bad, real=Rejects.take):
    if bad:
        real(self, outlet, results, bad)


SABOTAGES = [
    # Checkpoints
    Sabotage(
        histories.test_the_output_before_state, "is lost", (Checkpointer, "checkpoint", state_first)
    ),
    Sabotage(
        histories.test_syncing_state,
        "state is torn",
        (state_file, "replacing", partial(state_file.replacing, durable=False)),
    ),
    Sabotage(
        histories.test_syncing_folders,
        "lost|came twice",
        (files, "sync_folder", giving(None)),
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_syncing_state_before_going_by_it,
        "came twice",
        (state_file.StateFile, "make_durable", giving(None)),
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_undoing_unsaved_rows_with_no_key,
        "came twice",
        (SqlCommits, "_undo", giving(None)),
    ),
    # State and tables check each other
    Sabotage(
        histories.test_noticing_a_restored_table, "is stale", overlooking(Condition.OUT_OF_STEP)
    ),
    Sabotage(histories.test_noticing_an_emptied_table, "is lost", overlooking(Condition.EMPTIED)),
    Sabotage(histories.test_noticing_a_dropped_table, "is lost", overlooking(Condition.GONE)),
    Sabotage(
        histories.test_reloading_after_a_change_of_filters,
        "is stale",
        overlooking(Condition.CHANGED),
    ),
    Sabotage(
        histories.test_finishing_a_refill_after_a_crash, "is lost", overlooking(Condition.OWED)
    ),
    Sabotage(
        histories.test_the_state_that_a_table_with_no_key_carries,
        "came twice",
        NO_COPY_OF_STATE,
    ),
    Sabotage(
        histories.test_the_state_that_files_carry,
        "is stale|lost",
        NO_COPY_OF_STATE,
        (TableState, "without_last_part", lambda self: self),
        each_is_enough=True,
    ),
    Sabotage(
        histories.test_fetching_a_lost_part_again,
        "is lost",
        (TableState, "without_last_part", lambda self: self),
    ),
    # The stored index
    Sabotage(histories.test_repeating_nothing_in_a_sweep_of_files, "came twice", NO_INDEX),
    Sabotage(
        histories.test_marking_descendants_in_files,
        "surplus after a sweep",
        (IndexInventory, "marks_below", lambda *_: iter(())),
    ),
    Sabotage(
        histories.test_delivering_a_version_that_comes_back,
        "is stale",
        (IndexInventory, "postponed", lambda _: iter(())),
    ),
    Sabotage(
        histories.test_noting_keys_before_they_are_sent,
        "surplus after a sweep",
        (IndexInventory, "recover_in_flight", giving(None)),
    ),
    # Sweeps, verify and repair
    Sabotage(
        histories.test_sweeping_unasked,
        "surplus after a sweep",
        (sweep_schedule, "is_due", giving(False)),
    ),
    Sabotage(
        histories.test_marking_what_is_gone,
        "surplus after a sweep",
        (Deletions, "marks", lambda *_, **__: iter(())),
    ),
    Sabotage(
        histories.test_comparing_values_in_a_sweep,
        "is stale",
        (inventory, "differs", lambda _, match: match is None),
    ),
    Sabotage(
        histories.test_refusing_to_mark_most_of_a_table, "were marked", (deletions, "FEW", 10**6)
    ),
    Sabotage(
        histories.test_marking_only_after_a_whole_listing,
        "were marked",
        (deletions, "ended_listings", every_listing_has_ended),
        (Runner, "_checkpoint", finishing_however_it_ends),
    ),
    Sabotage(
        histories.test_marking_descendants,
        "surplus after a sweep",
        (Descendants, "take", lambda _: iter(())),
    ),
    Sabotage(
        histories.test_marking_descendants_after_a_crash,
        "is surplus",
        (Delivery, "__init__", not_rechecking),
    ),
    Sabotage(
        histories.test_verify_finding_an_added_row,
        "verify is wrong",
        (InventoryBase, "unseen", lambda _: iter(())),
    ),
    Sabotage(
        histories.test_verify_finding_edited_and_deleted_rows,
        "verify is wrong",
        (inventory.TableInventory, "differences", lambda self, it, *_: self._listed(it)[:0]),
    ),
    Sabotage(
        histories.test_a_repair_beginning_anew, "is stale", (SweepSchedule, "__init__", resuming)
    ),
    # Filters and bad records
    Sabotage(
        histories.test_marking_a_row_that_left_the_filter,
        "is surplus",
        (Sorter, "filter", only_dropping),
    ),
    Sabotage(
        histories.test_keeping_a_bad_record,
        "bad record .* is lost",
        (Rejects, "_hold", giving(None)),
    ),
    Sabotage(
        histories.test_failing_when_all_records_are_bad,
        "set every record aside",
        (rejects, "ALL_OF", 10**6),
    ),
    Sabotage(
        histories.test_failing_when_too_many_records_are_bad,
        "too many records",
        (Rejects, "_hold", holding_any_number),
    ),
    Sabotage(
        histories.test_a_later_version_clearing_a_bad_one,
        "still set aside",
        (Rejects, "take", only_adding),
    ),
    Sabotage(
        histories.test_sparing_the_row_of_a_bad_record,
        "were marked",
        (InventoryBase, "name", giving(None)),
    ),
    Sabotage(
        histories.test_keeping_an_echoed_token_out_of_the_error,
        "secret has leaked",
        (Secrets, "redact", lambda _, text: text),
    ),
]
