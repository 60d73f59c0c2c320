import json
from base64 import b64encode
from random import Random

import pytest
import requests

from headwater.demo.jira import SampleJira, churn, populate
from headwater.demo.server import Request
from headwater.support.values import to_json

NOW = 1_800_000_000.25  # 2027-01-15T08:00:00.250Z


def sample(cloud):
    return SampleJira(cloud, lambda: NOW, "" if cloud else "/jira")


@pytest.fixture(params=[True, False], ids=["cloud", "data center"])
def jira(request):
    return sample(request.param)


@pytest.fixture
def cloud():
    return sample(True)


@pytest.fixture
def dc():
    return sample(False)


def call(jira, path, body=None, version=2, base=None, **query):
    basic = b64encode(b"ada@example.com:sample-jira-token").decode()
    headers = {"authorization": f"Basic {basic}" if jira.cloud else "Bearer sample-jira-token"}
    path = f"{base or jira.context_path}/rest/api/{version}/{path}"
    method, content = ("GET", b"") if body is None else ("POST", to_json(body))
    return jira.handle(Request(method, path, query, headers, content))


def search(jira, jql, **body):
    body = {"jql": jql, "fields": ["key"], "maxResults": 5000} | body
    return call(jira, "search/jql" if jira.cloud else "search", body)


def keys(reply):
    return [issue["key"] for issue in reply.body["issues"]]


def test_each_deployment_lacks_the_other_ones_search(cloud, dc):
    assert call(cloud, "search", jql="project = A").status == 410
    assert call(dc, "search/jql", jql="project = A").status == 404
    assert call(dc, "myself", version=3).status == 404
    assert search(cloud, "ORDER BY key").status == 400
    assert search(cloud, "project = ENG", startAt=0).status == 400


def test_pages_are_clamped_and_tokens_are_offsets_that_expire(cloud):
    first, *_ = cloud.site.fill("ENG", 120)
    jql = "project = ENG ORDER BY updated ASC, key ASC"
    assert len(keys(search(cloud, jql))) == 120
    token = search(cloud, jql, fields=["updated"]).body["nextPageToken"]
    cloud.site.edit(first, summary="Now last")
    assert keys(search(cloud, jql, nextPageToken=token))[0] == "ENG-102"
    cloud.token_epoch += 1
    for bad in (token, None, "nonsense"):
        assert search(cloud, jql, nextPageToken=bad).status == 400


@pytest.mark.parametrize("jql", ["project = NOPE", "status = 1", "id in (7)", "colour = red"])
def test_unknown_values_are_empty_on_cloud_and_refused_on_data_center(cloud, dc, jql):
    cloud.site.add("ENG")
    dc.site.add("ENG")
    assert keys(search(cloud, jql)) == keys(search(dc, jql, validateQuery=False)) == []
    assert search(dc, jql).status == 400


def test_jql_minds_reserved_words_escapes_precedence_and_empty_fields(jira):
    jira.site.add("IN", labels=['a"b\\😀'], assignee="bo")
    jira.site.add("IN", type="Bug")
    bo = json.dumps(jira.site.user_id("bo"))
    for bad in ("project = IN", r'labels = "\q"', 'labels = "a', "(project = 10000", "labels ="):
        assert search(jira, bad).status == 400
    for jql, found in {
        f"labels = {json.dumps(jira.site.issues[10001].labels[0])}": ["IN-1"],
        f'project = "IN" AND assignee in (EMPTY, {bo})': ["IN-1", "IN-2"],
        f"assignee != {bo}": [],
        "labels is EMPTY": ["IN-2"],
        "id = 10001 OR id = 10002 AND issuetype = 10004": ["IN-1", "IN-2"],
        "(id = 10001 OR id = 10002) AND issuetype = 10004": ["IN-2"],
    }.items():
        assert keys(search(jira, f"{jql} ORDER BY key")) == found, jql


def test_numbers_are_epoch_milliseconds_and_dates_are_local(jira):
    issue = jira.site.add("ENG")
    updated = call(jira, "issue/ENG-1").body["fields"]["updated"]
    assert updated == f"2027-01-15T02:00:00.{'250' if jira.cloud else '000'}-0600"
    assert keys(search(jira, f"updated >= {issue.updated}")) == ["ENG-1"]
    assert keys(search(jira, f"updated < {issue.updated}")) == []
    assert keys(search(jira, 'updated >= "2027-01-15 02:00"')) == ["ENG-1"]
    assert keys(search(jira, 'updated >= "2027-01-15 02:01"')) == []


def test_reused_results_equal_a_plain_scan(jira):
    populate(jira.site, count=400)
    rng = Random(1)
    for _ in range(10):
        churn(jira.site, rng)
        jira.site.hidden = {rng.choice(["WEB", "MOB"])}
        issues = sorted(jira.site.issues.values(), key=lambda i: (i.updated, i.project, i.number))
        cut = rng.choice(issues).updated
        for floor in [0, *(issue.updated for issue in rng.sample(issues, 8))]:
            jql = (
                f"((project = ENG AND updated >= {cut}) OR (project != ENG AND status != Done))"
                f" AND updated >= {floor} ORDER BY updated ASC, key ASC"
            )
            assert keys(search(jira, jql)) == [
                i.key
                for i in issues
                if (i.updated >= cut if i.project == "ENG" else i.status != "Done")
                and i.updated >= floor
                and i.project not in jira.site.hidden
            ]


def test_data_center_shares_seconds_and_orders_ties_by_node(dc):
    issue, _ = dc.site.add("ENG"), dc.site.add("ENG")
    assert dc.site.edit(issue, age=60, summary="Changed").updated == issue.created
    assert keys(search(dc, "ORDER BY updated")) != keys(search(dc, "ORDER BY updated"))
    dc.exact_updated = True
    assert ":00.250-" in call(dc, "issue/ENG-1").body["fields"]["updated"]
    assert ":00.000-" in search(dc, "id = ENG-1", fields=["updated"]).content.decode()


def test_search_lags_behind_the_issues(jira):
    edited, deleted = jira.site.fill("ENG", 2)
    jira.site.edit(edited, status="Done", indexed=False)
    jira.site.delete(deleted, indexed=False)
    jira.site.add("ENG", indexed=False)

    def statuses():
        reply = search(jira, 'status = "To Do" ORDER BY key', fields=["status"])
        return {i["key"]: i["fields"]["status"]["name"] for i in reply.body["issues"]}

    assert statuses() == {"ENG-1": "Done", "ENG-2": "To Do"}
    jira.stale_search = True
    assert statuses() == {"ENG-1": "To Do", "ENG-2": "To Do"}
    assert call(jira, "issue/ENG-2").status == 404
    jira.site.reindex()
    assert statuses() == {"ENG-3": "To Do"}


def test_moves_and_renames_change_keys_and_old_keys_still_resolve(jira):
    issue = jira.site.add("ENG", status="Done")
    jira.site.edit(issue, project="OPS")
    updated = issue.updated
    jira.site.rename_project("OPS", "RUN")
    assert (issue.key, issue.updated) == ("RUN-1", updated)
    assert call(jira, "issue/ENG-1").body["key"] == "RUN-1"
    assert call(jira, "project/OPS").body["key"] == "RUN"
    assert [item.field for item in issue.changes[0].items] == ["project", "Key", "status"]


def test_a_bad_token_is_anonymous_on_cloud(cloud, dc):
    cloud.site.add("ENG")
    cloud.token = dc.token = "rotated"
    reply = search(cloud, "project = ENG")
    assert (keys(reply), reply.headers["X-Seraph-LoginReason"]) == ([], "AUTHENTICATED_FAILED")
    assert call(cloud, "project/search").body["values"] == call(cloud, "field").body == []
    assert call(cloud, "myself").status == call(dc, "field").status == 401


def test_scoped_credentials_work_only_at_the_gateway():
    with SampleJira() as jira:
        jira.scoped = True
        cloud_id = requests.get(f"{jira.url}/_edge/tenant_info").json()["cloudId"]
        form = {"client_id": jira.client_id, "client_secret": jira.client_secret}
        grant = requests.post(
            f"{jira.url}/oauth/token", form | {"grant_type": "client_credentials"}
        )
        bearer = {"Authorization": f"Bearer {grant.json()['access_token']}"}
        for way in ({"headers": bearer}, {"auth": (jira.email, jira.token)}):
            assert requests.get(f"{jira.url}/ex/jira/{cloud_id}/rest/api/3/myself", **way).ok
            assert requests.get(f"{jira.url}/rest/api/3/myself", **way).status_code == 401


def test_bulkfetch_omits_silently_and_reports_a_flaky_issue_once(cloud):
    issues = deleted, hidden, flaky, plain = cloud.site.fill("ENG", 4)
    cloud.site.delete(deleted)
    cloud.site.hide(hidden)
    cloud.flaky = {flaky.id}
    body = {"issueIdsOrKeys": [str(issue.id) for issue in issues]}
    first, second = (call(cloud, "issue/bulkfetch", body) for _ in range(2))
    assert (keys(first), first.body["issueErrors"][0]["id"]) == (["ENG-4"], str(flaky.id))
    assert (keys(second), second.body["issueErrors"]) == (["ENG-3", "ENG-4"], [])
    assert cloud.fetched == {flaky.id: 1, plain.id: 2}
    many = {"issueIdsOrKeys": list(range(101))}
    assert call(cloud, "issue/bulkfetch", many).status == 400
    assert call(cloud, "issue/bulkfetch", many | {"fields": ["updated"]}).status == 200


def test_lists_inside_an_issue_are_cut(jira):
    issue = jira.site.add("ENG")
    for number in range(110):
        jira.site.comment(issue, f"Comment {number}")
        jira.site.log_work(issue, 60)
        jira.site.edit(issue, story_points=number)
    whole = call(jira, "issue/ENG-1", fields="*all,-labels", expand="changelog").body
    fields = whole["fields"]
    assert "labels" not in fields
    assert fields["comment"]["comments"][0]["body"] == "Comment 90"
    assert (len(fields["worklog"]["worklogs"]), fields["worklog"]["total"]) == (20, 110)
    assert len(whole["changelog"]["histories"]) == (40 if jira.cloud else 220)
    assert len(call(jira, "issue/ENG-1/comment", maxResults="500").body["comments"]) == 100


def test_the_bulk_changelog_pages_and_gives_times_as_numbers(cloud):
    issue = cloud.site.add("ENG")
    for status in ("In Progress", "Done"):
        cloud.site.edit(issue, status=status)
    body = {"issueIdsOrKeys": ["ENG-1"], "maxResults": 1}
    body["nextPageToken"] = call(cloud, "changelog/bulkfetch", body).body["nextPageToken"]
    [log] = call(cloud, "changelog/bulkfetch", body).body["issueChangeLogs"]
    [entry] = log["changeHistories"]
    assert (entry["created"], entry["items"][0]["toString"]) == (issue.updated, "Done")


def test_rich_text_follows_the_api_version(cloud):
    cloud.site.add("ENG", description="## Plan\n\n- **Ship** it")
    wiki, adf = (
        call(cloud, "issue/ENG-1", version=v).body["fields"]["description"] for v in (2, 3)
    )
    assert wiki == "h2. Plan\n\n* *Ship* it"
    assert [block["type"] for block in adf["content"]] == ["heading", "bulletList"]


def test_names_are_not_unique(jira):
    assert [status["name"] for status in call(jira, "status").body].count("Done") == 2
    assert [field["name"] for field in call(jira, "field").body].count("Team") == 2


def test_users_are_paged_and_may_be_forbidden(cloud, dc):
    assert call(cloud, "users/search", startAt="3").body[0]["accountType"] == "app"
    cursor = call(dc, "user/list", maxResults="2").body["nextCursor"]
    assert [user["name"] for user in call(dc, "user/list", cursor=cursor).body["values"]] == ["cy"]
    cloud.may_list_users = dc.may_list_users = False
    assert call(cloud, "users/search").status == call(dc, "user/search", username=".").status == 403


def test_a_rate_limit_sends_retry_after_even_on_success(dc):
    dc.rate_limit = 1
    replies = [call(dc, "myself") for _ in range(2)]
    assert [(r.status, r.headers["Retry-After"]) for r in replies] == [(200, "0"), (429, "0")]


def test_body_size_gives_issues_of_about_that_size(cloud):
    cloud.site.add("ENG", assignee="bo")
    cloud.body_size = 9000
    assert 8000 < len(call(cloud, "issue/ENG-1", version=3).content) < 10_000
