"""The table `sprint_issues`.

A sub-task goes from sprint to sprint with its parent, and its own changelog is silent. So an issue
has its own stays while it is a standard issue, and otherwise those of the parent that it had then.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from headwater.contracts import Record
from headwater.sources.jira.client.values import part
from headwater.sources.jira.tables.fields import (
    BUILTIN,
    ParentTask,
    SiteContext,
    SiteField,
    WholeIssue,
)
from headwater.sources.jira.tables.history import ALWAYS, Changelog, Period, Stretch
from headwater.sources.jira.tables.mentions import ABSENT


def may_have_parent_tasks(issue: WholeIssue) -> bool:
    """A quick test, which spares most issues a reading of their changelog."""
    items = (item for it in issue.histories or () for item in it.get("items") or ())
    is_subtask = part(issue.fields, "issuetype", "subtask")
    return bool(is_subtask) or any(map(BUILTIN["issuetype"].is_changed_by, items))


def parent_tasks(log: Changelog) -> list[ParentTask]:
    """The oldest first. The caller is left to fetch them."""
    periods = log.periods_as_subtask()
    parents = log.parents() if periods else []
    return [
        ParentTask(it.value.id, it.value.shown, *it.period)
        for period in periods
        for it in _within(period, parents)
        if it.start != it.end
    ]


def sprint_issues(issue: WholeIssue, site: SiteContext) -> list[Record] | None:
    """Closed sprints stay in the field. A deleted one leaves it with no item, and has no row."""
    if not (field := site.fields.sprint):
        return []
    if issue.parent_tasks is None:
        return None
    log = Changelog(issue, site)
    parts = list(_own_stays(log, field))
    for parent in issue.parent_tasks:
        period = Period(parent.start, parent.end)
        if parent.issue:
            theirs = _own_stays(Changelog(parent.issue, site), field)
            parts.append((period, _within(period, (it for _, some in theirs for it in some))))
        elif period.end == ALWAYS.end:  # a sub-task's field shows its present parent's sprints
            parts.append((period, _within(period, log.stretches(field))))
    stays: list[Stretch] = []
    for period, some in sorted(parts, key=lambda it: it[0]):
        going_on = {it.value.id: it for it in stays if it.end == period.start}
        for stay in some:
            if not (sprint := stay.value.id):
                continue
            if stay.vanished and not site.has_sprint(sprint):
                issue.looked_up[f"+sprints:{sprint}"] = ABSENT  # it may only be hidden
            elif stay.start == period.start and sprint in going_on:
                going_on.pop(sprint).end = stay.end
            else:
                stays.append(stay)
    rows, earlier = [], list[str | None]()
    for stay in stays:
        sprint = stay.value.id
        id = f"{issue.id}:{sprint}:{earlier.count(sprint)}"
        times = {"added_at": stay.start, "removed_at": stay.end}
        rows.append({"id": id, "sprint_id": sprint, "issue_id": issue.id} | times)
        earlier.append(sprint)
    return rows


def _own_stays(log: Changelog, field: SiteField) -> Iterator[tuple[Period, list[Stretch]]]:
    """For each period in which the issue was no sub-task."""
    bounds = [ALWAYS.start, *(time for it in log.periods_as_subtask() for time in it), ALWAYS.end]
    for period in map(Period, bounds[::2], bounds[1::2]):
        if period.start < period.end:
            yield period, _within(period, log.stretches_in(period, field))


def _within(period: Period, stretches: Iterable[Stretch]) -> list[Stretch]:
    """Cuts them to the period."""
    return [
        replace(
            it,
            start=period.start if it.period.start < period.start else it.start,
            end=period.end if it.period.end > period.end else it.end,
        )
        for it in stretches
        if it.period.start < period.end and it.period.end > period.start
    ]
