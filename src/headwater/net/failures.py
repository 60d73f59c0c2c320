"""Tells when a reply with a good status says that the request failed."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import BeforeValidator

from headwater.errors import BrokenReply
from headwater.net.paging_hints import plain
from headwater.net.reply import Reply
from headwater.settings import Text
from headwater.support.quotations import quoted
from headwater.support.values import MISSING, dig, to_json

_ERRORS, _SUCCESSES = ("errors", "error"), ("success", "ok")
_PARTIAL = ("incompleteresults", "incompletesearch", "partialresults", "timedout")
_WRAPPER = re.compile(r"data|body|payload|.*(response|result)s?", re.IGNORECASE)
_ID_OF_A_THING = re.compile(r"(?!(?i:req|trace|correlation|error)).+(_id|Id|ID)")
_SHOWN = 300  # characters


def _path_or_off(value: object) -> object:
    if str(value).lower() in ("false", "off"):
        return False
    if not (value is None or (isinstance(value, str) and value)):
        raise ValueError("must be a dotted path, such as meta.error, or false")
    return value


ErrorField = Annotated[Text | Literal[False] | None, BeforeValidator(_path_or_off)]
"""Where a reply reports a failure. None is the usual places, and False is nowhere."""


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
    if place := next((it for it in beside if plain(it) in _PARTIAL and beside[it] is True), None):
        return place
    if _has_records(body, data_field):
        return None
    # Errors inside a wrapper such as `response` are about the request. Errors inside another
    # object, such as `job`, are not.
    inner = body.get(top)
    is_wrapper = rest and _WRAPPER.fullmatch(top) and isinstance(inner, dict) and "id" not in inner
    if is_wrapper and (place := failure_in(inner, None, rest)):
        return f"{top}.{place}"
    return _failed_status(beside)


def refuse_failure(
    reply: Reply, body: Any, field: ErrorField = None, data_field: str | None = None
) -> None:
    if not (place := failure_in(body, field, data_field)):
        return
    said = dig(body, place)
    name = place.rpartition(".")[2]
    if name.lower() == "status" and (name, said) in parse_qsl(urlsplit(reply.url).query):
        return  # it echoes a filter, such as `?status=failed`
    if isinstance(said, bool | str):  # the explanation is often in a neighbouring field
        said = {name: item for name, item in body.items() if not isinstance(item, dict | list)} | {
            place: said
        }
    text = reply.redact(to_json(said).decode())
    raise BrokenReply(
        f"{reply.request} answered {reply.status}, but reports a failure in `{place}`: "
        f"{quoted(text[:_SHOWN] + '…' * (len(text) > _SHOWN))} "
        "If this is no failure, set `errorField: false`."
    )


def _reports(name: str, value: Any) -> bool:
    return _says_something(value) if name in _ERRORS else name in _SUCCESSES and _is_false(value)


def _failed_status(fields: dict[str, Any]) -> str | None:
    failures = ["error", "fail", "failure"]
    if not any(map(_ID_OF_A_THING.fullmatch, fields)):  # beside a `build_id`, the build has failed
        failures.append("failed")
    statuses = (name for name in fields if name.lower() == "status")
    return next((name for name in statuses if str(fields[name]).lower() in failures), None)


def _has_records(body: Any, data_field: str) -> bool:
    records = dig(body, data_field.partition(".*")[0])
    return records is not MISSING and bool(records)


def _says_something(value: Any) -> bool:
    if isinstance(value, dict):  # {"code": 0, "message": ""} is how some APIs say "none"
        return any(map(_says_something, value.values()))
    if isinstance(value, str):
        return value.strip().lower() not in ("", "0", "false")
    return value is not MISSING and bool(value)


def _is_false(value: Any) -> bool:
    return value is False or (isinstance(value, str) and value.lower() == "false")
