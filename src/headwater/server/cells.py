"""Values of records on their way to a browser, whose JSON would round large numbers."""

from collections.abc import Callable
from typing import Any

from headwater.support.values import to_json

LONGEST = 2000
_LONGEST_SECRET = 16_384


def cell(value: Any, redact: Callable[[str], str], longest: int = LONGEST) -> str | None:
    """As text, without secrets, and cut short with … if need be."""
    if value is None:
        return None
    text = to_json(value).decode() if isinstance(value, dict | list | bool) else str(value)
    # Redacted before it is cut: half a secret would no longer be recognised.
    shown = redact(text[: longest + _LONGEST_SECRET])
    is_whole = len(shown) <= longest and len(text) <= longest + _LONGEST_SECRET
    return shown if is_whole else f"{shown[:longest]}…"
