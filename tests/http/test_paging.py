"""Each kind of paging reads every record once, or says that it could not."""

from itertools import count
from random import Random

import pytest

from headwater.demo.server import Response
from headwater.support import moments

from support.pipelines import AFTER_ID, PAGING, SINCE, orders, shop_endpoint

UNCOUNTED = {
    "offset": {"type": "offset", "param": "offset"},
    "page": {"type": "page", "param": "page", "firstPage": 1},
}


def upto(last):
    return list(range(1, last + 1))


def at_request(shop, number, act):
    shop.before = lambda _: (act(), None)[1] if len(shop.requests) == number else None


@pytest.mark.parametrize("paging", [*PAGING.values(), *UNCOUNTED.values()], ids=str)
@pytest.mark.parametrize("cap", [1, 2, 7])
def test_every_record_arrives_once_though_pages_are_capped(sim, shop, paging, cap):
    shop.fill(21)
    shop.max_limit = cap
    sim.configure(
        shop_endpoint(shop), orders=orders(paging=paging | {"limitParam": "limit", "limit": 50})
    )
    assert not sim.run().warnings
    shop.add(22)
    sim.run()
    assert sim.ids("orders") == upto(22)


def test_paging_parameters_go_in_the_body_if_they_stand_there(sim, shop):
    shop.fill(150)
    sim.configure(shop_endpoint(shop), orders=orders({}, body={"cursor": None}))
    assert sim.run().written == 150
    assert shop.requests[1].json["cursor"] and not shop.requests[1].query


def test_without_pagination_a_link_header_is_still_followed(sim, shop):
    shop.fill(150)
    sim.configure(shop_endpoint(shop), orders=orders(pagination=None))
    assert sim.run().written == 150


def test_the_last_records_id_can_be_the_cursor(sim, shop):
    shop.fill(250)
    paging = {"type": "cursor", "param": "after_id", "nextField": "data.-1.id"}
    sim.configure(
        shop_endpoint(shop), orders=orders({}, paging | {"hasMoreField": "meta.has_more"})
    )
    assert (sim.run().requests, sim.ids("orders")) == (3, upto(250))


def test_a_misspelt_next_field_is_not_taken_for_the_last_page(sim, shop):
    shop.fill(150)
    sim.configure(
        shop_endpoint(shop), orders=orders(paging=PAGING["cursor"] | {"nextField": "meta.nxt"})
    )
    assert "{type: cursor, param: cursor, nextField: meta.next" in sim.failure()


@pytest.mark.parametrize(
    ("paging", "page"),
    [
        ("cursor", lambda n: {"data": [{"id": n}], "meta": {"next": "ABC"[n % 3]}}),
        ("cursor", lambda n: {"data": [{"id": 1}], "meta": {"next": str(n)}}),
        ("cursor", lambda n: {"data": [], "meta": {"next": str(n)}}),
        ("offset", lambda n: {"data": [{"id": 1}, {"id": 2}], "meta": {"total": 9}}),
        ("page", lambda n: {"data": [{"id": 1}, {"id": 2}], "meta": {"total": 9}}),
    ],
    ids=["a circle", "equal pages", "empty pages", "offset ignored", "page ignored"],
)
def test_paging_that_makes_no_progress_fails(sim, shop, paging, page):
    numbers = count()
    shop.before = lambda _: Response(page(next(numbers)))
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert "makes no progress" in sim.failure()
    assert not sim.state("orders").get("lastTimestamp")


@pytest.mark.parametrize("paging", [PAGING["offset"], PAGING["page"], *UNCOUNTED.values()], ids=str)
@pytest.mark.parametrize("change", ["edit", "delete", "swap", "purge"])
@pytest.mark.parametrize("moment", [2, 3, 4, 5])
def test_a_list_that_shifts_between_pages_is_read_whole_in_that_run(
    sim, shop, paging, change, moment
):
    shop.fill(90)
    shop.max_limit = 10
    acts = {
        "edit": lambda: shop.edit(3),
        "delete": lambda: shop.delete(3),
        "swap": lambda: (shop.delete(3), shop.add()),
        "purge": lambda: [shop.delete(id) for id in upto(16)],
    }
    at_request(shop, moment, acts[change])
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert not sim.run().warnings
    assert set(sim.ids("orders")) >= set(shop.orders)
    assert len({str(line) for line in sim.lines("orders")}) == len(sim.lines("orders"))


def test_an_order_that_never_settles_keeps_the_old_watermarks(sim, shop):
    rng = Random(1)

    def shuffled(request):
        rows = rng.sample([{"id": id} for id in upto(50)], 50)
        return Response({"data": rows[int(request.query["offset"]) :][:10], "meta": {"total": 50}})

    shop.before = shuffled
    sim.configure(shop_endpoint(shop), orders=orders(SINCE | AFTER_ID, "offset"))
    assert "watermarks stay where they were" in sim.run().warnings[0]
    assert sim.state("orders")["lastTimestamp"] is sim.state("orders")["lastID"] is None


def test_an_api_that_stops_short_of_its_total_fails(sim, shop):
    shop.fill(300)
    capped = Response({"data": [], "meta": {"total": 300}})
    shop.before = lambda request: capped if int(request.query["page"]) > 2 else None
    sim.configure(shop_endpoint(shop), orders=orders(paging="page"))
    assert "after 200 records, but meta.total counts 300" in sim.failure()
    assert sim.state("orders")["lastTimestamp"] is None


@pytest.mark.parametrize("quirk", ["rounds offsets", "stamps each reply"])
def test_a_quirky_but_steady_list_is_read_whole(sim, shop, quirk):
    def page(request):
        start = int(request.query["offset"])
        start -= start % 10 * (quirk == "rounds offsets")
        stamp = len(shop.requests) * (quirk == "stamps each reply")
        return Response(
            {"data": [{"id": id, "seen": stamp} for id in upto(40)[start : start + 10]]}
        )

    shop.before = page
    sim.configure(shop_endpoint(shop), orders=orders(paging=UNCOUNTED["offset"], output="db"))
    assert not sim.run().warnings
    assert sorted(row["id"] for row in sim.rows("orders")) == upto(40)


@pytest.mark.parametrize("paging", ["cursor", "link header"])
@pytest.mark.parametrize("then", ["it is taken", "it is refused", "it gives nothing"])
def test_a_failed_run_leaves_a_resume_point(sim, shop, world, paging, then):
    shop.fill(450)
    sim.configure(shop_endpoint(shop), orders=orders(SINCE | AFTER_ID, paging))
    shop.before = lambda _: Response({}, 403) if len(shop.requests) == 4 else None
    assert "403" in sim.failure()
    state, first_start = sim.state("orders"), world.clock.time
    assert state["lastTimestamp"] is state["lastID"] is None
    world.clock.time += 1000
    shop.cursor_epoch += then == "it is refused"
    if then == "it gives nothing":
        shop.before = lambda _: Response({"data": []}) if len(shop.requests) == 5 else None
    assert sim.run().requests == (2 if then == "it is taken" else 6) + 2  # two look for old records
    assert sim.ids("orders") == upto(450)
    assert sim.state("orders")["lastID"] == "450"
    saved = moments.parse(sim.state("orders")["lastTimestamp"]).timestamp()
    assert saved == first_start + 1000 * (then != "it is taken")


def test_time_limited_runs_add_up_to_one_poll(sim, shop):
    shop.fill(1000)
    shop.latency = 1
    sim.configure(shop_endpoint(shop), orders=orders() | {"timeLimit": "3s"})
    statuses = []
    while not sim.state("orders").get("lastTimestamp"):
        statuses.append(sim.run().status)
        assert len(statuses) < 12
    assert statuses[:2] == ["stopped", "stopped"]
    assert sim.ids("orders") == upto(1000)


@pytest.mark.parametrize("paging", ["cursor", "offset", "page"])
def test_an_ignored_parameter_is_noticed_though_each_reply_differs(sim, shop, paging):
    def page(_):
        number = len(shop.requests)
        rows = [{"id": id, "signed_url": number} for id in upto(3)]
        return Response(
            {"data": rows, "meta": {"next": str(number), "total": 50}}, 200 + 200 * (number > 50)
        )

    shop.before = page
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert "makes no progress" in sim.failure()


def test_an_ignored_parameter_does_not_multiply_a_lone_record(sim, shop):
    shop.before = lambda _: Response({"data": [{"event": "ping"}]})
    sim.configure(shop_endpoint(shop), orders=orders(paging=UNCOUNTED["page"], key=[]))
    assert "makes no progress" in sim.failure()
    assert len(sim.lines("orders")) == 1


def test_many_versions_of_one_record_are_progress(sim, shop):
    def page(request):
        number = int(request.query.get("cursor", 0)) + 1
        rows = [{"id": 1, "version": 2 * number + n} for n in (0, 1)]
        return Response({"data": rows, "meta": {"next": str(number) if number < 9 else None}})

    shop.before = page
    sim.configure(shop_endpoint(shop), orders=orders())
    assert sim.run().written == 18


@pytest.mark.parametrize("empty", [{1}, {2}, {2, 3}])
def test_an_empty_page_that_says_there_is_more_is_read_past(sim, shop, empty):
    def page(request):
        number = int(request.query["page"])
        rows = [] if number in {0, *empty} else [{"id": number}]
        return Response({"data": rows, "more": number < 4}, 200 + 200 * (len(shop.requests) > 50))

    shop.before = page
    paging = UNCOUNTED["page"] | {"hasMoreField": "more"}
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert not sim.run().warnings
    assert sim.ids("orders") == sorted(set(upto(4)) - empty)


def test_a_whole_page_of_new_records_at_the_head_is_not_taken_for_no_progress(sim, shop):
    def page(request):
        newest_first = upto(20 if len(shop.requests) == 1 else 25)[::-1]
        start = (int(request.query["page"]) - 1) * 5
        return Response({"data": [{"id": id} for id in newest_first[start : start + 5]]})

    shop.before = page
    sim.configure(shop_endpoint(shop), orders=orders(paging=UNCOUNTED["page"]))
    assert not sim.run().warnings
    assert sim.ids("orders") == upto(25)


@pytest.mark.parametrize("key", ["event.id", "absent"])
def test_an_unstable_order_is_noticed_whatever_the_key(sim, shop, key):
    rng = Random(1)

    def shuffled(request):
        rows = rng.sample([{"event": {"id": id}} for id in upto(50)], 50)
        return Response({"data": rows[(int(request.query["page"]) - 1) * 10 :][:10]})

    shop.before = shuffled
    sim.configure(shop_endpoint(shop), orders=orders(paging=UNCOUNTED["page"], key=key))
    assert "in each of 3 readings" in sim.run().warnings[0]
    assert sim.state("orders")["lastTimestamp"] is None


def test_a_404_past_the_last_page_says_what_to_set(sim, shop):
    shop.fill(150)
    pages = {"1": upto(100), "2": upto(150)[100:]}

    def page(request):
        ids = pages.get(request.query["page"])
        return Response({"data": [{"id": id} for id in ids]}) if ids else Response({}, 404)

    shop.before = page
    sim.configure(shop_endpoint(shop), orders=orders(paging=UNCOUNTED["page"]))
    assert "add `endOn: 404`" in sim.failure()


@pytest.mark.parametrize(
    ("sign", "said"),
    [
        ({"next": "/api/orders?page=2"}, "`pagination: {type: link, nextField: next}`"),
        ({"has_more": True, "next_cursor": "c2"}, "nextField: next_cursor"),
        ({"pageInfo": {"hasNextPage": True}}, "pageInfo.hasNextPage is true"),
    ],
)
def test_without_pagination_a_first_page_is_not_taken_for_all(sim, shop, sign, said):
    shop.before = lambda _: Response({"data": [{"id": 1}]} | sign)
    sim.configure(shop_endpoint(shop), orders=orders(pagination=None))
    assert said in sim.failure()
    assert not sim.state("orders").get("lastTimestamp")


def test_a_token_for_the_next_poll_is_no_next_page(sim, shop):
    shop.before = lambda _: Response({"data": [{"id": 1}], "nextSyncToken": "s1"})
    paging = PAGING["cursor"] | {"nextField": "nextPageToken"}
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert sim.run().written == 1


@pytest.mark.parametrize("paging", PAGING)
def test_no_content_is_an_empty_page(sim, shop, paging):
    shop.before = lambda _: Response(b"", 204)
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert sim.run().status == "succeeded"


@pytest.mark.parametrize("paging", ["offset", "page"])
def test_a_total_that_counts_only_its_page_does_not_end_the_list(sim, shop, paging):
    def page(request):
        start = int(request.query.get("offset") or (int(request.query.get("page", 1)) - 1) * 10)
        rows = [{"id": id} for id in upto(25)[start : start + 10]]
        return Response({"data": rows, "meta": {"total": len(rows)}})

    shop.before = page
    sim.configure(shop_endpoint(shop), orders=orders(paging=paging))
    assert not sim.run().warnings
    assert sim.ids("orders") == upto(25)


def test_an_only_page_is_enough_where_the_next_is_a_404(sim, shop):
    shop.fill(3)
    shop.before = lambda request: Response({}, 404) if request.query["page"] != "1" else None
    sim.configure(shop_endpoint(shop), orders=orders(paging="page"))
    assert sim.run().written == 3
