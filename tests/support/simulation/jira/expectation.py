"""Which rows must be live after a run, and which may be. Each leeway is a documented one."""

from dataclasses import dataclass, field
from typing import NamedTuple

from headwater.demo.jira.fields import TIME_TRACKING
from headwater.demo.jira.model import SUBTASK

from support.simulation.jira.directory import LISTS
from support.simulation.jira.tables import NAMES, link_row, rows_of_issue, rows_of_list, sprint_row

NARROW = {"key", "summary", "updated_at", "status", "status_category", "priority"}


class Want(NamedTuple):
    required: bool
    cells: dict  # of the row, if it is live


ANY = Want(False, {})


def _unless(row, cell):
    return {name: it for name, it in row.items() if name != cell}


@dataclass
class Reach:
    """Each project loads from the earliest `updatedFrom`: surely of good runs, maybe of others."""

    surely: dict = field(default_factory=dict)
    maybe: dict = field(default_factory=dict)
    was_forgotten: bool = False

    def note(self, projects, start, *, good):
        for starts in (self.maybe, self.surely) if good else (self.maybe,):
            starts |= {it.id: min(start, starts.get(it.id, start)) for it in projects}


class Expectation:
    def __init__(self, jira, config, reach, *, swept, followed=frozenset(), unsure=None):
        """`followed` are the issues that were sure to be held after the run before this one.

        `unsure` is given for a run that may be bad: the issues that the index is wrong about.
        """
        self._jira, self._site, self._config, self._swept = jira, jira.site, config, swept
        self.selected = config.selected(jira)
        self._parked = reach.maybe.keys() - {it.id for it in self.selected}  # their rows stay
        matching = [it for it in config.matching(jira) if it.id not in (unsure or ())]
        self._was_forgotten = reach.was_forgotten
        self._is_good = unsure is None
        self._renamed = jira.directory.renamed and not swept

        def since(starts):
            start = config.updated_from
            return {
                it for it in matching if it.updated >= min(start, starts.get(it.home.id, start))
            }

        self._dropped = {it for it in matching if config.drops(jira, it)}
        self.held = since(reach.surely)
        self.required, self._allowed = self.held - self._dropped, since(reach.maybe) - self._dropped
        # A poll follows these: what becomes of any other issue waits for a sweep.
        gone = {it for it in followed if it.id not in self._site.issues}
        self.polled = {it.id for it in self.held | gone if it.home in self.selected}

    def wants(self, table):
        if table in LISTS:
            found = self._of_list(table)
        elif table == "links":
            found = self._of_links()
        else:
            found = {}
            for issue in self._allowed:
                found |= self._of_issue(table, issue)
        return {str(id): want for id, want in found.items()}

    def excuses(self, table, row, issues, keys):
        """Whether a row that names these may stay as it is, whatever Jira says of it."""
        site = self._site
        homes = {site.find_project(key.partition("-")[0]).id for key in keys}
        homes = homes or {home for id in issues for home in self._jira.homes[id]}
        homes |= {home for id in issues for home in self._jira.owed_in[id] if table != "links"}
        if table == "worklogs":  # it may have moved to an issue that could not be read
            holders = (it for it in self._jira.issues if int(row) in (w.id for w in it.worklogs))
            homes |= {home for it in holders for home in self._jira.owed_in[it.id]}
        is_parked = bool(homes & self._parked)
        if table == "links":
            if any(site.find_project(str(home)).key in site.hidden for home in homes):
                return True
            if any(it.id in issues for it in self.required):
                return not self._swept and not self.polled >= set(issues)
            # The other end may have given it a later key than that of the end that keeps it.
            is_parked |= any(self._jira.homes[id] & self._parked for id in issues)
            is_parked |= not self._swept and any(it.id in issues for it in self._allowed)
        if table == "sprint_issues" and any(map(self._is_astray, issues)):
            return True
        if table == "sprint_issues" and not all(map(self._knows_past_stays, issues)):
            return True
        if table == "sprint_issues" and self._renamed:  # or deleted
            return True
        if self._was_forgotten and not keys:
            # A stated limit: only state knew which project these rows were delivered for.
            moved = (it for it in self._jira.issues if it.id in issues)
            is_parked |= any(len(homes) > 1 and it.home not in self.selected for it in moved)
        return is_parked

    def _of_issue(self, table, issue):
        config = self._config
        rows = rows_of_issue(table, issue, self._site, config.raw, self._jira.lineage)
        unsure = set(NAMES) if self._renamed or not config.follows_names else set()
        if config.has("no keys") and table == "comments":
            unsure |= {"issue_key", "issueKey"}
        if table == "issues" and not config.raw:
            unsure |= rows[issue.id].keys() - NARROW if config.narrow else set()
            unsure |= {"sprint_id"} if self._is_astray(issue.id) else set()
            unsure |= set() if self._knows_parent(issue) else {"parent_id"}
        if table == "slas" and not self._swept:  # a breach edits no issue
            rows = {
                id: row if row["stopped_at"] else _unless(row, "breached")
                for id, row in rows.items()
            }
        if table == "sprint_issues" and (
            self._is_astray(issue.id) or self._renamed or not self._knows_past_stays(issue.id)
        ):
            return dict.fromkeys(rows, ANY)
        wants = {
            id: Want(issue in self.required, {n: it for n, it in row.items() if n not in unsure})
            for id, row in rows.items()
        }
        if table == "field_history" and not (
            self._knows_parent(issue) and self._knows_former_parents(issue.id)
        ):
            wants |= {f"{issue.id}:parent:{n}": ANY for n in range(len(issue.changes) + 2)}
        if table == "comments" and config.has("no secrets"):
            secret = [it.id for it in issue.comments if self._is_secret(it)]
            return self._less(wants, secret)
        return wants

    def _of_links(self):
        wants = {}
        for link in {link for issue in self._allowed for link in issue.links}:
            ends = link.source, link.target
            if not all(map(self._site.shows, ends)):
                continue
            seen = [
                near in self.required and not self._is_blind(near, far)
                for near, far in (ends, ends[::-1])
            ]
            required = self.required >= set(ends) or (any(seen) and self._is_good)
            knows_keys = self._swept or self.polled >= {it.id for it in ends}
            wants[link.id] = Want(required, link_row(link, self._config.raw) if knows_keys else {})
        return wants

    def _of_list(self, table):
        site, config = self._site, self._config
        rows = rows_of_list(table, site, self.selected, config.raw)
        wants = {id: Want(True, row) for id, row in rows.items()}
        if table == "users" and config.has("only active"):
            return self._less(wants, [it.id for it in site.users.values() if not it.active])
        if table == "fields" and not self._jira.server.time_tracking:
            return {id: want for id, want in wants.items() if id not in TIME_TRACKING}
        if table == "sprints":  # one that an issue names is looked up, whatever its board
            wants = {it.id: Want(False, sprint_row(it)) for it in site.sprints.values()} | wants
            if "issues" in config.tables and not config.narrow:
                named = (it for issue in self.required for it in issue.sprints)
                wants |= {it.id: Want(self._swept, sprint_row(it)) for it in named}
        return wants

    def _less(self, wants, dropped):
        return {id: it for id, it in wants.items() if id not in dropped}

    def _is_secret(self, comment):
        return comment.updated != comment.created if self._config.raw else comment.text == "Secret"

    def _knows_parent(self, issue):
        if issue.parent and self._is_blind(issue, issue.parent):
            return False
        is_polled = self._jira.parents.get(issue.id) in {None, *self.polled}
        return self._swept or is_polled

    def _knows_former_parents(self, id):
        """A poll notices only that one inside the filter has gone."""
        ids = {it.id for it in self._jira.former_parents(id)}
        return self._swept or ids <= self.polled - self._jira.unsteady

    def _knows_past_stays(self, id):
        """A stay that ended in a conversion has a row only while its sprint can be seen."""
        was_standard = any(not parent for _, parent in self._jira.lineage.get(id, ())[:-1])
        return self._knows_former_parents(id) and (self._swept or not was_standard)

    def _is_blind(self, near, far):
        return self._jira.blind.get((near.id, far.id)) == near.updated

    def _is_astray(self, id):
        """Only a sweep sees that a sub-task's parent outside the filter has changed sprints."""
        issue = self._site.issues.get(id)
        is_subtask = issue and issue.level == SUBTASK
        return is_subtask and issue.parent not in self.held and not self._swept
