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
        found |= {f"{kind}:{it['id']}": digest(kind, it) for it in fields.get(name) or ()}
    for value in fields.values():
        if type(value) is dict and "displayName" in value and (id := user_id(value)):
            found[f"users:{id}"] = digest("users", value)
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
    lists = {"comments": issue.comments, "worklogs": issue.worklogs, "changelog": issue.histories}
    authors = {user_id(it.get("author")): it.get("author") for it in lists.get(table) or ()}
    return {f"+users:{id}": digest("users", user) for id, user in authors.items() if id and user}
