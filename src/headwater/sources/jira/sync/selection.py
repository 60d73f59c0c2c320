"""A filter resolved against Jira's metadata: as JQL, and as a test of one issue."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from headwater.errors import HeadwaterError, RequestError, did_you_mean
from headwater.sources.batches import gather
from headwater.sources.jira.client import jql, metadata, users
from headwater.sources.jira.client.api import JiraApi
from headwater.sources.jira.client.matching import matching, not_known, users_called
from headwater.sources.jira.client.values import Facts, Json, expected_shape, floor_second, user_id
from headwater.sources.jira.settings import UNASSIGNED, JiraIngestionFilter
from headwater.support import moments

_NOBODY = (UNASSIGNED, "empty", "null")
_ACCOUNT_ID = re.compile(r"(?=.*\d)[\w:-]+")


@dataclass(frozen=True)
class Selection:
    """All of a filter but its projects."""

    statuses: frozenset[str]
    types: frozenset[str]
    assignees: frozenset[str | None]
    labels: frozenset[str]
    updated_from: int  # 0 is the beginning
    own_jql: str | None  # the user's, which only Jira's search can test an issue with

    @cached_property
    def condition(self) -> str:
        """To follow another condition. IDs go unquoted, so that no name can be taken for one."""
        lists = {
            "status": [str(int(id)) for id in self.statuses],
            "issuetype": [str(int(id)) for id in self.types],
            "assignee": ["EMPTY" if id is None else jql.text(id) for id in self.assignees],
            "labels": list(map(jql.text, self.labels)),
        }
        parts = [f"{name} in ({jql.listed(sorted(ids))})" for name, ids in lists.items() if ids]
        parts += [f"({self.own_jql})"] if self.own_jql else []
        return "".join(f" AND {part}" for part in parts)

    @property
    def fields(self) -> list[str]:
        """Those that `matches` needs."""
        used = {"status": self.statuses, "issuetype": self.types}
        tested = used | {"assignee": self.assignees, "labels": self.labels}
        return ["project", "updated", *(name for name, values in tested.items() if values)]

    def matches(self, facts: Facts, *, listed: bool) -> bool:
        """Whether labels ignore case is up to Jira, so it counts if its search `listed` this.

        Every issue has a status and a type. A reply that lacks one is no ground to mark it.
        """
        fold: Callable[[str], str] = str.casefold if listed else str
        return (
            (not self.statuses or facts.status in (None, *self.statuses))
            and (not self.types or facts.type in (None, *self.types))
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
    with expected_shape("metadata"):
        selection = Selection(
            _ids(filter.statuses, partial(metadata.statuses, api), "status", unknown),
            _ids(filter.issue_types, partial(metadata.issue_types, api), "issue type", unknown),
            _assignees(filter.assignee_ids, api, unknown),
            frozenset(label.strip() for label in filter.labels),
            max(0, floor_second(start)),
            filter.jql,
        )
    if unknown:
        raise HeadwaterError("\n".join(unknown))
    return selection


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
    everyone = cache(partial(users.everyone, api))
    not_ids = set()
    try:
        direct = gather(people, partial(users.find, api), api.width, api.context)
        not_ids = {value for value, user in zip(people, direct, strict=True) if not user}
        for value, user in zip(people, direct, strict=True):
            found = [user] if user else users_called(value, everyone())
            if len(found) == 1:
                ids.add(user_id(found[0]))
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
        ids = ", ".join(str(user_id(user)) for user in namesakes)
        return f'Several users are called "{value}". Name one by its ID: {ids}.'
    names = [user.get("displayName") for user in everyone] + list(map(user_id, everyone))
    hint = did_you_mean(value, filter(None, names)) or " Give an ID, an email address or a name."
    return f'Jira shows this account no user "{value}".{hint}'
