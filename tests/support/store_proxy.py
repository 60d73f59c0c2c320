"""Stands between a client and an object store on loopback, to watch requests and to spoil them."""

import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Call:
    """One request. A reply is a status, headers and a body, or None to hang up."""

    server: str
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def kind(self):
        """LIST, COPY, or else the method."""
        if any(name.lower().endswith("-copy-source") for name in self.headers):
            return "COPY"
        return "LIST" if self.method == "GET" and "prefix=" in self.target else self.method

    @property
    def writes(self):
        return self.method not in ("GET", "HEAD")

    def forward(self):
        """Has the store apply it, and gives the store's reply."""
        with closing(HTTPConnection(urlsplit(self.server).netloc, timeout=60)) as store:
            store.request(self.method, self.target, self.body, self.headers)
            reply = store.getresponse()
            return reply.status, dict(reply.getheaders()), reply.read()


def refusal(status, code, message="No."):
    return status, {}, f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode()


class StoreProxy:
    """Enter it to serve at `url`. Set `answer` to a function from a `Call` to a reply."""

    def __init__(self, server):
        self.server, self.calls, self.answer = server, [], Call.forward

    def __enter__(self):
        self._listener = ThreadingHTTPServer(("127.0.0.1", 0), _Connection)
        self._listener.proxy = self
        self.url = f"http://127.0.0.1:{self._listener.server_port}"
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._listener.shutdown()
        self._listener.server_close()


class _Connection(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # the client may have been killed
            super().handle()

    def _serve(self):
        proxy, length = self.server.proxy, int(self.headers.get("Content-Length", 0))
        call = Call(
            proxy.server, self.command, self.path, {**self.headers}, self.rfile.read(length)
        )
        if len(call.body) < length:
            return
        proxy.calls.append(call)
        if reply := proxy.answer(call):
            status, headers, body = reply
            headers = {name.lower(): value for name, value in headers.items()}
            headers.pop("transfer-encoding", None)
            if call.method != "HEAD":
                headers["content-length"] = len(body)
            self.send_response_only(status)
            for name, value in (headers | {"connection": "close"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if call.method == "HEAD" else body)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = _serve
