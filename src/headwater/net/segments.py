"""Puts values into a URL's path or query as text."""

import re
from collections.abc import Callable
from urllib.parse import quote


def with_values(
    template: str, placeholder: re.Pattern[str], text_of: Callable[[str], str | None]
) -> str | None:
    """`text_of` gets a placeholder's first group. Where it gives None, the placeholder stays.

    None if a value would lead out of the path. Escaping cannot help there: clients and servers
    read %2E%2E as "the folder above" too.
    """

    def escaped(found: re.Match[str]) -> str:
        text = text_of(found[1])
        return found[0] if text is None else quote(text, safe="")

    path = placeholder.sub(escaped, template)
    return None if _dot_segments(path) > _dot_segments(template) else path


def _dot_segments(path: str) -> int:
    return sum(segment in (".", "..") for segment in path.partition("?")[0].split("/"))
