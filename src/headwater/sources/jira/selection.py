"""A filter resolved against Jira's metadata: as JQL, and as a test of one issue."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from headwater.errors import HeadwaterError, RequestError, did_you_mean
from headwater.sources.batches import gather
from headwater.sources.jira import metadata
from headwater.sources.jira.api import JiraApi, Json, millis, understood
from headwater.sources.jira.settings import UNASSIGNED, JiraIngestionFilter
from headwater.support import moments

_NOBODY = (UNASSIGNED, "empty", "null")
_ACCOUNT_ID = re.compile(r"(?=.*\d)[\w:-]+")


def floor_second(millis: int) -> int:
    return millis // 1000 * 1000


@dataclass(frozen=True, slots=True)
class Facts:
    """What decides where an issue belongs."""

    id: int
    key: str
    project: int
    updated: int
    status: str | None
    type: str | None
    assignee: str | None
    labels: tuple[str, ...]

    @classmethod
    def of(cls, issue: Json) -> "Facts":
        fields = issue["fields"]
        return cls(
            id=int(issue["id"]),
            key=issue["key"],
            project=int(fields["project"]["id"]),
            updated=millis(fields["updated"]),
            status=(fields.get("status") or {}).get("id"),
            type=(fields.get("issuetype") or {}).get("id"),
            assignee=metadata.user_id(fields.get("assignee")),
            labels=tuple(fields.get("labels") or ()),
        )


@dataclass(frozen=True)
class Selection:
    """All of a filter but its projects."""

    statuses: frozenset[str]
    types: frozenset[str]
    assignees: frozenset[str | None]
    labels: frozenset[str]
    updated_from: int  # 0 is the beginning

    @cached_property
    def jql(self) -> str:
        """To follow another condition. IDs go unquoted, so that no name can be taken for one."""
        lists = {
            "status": [str(int(id)) for id in self.statuses],
            "issuetype": [str(int(id)) for id in self.types],
            "assignee": ["EMPTY" if id is None else _quoted(id) for id in self.assignees],
            "labels": list(map(_quoted, self.labels)),
        }
        return "".join(f" AND {name} in ({', '.join(sorted(v))})" for name, v in lists.items() if v)

    @property
    def fields(self) -> list[str]:
        """Those that `matches` needs."""
        used = {"status": self.statuses, "issuetype": self.types}
        tested = used | {"assignee": self.assignees, "labels": self.labels}
        return ["project", "updated", *(name for name, values in tested.items() if values)]

    def matches(self, facts: Facts, *, listed: bool) -> bool:
        """Whether labels ignore case is up to Jira, so it counts if its search `listed` this."""
        fold: Callable[[str], str] = str.casefold if listed else str
        return (
            (not self.statuses or facts.status in self.statuses)
            and (not self.types or facts.type in self.types)
            and (not self.assignees or (facts.assignee or "").casefold() in self._assignees)
            and (not self.labels or bool({*map(fold, self.labels)} & {*map(fold, facts.labels)}))
        )

    @cached_property
    def _assignees(self) -> frozenset[str]:
        return frozenset((id or "").casefold() for id in self.assignees)


def resolve(filter: JiraIngestionFilter, api: JiraApi) -> Selection:
    """Cloud answers an unknown value with an empty 200, so each is checked here first."""
    unknown: list[str] = []
    start = moments.to_millis(moments.parse(filter.updated_from)) if filter.updated_from else 0
    with understood("metadata"):
        selection = Selection(
            _ids(filter.statuses, partial(metadata.statuses, api), "status", unknown),
            _ids(filter.issue_types, partial(metadata.issue_types, api), "issue type", unknown),
            _assignees(filter.assignee_ids, api, unknown),
            frozenset(label.strip() for label in filter.labels),
            max(0, floor_second(start)),
        )
    if unknown:
        raise HeadwaterError("\n".join(unknown))
    return selection


def matching(value: str, rows: Iterable[Json], *names: str) -> list[Json]:
    """The rows that have `value` under one of these names, in any letter case."""
    wanted = value.strip().casefold()
    return [row for row in rows if any(str(row.get(n, "")).casefold() == wanted for n in names)]


def users_called(value: str, users: list[Json]) -> list[Json]:
    by_id = matching(value, users, "accountId", "name", "key")
    return by_id or matching(value, users, "emailAddress", "displayName")


def not_known(kind: str, value: str, known: Iterable[str]) -> str:
    known = sorted(set(known))
    listed = ", ".join(known[:20]) + (", …" if len(known) > 20 else "")
    hint = did_you_mean(value, known) or (f" It has: {listed}." if known else "")
    return f'Jira shows this account no {kind} "{value}".{hint}'


def _ids(
    values: list[str], read: Callable[[], list[Json]], kind: str, unknown: list[str]
) -> frozenset[str]:
    """One name can have many IDs, and JQL refuses the translated names that Jira shows."""
    rows, ids = read() if values else [], set()
    for value in values:
        found = matching(value, rows, "name", "untranslatedName") or matching(value, rows, "id")
        ids |= {str(row["id"]) for row in found}
        if not found:
            unknown.append(not_known(kind, value, (row["name"] for row in rows)))
    return frozenset(ids)


def _assignees(values: list[str], api: JiraApi, unknown: list[str]) -> frozenset[str | None]:
    people = [value.strip() for value in values if value.strip().casefold() not in _NOBODY]
    ids: set[str | None] = {None} if len(people) < len(values) else set()
    everyone = cache(partial(metadata.users, api))
    not_ids = set()
    try:
        direct = gather(people, partial(metadata.find_user, api), api.width, api.context)
        not_ids = {value for value, user in zip(people, direct, strict=True) if not user}
        for value, user in zip(people, direct, strict=True):
            found = [user] if user else users_called(value, everyone())
            if len(found) == 1:
                ids.add(metadata.user_id(found[0]))
            else:
                unknown.append(_unknown_user(value, found, everyone()))
    except RequestError as error:
        if error.status != 403:
            raise
        api.context.warn("This account may not list users, so `assigneeIds` are used unchecked.")
        # Taken for an ID, a name would match no issue, and all of its rows would be marked.
        unknown += [
            f'This account may not list users, so it cannot look up "{value}". Give the user\'s '
            "account ID (Cloud) or login (Data Center), or grant it Browse users."
            for value in people
            if value in not_ids or (api.cloud and not _ACCOUNT_ID.fullmatch(value))
        ]
        ids.update(people)
    return frozenset(ids)


def _unknown_user(value: str, namesakes: list[Json], everyone: list[Json]) -> str:
    if namesakes:
        ids = ", ".join(str(metadata.user_id(user)) for user in namesakes)
        return f'Several users are called "{value}". Name one by its ID: {ids}.'
    names = [user.get("displayName") for user in everyone] + list(map(metadata.user_id, everyone))
    hint = did_you_mean(value, filter(None, names)) or " Give an ID, an email address or a name."
    return f'Jira shows this account no user "{value}".{hint}'


def _quoted(text: str) -> str:
    """JQL's escapes are JSON's, less \\b and \\f."""
    escaped = (
        f"\\u{ord(c):04x}" if c in "\b\f" else json.dumps(c, ensure_ascii=False)[1:-1] for c in text
    )
    return f'"{"".join(escaped)}"'
