"""What a reply means: the built-in rules, and those in the endpoint's `replies`."""

import json
import subprocess
import sys

import pytest

from headwater.demo.server import Response
from headwater.errors import ConfigError

ROWS = [{"id": id} for id in range(1, 4)]
LIST = {"data": ROWS}
CHILD = {"c": {"path": "/items/{t.id}/c", "dataField": "data", "key": "id"}}
CURSOR = {"type": "cursor", "param": "after", "nextField": "next"}


def in_turn(*replies):
    """The last one is given for ever."""
    queue = list(replies)
    return lambda _: queue.pop(0) if queue[1:] else queue[0]


def rule(when, then, **endpoint):
    return {"replies": [{"when": when, "then": then}]} | endpoint


# ---- Rate limits that show only in the body

THROTTLED = {
    "secondary": Response({"message": "You have exceeded a secondary rate limit."}, 403),
    "reason": Response({"error": {"errors": [{"reason": "userRateLimitExceeded"}]}}, 403),
    "cost": Response({"errors": [{"message": "Throttled"}], "extensions": {"cost": {}}}),
    "type": Response({"errors": [{"type": "RATE_LIMITED"}]}),
    "code": Response({"errors": [{"extensions": {"code": "RATELIMITED"}}]}, 400),
    "abuse": Response({"message": "You have triggered an abuse detection mechanism."}, 403),
    "quoted": Response({"errors": [{"message": "Max rate limit '100' exceeded"}]}),
    "status": Response({"data": [], "status": "OVER_QUERY_LIMIT"}),
    "flag": Response({"ok": False, "error": "ratelimited"}),
    "beside a list": Response({"data": [], "code": 429, "msg": "Too many requests"}),
}


@pytest.mark.parametrize("reply", THROTTLED.values(), ids=THROTTLED)
def test_a_body_that_reports_a_rate_limit_is_waited_out_for_a_minute(sim, api, world, reply):
    api.serve(in_turn(reply, LIST), endpoint={"retries": 1})
    began = world.clock.now()
    assert sim.run().written == 3
    assert 60 <= world.clock.now() - began < 65


def test_a_wait_that_is_named_counts_instead(sim, api, world):
    named = Response(THROTTLED["secondary"].body, 403, {"Retry-After": "7"})
    api.serve(in_turn(named, LIST), endpoint={"retries": 1})
    began = world.clock.now()
    assert sim.run().written == 3
    assert 7 <= world.clock.now() - began < 12


def test_throttled_children_are_not_taken_for_refused_and_pause_the_endpoint(sim, api, world):
    times = []

    def answer(request):
        if request.path == "/items":
            return {"data": [{"id": id} for id in range(50)]}
        times.append(world.clock.now())
        return THROTTLED["secondary"]

    api.serve(answer, output="db", endpoint={"concurrency": 1}, children=CHILD)
    failure = sim.failure()
    assert "`rateLimit`" in failure and "`auth`" not in failure
    assert len(times) == 3 and times[2] - times[0] >= 120


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        ({"data": [{"id": 1, "error": "rate limit exceeded"}]}, {}),
        ({"errors": [{"id": 1, "message": "Throttled"}]}, {"dataField": "errors"}),
        ({"data": [{"id": 1}], "error": "throttled"}, {"errorField": False}),
    ],
)
def test_records_about_rate_limits_are_records(sim, api, body, settings):
    api.serve(body, endpoint={"retries": 1}, **settings)
    assert (sim.run().written, len(api.requests)) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "query"),
    [
        (Response({"message": "Bad query: rate limited"}, 400), {"q": "rate limited"}),
        (Response({"errors": ["No field rateLimit"], "extensions": {"throttleStatus": 1}}), {}),
    ],
)
def test_other_failures_that_speak_of_limits_fail_at_once(sim, api, reply, query):
    api.serve(reply, endpoint={"retries": 1}, query=query)
    assert sim.failure() and len(api.requests) == 1


# ---- Errors beside an empty list


@pytest.mark.parametrize(
    "beside",
    [
        {"errcode": 40014, "errmsg": "no access"},
        {"errorMessage": "no access"},
        {"error_message": "no access"},
        {"ErrorMessages": ["no access"]},
        {"code": 403, "message": "no access"},
        {"statusCode": "500", "message": "no access"},
        {"meta": {"code": 401, "detail": "no access"}},
        {"status": {"error_code": 1002, "error_message": "no access"}},
    ],
)
def test_an_error_beside_an_empty_list_marks_nothing(sim, api, beside):
    api.serve(LIST, output="db")
    sim.run()
    api.serve({"data": []} | beside, output="db")
    failure = sim.failure()
    assert "no access" in failure and "errorField" not in failure
    assert api.live() == [1, 2, 3]


@pytest.mark.parametrize(
    "beside",
    [
        {"errcode": 0, "errmsg": "ok"},
        {"errorCode": "200", "errorMessage": "Success"},
        {"error_message": None, "code": 200},
        {"code": 4000},
        {"meta": {"code": 200, "errors": []}},
        {"job": {"code": 500}},
    ],
)
def test_these_beside_an_empty_list_are_no_errors(sim, api, beside):
    api.serve({"data": []} | beside)
    assert sim.run().status == "succeeded"


@pytest.mark.parametrize(
    ("rest", "lenient"), [({}, "absentIsEmpty"), ({"data": None}, "nullIsEmpty")]
)
def test_lenient_settings_together_do_not_turn_an_error_into_no_records(sim, api, rest, lenient):
    settings = {"output": "db", "errorField": False, lenient: True}
    api.serve(LIST, **settings)
    sim.run()
    api.serve({"ok": False, "error": "not_in_channel"} | rest, **settings)
    assert "not_in_channel" in sim.failure()
    assert api.live() == [1, 2, 3]


# ---- The user's rules


@pytest.mark.parametrize(
    ("when", "reply"),
    [
        ("status == 409 && body.state == 'exporting'", Response({"state": "exporting"}, 409)),
        ("text.contains('warming up')", Response(b"<p>warming up</p>")),
        ("headers['X-BUSY'] == '1'", Response({"data": []}, 200, {"x-Busy": "1"})),
        ("'x-busy' in headers", Response({"data": []}, 200, {"X-Busy": "1"})),
        ("status == 202", Response({"data": []}, 202)),
    ],
)
def test_retry_asks_again(sim, api, when, reply):
    api.serve(in_turn(reply, reply, LIST), endpoint=rule(when, "Retry", retries=1))
    assert sim.run().written == 3


def test_retry_gives_up_in_the_end(sim, api):
    api.serve(Response(b"later"), endpoint=rule("text == 'later'", "retry", retries=1))
    assert "`replies` gives `retry`" in sim.failure()
    assert len(api.requests) == 4


def children_with(api, then, replies):
    def answer(request):
        return replies.get(request.path, LIST)

    api.serve(answer, output="db", endpoint=rule("body.error == 'x'", then), children=CHILD)


def live_children(sim):
    return len([row for row in sim.rows("c") if not row["_deleted_at"]])


@pytest.mark.parametrize(("then", "left"), [("skip", 9), ("empty", 6)])
@pytest.mark.parametrize("status", [200, 400, 404])
def test_skip_keeps_a_parents_rows_and_empty_does_not(sim, api, then, left, status):
    children_with(api, then, replies := {})
    sim.run()
    replies["/items/2/c"] = Response({"error": "x"}, status)
    run = sim.run(sweep=True)
    assert live_children(sim) == left
    assert any("was not read" in it for it in run.warnings) == (then == "skip")


def test_fail_outranks_a_refusal_that_would_only_warn(sim, api):
    children_with(api, "fail", {"/items/2/c": Response({"error": "x"}, 404)})
    assert "`replies` gives `fail`" in sim.failure()


def test_skip_fails_a_list_that_has_no_parent(sim, api):
    children_with(api, "skip", replies := {})
    sim.run()
    replies["/items"] = {"error": "x", "data": []}
    assert "`replies` gives `skip`" in sim.failure()
    assert api.live() == [1, 2, 3]


def test_empty_ends_a_list(sim, api):
    pages = in_turn(LIST | {"next": "a"}, Response({"error": "end"}, 400))
    api.serve(pages, endpoint=rule("body.error == 'end'", "empty"), pagination=CURSOR)
    assert sim.run().written == 3


@pytest.mark.parametrize("status", [200, 500])
def test_accept_takes_the_records(sim, api, status):
    reply = Response(LIST | {"errors": ["a field is deprecated"]}, status)
    api.serve(reply, endpoint=rule("body.errors.all(e, e.contains('deprecated'))", "accept"))
    assert sim.run().written == 3


def test_the_first_rule_that_applies_decides_and_one_that_fails_does_not_apply(sim, api):
    whens = ["body.no.such == 1", "status", "status == 200", "true"]
    thens = ["fail", "fail", "accept", "fail"]
    replies = [{"when": when, "then": then} for when, then in zip(whens, thens, strict=True)]
    api.serve(LIST, endpoint={"replies": replies})
    assert sim.run().written == 3


@pytest.mark.parametrize(
    ("when", "then", "said"),
    [
        ("status = 200", "fail", "Write =="),
        ("state == 'x'", "fail", "state is not a variable"),
        ("record.x == 1", "fail", "record is not a variable"),
        ("status == 200", "ignore", "retry"),
    ],
)
def test_a_wrong_rule_is_refused_with_the_config(sim, api, when, then, said):
    api.serve(LIST, endpoint=rule(when, then))
    with pytest.raises(ConfigError, match=said):
        sim.load()


def test_the_built_in_rules_do_not_load_cel():
    code = "import sys, headwater.net.client; sys.exit('headwater.support.cel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


# ---- What errors quote and advise

CANARY = "canary@example.com"
PERSON = json.dumps({"id": 1, "email": CANARY})
REMOVE = {"filters": [{"type": "remove", "fields": ["email"]}]}


@pytest.mark.parametrize(
    ("body", "status", "settings"),
    [
        (f'{{"data": [{PERSON}, {{"id', 200, {}),
        (f'{{"included": [{PERSON}], "data": [{{"id', 200, {}),
        (f'{{"data": [{PERSON}], "error": "half done"}}', 500, {}),
        (f"[{PERSON}, {{", 200, {"dataField": None}),
        (f'{{"items": [{PERSON}]}}', 200, {}),
        (f'{{"data": {PERSON}}}', 200, {}),
        (f"{PERSON}\n{PERSON}", 200, {}),
        (f'{PERSON}\n{{"id', 200, {"format": "jsonl", "dataField": None}),
        (f'id,email\n1,{CANARY}\n2,"cut', 200, {"format": "csv", "dataField": None}),
        (PERSON[:-1] + ', "error": "x"}', 200, {"single": True, "dataField": None}),
    ],
)
def test_an_error_quotes_no_record_of_a_table_that_hides_fields(sim, api, body, status, settings):
    reply = Response(body.encode(), status)
    api.serve(reply, **settings)
    assert CANARY in sim.failure()
    api.serve(reply, pipeline=REMOVE, **settings)
    assert CANARY not in sim.failure()


@pytest.mark.parametrize(
    "reply",
    [
        Response({"errors": [{"message": "token expired"}]}, 400),
        Response({"ok": False, "reason": "token expired", "data": []}),
        Response(b'{"note": "token expired", "data": [{"id'),
    ],
)
def test_what_is_no_record_is_still_quoted(sim, api, reply):
    api.serve(reply, pipeline=REMOVE)
    assert "token expired" in sim.failure()


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    "paging",
    [
        CURSOR,
        {"type": "page", "param": "after", "firstPage": 1},
        {"type": "offset", "param": "after"},
    ],
)
def test_a_second_page_that_equals_the_first_blames_the_parameter(sim, api, paging, method):
    api.serve(LIST | ({"next": "a"} if paging is CURSOR else {}), pagination=paging, method=method)
    failure = sim.failure()
    assert "ignores the parameter `after`" in failure and "endOn" not in failure
    assert ("`in: body`" in failure) == (method == "POST")


@pytest.mark.parametrize(
    "reply",
    [
        Response({"message": "API rate limit exceeded", "data": []}),
        Response({"message": "API rate limit exceeded"}),
        Response({"error": "rate-limit-reached"}),
        Response({"message": "Rate exceeded"}, 400),
        Response({"message": "Quota exceeded for the limit 'Queries per minute'"}, 403),
    ],
    ids=lambda it: str(it.body),
)
def test_more_words_for_a_rate_limit(sim, api, reply):
    api.serve(
        lambda _: reply if len(api.requests) == 1 else {"data": [{"id": 1}]},
        endpoint={"retries": 1},
    )
    assert sim.run().written == 1


def test_a_reply_that_says_why_it_has_no_list_gets_no_advice_to_take_it_for_empty(sim, api):
    api.serve({"message": "Come back later"})
    assert "absentIsEmpty" not in sim.failure()
