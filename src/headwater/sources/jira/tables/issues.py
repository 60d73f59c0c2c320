"""The row of an issue."""

from typing import Any

from headwater.contracts import Record
from headwater.sources.jira.client.values import Json, part, project_key_of, user_id
from headwater.sources.jira.tables import sprint_field
from headwater.sources.jira.tables.cells import number, person, text_id
from headwater.sources.jira.tables.text import markdown
from headwater.sources.jira.tables.whole import Site, WholeIssue


def raw(issue: WholeIssue, site: Site) -> list[Record]:
    return [{"id": issue.id, "key": issue.key, "fields": _chosen(issue, site)}]


def flat(issue: WholeIssue, site: Site) -> list[Record]:
    fields, times, names = _chosen(issue, site), issue.times, site.fields.custom_names
    status, tracked = fields.get("status") or {}, fields.get("timetracking") or {}
    flags = [fields[it.id] for it in site.fields.flags if it.id in fields]
    row = {
        "id": issue.id,
        "key": issue.key,
        "url": f"{site.url}/browse/{issue.key}",
        "project_key": part(fields, "project", "key") or project_key_of(issue.key),
        "type": part(fields, "issuetype", "name"),
        "summary": fields.get("summary"),
        "description": markdown(fields.get("description")),
        "status": status.get("name"),
        "status_category": part(status, "statusCategory", "key"),
        "priority": part(fields, "priority", "name"),
        **person("assignee", fields.get("assignee")),
        **person("reporter", fields.get("reporter")),
        "parent_id": parent_of(fields, site)[0],
        "labels": fields.get("labels"),
        "created_at": times.moment(fields, "created"),
        "updated_at": times.moment(fields, "updated"),
        "resolved_at": times.moment(fields, "resolutiondate"),
        "custom": {
            names.get(id, id): _plain(value)
            for id, value in fields.items()
            if value is not None and (id in names or id.startswith("customfield_"))
        },
        "status_id": text_id(status.get("id")),
        "type_id": text_id(part(fields, "issuetype", "id")),
        "resolution": part(fields, "resolution", "name"),
        **person("creator", fields.get("creator")),
        "due_date": times.day(fields, "duedate"),
        "story_points": _first(*(number(fields.get(it.id)) for it in site.fields.points)),
        "sprint_id": sprint_field.current(sprint_field.sprints_of(fields, site.fields)),
        "flagged": any(flags) if flags or not site.fields.chosen else None,
        "components": _names(fields.get("components")),
        "fix_versions": _names(fields.get("fixVersions")),
        "affects_versions": _names(fields.get("versions")),
        "original_estimate_seconds": _first(
            fields.get("timeoriginalestimate"), tracked.get("originalEstimateSeconds")
        ),
        "remaining_estimate_seconds": _first(
            fields.get("timeestimate"), tracked.get("remainingEstimateSeconds")
        ),
        "time_spent_seconds": _first(fields.get("timespent"), tracked.get("timeSpentSeconds")),
        "security_level": part(fields, "security", "name"),
        "subtask": part(fields, "issuetype", "subtask"),
    }
    return [row]


def parent_of(fields: Json, site: Site) -> tuple[str | None, str | None]:
    """The ID and the key of a sub-task's parent, or of an epic."""
    if key := site.fields.epic_key(fields):
        return site.issue_id(key), key
    return text_id(part(fields, "parent", "id")), part(fields, "parent", "key")


def _chosen(issue: WholeIssue, site: Site) -> Json:
    """Less the fields that only the filter or another table needed, so that those shape no row."""
    if not site.fields.chosen:
        return issue.fields
    kept = {"project", "updated", *site.fields.chosen}
    return {name: value for name, value in issue.fields.items() if name in kept}


def _first(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)


def _names(things: list[Json] | None) -> list[str | None] | None:
    return None if things is None else [thing.get("name") for thing in things]


def _plain(value: Any) -> Any:
    """An option, a user or rich text as what a person reads there. The rest stays whole."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "doc":
        return markdown(value)
    if "self" in value and "value" in value:
        return [value["value"], _plain(value["child"])] if "child" in value else value["value"]
    if "displayName" in value:
        return {"id": user_id(value), "name": value["displayName"]}
    return value
