"""Finds the records that a receiver has refused, in a reply with a result for each record."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import Any

from headwater.contracts import Record
from headwater.net.failures import ErrorField, error_code, failure_in
from headwater.net.paging_hints import plain
from headwater.support.keys import key_in
from headwater.support.values import objects_in, to_json

_REFUSED = re.compile(r"error|fail(ed|ure)?|rejected|invalid|[45]\d\d .*")  # a status
_ONLY_THE_BAD = ("error", "fail", "reject", "invalid", "unprocessed")  # in the name of a list
_WRAPPERS = ("index", "create", "update", "result", "response")
_RESULTS = re.compile("data|results?|responses?|items|records|stats|summary|partialsuccess")
_THINGS = "((log)?(records?|items?|rows?|events?|documents?|spans|datapoints))?"
_COUNT_OF_REFUSED = re.compile(
    f"(n|num|numberof)?{_THINGS}(failed|failures?|rejected|errors?|invalid|unprocessed)"
    f"{_THINGS}(count)?"
)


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
        if _is_refusal(said := without_echoes(result, sent[at]), sent[at], field)
    }


def hints_at_refusal(body: Any, sent: Sequence[Record]) -> bool:
    """Whether the reply counts refused records, or has a refusal somewhere among its results.

    A field that a sent record has too may be an echo, and does not count. Nor does a count that
    stands in an echoed record.
    """
    if isinstance(body, dict):
        body = {n: it for n, it in body.items() if type(it) is int or _RESULTS.fullmatch(plain(n))}
    if not any(any(_counts_of_refused(it)) or _refuses(it) for it in _parts_of(body)):
        return False
    echoes = {name for it in _parts_of(list(sent)) for name in it}
    for fields in _parts_of(body, but=echoes):
        others = {name: fields[name] for name in fields.keys() - echoes}
        if _refuses(others) or (len(fields) - len(others) < 2 and any(_counts_of_refused(others))):
            return True
    return False


def says_none_refused(body: Any) -> bool:
    """By a count of 0, or by an empty list."""
    return isinstance(body, dict) and 0 in _counts_of_refused(body, of_lists=True)


def _counts_of_refused(fields: dict[str, Any], *, of_lists: bool = False) -> Iterator[int]:
    for name, value in fields.items():
        count = len(value) if of_lists and isinstance(value, list) else value
        if type(count) is int and _COUNT_OF_REFUSED.fullmatch(plain(name)):
            yield count


def _parts_of(value: Any, but: Container[str] = ()) -> Iterator[dict[str, Any]]:
    """Its objects, less those in the fields `but` and in such as `_meta`."""
    return objects_in(value, 4, lambda name: name in but or name.startswith("_"))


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
        return own == result[name] or (is_the_record and _refuses({name: own}))

    return {name: value for name, value in result.items() if not is_echo(name)}


def _in_order(results: list[Any], sent: Sequence[Record], key: Sequence[str]) -> list[Any]:
    """Results that name the records' keys may come in any order."""
    by_key = {key_in(it, key): it for it in results}
    keys = [key_in(it, key) for it in sent]
    if len(by_key) == len(keys) and by_key.keys() == set(keys):
        return [by_key[it] for it in keys]
    return results


def _refuses(result: dict[str, Any]) -> bool:
    status = str(result.get("status")).lower()
    is_skipped = status == "skipped" and result.get("reasons")
    return bool(
        failure_in(result) or error_code(result) or _REFUSED.fullmatch(status) or is_skipped
    )


def _is_refusal(result: dict[str, Any], sent: Record, field: ErrorField) -> bool:
    """A result may be wrapped, as in {"index": {"status": 400}} or {"id": 7, "result": {…}}."""
    if field:
        return bool(failure_in(result, field))
    wrapped = (it for name, it in result.items() if name in _WRAPPERS and isinstance(it, dict))
    return _refuses(result) or any(_refuses(without_echoes(it, sent)) for it in wrapped)
