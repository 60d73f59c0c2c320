"""`{state.…}` and a parent's `{table.field}`: finding them in settings, and filling them in."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from headwater.errors import HeadwaterError
from headwater.net.segments import with_values
from headwater.support.values import MISSING

LAST_TIMESTAMP, LAST_ID, UNTIL = "state.lastTimestamp", "state.lastID", "state.until"
PLACEHOLDER = re.compile(r"""\{(\w[\w-]*\.[^{}\s"',]+)\}""")

Place = tuple[str | int, ...]
Values = Mapping[str, Any]
"""By placeholder, without its braces. None is a watermark that a first run lacks."""


class Unsendable(HeadwaterError):
    """A value cannot go where its placeholder stands."""


def texts_in(value: Any, place: Place = ()) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(item, (*place, name))


def as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def filled_path(template: str, values: Values) -> str:
    path = with_values(template, PLACEHOLDER, lambda n: as_text(values[n]) if n in values else None)
    if path is None:
        raise Unsendable(f"A value for {template} is . or .., which no URL can carry.")
    return path


def filled(template: Any, values: Values) -> Any:
    """A copy of a `query`, `body` or `headers`, less whatever holds only absent watermarks."""

    def fill(value: Any) -> Any:
        if isinstance(value, str):
            return _filled_text(value, values)
        if isinstance(value, dict) and value:
            kept = {name: new for name, item in value.items() if (new := fill(item)) is not MISSING}
            return kept or MISSING
        if isinstance(value, list) and value:
            return [new for item in value if (new := fill(item)) is not MISSING] or MISSING
        return value

    result = fill(template) if template else MISSING
    return type(template)() if result is MISSING else result


def _filled_text(text: str, values: Values) -> Any:
    names = [name for name in PLACEHOLDER.findall(text) if name in values]
    if any(values[name] is None for name in names):
        return MISSING
    if names and text == f"{{{names[0]}}}":
        return values[names[0]]  # alone, it keeps its JSON type

    def inside(found: re.Match[str]) -> str:
        if found[1] not in values:
            return found[0]
        return _escaped(as_text(values[found[1]]), _open_quote(text[: found.start()]), found[0])

    return PLACEHOLDER.sub(inside, text)


def _open_quote(text: str) -> str:
    """The quotation mark that `text` leaves open, if any."""
    return re.sub(r"""(?s)[^"']+|"(?:[^"\\]|\\.)*"|'[^']*'|(["']).*""", r"\1", text)


def _escaped(value: str, quote: str, placeholder: str) -> str:
    """Inside quotes a value stays text: as GraphQL and JSON escape it, or OData and SQL."""
    if quote == '"':
        return json.dumps(value, ensure_ascii=False)[1:-1]
    if quote and "\\" in value:  # an escape in some query languages, and plain text in others
        raise Unsendable(f"{placeholder} holds a backslash, which cannot go between single quotes.")
    return value.replace("'", "''") if quote else value
