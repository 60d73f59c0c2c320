"""An issue with all that its rows are made from."""

from collections.abc import Callable
from dataclasses import dataclass, field

from headwater.sources.jira.client.values import Json
from headwater.sources.jira.tables.cells import Times
from headwater.sources.jira.tables.fields import SiteFields


@dataclass(frozen=True)
class Site:
    """What rows need to know beyond their issue. The two functions may ask Jira."""

    url: str
    fields: SiteFields
    issue_id: Callable[[str], str | None]  # for an issue's key
    user_id: Callable[[str], str]  # for the way that the changelog names a user


@dataclass
class WholeIssue:
    """A list that is None was not needed, or could not be had."""

    id: str
    key: str
    fields: Json
    comments: list[Json] | None = None
    worklogs: list[Json] | None = None
    histories: list[Json] | None = None
    leader: "WholeIssue | None" = None  # a sub-task's parent, whose sprints are its own
    times: Times = field(default_factory=Times)
