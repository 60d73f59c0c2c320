"""The rows of an issue's comments, worklogs, changelog and links."""

from collections.abc import Iterator

from headwater.contracts import Record
from headwater.sources.jira.client.values import Json, part
from headwater.sources.jira.tables.cells import person
from headwater.sources.jira.tables.text import markdown
from headwater.sources.jira.tables.whole import WholeIssue

_CHANGE = {"from_id": "from", "from_value": "fromString", "to_id": "to", "to_value": "toString"}


def raw(issue: WholeIssue, children: list[Json]) -> list[Record]:
    parent = {"issueId": issue.id, "issueKey": issue.key}
    return [child | {"id": str(child["id"])} | parent for child in children]


def comments(issue: WholeIssue, comments: list[Json]) -> list[Record]:
    return [
        {
            **_head(issue, str(it["id"])),
            **person("author", it.get("author")),
            "body": markdown(it.get("body")),
            "restricted_to": _restriction(it),
            "created_at": issue.times.moment(it, "created"),
            "updated_at": issue.times.moment(it, "updated"),
            "internal": _is_internal(it),
        }
        for it in comments
    ]


def worklogs(issue: WholeIssue, worklogs: list[Json]) -> list[Record]:
    return [
        {
            **_head(issue, str(it["id"])),
            **person("author", it.get("author")),
            "started_at": issue.times.moment(it, "started"),
            "comment": markdown(it.get("comment")),
            "time_spent_seconds": it.get("timeSpentSeconds"),
            "created_at": issue.times.moment(it, "created"),
            "updated_at": issue.times.moment(it, "updated"),
            "restricted_to": _restriction(it),
        }
        for it in worklogs
    ]


def changelog(issue: WholeIssue, histories: list[Json]) -> list[Record]:
    rows = []
    for history in histories:
        author = person("author", history.get("author"))
        created = issue.times.moment(history, "created")
        for index, item in enumerate(history.get("items") or ()):
            # Such an item has the text of a deleted comment, and not who was allowed to read it.
            shown = {} if _is_about_a_comment(item) else item
            rows.append(
                {
                    **_head(issue, f"{history['id']}:{index}"),
                    "history_id": str(history["id"]),
                    **author,
                    "field": item.get("field"),
                    "field_id": item.get("fieldId"),
                    **{column: shown.get(name) or None for column, name in _CHANGE.items()},
                    "created_at": created,
                }
            )
    return rows


def raw_links(issue: WholeIssue, links: list[Json]) -> list[Record]:
    """As Jira's own `issueLink` resource has them, whichever end they were read from."""
    return [
        {
            "id": str(link["id"]),
            "type": link.get("type"),
            "inwardIssue": source,
            "outwardIssue": target,
        }
        for link, source, target in _ends(issue, links)
    ]


def links(issue: WholeIssue, links: list[Json]) -> list[Record]:
    return [
        {
            "id": str(link["id"]),
            "type": part(link, "type", "name"),
            "label": part(link, "type", "outward"),
            "source_id": source["id"],
            "source_key": source["key"],
            "target_id": target["id"],
            "target_key": target["key"],
        }
        for link, source, target in _ends(issue, links)
    ]


def far_end(link: Json) -> Json:
    far: Json = link.get("outwardIssue") or link["inwardIssue"]
    return {"id": str(far["id"]), "key": far.get("key")}


def _ends(issue: WholeIssue, links: list[Json]) -> Iterator[tuple[Json, Json, Json]]:
    near = {"id": issue.id, "key": issue.key}
    for link in links:
        yield (
            (link, near, far_end(link)) if link.get("outwardIssue") else (link, far_end(link), near)
        )


def _head(issue: WholeIssue, id: str) -> Record:
    return {"id": id, "issue_id": issue.id, "issue_key": issue.key}


def _restriction(child: Json) -> str | None:
    """The group or the role that may read it."""
    name: str | None = part(child, "visibility", "value") or part(child, "visibility", "identifier")
    return name


def _is_internal(comment: Json) -> bool:
    """A Service Management note that customers do not see."""
    if "jsdPublic" in comment:
        return comment["jsdPublic"] is False
    for it in comment.get("properties") or ():
        if it.get("key") == "sd.public.comment":  # as true or as "true"
            return str(part(it, "value", "internal")).lower() == "true"
    return False


def _is_about_a_comment(item: Json) -> bool:
    if item.get("fieldtype") == "custom":
        return False
    return "comment" in (str(item.get("field")).lower(), item.get("fieldId"))
