"""Ends requests that take too long, or that are still under way when their run must end.

A socket's timeout bounds each silence, and nothing else: not a name lookup, nor headers that come a
byte at a time. So one thread keeps the time for all the requests of a client, and hangs up.
"""

import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from requests.adapters import HTTPAdapter

from headwater.errors import Stopped
from headwater.net.caller import Call, Caller
from headwater.support.threads import in_thread

# Once the run must end, a request still gets this many seconds, so that the batch in hand is kept.
READ_GRACE, WRITE_GRACE = 2.0, 10.0
_TICK = 0.1

_this_thread = threading.local()  # its `line`, which urllib3 has no way to pass to a connection


class _Line:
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
        self._lock, self._lines, self._awake = threading.Lock(), set[_Line](), False

    @contextmanager
    def watching(self, call: Call) -> Iterator[None]:
        """Around one exchange over a `WatchedAdapter`. Raises TimeoutError or Stopped."""
        line = _this_thread.line = _Line(call)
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

    def _ending(self, line: _Line) -> Exception | None:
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
        # With no socket yet there is nothing to hang up, so this part is left behind instead.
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
