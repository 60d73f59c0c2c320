"""Goes on from the state of version 0.1.0, where a pipeline had one table and fewer columns."""

from itertools import product

from headwater.contracts import Record, TransientState
from headwater.sources.jira.sync.digests import digest, entry_prefix

_ADDED = {"comments": ("internal", "properties"), "worklogs": ("restricted_to",), "users": ("key",)}
_ONCE_EMPTY = ("from_id", "from_value", "to_id", "to_value")  # had '' where they now have null

RESHAPED = {"issues", "changelog", *_ADDED}
"""The `cdm` tables whose rows must be delivered again, where that repeats nothing."""


def move_digests(pipeline: str, table: str, state: TransientState) -> None:
    """Their entries did not name the table, which is still the first."""
    old = f"ingestion:{pipeline}:jira_children:"
    for name in state.keys(old):
        state.set(entry_prefix(pipeline, table) + name.removeprefix(old), state.get(name) or {})
        state.delete(name)


def take_list(pipeline: str, state: TransientState) -> str | None:
    """The packed digests of the first table, if that was a list."""
    if (entry := state.get(name := f"ingestion:{pipeline}:jira_catalog")) is None:
        return None
    state.delete(name)
    return str(entry.get("rows"))


def is_delivered(table: str, row: Record, known: int | None) -> bool:
    """Whether `known` stands for this row as it was shaped then. Files must not get it twice."""
    if not known or table not in RESHAPED:
        return False
    if table != "changelog":
        added = _ADDED.get(table, ())
        return abs(known) == digest({name: it for name, it in row.items() if name not in added})
    nulls = [name for name in _ONCE_EMPTY if row.get(name, "") is None]
    spellings = product([None, ""], repeat=len(nulls))
    return any(abs(known) == digest(row | dict(zip(nulls, it, strict=True))) for it in spellings)
