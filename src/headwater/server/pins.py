"""Keeps an output's pinned `columns` with their tables, which a client can neither see nor edit."""

from collections.abc import Iterator, Mapping
from typing import Any


def followed(
    pins: Mapping[Any, Any], before: Mapping[str, Any], after: Mapping[str, Any]
) -> dict[Any, Any]:
    """As they must be spelled once an HTTP unit's settings have gone from `before` to `after`."""
    had, has = list(_children(before["http"])), list(_children(after["http"]))
    first = after["table"]
    # By each name that a table had, its name now. None is for a child that is gone.
    now: dict[str, str | None] = {}
    for child in had:
        called = (before["prefix"] or "") + child
        now[called.casefold()] = now[child.casefold()] = child if child in has else None
        if child in has and before["prefix"] == after["prefix"]:
            now[called.casefold()] = called
    now[(before["table"] or "").casefold()] = first
    result = {}
    for written, type in pins.items():
        table, _, column = str(written).partition(".")
        if not column or table.casefold() not in now:
            result[f"{first}.{written}" if has and not had else written] = type
        elif name := now[table.casefold()]:
            result[written if name.casefold() == table.casefold() else f"{name}.{column}"] = type
    return result


def _children(http: Any) -> Iterator[str]:
    children = http.get("children") if isinstance(http, dict) else None
    for name, child in children.items() if isinstance(children, dict) else ():
        yield name
        yield from _children(child)
