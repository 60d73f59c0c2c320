"""Offsets, page numbers and totals that mean something else than the config says."""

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
