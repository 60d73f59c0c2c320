"""Histories of an HTTP API whose orders are placed, edited and deleted."""

from collections import Counter
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from headwater.demo.server import SampleServer
from headwater.demo.shop import SampleShop
from headwater.engine import sweeps

from support.pipelines import AFTER_ID, PAGING, SINCE, orders, shop_endpoint
from support.simulation.history import History, troubles

changes = st.tuples(
    st.sampled_from(["add", "edit", "delete", "delete and add"]),
    st.integers(0, 30),
    st.sampled_from([0, 0, 45, 240]),  # seconds by which it commits late
)


class PollingHistory(History):
    @initialize(
        paging=st.sampled_from([*PAGING, "offset", "page"]),
        totals=st.booleans(),
        by_id=st.sampled_from([False, False, True]),
        output=st.sampled_from(["lake"] * 6 + ["db"] * 4 + ["hook"] * 2 + ["duck"]),
        size=st.integers(0, 25),
        cap=st.integers(1, 6),
        skew=st.sampled_from([0, -3600, 3600]),
        newest_first=st.sampled_from([False, False, True]),
    )
    def begin(self, **drawn):
        given = drawn | self.fixed
        self.cancelling = given.pop("cancelling", False)  # no change alters the list's length
        self._begin(**given)

    def _begin(self, paging, totals, by_id, output, size, cap, skew, newest_first):
        shop = self.world.transport.add(SampleShop(self.clock.now))
        self.hook = self.world.transport.add(SampleServer(self.clock.now))
        shop.max_limit, shop.skew, shop.latency = cap, skew, 0.8
        shop.token, shop.keep_requests = "sample-token", 0
        # By ID, an edit would take a new record behind the reader, with nothing to ask for it by.
        shop.newest_first, self.uncommitted = newest_first and not by_id, []
        for age in range(size, 0, -1):
            shop.add(age=age * 40, revision=0)
        self.output, self.by_id, self.resumable = output, by_id, paging not in ("offset", "page")
        self.pipeline = orders(AFTER_ID if by_id else SINCE, paging, output, "p", deletions="mark")
        self.closing.enter_context(patch.object(sweeps, "FEW", 10**6))  # most may well be deleted
        if not totals:
            self.pipeline["input"]["pagination"].pop("totalField", None)
        if output == "hook":
            self.pipeline["output"] = {"endpoint": "hook", "batchSize": 2}
        self.endpoints = shop_endpoint(shop, auth={"type": "bearer", "token": shop.token})
        self.endpoints["hook"] = {"type": "http", "url": self.hook.url}
        self.server = shop

    def apply(self, change):
        (kind, pick, late), shop = change, self.server
        if self.cancelling:
            kind, late = "delete and add", 240
        self.tick()
        waits, late = (late, 0) if self.by_id else (0, late)
        if kind != "add" and shop.orders:
            id = sorted(shop.orders)[pick % len(shop.orders)]
            if kind == "edit":
                shop.edit(id, age=late, revision=shop.orders[id]["revision"] + 1)
            else:
                shop.delete(id)
        if kind.endswith("add"):
            id = shop.add(age=late, revision=0)["id"]
            if waits:  # it has its ID, and shows only later
                shop.delete(id)
                self.uncommitted.append((self.clock.time + waits, id))

    def tick(self):
        for due, id in self.uncommitted:
            if due <= self.clock.time:
                self.server.add(id, revision=0)
        self.uncommitted = [it for it in self.uncommitted if it[0] > self.clock.time]

    def expire_page_tokens(self):
        self.server.cursor_epoch += 1

    @rule(batch=st.lists(changes, min_size=1, max_size=8))
    def change(self, batch):
        for change in batch:
            self.apply(change)

    @rule(seconds=st.sampled_from([1, 100, 1000, 100_000]))
    def wait(self, seconds):
        self.clock.time += seconds

    @rule()
    def its_clock_falls_back(self):
        # The list is sorted by time, so by ID this could put a record behind a resume point.
        self.server.skew -= 0 if self.by_id else 1800

    @rule(
        batch=st.lists(changes, min_size=1, max_size=8),
        runs=troubles(changes),
        sweep=st.sampled_from([False, False, True]),
    )
    def change_and_run_into_trouble(self, batch, runs, sweep):
        self.change(batch)
        for number, trouble in enumerate(runs):
            trouble = trouble if self.resumable else trouble._replace(time_limit=None)
            if self.cancelling:  # one is sure to fall among the pages of a stretch
                trouble = trouble._replace(requests=(*trouble.requests, (6, batch[0])))
            self.attempt(self.endpoints, self.pipeline, trouble, sweep and not number)
            self.delivered()

    @rule()
    def calm_down(self):
        """A resumed run ends a poll that began earlier, so what came since is the next one's."""
        entries = self.project.state("p").get("entries", {})
        resumes = "http:round" in entries or "resume" in entries.get("http:progress", {})
        for _ in range(1 + resumes):
            self.clock.time += 300 * self.by_id  # a late ID is asked for after the lookback
            assert self.attempt(self.endpoints, self.pipeline), self.last_run
            doubts = [
                w for w in self.last_run.warnings if not (self.may_repeat and "repeated" in w)
            ]
            assert not doubts, doubts
        got = {record["id"]: record["revision"] for record in self.delivered()}
        for id, order in self.server.orders.items():
            assert id in got, f"order {id} is lost"
            assert self.by_id or got[id] == order["revision"], f"order {id} is stale"

    @precondition(lambda self: self.output in ("db", "duck"))
    @rule()
    def sweep_calmly(self):
        self.clock.time += 300 * self.by_id
        assert self.attempt(self.endpoints, self.pipeline, sweep=True), self.last_run
        live = {row["id"]: row["revision"] for row in self.delivered() if not row["_deleted_at"]}
        wanted = {id: order["revision"] for id, order in self.server.orders.items()}
        assert live == wanted, "rows are lost, stale or surplus after a sweep"

    def delivered(self):
        if self.output == "hook":
            return [record for request in self.hook.requests for record in request.json]
        records = self.project.lines("p") if self.output == "lake" else self.table()
        versions = Counter((record["id"], record["revision"]) for record in records)
        assert self.may_repeat or max(versions.values(), default=1) == 1, "a version came twice"
        marked = {record["id"] for record in records if record.get("_deleted_at")}
        assert not marked & self.server.orders.keys(), "live orders were marked"
        return records
