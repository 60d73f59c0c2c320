"""What an issue's rows show of things that can be renamed or deleted with no issue being edited.

A *mention* is `list:ID`, such as `statuses:3`, with a digest of what the rows show of that thing.
One that starts with `+` is made by other rows than the issue's own.

The list `parents` is of former parents. One whose ID is not known goes by its key.
"""

from functools import lru_cache
from typing import Any
from zlib import crc32

from headwater.sources.jira.client.values import Json, millis_or_none, part

Mentions = dict[str, int]
ONLY_ITS_ID = 0
ABSENT = -1


def digest(kind: str, thing: Json) -> int:
    """The same for a thing inside an issue and in its list."""
    if kind == "statuses":
        return _digest(thing.get("name"), part(thing, "statusCategory", "key"))
    if kind == "sprints":
        return _digest(thing.get("name"), str(thing.get("state")).lower())
    if kind == "parents":  # an edit can change what is known of its past
        return _digest((millis_or_none(part(thing, "fields", "updated")) or 0) // 1000)
    if kind == "versions":
        return _digest(thing.get("name"), bool(thing.get("released")))
    return _digest(thing.get({"users": "displayName", "issues": "key"}.get(kind, "name")))


@lru_cache(maxsize=10_000)
def _digest(*shown: Any) -> int:
    return crc32(ascii(shown).encode()) or 1


def split(mention: str) -> tuple[str, str]:
    """The name of the list, and the ID."""
    kind, _, id = mention.removeprefix("+").partition(":")
    return "issue_types" if kind == "types" else kind, id


def with_lost_issues(before: Mentions, now: Mentions) -> Mentions:
    """A parent or a linked issue that has gone may only be hidden, so sweeps go on looking."""
    named = (name.removeprefix("+") for name in before)
    lost = [f"+{name}" for name in named if name.startswith("issues:") and name not in now]
    return dict.fromkeys(lost, ABSENT) | now


def own(mentions: Mentions, kind: str = "") -> Mentions:
    """Those that the issue's fields make: all, or of one kind."""
    return {name: it for name, it in mentions.items() if name[0] != "+" and name.startswith(kind)}
