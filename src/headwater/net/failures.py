"""Tells when a reply with a good status says that the request failed."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from headwater.errors import BrokenReply
from headwater.net.paging_terms import plain
from headwater.net.reply import Reply
from headwater.settings import Text
from headwater.support.quotations import quoted
from headwater.support.values import MISSING, dig, to_json

_ERRORS, _SUCCESSES = ("errors", "error"), ("success", "ok")
_FAILED = ("error", "fail", "failed", "failure")
_PARTIAL = ("incompleteresults", "incompletesearch", "partialresults", "timedout")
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
    """The place in `body` that reports a failure. The records' own place never does."""
    if field is False or not isinstance(body, dict):
        return None
    if field:
        return field if _says_something(dig(body, field)) else None
    top, _, rest = (data_field or "").partition(".")
    said: dict[str, Any] = {name: value for name, value in body.items() if name != top}
    places = (name for name, value in said.items() if _reports(name.lower(), value))
    # Beside an ID, the further signs may be about the thing which is listed.
    if (place := next(places, None)) or not data_field or "id" in body:
        return place
    if place := next((it for it in said if plain(it) in _PARTIAL and said[it] is True), None):
        return place
    if _has_records(body, data_field):
        return None
    if place := rest and failure_in(body.get(top), None, rest):
        return f"{top}.{place}"
    statuses = (name for name in said if name.lower() == "status")
    return next((name for name in statuses if str(said[name]).lower() in _FAILED), None)


def refuse_failure(
    reply: Reply, body: Any, field: ErrorField = None, data_field: str | None = None
) -> None:
    if not (place := failure_in(body, field, data_field)):
        return
    said = dig(body, place)
    if isinstance(said, bool | str):  # the words may well stand beside it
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
