"""Runs of a Jira pipeline, and what is checked after each kind."""

from functools import partial
from unittest.mock import patch

from headwater.contracts import LEFT_FILTER
from headwater.demo.server import Response
from headwater.sources.jira.sync import changes, fetch_issues

from support.simulation.history import History, Trouble
from support.simulation.jira import checks
from support.simulation.jira.directory import LISTS
from support.simulation.jira.expectation import Expectation, Reach
from support.simulation.jira.output import Database, Lake
from support.simulation.jira.site import Change

CALM = Trouble()
HOUR = 3600


class JiraRuns(History):
    def start(self, jira, config):
        self.closing.enter_context(patch.object(fetch_issues, "BATCH", 4))
        self.closing.enter_context(patch.object(changes, "CROWD", 4))
        self.jira, self.config, self.server = jira, config, jira.server
        self.apply, self.tick = jira.apply, jira.tick
        self.write_to(config.output)
        self.in_files = not self.in_tables
        self.copy = (Lake if self.in_files else Database)(self.store)
        self.reach = Reach()
        self.followed = set()  # issues that the last run was seen to hold

    def expire_page_tokens(self):
        self.server.token_epoch += 1

    def lie(self, fault, request):
        """It comes with all that a good answer of no issues would have."""
        if reply := super().lie(fault, request):
            nothing = {"issues": [], "values": [], "comments": [], "worklogs": [], "total": 0}
            return Response(
                reply.body | nothing | {"issueChangeLogs": [], "isLast": True, "count": 0}
            )
        return None

    def open(self):
        return self.workspace({"jira": self.server.endpoint()}, self.config.pipeline(self.jira))

    def run(self, trouble=CALM, sweep=False, **order):
        """Says whether it was a good one. Even a bad one may mark nothing that Jira still has."""
        jira, config = self.jira, self.config
        jira.run_clocks()
        lagged, was_hidden, tables = set(jira.lagging), set(jira.site.hidden), config.tables
        config.follows_names &= not config.raw or len(tables) > 1
        # This run may publish marks that an earlier one made.
        before = (
            {} if self.in_files and self.store.has_unpublished else self.copy.live(tables, "id")
        )
        endpoints, selected = {"jira": self.server.endpoint()}, config.selected(jira)
        good = self.attempt(endpoints, config.pipeline(jira), trouble, sweep, **order)
        if any("from the start" in warning for warning in self.last_run.warnings):
            self.forget()
        self.may_repeat |= any(
            "whole history" in it and "was added" not in it for it in self.last_run.warnings
        )
        jira.needs_sweep |= self.disk.was_full  # with state unsaved, a sweep reads the table
        changed = any(
            isinstance(it, Change) and it.kind != "hide project" for _, it in trouble.requests
        )
        follows = not set(tables) <= set(LISTS) and "since" not in order
        is_sure = good and follows and not self.disk.was_full
        self.reach.note(selected + config.selected(jira), config.updated_from, good=False)
        if is_sure:
            self.reach.note({*selected} & {*config.selected(jira)}, config.updated_from, good=True)
        if not changed and any(before.values()):
            self._assert_rightly_marked(before, lagged, was_hidden)
        self.followed = set()
        return good

    def poll(self):
        """A run with no trouble. Unless a stated limit applies, the copy must then be true."""
        jira, tables = self.jira, self.config.tables
        if self.clock.time - jira.directory.changed_at < HOUR and len(tables) > 1:
            tables = [name for name in tables if name not in LISTS]  # those are read hourly
        settled, followed = not jira.lagging and not jira.needs_sweep, self.followed
        if self.run() and settled:
            self.assert_true_copy(tables, swept=False, followed=followed)

    def sweep(self):
        """Once the index has caught up, a good sweep leaves nothing owed."""
        jira = self.jira
        self.clock.time = max([self.clock.time, *(due for due, _ in jira.lagging.values())])
        jira.tick()
        if good := self.run(sweep=True):
            if not jira.site.hidden & {it.key for it in jira.projects} and self.is_whole:
                jira.needs_sweep = jira.directory.renamed = False
            self.assert_true_copy(self.config.tables, swept=True)
        return good

    @property
    def is_whole(self):
        """Whether a sweep now reaches every project and table that a later poll could."""
        return not self.config.filter.projects and not self.config.left_out

    def settle(self):
        self.jira.show_projects()
        assert self.sweep(), self.last_run

    def forget(self):
        """State is lost, and with it each project's earliest `updatedFrom`."""
        self.reach.surely, self.followed = {}, set()
        self.may_repeat = self.reach.was_forgotten = True

    def expect(self, **how):
        return Expectation(self.jira, self.config, self.reach, **how)

    def assert_true_copy(self, tables, **how):
        expectation, cloud = self.expect(**how), self.server.cloud
        checks.assert_true_copy(expectation, self.copy.live(tables), cloud)
        if self.in_files and not self.may_repeat:
            # Versions that differ only by a key look alike once that is removed.
            alike = {"comments"} if self.config.has("no keys") else set()
            checks.assert_no_repeats(self.copy, set(tables) - alike, self.jira)
        self.followed = expectation.held
        self.tally["true copies of Jira"] += 1

    def _assert_rightly_marked(self, before, lagged, was_hidden):
        jira, after = self.jira, self.copy.live(before, "id")
        if "worklogs" in after and not self.server.time_tracking:
            # A stated limit: a stopped run may owe these marks, and nothing can lift them now.
            reasons = {it["id"]: it.get("_deleted_reason") for it in self._all_worklogs()}
            after["worklogs"] |= {id: None for id, it in reasons.items() if it == LEFT_FILTER}
        if marked := {
            table: ids for table in before if (ids := before[table].keys() - after[table])
        }:
            # Only the index can tell what matches `jql`, or anything at all if it serves issues.
            unsure = lagged if self.server.stale_search or self.config.filter.jql else ()
            starts = {it.id: 0 for it in jira.projects}
            expect = partial(Expectation, jira, self.config, Reach(starts, starts), swept=False)
            if not was_hidden ^ jira.site.hidden:
                checks.assert_rightly_marked(expect(unsure=unsure), marked)
            # An issue stays while its project is out of reach, unless it has just moved there.
            moved = [id for id, homes in jira.homes.items() if len(homes) > 1]
            with patch.object(jira.site, "hidden", set()):
                issues = {"issues": marked.get("issues", ())}
                checks.assert_rightly_marked(expect(unsure={*unsure, *moved}), issues)

    def _all_worklogs(self):
        if self.in_files:
            return [row for row, _ in self.copy.lines("worklogs")]
        return self.store.rows("worklogs")
