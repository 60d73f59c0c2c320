"""Alerts, sent by the real Apprise to a server on loopback."""

import pytest

import headwater
from headwater.demo.server import Reply, SampleServer
from headwater.engine.alerts import check_urls
from headwater.support.quotations import quoted, without_quotations
from headwater.support.values import describe_key

from support.pipelines import orders, shop_endpoint
from support.postgres import free_port

KEY = "hook-key-0123456789"


@pytest.fixture
def inbox():
    with SampleServer() as server:
        server.before = lambda _: Reply({})
        server.address = f"{server.url.replace('http:', 'json:')}/{KEY}"
        server.titles = lambda: [request.json["title"] for request in server.requests]
        yield server


@pytest.fixture
def configure(sim, shop, inbox):
    def configure(runtime=None, endpoints=None, **more):
        endpoints = shop_endpoint(shop, retries=0) | (endpoints or {})
        runtime = {"notify": inbox.address} | (runtime or {})
        sim.configure(endpoints, runtime, orders=orders(output="db") | more)

    shop.fill(3)
    configure()
    return configure


@pytest.mark.parametrize("store", ["files", "postgres"])
def test_one_message_when_it_starts_to_fail_and_one_when_it_is_well(
    sim, shop, inbox, configure, store, request
):
    if store == "postgres":
        ops = {"type": "postgres", "url": request.getfixturevalue("postgres_url")}
        configure({"state": "ops"}, {"ops": ops})
    sim.run()
    shop.before = lambda _: Reply({"customer": "Private Person"}, 401)
    for _ in range(3):
        sim.failure()
    shop.before = lambda _: None
    sim.run()
    sim.run()
    assert inbox.titles() == ["headwater: orders is failing", "headwater: orders is well again"]
    cause = inbox.requests[0].json["message"]
    assert "401" in cause and "`auth`" in cause and "Private Person" not in cause


def test_records_set_aside_are_counted_and_not_shown(sim, shop, inbox, configure):
    configure(filters=[{"type": "condition", "expression": "!has(record.v) || record.v > 0"}])
    shop.add(424242, v="Private Person")
    sim.run()
    sim.run()
    sim.load().state.drop_rejects("orders")
    sim.run()
    assert inbox.titles() == [
        "headwater: orders has records set aside",
        "headwater: orders is well again",
    ]
    assert b"424242" not in inbox.requests[0].body and b"Private" not in inbox.requests[0].body


def test_only_a_watcher_says_stale_and_any_good_run_ends_it(sim, world, inbox, configure):
    configure(staleAfter="1h")
    sim.run()
    world.clock.time += 7200
    assert sim.load().alert("orders") == [] and not inbox.requests
    for watching in (True, True, False):
        sim.load().alert("orders", watching=watching)
    sim.run()
    assert inbox.titles() == ["headwater: orders is stale", "headwater: orders is well again"]


def test_a_failed_alert_is_a_warning_and_only_that_one_is_sent_again(
    sim, shop, inbox, configure, capsys, caplog
):
    configure({"notify": [inbox.address, f"{inbox.address}/second"]})
    shop.before = lambda _: Reply({}, 500)
    inbox.before = lambda request: Reply({}, 500 if "second" in request.path else 200)
    sim.failure()
    assert "runtime.notify[1]" in sim.load().runs("orders")[0].warnings[0]
    inbox.before = lambda _: Reply({})
    sim.failure()
    sim.failure()
    assert ["second" in request.path for request in inbox.requests] == [False, True, True]
    assert KEY not in caplog.text + "".join(capsys.readouterr())


def test_a_state_database_that_is_away_is_told_once(sim, inbox, configure, postgres_url):
    away = f"postgresql://user:state-password@127.0.0.1:{free_port()}/state"
    configure({"state": "ops"}, {"ops": {"type": "postgres", "url": away}})
    for _ in range(2):
        with pytest.raises(headwater.HeadwaterError, match="Cannot connect"):
            sim.run()
    configure({"state": "ops"}, {"ops": {"type": "postgres", "url": postgres_url}})
    sim.run()
    assert [title.split(" orders ")[1] for title in inbox.titles()] == [
        "cannot reach its state",
        "is well again",
    ]
    assert b"state-password" not in inbox.requests[0].body


@pytest.mark.parametrize("url", [f"nowhere://{KEY}", KEY])
def test_a_bad_url_is_refused_without_being_shown(sim, configure, url):
    configure({"notify": [url]})
    with pytest.raises(headwater.ConfigError, match=r"runtime\.notify") as caught:
        check_urls(sim.load().config)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("value", [77, 7.7, "a77, b=77: 'x' \"77\"", "77" * 99, "77”77", [77, 77]])
def test_no_key_quotation_or_path_is_left_in_a_cause(value):
    key = describe_key({"id": value, "at": value}, ["id", "at"])
    message = f"GET http://host:81/users/77?a=77 refused {key}: {quoted(str(value))} Try again."
    assert without_quotations(message) == "GET http://host:81 refused a record: […] Try again."
