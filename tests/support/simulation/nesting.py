"""Histories of an HTTP API of lists inside lists, whose records come, change and go."""

from collections import Counter
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from headwater.engine import sweeps

from support import tracker
from support.simulation.history import History, troubles

changes = st.tuples(st.sampled_from(["add", "add", "edit", "delete"]), st.integers(0, 60))
watermarks = st.sampled_from([{"statePersistence": tracker.SINCE}, {"statePersistence": {}}])


class NestingHistory(History):
    @initialize(
        output=st.sampled_from(["db", "db", "lake"]),
        levels=st.tuples(watermarks, watermarks, watermarks),
        waits=st.booleans(),
        width=st.integers(1, 3),
    )
    def begin(self, **drawn):
        self._begin(**drawn | self.fixed)

    def _begin(self, output, levels, waits, width):
        self.server = api = self.world.transport.add(tracker.Tracker(self.clock.now))
        api.page_size, api.latency, api.token, api.keep_requests = 2, 0.8, "sample-token", 0
        api.fill(3, 3, 1)
        self.output, self.waits = output, waits
        root, issues, notes = levels
        when = {"when": "parentChanges"} if waits else {}
        self.pipeline = tracker.nested(output, root | {"deletions": "mark"}, issues, notes | when)
        auth = {"type": "bearer", "token": api.token}
        self.endpoints = {"api": {"type": "http", "url": api.url, "auth": auth}}
        self.endpoints["api"]["concurrency"] = width
        self.closing.enter_context(patch.object(sweeps, "FEW", 10**6))  # most may well be deleted

    def apply(self, change):
        (kind, pick), api = change, self.server
        names = [name for name in sorted(api.records) if kind != "add" or len(name) < 3]
        names += [()] * (kind == "add" or not names)
        name = names[pick % len(names)]
        if kind == "add" or not name:
            api.put(*(name := (*name, 100 + api.revisions)))
        elif kind == "edit":
            api.put(*name)
        else:
            api.delete(*name)
        if self.waits and len(name) == 3:  # `when: parentChanges` is for an API that does this
            api.put(*name[:2])

    def expire_page_tokens(self):
        """Its links never expire."""

    @rule(seconds=st.sampled_from([1, 1000, 100_000]))
    def wait(self, seconds):
        self.clock.time += seconds

    @rule(
        batch=st.lists(changes, max_size=6),
        runs=troubles(changes),
        sweep=st.sampled_from([False, False, True]),
    )
    def change_and_run_into_trouble(self, batch, runs, sweep):
        for change in batch:
            self.apply(change)
        for number, trouble in enumerate(runs):
            self.attempt(self.endpoints, self.pipeline, trouble, sweep and not number)
            self.delivered()

    @rule(pick=st.integers(0, 60), sweep=st.booleans())
    def one_list_is_refused(self, pick, sweep):
        if parents := [name for name in sorted(self.server.records) if len(name) < 3]:
            self.attempt(self.endpoints, self.pipeline)
            self.server.refused = parents[pick % len(parents)]
            self.attempt(self.endpoints, self.pipeline, sweep=sweep)
            self.server.refused = None
            self.delivered()

    @rule()
    def calm_down(self):
        """A resumed run ends a round that began earlier, so what came since is the next one's."""
        for _ in range(2):
            self.attempt(self.endpoints, self.pipeline)
        self.assert_went_well()
        got = self.delivered()
        for name, revision in self.server.revision_of_each().items():
            assert name in got, f"{name} is lost"
            assert got[name] == revision, f"{name} is stale"

    @precondition(lambda self: self.output == "db")
    @rule()
    def sweep_calmly(self):
        for _ in range(1 + ("http:round" in self.project.state("p").get("entries", {}))):
            self.attempt(self.endpoints, self.pipeline, sweep=True)
        self.assert_went_well()
        assert self.delivered() == self.server.revision_of_each(), "rows are lost, stale or surplus"

    def assert_went_well(self):
        run = self.last_run
        assert run.status == "succeeded" or "refused for all" in run.error, run

    def delivered(self):
        if self.output == "lake":
            lines = tracker.lines(self.project)
            most = max(Counter(lines).values(), default=1)
            assert self.may_repeat or most == 1, "a version came twice"
            return dict(lines)
        marked = {tracker.name_of(it) for it in tracker.rows_of(self.project) if it["_deleted_at"]}
        assert not marked & self.server.records.keys(), "live records were marked"
        return tracker.live(self.project)
