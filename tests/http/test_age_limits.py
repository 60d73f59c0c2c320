"""APIs that list only their recent records unless they are sent a time."""

import pytest

from headwater.demo.server import Response
from headwater.sources.http import age_limit, digests
from headwater.support import moments

from support.pipelines import SINCE

DAY, SIZE = 86400, 7
PAGING = {
    "none": None,
    "cursor": {"type": "cursor", "param": "offset", "nextField": "next"},
    "offset": {"type": "offset", "param": "offset"},
    "page": {"type": "page", "param": "page", "firstPage": 1},
}
ALL = list(range(37))  # each is 2 days older than the next, so 15 are recent


class Events:
    def __init__(self, clock, paging="cursor", *, days=30, newest_first=True, total=False):
        self._clock, self._days, self._total = clock, days, total
        self._size, self._step = 999 if paging == "none" else SIZE, -1 if newest_first else 1
        self.times = {id: self._ago((len(ALL) - id) * 2 - 1) for id in ALL}
        self.shows_times = True

    def __call__(self, request):
        query = request.query
        since = query.get("since", self._ago(self._days))
        ids = [id for id, at in self.times.items() if at > since][:: self._step]
        at = int(query.get("offset", 0)) + (max(int(query.get("page", 1)), 1) - 1) * self._size
        page = [
            {"id": id} | ({"at": self.times[id]} if self.shows_times else {})
            for id in ids[at : at + self._size]
        ]
        body = {"data": page} | ({"total": len(ids)} if self._total else {})
        return body | ({"next": str(at + SIZE)} if at + self._size < len(ids) else {})

    def _ago(self, days):
        return moments.rfc3339(moments.at(self._clock.time - days * DAY))


def serve(api, events, output="db", paging="cursor", **more):
    api.serve(events, output, pagination=PAGING[paging], statePersistence=SINCE, **more)


def signed(api, events):
    def answer(request):
        body = events(request)
        return body | {"data": [it | {"url": f"s{len(api.requests)}"} for it in body["data"]]}

    return answer


def early_requests(api):
    return sum(it.query.get("since", "").startswith("1970") for it in api.requests)


def load_only_recent(sim, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(age_limit, "sends_no_start", lambda _: False)
        sim.run()


@pytest.mark.parametrize("total", [True, False], ids=["total", "no total"])
@pytest.mark.parametrize("newest_first", [True, False], ids=["newest first", "oldest first"])
@pytest.mark.parametrize("paging", PAGING)
@pytest.mark.parametrize("output", ["db", "lake", "lake with no key"])
def test_a_first_load_has_each_old_record_once(
    sim, api, world, output, paging, newest_first, total
):
    events = Events(world.clock, paging, newest_first=newest_first, total=total)
    serve(api, events, output.split()[0], paging, **{"key": None} if "no key" in output else {})
    run = sim.run()
    assert (api.live() if output == "db" else sorted(sim.ids("t"))) == ALL
    assert (run.read, run.written, run.warnings) == (37, 37, [])
    assert "since" not in api.requests[0].query
    assert "no key" in output or not sim.load().verify("t")


def test_a_list_that_has_only_old_records_is_not_taken_for_empty(sim, api, world):
    serve(api, Events(world.clock, days=0.5))
    sim.run()
    assert api.live() == ALL


@pytest.mark.parametrize("shows_times", [True, False])
@pytest.mark.parametrize("paging", ["none", "cursor"])
def test_verify_names_the_old_records_that_a_table_lacks(
    sim, api, world, monkeypatch, paging, shows_times
):
    serve(api, events := Events(world.clock, paging), paging=paging)
    events.shows_times = shows_times
    load_only_recent(sim, monkeypatch)
    assert sim.load().verify("t").counts == {"missing": 22}


def test_a_sweep_completes_a_table_that_was_never_checked(sim, api, world, monkeypatch):
    serve(api, events := Events(world.clock))
    load_only_recent(sim, monkeypatch)
    assert sim.run(sweep=True).written == 22
    del events.times[3]
    assert sim.run(sweep=True).marked == 1 and api.live() == sorted(events.times)


def test_one_page_with_no_times_is_checked_by_the_first_sweep(sim, api, world):
    serve(api, events := Events(world.clock, "none"), paging="none")
    events.shows_times = False
    sim.run()
    assert not early_requests(api)
    sim.run(sweep=True)
    assert api.live() == ALL


@pytest.mark.parametrize("limit", ["2s", "3s", "4s"])
@pytest.mark.parametrize("newest_first", [True, False])
def test_stopped_runs_add_up_to_the_whole_list(sim, api, world, limit, newest_first):
    events, api.latency = Events(world.clock, newest_first=newest_first), 1
    serve(api, events, "lake", key=None, pipeline={"timeLimit": limit})
    for _ in range(15):
        assert not sim.state("t").get("lastTimestamp")
        if sim.run().status != "stopped":
            break
    assert sorted(sim.ids("t")) == ALL


@pytest.mark.parametrize("newest_first", [True, False])
def test_a_long_list_with_no_key_is_not_delivered_twice(sim, api, world, monkeypatch, newest_first):
    monkeypatch.setattr(digests, "LIMIT", 4)
    serve(api, Events(world.clock, newest_first=newest_first), "lake", key=None)
    sim.run()
    assert sorted(sim.ids("t")) == ALL


@pytest.mark.parametrize("key", ["id", None])
@pytest.mark.parametrize("days", [30, 9999])
@pytest.mark.parametrize("newest_first", [True, False])
@pytest.mark.parametrize("paging", ["none", "cursor"])
def test_a_field_that_differs_in_each_reply_repeats_no_record(
    sim, api, world, paging, newest_first, days, key
):
    events = Events(world.clock, paging, days=days, newest_first=newest_first)
    serve(api, signed(api, events), "lake", paging, key=key)
    sim.run()
    assert sorted(sim.ids("t")) == ALL


def test_nor_does_it_if_the_records_have_neither_a_key_nor_a_time(sim, api, world):
    serve(api, signed(api, events := Events(world.clock, days=9999)), "lake", key=None)
    events.shows_times = False
    sim.run()
    assert sorted(sim.ids("t")) == ALL


def test_the_versions_of_a_listed_key_come_once(sim, api, world):
    at = moments.rfc3339(moments.at(world.clock.time - DAY))
    versions = {"data": [{"id": 1, "version": number, "at": at} for number in range(3)]}
    serve(api, versions, "lake", "none", listsVersions=True)
    sim.run()
    assert [it["version"] for it in sim.lines("t")] == [0, 1, 2] and early_requests(api)


def test_each_parents_old_children_arrive_also_for_a_later_parent(sim, api, world):
    events, parents = Events(world.clock), [{"id": 1}, {"id": 2}]
    child = {"path": "/of/{t.id}", "dataField": "data", "key": "id", "statePersistence": SINCE}
    api.serve(
        lambda it: {"data": parents} if it.path == "/items" else events(it),
        "db",
        children={"c": child | {"pagination": PAGING["cursor"]}},
    )
    assert sim.run().tables["c"] == 2 * 37
    parents.append({"id": 3})
    assert sim.run().tables["c"] == 37


@pytest.mark.parametrize("status", [401, 429, 503])
def test_the_watermark_waits_for_the_old_records(sim, api, world, status):
    serve(api, Events(world.clock))
    api.before = lambda it: Response({}, status) if "since" in it.query else None
    assert str(status) in sim.failure() and not sim.state("t")["lastTimestamp"]
    api.before = lambda _: None
    sim.run()
    assert api.live() == ALL


def test_a_history_that_is_cut_short_fails_the_run(sim, api, world):
    events = Events(world.clock, total=True)
    serve(api, lambda it: events(it) | ({"next": None} if it.query.get("offset") == "21" else {}))
    assert "counts 37 records" in sim.failure()


def test_an_api_that_refuses_the_early_time_is_told_of_once(sim, api, world):
    serve(api, Events(world.clock))
    api.before = lambda it: Response({}, 400) if it.query.get("since", "3") < "2" else None
    [warning] = sim.run().warnings
    assert "Set `initial`" in warning and len(api.live()) == 15
    assert not sim.run(sweep=True).warnings


@pytest.mark.parametrize(
    ("list", "most"),
    [({"total": True}, 1), ({"newest_first": False}, 1), ({}, 1 + 6)],
    ids=["total", "oldest first", "neither"],
)
def test_what_the_check_costs_a_list_that_hides_nothing(sim, api, world, list, most):
    serve(api, Events(world.clock, days=9999, **list))
    assert sim.run().written == 37 and early_requests(api) == most
    sim.run(sweep=True)
    assert early_requests(api) == most


@pytest.mark.parametrize("newest_first", [True, False])
def test_a_limit_of_two_years_is_found_too(sim, api, world, newest_first):
    world.clock.time -= 700 * DAY
    serve(api, Events(world.clock, days=730, newest_first=newest_first))
    world.clock.time += 700 * DAY
    sim.run()
    assert api.live() == ALL


@pytest.mark.parametrize("newest_first", [True, False])
@pytest.mark.parametrize(("paging", "key"), [("cursor", "id"), ("cursor", None), ("none", None)])
def test_old_records_that_show_no_time_are_loaded(sim, api, world, paging, key, newest_first):
    events = Events(world.clock, paging, newest_first=newest_first)
    events.shows_times = False
    serve(api, events, "lake", paging, key=key)
    sim.run()
    assert sorted(sim.ids("t")) == ALL
