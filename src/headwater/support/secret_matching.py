"""Finds a secret in text, however a server has escaped, wrapped or cut it.

There is no end to the spellings of a value, so the secret is not spelled. The text is read instead:

1. Escapes are undone one layer at a time, and every layer is searched. This covers any mixture and
   nesting of them. All is in UTF-8 bytes, which is what percent escapes stand for.
2. A credential is also known by its letters and digits alone, which escapings leave as they are.
   So anything may stand in for its punctuation, and a stretch of it counts as well as the whole.
"""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import unescape

Span = tuple[int, int]

STRETCH = 8  # letters and digits: this many in a row are part of a credential, not chance
WORDY_STRETCH = 12  # where they could be a word and a number, as in `customer-key-2026`
_MOST_LAYERS = 10

_ESCAPE = re.compile(
    rb"""(?P<utf8> (?:%|\\x) [c-fC-F][0-9a-fA-F] (?: (?:%|\\x) [89abAB][0-9a-fA-F] ){1,3} )
    | (?P<latin1> (?:%|\\x) [0-9a-fA-F]{2} )
    | (?P<json> \\u[dD][89abAB][0-9a-fA-F]{2} \\u[dD][c-fC-F][0-9a-fA-F]{2} | \\[nrtbf] )
    | (?: [\\%]u | \\U0000 ) (?![dD][89a-fA-F]) [0-9a-fA-F]{4} | \\U000[1-9a-fA-F][0-9a-fA-F]{4}
    | (?P<entity> & (?: \#[0-9]{1,7} | \#[xX][0-9a-fA-F]{1,6} | [a-zA-Z][a-zA-Z0-9]{1,31} ) ; )
    | \\ (?P<sign> [!-/:-@\[-`{-~] )""",
    re.VERBOSE,
)
_WRAP = re.compile(rb"(?P<wrap>[\r\n]+[ \t]*)")
_WORD = re.compile(rb"[0-9A-Za-z]+")
_WORDY = re.compile(rb"[0-9]*([A-Z]?[a-z]*|[A-Z]+)|([A-Z]?[a-z]+|[A-Z]+)[0-9]+")
_SIGNS = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


class Layer:
    """Text with some escapes undone. `starts` and `ends` place each byte in the original."""

    def __init__(self, text: bytes, starts: Sequence[int], ends: Sequence[int]) -> None:
        self.text, self._starts, self._ends = text, starts, ends

    def original(self, start: int, end: int) -> Span:
        return self._starts[start], self._ends[end - 1]

    def unescaped(self) -> "Layer":
        text, starts, ends, done = bytearray(), list[int](), list[int](), 0
        # A line may end in the middle of an escape, so lines are joined first.
        for escape in (_WRAP if _WRAP.search(self.text) else _ESCAPE).finditer(self.text):
            if (meant := _meaning(escape)) != escape[0]:
                start, end = self.original(*escape.span())
                text += self.text[done : escape.start()] + meant
                starts += [*self._starts[done : escape.start()], *[start] * len(meant)]
                ends += [*self._ends[done : escape.start()], *[end] * len(meant)]
                done = escape.end()
        if not done:
            return self
        text += self.text[done:]
        return Layer(bytes(text), [*starts, *self._starts[done:]], [*ends, *self._ends[done:]])

    @cached_property
    def stretches(self) -> list[bytes]:
        return _stretches(self.text.lower())

    @cached_property
    def letters(self) -> list[int]:
        """Where each letter or digit stands, and so where each of `stretches` begins."""
        return [at for word in _WORD.finditer(self.text) for at in range(*word.span())]


def layers(text: bytes) -> list[Layer]:
    found = [Layer(text, range(len(text)), range(1, len(text) + 1))]
    while len(found) <= _MOST_LAYERS and (inner := found[-1].unescaped()) is not found[-1]:
        found.append(inner)
    return found


class Echoes:
    """Finds one secret's appearances in text.

    A value that is not a `credential` may be an address or a date, parts of which turn up
    anywhere. So a part of such a value counts only if it is long and looks random.
    """

    def __init__(self, value: str, credential: bool) -> None:
        exact = value.encode(errors="surrogatepass")
        # What looks like an escape in the value itself is undone along with the text around it.
        readings = [layer.text for layer in layers(exact) if 2 * len(layer.text) >= len(exact)]
        encoded = [text for text in _encodings(exact) if len(text) >= STRETCH]
        self._credential, self._length = credential, len(exact.translate(None, _SIGNS))
        self._stretches = {  # each, and whether it looks random
            stretch.lower(): not _WORDY.fullmatch(stretch)
            for text in ([*readings, *encoded] if credential else readings)
            for stretch in _stretches(text)
        }
        wholes = [*readings, value.upper().encode(errors="surrogatepass")]
        self._patterns = list(map(_whole, {*wholes, *([] if credential else encoded)}))
        if credential and self._length >= STRETCH:
            self._patterns.append(_any_punctuation(exact))

    def spans(self, layer: Layer) -> Iterator[Span]:
        """Where they stand in the original text. They may overlap."""
        for pattern in self._patterns:
            yield from (layer.original(*match.span()) for match in pattern.finditer(layer.text))
        if self._stretches and not self._stretches.keys().isdisjoint(layer.stretches):
            shared = bytes(stretch in self._stretches for stretch in layer.stretches)
            for run in re.finditer(b"\x01+", shared):
                start, end = run.start(), run.end() + STRETCH - 1
                random = any(map(self._stretches.get, layer.stretches[start : run.end()]))
                long = end - start >= min(WORDY_STRETCH, self._length)
                if (random or long) if self._credential else (random and long):
                    yield layer.original(layer.letters[start], layer.letters[end - 1] + 1)


def _meaning(escape: re.Match[bytes]) -> bytes:
    text = escape[0].decode()
    match escape.lastgroup:
        case "utf8":
            return bytes.fromhex(re.sub(r"%|\\x", "", text))
        case "latin1":
            return chr(int(text[-2:], 16)).encode()
        case "json":
            return str(json.loads(f'"{text}"')).encode()
        case "entity":
            return unescape(text).encode()
        case "sign":
            return escape["sign"]
        case "wrap":
            return b""
    return chr(int(text[2:], 16)).encode()


def _stretches(text: bytes) -> list[bytes]:
    letters = text.translate(None, _SIGNS)
    return [letters[at : at + STRETCH] for at in range(len(letters) - STRETCH + 1)]


def _encodings(value: bytes) -> Iterator[bytes]:
    """Hex, and base64 from each of the three places that a value can have in a longer text."""
    yield value.hex().encode()
    for before in range(3):
        own = slice((before * 4 + 2) // 3, (before + len(value)) * 4 // 3)
        yield b64encode(bytes(before) + value)[own]


def _whole(text: bytes) -> re.Pattern[bytes]:
    """A space may be a `+`, or gone at the end of a line."""
    return re.compile(rb"[\s+]*".join(map(re.escape, text.split())) or re.escape(text))


def _any_punctuation(value: bytes) -> re.Pattern[bytes]:
    """Its words in order, with room between them for an escape of any kind for each sign."""
    first, *rest = re.findall(rb"([^0-9A-Za-z]*)([0-9A-Za-z]+)", value.rstrip(_SIGNS))
    # Atomic, or a value that repeats itself would take exponential time.
    tail = (
        rb"(?>%b{0,%d}?%b)" % (b"." if b" " in signs else rb"\S", 12 * len(signs), word)
        for signs, word in rest
    )
    return re.compile(first[1] + b"".join(tail), re.IGNORECASE)
