"""No advice and no setting turns a cut list, or a failure, into the end of a list."""

import pytest

from headwater.demo.server import Response

from support.pipelines import SINCE

CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next"}
PAGE = {"type": "page", "param": "page", "firstPage": 1}
OFFSET = {"type": "offset", "param": "offset"}
NOTHING_NEW = {"endOn": "nothingNew"}


def records(ids):
    return [{"id": id} for id in ids]


def start_of(request, size=100):
    query = request.query
    page = max(int(query.get("page", 1)), 1)
    return int(query.get("cursor", 0)) + int(query.get("offset", 0)) + (page - 1) * size


def is_doubted(sim):
    return bool(sim.run().warnings and sim.load().health("t").doubt)


# ---- `endOn`


def refusing_past(limit, length=1300, **more):
    def answer(request):
        at = start_of(request)
        if at + 100 > limit or at >= length:
            return Response({"message": "Out of range"}, 400)
        return {"data": records(range(length)[at : at + 100])} | more

    return answer


@pytest.mark.parametrize("paging", [PAGE, OFFSET], ids=["page", "offset"])
@pytest.mark.parametrize(("limit", "more"), [(1000, {}), (500, {"has_more": True})])
def test_an_error_at_a_likely_cap_is_no_end(sim, api, paging, limit, more):
    api.serve(refusing_past(limit, **more), "db", pagination=paging)
    assert "endOn" not in sim.failure()
    api.serve(refusing_past(limit, **more), "db", pagination=paging | {"endOn": 400})
    assert is_doubted(sim)


@pytest.mark.parametrize("length", [300, 430, 1030])
def test_an_error_past_the_last_page_is_an_end(sim, api, length):
    api.serve(refusing_past(9999, length), "db", pagination=PAGE)
    assert "endOn: 400" in sim.failure()
    api.serve(refusing_past(9999, length), "db", pagination=PAGE | {"endOn": 400})
    assert not sim.run().warnings and len(api.live()) == length


def test_an_error_before_the_last_page_that_the_api_counts_is_a_cut(sim, api):
    api.serve(refusing_past(500, total_pages=13), pagination=PAGE | {"endOn": 400})
    assert "total_pages counts 13 pages" in sim.failure()


def repeating_page_5(**more):
    def answer(request):
        at = min(start_of(request), 400)
        return {"data": records(range(at, at + 100)), "next": str(at + 100)} | more

    return answer


@pytest.mark.parametrize("paging", [PAGE, CURSOR], ids=["page", "cursor"])
def test_a_repeated_page_is_no_end_while_the_api_says_there_is_more(sim, api, paging):
    api.serve(repeating_page_5(has_more=True), "db", pagination=paging)
    assert "nothingNew" not in sim.failure()
    api.serve(repeating_page_5(has_more=True), "db", pagination=paging | NOTHING_NEW)
    assert is_doubted(sim)
    api.serve(repeating_page_5(total_pages=13), "db", pagination=paging | NOTHING_NEW)
    assert "total_pages counts 13 pages" in sim.failure()


@pytest.mark.parametrize("paging", [PAGE, CURSOR], ids=["page", "cursor"])
def test_an_empty_page_after_one_that_promised_more_is_an_end(sim, api, paging):
    def answer(request):
        page = records(range(300)[(at := start_of(request)) :][:100])
        return {"data": page, "next": str(at + 100), "has_more": bool(page)}

    api.serve(answer, "db", pagination=paging | NOTHING_NEW)
    assert not sim.run().warnings


@pytest.mark.parametrize("size", [10, 30])
def test_an_ignored_cursor_with_small_pages_is_doubted(sim, api, size):
    page = {"data": records(range(size)), "next": "on", "has_more": True}
    api.serve(page, "db", pagination=CURSOR | NOTHING_NEW)
    assert is_doubted(sim)


# ---- Other advice


def test_a_total_is_not_to_be_disowned_after_a_full_last_page(sim, api):
    def answer(request):
        at = start_of(request)
        following = str(at + 30) if at < 990 else None
        return {"data": records(range(at, at + 30)), "next": following, "total": 1300}

    api.serve(answer, pagination=CURSOR)
    assert "1,020" in (error := sim.failure()) and "totalField" not in error


@pytest.mark.parametrize(
    "body",
    [
        {"code": 40001, "msg": "invalid access token", "data": None},
        {"info": {"text": "Sign in again"}, "data": None},
        {"message": "Unauthorized"},
        {"Fault": {"type": "AUTHENTICATION"}},
    ],
    ids=str,
)
def test_a_failure_is_not_to_be_taken_for_an_empty_list(sim, api, body):
    api.serve(body)
    assert "IsEmpty" not in sim.failure()


@pytest.mark.parametrize("sign", [{"has_more": True}, {"next": "/items?page=2"}], ids=str)
def test_one_page_that_comes_to_say_there_is_more_marks_nothing(sim, api, sign):
    api.serve({"data": records(range(100))}, "db", pagination={"type": "none"})
    sim.run()
    api.serve({"data": records(range(30, 130))} | sign, "db", pagination={"type": "none"})
    assert is_doubted(sim) and len(api.live()) == 130


# ---- One page that is not the whole list


def test_an_api_that_begins_to_page_marks_nothing(sim, api):
    size = [999]
    api.serve(lambda it: {"data": records(range(150)[start_of(it) :][: size[0]])}, "db")
    sim.run()
    size[0] = 100
    assert "type: offset" in sim.failure() and len(api.live()) == 150


@pytest.mark.parametrize(
    "asked", [{"query": {"rows": 300}}, {"body": {"variables": {"first": 300}}}], ids=str
)
def test_a_size_is_known_under_a_rarer_name(sim, api, asked):
    api.serve({"data": records(range(300))}, "db", **asked)
    assert is_doubted(sim)


def test_another_parameter_that_equals_the_length_is_no_size(sim, api):
    api.serve(lambda it: {"data": records(range(int(it.query["days"])))}, query={"days": 90})
    assert not sim.run().warnings


@pytest.mark.parametrize("name", ["Marker", "pageToken", "PaginationToken"])
def test_a_cursor_beside_a_wrong_next_field_is_tried(sim, api, name):
    def answer(request):
        return {"data": records(range(240)[start_of(request) :][:100]), name: "100"}

    api.serve(answer, pagination=CURSOR)
    assert f"nextField: {name}" in sim.failure()


def test_a_poll_asks_for_page_0_until_the_table_has_had_a_record(sim, api):
    ids = []
    api.serve(
        lambda it: {"data": records(ids) if it.query["page"] == "0" else []},
        pagination=PAGE,
        statePersistence=SINCE,
    )
    sim.run()
    ids += range(40)
    assert "firstPage: 0" in sim.failure()


# ---- Replies that say that they are partial, or have failed


@pytest.mark.parametrize(
    "sign",
    [
        {"_shards": {"total": 5, "failed": 1}},
        {"responseHeader": {"partialResults": True}},
        {"unreachable": ["east"]},
    ],
    ids=str,
)
def test_a_reply_that_lacks_a_part_of_the_server_is_cut(sim, api, sign):
    api.serve({"data": records(range(7))} | sign)
    assert "reports a failure" in sim.failure()


@pytest.mark.parametrize(
    "said",
    [
        {"status": "REQUEST_DENIED"},
        {"status": False},
        {"success": 0, "message": "Try later"},
        {"errorCode": 200, "errorMessage": "Permissions"},
        {"isSuccess": False},
        {"hasErrors": True},
        {"result": "error"},
        {"code": 40001, "msg": "Token expired"},
        {"responseStatus": {"errorCode": "Timeout"}},
    ],
    ids=str,
)
def test_an_empty_list_beside_a_bad_outcome_is_a_failure(sim, api, said):
    api.serve({"data": []} | said)
    assert "reports a failure" in sim.failure()


@pytest.mark.parametrize(
    "said",
    [
        {"status": 0},
        {"status": "expired"},
        {"succeeded": 0, "failed": 0},
        {"status": False, "message": "No records found"},
        {"success": True, "message": "Failed payments retrieved"},
        {"code": 200, "message": "Error logs fetched"},
        {"status": "ZERO_RESULTS"},
        {"hasErrors": False, "message": "No errors"},
        {"message": "No failed payments were found"},
        {"message": "There are no expired cards"},
        {"build_id": 7, "result": "FAILURE"},
        {"job_id": 7, "message": "The job failed"},
        {"error": {"code": 200, "message": "Success"}},
        {"_shards": {"total": 5, "failed": 0}, "unreachable": []},
    ],
    ids=str,
)
def test_an_empty_list_beside_a_harmless_note_is_empty(sim, api, said):
    api.serve({"data": []} | said)
    assert sim.run().status == "succeeded"


@pytest.mark.parametrize(
    ("reply", "data_field"),
    [
        (Response([{"id": 1, "email": "ada@example.com"}], 500), None),
        ({"data": {"email": "ada@example.com", "incomplete": True, "items": []}}, "data.items"),
    ],
)
def test_a_masked_value_beside_a_failure_is_not_quoted(sim, api, reply, data_field):
    hide = {"filters": [{"type": "remove", "fields": ["email"]}]}
    api.serve(reply, pipeline=hide, dataField=data_field)
    assert "ada@" not in sim.failure()


# ---- A list that shifts


def test_a_delete_and_an_insert_that_cancel_out_before_the_last_page_hide_nothing(sim, api):
    ids = list(range(130))[::-1]

    def answer(request):
        changes = {2: lambda: ids.remove(120), 3: lambda: ids.insert(0, 130)}
        changes.get(len(api.requests), list)()
        return {"data": records(ids[start_of(request) :][:100]), "total": len(ids)}

    api.serve(answer, "db", pagination=PAGE)
    sim.run()
    assert set(api.live()) >= set(range(120))
