"""Keeps secrets out of everything that is shown or stored."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote, quote_plus

_CREDENTIAL = re.compile(
    r"secret|passw|credential|authorization|(^|[-_.])(pwd|sig|signature|auth|pat)$|^token$"
    r"|(api|access|auth|private|app|subscription|consumer|bearer|session)[-_]?(key|token)$",
    re.IGNORECASE,
)
_MAYBE_SECRET = re.compile(r"(key|token|cookie)$", re.IGNORECASE)
_SHORTEST = 4  # below this a value is no secret, and hiding it would garble every message

# Servers echo a value back in any of these spellings.
_FORMS: tuple[Callable[[str], str], ...] = (
    str,
    quote_plus,
    quote,
    lambda value: quote(value, safe=""),
    lambda value: re.sub("%..", lambda code: code[0].lower(), quote_plus(value)),
    lambda value: json.dumps(value)[1:-1],
    lambda value: json.dumps(value)[1:-1].replace("/", "\\/"),
    lambda value: repr(value)[1:-1],
    str.upper,  # as a Jira project's key
)

Piece = str | tuple[str, int]


def is_credential(name: str) -> bool:
    """Whether a parameter of this name surely signs in, and selects no records."""
    return bool(_CREDENTIAL.search(name))


def sounds_secret(name: str) -> bool:
    """Whether a header, parameter or variable of this name may hold a credential."""
    return is_credential(name) or bool(_MAYBE_SECRET.search(name))


class Secrets:
    """Values by name. A name such as `${SHOP_TOKEN}` is shown in its value's place."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self._values: dict[str, str] = {}
        self._spellings: dict[str, tuple[str, int]] = {}
        for name, value in (values or {}).items():
            self.add(name, value)

    def add(self, name: str, value: str) -> None:
        if len(value) >= _SHORTEST:
            self._values[name] = value
            spellings = {form(value): (name, n) for n, form in reversed(list(enumerate(_FORMS)))}
            self._spellings = spellings | self._spellings

    def redact(self, text: str) -> str:
        return "".join(piece if isinstance(piece, str) else piece[0] for piece in self.split(text))

    def split(self, text: str) -> list[Piece]:
        """`text` in a form that is safe to store, with a reference for each secret."""
        spellings = self._spellings
        if not spellings:
            return [text]
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        parts = re.split(f"({pattern})", text)
        return [spellings[part] if n % 2 else part for n, part in enumerate(parts) if part]

    def join(self, pieces: Sequence[Piece]) -> str | None:
        """Undoes `split` with today's values. None if one of them is no longer known."""
        try:
            return "".join(
                piece if isinstance(piece, str) else _FORMS[piece[1]](self._values[piece[0]])
                for piece in pieces
            )
        except LookupError:
            return None
