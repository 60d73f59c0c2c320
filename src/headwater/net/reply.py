"""A reply, and how its bytes become values without one of them changing."""

import codecs
import json
import re
from collections.abc import Callable, Mapping
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from headwater.errors import BrokenReply
from headwater.support.quotations import excerpt
from headwater.support.values import MAX_DEPTH, exact_number, from_json

_SQUARED = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_NESTED = re.compile(rb'(":|^)\s*(?=\[)|":\s*(?=\{)')
_SECONDS = re.compile("[0-9]{1,8}")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def http_date(text: str) -> float | None:
    try:
        parts = parsedate_tz(text)
        return mktime_tz(parts) if parts else None
    except (ValueError, OverflowError):
        return None


class Reply(Struct, frozen=True):
    request: str  # such as "GET https://example.com/orders", for messages
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]
    body: bytes
    received: float
    redact: Callable[[str], str]
    warn: Callable[[str], None]
    anonymous: bool = False  # asked on another origin, so without the endpoint's credentials
    is_empty: bool = False  # it means that there are no more records, whatever its body holds
    is_ruled: bool = False  # a rule in the endpoint's `replies` has decided what it means
    quotable: int | None = None  # how many bytes of the body an error may quote; None is all

    @property
    def charset(self) -> str:
        """Python's name for the declared charset. UTF-8 if none that it knows is declared."""
        header = Message()
        header["Content-Type"] = self.headers.get("Content-Type", "")
        try:
            name = codecs.lookup(header.get_content_charset("utf-8")).name
            "".encode(name)  # refuses a codec that is not for text
        except (LookupError, ValueError):
            return "utf-8"
        return "utf-8" if name == "ascii" else name

    @property
    def behind(self) -> float:
        """Seconds by which the server's clock trails ours, by its `Date` header."""
        date = http_date(self.headers.get("Date", ""))
        return 0 if date is None else self.received - date

    @property
    def age(self) -> int:
        """Seconds that the reply spent in a cache.

        If the cache kept the original `Date`, `behind` includes them.
        """
        age = self.headers.get("Age", "").strip()
        return int(age) if _SECONDS.fullmatch(age) else 0

    def without_records(self, data_field: str | None) -> "Reply":
        """The same reply, of which errors quote only what comes before the records.

        If a good reply does not show where its records begin, errors quote none of it.
        """
        name = re.escape((data_field or "").partition(".")[0].encode())
        if name and (found := re.search(rb'"%b"\s*:\s*(?=[\[{])' % name, self.body)):
            # A nested value before that place may hold records too, such as side-loaded ones.
            nested = _NESTED.search(self.body, 0, found.end())
            return replace(self, quotable=nested.end() if nested else found.end())
        may_have_records = self.status < 300 or (self.status >= 500 and self.body[:1] == b"[")
        return replace(self, quotable=0) if may_have_records else self

    def excerpt(self) -> str:
        if self.body and self.quotable == 0:
            return "(not shown, since it may hold fields that the filters hide)"
        head = self.body[:65536][: self.quotable]
        text = " ".join(self.redact(head.decode(self.charset, "replace")).split())
        text = "".join(filter(str.isprintable, text[:400])) + ("…" if self.quotable else "")
        return excerpt(text) if text else "(an empty body)"

    def text(self) -> str:
        try:
            return self.body.decode(self.charset).removeprefix("\ufeff")
        except UnicodeError:
            raise BrokenReply(
                f"{self.request} answered {self.status}, but not with text in {self.charset}. "
                f"The server must name its charset in Content-Type: {self.excerpt()}"
            ) from None

    def json(self) -> Any:
        try:
            body = self.body if self.charset == "utf-8" else self.text().encode()
            value = self._values(body)
            if not (may_be_too_deep(body) and _is_too_deep(value)):
                return value
        except RecursionError:
            pass
        except (ValueError, ArithmeticError) as error:
            raise BrokenReply(
                f"{self.request} answered {self.status}, but not with JSON ({error}): "
                f"{self.excerpt()}",
                public=f"A request was answered {self.status}, but not with JSON.",
            ) from None
        what = f"JSON nested past the depth limit of {MAX_DEPTH} levels."
        raise BrokenReply(f"{self.request} answered with {what}", public=f"A reply had {what}")

    def json_or_none(self) -> Any:
        try:
            return self.json()
        except BrokenReply:
            return None

    def _values(self, body: bytes) -> Any:
        try:
            return from_json(body)
        except ValueError:
            # Real servers send a BOM, NaN, or text cut in the middle of an emoji. Refusing
            # those would block the pipeline for good, so the lenient parser gets a turn.
            value = json.loads(body, parse_float=exact_number, parse_constant=str)
            return self._storable(value)

    def _storable(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._storable(name): self._storable(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._storable(item) for item in value]
        if isinstance(value, str) and _HALF_CHARACTER.search(value):
            self.warn(
                "Some text holds half a Unicode character. The character is kept as its \\u escape."
            )
            return value.encode(errors="backslashreplace").decode()
        return value


def may_be_too_deep(body: bytes) -> bool:
    """A quick test that counts brackets, including those inside strings."""
    brackets, peeled = body.translate(_SQUARED, _NOT_BRACKETS), 0
    while b"[]" in brackets and peeled <= MAX_DEPTH:
        brackets, peeled = brackets.replace(b"[]", b""), peeled + 1  # the innermost level
    return peeled + brackets.count(b"[") > MAX_DEPTH


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        items = (item for v in level for item in (v.values() if isinstance(v, dict) else v))
        level = [item for item in items if isinstance(item, dict | list)]
    return bool(level)
