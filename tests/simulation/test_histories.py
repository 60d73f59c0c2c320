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
from headwater.state import state_file

from support.simulation.history import simulate
from support.simulation.nesting import NestingHistory
from support.simulation.polling import PollingHistory
from support.simulation.sabotage import assert_noticed


@pytest.mark.parametrize("machine", [PollingHistory, NestingHistory])
def test_once_faults_stop_the_output_equals_the_source(machine):
    simulate(machine, 100)


def without_lookback(patch):
    since = Watermarks.since
    patch(Watermarks, "since", lambda *args: since(*args) + 300)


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


def without_syncing_state(patch):
    patch(state_file, "replacing", partial(state_file.replacing, durable=False))


# Each sabotage meets histories of the kind that it matters to, so that it is found in seconds.
BY_TIME = {"by_id": False, "output": "lake", "size": 20}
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
        (without_seam_check, PollingHistory, UNCOUNTED),
        (without_comparing_two_readings, PollingHistory, NUMBERED),
        (without_asking_what_changed_lately, PollingHistory, READ_ONCE),
        (with_state_before_the_output, PollingHistory, BY_TIME),
        (without_digests, PollingHistory, BY_TIME),
        (without_asking_for_late_ids, PollingHistory, BY_TIME | {"by_id": True}),
        (without_a_closing_request, PollingHistory, NEWEST_FIRST),
        (without_skipping_unread_parents, NestingHistory, {"output": "db"}),
        (without_syncing_state, PollingHistory, BY_TIME),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_simulation_notices_a_missing_safeguard(sabotage, machine, fixed):
    assert_noticed(sabotage, machine, **fixed)
