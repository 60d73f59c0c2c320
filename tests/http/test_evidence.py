"""A list is taken for whole only on evidence, and a row is marked only when its record is gone."""

from base64 import b16decode, b16encode
from random import Random

import pytest

from headwater.demo.server import Response
from headwater.errors import ConfigError, HeadwaterError
from headwater.support import moments

from support.pipelines import SINCE, orders, shop_endpoint

DAY = 86400
CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next"}
PAGING = {
    "link": {"type": "link", "nextField": "link"},
    "cursor": CURSOR,
    "offset": {"type": "offset", "param": "offset"},
    "page": {"type": "page", "param": "page", "firstPage": 1},
}
NOT_FOUND = Response({"message": "Not found"}, 404)


def rows(ids):
    return [{"id": id} for id in ids]


def start_of(request, size):
    query = request.query
    if "cursor" in query:
        return int(b16decode(query["cursor"][1:]))
    return int(query.get("offset", 0)) + (max(int(query.get("page", 1)), 1) - 1) * size


def paged(request, ids, size=100):
    at = start_of(request, size)
    is_token = not {"offset", "page"} & request.query.keys()
    token = "c" + b16encode(b"%d" % (at + size)).decode() if ids[at + size :] else None
    tokens = {"next": token, "link": token and f"?cursor={token}"} if is_token else {}
    return {"data": rows(ids[at : at + size])} | tokens


def doubt(sim):
    return sim.load().health("t").doubt


# ---- Totals

TOTALS = {
    "beside a page's count": lambda total: ({"count": 100, "total_count": total}, {}),
    "one level down": lambda total: ({"meta": {"total": total}}, {}),
    "in a header": lambda total: ({}, {"X-Total-Count": str(total)}),
}


@pytest.mark.parametrize("paging", PAGING)
@pytest.mark.parametrize("place", TOTALS)
def test_a_total_counts_with_every_type_of_paging(sim, api, paging, place):
    ids = list(range(280))

    def answer(request):
        fields, headers = TOTALS[place](len(ids))
        return Response(paged(request, ids[::-1][:300]) | fields, headers=headers)

    api.serve(answer, "db", pagination=PAGING[paging])
    assert not sim.run().warnings
    assert sim.load().verify("t").evidence == {"t": "280 of 280 by the API's total"}
    ids += range(280, 380)
    failure = sim.failure()
    assert "after 300 records" in failure and "counts 380" in failure
    assert "totalField: false" not in failure, "a cap is no reason to disown a total"
    assert api.live() == ids


def test_verify_prints_its_evidence(sim, api):
    api.serve(lambda r: paged(r, range(130)), "db", pagination=CURSOR)
    sim.run()
    assert "130 records, to the end of the list" in sim.load().verify("t").evidence["t"]


@pytest.mark.parametrize("paging", [*PAGING.values(), {"type": "none"}], ids=str)
def test_a_total_that_counts_hidden_records_can_be_disowned(sim, api, paging):
    ids = list(range(25))
    answer = lambda r: paged(r, ids) | {"total": 31}  # noqa: E731
    api.serve(answer, "db", pagination=paging | {"totalField": "False"}, deletions="mark")
    sim.run()
    ids.remove(3)
    assert (sim.run().marked, doubt(sim)) == (1, None)


def test_one_page_by_choice_marks_nothing_while_its_total_says_more(sim, api):
    ids = list(range(12))
    answer = lambda _: {"data": rows(ids[-12:]), "total": len(ids)}  # noqa: E731
    api.serve(answer, "db", pagination={"type": "none"})
    sim.run()
    ids.append(12)
    sim.run()
    assert api.live() == ids and doubt(sim)


@pytest.mark.parametrize(
    "envelope",
    [
        lambda r: {"total": 250} if not r.query else {},
        lambda r: {"count": 50 if "cursor" in r.query else 100},
        lambda r: {"estimatedTotalHits": 400},
        lambda r: {"recordsTotal": 9000, "recordsFiltered": 250},
    ],
    ids=["stops coming", "of the page", "an estimate", "before the filter"],
)
def test_a_count_that_says_nothing_of_the_end_is_no_error(sim, api, envelope):
    api.serve(lambda r: paged(r, range(250)) | envelope(r), pagination=CURSOR)
    assert not sim.run().warnings


@pytest.mark.parametrize(
    "envelope",
    [
        lambda at: {"total": 0 if at else 450},
        lambda at: {"total": 450 - at},
        lambda at: {"total": 450.0},
        lambda at: {"total_pages": 5},
        lambda at: {"search_metadata": {"total": 450}},
        lambda at: {"summary": {"total_count": 450}},
    ],
    ids=["on the first page", "of the rest", "a float", "pages", "metadata", "summary"],
)
def test_other_ways_to_count_show_a_cut_too(sim, api, envelope):
    api.serve(lambda r: paged(r, range(300)) | envelope(start_of(r, 100)), pagination=CURSOR)
    assert "The rest would be missed" in sim.failure()


def test_a_total_that_is_only_a_lower_bound_proves_nothing(sim, api):
    total = {"total": {"value": 200, "relation": "gte"}}
    api.serve(lambda r: paged(r, range(200)) | total, pagination=CURSOR)
    assert "The rest would be missed" in sim.failure()


def test_a_total_may_count_the_items_that_hold_the_records(sim, api):
    body = {"total": 3, "data": [{"lines": rows([1, 2])}, {"lines": []}, {"lines": []}]}
    api.serve(body, dataField="data.*.lines", pagination=CURSOR)
    assert sim.run().written == 2


@pytest.mark.parametrize("paging", [CURSOR, PAGING["offset"]], ids=str)
@pytest.mark.parametrize("ending", [{}, {"endOn": "nothingNew"}], ids=str)
def test_an_ignored_parameter_is_no_end(sim, api, paging, ending):
    api.serve({"data": rows(range(100)), "next": "c", "total": 131}, pagination=paging | ending)
    failure = sim.failure()
    assert f"ignores the parameter `{paging['param']}`" in failure and "endOn" not in failure


def test_with_no_total_a_full_page_that_comes_again_is_in_doubt(sim, api):
    paging = CURSOR | {"endOn": "nothingNew"}
    api.serve({"data": rows(range(100)), "next": "c"}, pagination=paging)
    assert "as a full page would" in sim.run().warnings[0]


def test_a_total_holds_across_the_runs_of_one_reading(sim, api):
    api.latency = 1
    answer = lambda r: paged(r, range(1000)) | {"total": 1020}  # noqa: E731
    api.serve(answer, pagination=CURSOR, pipeline={"timeLimit": "7s"})
    with pytest.raises(HeadwaterError, match="after 1,000 records"):
        for _ in range(7):  # the list is read twice
            assert sim.run().status == "stopped"


def test_records_that_move_while_a_reading_is_stopped_are_no_cap(sim, shop):
    shop.fill(450)
    shop.newest_first = True
    sim.configure(shop_endpoint(shop), orders=orders())
    shop.before = lambda _: Response({}, 403) if len(shop.requests) == 3 else None
    assert "403" in sim.failure()
    for id in range(1, 201):  # to the head of the list, which was read
        shop.add(id)
    assert not sim.run().warnings
    assert sim.ids("orders") == list(range(1, 451))


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"data": rows([1]), "meta": {"incomplete_results": True}}, "data"),
        ({"data": rows([1]), "searchInfo": {"partial": True}}, "data"),
        ({"data": {"search": {"isIncomplete": True, "hits": rows([1])}}}, "data.search.hits"),
    ],
)
def test_a_reply_that_calls_itself_incomplete_fails(sim, api, body, field):
    api.serve(body, dataField=field)
    assert "reports a failure" in sim.failure()


# ---- One reply, with no word of more


@pytest.mark.parametrize(
    ("param", "first", "size", "advice"),
    [
        ("skip", 0, 100, "{type: offset, param: skip}"),
        ("offset", 0, 200, "{type: offset, param: offset}"),
        ("page", 1, 10, "{type: page, param: page, firstPage: 1}"),
        ("page", 0, 200, "{type: page, param: page, firstPage: 0}"),
    ],
)
def test_a_full_reply_is_probed_for_a_second_page(sim, api, param, first, size, advice):
    def answer(request):
        at = (int(request.query.get(param, first)) - first) * (size if param == "page" else 1)
        return {"data": rows(range(240))[at : at + size]}

    api.serve(answer)
    assert advice in sim.failure() and not sim.lines("t")


@pytest.mark.parametrize("paging", [{"type": "link"}, CURSOR], ids=str)
def test_a_wrong_type_of_paging_is_probed_too(sim, api, paging):
    api.serve(
        lambda r: {"data": rows(range(240))[int(r.query.get("skip", 0)) :][:100]}, pagination=paging
    )
    assert "{type: offset, param: skip}" in sim.failure()


def test_a_post_is_probed_in_its_body(sim, api):
    def answer(request):
        if request.json.keys() - {"offset", "sort"}:
            return Response({"detail": "Extra inputs are not permitted"}, 422)
        return {"data": rows(range(240))[request.json.get("offset", 0) :][:200]}

    api.serve(answer, body={"sort": "ID"})
    assert "{type: offset, param: offset, in: body}" in sim.failure()


def test_a_reply_as_long_as_was_asked_is_asked_for_one_more(sim, api):
    api.serve(lambda r: {"data": rows(range(99))[: int(r.query["max"])]}, query={"max": 7})
    assert "more if it is asked for a larger page" in sim.failure()


def test_a_probe_that_finds_an_empty_second_page_ends_the_doubt(sim, api):
    api.serve(lambda r: {"data": rows(range(100))[int(r.query.get("offset", 0)) :]})
    assert not sim.run().warnings


@pytest.mark.parametrize("envelope", [{"next": None}, {"has_more": False}, {"total": 100}])
def test_a_full_reply_that_would_say_if_there_were_more_is_whole(sim, api, envelope):
    api.serve({"data": rows(range(100))} | envelope)
    run = sim.run()
    assert (run.warnings, run.requests) == ([], 1)


def capped(ids):
    def answer(request):
        if request.path == "/items":
            return {"data": rows(ids[::-1][:200])}
        id = int(request.path.rpartition("/")[2])
        return {"item": {"id": id, "detail": 1}} if id in ids else NOT_FOUND

    return answer


def test_rows_that_a_cap_pushes_out_stay_live_and_in_doubt(sim, api):
    ids = list(range(190))
    api.serve(capped(ids), "db", statePersistence=SINCE)
    sim.run()
    watermark = sim.state("t")["lastTimestamp"]
    ids += range(190, 230)
    sim.world.clock.time += 1000
    assert "as a full page would" in sim.run(sweep=True).warnings[0]
    assert api.live() == ids and doubt(sim) and sim.state("t")["lastTimestamp"] == watermark
    with pytest.raises(HeadwaterError, match="in doubt"):
        sim.load().verify("t")


def test_a_length_is_no_cap_once_a_longer_reply_has_come(sim, api):
    ids = list(range(101))
    api.serve(lambda _: {"data": rows(ids)}, "db", deletions="mark")
    sim.run()
    ids.pop()
    run = sim.run()
    assert (run.marked, run.warnings, run.requests) == (1, [], 2)  # one is a probe


@pytest.mark.parametrize(("lengths", "is_sound"), [((20, 35), True), ((20, 12), False)])
def test_another_parents_longer_list_shows_that_a_length_is_no_cap(sim, api, lengths, is_sound):
    def answer(request):
        return {"data": rows(range(lengths[int(request.query["of"])] if request.query else 2))}

    child = {"path": "/c", "query": {"of": "{t.id}"}, "dataField": "data", "key": "id"}
    api.serve(answer, "db", children={"c": child})
    assert bool(sim.run().warnings) != is_sound
    assert len(sim.rows("c")) == sum(lengths)


def test_a_full_reply_of_rising_ids_is_paged_by_the_id_watermark(sim, api):
    answer = lambda r: {"data": rows(range(int(r.query.get("after", 0)) + 1, 251)[:100])}  # noqa: E731
    api.serve(answer, statePersistence={"id": {"queryParam": "after"}})
    assert not any(sim.run().warnings for _ in range(3))
    assert sim.ids("t") == list(range(1, 251))


@pytest.mark.parametrize("paging", PAGING)
def test_a_paged_list_that_stops_at_a_round_thousand_marks_nothing(sim, api, paging):
    ids = list(range(990))
    api.serve(lambda r: paged(r, ids[::-1][:1000]), "db", pagination=PAGING[paging])
    sim.run()
    ids += range(990, 1030)
    assert "as if the API had a cap" in sim.run().warnings[0]
    assert api.live() == ids and doubt(sim)


def test_a_list_that_shrinks_to_a_round_thousand_gets_its_marks(sim, api):
    ids = list(range(1003))
    api.serve(lambda r: paged(r, ids), "db", pagination=CURSOR)
    sim.run()
    del ids[:3]
    assert (sim.run().marked, doubt(sim)) == (3, None)


# ---- Order and numbering


@pytest.mark.parametrize("is_repeatable", [True, False])
def test_ties_behind_an_opaque_cursor_are_in_doubt(sim, api, is_repeatable):
    def answer(request):
        turn = Random(start_of(request, 100) if is_repeatable else len(api.requests))
        return paged(request, sorted(range(400), key=lambda id: id // 150 + turn.random()))

    api.serve(answer, "db", pagination=CURSOR)
    assert "no stable order" in sim.run().warnings[0] and doubt(sim)


@pytest.mark.parametrize("count", [7, 25])
def test_a_list_that_counts_from_page_0_is_not_read_from_page_1(sim, api, count):
    answer = lambda r: {"data": rows(range(count))[int(r.query["page"]) * 10 :][:10]}  # noqa: E731
    api.serve(answer, pagination=PAGING["page"])
    assert "Set `firstPage: 0`" in sim.failure()


def test_page_0_is_asked_for_once(sim, api):
    api.serve(lambda r: paged(r, range(150)), pagination=PAGING["page"])
    assert not sim.run().warnings and not sim.run().warnings
    assert [it.query["page"] for it in api.requests].count("0") == 1


@pytest.mark.parametrize("paging", ["offset", "page"])
@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("every", [1, 3])
def test_a_busy_list_finishes_its_load_and_gets_its_marks(sim, api, paging, newest_first, every):
    ids = list(range(500))

    def answer(request):
        if len(api.requests) % every == 0:
            ids.append(max(ids) + 1)
        return paged(request, ids[::-1] if newest_first else ids, 20) | {"total": len(ids)}

    api.serve(answer, "db", pagination=PAGING[paging], deletions="mark")
    assert not sim.run().warnings and api.live()[:500] == list(range(500))
    ids.remove(77)
    run = sim.run()
    assert (run.marked, run.warnings) == (1, []) and 77 not in api.live()


def test_inserts_that_keep_pushing_the_last_record_on_do_not_hide_the_end(sim, api):
    ids = list(range(530))

    def answer(request):
        if len(api.requests) % 2 == 0:
            ids.insert(0, 1000 + len(api.requests))
        return paged(request, ids)

    api.serve(answer, "db", pagination=PAGING["offset"])
    assert not sim.run().warnings and api.live()[:530] == list(range(530))


# ---- Windows that hit a cap


@pytest.mark.parametrize("sign", ["total", "flag", "refusal", "length"])
@pytest.mark.parametrize("limit", [{}, {"timeLimit": "14s"}], ids=str)
def test_a_window_is_halved_until_it_fits(sim, api, world, sign, limit):
    def stamp(age):
        return moments.rfc3339(moments.at(began - age))

    began = world.clock.time
    times = [stamp(29 * DAY - 600 * id) for id in range(3300)]

    def answer(request):
        ids = [
            id for id, at in enumerate(times) if request.query["from"] < at < request.query["to"]
        ]
        if sign == "refusal" and start_of(request, 100) >= 1000:
            return Response({"message": "Only the first 1000 results are available"}, 422)
        says = {"total": {"total": len(ids)}, "flag": {"incomplete_results": len(ids) > 1000}}
        return paged(request, ids if sign == "refusal" else ids[:1000]) | says.get(sign, {})

    window = {"queryParam": "from", "untilParam": "to", "window": "31d", "initial": stamp(30 * DAY)}
    api.latency = 1
    api.serve(answer, pagination=CURSOR, statePersistence={"timestamp": window}, pipeline=limit)
    run = next(it for it in (sim.run() for _ in range(30)) if it.status != "stopped")
    assert not run.warnings and sim.ids("t") == list(range(3300))


# ---- Lists that are limited by age


def recent_unless_asked(world, ages, earliest=""):
    born = {id: world.clock.time - days * DAY for id, days in ages.items()}

    def answer(request):
        since = request.query.get("since") or moments.rfc3339(
            moments.at(world.clock.time - 30 * DAY)
        )
        if since < earliest:
            return Response({"message": "Too far back"}, 400)
        return {"data": rows(id for id in ages if moments.rfc3339(moments.at(born[id])) > since)}

    return answer


def test_a_sweep_asks_from_a_very_early_time_before_it_marks(sim, api, world):
    ages = {1: 29.5, 2: 1, 3: 1, 4: 400}
    api.serve(recent_unless_asked(world, ages), "db", statePersistence=SINCE, deletions="mark")
    sim.run()
    del ages[3]
    world.clock.time += DAY
    assert not sim.run(sweep=True).warnings and api.live() == [1, 2, 4]


def test_an_api_that_refuses_an_early_time_has_no_row_marked(sim, api, world):
    api.serve(recent_unless_asked(world, {1: 29.5, 2: 1}, "2020"), "db", statePersistence=SINCE)
    sim.run()
    world.clock.time += DAY
    assert "Set `initial`" in sim.run(sweep=True).warnings[0]
    assert api.live() == [1, 2] and doubt(sim)


# ---- Look-ups


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("paging", [None, {"type": "none"}], ids=str)
def test_a_look_up_tells_a_deleted_record_from_one_that_is_pushed_out(sim, api, paging, output):
    ids = list(range(190))
    api.serve(capped(ids), output, confirmPath="/items/{id}", pagination=paging)
    sim.run()
    ids += range(190, 230)
    ids.remove(3), ids.remove(100)
    run = sim.run()
    assert (run.marked, run.written, bool(doubt(sim))) == (2, 40, paging is None)


def test_a_wrong_look_up_path_marks_nothing(sim, api):
    ids = [1, 2, 3]
    answer = lambda r: {"data": rows(ids)} if r.path == "/items" else NOT_FOUND  # noqa: E731
    api.serve(answer, "db", confirmPath="/item/{id}")
    sim.run()
    ids.remove(2)
    for _ in range(2):
        assert "does not find records" in sim.failure() and api.live() == [1, 2, 3]


def test_a_path_that_was_never_checked_marks_nothing(sim, api):
    ids = [1, 2]
    api.serve(
        lambda r: {"data": rows(ids)} if r.path == "/items" else NOT_FOUND,
        "db",
        confirmPath="/item/{id}",
    )
    sim.run()
    ids.clear()
    assert "no record with which to test" in sim.run().warnings[0] and api.live() == [1, 2]


def test_a_key_that_a_pin_respells_is_not_taken_for_gone(sim, api):
    ids = ["0001", "0002", "0003"]
    answer = lambda r: {"data": rows(ids)} if len(r.path) != len("/items/1") else NOT_FOUND  # noqa: E731
    output = {"output": {"endpoint": "db", "table": "t", "columns": {"id": "integer"}}}
    api.serve(answer, pipeline=output, confirmPath="/items/{id}")
    sim.run()
    ids.pop()
    assert "remove that pin" in sim.failure() and api.live() == [1, 2, 3]


def test_look_ups_add_up_over_runs_that_are_stopped(sim, api):
    ids = list(range(190))
    api.serve(capped(ids), "db", confirmPath="/items/{id}", pipeline={"timeLimit": "40s"})
    sim.run()
    del ids[:90]
    api.latency = 1
    runs = [sim.run() for _ in range(4)]
    assert runs[0].status == "stopped" and api.live() == ids


@pytest.mark.parametrize(
    ("reply", "live", "is_doubted"),
    [
        (Response({}, 410), [1], False),
        ({"id": "a/2", "deleted": True}, [1], False),
        ({"id": "a/2", "error": "its own"}, [1, "a/2"], False),
        (Response([]), [1], False),
        ({"data": None}, [1], False),
        (Response({}, 403), [1, "a/2"], True),
    ],
)
def test_what_a_look_up_can_answer(sim, api, reply, live, is_doubted):
    ids = [1, "a/2"]
    replies = {"/items/1": {"id": 1}, "/items/a%2F2": reply}
    answer = lambda r: replies.get(r.path) or {"data": rows(ids)}  # noqa: E731
    api.serve(answer, "db", confirmPath="/items/{id}", deletedField="deleted")
    sim.run()
    ids.pop()
    sim.run()
    assert (api.live(), bool(doubt(sim))) == (list(map(str, live)), is_doubted)


def test_a_parent_that_only_a_look_up_finds_keeps_getting_children(sim, api):
    parents, notes = [1, 2, 3], {1: [1, 2], 2: [1], 3: [1]}

    def answer(request):
        _, _, *path = request.path.split("/")
        if not path:
            return {"data": rows(parents)}
        own = notes.get(int(path[0]))
        if own is None or (path[2:] and int(path[2]) not in own):
            return NOT_FOUND
        return {"data": rows(own)} if path[1:] == ["notes"] else {"id": int(path[-1])}

    child = {"path": "/items/{t.id}/notes", "dataField": "data", "key": "id"}
    child["confirmPath"] = "/items/{t.id}/notes/{id}"
    api.serve(answer, "db", confirmPath="/items/{id}", deletions="mark", children={"c": child})
    sim.run()
    parents[:] = [3]
    notes[1] = [2, 5]
    del notes[2]
    assert not sim.run().warnings
    live = [(it["_t_id"], it["id"]) for it in sim.rows("c") if not it["_deleted_at"]]
    assert sorted(live) == [(1, 2), (1, 5), (3, 1)]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"confirmPath": "/items/{number}"}, "not a field of the key"),
        ({"confirmPath": "/items"}, "the same request for every record"),
        ({"confirmPath": "/items/{id}", "key": []}, "needs a `key`"),
        ({"confirmPath": "https://example.com/{id}"}, "cannot be a whole URL"),
    ],
)
def test_a_look_up_path_is_checked(sim, api, settings, said):
    api.serve({}, **settings)
    with pytest.raises(ConfigError, match=said):
        sim.load()
