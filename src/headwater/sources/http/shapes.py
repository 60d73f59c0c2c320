"""Finds the records in a reply."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from headwater.errors import BrokenReply, did_you_mean, nearest
from headwater.net.failures import refuse_failure
from headwater.net.paging_hints import envelope
from headwater.net.reply import Reply
from headwater.sources.http.csv_replies import csv_records
from headwater.sources.http.settings import HttpList
from headwater.support.columnar import Undecoded, mapped
from headwater.support.values import MISSING, dig

Unpack = Callable[[Reply, HttpList], tuple[Any, Any]]


def unpack(reply: Reply, settings: HttpList, *, lazily: bool = False) -> tuple[Any, list[Any]]:
    """The body, if it is one JSON value, and its items. An item need not be an object.

    With `lazily`, the items of CSV and JSON Lines are `Undecoded`.
    """
    body = None
    if settings.format == "csv":
        items = csv_records(reply, settings, lazily=lazily)
    elif settings.format == "jsonl":
        items = _json_lines(reply, settings, lazily=lazily)
    else:
        body = reply.json()
        refuse_failure(reply, body, settings.error_field, settings.data_field)
        items = _items(reply, body, settings)
        if not items and dig(body, settings.data_field or "") in (None, MISSING):
            # Whatever `errorField` says, a usual error in place of the list is no empty list.
            refuse_failure(reply, body, None, settings.data_field)
        if settings.columns_field and items:
            items = _named(_column_names(reply, body, settings.columns_field), items)
    if (
        reply.status == 202
        and not items
        and settings.error_field is not False
        and not reply.is_ruled
    ):
        raise BrokenReply(
            f"{reply.request} answered 202 with no records, so its list is not ready. To wait for "
            "the list, give the endpoint `replies: [{when: status == 202, then: retry}]`. The "
            f"reply: {reply.excerpt()}"
        )
    return body, with_key_on_top(items, settings.key)


def with_key_on_top(items: Sequence[Any], key: list[str]) -> Any:
    """Outputs upsert on top-level fields, so a nested key field is copied up, dots and all."""

    def copied_up(path: str, item: Any) -> Any:
        value = dig(item, path) if isinstance(item, dict) else MISSING
        return item if value is MISSING else item | {path: value}

    for path in key:
        if "." in path:
            items = mapped(items, partial(copied_up, path))
    return items


def lacks(reply: Reply, body: Any, setting: str, path: str, advice: str = "") -> BrokenReply:
    return BrokenReply(
        f"{reply.request} answered {reply.status}, but without {setting} {path}."
        f"{did_you_mean(path, _paths_in(body)) or advice} The reply: {reply.excerpt()}"
    )


def _items(reply: Reply, body: Any, settings: HttpList) -> list[Any]:
    path = settings.data_field or ""
    found = _reach(body, path, settings) if path else body
    if found is MISSING:
        # If the body has records under a similar name, `dataField` is more likely misspelt.
        if settings.absent_is_empty and isinstance(body, dict) and not _is_misspelt(body, path):
            return []
        advice = " If this API leaves out an empty list, set `absentIsEmpty: true`."
        raise lacks(
            reply,
            body,
            "dataField",
            path,
            advice * (not (settings.absent_is_empty or _has_words(body))),
        )
    if found is None and settings.null_is_empty:
        return []
    if settings.single and isinstance(found, dict):
        return [found]
    if isinstance(found, list) and not settings.single:
        return found
    advice = "Set `dataField` to the path of the list, or `single: true` for one record."
    if found is None:
        advice = "If this API sends null for an empty list, set `nullIsEmpty: true`."
        advice *= not _has_words(body)
    elif settings.single:
        advice = "Set `dataField` to the path of the record, or remove `single`."
    where = f"dataField {path}" if path else "the body"
    raise BrokenReply(
        f"{reply.request} answered {reply.status}, but {where} "
        f"is not {'an object' if settings.single else 'a list'}. {advice} "
        f"The reply: {reply.excerpt()}"
    )


def _has_words(body: Any) -> bool:
    """Such a reply may be a failure, which no advice must turn into an empty list."""
    return any(" " in value for _, value in envelope(body) if type(value) is str)


def _reach(value: Any, path: str, settings: HttpList) -> Any:
    """As `dig`, but a `*` gathers what the rest of the path gives for each item or value."""
    parts = path.split(".")
    if "*" not in parts:
        return dig(value, path)
    at = parts.index("*")
    holder, rest = dig(value, ".".join(parts[:at])) if at else value, ".".join(parts[at + 1 :])
    if not isinstance(holder, dict | list):
        return holder
    gathered: list[Any] = []
    for item in holder.values() if isinstance(holder, dict) else holder:
        found = _reach(item, rest, settings) if rest and isinstance(item, dict | list) else item
        if found is MISSING and not settings.absent_is_empty:
            return MISSING
        if isinstance(found, list) and not _is_row(found, settings):
            gathered += found
        elif found is not MISSING and not (found is None and settings.null_is_empty):
            gathered.append(found)
    return gathered


def _is_row(values: list[Any], settings: HttpList) -> bool:
    return bool(settings.columns_field) and not all(isinstance(it, list) for it in values)


def _is_misspelt(body: dict[str, Any], path: str) -> bool:
    near = nearest(path, _paths_in(body))
    return near is not None and isinstance(found := dig(body, near), list) and bool(found)


def _column_names(reply: Reply, body: Any, path: str) -> list[str]:
    columns = dig(body, path)
    if columns is MISSING:
        raise lacks(reply, body, "columnsField", path)
    if isinstance(columns, list):
        names = [it.get("name") if isinstance(it, dict) else it for it in columns]
        if all(isinstance(name, str) for name in names):
            return _distinct(reply, list(map(str, names)))
    raise BrokenReply(
        f"{reply.request}: columnsField {path} is not a list of names, or of objects with a "
        f"`name`. The reply: {reply.excerpt()}"
    )


def _distinct(reply: Reply, names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise BrokenReply(
            f"{reply.request} has two columns with the same name, and one would be lost. Ask the "
            f"API for other columns. The reply: {reply.excerpt()}"
        )
    return names


def _named(names: list[str], rows: list[Any]) -> list[Any]:
    """Sheets leave out a row's empty end. A row that is too long stays a list, to be set aside."""
    return [
        dict(zip_longest(names, row)) if isinstance(row, list) and len(row) <= len(names) else row
        for row in rows
        if row != []
    ]


def _json_lines(reply: Reply, settings: HttpList, *, lazily: bool) -> Any:
    def decoded(some: list[str]) -> Any:
        values = replace(reply, body=f"[{','.join(some)}]".encode(), headers={}).json()
        if lazily and len(values) != len(some):
            raise BrokenReply(f"{reply.request} does not have exactly one JSON value on each line.")
        return values

    lines = [line for line in re.split("[\r\n]", reply.text()) if line.strip()]
    if lines and lines[0].strip() in ("[", "{"):
        raise BrokenReply(f"{reply.request} has one JSON value over many lines. Remove `format`.")
    items = Undecoded.of(lines, decoded) if lazily else decoded(lines)
    # A stream that breaks off says so in its last line, in place of a record.
    if items and isinstance(last := items[-1], dict):
        keyed = settings.key and dig(last, settings.key[0]) is not MISSING
        if not keyed and (settings.key or len(items) == 1 or last.keys() != _keys(items[0])):
            refuse_failure(reply, last, settings.error_field)
    return items


def _keys(item: Any) -> Any:
    return item.keys() if isinstance(item, dict) else None


def _paths_in(value: Any, depth: int = 3) -> list[str]:
    if not isinstance(value, dict) or not depth:
        return []
    names = list(value)[:100]
    return names + [
        f"{name}.{inner}" for name in names for inner in _paths_in(value[name], depth - 1)
    ]
