"""`plan` foretells a run, and `verify` finds and mends what differs."""

import pytest

from headwater.contracts import Step
from headwater.sources.jira.client.values import rfc3339

from support.jira import follow_all
from support.pipelines import assert_copy, follow, live, reasons


def test_a_plan_gives_the_figures_of_the_next_run_and_changes_nothing(sim, jira):
    site = jira.site
    done = site.fill("ENG", 4, status="Done")
    site.fill("ENG", 3, status="In Progress")
    site.fill("ENG", 2, status="To Do")
    parked = site.fill("OPS", 1, status="Done")
    site.fill("WEB", 5, status="Done")
    follow(sim, jira, projectKeys=["ENG", "OPS"], statuses=["Done", "To Do"])
    sim.run()
    before, state = rfc3339(done[-1].updated), sim.state("issues")
    site.edit(done[0], summary="Edited")
    follow(sim, jira, projectKeys=["ENG", "WEB"], statuses=["Done", "In Progress"])
    assert sim.load().plan("issues").steps == [
        Step("ENG", "continue", before, fetch=3, changed=1, mark=2),
        Step("OPS", "keep", rfc3339(parked[0].updated)),
        Step("WEB", "load", None, fetch=5),
    ]
    assert sim.state("issues") == state and len(sim.load().runs("issues")) == 1
    run = sim.run()
    assert (run.written, run.marked) == (3 + 1 + 5, 2)
    site.delete(done[1])
    assert [(step.fetch, step.mark) for step in sim.load().plan("issues").steps[::2]] == [
        (0, 1),
        (0, 0),
    ]


def test_a_plan_says_why_it_would_reload_and_what_is_out_of_reach(sim, jira):
    jira.site.fill("ENG", 2)
    follow(sim, jira)
    sim.run()
    follow(sim, jira, input={"mode": "cdm"}, projectKeys=["ENG", "NOPE"])
    plan = sim.load().plan("issues")
    assert "mode setting changed" in plan.reload and "NOPE" in plan.warnings[0]
    assert plan.steps == [Step("ENG", "load", None, fetch=2), Step("NOPE", "unreachable")]


@pytest.mark.parametrize("mode", ["raw", "cdm"])
def test_verify_lists_each_kind_of_difference_and_repair_mends_them(sim, jira, mode):
    missing, stale, marked, surplus, blinking, _ = issues = jira.site.fill("ENG", 6)
    parked = jira.site.fill("OPS", 1)
    follow(sim, jira, input={"mode": mode})
    sim.run()
    follow(sim, jira, input={"mode": mode}, projectKeys=["ENG"])
    jira.site.unindex(blinking)
    assert not sim.load().verify("issues")
    sim.sql("DELETE FROM issues WHERE id = ?", str(missing.id))
    old = "fields = json_set(fields, '$.updated', ?)" if mode == "raw" else "updated_at = ?"
    sim.sql(f"UPDATE issues SET {old} WHERE id = ?", "2020-01-01T00:00:00Z", str(stale.id))
    sim.sql("UPDATE issues SET _deleted_at = '2020', _deleted_reason = 'gone' WHERE key = 'ENG-3'")
    sim.sql("INSERT INTO issues (id, key) VALUES ('99', 'ENG-99')")
    jira.site.delete(surplus)
    state = sim.state("issues")
    found = sim.load().verify("issues")
    assert found.missing == [f"{missing.id} (ENG-1)", f"{marked.id} (ENG-3)"]
    assert (found.stale, found.surplus) == ([f"{stale.id} (ENG-2)"], ["99", str(surplus.id)])
    assert sim.state("issues") == state
    assert sim.load().repair("issues") == found
    assert not sim.load().verify("issues")
    assert reasons(sim) == {99: "gone", surplus.id: "gone"}
    if mode == "raw":
        assert_copy(sim, [issue for issue in issues + parked if issue is not surplus])


def test_what_filters_drop_or_reshape_is_no_difference(sim, jira):
    jira.site.fill("ENG", 2, status="Done")
    jira.site.fill("ENG", 2)
    filters = [
        {"type": "condition", "expression": "record.status == 'Done'"},
        {"type": "mapping", "fields": {"title": "summary"}},
    ]
    follow(sim, jira, input={"mode": "cdm"}, pipeline={"filters": filters})
    sim.run()
    assert not sim.load().verify("issues")
    sim.sql("DELETE FROM issues WHERE id = '10001'")
    assert sim.load().verify("issues").missing == ["10001 (ENG-1)"]


def test_children_are_verified_and_repaired_too(sim, jira):
    issue = jira.site.add("ENG", 9000)
    first, second = (jira.site.comment(issue, "Hello", age=8000) for _ in range(2))
    follow(sim, jira, input={"dataset": "comments", "mode": "cdm"})
    sim.run()
    sim.sql("UPDATE issues SET id = '7' WHERE id = ?", str(first))
    found = sim.load().repair("issues")
    assert (found.missing, found.surplus) == ([f"{first} (ENG-1)"], ["7"])
    assert set(live(sim)) == {str(first), str(second)}


@pytest.mark.parametrize("mode", ["raw", "cdm"])
@pytest.mark.parametrize("mend", [{"sweep": True}, {"repair": True}], ids=["sweep", "repair"])
def test_files_are_verified_by_what_was_delivered_and_put_right(sim, jira, mode, mend):
    jira.signs_avatars, jira.latency = True, 0.1
    migrated, deleted, plain = jira.site.fill("ENG", 3)
    comment = jira.site.comment(deleted, "Hello", age=8000)
    jira.site.comment(plain, "Hello", age=8000)
    follow_all(sim, jira, ["issues", "comments", "users"], "lake", {"mode": mode})
    sim.run()
    found = sim.load().verify("jira")
    assert found.delivered and found.checked > 5 and not found
    jira.site.rewrite(migrated, summary="Migrated")
    jira.site.delete(deleted)
    found = sim.load().verify("jira")
    assert found.stale == [f"issues {migrated.id} (ENG-1)"] and not found.missing
    assert found.surplus == [f"issues {deleted.id}", f"comments {comment}"]
    run = sim.run(**mend)
    assert (run.written, run.marked) == (1, 2) and not sim.load().verify("jira")


def test_files_get_the_marks_that_lost_state_knew_nothing_of(sim, jira):
    deleted, _ = jira.site.fill("ENG", 2)
    hidden = jira.site.add("OPS", 9000)
    comment = jira.site.comment(deleted, "Hello", age=8000)
    jira.site.comment(hidden, "Hello", age=8000)
    follow_all(sim, jira, ["issues", "comments"], "lake")
    sim.run()
    sim.load().state.reset("jira")
    jira.site.delete(deleted)
    jira.site.hidden.add("OPS")
    sim.run()
    for table, id in (("issues", deleted.id), ("comments", comment)):
        assert [row["id"] for row in sim.lines(table) if row.get("_deleted_at")] == [str(id)]


def test_files_that_were_loaded_without_their_issues_are_audited_with_them(sim, jira):
    jira.site.comment(jira.site.add("ENG", 9000), "Hello", age=8000)
    follow_all(sim, jira, ["comments"], "lake")
    sim.run()
    follow_all(sim, jira, ["issues", "comments"], "lake")
    sim.run(sweep=True)
    assert len(sim.lines("comments")) == 1 and not sim.load().verify("jira")


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("mode", ["raw", "cdm"])
def test_the_clock_of_an_sla_is_no_difference_and_a_custom_text_is_one(sim, jira, mode, output):
    site = jira.site
    sla, team = site.add_field("Time to resolution", "any"), site.add_field("Team", "string")
    issue = site.add("ENG", 9000)

    def show(left, name):
        cycle = {"remainingTime": {"millis": left, "friendly": f"{left} ms"}, "breached": left < 0}
        issue.custom = {sla: {"id": "1", "completedCycles": [], "ongoingCycle": cycle}, team: name}

    show(5, "Red")
    follow_all(sim, jira, ["issues"], output, {"mode": mode})
    sim.run()
    show(-5, "Red")
    assert not sim.load().verify("jira")
    show(-6, "Blue")
    assert sim.load().repair("jira").stale == [f"{issue.id} (ENG-1)"]
    show(-7, "Blue")
    assert not sim.load().verify("jira")


@pytest.mark.parametrize("output", ["db", "lake"])
def test_a_field_that_is_added_to_the_site_makes_no_raw_issue_stale(sim, cloud, output):
    issue = cloud.site.add("ENG", 9000)
    follow_all(sim, cloud, ["issues"], output, {"mode": "raw"})
    sim.run()
    cloud.site.add_field("Team", "string")
    issue.custom = issue.custom | {cloud.site.add_field("Time left", "number"): 5}  # by an app
    assert not sim.load().verify("jira")


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("fate", ["moved", "deleted"])
def test_what_becomes_of_an_epic_makes_no_raw_issue_stale(sim, jira, fate, output):
    epic = jira.site.add("OPS", 9000, type="Epic")
    jira.site.add("ENG", 9000, parent=epic)
    follow_all(sim, jira, ["issues"], output, {"mode": "raw"})
    sim.run()
    jira.site.edit(epic, project="WEB") if fate == "moved" else jira.site.delete(epic)
    sim.run(sweep=True)
    assert not sim.load().verify("jira")


def test_a_repair_of_files_delivers_an_edit_of_a_value_that_verify_ignores(sim, jira):
    cost, issue = jira.site.add_field("Cost", "number"), jira.site.add("ENG", 9000)
    issue.custom = {cost: 1}
    step = {"type": "remove", "fields": ["updated_at"]}
    follow_all(sim, jira, ["issues"], "lake", pipeline={"filters": [step]})
    sim.run()
    jira.site.edit(issue)
    issue.custom = {cost: 2}
    sim.run(repair=True)
    assert [row["custom"]["Cost"] for row in sim.lines("issues")] == [1, 2]


def test_without_reconciling_verify_finds_what_differs_inside_the_filter_alone(sim, jira):
    edited, left, deleted = jira.site.fill("ENG", 3, priority="High")
    follow(sim, jira, input={"mode": "cdm", "reconcile": False}, jql="priority = High")
    sim.run()
    jira.site.edit(left, priority="Low"), jira.site.delete(deleted)
    sim.run()
    assert not sim.load().verify("issues")
    sim.sql("UPDATE issues SET summary = 'Other' WHERE id = ?", str(edited.id))
    found = sim.load().repair("issues")
    assert (found.counts, found.fields) == ({"stale": 1}, {"summary": 1})
    assert not sim.load().verify("issues") and not reasons(sim)
    follow(sim, jira, input={"mode": "cdm"}, jql="priority = High")
    sim.run()
    assert reasons(sim) == {left.id: "left_filter", deleted.id: "gone"}


def test_a_column_that_was_renamed_by_hand_is_filled_again(sim, jira):
    jira.site.fill("ENG", 3)
    follow(sim, jira, input={"mode": "cdm"})
    sim.run()
    before = sim.sql("SELECT id, summary FROM issues ORDER BY id")
    sim.sql("ALTER TABLE issues RENAME summary TO title")
    assert sim.load().verify("issues").fields == {"summary": 3}
    assert "has lost the column summary" in sim.run().warnings[0]
    assert sim.sql("SELECT id, summary FROM issues ORDER BY id") == before
    assert not sim.run().warnings and not sim.load().verify("issues")


def test_a_plan_for_many_small_projects_asks_about_them_together(sim, jira):
    for number in range(100):
        jira.site.fill(f"P{number}", 1, status="Done")
    jira.site.fill("P7", 2)
    follow(sim, jira, statuses=["Done"])
    jira.requests.clear()
    assert {(step.action, step.fetch) for step in sim.load().plan("issues").steps} == {("load", 1)}
    assert len(jira.requests) < 15
    sim.run()
    follow(sim, jira, statuses=["To Do"])
    jira.requests.clear()
    figures = {step.key: (step.fetch, step.mark) for step in sim.load().plan("issues").steps}
    assert figures.pop("P7") == (2, 1) and set(figures.values()) == {(0, 1)}
    assert len(jira.requests) < 15


@pytest.mark.parametrize("listed", [1000, 0])
def test_a_plan_tells_new_issues_from_those_that_stay(sim, jira, monkeypatch, listed):
    monkeypatch.setattr("headwater.sources.jira.sync.plan.LISTED", listed)
    jira.site.fill("ENG", 6)
    jira.site.fill("ENG", 1, status="Done")
    follow(sim, jira)
    sim.run()
    for _ in range(3):
        jira.site.add("ENG", status="Done")
    follow(sim, jira, statuses=["Done"])
    [step], run = sim.load().plan("issues").steps, sim.run()
    assert (step.fetch + step.changed, step.mark) == (run.written, run.marked) == (3, 6)


def test_a_plan_shows_what_a_due_sweep_will_find(sim, jira, world):
    issues = jira.site.fill("ENG", 3)
    follow(sim, jira)
    sim.run()
    jira.site.delete(issues[0])
    jira.site.add("ENG", 400 * 86400)  # an import, which keeps the count as it was
    world.clock.time += 25 * 3600
    [step], run = sim.load().plan("issues").steps, sim.run()
    assert (step.fetch, step.mark) == (run.written, run.marked) == (1, 1)


def test_rows_without_a_key_of_a_project_that_is_not_selected_are_no_surplus(sim, jira):
    jira.site.fill("ENG", 2)
    jira.site.fill("OPS", 2)
    pipeline = {"filters": [{"type": "mapping", "fields": {"title": "fields.summary"}}]}
    follow(sim, jira, pipeline=pipeline)
    sim.run()
    follow(sim, jira, pipeline=pipeline, projectKeys=["ENG"])
    assert not sim.load().repair("issues")
    assert not reasons(sim)


def test_verify_finds_an_edited_value_in_a_list_that_is_filtered(sim, jira):
    step = {"type": "condition", "expression": "record.name != 'Done'"}
    follow_all(sim, jira, ["statuses"], pipeline={"filters": [step]})
    sim.run()
    assert not sim.load().verify("jira")
    sim.sql("UPDATE statuses SET name = 'Other' WHERE id = '10000'")
    assert sim.load().repair("jira").stale == ["10000"]
    assert not sim.load().verify("jira")
