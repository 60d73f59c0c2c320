"""Tells when records or pages have come before, though a signed URL may differ in each reply."""

from collections.abc import Hashable, Iterable
from typing import Any

from headwater.errors import BrokenReply
from headwater.sources.http.digests import digest, key_values
from headwater.sources.http.paging.pages import Page

REMEMBERED = 50_000
MOST_EQUAL_PAGES = 5


def known_by(record: Any, key: tuple[str, ...]) -> object:
    """Its key, or with none all of it."""
    return key_values(record, key) or record


def keys_of(records: Iterable[Any], key: tuple[str, ...]) -> set[bytes]:
    return {digest(known_by(record, key)) for record in records}


def alike(one: list[Any], other: list[Any], key: tuple[str, ...]) -> bool:
    """Whether two pages list the same records."""
    if len(one) != len(other):
        return False
    key = _telling(one, key)
    return all(known_by(a, key) == known_by(b, key) for a, b in zip(one, other, strict=True))


def _telling(records: list[Any], key: tuple[str, ...]) -> tuple[str, ...]:
    """No key, for a page that holds versions of one record."""
    versions = len(records) > 1 and known_by(records[0], key) == known_by(records[-1], key)
    return () if versions else key


class Recent:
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


class Laps:
    """Notices a list that goes round, as with page numbers that wrap or cursors that lead back."""

    def __init__(self, key: tuple[str, ...]) -> None:
        self._key = key
        self._pages: set[bytes] = set()
        self._last = b""
        self._fresh = self._stale = self._equal = 0

    def goes_round(self, records: list[Any], *, all_seen: bool = False) -> bool:
        """True only after a whole second lap, since a shift can bring back a few pages."""
        key = _telling(records, self._key)
        some = records[:: max(1, len(records) // 8)] + records[-1:]
        page = digest([len(records), *(known_by(record, key) for record in some)])
        stale = all_seen or page in self._pages
        self._pages.add(page)
        self._fresh += not stale
        self._stale = self._stale + 1 if stale else 0
        self._equal, self._last = self._equal + 1 if page == self._last else 1, page
        return self._equal >= MOST_EQUAL_PAGES or self._stale >= MOST_EQUAL_PAGES + self._fresh


def stuck(page: Page, why: str) -> BrokenReply:
    return BrokenReply(
        f"Paging makes no progress at {page.reply.request}: {why}. Check `pagination` against "
        "the API's documentation. If this is how its lists end, add `endOn: nothingNew`."
    )
