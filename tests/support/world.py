"""A world with no sockets, threads or sleeping: the sample servers answer in this process."""

import io
import time
from concurrent.futures import Future
from urllib.parse import parse_qsl, urlsplit

from requests.adapters import HTTPAdapter
from urllib3 import HTTPResponse

from headwater.demo.server import Request
from headwater.engine.connections import World


class FakeClock:
    """Waiting moves it on at once."""

    def __init__(self, start=None):
        self.time = float(int(time.time())) if start is None else start
        self.waits = []

    def now(self):
        return self.time

    monotonic = now

    def wait(self, event, seconds):
        if not event.is_set():
            self.waits.append(seconds)
            self.time += seconds
        return event.is_set()


def at_once(work):
    future = Future()
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
    return future


class InProcess(HTTPAdapter):
    """Hands each request to the sample server with its origin. A server's latency is fake time."""

    def __init__(self, clock):
        super().__init__()
        self.clock, self.servers = clock, {}

    def add(self, server):
        server.origin = f"http://127.0.0.1:{1 + len(self.servers)}"
        self.servers[server.origin] = server
        return server

    def send(self, request, **_):
        url = urlsplit(request.url)
        server = self.servers[f"{url.scheme}://{url.netloc}"]
        headers = {k: v if isinstance(v, str) else v.decode() for k, v in request.headers.items()}
        query = dict(parse_qsl(url.query, True))
        reply = server.handle(
            Request(request.method, url.path, query, headers, request.body or b"")
        )
        self.clock.time += server.latency
        content = reply.content
        raw = HTTPResponse(
            io.BytesIO(content[: len(content) // 2] if reply.cut else content),
            {"Content-Length": str(len(content))} | reply.headers,
            reply.status,
            preload_content=False,
        )
        return self.build_response(request, raw)


def fake_world(start=None):
    clock = FakeClock(start)
    return World(clock, at_once, InProcess(clock))
