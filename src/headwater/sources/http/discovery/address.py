"""A path and its query, as a user pasted them."""

import re
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qs, unquote

from headwater.sources.http.discovery.fields import plain

A_POSITION = re.compile(r"page(number|num|no|index|offset)?|offset|skip|start(at|index)?")
_A_CURSOR = re.compile(
    r"\w*cursor|next|(page|starting)?after|pageinfo|continuation"
    r"|\w*(page|next|skip|continuation|pagination)token"
)
_A_TIME = re.compile(r"\d{4}-\d\d-\d\d.*|[12]\d{9}(\d{3})?")
_NO_NAME = re.compile(r"v?[\d.]+|api|records|items|rows|list|all|search|index|data", re.I)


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
class Address:
    path: str
    query: dict[str, Any]  # a repeated name has a list
    place: dict[str, Any]  # parameters that pick a part of the list, and would hide the rest

    @classmethod
    def of(cls, text: str) -> Self:
        path, _, rest = text.strip().partition("#")[0].partition("?")
        given = {n: it[0] if len(it) == 1 else it for n, it in parse_qs(rest, True).items()}
        place = {name: it for name, it in given.items() if picks_a_page(name, str(it))}
        query = {name: value for name, value in given.items() if name not in place}
        return cls(path.replace("{", "%7B").replace("}", "%7D"), query, place)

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
