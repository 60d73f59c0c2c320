"""Goes on from the state of version 0.1.0, where a pipeline had one table and fewer columns."""

from collections.abc import Mapping
from itertools import product

from headwater.abilities import Inventory
from headwater.contracts import Record, TransientState
from headwater.sources.jira.settings import JiraInput
from headwater.sources.jira.sync.digests import Known, digest, entry_prefix
from headwater.sources.jira.sync.packing import pack, readable, unpack
from headwater.sources.jira.sync.roster import prefix

_ADDED = {"comments": ("internal", "properties"), "worklogs": ("restricted_to",), "users": ("key",)}
_ONCE_EMPTY = ("from_id", "from_value", "to_id", "to_value")  # had '' where they now have null
_RESHAPED = {"issues", "changelog", *_ADDED}


def migrate(
    pipeline: str, input: JiraInput, state: TransientState, tables: Mapping[str, Inventory]
) -> set[str]:
    """Rewrites the entries of 0.1.0, before anything else reads them.

    Gives the tables to refill, so that their rows get the new columns. An output that only appends
    is not refilled, because it would show every row twice.
    """
    datasets, start = input.chosen(), f"ingestion:{pipeline}:"
    first, outdated = datasets[0], set[str]()
    if (catalog := state.get(name := f"{start}jira_catalog")) is not None:
        state.delete(name)
        if first.is_list:
            with readable(name):
                rows = unpack(str(catalog.get("rows")), Known)
            state.set(f"{start}jira_list:{first.name}", {"notes": pack({"rows": rows})})
            outdated.add(first.name)
    if not first.is_list and state.get(f"{start}jira_copy") is None:  # later versions all write it
        # The digests did not name their table, which is still the first.
        for name in state.keys(old := f"{start}jira_children:"):
            moved = entry_prefix(pipeline, first.name) + name.removeprefix(old)
            state.set(moved, state.get(name) or {})
            state.delete(name)
        ledgers = (state.get(name) or {} for name in state.keys(prefix(pipeline)))
        if any(ledger.get("projectId") for ledger in ledgers):  # a run has been through them
            outdated.update(it.name for it in datasets if not it.is_list)
    if input.mode == "raw":
        return set()
    return {name for name in outdated & _RESHAPED if name in tables and tables[name].upserts}


def had_digest(table: str, row: Record, known: int) -> bool:
    """Whether `known` is the digest of this row as 0.1.0 shaped it.

    A digest cannot be migrated without its row. So files keep the old ones until each row is
    next read.
    """
    if not known or table not in _RESHAPED:
        return False
    if table != "changelog":
        added = _ADDED.get(table, ())
        return abs(known) == digest({name: it for name, it in row.items() if name not in added})
    nulls = [name for name in _ONCE_EMPTY if row.get(name, "") is None]
    spellings = product([None, ""], repeat=len(nulls))
    return any(abs(known) == digest(row | dict(zip(nulls, it, strict=True))) for it in spellings)
