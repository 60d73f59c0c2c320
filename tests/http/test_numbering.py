"""Offsets, page numbers and totals that do not mean what they seem to."""

from random import Random

import pytest

from support.pipelines import SINCE

PAGE = {"type": "page", "param": "page"}


def in_pages(size, param, first):
    def answer(request):
        at = (int(request.query[param]) - first) * 10
        return {"data": [{"id": id} for id in range(at, at + 10) if 0 <= id < size]}

    return answer


def test_an_empty_page_0_is_no_empty_list(sim, api):
    api.serve(in_pages(25, "page", 1), pagination=PAGE | {"firstPage": 0}, statePersistence=SINCE)
    assert "`firstPage: 1`" in sim.failure() and not sim.state("t").get("lastTimestamp")


def test_a_list_from_page_0_may_be_empty_and_its_quiet_poll_is_one_request(sim, api):
    api.serve(in_pages(0, "page", 0), pagination=PAGE | {"firstPage": 0}, statePersistence=SINCE)
    assert sim.run().written == 0
    assert sim.run().requests == 1


@pytest.mark.parametrize("size", [25, 95, 400])
def test_an_offset_that_counts_pages_fails(sim, api, size):
    answer = in_pages(size, "offset", 0)
    api.serve(answer, pagination={"type": "offset", "param": "offset"})
    assert "`type: page`" in sim.failure()
    api.serve(answer, pagination=PAGE | {"param": "offset", "firstPage": 0})
    sim.run()
    assert set(sim.ids("t")) == set(range(size))


TOTALS = {
    "capped": lambda at: 100,
    "capped where pages overlap": lambda at: 91,
    "of those so far": lambda at: min(at + 10, 250),
    "of those to come": lambda at: 250 - at,
}


@pytest.mark.parametrize("total", TOTALS)
@pytest.mark.parametrize("paging", [PAGE | {"firstPage": 0}, {"type": "offset", "param": "offset"}])
def test_a_total_that_is_too_low_does_not_end_the_list(sim, api, paging, total):
    def answer(request):
        at = int(request.query.get("offset") or int(request.query.get("page", 0)) * 10)
        rows = [{"id": id} for id in range(at, min(at + 10, 250))]
        return {"data": rows, "total": TOTALS[total](at)}

    api.serve(answer, pagination=paging | {"totalField": "total"}, statePersistence=SINCE)
    sim.run()
    assert sim.ids("t") == list(range(250))


@pytest.mark.parametrize("instead", [0, 9])
def test_a_page_past_the_total_may_be_another_again(sim, api, instead):
    def answer(request):
        at = 10 * (page if (page := int(request.query["page"])) < 10 else instead)
        return {"data": [{"id": id} for id in range(at, at + 10)], "total": 100}

    api.serve(answer, pagination=PAGE | {"firstPage": 0, "totalField": "total"})
    assert not sim.run().warnings and sim.ids("t") == list(range(100))


OFFSET = {"type": "offset", "param": "offset"}
FROM_0 = PAGE | {"firstPage": 0}


def start_of(request):
    return int(request.query.get("offset") or int(request.query.get("page", 0)) * 10)


def rows(ids):
    return [{"id": id} for id in ids]


@pytest.mark.parametrize("size", [25, 40, 47])
def test_an_offset_past_the_end_may_bring_the_last_records_again(sim, api, size):
    def answer(request):
        return {"data": rows(range(size))[min(start_of(request), size - 10) :][:10]}

    api.serve(answer, pagination=OFFSET)
    assert "add `endOn: nothingNew`" in sim.failure()
    api.serve(answer, pagination=OFFSET | {"endOn": "nothingNew"})
    run = sim.run()
    assert set(sim.ids("t")) == set(range(size)) and not run.warnings and run.requests < 60


def test_an_api_that_ignores_the_offset_and_shuffles_is_not_read_for_ever(sim, api):
    rng = Random(1)
    api.serve(lambda _: {"data": rows(rng.sample(range(500), 10))}, pagination=OFFSET)
    assert "no progress" in sim.failure()


@pytest.mark.parametrize("total", [{}, {"totalField": "total"}], ids=str)
@pytest.mark.parametrize("paging", [OFFSET, FROM_0], ids=str)
@pytest.mark.parametrize("tied", [range(19, 21), range(15, 45), range(60)], ids=str)
def test_ties_that_each_page_breaks_its_own_way_lose_nothing_unseen(sim, api, tied, paging, total):
    """The same request always gets the same reply, as from a database's sort with a limit."""

    def answer(request):
        ids, at = list(range(60)), start_of(request)
        turn = (at // 10) * 7 % len(tied)
        ids[tied.start : tied.stop] = [*tied[turn:], *tied[:turn]]
        return {"data": rows(ids[at : at + 10])} | ({"total": 60} if total else {})

    api.serve(answer, pagination=paging | total, statePersistence=SINCE)
    warnings = str(sim.run().warnings)
    holds_back = "may have been missed" in warnings and not sim.state("t")["lastTimestamp"]
    assert holds_back or set(sim.ids("t")) == set(range(60))


REPEATS = {
    "pinned to each page": lambda at: [0, *range(60)[at : at + 10]] if at < 60 else [],
    "pinned, and in its place": lambda at: [33, *range(60)][at : at + 10],
    "once for each match": lambda at: sorted([*range(60), 2, 8, 30])[at : at + 10],
}


@pytest.mark.parametrize("how", REPEATS)
def test_an_api_may_list_a_record_twice_on_purpose(sim, api, how):
    api.serve(lambda r: {"data": rows(REPEATS[how](start_of(r)))}, "db", pagination=FROM_0)
    assert not sim.run().warnings and api.live() == list(range(60))


BY_LINK = {"type": "link", "nextField": "next"}
BY_CURSOR = {"type": "cursor", "param": "offset", "nextField": "offset"}


def linked(ids, at):
    more = {"next": f"?offset={at + 10}", "offset": at + 10} if at + 10 < len(ids) else {}
    return {"data": rows(ids[at : at + 10])} | more


@pytest.mark.parametrize("paging", [BY_LINK, BY_CURSOR], ids=str)
@pytest.mark.parametrize("tied", [range(19, 21), range(15, 45)], ids=str)
def test_ties_are_noticed_behind_a_token_that_is_an_offset(sim, api, tied, paging):
    def answer(request):
        ids, at = list(range(60)), start_of(request)
        turn = (at // 10) * 7 % len(tied)
        ids[tied.start : tied.stop] = [*tied[turn:], *tied[:turn]]
        return linked(ids, at)

    api.serve(answer, pagination=paging, statePersistence=SINCE)
    assert "no stable order" in sim.run().warnings[0] and not sim.state("t")["lastTimestamp"]


@pytest.mark.parametrize("moment", range(2, 7))
def test_new_records_that_push_a_linked_list_on_are_no_ties(sim, api, moment):
    def answer(request):
        new = [101, 100] if len(api.requests) >= moment else []
        return linked([] if "since" in request.query else [*new, *range(60)], start_of(request))

    api.serve(answer, pagination=BY_LINK, statePersistence=SINCE)
    assert not sim.run().warnings and sim.ids("t") == list(range(60))


@pytest.mark.parametrize("remember", [SINCE, {}], ids=str)
@pytest.mark.parametrize("moment", range(2, 7))
def test_a_delete_behind_a_link_gets_no_live_row_marked(sim, api, remember, moment):
    ids = list(range(60))
    api.serve(
        lambda r: linked([] if "since" in r.query else ids, start_of(r)),
        "db",
        pagination=BY_LINK,
        statePersistence=remember,
        deletions="mark",
    )
    sim.run()
    api.requests.clear()
    api.before = lambda _: ids.remove(0) if len(api.requests) == moment else None
    sim.run(sweep=True)
    assert api.live() == list(range(60))
