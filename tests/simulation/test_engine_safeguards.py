"""Without any one of the engine's safeguards, a history breaks a promise."""

from functools import partial
from unittest.mock import patch

from headwater.engine import listing, marking, rejects, survey, sweeps
from headwater.engine.checkpoints import Checkpointer
from headwater.engine.delivery import Delivery
from headwater.engine.descendants import Descendants
from headwater.engine.listing import Listing
from headwater.engine.marking import Listings
from headwater.engine.rejects import Rejects
from headwater.engine.runner import Ending, Runner
from headwater.engine.sorting import DropMark, Sorter
from headwater.engine.start import Condition
from headwater.engine.sweeps import SweepSchedule
from headwater.sinks.sql.commits import Commits
from headwater.state import state_file
from headwater.support import files
from headwater.support.redaction import Secrets

from support.simulation.aiming import (
    CALM,
    DROPPING,
    FAILING,
    at,
    breaks,
    giving,
    nesting,
    overlooking,
    polling,
    restoring,
)
from support.simulation.history import Trouble

ADD, EDIT, DELETE, SPOIL, CANCEL = (
    (it, 0, 0) for it in ("add", "edit", "delete", "spoil", "cancel")
)


# Checkpoints


def state_first(self, progress, *, last, real=Checkpointer.checkpoint):
    self._save(self._after(progress(), {}))
    real(self, progress, last=last)


@breaks("is lost", polling(output="lake"), (Checkpointer, "checkpoint", state_first))
def test_the_output_before_state(history, moment):
    history.run(Trouble(crash_at=moment))


@breaks(
    "state is torn",
    polling(output="lake"),
    (state_file, "replacing", partial(state_file.replacing, durable=False)),
)
def test_syncing_state(history, moment):
    history.run(Trouble(crash_at=moment))


@breaks("lost|came twice", restoring(output="lake"), (files, "sync_folder", giving(None)))
def test_syncing_folders(history, moment):
    history.change_and_run_into_trouble([], [CALM], sweep=False)
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(crash_at=moment)], sweep=False)


@breaks("came twice", restoring(page=1), (state_file.StateFile, "make_durable", giving(None)))
def test_syncing_state_before_going_by_it(history, moment):
    history.change_and_run_into_trouble([], [CALM], sweep=False)
    history.change_and_run_into_trouble(
        [("author", 5), ("visit", 5)], [Trouble(full=(moment, 8))], sweep=True
    )
    history.change_and_run_into_trouble([], [Trouble(crash_at=7)], sweep=False)


@breaks("came twice", restoring(), (Commits, "_undo", giving(None)))
def test_undoing_unsaved_rows_with_no_key(history, moment):
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(crash_at=moment)], False)


# State and tables check each other


@breaks("is stale", polling(), overlooking(Condition.OUT_OF_STEP))
def test_noticing_a_restored_table(history):
    history.poll_calmly()
    history.restore_a_backup("tables", [EDIT], CALM)


@breaks("is lost", polling(), overlooking(Condition.EMPTIED))
def test_noticing_an_emptied_table(history):
    history.poll_calmly()
    history.damage_by_hand([("empty", 0)], repair=False)


@breaks("is lost", polling(), overlooking(Condition.GONE))
def test_noticing_a_dropped_table(history):
    history.poll_calmly()
    history.damage_by_hand([("drop", 0)], repair=False)


@breaks("is stale", polling(), overlooking(Condition.CHANGED))
def test_reloading_after_a_change_of_filters(history):
    history.poll_calmly()
    history.change_the_filters(FAILING, CALM, back=False)


@breaks("is lost", nesting(), overlooking(Condition.OWED))
def test_finishing_a_refill_after_a_crash(history, moment):
    history.poll_calmly()
    history.damage_by_hand([("empty", 2)], repair=False)
    history.run(Trouble(crash_at=moment))


@breaks("came twice", restoring(), (survey, "decode", lambda *_: survey.StateDocument()))
def test_the_state_that_a_table_with_no_key_carries(history, moment):
    history.run_calmly(sweep=False)
    history.change_and_run_into_trouble([("visit", 2)], [Trouble(full=(moment, 2))], sweep=False)


# Sweeps, verify and repair


@breaks("surplus after a sweep", polling(), (sweeps, "is_due", giving(False)))
def test_sweeping_unasked(history):
    history.poll_calmly()
    history.change([DELETE])
    history.sweep_calmly(asked=False)


@breaks("surplus after a sweep", polling(), (Listings, "marks", lambda *_, **__: iter(())))
def test_marking_what_is_gone(history):
    history.poll_calmly()
    history.change([DELETE])


@breaks("is stale", polling(), (listing, "differs", lambda _, match: match is None))
def test_comparing_values_in_a_sweep(history):
    history.poll_calmly()
    history.change([("edit silently", 0, 0)])


@breaks("were marked", polling(), (marking, "FEW", 10**6))
def test_refusing_to_mark_most_of_a_table(history):
    history.poll_calmly()
    history.sweep_a_list_that_is_wrongly_empty()


def every_listing_has_ended(self):
    return {self._outlets[name]: it for name, it in self._listings.items()}


def finishing_however_it_ends(self, ending=None, real=Runner._checkpoint):
    if ending is Ending.FAILED:
        self._finish()
    real(self, ending)


@breaks(
    "were marked",
    polling(size=9),
    (Listings, "ended", every_listing_has_ended),
    (Runner, "_checkpoint", finishing_however_it_ends),
)
def test_marking_only_after_a_whole_listing(history):
    history.poll_calmly()
    history.run(at(2, "outage"), sweep=True)


@breaks("surplus after a sweep", nesting(), (Descendants, "take", lambda _: iter(())))
def test_marking_descendants(history):
    history.poll_calmly()
    history.change([("delete", 7, 0)])


def not_rechecking(*args, real=Delivery.__init__, **_):
    real(*args, recheck=False)


@breaks(
    "is surplus",
    nesting(timed=(False, True, True), filters=DROPPING),
    (Delivery, "__init__", not_rechecking),
)
def test_marking_descendants_after_a_crash(history, moment):
    history.poll_calmly()
    history.change_and_run_into_trouble([("cancel", 7, 0)], [Trouble(crash_at=moment)])


@breaks("verify is wrong", polling(), (Listing, "surplus", lambda _: iter(())))
def test_verify_finding_an_added_row(history):
    history.poll_calmly()
    history.damage_by_hand([("add", 0)], repair=True)


@breaks("verify is wrong", polling(), ("headwater.engine.verification.differs", giving(False)))
def test_verify_finding_edited_and_deleted_rows(history):
    history.poll_calmly()
    history.damage_by_hand([("edit", 0), ("delete", 1)], repair=True)


def resuming(*args, real=SweepSchedule.__init__, **options):
    real(*args, **options | {"repairing": False})


@breaks("is stale", polling(), (SweepSchedule, "__init__", resuming))
def test_a_repair_beginning_anew(history):
    history.poll_calmly()
    history.run(Trouble(time_limit=2), sweep=True)
    history.damage_by_hand([("edit", 0)], repair=True)


# Filters and bad records


def only_dropping(self, share, *args, real=Sorter.filter, **options):
    real(self, share, *args, **options)
    share.records = [record for record in share.records if not isinstance(record, DropMark)]


@breaks("is surplus", polling(filters=DROPPING), (Sorter, "filter", only_dropping))
def test_marking_a_row_that_left_the_filter(history):
    history.poll_calmly()
    history.change([CANCEL])


@breaks("bad record .* is lost", polling(filters=FAILING), (Rejects, "_hold", giving(None)))
def test_keeping_a_bad_record(history):
    history.change([SPOIL])


@breaks("set every record aside", polling(size=12, filters=FAILING), (rejects, "ALL_OF", 10**6))
def test_failing_when_all_records_are_bad(history):
    history.spoil_most(spared=0, trouble=CALM)


def holding_any_number(self, *args, real=Rejects._hold):
    with patch.object(rejects, "MOST_HELD", 10**6):
        real(self, *args)


@breaks("too many records", polling(filters=FAILING), (Rejects, "_hold", holding_any_number))
def test_failing_when_too_many_records_are_bad(history):
    history.spoil_most(spared=1, trouble=CALM)


def only_adding(self, outlet, results, bad, real=Rejects.take):
    if bad:
        real(self, outlet, results, bad)


@breaks("still set aside", polling(filters=FAILING), (Rejects, "take", only_adding))
def test_a_later_version_clearing_a_bad_one(history):
    history.poll_calmly([SPOIL])
    history.change([EDIT])


def naming_only_whole_records(self, records, real=Listing.matches):
    return real(self, [record for record in records if record.keys() != {"id"}])


@breaks("were marked", polling(filters=FAILING), (Listing, "matches", naming_only_whole_records))
def test_sparing_the_row_of_a_bad_record(history):
    history.poll_calmly()
    history.change([SPOIL])


@breaks("secret has leaked", polling(), (Secrets, "redact", lambda _, text: text))
def test_keeping_an_echoed_token_out_of_the_error(history):
    history.run(at(0, "half of it failed"))
