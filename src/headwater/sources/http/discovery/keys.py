"""Finds the key.

Being unique in the sample is not enough, since rows that share a key overwrite each other.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from headwater.sources.http.fields import ENOUGH, paths, plain
from headwater.support.values import MISSING, dig

_IDS = ("uuid", "guid", "pk", "sysid", "objectid", "gid", "rowid", "uid", "sid")
_WRAPPERS = ("node", "sys", "metadata", "resource", "data")
# These often identify a user, a session or an event's subject, and not the record.
_MAYBE_FOREIGN_ID = re.compile(r"uid|sid|(resource|data)\..*", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")  # of snake_case or camelCase
_NATURAL = ("key", "slug", "sku", "code", "number", "sha")
_WORTH_A_HINT = re.compile(rf"{'|'.join(_NATURAL)}|url|uri|self|href|name|email|\w+(id|key)")


class Key(NamedTuple):
    fields: list[str]
    remark: str
    is_proved: bool = False


def own_id(records: list[Any], table: str, hint: str | None) -> str | None:
    ids = _named_as_ids(records, table, hint)
    return next((it for it in ids if _is_unique(records, [it])), None)


def fields_for(parameter: str, records: list[Any]) -> list[str]:
    """The fields that a parameter in a path may stand for: `issue_number` for `number`."""
    words = _WORD.findall(parameter)
    endings = [plain("".join(words[at:])) for at in range(len(words))]
    found = [it for it in paths(records) if it.rpartition(".")[0] in ("", *_WRAPPERS)]
    return [it for name in endings for it in found if plain(it.rpartition(".")[2]) == name]


def find_key(records: list[Any], table: str, body: Any, hint: str | None, *, whole: bool) -> Key:
    """`body` is a reply, which may declare the key. `hint` is as `Hints.key`.

    `whole` says that `records` is the whole list.
    """
    ids = list(_named_as_ids(records, table, hint))
    sure = [[it] for it in ids if not _MAYBE_FOREIGN_ID.fullmatch(it)]
    declared = body.get("primary_keys") if isinstance(body, dict) else None
    if declared and isinstance(declared, list):
        sure.insert(0, list(map(str, declared)))
    count = f"the {len(records):,} record{'s' * (len(records) != 1)} read"
    if key := next((it for it in sure if _is_unique(records, it)), None):
        return Key(key, f"Key: {', '.join(key)}, which is unique in {count}.", is_proved=True)

    others = [*ids, *(it for it in records[0] if _WORTH_A_HINT.fullmatch(plain(it)))]
    unique = [it for it in dict.fromkeys(others) if _is_unique(records, [it])]
    # `customer_id` in a list of orders is unique only until a customer comes back.
    likely = [it for it in unique if it in ids or (whole and plain(it) in _NATURAL)]
    if likely and not sure and len(records) >= ENOUGH:
        return Key(
            likely[:1],
            f"No field is surely the ID. The key is {likely[0]}, which is unique in {count}. If "
            "two records can ever have the same value there, change `key`.",
        )
    why = f"{sure[0][0]} is missing or repeated in {count}" if sure else "no field is surely the ID"
    more = f" These fields were unique so far: {', '.join(unique[:5])}." if unique else ""
    return Key(
        [],
        f"There is no key, since {why}. So an edit adds a row, and a deletion is not seen. "
        f"Set `key` to the field or fields that identify a record.{more}",
    )


def _named_as_ids(records: list[Any], table: str, hint: str | None) -> Iterator[str]:
    word = plain(table)
    things = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    named = [thing + ending for ending in ("id", "uuid", "key") for thing in sorted(things)]
    found = [it for it in paths(records) if it.rpartition(".")[0] in ("", *_WRAPPERS)]

    def called(*names: str) -> list[str]:
        return [it for name in names for it in found if plain(it.rpartition(".")[2]) == name]

    yield from called("id", *named)
    yield from fields_for(hint or "", records)
    yield from called(*_IDS)


def _is_unique(records: list[Any], key: list[str]) -> bool:
    rows = [tuple(dig(record, path) for path in key) for record in records]
    values = (value for row in rows for value in row)
    if not all(it is not MISSING and it != "" and type(it) in (int, str) for it in values):
        return False
    return len({tuple(map(str, row)) for row in rows}) == len(rows)
