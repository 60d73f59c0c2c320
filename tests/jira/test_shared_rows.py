"""Links, which are on two issues, and worklogs, which can move from one to another."""

import pytest

from headwater.demo.server import Response

from support.jira import follow_all, live_rows, marks


@pytest.mark.parametrize("datasets", ["all", ["links"]], ids=str)
def test_a_link_is_delivered_once_and_marked_once_when_an_end_is_deleted(sim, jira, datasets):
    source, target = jira.site.fill("ENG", 2)
    link = jira.site.link(source, target, age=9000)
    follow_all(sim, jira, datasets, "lake")
    sim.run()
    jira.site.edit(target, 100, summary="Edited")
    sim.run()
    jira.site.delete(source)
    sim.run(), sim.run(sweep=True)
    row, mark = sim.lines("links")
    assert list(row.values()) == [
        *(str(link.id), "Blocks", "blocks"),
        *(str(source.id), "ENG-1", str(target.id), "ENG-2"),
    ]
    assert mark["_deleted_reason"] == "gone"


def test_a_link_stays_while_one_end_is_live(sim, jira):
    site, ends = jira.site, jira.site.fill("ENG", 2)
    id = str(site.link(*ends, age=9000).id)
    follow_all(sim, jira, statuses=["To Do"])
    seen = []
    for issue, status in [(0, "To Do"), (0, "Done"), (1, "Done"), (0, "To Do")]:
        site.edit(ends[issue], 100 - len(seen), status=status)
        sim.run()
        seen.append(marks(sim, "links"))
    assert seen == [{}, {}, {id: "left_filter"}, {}]


def test_a_link_comes_back_with_a_hidden_end_and_then_outlasts_it(sim, jira):
    site, ends = jira.site, jira.site.fill("ENG", 2)
    site.link(*ends, age=9000)
    follow_all(sim, jira, statuses=["To Do"])
    counts = []
    for change in (
        bool,
        site.hide,
        lambda it: site.hide(it, False),
        lambda it: site.edit(it, status="Done"),
    ):
        change(ends[0])
        sim.run()
        counts.append(len(live_rows(sim, "links")))
    assert counts == [1, 0, 1, 1]


def test_a_link_into_a_project_that_is_out_of_reach_stays(sim, jira):
    site = jira.site
    [near], [far] = site.fill("ENG", 1), site.fill("OPS", 1)
    site.link(near, far, age=9000)
    follow_all(sim, jira, statuses=["To Do"])
    sim.run()
    site.hidden.add("OPS")
    sim.run(sweep=True)
    assert not marks(sim, "links")
    site.hidden.clear()
    sim.run()
    site.edit(far, status="Done")
    sim.run()
    assert not marks(sim, "links")


def test_a_sweep_follows_the_end_of_a_link_that_is_outside_the_filter(sim, jira):
    site = jira.site
    [near], (deleted, moved) = site.fill("ENG", 1), site.fill("OPS", 2)
    site.link(near, deleted, age=9000), site.link(moved, near, age=9000)
    follow_all(sim, jira, projectKeys=["ENG"])
    sim.run()
    site.delete(deleted)
    site.edit(moved, project="WEB")
    sim.run(sweep=True)
    assert [row["source_key"] for row in live_rows(sim, "links")] == ["WEB-1"]


def test_a_link_that_is_removed_is_marked_though_only_one_end_shows_as_edited(sim, jira):
    ends = jira.site.fill("ENG", 2)
    link = jira.site.link(*ends, age=9000)
    jira.site.add("ENG", 100)
    follow_all(sim, jira)
    sim.run()
    jira.site.unlink(link, indexed=False)
    jira.site.reindex(ends[0])
    sim.run()
    assert marks(sim, "links") == {str(link.id): "gone"}


@pytest.mark.parametrize("late", ["from", "to", "to, which is new"])
@pytest.mark.parametrize("output", ["db", "lake"])
def test_a_worklog_that_moves_is_never_marked_whichever_issue_is_late(sim, jira, late, output):
    site = jira.site
    old, new = site.fill("ENG", 2)
    worklog = site.log_work(old, 60, 9000)
    follow_all(sim, jira, ["worklogs"], output)
    sim.run()
    new = site.add("ENG", 200, indexed=False) if "new" in late else new
    site.move_worklog(old, worklog, new, 100, indexed=late == "from")
    if late == "from":
        site.unindex(old)
    first = sim.run()
    site.reindex()
    assert (first.written, first.marked, sim.run(sweep=True).marked) == (1, 0, 0)
    rows = sim.rows("worklogs") if output == "db" else sim.lines("worklogs")
    assert rows[-1]["issue_key"] == new.key


def test_a_worklog_that_moves_out_of_the_filter_is_marked_as_that(sim, jira):
    [old], [outside] = jira.site.fill("ENG", 1), jira.site.fill("OPS", 1)
    worklog = jira.site.log_work(old, 60, 9000)
    follow_all(sim, jira, projectKeys=["ENG"])
    sim.run()
    jira.site.move_worklog(old, worklog, outside, 100)
    sim.run()
    assert marks(sim, "worklogs") == {str(worklog): "left_filter"}


def test_a_site_that_cannot_say_where_a_worklog_is_still_marks_a_deleted_one(sim, jira):
    [issue] = jira.site.fill("ENG", 1)
    worklog = jira.site.log_work(issue, 60, 9000)
    follow_all(sim, jira)
    sim.run()
    jira.site.delete_worklog(issue, worklog)
    jira.before = lambda request: Response({}, 404) if "worklog/list" in request.path else None
    sim.run()
    assert marks(sim, "worklogs") == {str(worklog): "gone"}


@pytest.mark.parametrize("table", ["comments", "worklogs"])
def test_repair_converges_when_a_mapping_renames_issue_id(sim, jira, table):
    site, issues = jira.site, jira.site.fill("ENG", 3)
    for issue in issues:
        site.comment(issue, "Hello", 9000), site.log_work(issue, 60, 9000)
    mapping = {"type": "mapping", "fields": {"issue": "issue_id", "at": "updated_at"}}
    follow_all(sim, jira, [table], pipeline={"filters": [mapping]})
    sim.run()
    assert not sim.load().verify("jira") and sim.run(sweep=True).written == 0
    sim.sql(f"UPDATE {table} SET id = '7' WHERE issue = ?", str(issues[0].id))
    site.delete(issues[1])
    assert sim.load().repair("jira").counts == {"missing": 1, "surplus": 2}
    assert not sim.load().verify("jira")
    assert {int(row["issue"]) for row in live_rows(sim, table)} == {issues[0].id, issues[2].id}


def test_verify_finds_a_surplus_link_that_has_no_keys(sim, jira):
    jira.site.link(*jira.site.fill("ENG", 2), age=9000)
    follow_all(sim, jira)
    sim.run()
    sim.sql("INSERT INTO links (id, source_id, target_id) VALUES ('9', '1', '2')")
    assert sim.load().repair("jira").surplus == ["links 9"]
    assert marks(sim, "links") == {"9": "gone"}


def test_a_link_is_not_repeated_when_its_far_project_is_back_in_reach(sim, jira):
    site = jira.site
    [near], [far] = site.fill("ENG", 1), site.fill("OPS", 1)
    site.link(near, far, age=9000)
    follow_all(sim, jira, ["links"], "lake")
    sim.run()
    site.hidden.add("OPS")
    sim.run(sweep=True)
    site.hidden.clear()
    sim.run(), sim.run(sweep=True)
    assert len(sim.lines("links")) == 1


@pytest.mark.parametrize("edited", [False, True])
def test_a_link_comes_back_with_a_hidden_end_outside_the_filter(sim, jira, edited):
    site = jira.site
    [near], [far] = site.fill("ENG", 1), site.fill("OPS", 1)
    site.link(near, far, age=9000)
    follow_all(sim, jira, ["links"], projectKeys=["ENG"])
    sim.run()
    site.hide(far)
    if edited:
        site.edit(near, 100, summary="Edited")
    sim.run(sweep=True)
    assert marks(sim, "links")
    site.hide(far, False)
    sim.run(sweep=True)
    assert not marks(sim, "links")


def test_a_link_goes_with_an_end_that_was_deleted_from_a_project_no_longer_selected(sim, jira):
    site = jira.site
    [deleted, kept], [other] = site.fill("ENG", 2), site.fill("OPS", 1)
    gone = site.link(deleted, other, age=9000)
    site.link(kept, other, age=9000)
    follow_all(sim, jira, ["links"], projectKeys=["ENG"])
    sim.run()
    site.delete(deleted)
    follow_all(sim, jira, ["links"], projectKeys=["OPS"])
    sim.run(sweep=True)
    assert marks(sim, "links") == {str(gone.id): "gone"}


def test_a_link_is_not_repeated_when_one_end_leaves_as_the_other_joins(sim, jira):
    site = jira.site
    site.link(site.add("ENG", 9000), site.add("ENG", 9000, status="Done"), age=9000)
    for status in ("To Do", "Done", "To Do"):
        follow_all(sim, jira, ["links"], "lake", statuses=[status])
        sim.run()
    assert len(sim.lines("links")) == 1


def test_a_worklog_from_a_project_no_longer_selected_goes_with_its_new_issue(sim, jira):
    site = jira.site
    [old], [new] = site.fill("OPS", 1), site.fill("ENG", 1)
    id = site.log_work(old, 60, 9000)
    follow_all(sim, jira, ["worklogs"])
    sim.run()
    follow_all(sim, jira, ["worklogs"], projectKeys=["ENG"])
    site.move_worklog(old, id, new, 100)
    sim.run()
    site.delete(new)
    sim.run()
    assert marks(sim, "worklogs") == {str(id): "gone"}


def test_a_worklog_that_moves_to_an_unreadable_issue_is_not_marked(sim, jira):
    site, (old, new) = jira.site, jira.site.fill("ENG", 2)
    id = site.log_work(old, 60, 9000)
    follow_all(sim, jira, ["worklogs"])
    sim.run()
    site.move_worklog(old, id, new, 100)
    jira.failing = {new.id: "worklog"}
    assert sim.run().set_aside == 1
    assert not marks(sim, "worklogs")
    jira.failing = {}
    sim.run()
    assert [row["issue_id"] for row in live_rows(sim, "worklogs")] == [str(new.id)]


def test_a_backfill_leaves_the_link_of_a_dropped_issue_marked(sim, jira):
    site = jira.site
    site.link(site.add("ENG", 9000, priority="Low"), site.add("OPS", 9000), age=9000)
    step = {"type": "condition", "expression": "record.priority != 'Low'", "tables": "issues"}
    follow_all(sim, jira, ["issues", "links"], pipeline={"filters": [step]}, projectKeys=["ENG"])
    sim.run()
    sim.run(since="2020-01-01")
    assert list(marks(sim, "links").values()) == ["left_filter"]


def test_a_link_stays_if_its_far_project_is_back_before_the_doubt_is_settled(sim, jira):
    site = jira.site
    site.link(site.add("ENG", 9000), site.add("OPS", 9000), age=9000)
    follow_all(sim, jira, ["links"])
    sim.run()
    site.hidden.add("OPS")
    sim.run(since="2020-01-01")
    site.hidden.clear()
    sim.run()
    assert not marks(sim, "links")


def test_verify_finds_a_surplus_link_to_a_project_no_longer_selected(sim, jira):
    link = jira.site.link(jira.site.add("ENG", 9000), jira.site.add("OPS", 9000), age=9000)
    for keys in ([], ["ENG"]):
        follow_all(sim, jira, ["links"], projectKeys=keys)
        sim.run()
    assert not sim.load().verify("jira")
    jira.site.delete(link.target)
    assert len(sim.load().repair("jira").surplus) == 1
    assert marks(sim, "links") == {str(link.id): "gone"}
