"""What the next run does after each kind of change, to the filter or in Jira."""

import pytest

from headwater.support import moments

from support.pipelines import assert_copy, cursor, days_ago, fetched, follow, ids, reasons

DAY = 86400


@pytest.mark.parametrize("filter", [{}, {"projectKeys": [], "statuses": []}])
def test_no_filter_means_everything_and_new_projects_are_picked_up(sim, jira, filter):
    issues = jira.site.fill("ENG", 230) + jira.site.fill("OPS", 3)
    follow(sim, jira, **filter)
    assert fetched(sim, jira) == ids(issues)
    assert fetched(sim, jira) == set()
    new = [jira.site.edit(issues[5], summary="Edited"), *jira.site.fill("NEW", 2)]
    assert fetched(sim, jira) == ids(new)
    assert_copy(sim, jira.site.issues.values())


def test_each_part_of_the_filter_applies_in_any_letter_case(sim, jira):
    site = jira.site
    match = {"status": "Done", "assignee": "ada", "type": "Bug", "labels": ["x", "db"]}
    wanted = [site.add("ENG", 9000, **match), site.add("OPS", 90000, **match | {"assignee": None})]
    site.add("HR", 9000, **match)
    site.add("ENG", 40 * DAY, **match)
    for miss in [{"status": "To Do"}, {"assignee": "bo"}, {"type": "Task"}, {"labels": ["x"]}]:
        site.add("ENG", 5000, **match | miss)
    filter = {"projectKeys": ["eng", "OPS"], "statuses": "DONE", "issueTypes": ["bug"]}
    people = [site.user_id("ada").upper(), "Unassigned"]
    follow(sim, jira, assigneeIds=people, labels=["db"], updatedFrom=days_ago(jira, 30), **filter)
    assert fetched(sim, jira) == ids(wanted)
    assert_copy(sim, wanted)
    assert [cursor(sim, issue.project) for issue in wanted] == [issue.updated for issue in wanted]


def test_an_added_project_loads_from_updated_from_and_the_others_go_on(sim, jira):
    eng, recent = jira.site.fill("ENG", 5), jira.site.add("OPS", DAY)
    jira.site.add("OPS", 40 * DAY)
    follow(sim, jira, projectKeys=["ENG"], updatedFrom=days_ago(jira, 30))
    sim.run()
    follow(sim, jira, projectKeys=["ENG", "OPS"], updatedFrom=days_ago(jira, 30))
    assert fetched(sim, jira) == {recent.id}
    assert_copy(sim, [*eng, recent])


def test_a_removed_project_stays_untouched_and_goes_on_when_it_is_back(sim, jira, world):
    eng, ops = jira.site.fill("ENG", 5), jira.site.fill("OPS", 5)
    follow(sim, jira)
    sim.run()
    before = sim.state("issues")["entries"]["ingestion:issues:jira_incremental:ENG"]
    follow(sim, jira, projectKeys=["OPS"])
    jira.site.edit(eng[0], summary="Edited meanwhile")
    jira.site.delete(eng[1])
    world.clock.time += 30 * DAY
    assert fetched(sim, jira) == set() and not reasons(sim)
    assert sim.state("issues")["entries"]["ingestion:issues:jira_incremental:ENG"] == before
    follow(sim, jira, projectKeys=["OPS", "ENG"])
    assert fetched(sim, jira) == {eng[0].id}
    assert_copy(sim, [eng[0], *eng[2:], *ops])


@pytest.mark.parametrize("part", ["statuses", "assigneeIds", "updatedFrom"])
def test_widening_fetches_only_what_it_adds_and_narrowing_marks_it(sim, jira, part):
    site = jira.site
    core = site.add("ENG", DAY, status="Done", assignee="ada")
    extra = site.add("ENG", 20 * DAY, status="To Do", assignee="bo")
    narrow, wide = {
        "statuses": (["Done"], ["Done", "To Do"]),
        "assigneeIds": ([site.user_id("ada")], [site.user_id("ada"), site.user_id("bo")]),
        "updatedFrom": (days_ago(jira, 10), days_ago(jira, 30)),
    }[part]
    seen = []
    for value in (narrow, wide, narrow, wide):
        follow(sim, jira, **{part: value})
        seen.append((fetched(sim, jira), reasons(sim)))
        assert cursor(sim, "ENG") == core.updated
    if part == "updatedFrom":  # moving it later marks nothing
        assert seen == [({core.id}, {}), ({extra.id}, {}), (set(), {}), (set(), {})]
    else:
        left = {extra.id: "left_filter"}
        assert seen == [({core.id}, {}), ({extra.id}, {}), (set(), left), ({extra.id}, {})]


def test_after_updated_from_moves_later_older_rows_are_still_kept_true(sim, jira):
    old, older = jira.site.add("ENG", 20 * DAY), jira.site.add("ENG", 21 * DAY)
    follow(sim, jira)
    sim.run()
    follow(sim, jira, updatedFrom=days_ago(jira, 10))
    jira.site.delete(older)
    sim.run()
    assert_copy(sim, [old])


def test_issues_that_leave_vanish_or_move(sim, jira):
    site = jira.site
    closed, deleted, hidden, exported, moved, rest = site.fill("ENG", 6, status="In Progress")
    site.add_project("OPS")
    follow(sim, jira, projectKeys=["ENG", "OPS"], statuses=["In Progress"])
    sim.run()
    site.edit(closed, status="Done")
    site.delete(deleted)
    site.hide(hidden)
    site.edit(exported, project="HR")
    site.edit(moved, project="OPS")
    assert sim.run().marked == 4
    assert reasons(sim) == {
        closed.id: "left_filter",
        exported.id: "left_filter",
        deleted.id: "gone",
        hidden.id: "gone",
    }
    site.edit(closed, status="In Progress")
    site.hide(hidden, False)
    sim.run()
    assert_copy(sim, [closed, hidden, moved, rest])
    assert len(sim.rows("issues")) == 6


def test_files_get_a_mark_with_just_the_key(sim, jira):
    [issue] = jira.site.fill("ENG", 1)
    follow(sim, jira, "lake")
    sim.run()
    jira.site.delete(issue)
    sim.run()
    mark = sim.lines("issues")[1]
    assert moments.parse(mark.pop("_deleted_at"))
    assert mark == {"id": str(issue.id), "_deleted_reason": "gone"}


@pytest.mark.parametrize("keys", [[], ["ENG"]])
def test_a_renamed_project_keeps_one_row_an_issue_with_the_new_key(sim, jira, keys):
    issues = jira.site.fill("ENG", 3)
    follow(sim, jira, projectKeys=keys)
    sim.run()
    jira.site.rename_project("ENG", "CORE")
    sim.run()
    assert_copy(sim, issues)
    assert fetched(sim, jira) == set()
    assert [found.key for found in sim.load().state.cursors("issues")] == ["CORE"]


@pytest.mark.parametrize("named", [True, False])
def test_a_project_out_of_reach_keeps_its_rows_while_the_others_finish(sim, jira, named):
    issues = jira.site.fill("ENG", 3) + jira.site.fill("OPS", 3)
    follow(sim, jira, projectKeys=["ENG", "OPS"] * named)
    sim.run()
    jira.site.hidden.add("ENG")
    jira.site.edit(issues[-1], summary="Edited")
    said = sim.failure(sweep=True) if named else sim.run(sweep=True).warnings[0]
    assert "ENG is out of reach" in said
    assert_copy(sim, issues)
    assert cursor(sim, "OPS") == issues[-1].updated


def test_without_reconcile_a_filter_only_restricts_what_comes_next(sim, jira):
    done, doing = jira.site.add("ENG", DAY, status="Done"), jira.site.add("ENG", 2 * DAY)
    follow(sim, jira, input={"reconcile": False}, statuses=["Done"])
    sim.run()
    follow(sim, jira, input={"reconcile": False}, statuses=["To Do"])
    assert fetched(sim, jira, sweep=True) == set()
    jira.site.edit(doing, summary="Edited")
    sim.run()
    assert_copy(sim, [done, doing])


def test_turning_reconcile_on_fetches_the_edits_that_a_narrower_filter_passed(sim, jira, world):
    done, doing = jira.site.add("ENG", DAY, status="Done"), jira.site.add("ENG", DAY)
    follow(sim, jira)
    sim.run()
    follow(sim, jira, input={"reconcile": False}, statuses=["Done"])
    jira.site.edit(doing, summary="Edited")
    for day in range(3):
        world.clock.time += DAY
        jira.site.edit(done, summary=f"Day {day}")
        sim.run()
    follow(sim, jira)
    assert fetched(sim, jira) == {doing.id}
    assert_copy(sim, [done, doing])
    assert fetched(sim, jira) == set()


@pytest.mark.parametrize(
    ("filter", "said"),
    [
        ({"statuses": ["In Progres"]}, 'no status "In Progres". Did you mean In Progress?'),
        ({"projectKeys": ["EGN", "ENGG"]}, 'no project "ENGG". Did you mean ENG?'),
        ({"issueTypes": ["Bugg"]}, "Did you mean Bug?"),
        ({"assigneeIds": ["nobody-at-all"]}, 'no user "nobody-at-all"'),
    ],
)
def test_an_unknown_value_fails_with_the_nearest(sim, jira, filter, said):
    jira.site.fill("ENG", 1)
    follow(sim, jira, **filter)
    assert said in sim.failure()


def test_awkward_values_stay_values(sim, jira):
    label = 'a") OR labels in ("b\\\n\b'
    wanted = [jira.site.add(key, DAY, labels=[label]) for key in ("IN", "AS")]
    jira.site.add("IN", DAY, labels=["b"])
    follow(sim, jira, projectKeys=["in", "as"], labels=[label])
    sim.run()
    assert_copy(sim, wanted)


def test_a_status_is_found_under_its_own_name_in_a_translated_account(sim, cloud):
    done = cloud.site.fill("ENG", 1, status="Done") + cloud.site.fill("OPS", 1, status="Done")
    cloud.site.fill("ENG", 1)
    cloud.site.translations["Done"] = "Fertig"
    for name in ("Done", "Fertig"):
        follow(sim, cloud, statuses=[name])
        sim.run()
        assert_copy(sim, done)


def test_an_account_that_may_not_list_users_still_syncs_by_assignee(sim, jira):
    adas = jira.site.fill("ENG", 2, assignee="ada")
    jira.site.fill("ENG", 2)
    jira.may_list_users = False
    follow(sim, jira, assigneeIds=[jira.site.user_id("ada")])
    assert "unchecked" in sim.run().warnings[0]
    assert_copy(sim, adas)
