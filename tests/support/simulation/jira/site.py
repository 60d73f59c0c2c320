"""A Jira site whose issues, permissions and index change, and what a poll cannot see of that."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

from hypothesis import strategies as st

from headwater.demo.jira import SampleJira
from headwater.demo.jira.model import EPIC, STANDARD, SUBTASK

from support.simulation.jira.directory import LISTS, PEOPLE, VERBS, ChangingDirectory

HIGH, MEDIUM, LOW = 2, 3, 4  # priorities
TASK_TYPE, SUBTASK_TYPE = 10002, 10003
SHORT_LAG, LONG_LAG = 600, 20 * 3600  # within the lookback; within a sweep's reach
SLA_HOURS = 90  # so that some cycles are breached from the start, and some during a history

EDITS = ["edit", "edit", "status", "assign", "priority", "move", "tie", "sprint", "parts"]
EDITS += ["flag"]  # which pauses an SLA
OTHERS = ["add", "add sub-task", "delete", "uncomment", "hush", "epic", "link", "link", "unlink"]
OTHERS += ["move work", "attach", "detach"]
OF_PARENTS = ["move sub-task", "move sub-task", "convert"]
QUIET = ["blink", "blink", "hide", "hide project", "rename project"]  # `updated` stays


class Change(NamedTuple):
    kind: str
    pick: int = 0  # which issue, or which of a list's things
    choice: int = 0  # the new value, or the other issue
    lag: int = 0  # of the index


def _changes(kinds):
    lags = [0, 0, 0, 0, SHORT_LAG, SHORT_LAG, LONG_LAG]
    parts = kinds, [*range(8), *range(24)], range(6), lags
    return st.builds(Change, *map(st.sampled_from, parts))


OF_LISTS = [f"{verb} {name}" for name in LISTS for verb in VERBS]
changes = _changes((EDITS + OTHERS + OF_PARENTS) * 8 + QUIET * 2 + OF_LISTS)
quiet_changes = _changes(QUIET * 4 + OF_LISTS)


class ChangingSite:
    def __init__(self, world, cloud, size, cap, skew, quirky):
        self.clock, self.serial = world.clock, count()
        self.server = jira = world.transport.add(SampleJira(cloud, self.clock.now))
        jira.page_cap = jira.id_page_cap = cap
        jira.list_cap = 3 * cap
        jira.skew, jira.latency, jira.keep_requests = skew, 0.4, 0
        jira.login_reason_header = jira.may_skip_validation = jira.has_user_list = not quirky
        jira.stale_search = jira.exact_updated = quirky and not cloud
        jira.omits_empty_lists = quirky and cloud
        jira.result_window = None if cloud else 24
        jira.signs_avatars = True
        self.site = jira.site
        self.directory = ChangingDirectory(self.site, self.clock, self.serial)
        self.projects = self.directory.projects
        self._time_left = self.site.add_field("Time left", "number")
        self.site.add_sla("OPS", "Time to resolution", SLA_HOURS, ("new", "indeterminate"))
        self.lagging = {}  # when the index will catch up, by issue ID
        self.needs_sweep = False
        self.homes = defaultdict(set)  # each project that an issue has been in
        # Those in which some of its rows could not be read, and may still have an earlier key.
        self.owed_in = defaultdict(set)
        self.parents = {}  # the ID of each issue's latest, though that may be deleted
        # A stated limit: an issue that was read only while its epic or a linked issue was hidden
        # lacks that until it next changes. This has its `updated`, by the IDs of both.
        self.blind = {}
        # By issue ID, each time from which it was a sub-task of some issue, or else of None.
        self.lineage = {}
        self.unsteady = set()  # issues whose former sub-tasks may have to wait for a sweep
        self._fill(size)

    def _fill(self, size):
        """The first issue is an epic. Others are in it, in a sprint, linked, or sub-tasks."""
        made = []
        for n in range(size):
            age, home = (size - n) * 50_000, self.projects[n % 5 % 3]
            fields = {"status": self.directory.status(n // 2), "assignee": PEOPLE[n % 3]}
            if n == 0:
                fields["type"] = "Epic"
            elif n % 6 == 1:
                fields |= {"parent": made[0], **self._parts(home, 1)}
            elif n % 6 == 3:
                home, fields = made[-1].home, fields | {"type": "Sub-task", "parent": made[-1]}
            made.append(issue := self.site.add(home.key, age, **fields))
            self.site.comment(issue, "First", age, author="bo")
            self.site.log_work(issue, 60, age)
            if n % 2 == 0:
                self.site.attach(issue, "first.txt", age=age, author="bo")
            if n % 6 == 2:
                self.site.edit(issue, age, sprint=self.directory.open_sprint(0))
            elif n % 6 == 5:
                self.site.link(issue, made[-2], age=age)
        self._note(made)

    @property
    def issues(self):
        return list(self.site.issues.values())

    def issue(self, pick):
        return self.issues[pick % len(self.issues)] if self.issues else None

    def tick(self):
        for id, (due, issue) in list(self.lagging.items()):
            if due <= self.clock.time:
                self.site.reindex(issue)
                del self.lagging[id]

    def run_clocks(self):
        """As an SLA's does, with no edit."""
        for issue in self.issues:
            issue.custom = issue.custom | {self._time_left: -self.clock.time}

    def apply(self, change):
        kind, pick, choice, lag = change
        if kind in OF_LISTS:
            self.directory.apply(*kind.split(), pick)
        elif kind in QUIET:
            self._change_quietly(kind, pick)
        elif kind == "add" or not self.issues:
            self._add(self.projects[pick % 3], lag, status=self.directory.status(choice))
        elif kind in EDITS:
            for issue in self.issues[pick % len(self.issues) :][: 9 if kind == "tie" else 1]:
                self._edit(issue, kind, choice, lag)
        elif kind in OF_PARENTS:
            self._change_parent(kind, pick, choice, lag)
        else:
            self._change(self.issue(pick), kind, choice, lag)
        self._note(self.issues)

    def former_parents(self, id):
        return [parent for _, parent in self.lineage.get(id, ())[:-1] if parent]

    def show_projects(self):
        for pick, project in enumerate(self.projects):
            if project.key in self.site.hidden:
                self._change_quietly("hide project", pick)

    def see_links(self):
        """`verify` finds the links that were never seen, though not the epics."""
        self.blind = {ids: it for ids, it in self.blind.items() if ids in self.parents.items()}

    def _add(self, home, lag, **fields):
        issue = self.site.add(home.key, indexed=not lag, **fields)
        self._indexing([issue], lag)

    def _edit(self, issue, kind, choice, lag):
        site, text, fields = self.site, f"Text {next(self.serial)}", {}
        if kind in ("move", "sprint") and issue.level == SUBTASK:
            issue = issue.parent
        match kind:
            case "status":
                fields["status"] = self.directory.status(choice)
            case "assign":
                fields["assignee"] = PEOPLE[choice % 3]
            case "priority":
                fields["priority"] = self.directory.priority([HIGH, MEDIUM, LOW][choice % 3])
            case "flag":
                fields["flagged"] = not issue.flagged
            case "parts":
                fields = self._parts(issue.home, choice)
            case "sprint":
                fields["sprint"] = self.directory.open_sprint(choice)
            case "move":
                fields["project"] = self.projects[choice % 3].key
        moving = self._family(issue)[1:] if kind == "move" else []
        indexed = self._indexing([issue, *moving], lag)
        was_hidden = not site.shows(issue)
        for each in (issue, *moving):
            site.edit(each, summary=text, indexed=indexed, **fields)
        site.comment(issue, text, indexed=indexed)
        if was_hidden and site.shows(issue):
            self._reappear([issue, *moving])

    def _change(self, issue, kind, choice, lag):
        site, other = self.site, self.issue(choice)
        comment = issue.comments[choice % len(issue.comments)] if issue.comments else None
        if kind == "delete":
            site.delete(issue, self._indexing(self._family(issue), lag))
        elif kind == "add sub-task" and issue.level == STANDARD and site.shows(issue):
            self._add(issue.home, lag, type="Sub-task", parent=issue)
        elif kind == "uncomment" and comment:
            site.delete_comment(issue, comment.id, indexed=self._indexing([issue], lag))
        elif kind == "hush" and comment:
            text = "Open" if comment.text == "Secret" else "Secret"
            site.edit_comment(issue, comment.id, text, indexed=self._indexing([issue], lag))
        elif kind == "attach":
            site.attach(issue, f"{next(self.serial)}.png", indexed=self._indexing([issue], lag))
        elif kind == "detach" and issue.attachments:
            site.detach(issue, issue.attachments[0].id, indexed=self._indexing([issue], lag))
        elif kind == "epic" and issue.level == STANDARD:
            epics = [it for it in self.issues if it.level == EPIC and it is not issue.parent]
            epic = epics[0] if epics else None
            indexed = self._indexing(list(filter(None, [issue, issue.parent, epic])), lag)
            site.edit(issue, parent=epic, indexed=indexed)
        elif kind == "link" and other is not issue:
            site.link(issue, other, indexed=self._indexing([issue, other], lag))
        elif kind == "unlink" and (links := [it for each in self.issues for it in each.links]):
            link = issue.links[0] if issue.links else links[choice % len(links)]
            site.unlink(link, indexed=self._indexing([link.source, link.target], lag))
        elif kind == "move work" and issue.worklogs and other is not issue:
            self._indexing([issue], 0)
            site.move_worklog(issue, issue.worklogs[0].id, other, 0, self._indexing([other], lag))

    def _change_parent(self, kind, pick, choice, lag):
        """A sub-task shares its parent's project and visibility, and has no sub-tasks itself."""
        site, levels = self.site, (SUBTASK, STANDARD) if kind == "convert" else (SUBTASK,)
        shown = list(filter(site.shows, self.issues))
        movable = [it for it in shown if it.level in levels and len(self._family(it)) == 1]
        if not movable:
            return
        issue, types = movable[pick % len(movable)], {id: it for it, id in site.types.items()}
        others = [it for it in shown if it.level == STANDARD and it.home is issue.home]
        others = [it for it in others if it not in (issue, issue.parent)]
        if kind == "convert" and issue.level == SUBTASK:
            parent, type = None, types[TASK_TYPE]
        elif others:
            parent, type = others[choice % len(others)], types[SUBTASK_TYPE]
        else:
            return
        self.unsteady |= {issue.id} if kind == "convert" else set()
        self.unsteady |= self.lagging.keys() & {issue.parent and issue.parent.id}
        indexed = self._indexing(list(filter(None, [issue, issue.epic])), lag)
        site.edit(issue, type=type, parent=parent, indexed=indexed)
        self.lineage[issue.id].append((issue.updated, parent))

    def _change_quietly(self, kind, pick):
        site, project, issue = self.site, self.projects[pick % 3], self.issue(pick)
        if kind == "rename project":
            site.rename_project(project.key, f"{project.key[:3]}{next(self.serial)}")
        elif kind == "hide project":
            site.hidden ^= {project.key}
            self._reappear([it for it in self.issues if it.home is project])
        elif kind == "hide" and issue:
            family = self._family(issue.parent if issue.level == SUBTASK else issue)
            hidden = issue.id not in site.index.hidden
            for each in family:
                site.hide(each, hidden)
            self._reappear(family)
        elif issue:
            site.unindex(issue)
            self.lagging.setdefault(issue.id, (self.clock.time + SHORT_LAG, issue))
        # A stated limit: in a count, an old issue that appears can cancel one that vanishes.
        self.needs_sweep |= kind in ("hide", "blink")

    def _reappear(self, issues):
        self.unsteady |= {it.id for it in issues}
        for far in filter(self.site.shows, issues):
            ends = [end for link in far.links for end in (link.source, link.target)]
            for near in (*ends, *self.site.children.get(far.id, {}).values()):
                self.blind[near.id, far.id] = near.updated

    def _indexing(self, issues, lag):
        """Says whether the index takes a change to these issues at once."""
        dues = [self.lagging[it.id][0] for it in issues if it.id in self.lagging]
        if not (lag or dues):
            return True
        if self.server.stale_search:
            # A stated limit: an unindexed edit in the same second as the last cannot be seen.
            self.clock.time += any(it.updated >= int(self.server.clock()) * 1000 for it in issues)
        for issue in issues:
            self.lagging.setdefault(issue.id, (min(dues, default=self.clock.time + lag), issue))
        self.needs_sweep |= lag == LONG_LAG
        return False

    def _parts(self, home, choice):
        def some(things):
            return [things[choice % len(things)].name] if things and choice else []

        return {"components": some(home.components), "fix_versions": some(home.versions)}

    def _family(self, issue):
        children = self.site.children.get(issue.id, {}).values()
        return [issue, *(it for it in children if it.level == SUBTASK)]

    def _note(self, issues):
        for issue in issues:
            self.homes[issue.id].add(issue.home.id)
            parent = issue.parent if issue.level == SUBTASK else None
            self.lineage.setdefault(issue.id, [(issue.created, parent)])
        self.parents |= {issue.id: issue.parent.id for issue in issues if issue.parent}
