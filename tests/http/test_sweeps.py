"""A sweep marks what is gone, and nothing that is not."""

import pytest

from headwater import RunFailed
from headwater.demo.server import Response
from headwater.sinks.sql.sink import SqlSink
from headwater.support import moments

from support.pipelines import AFTER_ID, PAGING, SINCE, orders, shop_endpoint

DAY = 86400


def live(sim):
    return sorted(row["id"] for row in sim.rows("orders") if not row["_deleted_at"])


def configure(sim, shop, remember=SINCE, paging="cursor", pipeline=None, **input):
    made = orders(remember, paging, "db", **{"deletions": "mark"} | input)
    sim.configure(shop_endpoint(shop, retries=0), orders=made | (pipeline or {}))


@pytest.mark.parametrize("paging", PAGING)
@pytest.mark.parametrize("remember", [SINCE, AFTER_ID, {"id": {}}], ids=str)
def test_it_writes_what_differs_marks_what_is_gone_and_moves_on(sim, shop, world, paging, remember):
    shop.fill(250)
    configure(sim, shop, remember, paging)
    sim.run()
    shop.delete(7), shop.add(251, age=9000), shop.edit(9, age=9000, status="changed quietly")
    found = sim.load().verify("orders")
    assert (found.missing, found.stale, found.surplus) == (["251"], ["9"], ["7"])
    world.clock.time += 100
    run = sim.run(sweep=True)
    assert (run.written, run.marked, run.warnings) == (2, 1, [])
    assert not sim.load().verify("orders")
    now = moments.rfc3339(moments.at(world.clock.time))
    assert sim.state("orders")["lastTimestamp" if remember is SINCE else "lastID"] in (now, "251")


@pytest.mark.parametrize(
    ("remember", "settings", "marked"),
    [
        (SINCE, {}, [0, 1]),
        (SINCE, {"sweep": "1h"}, [1, 0]),
        (SINCE, {"sweep": "off"}, [0, 0]),
        (SINCE, {"deletions": "ignore"}, [0, 0]),
        ({}, {}, [1, 0]),
        ({"timestamp": {}}, {}, [1, 0]),
        ({}, {"sweep": False}, [0, 0]),
    ],
)
def test_when_it_comes_by_itself(sim, shop, world, remember, settings, marked):
    shop.fill(5)
    configure(sim, shop, remember, **settings)
    sim.run()
    shop.delete(2)
    for wait, count in zip([7200, DAY], marked, strict=True):
        world.clock.time += wait
        assert sim.run().marked == count


def test_a_list_with_no_key_is_polled_and_the_user_is_told(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(key=[]))
    sim.run()
    assert "polled and not swept" in sim.run(sweep=True).warnings[0]
    assert len(sim.lines("orders")) == 5 and "since" in shop.requests[-1].query


@pytest.mark.parametrize("remember", [SINCE, {}], ids=str)
@pytest.mark.parametrize("limit", ["2s", "3s", "5s", "10s"])
def test_one_that_is_stopped_goes_on_and_then_marks(sim, shop, remember, limit):
    shop.fill(1000)
    configure(sim, shop, remember)
    sim.run()
    shop.delete(3), shop.delete(999)
    shop.latency = 1
    configure(sim, shop, remember, pipeline={"timeLimit": limit})
    runs = [sim.run(sweep=bool(remember))]
    while runs[-1].status == "stopped" and len(runs) < 20:
        runs.append(sim.run())
    assert live(sim) == sorted(shop.orders)
    # The load, its look for old records, the sweep and its second reading each began once.
    starts = ({}, {"since": "1970-01-03T00:00:00Z"})
    assert sum(request.query in starts for request in shop.requests) == 3 + bool(remember)


def test_one_that_fails_marks_nothing_and_polls_come_first(sim, shop):
    shop.fill(250)
    configure(sim, shop)
    sim.run()
    shop.delete(3)
    shop.before = lambda request: Response({}, 500) if "cursor" in request.query else None
    sim.failure(sweep=True)
    shop.add(300)
    assert (sim.run().written, len(live(sim))) == (1, 251)


@pytest.mark.parametrize("paging", ["cursor", "offset", "page", "uncounted"])
@pytest.mark.parametrize("by_time", [True, False])
@pytest.mark.parametrize("restless", [False, True])
def test_a_record_that_jumps_behind_the_reader_is_not_marked(
    sim, api, world, paging, by_time, restless
):
    times = {id: world.clock.time - DAY + id for id in range(1, 41)}

    def answer(request):
        if api.edits and (restless or len(api.requests) == 2):
            times[min(times, key=times.get)] = world.clock.time + len(api.requests) / 1000
        since = moments.parse(request.query.get("since", "2000-01-01")).timestamp()
        below = float(request.query.get("cursor", "inf"))
        ids = sorted((id for id in times if since <= times[id] < below), key=times.get)[::-1]
        at = int(request.query.get("offset") or (int(request.query.get("page", 1)) - 1) * 10)
        page = ids[at : at + 10]
        meta = {"total": len(ids)} if paging != "uncounted" else {}
        if paging == "cursor":
            meta = {"next": str(times[page[-1]]) if ids[10:] else None}
        return {"data": [{"id": id, "at": times[id]} for id in page], "meta": meta}

    pages = PAGING.get(paging, {"type": "offset", "param": "offset"})
    remember = SINCE if by_time else {}
    api.serve(answer, "db", pagination=pages, statePersistence=remember, deletions="mark")
    api.edits = False
    sim.run()
    del times[35]
    api.edits, api.requests[:] = True, []
    sim.run(sweep=True)
    assert set(api.live()) >= set(times)
    assert restless or api.live() == sorted(times)


def test_a_child_that_jumps_behind_a_sweep_is_not_marked(sim, api):
    order, edited = list(range(30, 0, -1)), []

    def answer(request):
        if "notes" not in request.path:
            return {"data": [{"id": 1}], "meta": {"next": None}}
        if "cursor" in request.query and edited:
            order.insert(0, order.pop(order.index(edited.pop())))
        at = order.index(int(request.query["cursor"])) + 1 if "cursor" in request.query else 0
        page = order[at : at + 10]
        more = str(page[-1]) if order[at + 10 :] else None
        return {"data": [{"id": id} for id in page], "meta": {"next": more}}

    notes = {"path": "/{t.id}/notes", "dataField": "data", "key": "id"}
    api.serve(answer, "db", children={"notes": notes | {"pagination": PAGING["cursor"]}})
    sim.run()
    edited.append(2)
    order.remove(17)
    sim.run(sweep=True)
    assert [row["id"] for row in sim.rows("notes") if row["_deleted_at"]] == [17]


def ago(world, days):
    return moments.rfc3339(moments.at(world.clock.time - days * DAY))


@pytest.mark.parametrize("kind", ["sent", "field", "id", "local id", "windows"])
@pytest.mark.parametrize("how", ["moved", "moved and reset", "added"])
def test_rows_older_than_initial_are_not_marked(sim, api, world, kind, how):
    records = {id: {"id": id, "at": ago(world, 100.5 - id)} for id in range(1, 101)}

    def answer(request):
        since, until = request.query.get("since", ""), request.query.get("until", "3000")
        after = int(request.query.get("after", 0))
        found = [it for it in records.values() if since <= it["at"] < until and it["id"] > after]
        return {"data": found}

    def starting_after(id):
        window = {"untilParam": "until", "window": "1000d"}
        initial = {"initial": id if "id" in kind else ago(world, 100 - id)}
        settings = {
            "sent": {"queryParam": "since"},
            "field": {"field": "at"},
            "id": {"queryParam": "after"},
            "local id": {},
            "windows": {"queryParam": "since"} | window,
        }[kind]
        remember = {"id" if "id" in kind else "timestamp": settings | initial}
        unpaged = {"pagination": {"type": "none"}, "deletions": "mark"}
        api.serve(answer, "db", statePersistence=remember if id else {}, **unpaged)

    starting_after(0 if how == "added" else 20)
    sim.run()
    loaded = api.live()
    assert loaded == list(range(1 if how == "added" else 21, 101))
    starting_after(95)
    if how == "moved and reset":
        sim.load().state.reset("t")
        sim.run()
    assert not sim.load().verify("t")
    del records[98]
    for marked in (1, 0):
        assert sim.run(sweep=True).marked == marked
        assert api.live() == [id for id in loaded if id != 98]


def test_a_load_that_goes_on_under_a_later_initial_keeps_its_older_rows(sim, shop, world):
    for id in range(1, 9):
        shop.add(id, age=(30 - id) * DAY)
    shop.latency, shop.max_limit = 1, 2

    def starting(days, **pipeline):
        window = {"untilParam": "until", "window": "1000d", "initial": ago(world, days)}
        configure(sim, shop, {"timestamp": SINCE["timestamp"] | window}, pipeline=pipeline)

    starting(40, timeLimit="2s")
    assert sim.run(sweep=True).status == "stopped"
    loaded = live(sim)
    starting(10)
    assert sim.run().status == "succeeded"
    assert sim.run(sweep=True).marked == 0 and live(sim) == loaded != []


def test_a_sweep_asks_before_initial_only_while_it_must(sim, shop, world):
    shop.fill(5), shop.add(6, age=30 * DAY)
    initial = ago(world, 10)
    configure(sim, shop, {"timestamp": SINCE["timestamp"] | {"initial": initial}})
    sim.run()

    def earliest_asked_after_deleting(id):
        shop.delete(id), shop.requests.clear()
        assert sim.run(sweep=True).marked == 1
        return min(request.query["since"] for request in shop.requests)

    assert earliest_asked_after_deleting(1) == initial
    sim.load().state.reset("orders")
    shop.delete(2)
    sim.sql("UPDATE _headwater_tables SET checkpoint = 'of a backup'")
    assert sim.run().marked == 1 and shop.requests[-2].query["since"] < "1971"
    assert earliest_asked_after_deleting(3) == initial
    assert live(sim) == [4, 5]


def test_the_status_of_end_on_for_the_time_before_initial_marks_nothing(sim, shop, world):
    shop.fill(5), shop.add(6, age=30 * DAY)
    paging = PAGING["offset"] | {"endOn": 404}
    configure(sim, shop, paging=paging)
    sim.run()
    initial = ago(world, 10)
    configure(sim, shop, {"timestamp": SINCE["timestamp"] | {"initial": initial}}, paging)
    shop.before = lambda it: Response({}, 404) if it.query["since"] < initial else None
    shop.delete(1)
    run = sim.run(sweep=True)
    assert run.marked == 0 and "was answered with the `endOn` status" in str(run.warnings)
    shop.before = lambda _: None
    assert sim.run(sweep=True).marked == 1 and live(sim) == [2, 3, 4, 5, 6]


def test_an_api_that_refuses_to_look_before_initial_gets_no_marks(sim, shop, world):
    shop.fill(5), shop.add(6, age=30 * DAY)
    configure(sim, shop)
    sim.run()
    configure(sim, shop, {"timestamp": SINCE["timestamp"] | {"initial": ago(world, 10)}})
    shop.before = lambda request: (
        Response({}, 400) if request.query["since"] < ago(world, 20) else None
    )
    assert "to a request for older records" in sim.run(sweep=True).warnings[0]
    assert len(live(sim)) == 6


@pytest.mark.parametrize("flag", [True, "true", 1, "2027-01-01T00:00:00Z"])
@pytest.mark.parametrize("output", ["db", "lake"])
def test_the_apis_own_tombstone_is_a_mark_once(sim, api, flag, output):
    kept = [False, None, 0, "no", "", "0001-01-01T00:00:00Z"]
    records = [{"id": id, "name": "kept", "gone": it} for id, it in enumerate([False, *kept])]
    api.serve({"data": records}, output, deletedField="gone")
    sim.run()
    records[0] = {"id": 0, "gone": flag}
    assert [sim.run().marked for _ in range(2)] == [1, 0]
    delivered = sim.rows("t") if output == "db" else sim.lines("t")
    marks = [(it["id"], it["_deleted_reason"]) for it in delivered if it.get("_deleted_at")]
    assert marks == [(0, "gone")]


def test_a_repair_mends_what_a_stopped_sweep_is_past(sim, shop):
    shop.fill(500)
    configure(sim, shop)
    sim.run()
    shop.latency = 1
    configure(sim, shop, pipeline={"timeLimit": "2s"})
    assert sim.run(sweep=True).status == "stopped"
    configure(sim, shop)
    sim.sql("UPDATE orders SET status = 'edited' WHERE id = 1")
    assert sim.load().repair("orders").stale == ["1"]
    assert not sim.load().verify("orders")


def test_a_list_that_was_wrongly_empty_once_costs_no_row_from_before_initial(sim, shop):
    shop.fill(30)
    configure(sim, shop)
    sim.run()
    configure(
        sim, shop, {"timestamp": SINCE["timestamp"] | {"initial": shop.orders[6]["updated_at"]}}
    )
    shop.before = lambda _: Response({"data": []})
    assert "too many to take on trust" in sim.failure(sweep=True)
    shop.before = lambda _: None
    assert not sim.run(sweep=True).marked


def test_a_table_that_began_empty_types_its_key_so_that_any_row_can_be_marked(sim, shop):
    configure(sim, shop)
    sim.run()
    shop.add(1)
    sim.run()
    sim.sql("INSERT INTO orders (id) VALUES ('7')")  # as an import from CSV would
    assert sim.run(sweep=True).marked == 1 and live(sim) == [1]


def test_rows_from_just_before_a_recent_initial_are_not_marked(sim, shop, world):
    shop.max_limit = 1
    for age in (200, 190, 20, 10):
        shop.add(age=age)
    configure(sim, shop)
    sim.run()
    initial = {"initial": moments.rfc3339(moments.at(world.clock.time - 60))}
    configure(sim, shop, {"timestamp": SINCE["timestamp"] | initial})
    for _ in range(2):
        assert not sim.run(sweep=True).marked
        world.clock.time += DAY


def test_a_row_from_before_initial_is_not_marked_if_it_is_edited_while_sought(sim, shop, world):
    shop.fill(10)
    shop.max_limit, shop.newest_first = 2, True
    configure(sim, shop)
    sim.run()
    initial = {"initial": shop.orders[9]["updated_at"]}
    configure(sim, shop, {"timestamp": SINCE["timestamp"] | initial})

    def edit_while_sought(request):
        if "cursor" in request.query and request.query["since"] < "2000":
            shop.edit(1)

    shop.before = edit_while_sought
    assert not sim.run(sweep=True).marked and live(sim) == sorted(shop.orders)


def test_a_poll_revives_a_marked_row_that_is_back_as_it_was(sim, api):
    rows = [{"id": 1}, {"id": 2}]
    api.serve(lambda _: {"data": rows}, "db", statePersistence=SINCE)
    sim.run()
    hidden = rows.pop()
    assert sim.run(sweep=True).marked == 1
    rows.append(hidden)
    sim.run()
    assert api.live() == [1, 2]


@pytest.mark.parametrize("strategy", ["max", "last"])
@pytest.mark.parametrize("deleted", [[], [3, 14], [25]])
def test_a_sweep_reads_on_where_the_id_watermark_is_the_only_paging(sim, api, strategy, deleted):
    ids = list(range(1, 26))

    def answer(request):
        later = [id for id in ids if id > int(request.query.get("after", 0))]
        return {"data": [{"id": id} for id in later[:10]]}

    remember = {"id": {"idField": "id", "queryParam": "after", "strategy": strategy}}
    api.serve(answer, "db", statePersistence=remember, deletions="mark")
    assert [sim.run().written for _ in range(3)] == [10, 10, 5]
    ids = [id for id in ids if id not in deleted]
    assert sim.load().verify("t").surplus == list(map(str, deleted))
    assert sim.run(sweep=True).marked == len(deleted) and api.live() == ids
    sim.load().state.reset("t")
    assert sim.run().marked == 0 and api.live() == ids


@pytest.mark.parametrize("deleted", [3, 50, 100])
def test_a_sweep_that_is_paged_by_the_id_watermark_goes_on_after_a_stop(sim, api, world, deleted):
    ids = list(range(1, 101))

    def answer(request):
        world.clock.time += 1
        later = [id for id in ids if id > int(request.query.get("after", 0))]
        return {"data": [{"id": id} for id in later[:10]]}

    remember = {"id": {"idField": "id", "queryParam": "after"}}
    api.serve(answer, "db", pipeline={"timeLimit": "3s"}, statePersistence=remember)
    assert sum(sim.run().written for _ in range(10)) == 100
    ids.remove(deleted), ids.append(101)
    runs = [sim.run(sweep=True)]
    while runs[-1].status == "stopped" and len(runs) < 10:
        runs.append(sim.run())
    assert len(runs) > 2 and api.live() == ids and sim.state("t")["lastID"] == "101"


@pytest.mark.parametrize("remember", [{}, AFTER_ID, SINCE], ids=str)
@pytest.mark.parametrize("dropped", [0, 20])
def test_a_record_that_is_read_twice_before_marking_counts_once(sim, shop, remember, dropped):
    shop.fill(250)
    filters = [{"type": "condition", "expression": f"record.id > {dropped}"}][:dropped]
    configure(sim, shop, remember, pipeline={"filters": filters})
    sim.run()
    shop.delete(27), shop.edit(29, status="changed"), shop.add(251)
    run = sim.run(sweep=True)
    assert (run.read, run.written, run.dropped, run.marked) == (250, 2, dropped, 1)


def test_the_status_of_end_on_is_no_list_of_parents_for_a_new_child(sim, api):
    def answer(request):
        if request.path != "/items":
            return {"data": [{"id": 1}]}
        items = [] if "since" in request.query else [{"id": n, "slug": n} for n in (1, 2)]
        return {"data": items[int(request.query["offset"]) :]}

    paging = {"type": "offset", "param": "offset", "endOn": 404}
    api.serve(answer, pagination=paging, statePersistence=SINCE)
    sim.run()
    parts = {"path": "/items/{t.slug}/parts", "dataField": "data", "key": "id"}
    api.serve(answer, pagination=paging, statePersistence=SINCE, children={"parts": parts})
    api.before = lambda it: None if "since" in it.query else Response({}, 404)
    assert "was answered with the `endOn` status" in str(sim.run().warnings)
    api.before = lambda _: None
    sim.run()
    assert len(sim.lines("parts")) == 2


@pytest.mark.parametrize(
    "output", [{"type": "duckdb", "path": "t.duckdb"}, {"type": "delta", "path": "t"}], ids=str
)
def test_it_mends_integers_that_came_to_a_text_column_by_way_of_floats(sim, shop, output):
    sim.configure(shop_endpoint(shop) | {"out": output}, orders=orders(SINCE, "cursor", "out"))
    for id, amount in enumerate([3, 2.5, "many"], 1):
        shop.add(id, amount=amount)
        sim.run()
    assert sim.load().verify("orders").stale == ["1"]
    assert sim.run(sweep=True).written == 1
    assert not sim.load().verify("orders")


@pytest.mark.parametrize("behind", [0, 3600])
def test_a_poll_that_dies_after_writing_a_record_from_before_initial_costs_no_row(
    sim, shop, world, monkeypatch, behind
):
    initial = {"initial": moments.rfc3339(moments.at(world.clock.time - 60))}
    shop.add(1, age=10)
    configure(sim, shop, {"timestamp": SINCE["timestamp"] | initial})
    sim.run()
    shop.skew = -behind
    shop.add(2, age=200)
    write = SqlSink.write
    with monkeypatch.context() as patch:
        patch.setattr(SqlSink, "write", lambda sink, rows: (write(sink, rows), sink.flush(), 1 / 0))
        with pytest.raises(RunFailed):
            sim.run()
    assert live(sim) == [1, 2]
    assert not sim.run(sweep=True).marked
