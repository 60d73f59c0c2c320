"""Histories of a Jira site whose issues, permissions and index change under a changing filter."""

from itertools import count
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from headwater.demo.jira import SampleJira
from headwater.sources.jira.sync import changes as listing_of_changes
from headwater.sources.jira.sync import intake
from headwater.support import moments

from support.simulation import jira_tables
from support.simulation.history import START, History, Trouble, troubles

PROJECTS, STATUSES, PEOPLE = ["ENG", "OPS", "WEB"], ["To Do", "In Progress", "Done"], ["ada", None]
KINDS = ["add", "edit", "edit", "status", "assign", "move", "delete", "uncomment", "tie"]
KINDS += ["sprint", "link", "unlink", "move work"]
DATASETS = ["issues", "issues", "comments", "several", "several"]
SHORT_LAG, LONG_LAG = 600, 20 * 3600  # within the lookback; within a sweep's reach

changes = st.tuples(
    st.sampled_from(KINDS),
    st.integers(0, 30),
    st.integers(0, 5),
    st.sampled_from([0, 0, 0, 0, SHORT_LAG, SHORT_LAG, LONG_LAG]),
)
batches = st.lists(changes, min_size=1, max_size=6)
filters = st.fixed_dictionaries(
    {
        "projects": st.sets(st.integers(0, 2), max_size=2),
        "statuses": st.sets(st.sampled_from(STATUSES), max_size=2),
        "people": st.sampled_from([(), (), ("ada",), (None,)]),
        "days": st.sampled_from([None, None, 2, 10]),
    }
)


class TrackingHistory(History):
    @initialize(
        cloud=st.booleans(),
        dataset=st.sampled_from(DATASETS),
        output=st.sampled_from(["db"] * 8 + ["lake"] * 7 + ["duck"]),
        size=st.integers(0, 24),
        cap=st.integers(3, 7),
        skew=st.sampled_from([0, -5 * 3600, 3600]),
        quirky=st.booleans(),
        filter=filters,
    )
    def begin(self, **drawn):
        self._begin(**drawn | self.fixed)

    def _begin(self, cloud, dataset, output, size, cap, skew, quirky, filter):
        self.closing.enter_context(patch.object(intake, "BATCH", 4))
        self.closing.enter_context(patch.object(listing_of_changes, "CROWD", 4))
        jira = self.world.transport.add(SampleJira(cloud, self.clock.now))
        jira.page_cap = jira.id_page_cap = cap
        jira.skew, jira.latency, jira.keep_requests = skew, 0.4, 0
        jira.login_reason_header = jira.may_skip_validation = not quirky
        jira.stale_search = jira.exact_updated = quirky and not cloud
        jira.omits_empty_lists = quirky and cloud
        jira.result_window = None if cloud else 24
        self.site, self.dataset, self.output, self.filter = jira.site, dataset, output, filter
        self.projects = [self.site.add_project(key) for key in PROJECTS]
        self.serial, self.made = count(), {}
        board = self.site.add_board(PROJECTS[0])
        self.sprints = [self.site.add_sprint(board), self.site.add_sprint(board), None]
        self.tables = list(jira_tables.SEVERAL) if dataset == "several" else [dataset]
        for n in range(size):
            age, fields = (
                (size - n) * 50_000,
                {"status": STATUSES[n // 2 % 3], "assignee": PEOPLE[n % 2]},
            )
            issue = self.site.add(PROJECTS[n % 5 % 3], age, **fields)
            self.site.comment(issue, "First", age)
            self.site.log_work(issue, 60, age)
        self.lagging = {}  # when the index will catch up, by issue ID
        self.hidden = set()
        self.needs_sweep = False
        # Each project loads from the earliest updatedFrom: surely of good runs, maybe of others.
        self.surely_from, self.maybe_from = {}, {}
        self.endpoints = {"jira": jira.endpoint()}
        self.server = jira

    # What can happen

    def apply(self, change):
        (kind, pick, choice, lag), site = change, self.site
        issues = sorted(site.issues.values(), key=lambda issue: issue.id)
        fields = {"indexed": not lag}
        if kind == "add" or not issues:
            issue = site.add(self.projects[pick % 3].key, status=STATUSES[choice % 3], **fields)
            touched = [issue]
        else:
            touched = issues[pick % len(issues) :][: 9 if kind == "tie" else 1]
        for issue in touched:
            if kind in ("link", "unlink", "move work") and issues:
                self._change_two(issue, issues[choice % len(issues)], kind, lag)
                continue
            fields["indexed"] = not lag and issue.id not in self.lagging
            if self.server.stale_search and not fields["indexed"]:
                # A stated limit: an unindexed edit in the same second as the last cannot be seen.
                self.clock.time += issue.updated == int(self.server.clock()) * 1000
            self._change(issue, kind, choice, fields)
            if lag:
                self.lagging.setdefault(issue.id, (self.clock.time + lag, issue))
        self.needs_sweep |= lag == LONG_LAG

    def _change_two(self, issue, other, kind, lag):
        site = self.site
        if kind == "unlink" and issue.links:
            link = issue.links[0]
            other = link.target if link.source is issue else link.source
        elif kind == "unlink" or other is issue:
            return
        if {issue.id, other.id} & self.lagging.keys():
            return
        self.clock.time += 1  # see the limit above
        if kind == "link":
            site.link(issue, other, indexed=not lag)
        elif kind == "unlink":
            site.unlink(link, indexed=not lag)
        elif issue.worklogs:
            site.move_worklog(issue, issue.worklogs[0].id, other, indexed=not lag)
        for each in (issue, other) if lag else ():
            self.lagging[each.id] = (self.clock.time + lag, each)

    def _change(self, issue, kind, choice, options):
        site, text = self.site, f"Text {next(self.serial)}"
        if kind == "delete":
            site.delete(issue, **options)
        elif kind == "uncomment" and issue.comments:
            site.delete_comment(issue, issue.comments[choice % len(issue.comments)].id, **options)
        else:
            fields = {
                "status": {"status": STATUSES[choice % 3]},
                "assign": {"assignee": PEOPLE[choice % 2]},
                "sprint": {"sprint": self.sprints[choice % 3]},
                "move": {"project": self.projects[choice % 3].key},
            }
            site.edit(issue, summary=text, **fields.get(kind, {}), **options)
            site.comment(issue, text, **options)

    def tick(self):
        for id, (due, issue) in list(self.lagging.items()):
            if due <= self.clock.time:
                self.site.reindex(issue)
                del self.lagging[id]

    def expire_page_tokens(self):
        self.server.token_epoch += 1

    @rule(batch=batches)
    def change(self, batch):
        for change in batch:
            self.apply(change)
            self.wait(20)

    @rule(seconds=st.sampled_from([1, 700, 700, 4000, 100_000]))
    def wait(self, seconds):
        self.clock.time += seconds
        self.tick()

    @rule(filter=filters, runs=troubles(changes))
    def change_filter_and_run_into_trouble(self, filter, runs):
        self.filter = filter
        self._run_into(runs, sweep=False)

    @rule(
        kind=st.sampled_from(["blink", "blink", "hide", "hide project", "rename"]),
        pick=st.integers(0, 30),
        then_run=st.booleans(),
    )
    def change_quietly(self, kind, pick, then_run):
        """None of these touches `updated`."""
        site, project = self.site, self.projects[pick % 3]
        issue = (
            sorted(site.issues.values(), key=lambda i: i.id)[pick % len(site.issues)]
            if site.issues
            else None
        )
        if kind == "rename":
            site.rename_project(project.key, f"{project.key[:3]}{next(self.serial)}")
        elif kind == "hide project":
            site.hidden ^= {project.key}
        elif kind == "hide" and issue:
            self.hidden ^= {issue.id}
            site.hide(issue, issue.id in self.hidden)
        elif issue:
            site.unindex(issue)
            self.lagging.setdefault(issue.id, (self.clock.time + SHORT_LAG, issue))
        # In a count, an old issue that appears can cancel one that vanishes.
        self.needs_sweep |= kind in ("hide", "blink")
        if then_run:
            self.plain_run(None, 0)

    @precondition(lambda self: self.dataset == "several")
    @rule(table=st.sampled_from(jira_tables.SEVERAL[1:]), runs=troubles(changes))
    def lose_a_table_and_run_into_trouble(self, table, runs):
        """It is emptied, or it leaves the pipeline for a run and comes back."""
        if self.output == "db" and jira_tables.rows(self.project, "db", table):
            if len(runs) > 1:
                self.project.sql(f"DELETE FROM {table}")
            else:
                self.tables.remove(table)
                self._run(Trouble(), sweep=False)
                self.tables = list(jira_tables.SEVERAL)
        self._run_into(runs, sweep=False)

    @rule(pick=st.integers(0, 30), batch=batches)
    def break_an_issue_for_two_runs(self, pick, batch):
        issues = sorted(self.site.issues)
        self.server.failing = {issues[pick % len(issues)]: "updated"} if issues else {}
        for _ in range(2):
            self.change(batch)
            self._run(Trouble(), sweep=False)
        self.server.failing, self.needs_sweep = {}, True

    @rule(filter=filters, crash_at=st.sampled_from(range(6, 50)), then=filters)
    def crash_between_two_filters(self, filter, crash_at, then):
        self.filter = filter
        self._run(Trouble(crash_at=crash_at), sweep=False)
        self.plain_run(then, 0)

    @rule(batch=batches, runs=troubles(changes), sweep=st.booleans())
    def change_and_run_into_trouble(self, batch, runs, sweep):
        self.change(batch)
        self._run_into(runs, sweep)

    def _run_into(self, runs, sweep):
        for trouble in runs:
            self._run(trouble, sweep)
            self.needs_sweep |= self.disk.was_full  # with state unsaved, a sweep reads the table

    @rule(filter=st.none() | filters, pause=st.sampled_from([0, 700]))
    def plain_run(self, filter, pause):
        self.filter = filter or self.filter
        self.wait(pause)
        settled = not self.lagging and not self.needs_sweep
        if self._run(Trouble(), sweep=False) and settled:
            self._assert_true_copy()

    def calm_down(self):
        self.site.hidden.clear()
        self.plain_run(None, 700)
        self.wait(max([0, *(due - self.clock.time for due, _ in self.lagging.values())]))
        assert self._run(Trouble(), sweep=True), self.last_run
        self._assert_true_copy()
        assert self._run(Trouble(), sweep=False), self.last_run
        assert self.last_run.written == self.last_run.marked == 0, "a quiet poll delivered"

    # What must hold

    def _run(self, trouble, sweep):
        filter, start = self.filter, self._updated_from()
        spelled = {
            "projectKeys": [self.projects[n].key for n in sorted(filter["projects"])],
            "statuses": sorted(filter["statuses"]),
            "assigneeIds": [self.site.user_id(p) if p else "unassigned" for p in filter["people"]],
            "updatedFrom": moments.rfc3339(moments.from_millis(start)) if start else None,
        }
        mode = "cdm" if self.dataset == "several" else "raw"
        input = {"endpoint": "jira", "datasets": self.tables, "mode": mode, "filter": spelled}
        self.made |= self.site.issues
        pipeline = {"input": input, "output": {"endpoint": self.output, "table": "p"}}
        before, lagged = self._live(), set(self.lagging)
        if list(self.project.folder.glob("lake/*/.*")):
            before = {}  # this run may publish marks that an earlier one made
        good = self.attempt(self.endpoints, pipeline, trouble, sweep)
        for id in self._selected():
            self.maybe_from[id] = min(start, self.maybe_from.get(id, start))
            if good and not self.disk.was_full:
                self.surely_from[id] = min(start, self.surely_from.get(id, start))
        if not any(isinstance(event, tuple) for _, event in trouble.requests):
            rightful = self._expected(self.surely_from, lagged if self.server.stale_search else ())
            wrongly = (before.keys() - self._live().keys()) & rightful.keys()
            assert not wrongly, f"{wrongly} were marked, and are in the filter"
        return good

    def _updated_from(self):
        return int(START - self.filter["days"] * 86400) * 1000 if self.filter["days"] else 0

    def _selected(self):
        chosen = [self.projects[n] for n in self.filter["projects"] or range(3)]
        return {project.id for project in chosen if project.key not in self.site.hidden}

    def _expected(self, starts, unsure=(), loosely=False):
        """The rows of the issues that Jira answers to the filter."""
        filter, selected, start = self.filter, self._selected(), self._updated_from()
        issues = [
            issue
            for issue in self.site.issues.values()
            if issue.home.id in selected
            and issue.id not in self.hidden
            and issue.id not in unsure
            and (not filter["statuses"] or issue.status in filter["statuses"])
            and (not filter["people"] or issue.assignee in filter["people"])
            and issue.updated >= min(start, starts.get(issue.home.id, start))
        ]
        return jira_tables.expected(self.tables, issues, loosely)

    def _live(self):
        live = {}
        for table in self.tables:
            since_mark = {}
            for row in self._rows(table):
                versions = since_mark.setdefault((table, row["id"]), [])
                if row.get("_deleted_at"):
                    versions.clear()
                    continue
                version = jira_tables.version(table, row, self.server.cloud)
                repeats = version in (
                    versions if table in jira_tables.NEVER_BACK else versions[-1:]
                )
                assert self.may_repeat or not repeats, f"{table} {row['id']} came twice"
                versions.append(version)
            live |= {id: versions[-1] for id, versions in since_mark.items() if versions}
        return live

    def _rows(self, table):
        return jira_tables.rows(
            self.project, self.output, "p" if table == self.tables[0] else table
        )

    def _is_parked(self, version):
        """Whether the row is of a project that is not selected, and so stays as it is."""
        keys = version.keys or self._keys_of(version.issue)
        homes = {self.site.find_project(key.partition("-")[0]).id for key in keys}
        return bool(homes - self._selected())

    def _keys_of(self, issue):
        rows = [row for row in self._rows("issues") if row["id"] == str(issue) and row.get("key")]
        return [rows[-1]["key"]] if rows else [self.made[issue].key] if issue in self.made else []

    def _assert_true_copy(self):
        required, allowed = (
            self._expected(self.surely_from),
            self._expected(self.maybe_from, (), True),
        )
        if self.may_repeat and self.output == "lake":
            # Files cannot be read back, so marks that unsaved state forgot stay forgotten.
            ever = {
                jira_tables.version(table, row, self.server.cloud)
                for table in self.tables
                for row in self._rows(table)
                if "_deleted_at" not in row
            }
            assert ever >= set(required.values()), f"lost: {set(required.values()) - ever}"
            return
        live = self._live()
        assert required.items() <= live.items(), f"lost or stale: {required.items() - live.items()}"
        extra = {id: it for id, it in live.items() - allowed.items() if not self._is_parked(it)}
        assert not extra, f"surplus: {extra}"
