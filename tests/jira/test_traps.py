"""The ways in which Jira misleads a poller."""

import json

import pytest

from headwater.demo.server import Response
from headwater.sources.jira.client.values import rfc3339

from support.interrupting import once
from support.pipelines import assert_copy, cursor, fetched, follow, ids, reasons

HOUR = 3600
LISTING = '"fields":["id"]'


def later_page(jira):
    return "nextPageToken" if jira.cloud else "key >="


def test_the_lookback_finds_an_edit_that_search_shows_late(sim, jira, world):
    slow, quick = jira.site.add("ENG", 90 * HOUR), jira.site.add("ENG", 80 * HOUR)
    follow(sim, jira, "lake")
    sim.run()
    jira.site.edit(slow, age=600, indexed=False, summary="Slow")
    jira.site.edit(quick, summary="Quick")
    assert fetched(sim, jira) == {quick.id}
    jira.site.reindex()
    assert [fetched(sim, jira) for _ in range(2)] == [{slow.id}, set()]


def test_the_daily_sweep_finds_an_edit_that_search_hid_for_hours(sim, jira, world):
    slow, quick = issues = [jira.site.add("ENG", 90 * HOUR), jira.site.add("ENG", 80 * HOUR)]
    follow(sim, jira)
    sim.run()
    jira.site.edit(slow, indexed=False, summary="Slow")
    world.clock.time += 5 * HOUR
    jira.site.edit(quick, summary="Quick")
    sim.run()
    jira.site.reindex()
    assert fetched(sim, jira) == set()
    world.clock.time += 19 * HOUR
    assert fetched(sim, jira) == {slow.id}
    assert_copy(sim, issues)


def test_an_issue_that_blinks_out_of_search_is_not_marked(sim, jira):
    issues = jira.site.fill("ENG", 3)
    follow(sim, jira)
    sim.run()
    jira.site.unindex(issues[1])
    assert fetched(sim, jira, sweep=True) == set()
    assert_copy(sim, issues)


def test_a_delete_between_pages_of_a_first_load_skips_nothing(sim, jira):
    jira.page_cap = jira.id_page_cap = 10
    issues = jira.site.fill("ENG", 35)
    follow(sim, jira)
    once(jira, [later_page(jira)], lambda: jira.site.delete(issues[0]))
    sim.run()
    assert_copy(sim, issues[1:])


@pytest.mark.parametrize("upset", ["delete", "expire tokens"])
def test_a_bulk_edit_within_one_second_arrives_whole(sim, jira, upset):
    jira.page_cap = 10
    issues = jira.site.fill("ENG", 35)
    follow(sim, jira)
    sim.run()
    for issue in issues:
        jira.site.edit(issue, age=60, summary="Bulk")
    acts = {
        "delete": lambda: jira.site.delete(issues[0]),
        "expire tokens": lambda: setattr(jira, "token_epoch", 1),
    }
    done = once(jira, ["updated <", later_page(jira)], acts[upset])
    sim.run()
    assert done
    assert_copy(sim, jira.site.issues.values())


@pytest.mark.parametrize("ahead", [1, 3, 10])
def test_rows_that_show_an_edit_that_the_index_lacks_do_not_make_paging_jump(
    sim, jira, world, ahead
):
    jira.page_cap = 10
    issues = jira.site.fill("ENG", 35)
    follow(sim, jira)
    sim.run()
    for issue in issues:
        world.clock.time += HOUR / 2
        jira.site.edit(issue, summary="Edited")
    for issue in issues[10 - ahead : 10]:
        jira.site.edit(issue, indexed=False, summary="Edited again")
    sim.run()
    assert_copy(sim, issues)


def test_two_edits_in_one_second_both_arrive(sim, jira):
    [issue] = jira.site.fill("ENG", 1)
    follow(sim, jira)
    sim.run()
    jira.site.edit(issue, summary="First")
    sim.run()
    jira.site.edit(issue, summary="Second")
    sim.run()
    assert_copy(sim, [issue])


def test_the_cursor_cannot_overtake_an_edit_made_during_a_load(sim, jira, world):
    issues = jira.site.fill("ENG", 2500)
    began = int(jira.clock() * 1000)
    follow(sim, jira)

    def edit_both_ends():
        world.clock.time += HOUR
        jira.site.edit(issues[0], summary="Already fetched")
        world.clock.time += HOUR
        jira.site.edit(issues[-1], summary="Not yet fetched")

    once(jira, [str(issues[-1].id)], edit_both_ends)
    sim.run()
    assert cursor(sim, "ENG") == began
    sim.run()
    assert_copy(sim, issues)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("when", [["serverInfo"], [LISTING], ["10001"]], ids=str)
def test_a_token_that_expires_at_any_point_fails_the_run_and_marks_nothing(sim, jira, header, when):
    issues = jira.site.fill("ENG", 3)
    follow(sim, jira)
    sim.run()
    jira.site.edit(issues[0], summary="Edited")
    jira.anonymous_access, jira.login_reason_header, token = True, header, jira.token
    once(jira, when, lambda: setattr(jira, "token", "rotated"))
    sim.failure(sweep=True)
    assert not reasons(sim)
    jira.token = token
    sim.run()
    assert_copy(sim, issues)


def test_a_captcha_and_a_scoped_token_are_explained(sim, cloud):
    issues = cloud.site.fill("ENG", 1)
    follow(sim, cloud)
    cloud.captcha = True
    assert "CAPTCHA" in sim.failure()
    cloud.captcha, cloud.scoped = False, True
    assert "api.atlassian.com/ex/jira" in sim.failure()
    client = {"clientId": cloud.client_id, "clientSecret": cloud.client_secret}
    oauth = {"type": "oauth2", "tokenUrl": f"{cloud.url}/oauth/token"} | client
    for auth in (cloud.endpoint()["auth"], oauth):
        cloud.endpoint = lambda auth=auth: {"type": "jira", "url": cloud.gateway_url, "auth": auth}
        follow(sim, cloud, input={"mode": "cdm"})
        sim.run()
        assert sim.rows("issues")[0]["url"] == f"{cloud.url}/browse/{issues[0].key}"


def test_the_address_of_any_page_will_do_as_the_url(sim, jira):
    issues, endpoint = jira.site.fill("ENG", 1), jira.endpoint()
    jira.endpoint = lambda: endpoint | {"url": f"{jira.url}/browse/ENG-1?x=1"}
    follow(sim, jira)
    sim.run()
    assert_copy(sim, issues)


@pytest.mark.parametrize(
    "switch",
    [{"flaky": {10001, 10150}}, {"broken_above": 30}, {"rate_limit": 3}, {"count_error": 4}],
    ids=str,
)
def test_passing_trouble_costs_no_issue(sim, cloud, switch):
    issues = cloud.site.fill("ENG", 250)
    vars(cloud).update(switch)
    follow(sim, cloud)
    assert [sim.run().written for _ in range(2)] == [250, 0]
    assert_copy(sim, issues)


def test_an_issue_that_keeps_failing_fails_the_run_and_is_not_taken_for_gone(sim, cloud):
    [issue] = cloud.site.fill("ENG", 1)
    follow(sim, cloud)
    sim.run()
    cloud.site.edit(issue, summary="Edited")
    replies = {
        "bulkfetch": Response({"issues": [], "issueErrors": [{"id": str(issue.id)}]}),
        str(issue.id): Response({}, 500),
    }
    cloud.before = lambda request: replies.get(request.path.rpartition("/")[2])
    assert "500" in sim.failure()
    assert not reasons(sim)


def test_a_truncated_or_misshapen_search_is_a_failure(sim, cloud):
    cloud.site.fill("ENG", 5)
    cloud.truncate_at = 3
    follow(sim, cloud)
    assert "cut short" in sim.failure()
    cloud.before = lambda request: Response({"isLast": True}) if "jql" in request.path else None
    assert "unexpected shape" in sim.failure()


def test_a_quiet_poll_of_200_projects_takes_few_requests(sim, jira):
    for number in range(200):
        jira.site.fill(f"P{number}", 1)
    follow(sim, jira)
    sim.run()
    assert sim.run().requests <= 13


def test_time_limited_runs_add_up_to_one_load(sim, jira):
    issues = jira.site.fill("ENG", 4000)
    jira.latency = 0.5
    follow(sim, jira, "lake", pipeline={"timeLimit": "1s"})
    first = sim.run()
    assert (first.status, cursor(sim, "ENG")) == ("stopped", None) and first.written < 4000
    jira.token_epoch += 1
    follow(sim, jira, "lake")
    assert len(fetched(sim, jira)) == 4000 - first.written
    assert sim.ids("issues") == sorted(str(issue.id) for issue in issues)


@pytest.mark.parametrize("how", ["lost", "damaged", "reset"])
def test_after_state_is_gone_rows_that_no_ledger_knows_are_settled(sim, jira, how):
    deleted, kept = jira.site.fill("ENG", 2)
    parked = jira.site.fill("OPS", 2)
    follow(sim, jira)
    sim.run()
    follow(sim, jira, projectKeys=["ENG"])
    jira.site.delete(deleted)
    jira.site.delete(parked[0])
    if how == "lost":
        sim.state_path("issues").unlink()
    elif how == "damaged":
        state = sim.state("issues")
        state["entries"]["ingestion:issues:jira_incremental:ENG"]["held"] = "AAAA"
        sim.state_path("issues").write_text(json.dumps(state))
    else:
        sim.load().state.reset("issues", "eng")
    sim.run()
    assert reasons(sim) == {deleted.id: "gone"}
    follow(sim, jira)
    sim.run()
    assert_copy(sim, [kept, parked[1]])


def test_a_seeded_cursor_is_resumed_from(sim, jira):
    issues = jira.site.fill("ENG", 10)
    follow(sim, jira, "lake")
    entry = {"dimension": "project", "key": "ENG", "lastUpdatedAt": rfc3339(issues[7].updated)}
    sim.state_path("issues").parent.mkdir(parents=True)
    entries = {"ingestion:issues:jira_incremental:ENG": entry}
    sim.state_path("issues").write_text(json.dumps({"version": 1, "entries": entries}))
    assert [fetched(sim, jira) for _ in range(2)] == [ids(issues[7:]), set()]
    assert cursor(sim, "ENG") == issues[-1].updated


def test_a_rewound_cursor_fetches_that_span_again_and_only_once(sim, jira):
    issues = jira.site.fill("ENG", 10)
    jira.site.fill("OPS", 3)
    follow(sim, jira)
    sim.run()
    sim.load().state.set("issues", "ENG", rfc3339(issues[4].updated))
    assert [fetched(sim, jira) for _ in range(2)] == [ids(issues[4:]), set()]
    assert cursor(sim, "ENG") == issues[-1].updated


def test_an_empty_page_that_is_not_the_last_is_followed_by_its_token(sim, cloud):
    issues = cloud.site.fill("ENG", 2)
    follow(sim, cloud)
    sim.run()
    cloud.site.edit(issues[0], summary="Edited")

    def empty_first(request):
        if b"updated ASC" not in request.body:
            return None
        if "nextPageToken" not in request.json:
            return Response({"issues": [], "isLast": False, "nextPageToken": "more"})
        fields = {
            "project": {"id": cloud.site.find_project("ENG").id},
            "updated": issues[0].updated,
        }
        return Response({"issues": [{"id": issues[0].id, "fields": fields}], "isLast": True})

    cloud.before = empty_first
    sim.run()
    assert_copy(sim, issues)


def test_users_that_are_filtered_after_paging_all_arrive(sim, cloud):
    stored = [None, None, None, {"accountId": "1"}, {"accountId": "2"}]

    def page(request):
        if request.path.endswith("users/search"):
            return Response(list(filter(None, stored[int(request.query["startAt"]) :])))
        return None

    cloud.before = page
    follow(sim, cloud, input={"dataset": "users"})
    assert sim.run().written == 2


@pytest.mark.parametrize("how", ["rewound", "reset"])
def test_a_run_says_when_a_changed_cursor_repeats_records_in_files(sim, jira, how):
    jira.site.fill("ENG", 2)
    follow(sim, jira, "lake")
    sim.run()
    state = sim.load().state
    state.set("issues", "ENG", "2001-01-01") if how == "rewound" else state.reset("issues", "ENG")
    run = sim.run()
    assert run.written == 2 and how in run.warnings[0]
    assert not sim.run().warnings


@pytest.mark.parametrize("asked", [True, False])
def test_a_sweep_that_falls_on_a_resumed_load_compares_ids(sim, cloud, world, asked):
    issues = cloud.site.fill("ENG", 150)
    follow(sim, cloud)
    last = str(issues[-1].id).encode()
    cloud.before = lambda request: Response({}, 400) if last in request.body else None
    sim.failure()
    cloud.before = lambda request: None
    cloud.site.delete(issues.pop(0))
    issues.append(cloud.site.add("ENG", 9000 * HOUR))  # an import, which keeps the count as it was
    world.clock.time += 0 if asked else 25 * HOUR
    sim.run(sweep=asked)
    assert_copy(sim, issues)
