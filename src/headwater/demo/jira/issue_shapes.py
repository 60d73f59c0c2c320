"""The JSON that Jira sends for an issue."""

from collections.abc import Callable, Sequence
from typing import Any

from headwater.demo.jira.fields import EPIC_LINK, FLAGGED, IMPEDIMENT, SPRINT
from headwater.demo.jira.model import SUBTASK, Issue, Link, Sprint
from headwater.demo.jira.richtext import Json
from headwater.demo.jira.shapes import Shapes, listing, present

_STOCK_DESCRIPTION = (
    "## Background\n\nThis **sample** text stands in for what a team writes about its work, with "
    "a [link](https://example.com/notes) and a `setting` or two.\n\n"
    "- Agree on the scope\n- Make the change behind a flag\n- Watch the dashboards for a day\n\n"
    "Nothing else should change for the people who use it."
)
_ABSENT_IF_NULL = ("parent", "security", "archiveddate")


class IssueShapes(Shapes):
    def issues(self, issues: Sequence[Issue], fields: Sequence[str], changelog: bool) -> list[Json]:
        known, spares = self._readers(), self._spares[1]
        readers = [(name, known[name]) for name in fields if name in known]
        custom = [name for name in fields if name in self._site.fields and name not in known]
        constant = {name: spares[name] for name in fields if name in spares}
        shapes = []
        for issue in issues:
            shape = self._reference(issue)
            if fields:
                values = {name: read(issue) for name, read in readers}
                values |= {id: issue.custom.get(id) for id in custom} | constant
                for name in self._absent(issue, values):
                    values.pop(name, None)
                shape["fields"] = values
            if changelog:
                kept = issue.changes[:-41:-1] if self._site.cloud else issue.changes
                histories = [self.change(change) for change in kept]
                shape["changelog"] = listing("histories", histories, len(issue.changes))
            shapes.append(shape)
        return shapes

    def _absent(self, issue: Issue, values: Json) -> list[str]:
        names = [name for name in _ABSENT_IF_NULL if values.get(name) is None]
        if self._switches.omits_empty_lists:
            names += (n for n in ("comment", "worklog") if n in values and not values[n]["total"])
        return [*names, *self._switches.lacking.get(issue.id, ())]

    def _readers(self) -> dict[str, Callable[[Issue], Any]]:
        flag = {"self": f"{self._api}/customFieldOption/{IMPEDIMENT}", "value": "Impediment"}
        return {
            "summary": lambda i: i.summary,
            "description": lambda i: self.rich(
                i.description or (_STOCK_DESCRIPTION if self._switches.body_size else None)
            ),
            "project": lambda i: self.project(i.home),
            "issuetype": lambda i: self.issue_type(i.type),
            "status": lambda i: self.status(i.state),
            "priority": lambda i: i.priority and self.name("priority", i.priority),
            "resolution": lambda i: i.resolution and self.name("resolution", i.resolution),
            "security": lambda i: i.security and self.name("security", i.security),
            "assignee": lambda i: i.assignee and self.user(i.assignee),
            "reporter": lambda i: i.reporter and self.user(i.reporter),
            "creator": lambda i: self.user(i.creator),
            "labels": lambda i: i.labels,
            "parent": self._parent,
            "subtasks": self._subtasks,
            "issuelinks": lambda i: [it for link in i.links if (it := self._link(i, link))],
            "components": lambda i: [self.component(each) for each in i.components],
            "fixVersions": lambda i: [self.version(each) for each in i.fix_versions],
            "versions": lambda i: [self.version(each) for each in i.affects_versions],
            "created": lambda i: self.time(i.created),
            "updated": lambda i: self.time(i.updated),
            "resolutiondate": lambda i: i.resolved and self.time(i.resolved),
            "archiveddate": lambda i: i.archived and self.time(i.archived),
            "duedate": lambda i: i.due,
            "timeoriginalestimate": lambda i: i.original_estimate,
            "timeestimate": lambda i: i.remaining_estimate,
            "timespent": lambda i: i.time_spent,
            "timetracking": lambda i: present(
                originalEstimateSeconds=i.original_estimate,
                remainingEstimateSeconds=i.remaining_estimate,
                timeSpentSeconds=i.time_spent,
            ),
            "comment": self._comments,
            "worklog": self._worklogs,
            SPRINT: lambda i: [self._in_field(sprint) for sprint in i.sprints] or None,
            EPIC_LINK: lambda i: i.epic and i.epic.key,
            FLAGGED: lambda i: [flag | {"id": IMPEDIMENT}] if i.flagged else None,
        }

    def _comments(self, issue: Issue) -> Json:
        all = self.allowed(issue.comments)
        newest = [self.comment(issue, comment) for comment in all[-20:]]
        return listing("comments", newest, len(all), len(all) - len(newest))

    def _worklogs(self, issue: Issue) -> Json:
        all = self.allowed(issue.worklogs)
        return listing("worklogs", [self.worklog(issue, each) for each in all[:20]], len(all))

    def _parent(self, issue: Issue) -> Json | None:
        """Data Center names an epic only in Epic Link."""
        if not issue.parent or (issue.epic and not self._site.cloud):
            return None
        return self._brief(issue.parent)

    def _subtasks(self, issue: Issue) -> list[Json]:
        children = self._site.children.get(issue.id, {}).values()
        return [self._brief(it) for it in children if it.level == SUBTASK and self._site.shows(it)]

    def _link(self, issue: Issue, link: Link) -> Json | None:
        outward = link.source.id == issue.id
        far = link.target if outward else link.source
        if not self._site.shows(far):
            return None
        return {
            "id": str(link.id),
            "self": f"{self._api}/issueLink/{link.id}",
            "type": self.link_type(link.type),
            "outwardIssue" if outward else "inwardIssue": self._brief(far),
        }

    def _in_field(self, sprint: Sprint) -> Json | str:
        dates = self._dates(sprint)
        if self._site.cloud:
            named = {"id": sprint.id, "name": sprint.name, "state": sprint.state}
            return named | present(boardId=sprint.origin.id, goal=sprint.goal, **dates)
        # A Java object's own description: nothing in it is quoted, so a name can hold `,id=`.
        parts = {"id": sprint.id, "rapidViewId": sprint.origin.id, "state": sprint.state.upper()}
        parts |= {"name": sprint.name, **dates, "sequence": sprint.id, "goal": sprint.goal}
        if sprint.id % 2 == 0:  # some versions sort the keys
            parts = dict(sorted(parts.items()))
        text = ",".join(f"{key}={'<null>' if it is None else it}" for key, it in parts.items())
        return f"com.atlassian.greenhopper.service.sprint.Sprint@{sprint.id * 7919:x}[{text}]"

    def _brief(self, issue: Issue) -> Json:
        fields = {
            "summary": issue.summary,
            "status": self.status(issue.state),
            "priority": issue.priority and self.name("priority", issue.priority),
            "issuetype": self.issue_type(issue.type),
        }
        return self._reference(issue) | {"fields": fields}

    def _reference(self, issue: Issue) -> Json:
        return {"id": str(issue.id), "self": f"{self._api}/issue/{issue.id}", "key": issue.key}
