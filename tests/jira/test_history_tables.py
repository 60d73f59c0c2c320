"""`field_history` and `sprint_issues`, which are worked out from the changelog."""

from itertools import pairwise, permutations

import pytest

from headwater.demo.jira.fields import STORY_POINTS
from headwater.demo.jira.model import Change, Item
from headwater.sources.jira.tables import fields

from support.jira import follow_all, live_rows, millis, written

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


# Sub-tasks that move, and conversions


def planned(site, count):
    """Issues that have each been in a sprint of their own for a day, and those sprints' IDs."""
    board, issues = site.add_board("ENG"), site.fill("ENG", count)
    for issue in issues:
        site.edit(issue, 24 * HOUR, sprint=site.add_sprint(board))
    return issues, [it.sprints[0].id for it in issues]


def add_subtask(site, parent):
    return site.add("ENG", 9 * HOUR, type="Sub-task", parent=parent)


def move(site, issue, hours, parent, **more):
    return site.edit(issue, hours * HOUR, parent=parent, **more).updated


def log_only(issue, *names):
    """Sites differ in which items they write for a new parent."""
    dropped = {"Parent Issue", "Parent", "IssueParentAssociation", "Epic Link"} - set(names)
    issue.changes = tuple(
        it._replace(items=tuple(item for item in it.items if item.field not in dropped))
        for it in issue.changes
    )


def assert_swept(sim, issue, expected):
    sim.run(sweep=True)
    assert stays(sim, issue) == expected
    assert not sim.load().verify("jira")


ONLY_SUBTASKS = {"issueTypes": ["Sub-task"]}
with_and_without_parents = pytest.mark.parametrize("filter", [{}, ONLY_SUBTASKS], ids=str)
by_id_and_by_key = pytest.mark.parametrize(
    "items", [("Parent Issue", "IssueParentAssociation"), ("Parent Issue",)], ids=["usual", "keys"]
)


@with_and_without_parents
@by_id_and_by_key
def test_a_sub_task_has_the_stays_of_each_parent_in_turn(sim, jira, filter, items):
    site = jira.site
    (a, b, c), (one, two, three) = planned(site, 3)
    subtask = add_subtask(site, a)
    to_b, to_c = move(site, subtask, 8, b), move(site, subtask, 7, c)
    site.edit(b, 6 * HOUR, sprint=site.sprints[one])
    back = move(site, subtask, 5, a)
    log_only(subtask, *items)
    follow_all(sim, jira, ["sprint_issues"], **filter)
    sim.run()
    assert stays(sim, subtask) == {
        (one, subtask.created, to_b),
        (two, to_b, to_c),
        (three, to_c, back),
        (one, back, None),
    }


def test_a_stay_that_goes_on_across_moves_is_one_row(sim, jira):
    site = jira.site
    (a, b, c), (one, two, _) = planned(site, 3)
    subtask = add_subtask(site, a)
    site.edit(a, 8 * HOUR, sprint=site.sprints[two])
    site.edit(c, 7 * HOUR, sprint=site.sprints[two])
    follow_all(sim, jira)
    sim.run()
    move(site, subtask, 0.1, b), move(site, subtask, 0.05, c)
    assert "sprint_issues" not in written(sim.run())
    assert stays(sim, subtask) == {(one, subtask.created, a.updated), (two, a.updated, None)}


def test_a_converted_issue_has_its_own_stays_and_then_its_parents(sim, jira):
    site = jira.site
    (parent, apart, along), (one, two, three) = planned(site, 3)
    [never], added = site.fill("ENG", 1), apart.updated
    joined = site.edit(along, 9 * HOUR, sprint=site.sprints[one]).updated
    for issue in (apart, along, never):
        move(site, issue, 8, parent, type="Sub-task")
    follow_all(sim, jira)
    sim.run()
    assert stays(sim, apart) == {(two, added, apart.updated), (one, apart.updated, None)}
    assert stays(sim, along) == {(three, along.changes[0].created, joined), (one, joined, None)}
    assert stays(sim, never) == {(one, never.updated, None)}
    site.discard(site.sprints[two])
    assert_swept(sim, apart, {(one, apart.updated, None)})


def test_a_stay_that_ended_in_a_conversion_comes_back_with_its_hidden_sprint(sim, jira):
    site = jira.site
    [issue], [one] = planned(site, 1)
    added = issue.updated
    converted = move(site, issue, 8, site.add("ENG", 9 * HOUR), type="Sub-task")
    follow_all(sim, jira)
    for visible in (False, True, False, True):
        site.sprints[one].origin.visible = visible
        assert_swept(sim, issue, {(one, added, converted)} if visible else set())


@pytest.mark.parametrize("types", ["listed", "deleted"])
def test_a_former_sub_task_has_its_own_stays_and_never_its_epics(sim, jira, types):
    site = jira.site
    (parent, _), (one, two) = planned(site, 2)
    epics = site.fill("ENG", 2, type="Epic", sprint=site.sprints[one])
    issue = add_subtask(site, parent)
    freed = move(site, issue, 8, epics[0], type="Story")
    added = site.edit(issue, 7 * HOUR, sprint=site.sprints[two]).updated
    move(site, issue, 6, epics[1], type="Bug")
    if types == "deleted":
        del site.types["Sub-task"], site.types["Story"]
    follow_all(sim, jira)
    sim.run()
    assert stays(sim, issue) == {(one, issue.created, freed), (two, added, None)}


def test_the_type_says_whether_a_parent_was_an_epic(sim, jira):
    """A task grows into an epic, and its sub-task becomes a story of that epic."""
    site = jira.site
    [parent], [one] = planned(site, 1)
    issue = add_subtask(site, parent)
    site.edit(parent, 8 * HOUR, type="Epic")
    freed = site.edit(issue, 7 * HOUR, type="Story").updated
    site.record(issue, Item("Parent", None, (str(parent.id), parent.key), (None, None)), age=HOUR)
    follow_all(sim, jira)
    sim.run()
    assert stays(sim, issue) == {(one, issue.created, freed)}
    del site.types["Sub-task"]
    assert_swept(sim, issue, set())


def test_a_sprint_that_a_sub_task_keeps_when_it_is_converted_back_starts_no_earlier(sim, jira):
    site = jira.site
    (parent, issue), (one, two) = planned(site, 2)
    added, converted = issue.updated, move(site, issue, 8, parent, type="Sub-task")
    move(site, issue, 7, None, type="Task")
    site.rewrite(issue, sprint=site.sprints[one])
    site.edit(issue, 6 * HOUR, summary="Edited")
    follow_all(sim, jira)
    sim.run()
    assert stays(sim, issue) == {(two, added, converted), (one, converted, None)}


@with_and_without_parents
def test_a_former_parent_that_becomes_a_sub_task_gives_only_its_own_stays(sim, jira, filter):
    site = jira.site
    (a, b), (one, two) = planned(site, 2)
    [unlogged] = site.fill("ENG", 1, sprint=site.sprints[one])
    subtask, other = add_subtask(site, a), add_subtask(site, unlogged)
    moved, other_moved = move(site, subtask, 8, b), move(site, other, 8, b)
    follow_all(sim, jira, **filter)
    sim.run()
    assert stays(sim, other) == {(one, other.created, other_moved), (two, other_moved, None)}
    for parent in (a, unlogged):
        move(site, parent, 0, b, type="Sub-task")
    assert_swept(sim, subtask, {(one, subtask.created, moved), (two, moved, None)})
    assert stays(sim, other) == {(two, other_moved, None)}


@with_and_without_parents
@by_id_and_by_key
def test_a_former_parent_that_is_out_of_sight_leaves_a_gap(sim, jira, filter, items):
    site = jira.site
    (a, b), (one, two) = planned(site, 2)
    subtask = add_subtask(site, a)
    moved = move(site, subtask, 8, b)
    log_only(subtask, *items)
    follow_all(sim, jira, **filter)
    for hidden in (True, False, True, False):
        site.hide(a, hidden)
        earlier = set() if hidden else {(one, subtask.created, moved)}
        assert_swept(sim, subtask, earlier | {(two, moved, None)})
    site.delete(a)
    if not filter:
        sim.run()
        assert stays(sim, subtask) == {(two, moved, None)}
    assert_swept(sim, subtask, {(two, moved, None)})


def test_a_former_parent_that_is_logged_by_key_has_an_id_only_while_it_is_shown(sim, jira):
    site = jira.site
    a, b = site.fill("ENG", 2)
    move(site, subtask := add_subtask(site, a), 8, b)
    log_only(subtask, "Parent Issue")
    follow_all(sim, jira, ["field_history"], **ONLY_SUBTASKS)
    for hidden in (True, False, True):
        site.hide(a, hidden)
        sim.run(sweep=True)
        assert values(sim, subtask, "parent", "value_id")[0] == (None if hidden else str(a.id))


@with_and_without_parents
def test_a_former_parents_sprint_is_deleted(sim, jira, filter):
    site = jira.site
    (a, b), (one, two) = planned(site, 2)
    moved = move(site, subtask := add_subtask(site, a), 8, b)
    follow_all(sim, jira, **filter)
    assert_swept(sim, subtask, {(one, subtask.created, moved), (two, moved, None)})
    site.discard(site.sprints[one])
    assert_swept(sim, subtask, {(two, moved, None)})


def test_a_former_parent_that_cannot_be_read_costs_no_rows(sim, jira):
    site = jira.site
    (a, b, c), (one, two, three) = planned(site, 3)
    moved = move(site, subtask := add_subtask(site, a), 8, b)
    add_subtask(site, b)  # which shows that Jira serves other issues
    follow_all(sim, jira, **ONLY_SUBTASKS)
    sim.run()
    jira.failing, again = {a.id: "updated"}, move(site, subtask, 0, c)
    assert sim.run().warnings
    assert stays(sim, subtask) == {(one, subtask.created, moved), (two, moved, None)}
    jira.failing = {}
    expected = {(one, subtask.created, moved), (two, moved, again), (three, again, None)}
    assert_swept(sim, subtask, expected)


@by_id_and_by_key
def test_former_parents_come_in_batches_and_cost_nothing_where_none_moved(sim, jira, items):
    def cost():
        jira.requests.clear()
        sim.run()
        return [it.path for it in jira.requests]

    site = jira.site
    parents, sprints = planned(site, 120)
    subtasks = [add_subtask(site, it) for it in parents[:60]]
    follow_all(sim, jira, ["sprint_issues"], **ONLY_SUBTASKS)
    sim.run()
    for subtask in subtasks:
        site.edit(subtask, 120, summary="Edited")
    unmoved = cost()
    for subtask, parent in zip(subtasks, parents[60:], strict=True):
        site.edit(subtask, 60, parent=parent)
        log_only(subtask, *items)
    assert len(cost()) <= len(unmoved) + 3  # 120 keys, and the parents past the first 100
    assert {it[0] for it in stays(sim, subtasks[-1])} == {sprints[59], sprints[-1]}


def test_a_change_of_type_alone_needs_no_list_of_types(sim, jira):
    [epic] = jira.site.fill("ENG", 1, type="Epic")
    move(jira.site, jira.site.add("ENG", 9 * HOUR), 8, epic, type="Bug")
    follow_all(sim, jira, ["sprint_issues"])
    sim.run()
    assert jira.requests and not any(it.path.endswith("issuetype") for it in jira.requests)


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


# What today's metadata no longer explains


def test_a_sub_task_that_moves_has_both_parents(sim, jira):
    site = jira.site
    first, second = site.fill("ENG", 2)
    subtask = site.add("ENG", 9 * HOUR, type="Sub-task", parent=first)
    site.edit(subtask, 8 * HOUR, parent=second)
    [change] = subtask.changes  # as older sites log it, with no second item
    subtask.changes = (change._replace(items=change.items[:1]),)
    assert change.items[0].field == "Parent Issue"
    follow_all(sim, jira)
    sim.run()
    assert spans(sim, subtask, "parent", "value_id") == [
        (subtask.created, subtask.updated, str(first.id)),
        (subtask.updated, None, str(second.id)),
    ]


def test_a_value_that_was_cleared_with_no_item_ends_at_the_issues_last_change(sim, jira):
    site = jira.site
    [epic], sprint = site.fill("ENG", 1, type="Epic"), site.add_sprint(site.add_board("ENG"))
    issue = site.add("ENG", 9 * HOUR)
    held = {"parent": epic, "story_points": 3.0, "assignee": "bo", "labels": ["ui"]}
    began = site.edit(issue, 8 * HOUR, sprint=sprint, **held).updated
    site.rewrite(issue, parent=None, story_points=None, assignee=None, labels=[], sprint=None)
    assigned = site.edit(issue, 7 * HOUR, assignee="cy").updated
    last = site.edit(issue, 6 * HOUR, summary="Edited").updated
    follow_all(sim, jira, input={"history": "labels"})
    sim.run()
    for field, value in [("parent", epic.key), ("story_points", "3")]:
        expected = [(issue.created, began, None), (began, last, value), (last, None, None)]
        assert spans(sim, issue, field) == expected
    assert spans(sim, issue, "assignee")[1:] == [
        (began, assigned, "Bo Sample"),
        (assigned, None, "Cy Sample"),
    ]
    assert spans(sim, issue, "labels") == [(began, last, "ui")]
    assert stays(sim, issue) == {(sprint.id, began, last)}
    site.discard(sprint)
    sim.run(sweep=True)
    assert not stays(sim, issue)


def test_renamed_story_points_keep_their_history_even_once_cleared(sim, jira):
    site = jira.site
    site.add_board("ENG")
    grown, cleared = site.fill("ENG", 2, story_points=3.0)
    site.edit(grown, HOUR, story_points=8.0), site.edit(cleared, HOUR, story_points=None)
    site.fields[STORY_POINTS] = site.fields[STORY_POINTS]._replace(name="Aufwand")
    follow_all(sim, jira)
    sim.run()
    assert [values(sim, it, "story_points") for it in (grown, cleared)] == [["3", "8"], ["3", None]]


def test_items_with_names_and_no_ids_get_their_ids(sim, jira):
    site, issue = jira.site, jira.site.add("ENG", 9 * HOUR)
    names = ["To Do", "In Review", "Parked", "Done"]
    for hours, (old, new) in zip((8, 7, 6), pairwise(names), strict=True):
        site.record(issue, Item("status", "status", (None, old), (None, new)), age=hours * HOUR)
    site.rewrite(issue, status="Done")
    follow_all(sim, jira, ["field_history"])
    sim.run()
    ids = [str(site.statuses[it][0].id) for it in names[:2]]
    assert values(sim, issue, "status") == names
    assert values(sim, issue, "status", "value_id") == [*ids, None, str(issue.state.id)]


def test_changes_of_one_instant_follow_their_chain_however_they_are_numbered(sim, jira):
    site, path = jira.site, ["To Do", "In Progress", "In Review", "In Progress", "Done"]
    states = {name: (str(site.statuses[name][0].id), name) for name in path}
    items = [Item("status", "status", states[a], states[b]) for a, b in pairwise(path)]
    issues = site.fill("ENG", 24, status="Done")
    for issue, order in zip(issues, permutations(items), strict=True):
        changes = enumerate(order, issue.id * 10)
        issue.changes = tuple(Change(id, "ada", issue.created + 1000, (it,)) for id, it in changes)
    follow_all(sim, jira, ["field_history"])
    sim.run()
    assert all(values(sim, it, "status") == path for it in issues)
