"""Asks for one page, and reads its records and paging fields."""

import json
import re
from dataclasses import dataclass
from typing import Any

from headwater.contracts import Record
from headwater.errors import BrokenReply, did_you_mean
from headwater.net.client import HttpClient
from headwater.net.reply import Reply
from headwater.sources.http.settings import LAST_ID, LAST_TIMESTAMP, HttpInput, Paging
from headwater.support.values import MISSING, dig

_PLACEHOLDER = re.compile(f"{re.escape(LAST_TIMESTAMP)}|{re.escape(LAST_ID)}")


@dataclass(frozen=True)
class Page:
    reply: Reply
    body: Any
    records: list[Record]
    has_more: bool | None

    def lacks(self, setting: str, path: str) -> BrokenReply:
        return _lacks(self.reply, self.body, setting, path)


@dataclass(frozen=True)
class Reading:
    """What a pager hands on."""

    records: list[Record]
    behind: float  # seconds by which the server's clock trails ours
    resume: Any = None  # the cursor or link that reads on from here
    anew: bool = False  # the list starts again with these
    last: bool = False
    doubt: str | None = None  # why the list may not have been read whole


class Pages:
    def __init__(
        self, client: HttpClient, input: HttpInput, since: str | int | None, after: str | int | None
    ) -> None:
        self._client, self._input = client, input
        self._paging = input.pagination or Paging()
        self.method = input.method or ("GET" if input.body is None else "POST")
        values = {LAST_TIMESTAMP: since, LAST_ID: after}
        self._query, self._body = _filled(input.query, values), _filled(input.body, values)
        for state, value in [(input.timestamp, since), (input.id, after)]:
            if state and state.query_param and value is not None:
                self._query[state.query_param] = value

    def fetch(self, position: dict[str, Any] | None = None, url: str | None = None) -> Page:
        """The page at `position` (paging parameters), or at a `url` that the server gave."""
        paging, query, body = self._paging, dict(self._query), self._body
        size = {paging.limit_param: paging.limit} if paging.limit_param else {}
        for name, value in (size | (position or {})).items():
            named = dig(self._input.body, name) is not MISSING
            if paging.place == "body" or (paging.place is None and named):
                body = _with(body or {}, name, value)
            else:
                query[name] = value
        reply = self._client.request(
            self.method,
            self._input.path,
            url=url,
            query=None if url else query,
            body=None if body is None else json.dumps(body).encode(),
        )
        if reply.status == 204:  # No Content: how some APIs say that nothing matches
            return Page(reply, None, [], None)
        answer = reply.json()
        records = self._with_keys(self._records(reply, answer))
        return Page(reply, answer, records, self._has_more(reply, answer))

    def _with_keys(self, records: list[Record]) -> list[Record]:
        """Outputs upsert on top-level fields, so a nested key is copied up, dots and all."""
        for path in self._input.key:
            if "." in path:
                found = ((record, dig(record, path)) for record in records)
                records = [r if value is MISSING else r | {path: value} for r, value in found]
        return records

    def _records(self, reply: Reply, answer: Any) -> list[Record]:
        path = self._input.data_field
        records = dig(answer, path) if path else answer
        if records is None and self._input.null_is_empty:
            return []
        if path and records is MISSING:
            raise _lacks(reply, answer, "dataField", path)
        if not isinstance(records, list):
            advice = "Set `dataField` to the path of the list."
            if records is None:
                advice = "If this API means no records by null, set `nullIsEmpty: true`."
            where = f"dataField {path}" if path else "the body"
            raise BrokenReply(
                f"{reply.request} answered {reply.status}, but {where} is not a list. {advice} "
                f"The reply: {reply.excerpt()}"
            )
        if set(map(type, records)) - {dict}:
            raise BrokenReply(
                f"{reply.request} answered with a list whose items are not all JSON objects. "
                f"Check `dataField`. The reply: {reply.excerpt()}"
            )
        return records

    def _has_more(self, reply: Reply, answer: Any) -> bool | None:
        if not (path := self._paging.has_more_field):
            return None
        value = dig(answer, path)
        if value is MISSING or value is None:
            return None  # the other signs decide, and they err towards reading on
        if str(value).lower() not in ("true", "false", "1", "0"):
            raise BrokenReply(f"{reply.request}: hasMoreField {path} is neither true nor false.")
        return str(value).lower() in ("true", "1")


def known_by(record: Record, key: tuple[str, ...]) -> object:
    """Its key, or with none all of it."""
    parts = [record.get(field) for field in key]
    return parts if parts and None not in parts else record


def alike(one: list[Record], other: list[Record], key: tuple[str, ...]) -> bool:
    """Whether two pages list the same records, though a signed URL may differ in each reply."""
    if len(one) != len(other):
        return False
    if len(one) > 1 and known_by(one[0], key) == known_by(one[-1], key):
        key = ()  # versions of one record
    return all(known_by(a, key) == known_by(b, key) for a, b in zip(one, other, strict=True))


def paths_in(value: Any, depth: int = 3) -> list[str]:
    if not isinstance(value, dict) or not depth:
        return []
    names = list(value)[:100]
    return names + [
        f"{name}.{inner}" for name in names for inner in paths_in(value[name], depth - 1)
    ]


def _lacks(reply: Reply, answer: Any, setting: str, path: str) -> BrokenReply:
    return BrokenReply(
        f"{reply.request} answered {reply.status}, but without {setting} {path}."
        f"{did_you_mean(path, paths_in(answer))} The reply: {reply.excerpt()}"
    )


def _filled(template: Any, values: dict[str, str | int | None]) -> Any:
    """Puts the watermarks in. A first run has none, and leaves out whatever holds only those."""

    def fill(value: Any) -> Any:
        if isinstance(value, str):
            if any(values[name] is None for name in _PLACEHOLDER.findall(value)):
                return MISSING
            return values.get(value, _PLACEHOLDER.sub(lambda name: str(values[name[0]]), value))
        if isinstance(value, dict) and value:
            return {
                n: v for n, item in value.items() if (v := fill(item)) is not MISSING
            } or MISSING
        if isinstance(value, list) and value:
            return [v for item in value if (v := fill(item)) is not MISSING] or MISSING
        return value

    filled = fill(template)
    return type(template)() if filled is MISSING else dict(filled) if filled == {} else filled


def _with(body: Any, path: str, value: Any) -> Any:
    name, _, rest = (path, "", "") if path in body else path.partition(".")
    return {**body, name: _with(body.get(name) or {}, rest, value) if rest else value}


def stuck(page: Page, why: str) -> BrokenReply:
    return BrokenReply(
        f"Paging makes no progress at {page.reply.request}: {why}. "
        "Check `pagination` against the API's documentation."
    )
