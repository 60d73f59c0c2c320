"""What a site says of its projects and their parts, and of its statuses, types and fields."""

import re
from dataclasses import dataclass

from headwater.errors import BrokenReply, HeadwaterError, RequestError
from headwater.sources.jira.client.api import JiraApi
from headwater.sources.jira.client.values import Json, expected_shape
from headwater.support.quotations import quoted


@dataclass(frozen=True)
class Project:
    id: int
    key: str


def projects(api: JiraApi) -> list[Json]:
    """Those that the account can browse."""
    if not api.cloud:
        return api.array("project")
    with expected_shape("list of projects"):
        rows = api.paged("project/search", action="browse")
        return list({row["id"]: row for row in rows}.values())


def find_project(api: JiraApi, name: str | int) -> Project | None:
    """By ID or by key. Jira also answers to a key that a project had before."""
    if not re.fullmatch(r"\w+", str(name), re.ASCII):
        return None
    found = api.find(f"project/{name}", absent=(400, 403, 404))
    with expected_shape("project"):
        return Project(int(found["id"]), found["key"]) if found else None


def parts_of(api: JiraApi, project: int, kind: str) -> list[Json] | None:
    """A project's `components` or `versions`. None if it has just gone out of reach."""
    try:
        return api.array(f"project/{project}/{kind}")
    except RequestError as error:
        if error.status != 404:
            raise
        return None


def statuses(api: JiraApi) -> list[Json]:
    return api.array("status")


def issue_types(api: JiraApi) -> list[Json]:
    return api.array("issuetype")


def priorities(api: JiraApi) -> list[Json]:
    return list(api.paged("priority/search")) if api.cloud else api.array("priority")


def resolutions(api: JiraApi) -> list[Json]:
    return list(api.paged("resolution/search")) if api.cloud else api.array("resolution")


def fields(api: JiraApi) -> list[Json]:
    """Without them, sprints and story points would be left out of each issue that is read."""
    if not (found := api.array("field")):
        api.check_signed_in()
        raise BrokenReply("Jira lists no fields, though every site has some. Run again.")
    return found


def labels(api: JiraApi) -> list[str]:
    """Data Center has no list of them."""
    return list(api.paged("label", maxResults=1000)) if api.cloud else []


def check_jql(api: JiraApi, jql: str) -> None:
    """Cloud's search answers an unknown field or value with no issues. Data Center's refuses it."""
    if not api.cloud:
        return
    reply = api.offer("jql/parse", {"queries": [jql]}, validation="strict")
    with expected_shape("check of the JQL"):
        if errors := reply and reply["queries"][0].get("errors"):
            raise HeadwaterError(
                f"Jira does not accept the filter's `jql`: {quoted(' '.join(errors)[:500])} "
                "Try it in Jira's own search, as this account."
            )
