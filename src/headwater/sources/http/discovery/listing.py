"""Finds where a reply has its records: `format`, `dataField` and `columnsField`."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from headwater.errors import BrokenReply
from headwater.net.failures import refuse_failure
from headwater.net.paging_hints import Signs, lists_in
from headwater.net.reply import Reply
from headwater.sources.http.csv_replies import csv_records, likely_dialect
from headwater.sources.http.discovery.address import Address
from headwater.sources.http.fields import plain
from headwater.sources.http.settings import HttpList
from headwater.support.values import dig

_USUAL = re.compile("data|results?|items|records|rows|values?|entry|entries|hits|edges|nodes|docs")
_ASIDE = re.compile(r"errors?|warnings|included|\w*facets|columns|fields|links|meta(data)?")
_DEPTH = 4

Shape = dict[str, Any]


class NoList(BrokenReply):
    """The reply is JSON of another kind."""


class EmptyList(BrokenReply):
    pass


class FoundSpec(BrokenReply):
    def __init__(self, reply: Reply) -> None:
        super().__init__(
            f"{reply.request} answered with an OpenAPI spec, not with records. Give the path of "
            "one of the spec's lists. To add all of them, run `headwater init http` with this URL."
        )
        self.text = reply.text()


def is_spec(text: str) -> bool:
    if not text.startswith("{"):
        return bool(re.search(r"""(?m)^["']?(openapi|swagger)["']?\s*:\s*["']?\d""", text))
    with suppress(msgspec.DecodeError, RecursionError):
        top = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        return "paths" in top and bool(top.keys() & {"openapi", "swagger"})
    return False


def find_list(reply: Reply, address: Address) -> tuple[Shape, list[str]]:
    """The settings, and the other lists that the reply has."""
    kind, text = reply.headers.get("Content-Type", "").lower(), reply.text().lstrip()
    if not text:
        raise empty(reply)
    if is_spec(text):
        raise FoundSpec(reply)
    if text.startswith("<"):
        raise BrokenReply(
            f"{reply.request} answered with HTML or XML, not with records: {reply.excerpt()} Give "
            "the address of the API's list, which often has /api/ in it or ends in .json. If the "
            "reply is a sign-in page, send credentials."
        )
    if re.search("ndjson|jsonl|json-?lines", kind) or re.match(r"\{[^\n]*\}\s*\n\s*\{", text):
        return {"format": "jsonl"}, []
    is_csv = "csv" in kind or address.path.lower().endswith(".csv")
    if not text.startswith(("{", "[")) and (is_csv or re.match(r".*([,;\t]).*\n.*\1", text)):
        return _csv_shape(reply), []
    return _in_json(reply, reply.json(), address)


def _csv_shape(reply: Reply) -> Shape:
    shape: Shape = {"format": "csv"}
    with suppress(BrokenReply):
        records = csv_records(reply, HttpList.model_validate(shape))
        if any(len(it) > 1 for it in records):  # any text can pass for one column
            return shape
    if likely := likely_dialect(io.StringIO(reply.text(), "").readlines(), []):
        separator, skipped = likely
        shape["csv"] = {} if separator == "," else {"separator": separator.replace("\t", "tab")}
        shape["csv"] |= {"skipLines": skipped} if skipped else {}
    return shape


def empty(reply: Reply) -> EmptyList:
    return EmptyList(
        f"{reply.request} answered with an empty list, so there is nothing to learn from: "
        f"{reply.excerpt()} Add a few records, widen the query, or check that these credentials "
        "may see the records."
    )


def _in_json(reply: Reply, body: Any, address: Address) -> tuple[Shape, list[str]]:
    def rank(path: str) -> int:
        name = plain(path.removesuffix(".*").rpartition(".")[2])
        if _ASIDE.fullmatch(name) and name != plain(address.name):
            return 0
        return 3 if name == plain(address.name) else 2 if _USUAL.fullmatch(name) else 1

    shapes: dict[str, Shape] = {
        path: {"dataField": path} if path else {}
        for path, items in lists_in(body, _DEPTH).items()
        if any(isinstance(item, dict) for item in items)
    }
    sizes = {path: len(dig(body, path) if path else body) for path in shapes}
    for path, value, holder in _places(body):
        if names := _names_for(value, holder):
            beside = path[: path.rfind(".") + 1]
            shapes[path] = {"dataField": path, "columnsField": beside + names}
            sizes[path] = len(value)
        elif _is_map(value):  # lists inside its records are not the list
            star = f"{path}.*".lstrip(".")
            shapes = {at: it for at, it in shapes.items() if not at.startswith(star[:-1])}
            shapes[star], sizes[star] = {"dataField": star}, len(value)
    best = max(shapes, key=lambda path: (rank(path), sizes[path]), default=None)
    refuse_failure(reply, body, None, best if best and rank(best) > 1 else None)
    is_thing = isinstance(body, dict) and any(plain(name) == "id" for name in body)
    empty_lists = [rank(path) for path, value, _ in _places(body) if value == [] and not is_thing]
    if body in ([], {}) or max(empty_lists, default=0) > (0 if best is None else rank(best)):
        raise empty(reply)
    if best is None or not rank(best) or _is_inside_a_record(reply, body, best):
        what = "a single object" if isinstance(body, dict) else "values that have no names"
        raise NoList(
            f"{reply.request} answered with {what}, not with a list of records: {reply.excerpt()} "
            "Give the address of the list, such as /orders and not /orders/7."
        )
    shape = shapes[best]
    if "*" not in best and all(_is_edge(it) for it in (dig(body, best) if best else body)):
        shape = {"dataField": f"{best}.*.node".lstrip(".")}
    return shape, [path for path in shapes if path != best and rank(path)]


def _places(value: Any, path: str = "", holder: Any = None) -> Iterator[tuple[str, Any, Any]]:
    """Each value in the objects around the records, with its path and the object that holds it."""
    yield path, value, holder
    if isinstance(value, dict) and path.count(".") < _DEPTH - 1 and not _is_map(value):
        for name, item in value.items():
            yield from _places(item, f"{path}.{name}".lstrip("."), value)


def _names_for(rows: Any, holder: Any) -> str | None:
    """The field beside `rows` that names their values."""
    if not (holder and isinstance(rows, list) and rows and isinstance(rows[0], list)):
        return None
    fitting = [
        name
        for name, names in holder.items()
        if isinstance(names, list)
        and len(names) == len(rows[0])
        and all(isinstance(it.get("name") if isinstance(it, dict) else it, str) for it in names)
    ]
    return max(fitting, key=lambda n: bool(re.search("col|field|name|head", n)), default=None)


def _is_map(value: Any) -> bool:
    """Whether this is a map of records: its values are all objects, with mostly the same fields."""
    if not (isinstance(value, dict) and value and all(type(it) is dict for it in value.values())):
        return False
    (name, first), *_ = value.items()
    if len(value) == 1:
        return name in map(str, first.values())
    return all(2 * len(first.keys() & it.keys()) > len(first) for it in value.values())


def _is_edge(item: Any) -> bool:
    """An edge with fields of its own stays whole, or they would be lost."""
    is_bare = isinstance(item, dict) and item.keys() <= {"node", "cursor", "__typename"}
    return is_bare and isinstance(item.get("node"), dict)


def _is_inside_a_record(reply: Reply, body: Any, path: str) -> bool:
    """Whether the list is part of one record, as an order's items are.

    Some envelopes have an ID too, and are recognised by their paging fields.
    """
    outer, _, name = path.removesuffix(".*").rpartition(".")
    holder = dig(body, outer) if outer else body
    if not (name and isinstance(holder, dict) and any(plain(it) == "id" for it in holder)):
        return False
    return name not in ("entry", "result", "results") and not Signs(reply, body, path).all
