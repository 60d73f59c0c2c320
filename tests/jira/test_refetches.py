"""Issues that are fetched again though nobody edited them: what differs arrives, and only that."""

import json

import pytest

from headwater.demo.server import Response

from support.jira import follow_all, live_rows, written
from support.pipelines import fetched

HOUR = 3600


def lines_of(sim, issue):
    return [row for row in sim.lines("issues") if row["id"] == str(issue.id)]


def lie(monkeypatch, jira, change):
    """Passes the fields of each issue that is fetched whole through `change`."""
    answer = jira.answer

    def lying(request):
        reply = answer(request)
        body = json.loads(reply.content)
        for it in (body.get("issues") or [body]) if isinstance(body, dict) else ():
            if "summary" in (it.get("fields") or ()):
                change(it["fields"])
        return Response(body, reply.status)

    monkeypatch.setattr(jira, "answer", lying)


def test_a_child_is_not_repeated_when_its_parent_moves(sim, jira):
    site = jira.site
    [parent], _ = site.fill("ENG", 1), site.fill("OPS", 1)
    [subtask] = site.fill("ENG", 1, type="Sub-task", parent=parent)
    [epic] = site.fill("ENG", 1, type="Epic")
    [child] = site.fill("ENG", 1, parent=epic)
    follow_all(sim, jira, output="lake", input={"fields": ["summary", "parent"]})
    sim.run()
    site.edit(epic, 60, project="OPS"), site.edit(parent, 60, project="OPS")
    assert {child.id, subtask.id} <= fetched(sim, jira)
    for rows in (lines_of(sim, child), lines_of(sim, subtask)):
        assert rows and len({row["key"] for row in rows}) == len(rows)


@pytest.mark.parametrize("filter", [{}, {"projectKeys": ["ENG"]}], ids=str)
def test_a_child_gets_back_an_epic_that_was_hidden_for_a_while(sim, jira, filter):
    [epic] = jira.site.fill("OPS", 1, type="Epic")
    [child] = jira.site.fill("ENG", 1, parent=epic)
    follow_all(sim, jira, **filter)
    sim.run()
    parent = f"SELECT parent_id FROM issues WHERE id = '{child.id}'"
    for hidden in (True, False):
        jira.site.hide(epic, hidden)
        sim.run(sweep=True), sim.run(sweep=True)
        assert sim.sql(parent) == [
            {"parent_id": None if hidden and not jira.cloud else str(epic.id)}
        ]
        assert fetched(sim, jira, sweep=True) == set()


def test_an_epic_that_cannot_be_read_holds_up_no_edit_to_its_child(sim, jira):
    [epic] = jira.site.fill("ENG", 1, type="Epic")
    child, _ = jira.site.fill("ENG", 2, parent=epic)
    follow_all(sim, jira)
    sim.run()
    jira.site.edit(child, 60, summary="Edited")
    jira.before = lambda it: Response({}, 500) if it.path.endswith(f"issue/{epic.key}") else None
    assert written(sim.run()) == {"issues": 1, "changelog": 1}


def test_a_rename_that_only_another_table_shows_repeats_no_issue(sim, jira):
    jira.site.fill("ENG", 2, status="In Progress")
    follow_all(sim, jira, output="lake", input={"fields": "summary"})
    sim.run()
    jira.site.rename("status", "In Progress", "Doing")
    assert written(sim.run(sweep=True)).keys() == {"statuses", "field_history"}


def test_an_added_table_that_needs_more_fields_repeats_no_issue(sim, jira):
    jira.site.fill("ENG", 2)
    narrow = {"fields": ["summary", "status"]}
    follow_all(sim, jira, ["issues"], "lake", input=narrow)
    sim.run()
    follow_all(sim, jira, ["issues", "field_history"], "lake", input=narrow)
    assert written(sim.run()).keys() == {"field_history"}


def test_an_issue_loses_the_only_thing_that_its_chosen_fields_name(sim, jira):
    jira.site.fill("ENG", 1, components=["API"])
    follow_all(sim, jira, ["issues"], input={"fields": "components"})
    sim.run()
    jira.site.discard(jira.site.component("ENG", "API"))
    sim.run(sweep=True)
    assert sim.rows("issues")[0]["components"] == "[]"


def test_a_rename_reaches_an_issue_whose_comments_cannot_be_read(sim, jira):
    bad, _ = jira.site.fill("ENG", 2, status="In Progress")
    for n in range(25):
        jira.site.comment(bad, "Hello", 99_000 - n)
    follow_all(sim, jira)
    sim.run()
    jira.site.rename("status", "In Progress", "Doing")
    jira.before = lambda it: Response({}, 500) if it.path.endswith(f"{bad.id}/comment") else None
    sim.run(sweep=True)
    assert [row["status"] for row in live_rows(sim, "issues")] == ["Doing", "Doing"]


@pytest.mark.parametrize("fields", [[], ["Sprint"]], ids=str)
def test_a_sub_task_follows_its_parents_sprint_with_no_table_of_stays(sim, jira, fields):
    site = jira.site
    sprint, parent = site.add_sprint(site.add_board("ENG")), site.add("ENG", 9 * HOUR)
    site.add("ENG", 8 * HOUR, type="Sub-task", parent=parent)
    follow_all(sim, jira, ["issues"], input={"fields": fields})
    sim.run()
    for now in (sprint, None):
        site.edit(parent, 120 if now else 60, sprint=now)
        sim.run()
        assert [row["sprint_id"] for row in live_rows(sim, "issues")] == [now and str(now.id)] * 2


def test_a_former_assignee_still_joins_when_the_login_changes_after_the_load(sim, jira):
    site = jira.site
    site.edit(site.add("ENG", 9 * HOUR, assignee="bo"), 8 * HOUR, assignee="cy")
    follow_all(sim, jira)
    sim.run()
    site.add_user("bo", "Bo Renamed", login="bo2")
    sim.run(sweep=True)
    joined = "field_history h JOIN users u ON u.id = value_id AND u._deleted_at IS NULL"
    assert {"name": "Bo Renamed"} in sim.sql(f"SELECT u.name FROM {joined}")


def test_a_sweep_follows_a_renamed_user_in_a_field_that_holds_several(sim, cloud, monkeypatch):
    cloud.site.fill("ENG", 1, assignee="bo")

    def as_approver(fields):
        fields["customfield_19999"], fields["assignee"] = [fields["assignee"]], None

    lie(monkeypatch, cloud, as_approver)
    follow_all(sim, cloud, ["issues"])
    sim.run()
    cloud.site.add_user("bo", "Renamed")
    sim.run(sweep=True)
    assert "Renamed" in sim.rows("issues")[0]["custom"]


@pytest.mark.parametrize(("mode", "issues"), [("cdm", {}), ("raw", {"issues": 1})])
def test_a_release_reaches_the_rows_that_show_it(sim, jira, mode, issues):
    jira.site.fill("ENG", 1, fix_versions=["1.0"]), jira.site.fill("ENG", 1)
    follow_all(sim, jira, output="lake", input={"mode": mode})
    sim.run()
    jira.site.version("ENG", "1.0").released = True
    assert written(sim.run(sweep=True)) == {"versions": 1} | issues


def test_a_component_without_an_id_keeps_no_issue_out(sim, jira, monkeypatch):
    jira.site.fill("ENG", 1)
    lie(monkeypatch, jira, lambda fields: fields.update(components=[{"name": "API"}]))
    follow_all(sim, jira)
    sim.run()
    assert [json.loads(row["components"]) for row in sim.rows("issues")] == [["API"]]


def test_a_backfill_delivers_a_link_once(sim, jira):
    jira.site.link(*jira.site.fill("ENG", 2), age=9000)
    follow_all(sim, jira, output="lake")
    assert [sim.run(since=it).tables["links"] for it in ("2020-01-01", "2020-01-01")] == [1, 1]


def test_a_child_that_is_edited_while_its_epic_is_hidden_gets_it_back(sim, jira):
    epic = jira.site.add("ENG", 9000, type="Epic")
    child = jira.site.add("ENG", 9000, parent=epic)
    follow_all(sim, jira, ["issues"])
    sim.run()
    jira.site.hide(epic)
    jira.site.edit(child, 100, summary="Edited")
    sim.run()
    jira.site.hide(epic, False)
    sim.run(sweep=True)
    assert [row["parent_id"] for row in live_rows(sim, "issues")] == [None, str(epic.id)]


@pytest.mark.parametrize("statuses", [["To Do"], []], ids=["by a sweep", "when it joins"])
def test_a_sub_task_follows_a_parent_that_changed_sprints_outside_the_filter(sim, jira, statuses):
    site = jira.site
    parent = site.add("ENG", 9000, status="Done")
    subtask = site.add("ENG", 9000, type="Sub-task", parent=parent)
    follow_all(sim, jira, ["issues"], statuses=["To Do"])
    sim.run()
    site.edit(parent, 100, sprint=(sprint := site.add_sprint(site.add_board("ENG"))))
    follow_all(sim, jira, ["issues"], statuses=statuses)
    sim.run(sweep=bool(statuses))
    sprints = {row["id"]: row["sprint_id"] for row in live_rows(sim, "issues")}
    assert sprints[str(subtask.id)] == str(sprint.id)


def test_a_rename_that_was_undone_and_is_made_again_reaches_the_issues(sim, jira):
    site, issue = jira.site, jira.site.add("ENG", 9000)
    follow_all(sim, jira, ["issues"])
    sim.run()
    site.rename("status", "To Do", "Open")
    sim.run(sweep=True)
    site.rename("status", "Open", "To Do")
    site.edit(issue, 100, summary="Edited")
    sim.run()
    site.rename("status", "To Do", "Open")
    sim.run(sweep=True)
    assert [row["status"] for row in live_rows(sim, "issues")] == ["Open"]


def test_a_list_that_is_added_gets_what_only_the_issues_name(sim, jira):
    sprint = jira.site.add_sprint(jira.site.add_board("OPS"))
    jira.site.add("ENG", 9000, sprint=sprint)
    for datasets in (["issues"], ["issues", "sprints"]):
        follow_all(sim, jira, datasets, projectKeys=["ENG"])
        sim.run()
    assert [row["id"] for row in live_rows(sim, "sprints")] == [str(sprint.id)]
