"""Which function makes each table's rows from an issue."""

from collections.abc import Callable, Mapping

from headwater.contracts import Record
from headwater.sources.jira.client.values import Json, is_user, part, user_id
from headwater.sources.jira.tables import history, issue_rows, slas, sprints
from headwater.sources.jira.tables.fields import SiteContext, WholeIssue, sprints_of
from headwater.sources.jira.tables.issue_rows import far_end, parent_of
from headwater.sources.jira.tables.mentions import ABSENT, ONLY_ITS_ID, Mentions, digest

Shape = Callable[[WholeIssue, SiteContext], list[Record] | None]
"""None: what the rows are made from is not at hand, so the table keeps those that it has."""


def _from(
    source: Callable[[WholeIssue], list[Json] | None],
    rows: Callable[[WholeIssue, list[Json]], list[Record]],
) -> Shape:
    return lambda issue, _: None if (found := source(issue)) is None else rows(issue, found)


def _with_history(rows: Shape) -> Shape:
    return lambda issue, site: None if issue.histories is None else rows(issue, site)


SHAPES: Mapping[str, Mapping[str, Shape]] = {
    "cdm": {
        "issues": issue_rows.flat_issue,
        "comments": _from(lambda it: it.comments, issue_rows.comments),
        "worklogs": _from(lambda it: it.worklogs, issue_rows.worklogs),
        "changelog": _from(lambda it: it.histories, issue_rows.changelog),
        "links": _from(lambda it: it.fields.get("issuelinks"), issue_rows.links),
        "sprint_issues": _with_history(sprints.sprint_issues),
        "field_history": _with_history(history.field_history),
        "slas": slas.rows,
        "attachments": _from(lambda it: it.attachments, issue_rows.attachments),
    },
    "raw": {
        "issues": issue_rows.raw_issue,
        "comments": _from(lambda it: it.comments, issue_rows.raw_children),
        "worklogs": _from(lambda it: it.worklogs, issue_rows.raw_children),
        "changelog": _from(lambda it: it.histories, issue_rows.raw_children),
        "links": _from(lambda it: it.fields.get("issuelinks"), issue_rows.raw_links),
        "attachments": _from(lambda it: it.attachments, issue_rows.raw_children),
    },
}


# ---- Finds the mentions that an issue's rows make.


_ONE = {"status": "statuses", "issuetype": "types", "priority": "priorities"}
_ONE |= {"resolution": "resolutions"}
_MANY = {"components": "components", "fixVersions": "versions", "versions": "versions"}


def in_fields(issue: WholeIssue, site: SiteContext) -> Mentions:
    fields, found = issue.fields, Mentions()
    for name, kind in _ONE.items():
        if (thing := fields.get(name)) and "id" in thing:
            found[f"{kind}:{thing['id']}"] = digest(kind, thing)
    for name, kind in _MANY.items():
        things = (it for it in fields.get(name) or () if "id" in it)
        found |= {f"{kind}:{it['id']}": digest(kind, it) for it in things}
    for value in filter(None, fields.values()):
        for it in value if type(value) is list else (value,):
            if type(it) is dict and is_user(it) and (id := user_id(it)):
                found[f"users:{id}"] = digest("users", it)
    found |= _of_sprints(fields, site)
    parent, key = parent_of(fields, site)
    return found | ({f"issues:{parent}": digest("issues", {"key": key})} if parent else {})


def of_shared_sprints(issue: WholeIssue, site: SiteContext) -> Mentions | None:
    """Where no names are followed, a sub-task must still follow its parent from sprint to sprint.

    None for an issue that is neither.
    """
    fields, sprint = issue.fields, site.fields.sprint
    parent = fields.get("parent") if part(fields, "issuetype", "subtask") else None
    if not (sprint and sprint.id in fields and (parent or fields.get("subtasks"))):
        return None
    named = {f"issues:{parent['id']}": digest("issues", parent)} if parent else {}
    return _of_sprints(fields, site) | named


def _of_sprints(fields: Json, site: SiteContext) -> Mentions:
    shown = sprints_of(fields, site.fields)
    return {f"sprints:{it.id}": digest("sprints", it._asdict()) for it in shown}


def _of_former_parents(issue: WholeIssue) -> Mentions:
    return {
        f"+parents:{name}": digest("parents", {"fields": it.issue.fields}) if it.issue else ABSENT
        for it in issue.parent_tasks or ()
        if it.end != history.ALWAYS.end and (name := it.id or it.key)
    }


def in_children(table: str, issue: WholeIssue, rows: list[Record], site: SiteContext) -> Mentions:
    if table == "links":
        ends = map(far_end, issue.fields["issuelinks"])
        return {f"+issues:{far['id']}": digest("issues", far) for far in ends}
    if table == "sprint_issues":
        named = {f"+sprints:{row['sprint_id']}": ONLY_ITS_ID for row in rows}
        return named | issue.looked_up | _of_former_parents(issue)
    if table == "field_history":  # on Data Center the ID is a login, which can change
        people = {"assignee", *(n for n, it in site.fields.history.items() if it.type == "user")}
        ids = (row["value_id"] for row in rows if row["field"] in people and row["ended_at"])
        return issue.looked_up | {f"+users:{id}": ONLY_ITS_ID for id in ids if id}
    lists = {"comments": issue.comments, "worklogs": issue.worklogs, "changelog": issue.histories}
    lists["attachments"] = issue.attachments
    authors = {user_id(it.get("author")): it.get("author") for it in lists.get(table) or ()}
    return {f"+users:{id}": digest("users", user) for id, user in authors.items() if id and user}
