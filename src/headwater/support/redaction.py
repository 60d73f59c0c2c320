"""Keeps secrets out of everything that is shown or stored."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, quote_plus

from headwater.support.sealing import seal, unseal
from headwater.support.secret_matching import Echoes, layers

_CREDENTIAL = re.compile(
    r"secret|passw|credential|authorization|(^|[-_.])(pwd|sig|signature|auth|pat)$|^token$"
    r"|(api|access|auth|private|app|subscription|consumer|bearer|session)[-_]?(key|token)$",
    re.IGNORECASE,
)
_MAYBE_SECRET = re.compile(r"(key|token|cookie)$", re.IGNORECASE)
_PARAMETER = re.compile(r"[?&]([\w.-]+)=[^&]")  # with a value
_SHORTEST = 4  # below this a value is no secret, and hiding it would garble every message

# State files refer to these spellings by index, so keep their order. They are used only to write a
# secret back, never to find one.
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

Piece = str | tuple[str, int | str]
"""Text, or a secret's name with its spelling: one of `_FORMS`, or else sealed with the secret."""


def is_credential(name: str) -> bool:
    """Whether a parameter of this name surely signs in, and selects no records."""
    return bool(_CREDENTIAL.search(name))


def sounds_secret(name: str) -> bool:
    """Whether a header, parameter or variable of this name may hold a credential."""
    return is_credential(name) or bool(_MAYBE_SECRET.search(name))


class Private(str):
    """A value that is hidden in case it is a secret, though nothing says that it signs in."""


@dataclass(frozen=True)
class _Secret:
    name: str
    value: str

    @cached_property
    def echoes(self) -> Echoes:
        return Echoes(self.value, credential=not isinstance(self.value, Private))

    def piece(self, echo: str) -> Piece:
        usual = (n for n, form in enumerate(_FORMS) if form(self.value) == echo)
        form = next(usual, None)
        return self.name, seal(echo, self.value) if form is None else form


class Secrets:
    """Values by name. A name such as `${SHOP_TOKEN}` is shown in its value's place.

    Each value is a credential, unless it is `Private`. Safe to share between threads.
    """

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self._secrets: list[_Secret] = []
        for name, value in (values or {}).items():
            self.add(name, value)

    def add(self, name: str, value: str) -> None:
        """An earlier value of this name stays hidden."""
        if len(value) >= _SHORTEST and (secret := _Secret(name, value)) not in self._secrets:
            self._secrets.append(secret)

    def redact(self, text: str) -> str:
        parts = _parts(text, self._secrets)
        return "".join(secret.name if secret else part for part, secret in parts)

    def credential_in(self, text: str) -> str | None:
        """The name of a credential that `text` gives away."""
        credentials = [it for it in self._secrets if not isinstance(it.value, Private)]
        return next((secret.name for _, secret in _parts(text, credentials) if secret), None)

    def split(self, text: str) -> list[Piece]:
        """`text` in a form that is safe to store, with a reference for each secret.

        A link may hold a credential that the server has issued. Then all of it is sealed, with the
        first of the config's credentials.
        """
        parts = list(_parts(text, self._secrets))
        issued = (name for part, known in parts if not known for name in _PARAMETER.findall(part))
        key = next((it for it in self._secrets if not isinstance(it.value, Private)), None)
        if key and any(map(is_credential, issued)):
            return [(key.name, seal(text, key.value))]
        return [secret.piece(part) if secret else part for part, secret in parts if part]

    def join(self, pieces: Sequence[Piece]) -> str | None:
        """Undoes `split` with today's values. None if a piece can no longer be spelled."""
        values = {secret.name: secret.value for secret in self._secrets}
        parts = [piece if isinstance(piece, str) else _spelled(*piece, values) for piece in pieces]
        return None if None in parts else "".join(filter(None, parts))


def _spelled(name: str, spelling: int | str, values: Mapping[str, str]) -> str | None:
    if name not in values:
        return None
    if isinstance(spelling, str):
        return unseal(spelling, values[name])
    return _FORMS[spelling](values[name]) if spelling in range(len(_FORMS)) else None


def _parts(text: str, secrets: Sequence[_Secret]) -> Iterator[tuple[str, _Secret | None]]:
    """`text` cut into echoes, each with its secret, and what lies between them."""
    if not secrets:
        yield text, None
        return
    data, done = text.encode(errors="surrogatepass"), 0
    for start, end, secret in _echoes(data, list(secrets)):
        yield data[done:start].decode(errors="surrogatepass"), None
        yield data[start:end].decode(errors="surrogatepass"), secret
        done = end
    yield data[done:].decode(errors="surrogatepass"), None


def _echoes(data: bytes, secrets: Sequence[_Secret]) -> Iterator[tuple[int, int, _Secret]]:
    """The places where secrets appear, in order.

    Overlapping matches are merged, and credited to the secret with the longest match.
    """
    found = sorted(
        (start, end, rank)
        for layer in layers(data)
        for rank, secret in enumerate(secrets)
        for start, end in secret.echoes.spans(layer)
    )
    if not found:
        return
    # Text is often redacted twice, and `${SHOP_TOKEN}` is no echo of `shop-token`.
    names = {secret.name.encode() for secret in secrets}
    named = {at for n in names for m in re.finditer(re.escape(n), data) for at in range(*m.span())}
    # For each match in the group: its negated length, and the secret's rank.
    group: list[tuple[int, int]] = []
    first = last = 0
    for start, end, rank in [*found, (len(data), len(data) + 1, 0)]:
        if named.issuperset(range(start, end)):
            continue
        if start >= last:
            if group:
                yield first, last, secrets[min(group)[1]]
            first, group = start, []
        group.append((start - end, rank))
        last = max(last, end)
