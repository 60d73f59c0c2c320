"""One request and its reply, bounded in size and in time."""

import logging
import os
from collections.abc import Callable
from contextlib import nullcontext

import requests
import urllib3
from requests.adapters import BaseAdapter
from requests.utils import default_headers, get_environ_proxies

from headwater.errors import BrokenReply
from headwater.net.caller import Call, Caller
from headwater.net.reply import Reply
from headwater.net.settings import HttpEndpoint
from headwater.net.urls import origin, with_query
from headwater.net.watchdog import Watchdog, WatchedAdapter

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
                    "Ask for smaller pages, or raise the endpoint's `maxReplySize`."
                )
        return b"".join(chunks)
