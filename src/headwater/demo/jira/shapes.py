"""The JSON that Jira sends for each thing on a site, but for issues."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import quote
from zoneinfo import ZoneInfo

from headwater.demo.jira import fields
from headwater.demo.jira.model import (
    SUBTASK,
    Board,
    Change,
    Comment,
    Component,
    Field,
    Issue,
    Project,
    Sprint,
    Status,
    Version,
    Worklog,
)
from headwater.demo.jira.richtext import Json, adf, wiki
from headwater.demo.jira.site import Site
from headwater.demo.jira.switches import Switches

Note = TypeVar("Note", Comment, Worklog)

_CATEGORIES = {
    "new": {"id": 2, "key": "new", "name": "To Do", "colorName": "blue-gray"},
    "indeterminate": {
        "id": 4,
        "key": "indeterminate",
        "name": "In Progress",
        "colorName": "yellow",
    },
    "done": {"id": 3, "key": "done", "name": "Done", "colorName": "green"},
}
_BYTES_UNPADDED, _BYTES_A_SPARE = 5500, 75


class Shapes:
    """For one request. A `body_size` adds the bulk of a real site, to about so many bytes."""

    def __init__(self, site: Site, switches: Switches, url: str, version: str) -> None:
        self._site, self._switches, self._zone = site, switches, ZoneInfo(site.time_zone)
        self._api, self._agile = f"{url}/rest/api/{version}", f"{url}/rest/agile/1.0"
        self._rich = adf if version == "3" else wiki
        self._spares = fields.spares(max(0, switches.body_size - _BYTES_UNPADDED) // _BYTES_A_SPARE)
        self._users: dict[str, Json] = {}

    def catalogue(self) -> dict[str, Field]:
        has = self._switches
        return {
            id: field
            for id, field in (fields.SYSTEM | self._site.fields | self._spares[0]).items()
            if (has.time_tracking or id not in fields.TIME_TRACKING)
            and (has.software or not (field.plugin or "").startswith(fields.SOFTWARE))
            and (has.linking or id != "issuelinks")
        }

    def allowed(self, notes: Sequence[Note]) -> list[Note]:
        return [note for note in notes if note.restricted_to not in self._switches.roles_lacked]

    def rich(self, text: str | Json | None) -> Any:
        return self._rich(text) if isinstance(text, str) else text

    def time(self, millis: int) -> str:
        text = datetime.fromtimestamp(millis // 1000, self._zone).isoformat()
        return f"{text[:19]}.{millis % 1000:03}{text[19:22]}{text[23:]}"

    def user(self, name: str) -> Json:
        if name not in self._users:
            user = self._site.users[name]
            if self._site.cloud:  # where email addresses are hidden
                known_by = {"accountId": user.id, "accountType": user.kind}
            else:
                known_by = {"name": user.id, "key": user.key, "emailAddress": f"{name}@example.com"}
            parameter = "accountId" if self._site.cloud else "username"
            self._users[name] = {
                "self": f"{self._api}/user?{parameter}={quote(user.id)}",
                **known_by,
                "displayName": user.display_name,
                "active": user.active,
                "timeZone": self._site.time_zone,
                **self._avatars(user.key),
            }
        return self._users[name]

    def project(self, project: Project) -> Json:
        named = self._named("project", project.id, project.name)
        avatars = self._avatars(project.key)
        return named | {"key": project.key, "projectTypeKey": project.type, **avatars}

    def status(self, status: Status) -> Json:
        name = self._site.translations.get(status.name, status.name)
        shape = self._named("status", status.id, name)
        if self._site.cloud:
            shape["untranslatedName"] = status.name
        return shape | {"statusCategory": _CATEGORIES[status.category]}

    def name(self, kind: str, name: str) -> Json:
        """A priority, a resolution or a security level."""
        return self._named(kind, self._site.names[kind][name], name)

    def issue_type(self, name: str) -> Json:
        level = self._site.level(name)
        named = self._named("issuetype", self._site.types[name], name)
        named["subtask"] = level == SUBTASK
        return named | ({"hierarchyLevel": level} if self._site.cloud else {})

    def link_type(self, name: str) -> Json:
        kind = self._site.link_types[name]
        named = self._named("issueLinkType", kind.id, kind.name)
        return named | {"inward": kind.inward, "outward": kind.outward}

    def component(self, component: Component) -> Json:
        return self._named("component", component.id, component.name)

    def version(self, version: Version) -> Json:
        return self._named("version", version.id, version.name) | present(
            archived=version.archived, released=version.released, releaseDate=version.release_date
        )

    def board(self, board: Board) -> Json:
        link = f"{self._agile}/board/{board.id}"
        shape: Json = {"id": board.id, "self": link, "name": board.name, "type": board.type}
        if self._site.cloud:
            location = {"projectId": board.home.id, "projectKey": board.home.key}
            shape |= {"isPrivate": False, "location": location}
        return shape

    def sprint(self, sprint: Sprint) -> Json:
        dates = self._dates(sprint)
        own: Json = {"synced": False, "autoStartStop": False, "activatedDate": dates["startDate"]}
        if self._site.cloud:
            own = {"createdDate": self._agile_time(sprint.created)}
        link = f"{self._agile}/sprint/{sprint.id}"
        shape = {"id": sprint.id, "self": link, "state": sprint.state, "name": sprint.name}
        return shape | present(**dates, **own, originBoardId=sprint.origin.id, goal=sprint.goal)

    def comment(self, issue: Issue, comment: Comment, properties: bool = False) -> Json:
        shape = self._note(issue, "comment", comment) | {"body": self.rich(comment.text)}
        if self._site.cloud:
            shape["jsdPublic"] = not comment.internal
        if properties:
            public = {"key": "sd.public.comment", "value": {"internal": comment.internal}}
            known = comment.internal or issue.home.type == "service_desk"
            shape["properties"] = [public] if known else []
        return shape

    def worklog(self, issue: Issue, worklog: Worklog) -> Json:
        started = worklog.started
        return self._note(issue, "worklog", worklog) | present(
            issueId=str(issue.id),
            comment=self.rich(worklog.text),
            started=started if isinstance(started, str) else self.time(started),
            timeSpent=f"{worklog.seconds // 60}m",
            timeSpentSeconds=worklog.seconds,
        )

    def change(self, change: Change) -> Json:
        items = [
            {
                "field": item.field,
                "fieldtype": "custom" if item.custom else "jira",
                **({"fieldId": item.field_id} if self._site.cloud and item.field_id else {}),
                "from": item.before[0],
                "fromString": item.before[1],
                "to": item.after[0],
                "toString": item.after[1],
            }
            for item in change.items
        ]
        author, created = self.user(change.author), self.time(change.created)
        return {"id": str(change.id), "author": author, "created": created, "items": items}

    def _agile_time(self, millis: int) -> str:
        """Unlike the platform's times, these are ISO 8601, and on Cloud in UTC."""
        moment = datetime.fromtimestamp(millis / 1000, UTC if self._site.cloud else self._zone)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def _dates(self, sprint: Sprint) -> Json:
        times = {"startDate": sprint.start, "endDate": sprint.end, "completeDate": sprint.completed}
        return {name: millis and self._agile_time(millis) for name, millis in times.items()}

    def _named(self, kind: str, id: int, name: str) -> Json:
        return {"self": f"{self._api}/{kind}/{id}", "id": str(id), "name": name}

    def _note(self, issue: Issue, kind: str, note: Comment | Worklog) -> Json:
        return present(
            id=str(note.id),
            author=self.user(note.author),
            updateAuthor=self.user(note.author),
            created=self.time(note.created),
            updated=self.time(note.updated),
            visibility=note.restricted_to and {"type": "role", "value": note.restricted_to},
        ) | {"self": f"{self._api}/issue/{issue.id}/{kind}/{note.id}"}

    def _avatars(self, owner: str) -> Json:
        link = f"{self._api}/universal_avatar/view/owner/{owner}?size="
        if self._switches.signs_avatars:
            expires = round(self._site.clock() * 1000)
            return {"avatarUrls": {"48x48": f"{link}48&Expires={expires}&Signature={expires:x}"}}
        if not self._switches.body_size:
            return {}
        return {"avatarUrls": {size: link + size for size in ("16x16", "24x24", "32x32", "48x48")}}


def listing(name: str, items: list[Any], total: int, start: int = 0) -> Json:
    return {"startAt": start, "maxResults": len(items), "total": total, name: items}


def present(**members: Any) -> Json:
    """Jira leaves many members out until they are set."""
    return {name: value for name, value in members.items() if value is not None}
