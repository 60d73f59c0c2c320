"""A quick slice of what `make soak` runs, and proof that it can fail."""

from functools import partial

import pytest

from headwater.engine.checkpoints import Checkpointer
from headwater.sources.http.digests import Digests
from headwater.sources.http.lists import ChildLists
from headwater.sources.http.paging.seams import Pass
from headwater.sources.http.paging.stretches import Stretches
from headwater.sources.http.poll import Poll
from headwater.sources.http.watermarks.tracking import Watermarks
from headwater.sources.jira.sync import audit, changes, suspects
from headwater.sources.jira.sync.intake import Answer
from headwater.sources.jira.sync.reader import Reading
from headwater.state import state_file

from support.simulation.history import simulate
from support.simulation.kills import kill_at_random
from support.simulation.nesting import NestingHistory
from support.simulation.polling import PollingHistory
from support.simulation.tracking import TrackingHistory


@pytest.mark.parametrize("machine", [PollingHistory, NestingHistory, TrackingHistory])
def test_once_faults_stop_the_output_equals_the_source(machine):
    simulate(machine, 100)


def test_real_kills_lose_and_repeat_nothing(tmp_path):
    assert kill_at_random(tmp_path, kills=4, seed=0) == 4


def without_lookback(patch):
    since = Watermarks.since
    patch(Watermarks, "since", lambda *args: since(*args) + 300)


def without_jiras_lookback(patch):
    start = changes._start
    patch(changes, "_start", lambda coverage, it: max(start(coverage, it), it.listed_to))


def without_seam_check(patch):
    def trusting(self, position):
        page = self._positions.fetch(position)
        before, self.previous = getattr(self, "previous", []), page.records
        return page, before, page.records

    patch(Pass, "_fetch_with_before", trusting)


def without_comparing_two_readings(patch):
    patch(Stretches, "_unmoved", lambda _, first, second: first)


def without_asking_what_changed_lately(patch):
    patch(Stretches, "_lately", lambda *_: [])


def without_ledger_comparison(patch):
    patch(changes, "miscounted", lambda *_, **__: {})


def without_lookup_before_marking(patch):
    patch(suspects, "_look_up", lambda *_: suspects._Finding(Answer(Reading(), []), set()))


def with_state_before_the_output(patch):
    checkpoint = Checkpointer.checkpoint

    def backwards(self, progress, *, last):
        self._save(self._after(progress(), {}))
        checkpoint(self, progress, last=last)

    patch(Checkpointer, "checkpoint", backwards)


def without_digests(patch):
    patch(Digests, "changed", lambda _, records, copies: records)


def without_asking_for_late_ids(patch):
    patch(Watermarks, "late_bounds", lambda _: None)


def without_a_closing_request(patch):
    patch(Poll, "_needs_closing", lambda *_: False)


def without_skipping_unread_parents(patch):
    patch(ChildLists, "unread", lambda _: iter(()))


def without_audit_after_a_crash(patch):
    patch(audit, "audit", lambda *_, **__: None)


def without_syncing_state(patch):
    patch(state_file, "replacing", partial(state_file.replacing, durable=False))


BROKEN_PROMISE = "lost|stale|surplus|were marked|came twice|quiet poll delivered|state is torn"

# Each sabotage meets histories of the kind that it matters to, so that it is found in seconds.
BY_TIME = {"by_id": False, "output": "lake", "size": 20}
IN_TABLE = {"dataset": "issues", "output": "db", "size": 24, "quirky": False}
NEWEST_FIRST = BY_TIME | {"output": "db", "paging": "cursor", "cap": 2, "newest_first": True}
UNCOUNTED = BY_TIME | {"paging": "offset", "totals": False, "cap": 2, "size": 60}
NUMBERED = UNCOUNTED | {"paging": "page"}
# What changed lately fits on one page, and a late commit lands before the last.
READ_ONCE = NUMBERED | {"totals": True, "cap": 12, "size": 73, "cancelling": True}


def test_pages_that_are_read_once_lose_nothing():
    simulate(PollingHistory, 20, **READ_ONCE)


@pytest.mark.parametrize(
    ("sabotage", "machine", "fixed"),
    [
        (without_lookback, PollingHistory, BY_TIME),
        (without_jiras_lookback, TrackingHistory, IN_TABLE),
        (without_seam_check, PollingHistory, UNCOUNTED),
        (without_comparing_two_readings, PollingHistory, NUMBERED),
        (without_asking_what_changed_lately, PollingHistory, READ_ONCE),
        (without_ledger_comparison, TrackingHistory, IN_TABLE),
        (without_lookup_before_marking, TrackingHistory, IN_TABLE),
        (with_state_before_the_output, PollingHistory, BY_TIME),
        (without_digests, PollingHistory, BY_TIME),
        (without_asking_for_late_ids, PollingHistory, BY_TIME | {"by_id": True}),
        (without_a_closing_request, PollingHistory, NEWEST_FIRST),
        (without_skipping_unread_parents, NestingHistory, {"output": "db"}),
        (without_audit_after_a_crash, TrackingHistory, IN_TABLE),
        (without_syncing_state, PollingHistory, BY_TIME),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_simulation_notices_a_missing_safeguard(monkeypatch, sabotage, machine, fixed):
    sabotage(monkeypatch.setattr)
    with pytest.raises(AssertionError, match=BROKEN_PROMISE):
        simulate(machine, 3000, shrink=False, **fixed)
