"""The settings of a Jira endpoint, input and filter."""

import re
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from headwater.net.settings import HttpEndpoint
from headwater.settings import Duration, Input, Moment, Settings, TableSpec, Texts

UNASSIGNED = "unassigned"
MOST_VALUES = 5000

_CLOUD_SITE = re.compile(r"https?://[^/]+\.atlassian\.net(?=/|$)", re.IGNORECASE)
_PAGE = re.compile(r"(?<!/)/(rest/api|browse|secure|projects|issues)(/.*|\?.*)?$")


class JiraEndpoint(HttpEndpoint):
    @field_validator("url")
    @classmethod
    def _site(cls, url: str) -> str:
        """People paste the address of whichever page they have open."""
        cloud = _CLOUD_SITE.match(url)
        return cloud[0] if cloud else _PAGE.sub("", url).rstrip("/")


class JiraIngestionFilter(Settings):
    """All parts are optional, and an issue must match each one that is given."""

    project_keys: Texts = Field([], description="Default: all that the account can browse.")
    statuses: Texts = Field([], description="Status names or IDs.")
    assignee_ids: Texts = Field(
        [], description="Account IDs (Cloud) or logins (Data Center), or `unassigned`."
    )
    updated_from: Moment | None = Field(
        None, description="A date or a timestamp. With no offset it is UTC."
    )
    labels: Texts = Field([], description="An issue needs any one of them.")
    issue_types: Texts = Field([], description="Issue type names or IDs.")

    @field_validator("project_keys", "statuses", "assignee_ids", "labels", "issue_types")
    @classmethod
    def _bounded(cls, values: list[str]) -> list[str]:
        if len(values) > MOST_VALUES:
            raise ValueError(f"has more than the limit of {MOST_VALUES:,} values")
        return values


class JiraInput(Input):
    dataset: Literal[
        "issues", "comments", "worklogs", "changelog", "projects", "users", "statuses", "fields"
    ] = Field("issues", description="What to copy.")
    mode: Literal["cdm", "raw"] = Field("cdm", description="Flat rows, or Jira's own JSON.")
    filter: JiraIngestionFilter = Field(
        default_factory=JiraIngestionFilter, description="Which issues. Default: all."
    )
    fields: Texts = Field([], description="The issue fields to fetch, by name or ID. Default: all.")
    lookback: Duration = Field(
        900, description="How far before each cursor to look for late edits."
    )
    reconcile: bool = Field(True, description="`false`: plain cursors, with no backfills or marks.")

    @model_validator(mode="after")
    def _fields_are_for_issues(self) -> Self:
        if self.fields and self.dataset != "issues":
            raise ValueError(f"has `fields`, which narrows issues and not {self.dataset}")
        return self

    def identity(self) -> dict[str, Any]:
        fields = sorted({name.casefold() for name in self.fields})
        return {"dataset": self.dataset, "mode": self.mode, "fields": fields}

    def tables(self, first: str) -> list[TableSpec]:
        return [TableSpec(self.dataset, ("id",), identity=self.identity())]
