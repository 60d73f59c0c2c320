"""A failure is never an empty page, and a page that seems to be the last is checked."""

import re
from itertools import count

import pytest
import yaml

from headwater.demo.server import Response, SampleServer

from support.pipelines import SINCE

ALL = list(range(1, 26))
CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next"}
OFFSET = {"type": "offset", "param": "offset"}
PAGE = {"type": "page", "param": "page", "firstPage": 1}


def ten(start, ids=ALL):
    return [{"id": id} for id in ids[start : start + 10]]


def start_of(request):
    page = int(request.query.get("page", 1))
    return int(request.query.get("offset") or request.query.get("cursor") or (page - 1) * 10)


def by_cursor(request):
    at = start_of(request)
    return {"data": ten(at), "next": str(at + 10) if at < 20 else None}


def fails_twice(sim):
    """A resume point must not let the second run past what stopped the first."""
    said = sim.failure()
    assert sim.failure() and not sim.state("t").get("lastTimestamp")
    return said


@pytest.mark.parametrize(
    "body",
    [
        {"data": None, "errors": [{"message": "Timed out"}]},
        {"data": ten(0), "errors": {"base": ["Timed out"]}},
        {"data": [], "error": "Timed out"},
        {"data": [], "error": True, "message": "Timed out"},
        {"data": [], "success": "false", "message": "Timed out"},
        {"data": [], "status": "ERROR", "message": "Timed out"},
        {"ok": False, "message": "Timed out"},
        {"data": ten(0), "incomplete_results": True, "message": "Timed out"},
        {"data": ten(0), "timed_out": True, "message": "Timed out"},
        Response({"data": [], "message": "Timed out"}, 202),
        {"data": [], "Errors": ["Timed out"]},
        {"data": [], "Success": False, "Message": "Timed out"},
    ],
)
def test_a_200_that_reports_a_failure_delivers_nothing(sim, api, body):
    api.serve(body, statePersistence=SINCE, nullIsEmpty=True, absentIsEmpty=True)
    assert "Timed out" in fails_twice(sim)
    assert not sim.lines("t")


@pytest.mark.parametrize(
    ("envelope", "settings"),
    [
        ({"errors": [], "error": None, "success": True}, {}),
        ({"status": "failed"}, {}),
        ({"error": {"code": 0, "message": ""}}, {}),
        ({"error": "0"}, {}),
        ({"timed_out": False, "incomplete_results": False}, {}),
        ({"id": "job-7", "timed_out": True}, {}),
        ({"job": {"errors": 3, "steps": ten(0)}}, {"dataField": "job.steps"}),
        ({"errors": ["a hint"]}, {"errorField": False}),
        ({"errors": ["a hint"], "meta": {"fault": None}}, {"errorField": "meta.fault"}),
        ({"errors": ten(0)}, {"dataField": "errors"}),
    ],
)
def test_what_is_no_failure(sim, api, envelope, settings):
    api.serve({"data": ten(0)} | envelope, **settings)
    assert sim.run().written == 10


def test_a_failure_can_stand_beside_an_empty_list_further_in(sim, api):
    api.serve({"response": {"data": [], "errors": ["Timed out"]}}, dataField="response.data")
    assert '`response.errors`: “["Timed out' in sim.failure()


def test_a_failure_can_be_in_another_place(sim, api):
    api.serve({"data": [], "meta": {"fault": "Timed out"}}, errorField="meta.fault")
    assert "Timed out" in sim.failure()


def more(at):
    return at + 10 < len(ALL)


STYLES = {
    "total": lambda at: ({"total_count": 25, "offset": at, "limit": 10}, {}),
    "total in a header": lambda at: ({}, {"X-Total-Count": "25"}),
    "range": lambda at: ({}, {"Content-Range": f"items {at}-{at + 9}/25"}),
    "pages": lambda at: ({"meta": {"current_page": at // 10 + 1, "total_pages": 3}}, {}),
    "done": lambda at: ({"isLast": not more(at), "offset": at}, {}),
    "more": lambda at: ({"has_more": more(at), "page": at // 10 + 1}, {}),
    "token": lambda at: ({"response_metadata": {"next_cursor": str(at + 10) * more(at)}}, {}),
    "cursor and flag": lambda at: ({"cursor": str(at + 10), "hasMore": more(at)}, {}),
    "not truncated": lambda at: ({"truncated": False, "next": str(at + 10) * more(at)}, {}),
    "odata": lambda at: ({"@odata.nextLink": f"/items?offset={at + 10}"} if more(at) else {}, {}),
    "hal": lambda at: ({"_links": {"next": {"href": f"?offset={at + 10}" * more(at)}}}, {}),
    "rel": lambda at: ({"links": [{"rel": "next", "href": f"?offset={at + 10}"}] * more(at)}, {}),
    "link in a header": lambda at: ({}, {"Next-Page": f"/items?offset={at + 10}" * more(at)}),
    "page in a header": lambda at: ({}, {"X-Next-Page": str(at // 10 + 2) * more(at)}),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_first_page_fails_with_the_pagination_that_reads_on(sim, api, style):
    def answer(request):
        envelope, headers = STYLES[style](at := start_of(request))
        return Response({"data": ten(at)} | envelope, headers=headers)

    api.serve(answer, statePersistence=SINCE)
    advice = re.search("To read on, set `(.*?)`", fails_twice(sim))[1]
    api.serve(answer, statePersistence=SINCE, **yaml.safe_load(advice))
    assert not sim.run().warnings
    assert sim.ids("t") == ALL


@pytest.mark.parametrize(
    ("envelope", "paging"),
    [
        ({"total": 10, "count": 10, "next": None, "has_more": False, "next_page": 0}, None),
        ({"total": 1234.5, "next_billing_date": "2027-01-01", "next_invoice_id": 7}, None),
        ({"account": {"total": 99, "next": "x"}, "links": [{"rel": "self", "href": "/"}]}, None),
        ({"id": 7, "total": 250, "done": False}, None),
        ({"has_more": False, "next_cursor": "c", "total": 10}, None),
        ({"pageInfo": {"hasNextPage": False, "endCursor": "c"}}, None),
        ({"total": 10, "next": None, "next_token": "kept for later"}, CURSOR),
        ({"total": 99, "has_more": True, "next": "c"}, {"type": "none"}),
    ],
)
def test_the_check_does_not_cry_wolf(sim, api, envelope, paging):
    records = [record | {"total": 99, "next": "/x", "has_more": True} for record in ten(0)]
    api.serve({"data": records} | envelope, pagination=paging)
    assert sim.run().written == 10


def test_signs_count_on_a_later_page_too(sim, api):
    api.serve(lambda r: by_cursor(r) | {"hasMore": True}, pagination=CURSOR, statePersistence=SINCE)
    assert "hasMore is true" in fails_twice(sim)


def test_links_that_stop_short_of_the_total_are_no_end(sim, api):
    def answer(request):
        link = {"Link": '<?offset=10>; rel="next"'} if not request.query else {}
        return Response({"data": ten(start_of(request)), "total_count": 5000}, headers=link)

    api.serve(answer, statePersistence=SINCE)
    assert "counts 5,000 records" in fails_twice(sim)


@pytest.mark.parametrize(
    ("paging", "second"),
    [
        (CURSOR | {"hasMoreField": "more"}, Response(b"", 204)),
        (CURSOR | {"hasMoreField": "more"}, {"data": ten(10)}),
        (CURSOR, Response(b"", 204)),
        (PAGE | {"hasMoreField": "more"}, {"data": []}),
        (PAGE, Response(b"", 204)),
    ],
)
def test_a_page_that_said_there_is_more_is_believed(sim, api, paging, second):
    first = {"data": ten(0), "next": "10", "more": True}
    api.serve(lambda r: second if start_of(r) else first, pagination=paging, statePersistence=SINCE)
    assert "said there is more" in fails_twice(sim)


def test_an_empty_page_from_another_origin_is_no_end(sim, api, world):
    other = world.transport.add(SampleServer())
    other.before = lambda _: Response({"data": []})
    auth = {"auth": {"type": "bearer", "token": "sample-token"}}

    def answer(request):
        at = start_of(request)
        return {"data": ten(at), "next": f"{other.url}/items?offset={at + 10}" * more(at)}

    paging = {"type": "link", "nextField": "next"}
    api.serve(answer, endpoint=auth, pagination=paging, statePersistence=SINCE)
    assert "keepOrigin: true" in fails_twice(sim)
    api.serve(answer, endpoint=auth, pagination=paging | {"keepOrigin": True})
    sim.run()
    assert sim.ids("t") == ALL and api.requests[-1].headers["Authorization"]


def with_a_hidden_page(sign):
    def answer(request):
        at = start_of(request)
        headers = {"X-Total-Count": "35"} if sign == "total" else {}
        if sign == "link" and at + 10 < 35:
            headers["Link"] = f'<?offset={at + 10}>; rel="next"'
        shown = [it for it in ten(at, range(1, 36)) if not 10 < it["id"] <= 20]
        return Response({"data": shown}, headers=headers)

    return answer


@pytest.mark.parametrize("paging", [OFFSET, PAGE], ids=str)
@pytest.mark.parametrize("sign", ["total", "link"])
def test_a_page_that_access_rules_empty_is_no_end(sim, api, paging, sign):
    api.serve(with_a_hidden_page(sign), pagination=paging, statePersistence=SINCE)
    advice = yaml.safe_load(re.search("(To read on, set|see, add) `(.*?)`", fails_twice(sim))[2])
    paging = advice.get("pagination", paging | advice)
    api.serve(with_a_hidden_page(sign), statePersistence=SINCE, pagination=paging)
    assert not sim.run().warnings
    assert sim.ids("t") == [*range(1, 11), *range(21, 36)]


@pytest.mark.parametrize("paging", [OFFSET, PAGE], ids=str)
def test_a_link_that_every_page_has_is_no_sign(sim, api, paging):
    api.serve(lambda r: {"data": ten(start_of(r)), "next": "/more"}, pagination=paging)
    assert sim.run().written == 25


@pytest.mark.parametrize("paging", [OFFSET, PAGE], ids=str)
@pytest.mark.parametrize("signed", ["each reply", "each second", "some records", "and shifting"])
def test_a_signed_url_repeats_nothing(sim, api, paging, signed):
    ids, serial = list(range(1, 201)), count()

    def answer(request):
        if signed == "and shifting" and len(api.requests) == 9:
            ids.remove(3)
        stamp = len(api.requests) // 3 if signed == "each second" else next(serial)
        some = signed == "some records"
        page = [
            it | {"url": stamp * (not some or it["id"] % 7 == 0)}
            for it in ten(start_of(request), ids)
        ]
        return {"data": page, "total": len(ids)}

    api.serve(answer, pagination=paging | {"totalField": "total"})
    assert not sim.run().warnings
    assert sim.ids("t") == list(range(1, 201))


ROUND_AND_ROUND = {
    "page numbers wrap": (PAGE, lambda r, n: {"data": ten(start_of(r) % 30)}),
    "offsets wrap": (OFFSET, lambda r, n: {"data": ten(start_of(r) % 25, ALL * 2)}),
    "the last page stays": (PAGE, lambda r, n: {"data": ten(min(start_of(r), 20))}),
    "fresh cursors": (CURSOR, lambda r, n: {"data": ten(n % 3 * 10), "next": f"c{n}"}),
}


@pytest.mark.parametrize("how", ROUND_AND_ROUND)
def test_a_list_that_goes_round_fails_unless_that_is_its_end(sim, api, how):
    paging, page = ROUND_AND_ROUND[how]
    api.serve(lambda r: page(r, len(api.requests) - 1), pagination=paging)
    assert "endOn: nothingNew" in sim.failure() and len(api.requests) < 40
    api.requests.clear()
    api.serve(lambda r: page(r, len(api.requests) - 1), pagination=paging | {"endOn": "nothingNew"})
    assert not sim.run().warnings
    assert sim.ids("t") == ALL


def test_a_scroll_is_never_resumed(sim, api):
    def answer(request):
        if "cursor" not in request.query:
            api.pages = iter([ten(0), ten(10), ten(20)])
        page = {"data": next(api.pages, []), "next": "scroll"}
        return Response({}, 500) if len(api.requests) == 2 else page

    api.serve(answer, pagination=CURSOR | {"endOn": "nothingNew"})
    sim.failure()
    sim.run()
    assert sim.ids("t") == ALL


def test_the_status_of_end_on_does_not_hide_a_wrong_path(sim, api):
    paging = PAGE | {"endOn": 404}
    api.serve(Response({}, 404), pagination=paging)
    assert "404" in sim.failure()
    api.serve(
        lambda r: {"data": ten(at)} if (at := start_of(r)) < 25 else Response({}, 404),
        pagination=paging,
    )
    assert sim.run().written == 25


def test_the_status_of_end_on_moves_no_watermark_from_a_first_page(sim, api, world):
    api.serve({"data": []}, pagination=PAGE | {"endOn": 404}, statePersistence=SINCE)
    sim.run()
    before, api.before = sim.state("t")["lastTimestamp"], lambda _: Response({}, 404)
    world.clock.time += 1000
    assert not sim.run().warnings and sim.state("t")["lastTimestamp"] == before


@pytest.mark.parametrize("expired", ["refused", "empty", "the first page"])
def test_runs_that_can_never_finish_say_so(sim, api, world, expired):
    ids, epoch = range(1, 201), [0]

    def answer(request):
        issued, _, at = request.query.get("cursor", f"{epoch[0]}:0").partition(":")
        if int(issued) != epoch[0]:
            if expired != "the first page":
                return Response({}, 410) if expired == "refused" else {"data": []}
            at = 0
        following = f"{epoch[0]}:{int(at) + 10}" if int(at) < 190 else None
        return {"data": ten(int(at), ids), "next": following}

    api.latency = 1
    api.serve(answer, pagination=CURSOR, pipeline={"timeLimit": "8s"})
    assert sim.run().status == "stopped"
    epoch[0] += 1
    assert "Raise or remove `timeLimit`" in sim.failure()
    assert "succeeded" in (sim.run().status for _ in range(5))  # once they no longer expire
    assert sim.ids("t") == list(ids)


@pytest.mark.parametrize("output", ["lake", "db"])
def test_different_records_with_one_key_warn_and_are_not_appended_again(sim, api, output):
    records = [{"id": 1, "line": line} for line in "abc"]
    api.serve({"data": records}, output)
    assert "Add fields to `key`" in sim.run().warnings[0]
    sim.run()
    records.insert(1, {"id": 1, "line": "d"})
    sim.run(), sim.run()
    # A key's last line is always the version that the API lists last, so c follows d.
    delivered = sim.lines("t") if output == "lake" else sim.rows("t")
    assert "".join(it["line"] for it in delivered) == ("abcdc" if output == "lake" else "c")


@pytest.mark.parametrize("paging", [CURSOR, OFFSET, PAGE], ids=str)
def test_items_that_are_no_records_break_neither_paging_nor_watermarks(sim, api, paging):
    items = [*ten(0)[:9], None, 7, {"note": "no key"}, [1], *ten(9), *ten(19)]

    def answer(request):
        at = start_of(request)
        return {"data": items[at : at + 10], "next": str(at + 10) if at < 20 else None}

    remember = {"id": {}, "timestamp": {"field": "at"}}
    api.serve(answer, "db", pagination=paging, statePersistence=remember, deletedField="gone")
    assert sim.run().set_aside == 4
    sim.run(sweep=True)
    assert api.live() == ALL and sim.state("t")["lastID"] == "25"


@pytest.mark.parametrize(("method", "requests"), [("POST", 3), ("GET", 4)])
def test_the_links_of_a_post_list_are_asked_with_the_method_they_take(sim, api, method, requests):
    def answer(request):
        at = int(request.query.get("token", 0))
        if at and request.method != method:
            return Response({"detail": "Method Not Allowed"}, 405)
        assert bool(request.body) == (request.method == "POST")
        return {"data": [{"id": at}], "next": f"/next?token={at + 1}" if at < 2 else None}

    api.serve(answer, body={"kind": "all"}, pagination={"type": "link", "nextField": "next"})
    assert sim.run().requests == requests and sim.ids("t") == [0, 1, 2]
