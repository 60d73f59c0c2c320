"""Signing, retrying and bounding requests, seen through whole runs."""

import gzip
import shutil
import socket
import ssl
import subprocess
import threading
from base64 import b64encode
from decimal import Decimal
from email.utils import formatdate

import pytest

from headwater.demo.server import Response, SampleServer
from headwater.demo.shop import SampleShop
from headwater.errors import Stopped
from headwater.net.gate import Gate
from headwater.net.urls import with_query
from headwater.support.clock import Stop, SystemClock
from headwater.support.values import to_json

from support.pipelines import orders, shop_endpoint

KEY = "canary 7f3a/+"


def answering(server, *replies):
    """Gives these replies in turn, and then the usual ones. None is a usual one."""
    queue = list(replies)
    server.before = lambda _: queue.pop(0) if queue else None


@pytest.mark.parametrize(
    ("auth", "header", "value"),
    [
        ({"type": "bearer", "token": "abcd\n"}, "Authorization", "Bearer abcd"),
        ({"type": "basic", "username": "zoë", "password": "pw:1"}, "Authorization",
         "Basic " + b64encode("zoë:pw:1".encode()).decode()),
        ({"type": "apiKey", "in": "header", "name": "X-Key", "value": "abcd"}, "X-Key", "abcd"),
    ],
)  # fmt: skip
def test_credentials_go_out_in_their_header(sim, shop, auth, header, value):
    sim.configure(shop_endpoint(shop, auth=auth), orders=orders())
    sim.run()
    assert shop.requests[0].headers[header] == value


def test_passing_faults_are_retried_with_growing_pauses(sim, shop, world):
    shop.fill(3)
    sim.configure(shop_endpoint(shop), orders=orders({}))
    answering(shop, Response({}, 503), Response({"data": [{"id": 9}]}, cut=True), Response({}, 408))
    assert sim.run().requests == 4
    assert sim.ids("orders") == [1, 2, 3]
    assert [0.25 * 2**n <= w <= 0.5 * 2**n for n, w in enumerate(world.clock.waits)] == [True] * 3


@pytest.mark.parametrize(("status", "requests"), [(500, 6), (429, 16), (400, 1), (404, 1)])
def test_retries_are_bounded_and_only_for_passing_faults(sim, shop, status, requests):
    sim.configure(shop_endpoint(shop), orders=orders())
    shop.before = lambda _: Response({"error": "the server's own words"}, status)
    assert f'answered {status}: “{{"error":"the server\'s own words"}}”' in sim.failure()
    assert len(shop.requests) == requests


def test_retry_after_may_be_a_date_on_the_servers_clock(sim, shop, world):
    shop.skew = -3600
    sim.configure(shop_endpoint(shop), orders=orders())
    answering(shop, Response({}, 503, {"Retry-After": formatdate(shop.clock() + 20, usegmt=True)}))
    sim.run()
    assert world.clock.waits == [20]


def test_a_wait_past_the_limit_fails_and_one_past_the_time_limit_stops(sim, shop, world):
    sim.configure(shop_endpoint(shop), orders=orders() | {"timeLimit": "1m"})
    answering(
        shop, Response({}, 429, {"Retry-After": "86400"}), Response({}, 429, {"Retry-After": "600"})
    )
    assert "a wait of 86400 seconds" in sim.failure()
    assert sim.run().status == "stopped"
    assert not world.clock.waits and not sim.state("orders").get("lastTimestamp")


def test_one_threads_retry_after_holds_the_others(world):
    gate, stop = Gate(8, None, world.clock), Stop(world.clock)
    gate.back_off(7)
    with gate.turn(stop):
        assert world.clock.waits == [7]


def test_no_more_requests_are_under_way_than_allowed():
    gate, stop, entered = Gate(1, None, SystemClock()), Stop(SystemClock()), threading.Event()

    def second():
        with gate.turn(stop):
            entered.set()

    with gate.turn(stop):
        threading.Thread(target=second).start()
        assert not entered.wait(0.1)
    assert entered.wait(10)


def test_a_request_that_waits_is_not_passed_over():
    gate, stop, order = Gate(1, None, SystemClock()), Stop(SystemClock()), []
    waiting = threading.Event()

    class Watched(Stop):
        @property
        def requested(self):  # a waiting request looks at it now and then
            waiting.set()
            return False

    def earlier():
        with gate.turn(Watched(SystemClock())):
            order.append("earlier")

    with gate.turn(stop):
        threading.Thread(target=earlier).start()
        assert waiting.wait(30)
    with gate.turn(stop):
        assert order == ["earlier"]


def test_a_request_that_is_stopped_while_it_waits_takes_no_connection():
    gate, stop, stopped = Gate(1, None, SystemClock()), Stop(SystemClock()), Stop(SystemClock())
    stopped.request()
    with gate.turn(stop), pytest.raises(Stopped), gate.turn(stopped):
        pass
    with gate.turn(stopped):  # it would raise again if it had to wait
        pass


def test_a_rate_limit_spaces_requests(sim, shop, world):
    shop.fill(300)
    sim.configure(shop_endpoint(shop, rateLimit="30/m"), orders=orders({}))
    sim.run()
    assert world.clock.waits == [2, 2]


@pytest.mark.parametrize("how", ["redirect", "link"])
def test_no_credential_goes_to_another_origin(sim, shop, world, how):
    other = world.transport.add(SampleServer(world.clock.now))
    other.before = lambda _: Response({"data": [{"id": 2}]})
    auth = {"type": "apiKey", "in": "query", "name": "key", "value": "canary-1"}
    endpoint = shop_endpoint(shop, auth=auth, headers={"X-Tenant": "canary-2"})
    sim.configure(endpoint, orders=orders(paging="link in the body"))
    target = f"{other.url}/more?key=canary-1&page=2"
    link = Response({"data": [], "links": {"next": target}})
    answering(shop, link if how == "link" else Response(None, 302, {"Location": target}))
    assert "The parameter key holds a credential" in sim.run().warnings[0]
    [request] = other.requests
    assert request.query == {"page": "2"} and "canary" not in str(dict(request.headers))
    assert sim.ids("orders") == [2]


@pytest.fixture
def other(sim, shop, world, monkeypatch):
    """Another origin, and a pipeline with a harmless variable and a credential."""
    monkeypatch.setenv("TENANT", "acme-europe")
    monkeypatch.setenv("CODE", "canary/7f3a+9Xq")
    query = {"tenant": "${TENANT}", "api_key": "${CODE}"}
    sim.configure(shop_endpoint(shop), orders=orders(paging="link in the body", query=query))
    server = world.transport.add(SampleServer(world.clock.now))
    server.before = lambda _: Response({"data": [{"id": 2}]})
    return server


def test_a_harmless_variable_stays_in_a_link_to_another_origin(sim, shop, other):
    link = f"{other.url}/acme-europe?tenant=acme-europe&back=%3Fk%3Dcanary%252F7f3a%2B9Xq"
    answering(shop, Response({"data": [{"id": 1}], "links": {"next": link}}))
    assert "The parameter back holds a credential" in sim.run().warnings[0]
    assert [(r.path, r.query) for r in other.requests] == [
        ("/acme-europe", {"tenant": "acme-europe"})
    ]


def test_a_credential_in_the_path_of_such_a_link_fails_the_run(sim, shop, other):
    answering(shop, Response(None, 302, {"Location": f"{other.url}/canary%2F7f3a+9Xq/orders"}))
    assert "its path holds ${CODE}" in sim.failure()
    assert not other.requests


def test_a_space_in_a_query_is_percent_20():
    assert with_query("/a?b=c+d", {"$f": "x gt 1+1"}) == "/a?b=c+d&%24f=x%20gt%201%2B1"


def test_a_redirect_within_the_origin_keeps_credentials_and_a_loop_fails(sim, shop):
    shop.token = "sample-token"
    sim.configure(
        shop_endpoint(shop, auth={"type": "bearer", "token": shop.token}), orders=orders({})
    )
    answering(shop, Response(None, 301, {"Location": "/api/orders"}))
    assert sim.run().requests == 2
    shop.before = lambda _: Response(None, 302, {"Location": "/api/orders"})
    assert "redirects more than 5 times" in sim.failure()


def test_a_secret_is_in_no_message_and_no_file_and_the_run_still_resumes(
    sim, shop, monkeypatch, caplog
):
    caplog.set_level("DEBUG", "headwater")
    monkeypatch.setenv("ACCOUNT", KEY)
    shop.fill(300)
    pipeline = orders({}, "link in the body", query={"account": "${ACCOUNT}"})
    sim.configure(shop_endpoint(shop), orders=pipeline)
    shop.before = lambda r: Response({"bad": r.query}, 400) if len(shop.requests) == 3 else None
    error = sim.failure()
    stored = b"".join(path.read_bytes() for path in sim.folder.rglob("*") if path.is_file())
    assert "${ACCOUNT}" in error and "7f3a" not in error + caplog.text + stored.decode("latin-1")
    assert sim.run().requests == 1
    assert shop.requests[-1].query["account"] == KEY


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Response(b"<html>Sign in</html>"), "not with JSON"),
        (Response(b""), "an empty body"),
        (Response({"error": "quota"}), "reports a failure"),
        (Response({"message": "quota"}), "without dataField data"),
        (Response({"date": []}), "Did you mean date?"),
        (Response({"data": None}), "nullIsEmpty"),
        (Response({"data": {"id": 1}}), "is not a list"),
        (Response({"data": list(range(10))}), "it is not an object"),
        (Response(b'{"data": [{"a":' + b"[" * 200 + b"]" * 200 + b"}]}"), "depth limit"),
        (Response(b"[" * 100_000 + b"]" * 100_000), "depth limit"),
        (Response(gzip.compress(b" " * 2**23), headers={"Content-Encoding": "gzip"}), "size limit"),
    ],
)
def test_a_broken_200_fails_the_run_and_moves_nothing(sim, shop, reply, said):
    sim.configure(shop_endpoint(shop, maxReplySize="1MB"), orders=orders())
    answering(shop, reply)
    assert said in sim.failure()
    assert not sim.state("orders").get("lastTimestamp")


def test_values_arrive_exactly(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders())
    record = {"id": 10**30, "amount": Decimal("0.12345678901234567890123"), "text": "[" * 500}
    answering(shop, Response({"data": [record]}))
    sim.run()
    [part] = (sim.folder / "lake" / "orders").iterdir()
    assert part.read_bytes() == to_json(record) + b"\n"


def test_json_that_is_almost_right_does_not_block_the_pipeline(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders())
    answering(shop, Response(b'\xef\xbb\xbf{"data": [{"id": 1, "cut": "a\\ud83d", "ratio": NaN}]}'))
    assert "half a Unicode character" in sim.run().warnings[0]
    assert sim.lines("orders") == [{"id": 1, "cut": "a\\ud83d", "ratio": "NaN"}]


def test_a_silent_server_times_out(project):
    with SampleShop() as shop:
        shop.latency = 30
        project.configure(shop_endpoint(shop, timeout="100ms", retries=0), orders=orders())
        assert "timed out" in project.failure()


def test_the_usual_variable_names_a_proxy(project, monkeypatch):
    with SampleServer() as proxy, SampleShop() as shop:
        proxy.before = lambda _: Response({"data": [{"id": 1}]})
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        project.configure(shop_endpoint(shop), orders=orders())
        project.run()
    assert [request.path for request in proxy.requests] == [f"{shop.url}/api/orders"]
    assert not shop.requests


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
def test_a_certificate_is_trusted_only_through_a_ca_bundle(project, monkeypatch):
    cert, key = project.folder / "cert.pem", project.folder / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cert, key)
    with SampleShop() as shop:
        listener = shop._listener
        listener.get_request = lambda: (tls.wrap_socket(listener.socket.accept()[0], True), None)
        shop.fill(2)
        url = f"{shop.url}/api".replace("http:", "https:")
        project.configure(shop_endpoint(shop, url=url), orders=orders())
        failure = project.failure()
        assert "certificate" in failure and "REQUESTS_CA_BUNDLE" in failure
        (project.folder / "empty.pem").write_text("nothing")
        for bundle in ("empty.pem", "missing.pem"):
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(project.folder / bundle))
            assert "certificate" in project.failure().lower()
        assert [run.requests for run in project.load().runs("orders")] == [1, 1, 1]
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(cert))
        assert project.run().written == 2


def tls_alert(reason):
    error = ssl.SSLError(1, "the handshake failed")
    error.reason = reason
    return error


@pytest.mark.parametrize(
    ("error", "requests", "advice"),
    [
        (tls_alert("TLSV13_ALERT_CERTIFICATE_REQUIRED"), 1, "wants a trusted client certificate"),
        (tls_alert("TLSV1_ALERT_UNKNOWN_CA"), 1, "wants a trusted client certificate"),
        (tls_alert("TLSV1_ALERT_INTERNAL_ERROR"), 2, "the network or proxy"),
        (ConnectionResetError("reset by certificates.example"), 2, "the network or proxy"),
    ],
)
def test_a_fault_is_judged_by_its_type_and_not_its_words(
    sim, shop, world, monkeypatch, error, requests, advice
):
    def fail(*_, **__):
        raise error

    sim.configure(shop_endpoint(shop, retries=1), orders=orders())
    monkeypatch.setattr(world.transport, "send", fail)
    assert advice in sim.failure()
    assert sim.load().runs("orders")[0].requests == requests


def test_a_403_with_retry_after_is_a_throttle(sim, shop, world):
    sim.configure(shop_endpoint(shop), orders=orders({}))
    answering(shop, Response({}, 403, {"Retry-After": "7"}))
    assert (sim.run().requests, world.clock.waits) == (2, [7])


def test_a_time_limit_does_not_hide_an_api_that_is_down(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders() | {"timeLimit": "2s"})
    shop.before = lambda _: Response({}, 500)
    assert "answered 500, and the run ended before the next try" in sim.run().warnings[0]


def test_a_refused_connection_is_retried_whatever_the_path_says(project):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        endpoints = {"shop": {"type": "http", "url": url, "retries": 1}}
        project.configure(endpoints, orders=orders(path="/certificates"))
        assert "Check the endpoint's `url`" in project.failure()
    assert project.load().runs("orders")[0].requests == 2
