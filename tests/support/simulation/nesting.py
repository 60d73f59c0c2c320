"""Histories of an HTTP API of lists inside lists, whose records come, change and go."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from headwater.support import moments

from support import tracker
from support.simulation.copying import LOOKBACK, TOKEN
from support.simulation.history import outputs
from support.simulation.oracle import Excuse, Fate
from support.simulation.tending import TendedHistory, filters
from support.simulation.token_server import TokenServer


class NestingHistory(TendedHistory):
    key_columns = ("_projects_id", "_issues_id", "id")
    table_names = tracker.TABLES

    @initialize(
        output=outputs(db=6, lake=1, csv=1, parquet=1),
        timed=st.tuples(st.booleans(), st.booleans(), st.booleans()),  # each table's watermark
        waits=st.booleans(),  # notes have `when: parentChanges`
        width=st.integers(1, 3),
        signs_in=st.sampled_from([False, False, False, True]),  # with a refresh token
        filters=filters,
    )
    def begin(self, **drawn):
        self._begin(**drawn | self.fixed)

    def _begin(self, output, timed, waits, width, signs_in, filters):
        self.start(output)
        self.server = api = self.world.transport.add(tracker.Tracker(self.clock.now))
        api.page_size, api.latency, api.token, api.keep_requests = 2, 0.8, TOKEN, 0
        # Few lists, as each costs a request in each run, and one of two pages in each table.
        issues = [(1, 1), (1, 2), (1, 3), (2, 1)]
        for name in [(1,), (2,), (3,), *issues, (1, 1, 1), (1, 1, 2), (1, 1, 3), (2, 1, 1)]:
            api.put(*name, age=9000, status="open")
        self.timed, self.waits, self.by_time = timed, waits, any(timed)
        root, issues, notes = ({"statePersistence": tracker.SINCE if it else {}} for it in timed)
        when = {"when": "parentChanges"} if waits else {}
        self.pipeline = tracker.nested(output, root, issues, notes | when)
        self.tokens = self.world.transport.add(TokenServer(self.clock.now, api, TOKEN, self.disk))
        auth = self.tokens.auth() if signs_in else {"type": "bearer", "token": TOKEN}
        self.endpoints = {"api": {"type": "http", "url": api.url, "auth": auth}}
        self.endpoints["api"]["concurrency"] = width
        self.choose_filters(filters)

    def choose_filters(self, filters):
        super().choose_filters(filters, tables=list(self.table_names))

    # The source

    def records(self):
        return self.server.records

    def expected(self):
        fates = {}
        for name, record in sorted(self.server.records.items()):
            above = fates.get(name[:-1])
            if above in (Fate.BAD, Fate.OPTIONAL):  # they are read only if it has a row
                fates[name] = Fate.OPTIONAL
            else:
                fates[name] = Fate.DROPPED if above is Fate.DROPPED else self.filtered(record)
        return fates

    def changed_between(self, start, end):
        """A backfill reads the children of the parents that polls have found."""
        return {
            name
            for name, record in self.server.records.items()
            if len(name) == 1 and self.timed[0]
            if moments.parse(record["updated"]).timestamp() > start
        }

    def new_name(self, pick):
        parents = [(), *(name for name in sorted(self.server.records) if len(name) < 3)]
        return (*parents[pick % len(parents)], 100 + self.server.revisions)

    def put(self, name, late, silently, **fields):
        api, earlier = self.server, self.server.records.get(name)
        api.put(*name, age=late, **{"status": "open"} | fields)
        if silently:
            api.records[name] = earlier | {"revision": api.revisions}
        unseen = silently or late > LOOKBACK
        if unseen and (self.timed[len(name) - 1] or self._waits(name)):
            self.oracle.excuse([name], Excuse.LOST)
        elif self._waits(name):
            self._touch(name[:-1])
        if earlier and len(name) < 3 and self.filtered(earlier) is Fate.DROPPED:
            self.may_repeat = True  # a parent that comes back loads its history again

    def remove(self, name, late):
        self.server.delete(*name)

    def _waits(self, name):
        return self.waits and len(name) == 3

    def _touch(self, name):
        """`when: parentChanges` is for an API that does this."""
        record = self.server.records[name]
        self.server.put(*name, **{it: record[it] for it in ("status", "spoilt") if it in record})

    def settle(self):
        """Every change shows at once."""

    def expire_page_tokens(self):
        """Its links never expire."""

    # What else can happen

    @rule(pick=st.integers(0, 60), sweep=st.booleans())
    def one_list_is_refused(self, pick, sweep):
        if parents := [name for name in sorted(self.server.records) if len(name) < 3]:
            self.server.refused = parents[pick % len(parents)]
            self.run(sweep=sweep)
            self.server.refused = None

    def run(self, trouble=None, **order):
        good = super().run(trouble, **order)
        assert not self.tokens.has_refused, "a refresh token is lost"
        if self.tokens.latest_is_unused and (self.disk.crashed or self.disk.was_full):
            self.endpoints["api"]["auth"] = self.tokens.auth()  # it may never have been saved
        return good

    def may_fail(self, error):
        """Files are never swept, so runs keep asking for the children of deleted parents."""
        return "refused for all" in error and not self.in_tables

    def heed(self, error):
        return {"sweep": True} if "refused for all" in error else super().heed(error)
