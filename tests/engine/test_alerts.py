"""Alerts, sent by the real Apprise to a server on loopback."""

import msgspec
import pytest

import headwater
from headwater.demo.server import Response, SampleServer
from headwater.engine.alerts import check_urls
from headwater.state.history import Run

from support.pipelines import orders, shop_endpoint
from support.postgres import free_port

KEY = "hook-key-0123456789"


@pytest.fixture
def inbox():
    with SampleServer() as server:
        server.before = lambda _: Response({})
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
    shop.before = lambda _: Response({"customer": "Private Person"}, 401)
    for _ in range(3):
        sim.failure()
    shop.before = lambda _: None
    sim.run()
    sim.run()
    assert inbox.titles() == ["headwater: orders is failing", "headwater: orders is well again"]
    cause = inbox.requests[0].json["message"]
    assert "401" in cause and "`auth`" in cause and "Private Person" not in cause


def test_an_alert_says_why_a_sweep_was_held_back(sim, shop, inbox, configure):
    shop.fill(30)
    sim.run()
    shop.before = lambda _: Response({"data": [], "meta": {"total": 0}})
    sim.failure(sweep=True)
    assert "--sweep --force" in inbox.requests[0].json["message"]


def test_a_doubt_is_told_once_and_no_poll_calls_the_pipeline_well(sim, shop, inbox, configure):
    shop.fill(30)
    sim.run()
    for _ in range(2):
        shop.before = lambda _: Response({"data": [], "meta": {"total": 0}})
        sim.failure(sweep=True)
        shop.before = lambda _: None
        sim.run()
    assert inbox.titles() == ["headwater: orders is failing and is in doubt"]
    sim.run(sweep=True)
    assert inbox.titles()[1:] == ["headwater: orders is well again"]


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
    shop.before = lambda _: Response({}, 500)
    inbox.before = lambda request: Response({}, 500 if "second" in request.path else 200)
    sim.failure()
    assert "runtime.notify[1]" in sim.load().runs("orders")[0].warnings[0]
    inbox.before = lambda _: Response({})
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


@pytest.mark.parametrize("value", [7707, 7.707, "a707, b=707: 'x' \"707\"", "707" * 99, "707”707"])
@pytest.mark.parametrize("status", [422, 500])
def test_no_key_quotation_or_path_is_in_an_alert(sim, shop, inbox, configure, value, status):
    listed, refused = Response({"data": [{"id": value}]}), Response({"refused": value}, status)
    shop.before = lambda request: listed if request.method == "GET" else refused
    configure(output={"endpoint": "shop", "path": "/users/707?a=707"}, onBadRecord="fail")
    assert "707" in sim.failure()
    [alert] = inbox.requests
    cause = alert.json["message"].replace(shop.url.removeprefix("http://"), "HOST")
    assert "707" not in cause
    assert ("HOST answered 500" if status == 500 else "Cannot deliver a record") in cause


def test_an_error_that_does_not_say_what_is_public_stays_out_of_an_alert(
    sim, inbox, configure, monkeypatch
):
    def fail(*_):
        raise headwater.HeadwaterError("Private Person is in the way.")

    monkeypatch.setattr("headwater.sinks.sql.sink.SqlSink.flush", fail)
    assert "Private Person" in sim.failure()
    [alert] = inbox.requests
    assert b"Private" not in alert.body and b"headwater runs orders" in alert.body


def test_an_error_that_an_earlier_release_stored_stays_out_of_an_alert(sim, inbox, configure):
    stored = b"""{"id": "1-a", "pipeline": "orders", "startedAt": "2026-01-01T00:00:00Z",
        "status": "failed", "error": "GET http://host/users/Private answered 500"}"""
    workspace = sim.load()
    with workspace.store.lock("orders") as lease:
        lease.record(msgspec.json.decode(stored, type=Run))
    workspace.alert("orders")
    assert "Private" in workspace.health("orders").failure
    assert inbox.titles() == ["headwater: orders is failing"]
    assert b"Private" not in inbox.requests[0].body
