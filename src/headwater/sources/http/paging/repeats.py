"""Records that come again: versions of a record, cycles, ties, and a key that is not unique."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple
from uuid import uuid4

from headwater.errors import RequestError
from headwater.sources.http.digests import digest, hashes, key_values
from headwater.sources.http.paging.evidence import Evidence
from headwater.sources.http.paging.key_archive import KeyArchive
from headwater.sources.http.paging.pages import ApiPage, Pages
from headwater.support.columnar import in_passing, values_of
from headwater.support.values import MISSING

REMEMBERED = 50_000
MOST_EQUAL_PAGES = 5


def known_by(record: Any, key: tuple[str, ...]) -> object:
    """The record's key. A record with no key is identified by its whole content."""
    return key_values(record, key) or record


def identities(records: Sequence[Any], key: tuple[str, ...]) -> list[Hashable]:
    """What `known_by` gives for each record, in a form that a set takes."""
    return _plain_keys(records, key) or [_hashable(it, key, digest) for it in in_passing(records)]


def _plain_keys(records: Sequence[Any], key: tuple[str, ...]) -> list[Hashable] | None:
    """The quick way, for records that all have a plain key."""
    with suppress(TypeError):
        fields = [values_of(records, name) for name in key]
        if fields and all(None not in set(values) for values in fields):
            return list(zip(*fields, strict=True)) if fields[1:] else fields[0]
    return None


def keys_of(records: Sequence[Any], key: tuple[str, ...]) -> set[Hashable]:
    return set(identities(records, key))


def alike(
    one: list[Any], other: list[Any], key: tuple[str, ...], *, in_any_order: bool = False
) -> bool:
    """Whether two pages list the same records."""
    if len(one) != len(other):
        return False
    key = _comparison_key(one, key)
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


def _comparison_key(records: list[Any], key: tuple[str, ...]) -> tuple[str, ...]:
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


class CycleDetector:
    """Notices a list that cycles, as when page numbers wrap or a cursor leads back."""

    def __init__(self, key: tuple[str, ...]) -> None:
        self._key = key
        self._pages: set[bytes] = set()
        self._last = b""
        self._fresh = self._stale = self._equal = 0

    def is_cycling(self, records: list[Any], *, all_seen: bool = False) -> bool:
        """True only after a whole second lap, since a shift can bring back a few pages."""
        key = _comparison_key(records, self._key)
        page = digest([len(records), *(known_by(record, key) for record in some_of(records))])
        stale = all_seen or page in self._pages
        self._pages.add(page)
        self._fresh += not stale
        self._stale = self._stale + 1 if stale else 0
        self._equal, self._last = self._equal + 1 if page == self._last else 1, page
        return self._equal >= MOST_EQUAL_PAGES or self._stale >= MOST_EQUAL_PAGES + self._fresh

    @property
    def has_one_page(self) -> bool:
        return len(self._pages) == 1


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


# ---- Distinct keys
#
# A key that comes on two pages has one of these causes. Asking for the earlier page again tells
# them apart.
#
#     An edit or an insert moved the record      The earlier page no longer has the key
#     The key is not unique                      The earlier page has it, with other values
#     The order has ties, and so loses records   The earlier page has it, with the same values
#
# A repeat is harmless if the record is pinned to the head of the list, if a cursor starts each page
# with the end of the page before, or if the API lists a record once for each match.


Refetch = Callable[[], ApiPage]
_MOST_SUSPECTS = 5  # pages that wait for the end of the reading
_MOST_FAR_REPEATS = 10_000  # keys, by which the pages with the most are found


class _Suspect(NamedTuple):
    """The records of one page whose keys came on one earlier page."""

    refetch: Refetch  # of the earlier page
    refetch_later: Refetch | None
    later: dict[Hashable, Any]
    earlier: dict[Hashable, Any]  # as they first came, if that was on the page just before
    overlaps: bool  # they end the earlier page, and begin the later one
    by_position: bool


class KeyCensus:
    """The keys of one reading.

    Each page is compared with the first generation of keys and the latest two. The generations
    between go to an archive, which is searched for repeats once, when the reading has ended.
    """

    def __init__(self, pages: Pages) -> None:
        self.key, self._lists_versions = pages.key, pages.settings.lists_versions
        self._generations: list[dict[Hashable, Refetch | None]] = [{}]
        self._archive: KeyArchive[Refetch | None] | None = None
        self._pinned: set[Hashable] | None = None
        self._previous: tuple[Sequence[Any], list[Hashable]] = (), []
        self._suspects: list[_Suspect] = []
        self._found, self._order = Evidence(), 0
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
        own: dict[Hashable, Refetch | None] = dict.fromkeys(keys, refetch)
        again = set[Hashable]().union(*(own.keys() & it.keys() for it in self._generations))
        found.distinct += len(own) - len(again)
        self._order = hash((self._order, tuple(keys)))
        if len(own) < len(keys):
            self._compare_within(records, keys)
        if self._pinned is None:
            self._pinned = set(keys[: len(keys) // 2])
        if not shifted and (again := again - self._pinned):
            self._compare_with_earlier(records, keys, again, refetch, by_position=by_position)
        self._remember(own)
        self._previous = records, keys

    def evidence(self) -> Evidence:
        self._settle()
        if self._archive:
            self._search_archive()
        found = self._found
        found.length, found.order = found.read, b"%d" % self._order
        # In a list that shifts, an insert can push a record on, and a delete can bring it back.
        found.has_ties |= self._has_overlap and not found.shifted
        found.has_clashes &= not self._lists_versions
        if self._lists_twice or self._lists_versions:
            found.distinct, found.has_ties = found.read, found.has_ties and not self._lists_twice
        return found

    @property
    def latest_keys(self) -> list[Hashable]:
        """Those of the latest page that had records."""
        return self._previous[1]

    @property
    def has_clashes(self) -> bool:
        return self._found.has_clashes

    def repeats(self) -> tuple[int, bool]:
        """How many keys have come again so far, and whether a tie was among them."""
        found = self._found
        if self._lists_twice:
            return 0, False
        return found.read - found.distinct if not self._lists_versions else 0, found.has_ties

    def unsettled(self) -> list[tuple[int, Refetch, Refetch | None]]:
        """The repeats that wait for the end of the reading: how many keys, and their two pages."""
        return [(len(it.later), it.refetch, it.refetch_later) for it in self._suspects]

    def unseen(self, records: Sequence[Any]) -> list[Any]:
        """The records whose keys this reading, which has ended, did not have. With no key: all."""
        if not self.key:
            return list(records)
        pairs = zip(records, self._keys(records), strict=True)
        return [record for record, key in pairs if not self._has(key)]

    def count_not_in(self, other: "KeyCensus") -> int:
        if self._archive or other._archive:
            return self._archived().count_not_in(other._archived())
        return sum(not other._has(key) for keys in self._generations for key in keys)

    def _has(self, key: Hashable) -> bool:
        return key in self._archive if self._archive else any(key in it for it in self._generations)

    def _archived(self) -> KeyArchive[Refetch | None]:
        """All keys, once the reading has ended."""
        archive = self._open_archive()
        for keys in self._generations[1:]:
            archive.add(keys)
        self._generations = []
        return archive

    def _open_archive(self) -> KeyArchive[Refetch | None]:
        if not self._archive:
            self._archive = KeyArchive()
            self._archive.add(self._generations[0])
        return self._archive

    def _search_archive(self) -> None:
        found, archive, pinned = self._found, self._archived(), self._pinned or ()
        found.distinct, repeats = archive.count(), islice(archive.far_repeats(), _MOST_FAR_REPEATS)
        for (earlier, later), _ in Counter(repeats).most_common(_MOST_SUSPECTS):
            if found.has_ties or found.has_clashes:
                return
            same_values = self.compare_again(earlier, later, pinned) if earlier and later else None
            found.shifted |= same_values is None
            found.has_ties |= bool(same_values)

    def compare_again(
        self, earlier: Refetch, later: Refetch, ignoring: Iterable[Hashable] = ()
    ) -> bool | None:
        """Asks for both pages, and notes a clash. Says whether the keys that both have come with
        the same values, or None if they share no key now.

        A third request rules out a field that differs in each reply, and an edit meanwhile.
        """
        before = self._by_key(earlier)
        others = self._by_key(later) if before else {}
        shared = (before.keys() & others.keys()).difference(ignoring)
        if all(before[it] == others[it] for it in shared):
            return True if shared else None
        now = self._by_key(earlier)
        if not (shared := shared & now.keys()):
            return None
        clashes = any(_differ(now[it], others[it], before[it]) for it in shared)
        self._found.has_clashes |= clashes
        return not clashes

    def _by_key(self, refetch: Refetch) -> dict[Hashable, Any]:
        records: list[Any] = []
        with suppress(RequestError):
            records = refetch().records
        return dict(zip(self._keys(records), records, strict=True))

    def _remember(self, own: dict[Hashable, Refetch | None]) -> None:
        """The first generation stays, since IDs may start again for each account or project."""
        generations = self._generations
        if len(generations[-1]) > REMEMBERED:
            if len(generations) > 2:
                self._open_archive().add(generations[1])
            generations[1:] = [*generations[1:][-1:], {}]
        generations[-1].update(own)

    def _keys(self, records: Sequence[Any]) -> list[Hashable]:
        if not self.key:
            return []
        # A record that lacks its key is unlike any other.
        plain = _plain_keys(records, self.key)
        return plain or [_hashable(record, self.key, lambda _: uuid4()) for record in records]

    def _compare_within(self, records: Sequence[Any], keys: list[Hashable]) -> None:
        earliest: dict[Hashable, Any] = {}
        if any(earliest.setdefault(key, it) != it for key, it in zip(keys, records, strict=True)):
            self._found.has_clashes = True
        else:
            self._lists_twice = True

    def _compare_with_earlier(
        self,
        records: Sequence[Any],
        keys: list[Hashable],
        again: set[Hashable],
        own: Refetch | None,
        *,
        by_position: bool,
    ) -> None:
        before, before_keys = self._previous
        later = {key: records[at] for at, key in enumerate(keys) if key in again}
        earlier = {key: before[at] for at, key in enumerate(before_keys) if key in again}
        overlaps = keys[: len(again)] == before_keys[-len(again) :]
        if overlaps and not by_position and later == earlier:
            return
        if not overlaps and any(later[key] == record for key, record in earlier.items()):
            self._found.has_ties = True
            return
        first = next(iter(later))
        refetch = next(it[first] for it in reversed(self._generations) if first in it)
        if not refetch:
            self._found.shifted = True
            return
        self._suspects.append(_Suspect(refetch, own, later, earlier, overlaps, by_position))
        # A request with an earlier cursor could move a server that keeps the reader's place.
        if by_position:
            self._settle()
        self._suspects.sort(key=lambda it: -len(it.later))
        del self._suspects[_MOST_SUSPECTS:]

    def _settle(self) -> None:
        found = self._found
        while self._suspects and not (found.has_ties or found.has_clashes):
            suspect = self._suspects.pop(0)
            pairs = self._by_key(suspect.refetch).items()
            now = {key: record for key, record in pairs if key in suspect.later}
            if not now:
                found.shifted = True
            elif any(
                _differ(it, suspect.later[k], suspect.earlier.get(k)) for k, it in now.items()
            ):
                found.has_clashes = True
            elif not suspect.overlaps:
                found.has_ties = True
            else:
                self._has_overlap |= suspect.by_position


def _hashable(record: Any, key: tuple[str, ...], keyless: Callable[[Any], Hashable]) -> Hashable:
    """As the quick way spells a key. `keyless` is for a record that lacks its key."""
    if (values := key_values(record, key)) is None:
        return keyless(record)
    if any(isinstance(it, dict | list) for it in values):
        return digest(values)
    return tuple(values) if values[1:] else values[0]


def _differ(now: Any, later: Any, before: Any) -> bool:
    """Leaves out the fields in which `now` differs from `before`, such as a signed URL."""
    if not (isinstance(now, dict) and isinstance(later, dict)):
        return False
    lasting = (it for it in now.keys() | later.keys() if now.get(it) == (before or now).get(it))
    return any(now.get(name) != later.get(name) for name in lasting)
