"""Each dataset's columns, and where its rows say which issue they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from headwater.settings import ColumnType

Path = tuple[str, ...]  # a column, then keys inside it


class IssueReference(NamedTuple):
    """Where a row names an issue that it belongs to."""

    id: Path
    key: Path = ("issue_key",)


@dataclass(frozen=True)
class Dataset:
    """One table in one mode. Its key is `id`."""

    name: str
    columns: Mapping[str, ColumnType]
    owners: tuple[IssueReference, ...] = ()  # none for a list, which is read whole; two for a link
    version: tuple[Path, ...] = ()
    """What `verify` compares: values that cannot change unless the issue's `updated` does."""

    @property
    def is_list(self) -> bool:
        return not self.owners


def _columns(spelled: str, **typed: ColumnType) -> dict[str, ColumnType]:
    """In order. Those whose names end in `_at` are timestamps, and the rest text unless typed."""
    names = ["id", *spelled.split()]
    return {n: typed.get(n) or ("timestamp" if n.endswith("_at") else "text") for n in names}


def _paths(*names: str) -> tuple[Path, ...]:
    return tuple(tuple(name.split(".")) for name in names)


_ITSELF = (IssueReference(("id",), ("key",)),)
_ITS_ISSUE = (IssueReference(("issue_id",)),)
_RAW_ISSUE = (IssueReference(("issueId",), ("issueKey",)),)

_CDM = [
    Dataset(
        "issues",
        _columns(
            """key url project_key type summary description status status_category priority
            assignee_id assignee_name reporter_id reporter_name parent_id labels created_at
            updated_at resolved_at custom status_id type_id resolution creator_id creator_name
            due_date story_points sprint_id flagged components fix_versions affects_versions
            original_estimate_seconds remaining_estimate_seconds time_spent_seconds
            security_level subtask""",
            labels="json",
            custom="json",
            due_date="date",
            story_points="float",
            flagged="boolean",
            subtask="boolean",
            components="json",
            fix_versions="json",
            affects_versions="json",
            original_estimate_seconds="integer",
            remaining_estimate_seconds="integer",
            time_spent_seconds="integer",
        ),
        _ITSELF,
        _paths("key", "updated_at"),
    ),
    Dataset(
        "comments",
        _columns(
            """issue_id issue_key author_id author_name body restricted_to created_at updated_at
            internal""",
            internal="boolean",
        ),
        _ITS_ISSUE,
        _paths("issue_key", "updated_at"),
    ),
    Dataset(
        "worklogs",
        _columns(
            """issue_id issue_key author_id author_name started_at comment time_spent_seconds
            created_at updated_at restricted_to""",
            time_spent_seconds="integer",
        ),
        _ITS_ISSUE,
        _paths("issue_key", "updated_at"),
    ),
    Dataset(
        "changelog",
        _columns(
            """issue_id issue_key history_id author_id author_name field field_id from_id
            from_value to_id to_value created_at"""
        ),
        _ITS_ISSUE,
        _paths("issue_key", "created_at"),
    ),
    Dataset(
        "links",
        _columns("type label source_id source_key target_id target_key"),
        (
            IssueReference(("source_id",), ("source_key",)),
            IssueReference(("target_id",), ("target_key",)),
        ),
        _paths("source_id", "target_id"),
    ),
    Dataset(
        "sprint_issues",
        _columns("sprint_id issue_id added_at removed_at"),
        _ITS_ISSUE,
        _paths("sprint_id", "added_at", "removed_at"),
    ),
    Dataset(
        "field_history",
        _columns("issue_id field value_id value started_at ended_at"),
        _ITS_ISSUE,
        _paths("started_at", "ended_at"),
    ),
    Dataset("projects", _columns("key name type category")),
    Dataset("users", _columns("name email type active key", active="boolean")),
    Dataset("statuses", _columns("name category")),
    Dataset("fields", _columns("name custom type", custom="boolean")),
    Dataset("boards", _columns("name type")),
    Dataset("sprints", _columns("name state goal board_id starts_at ends_at completed_at")),
    Dataset("components", _columns("project_key name")),
    Dataset(
        "versions",
        _columns("project_key name released release_date", released="boolean", release_date="date"),
    ),
]

_RAW = [
    Dataset(
        "issues", _columns("key fields", fields="json"), _ITSELF, _paths("key", "fields.updated")
    ),
    Dataset("comments", _columns("issueId issueKey"), _RAW_ISSUE, _paths("issueKey", "updated")),
    Dataset("worklogs", _columns("issueId issueKey"), _RAW_ISSUE, _paths("issueKey", "updated")),
    Dataset("changelog", _columns("issueId issueKey"), _RAW_ISSUE, _paths("issueKey", "created")),
    Dataset(
        "links",
        _columns(
            "type inwardIssue outwardIssue", type="json", inwardIssue="json", outwardIssue="json"
        ),
        tuple(IssueReference((end, "id"), (end, "key")) for end in ("inwardIssue", "outwardIssue")),
        _paths("inwardIssue.id", "outwardIssue.id"),
    ),
    *(Dataset(dataset.name, _columns("")) for dataset in _CDM if dataset.is_list),
]

DATASETS: Mapping[str, Mapping[str, Dataset]] = {
    "cdm": {dataset.name: dataset for dataset in _CDM},
    "raw": {dataset.name: dataset for dataset in _RAW},
}
"""By mode and name, with `issues` before those that hang on it."""
