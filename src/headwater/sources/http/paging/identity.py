"""Tells records and pages apart: by key, by content, or by version."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from headwater.sources.http.digests import digest, hashes, key_values
from headwater.sources.http.paging.pages import Pages
from headwater.support.columnar import in_passing, values_of
from headwater.support.values import MISSING

REMEMBERED = 50_000


def known_by(record: Any, key: tuple[str, ...]) -> object:
    """The record's key. A record with no key is identified by its whole content."""
    return key_values(record, key) or record


def identities(
    records: Sequence[Any], key: tuple[str, ...], keyless: Callable[[Any], Hashable] = digest
) -> list[Hashable]:
    """Each record's key, in a form that a set takes. `keyless` is for a record that lacks one."""
    return _plain_keys(records, key) or [_hashable(it, key, keyless) for it in in_passing(records)]


def _plain_keys(records: Sequence[Any], key: tuple[str, ...]) -> list[Hashable] | None:
    """The quick way, for records that all have a plain key."""
    with suppress(TypeError):
        fields = [values_of(records, name) for name in key]
        if fields and all(None not in set(values) for values in fields):
            return list(zip(*fields, strict=True)) if fields[1:] else fields[0]
    return None


def _hashable(record: Any, key: tuple[str, ...], keyless: Callable[[Any], Hashable]) -> Hashable:
    """As the quick way spells a key."""
    if (values := key_values(record, key)) is None:
        return keyless(record)
    if any(isinstance(it, dict | list) for it in values):
        return digest(values)
    return tuple(values) if values[1:] else values[0]


def keys_of(records: Sequence[Any], key: tuple[str, ...]) -> set[Hashable]:
    return set(identities(records, key))


def alike(
    one: list[Any], other: list[Any], key: tuple[str, ...], *, in_any_order: bool = False
) -> bool:
    """Whether two pages list the same records."""
    if len(one) != len(other):
        return False
    key = comparison_key(one, key)
    if in_any_order:
        return Counter(identities(one, key)) == Counter(identities(other, key))
    pairs = zip(in_passing(one), in_passing(other), strict=True)
    return all(known_by(a, key) == known_by(b, key) for a, b in pairs)


def keep_their_order(one: list[int], other: list[int]) -> bool:
    """Whether the members that both have are in the same order in each."""
    shared = set(one) & set(other)
    return [it for it in one if it in shared] == [it for it in other if it in shared]


def some_of(records: Sequence[Any]) -> list[Any]:
    return [*records[:: max(1, len(records) // 8)], *records[-1:]]


def page_key(pages: Pages) -> tuple[str, ...]:
    """The key that tells pages apart. In a list of versions, each page may have the same keys."""
    return () if pages.settings.lists_versions else pages.key


def comparison_key(records: list[Any], key: tuple[str, ...]) -> tuple[str, ...]:
    """The key to compare by. It is empty if the page holds only versions of one record."""
    versions = len(records) > 1 and known_by(records[0], key) == known_by(records[-1], key)
    return () if versions else key


class RecentSet:
    """A set that keeps at least the latest 50,000 members."""

    def __init__(self) -> None:
        self._young: set[Hashable] = set()
        self._old: set[Hashable] = set()

    def __contains__(self, member: Hashable) -> bool:
        return member in self._young or member in self._old

    def add(self, members: Iterable[Hashable]) -> None:
        if len(self._young) > REMEMBERED:
            self._young, self._old = set(), self._young
        self._young.update(members)


# ---- Versions of a record


class RecordVersions:
    """Hashes records, leaving out the fields that differ in each reply.

    Pages cannot be joined by key alone, since an edit may have moved a record to the very place
    where its key is expected.
    """

    def __init__(self, key: tuple[str, ...]) -> None:
        self._key = key
        self._volatile: set[str] = set()  # such as a signed URL

    def of(self, records: list[Any]) -> list[int]:
        each = in_passing(records)
        if volatile := self._volatile:
            each = (
                {name: it[name] for name in it.keys() - volatile} if isinstance(it, dict) else it
                for it in each
            )
        return hashes(each)

    def same_key(self, one: Any, other: Any) -> bool:
        key = key_values(one, self._key)
        return key is not None and key == key_values(other, self._key)

    def closest(self, record: Any, records: list[Any]) -> list[Any]:
        """The version of `record` that is most like it, if `records` has any."""
        same = [it for it in records if self.same_key(it, record)]
        return sorted(same, key=lambda it: len(_differing(it, record)))[:1]

    def learn(self, earlier: list[Any], later: list[Any], *, in_records: int) -> None:
        """Compares two replies for one page, and ignores a field from now on if it differs in at
        least `in_records` records. Learns nothing if any record has moved."""
        pairs = list(zip(earlier, later, strict=False))
        if len(pairs) == len(earlier) and all(a == b or self.same_key(a, b) for a, b in pairs):
            differing = Counter(name for a, b in pairs if a != b for name in _differing(a, b))
            self._volatile |= {name for name, count in differing.items() if count >= in_records}


def _differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    names = one.keys() | other.keys()
    return [it for it in names if one.get(it, MISSING) != other.get(it, MISSING)]
