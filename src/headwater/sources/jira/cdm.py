"""Jira's JSON as flat rows whose names do not depend on the tracker."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Any

from headwater.contracts import Record
from headwater.sources.jira.api import Json, millis
from headwater.sources.jira.metadata import user_id
from headwater.sources.jira.tables.text import markdown
from headwater.support import moments

_IN_COLUMNS = {"project", "issuetype", "summary", "description", "status", "priority", "assignee"}
_IN_COLUMNS |= {"reporter", "parent", "labels", "created", "updated", "resolutiondate"}


def custom_names(known: list[Json], chosen: list[str]) -> dict[str, str]:
    """The name under `custom` of each field that goes there: the custom ones, and any other that
    was asked for and has no column. Fields that share a name get their ID too."""
    fields = [it for it in known if it.get("custom") or it["id"] in {*chosen} - _IN_COLUMNS]
    uses = Counter(field["name"] for field in fields)
    return {
        field["id"]: field["name"] + (f" ({field['id']})" if uses[field["name"]] > 1 else "")
        for field in fields
    }


def issue(raw: Json, site_url: str, names: dict[str, str]) -> Record:
    fields = raw["fields"]
    status = fields.get("status") or {}
    return {
        "id": raw["id"],
        "key": raw["key"],
        "url": f"{site_url}/browse/{raw['key']}",
        "project_key": _part(fields, "project", "key"),
        "type": _part(fields, "issuetype", "name"),
        "summary": fields.get("summary"),
        "description": markdown(fields.get("description")),
        "status": status.get("name"),
        "status_category": _part(status, "statusCategory", "key"),
        "priority": _part(fields, "priority", "name"),
        **_person("assignee", fields.get("assignee")),
        **_person("reporter", fields.get("reporter")),
        "parent_id": _part(fields, "parent", "id"),
        "labels": fields.get("labels"),
        "created_at": _moment(fields.get("created")),
        "updated_at": _moment(fields.get("updated")),
        "resolved_at": _moment(fields.get("resolutiondate")),
        "custom": {
            names.get(id, id): _plain(value)
            for id, value in fields.items()
            if value is not None and (id in names or id.startswith("customfield_"))
        },
    }


def _comment(raw: Json) -> list[Record]:
    row = {"id": str(raw["id"]), **_person("author", raw.get("author"))}
    row |= {"body": markdown(raw.get("body")), "restricted_to": _part(raw, "visibility", "value")}
    return [row | _lifetime(raw)]


def _worklog(raw: Json) -> list[Record]:
    row = {"id": str(raw["id"]), **_person("author", raw.get("author"))}
    row |= {"started_at": _moment(raw.get("started")), "comment": markdown(raw.get("comment"))}
    return [row | {"time_spent_seconds": raw.get("timeSpentSeconds")} | _lifetime(raw)]


def _changes(raw: Json) -> list[Record]:
    return [
        {
            "id": f"{raw['id']}:{index}",
            "history_id": str(raw["id"]),
            **_person("author", raw.get("author")),
            "field": item.get("field"),
            "field_id": item.get("fieldId"),
            "from_id": item.get("from"),
            "from_value": item.get("fromString"),
            "to_id": item.get("to"),
            "to_value": item.get("toString"),
            "created_at": _moment(raw.get("created")),
        }
        for index, item in enumerate(raw.get("items") or ())
    ]


CHILDREN: dict[str, Callable[[Json], list[Record]]] = {
    "comments": _comment,
    "worklogs": _worklog,
    "changelog": _changes,
}

CATALOGS: dict[str, Callable[[Json], Record]] = {
    "projects": lambda raw: {
        "key": raw["key"],
        "name": raw.get("name"),
        "type": raw.get("projectTypeKey"),
        "category": _part(raw, "projectCategory", "name"),
    },
    "users": lambda raw: {
        "name": raw.get("displayName"),
        "email": raw.get("emailAddress") or None,
        "type": raw.get("accountType"),
        "active": raw.get("active"),
    },
    "statuses": lambda raw: {
        "name": raw.get("name"),
        "category": _part(raw, "statusCategory", "key"),
    },
    "fields": lambda raw: {
        "name": raw.get("name"),
        "custom": raw.get("custom"),
        "type": _part(raw, "schema", "type"),
    },
}


def _part(raw: Json, name: str, inner: str) -> Any:
    return (raw.get(name) or {}).get(inner)


def _person(role: str, user: Json | None) -> Record:
    return {f"{role}_id": user_id(user), f"{role}_name": (user or {}).get("displayName")}


def _moment(stamp: str | int | None) -> datetime | None:
    return moments.from_millis(millis(stamp)) if stamp else None


def _lifetime(raw: Json) -> Record:
    return {"created_at": _moment(raw.get("created")), "updated_at": _moment(raw.get("updated"))}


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
