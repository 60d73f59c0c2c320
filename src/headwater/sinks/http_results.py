"""Finds the records that a receiver has refused, in a reply with a result for each record."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import Any

from headwater.contracts import Record
from headwater.net.failures import ErrorField, error_code, failure_in
from headwater.support.keys import key_in
from headwater.support.values import to_json

_REFUSED = re.compile(r"error|fail(ed|ure)?|rejected|invalid|[45]\d\d .*")  # a status
_ONLY_THE_BAD = ("error", "fail", "reject", "invalid", "unprocessed")  # in a list's or count's name
_WRAPPERS = ("index", "create", "result", "response")
_NO_COUNT = re.compile("max|limit|threshold|allowed|code", re.IGNORECASE)


def refused_records(
    body: Any, sent: Sequence[Record], key: Sequence[str], field: ErrorField
) -> dict[int, str] | None:
    """What the reply says of each refused record, by the record's place in `sent`.

    None if the reply has no result for each record.
    """
    named = _lists_in(body, sent)
    failures = [] if field else listed_failures(body, sent)
    if failures and (placed := _by_place(failures, sent, key)):
        return placed
    lists = [
        _in_order(results, sent, key)
        for name, results in named
        if len(results) == len(sent)
        and all(isinstance(it, dict) for it in results)
        and not (_lists_failures(name) or "warning" in name.lower())
    ]
    if not lists:
        return None
    return {
        at: to_json(said).decode()
        for results in lists
        for at, result in enumerate(results)
        if _refuses(said := without_echoes(result, sent[at]), field)
    }


def hints_at_refusal(body: Any, sent: Sequence[Record]) -> bool:
    """Whether anything in the reply speaks of a refused record, in whatever layout.

    A field that a sent record has too may be an echo, and does not count. Nor does a count that
    stands in an echoed record.
    """
    if not any(_counts_refusals(it) or _refuses(it, None) for it in _objects_in(body)):
        return False
    echoes = {name for it in _objects_in(list(sent)) for name in it}
    for fields in _objects_in(body, but=echoes):
        others = {name: fields[name] for name in fields.keys() - echoes}
        if _refuses(others, None) or (len(fields) - len(others) < 2 and _counts_refusals(others)):
            return True
    return False


def says_none_refused(body: Any) -> bool:
    """By an empty list of refused records, or a count of 0."""
    fields = body.items() if isinstance(body, dict) else ()
    return any(_lists_failures(name) and value in ([], 0) for name, value in fields)


def _counts_refusals(fields: dict[str, Any]) -> bool:
    names = (name for name, it in fields.items() if type(it) is int and it > 0)
    return any(_lists_failures(it) and not _NO_COUNT.search(it) for it in names)


def _objects_in(value: Any, depth: int = 4, but: Container[str] = ()) -> Iterator[dict[str, Any]]:
    """`value` and the objects inside it, less those in the fields `but` and in warnings."""
    inner = value if isinstance(value, list) else ()
    if isinstance(value, dict):
        yield value
        inner = [value[it] for it in value if it not in but and "warning" not in it.lower()]
    for it in inner if depth else ():
        if isinstance(it, dict | list):
            yield from _objects_in(it, depth - 1, but)


def listed_failures(body: Any, sent: Sequence[Record]) -> list[Any]:
    """The items of a list such as `rejected`. A plain `errors` may be about the whole request."""
    named = ((name, it) for name, it in _lists_in(body, sent) if name.lower() != "errors")
    return [item for name, items in named if _lists_failures(name) for item in items]


def _lists_in(body: Any, sent: Sequence[Record]) -> list[tuple[str, list[Any]]]:
    fields = body if isinstance(body, dict) else {"": body}
    inner = fields.get("data") or fields.get("result")
    return [
        (name, value)
        for name, value in [*fields.items(), *(inner.items() if isinstance(inner, dict) else ())]
        # A list that the record itself has may be echoed.
        if isinstance(value, list) and not (len(sent) == 1 and name in sent[0])
    ]


def _lists_failures(name: str) -> bool:
    return any(word in name.lower() for word in _ONLY_THE_BAD)


def _by_place(
    failures: list[Any], sent: Sequence[Record], key: Sequence[str]
) -> dict[int, str] | None:
    """None unless each failure names its record, by an `index` or by the key."""
    places, placed = {key_in(it, key): at for at, it in enumerate(sent)} if key else {}, {}
    for failure in failures:
        if not isinstance(failure, dict):
            return None
        at = places.get(key_in(failure, key), failure.get("index"))
        if not (type(at) is int and 0 <= at < len(sent)):
            return None
        placed[at] = to_json(without_echoes(failure, sent[at])).decode()
    return placed


def without_echoes(result: dict[str, Any], sent: Record) -> dict[str, Any]:
    """Many APIs echo the stored record, whose own `error` or `status` says nothing of the request.

    A server may have changed such a value. So in a result that shares several fields with the
    record, a field is also an echo if the record's own value looks like a failure.
    """
    is_the_record = len(sent.keys() & result.keys()) > 1

    def is_echo(name: str) -> bool:
        own = sent.get(name)
        return own == result[name] or (is_the_record and _refuses({name: own}, None))

    return {name: value for name, value in result.items() if not is_echo(name)}


def _in_order(results: list[Any], sent: Sequence[Record], key: Sequence[str]) -> list[Any]:
    """Results that name the records' keys may come in any order."""
    by_key = {key_in(it, key): it for it in results}
    keys = [key_in(it, key) for it in sent]
    if len(by_key) == len(keys) and by_key.keys() == set(keys):
        return [by_key[it] for it in keys]
    return results


def _refuses(result: dict[str, Any], field: ErrorField) -> bool:
    if field:
        return bool(failure_in(result, field))
    # A result may be wrapped, as in {"index": {"status": 400}} or {"id": 7, "result": {…}}.
    wrapped = (it for name, it in result.items() if name in _WRAPPERS and isinstance(it, dict))
    status = str(result.get("status")).lower()
    return bool(
        failure_in(result)
        or error_code(result)
        or _REFUSED.fullmatch(status)
        or (status == "skipped" and result.get("reasons"))
        or any(_refuses(it, None) for it in wrapped)
    )
