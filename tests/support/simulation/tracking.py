"""Histories of a Jira site that changes, under a config that changes, into tables that suffer."""

from contextlib import suppress
from copy import deepcopy

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from headwater.errors import DamagedState, UsageError
from headwater.support import moments

from support.simulation.history import Trouble, outputs, troubles
from support.simulation.jira.config import Config, datasets, filters, steps
from support.simulation.jira.damage import DAMAGES, damage
from support.simulation.jira.runs import JiraRuns
from support.simulation.jira.site import Change, ChangingSite, changes, quiet_changes

RELOADS = ["reset", "reset a project", "rewind", "backfill", "filters", "fields", "leave out"]
LOSSES = ["state", "state garbled", "table emptied", "table dropped"]

batches = st.lists(changes, min_size=1, max_size=6)
picks = st.sampled_from(range(30))
runs = troubles(changes)


class TrackingHistory(JiraRuns):
    @initialize(
        cloud=st.booleans(),
        datasets=datasets,
        raw=st.sampled_from([False, False, True]),
        output=outputs(db=24, lake=7, csv=4, parquet=4, duck=1),
        size=st.sampled_from([*range(13), *range(4, 25, 2)]),
        cap=st.integers(3, 7),
        skew=st.sampled_from([0, -5 * 3600, 3600]),
        quirky=st.booleans(),
        filter=filters,
        steps=steps,
    )
    def begin(self, **drawn):
        self._begin(**drawn | self.fixed)

    def _begin(self, cloud, datasets, raw, output, size, cap, skew, quirky, filter, steps):
        jira = ChangingSite(self.world, cloud, size, cap, skew, quirky)
        self.start(jira, Config(datasets, raw, output, filter, steps))

    # Jira changes

    @rule(batch=batches)
    def change(self, batch):
        for change in batch:
            self.apply(change)
            self.wait(20)

    @rule(seconds=st.sampled_from([1, 700, 700, 4000, 100_000]))
    def wait(self, seconds):
        self.clock.time += seconds
        self.tick()

    @rule(batch=st.lists(quiet_changes, min_size=1, max_size=4), then=st.sampled_from(range(3)))
    def change_quietly(self, batch, then):
        self.change(batch)
        if then:
            (self.poll, self.sweep)[then - 1]()

    @rule(
        batch=st.lists(changes, max_size=6),
        filter=st.none() | filters,
        pause=st.sampled_from([0, 700, 4000]),
    )
    def change_and_poll(self, batch, filter=None, pause=0):
        self.config.filter = filter or self.config.filter
        self.change(batch)
        self.wait(pause)
        self.poll()

    @rule(
        kind=st.sampled_from(["hide", "hide project"]),
        pick=picks,
        edits=st.lists(picks, max_size=3),
    )
    def hide_for_a_sweep(self, kind, pick, edits):
        """The links and the children of an issue come back with it, since they were seen before."""
        self.settle()
        blind, none_was_hidden = dict(self.jira.blind), not self.jira.site.index.hidden
        self.change([Change(kind, pick), *(Change("edit", it) for it in edits if self.jira.issues)])
        self.sweep()
        self.change([Change(kind, pick)])
        self.jira.needs_sweep = True
        if none_was_hidden and not blind and not self.config.updated_from:
            self.jira.blind = {}
        self.sweep()

    # Runs go wrong

    @rule(batch=batches, runs=runs, sweep=st.booleans())
    def change_and_run_into_trouble(self, batch, runs, sweep=False):
        self.change(batch)
        self._run_into(runs, sweep)

    @rule(filter=filters, runs=runs)
    def change_filter_and_run_into_trouble(self, filter, runs):
        self.config.filter = filter
        self._run_into(runs)

    @rule(filter=filters, crash_at=st.sampled_from(range(6, 50)), then=filters)
    def crash_between_two_filters(self, filter, crash_at, then):
        self.config.filter = filter
        self.run(Trouble(crash_at=crash_at))
        self.change_and_poll([], then)

    @rule(
        what=st.sampled_from(["updated", "updated", "comment", "changelog", "users", "worklogs"]),
        pick=picks,
        batch=batches,
    )
    def be_refused_for_two_runs(self, what, pick, batch):
        """A part of one issue cannot be read, or all users, or all worklogs."""
        server, issue = self.server, self.jira.issue(pick)
        server.may_list_users, server.time_tracking = what != "users", what != "worklogs"
        server.failing = {issue.id: what} if issue else {}
        for _ in range(2):
            self.change(batch)
            self.run()
        server.failing, server.may_list_users, server.time_tracking = {}, True, True
        self.jira.needs_sweep = True
        for it in self.jira.issues if what == "worklogs" else filter(None, [issue]):
            self.jira.owed_in[it.id] |= self.jira.homes[it.id]

    # The user acts

    @rule(how=st.sampled_from(RELOADS), pick=picks, steps=steps, batch=batches, runs=runs)
    def reload(self, how, pick, steps, batch, runs):
        config, project = self.config, self.jira.projects[pick % 3]
        since = moments.rfc3339(moments.at(self.clock.time - pick * 40_000))
        self.change(batch)
        if how == "backfill":
            self.may_repeat = True
            self._run_into(runs, since=since)
            return
        if how == "leave out" and len(config.tables) > 1:
            config.left_out = {config.tables[pick % len(config.tables)]}
            self.run()
            self.may_repeat, config.left_out = True, set()
        elif how == "filters":
            config.steps = steps
        elif how == "fields":
            config.narrow = not config.narrow
        elif how == "rewind":
            with suppress(UsageError, DamagedState):  # it has no cursor to move
                cursors = {it.key: it.value for it in self.open().state.cursors("p")}
                if since < (cursors.get(project.key) or ""):
                    self.open().state.set("p", project.key, since)
                    self.may_repeat = True
        elif how.startswith("reset"):
            with suppress(UsageError, DamagedState):
                self.open().state.reset("p", project.key if "project" in how else None)
                self.forget()
        self._run_into(runs)

    @rule(what=st.sampled_from(LOSSES), pick=picks, batch=batches, runs=runs)
    def lose(self, what, pick, batch, runs):
        state, tables = self.project.state_path("p"), self.config.tables
        table = tables[pick % len(tables)]
        if what.startswith("state") and state.exists():
            state.unlink() if what == "state" else state.write_text("{garbled}\n")
            self.forget()
        elif self.in_files:
            self.store.drop(table)
        elif what.startswith("table"):
            (self.store.drop if "dropped" in what else self.store.delete)(table)
        self.tally["lost tables" if what.startswith("table") else "lost states"] += 1
        self.change_and_run_into_trouble(batch, runs)

    @rule(what=st.sampled_from(["tables", "state"]), batch=batches, runs=runs, after=batches)
    def restore_a_backup(self, what, batch, runs, after):
        state, surely = self.project.state_path("p"), deepcopy(self.reach.surely)
        if what == "tables" and not self.in_files and (restore := self.store.back_up()):
            self.change_and_run_into_trouble(batch, runs)
            restore()
        elif state.exists():
            saved = state.read_bytes()
            self.change_and_run_into_trouble(batch, runs)
            state.write_bytes(saved)
            self.forget()
            self.reach.surely = surely
        self.tally["restores"] += 1
        self.change_and_poll(after)

    @rule(how=st.sampled_from(DAMAGES), table=picks, pick=picks, runs=st.just([]) | runs)
    def damage_and_repair(self, how, table, pick, runs):
        self.settle()
        if not self.jira.blind:
            found = self.open().verify("p")
            assert not found, f"verify cried wolf: {found}"
        table = self.config.tables[table % len(self.config.tables)]
        if not (done := damage(self, how, table, pick)):
            return
        found = self.open().verify("p")
        named = {name.removeprefix(f"{table} ").split()[0] for name in getattr(found, done.kind)}
        assert done.id in named, f"verify missed {done} in {table}: {found}"
        self._run_into([it._replace(requests=_faults(it)) for it in runs], repair=True)
        assert self.run(repair=True), self.last_run
        self.jira.see_links()
        self.assert_true_copy(self.config.tables, swept=True)
        found = self.open().verify("p")
        assert not found, f"repair left {found}"
        self.tally["repairs"] += 1

    @rule(pick=picks, runs=st.just([]) | runs)
    def migrate_and_backfill(self, pick, runs):
        """A change that leaves `updated` alone, and the remedy for it."""
        self.settle()
        if (issue := self.jira.issue(pick)) in self.followed and "issues" in self.config.tables:
            self.jira.site.rewrite(issue, summary=f"Migrated {next(self.jira.serial)}")
            since, self.may_repeat = moments.rfc3339(moments.from_millis(issue.updated)), True
            self._run_into([it._replace(requests=_faults(it)) for it in runs], since=since)
            assert self.run(since=since), self.last_run
            self.assert_true_copy(self.config.tables, swept=True)

    def calm_down(self):
        self.jira.show_projects()
        self.change_and_poll([], pause=700)
        self.settle()
        assert self.run(), self.last_run
        assert self.last_run.written == self.last_run.marked == 0, "a quiet poll delivered"

    def _run_into(self, runs, sweep=False, **order):
        for trouble in runs:
            self.run(trouble, sweep, **order)


def _faults(trouble):
    return tuple((at, event) for at, event in trouble.requests if isinstance(event, str))
