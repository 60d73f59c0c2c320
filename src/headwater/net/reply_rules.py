"""What a reply means: an ordered table of rules, of which the first that applies decides.

The user's rules, from the endpoint's `replies`, come before the built-in ones. The last rules are
about a failure in the body of a good reply, and include `errorField`. They are in failures.py, and
the caller applies them, so that a large body is decoded only once.
"""

import re
import threading
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any
from urllib.parse import unquote_plus

from msgspec import Struct

from headwater.errors import HeadwaterError
from headwater.net.caller import Call
from headwater.net.failures import Envelope, failure_in, failure_text, has_records
from headwater.net.quotas import retry_after, until_refilled
from headwater.net.reply import Reply
from headwater.net.settings import REPLY_VARIABLES, ReplyRule

UNNAMED_WAIT = 60  # seconds, after a body that reports a rate limit. GitHub asks for that much
_LONGEST_NOTICE = 16_384  # bytes. A longer body holds more than a notice of a rate limit
_RATE_LIMIT = re.compile(
    r"rate[ _-]?limited|rate[ _-]?limit[\w '-]{0,20}(exceeded|reached|hit)|request limit reached"
    r"|(exceeded|reached|hit) [\w ']{0,30}rate limit|throttled|throttling ?exception"
    r"|too[ _-]?many[ _-]?requests|rate exceeded|quota exceeded.{0,200}per (second|minute)"
    r"|over_query_limit|abuse detection"
)


class Meaning(Enum):
    """The first five are the values of a rule's `then`."""

    ACCEPT = "accept"
    EMPTY = "empty"  # there are no more records
    RETRY = "retry"  # the server has not acted on the request, and wants a pause
    SKIP = "skip"  # this one request is refused, and others may be answered
    FAIL = "fail"
    FAULT = "fault"  # a passing one, which gets fewer tries than RETRY
    REDIRECT = "redirect"


class Ruling(Struct, frozen=True):
    meaning: Meaning
    rule: str | None = None  # the `when` of the user's rule that decided
    wait: float = 0  # seconds before the next try, if the reply names no time


class Expected(Struct, frozen=True):
    """What the caller of a request knows of its reply."""

    tolerate: Container[int] = ()  # statuses that the caller handles itself
    retry_on: Container[int] = ()  # further statuses that are passing faults
    envelope: Envelope | None = None
    empty_on: Container[int] = ()  # statuses that mean that there is nothing, such as `endOn`


class _Exchange(Struct, frozen=True):
    call: Call
    reply: Reply
    expected: Expected


def _is_throttled(it: _Exchange) -> bool:
    """Some servers, GitHub among them, use a 403 for a rate limit."""
    if it.reply.status == 403:
        return retry_after(it.reply) > 0 or until_refilled(it.reply) is not None
    return it.reply.status == 429


def _says_throttled(it: _Exchange) -> bool:
    reply, envelope = it.reply, it.expected.envelope
    if reply.status not in (200, 400, 403) or len(reply.body) > _LONGEST_NOTICE:
        return False
    if not _tells_of_rate_limit(reply.body.decode(errors="replace")):
        return False
    # A reply may echo what was sent, such as a search term or a record.
    if _tells_of_rate_limit(
        unquote_plus(it.call.url) + (it.call.body or b"").decode(errors="replace")
    ):
        return False
    if reply.status != 200:
        return True
    body = reply.json_or_none()
    if not (envelope and isinstance(body, dict)) or ("id" in body and "jsonrpc" not in body):
        return False  # with an ID, the body is a record
    if place := failure_in(body, *envelope):
        return _tells_of_rate_limit(failure_text(body, place))
    has_no_records = envelope.data_field and not has_records(body, envelope.data_field)
    texts = (it for it in body.values() if isinstance(it, str))
    return bool(has_no_records) and any(map(_tells_of_rate_limit, texts))


def _tells_of_rate_limit(text: str) -> bool:
    """Every short reply is searched, and with IGNORECASE that would take three times as long."""
    return bool(_RATE_LIMIT.search(text.lower()))


def _is_fault(it: _Exchange) -> bool:
    status = it.reply.status
    return status == 408 or (status >= 500 and status != 501) or status in it.expected.retry_on


def _is_redirect(it: _Exchange) -> bool:
    return it.reply.status in (301, 302, 303, 307, 308) and "Location" in it.reply.headers


def _is_empty(it: _Exchange) -> bool:
    return it.reply.status in it.expected.empty_on


def _is_good(it: _Exchange) -> bool:
    return 200 <= it.reply.status < 300 or it.reply.status in it.expected.tolerate


def _is_refused(it: _Exchange) -> bool:
    """A 400 is a wrong request, and a 401 or a 407 a wrong sign-in. Those concern every request."""
    return 400 < it.reply.status < 500 and it.reply.status not in (401, 407)


_Rule = tuple[Callable[[_Exchange], bool], Ruling]
_BUILT_IN: Sequence[_Rule] = (
    (_says_throttled, Ruling(Meaning.RETRY, wait=UNNAMED_WAIT)),
    (_is_throttled, Ruling(Meaning.RETRY)),
    (_is_fault, Ruling(Meaning.FAULT)),
    (_is_redirect, Ruling(Meaning.REDIRECT)),
    (_is_empty, Ruling(Meaning.EMPTY)),
    (_is_good, Ruling(Meaning.ACCEPT)),
    (_is_refused, Ruling(Meaning.SKIP)),
)


class Classifier:
    """Safe to share between threads."""

    def __init__(self, rules: Sequence[ReplyRule] = ()) -> None:
        own = [(_Condition(it.when), Ruling(Meaning(it.then), it.when)) for it in rules]
        self._rules: list[_Rule] = [*own, *_BUILT_IN]

    def ruling(self, call: Call, reply: Reply, expected: Expected) -> Ruling:
        exchange = _Exchange(call, reply, expected)
        rulings = (ruling for applies, ruling in self._rules if applies(exchange))
        return next(rulings, Ruling(Meaning.FAIL))


class _Condition:
    """A user's `when`. An expression that fails is false."""

    def __init__(self, source: str) -> None:
        from headwater.support.cel import Expression  # most endpoints have no rules

        self._expression = Expression(source, REPLY_VARIABLES)
        self._words = re.findall(r"[\w-]+", source)
        self._lock = threading.Lock()  # an expression holds its variables while it runs

    def __call__(self, it: _Exchange) -> bool:
        reply, reads = it.reply, self._expression.variables
        # A header is also there as the expression spells it, since letter case must not matter.
        names = [*map(str.lower, reply.headers), *self._words]
        values: dict[str, Any] = {
            "status": reply.status,
            "headers": {name: reply.headers[name] for name in names if name in reply.headers},
        }
        if "body" in reads:
            values["body"] = reply.json_or_none()
        if "text" in reads:
            values["text"] = reply.body.decode(reply.charset, "replace")
        with self._lock, suppress(HeadwaterError):
            return self._expression(values) is True
        return False
