"""The shop of a history: how it is polled, and how its orders are placed, edited and deleted."""

from itertools import count
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import initialize

from headwater.demo.server import SampleServer
from headwater.sources.http.paging import prefetch
from headwater.sources.http.stored import EARLIEST
from headwater.support import moments

from support import pipelines
from support.simulation.copying import LOOKBACK, TOKEN
from support.simulation.history import outputs
from support.simulation.oracle import Excuse, Fate
from support.simulation.overtaking import overtaking
from support.simulation.shop import LIES, Mirror, Shop, changed_at
from support.simulation.tending import TendedHistory, filters

HOUR, DAY = 3600, 86_400
WEST = -8 * HOUR
LOCAL = {"queryParam": "since", "format": "%Y-%m-%d %H:%M:%S"}
WATERMARKS = {
    "time": {"timestamp": {"queryParam": "since"}},
    "dated": {"timestamp": {"queryParam": "since", "field": "updated_at"}},
    "windows": {"timestamp": {"queryParam": "since", "untilParam": "until", "window": "12h"}},
    "named zone": {"timestamp": LOCAL | {"timezone": "Etc/GMT+8"}},
    "unknown zone": {"timestamp": LOCAL},
    "if modified": {"timestamp": {"format": "http"}},
    "newest first": {"timestamp": {"field": "updated_at", "newestFirst": True}},
    "token": {"token": {"field": "meta.sync", "queryParam": "sync"}},
    "id": pipelines.AFTER_ID,
    "none": {},
}
PAGING = pipelines.PAGING | {
    "scroll": pipelines.PAGING["cursor"] | {"endOn": "nothingNew"},
    "offset, 404": pipelines.PAGING["offset"] | {"endOn": 404},
    "page, 404": pipelines.PAGING["page"] | {"endOn": 404},
    "unconfigured": {},
}
LOOKUP = {"type": "lookup", "endpoint": "shop", "path": "/customers/{customer}", "into": "account"}
SPELLINGS = [int, str, float]  # of the amount, which is the revision again

rarely = st.sampled_from([False] * 4 + [True])


class OrderingHistory(TendedHistory):
    @initialize(
        paging=st.sampled_from([*PAGING, "cursor", "page"]),
        totals=st.sampled_from([True, True, False, None]),  # named, not named, or not even given
        watermark=st.sampled_from([*WATERMARKS, "time", "time", "windows", "id"]),
        output=outputs(lake=4, csv=3, parquet=3, db=16, hook=3, duck=1),
        size=st.integers(0, 25),
        apart=st.sampled_from([40, 40, 400]),  # seconds; with few recent, pages are read once
        cap=st.integers(1, 6),
        skew=st.sampled_from([0, -HOUR, HOUR]),
        newest_first=st.sampled_from([False, False, True]),
        signed=rarely,
        tombstones=rarely,
        looks_up=rarely,
        amounts=st.sampled_from([None] * 3 + ["pinned", "unpinned"]),
        order=st.integers(0, 9),  # in which pages are answered; with 0, as they were asked for
        filters=filters,
    )
    def begin(self, **drawn):
        given = drawn | self.fixed
        given |= {"paging": "cursor"} if given["watermark"] == "token" else {}
        given["newest_first"] |= given["watermark"] == "newest first"
        self.start(given.pop("output"))
        self.looks_up, filters = given.pop("looks_up"), given.pop("filters")
        self.amounts = given.pop("amounts")
        self.closing.enter_context(patch.object(prefetch, "LONGEST_STRETCH", 6))
        if order := given.pop("order"):
            self.closing.enter_context(overtaking(order))
        self._open_shop(**given)
        self._configure(**given)
        self.pin(self.amounts == "pinned" and self.output != "hook")
        self.choose_filters(filters)

    def _open_shop(self, paging, watermark, size, apart, cap, skew, newest_first, signed, **_):
        self.server = shop = self.world.transport.add(Shop(self.clock.now))
        self.hook = self.world.transport.add(SampleServer(self.clock.now))
        shop.mirror = self.world.transport.add(Mirror(self.clock.now)).url
        shop.max_limit, shop.skew, shop.latency = cap, skew, 0.8
        shop.token, shop.keep_requests = TOKEN, 0
        shop.newest_first, shop.signs = newest_first, signed
        shop.scrolls = paging == "scroll"
        shop.syncs = watermark == "token"
        shop.ends_with_404 = "404" in paging
        shop.zone = WEST if "zone" in watermark else 0
        if watermark == "windows":
            shop.longest_span = 12 * HOUR
            self.clock.time = EARLIEST + 3 * DAY  # so that a search of all the past is short
        self.revisions, self.ids, self.uncommitted = count(1), count(size + 1), {}
        for id in range(1, size + 1):
            self._commit(id, (size + 1 - id) * (2 * HOUR if shop.longest_span else apart))

    def _configure(self, paging, totals, watermark, signed, tombstones, **_):
        self.paging, self.watermark, self.tombstones = (
            PAGING[paging].get("type"),
            watermark,
            tombstones,
        )
        self.by_time, self.sends_until = (
            watermark not in ("id", "token", "none"),
            watermark == "windows",
        )
        self.resumable = self.paging not in ("offset", "page") and paging != "scroll"
        self.always_repeats = signed or self.output == "hook"
        self.initial, self.in_order = None, not self.server.newest_first
        self.pipeline = pipelines.orders(WATERMARKS[watermark], PAGING[paging], self.output, "p")
        self.input = self.pipeline["input"]
        if not totals:
            self.input["pagination"].pop("totalField", None)
        self.server.counts = totals is not None
        if not self.input["pagination"]:
            del self.input["pagination"]
        if watermark == "if modified":
            self.input["headers"] = {"If-Modified-Since": "{state.lastTimestamp}"}
        if tombstones:
            self.input["deletedField"] = "deleted"
        if self.sends_until:
            self._start_from(self.clock.time - 1.5 * DAY)
        if self.output == "hook":
            self.pipeline["output"] = {"endpoint": "hook", "batchSize": 2}
            self.input["deletions"] = "mark"
        auth = {"type": "bearer", "token": TOKEN}
        self.endpoints = pipelines.shop_endpoint(self.server, auth=auth)
        self.endpoints["hook"] = {"type": "http", "url": self.hook.url}

    def choose_filters(self, filters):
        super().choose_filters(filters)
        self.pipeline["filters"] += [LOOKUP] * self.looks_up

    def pin(self, pinned):
        self.pinned = pinned
        self.pipeline["output"].pop("columns", None)
        self.pipeline["output"] |= {"columns": {"amount": "integer"}} if pinned else {}

    def _start_from(self, seconds):
        self.initial = int(seconds)
        initial = {"initial": moments.rfc3339(moments.at(self.initial))}
        self.input["statePersistence"] = {
            "timestamp": WATERMARKS[self.watermark]["timestamp"] | initial
        }

    # The source

    def records(self):
        return {(id,): it for id, it in self.server.orders.items() if "deleted" not in it}

    def expected(self):
        """A tombstone from before `initial` is as good as no record: no poll asks for it."""
        status = self.input.get("query", {}).get("status")
        return {
            (id,): self._fate(order)
            for id, order in self.server.orders.items()
            if status in (None, order["status"])
            and not ("deleted" in order and self._is_too_old(order))
        }

    def _fate(self, order):
        if self._is_too_old(order):
            return Fate.OPTIONAL
        return Fate.DELETED if "deleted" in order else self.filtered(order)

    def _is_too_old(self, order):
        return self.initial and changed_at(order) <= self._as_read(self.initial)

    def filtered(self, record):
        fate = super().filtered(record)
        return Fate.BAD if self.pinned and "spoilt" in record and fate is not Fate.DROPPED else fate

    def _as_read(self, seconds):
        """With no zone to go by, a time that the user gives is sent as it is."""
        return seconds - WEST * (self.watermark == "unknown zone")

    def changed_between(self, start, end):
        start = self._as_read(start)
        return {name for name, it in self.records().items() if start < changed_at(it) < end - 1}

    def new_name(self, pick):
        id = next(self.ids)
        return (f"x{id}" if pick % 10 == 9 and 1 in self.server.orders else id,)

    def put(self, name, late, silently, **fields):
        [id], shop = name, self.server
        is_new = id not in shop.orders and name not in self.deleted
        was_at = changed_at(shop.orders[id]) if id in shop.orders else 0
        if silently:
            shop.orders[id] = self._revised(shop.orders[id])
        elif is_new and late and self.watermark == "id":  # it has its ID, and shows only later
            self.uncommitted[id] = self.clock.time + late
        else:
            self._commit(id, late, **fields)
        self._excuse(name, late, silently, is_new)
        if was_at and changed_at(now := shop.orders[id]) < was_at and self._is_too_old(now):
            self.oracle.excuse([name], Excuse.MARKED)  # as docs/http-sweeps.md says

    def remove(self, name, late):
        if self.tombstones:
            self.put(name, late, False, deleted=True)
        else:
            self.server.delete(*name)

    def _commit(self, id, age=0, **fields):
        usual = {"status": "paid", "customer": 1 + (id == 3)}
        self.server.add(id, age, **self._revised(usual | fields))

    def _revised(self, order):
        revision = next(self.revisions)
        amount = revision + 0.5 if "spoilt" in order else SPELLINGS[revision % 3](revision)
        seen = "never" if revision % 29 == 0 else f"{1970 + revision}-01-01T01:00:00+01:00"
        order = order | {"detail": {"revision": revision, "seen": seen}}
        return order | {"revision": revision} | ({"amount": amount} if self.amounts else {})

    def _excuse(self, name, late, silently, is_new):
        """Each is a limit in docs/promises.md."""
        oracle, too_late = (
            self.oracle,
            late > LOOKBACK and not silently and self.watermark != "token",
        )
        jumps = not (silently or is_new) and (late or not self.in_order)
        if too_late and self.by_time:  # it may have moved behind a sweep's reader
            oracle.excuse([name], Excuse.MARKED)
        if self.watermark == "none":
            return
        if too_late and self.mid_run and self.paging == "page" and not self._is_last(name):
            oracle.excuse(self.expected(), Excuse.LOST)
        if too_late or (self.watermark == "id" and (jumps or name in self.deleted)):
            oracle.excuse([name], Excuse.LOST)
        elif silently or (self.watermark == "id" and not is_new):
            # The version that was read may have been dropped, or set aside.
            oracle.excuse([name], Excuse.LOST if self.may_withhold else Excuse.STALE)
        elif self.by_time or self.watermark == "token":
            oracle.is_within_reach(name)

    def _is_last(self, name):
        """There it makes up for no delete, as it moves no other record."""
        latest = max(reversed(self.server.orders.values()), key=changed_at, default={})
        return (latest.get("id"),) == name and not self.server.newest_first

    @property
    def may_withhold(self):
        return self.dropping or self.edition or self.amounts or "query" in self.input

    def tick(self):
        for id, due in list(self.uncommitted.items()):
            if due <= self.clock.time:
                self._commit(id)
                del self.uncommitted[id]

    def settle(self):
        if self.watermark == "id":  # a late ID is asked for once the lookback is over
            self.clock.time = max([self.clock.time + LOOKBACK, *self.uncommitted.values()])
        elif self.sends_until:  # the last window ends at the time on our clock
            latest = max(map(changed_at, self.server.orders.values()), default=0)
            self.clock.time = max(self.clock.time, latest + 2)
        self.tick()

    def expire_page_tokens(self):
        self.server.cursor_epoch += 1

    def lie(self, fault, request):
        if fault not in LIES or request.path != "/api/orders":
            return super().lie(fault, request)
        truth = self.server.answer(request)
        return (truth.status == 200 and LIES[fault](self.server, request, truth.body)) or truth

    # The output

    def run_calmly(self, **order):
        super().run_calmly(**order)
        # Even a signed order is a new version only in each window that lists it.
        # A listing that lacks some rows reads the list up to three times before it marks them.
        may_list = self.last_run.kind == "sweep" or self.watermark == "none" or self.may_repeat
        may_list = may_list or self.last_run.marked
        readings = 3 if may_list else 1
        most = 2 * readings * len(self.server.orders)
        assert self.in_tables or self.last_run.written <= most, "orders came twice in one run"

    def stored(self, table):
        if self.output == "hook":
            return [record for request in self.hook.requests for record in request.json]
        return super().stored(table)

    def version_of(self, row):
        amount, revision = row.get("amount"), row.get("revision")
        if self.pinned and (type(amount), amount) != (type(revision), revision):
            return f"of revision {revision}, with the amount {amount!r}"
        looked_up = "tier" in str(row.get("account")) or bool(row.get("account__tier"))
        return super().version_of(row) if looked_up == self.looks_up else "without its lookup"

    def as_verify_sees(self, expected):
        """A URL that differs in each reply differs from the row's, too. So does an integer that
        came to a text column by way of a float one. Both are limits in docs/promises.md."""
        amounts = {self.name_of(row): row.get("amount") for row in self.stored("p")}

        def differs(name):
            amount = self.server.orders[name[0]].get("amount")
            return self.server.signs or (type(amount) is int and amounts.get(name) == f"{amount}.0")

        return {
            name: "differs" if not isinstance(it, Fate) and differs(name) else it
            for name, it in expected.items()
        }
