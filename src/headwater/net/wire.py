"""One request and its reply, bounded in size and in time."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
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

# ---- The watchdog ends a request that takes too long, or that outlasts its run
#
# A socket's timeout bounds each silence, and nothing else: not a name lookup, nor headers that come
# a byte at a time. So one thread keeps the time for all the requests of a client, and hangs up.


# Once the run must end, a request still gets this many seconds, so that the batch in hand is kept.
READ_GRACE, WRITE_GRACE = 2.0, 10.0
_TICK = 0.1

# Holds the current `line`, which urllib3 cannot pass to a connection.
_this_thread = threading.local()


class _Exchange:
    """One request under way. Its times are real ones, whatever the run's clock."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.began = self.wanted = time.monotonic()  # `wanted`: when the run was last going on
        self.socket: Any = None
        self.ending: Exception | None = None

    def hang_up(self) -> None:
        with suppress(OSError, AttributeError):  # closed, or not yet open
            getattr(self.socket, "socket", self.socket).shutdown(socket.SHUT_RDWR)  # TLS in TLS


class Watchdog:
    def __init__(self, longest: float, caller: Caller) -> None:
        self._longest, self._caller = longest, caller
        self._lock, self._lines, self._awake = threading.Lock(), set[_Exchange](), False

    @contextmanager
    def watching(self, call: Call) -> Iterator[None]:
        """Around one exchange over a `WatchedAdapter`. Raises TimeoutError or Stopped."""
        line = _this_thread.line = _Exchange(call)
        with self._lock:
            self._lines.add(line)
            if not self._awake:
                self._awake = True
                in_thread(self._watch)
        try:
            yield
        except Exception:
            if not line.ending:
                raise
        finally:
            with self._lock:
                self._lines.remove(line)
        if line.ending:  # also after no error: a reply that was cut off can look whole
            raise line.ending from None

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                if not self._lines:
                    self._awake = False
                    return
                for line in self._lines:
                    line.ending = line.ending or self._ending(line)
                    if line.ending:
                        line.hang_up()

    def _ending(self, line: _Exchange) -> Exception | None:
        stop, now = self._caller.stop, time.monotonic()
        if now - line.began > self._longest:
            return TimeoutError("timed out: the reply took over ten times `timeout`")
        if not stop.due:
            line.wanted = now
        elif now - line.wanted > (WRITE_GRACE if line.call.writes else READ_GRACE):
            if not stop.requested:  # or a time limit would hide an API that hangs
                self._caller.warn(f"{line.call} had not answered when `timeLimit` ended the run.")
            stop.request()
            return Stopped()
        return None


class WatchedAdapter(HTTPAdapter):
    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **options)
        pool.ConnectionCls = _watched(type(pool).ConnectionCls)
        return pool


@cache
def _watched(base: Any) -> Any:
    """A connection class that tells this thread's line of its socket."""

    def connect(connection: Any) -> None:
        # There is no socket to shut down yet. So connect on another thread, which can be abandoned.
        line, connecting = _this_thread.line, in_thread(lambda: base.connect(connection))
        while not wait([connecting], _TICK).done:
            if line.ending:
                raise TimeoutError
        connecting.result()
        line.socket = connection.sock

    def request(connection: Any, *args: Any, **options: Any) -> None:
        _this_thread.line.socket = connection.sock
        base.request(connection, *args, **options)

    return type(base.__name__, (base,), {"connect": connect, "request": request})


# ---- Sending


log = logging.getLogger(__name__)

FAULTS = (requests.RequestException, urllib3.exceptions.HTTPError, OSError)
"""What `send` raises when no whole reply came."""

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
        self._watchdog = None if simulated else Watchdog(10 * endpoint.timeout, caller)
        # The adapter alone: a Session would add ~/.netrc logins and follow redirects itself.
        self._adapter = simulated or WatchedAdapter(pool_maxsize=endpoint.concurrency + 1)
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
        with self._watchdog.watching(call) if self._watchdog else nullcontext():
            reply = self._exchange(call, request, self._proxies[place])
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s %s: %s", call.method, reply.redact(call.url), reply.status)
        return reply

    def _exchange(
        self, call: Call, request: requests.PreparedRequest, proxies: dict[str, str]
    ) -> Reply:
        caller, tls = self._caller, None if call.anonymous else self._endpoint.tls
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
                    "Ask for smaller pages, or raise the endpoint's `maxReplySize`.",
                    public="A reply was past the size limit, the endpoint's `maxReplySize`.",
                )
        return b"".join(chunks)
