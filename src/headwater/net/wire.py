"""One request and its reply, bounded in size and in time.

A socket's timeout bounds each silence, and nothing else: not a name lookup, nor headers that come a
byte at a time. So the exchange has a thread of its own, and the caller keeps the time.
"""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache, partial
from typing import Any

import requests
import urllib3
from requests.adapters import BaseAdapter, HTTPAdapter
from requests.utils import default_headers, get_environ_proxies

from headwater.errors import BrokenReply, Stopped
from headwater.net.caller import Call, Caller
from headwater.net.reply import Reply
from headwater.net.settings import HttpEndpoint
from headwater.net.urls import origin, with_query
from headwater.support.threads import in_thread

log = logging.getLogger(__name__)

FAULTS = (requests.RequestException, urllib3.exceptions.HTTPError, OSError)
"""What `send` raises when no whole reply came."""

# Once the run must end, a request still gets this many seconds, so that the batch in hand is kept.
READ_GRACE, WRITE_GRACE = 2.0, 10.0
_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")


class Wire:
    """Safe to share between threads."""

    def __init__(
        self,
        endpoint: HttpEndpoint,
        caller: Caller,
        count: Callable[[], None],
        simulated: BaseAdapter | None,
    ) -> None:
        self._endpoint, self._caller, self._count = endpoint, caller, count
        self._simulated = simulated is not None
        # The adapter alone: a Session would add ~/.netrc logins and follow redirects itself.
        self._adapter = simulated or _Adapter(pool_maxsize=endpoint.concurrency + 1)
        self._verify = next(filter(None, map(os.environ.get, _CA_VARIABLES)), None) or True
        self._proxies: dict[object, dict[str, str]] = {}

    def close(self) -> None:
        self._adapter.close()

    def send(self, call: Call, query: dict[str, str] | None = None) -> Reply:
        """`query` holds credentials, which the reply's `url` is kept free of."""
        headers = default_headers()
        headers.update({"Accept": "application/json", "User-Agent": "headwater", **call.headers})
        encoded = {name: value.encode() for name, value in headers.items()}
        url = with_query(call.url, query or {})
        request = requests.Request(call.method, url, encoded, data=call.body).prepare()
        if (place := origin(url)) not in self._proxies:
            self._proxies[place] = get_environ_proxies(url)
        self._count()
        line = _Line()
        exchange = partial(self._exchange, call, request, self._proxies[place], line)
        try:
            reply = exchange() if self._simulated else self._awaited(call, in_thread(exchange))
        except BaseException:
            line.hang_up()
            raise
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s %s: %s", call.method, reply.redact(call.url), reply.status)
        return reply

    def _awaited(self, call: Call, future: Future[Reply]) -> Reply:
        stop, began = self._caller.stop, time.monotonic()
        wanted = began  # the last moment at which the run was going on
        while not wait([future], timeout=0.1).done:
            now = time.monotonic()
            if now - began > 10 * self._endpoint.timeout:
                raise TimeoutError("timed out: the reply took over ten times `timeout`")
            if not stop.due:
                wanted = now
            elif now - wanted > (WRITE_GRACE if call.writes else READ_GRACE):
                if not stop.requested:  # or a time limit would hide an API that hangs
                    self._caller.warn(f"{call} had not answered when `timeLimit` ended the run.")
                stop.request()
                raise Stopped
        return future.result()

    def _exchange(
        self, call: Call, request: requests.PreparedRequest, proxies: dict[str, str], line: "_Line"
    ) -> Reply:
        caller, tls = self._caller, None if call.anonymous else self._endpoint.tls
        _this_thread.line = line
        response = self._adapter.send(
            request,
            stream=True,
            timeout=self._endpoint.timeout,
            verify=self._verify,
            cert=tls.files() if tls else None,
            proxies=proxies,
        )
        received = caller.clock.now()
        with response:
            body = self._read(call, response.raw)
        return Reply(
            request=str(call),
            url=call.url,
            status=response.status_code,
            headers=response.headers,
            body=body,
            received=received,
            redact=caller.secrets.redact,
            warn=caller.warn,
            anonymous=call.anonymous,
        )

    def _read(self, call: Call, raw: urllib3.BaseHTTPResponse) -> bytes:
        chunks, size, limit = [], 0, self._endpoint.max_reply_size
        while chunk := raw.read1(2**20, decode_content=True):
            chunks.append(chunk)
            size += len(chunk)
            if size > limit:
                raise BrokenReply(
                    f"{call} answered with more than {limit / 2**20:g} MB, the size limit. "
                    "Ask for smaller pages, or raise the endpoint's `maxReplySize`."
                )
        return b"".join(chunks)


class _Line:
    """The socket of one exchange. Hanging up ends its thread, which a drip would keep for ever."""

    def __init__(self) -> None:
        self._socket: Any = None
        self._given_up = False

    def listen_on(self, connected: Any) -> None:
        self._socket = connected
        if self._given_up:
            self.hang_up()

    def hang_up(self) -> None:
        self._given_up = True
        with suppress(OSError, AttributeError):  # closed, not yet open, or TLS inside TLS
            self._socket.shutdown(socket.SHUT_RDWR)


_this_thread = threading.local()


class _Adapter(HTTPAdapter):
    """Its connections hand their socket to the line of the thread that uses them."""

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **options)
        pool.ConnectionCls = _telling(type(pool).ConnectionCls)
        return pool


@cache
def _telling(base: Any) -> Any:
    def getresponse(connection: Any) -> Any:
        _this_thread.line.listen_on(connection.sock)
        return base.getresponse(connection)

    return type(base.__name__, (base,), {"getresponse": getresponse})
