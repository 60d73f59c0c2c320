"""A list inside each record becomes a table, and children can be read for only some parents."""

import pytest

from headwater.demo.server import Response
from headwater.errors import ConfigError

from support.pipelines import SINCE

LINES = {"lines": {"field": "lines", "key": "sku"}}


def order(id, skus, **more):
    return {"id": id, "lines": [{"sku": sku} for sku in skus]} | more


def live(sim, table, *columns):
    return sorted(tuple(map(it.get, columns)) for it in sim.rows(table) if not it["_deleted_at"])


def latest_lines(sim, table, *key):
    latest = {tuple(map(it.get, key)): it for it in sim.lines(table)}
    return sorted(key for key, line in latest.items() if "_deleted_at" not in line)


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("deletions", ["mark", "ignore"])
def test_each_version_of_a_parent_replaces_its_rows(sim, api, output, deletions):
    orders = [order(1, "AB"), order(2, "AB"), order(3, "C")]
    rows_of = live if output == "db" else latest_lines
    settings = {"children": LINES, "statePersistence": SINCE, "deletions": deletions}
    api.serve(lambda _: {"data": orders}, output, **settings)
    assert sim.run().requests == 1
    orders[:] = [order(2, "BD"), {"id": 3}]
    assert sim.run().marked == 2
    assert rows_of(sim, "lines", "_t_id", "sku") == [(1, "A"), (1, "B"), (2, "B"), (2, "D")]
    assert all("lines" not in it for it in (sim.rows if output == "db" else sim.lines)("t"))


def test_plain_values_and_items_with_no_key_go_by_their_place(sim, api):
    record = {"id": 1, "data": {"tags": ["x", None, {"value": "z"}], "one": {"a": 1}, "rest": 7}}
    children = {"tags": {"field": "data.tags"}, "one": {"field": "data.one"}}
    api.serve({"data": [record]}, "db", children=children)
    sim.run()
    assert live(sim, "tags", "_index", "value") == [(0, "x"), (1, None), (2, "z")]
    assert live(sim, "one", "_index", "a") == [(0, 1)]
    assert sim.rows("t")[0]["data"] == '{"rest":7}'


def test_a_sweep_and_verify_see_rows_that_were_changed_by_hand(sim, api):
    orders = [order(1, "AB"), order(2, "AB"), order(3, "A")]
    api.serve(lambda _: {"data": orders}, "db", children=LINES, statePersistence=SINCE)
    sim.run()
    sim.script(
        "INSERT INTO lines (_t_id, sku) VALUES (1, 'stray'), (9, 'orphan');"
        "DELETE FROM lines WHERE _t_id = 2 AND sku = 'A'"
    )
    found = sim.load().verify("t")
    assert (found.missing, sorted(found.surplus)) == (
        ["lines 2/A"],
        ["lines 1/stray", "lines 9/orphan"],
    )
    orders.pop()
    run = sim.run(sweep=True)
    assert (run.written, run.marked) == (1, 4)
    assert not sim.load().verify("t") and sim.load().health("t").well


def test_a_child_that_is_added_or_emptied_is_filled_from_the_whole_list(sim, api):
    answer = lambda r: {"data": [] if "since" in r.query else [order(1, "AB")]}  # noqa: E731
    api.serve(answer, "db", statePersistence=SINCE)
    sim.run()
    api.serve(answer, "db", statePersistence=SINCE, children=LINES)
    sim.run()
    assert len(sim.rows("lines")) == 2 and sim.rows("t")[0]["lines"] is None
    sim.sql("DELETE FROM lines")
    assert sim.run().tables == {"t": 0, "lines": 2}


def test_a_child_from_a_field_has_children_of_both_kinds(sim, api):
    runs = [{"id": 1, "metrics": [{"key": "loss", "units": ["s"]}, {"key": "f1"}]}]

    def answer(request):
        return {"data": [{"step": 0}, {"step": 1}] if request.query else runs}

    history = {"path": "/history", "dataField": "data", "key": "step"}
    history["query"] = {"run": "{t.id}", "metric": "{metrics.key}"}
    below = {"history": history, "units": {"field": "units"}}
    children = {"metrics": {"field": "metrics", "key": "key", "children": below}}
    api.serve(answer, "db", children=children, deletions="mark")
    sim.run()
    assert len(live(sim, "history", "step")) == 4 and live(sim, "units", "value") == [("s",)]
    runs[0]["metrics"].pop(0)
    api.requests.clear()
    assert not sim.run().warnings
    assert [it.query.get("metric") for it in api.requests] == [None, "f1"]
    assert live(sim, "history", "_metrics_key") == [("f1",)] * 2 and not live(sim, "units", "value")


def test_a_parent_that_a_filter_drops_takes_its_rows_along(sim, api):
    orders = [order(1, "A", open=True), order(2, "A", open=True)]
    keep = {"type": "condition", "expression": "record.open", "tables": "t"}
    api.serve(lambda _: {"data": orders}, "db", pipeline={"filters": [keep]}, children=LINES)
    sim.run()
    orders[1] = order(2, "B", open=False)
    sim.run()
    assert live(sim, "lines", "_t_id", "sku") == [(1, "A")]


@pytest.mark.parametrize(
    "filter",
    [
        {"type": "mask", "fields": "data.lines.email", "secret": "sample-secret"},
        {"type": "mask", "fields": "DATA__Lines__email", "secret": "sample-secret"},
        {"type": "remove", "fields": "data"},
        {"type": "mapping", "fields": {"first": "data.lines.0.sku"}},
    ],
    ids=lambda it: str(it["fields"]),
)
def test_a_parents_filter_cannot_name_what_has_become_a_child(sim, api, filter):
    pipeline = {"filters": [filter | {"tables": "t"}]}
    api.serve({}, "db", pipeline=pipeline, children={"items": {"field": "data.lines"}})
    with pytest.raises(ConfigError, match="`tables: items`"):
        sim.load()


@pytest.mark.parametrize(
    ("child", "said"),
    [
        ({"field": "lines", "path": "/x"}, "has no use beside `field`"),
        ({"field": "lines.0.parts"}, "cannot lead through a list"),
        ({"field": "id"}, "a part of the key"),
        ({"path": "/{t.id}", "if": "replies > 0"}, "not valid CEL"),
    ],
)
def test_what_is_wrong_with_a_child_is_named(sim, api, child, said):
    api.serve({}, "db", children={"c": child})
    with pytest.raises(ConfigError, match=said):
        sim.load()


def test_a_field_that_no_record_has_warns(sim, api):
    api.serve({"data": [order(1, "A")]}, "db", children={"c": {"field": "line"}})
    assert "No record of t has the field line" in sim.run().warnings[0]


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("left", [{}, {"lines": None}, {"lines": []}], ids=str)
@pytest.mark.parametrize("settings", [{}, {"deletions": "ignore"}, {"statePersistence": SINCE}])
def test_a_field_that_every_record_loses_is_held_back(sim, api, output, left, settings):
    orders = [order(id, "AB") for id in range(8)]
    api.serve(lambda _: {"data": orders}, output, children=LINES, **settings)
    sim.run()
    orders[:] = [{"id": id} | left for id in range(8)]
    for _ in range(2):
        assert "so 16 rows would be marked" in sim.failure(sweep=True)
    assert sim.load().health("t").doubt and not sim.load().runs("t")[0].marked
    assert sim.run(sweep=True, force=True).marked == 16 and sim.load().health("t").well


def test_a_field_that_every_record_loses_is_held_back_in_each_run_of_a_long_list(sim, api):
    orders = [order(id, "AB") for id in range(100)]

    def answer(request):
        at = int(request.query.get("at", "k0")[1:])
        return {"data": orders[at : at + 10], "next": f"k{at + 10}" if at < 90 else None}

    paging = {"type": "cursor", "param": "at", "nextField": "next"}
    api.serve(answer, "db", pipeline={"timeLimit": 3}, children=LINES, pagination=paging)
    sim.run()
    orders[:], api.latency = [{"id": id} for id in range(100)], 1
    for _ in range(4):
        assert "would be marked" in sim.failure()
    assert len(live(sim, "lines", "sku")) == 200


@pytest.mark.parametrize("output", ["db", "lake"])
def test_the_first_records_may_lose_their_items(sim, api, monkeypatch, output):
    monkeypatch.setattr("headwater.engine.runner.BATCH_SIZE", 2)
    orders = [order(id, "AB") for id in range(12)]

    def answer(request):
        at = int(request.query.get("at", "k0")[1:])
        return {"data": orders[at : at + 2], "next": f"k{at + 2}" if at < 10 else None}

    paging = {"type": "cursor", "param": "at", "nextField": "next"}
    api.serve(answer, output, children=LINES, pagination=paging)
    sim.run()
    orders[:9] = [{"id": id} for id in range(9)]
    assert sim.run().marked == 18 and not sim.load().verify("t")


def test_an_items_own_index_is_kept_beside_its_place(sim, api):
    api.serve(
        {"data": [{"id": 1, "hits": [{"_index": "logs"}] * 2}]},
        "db",
        children={"c": {"field": "hits"}},
    )
    sim.run()
    assert live(sim, "c", "_index", "_own_index") == [(0, "logs"), (1, "logs")]


def test_one_childs_field_cannot_be_inside_anothers(sim, api):
    api.serve({}, "db", children={"meta": {"field": "meta"}, "people": {"field": "meta.people"}})
    with pytest.raises(ConfigError, match="Make this list a child of meta"):
        sim.load()


def test_a_mask_cannot_hold_a_nested_key(sim, api):
    mask = {"type": "mask", "fields": "user", "secret": "sample-secret"}
    api.serve({}, "db", key="user.email", pipeline={"filters": [mask]})
    with pytest.raises(ConfigError, match="unmasked"):
        sim.load()


def test_items_that_share_a_key_are_a_doubt(sim, api):
    record = {"id": 1, "lines": [{"sku": "A", "count": 1}, {"sku": "A", "count": 2}]}
    api.serve({"data": [record]}, "db", children=LINES)
    assert "have the same key" in sim.run().warnings[0] and sim.load().health("t").doubt


# ---- `if`

REPLIES = {"path": "/replies", "query": {"of": "{t.id}"}, "dataField": "data", "key": "id"}


def asked(api):
    parents, api.requests[:] = {it.query.get("of") for it in api.requests} - {None}, []
    return parents


@pytest.mark.parametrize(
    "more", [{}, {"statePersistence": SINCE}, {"when": "parentChanges"}], ids=str
)
def test_a_parent_whose_if_is_false_has_an_empty_list(sim, api, more):
    parents = [{"id": 1, "replies": 0}, {"id": 2, "replies": 1}]

    def answer(request):
        return {
            "data": parents
            if request.path == "/items"
            else [{"id": 7}] * ("since" not in request.query)
        }

    child = REPLIES | {"if": "record.replies > 0"} | more
    api.serve(answer, "db", children={"c": child}, deletions="mark")
    sim.run()
    assert asked(api) == {"2"}
    parents[:] = [{"id": 1, "replies": 1}, {"id": 2, "replies": 0}]
    assert not sim.run(sweep=True).warnings
    assert asked(api) == {"1"} and live(sim, "c", "_t_id") == [(1,)]
    parents[1]["replies"] = 1
    sim.run()
    assert live(sim, "c", "_t_id") == [(1,), (2,)]


def test_a_changed_if_is_applied_to_parents_that_no_poll_brings(sim, api):
    def answer(request):
        return {"data": [] if "since" in request.query else [{"id": 1}, {"id": 2}]}

    for wanted in (1, 2):
        child = REPLIES | {"if": f"record.id == {wanted}"}
        api.serve(answer, "db", children={"c": child}, statePersistence=SINCE)
        sim.run()
        assert live(sim, "c", "_t_id") == [(wanted,)] * 2


@pytest.mark.parametrize("condition", ["record.missing", "record.id"])
def test_an_if_that_fails_loses_no_children(sim, api, condition):
    api.serve({"data": [{"id": 1}]}, "db", children={"c": REPLIES | {"if": condition}})
    assert "The `if` of c failed" in sim.run().warnings[0] and len(sim.rows("c")) == 1


def test_a_placeholder_that_no_parent_has_is_named(sim, api):
    child = REPLIES | {"query": {"of": "{t.number}"}}
    api.serve({"data": [{"id": 1}, {"id": 2}]}, "db", children={"c": child})
    assert "No parent has a value for {t.number}" in sim.failure()


@pytest.mark.parametrize("output", ["db", "lake"])
def test_the_items_of_a_set_aside_parent_stay_while_its_list_is_refused(sim, api, output):
    refused, orders = [], [order(1, "AB", bad=True), order(2, "C")]

    def answer(request):
        if request.path == "/items":
            return {"data": [{"id": 1}, {"id": 2}]}
        return Response({}, 403) if request.path in refused else orders

    fails = {"type": "set", "fields": {"x": "has(record.bad) ? 1 / 0 : 1"}, "tables": ["orders"]}
    child = {"path": "/{t.id}", "key": "id", "children": LINES}
    api.serve(answer, output, pipeline={"filters": [fails]}, children={"orders": child})
    assert sim.run().set_aside == 2
    refused.append("/1")
    assert sim.run().marked == 0
    del orders[0]
    assert sim.run().marked == 2
