"""Which function makes each table's rows from an issue."""

from collections.abc import Callable, Mapping

from headwater.contracts import Record
from headwater.sources.jira.client.values import Json
from headwater.sources.jira.tables import children, history, issues
from headwater.sources.jira.tables.whole import Site, WholeIssue

Shape = Callable[[WholeIssue, Site], list[Record] | None]
"""None: what the rows are made from is not at hand, so the table keeps those that it has."""


def _from(
    source: Callable[[WholeIssue], list[Json] | None],
    rows: Callable[[WholeIssue, list[Json]], list[Record]],
) -> Shape:
    return lambda issue, _: None if (found := source(issue)) is None else rows(issue, found)


def _with_history(rows: Callable[[WholeIssue, Site], list[Record]]) -> Shape:
    return lambda issue, site: None if issue.histories is None else rows(issue, site)


SHAPES: Mapping[str, Mapping[str, Shape]] = {
    "cdm": {
        "issues": issues.flat,
        "comments": _from(lambda it: it.comments, children.comments),
        "worklogs": _from(lambda it: it.worklogs, children.worklogs),
        "changelog": _from(lambda it: it.histories, children.changelog),
        "links": _from(lambda it: it.fields.get("issuelinks"), children.links),
        "sprint_issues": _with_history(history.sprint_issues),
        "field_history": _with_history(history.field_history),
    },
    "raw": {
        "issues": issues.raw,
        "comments": _from(lambda it: it.comments, children.raw),
        "worklogs": _from(lambda it: it.worklogs, children.raw),
        "changelog": _from(lambda it: it.histories, children.raw),
        "links": _from(lambda it: it.fields.get("issuelinks"), children.raw_links),
    },
}
