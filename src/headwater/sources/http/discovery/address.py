"""A path and its query, as a user pasted them."""

import re
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qs, unquote

_NUMBERED = re.compile(r"[_$]?(page(_?(number|num|no)|\[number\])?|offset|skip|startat|top)", re.I)
_CURSOR = re.compile(r"[_$]?(cursor|next|(page|next|skip)_?token|starting_after)", re.I)
_NO_NAME = re.compile(r"v?[\d.]+|api|records|items|rows|list|all|search|index|data", re.I)


@dataclass(frozen=True)
class Address:
    path: str
    query: dict[str, Any]  # a repeated name has a list
    place: dict[str, Any]  # parameters that pick a part of the list, and would hide the rest

    @classmethod
    def of(cls, text: str) -> Self:
        path, _, rest = text.strip().partition("#")[0].partition("?")
        given = {n: it[0] if len(it) == 1 else it for n, it in parse_qs(rest, True).items()}
        place = {
            name: value
            for name, value in given.items()
            if _CURSOR.fullmatch(name) or (_NUMBERED.fullmatch(name) and str(value).isdecimal())
        }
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
        telling = [part for part in self.parts if not _NO_NAME.fullmatch(part)]
        last = self.parts[-1] if self.parts else ""
        if last.lower() != "items" and telling:  # /orders/7/items lists no orders
            last = telling[-1]
        name = re.sub("[^a-z0-9]+", "_", last.lower()).strip("_")[:50]
        return name if name[:1].isalpha() else f"records_{name}".rstrip("_")
