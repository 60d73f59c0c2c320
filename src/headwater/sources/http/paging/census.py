"""Counts the distinct keys of one reading, and explains each key that comes twice.

A key that comes on two pages has one of these causes. Asking for the earlier page again tells
them apart.

    An edit or an insert moved the record      The earlier page no longer has the key
    The key is not unique                      The earlier page has it, with other values
    The order has ties, and so loses records   The earlier page has it, with the same values

A repeat is harmless if the record is pinned to the head of the list, if a cursor starts each page
with the end of the page before, or if the API lists a record once for each match.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

import msgspec
from msgspec.structs import replace

from headwater.errors import RequestError
from headwater.sources.http.digests import digest
from headwater.sources.http.paging import identity
from headwater.sources.http.paging.evidence import Evidence
from headwater.sources.http.paging.key_log import KeyLog, StoredPage, hashed
from headwater.sources.http.paging.pages import ApiPage, Pages, Position, Refetch, StoredKeys

MOST_STORED_KEYS = 2_000_000  # of one list: 21 MB of state, and nine times that of memory
MOST_SUSPECT_PAGES = 100  # that are asked for again when the reading has ended
_MOST_OVERLAPS = 5  # that are checked. With signed URLs, the overlap of every page differs

_ByHash = Mapping[int, Any]


class _Suspect(msgspec.Struct):
    """The keys that one page shares with one earlier page."""

    hashes: set[int]
    later: _ByHash | Refetch | None  # their records, or the way to ask for the later page
    earlier: _ByHash = {}  # their records as they first came, where those are still at hand
    overlaps: bool = False
    by_position: bool = False


class _Notes(msgspec.Struct, rename="camel", omit_defaults=True):
    """What state keeps beside the hashes. The names of these fields are the stored format."""

    pages: list[StoredPage] = []
    has_clashes: bool = False
    has_ties: bool = False
    lists_twice: bool = False


class KeyCensus:
    """Each page is compared with the recent keys at once. The log finds the other repeats."""

    def __init__(self, pages: Pages) -> None:
        self.key, self._lists_versions = pages.key, pages.settings.lists_versions
        self._log, self._unlogged = KeyLog(), 0  # records before this run whose keys are lost
        self._young: dict[Hashable, Refetch | None] = {}
        self._old: dict[Hashable, Refetch | None] = {}
        self._young_from = self._old_from = 0  # the number of each generation's first page
        self._heads: set[Hashable] | None = None  # the first half of the first page may be pinned
        self._suspected_heads = set[Hashable]()
        self._previous: tuple[Sequence[Any], list[Hashable]] = (), []
        self._suspects: dict[Refetch, list[_Suspect]] = {}  # by the earlier page
        self._found, self._order, self._changed_overlaps = Evidence(), 0, 0
        self._lists_twice = self._has_overlap = False

    def note(
        self,
        records: Sequence[Any],
        refetch: Refetch | None,
        *,
        by_position: bool = False,
        shifted: bool = False,
    ) -> None:
        """`refetch` is None for a page that cannot be asked for again.

        `by_position` says that the page was asked for by its place in the list. `shifted` says that
        the list is known to have moved, which explains any repeat.
        """
        found, keys = self._found, self._keys(records)
        found.read += len(records)
        found.page_size = max(found.page_size, len(records))
        if not (self.key and records):
            found.distinct += len(records)
            self._order = hash((self._order, digest([records[:1], records[-1:]])))
            return
        self._make_room()
        own: dict[Hashable, Refetch | None] = dict.fromkeys(keys, refetch)
        again = (own.keys() & self._young.keys()) | (own.keys() & self._old.keys())
        found.distinct += len(own) - len(again)
        self._order = hash((self._order, tuple(keys)))
        if len(own) < len(keys):
            self._compare_within(records, keys)
        if self._heads is None:
            self._heads = set(keys[: len(keys) // 2])
        if again and not shifted:  # a suspect is logged a second time, for a later run to find
            heads, others = again & self._heads, again - self._heads
            again -= self._compare_heads(heads, refetch)
            if others:
                again -= self._compare_with_earlier(records, keys, others, by_position=by_position)
        logged = [key for key in own if key not in again] if again else own
        self._log.add(refetch, len(records), hashed(logged), self._old_from)
        self._young.update(own)
        self._previous = records, keys

    def evidence(self) -> Evidence:
        """Call it once, when the reading has ended."""
        found = self._found
        if self._old_from:
            found.distinct = self._log.count_distinct() + self._unlogged
            for (earlier, later), hashes in self._log.far_repeats().items():
                self._suspect(earlier.refetch, _Suspect(hashes, later.refetch))
        self._settle()
        found.length, found.order = found.read, b"%d" % self._order
        # In a list that shifts, an insert can push a record on, and a delete can bring it back.
        found.has_ties |= self._has_overlap and not found.shifted
        found.has_clashes &= not self._lists_versions
        if self._lists_twice or self._lists_versions:
            found.distinct, found.has_ties = found.read, found.has_ties and not self._lists_twice
        return found

    def unseen(self, records: Sequence[Any]) -> list[Any]:
        """The records whose keys this reading, which has ended, did not have. With no key: all."""
        if not self.key:
            return list(records)
        pairs = zip(records, self._keys(records), strict=True)
        return [record for record, key in pairs if not self._has(key)]

    def count_not_in(self, other: "KeyCensus") -> int:
        return self._log.count_not_in(other._log)

    # ---- A list that takes several runs

    def snapshot(self) -> Callable[[bool], StoredKeys]:
        """As `Position.keys`, of the pages so far. Any thread may call the result, later."""
        notes = _Notes([], self._found.has_clashes, self._found.has_ties, self._lists_twice)
        return partial(self._stored, notes, len(self._log.pages))

    def resume(self, start: Position, fetch: Callable[[Any], ApiPage]) -> None:
        found, stored = self._found, start.keys(True)
        with suppress(ValueError):  # there are no notes, or they are damaged
            notes = msgspec.json.decode(stored.notes, type=_Notes)
            self._log.restore(notes.pages, stored.hashes, fetch)
            found.has_clashes, found.has_ties = notes.has_clashes, notes.has_ties
            self._lists_twice = notes.lists_twice
        found.read = found.distinct = start.read or 0
        self._young_from = self._old_from = len(self._log.pages)
        self._unlogged = max(0, found.read - sum(it.records for it in self._log.pages))

    def _stored(self, notes: _Notes, pages: int, all: bool) -> StoredKeys:
        stored, hashes = self._log.stored(pages, MOST_STORED_KEYS if all else 1)
        text = msgspec.json.encode(replace(notes, pages=stored)).decode()
        return StoredKeys(text, hashes) if stored else StoredKeys()

    # ---- Finding repeats

    def _keys(self, records: Sequence[Any]) -> list[Hashable]:
        """A record that lacks its key is unlike any other."""
        return identity.identities(records, self.key, lambda _: uuid4()) if self.key else []

    def _has(self, key: Hashable) -> bool:
        is_recent = key in self._young or key in self._old
        return is_recent or (self._old_from > 0 and hashed([key])[0] in self._log)

    def _make_room(self) -> None:
        if len(self._young) > identity.REMEMBERED:
            self._young, self._old = {}, self._young
            self._young_from, self._old_from = len(self._log.pages), self._young_from

    def _compare_within(self, records: Sequence[Any], keys: list[Hashable]) -> None:
        earliest: dict[Hashable, Any] = {}
        if any(earliest.setdefault(key, it) != it for key, it in zip(keys, records, strict=True)):
            self._found.has_clashes = True
        else:
            self._lists_twice = True

    def _compare_heads(self, keys: set[Hashable], refetch: Refetch | None) -> set[Hashable]:
        """A pinned record may head every page, so each key is a suspect only once."""
        keys -= self._suspected_heads
        self._suspected_heads |= keys
        for earlier, some in self._by_earlier_page(keys).items():
            self._suspect(earlier, _Suspect(set(some), refetch))
        return keys

    def _compare_with_earlier(
        self,
        records: Sequence[Any],
        keys: list[Hashable],
        again: set[Hashable],
        *,
        by_position: bool,
    ) -> set[Hashable]:
        """Gives the suspects that a later run would have to settle."""
        before, before_keys = self._previous
        later = {key: records[at] for at, key in enumerate(keys) if key in again}
        earlier = {key: before[at] for at, key in enumerate(before_keys) if key in again}
        overlaps = _overlap(before_keys, keys, len(again))
        if not overlaps and any(later[key] == record for key, record in earlier.items()):
            self._found.has_ties = True
            return set()
        if overlaps and not by_position:
            self._changed_overlaps += later != earlier
            if later == earlier or self._changed_overlaps > _MOST_OVERLAPS:
                return set()
        for refetch, some in self._by_earlier_page(again).items():
            now, then = ({it: each.get(some[it]) for it in some} for each in (later, earlier))
            self._suspect(refetch, _Suspect(set(some), now, then, overlaps, by_position))
        # A request with an earlier cursor could move a server that keeps the reader's place.
        if by_position:
            self._settle()
        return set() if overlaps or by_position else again

    def _by_earlier_page(self, keys: set[Hashable]) -> dict[Refetch | None, dict[int, Hashable]]:
        """Each of these recent keys by its hash."""
        by_page = defaultdict[Refetch | None, dict[int, Hashable]](dict)
        for key, its_hash in zip(keys, hashed(keys), strict=True):
            by_page[self._young.get(key) or self._old.get(key)][its_hash] = key
        return by_page

    def _suspect(self, earlier: Refetch | None, suspect: _Suspect) -> None:
        if not (earlier and suspect.later):
            self._found.shifted = True
            return
        self._suspects.setdefault(earlier, []).append(suspect)
        if len(self._suspects) > MOST_SUSPECT_PAGES:
            del self._suspects[min(self._suspects, key=self._most_shared)]

    def _most_shared(self, earlier: Refetch) -> int:
        return max(len(it.hashes) for it in self._suspects[earlier])

    # ---- Explaining them

    def _settle(self) -> None:
        found = self._found
        for earlier in sorted(self._suspects, key=self._most_shared, reverse=True):
            if not (found.has_ties or found.has_clashes):
                now = self._by_hash(earlier)
                for suspect in self._suspects[earlier]:
                    if not (found.has_ties or found.has_clashes):
                        self._explain(suspect, earlier, now)
        self._suspects.clear()

    def _explain(self, suspect: _Suspect, refetch: Refetch, now: _ByHash) -> None:
        """`now` is what the earlier page has now."""
        found, later, earlier = self._found, suspect.later or {}, suspect.earlier
        shared, overlaps = suspect.hashes & now.keys(), suspect.overlaps
        if callable(later):
            later, earlier = self._by_hash(later) if shared else {}, now
            shared &= later.keys()
            # Also once all the records between the two have moved on.
            overlaps = _overlap(list(now), list(later), len(now.keys() & later.keys()))
            # A third request rules out a field that differs in each reply, and an edit meanwhile.
            if any(now[it] != later[it] for it in shared):
                now = self._by_hash(refetch)
                shared &= now.keys()
        first = self._log.pages[0].hashes
        if not shared:
            found.shifted = True
        elif any(_differ(now[it], later[it], earlier.get(it)) for it in shared):
            found.has_clashes = True
        elif overlaps:
            self._has_overlap |= suspect.by_position
        elif shared.difference(first[: len(first) // 2]):  # the others may be pinned
            found.has_ties = True

    def _by_hash(self, refetch: Refetch) -> _ByHash:
        records: list[Any] = []
        with suppress(RequestError):
            records = refetch().records
        return dict(zip(hashed(self._keys(records)), records, strict=True))


def _overlap(earlier: Sequence[Hashable], later: Sequence[Hashable], shared: int) -> bool:
    """Whether the keys that two pages share end the earlier page, and begin the later one."""
    return earlier[-shared:] == later[:shared]


def _differ(now: Any, later: Any, before: Any) -> bool:
    """Leaves out the fields in which `now` differs from `before`, such as a signed URL."""
    if not (isinstance(now, dict) and isinstance(later, dict)):
        return False
    lasting = (it for it in now.keys() | later.keys() if now.get(it) == (before or now).get(it))
    return any(now.get(name) != later.get(name) for name in lasting)
