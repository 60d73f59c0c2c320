"""Asks for one page, and reads its records and paging fields."""

import json
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct

from headwater.errors import BrokenReply, RequestError
from headwater.net.client import HttpClient
from headwater.net.failures import Envelope
from headwater.net.literals import Unsendable
from headwater.net.paging_hints import Signs
from headwater.net.reply import Reply
from headwater.net.urls import resolved_link
from headwater.sources.http import shapes
from headwater.sources.http.paging.evidence import Evidence
from headwater.sources.http.placeholders import (
    LAST_ID,
    LAST_TIMESTAMP,
    TOKEN,
    UNTIL,
    Values,
    as_text,
    filled,
    filled_path,
)
from headwater.sources.http.settings import HttpList
from headwater.sources.http.settings.paging import LinkPaging, Paging, PositionPaging
from headwater.sources.http.stored import ListFacts
from headwater.support.values import MISSING, dig, with_value

_ACCEPT = {"json": {}, "csv": {"Accept": "text/csv, */*;q=0.5"}}
_ACCEPT["jsonl"] = {"Accept": "application/x-ndjson, */*;q=0.5"}
_CONDITIONAL = "if-modified-since"
_WRONG_METHOD = 405


class ApiPage(Struct, frozen=True):
    reply: Reply
    body: Any
    records: list[Any]  # the engine sets aside those that are not objects
    has_more: bool | None  # by `hasMoreField` or `doneField`; False at the status of `endOn`

    def lacks(self, setting: str, path: str) -> BrokenReply:
        return shapes.lacks(self.reply, self.body, setting, path)


Refetch = Callable[[], ApiPage]
"""Asks for one page again."""


class StoredKeys(NamedTuple):
    """The keys that came before a `Position`. See census.py."""

    notes: str = ""  # these hold tokens, which may hold secrets
    hashes: str = ""


class Position(Struct, frozen=True):
    """Where a list that is paged by cursor or link reads on."""

    token: Any
    read: int | None  # the records before it; None if that is not known
    total: int | None  # the least that their pages gave
    is_again: bool = False  # this is not the list's first reading
    keys: Callable[[bool], StoredKeys] = lambda all: StoredKeys()  # or only the first page's


class PageRecords(Struct, frozen=True):
    """The records to deliver from one page, and where the list stands after them."""

    records: list[Any]
    behind: float  # seconds by which the server's clock trails ours
    resume: Position | None = None
    anew: bool = False  # the list starts again with these
    last: bool = False
    evidence: Evidence | None = None  # on the last page
    age: int = 0  # seconds that the reply has spent in a cache
    sync_token: Any = None  # for the next poll


class Pages:
    """The pages of one request. A `narrowed` request is filtered, so it may well be empty.

    A request that `is_poll` asks only for what has changed, and so is empty most of the time.
    """

    def __init__(
        self,
        client: HttpClient,
        settings: HttpList,
        values: Values,
        *,
        narrowed: bool,
        is_poll: bool,
        facts: ListFacts,
        unpack: shapes.Unpack = shapes.unpack,
        is_old: Callable[[list[Any]], bool] | None = None,
    ) -> None:
        """The first page that `is_old` counts as the last."""
        self._is_old, self.reached_old_records = is_old, False
        self._delta_link = values[TOKEN] if settings.token_is_link else None
        self._unpack, self.facts, self.is_poll = unpack, facts, is_poll
        self._client, self.settings, self.narrowed = client, settings, narrowed
        self.key, self.retries = tuple(settings.key), client.endpoint.retries
        self.had_no_first_page = False  # the first page had the `endOn` status: empty, or hidden
        self.was_not_modified = False  # a 304: nothing changed, and the records still exist
        self.paging = settings.pagination or LinkPaging.model_construct(type="link")
        self.method = settings.method or ("GET" if settings.body is None else "POST")
        self._gets_links = False
        self._path = filled_path(settings.path, values)
        self._query, self._body = filled(settings.query, values), filled(settings.body, values)
        headers = {name: as_text(it) for name, it in filled(settings.headers, values).items()}
        if not all(map(str.isprintable, headers.values())):
            raise Unsendable("A value for a header holds a line break.")
        self._headers = _ACCEPT[settings.format] | headers
        timestamp, id = settings.timestamp, settings.id
        for param, name in [
            (timestamp and timestamp.query_param, LAST_TIMESTAMP),
            (timestamp and timestamp.until_param, UNTIL),
            (id and id.query_param, LAST_ID),
            (settings.token and settings.token.query_param, TOKEN),
        ]:
            if param and values[name] is not None:
                self._query[param] = values[name]

    def fetch(
        self, position: dict[str, Any] | None = None, url: str | None = None, *, first: bool = False
    ) -> ApiPage:
        """The page at `position` (paging parameters), or at a `url` that the server gave."""
        url = url or self._delta_link
        end = self.paging.end_on if isinstance(self.paging, Paging) else None
        # On the first page of a whole list, that status more likely means a wrong path.
        ends = [end] if isinstance(end, int) and (self.narrowed or not first) else []
        plain = {n: value for n, value in self._headers.items() if n.lower() != _CONDITIONAL}
        reply = self._request(position, url, self._headers, ends + [304] * (plain != self._headers))
        if reply.status == 304 and not (first or reply.is_ruled):  # the next page may have changed
            reply = self._request(position, url, plain, ends)
        if reply.is_empty:
            self.had_no_first_page |= first and reply.status >= 400 and not reply.is_ruled
            self.was_not_modified |= reply.status == 304 and not reply.is_ruled
            return ApiPage(reply, None, [], False)
        if reply.status == 204:  # No Content: how some APIs say that nothing matches
            return ApiPage(reply, None, [], None)
        body, records = self._unpack(reply, self.settings)
        if self._is_old and self._is_old(records):
            self.reached_old_records = True
            return ApiPage(reply, body, records, False)
        return ApiPage(reply, body, records, self._has_more(reply, body))

    def fetch_first(self) -> ApiPage:
        paging = self.paging
        position = {paging.param: paging.start} if isinstance(paging, PositionPaging) else None
        return self.fetch(position, first=True)

    def records_of(self, page: ApiPage, records: list[Any]) -> PageRecords:
        """`records` are those of the page that are to be delivered."""
        token = dig(page.body, self.settings.token.field) if self.settings.token else None
        if token is MISSING or token in (None, ""):
            token = None
        elif self.settings.token and self.settings.token_is_link:
            if not (isinstance(token, str) and {"/", "?"} & set(token)):
                raise BrokenReply(
                    f"{page.reply.request} has no link in {self.settings.token.field}. If that "
                    "field holds a token, name its parameter in "
                    "`statePersistence.token.queryParam`."
                )
            token = self.link_in(page, token, self.settings.token.field)
        return PageRecords(records, page.reply.behind, age=page.reply.age, sync_token=token)

    def link_in(self, page: ApiPage, value: str, place: str) -> str:
        """The whole URL that a link in the page stands for."""
        endpoint = self._client.endpoint.url
        try:
            url = urlsplit(resolved_link(value, page.reply.url, endpoint))
        except ValueError:
            raise page.lacks("a URL in", place) from None
        if isinstance(self.paging, LinkPaging) and self.paging.keep_origin:
            url = url._replace(scheme=urlsplit(endpoint).scheme, netloc=urlsplit(endpoint).netloc)
        return url.geturl()

    def without_retries(self) -> "Pages":
        """A throttled request is still retried, since the server has not acted on it."""
        once = copy(self)
        once.retries = 0
        return once

    def placing(self, place: str) -> "Pages":
        """The same request, with paging parameters in the `query` or in the `body`."""
        placed = copy(self)
        placed.paging = self.paging.model_copy(update={"place": place})
        return placed

    def is_in_body(self, param: str) -> bool:
        if self.paging.place is None:
            return dig(self.settings.body, param) is not MISSING
        return self.paging.place == "body"

    def signs(self, page: ApiPage) -> Signs:
        """A sync token is for the next poll, and so is no sign of a next page."""
        settings = self.settings
        signs = Signs(page.reply, None if settings.single else page.body, settings.data_field)
        signs.all = [
            it for it in signs.all if not settings.token or it.place != settings.token.field
        ]
        return signs

    def went_without_credentials(self, page: ApiPage) -> bool:
        endpoint = self._client.endpoint
        has_some = (
            endpoint.auth or endpoint.headers or endpoint.secrets() or self.settings.secrets()
        )
        return page.reply.anonymous and bool(has_some)

    def _request(
        self,
        position: dict[str, Any] | None,
        url: str | None,
        headers: dict[str, str],
        empty_on: list[int],
    ) -> Reply:
        paging, query, body = self.paging, dict(self._query), self._body
        if url:  # a link has its own query, but a position may be added to a delta link
            query = {}
        size = {paging.limit_param: paging.limit} if paging.limit_param else {}
        for name, value in (size | (position or {})).items():
            if self.is_in_body(name):
                body = with_value(body or {}, name, value)
            elif not (url and name in size):
                query[name] = value
        send = partial(
            self._client.request,
            path=self._path,
            url=url,
            query=query,
            headers=headers,
            retries=self.retries,
            envelope=Envelope(self.settings.error_field, self.settings.data_field),
            empty_on=empty_on,
        )
        if not (url and self._gets_links):
            encoded = None if body is None else json.dumps(body, default=float).encode()
            try:
                return send(self.method, body=encoded)
            except RequestError as error:
                if not (url and self.method != "GET" and error.status == _WRONG_METHOD):
                    raise
        self._gets_links = True  # such a link stands for the whole search
        return send("GET")

    def _has_more(self, reply: Reply, body: Any) -> bool | None:
        paging = self.paging
        if not isinstance(paging, Paging) or not (
            path := paging.has_more_field or paging.done_field
        ):
            return None
        value = dig(body, path)
        if value is MISSING or value is None:
            return None  # the other signs decide, and they err towards reading on
        if str(value).lower() not in ("true", "false", "1", "0"):
            setting = "hasMoreField" if paging.has_more_field else "doneField"
            raise BrokenReply(f"{reply.request}: {setting} {path} is neither true nor false.")
        return (str(value).lower() in ("true", "1")) == bool(paging.has_more_field)
