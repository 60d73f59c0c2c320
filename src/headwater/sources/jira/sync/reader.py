"""Reads each issue whole, once, and makes the rows of all its tables. It runs on worker threads."""

import threading
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar
from zlib import crc32

from headwater.errors import RequestError
from headwater.sources.jira.client import children
from headwater.sources.jira.client.api import JiraApi
from headwater.sources.jira.client.children import Absence, ChildReader, ChildrenByIssue
from headwater.sources.jira.client.fetching import Fetcher, Found, blame
from headwater.sources.jira.client.id_lookups import IssueIds, Logins
from headwater.sources.jira.client.values import MISSHAPEN, Json, expected_shape
from headwater.sources.jira.settings import JiraInput
from headwater.sources.jira.sync.catalog import Catalog
from headwater.sources.jira.sync.coverage import IssueFilter
from headwater.sources.jira.sync.delivered_rows import (
    ISSUES,
    LINKS,
    SLAS,
    WORKLOGS,
    IssueRows,
    Reading,
)
from headwater.sources.jira.sync.rereads import NO_TIMES, RUNNING_SLA, SWITCHABLE, WITHHELD_SLA
from headwater.sources.jira.tables import field_values, history, mentions, shaping, slas, sprints
from headwater.sources.jira.tables.fields import SiteContext, SiteFields, WholeIssue
from headwater.sources.jira.tables.shaping import SHAPES
from headwater.support.groups import in_groups

T = TypeVar("T")

SHOWING_FIELDS = {ISSUES, "field_history", "sprint_issues"}
FROM_HISTORY = {"changelog", "field_history", "sprint_issues"}
_NO_LOGINS = "In `field_history`, some former assignees have their key in place of their login."
_NO_IDS = "In `field_history`, values that were logged by name alone have no `value_id`."
_NO_TYPES = "In `sprint_issues`, a change of an issue's type may be mistaken for a conversion."
_MOST_IDS = 100  # in one request


class IssueReader:
    def __init__(
        self,
        api: JiraApi,
        input: JiraInput,
        selection: IssueFilter,
        catalog: Catalog,
        issue_ids: IssueIds,
    ) -> None:
        self._api, self._issue_ids, self._raw = api, issue_ids, input.mode == "raw"
        self._tables = tables = [it.name for it in input.chosen() if not it.is_list]
        self._shapes = {name: SHAPES[input.mode][name] for name in tables}
        # Jira's JSON alone, in one table, stays as it was fetched, which keeps state smallest.
        self.follows_names = not self._raw or len(input.chosen()) > 1 or LINKS in tables
        self._shows_fields = not SHOWING_FIELDS.isdisjoint(tables)
        self._needs_history = not FROM_HISTORY.isdisjoint(tables)
        self._children = {it: ChildReader(api, it) for it in ("comments", WORKLOGS) if it in tables}
        self._logins = Logins(api, lambda: catalog.if_allowed("users", _NO_LOGINS))
        for user in catalog.at_hand("users"):
            self._logins.note(user)
        needed = input.names_fields or SLAS in tables or self._shows_fields
        known = list(catalog.listed("fields").items.values()) if needed else []
        shows_points = not self._raw and not {ISSUES, "field_history"}.isdisjoint(tables)
        with expected_shape("list of fields"):
            fields = SiteFields(
                known,
                input.fields,
                input.story_points_field,
                input.custom_columns,
                input.history,
                catalog.estimation_fields if shows_points else list,
            )
        if fields.columns:
            types = {name: field_values.column_type(it) for name, it in fields.columns.items()}
            api.context.declare(ISSUES, types)
        self.site = SiteContext(
            api.site_url,
            api.cloud,
            fields,
            issue_ids.of,
            str if api.cloud else self._logins.of,
            lambda name: catalog.if_allowed(name, _NO_IDS),
            cache(catalog.has_sprint),
            cache(partial(_is_subtask_type, catalog)),
        )
        self.reasons = RereadReasons(fields, tables, raw=self._raw)
        self._fields = self._to_ask(selection)
        # Cloud's bulk changelog spells times its own way, and raw rows must all be alike.
        embedded = self._needs_history and not (self._raw and api.cloud)
        self._expand = "changelog" if embedded else None
        # Python runs one thread at a time. If all workers made rows at once, they would all finish
        # late, and would starve the threads that send requests and write to the output.
        self._shaping = threading.Lock()
        self._shaping_site = replace(
            self.site,
            issue_id=self._unlocked(self.site.issue_id),
            has_sprint=self._unlocked(self.site.has_sprint),
            is_subtask_type=self._unlocked(self.site.is_subtask_type),
        )

    @property
    def time_tracking(self) -> bool | None:
        """Whether it is on, if this run has found out."""
        if not (reader := self._children.get(WORKLOGS)):
            return None
        return False if reader.absence is Absence.SWITCHED_OFF else reader.answered or None

    def read(
        self, fetcher: Fetcher, ids: Sequence[int], with_rows: Mapping[str, Container[int]]
    ) -> Reading:
        """`with_rows` has, for a few tables, the issues that had rows there before."""
        fetched = fetcher.fetch(ids, self._fields, self._expand)
        found, troubles = fetched.found, dict[int, str]()
        issues = {id: _whole(id, issue) for id, (_, issue) in found.items()}

        def take(name: str, lists: ChildrenByIssue) -> None:
            for id in lists.vanished:
                del found[id], issues[id]
            for id, entries in lists.whole.items():
                setattr(issues[id], name, entries)
            troubles.update({id: f"For its {name}, {why}" for id, why in lists.unreadable.items()})

        for name, reader in self._children.items():
            take(name, reader.read(found, with_rows.get(name, ()), fetcher.control_issues))
        if self._needs_history:
            take("histories", children.read_changelogs(fetcher, found))
        if "attachments" in self._tables:
            take("attachments", children.read_attachments(fetcher, found, with_rows["attachments"]))
        if self._shows_fields and self.follows_names and not self._api.cloud:
            self._learn_names(found, issues)
        if "sprint_issues" in self._tables and self.site.fields.sprint:
            self._find_parent_tasks(fetcher, issues, troubles)
        reading = Reading(unreadable=fetched.unreadable)
        with self._shaping:
            for id, issue in issues.items():
                rows = IssueRows(found[id][0], trouble=troubles.get(id))
                rows.mentions = {} if self.follows_names else None
                self._shape(issue, rows, fetcher)
                if SLAS in rows.tables:
                    self._note_withheld_slas(issue, rows, had_any=id in with_rows[SLAS])
                rows.reasons = self.reasons.of(issue.fields)
                if ISSUES in self._tables and ISSUES not in rows.tables:
                    reading.unreadable[id] = rows.trouble or ""
                else:
                    reading.issues[id] = rows
        return reading

    def _unlocked(self, look_up: Callable[[str], T]) -> Callable[[str], T]:
        """Lets other workers make rows while `look_up` waits for Jira."""

        def unlocked(name: str) -> T:
            self._shaping.release()
            try:
                return look_up(name)
            finally:
                self._shaping.acquire()

        return unlocked

    def _to_ask(self, selection: IssueFilter) -> list[str]:
        site, tables = self.site.fields, self._tables
        if ISSUES in tables and not site.chosen:
            unwanted = [f"-{it}" for it in ("comment", "worklog") if f"{it}s" not in tables]
            return ["*all", *([] if self._raw else unwanted)]
        columns = [it.id for it in site.columns.values()]
        shows_sprints = any(id in site.chosen or id in columns for id in self._sprint_field)
        own = {
            ISSUES: [*site.chosen, *columns, *(["subtasks"] if shows_sprints else [])],
            "comments": ["comment", "created"],
            WORKLOGS: ["worklog", "created", "timespent"],
            LINKS: ["issuelinks"],
            "field_history": history.needed_fields(site),
            SLAS: [it.id for it in site.slas],
            "attachments": ["attachment"],
            "sprint_issues": ["created", "issuetype", "parent", "subtasks", *self._sprint_field],
        }
        return sorted({*selection.fields, *(name for it in tables for name in own.get(it, ()))})

    @property
    def _sprint_field(self) -> list[str]:
        return [sprint.id] if (sprint := self.site.fields.sprint) else []

    def _find_parent_tasks(
        self, fetcher: Fetcher, issues: dict[int, WholeIssue], troubles: dict[int, str]
    ) -> None:
        """A sub-task goes from sprint to sprint with its parent, and its changelog is silent."""
        logs, keys = dict[int, history.Changelog](), set[str]()
        for id, issue in issues.items():
            with self._blaming(id, "sprint_issues", fetcher, troubles):
                if sprints.may_have_parent_tasks(issue):
                    issue.parent_tasks = None
                    logs[id] = history.Changelog(issue, self.site)
                    keys |= logs[id].parent_keys()
        self._issue_ids.learn(keys)
        wanted = set[int]()
        for id, log in logs.items():
            with self._blaming(id, "sprint_issues", fetcher, troubles):
                parents = sprints.parent_tasks(log)
                wanted |= {int(it.id) for it in parents if it.id}
                issues[id].parent_tasks = parents
        at_hand = issues | self._with_sprints(fetcher, sorted(wanted - issues.keys()))
        for id in logs:
            for parent in issues[id].parent_tasks or ():
                if not (found := parent.id and at_hand.get(int(parent.id))):
                    continue
                if found.histories is not None:
                    parent.issue = found
                elif parent.end != history.ALWAYS.end:  # its rows must not be marked meanwhile
                    issues[id].parent_tasks = None
                    troubles[id] = f"For sprint_issues, its former parent {found.id} cannot be read"

    def _with_sprints(self, fetcher: Fetcher, ids: Sequence[int]) -> dict[int, WholeIssue]:
        """One that cannot be read has no `histories`. One that is deleted or hidden is left out."""
        fields = ["project", "updated", "created", "issuetype", *self._sprint_field]
        issues = dict[int, WholeIssue]()
        for some in in_groups(ids, _MOST_IDS):
            fetched = fetcher.fetch(some, fields, "changelog")
            logs = children.read_changelogs(fetcher, fetched.found)
            for id in (*fetched.unreadable, *logs.unreadable):
                issues[id] = WholeIssue(str(id), "", {})
            for id, histories in logs.whole.items():
                issues[id] = replace(_whole(id, fetched.found[id][1]), histories=histories)
        return issues

    @contextmanager
    def _blaming(
        self, id: int, table: str, fetcher: Fetcher, troubles: dict[int, str]
    ) -> Iterator[None]:
        """Notes what goes wrong with one table of one issue, so that the rest still arrives."""
        try:
            yield
        except MISSHAPEN as error:
            troubles[id] = (
                f"For {table}, the issue has an unexpected shape ({type(error).__name__})"
            )
        except RequestError as error:  # in looking up its epic, a former parent or assignee
            why = blame(id, error, self._is_served, fetcher.control_issues)
            troubles[id] = f"For {table}, something that the issue refers to cannot be read: {why}"

    def _learn_names(self, found: Found, issues: dict[int, WholeIssue]) -> None:
        self._issue_ids.note([issue for _, issue in found.values()])
        epics = (self.site.fields.epic_key(issue.fields) for issue in issues.values())
        self._issue_ids.learn(set(filter(None, epics)))
        if "field_history" not in self._tables:
            return
        for issue in issues.values():
            people = [issue.fields.get(role) for role in ("assignee", "reporter", "creator")]
            people += [it.get("author") for it in issue.histories or () if isinstance(it, dict)]
            for user in people:
                self._logins.note(user if isinstance(user, dict) else None)

    def _shape(self, issue: WholeIssue, rows: IssueRows, fetcher: Fetcher) -> None:
        """A table whose rows cannot be made is left out, and the others still arrive."""
        troubles = dict[int, str]()
        for table, shape in self._shapes.items():
            with self._blaming(rows.facts.id, table, fetcher, troubles):
                if (made := shape(issue, self._shaping_site)) is None:
                    continue
                if rows.mentions is not None:
                    # `field_history` comes last, and its bare IDs must not replace a name.
                    rows.mentions = self._mentions(table, issue, made) | rows.mentions
                elif table == ISSUES:
                    rows.mentions = shaping.of_shared_sprints(issue, self.site)
                if table in (ISSUES, "sprint_issues"):
                    rows.subtasks = [int(it["id"]) for it in issue.fields.get("subtasks") or ()]
                rows.tables[table] = made
        rows.trouble = troubles.get(rows.facts.id, rows.trouble)
        if issue.times.nulled:
            self._api.context.warn(issue.times.warning(f"The issue {issue.key} ({issue.id})"))

    def _note_withheld_slas(self, issue: WholeIssue, rows: IssueRows, *, had_any: bool) -> None:
        ids = slas.withheld(issue.fields, self.site.fields)
        rows.withheld = tuple(slas.row_prefix(issue.id, id) for id in ids)
        if ids and (had_any or slas.may_have_any(issue.fields)):
            self._api.context.warn(
                "For some issues Jira gives an error in place of an SLA, so `slas` gets no new "
                "rows for those issues. The account may need to be an agent in the issues' "
                "service project."
            )

    def _mentions(self, table: str, issue: WholeIssue, rows: list[Json]) -> mentions.Mentions:
        found = shaping.in_children(table, issue, rows, self.site)
        first = next((it for it in self._tables if it in SHOWING_FIELDS), None)
        return found | shaping.in_fields(issue, self.site) if table == first else found

    def _is_served(self, id: int) -> object:
        return self._api.issue(id, fields="updated")


class RereadReasons:
    """Finds the reasons to read an issue again. For a column with no field, that is its name."""

    def __init__(self, site: SiteFields, tables: Collection[str], *, raw: bool) -> None:
        self._site, self._has_slas = site, SLAS in tables
        shows_all = ISSUES in tables and not site.chosen
        shown = {
            NO_TIMES: shows_all,
            "no links": LINKS in tables or (shows_all and raw),
            "no attachments": "attachments" in tables or (shows_all and raw),
        }
        self._switchable = {
            reason: ids
            for reason, ids in SWITCHABLE.items()
            if shown[reason] or any(id in site.chosen for id in ids)
        }
        uses_fields = not raw and not SHOWING_FIELDS.isdisjoint(tables)
        self._lacking = site.lacking if uses_fields else frozenset()
        # Jira works out a new SLA for the issues that are already there.
        self._sla_fields = f"SLAs {crc32(ascii(sorted(it.id for it in site.slas)).encode())}"
        self.of_the_site = self._lacking | {self._sla_fields}
        """Those that hold today, and that no issue's own fields decide."""

    def of(self, fields: Json) -> set[str]:
        found = {it for it, ids in self._switchable.items() if fields.keys().isdisjoint(ids)}
        if self._has_slas:
            if slas.is_running(fields):
                found.add(RUNNING_SLA)
            if slas.may_have_any(fields):
                found.add(self._sla_fields)
                found |= {WITHHELD_SLA} if slas.withheld(fields, self._site) else set()
        return found | self._lacking

    def fields_for(self, reason: str) -> list[str]:
        """Those that show whether the reason still holds for an issue."""
        ids = [it.id for it in self._site.slas] if reason == WITHHELD_SLA else SWITCHABLE[reason]
        return ["project", "updated", *ids]


def _is_subtask_type(catalog: Catalog, id: str) -> bool | None:
    types = catalog.if_allowed("issue_types", _NO_TYPES)
    return next((bool(it.get("subtask")) for it in types if str(it["id"]) == id), None)


def _whole(id: int, issue: Json) -> WholeIssue:
    return WholeIssue(str(id), issue["key"], issue["fields"])
