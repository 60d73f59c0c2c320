"""An API that ignores the paging parameter is noticed, although no two of its replies are equal."""

from functools import partial
from random import Random

import pytest

PAGINGS = {
    "cursor": {"type": "cursor", "param": "at", "nextField": "next"},
    "link": {"type": "link", "nextField": "link"},
    "offset": {"type": "offset", "param": "offset"},
    "page": {"type": "page", "param": "page", "firstPage": 0},
}
VERSIONS = {"listsVersions": True}
each_paging = pytest.mark.parametrize("paging", PAGINGS)


def reply(api, paging, records, following, *, signed=False):
    records = [it | {"url": f"{len(api.requests)}/{it}"} if signed else it for it in records]
    onward = {"cursor": {"next": f"t{following}"}, "link": {"link": f"?at=t{following}"}}
    return {"data": records} | (onward.get(paging, {}) if following else {})


def ignoring(api, paging, length, *, signed=False):
    random, records = Random(1), [{"id": id} for id in range(length)]
    return lambda _: reply(
        api, paging, random.sample(records, 20), len(api.requests), signed=signed
    )


def start_of(request):
    query = request.query
    return (
        int(query.get("at", "t0")[1:])
        + int(query.get("offset", 0))
        + 20 * int(query.get("page", 0))
    )


def heeding(api, paging, records, *, signed=False, arrange=list):
    def answer(request):
        at = start_of(request)
        following = records[at + 20 :] and at + 20
        return reply(api, paging, arrange(records[at : at + 20]), following, signed=signed)

    return answer


@each_paging
@pytest.mark.parametrize("length", [20, 200])
@pytest.mark.parametrize(
    ("settings", "signed"),
    [({}, False), ({}, True), ({"key": []}, False), (VERSIONS, False), (VERSIONS, True)],
    ids=str,
)
def test_shuffled_replies_soon_fail_the_run(sim, api, paging, length, settings, signed):
    api.serve(ignoring(api, paging, length, signed=signed), pagination=PAGINGS[paging], **settings)
    assert "probably ignores" in sim.failure()
    assert len(api.requests) < (45 if paging in ("cursor", "link") else 250)


@each_paging
def test_signed_versions_in_one_order_fail_the_run(sim, api, paging):
    records = [{"id": id} for id in range(20)]
    api.serve(
        lambda _: reply(api, paging, records, len(api.requests), signed=True),
        pagination=PAGINGS[paging],
        **VERSIONS,
    )
    assert "makes no progress" in sim.failure() and len(api.requests) < 45


@each_paging
@pytest.mark.parametrize("shuffled", [False, True])
def test_signed_records_with_no_key_fail_the_run(sim, api, paging, shuffled):
    order = partial(Random(6).sample, k=20) if shuffled else list
    records = [{"name": f"n{at}", "kind": "a"} for at in range(20)]
    api.serve(
        lambda _: reply(api, paging, order(records), len(api.requests), signed=True),
        pagination=PAGINGS[paging],
        key=[],
    )
    assert "makes no progress" in sim.failure() and len(api.requests) < 250


@each_paging
def test_readings_of_the_same_sensors_with_no_key_are_progress(sim, api, paging):
    records = [{"sensor": at % 20, "minute": at // 20} for at in range(800)]
    api.serve(heeding(api, paging, records), pagination=PAGINGS[paging], key=[])
    run = sim.run()
    assert (run.written, run.warnings) == (800, [])


@pytest.mark.parametrize("settings", [{"key": []}, VERSIONS], ids=str)
def test_a_server_that_keeps_the_place_is_asked_only_for_its_first_page_again(sim, api, settings):
    days = iter(range(1, 30))

    def answer(request):
        day = next(days, None) if "at" in request.query else 0
        records = [] if day is None else [{"id": hour, "day": day} for hour in range(24)]
        return reply(api, "cursor", records, records and len(api.requests))

    api.serve(answer, pagination=PAGINGS["cursor"], **settings)
    assert sim.run().written == 720


def test_a_server_that_starts_again_for_its_first_page_fails_and_repeats_nothing(sim, api):
    def answer(request):
        api.day = api.day + 1 if "at" in request.query else 0
        records = [{"hour": hour, "day": api.day} for hour in range(24) if api.day < 30]
        return reply(api, "cursor", records, records and len(api.requests))

    api.serve(answer, pagination=PAGINGS["cursor"], key=[])
    assert "probably ignores" in sim.failure()
    assert len({(it["day"], it["hour"]) for it in sim.lines("t")}) == len(sim.lines("t"))


def test_a_scroll_is_judged_without_a_second_request(sim, api):
    answer = ignoring(api, "cursor", 20)
    paging = PAGINGS["cursor"] | {"nextField": "scroll"}
    api.serve(lambda r: answer(r) | {"scroll": str(len(api.requests))}, pagination=paging)
    assert "probably ignores" in sim.failure()
    assert len({it.query.get("at") for it in api.requests}) == len(api.requests)


@pytest.mark.parametrize("paging", ["cursor", "offset", "page"])
@pytest.mark.parametrize("more", [{"total": 90}, {"more": True}], ids=str)
def test_nothing_new_is_no_end_while_the_api_says_there_is_more(sim, api, paging, more):
    answer = ignoring(api, paging, 20)
    ending = {"endOn": "nothingNew"} | ({"hasMoreField": "more"} if "more" in more else {})
    api.serve(lambda r: answer(r) | more, pagination=PAGINGS[paging] | ending)
    assert "probably ignores" in sim.failure()


@each_paging
@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("order", ["in turn", "at random"])
def test_many_versions_of_a_few_keys_are_progress(sim, api, paging, signed, order):
    random = Random(2)
    ids = [at % 4 if order == "in turn" else random.randrange(4) for at in range(800)]
    records = [{"id": id, "version": at} for at, id in enumerate(ids)]
    api.serve(heeding(api, paging, records, signed=signed), pagination=PAGINGS[paging], **VERSIONS)
    assert not sim.run().warnings
    assert {it["version"] for it in sim.lines("t")} == set(range(800))


def test_versions_may_come_in_any_order_within_a_page(sim, api):
    random, records = Random(3), [{"id": at % 4, "version": at} for at in range(800)]
    answer = heeding(api, "cursor", records, signed=True, arrange=lambda it: random.sample(it, 20))
    api.serve(answer, pagination=PAGINGS["cursor"], **VERSIONS)
    assert sim.run().written == 800 and len(api.requests) <= 44


def test_records_with_no_key_may_be_much_alike(sim, api):
    random = Random(4)
    records = [{"status": random.randrange(5)} for _ in range(800)]
    api.serve(heeding(api, "cursor", records), pagination=PAGINGS["cursor"], key=[])
    assert sim.run().written == 800


@each_paging
def test_a_list_in_a_random_order_that_ends_is_only_in_doubt(sim, api, paging):
    random, records = Random(5), [{"id": id} for id in range(400)]
    answer = heeding(api, paging, records, arrange=lambda it: random.sample(records, len(it)))
    api.serve(answer, "db", pagination=PAGINGS[paging])
    assert "stable" in sim.run().warnings[0]


def test_inserts_that_push_most_of_each_page_onto_the_next_are_no_shuffle(sim, api):
    records = [{"id": id} for id in range(200)]

    def answer(request):
        records[:0] = [{"id": len(records) + n} for n in range(15)]
        return heeding(api, "link", records)(request)

    api.serve(answer, "db", pagination=PAGINGS["link"])
    sim.run()
    assert api.live()[:200] == list(range(200))
