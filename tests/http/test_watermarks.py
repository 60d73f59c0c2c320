"""The last timestamp and the last ID."""

from contextlib import nullcontext

import pytest

from headwater.demo.server import Response, SampleServer
from headwater.errors import UsageError
from headwater.sources.http import digests

from support.pipelines import AFTER_ID, SINCE, orders, shop_endpoint

NOON = 1_800_014_400  # 2027-01-15T12:00:00Z


@pytest.fixture(autouse=True)
def at_noon(world):
    world.clock.time = NOON


def timestamp(**settings):
    return {"timestamp": SINCE["timestamp"] | settings}


def serving(shop, *records):
    """An API that cannot filter."""
    shop.before = lambda _: Response({"data": list(records)})


def test_the_timestamp_is_the_start_of_the_last_good_run(sim, shop):
    shop.fill(250)
    shop.latency = 0.5
    sim.configure(shop_endpoint(shop), orders=orders())
    sim.run()
    assert "since" not in shop.requests[0].query
    assert sim.state("orders")["lastTimestamp"] == "2027-01-15T12:00:00Z"


@pytest.mark.parametrize(
    ("settings", "sent"),
    [
        ({}, "2027-01-15T11:55:00Z"),
        ({"lookback": "0s"}, "2027-01-15T12:00:00Z"),
        ({"format": "epochSeconds"}, str(NOON - 300)),
        ({"format": "epoch_millis"}, str((NOON - 300) * 1000)),
        ({"format": "%d/%m/%Y %H:%M", "lookback": "1h"}, "14/01/2027 23:00"),
        ({"format": "%d/%m/%Y %H:%M", "timezone": "america/new york"}, "15/01/2027 06:55"),
        ({"format": "%Y-%m-%dT%H:%M:%SZ"}, "2027-01-15T11:55:00Z"),
        ({"format": "%Y-%m-%d %H:%M%z"}, "2027-01-15 11:55+0000"),
        ({"format": "http"}, "Fri, 15 Jan 2027 11:55:00 GMT"),
    ],
)
def test_it_goes_out_less_the_lookback_in_the_apis_format(sim, shop, settings, sent):
    serving(shop)
    sim.configure(shop_endpoint(shop), orders=orders(timestamp(**settings)))
    sim.run()
    sim.run()
    assert shop.requests[-1].query["since"] == sent


@pytest.mark.parametrize("falls_behind", ["from the start", "between runs"])
def test_a_slow_server_clock_loses_nothing(sim, shop, falls_behind):
    shop.skew = -3600 * (falls_behind == "from the start")
    sim.configure(shop_endpoint(shop), orders=orders())
    sim.run()
    shop.skew = -3600
    shop.add(1)
    sim.run()
    assert sim.ids("orders") == [1]


def test_the_lookback_finds_a_late_commit_and_repeats_nothing(sim, shop):
    shop.add(1, age=10)
    sim.configure(shop_endpoint(shop), orders=orders())
    sim.run()
    shop.add(2, age=200)
    assert [sim.run().written for _ in range(3)] == [1, 0, 0]


def test_a_record_that_changes_back_is_delivered_again(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders())
    for status in ["open", "paid", "paid", "open"]:
        serving(shop, {"id": 1, "status": status})
        sim.run()
    assert [line["status"] for line in sim.lines("orders")] == ["open", "paid", "open"]


def test_equal_records_without_a_key_are_each_delivered_once(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders(key=[]))
    for copies in (2, 2, 3):
        serving(shop, *[{"event": "ping"}] * copies)
        sim.run()
    assert len(sim.lines("orders")) == 3


def test_past_the_bound_on_digests_records_are_resent_and_the_run_says_so(sim, shop, monkeypatch):
    monkeypatch.setattr(digests, "LIMIT", 100)
    shop.fill(450)
    sim.configure(shop_endpoint(shop), orders=orders({}, key=[]))
    sim.run()
    shop.edit(450, status="edited")
    assert "repeated" in sim.run().warnings[0]
    assert sim.lines("orders")[-1]["status"] == "edited"
    assert len(str(sim.state("orders"))) < 6000


@pytest.mark.parametrize(
    ("ids", "last"),
    [
        ([8, 100, 9], "100"),
        (["8", "100", "9"], "100"),
        ([2**53 + 1, 2**53], "9007199254740993"),
        (["9" * 5000, "1" + "0" * 5000], "1" + "0" * 5000),
        (["007", "010"], "010"),
        (["b", "c", "a"], "c"),
        ([None, True, {}, 5], "5"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_last_id_is_the_largest(sim, shop, ids, last):
    serving(shop, *({"id": n, "event": {"seq": id}} for n, id in enumerate(ids)))
    remember = {"id": {"idField": "event.seq", "queryParam": "after"}}
    sim.configure(shop_endpoint(shop), orders=orders(remember))
    run = sim.run()
    assert run.written == len(ids)
    assert ["event.seq" in warning for warning in run.warnings] == [True] * (None in ids)
    sim.run()
    assert sim.state("orders")["lastID"] == shop.requests[-1].query["after"] == last


@pytest.mark.parametrize(
    ("settings", "first", "second", "delivered"),
    [
        ({}, 10, [9, 10, 11], [11]),
        ({}, "m", ["a", "z"], ["z"]),
        ({}, "A-9", ["A-8", "A-10"], ["A-10"]),
        ({"queryParam": "after"}, 10, [9, 11], [11]),
        ({"queryParam": "after"}, "m", ["a", "z"], ["a", "z"]),
        ({"strategy": "last"}, 10, [9, 3], [9, 3]),
    ],
)
def test_what_is_dropped_here_when_the_api_sends_old_ids(
    sim, shop, settings, first, second, delivered
):
    sim.configure(shop_endpoint(shop), orders=orders({"id": settings}))
    serving(shop, {"id": first})
    sim.run()
    serving(shop, *({"id": id, "edited": True} for id in second))
    sim.run()
    assert [it["id"] for it in sim.lines("orders")[1:] if "_deleted_at" not in it] == delivered


def test_opaque_ids_keep_the_last_one_and_a_mix_warns(sim, shop):
    serving(shop, {"id": "zz"}, {"id": 7}, {"id": "aa"})
    pipelines = {"last": orders({"id": {"strategy": "last"}}, table="a"), "mix": orders(AFTER_ID)}
    sim.configure(shop_endpoint(shop), **pipelines)
    assert not sim.run("last").warnings
    assert "mixes numbers and text" in sim.run("mix").warnings[0]
    assert (sim.state("last")["lastID"], sim.state("mix")["lastID"]) == ("aa", "7")


def test_a_records_own_time_drops_only_what_is_surely_old(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders({"timestamp": {"field": "at"}}))
    serving(shop)
    sim.run()
    old = ["2027-01-15T11:00:00Z", NOON - 3600, (NOON - 3600) * 1000, "2027-01-10", 20270110]
    kept = ["2027-01-15T06:58:00-05:00", NOON, "2027-01-15", "2027-01-15 07:00:00", "soon", None]
    kept += [20270115, "202701151159"]
    serving(shop, *({"id": n, "at": at} for n, at in enumerate(old + kept)))
    assert "no readable time in at" in sim.run().warnings[0]
    assert [line["at"] for line in sim.lines("orders")] == kept


def test_watermarks_stand_in_a_post_body_and_a_first_run_sends_neither(sim, shop):
    serving(shop, {"id": 41})
    body = {"where": {"id": {"gt": "{state.lastID}"}}, "q": "t>{state.lastTimestamp}", "n": 1.5}
    remember = {"id": {}, "timestamp": {"format": "epochSeconds", "lookback": 0}}
    sim.configure(shop_endpoint(shop), orders=orders(remember, body=body))
    sim.run()
    sim.run()
    assert [(request.method, request.json) for request in shop.requests] == [
        ("POST", {"n": 1.5}),
        ("POST", {"where": {"id": {"gt": 41}}, "q": f"t>{NOON}", "n": 1.5}),
    ]


def test_a_first_run_can_be_given_a_start(sim, shop):
    remember = timestamp(initial="2027-01-01") | {"id": AFTER_ID["id"] | {"initial": 7}}
    sim.configure(shop_endpoint(shop), orders=orders(remember))
    sim.run()
    assert shop.requests[0].query == {"since": "2027-01-01T00:00:00Z", "after_id": "7"}


def test_a_rewind_delivers_that_span_again(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID))
    sim.run()
    sim.load().state.set("orders", "lastID", "3")
    sim.run()
    assert sim.ids("orders") == [1, 2, 3, 4, 4, 5, 5]


def test_a_nested_key_upserts(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders(output="db", key="event.id"))
    for status in ("open", "paid"):
        serving(shop, {"event": {"id": 1}, "status": status})
        sim.run()
    assert [(row["event.id"], row["status"]) for row in sim.rows("orders")] == [(1, "paid")]


@pytest.mark.parametrize("kind", [int, str])
def test_an_initial_or_rewound_id_keeps_its_json_type(sim, shop, kind):
    serving(shop, {"id": kind(41)})
    remember = {"id": {"initial": kind(0)}}
    sim.configure(shop_endpoint(shop), orders=orders(remember, body={"after": "{state.lastID}"}))
    sim.run()
    sim.configure(shop_endpoint(shop), orders=orders({"id": {}}, body={"after": "{state.lastID}"}))
    sim.load().state.set("orders", "lastID", "7")
    sim.run()
    assert [request.json["after"] for request in shop.requests] == [kind(0), kind(7)]


@pytest.mark.parametrize("sent", [{"queryParam": "after_id"}, {}], ids=str)
@pytest.mark.parametrize("key", ["id", []])
def test_a_smaller_id_that_commits_late_arrives_once(sim, shop, world, sent, key):
    shop.add(1), shop.add(4)
    sim.configure(shop_endpoint(shop), orders=orders({"id": sent}, key=key))
    written = []
    for late in [(), (2, 7), (), (), (6,), (), ()]:
        for id in late:
            shop.add(id)
        written.append(sim.run().written)
        assert not sent or shop.requests[-1].query.get("after_id") in (None, "4", "7")
        world.clock.time += 110
    assert written == [2, 1, 0, 1, 1, 0, 0]
    assert sim.ids("orders") == [1, 2, 4, 6, 7]
    assert sim.run().requests == 1


def test_after_a_first_load_its_last_thousand_ids_are_asked_for_again(sim, shop, world):
    shop.fill(2500)
    shop.delete(2000)
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID))
    sim.run()
    shop.add(2000), shop.requests.clear()
    world.clock.time += 300
    assert sim.run().written == 1
    assert {request.query["after_id"] for request in shop.requests} == {"1499", "2500"}


@pytest.mark.parametrize(
    ("runs", "last"),
    [
        ([[1, "legacy", 3]], "3"),
        ([["1", "2"], ["legacy"]], "2"),
        ([["1f", "99", "a0"], ["123"]], "a0"),
    ],
)
def test_one_odd_id_does_not_become_the_last(sim, shop, runs, last):
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID))
    for ids in runs:
        serving(shop, *({"id": id} for id in ids))
        assert sim.run().written == len(ids)
    assert sim.state("orders")["lastID"] == last


@pytest.mark.parametrize(
    ("known", "typed", "kept"),
    [
        (5, "4000 ", "4000"),
        (5, "9000.0", "9000"),
        (5, "4,000", None),
        (5, "4.000", None),
        (5, "4e3", None),
        ("5", "A-4", None),
        (None, "4 000", None),
        ("A-5", " 4,000", "4,000"),
        ("1700000000.000100", "1600000000.000", "1600000000.000"),
    ],
)
def test_an_id_is_set_as_the_api_spells_it_or_refused(sim, shop, known, typed, kept):
    serving(shop, *[{"id": known}] * bool(known))
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID))
    sim.run()
    with nullcontext() if kept else pytest.raises(UsageError, match="digits alone"):
        sim.load().state.set("orders", "lastID", typed)
    assert sim.state("orders")["lastID"] == (kept or (known and str(known)))


@pytest.mark.parametrize(
    ("edits", "again"),
    [
        ({"lastID": "3"}, [4, 5]),
        ({"lastID": None}, [1, 2, 3, 4, 5]),
        ({"lastTimestamp": "2027-01-14"}, [2, 3, 4, 5]),
        ({"lastTimestamp": None}, [1, 2, 3, 4, 5]),
        ({"lastTimestamp": "2020-01-01", "lastID": "4"}, [5]),
        ({"lastTimestamp": "2027-01-16"}, []),
    ],
)
def test_neither_watermark_holds_back_a_rewind_of_the_other(sim, shop, edits, again):
    shop.add(age=10**6), shop.fill(4)
    sim.configure(shop_endpoint(shop), orders=orders(SINCE | AFTER_ID))
    sim.run()
    state = sim.load().state
    for key, value in edits.items():
        state.set("orders", key, value) if value else state.reset("orders", key)
    sim.run(), sim.run()
    assert [line["id"] for line in sim.lines("orders")[5:]] == again
    assert shop.requests[-1].query.keys() == {"since", "after_id"}


def test_the_hour_that_a_zone_has_twice_is_asked_for_whole(sim, shop, world):
    world.clock.time = 1_793_511_000  # 01:30 in New York, half an hour before clocks go back
    serving(shop)
    remember = timestamp(format="%H:%M", timezone="America/New_York", lookback=0)
    sim.configure(shop_endpoint(shop), orders=orders(remember))
    sim.run(), sim.run()
    assert shop.requests[-1].query["since"] == "00:30"


def test_not_modified_is_an_empty_list_and_marks_nothing(sim, api):
    def answer(request):
        asked = "If-Modified-Since" in request.headers
        return Response(None, 304) if asked else {"data": [{"id": 1}]}

    headers, remember = {"If-Modified-Since": "{state.lastTimestamp}"}, {"format": "http"}
    api.serve(answer, "db", headers=headers, statePersistence={"timestamp": remember})
    sim.run(), sim.run()
    assert api.requests[-1].headers["If-Modified-Since"] == "Fri, 15 Jan 2027 11:55:00 GMT"
    assert not sim.run(sweep=True).marked


def test_a_list_that_comes_whole_after_a_304_repeats_nothing(sim, api, world):
    replies = [{"data": [{"id": 1}]}, Response(None, 304), {"data": [{"id": 1}, {"id": 2}]}]
    headers, remember = {"If-Modified-Since": "{state.lastTimestamp}"}, {"format": "http"}
    for reply in replies:
        api.serve(reply, "lake", headers=headers, statePersistence={"timestamp": remember})
        sim.run()
        world.clock.time += 3600
    assert sim.ids("t") == [1, 2]


def test_a_credential_in_the_inputs_headers_stays_with_its_origin(sim, api, world):
    other = world.transport.add(SampleServer())
    other.before = lambda _: Response({"message": "canary-7f3a"}, 400)
    moved = Response(None, 302, {"Location": other.url})
    api.serve(moved, headers={"X-Api-Key": "canary-7f3a", "Cookie": "session=canary-8e4b"})
    assert "canary" not in sim.failure() + str(dict(other.requests[0].headers))
