"""Finds the mentions that an issue's rows make."""

from headwater.contracts import Record
from headwater.sources.jira.client.values import user_id
from headwater.sources.jira.tables import sprint_field
from headwater.sources.jira.tables.children import far_end
from headwater.sources.jira.tables.issues import parent_of
from headwater.sources.jira.tables.mentions import ONLY_ITS_ID, Mentions, digest
from headwater.sources.jira.tables.whole import Site, WholeIssue

_ONE = {"status": "statuses", "issuetype": "types", "priority": "priorities"}
_ONE |= {"resolution": "resolutions"}
_MANY = {"components": "components", "fixVersions": "versions", "versions": "versions"}


def in_fields(issue: WholeIssue, site: Site) -> Mentions:
    fields, found = issue.fields, Mentions()
    for name, kind in _ONE.items():
        if (thing := fields.get(name)) and "id" in thing:
            found[f"{kind}:{thing['id']}"] = digest(kind, thing)
    for name, kind in _MANY.items():
        things = (it for it in fields.get(name) or () if "id" in it)
        found |= {f"{kind}:{it['id']}": digest(kind, it) for it in things}
    for value in filter(None, fields.values()):
        for it in value if type(value) is list else (value,):
            if type(it) is dict and "displayName" in it and (id := user_id(it)):
                found[f"users:{id}"] = digest("users", it)
    for sprint in sprint_field.sprints_of(fields, site.fields):
        found[f"sprints:{sprint.id}"] = digest("sprints", sprint._asdict())
    parent, key = parent_of(fields, site)
    return found | ({f"issues:{parent}": digest("issues", {"key": key})} if parent else {})


def in_children(table: str, issue: WholeIssue, rows: list[Record]) -> Mentions:
    if table == "links":
        ends = map(far_end, issue.fields["issuelinks"])
        return {f"+issues:{far['id']}": digest("issues", far) for far in ends}
    if table == "sprint_issues":
        return {f"+sprints:{row['sprint_id']}": ONLY_ITS_ID for row in rows}
    if table == "field_history":  # on Data Center the ID is a login, which can change
        ids = (row["value_id"] for row in rows if row["field"] == "assignee" and row["ended_at"])
        return {f"+users:{id}": ONLY_ITS_ID for id in ids if id}
    lists = {"comments": issue.comments, "worklogs": issue.worklogs, "changelog": issue.histories}
    authors = {user_id(it.get("author")): it.get("author") for it in lists.get(table) or ()}
    return {f"+users:{id}": digest("users", user) for id, user in authors.items() if id and user}
