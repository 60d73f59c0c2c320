"""Records as JSON, and the dotted paths that reach into them."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, Final

import msgspec

MISSING: Final[Any] = object()
MAX_DEPTH = 128  # levels of a record
FLAT_SEPARATOR = "__"

to_json = msgspec.json.Encoder(decimal_format="number").encode
"""UTF-8 JSON, with timestamps in RFC 3339 and every number exact."""


def exact_number(text: str) -> float | Decimal:
    """A JSON number with a fraction or an exponent, as a float unless that would round it."""
    number = float(text)
    if (len(text) < 16 and 1e-300 < abs(number) < 1e300) or repr(number) == text:
        return number
    exact = Decimal(text)
    return number if Decimal(repr(number)) == exact else exact


from_json = msgspec.json.Decoder(float_hook=exact_number).decode


def dig(value: Any, path: str) -> Any:
    """The value at a dotted path, or MISSING.

    A name may itself hold dots (`@odata.nextLink`), and a number indexes a list (`data.-1.id`).
    """
    if isinstance(value, dict):
        if path in value:
            return value[path]
        for at in (at for at, char in enumerate(path) if char == "."):
            if (
                path[:at] in value
                and (found := dig(value[path[:at]], path[at + 1 :])) is not MISSING
            ):
                return found
    elif isinstance(value, Sequence) and not isinstance(value, str | bytes):
        index, _, rest = path.partition(".")
        if index.removeprefix("-").isdecimal() and -len(value) <= int(index) < len(value):
            return dig(value[int(index)], rest) if rest else value[int(index)]
    return MISSING


def is_inside(path: str, other: str) -> bool:
    """Whether a dotted path is `other`, or leads into it."""
    return f"{path}.".startswith(f"{other}.")


def with_value(body: Any, path: str, value: Any) -> Any:
    """A copy of an object, with this value at a dotted path."""
    name, _, rest = (path, "", "") if path in body else path.partition(".")
    return {**body, name: with_value(body.get(name) or {}, rest, value) if rest else value}


def flat_name(*path: object) -> str:
    """The name that `output.flatten` gives a field. It has no dot, which SQL takes for a path."""
    return FLAT_SEPARATOR.join(map(str, path)).replace(".", FLAT_SEPARATOR)


def describe_key(record: dict[str, Any], key: Sequence[str]) -> str:
    """How an error names a record, without showing its other values."""
    if not key:
        return "a record (the input has no key)"
    return "the record with " + ", ".join(f"{name}={_short(record.get(name))}" for name in key)


def _short(value: Any) -> str:
    return f"{value!r:.80}" if isinstance(value, int | float | None) else repr(str(value)[:80])


def copied(value: Any) -> Any:
    """A deep copy of dicts and lists. Several times as fast as `deepcopy`."""
    if isinstance(value, dict):
        return {name: copied(item) for name, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value


def objects_in(
    value: Any, depth: int, skips: Callable[[str], bool] = lambda name: False
) -> Iterator[dict[str, Any]]:
    """`value` and the objects inside it, less those in the fields that it `skips`."""
    inner = value if isinstance(value, list) else ()
    if isinstance(value, dict):
        yield value
        inner = [it for name, it in value.items() if not skips(name)]
    for it in inner if depth else ():
        if isinstance(it, dict | list):
            yield from objects_in(it, depth - 1, skips)
