"""What pages show about a list: repeated records, cycles, changed versions and false ends.

Both kinds of paging use these checks.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from msgspec.structs import replace

from headwater.errors import BrokenReply, RequestError
from headwater.net.paging_hints import Sign, SignKind, Signs, as_yaml, meaning, plain
from headwater.sources.http.digests import digest, key_values
from headwater.sources.http.paging.pages import ApiPage, Pages
from headwater.sources.http.settings.paging import CursorPaging, Paging, PositionPaging
from headwater.support.values import MISSING, dig

REMEMBERED = 50_000
MOST_EQUAL_PAGES = 5
UNSTABLE = "records came twice, so the list has no stable order"


def known_by(record: Any, key: tuple[str, ...]) -> object:
    """The record's key. A record with no key is identified by its whole content."""
    return key_values(record, key) or record


def keys_of(records: Iterable[Any], key: tuple[str, ...]) -> set[bytes]:
    return {digest(known_by(record, key)) for record in records}


def alike(one: list[Any], other: list[Any], key: tuple[str, ...]) -> bool:
    """Whether two pages list the same records."""
    if len(one) != len(other):
        return False
    key = _comparison_key(one, key)
    return all(known_by(a, key) == known_by(b, key) for a, b in zip(one, other, strict=True))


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


class RepeatedRecords:
    """Keyed records that come again, unchanged, on a later page.

    A sort with ties repeats some records and leaves others out, in the same way each time. Repeats
    can also be harmless: an API may pin records to the head of its list, or list a record once for
    each match.
    """

    def __init__(self) -> None:
        self.count = 0
        self._head: set[bytes] | None = None
        self.has_duplicates_in_a_page = False

    def note(self, versions: list[bytes], again: list[bytes]) -> list[bytes]:
        """`again` are the page's records that came before. Returns those that are not pinned."""
        if self._head is None:
            self._head = set(versions[: len(versions) // 2])
        self.has_duplicates_in_a_page |= len(set(versions)) < len(versions)
        self.count += len(again)
        return [version for version in again if version not in self._head]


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
        some = records[:: max(1, len(records) // 8)] + records[-1:]
        page = digest([len(records), *(known_by(record, key) for record in some)])
        stale = all_seen or page in self._pages
        self._pages.add(page)
        self._fresh += not stale
        self._stale = self._stale + 1 if stale else 0
        self._equal, self._last = self._equal + 1 if page == self._last else 1, page
        return self._equal >= MOST_EQUAL_PAGES or self._stale >= MOST_EQUAL_PAGES + self._fresh


def ignored_parameter(pages: Pages, page: ApiPage, param: str) -> BrokenReply:
    """For a second page that equals the first. No setting may turn that into the list's end."""
    advice = "Check its name against the API's documentation."
    if pages.method != "GET" and not pages.is_in_body(param):
        advice += " If the API takes it in the request's body, add `in: body` to `pagination`."
    return BrokenReply(
        f"Paging makes no progress at {page.reply.request}: the second page equals the first, so "
        f"the API probably ignores the parameter `{param}`. {advice}"
    )


def stuck(page: ApiPage, why: str) -> BrokenReply:
    return BrokenReply(
        f"Paging makes no progress at {page.reply.request}: {why}. Check `pagination` against "
        "the API's documentation. If this is how its lists end, add `endOn: nothingNew`."
    )


# ---- Versions of a record


class RecordVersions:
    """Digests records, leaving out the fields that differ in each reply.

    Pages cannot be joined by key alone, since an edit may have moved a record to the very place
    where its key is expected.
    """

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
        """Compares two replies for one page, and ignores a field from now on if it differs in at
        least `in_records` records. Learns nothing if any record has moved."""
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


# ---- False ends: pages that seem to be the last, and are not


def refuse_false_end(
    pages: Pages, page: ApiPage, before: ApiPage | None, *, said_more: bool
) -> None:
    """`said_more` is true if `hasMoreField` or `doneField` promised more on the page before."""
    request = page.reply.request
    if not page.records and pages.went_without_credentials(page):
        raise BrokenReply(
            f"{request} came back empty. It is on another origin, which gets no credentials, so "
            "that need not be the end. If it is the same API behind a proxy, add "
            "`keepOrigin: true` to `pagination: {type: link}`. Or make it the endpoint's `url`."
        )
    if page.has_more is not None:
        return
    if page.reply.status == 204 and (said_more or (before and pages.signs(before).has_more)):
        raise BrokenReply(
            f"{request} answered 204 after a page that said there is more. If this is how the "
            "API ends its lists, add `endOn: 204` to `pagination`."
        )
    if said_more and isinstance(pages.paging, Paging):
        raise BrokenReply(
            f"{request} lacks {pages.paging.has_more_field or pages.paging.done_field}, after a "
            "page that said there is more. If the API leaves it out of a last page, take it out "
            f"of `pagination`. The reply: {page.reply.excerpt()}"
        )


def refuse_only_page(pages: Pages, page: ApiPage) -> None:
    """If the first page does not say whether there is a second, tries to fetch a second."""
    signs, paging, count = pages.signs(page), pages.paging, len(page.records)
    if not count or signs.has_more is not None:
        return
    if cursor := signs.first(SignKind.CURSOR):  # it may be the next page's, or the next poll's
        sign = replace(cursor, kind=SignKind.TOKEN)
        param = paging.param if isinstance(paging, CursorPaging) else None
        if _brings_others(pages, page, {param or signs.pagination(sign)["param"]: sign.value}):
            raise more_pages(pages, page, sign, count)
    if (
        pages.settings.pagination
        or signs.first(SignKind.TOTAL)
        or not _is_full(pages, signs, count)
    ):
        return
    for better, position in signs.next_positions(count):
        # If the same request brings other records too, the guess has proved nothing.
        guess = {better["param"]: position}
        if _brings_others(pages, page, guess) and not _brings_others(pages, page, {}):
            why = f"it is full, and {better['param']}={position} brings other records"
            raise _seems_to_end(pages, page, why, better, count)


def more_pages(pages: Pages, page: ApiPage, sign: Sign, read: int | None) -> BrokenReply:
    """Says which `pagination` would read on."""
    paging, better = pages.settings.pagination, pages.signs(page).pagination(sign)
    if isinstance(paging, CursorPaging | PositionPaging) and paging.type == better["type"]:
        better["param"] = paging.param
    elif dig(pages.settings.body, variable := f"variables.{better.get('param')}") is not MISSING:
        better["param"] = variable  # of a GraphQL query
    return _seems_to_end(pages, page, str(sign), better, read)


def _is_full(pages: Pages, signs: Signs, count: int) -> bool:
    """Whether `count` is the page size in the reply or the query. A size of 1 does not count,
    since it usually asks for just the latest record."""
    said = [(sign.kind, sign.value) for sign in signs.all]
    asked = [meaning(plain(name), value) for name, value in pages.settings.query.items()]
    return count > 1 and (SignKind.SIZE, count) in [*said, *asked]


def _brings_others(pages: Pages, first: ApiPage, position: dict[str, Any]) -> bool:
    try:
        records = pages.without_retries().fetch(position).records
    except RequestError:
        return False
    return bool(records) and not keys_of(first.records, pages.key) & keys_of(records, pages.key)


def _seems_to_end(
    pages: Pages, page: ApiPage, why: str, better: dict[str, Any], read: int | None
) -> BrokenReply:
    advice = "If this one page is all, set `pagination: {type: none}`."
    if pages.settings.pagination:
        advice = "If the API says so on every page, add `endOn: nothingNew` instead."
    elif "param" in better:
        advice = f"Check `param` against the API's documentation. {advice}"
    after = "" if read is None else f" after {read:,} record{'s' * (read != 1)}"
    return BrokenReply(
        f"{page.reply.request} seems to end the list{after}, but {why}. The rest would be missed. "
        f"To read on, set `pagination: {as_yaml(better)}`. {advice}"
    )
