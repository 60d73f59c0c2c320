"""Records as trees of dicts and lists."""

from typing import Any


def copied(value: Any) -> Any:
    """What an edit in place of the result leaves alone. Several times as fast as `deepcopy`."""
    if isinstance(value, dict):
        return {name: copied(item) for name, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value
