"""The functions that expressions may call besides CEL's own."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from headwater.support import moments

REPLACED = {"size": "size_", "timestamp": "timestamp_"}
"""The library's `size` counts bytes where CEL counts characters, and its `timestamp` refuses a
date and Jira's `+0100`. Its own functions cannot be overridden, so calls to them are renamed."""

# The first two give a value that no output can store; the last could fill the memory.
_LEFT_OUT = {"first", "last", "lists.range"}


def added_functions() -> dict[str, Callable[..., Any]]:
    from cel.stdlib import STDLIB_FUNCTIONS

    offered = {name: call for name, call in STDLIB_FUNCTIONS.items() if name not in _LEFT_OUT}
    functions = offered | {"size": len, "timestamp": _timestamp, "string": _string}
    return {REPLACED.get(name, name): _discreet(call) for name, call in functions.items()}


def _timestamp(value: str | datetime) -> datetime:
    return value.astimezone(UTC) if isinstance(value, datetime) else moments.parse(value)


def _string(value: Any) -> str:
    """Called only for what the library's own `string` does not take."""
    if not isinstance(value, bool):
        raise TypeError
    return "true" if value else "false"


def _discreet(function: Callable[..., Any]) -> Callable[..., Any]:
    """The library logs a function's error, whose text may quote a record."""

    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception:
            raise ValueError("it cannot take these values") from None

    return call
