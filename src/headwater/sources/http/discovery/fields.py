"""What the records' own fields show: the key, and which hold times."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from headwater.support import moments
from headwater.support.values import MISSING, dig

if TYPE_CHECKING:
    from headwater.sources.http.discovery.paging import Sample
    from headwater.sources.http.discovery.probe import Probe

_IDS = ("id", "uuid", "guid", "pk", "sysid", "objectid", "gid", "uid", "sid", "rowid")
_NATURAL = re.compile(r"key|slug|sku|code|number|sha|url|uri|self|href|name|email|\w+(id|key)")
_WRAPPERS = ("node", "resource", "data", "sys", "metadata")  # their ID is the record's own
_ENOUGH = 10  # records, for a field to be unique by more than chance
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(?P<zone>Z|[-+]\d\d(:?\d\d)?)?")
_TOO_FINE = re.compile(r"\.\d{7}")  # for a timestamp column, which keeps microseconds


def plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def paths(records: list[Any]) -> list[str]:
    """Of each field, and of those one level down."""
    top = {name: None for record in records for name in record}
    inner = {
        f"{name}.{field}": None
        for record in records
        for name, value in record.items()
        if isinstance(value, dict)
        for field in value
    }
    return [*top, *inner]


def own_id(records: list[Any], table: str) -> str | None:
    return next((it for it in _named_as_ids(records, table) if _is_unique(records, [it])), None)


def find_key(probe: "Probe", sample: "Sample") -> list[str]:
    """Rows that share a key overwrite each other, so being unique so far is not enough."""
    records, table, body = sample.records, probe.address.name, probe.first.body
    ids = [[it] for it in _named_as_ids(records, table)]
    declared = body.get("primary_keys") if isinstance(body, dict) else None
    if declared and isinstance(declared, list):
        ids.insert(0, list(map(str, declared)))
    count = f"the {len(records):,} record{'s' * (len(records) != 1)} read"
    if key := next((it for it in ids if _is_unique(records, it)), None):
        probe.findings.append(f"Key: {', '.join(key)}, which is unique in {count}.")
        return key
    natural = [it for it in records[0] if _NATURAL.fullmatch(plain(it))]
    natural = [it for it in natural if _is_unique(records, [it])]
    # `customer_id` in a list of orders is unique only until a customer comes back.
    own = [it for it in natural if plain(it) in ("key", "slug", "sku", "code", "number", "sha")]
    if own and not ids and sample.whole and len(records) >= _ENOUGH:
        probe.doubts.append(
            f"No field is named as an ID. The key is {own[0]}, which is unique in the whole list "
            f"of {len(records):,}. If two records can ever share it, change `key`."
        )
        return own[:1]
    why = f"{ids[0][0]} is missing or repeated in {count}" if ids else "no field is named as an ID"
    hint = f" These were unique so far: {', '.join(natural[:5])}." if natural else ""
    probe.doubts.append(
        f"There is no key, since {why}. So an edit adds a row, and a deletion is not seen. "
        f"Set `key` to the field or fields that identify a record.{hint}"
    )
    return []


def timestamp_columns(records: list[Any], key: list[str]) -> dict[str, str]:
    """A time with no zone stays text: as a timestamp it would claim to be in UTC."""

    def fits(value: Any) -> bool:
        return has_zone(value) and seconds(value) is not None and not _TOO_FINE.search(value)

    found = {}
    for name in {name: None for record in records for name in record}:
        values = [it[name] for it in records if it.get(name) not in (None, "")]
        if values and "." not in name and name not in key and all(map(fits, values)):
            found[name] = "timestamp"
    return found


def has_zone(value: Any) -> bool:
    return isinstance(value, str) and bool((match := _TIME.fullmatch(value)) and match["zone"])


def seconds(value: Any) -> float | None:
    """Since 1970, if `value` is a time. One with no zone is read as UTC."""
    if isinstance(value, str) and _TIME.fullmatch(value):
        with suppress(ValueError):
            return moments.parse(value).timestamp()
    elif re.fullmatch(r"[12]\d{9}(\d{3}|\.\d+)?", text := str(value)):
        return float(text) / (1000 if float(text) > 1e11 else 1)
    return None


def _named_as_ids(records: list[Any], table: str) -> Iterator[str]:
    word = plain(table)
    things = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    named = [thing + ending for ending in ("id", "uuid", "key") for thing in sorted(things)]
    found = [it for it in paths(records) if it.rpartition(".")[0] in ("", *_WRAPPERS)]
    for name in (_IDS[0], *named, *_IDS[1:]):
        yield from (path for path in found if plain(path.rpartition(".")[2]) == name)


def _is_unique(records: list[Any], key: list[str]) -> bool:
    rows = [tuple(dig(record, path) for path in key) for record in records]
    values = (value for row in rows for value in row)
    if not all(it is not MISSING and it != "" and type(it) in (int, str) for it in values):
        return False
    return len({tuple(map(str, row)) for row in rows}) == len(rows)
