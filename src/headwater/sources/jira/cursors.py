"""Shows and edits the projects' cursors between runs."""

import re

from headwater.contracts import Cursor, TransientState
from headwater.errors import UsageError, did_you_mean
from headwater.sources.jira.ledger import Ledgers, prefix
from headwater.support import moments


class ProjectCursors:
    def show(self, pipeline: str, state: TransientState) -> list[Cursor]:
        return [
            Cursor("project", it.key, it.entry.last_updated_at, len(it.held), len(it.pending))
            for it in sorted(Ledgers(pipeline, state), key=lambda ledger: ledger.key)
            if it.entry.loaded_from is not None or it.entry.last_updated_at
        ]

    def move(self, pipeline: str, state: TransientState, key: str, value: str) -> None:
        """The next run sees that the cursor is not where it left it, and acts on that."""
        if key in ("lastTimestamp", "lastID"):
            raise UsageError("A Jira pipeline has a cursor for each project. Name a project.")
        try:
            moment = moments.rfc3339(moments.parse(value), "milliseconds")
        except ValueError as error:
            raise UsageError(f"{error}.") from None
        # Before the first run any project can be given a start. After it, a new key is a typo.
        entries = (state.get(name) or {} for name in state.keys(prefix(pipeline)))
        seeding = re.fullmatch(r"\w+", key) and not any(e.get("projectId") for e in entries)
        name = prefix(pipeline) + key.upper() if seeding else _entry(pipeline, state, key)
        entry = state.get(name) or {"dimension": "project", "key": key.upper()}
        state.set(name, entry | {"lastUpdatedAt": moment})

    def reset(self, pipeline: str, state: TransientState, key: str) -> None:
        state.delete(_entry(pipeline, state, key))
        state.set(reset_note(pipeline), {})


def reset_note(pipeline: str) -> str:
    """An entry that tells the next run that a project which looks new to it is not."""
    return f"ingestion:{pipeline}:jira_reset"


def _entry(pipeline: str, state: TransientState, key: str) -> str:
    known = {name.removeprefix(prefix(pipeline)): name for name in state.keys(prefix(pipeline))}
    if key.strip().upper() not in known:
        hint = did_you_mean(key, known) or f" It has: {', '.join(sorted(known)) or 'none'}."
        raise UsageError(f"{pipeline} has no cursor for a project {key}.{hint}")
    return known[key.strip().upper()]
