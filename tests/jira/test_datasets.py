"""What each dataset's rows hold."""

import json

import pytest

from headwater.demo.jira import populate
from headwater.sources.jira.tables.datasets import DATASETS
from headwater.support import moments

from support.pipelines import follow, live, reasons


def test_a_cdm_issue_is_flat_and_the_same_on_both_deployments(sim, jira):
    site = jira.site
    epic = site.add("ENG", 9999, type="Epic")
    sprint = site.add_sprint(site.add_board("ENG"), "One, id=9")
    twins = [site.add_field("Customer"), site.add_field("Customer")]
    text = "Use **bold** and `code`."
    fields = {"status": "Done", "assignee": "bo", "labels": ["db"], "description": text}
    fields |= {"components": ["API"], "fix_versions": ["2.0"], "affects_versions": ["1.0", "1.1"]}
    fields |= {"due": "2027-01-31", "original_estimate": 7200, "remaining_estimate": 600}
    fields |= {"story_points": 5, "original_story_points": 8, "flagged": True, "sprint": sprint}
    fields |= {"security": "Staff", "creator": "cy", "parent": epic}
    custom = {twins[0]: "North", twins[1]: "South"}
    issue = site.add("ENG", 9000, summary="Größe", custom=custom, **fields)
    site.log_work(issue, 60, age=9000)
    follow(sim, jira, "lake", {"mode": "cdm"})
    sim.run()
    row = sim.lines("issues")[1]
    assert list(row) == list(DATASETS["cdm"]["issues"].columns)
    times = [moments.parse(row.pop(name)) for name in ("created_at", "resolved_at", "updated_at")]
    assert list(map(moments.to_millis, times)) == [issue.created, issue.created, issue.updated]
    named = {
        "Story Points": 5,
        f"Customer ({twins[0]})": "North",
        f"Customer ({twins[1]})": "South",
    }
    assert row.pop("custom").items() >= named.items()
    assert row.pop("type_id").isdecimal()
    assert row == {
        "id": str(issue.id),
        "key": "ENG-2",
        "url": f"{jira.url}/browse/ENG-2",
        "project_key": "ENG",
        "type": "Task",
        "summary": "Größe",
        "description": text,
        "status": "Done",
        "status_id": str(issue.state.id),
        "status_category": "done",
        "priority": "Medium",
        "resolution": "Done",
        "assignee_id": site.user_id("bo"),
        "assignee_name": site.users["bo"].display_name,
        "reporter_id": site.user_id("ada"),
        "reporter_name": site.users["ada"].display_name,
        "creator_id": site.user_id("cy"),
        "creator_name": site.users["cy"].display_name,
        "parent_id": str(epic.id),
        "labels": ["db"],
        "due_date": "2027-01-31",
        "story_points": 5,
        "sprint_id": str(sprint.id),
        "flagged": True,
        "components": ["API"],
        "fix_versions": ["2.0"],
        "affects_versions": ["1.0", "1.1"],
        "original_estimate_seconds": 7200,
        "remaining_estimate_seconds": issue.remaining_estimate,
        "time_spent_seconds": 60,
        "security_level": "Staff",
        "subtask": False,
    }


def test_fields_narrows_by_name_or_id_and_an_unknown_one_fails(sim, jira):
    jira.site.add("ENG", 9000, story_points=3, status="Done")
    follow(sim, jira, input={"fields": ["summary", "story points"]}, statuses=["Done"])
    sim.run()
    fields = json.loads(sim.rows("issues")[0]["fields"])
    assert set(fields) == {"summary", "customfield_10016", "project", "updated"}
    follow(sim, jira, input={"fields": ["Story Pints"]})
    assert "Did you mean Story Points?" in sim.failure()


@pytest.mark.parametrize("mode", ["raw", "cdm"])
@pytest.mark.parametrize("dataset", ["comments", "worklogs"])
def test_children_arrive_whole_and_are_marked_when_they_or_their_issue_go(sim, jira, dataset, mode):
    site = jira.site
    add, delete = {
        "comments": (lambda issue: site.comment(issue, "Hello"), site.delete_comment),
        "worklogs": (lambda issue: site.log_work(issue, 60), site.delete_worklog),
    }[dataset]
    busy, leaving, outside = site.add("ENG"), site.add("ENG"), site.add("HR")
    many, few, _ = [add(busy) for _ in range(130)], add(leaving), add(outside)
    jira.list_cap = 50
    follow(sim, jira, input={"dataset": dataset, "mode": mode}, projectKeys="ENG", statuses="To Do")
    assert sim.run().written == 131
    delete(busy, many[0])
    many.append(add(busy))
    site.edit(leaving, status="Done")
    assert sim.run().written == 1
    assert reasons(sim) == {many[0]: "gone", few: "left_filter"}
    assert set(live(sim)) == set(map(str, many[1:]))
    site.edit(leaving, status="To Do")
    sim.run()
    assert reasons(sim) == {many[0]: "gone"}


def test_a_comment_deleted_between_two_pages_hides_no_other(sim, jira):
    issue = jira.site.add("ENG")
    comments = [jira.site.comment(issue, "Hello", age=60) for _ in range(130)]

    def delete_the_first(request):
        if request.query.get("startAt") == "100" and len(issue.comments) == 130:
            jira.site.delete_comment(issue, comments[0])

    jira.before = delete_the_first
    follow(sim, jira, input={"dataset": "comments"})
    sim.run()
    assert set(live(sim)) == set(map(str, comments[1:]))


@pytest.mark.parametrize("in_seconds", [False, True])
def test_the_cdm_changelog_has_a_row_for_each_changed_field(sim, jira, in_seconds):
    issue = jira.site.add("ENG", 9000)
    for n in range(60):
        jira.site.edit(issue, age=8000 - n, summary=f"Take {n}")
    jira.site.edit(issue, age=100, status="Done", assignee="bo")
    jira.changelog_in_seconds, jira.list_cap = in_seconds, 25
    follow(sim, jira, input={"dataset": "changelog", "mode": "cdm"})
    assert sim.run().written == 63
    [row] = sim.sql("SELECT * FROM issues WHERE field = 'status'")
    assert (row["id"], row["issue_key"]) == (f"{issue.changes[-1].id}:0", "ENG-1")
    assert (row["from_value"], row["to_value"]) == ("To Do", "Done")
    assert moments.parse(row["created_at"]) == moments.from_millis(issue.updated)


def test_an_edited_comment_comes_again_and_its_siblings_do_not(sim, jira):
    issue = jira.site.add("ENG", 9000)
    edited, _ = (jira.site.comment(issue, "Hello", age=8000) for _ in range(2))
    follow(sim, jira, input={"dataset": "comments", "mode": "cdm"})
    sim.run()
    jira.site.edit_comment(issue, edited, "Goodbye")
    assert sim.run().written == 1
    assert live(sim)[str(edited)]["body"] == "Goodbye"


def test_a_rewind_delivers_children_again(sim, jira):
    jira.site.comment(jira.site.add("ENG", 9000), "Hello", age=8000)
    follow(sim, jira, input={"dataset": "comments"})
    sim.run()
    sim.load().state.set("issues", "ENG", "2020-01-01")
    assert [sim.run().written for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("mode", ["raw", "cdm"])
@pytest.mark.parametrize("dataset", ["projects", "users", "statuses", "fields"])
def test_catalogs_arrive_whole_and_then_only_as_they_change(sim, jira, dataset, mode):
    site = jira.site
    populate(site, count=20)
    jira.list_cap = 3
    follow(sim, jira, input={"dataset": dataset, "mode": mode})
    sim.run()
    expected = {
        "projects": {str(project.id) for project in site.projects.values()},
        "users": {user.id for user in site.users.values()},
        "statuses": {str(status.id) for same in site.statuses.values() for status in same},
        "fields": {*site.fields, "summary"},
    }[dataset]
    assert set(live(sim)) >= expected if dataset == "fields" else set(live(sim)) == expected
    assert sim.run().written == 0
    site.add_project("NEW"), site.add_user("new"), site.add_status("New"), site.add_field("New")
    assert sim.run().written == 1
    assert not sim.load().verify("issues")


def test_projects_follow_project_keys_and_are_marked(sim, jira):
    eng, ops, _ = (jira.site.add_project(key) for key in ("ENG", "OPS", "WEB"))
    follow(sim, jira, input={"dataset": "projects"})
    sim.run()
    jira.site.hidden.add("ENG")
    follow(sim, jira, input={"dataset": "projects"}, projectKeys=["web"])
    sim.run()
    assert reasons(sim) == {eng.id: "gone", ops.id: "left_filter"}


def test_users_that_may_not_be_listed_are_not_taken_for_none(sim, jira):
    jira.has_user_list = False
    follow(sim, jira, input={"dataset": "users"})
    users = sim.run().written
    jira.may_list_users = False
    sim.failure()
    assert len(live(sim)) == users >= 3
