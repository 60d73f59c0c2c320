"""One odd issue stops nothing, and a site that is down still fails the run."""

import json

import pytest

from headwater.demo.server import Response

from support.jira import follow_all, live_ids, live_rows, marks, written
from support.pipelines import fetched

HOUR = 3600


def rejects(sim):
    return sim.load().state.rejects("jira")


@pytest.mark.parametrize("datasets", ["all", ["comments"]], ids=str)
def test_an_issue_that_answers_500_is_set_aside_and_costs_no_poll(sim, jira, world, datasets):
    *_, bad = issues = jira.site.fill("ENG", 150)
    jira.site.comment(bad, "Hello", 60)
    jira.failing[bad.id] = "comment"
    follow_all(sim, jira, datasets)
    said = sim.run().warnings[0]
    assert str(bad.id) in said and bad.key in said and "500" in said
    assert sum(world.clock.waits) < 40  # the halving waited for nothing
    [cursor] = sim.load().state.cursors("jira")
    assert (cursor.records, cursor.pending) == (149, 0) and cursor.value
    sim.run()  # the first retry
    assert sim.run().requests == 5 and [it.tries for it in rejects(sim)] == [2]
    assert sim.load().verify("jira").counts == {"missing": 1}
    jira.failing.clear()
    world.clock.time += HOUR
    sim.run()
    assert not rejects(sim) and len(live_ids(sim, "comments")) == 1
    assert sim.load().state.cursors("jira")[0].records == len(issues)


@pytest.mark.parametrize("field", ["summary", "updated"])
def test_an_edit_that_cannot_be_read_is_neither_marked_nor_lost(sim, jira, world, field):
    bad, other, _ = jira.site.fill("ENG", 3)
    follow_all(sim, jira, ["issues"])
    sim.run()
    jira.site.edit(bad, 60, summary="Edited")
    jira.failing[bad.id] = field
    for day in range(3):
        jira.site.edit(other, 5, summary=f"Day {day}")
        assert sim.run().written == 1 and not marks(sim, "issues")
        world.clock.time += 25 * HOUR
    jira.failing.clear()
    sim.run()
    assert live_rows(sim, "issues")[0]["summary"] == "Edited" and not rejects(sim)


def test_an_issue_that_is_set_aside_is_tried_when_it_is_edited_and_cleared_when_it_is_gone(
    sim, jira, world
):
    edited, deleted, _ = jira.site.fill("ENG", 3)
    jira.failing = {edited.id: "summary", deleted.id: "summary"}
    follow_all(sim, jira)
    sim.run(), sim.run()
    del jira.failing[edited.id]
    world.clock.time += 10
    jira.site.edit(edited, 5, summary="Mended")
    jira.site.delete(deleted)
    assert sim.run().tables["issues"] == 1 and len(rejects(sim)) == 1
    sim.run(retry=True)
    assert not rejects(sim)


@pytest.mark.parametrize("part", ["comment", "worklog", "changelog/bulkfetch"])
def test_an_issue_whose_list_fails_arrives_without_it_and_repeats_nothing(sim, cloud, part):
    site, (bad, other) = cloud.site, cloud.site.fill("ENG", 2)
    for n in range(45):
        site.comment(bad, "Hello", 99_000 - n), site.log_work(bad, 60, 99_000 - n)
    site.comment(other, "Hello", 60)

    def fail(request):
        named = str(bad.id) in request.path + request.body.decode()
        return Response({}, 500) if named and request.path.endswith(part) else None

    cloud.before = fail
    follow_all(sim, cloud, output="lake")
    assert sim.run().tables["issues"] == 2 and bad.key in rejects(sim)[0].reason
    assert written(sim.run()) == {}
    cloud.before = lambda request: None
    later = written(sim.run(retry=True))
    assert max(later.values()) >= 45 and "issues" not in later and not rejects(sim)


@pytest.mark.parametrize("status", [500, 502, 503])
@pytest.mark.parametrize("size", [1, 3, 250])
def test_a_site_that_can_show_no_issue_fails_the_run(sim, jira, status, size):
    jira.site.fill("ENG", size)

    def down(request):
        whole = "/issue/" in request.path or b"id in" in request.body
        return Response({}, status) if whole else None

    jira.before = down
    follow_all(sim, jira, ["issues"])
    assert str(status) in sim.failure() and not rejects(sim)
    assert len(jira.requests) < 150
    jira.before = lambda request: None
    assert sim.run().written == size


@pytest.mark.parametrize(
    "lacks", [{"updated"}, {"project"}, {"updated", "project", "status"}], ids=sorted
)
def test_an_issue_that_lacks_a_field_arrives_and_is_followed(sim, jira, world, lacks):
    _, odd = jira.site.fill("ENG", 1), jira.site.add("ENG", HOUR)
    jira.site.fill("OPS", 1)
    jira.lacking[odd.id] = lacks
    follow_all(sim, jira, ["issues"], "lake", statuses=["To Do"], updatedFrom="2020-01-01")
    assert [sim.run().written for _ in range(2)] == [3, 0]
    assert fetched(sim, jira) == set()
    jira.site.edit(odd, summary="Edited")
    assert [(run.written, run.marked) for run in (sim.run(), sim.run(sweep=True))] == [
        (1, 0),
        (0, 0),
    ]
    assert (sim.lines("issues")[-1]["project_key"], sim.lines("issues")[-1]["summary"]) == (
        "ENG",
        "Edited",
    )


def test_a_date_that_no_table_can_hold_is_null_and_named(sim, jira):
    issue = jira.site.add("ENG", HOUR, due="0000-01-01")
    for started in ("51502-01-01T00:00:00.000+0000", "0001-01-01T00:00:00.000+0500"):
        jira.site.log_work(issue, 60, 60, started=started)
    follow_all(sim, jira)
    [warning] = sim.run().warnings
    assert all(word in warning for word in (issue.key, str(issue.id), "duedate", "started"))
    assert [(it["started_at"], it["time_spent_seconds"]) for it in sim.rows("worklogs")] == [
        (None, 60)
    ] * 2
    assert sim.rows("issues")[0]["due_date"] is None and not sim.load().verify("jira")


@pytest.mark.parametrize("mode", ["cdm", "raw"])
@pytest.mark.parametrize("depth", [32, 100, 150])
def test_nested_lists_arrive_up_to_a_limit(sim, cloud, mode, depth):
    node = {"type": "paragraph", "content": [{"type": "text", "text": "innermost"}]}
    for _ in range(depth):
        node = {"type": "bulletList", "content": [{"type": "listItem", "content": [node]}]}
    deep = {"type": "doc", "version": 1, "content": [node]}
    issue, _ = cloud.site.add("ENG", HOUR, description=deep), cloud.site.fill("ENG", 3)
    cloud.site.comment(issue, deep, 60)
    follow_all(sim, cloud, input={"mode": mode})
    run = sim.run()
    if depth > 100:
        assert run.tables["issues"] == 3 and "limit of 420" in rejects(sim)[0].reason
    else:
        assert all("innermost" in str(sim.rows(table)) for table in ("issues", "comments"))


@pytest.mark.parametrize(
    ("field", "value", "issues"),
    [("fields", None, 2), ("assignee", "bo", 2), ("components", 7, 2), ("issuelinks", [{}], 3)],
)
def test_an_issue_of_an_unexpected_shape_is_set_aside(sim, jira, monkeypatch, field, value, issues):
    odd, *_ = jira.site.fill("ENG", 3)
    answer = jira.answer

    def lying(request):
        reply = answer(request)
        body = json.loads(reply.content)
        for it in (body.get("issues") or [body]) if isinstance(body, dict) else ():
            if it.get("id") == str(odd.id) and "summary" in (it.get("fields") or ()):
                (it if field == "fields" else it["fields"])[field] = value
        return Response(body, reply.status)

    monkeypatch.setattr(jira, "answer", lying)
    follow_all(sim, jira)
    assert sim.run().tables["issues"] == issues
    assert "unexpected shape" in rejects(sim)[0].reason and odd.key in rejects(sim)[0].reason


def test_restrictions_show_and_the_text_of_a_deleted_comment_does_not(sim, jira):
    site = jira.site
    site.add_project("HELP", type="service_desk")
    issue = site.add("HELP", HOUR)
    site.comment(issue, "Public", 90), site.comment(issue, "Note", 90, internal=True)
    site.delete_comment(issue, site.comment(issue, "Salary", 80, restricted_to="HR"), 70)
    site.log_work(issue, 60, 60, restricted_to="Staff")
    follow_all(sim, jira)
    sim.run()
    assert {it["body"]: it["internal"] for it in sim.rows("comments")} == {"Public": 0, "Note": 1}
    assert sim.rows("worklogs")[0]["restricted_to"] == "Staff"
    assert "Comment" in str(sim.rows("changelog")) and "Salary" not in str(sim.rows("changelog"))


@pytest.mark.parametrize("datasets", ["all", ["worklogs"]], ids=str)
def test_with_time_tracking_off_worklogs_wait_and_then_catch_up(sim, jira, datasets):
    issues = jira.site.fill("ENG", 150)
    jira.site.log_work(issues[0], 60, HOUR)
    follow_all(sim, jira, datasets)
    sim.run()
    jira.site.log_work(issues[1], 60, 200)
    for issue in issues:
        jira.site.edit(issue, 100, summary="Edited")
    jira.time_tracking = False
    run = sim.run()
    assert (len(run.warnings), run.marked) == (1, 0) and run.requests < 25
    assert not sim.run(sweep=True).warnings and not sim.load().verify("jira")
    jira.time_tracking = True
    sim.run(sweep=True)
    assert len(live_ids(sim, "worklogs")) == 2
