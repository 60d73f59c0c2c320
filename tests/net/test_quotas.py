"""Waiting for as long as a server asks, and no longer than a run may."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from headwater.demo.server import Response
from headwater.errors import RequestError
from headwater.net import wire

from support.filtering import client_for
from support.pipelines import orders, shop_endpoint


@pytest.fixture
def replies(sim, shop):
    """Given in turn, before the usual ones."""
    shop.fill(150)
    sim.configure(shop_endpoint(shop), orders=orders({}))
    queue = []
    shop.before = lambda _: queue.pop(0) if queue else None
    return queue


SPENT = {
    "epoch": lambda at: {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": f"{at:.0f}"},
    "milliseconds": lambda at: {"x-ratelimit-remaining": "0", "x-ratelimit-reset": f"{at:.0f}000"},
    "seconds": lambda at: {"X-Rate-Limit-Remaining": "0.0", "X-Rate-Limit-Reset": "40"},
    "iso": lambda at: {
        "X-RateLimit-Remaining": "0",
        "X-RateLimit-Reset": datetime.fromtimestamp(at, UTC).isoformat(),
    },
    "three headers": lambda at: {"RateLimit-Remaining": "0", "RateLimit-Reset": "40"},
    "one header": lambda at: {"RateLimit": "limit=100, remaining=0, reset=40"},
    "policies": lambda at: {"RateLimit": '"day";r=9;t=900, "minute";r=0;t=40, "x";r=1;t=1'},
}


@pytest.mark.parametrize("spent", SPENT.values(), ids=SPENT)
@pytest.mark.parametrize("status", [403, 429, 200])
def test_a_spent_quota_is_waited_out_on_the_servers_clock(sim, shop, world, replies, spent, status):
    shop.skew = -600
    if status == 200:
        answer = shop.answer
        shop.answer = lambda request: Response(answer(request).body, 200, spent(shop.clock() + 40))
    else:
        replies.append(Response({}, status, spent(shop.clock() + 40)))
    run = sim.run()
    assert (run.written, world.clock.waits) == (150, [40])  # and none after the last page
    assert "30 seconds or more" in run.warnings[0]


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "0", "X-RateLimit-Remaining": "0"},
        {"X-RateLimit-Remaining": "9", "X-RateLimit-Reset": "40"},
    ],
)
def test_a_plain_403_is_no_throttling(sim, shop, replies, headers):
    replies.append(Response({}, 403, headers))
    assert "the account's permissions" in sim.failure() and len(shop.requests) == 1


@pytest.mark.parametrize(("headers", "times"), [({"Retry-After": "0"}, 19), ({}, 15)])
def test_a_429_that_names_no_wait_is_outlasted(sim, world, replies, headers, times):
    replies += [Response({}, 429, headers)] * times
    assert sim.run().written == 150 and sum(world.clock.waits) > 120


def test_a_quota_that_is_spent_for_the_day_fails_without_blaming_auth(sim, world, replies):
    replies.append(Response({}, 403, {"RateLimit": '"day";r=0;t=80000'}))
    assert "a wait of 80000 seconds" in sim.failure() and not world.clock.waits


@contextmanager
def dripping(*answers):
    """A server that gives these, then bytes for ever. The event says that the client hung up."""
    hung_up = threading.Event()

    def drip(listener):
        with listener.accept()[0] as connection, suppress(OSError):
            for answer in answers:
                connection.recv(65536)
                connection.sendall(answer)
            while True:
                time.sleep(0.01)
                connection.sendall(b" ")
        hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=[listener], daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", hung_up


def end_by(limit, project, url, monkeypatch):
    monkeypatch.setattr(wire, "READ_GRACE", 0.2)
    endpoint = {"type": "http", "url": url, "retries": 0}
    endpoint["timeout"] = "150ms" if limit == "timeout" else "1h"
    timing = {"timeLimit": "300ms"} if limit == "timeLimit" else {}
    project.configure({"shop": endpoint}, orders=orders() | timing)
    if limit == "timeout":
        assert "timed out" in project.failure()
    elif limit == "timeLimit":
        run = project.run()
        assert run.status == "stopped" and "had not answered" in run.warnings[0]
    else:
        cancel = threading.Event()
        run = project.run(cancel=cancel, watch=lambda _: threading.Timer(0.3, cancel.set).start())
        assert run.status == "stopped"


LIMITS = ["timeout", "timeLimit", "stop"]


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("start", [b"X-Slow: ", b"Content-Length: 9999\r\n\r\n["])
def test_a_reply_that_drips_outlasts_no_limit(project, monkeypatch, limit, start):
    with dripping(b"HTTP/1.1 200 OK\r\n" + start) as (url, hung_up):
        end_by(limit, project, url, monkeypatch)
        assert hung_up.wait(10)


def test_a_drip_on_a_connection_that_was_kept_is_ended_too():
    first = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"
    with dripping(first, b"HTTP/1.1 200 OK\r\n\r\n[]") as (url, _):
        client = client_for(SimpleNamespace(url=url), timeout="100ms")
        assert client.request("GET").json() == {}
        with pytest.raises(RequestError, match="over ten times"):  # though `[]  ` is JSON
            client.request("GET")


@pytest.mark.parametrize("limit", LIMITS)
def test_a_connection_that_hangs_outlasts_no_limit(project, monkeypatch, limit):
    over = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: over.wait(60) and [])
    end_by(limit, project, "http://127.0.0.1:1", monkeypatch)
    over.set()
