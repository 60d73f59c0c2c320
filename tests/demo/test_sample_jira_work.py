"""The sample Jira's sprints, epics, links and notes, and the switches for its bad days."""

from base64 import b64encode

import pytest

from headwater.demo.jira import SampleJira
from headwater.demo.jira.fields import EPIC_LINK, FLAGGED, SPRINT
from headwater.demo.server import Request
from headwater.support.values import to_json

NOW = 1_800_000_000.25  # 2027-01-15T08:00:00.250Z


@pytest.fixture(params=[True, False], ids=["cloud", "data center"])
def jira(request):
    return SampleJira(request.param, lambda: NOW)


@pytest.fixture
def site(jira):
    return jira.site


def call(jira, path, body=None, base="", **query):
    basic = b64encode(f"{jira.email}:{jira.token}".encode()).decode()
    headers = {"authorization": f"Basic {basic}" if jira.cloud else f"Bearer {jira.token}"}
    api = "agile/1.0" if path.startswith(("board", "sprint")) else "api/2"
    method, content = ("GET", b"") if body is None else ("POST", to_json(body))
    return jira.handle(Request(method, f"{base}/rest/{api}/{path}", query, headers, content))


def fields(jira, issue):
    return call(jira, f"issue/{issue.id}").body["fields"]


def items(jira, issue):
    histories = call(jira, f"issue/{issue.id}", expand="changelog").body["changelog"]["histories"]
    return [item for it in sorted(histories, key=lambda it: it["id"]) for item in it["items"]]


def search(jira, jql, **body):
    return call(jira, "search/jql" if jira.cloud else "search", {"jql": jql} | body)


def found(jira, jql):
    return [int(it["id"]) for it in search(jira, f"{jql} ORDER BY key").body["issues"]]


def test_boards_share_sprints_refuse_them_or_hide_them(jira, site):
    scrum, kanban, other, private = (
        site.add_board("ENG", type) for type in ("scrum", "kanban", "simple", "scrum")
    )
    shared, unlisted = site.add_sprint(scrum), site.add_sprint(private)
    other.sprints.append(shared)
    private.visible = False
    assert [it["id"] for it in call(jira, "board").body["values"]] == [1, 2, 3]
    assert [call(jira, f"board/{it.id}/sprint").status for it in (kanban, private)] == [400, 404]
    page = call(jira, f"board/{other.id}/sprint").body
    assert (page["values"][0]["originBoardId"], "total" in page) == (scrum.id, jira.cloud)
    assert "startDate" not in page["values"][0]
    assert call(jira, f"sprint/{unlisted.id}").status == 404
    site.add("ENG", sprint=unlisted)
    assert call(jira, f"sprint/{unlisted.id}").body["state"] == "future"


def test_a_carried_issue_keeps_its_closed_sprint_and_its_sub_task_follows_unlogged(jira, site):
    board = site.add_board("ENG")
    first, second = site.add_sprint(board, "One, id=9"), site.add_sprint(board, "Two")
    issue, done = site.add("ENG", 900), site.add("ENG", 900, sprint=first, status="Done")
    step = site.add("ENG", 900, type="Sub-task", parent=issue)
    site.edit(issue, 800, sprint=first)
    site.start_sprint(first, 700)
    site.close_sprint(first, carry_to=second)
    assert [(it["from"], it["to"]) for it in items(jira, issue)] == [("", "1"), ("1", "1, 2")]
    assert items(jira, step) == items(jira, done) == []
    one, two = fields(jira, step)[SPRINT]
    if jira.cloud:
        assert (one["completeDate"], two["state"]) == ("2027-01-15T08:00:00.250Z", "future")
    else:
        assert "[id=1,rapidViewId=1,state=CLOSED,name=One, id=9,startDate=2027-" in one
        assert "[completeDate=<null>,endDate=<null>,goal=<null>,id=2," in two


def test_only_cloud_calls_an_epic_the_parent(jira, site):
    epic, issue = site.add("ENG", 900, type="Epic"), site.add("ENG", 900)
    site.edit(issue, parent=epic)
    shown = fields(jira, issue)
    assert (shown[EPIC_LINK], "parent" in shown) == ("ENG-1", jira.cloud)
    logged = [(it["field"], it.get("fieldId"), it["to"]) for it in items(jira, issue)]
    twice = [("Epic Link", EPIC_LINK, "10001"), ("IssueParentAssociation", None, "10001")]
    assert logged == (twice if jira.cloud else [("Epic Link", None, "10001")])
    assert epic.updated == issue.updated


def test_the_changelog_writes_each_kind_of_field_its_own_way(jira, site):
    issue = site.add("ENG", fix_versions=["1.0"], story_points=3.0)
    site.edit(issue, status="Done", assignee="bo", fix_versions=["1.1"], story_points=None)
    site.edit(issue, flagged=True)
    worklog = str(site.log_work(issue, 60))
    sides = ("field", "from", "fromString", "to", "toString")
    assert [tuple(it[side] for side in sides) for it in items(jira, issue)] == [
        ("status", "10000", "To Do", "10004", "Done"),
        ("resolution", None, None, "10000", "Done"),
        (
            "assignee",
            None,
            None,
            site.user_id("bo") if jira.cloud else "JIRAUSER10001",
            "Bo Sample",
        ),
        ("Fix Version", "10000", "1.0", None, None),
        ("Fix Version", None, None, "10001", "1.1"),
        ("Story Points", None, "3", None, ""),
        ("Flagged", None, None, "[10019]", "Impediment"),
        ("timespent", None, None, "60", "60"),
        ("WorklogId", *([None, None, worklog, worklog][:: 1 if jira.cloud else -1])),
    ]
    assert fields(jira, issue)[FLAGGED][0]["value"] == "Impediment"


def test_a_link_shows_on_both_ends_and_goes_silently_with_either(jira, site):
    source, target = site.fill("ENG", 2)
    site.link(source, target, age=60)
    [out], [back] = (fields(jira, issue)["issuelinks"] for issue in (source, target))
    assert (out["outwardIssue"]["key"], back["inwardIssue"]["key"]) == ("ENG-2", "ENG-1")
    assert out["id"] == back["id"]
    updated = target.updated
    site.delete(source)
    assert (fields(jira, target)["issuelinks"], target.updated) == ([], updated)


def test_renames_and_deletions_leave_updated_alone(jira, site):
    issue = site.add("ENG", 900, status="Done", components=["API"], fix_versions=["1.0"])
    before = fields(jira, issue)
    renamed = {"status": "status", "type": "issuetype"}
    for kind in ("status", "type", "priority", "resolution"):
        site.rename(kind, getattr(issue, kind), "New")
        name = renamed.get(kind, kind)
        shown = fields(jira, issue)[name]
        assert (shown["id"], shown["name"]) == (before[name]["id"], "New")
    site.component("ENG", "API").name = "Gateway"
    site.discard(site.version("ENG", "1.0"))
    after = fields(jira, issue)
    assert (after["components"][0]["name"], after["fixVersions"]) == ("Gateway", [])
    assert (after["updated"], items(jira, issue)) == (before["updated"], [])
    assert call(jira, "project/ENG/versions").body == []


def test_notes_can_be_internal_restricted_or_left_in_the_changelog(jira, site):
    issue = site.add("ENG")
    site.comment(issue, "Inside", internal=True)
    secret = site.comment(issue, "Secret", restricted_to="Staff")
    site.log_work(issue, 60, restricted_to="Staff")
    inside, restricted = fields(jira, issue)["comment"]["comments"]
    assert (inside.get("jsdPublic"), "visibility" in inside) == (
        False if jira.cloud else None,
        False,
    )
    assert restricted["visibility"] == {"type": "role", "value": "Staff"}
    expanded = call(jira, "issue/ENG-1/comment", expand="properties").body["comments"][0]
    assert expanded["properties"] == [{"key": "sd.public.comment", "value": {"internal": True}}]
    jira.roles_lacked = {"Staff"}
    assert [fields(jira, issue)[name]["total"] for name in ("comment", "worklog")] == [1, 0]
    site.delete_comment(issue, secret)
    assert items(jira, issue)[-1]["fromString"] == "Secret"


def test_jql_takes_what_people_filter_by(jira, site):
    sprint = site.add_sprint(site.add_board("ENG"), "S 1")
    site.start_sprint(sprint)
    api = site.add("ENG", components=["API"], priority="High", sprint=sprint, story_points=5.0).id
    web = site.add("ENG", components=["Web"], fix_versions=["1.0"], status="Done", due="2027-02-01")
    bare, web = site.add("ENG", 9 * 86_400, description="A slow Export", flagged=True).id, web.id
    for jql, ids in {
        "component = api": [api],
        "NOT component = API": [web],
        "not (component = API or component is empty)": [web],
        "component is EMPTY || fixVersion in ('1.0')": [web, bare],
        "fixVersion in unreleasedVersions() AND due <= 2027-02-01": [web],
        "sprint = 'S 1'": [api],
        "sprint in openSprints()": [api],
        "priority > Medium": [api],
        "priority <= Medium AND resolution = Unresolved": [bare],
        "resolution = Done AND statusCategory = Done": [web],
        "text ~ 'export slow'": [bare],
        "summary !~ sample": [],
        '"Story Points" > 3 AND cf[10016] in (5)': [api],
        "Flagged is not EMPTY AND created < -1w": [bare],
    }.items():
        assert found(jira, jql) == ids, jql


@pytest.mark.parametrize(
    ("jql", "said"),
    [
        ("component API", "Expecting operator but got 'API'. (line 1, character 11)"),
        ("(labels = a1", "Expecting ')' before the end of the query."),
        ("labels = x) OR (labels = y", "Expecting either 'OR' or 'AND' but got ')'."),
        ("summary = x", "The operator '=' is not supported by the 'summary' field."),
        ("sprint in nope()", "Unable to find JQL function 'nope()'."),
        ("(" * 5000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_bad_jql_is_refused_in_jiras_words(jira, jql, said):
    reply = search(jira, jql)
    assert reply.status == 400
    assert said in reply.body["errorMessages"][0]


def test_data_center_stops_at_its_result_window_and_at_a_hundred_users():
    jira = SampleJira(False, lambda: NOW)
    assert len({it.updated for it in jira.site.fill("ENG", 30, apart=0)}) == 1
    jira.result_window, jira.user_search_cap = 20, 100
    assert [search(jira, "", startAt=at, maxResults=10).status for at in (10, 11)] == [200, 500]
    jira.window_is_silent = True
    page = search(jira, "", startAt=20).body
    assert (page["issues"], page["total"]) == ([], 30)
    for number in range(150):
        jira.site.add_user(f"u{number}")
    asked = [(".", "0"), (".", "100"), ("u1", "0")]
    pages = [call(jira, "user/search", username=u, startAt=at, maxResults="999") for u, at in asked]
    assert [len(page.body) for page in pages] == [100, 0, 61]


def test_one_issue_can_be_archived_fail_or_lack_fields(jira, site):
    archived, failing, lacking = site.fill("ENG", 3)
    site.archive(archived)
    site.reindex()
    jira.failing[failing.id], jira.lacking[lacking.id] = "summary", {"updated"}
    listed = search(jira, "project = ENG ORDER BY key", fields=["updated"]).body["issues"]
    assert [(it["key"], len(it["fields"])) for it in listed] == [("ENG-2", 1), ("ENG-3", 0)]
    assert search(jira, "project = ENG", fields=["*all"]).status == 500
    assert "archiveddate" in fields(jira, archived)


def test_a_site_can_lack_time_tracking_software_and_empty_lists(jira, site):
    issue = site.add("ENG", original_estimate=60)
    parts = {"comment", "timeestimate", SPRINT}
    assert parts <= set(fields(jira, issue))
    jira.time_tracking, jira.software, jira.omits_empty_lists = False, False, True
    assert not parts & set(fields(jira, issue))
    assert [call(jira, path).status for path in ("issue/ENG-1/worklog", "board")] == [404, 403]


def test_cloud_refuses_a_scope_at_the_gateway_and_a_slow_user_search():
    jira = SampleJira(True, lambda: NOW)
    jira.scopes_lacked, jira.user_conflicts = {"read:board-scope:jira-software"}, 1
    board, field = (call(jira, it, base=f"/ex/jira/{jira.cloud_id}") for it in ("board", "field"))
    assert (board.status, field.status) == (401, 200)
    assert "scope does not match" in board.body["message"]
    assert [call(jira, "users/search").status for _ in range(2)] == [409, 200]
