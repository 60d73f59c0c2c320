"""The routes that search for issues and fetch them."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from functools import partial
from zlib import crc32

from headwater.demo.jira import jql
from headwater.demo.jira.call import JiraCall
from headwater.demo.jira.fields import NOT_NAVIGABLE
from headwater.demo.jira.index import Hits
from headwater.demo.jira.model import Issue, Refusal
from headwater.demo.jira.richtext import Json
from headwater.demo.jira.shapes import listing
from headwater.support.values import to_json

_TOKEN_LIFE = 7 * 86_400


def cloud_search(call: JiraCall) -> Json:
    jira = call.jira
    if "startAt" in (call.request.json or {}):
        raise Refusal("Invalid request payload: startAt is not known here.")
    call.require_type("expand", str)
    call.require_type("fields", list)
    offset, hits = _offset(call), _hits(call, sort=True)
    asked = set(call.names("fields")) or {"id"}
    bare = asked <= {"id", "key"} and not call.names("expand")
    size = min(call.number("maxResults", 50), jira.id_page_cap if bare else jira.page_cap)
    if not size:
        raise Refusal("maxResults must be at least 1.")
    end = hits.total if jira.truncate_at is None else min(hits.total, jira.truncate_at)
    rows = hits.page(offset, max(0, min(size, end - offset)))
    if bare and "key" not in asked:
        issues = [{"id": str(row.id)} for row in rows]
    else:
        issues = _render(call, _shown(call, rows), "id")
    page = {"issues": issues, "isLast": offset + size >= end}
    if not page["isLast"]:
        page["nextPageToken"] = _token(call, offset + size)
    if end < hits.total:
        page["warnings"] = [{"type": "RESULT_LIMIT", "message": "The results were truncated."}]
    return page


def old_cloud_search(call: JiraCall) -> Json:
    raise Refusal("This API has been removed. Use /rest/api/3/search/jql.", 410)


def approximate_count(call: JiraCall) -> Json:
    total = _hits(call, sort=False).total
    return {"count": 0 if call.anonymous else max(0, total + call.jira.count_error)}


def data_center_search(call: JiraCall) -> Json:
    call.require_type("fields", list)
    start, size = call.number("startAt", 0), min(call.number("maxResults", 50), call.jira.page_cap)
    hits = _hits(call, sort=size > 0)
    rows, window = hits.page(start, size), call.jira.result_window
    if window is not None and size and start + size > window:
        if not call.jira.window_is_silent:
            raise Refusal("Internal server error", 500)
        rows = rows[: max(0, window - start)]
    issues = _render(call, _shown(call, rows), "*navigable")
    page = listing("issues", issues, hits.total, start) | {"maxResults": size}
    return page | ({"maxResultWindow": window} if call.jira.reports_window else {})


def bulk_fetch(call: JiraCall) -> Json | bytes:
    jira = call.jira
    for name in ("issueIdsOrKeys", "fields", "expand"):
        call.require_type(name, list)
    fields, catalogue = call.names("fields"), call.shapes.catalogue()
    lists = {id for id, field in catalogue.items() if field.type in ("array", "comments-page")}
    light = 0 < len(fields) <= 100 and not any(f[:1] in "*-" or f in lists for f in fields)
    issues = _named(call, 1000 if light and not call.names("expand") else 100)
    failed = jira.flaky & {issue.id for issue in issues}
    jira.flaky -= failed
    body = {
        "issues": _render(call, [i for i in issues if i.id not in failed], "*navigable"),
        "issueErrors": [{"id": str(id), "errorMessage": "Try again."} for id in sorted(failed)],
    }
    if jira.broken_above is not None and len(issues) > jira.broken_above:
        return to_json(body)[:-20]
    return body


def bulk_changelog(call: JiraCall) -> Json:
    offset, size = _offset(call), call.size(1000, 10_000)
    fields = set(call.names("fieldIds"))
    issues = _named(call, 1000)
    _fail(call, issues, ["changelog"])
    entries = [
        (issue.id, change._replace(items=items))
        for issue in issues
        for change in issue.changes
        if (items := tuple(i for i in change.items if not fields or i.field_id in fields))
    ]
    # Oldest first across all the issues, so one issue's history is spread over the pages.
    entries.sort(key=lambda entry: entry[1].created)
    logs: dict[int, list[Json]] = {}
    for id, change in entries[offset : offset + size]:
        created = change.created // (1000 if call.jira.changelog_in_seconds else 1)
        logs.setdefault(id, []).append(call.shapes.change(change) | {"created": created})
    page: Json = {
        "issueChangeLogs": [{"issueId": str(id), "changeHistories": logs[id]} for id in logs]
    }
    if offset + size < len(entries):
        page["nextPageToken"] = _token(call, offset + size)
    return page


def issue(call: JiraCall) -> Json:
    found = _subject(call)
    [shape] = _render(call, [found], "*all")
    if call.jira.exact_updated and "updated" in shape.get("fields", ()):
        shape["fields"]["updated"] = call.shapes.time(found.updated + found.millis)
    return shape


def comments(call: JiraCall) -> Json:
    issue = _subject(call)
    _fail(call, [issue], ["comment"])
    step = -1 if call.asked.get("orderBy") == "-created" else 1
    shape = partial(call.shapes.comment, issue, properties="properties" in call.names("expand"))
    return call.page("comments", call.shapes.allowed(issue.comments)[::step], shape, 100)


def worklogs(call: JiraCall) -> Json:
    issue = _subject(call)
    if not call.jira.time_tracking:
        raise Refusal("Time tracking is disabled.", 404)
    _fail(call, [issue], ["worklog"])
    shape, allowed = partial(call.shapes.worklog, issue), call.shapes.allowed(issue.worklogs)
    if call.jira.cloud:
        return call.page("worklogs", allowed, shape, 5000)
    return listing("worklogs", [shape(each) for each in allowed], len(allowed))


def worklogs_by_id(call: JiraCall) -> list[Json]:
    ids, site = {int(id) for id in call.request.json["ids"]}, call.jira.site
    issues = [] if call.anonymous else filter(site.shows, site.issues.values())
    return [
        call.shapes.worklog(it, each) for it in issues for each in it.worklogs if each.id in ids
    ]


def parse_jql(call: JiraCall) -> Json:
    def errors(query: str) -> list[str]:
        try:
            return jql.parse(query, call.jira.site).unknown
        except Refusal as refusal:
            return [str(refusal)]

    return {"queries": [{"query": it, "errors": errors(it)} for it in call.request.json["queries"]]}


def changelog(call: JiraCall) -> Json:
    issue = _subject(call)
    _fail(call, [issue], ["changelog"])
    return call.page("values", issue.changes, call.shapes.change, 100)


def _fail(call: JiraCall, issues: Sequence[Issue], fields: Sequence[str]) -> None:
    """One issue that cannot be shown fails the whole reply, which does not name it."""
    if call.jira.failing and any(call.jira.failing.get(issue.id) in fields for issue in issues):
        raise Refusal("Internal server error", 500)


def _subject(call: JiraCall) -> Issue:
    if call.anonymous or not (issue := call.jira.site.find(call.subject)):
        exists = call.subject.isdecimal() and int(call.subject) in call.jira.site.issues
        if exists and not call.jira.cloud:
            raise Refusal("You may not see this issue.", 403)
        raise Refusal("The issue does not exist, or you may not see it.", 404)
    return issue


def _named(call: JiraCall, most: int) -> list[Issue]:
    """Leaves out, without a word, the issues that are deleted or hidden."""
    names = call.names("issueIdsOrKeys")
    if not 0 < len(names) <= most:
        raise Refusal(f"issueIdsOrKeys must name between 1 and {most} issues.")
    found = set() if call.anonymous else {call.jira.site.find(name) for name in names}
    return sorted(filter(None, found), key=lambda issue: issue.id)


def _hits(call: JiraCall, sort: bool) -> Hits:
    jira, site = call.jira, call.jira.site
    where, order, unknown = jql.parse(str(call.asked.get("jql", "")), site)
    if jira.cloud and not where.parts:
        raise Refusal("Unbounded JQL queries are not allowed here. Add a restriction.")
    lenient = str(call.asked.get("validateQuery")).lower() == "false" and jira.may_skip_validation
    if unknown and not (jira.cloud or lenient):
        raise Refusal(unknown[0])
    if all(field != "id" for field, _ in order):
        # Each Data Center node settles ties its own way, and they take turns.
        jira.node = not jira.node
        order += (("id", jira.cloud or jira.node),)
    projects = frozenset(() if call.anonymous else (p.id for p in site.visible_projects()))
    return site.index.search(where, order if sort else (), projects)


def _shown(call: JiraCall, rows: list[Issue]) -> list[Issue]:
    """The index picks the issues, but their values are read afresh where they still exist."""
    if call.jira.stale_search:
        return rows
    site = call.jira.site
    current = (site.issues.get(row.id, row) for row in rows)
    return [r if c.project in site.hidden else c for r, c in zip(rows, current, strict=True)]


def _render(call: JiraCall, issues: Sequence[Issue], default: str) -> list[Json]:
    asked = set(call.names("fields"))
    if all(name.startswith("-") for name in asked):
        asked.add(default)
    fields = [
        id
        for id in call.shapes.catalogue()
        if f"-{id}" not in asked
        and (id in asked or "*all" in asked or ("*navigable" in asked and id not in NOT_NAVIGABLE))
    ]
    _fail(call, issues, fields + call.names("expand"))
    if "summary" in fields:
        call.jira.fetched.update(issue.id for issue in issues)
    return call.shapes.issues(issues, fields, "changelog" in call.names("expand"))


def _seal(call: JiraCall) -> str:
    query = to_json([call.asked.get("jql"), call.asked.get("issueIdsOrKeys")])
    return f"{call.jira.token_epoch}.{crc32(query)}"


def _token(call: JiraCall, offset: int) -> str:
    """It looks opaque, but its position is only a row offset."""
    return urlsafe_b64encode(f"{offset} {int(call.jira.clock())} {_seal(call)}".encode()).decode()


def _offset(call: JiraCall) -> int:
    if "nextPageToken" not in call.asked:
        return 0
    match urlsafe_b64decode(str(call.asked["nextPageToken"] or "")).decode().split():
        case [offset, made, seal] if seal == _seal(call):
            if call.jira.clock() - int(made) < _TOKEN_LIFE:
                return int(offset)
    raise Refusal("The page token is invalid or has expired.")
