"""Tells versions of a record apart, less the fields that differ in each reply."""

from collections import Counter
from typing import Any

from headwater.sources.http.digests import digest, key_values
from headwater.support.values import MISSING


class Versions:
    """A seam cannot be joined by key alone: an edit may have moved that key to just this place."""

    def __init__(self, key: tuple[str, ...]) -> None:
        self._key = key
        self._volatile: set[str] = set()  # such as a signed URL

    def of(self, records: list[Any]) -> list[bytes]:
        if volatile := self._volatile:
            records = [
                {name: it[name] for name in it.keys() - volatile} if isinstance(it, dict) else it
                for it in records
            ]
        return list(map(digest, records))

    def same_key(self, one: Any, other: Any) -> bool:
        key = key_values(one, self._key)
        return key is not None and key == key_values(other, self._key)

    def learn(self, earlier: list[Any], later: list[Any], *, in_records: int) -> None:
        """From two replies: fields that differ in so many records, if none of them has moved."""
        pairs = list(zip(earlier, later, strict=False))
        if len(pairs) == len(earlier) and all(a == b or self.same_key(a, b) for a, b in pairs):
            differing = Counter(
                name
                for a, b in pairs
                if a != b
                for name in a.keys() | b.keys()
                if a.get(name, MISSING) != b.get(name, MISSING)
            )
            self._volatile |= {name for name, count in differing.items() if count >= in_records}
