"""Pages that are fetched at once lose and repeat nothing, whenever the list shifts."""

import threading
from concurrent.futures import Future
from functools import partial
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from headwater.demo.server import Response, SampleServer
from headwater.sources.http.paging import prefetch
from headwater.support import moments
from headwater.support.threads import Pool, in_thread

from support.pipelines import AFTER_ID, SINCE
from support.world import FakeClock

OFFSET = {"type": "offset", "param": "offset"}
PAGE = {"type": "page", "param": "page", "firstPage": 1}
TOTAL = {"totalField": "total"}
DATED = {"timestamp": {"queryParam": "since", "field": "at"}}


class AnyOrder(Pool):
    """Has the requests that may be under way answered in an order that `rng` draws."""

    def __init__(self, rng, options):
        super().__init__(options.width, None)
        self.rng = rng

    def _start_workers(self):
        pass

    def result(self, future):
        while not future.done() or (self._waiting and self.rng.random() < 0.5):
            ready = [job for job in self._waiting if all(it.done() for it in job.after)]
            self._waiting.remove(job := self.rng.choice(ready[: self.width]))
            self._do(job)
        return future.result()


class Shelf:
    """A list in the order of `rank`. An edit takes a record to where a new one would go."""

    def __init__(self, clock, size, cap, rng=None, order="oldest first", signed=False):
        self.clock, self.cap, self.rng, self.order, self.signed = clock, cap, rng, order, signed
        self.rows = {id: {"id": id, "rank": id, "at": clock.time - 9000} for id in range(size)}
        self.serial, self.said_total, self.counts = count(size), None, True

    def put(self, id=None, rank=None):
        serial = next(self.serial)
        if rank is None:
            anywhere = self.rng.uniform(0, len(self.rows))
            rank = {"oldest first": serial, "newest first": -serial}.get(self.order, anywhere)
        id = serial if id is None else id
        self.rows[id] = {"id": id, "rank": rank, "at": self.clock.time}

    def change(self, kind):
        some = self.rng.choice(list(self.rows))
        if kind == "edit":
            self.put(some)
        if kind in ("delete", "swap"):
            del self.rows[some]
        if kind in ("add", "swap"):
            self.put()

    def answer(self, request):
        since = moments.parse(request.query.get("since", "2000-01-01")).timestamp()
        rows = sorted(
            (it for it in self.rows.values() if it["at"] >= since), key=lambda it: it["rank"]
        )
        start = int(
            request.query.get("offset") or (int(request.query.get("page", 1)) - 1) * self.cap
        )
        signature = {"url": next(self.serial)} if self.signed else {}
        total = len(rows) if "since" in request.query else self.said_total or len(rows)
        data = [it | signature for it in rows[start : start + self.cap]]
        return {"data": data} | ({"total": total} if self.counts else {})


def shifting(api, changes):
    """`changes` has what happens just before a request, by that request's number."""
    api.requests.clear()

    def before(_):
        for change in changes.pop(len(api.requests), ()):
            change()

    api.before = before


def drawn(world, monkeypatch, seed):
    rng = Random(seed)
    monkeypatch.setattr(prefetch, "_pool_for", partial(AnyOrder, rng))
    monkeypatch.setattr(prefetch, "LONGEST_STRETCH", rng.choice([5, 40]))
    cap, pages = rng.choice([1, 2, 5]), rng.randint(7, 24)
    order = rng.choice(["oldest first", "newest first", "by name", "by name"])
    shelf = Shelf(world.clock, cap * pages - rng.randrange(cap), cap, rng, order)
    changes = {}
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice(["add", "edit", "delete", "swap", "swap"])
        changes.setdefault(rng.randint(2, pages + 6), []).append(partial(shelf.change, kind))
    settings = {
        "pagination": rng.choice([OFFSET, PAGE, PAGE]) | rng.choice([{}, TOTAL, TOTAL]),
        "endpoint": {"concurrency": rng.choice([1, 2, 4, 8, 8])},
        "statePersistence": SINCE,
    }
    if "totalField" not in settings["pagination"]:
        shelf.counts = rng.random() < 0.25
        settings["statePersistence"] = rng.choice([SINCE, DATED, DATED])
    return shelf, changes, settings


@pytest.mark.parametrize("seed", [*range(80), 88, 212, 840])
def test_no_record_is_lost_or_repeated(sim, api, world, monkeypatch, seed):
    shelf, changes, settings = drawn(world, monkeypatch, seed)
    api.serve(shelf.answer, key="id" if seed % 4 else [], **settings)
    at_first = list(shelf.rows.values())
    shifting(api, changes)
    warnings = sim.run().warnings
    untouched = [it for it in at_first if it in shelf.rows.values()]
    assert warnings or not [it for it in untouched if it not in sim.lines("t")]
    changes.clear()
    assert not sim.run().warnings
    lines = sim.lines("t")
    assert not [it for it in shelf.rows.values() if it not in lines]
    assert len({str(it) for it in lines}) == len(lines)


@pytest.mark.parametrize("moment", range(2, 26))
@pytest.mark.parametrize(
    ("counts", "remember"), [(True, SINCE), (False, SINCE), (False, DATED)], ids=str
)
def test_a_record_that_comes_and_goes_hides_none(sim, api, world, moment, counts, remember):
    assert not hidden_by_a_visitor(sim, api, world, moment, counts, remember)


@pytest.mark.parametrize("moment", range(2, 26))
@pytest.mark.parametrize("remember", [SINCE, DATED], ids=str)
@pytest.mark.parametrize("total", [50, 52])
def test_a_capped_or_estimated_total_proves_nothing(sim, api, world, moment, remember, total):
    """One that is too high fails the run, as a sign of more."""
    assert not hidden_by_a_visitor(sim, api, world, moment, True, remember, total)


def hidden_by_a_visitor(sim, api, world, moment, counts, remember, total=None):
    shelf = Shelf(world.clock, 60, 5)
    shelf.counts, shelf.said_total = counts, total
    api.serve(shelf.answer, pagination=PAGE, statePersistence=remember)
    comes, goes = lambda: shelf.put(99, rank=22.5), lambda: shelf.rows.pop(99)
    shifting(api, {moment: [comes], moment + 3: [goes]})
    assert not sim.run().warnings
    return set(range(60)) - set(sim.ids("t"))


@pytest.mark.parametrize("seed", range(1000, 1040))
def test_a_sweep_marks_no_live_record(sim, api, world, monkeypatch, seed):
    shelf, changes, settings = drawn(world, monkeypatch, seed)
    api.serve(shelf.answer, "db", deletions="mark", **settings)
    sim.run()
    at_first = set(shelf.rows)
    shifting(api, changes)
    sim.run(sweep=True)
    assert set(api.live()) >= at_first & set(shelf.rows)


@pytest.mark.parametrize("remember", [SINCE, AFTER_ID], ids=str)
@pytest.mark.parametrize("moment", range(2, 16))
def test_a_delete_and_an_insert_that_cancel_out_hide_nothing(sim, api, world, remember, moment):
    shelf = Shelf(world.clock, 60, 5)
    api.serve(shelf.answer, pagination=PAGE | TOTAL, statePersistence=remember)
    shifting(api, {moment: [lambda: shelf.rows.pop(1), lambda: shelf.put(rank=52.5)]})
    assert not sim.run().warnings
    assert set(sim.ids("t")) >= set(range(2, 60))


@pytest.mark.parametrize("moment", range(2, 16))
def test_nor_do_they_on_a_first_load_from_a_server_whose_clock_is_behind(sim, api, world, moment):
    shelf, api.skew = Shelf(SimpleNamespace(time=world.clock.time - 3600), 60, 5), -3600
    api.serve(shelf.answer, pagination=PAGE | TOTAL, statePersistence=SINCE)
    shifting(api, {moment: [lambda: shelf.rows.pop(1), lambda: shelf.put(rank=52.5)]})
    assert not sim.run().warnings
    assert set(sim.ids("t")) >= set(range(2, 60))


@pytest.mark.parametrize("key", ["id", []])
@pytest.mark.parametrize("moment", range(2, 16))
def test_with_no_watermark_what_slips_past_one_run_is_not_new_to_the_next(
    sim, api, world, moment, key
):
    shelf = Shelf(world.clock, 60, 5)
    api.serve(shelf.answer, key=key, pagination=PAGE | TOTAL)
    for changes in [{}, {moment: [lambda: shelf.rows.pop(1), lambda: shelf.put(rank=52.5)]}, {}]:
        shifting(api, changes)
        sim.run()
        world.clock.time += 3600
    assert sorted(it["id"] for it in sim.lines("t") if "_deleted_at" not in it) == list(range(61))


def test_a_passing_fault_at_an_anchor_costs_one_request(sim, api, world):
    shelf, faults = Shelf(world.clock, 500, 5), {"56": Response({}, 502)}
    api.serve(
        shelf.answer, endpoint={"retries": 1}, pagination=PAGE | TOTAL, statePersistence=SINCE
    )
    api.before = lambda request: faults.pop(request.query["page"], None)
    assert sim.run().requests <= 111 and not faults


@pytest.mark.parametrize("size", [10, 11, 12])
@pytest.mark.parametrize("moment", range(2, 8))
@pytest.mark.parametrize("paging", [OFFSET, PAGE], ids=str)
def test_a_last_page_that_is_pushed_on_is_no_lack_of_progress(
    sim, api, world, paging, moment, size
):
    shelf = Shelf(world.clock, size, 5)
    api.serve(shelf.answer, endpoint={"concurrency": 1}, pagination=paging, statePersistence=SINCE)
    shifting(api, {moment: [lambda: shelf.put(rank=-1)]})
    sim.run()
    assert set(sim.ids("t")) >= set(range(size))


@pytest.mark.parametrize("moment", range(2, 20))
def test_a_total_that_is_cached_hides_no_delete(sim, api, world, monkeypatch, moment):
    monkeypatch.setattr(prefetch, "LONGEST_STRETCH", 5)
    shelf = Shelf(world.clock, 60, 5)
    shelf.said_total = 60
    api.serve(shelf.answer, pagination=PAGE | TOTAL, statePersistence=SINCE)
    shifting(api, {moment: [lambda: shelf.rows.pop(1)]})
    sim.run()
    assert set(sim.ids("t")) >= set(range(2, 60))


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize(
    ("paging", "remember", "most"),
    [
        (PAGE | TOTAL, SINCE, 111),
        (PAGE | TOTAL, {}, 110),
        (OFFSET | TOTAL, SINCE, 110),
        (OFFSET, SINCE, 112),
        (PAGE, SINCE, 113),  # its replies have a total all the same
    ],
    ids=str,
)
def test_what_100_pages_cost(sim, api, world, paging, remember, most, signed, concurrency):
    shelf = Shelf(world.clock, 2000, 20, signed=signed)
    endpoint = {"concurrency": concurrency}
    api.serve(shelf.answer, endpoint=endpoint, pagination=paging, statePersistence=remember)
    run = sim.run()
    assert [it["id"] for it in sim.lines("t")] == list(range(2000))
    assert run.requests <= most and not run.warnings
    assert not remember or sim.run().requests == 1


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize(
    ("remember", "pages", "most"),
    [(DATED, 100, 225), (DATED, 400, 875), ({}, 100, 225), (SINCE, 100, 225)],
    ids=str,
)
def test_what_pages_with_no_total_cost(sim, api, world, remember, pages, most, concurrency):
    shelf = Shelf(world.clock, pages * 5, 5)
    shelf.counts, endpoint = False, {"concurrency": concurrency}
    api.serve(shelf.answer, endpoint=endpoint, pagination=PAGE, statePersistence=remember)
    run = sim.run()
    assert sim.ids("t") == list(range(pages * 5))
    assert run.requests <= most and not run.warnings
    assert not remember or sim.run().requests == 1


@pytest.mark.parametrize("past_the_end", [403, 500, "the last page", "the first page"])
@pytest.mark.parametrize("pages", [3, 8, 41, 70])
def test_looking_for_the_end_bears_whatever_lies_past_it(sim, api, world, past_the_end, pages):
    shelf = Shelf(world.clock, pages * 5, 5)

    def answer(request):
        if (page := int(request.query["page"])) > pages:
            if isinstance(past_the_end, int):
                return Response({}, past_the_end)
            page = pages if past_the_end == "the last page" else 1
        return {"data": list(shelf.rows.values())[page * 5 - 5 : page * 5], "more": page < pages}

    api.serve(answer, endpoint={"retries": 3}, pagination=PAGE | {"hasMoreField": "more"})
    assert not sim.run().warnings
    assert sim.ids("t") == list(range(pages * 5))


def test_an_empty_first_page_may_have_a_total_that_counts_hidden_records(sim, api, world):
    shelf = Shelf(world.clock, 60, 5)

    def answer(request):
        body, page = shelf.answer(request), int(request.query["page"])
        return body | {"more": page < 12} | ({"data": []} if page == 1 else {})

    api.serve(answer, pagination=PAGE | {"hasMoreField": "more", "totalField": False})
    sim.run()
    assert sim.ids("t") == list(range(5, 60))


@pytest.mark.parametrize("total", [5, 33, 10**6])
def test_a_wrong_total_that_the_config_does_not_name_cuts_nothing_short(sim, api, world, total):
    shelf = Shelf(world.clock, 300, 5)
    api.serve(
        lambda it: (body := shelf.answer(it)) | {"total": total if body["data"] else 0},
        pagination=PAGE | ({"totalField": False} if total > 300 else {}),
        statePersistence=SINCE,
    )
    assert not sim.run().warnings
    assert sim.ids("t") == list(range(300))


@pytest.mark.parametrize("paging", [OFFSET, PAGE, PAGE | TOTAL, PAGE | {"endOn": 404}], ids=str)
@pytest.mark.parametrize("pages", [2, 9, 30])
def test_little_is_asked_past_the_end(sim, api, world, monkeypatch, paging, pages):
    monkeypatch.setattr(prefetch, "_pool_for", partial(AnyOrder, Random(pages)))
    shelf, past = Shelf(world.clock, pages * 5, 5), []
    shelf.counts = "totalField" in paging

    def answer(request):
        if (body := shelf.answer(request))["data"]:
            return body
        past.append(request)
        return Response(body, paging.get("endOn", 200))

    api.serve(answer, pagination=paging)
    assert sim.run().written == pages * 5
    assert len(past) <= min(pages // 2 + 1, 9)


@pytest.mark.parametrize("paging", [OFFSET | TOTAL, PAGE | TOTAL, PAGE], ids=str)
@pytest.mark.parametrize("status", [429, 403])
def test_a_page_that_is_throttled_comes_later_and_a_refused_one_fails(
    sim, api, world, paging, status
):
    api.serve(
        Shelf(world.clock, 150, 5).answer,
        pagination=paging,
        statePersistence=SINCE,
        endpoint={"retries": 2},
    )
    trouble = Response({}, status, {"Retry-After": "2"} if status == 429 else {})
    api.before = lambda _: trouble if len(api.requests) == 15 else None
    if status == 403:
        assert "403" in sim.failure() and not sim.state("t").get("lastTimestamp")
    sim.run()
    assert sim.ids("t") == list(range(150))


@pytest.mark.parametrize("paging", [OFFSET | TOTAL, PAGE | TOTAL], ids=str)
def test_real_threads_fill_every_connection(project, paging):
    """The server holds back four pages until all of them have been asked for.

    They are neighbours, since only those are sure to be within what is fetched ahead.
    """
    held = {"offset": {"32", "36", "40", "44"}, "page": {"9", "10", "11", "12"}}[paging["param"]]
    shelf, together = Shelf(FakeClock(), 200, 5), threading.Barrier(4, timeout=30)

    class Api(SampleServer):
        def handle(self, request):
            if request.query[paging["param"]] in held:
                released.append(together.wait())
            return Response(shelf.answer(request))

    released = []
    with Api() as api:
        input = {"endpoint": "api", "dataField": "data", "key": "id", "pagination": paging}
        project.configure(
            {"api": {"type": "http", "url": api.url, "concurrency": 4, "retries": 0}},
            t={"input": input, "output": {"endpoint": "lake", "table": "t"}},
        )
        project.run()
    assert [it["id"] for it in project.lines("t")] == list(range(200))
    assert len(released) == 4


def test_a_pool_starts_no_more_than_its_width_and_keeps_the_order_that_it_is_given():
    started, go = [], Future()
    pool = Pool(3, lambda work: started.append(work) or in_thread(work))
    first = [pool.submit(partial(go.result, 30)) for _ in range(10)]
    last = pool.submit(lambda: all(it.done() for it in first), first)
    assert len(started) == 3
    go.set_result(None)
    assert pool.result(last)


def test_a_pool_of_one_runs_its_waiting_jobs_in_order_on_one_other_thread():
    pool, go, ran = Pool(1, in_thread), Future(), []
    pool.submit(partial(go.result, 30))
    jobs = [pool.submit(lambda n=n: ran.append((n, threading.current_thread()))) for n in range(4)]
    go.set_result(None)
    jobs[-1].result(30)
    numbers, threads = zip(*ran, strict=True)
    assert numbers == (0, 1, 2, 3)
    assert len(set(threads)) == 1 and threading.current_thread() not in threads


def test_parents_that_are_read_at_once_start_no_threads_for_their_pages(
    sim, api, world, monkeypatch
):
    pools, shelf, real = [], Shelf(world.clock, 50, 5), prefetch._pool_for
    monkeypatch.setattr(prefetch, "_pool_for", lambda it: pools.append(real(it)) or pools[-1])
    parts = {"path": "/{t.id}/parts", "dataField": "data", "key": "id", "pagination": PAGE | TOTAL}
    api.serve(
        lambda it: shelf.answer(it) if "parts" in it.path else {"data": [{"id": 1}, {"id": 2}]},
        children={"parts": parts},
    )
    sim.run()
    assert [(pool.width, pool._spawn) for pool in pools] == [(1, None)] * 2
    assert len(sim.lines("parts")) == 100
