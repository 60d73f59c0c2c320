"""Histories of a Jira site: random ones, and ones aimed at what chance seldom brings."""

from operator import methodcaller as rule

from support.simulation.history import Trouble, simulate
from support.simulation.jira import stories as on
from support.simulation.jira.config import Filter
from support.simulation.jira.site import SHORT_LAG, Change
from support.simulation.jira.stories import POLL, SWEEP, Story
from support.simulation.tracking import TrackingHistory


def test_once_faults_stop_the_output_equals_the_source():
    simulate(TrackingHistory, 100)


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
MOVE = Change("move sub-task")  # of SUBTASK, from PARENT to an issue in no sprint
CONVERT = Change("convert", 1)  # of PARENT, once it has no sub-task
ONLY_ENG, ASSIGNED = Filter({on.ENG}), Filter(people=("ada", "bo"))


# Which issues are held


def test_the_lookback():
    Story("issues", EDIT._replace(lag=SHORT_LAG), Change("edit", 1), POLL, 700, POLL).play()


def test_the_ledger_comparison():
    Story("issues", DELETE, POLL).play()


def test_the_lookup_before_marking():
    Story("issues", Change("blink", on.PLAIN), POLL).play()


def test_the_test_of_an_unlisted_issue_by_jql():
    Story("issues", Change("priority", on.PLAIN, 0), POLL, filter=Filter(jql=True)).play()


def test_listing_from_key_to_key():
    Story("issues", cloud=False, cap=3).play()


def test_asking_whether_a_project_is_out_of_reach():
    Story("issues", *before_each_request(Change("hide project", on.OPS))).play()


def test_setting_an_unreadable_issue_aside():
    Story("issues", refuse("updated", on.PLAIN, EDIT)).play()


def test_refusing_an_error_in_a_200():
    Story("issues", *before_each_request("error in a 200")).play()


# State and tables that have parted


def test_the_audit_after_a_crash():
    Story(
        "issues",
        *(rule("crash_between_two_filters", ASSIGNED, at, Filter()) for at in range(6, 45)),
    ).play()


def test_the_audit_of_rows_that_follow_issues():
    Story("issues comments", Change("uncomment", on.PLAIN), lose("state"), POLL).play()


def test_the_audit_of_a_list():
    Story("boards", Change("delete boards"), lose("state"), POLL).play()


def test_refilling_one_table():
    Story("issues comments", lose("table dropped", 1), POLL, output="lake").play()


def test_refilling_a_table_whose_rows_are_there_and_outdated():
    Story("issues comments", reload("fields", 0, EDIT), POLL, reload("fields"), POLL).play()


def test_marking_what_left_while_a_table_was_out_of_the_pipeline():
    Story("issues comments", reload("leave out", 1, DELETE), POLL, output="lake").play()


def test_refilling_a_list():
    Story("issues users", lose("table dropped", 1), POLL, output="lake").play()


def test_keeping_rows_from_before_updated_from():
    Story("issues", Filter(days=2), lose("state"), POLL).play()


def test_finding_a_project_that_was_hidden_when_state_was_lost():
    Story(
        "issues",
        Change("hide project", on.OPS),
        lose("state"),
        POLL,
        DELETE,
        Change("rename project", on.OPS),
    ).play()


def test_delivering_a_backfills_rows_though_they_look_delivered():
    Story("issues", EDIT, rule("migrate_and_backfill", on.PLAIN, [])).play()


# Rows that follow issues


def test_the_digests_of_rows():
    Story("comments", EDIT, POLL, output="lake").play()


def test_going_by_updated_and_not_by_a_clock_in_a_field():
    Story(
        "issues comments",
        lambda it: it.config.datasets.append("links"),
        POLL,
        output="lake",
        size=1,
    ).play()


def test_leaving_signatures_out_of_digests():
    Story("users", POLL, raw=True, output="lake").play()


def test_marking_the_rows_that_an_issue_has_lost():
    Story("comments", Change("uncomment", on.PLAIN), POLL).play()


def test_remembering_what_a_filter_dropped():
    Story("issues comments", LOW, POLL, MEDIUM, POLL, steps={"no low"}).play()


def test_catching_up_when_time_tracking_is_on_again():
    Story("worklogs", refuse("worklogs", 0, Change("move work", on.PLAIN, 1))).play()


def test_reading_an_issue_again_that_came_without_its_times():
    for start in ({}, {"output": "lake", "cloud": False}, {"raw": True}):
        Story("issues", refuse("worklogs", 0, EDIT), damage("edit"), **start).play()


def test_a_raw_sub_task_following_its_parents_sprint():
    for filter in (Filter(), ASSIGNED):
        Story("issues", REPLAN, POLL, damage("edit"), raw=True, filter=filter).play()


def test_reading_an_issue_again_whose_sla_is_running():
    Story("issues slas", 100_000, SWEEP).play()


def test_following_a_worklog_that_has_moved():
    Story(
        "worklogs", Change("move work", on.PLAIN, 0, SHORT_LAG), POLL, filter=Filter(days=10)
    ).play()


def test_checking_the_worklogs_of_projects_that_are_not_selected():
    Story(
        "worklogs",
        ONLY_ENG,
        Change("move work", on.PLAIN, on.SOURCE),
        POLL,
        Change("delete", on.SOURCE),
        POLL,
    ).play()


# Links


def test_remembering_a_link_whose_end_has_left():
    Story(
        "links", Filter(people=("bo",)), POLL, output="lake", filter=Filter(people=(None,))
    ).play()


def test_waiting_for_a_links_other_end():
    Story(
        "links", Change("status", on.SOURCE, on.TO_DO), SWEEP, filter=Filter(statuses={on.DONE})
    ).play()


def test_delivering_a_link_for_one_end_only():
    Story("links", output="lake").play()


def test_marking_a_link_that_one_end_has_lost():
    Story("links", ONLY_ENG, Change("unlink", on.SOURCE), SWEEP).play()


def test_doubting_the_links_of_projects_that_are_not_selected():
    Story("links", Filter({on.OPS}), Change("delete", on.SOURCE), SWEEP, filter=ONLY_ENG).play()


def test_marking_a_dropped_issues_links_after_a_backfill():
    Story(
        "issues links",
        Change("priority", on.SOURCE, 2),
        rule("migrate_and_backfill", on.EPIC, []),
        filter=ONLY_ENG,
        steps={"no low"},
    ).play()


def test_looking_for_an_issue_that_was_hidden():
    Story("links", hide_for_a_sweep("hide", on.TARGET), filter=ONLY_ENG).play()


# What changes with no edit


def test_fetching_the_children_of_a_deleted_epic():
    Story("issues", Change("delete", on.EPIC), POLL).play()


def test_fetching_the_subtasks_of_an_issue_that_changed_sprints():
    Story("issues", REPLAN, POLL).play()


def test_fetching_the_subtasks_of_an_issue_outside_the_filter():
    Story("issues", REPLAN, SWEEP, filter=ASSIGNED).play()


def test_giving_a_subtask_its_parents_stays():
    Story("sprint_issues", REPLAN, POLL).play()


def test_giving_a_subtask_its_former_parents_stays():
    for cloud in (True, False):
        Story("sprint_issues", MOVE, POLL, REPLAN, POLL, CONVERT, POLL, cloud=cloud).play()


def test_a_sweeps_check_of_former_parents():
    hide = Change("hide", on.PARENT)
    for cloud in (True, False):
        events = MOVE, POLL, hide, SWEEP, hide, SWEEP, Change("delete", on.PARENT), SWEEP
        Story("sprint_issues field_history", *events, cloud=cloud, filter=ASSIGNED).play()


def test_a_sweeps_check_of_names():
    Story("issues", Change("rename statuses"), SWEEP).play()


def test_withdrawing_an_excuse():
    Story(
        "issues",
        Change("alter statuses"),
        SWEEP,
        Change("alter statuses"),
        EDIT,
        POLL,
        Change("alter statuses"),
        SWEEP,
    ).play()


# Lists


def test_reading_lists_hourly():
    Story("issues boards", Change("rename boards"), 4000, POLL).play()


def test_reading_lists_in_a_sweep():
    Story("issues boards", Change("rename boards"), SWEEP).play()


def test_marking_what_a_list_has_lost():
    Story("versions", Change("delete versions"), POLL).play()


def test_looking_up_a_sprint_whose_board_is_hidden():
    Story("issues sprints", Change("alter boards"), SWEEP).play()


def test_going_on_after_a_crash_between_two_edits_of_the_filter():
    narrow, crashes = Filter(statuses=frozenset([on.TO_DO])), range(1, 9)
    events = [
        it for at in crashes for it in (narrow, Trouble(crash_at=at), Filter(), rule("settle"))
    ]
    Story("issues", *events).play()


# verify and repair


def test_verifys_comparison_of_versions():
    Story("issues comments", damage("edit", 1)).play()


def test_verifys_search_for_surplus_rows():
    Story("issues comments", damage("copy", 1)).play()


def test_verifys_comparison_of_a_list():
    Story("users", damage("edit")).play()


def test_verifys_use_of_the_stored_signatures():
    Story("users", damage("edit"), raw=True).play()


def test_verifys_disregard_of_a_clock_in_a_field():
    Story("issues", 4000, damage("edit")).play()


def test_loading_the_history_of_a_table_that_is_added():
    Story("issues", 4000, POLL, add("comments"), POLL).play()


def test_repairs_note_of_what_differs():
    Story("issues", damage("edit")).play()
