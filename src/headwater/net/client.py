"""Requests to one endpoint: signed, paced, retried and bounded."""

import logging
import os
import random
from collections.abc import Callable, Container, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urljoin

import requests
import urllib3
from requests.adapters import BaseAdapter, HTTPAdapter
from requests.utils import default_headers, get_environ_proxies

from headwater.contracts import Context
from headwater.errors import BrokenReply, RequestError, Stopped
from headwater.net.auth import Credentials
from headwater.net.gate import Gate
from headwater.net.reply import Reply, http_date
from headwater.net.settings import HttpEndpoint
from headwater.net.urls import append_path, origin, with_query
from headwater.support.values import to_json

log = logging.getLogger(__name__)

LONGEST_WAIT = 3900  # Jira's hourly quota can ask for most of an hour
THROTTLED_TRIES = 20  # a 429 is the server pacing us, so it gets more patience than a fault
MAX_REDIRECTS = 5
_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
_ADVICE = {
    401: "Check the endpoint's `auth`: the credentials may have expired.",
    403: "Check the endpoint's `auth`, and what the account may see.",
    404: "Check the endpoint's `url` and the `path`.",
    429: "Lower the endpoint's `rateLimit` or `concurrency`.",
}


@dataclass(frozen=True)
class _Call:
    method: str
    url: str
    body: bytes | None
    headers: Mapping[str, str]
    signed: bool = True  # False for the token request, which must not wait for itself

    def __str__(self) -> str:
        return f"{self.method} {self.url.partition('?')[0]}"


class HttpClient:
    """Safe to share between threads."""

    def __init__(
        self,
        endpoint: HttpEndpoint,
        context: Context,
        gate: Gate,
        count: Callable[[], None],
        transport: BaseAdapter | None = None,
    ) -> None:
        self.endpoint = endpoint
        self._context, self._gate, self._count = context, gate, count
        self._origin = origin(endpoint.url)
        self._credentials = Credentials(endpoint, context.secrets, context.clock, self._post_form)
        # The adapter alone: a Session would add ~/.netrc logins and follow redirects itself.
        self._transport = transport or HTTPAdapter(pool_maxsize=endpoint.concurrency + 1)
        self._verify = next(filter(None, map(os.environ.get, _CA_VARIABLES)), None) or True
        self._proxies: dict[object, dict[str, str]] = {}

    def close(self) -> None:
        self._transport.close()

    def request(
        self,
        method: str,
        path: str = "",
        *,
        url: str | None = None,
        query: Mapping[str, Any] | None = None,
        json: Any = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
        retry_on: Container[int] = (),
        writes: bool = False,
    ) -> Reply:
        """Calls `path` under the endpoint, or a whole `url` that the server gave.

        `body` is JSON that is already encoded. Raises RequestError unless the status is 2xx or in
        `tolerate`. A request that `writes` follows only redirects that resend it to this origin.
        The statuses in `retry_on` are tried again, as passing faults are.
        """
        target = with_query(url or append_path(self.endpoint.url, path), query or {})
        body = body if json is None else to_json(json)
        content = {} if body is None else {"Content-Type": "application/json"}
        call = _Call(method, target, body, {**content, **(headers or {})})
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._persist(call, retry_on)
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                return self._checked(reply, tolerate)
            call = self._redirected(call, reply, writes)
        raise RequestError(f"{call} redirects more than {MAX_REDIRECTS} times.")

    def _redirected(self, call: _Call, reply: Reply, writes: bool) -> _Call:
        try:
            target = urljoin(call.url, reply.headers["Location"])
            elsewhere = origin(target) != origin(call.url)
        except ValueError:
            raise RequestError(f"{call} redirects to something that is not a URL.") from None
        if reply.status == 303 and not writes:
            return _Call("GET", target, None, {})
        if call.method != "GET" and (elsewhere or reply.status not in (307, 308)):
            raise RequestError(
                f"{call} answered {reply.status}, a redirect to {target.partition('?')[0]}. "
                "The body is not sent on. If that address is right, make it the endpoint's `url`.",
                reply.status,
            )
        return replace(call, url=target)

    def _post_form(self, url: str, form: bytes, headers: dict[str, str]) -> Reply:
        content = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._checked(self._persist(_Call("POST", url, form, content | headers, False)), ())

    def _checked(self, reply: Reply, tolerate: Container[int]) -> Reply:
        if 200 <= reply.status < 300 or reply.status in tolerate:
            return reply
        advice = _ADVICE.get(reply.status, "")
        if reply.status in (401, 403) and origin(reply.url) != self._origin:
            advice += " Credentials are not sent to an origin other than the endpoint's `url`."
        message = f"{reply.request} answered {reply.status}: {reply.excerpt()} {advice}"
        raise RequestError(message.strip(), reply.status)

    def _persist(self, call: _Call, retry_on: Container[int] = ()) -> Reply:
        """Tries until the answer is one that another try would not change."""
        faults = throttles = 0
        renewed = False
        while True:
            with self._gate.turn(self._context.stop) if call.signed else nullcontext():
                own = call.signed and self._is_own(call)
                signature = self._credentials.headers() if own else {}
                try:
                    reply = self._exchange(call, signature, own)
                except (requests.RequestException, urllib3.exceptions.HTTPError, OSError) as error:
                    faults += 1
                    trouble = f"{call} failed: {_root_cause(error)}"
                    if faults > self.endpoint.retries or _is_permanent(error):
                        raise RequestError(f"{trouble}. {_advice(error)}") from None
                    wait = _backoff(faults)
                else:
                    if reply.status == 401 and own and not renewed:
                        renewed = True
                        if self._credentials.refused(signature):
                            continue
                    if not (_is_passing(reply) or reply.status in retry_on):
                        return reply
                    trouble, asked = f"{call} answered {reply.status}", _retry_after(reply)
                    paced = reply.status in (403, 429) and bool(asked) and self.endpoint.retries > 0
                    throttles, faults = throttles + paced, faults + (not paced)
                    if faults > self.endpoint.retries or throttles >= THROTTLED_TRIES:
                        return reply
                    wait = asked or _backoff(faults)
                    if asked or reply.status == 429:
                        self._gate.back_off(wait)
            self._pause(trouble, wait)

    def _pause(self, trouble: str, wait: float) -> None:
        context = self._context
        if wait >= 30:
            context.warn(f"{trouble}, and asked for a wait of 30 seconds or more.")
        log.debug("%s; trying again in %.1f s", context.secrets.redact(trouble), wait)
        try:
            context.stop.sleep(wait)
        except Stopped:  # or a time limit would hide an API that is down
            context.warn(f"{trouble}, and the run ended before the next try.")
            raise

    def _is_own(self, call: _Call) -> bool:
        try:
            return origin(call.url) == self._origin
        except ValueError:
            raise RequestError(f"{call} is not a URL that can be fetched.") from None

    def _exchange(self, call: _Call, signature: dict[str, str], own: bool) -> Reply:
        context = self._context
        url = with_query(call.url, self._credentials.query) if own else call.url
        if call.signed and not own:
            if call.body is not None:
                raise RequestError(f"{call} is on another origin, so the body is not sent to it.")
            url = self._without_secrets(url)
        headers = default_headers()
        headers.update({"Accept": "application/json", "User-Agent": "headwater"})
        headers.update({**call.headers, **signature})
        encoded = {name: value.encode() for name, value in headers.items()}
        request = requests.Request(call.method, url, encoded, data=call.body).prepare()
        if (place := origin(url)) not in self._proxies:
            self._proxies[place] = get_environ_proxies(url)
        self._count()
        response = self._transport.send(
            request,
            stream=True,
            timeout=self.endpoint.timeout,
            verify=self._verify,
            proxies=self._proxies[place],
        )
        received = context.clock.now()
        with response:
            body = self._read(call, response.raw)
        status = response.status_code
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s %s: %s", call.method, context.secrets.redact(call.url), status)
        redact, warn = context.secrets.redact, context.warn
        anonymous = call.signed and not own
        return Reply(
            str(call), call.url, status, response.headers, body, received, redact, warn, anonymous
        )

    def _without_secrets(self, url: str) -> str:
        """A link to another origin may echo our key in its query."""
        base, _, query = url.partition("?")
        kept = [p for p in query.split("&") if p and self._context.secrets.redact(p) == p]
        return f"{base}?{'&'.join(kept)}" if kept else base

    def _read(self, call: _Call, raw: urllib3.BaseHTTPResponse) -> bytes:
        clock, limit = self._context.clock, self.endpoint.max_reply_size
        deadline = clock.monotonic() + 10 * self.endpoint.timeout
        chunks, size = [], 0
        while chunk := raw.read1(2**20, decode_content=True):
            chunks.append(chunk)
            size += len(chunk)
            if size > limit:
                raise BrokenReply(
                    f"{call} answered with more than {limit / 2**20:g} MB, the size limit. "
                    "Ask for smaller pages, or raise the endpoint's `maxReplySize`."
                )
            if clock.monotonic() > deadline:
                raise TimeoutError("timed out: the reply took over ten times `timeout`")
        return b"".join(chunks)


def _is_passing(reply: Reply) -> bool:
    status = reply.status
    if status == 403:  # how GitHub, for one, throttles
        return "Retry-After" in reply.headers
    return status in (408, 429) or (status >= 500 and status != 501)


def _is_permanent(error: Exception) -> bool:
    """A bad URL, header or certificate, as against a connection that broke."""
    return isinstance(error, ValueError) or "certificate" in _root_cause(error).lower()


def _advice(error: Exception) -> str:
    if "certificate" in _root_cause(error).lower():
        return "To trust a private CA, name its bundle in REQUESTS_CA_BUNDLE."
    if isinstance(error, requests.exceptions.InvalidHeader):
        return "Check the endpoint's `auth` and `headers`."
    return "Check the endpoint's `url` and `timeout`, and the network or proxy."


def _backoff(faults: int) -> float:
    return min(30.0, 0.5 * 2.0 ** (faults - 1)) * random.uniform(0.5, 1)


def _retry_after(reply: Reply) -> float:
    text = reply.headers.get("Retry-After", "").strip()
    if text.replace(".", "", 1).isdecimal():
        wait = float(text)
    else:
        date = http_date(text)
        wait = 0 if date is None else max(0, date - (reply.received - reply.behind))
    if wait > LONGEST_WAIT:
        raise RequestError(
            f"{reply.request} answered {reply.status} with a Retry-After of {wait:.0f} seconds, "
            f"past the limit of {LONGEST_WAIT}. Run again later.",
            reply.status,
        )
    return wait


def _root_cause(error: BaseException) -> str:
    if isinstance(error, requests.exceptions.InvalidHeader):
        return "a header has a bad name or a line break"  # its own text quotes the value
    while (inner := error.__cause__ or error.__context__) is not None:
        error = inner
    return str(error).rstrip(".") or type(error).__name__
