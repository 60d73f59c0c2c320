"""What the sample servers share: they answer in this process, or over HTTP on loopback."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.utils import formatdate
from functools import cached_property
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Self
from urllib.parse import parse_qsl

import msgspec

from headwater.support.values import to_json


class Headers(Mapping[str, str]):
    """Header names, in any letter case."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self._values = {name.lower(): value for name, value in headers.items()}

    def __getitem__(self, name: str) -> str:
        return self._values[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


@dataclass
class Request:
    method: str
    path: str  # as sent, so still percent-encoded
    query: dict[str, str] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = b""

    def __post_init__(self) -> None:
        self.headers = Headers(self.headers)

    @cached_property
    def json(self) -> Any:
        return msgspec.json.decode(self.body) if self.body else None

    def parameters(self) -> dict[str, Any]:
        """The query, and over it the members of a JSON body. Raises ValueError on other bodies."""
        if not isinstance(self.json, dict | None):
            raise ValueError("The body must be a JSON object.")
        return self.query | (self.json or {})


@dataclass
class Response:
    body: Any = None
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    cut: bool = False  # send half of the promised body, then hang up

    @property
    def content(self) -> bytes:
        """The whole body as it goes out: bytes as they are, None as nothing, the rest as JSON."""
        if self.body is None:
            return b""
        return self.body if isinstance(self.body, bytes) else to_json(self.body)


class SampleServer:
    """Call `handle` directly, or enter it as a context manager to serve at `url`."""

    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self.lock = threading.RLock()
        self.requests: list[Request] = []
        self.keep_requests: int | None = None  # how many of the latest; None keeps all
        self.before: Callable[[Request], Response | None] = lambda request: None
        self.latency = 0.0
        self.skew = 0.0
        self.port = 0  # 0 takes a free one
        self.origin = "http://127.0.0.1:9"
        self._now = now

    @property
    def url(self) -> str:
        return self.origin

    def clock(self) -> float:
        return self._now() + self.skew

    def answer(self, request: Request) -> Response:
        return Response({})

    def handle(self, request: Request) -> Response:
        with self.lock:
            self.requests.append(request)
            if self.keep_requests is not None and len(self.requests) > self.keep_requests:
                del self.requests[: len(self.requests) - self.keep_requests]
            reply = self.before(request) or self.answer(request)
            usual = {
                "Date": formatdate(self.clock(), usegmt=True),
                "Content-Type": "application/json",
            }
        given = Headers(reply.headers)
        headers = {name: value for name, value in usual.items() if name not in given}
        return replace(reply, headers=headers | reply.headers)

    def __enter__(self) -> Self:
        self._listener = _Listener(self)
        self.origin = f"http://127.0.0.1:{self._listener.server_address[1]}"
        return self

    def __exit__(self, *error: object) -> None:
        self._listener.stop()


class _Listener(ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, sample: SampleServer) -> None:
        super().__init__(("127.0.0.1", sample.port), _Connection)
        self.sample = sample
        self.connections: set[socket.socket] = set()
        self.stopped = threading.Event()
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def _accept(self) -> None:
        while not self.stopped.is_set():
            self.handle_request()

    def stop(self) -> None:
        self.stopped.set()
        with suppress(OSError):  # wakes the accepting thread, which saves polling
            socket.create_connection(self.socket.getsockname(), timeout=1).close()
        self._thread.join()
        self.server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Listener

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            with suppress(ConnectionError):
                if not self.server.stopped.is_set():
                    super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def _serve(self) -> None:
        size = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(size)
        if len(body) < size:
            raise ConnectionAbortedError
        path, _, query = self.path.partition("?")
        headers = dict(self.headers.items())
        sample = self.server.sample
        if sample.latency:
            self.server.stopped.wait(sample.latency)
        reply = sample.handle(
            Request(self.command, path, dict(parse_qsl(query, True)), headers, body)
        )
        content = reply.content
        self.send_response_only(reply.status)
        for name, value in ({"Content-Length": str(len(content))} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if reply.cut else content)
        self.close_connection |= reply.cut

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, format: str, *args: Any) -> None:
        """`SampleServer.requests` is the log."""
