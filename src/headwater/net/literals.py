"""Spells a value so that it stays one, in a text that a server reads as a query."""

import json
import re
from collections.abc import Callable
from urllib.parse import quote

from headwater.errors import HeadwaterError

# ---- Values in a URL's path or query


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


# ---- Values in a query language


_EXPRESSION = re.compile(r"[\s(){}\[\]]")
_SYNTAX = re.compile(r"""[\s(){}\[\]"'\\#,;$]""")


class Unsendable(HeadwaterError):
    """A value cannot go where its placeholder stands."""


def literal(value: str, found: re.Match[str], *, trusted: bool = False) -> str:
    """For the placeholder that was `found`. Only a `trusted` value may be any words, unquoted."""
    quote = _open_quote(found.string[: found.start()])
    if quote == '"':  # as in JSON and GraphQL
        return json.dumps(value, ensure_ascii=False)[1:-1]
    if quote and "\\" in value:  # an escape in some query languages, and plain text in others
        raise Unsendable(f"{found[0]} holds a backslash, which cannot go between single quotes.")
    if quote:  # as in OData and SQL
        return value.replace("'", "''")
    if not trusted and _SYNTAX.search(value) and _EXPRESSION.search(found.re.sub("", found.string)):
        raise Unsendable(
            f"{found[0]} is more than a word, and would change the expression that it stands in. "
            "Put quotes around it there."
        )
    return value


def path_with(
    template: str, placeholder: re.Pattern[str], text_of: Callable[[re.Match[str]], str | None]
) -> str | None:
    """As `with_values`, but `text_of` learns where each stands: a server decodes %27 to a quote."""
    places = placeholder.finditer(template)
    return with_values(template, placeholder, lambda _: text_of(next(places)))


def _open_quote(text: str) -> str:
    """The quotation mark that `text` leaves open, if any."""
    return re.sub(r"""(?s)[^"']+|"(?:[^"\\]|\\.)*"|'[^']*'|(["']).*""", r"\1", text)
