"""Replies that look good and are not: errors in a 200, and URLs that are signed anew each time."""

import pytest

from headwater import RunFailed
from headwater.demo.server import Reply

from support.jira import follow_all, live_rows, marks

NOTHING = {"issues": [], "values": [], "total": 0, "isLast": True, "count": 0}


@pytest.mark.parametrize(
    "error",
    [{"errorMessages": ["Timed out"]}, {"errors": {"q": "Timed out"}}, {"error": "Timed out"}],
)
@pytest.mark.parametrize("path", ["serverInfo", "user", "search", "/issue/", "/board"])
def test_an_error_in_a_200_fails_the_run_and_marks_nothing(sim, jira, path, error):
    site = jira.site
    issue = site.add("ENG", 9000, assignee="bo")
    site.add_board("ENG")
    follow_all(sim, jira, ["issues", "boards"], assigneeIds=[site.user_id("bo")])
    sim.run()
    site.unindex(issue)
    jira.before = lambda request: Reply(NOTHING | error) if path in request.path else None
    with pytest.raises(RunFailed, match=r"answered 200, but with an error: .*Timed out"):
        sim.run(sweep=True)
    assert not marks(sim, "issues")
    assert not marks(sim, "boards")


def test_an_empty_list_of_errors_is_none_and_nor_is_an_issue_about_one(sim, jira):
    jira.site.add("ENG", 9000, summary=(summary := '{"errorMessages": ["No"]}'))

    def with_no_errors(request):
        reply = jira.answer(request)
        if isinstance(reply.body, dict):
            reply.body |= {"errorMessages": [], "errors": {}}
        return reply

    jira.before = with_no_errors
    follow_all(sim, jira, ["issues"])
    sim.run()
    assert [row["summary"] for row in live_rows(sim, "issues")] == [summary]


def test_a_new_signature_on_an_avatar_is_no_new_version(sim, jira):
    jira.signs_avatars, jira.latency = True, 0.1
    issue = jira.site.add("ENG", 9000)
    jira.site.comment(issue, "First", 9000)
    follow_all(sim, jira, ["comments", "users", "projects"], "lake", {"mode": "raw"})
    sim.run()
    jira.site.edit(issue, summary="Edited")
    assert sim.run(sweep=True).written == 0


def test_verify_looks_past_signatures_and_at_all_the_rest(sim, jira):
    jira.signs_avatars, jira.latency = True, 0.1
    follow_all(sim, jira, ["users"], input={"mode": "raw"})
    sim.run()
    assert not sim.load().verify("jira")
    ada, bo = map(jira.site.user_id, ("ada", "bo"))
    sim.sql("UPDATE users SET displayName = 'Other' WHERE id = ?", ada)
    sim.sql("UPDATE users SET avatarUrls = replace(avatarUrls, 'owner', 'other') WHERE id = ?", bo)
    assert sim.load().repair("jira").stale == [ada, bo]
    assert not sim.load().verify("jira")
