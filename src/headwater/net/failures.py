"""Tells when a reply with a good status says that the request failed."""

import re
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from pydantic import BeforeValidator

from headwater.errors import BrokenReply, CutList
from headwater.net.paging_hints import count_in, is_envelope, plain
from headwater.net.reply import Reply
from headwater.settings import Text
from headwater.support.quotations import excerpt
from headwater.support.values import MISSING, dig, to_json

_ERRORS, _SUCCESSES = ("errors", "error"), ("success", "ok")
_SAYS_GOOD = re.compile("(is)?(success(ful)?|succeeded|ok)|status|result")
_WELL = ("true", "ok", "success", "200")
_SAYS_BAD = re.compile("(has|is)(errors?|failed|failure)")
_OUTCOMES, _MESSAGES = ("status", "result"), ("message", "msg", "detail", "reason")
_TROUBLE = re.compile(
    r"\b(invalid|unauthori[sz]ed|unauthenticated|denied|forbidden|expired|exceeded|unavailable"
    r"|timeout|timed out|errors?|failed|over query limit)\b"
)
_NEGATION = re.compile(r"\b(no|none|0|without|nothing)\b")  # as in "No failed payments"
_PARTIAL = re.compile(
    "(is)?(incomplete|partial)(results?|search|data|response)?|(results?|search)(is)?incomplete"
    "|timedout"
)
_WRAPPER = re.compile(r"data|body|payload|.*(response|result)s?", re.IGNORECASE)
_ID_OF_A_THING = re.compile(r"(?!(?i:req|trace|correlation|error)).+(_id|Id|ID)")
_NAMED_AS_ERROR = re.compile("err(or)?(code|no|msg|messages?|description)|fault")
_CODES = ("code", "status", "statuscode", "httpstatus")
_ABOUT_THE_REQUEST = re.compile("(response)?(meta(data)?|header|status)")
_ABOUT_THE_LIST = re.compile(
    "(search|query|response)?(meta(data)?|info(rmation)?|status|stats|header|summary)?"
)
_NO_ERROR = ("ok", "success", "none", "null", "noerror", "200", "false")


def _path_or_off(value: object) -> object:
    if str(value).lower() in ("false", "off"):
        return False
    if not (value is None or (isinstance(value, str) and value)):
        raise ValueError("must be a dotted path, such as meta.error, or false")
    return value


ErrorField = Annotated[Text | Literal[False] | None, BeforeValidator(_path_or_off)]
"""Where a reply reports a failure. None is the usual places, and False is nowhere."""


class Envelope(NamedTuple):
    """Where a caller expects a reply's errors and its records."""

    error_field: ErrorField = None
    data_field: str | None = None


def failure_in(body: Any, field: ErrorField = None, data_field: str | None = None) -> str | None:
    """The path in `body` that reports a failure, if any.

    The records themselves are not searched.
    """
    if field is False or not isinstance(body, dict):
        return None
    if field:
        return field if _says_something(dig(body, field)) else None
    top, _, rest = (data_field or "").partition(".")
    beside: dict[str, Any] = {name: value for name, value in body.items() if name != top}
    if place := next((it for it in beside if _reports(it.lower(), beside[it])), None):
        return place
    # The checks below would describe that record, not the request.
    if not data_field or "id" in body:
        return None
    if place := _incomplete(body, data_field):
        return place
    if has_records(body, data_field):
        return None
    # Errors inside a wrapper such as `response` are about the request. Errors inside another
    # object, such as `job`, are not.
    inner = body.get(top)
    is_wrapper = rest and _WRAPPER.fullmatch(top) and isinstance(inner, dict) and "id" not in inner
    if is_wrapper and (place := failure_in(inner, None, rest)):
        return f"{top}.{place}"
    return _failure_of_request(beside)


def _failure_of_request(fields: dict[str, Any]) -> str | None:
    """Weaker signs, which count only in a reply that has no records."""
    if place := _failed_outcome(fields) or error_code(fields):
        return place
    for name, value in fields.items():
        is_about_request = _ABOUT_THE_REQUEST.fullmatch(plain(name)) and isinstance(value, dict)
        if is_about_request and (place := failure_in(value) or error_code(value)):
            return f"{name}.{place}"
    return None


def has_failed_code(name: str, value: Any) -> bool:
    """Whether a field such as `code` holds an HTTP status that means a failure."""
    return plain(name) in _CODES and bool(re.fullmatch("[45][0-9][0-9]", str(value)))


def failure_text(body: Any, place: str) -> str:
    said = dig(body, place)
    if not isinstance(said, dict | list):  # the explanation is often in a neighbouring field
        holder = body if place in body else dig(body, place.rpartition(".")[0])
        fields = [*body.items(), *(holder.items() if isinstance(holder, dict) else ())]
        said = {name: it for name, it in fields if not isinstance(it, dict | list)} or said
    return to_json(said).decode()


def refuse_failure(
    reply: Reply,
    body: Any,
    field: ErrorField = None,
    data_field: str | None = None,
    *,
    has_no_list: bool = False,
) -> None:
    """`has_no_list` is for a reply that is only about its request, such as a receiver's."""
    place = failure_in(body, field, data_field)
    if has_no_list and field is None and isinstance(body, dict) and "id" not in body:
        place = place or _failure_of_request(body)
    if reply.is_ruled or not place:
        return
    said = dig(body, place)
    name = place.rpartition(".")[2]
    if name.lower() == "status" and (name, said) in parse_qsl(urlsplit(reply.url).query):
        return  # it echoes a filter, such as `?status=failed`
    is_among_records = not data_field or place.partition(".")[0] == data_field.partition(".")[0]
    may_be_a_record = reply.quotable is not None and is_among_records
    text = reply.redact(to_json(said).decode() if may_be_a_record else failure_text(body, place))
    raise (CutList if _says_partial(plain(name), said) else BrokenReply)(
        f"{reply.request} answered {reply.status}, but reports a failure in `{place}`: "
        f"{excerpt(text)} If such a reply means something else, add a rule to the endpoint's "
        "`replies`.",
        public=f"A request was answered {reply.status}, but with a failure in its body.",
    )


def _incomplete(holder: dict[str, Any], data_field: str, depth: int = 4) -> str | None:
    """A flag that says that the reply lacks records, in one of the objects around them."""
    top, _, rest = data_field.partition(".")
    for name, value in holder.items():
        if _says_partial(plain(name), value):
            return name
        if not (depth and isinstance(value, dict)) or "id" in value:
            continue
        is_on_the_way = name == top and rest and not rest.startswith("*")
        is_beside = name != top and (
            is_envelope(name, value) or _ABOUT_THE_LIST.fullmatch(plain(name))
        )
        if (is_on_the_way or is_beside) and (place := _incomplete(value, rest, depth - 1)):
            return f"{name}.{place}"
    return None


def _says_partial(name: str, value: Any) -> bool:
    """By a flag, or by naming parts of the server that did not answer."""
    if name == "shards":
        return isinstance(value, dict) and bool(count_in(value.get("failed")))
    if name == "unreachable":
        return isinstance(value, list) and bool(value)
    return value is True and bool(_PARTIAL.fullmatch(name))


def _reports(name: str, value: Any) -> bool:
    return _says_something(value) if name in _ERRORS else name in _SUCCESSES and _is_false(value)


def _failed_outcome(fields: dict[str, Any]) -> str | None:
    """By a status or a flag. Unless the reply also says that all is well, by a message too."""
    scalars = (it for it in fields.items() if not isinstance(it[1], dict | list))
    said = {name: (plain(name), str(value).lower()) for name, value in scalars}
    is_about_a_thing = any(map(_ID_OF_A_THING.fullmatch, fields))  # then a build may have failed
    messages = [text for name, text in said.values() if name in _MESSAGES]
    is_well = any(map(_NEGATION.search, messages)) or any(
        (_SAYS_GOOD.fullmatch(name) or name in _CODES) and text in _WELL
        for name, text in said.values()
    )

    def has_failed(name: str, text: str) -> bool:
        if name in _OUTCOMES and text in ("error", "fail", "failure"):
            return name == "status" or not is_about_a_thing
        if text in ("true", "false", "0"):  # with no message beside it, a 0 may be a count
            is_no = text == "false" or (text == "0" and name in _SUCCESSES and bool(messages))
            flag = _SAYS_GOOD if is_no else _SAYS_BAD if text == "true" else None
            return bool(flag and flag.fullmatch(name)) and not is_well
        # One word, such as `expired`, may be a filter that the reply echoes.
        is_status = name in _OUTCOMES and (text == "failed" or ("_" in text and " " not in text))
        is_telling = is_status or (name in _MESSAGES and not is_well)
        return is_telling and not is_about_a_thing and bool(_TROUBLE.search(text.replace("_", " ")))

    return next((it for it in said if has_failed(*said[it])), None)


def error_code(fields: dict[str, Any]) -> str | None:
    """A code that says that all is well outranks the message beside it."""
    named = {name: it for name, it in fields.items() if _NAMED_AS_ERROR.fullmatch(plain(name))}
    codes = [it for name, it in named.items() if plain(name).endswith(("code", "no"))]
    is_well = any(it not in (None, "") and not _says_something(it) for it in codes)
    for name, value in fields.items():
        if has_failed_code(name, value) or (
            name in named and not is_well and _says_something(value)
        ):
            return name
    return None


def has_records(body: Any, data_field: str) -> bool:
    records = dig(body, data_field.partition(".*")[0])
    return records is not MISSING and bool(records)


def _says_something(value: Any) -> bool:
    if isinstance(value, dict):  # {"code": 0, "message": ""} is how some APIs say "none"
        return any(_says_something(it) for it in value.values() if it != 200)
    if isinstance(value, str):
        return bool(value.strip("0 ")) and plain(value) not in _NO_ERROR
    return value is not MISSING and bool(value)


def _is_false(value: Any) -> bool:
    return value is False or (isinstance(value, str) and value.lower() == "false")
