"""`field_history` and `sprint_issues`, which are worked out from the changelog."""

import pytest

from headwater.demo.jira.model import Item
from headwater.sources.jira.tables import fields

from support.jira import follow_all, live_rows, millis

HOUR = 3600


def spans(sim, issue, field, column="value"):
    rows = [it for it in live_rows(sim, "field_history") if it["issue_id"] == str(issue.id)]
    rows = sorted((it for it in rows if it["field"] == field), key=lambda it: it["id"])
    return [(millis(it["started_at"]), millis(it["ended_at"]), it[column]) for it in rows]


def values(*arguments):
    return [value for _, _, value in spans(*arguments)]


def stays(sim, issue):
    rows = (it for it in live_rows(sim, "sprint_issues") if it["issue_id"] == str(issue.id))
    return {(int(it["sprint_id"]), millis(it["added_at"]), millis(it["removed_at"])) for it in rows}


@pytest.mark.parametrize("datasets", ["all", ["field_history"]], ids=str)
def test_each_field_has_its_values_from_creation_on(sim, jira, datasets):
    site = jira.site
    epics = site.fill("OPS", 2, type="Epic")
    issue = site.add("ENG", 9 * HOUR, parent=epics[0], story_points=3)
    second = {"status": "In Progress", "assignee": "bo", "priority": "High", "type": "Bug"}
    began = site.edit(issue, 8 * HOUR, story_points=0.5, parent=epics[1], **second).updated
    ended = site.edit(issue, 7 * HOUR, status="Done", assignee="cy", parent=None).updated
    follow_all(sim, jira, datasets, projectKeys=["ENG"])
    sim.run()
    assert spans(sim, issue, "status") == [
        (issue.created, began, "To Do"),
        (began, ended, "In Progress"),
        (ended, None, "Done"),
    ]
    assert values(sim, issue, "assignee", "value_id") == [None, *map(site.user_id, ["bo", "cy"])]
    assert values(sim, issue, "parent", "value_id") == [*(str(it.id) for it in epics), None]
    assert {name: values(sim, issue, name) for name in ("priority", "type", "resolution")} == {
        "priority": ["Medium", "High"],
        "type": ["Task", "Bug"],
        "resolution": [None, "Done"],
    }
    assert values(sim, issue, "story_points") == ["3", "0.5"]


def test_the_current_value_wins_and_what_changes_nothing_makes_no_row(sim, jira):
    site = jira.site
    issue = site.add("ENG", 9 * HOUR)
    same = (str(issue.state.id), "To Do")
    site.record(issue, Item("status", "status", same, same), age=8 * HOUR)
    site.record(issue, Item("status", "customfield_9", ("1", "a"), ("2", "b"), True), age=8 * HOUR)
    moved = site.edit(issue, 7 * HOUR, status="In Progress").updated
    site.rewrite(issue, status="Done")
    follow_all(sim, jira)
    sim.run()
    assert spans(sim, issue, "status") == [(issue.created, moved, "To Do"), (moved, None, "Done")]


def test_custom_fields_called_parent_or_sprint_make_no_history(sim, cloud):
    site = cloud.site
    sprint = site.add_sprint(site.add_board("ENG"))
    issue = site.add("ENG", 9 * HOUR, sprint=sprint)
    for name in ("Parent", "Sprint"):
        site.record(issue, Item(name, "customfield_9", ("7", "a"), ("8", "b"), True), age=8 * HOUR)
    follow_all(sim, cloud)
    sim.run()
    assert spans(sim, issue, "parent") == [(issue.created, None, None)]
    assert stays(sim, issue) == {(sprint.id, issue.created, None)}


def test_a_history_past_what_an_issue_embeds_is_whole_and_grows_by_two_rows(sim, jira):
    issue = jira.site.add("ENG", 900 * HOUR)
    for n in range(60):
        jira.site.edit(issue, (800 - n) * HOUR, priority=["High", "Low"][n % 2])
    follow_all(sim, jira, ["field_history"], "db")
    sim.run()
    assert len(spans(sim, issue, "priority")) == 61
    jira.site.edit(issue, priority="Medium")
    assert sim.run().written == 2


def test_a_former_assignee_joins_to_users_after_a_change_of_login(sim, jira):
    site = jira.site
    issue = site.edit(site.add("ENG", 9 * HOUR, assignee="bo"), 8 * HOUR, assignee="cy")
    follow_all(sim, jira)
    site.add_user("bo", "Bo Renamed", login="bo2")
    sim.run()
    by_history = "SELECT u.name FROM field_history h JOIN users u ON u.id = value_id ORDER BY h.id"
    by_changelog = "SELECT u.name FROM changelog c JOIN users u ON u.key = c.from_id"
    assert sim.sql(by_history)[0] == sim.sql(by_changelog)[0] == {"name": "Bo Renamed"}
    assert len(spans(sim, issue, "assignee")) == 2


def test_each_stay_in_a_sprint_is_a_row(sim, jira):
    site = jira.site
    board = site.add_board("ENG")
    one, two = site.add_sprint(board, "One, id=9"), site.add_sprint(board, "Two,id=7,name=x")
    carried, wavering = site.fill("ENG", 2)
    born_there = site.add("ENG", 9 * HOUR, sprint=two)
    added = site.edit(carried, 8 * HOUR, sprint=one).updated
    site.close_sprint(one, 7 * HOUR, carry_to=two)
    times = [
        site.edit(wavering, (6 - n) * HOUR, sprint=it).updated
        for n, it in enumerate([two, None, two])
    ]
    follow_all(sim, jira)
    sim.run()
    assert stays(sim, carried) == {(one.id, added, None), (two.id, carried.updated, None)}
    assert stays(sim, wavering) == {(two.id, *times[:2]), (two.id, times[2], None)}
    assert stays(sim, born_there) == {(two.id, born_there.created, None)}
    assert {row["sprint_id"] for row in live_rows(sim, "issues")} == {str(two.id)}
    changes = sim.sql("SELECT from_id, to_value FROM changelog WHERE field = 'Sprint'")
    assert {None} == {cell for row in changes for cell in row.values() if not cell}


@pytest.mark.parametrize("filter", [{}, {"issueTypes": ["Sub-task"]}], ids=str)
def test_a_sub_task_has_its_parents_stays_from_its_own_creation(sim, jira, filter):
    site = jira.site
    board, parent = site.add_board("ENG"), site.add("ENG", 9 * HOUR)
    one, two, three = (site.add_sprint(board) for _ in range(3))
    site.edit(parent, 8 * HOUR, sprint=one)
    site.edit(parent, 7 * HOUR, sprint=two)
    subtask = site.add("ENG", 6 * HOUR, type="Sub-task", parent=parent)
    moved = site.edit(parent, 5 * HOUR, sprint=three).updated
    follow_all(sim, jira, **filter)
    sim.run()
    assert stays(sim, subtask) == {(two.id, subtask.created, moved), (three.id, moved, None)}
    if not filter:
        left = site.edit(parent, 60, sprint=None).updated
        sim.run()
        assert (three.id, moved, left) in stays(sim, subtask)
        assert [row["sprint_id"] for row in live_rows(sim, "issues")] == [None, None]


def test_the_sprint_of_an_issue_is_the_open_one_else_the_last_to_close():
    early, late = (
        fields.SprintValue("9", "", "closed", 1),
        fields.SprintValue("2", "", "closed", 2),
    )
    assert fields.current_sprint([late, early]) == "2"
    assert fields.current_sprint([fields.SprintValue("1", "", "active", None), late]) == "1"


def points(sim):
    return [row["story_points"] for row in live_rows(sim, "issues")]


def test_story_points_come_from_either_field_or_the_one_that_is_named(sim, cloud):
    cloud.site.add("ENG", HOUR, story_points=3, original_story_points=8)
    cloud.site.add("MOB", HOUR, story_point_estimate=5)
    follow_all(sim, cloud)
    sim.run()
    assert points(sim) == [3, 5]
    follow_all(sim, cloud, input={"storyPointsField": "original story points"})
    assert {table for table, count in sim.run().tables.items() if count} == {
        "issues",
        "field_history",
    }
    assert points(sim) == [8, None]
    follow_all(sim, cloud, input={"storyPointsField": "Story Pints"})
    assert "Did you mean Story Points?" in sim.failure()


def test_story_points_under_another_name_are_found_through_a_board(sim, jira):
    site = jira.site
    site.add_board("ENG")
    site.add("ENG", HOUR, story_points=3)
    for id, field in site.fields.items():
        if field.name.lower() in ("story points", "story point estimate"):
            site.fields[id] = field._replace(name=f"Punkte {id}")
    follow_all(sim, jira)
    sim.run()
    assert points(sim) == [3]
