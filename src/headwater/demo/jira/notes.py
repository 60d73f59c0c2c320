"""Comments and worklogs. `restricted_to` names a project role."""

from typing import Any

from headwater.demo.jira.changelog import NOTHING, twice
from headwater.demo.jira.model import Comment, Issue, Item, Worklog
from headwater.demo.jira.tracker import Tracker


class Notes(Tracker):
    logs_deleted_comments = True  # with their whole text, however restricted they were

    def comment(
        self,
        issue: Issue,
        text: str | dict[str, Any],
        age: float = 0,
        indexed: bool = True,
        author: str = "ada",
        restricted_to: str | None = None,
        internal: bool = False,
    ) -> int:
        with self._changing(issue, age, indexed, author):
            id, now = next(self._child_ids), issue.updated
            issue.comments += (Comment(id, author, text, now, now, restricted_to, internal),)
        return id

    def edit_comment(
        self, issue: Issue, id: int, text: str, age: float = 0, indexed: bool = True, **more: Any
    ) -> None:
        with self._changing(issue, age, indexed):
            issue.comments = tuple(
                each._replace(text=text, updated=issue.updated, **more) if each.id == id else each
                for each in issue.comments
            )

    def delete_comment(self, issue: Issue, id: int, age: float = 0, indexed: bool = True) -> None:
        with self._changing(issue, age, indexed) as items:
            if self.logs_deleted_comments:
                texts = (str(each.text) for each in issue.comments if each.id == id)
                items += (Item("Comment", None, (None, text), NOTHING) for text in texts)
            issue.comments = tuple(each for each in issue.comments if each.id != id)

    def log_work(
        self,
        issue: Issue,
        seconds: int,
        age: float = 0,
        indexed: bool = True,
        author: str = "ada",
        **more: Any,
    ) -> int:
        """`more` sets the worklog's `text`, `started` or `restricted_to`."""
        with self._changing(issue, age, indexed, author) as items:
            id, now = next(self._child_ids), issue.updated
            worklog = Worklog(id, author, seconds, now, now, now - seconds * 1000)
            issue.worklogs += (worklog._replace(**more),)
            if issue.remaining_estimate is not None:
                issue.remaining_estimate = max(0, issue.remaining_estimate - seconds)
            sides = (NOTHING, twice(id)) if self.cloud else (twice(id), NOTHING)
            items.append(Item("WorklogId", None, *sides))
        return id

    def delete_worklog(self, issue: Issue, id: int, age: float = 0, indexed: bool = True) -> None:
        with self._changing(issue, age, indexed) as items:
            issue.worklogs = tuple(each for each in issue.worklogs if each.id != id)
            items.append(Item("WorklogId", None, twice(id), NOTHING))

    def move_worklog(
        self, issue: Issue, id: int, to: Issue, age: float = 0, indexed: bool = True
    ) -> None:
        """It keeps its ID. `indexed` is about the issue that it moves to."""
        with self._changing(to, age, indexed):
            to.worklogs += tuple(each for each in issue.worklogs if each.id == id)
            self.delete_worklog(issue, id, age)
