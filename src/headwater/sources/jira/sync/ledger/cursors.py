"""Shows and edits the projects' cursors between runs."""

import re

from headwater.contracts import Cursor, TransientState
from headwater.errors import UsageError, did_you_mean
from headwater.sources.jira.sync.ledger.book import Ledgers
from headwater.sources.jira.sync.ledger.entry import prefix
from headwater.sources.jira.sync.ledger.project import Stage
from headwater.support import moments


class ProjectCursors:
    def show(self, pipeline: str, state: TransientState) -> list[Cursor]:
        return [
            Cursor("project", it.key, it.cursor, len(it.roster.held), len(it.roster.due))
            for it in sorted(Ledgers(pipeline, state), key=lambda ledger: ledger.key)
            if it.stage is not Stage.NEW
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
        state.set(_reset_note(pipeline), {})


def take_reset_note(pipeline: str, state: TransientState) -> bool:
    """Whether a project that looks new to this run has only been reset."""
    if found := state.get(_reset_note(pipeline)) is not None:
        state.delete(_reset_note(pipeline))
    return found


def _reset_note(pipeline: str) -> str:
    return f"ingestion:{pipeline}:jira_reset"


def _entry(pipeline: str, state: TransientState, key: str) -> str:
    known = {name.removeprefix(prefix(pipeline)): name for name in state.keys(prefix(pipeline))}
    if key.strip().upper() not in known:
        hint = did_you_mean(key, known) or f" It has: {', '.join(sorted(known)) or 'none'}."
        raise UsageError(f"{pipeline} has no cursor for a project {key}.{hint}")
    return known[key.strip().upper()]
