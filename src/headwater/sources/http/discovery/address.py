"""A list's request as a user pasted it, and what a spec says of that list."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import parse_qs, unquote

from headwater.sources.http.fields import plain
from headwater.support.values import with_value

A_POSITION = re.compile(r"page(number|num|no|index|offset)?|offset|skip|start(at|index)?")
_A_CURSOR = re.compile(
    r"\w*cursor|next|(page|starting)?after|pageinfo|continuation"
    r"|\w*(page|next|skip|continuation|pagination)token"
)
_A_TIME = re.compile(r"\d{4}-\d\d-\d\d.*|[12]\d{9}(\d{3})?")
_NO_NAME = re.compile(
    r"v?[\d.]+|api|records|items|rows|list|all|search|filter|query|index|data", re.I
)


def picks_a_page(name: str, value: str) -> bool:
    """Whether a parameter selects a page. `start` and `after` may be time filters instead."""
    if _A_CURSOR.fullmatch(name := plain(name)):
        return not (name == "after" and _A_TIME.fullmatch(value))
    is_position = name == "top" or A_POSITION.fullmatch(name)
    return bool(is_position and re.fullmatch(r"\d{1,7}", value))


def looks_random(text: str) -> bool:
    """Whether the text looks like a token or a UUID, and not like a word, a number or a time."""
    changes = re.findall(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z])", text)
    return len(changes) >= 4 and bool(re.fullmatch(r"(?=.*\d)[\w+/=.:~%-]{16,}", text))


@dataclass(frozen=True)
class Hints:
    """What a spec says. It only decides what is tried first, since a spec may be wrong."""

    parameters: Mapping[str, bool] = field(default_factory=dict)  # whether each takes a time
    key: str | None = None  # the name of the key in the path of one record
    look_ups: tuple[str, ...] | None = None  # such paths, with `{}` for the key. None is unknown


@dataclass(frozen=True)
class Address:
    """`query` and `place` hold the parameters that discovery varies.

    Those are the URL's, unless the address is `in_body`. Then they are the fields of the body, by
    their dotted paths, and the URL's are in `beside`.
    """

    path: str
    query: dict[str, Any]  # a repeated name has a list
    place: dict[str, Any]  # parameters that pick a part of the list, and would hide the rest
    body: Any = None  # of a POST
    beside: dict[str, Any] | None = None

    @classmethod
    def of(cls, text: str, body: Any = None) -> Self:
        path, _, rest = text.strip().partition("#")[0].partition("?")
        given = {n: it[0] if len(it) == 1 else it for n, it in parse_qs(rest, True).items()}
        place = {name: it for name, it in given.items() if picks_a_page(name, str(it))}
        query = {name: value for name, value in given.items() if name not in place}
        return cls(path.replace("{", "%7B").replace("}", "%7D"), query, place, body)

    @property
    def in_body(self) -> bool:
        return self.beside is not None

    def by_body(self) -> Self:
        """The same request, for an API that takes its parameters in the body."""
        given = dict(_leaves(self.body))
        place = {n: it for n, it in given.items() if picks_a_page(last_name(n), str(it))}
        query = {name: value for name, value in given.items() if name not in place}
        return replace(self, query=query, place=place, beside=self.query)

    def sent(self, parameters: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        """The query and the body that have these parameters."""
        if self.beside is None:
            return parameters, self.body
        body = {name: None for name in self.body if "." in name and name in parameters}
        for path, value in parameters.items():
            body = with_value(body, path, value)
        return self.beside, body

    @property
    def parts(self) -> list[str]:
        """Of the path, less an ending such as .json."""
        bare = re.sub(r"(?i)\.(jsonl?|ndjson|csv|php)/?$", "", self.path)
        return [unquote(part) for part in bare.split("/") if part]

    @property
    def name(self) -> str:
        """The last part that says what is listed: `posts` for /collections/posts/records."""
        parts = [part for part in self.parts if not looks_random(part)]
        telling = [part for part in parts if not _NO_NAME.fullmatch(part)]
        last = parts[-1] if parts else ""
        if last.lower() != "items" and telling:  # /orders/7/items lists no orders
            last = telling[-1]
        name = re.sub("[^a-z0-9]+", "_", last.lower()).strip("_")[:50]
        return name if name[:1].isalpha() else f"records_{name}".rstrip("_")


def last_name(path: str) -> str:
    return path.rpartition(".")[2]


def _leaves(body: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """An object stays whole if it is empty, or if a dotted path could not name its fields."""
    for name, value in body.items():
        if isinstance(value, dict) and value and not any("." in it for it in (name, *value)):
            yield from ((f"{name}.{path}", it) for path, it in _leaves(value))
        else:
            yield name, value
