"""Issues, projects and permissions that go away between two requests."""

import pytest

from headwater.demo.server import Response

from support.interrupting import once
from support.jira import follow_all, marks
from support.pipelines import assert_copy, follow, live, reasons


def test_a_hidden_issue_is_marked_whether_jira_answers_404_or_403(sim, jira):
    secret, *rest = jira.site.fill("ENG", 3)
    follow(sim, jira)
    sim.run()
    jira.site.hide(secret)
    sim.run()
    assert reasons(sim) == {secret.id: "gone"}
    assert_copy(sim, rest)


def test_a_proxy_that_forbids_the_lookup_has_nothing_marked(sim, jira):
    issues = jira.site.fill("ENG", 3)
    follow(sim, jira)
    sim.run()
    jira.site.unindex(issues[0])
    jira.before = lambda request: Response(b"Blocked", 403) if "/issue/" in request.path else None
    assert "403" in sim.failure()
    assert_copy(sim, issues)


@pytest.mark.parametrize("when", ['"fields":["id"]', "updated ASC"])
def test_a_project_that_is_hidden_in_mid_run_keeps_its_rows_and_the_others_finish(sim, jira, when):
    issues = jira.site.fill("ENG", 3) + jira.site.fill("OPS", 1)
    follow(sim, jira)
    sim.run()
    jira.site.edit(issues[-1], summary="Edited")
    once(jira, [when], lambda: jira.site.hidden.add("ENG"))
    assert "ENG is out of reach" in sim.run(sweep=when != "updated ASC").warnings[0]
    assert_copy(sim, issues)


def test_losing_the_last_project_is_not_blamed_on_the_statuses(sim, jira):
    jira.site.fill("ENG", 1)
    follow(sim, jira, projectKeys=["ENG"], statuses=["To Do"])
    sim.run()
    jira.site.hidden.add("ENG")
    jira.before = lambda request: Response([]) if request.path.endswith("/status") else None
    assert "ENG is out of reach" in sim.failure()


def test_a_project_hidden_just_before_its_changelogs_are_read_keeps_them(sim, cloud):
    issue = cloud.site.edit(cloud.site.add("ENG", 9000), age=8000, status="Done")
    follow(sim, cloud, input={"dataset": "changelog"})
    sim.run()
    cloud.site.edit(issue, status="To Do")
    once(cloud, ["changelog"], lambda: cloud.site.hidden.add("ENG"))
    sim.run()
    assert not reasons(sim)
    cloud.site.hidden.clear()
    sim.run()
    assert len(live(sim)) == 2


def test_an_issue_deleted_between_two_pages_of_changelogs_hides_no_other_entry(sim, cloud):
    first, *rest = [cloud.site.edit(it, 8000, status="Done") for it in cloud.site.fill("ENG", 5)]
    cloud.list_cap = 2
    follow(sim, cloud, input={"dataset": "changelog"})
    once(cloud, ["changelog", "nextPageToken"], lambda: cloud.site.delete(first))
    sim.run()
    assert {row["issueKey"] for row in live(sim).values()} == {issue.key for issue in rest}


def test_a_new_worklog_goes_with_an_issue_that_is_deleted_later_in_that_run(sim, jira):
    issue = jira.site.add("ENG", 9000)
    follow(sim, jira, input={"dataset": "worklogs"})
    sim.run()
    worklog = jira.site.log_work(issue, 60, age=100)
    once(jira, ["count" if jira.cloud else '"maxResults":0'], lambda: jira.site.delete(issue))
    sim.run()
    assert reasons(sim) == {worklog: "gone"}


def test_a_worklog_that_moves_to_a_new_issue_stays_live(sim, jira):
    jira.site.add("ENG", 9000)
    old = jira.site.add("OPS", 9000)
    worklog = jira.site.log_work(old, 60, age=8000)
    follow(sim, jira, input={"dataset": "worklogs"})
    sim.run()
    new = jira.site.add("ENG", 100)
    new.worklogs = old.worklogs
    jira.site.delete(old)
    sim.run()
    assert live(sim)[str(worklog)]["issueKey"] == new.key


def test_a_name_that_can_no_longer_be_looked_up_fails_and_marks_nothing(sim, jira):
    adas = jira.site.fill("ENG", 2, assignee="ada")
    follow(sim, jira, assigneeIds=["Ada Sample"])
    sim.run()
    listing = ("/users/search", "/user/list", *(["/user"] * jira.cloud))
    jira.before = lambda request: Response({}, 403) if request.path.endswith(listing) else None
    assert "cannot look up" in sim.failure()
    assert_copy(sim, adas)


def test_a_named_project_keeps_its_own_row_when_it_is_renamed_or_hidden(sim, jira):
    project = jira.site.add_project("ENG")
    follow(sim, jira, input={"dataset": "projects"}, projectKeys=["ENG"])
    sim.run()
    jira.site.rename_project("ENG", "DEV")
    sim.run()
    jira.site.hidden.add("DEV")
    assert "ENG" in sim.failure()
    assert live(sim)[str(project.id)]["key"] == "DEV"


@pytest.mark.parametrize("hidden", [False, True])
def test_rows_under_a_former_key_are_marked_after_state_was_lost(sim, jira, hidden):
    site = jira.site
    site.fill("ENG", 1)
    [issue], component = site.fill("OPS", 1), site.component("OPS", "API")
    follow_all(sim, jira, ["issues", "components"])
    sim.run()
    sim.state_path("jira").unlink()
    site.delete(issue), site.discard(component), site.rename_project("OPS", "RUN")
    if hidden:
        site.hidden.add("RUN")
        sim.run()
        site.hidden.clear()
    sim.run()
    assert marks(sim, "issues") == {str(issue.id): "gone"}
    assert marks(sim, "components") == {str(component.id): "gone"}


@pytest.mark.parametrize(("table", "other"), [("issues", "comments"), ("comments", "issues")])
def test_files_get_the_marks_that_were_due_while_their_dataset_was_left_out(
    sim, jira, table, other
):
    issues = jira.site.fill("ENG", 2)
    ids = {"issues": issues[0].id, "comments": jira.site.comment(issues[0], "First", 9000)}
    for datasets in ([table, other], [other], [table, other]):
        follow_all(sim, jira, datasets, "lake")
        sim.run()
        if len(jira.site.issues) == 2:
            jira.site.delete(issues[0])
    assert [it["id"] for it in sim.lines(table) if "_deleted_at" in it] == [str(ids[table])]


def test_rows_with_no_issue_key_are_marked_for_a_move_while_their_dataset_was_left_out(sim, jira):
    moving, _ = jira.site.fill("ENG", 2)
    jira.site.fill("OPS", 1)
    for datasets in (["issues", "field_history"], ["issues"], ["issues", "field_history"]):
        follow_all(sim, jira, datasets, projectKeys=["ENG"])
        sim.run()
        if moving.home.key == "ENG":
            jira.site.edit(moving, project="OPS")
    rows = [row for row in sim.rows("field_history") if row["issue_id"] == str(moving.id)]
    assert {row["_deleted_reason"] for row in rows} == {"left_filter"}
