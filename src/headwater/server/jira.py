"""What a Jira site offers the filter pickers."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeVar

import strawberry

from headwater.config.model import Config
from headwater.engine.connections import Connections
from headwater.errors import HeadwaterError, RequestError, UsageError, did_you_mean
from headwater.net.settings import HttpEndpoint
from headwater.server.definitions import Definitions
from headwater.server.fields import resolver
from headwater.sources.batches import gather
from headwater.sources.jira import metadata
from headwater.sources.jira.api import JiraApi, Json, understood
from headwater.sources.jira.selection import users_called
from headwater.sources.jira.settings import MOST_VALUES
from headwater.support.clock import Clock
from headwater.workspace import Workspace

T = TypeVar("T")

FRESH_SECONDS = 300
_MOST_ANSWERS = 500
_PAGE = 1000  # users; the most that Jira gives at once


class Answers:
    """What sites have said lately, by their endpoint's settings and the question."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._known: OrderedDict[tuple[str, object], tuple[float, object, Any]] = OrderedDict()

    def get(self, name: str, endpoint: object, question: object, ask: Callable[[], T]) -> T:
        with self._lock:
            known = self._known.pop((name, question), None)
        if not known or known[0] <= self._clock.monotonic() or known[1] != endpoint:
            known = self._clock.monotonic() + FRESH_SECONDS, endpoint, ask()
        with self._lock:
            self._known[name, question] = known
            if len(self._known) > _MOST_ANSWERS:
                self._known.popitem(last=False)
        answer: T = known[2]
        return answer

    def forget(self, name: str) -> None:
        with self._lock:
            self._known = OrderedDict(item for item in self._known.items() if item[0][0] != name)


def impatient(config: Config) -> Config:
    """For calls that a person waits on: a site that is down is reported in a second or two."""
    hurried = {
        name: endpoint.model_copy(update={"retries": min(endpoint.retries, 2)})
        for name, endpoint in config.endpoints.items()
        if isinstance(endpoint, HttpEndpoint)
    }
    return replace(config, endpoints=config.endpoints | hurried)


class Site:
    """One request's way to a Jira. It signs in only if some answer is not cached."""

    def __init__(
        self, workspace: Workspace, name: str, answers: Answers, closing: ExitStack
    ) -> None:
        config = impatient(workspace.config)
        sites = [found for found, kind in config.endpoint_types.items() if kind == "jira"]
        if name not in sites:
            raise UsageError(f"There is no Jira endpoint {name}.{did_you_mean(name, sites)}")
        if name not in config.endpoints:
            missing = ", ".join(Definitions(config.document).missing_variables(name))
            raise UsageError(f"The endpoint {name} needs {missing}. Set it where `serve` runs.")
        self._name, self._endpoint, self._answers = name, config.endpoints[name], answers
        self._connections = closing.enter_context(Connections(config, workspace.world, _ignore))

    @cached_property
    def _api(self) -> JiraApi:
        return JiraApi(self._name, self._connections.context)

    def ask(self, read: Callable[..., T], *arguments: object) -> T:
        def answer() -> T:
            try:
                with understood("metadata"):
                    return read(self._api, *arguments)
            except HeadwaterError as error:  # only this context knows an OAuth token
                raise HeadwaterError(self._connections.context.secrets.redact(str(error))) from None

        return self._answers.get(self._name, self._endpoint, (read, arguments), answer)


def _ignore(warning: str) -> None:
    """A picker has nowhere to show one, and the next run will."""


@strawberry.type
class JiraProject:
    key: str
    name: str


@strawberry.type
class JiraNamed:
    id: str
    name: str
    aliases: list[str] = strawberry.field(
        description="What else a filter may call it: each of its IDs, and its untranslated name."
    )


@strawberry.type
class JiraUser:
    account_id: str = strawberry.field(description="The login, on Data Center.")
    display_name: str
    active: bool


@strawberry.type
class JiraFilterOptions:
    site: strawberry.Private[Site]

    @resolver
    def projects(self) -> list[JiraProject]:
        return self.site.ask(_projects)

    @resolver
    def statuses(self) -> list[JiraNamed]:
        """One for each name."""
        return self.site.ask(_named, metadata.statuses)

    @resolver
    def issue_types(self) -> list[JiraNamed]:
        """One for each name."""
        return self.site.ask(_named, metadata.issue_types)

    @resolver
    def labels(self) -> list[str]:
        """Empty on Data Center, which has no list of them."""
        return self.site.ask(metadata.labels)

    @resolver
    def users(self, search: str | None = None, limit: int | None = None) -> list[JiraUser]:
        """People, by a part of the name or the email address. Empty unless `canListUsers`."""
        if limit is not None and limit < 1:
            raise UsageError("`limit` must be 1 or more.")
        return self.site.ask(_users, (search or "").strip(), limit) or []

    @resolver
    def assignees(self, values: list[str]) -> list[JiraUser | None]:
        """Whom a run takes each of these `assigneeIds` for. Null if it is not one user."""
        if len(values) > MOST_VALUES:
            raise UsageError(f"`values` has more than the limit of {MOST_VALUES:,} values.")
        direct = self.site.ask(_by_id, tuple(values))
        everyone = [] if all(direct) else self.site.ask(_everyone)
        rows = (row or _one(value, everyone) for value, row in zip(values, direct, strict=True))
        return [_user(row) if row else None for row in rows]

    @resolver
    def can_list_users(self) -> bool:
        return self.site.ask(_users, "", 1) is not None


def _projects(api: JiraApi) -> list[JiraProject]:
    rows = sorted(metadata.projects(api), key=lambda row: row["key"])
    return [JiraProject(key=row["key"], name=row.get("name") or row["key"]) for row in rows]


def _named(api: JiraApi, read: Callable[[JiraApi], list[Json]]) -> list[JiraNamed]:
    """Projects have statuses and types of their own, and a filter takes all of one name."""
    found: dict[str, JiraNamed] = {}
    for row in read(api):
        id, name = str(row["id"]), row["name"]
        named = found.setdefault(name.casefold(), JiraNamed(id=id, name=name, aliases=[]))
        named.aliases += sorted({id, row.get("untranslatedName") or id} - {name, *named.aliases})
    return [named for _, named in sorted(found.items())]


def _users(api: JiraApi, search: str, limit: int | None) -> list[JiraUser] | None:
    """None if the account may not list them. With a limit, it reads no more pages than needed."""
    with _unless_forbidden():
        rows = metadata.search_users(api, search, _PAGE) if search else metadata.each_user(api)
        people = (row for row in rows if row.get("accountType", "atlassian") == "atlassian")
        found = {user.account_id: user for user in map(_user, islice(people, limit))}
        return sorted(found.values(), key=lambda user: user.display_name.casefold())
    return None


def _by_id(api: JiraApi, ids: tuple[str, ...]) -> list[Json | None]:
    with _unless_forbidden():
        return list(gather(ids, partial(metadata.find_user, api), api.width, api.context))
    return [None] * len(ids)


def _everyone(api: JiraApi) -> list[Json]:
    with _unless_forbidden():
        return metadata.users(api)
    return []


def _one(value: str, users: list[Json]) -> Json | None:
    found = users_called(value, users)
    return found[0] if len(found) == 1 else None


@contextmanager
def _unless_forbidden() -> Iterator[None]:
    try:
        yield
    except RequestError as error:
        if error.status != 403:
            raise


def _user(row: Json) -> JiraUser:
    id = str(metadata.user_id(row))
    name = row.get("displayName") or id
    return JiraUser(account_id=id, display_name=name, active=bool(row.get("active", True)))
