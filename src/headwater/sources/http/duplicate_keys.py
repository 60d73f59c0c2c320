"""Notices a `key` that different records share, of which a table keeps only the last."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

from headwater.sources.http.digests import digest, key_values
from headwater.support.columnar import values_of

_MORE_THAN_EDITS = 10  # records of the first page in a later one; an edit may move a few there


class DuplicateKeys:
    """Checks each page of one request for different records with the same key.

    In a `whole` list, each page is also compared with the first page. That finds IDs which start
    again for each account or project, and keeps only one page in memory. A poll skips the
    comparison, since its first page holds exactly the records that are being edited.
    """

    def __init__(
        self, name: str, key: tuple[str, ...], warn: Callable[[str], None], *, whole: bool
    ) -> None:
        self._name, self._key, self._warn, self._whole = name, key, warn, whole
        self._first: Sequence[Any] = ()
        self._first_keys: set[Hashable] = set()

    def check(self, page: Sequence[Any]) -> None:
        if not self._key:
            return
        keys = self._keys(page)
        in_page = len(keys) < len(page) and self._count(page)
        came_again = len(keys & self._first_keys) >= _MORE_THAN_EDITS
        if in_page or (came_again and self._count([*self._first, *page]) >= _MORE_THAN_EDITS):
            self._warn(
                f"Different records of {self._name or 'the input'} have the same "
                f"{' and '.join(self._key)}, and a table keeps only the last. Unless they are "
                "versions of one record, `key` needs more fields."
            )
        if self._whole and not self._first_keys:
            self._first, self._first_keys = page, keys

    def _keys(self, page: Sequence[Any]) -> set[Hashable]:
        with suppress(TypeError):  # the quick way, for plain records and keys
            fields = [values_of(page, name) for name in self._key]
            return set(zip(*fields, strict=True) if self._key[1:] else fields[0])
        return {digest(key_values(record, self._key)) for record in page}

    def _count(self, records: Sequence[Any]) -> int:
        """How many records differ from an earlier record with the same key."""
        earliest: dict[bytes, Any] = {}
        keyed = ((key_values(record, self._key), record) for record in records)
        return sum(earliest.setdefault(digest(key), it) != it for key, it in keyed if key)
