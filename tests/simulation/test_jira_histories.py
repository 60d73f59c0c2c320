"""Histories of a Jira site, and proof that they notice each of its safeguards missing.

Chance seldom brings what a safeguard is for. So each sabotage meets a history that is aimed at it.
"""

from operator import methodcaller as rule

import pytest

from headwater.engine.start import Condition
from headwater.sources.jira.client import api, listing
from headwater.sources.jira.sync import (
    audit,
    changes,
    copy,
    digests,
    doubts,
    list_table,
    renames,
    suspects,
    verify,
)
from headwater.sources.jira.sync.catalog import Catalog
from headwater.sources.jira.sync.copy import Copy, Reading
from headwater.sources.jira.sync.coverage import Coverage
from headwater.sources.jira.sync.excuses import Excuses
from headwater.sources.jira.sync.intake import Answer, Intake
from headwater.sources.jira.sync.ledger.roster import Roster
from headwater.sources.jira.sync.link_ends import LinkEnds
from headwater.sources.jira.sync.list_table import ListTable
from headwater.sources.jira.sync.reader import IssueReader
from headwater.support.values import to_json

from support.simulation.aiming import giving, overlooking
from support.simulation.history import Trouble, simulate
from support.simulation.jira import stories as on
from support.simulation.jira.config import Filter
from support.simulation.jira.site import SHORT_LAG, Change
from support.simulation.jira.stories import POLL, SWEEP, Story
from support.simulation.tracking import TrackingHistory


def test_once_faults_stop_the_output_equals_the_source():
    simulate(TrackingHistory, 100)


nothing = giving(None)


def from_the_cursor(coverage, ledger):
    return ledger.listed_to


def taking_unreadable_for_gone(self, fetcher, batch, reading):
    return Answer(Reading(reading.issues), [])


def by_updated_from_alone(self, facts, *, listed, home=Coverage.home):
    return (
        home(self, facts, listed=listed) if facts.updated >= self.selection.updated_from else None
    )


def every_row(self, table, issue, rows, new, before=None, differing=Copy._differing):
    return differing(self, table, issue, rows, True, before)


def with_none_appended(*args, init=Copy.__init__, **options):
    init(*args, **options | {"appended": set()})


def first_page(api, query, fields):
    yield api.search(query.jql, fields, 5000).issues
    return True


def before_each_request(event):
    """An outage follows, since the rest of the run would undo a wrong mark."""
    troubles = (Trouble(((at, event), (at + 3, "outage"))) for at in range(10))
    return [it for trouble in troubles for it in (EDIT, trouble, rule("settle"))]


def lose(what, table=0):
    return rule("lose", what, table, [], [])


def reload(how, pick=0, *batch, steps=()):
    return rule("reload", how, pick, frozenset(steps), batch, [])


def add(dataset):
    return lambda history: history.config.datasets.append(dataset)


def damage(how, table=0):
    return rule("damage_and_repair", how, table, 0, [])


def refuse(what, pick, *batch):
    return rule("be_refused_for_two_runs", what, pick, batch)


def hide_for_a_sweep(kind, pick, *edits):
    return rule("hide_for_a_sweep", kind, pick, edits)


EDIT, DELETE = Change("edit", on.PLAIN), Change("delete", on.PLAIN)
LOW, MEDIUM = Change("priority", on.PLAIN, 2), Change("priority", on.PLAIN, 1)
REPLAN = Change("sprint", on.PARENT, 1)
ONLY_ENG, ASSIGNED = Filter({on.ENG}), Filter(people=("ada", "bo"))

# For each safeguard: what takes its place, the promise that then breaks, and the history.
SABOTAGES = {
    # Which issues are held
    "the lookback": (
        (changes, "window_start", from_the_cursor),
        "stale",
        Story("issues", EDIT._replace(lag=SHORT_LAG), Change("edit", 1), POLL, 700, POLL),
    ),
    "the ledger comparison": (
        (changes, "miscounted", giving({})),
        "surplus",
        Story("issues", DELETE, POLL),
    ),
    "the look-up before marking": (
        (suspects, "_look_up", giving(suspects._Finding(Answer(Reading(), []), set()))),
        "were marked",
        Story("issues", Change("blink", on.PLAIN), POLL),
    ),
    "the test of an unlisted issue by jql": (
        (suspects, "outside_jql", giving(set())),
        "surplus",
        Story("issues", Change("priority", on.PLAIN, 0), POLL, filter=Filter(jql=True)),
    ),
    "listing from key to key": (
        (listing, "_by_key", first_page),
        "lost",
        Story("issues", cloud=False, cap=3),
    ),
    "asking whether a project is out of reach": (
        (Coverage, "out_of_reach", giving([])),
        "were marked",
        Story("issues", *before_each_request(Change("hide project", on.OPS))),
    ),
    "setting an unreadable issue aside": (
        (Intake, "answer", taking_unreadable_for_gone),
        "were marked",
        Story("issues", refuse("updated", on.PLAIN, EDIT)),
    ),
    "refusing an error in a 200": (
        (api, "_reports_failure", giving(False)),
        "were marked",
        Story("issues", *before_each_request("error in a 200")),
    ),
    # State and tables that have parted
    "the audit after a crash": (
        (audit, "audit", nothing),
        "lost|surplus",
        Story(
            "issues",
            *(rule("crash_between_two_filters", ASSIGNED, at, Filter()) for at in range(6, 30)),
        ),
    ),
    "the audit of rows that follow issues": (
        (audit, "_check_children", giving({})),
        "surplus",
        Story("issues comments", Change("uncomment", on.PLAIN), lose("state"), POLL),
    ),
    "the audit of a list": (
        (ListTable, "audit", nothing),
        "surplus",
        Story("boards", Change("delete boards"), lose("state"), POLL),
    ),
    "refilling one table": (
        (audit, "refill", nothing),
        "lost",
        Story("issues comments", lose("table dropped", 1), POLL, output="lake"),
    ),
    "marking what left while a table was out of the pipeline": (
        (Copy, "doubt", nothing),
        "surplus",
        Story("issues comments", reload("leave out", 1, DELETE), POLL, output="lake"),
    ),
    "refilling a list": (
        (ListTable, "distrust", nothing),
        "lost",
        Story("issues users", lose("table dropped", 1), POLL, output="lake"),
    ),
    "keeping rows from before updatedFrom": (
        (Coverage, "home", by_updated_from_alone),
        "were marked",
        Story("issues", Filter(days=2), lose("state"), POLL),
    ),
    "finding a project that was hidden when state was lost": (
        (Coverage, "_place_strays", nothing),
        "surplus",
        Story(
            "issues",
            Change("hide project", on.OPS),
            lose("state"),
            POLL,
            DELETE,
            Change("rename project", on.OPS),
        ),
    ),
    "delivering a backfill's rows though they look delivered": (
        (Roster, "want_again", nothing),
        "stale",
        Story("issues", EDIT, rule("migrate_and_backfill", on.PLAIN, [])),
    ),
    # Rows that follow issues
    "the digests of rows": (
        (Copy, "_differing", every_row),
        "came twice",
        Story("comments", EDIT, POLL, output="lake"),
    ),
    "going by updated, and not by a clock in a field": (
        (Copy, "may_show_other", giving(True)),
        "came twice",
        Story(
            "issues comments",
            lambda it: it.config.datasets.append("links"),
            POLL,
            output="lake",
            size=1,
        ),
    ),
    "leaving signatures out of digests": (
        (digests, "unsigned", to_json),
        "came twice",
        Story("users", POLL, raw=True, output="lake"),
    ),
    "marking the rows that an issue has lost": (
        (Copy, "_lose", nothing),
        "surplus",
        Story("comments", Change("uncomment", on.PLAIN), POLL),
    ),
    "remembering what a filter dropped": (
        (Copy, "note_dropped", nothing),
        "lost",
        Story("issues comments", LOW, POLL, MEDIUM, POLL, steps={"no low"}),
    ),
    "catching up when time tracking is on again": (
        (Intake, "_note_time_tracking", nothing),
        "lost|stale",
        Story("worklogs", refuse("worklogs", 0, Change("move work", on.PLAIN, 1))),
    ),
    "following a worklog that has moved": (
        (doubts, "_follow_moved_worklogs", nothing),
        "were marked",
        Story(
            "worklogs", Change("move work", on.PLAIN, 0, SHORT_LAG), POLL, filter=Filter(days=10)
        ),
    ),
    "checking the worklogs of projects that are not selected": (
        (doubts, "_check_parked_worklogs", nothing),
        "surplus",
        Story(
            "worklogs",
            ONLY_ENG,
            Change("move work", on.PLAIN, on.SOURCE),
            POLL,
            Change("delete", on.SOURCE),
            POLL,
        ),
    ),
    # Links
    "remembering a link whose end has left": (
        (Copy, "__init__", with_none_appended),
        "came twice",
        Story("links", Filter(people=("bo",)), POLL, output="lake", filter=Filter(people=(None,))),
    ),
    "waiting for a link's other end": (
        (copy, "SHARED", ()),
        "lost",
        Story(
            "links", Change("status", on.SOURCE, on.TO_DO), SWEEP, filter=Filter(statuses={on.DONE})
        ),
    ),
    "delivering a link for one end only": (
        (LinkEnds, "_is_due", giving(True)),
        "came twice",
        Story("links", output="lake"),
    ),
    "marking a link that one end has lost": (
        (doubts, "_keeps_link", giving(True)),
        "surplus",
        Story("links", ONLY_ENG, Change("unlink", on.SOURCE), SWEEP),
    ),
    "doubting the links of projects that are not selected": (
        (audit, "doubt_parked_links", nothing),
        "surplus",
        Story("links", Filter({on.OPS}), Change("delete", on.SOURCE), SWEEP, filter=ONLY_ENG),
    ),
    "marking a dropped issue's links after a backfill": (
        (doubts, "settle_dropped_links", giving(iter(()))),
        "surplus",
        Story(
            "issues links",
            Change("priority", on.SOURCE, 2),
            rule("migrate_and_backfill", on.EPIC, []),
            filter=ONLY_ENG,
            steps={"no low"},
        ),
    ),
    "looking for an issue that was hidden": (
        (copy, "with_lost_issues", lambda before, now: now),
        "lost",
        Story("links", hide_for_a_sweep("hide", on.TARGET), filter=ONLY_ENG),
    ),
    # What changes with no edit
    "fetching the children of a deleted epic": (
        (doubts, "_follow_displaced_parents", lambda coverage, copy: copy.displaced.clear()),
        "stale",
        Story("issues", Change("delete", on.EPIC), POLL),
    ),
    "fetching the sub-tasks of an issue that changed sprints": (
        (Copy, "may_show_other", giving(False)),
        "stale",
        Story("issues", REPLAN, POLL),
    ),
    "fetching them if it is outside the filter": (
        (renames, "_revisit_subtasks", nothing),
        "stale",
        Story("issues", REPLAN, SWEEP, filter=ASSIGNED),
    ),
    "giving a sub-task its parent's stays": (
        (IssueReader, "_find_leaders", nothing),
        "were marked",
        Story("sprint_issues", REPLAN, POLL),
    ),
    "a sweep's check of names": (
        (renames, "revisit_outdated", nothing),
        "stale",
        Story("issues", Change("rename statuses"), SWEEP),
    ),
    "withdrawing an excuse": (
        (Excuses, "withdraw", nothing),
        "stale",
        Story(
            "issues",
            Change("alter statuses"),
            SWEEP,
            Change("alter statuses"),
            EDIT,
            POLL,
            Change("alter statuses"),
            SWEEP,
        ),
    ),
    # Lists
    "reading lists hourly": (
        (list_table, "HOUR", 10**12),
        "stale",
        Story("issues boards", Change("rename boards"), 4000, POLL),
    ),
    "reading lists in a sweep": (
        (ListTable, "make_due", nothing),
        "stale",
        Story("issues boards", Change("rename boards"), SWEEP),
    ),
    "marking what a list has lost": (
        (ListTable, "_may_mark", giving(False)),
        "surplus",
        Story("versions", Change("delete versions"), POLL),
    ),
    "looking up a sprint whose board is hidden": (
        (Catalog, "look_up", giving({})),
        "lost",
        Story("issues sprints", Change("alter boards"), SWEEP),
    ),
    # verify and repair
    "verify's comparison of versions": (
        (verify.Verification, "_version", giving("the same")),
        "verify missed",
        Story("issues comments", damage("edit", 1)),
    ),
    "verify's search for surplus rows": (
        (verify.Verification, "_note_surplus", nothing),
        "verify missed",
        Story("issues comments", damage("copy", 1)),
    ),
    "verify's comparison of a list": (
        (ListTable, "verify", nothing),
        "verify missed",
        Story("users", damage("edit")),
    ),
    "verify's use of the stored signatures": (
        (list_table, "as_signed_in", lambda table, rows: rows),
        "verify cried wolf",
        Story("users", damage("edit"), raw=True),
    ),
    "loading the history of a table that is added": (
        overlooking(Condition.ADDED),
        "lost",
        Story("issues", 4000, POLL, add("comments"), POLL),
    ),
    "repair's note of what differs": (
        (verify.Verification, "_mend", nothing),
        "stale",
        Story("issues", damage("edit")),
    ),
}


@pytest.mark.parametrize("safeguard", SABOTAGES)
def test_the_simulation_notices_a_missing_safeguard(monkeypatch, safeguard):
    sabotage, broken, story = SABOTAGES[safeguard]
    story.play()
    monkeypatch.setattr(*sabotage)
    with pytest.raises(AssertionError, match=broken):
        story.play()
