"""How messages quote a reply or a record, and how such text is taken out of them again."""

import re
from collections.abc import Iterator
from typing import Any

_QUOTATION = re.compile(r"“[^”]*(”|$)")
_VALUE = r"""(?:'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|\S+?(?=[,:.]?(?:\s|$)))"""
_KEY = re.compile(rf"\bthe record with [^=]+={_VALUE}(?:, [^=\s]+={_VALUE})*")
_ADDRESS = re.compile(r"(https?://[^/\s?]+)\S*?(?=[,:.]?(?:\s|$))")
_SHORTEST_HIDDEN = 4  # shorter values would match all over a message


def quoted(text: str) -> str:
    return "“" + text.replace("”", '"') + "”"


def unquoted(message: str) -> str:
    return _QUOTATION.sub("[…]", message)


def without_quotations(message: str) -> str:
    """Keys go too, and the paths of URLs, which may hold one."""
    message = _KEY.sub("a record", unquoted(message)).replace(", from a record to a record", "")
    return _ADDRESS.sub(r"\1", message)


def without_values(message: str, values: Any) -> str:
    """Hides what a message from other code quotes of a record: errors are logged and stored."""
    for text in sorted(set(_texts(values)), key=len, reverse=True):
        if len(text) >= _SHORTEST_HIDDEN and text in message:
            message = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", "…", message)
    return message


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
        yield repr(str(value))[1:-1]
