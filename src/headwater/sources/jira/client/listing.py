"""Lists issues through a search whose pages are no snapshot, without skipping any."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from pyroaring import BitMap64

from headwater.errors import BrokenReply, RequestError
from headwater.sources.jira.client import jql
from headwater.sources.jira.client.api import JiraApi, SearchPage
from headwater.sources.jira.client.jql import JqlQuery
from headwater.sources.jira.client.values import (
    Json,
    expected_shape,
    floor_second,
    millis_or_none,
    part,
)

READINGS = 6
_PAGE = 5000  # Jira lowers it to what it allows
_NAMED_AT_ONCE = 500
_BY_AGE = " ORDER BY created ASC, key ASC"
_BY_KEY = " ORDER BY key ASC"
_VERSION_FIELDS = ["updated", "project"]


class IssueVersion(NamedTuple):
    """A row of a search. One can lack its project or its time."""

    id: int
    key: str | None
    project: int | None
    updated: int | None


class ListedIds(NamedTuple):
    ids: BitMap64  # all that match, and perhaps a few that did while they were listed
    sure: bool  # False: an issue that left meanwhile may have hidden another


def ids(
    api: JiraApi,
    query: JqlQuery,
    *,
    once: bool = False,
    seen: Callable[[list[Json]], None] = lambda issues: None,
) -> ListedIds:
    """With `once`, no page is read twice just to be sure. `seen` is shown each page."""
    listed, pages = BitMap64(), 0
    for issues in _all(api, query, ["id"], once=once and api.cloud):
        listed |= _ids(issues)
        pages += 1
        seen(issues)
    return ListedIds(listed, pages == 1 or not (once and api.cloud))


def among(api: JiraApi, query: JqlQuery, candidates: Iterable[int]) -> BitMap64:
    """Those of these issues that the index gives for the query. They must all exist."""
    found, left = BitMap64(), iter(candidates)
    while some := list(islice(left, _NAMED_AT_ONCE)):
        found |= ids(api, query.narrowed(f"id in ({jql.listed(some)})")).ids
    return found


def versions(api: JiraApi, query: JqlQuery) -> Iterator[IssueVersion]:
    """As `ids`, with each issue's project, and in far shorter pages."""
    for issues in _all(api, query, _VERSION_FIELDS):
        yield from _versions(issues)


def changes(api: JiraApi, query: JqlQuery, start: int) -> Iterator[IssueVersion]:
    """Each issue updated since `start`, at least once.

    Each page is asked for anew from the last `updated`, so an edit meanwhile shifts nothing. But
    pages are sorted by the index, and may show fresher values. So the row that gave the next start
    must turn up there; if it does not, the span between is listed whole.
    """
    previous, anchor = start, None
    while True:
        by_update = between(query, start).jql + " ORDER BY updated ASC, key ASC"
        page = api.search(by_update, _VERSION_FIELDS, _PAGE)
        rows = _versions(page.issues)
        if anchor and anchor not in rows:
            yield from versions(api, between(query, previous, start))
        yield from rows
        if page.following is None:
            return
        if not (dated := [row for row in rows if row.updated is not None]):
            yield from versions(api, between(query, start))  # Cloud may send an empty page
            return
        # The earliest of the last few is the least likely to be ahead of the index.
        previous, anchor = start, min(dated[-3:], key=lambda row: row.updated or 0)
        if (second := floor_second(anchor.updated or 0)) > start:
            start = second
        else:  # a whole page within one second
            start, anchor = start + 1000, None
            yield from versions(api, between(query, previous, start))


def between(query: JqlQuery, start: int, end: int | None = None) -> JqlQuery:
    return query.narrowed(f"updated >= {start}" + (f" AND updated < {end}" if end else ""))


def _versions(issues: list[Json]) -> list[IssueVersion]:
    def version(issue: Json) -> IssueVersion:
        fields = issue.get("fields") or {}
        project, updated = part(fields, "project", "id"), millis_or_none(fields.get("updated"))
        return IssueVersion(int(issue["id"]), issue.get("key"), project and int(project), updated)

    with expected_shape("search result"):
        return list(map(version, issues))


def _ids(issues: list[Json]) -> BitMap64:
    with expected_shape("search result"):
        return BitMap64(int(issue["id"]) for issue in issues)


def _all(
    api: JiraApi, query: JqlQuery, fields: list[str], once: bool = False
) -> Iterator[list[Json]]:
    if api.cloud or not (yield from _by_key(api, query, fields)):
        yield from _by_position(api, query.jql + _BY_AGE, fields, once)


def _by_key(api: JiraApi, query: JqlQuery, fields: list[str]) -> Generator[list[Json], None, bool]:
    """Data Center refuses to page past 10,000 results, and an import can give them all one time.
    So each page is asked for anew, from a key of the last. Keys compare within one project.

    Gives False if Jira's answers did not bear that out.
    """
    first = page = api.search(query.jql + _BY_KEY, fields, _PAGE)
    if page.following is not None and len(query.projects) > 1:
        for half in query.halves():
            yield from _all(api, half, fields)
        return True
    listed = BitMap64()
    while True:
        listed |= _ids(page.issues)
        yield page.issues
        if page.following is None:
            return len(listed) >= 0.9 * first.total  # a few may have left meanwhile
        if not (following := _overlapping(api, query, fields, page, listed)):
            return False
        page = following


def _overlapping(
    api: JiraApi, query: JqlQuery, fields: list[str], page: SearchPage, listed: BitMap64
) -> SearchPage | None:
    """The next page. It begins with an issue of this one, which shows that none lies between."""
    for back in (back for back in (1, 2, 4, 16, 64) if back < len(page.issues)):
        anchor = page.issues[-back]
        onward = query.narrowed(f"key >= {jql.text(str(anchor.get('key')))}")
        try:
            following = api.search(onward.jql + _BY_KEY, fields, _PAGE)
        except RequestError as error:
            if error.status != 400:  # that issue has been deleted
                raise
            continue
        if _ids(following.issues[:1]) == _ids([anchor]):
            stuck = following.following is not None and _ids(following.issues) <= listed
            return None if stuck else following
    return None


def _by_position(api: JiraApi, jql: str, fields: list[str], once: bool) -> Iterator[list[Json]]:
    """Follows tokens or offsets. A delete between two pages hides an issue from that reading, so a
    list of several pages is read until a reading finds nothing that the earlier ones skipped."""
    known = None
    for _ in range(READINGS):
        listed, visited = BitMap64(), set[object]()
        position = None
        while True:
            try:
                page = api.search(jql, fields, _PAGE, position)
            except RequestError as error:
                if error.status != 400 or position is None:
                    raise
                break  # the token has expired
            listed |= _ids(page.issues)
            yield page.issues
            if page.following is None:
                steady = known is not None and not _was_skipped(listed, known)
                if position is None or steady or once:
                    return
                known = listed | (known or BitMap64())
                break
            if page.following in visited:
                raise BrokenReply("Paging through Jira's search makes no progress.")
            visited.add(position := page.following)
    if known is None:
        raise BrokenReply(f"Jira refused its own page token in each of {READINGS} readings.")


def _was_skipped(listed: BitMap64, known: BitMap64) -> bool:
    """An issue created since the last reading is no sign that it skipped any."""
    added = listed - known
    return bool(added) and (not known or added.min() < known.max())
