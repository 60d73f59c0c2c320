"""Replies whose fields look like signs of more and are none, or the other way round."""

import re

import pytest
import yaml

from headwater.demo.server import Response
from headwater.support import moments

from support.pipelines import SINCE

ALL = list(range(1, 26))
ROWS = [{"id": id} for id in ALL]


@pytest.mark.parametrize(
    "envelope",
    [
        {"total": 4599, "currency": "EUR"},
        {"total": {"value": 4599, "currencyCode": "EUR"}},
        {"timezone": "Europe/Berlin", "offset": "+01:00"},
        {"offset": "-5"},
        {"cursor": "for the next poll"},
        {"stats": {"total": 99, "total_count": 99, "count": 99}},
        {"export": {"done": False, "more": True, "next": "/exports/2", "continue": "later"}},
        {"users": {"items": [], "has_more": True, "page_size": 5, "total": 99}},
        {"owner": {"id": 7, "next_page": "/people/8"}},
        {"total_users": 99, "found": True},
    ],
)
def test_these_are_no_signs(sim, api, envelope):
    api.serve({"data": ROWS} | envelope)
    assert sim.run().written == 25


@pytest.mark.parametrize(
    "envelope",
    [
        {"id": "request-7", "total": 99, "offset": 0},
        {"id": "request-7", "total_count": 99},
        {"exceededTransferLimit": True},
        {"more_pages": True},
        {"isDone": False},
        {"num_results": 99},
        {"additional_data": {"next_cursor": "c"}},
        {"additional_data": {"pagination": {"more_items_in_collection": True}}},
        {"extra": {"has_more": False}, "next_cursor": "c"},
        {"pages": {"next": {"starting_after": "c"}, "per_page": 25}},
        {"records": {"totalRecords": 99, "currentPageSize": 25}},
        {"meta": {"results": {"skip": 0, "limit": 25, "total": 99}}},
        {"paginationOutput": {"totalEntries": "99"}},
        {"hydra:view": {"@id": "/", "hydra:first": "/", "hydra:next": "/items?page=2"}},
        {"ia::meta": {"totalCount": 99}},
        {"metadata": {"continue": "c"}},
        {"continue": {"apcontinue": "c", "continue": "-||"}},
        {"moreResult": True},
        {"nextPageExists": True},
        {"list_complete": False},
        {"meta": {"filter_count": 99}},
        {"totalSetSize": "99"},
        {"totalDocs": 99},
        {"estimatedTotalHits": 99},
        {"numberMatched": 99},
        {"found": 99},
    ],
)
def test_these_are(sim, api, envelope):
    api.serve({"data": ROWS} | envelope)
    assert "To read on" in sim.failure()


@pytest.mark.parametrize("name", ["total_transactions", "transactionsCount"])
def test_a_total_can_be_named_after_the_list(sim, api, name):
    api.serve({"transactions": ROWS, name: 99}, dataField="transactions")
    assert f"totalField: {name}" in sim.failure()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"results": [{"hits": ROWS, "nbHits": 99}]}, "results.0.hits"),
        ([{"page": 1, "per_page": 25, "total": 99}, ROWS], "1"),
    ],
)
def test_an_envelope_can_be_in_a_list(sim, api, body, field):
    api.serve(body, dataField=field)
    assert "counts 99 records" in sim.failure()


def test_the_total_of_another_search_in_that_list_is_no_sign(sim, api):
    results = [{"hits": ROWS, "nbHits": 25}, {"hits": [], "nbHits": 99, "page_size": 5}]
    api.serve({"results": results[::-1]}, dataField="results.1.hits")
    assert sim.run().written == 25


FULL_PAGES = {
    "its offset": ("skip", lambda at: {"skip": at, "limit": 10}, {}),
    "its number": ("page", lambda at: {"page": at // 10 + 1, "per_page": 10}, {}),
    "our limit, by offset": ("offset", lambda at: {}, {"limit": 10}),
    "our limit, by number": ("page", lambda at: {}, {"page_size": "10"}),
}


@pytest.mark.parametrize("style", FULL_PAGES)
@pytest.mark.parametrize("size", [9, 10, 25])
def test_a_full_only_page_is_a_sign_if_there_is_a_second(sim, api, style, size):
    param, envelope, query = FULL_PAGES[style]

    def answer(request):
        said = request.query.get(param)
        at = (int(said or 1) - 1) * 10 if param == "page" else int(said or 0)
        return {"data": ROWS[:size][at : at + 10]} | envelope(at)

    api.serve(answer, query=query)
    if size > 10:
        advice = re.search("To read on, set `(.*?)`", sim.failure())[1]
        api.serve(answer, query=query, **yaml.safe_load(advice))
    run = sim.run()
    assert sim.ids("t") == ALL[:size] and not run.warnings
    assert size > 9 or run.requests == 1


def test_a_link_header_may_lack_its_brackets(sim, api):
    first = Response({"data": ROWS[:20]}, headers={"Link": "?at=0; rel=first, ?at=20; rel=next"})
    api.serve(lambda r: {"data": ROWS[20:]} if r.query else first)
    assert sim.run().written == 25


def test_a_last_record_with_no_cursor_is_no_end(sim, api):
    paging = {"type": "cursor", "param": "after", "nextField": "data.-1.ID"}
    api.serve({"data": ROWS}, pagination=paging)
    assert "the last record's cursor" in sim.failure()


@pytest.mark.parametrize("paging", [None, {"type": "cursor", "param": "cursor", "nextField": "c"}])
def test_a_plain_cursor_is_a_sign_if_it_brings_other_records(sim, api, paging):
    def answer(request):
        at = int(request.query.get("cursor", 0))
        return {"data": ROWS[at : at + 10]} | ({"cursor": str(at + 10)} if at < 20 else {})

    api.serve(answer, pagination=paging)
    advice = re.search("To read on, set `(.*?)`", sim.failure())[1]
    api.serve(answer, **yaml.safe_load(advice))
    sim.run()
    assert sim.ids("t") == ALL


@pytest.mark.parametrize("second", [{"data": []}, Response({}, 400), Response({}, 500)])
def test_a_plain_cursor_that_leads_nowhere_is_none(sim, api, second):
    api.serve(lambda r: second if r.query else {"data": ROWS, "bookmark": "b"})
    assert sim.run().written == 25


def look_up(sim, api, answer, path="/more/{id}", rows=ROWS[:1]):
    lookup = {"type": "lookup", "endpoint": "api", "path": path, "into": "more"}
    api.serve(
        lambda r: {"data": rows} if r.path == "/items" else answer, pipeline={"filters": [lookup]}
    )


@pytest.mark.parametrize(
    "answer",
    [
        {"data": ROWS, "included": ROWS[:2], "links": {"next": "/more/1?page=2"}},
        {"ids": ALL, "next_cursor": "c"},
        {"id": 1, "comments": ROWS, "has_more": True},
    ],
)
def test_a_lookup_knows_a_first_page_in_other_shapes(sim, api, answer):
    look_up(sim, api, answer)
    assert "only the first page" in sim.failure()


@pytest.mark.parametrize(
    "answer",
    [
        {"id": 1, "pages": ROWS, "next": "/chapters/2", "total": 99},
        {"name": "Ada", "tags": ["a"], "total": 99, "next": "tuesday", "done": False},
        {"data": ROWS[:2], "included": ROWS, "total": 2},
    ],
)
def test_a_lookup_takes_a_things_own_fields_for_no_signs(sim, api, answer):
    look_up(sim, api, answer)
    assert sim.run().written == 1


def test_a_lookups_value_stays_between_its_quotes(sim, api):
    look_up(sim, api, {}, "/People('{name}')", [{"id": 1, "name": "O'Brien"}])
    sim.run()
    assert api.requests[-1].path == "/People('O%27%27Brien')"


def test_windows_that_all_get_the_status_of_end_on_move_and_mark_nothing(sim, api, world):
    timestamp = {"queryParam": "from", "untilParam": "to", "window": "30d", "initial": "2026-01-01"}
    paging = {"type": "cursor", "param": "cursor", "nextField": "next", "endOn": 404}
    settings = {"pagination": paging, "statePersistence": {"timestamp": timestamp}}
    found = {"data": ROWS[:5]}
    api.serve(
        lambda r: found if "01-01" in r.query["from"] else Response({}, 404), "db", **settings
    )
    assert not sim.run().warnings
    before = sim.state("t")["lastTimestamp"]
    world.clock.time += 5000
    api.serve(Response({}, 404), "db", **settings)
    assert "check the `path`" in sim.run(sweep=True).warnings[0]
    assert api.live() == ALL[:5] and sim.state("t")["lastTimestamp"] == before is not None


def test_a_reply_from_a_cache_loses_nothing_that_came_since(sim, api, world):
    added = world.clock.time - 1800

    def answer(request):
        if "since" not in request.query:
            return Response({"data": ROWS[:24]}, headers={"Age": "3600"})
        return {"data": ROWS[24:] * (moments.parse(request.query["since"]).timestamp() <= added)}

    api.serve(answer, statePersistence=SINCE)
    sim.run(), sim.run()
    assert sim.ids("t") == ALL


def test_a_link_to_a_bare_page_number_gets_the_query_back(sim, api):
    def answer(request):
        rows = ROWS if request.query.get("status") == "any & all" else ROWS[::2]
        page = int(request.query.get("page", 1))
        more = {"next": f"/items?page={page + 1}"} if page * 10 < len(rows) else {}
        return {"data": rows[page * 10 - 10 : page * 10]} | more

    paging = {"type": "link", "nextField": "next"}
    api.serve(answer, query={"status": "any & all"}, pagination=paging)
    sim.run()
    assert sim.ids("t") == ALL


@pytest.mark.parametrize(
    ("link", "query"),
    [
        ("/items?page_info=c&limit=5", {"page_info": "c", "limit": "5"}),
        ("/items?page=2&search_id=7", {"page": "2", "search_id": "7"}),
        ("/results/7?page=2", {"page": "2"}),
        ("/items?page=2&status=open", {"page": "2", "status": "open"}),
    ],
)
def test_any_other_link_is_followed_as_it_is(sim, api, link, query):
    replies = iter([{"data": ROWS[:5], "next": link}, {"data": ROWS[5:]}])
    paging = {"type": "link", "nextField": "next"}
    api.serve(lambda _: next(replies), query={"status": "any"}, pagination=paging)
    sim.run()
    assert api.requests[1].query == query
