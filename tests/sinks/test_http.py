from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from pydantic import ValidationError

from headwater.contracts import GONE, Mark
from headwater.demo.server import Response, SampleServer
from headwater.errors import HeadwaterError, OutputError
from headwater.sinks.http import SINK

from support.context import make_context
from support.filtering import client_for

RECORDS = [{"id": n} for n in range(5)]


@pytest.fixture
def api():
    with SampleServer() as server:
        yield server


def output(**settings):
    return SINK.output.model_validate({"endpoint": "api", "path": "/in"} | settings)


def sink_for(api, pipeline="orders", retries=0, set_aside=None, **settings):
    client = client_for(api, retries=retries)
    context = make_context(Path(), pipeline=pipeline, http=lambda name: client, set_aside=set_aside)
    return SINK.open(client.endpoint, output(**settings), context)


def keys(api):
    return [request.headers["Idempotency-Key"] for request in api.requests]


def test_records_go_out_in_order_as_arrays(api):
    sink_for(api, batchSize=2, method="put").write(RECORDS)
    assert [request.json for request in api.requests] == [RECORDS[:2], RECORDS[2:4], RECORDS[4:]]
    assert {(request.method, request.path) for request in api.requests} == {("PUT", "/in")}


def test_a_batch_size_of_one_sends_exact_objects(api):
    sink_for(api, batchSize=1).write([{"id": 2**70, "x": Decimal("0.10000000000000000001")}])
    assert api.requests[0].body == b'{"id":1180591620717411303424,"x":0.10000000000000000001}'


def test_a_retry_carries_the_same_key(api):
    api.before = lambda request: (
        Response(status=503, headers={"Retry-After": "0.01"}) if len(api.requests) == 1 else None
    )
    sink_for(api, retries=1).write(RECORDS)
    first, second = keys(api)
    assert first == second


def test_a_rerun_repeats_its_keys_wherever_checkpoints_fall_and_whenever_it_marks(api):
    for hour in (1, 2):
        sink = sink_for(api, batchSize=2)
        sink.write(RECORDS[:3])
        if hour == 1:
            sink.flush()
        sink.write([RECORDS[3], Mark({"id": 9}, GONE, datetime(2026, 1, 1, hour, tzinfo=UTC))])
    first, second = keys(api)[:4], keys(api)[4:]
    assert first[:3] == second[:3] and len(set(first)) == 4
    assert first[3] != second[3], "servers refuse a known key that comes with another body"


def test_two_pipelines_and_two_paths_never_share_a_key(api):
    for sink in (sink_for(api), sink_for(api, pipeline="other"), sink_for(api, path="/other")):
        sink.write(RECORDS)
    assert len(set(keys(api))) == 3


def test_twin_records_are_not_taken_for_a_retry(api):
    sink_for(api, batchSize=1).write([{"event": "click"}] * 2)
    assert len(set(keys(api))) == 2


@pytest.mark.parametrize("status", [302, 304, 401, 404, 413, 500])
def test_only_a_2xx_is_delivered_and_nothing_overtakes_a_refusal(api, status):
    refusal = Response(status=status, headers={"Location": "/login"})
    api.before = lambda request: refusal if len(api.requests) == 2 else None
    with pytest.raises(OutputError, match=rf"2 records, from .*id=2 to .*id=3: .*{status}"):
        sink_for(api, batchSize=2).write(RECORDS)
    assert len(api.requests) == 2


def refusing(api, status=422):
    """Refuses a request that has a bad record, and gives the list of those that it takes."""
    taken = []

    def answer(request):
        records = request.json if isinstance(request.json, list) else [request.json]
        if bad := [record for record in records if record.get("bad")]:
            return Response({"error": "too old", "got": bad[0]["bad"]}, status)
        taken.extend(records)
        return Response({})

    api.before = answer
    return taken


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("status", [400, 409, 422])
def test_a_refused_record_is_set_aside_and_the_rest_arrive_in_order(api, status, size):
    taken, set_aside = refusing(api, status), []
    records = [{"id": id, "bad": "private" if id in (3, 11) else None} for id in range(20)]
    sink_for(api, batchSize=size, set_aside=set_aside.append).write(records)
    assert taken == [record for record in records if not record["bad"]]
    assert [it.record for it in set_aside] == [records[3], records[11]]
    assert "too old" in set_aside[0].reason and "private" not in set_aside[0].reason
    assert all(isinstance(request.json, list) == (size > 1) for request in api.requests)


def test_each_half_of_a_refused_batch_has_its_own_key_and_a_rerun_repeats_them(api):
    refusing(api)
    for _ in range(2):
        sink_for(api, set_aside=[].append).write([*RECORDS, {"id": 5, "bad": True}])
    half = len(api.requests) // 2
    assert keys(api)[:half] == keys(api)[half:] and len(set(keys(api))) == half == 7


def test_a_refused_version_is_not_kept_once_a_later_one_is_sent(api):
    taken, set_aside = refusing(api), []
    records = [{"id": 1, "bad": True}, {"id": 2, "v": object()}, {"id": 1}]
    sink_for(api, set_aside=set_aside.append).write(records)
    assert (taken, [it.key for it in set_aside]) == ([{"id": 1}], [{"id": 2}])


def test_a_refusal_to_sign_in_is_no_records_fault(api):
    api.before = lambda request: Response({"error": "invalid_client"}, 400)
    auth = {"type": "oauth2", "tokenUrl": f"{api.url}/token", "clientId": "a", "clientSecret": "b"}
    client = client_for(api, auth=auth)
    sink = SINK.open(client.endpoint, output(), make_context(Path(), http=lambda name: client))
    with pytest.raises(HeadwaterError, match="invalid_client"):
        sink.write(RECORDS)


def test_a_new_batch_size_or_query_token_is_the_same_output():
    before, after = output(path="/in?token=a"), output(path="in?token=b", batchSize=7)
    assert before.identity() == after.identity() != output(path="/other").identity()


@pytest.mark.parametrize("settings", [{"method": "GET"}, {"batchSize": 0}, {"path": "/in/{id}"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        output(**settings)


@pytest.mark.parametrize(
    ("said", "settings"),
    [
        ({"ok": False, "error": "quota used up"}, {}),
        ({"stored": 4, "errors": [{"at": 2, "why": "quota used up"}]}, {}),
        ({"result": {"fault": "quota used up"}}, {"errorField": "result.fault"}),
    ],
)
def test_a_200_that_reports_a_failure_is_no_delivery(api, said, settings):
    api.before = lambda _: Response(said)
    with pytest.raises(OutputError, match=r"Could not deliver 5 records.*quota used up"):
        sink_for(api, **settings).write(RECORDS)
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    ("said", "settings"),
    [
        (b"", {}),
        (b"Thanks", {}),
        ({"ok": True, "errors": []}, {}),
        ({"id": 1, "error": "disk full", "created": True}, {}),
        ({"id": 1, "error": "DISK_FULL"}, {}),
        ({"errors": ["a hint"]}, {"errorField": False}),
    ],
)
def test_any_other_200_is_one(api, said, settings):
    api.before = lambda _: Response(said)
    refused = []
    sink = sink_for(api, batchSize=1, set_aside=refused.append, **settings)
    sink.write([{"id": 1, "error": "disk full"}])
    assert len(api.requests) == 1 and not refused


def test_a_record_with_an_error_of_its_own_hides_none_of_the_servers(api):
    api.before = lambda _: Response({"error": "quota used up"})
    with pytest.raises(OutputError, match="quota used up"):
        sink_for(api, batchSize=1).write([{"id": 1, "error": "disk full"}])


OK, BAD = {"status": 201}, {"status": 400, "message": "invalid"}


@pytest.mark.parametrize(
    "reply",
    [
        Response([{"success": True}, {"success": False, "errors": ["invalid"]}, {"errors": []}]),
        Response({"results": [OK, BAD, OK]}, 207),
        Response({"results": [{"id": 1} | BAD, {"id": 2} | OK, {"id": 0} | OK]}, 207),
        Response({"data": {"results": [OK, BAD, OK]}}),
        Response({"Records": [{"n": 1}, {"ErrorCode": "invalid"}, {"n": 2}]}),
        Response({"accepted": 2, "rejected": [{"index": 1, "reason": "invalid"}]}),
        Response({"failedItems": [{"id": 1, "reason": "invalid"}]}),
        Response({"errors": True, "items": [{"index": it} for it in (OK, BAD, OK)]}),
        Response([{"status": "ok"}, {"status": "Rejected", "why": "invalid"}, {"status": "ok"}]),
        Response([{"status": "sent"}, {"status": "invalid"}, {"status": "sent"}]),
        Response([OK, {"status": "skipped", "reasons": ["invalid"]}, {"status": "skipped"}]),
        Response([{"id": at, "result": it} for at, it in enumerate((OK, BAD, OK))]),
        Response([{"response": {"status": it}} for it in ("201 Made", "400 invalid", "200 OK")]),
        Response(b'{"ok": true}\n{"ok": false, "error": "invalid"}\n\n{"ok": true}\n'),
        Response({"unprocessed": [{"id": 1, "why": "invalid"}]}),
    ],
)
def test_a_record_that_its_own_result_refuses_is_set_aside(api, reply):
    api.before, refused = lambda _: reply, []
    sink_for(api, set_aside=refused.append).write(RECORDS[:3])
    assert [it.key for it in refused] == [{"id": 1}] and "invalid" in refused[0].reason
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    "shape",
    [
        lambda bad: {"accepted": 9, "rejected": bad},
        lambda bad: {"id": "job-1", "stats": {"failedCount": bad}},
        lambda bad: {"partialSuccess": {"rejectedLogRecords": bad}},
        lambda bad: {"results": {"1": BAD} if bad else {}},
        lambda bad: {"results": [{"row": 7, "status": "error"}] * bad},
        lambda bad: {"data": {"errors": [{"message": "Too long"}] * bad}},
    ],
)
def test_a_refusal_that_names_no_record_is_found_by_halving(api, shape):
    api.before, refused = lambda it: Response(shape(it.json.count({"id": 1}))), []
    sink_for(api, set_aside=refused.append).write(RECORDS)
    assert [it.key for it in refused] == [{"id": 1}]


@pytest.mark.parametrize(
    "body",
    [{"status": "error"}, {"errcode": 40001}, {"code": 500}, {"message": "Invalid API key"}],
    ids=str,
)
def test_a_failure_of_the_whole_request_in_a_200_fails_the_run(api, body):
    api.before = lambda _: Response(body)
    with pytest.raises(OutputError, match="reports a failure"):
        sink_for(api).write(RECORDS)


@pytest.mark.parametrize(
    "reply",
    [
        Response({"stored": 3, "errors": []}, 207),
        Response({"stored": 3, "failed": 0}, 207),
        Response({"status": 0, "maxErrors": 10, "message": "Stored with no errors"}),
        Response({"message": "3 stored, 0 failed", "warnings": [{"error": "Old field"}]}),
        Response({"data": {"id": 1, "job": {"status": "failed"}, "failures": 2}}),
        Response({"ok": True, "stream": {"errors": 2}, "cacheInvalidated": 3}),
        Response({"status": "queued", "previous": {"status": "failed"}}),
        Response({"result": "created", "_shards": {"total": 2, "failed": 1}}),
        Response({"items": [{"index": {"status": 201, "_shards": {"failed": 1}}}] * 3}),
        Response({"success": True, "message": "Error report received"}),
        Response({"succeeded": 0, "unchanged": 3, "failed": 0}),
    ],
)
def test_a_reply_that_only_seems_to_refuse_is_a_delivery(api, reply):
    api.before, refused = lambda _: reply, []
    sink_for(api, set_aside=refused.append).write([{"id": id, "job": {}} for id in range(3)])
    assert not refused and len(api.requests) == 1


@pytest.mark.parametrize("said", [{"error": False}, {"errorCode": 0}], ids=str)
def test_a_207_that_counts_no_failures_is_not_taken_on_trust(api, said):
    api.before, refused = lambda it: Response(said, 207 if {"id": 1} in it.json else 200), []
    sink_for(api, set_aside=refused.append).write(RECORDS)
    assert [it.key for it in refused] == [{"id": 1}]


def test_a_record_that_is_echoed_inside_its_result_is_not_refused(api):
    records, refused = [{"id": 1, "status": "failed"}, {"id": 2, "status": "paid"}], []
    api.before = lambda _: Response([{"success": True, "result": it} for it in records])
    sink_for(api, set_aside=refused.append).write(records)
    assert not refused and len(api.requests) == 1


def test_records_that_are_echoed_are_not_refused(api):
    records = [{"id": 1, "status": 404}, {"id": 2, "status": "FAILED"}, {"id": 3, "error": "x"}]
    stored = [records[0], {"id": 2, "status": "failed"}, records[2]]
    api.before, refused = lambda _: Response({"data": stored}), []
    sink_for(api, set_aside=refused.append).write(records)
    assert not refused and len(api.requests) == 1


@pytest.mark.parametrize("shape", ["only the bad", "only reasons", "all or none"])
def test_the_good_records_go_again_if_the_reply_does_not_show_that_they_were_stored(api, shape):
    stored, refused = [], []

    def answer(request):
        if {"id": 1} not in request.json:
            stored.extend(request.json)
            return Response({})
        if shape == "only reasons":
            return Response({"rejected": ["invalid"]})
        if shape == "only the bad":
            return Response({"errors": [BAD]}, 207)
        results = [BAD if it == {"id": 1} else OK for it in request.json]
        return Response({"success": False, "results": results})

    api.before = answer
    sink_for(api, set_aside=refused.append).write(RECORDS)
    assert [it["id"] for it in stored] == [0, 2, 3, 4]
    assert [it.key for it in refused] == [{"id": 1}]
