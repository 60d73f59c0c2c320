"""The parts of a row that Jira changes with no edit, and that no poll could keep current.

A row that differs from Jira only in these parts is not stale.
"""

import re
from collections.abc import Container
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

from headwater.sources.jira.tables.cells import is_development
from headwater.support.values import from_json, to_json

_AVATARS = re.compile(rb'"avatarUrls":\{[^{}]*\}')
_SIGNATURE = re.compile(
    rb'(?<=[?&])(x-amz-[\w-]+|x-goog-[\w-]+|signature|expires|policy|sig|se|token|jwt)=[^&"]*',
    re.IGNORECASE,
)
_TIME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-][\d:]{4,5})")
_JAVA_ADDRESS = re.compile(r"(?<=\w)@[0-9a-f]{1,8}(?=\[)")  # Data Center prints some objects so
_JAVA_SPRINT = re.compile(r"com\.atlassian\.greenhopper\.\S*Sprint@.*?\bid=(\d+).*", re.DOTALL)
_ISSUE_KEY = re.compile(r"[A-Z][A-Z0-9_]*-[0-9]+")
_IGNORED_FIELDS = {
    *("lastViewed", "watches", "votes", "archiveddate", "archivedby"),
    *("parent", "subtasks", "issuelinks", "aggregateprogress"),  # these change with other issues
}


def unsigned(value: Any) -> bytes:
    """The value's JSON, without the signatures that avatar URLs may get anew in each reply."""
    if b'"avatarUrls"' not in (text := to_json(value)):
        return text
    return _AVATARS.sub(lambda urls: _SIGNATURE.sub(b"", urls[0]), text)


def compared(columns: Container[str] | None, field: str, value: Any) -> Any:
    """As `TableSpec.compared`. `columns` are all that the dataset has, or None if they vary."""
    if isinstance(value, datetime):
        value = from_json(to_json(value))
    if columns is not None and field not in columns:
        # A filter has made this field, perhaps from a clock.
        is_time = isinstance(value, str) and _TIME.fullmatch(value)
        value = None if is_time else _without_clock(value)
    with suppress(TypeError, ValueError, RecursionError):  # the output decides about such a value
        if field == "avatarUrls":
            return from_json(unsigned({field: value}))
        if isinstance(value, dict) and "self" not in value:  # such as `fields` or `custom`
            # A field that is new on the site is null in every issue.
            kept = ((n, _without_clock(it)) for n, it in value.items() if _is_own(n, it))
            value = {name: it for name, it in kept if it is not None}
        return _by_id(value)
    return value


def _is_own(name: str, value: Any) -> bool:
    """A custom field that holds an issue's key, as Epic Link does, changes with that issue."""
    is_key = (
        isinstance(value, str) and name.startswith("customfield_") and _ISSUE_KEY.fullmatch(value)
    )
    return not (is_key or name in _IGNORED_FIELDS)


def _without_clock(value: Any) -> Any:
    """Apps calculate some fields anew for each reply: SLAs, Development, and plain numbers."""
    if is_development(value) or (isinstance(value, dict) and "cachedValue" in value):
        return None
    if isinstance(value, dict) and ("ongoingCycle" in value or "completedCycles" in value):
        return value.get("id")
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    return None if is_number else value


def _by_id(value: Any) -> Any:
    """Replaces each embedded copy of a user, status, sprint or the like with its ID."""
    if isinstance(value, str):
        return _plain_text(value)
    if isinstance(value, list):
        return [_by_id(it) for it in value]
    if not isinstance(value, dict) or value.get("type") == "doc":
        return value
    if "self" in value or "boardId" in value:
        for name in ("id", "accountId", "key"):
            if name in value:
                return value[name]
    return {name: _by_id(it) for name, it in value.items()}


def _plain_text(text: str) -> str:
    if time := _TIME.fullmatch(text):
        # Data Center's search cuts to seconds a time that it gives in full for a single issue.
        return time[1] + time[2]
    if "@" not in text:
        return text
    return sprint[1] if (sprint := _JAVA_SPRINT.fullmatch(text)) else _JAVA_ADDRESS.sub("", text)
