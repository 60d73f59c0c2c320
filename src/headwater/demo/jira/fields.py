"""The fields that a new site has."""

from functools import lru_cache
from typing import Any

from headwater.demo.jira.model import Field

EPIC_LINK, STORY_POINTS, POINT_ESTIMATE, RANK, SPRINT, FLAGGED = (
    f"customfield_{number}" for number in (10014, 10016, 10017, 10019, 10020, 10021)
)
IMPEDIMENT = "10019"  # the ID of Flagged's one option
SOFTWARE = "com.pyxis.greenhopper.jira:"
_STOCK = "com.atlassian.jira.plugin.system.customfieldtypes:"
_STOCK_KINDS = {"number": "float", "string": "textfield", "option": "select", "array": "labels"}

TIME_TRACKING = {
    "timeoriginalestimate": Field("Original estimate", "number"),
    "timeestimate": Field("Remaining Estimate", "number"),
    "timespent": Field("Time Spent", "number"),
    "timetracking": Field("Time tracking", "timetracking"),
    "worklog": Field("Log Work", "array", items="worklog"),
}
SYSTEM = {
    "summary": Field("Summary", "string"),
    "description": Field("Description", "string"),
    "project": Field("Project", "project"),
    "issuetype": Field("Issue Type", "issuetype"),
    "status": Field("Status", "status"),
    "priority": Field("Priority", "priority"),
    "assignee": Field("Assignee", "user"),
    "reporter": Field("Reporter", "user"),
    "creator": Field("Creator", "user"),
    "labels": Field("Labels", "array", items="string"),
    "parent": Field("Parent", "issuelink"),
    "subtasks": Field("Sub-tasks", "array", items="issuelinks"),
    "issuelinks": Field("Linked Issues", "array", items="issuelinks"),
    "components": Field("Components", "array", items="component"),
    "fixVersions": Field("Fix versions", "array", items="version"),
    "versions": Field("Affects versions", "array", items="version"),
    "security": Field("Security Level", "securitylevel"),
    "created": Field("Created", "datetime"),
    "updated": Field("Updated", "datetime"),
    "duedate": Field("Due date", "date"),
    "resolution": Field("Resolution", "resolution"),
    "resolutiondate": Field("Resolved", "datetime"),
    "archiveddate": Field("Archived", "datetime"),
    "comment": Field("Comment", "comments-page"),
    **TIME_TRACKING,
}
NOT_NAVIGABLE = ("comment", "worklog", "timetracking")


def stock(name: str, type: str) -> Field:
    """A custom field of a kind that every Jira has."""
    return Field(name, type, _STOCK + _STOCK_KINDS.get(type, type))


def custom(cloud: bool) -> dict[str, Field]:
    """Look-alikes of Story Points and Rank come first, to catch whoever takes the first match."""
    estimate = Field("Story point estimate", "number", SOFTWARE + "jsw-story-points")
    return {
        "customfield_10004": Field("Rank (Obsolete)", "any", SOFTWARE + "gh-global-rank"),
        "customfield_10005": stock("Original story points", "number"),
        "customfield_10006": stock("Story Points (old)", "number"),
        EPIC_LINK: Field("Epic Link", "any", SOFTWARE + "gh-epic-link"),
        STORY_POINTS: stock("Story Points", "number"),
        **({POINT_ESTIMATE: estimate} if cloud else {}),
        RANK: Field("Rank", "any", SOFTWARE + "gh-lexo-rank"),
        SPRINT: Field("Sprint", "array", SOFTWARE + "gh-sprint", "json" if cloud else "string"),
        FLAGGED: Field("Flagged", "array", _STOCK + "multicheckboxes", "option"),
        "customfield_10030": stock("Team", "string"),
        "customfield_10031": stock("Team", "option"),
        "customfield_10040": stock("Severity", "option"),
    }


@lru_cache(maxsize=4)
def spares(count: int) -> tuple[dict[str, Field], dict[str, Any]]:
    """The custom fields that pile up on a real site, and their values: most are empty."""
    fields, values = {}, {}
    for number in range(count):
        id, option = f"customfield_{11000 + number}", number % 8 == 0
        fields[id] = stock(f"Sample Field {number}", "option" if option else "string")
        value: Any = None
        if option:
            link = f"https://jira.example.com/rest/api/2/customFieldOption/{number}"
            value = {"self": link, "id": str(number), "value": f"Option {number}"}
        elif number % 8 == 4:
            value = "Sample text in a field that somebody once needed. " * 6
        values[id] = value
    return fields, values
