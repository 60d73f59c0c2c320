"""A key that starts again further down the list is noticed, and a few edits are no clash."""

import json
from random import Random

import pytest

from headwater import RunFailed
from headwater.demo.server import Response
from headwater.sources.http.paging import identity
from headwater.sources.http.paging.census import KeyCensus
from headwater.sources.http.paging.pages import StoredKeys

from support.pipelines import SINCE

CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next"}
OFFSET = {"type": "offset", "param": "offset"}
FIRST = [{"id": id, "shop": "a"} for id in range(130)]


def serve(api, records, paging, total=None, **settings):
    def answer(request):
        at = int(request.query.get(paging["param"], 0))
        following = {"next": str(at + 20)} if paging is CURSOR and records[at + 20 :] else {}
        return {"data": records[at : at + 20]} | following | ({"total": total} if total else {})

    api.serve(answer, "db", pagination=paging, **settings)


@pytest.mark.parametrize("paging", [CURSOR, OFFSET], ids=["cursor", "offset"])
def test_ids_that_start_again_for_each_shop_warn(sim, api, paging):
    serve(api, FIRST + [it | {"shop": "b"} for it in FIRST[:45]], paging)
    assert any("Add fields to `key`" in it for it in sim.run().warnings)
    assert sim.load().health("t").doubt


@pytest.mark.parametrize("paging", [CURSOR, OFFSET], ids=["cursor", "offset"])
def test_one_key_that_two_pages_share_is_enough(sim, api, paging):
    serve(api, [*FIRST, FIRST[70] | {"shop": "b"}], paging)
    assert any("Add fields to `key`" in it for it in sim.run().warnings)


@pytest.mark.parametrize("paging", [CURSOR, OFFSET], ids=["cursor", "offset"])
def test_a_small_shop_with_the_ids_at_the_head_of_the_list_warns(sim, api, paging):
    serve(api, FIRST + [it | {"shop": "b"} for it in FIRST[:3]], paging)
    assert any("Add fields to `key`" in it for it in sim.run().warnings)


def test_an_edit_that_brings_a_record_again_is_no_clash(sim, api):
    def answer(request):
        is_late = len(api.requests) > 3
        records = [*FIRST[:30], *FIRST[31:], FIRST[30] | {"edited": True}] if is_late else FIRST
        after = int(request.query.get("cursor", "k-1")[1:])
        page = [it for it in records if it["id"] > after or "edited" in it][:20]
        return {"data": page, "next": None if page[-1] == records[-1] else f"k{page[-1]['id']}"}

    api.serve(answer, "db", pagination=CURSOR)
    assert not sim.run().warnings and len(api.live()) == 130


def test_a_list_of_versions_can_be_declared(sim, api):
    records = FIRST + [it | {"edited": True} for it in FIRST[:45]]
    serve(api, records, CURSOR, listsVersions=True, deletions="mark")
    assert not sim.run().warnings
    del records[100]
    assert sim.run().marked == 1 and sim.load().health("t").well


# ---- The middle of a very long list

each_paging = pytest.mark.parametrize("paging", [CURSOR, OFFSET], ids=["cursor", "offset"])


@pytest.fixture
def long(monkeypatch):
    """A list of ten generations of keys."""
    monkeypatch.setattr(identity, "REMEMBERED", 50)
    return [{"id": id, "shop": "a"} for id in range(601)]


def by_id(api, records, *, signed=False, total=None, **settings):
    """The cursor is the last record's rank, so an edit shifts no page."""

    def answer(request):
        after = int(request.query.get("cursor", "k-1")[1:])
        rest = [it for it in records if it.get("rank", it["id"]) > after]
        page = [it | {"url": len(api.requests)} if signed else it for it in rest[:20]]
        following = f"k{page[-1].get('rank', page[-1]['id'])}" if rest[20:] else None
        api.on_reply()
        return {"data": page, "next": following} | ({"total": total} if total else {})

    api.on_reply = lambda: None
    api.serve(answer, "db", pagination=CURSOR, **settings)


def move_to_the_end(records, at):
    rank = records[-1].get("rank", records[-1]["id"]) + 1
    records.append(records.pop(at) | {"rank": rank, "edited": True})


@each_paging
@pytest.mark.parametrize("spell", [int, str, lambda id: id << 70], ids=["int", "text", "huge"])
@pytest.mark.parametrize(("earlier", "later"), [(70, 600), (130, 300), (250, 430)])
def test_a_key_from_the_middle_that_comes_again_warns(
    sim, api, long, paging, spell, earlier, later
):
    long[later] = {"id": earlier, "shop": "b"}
    serve(api, [it | {"id": spell(it["id"])} for it in long], paging, total=601)
    assert any("Add fields to `key`" in it for it in sim.run().warnings)


@each_paging
def test_a_tie_in_the_middle_does_not_count_towards_the_total(sim, api, long, paging):
    long[500] = long[130]
    serve(api, long, paging, total=601)
    assert any("no stable order" in it for it in sim.run().warnings)


@pytest.mark.parametrize("signed", [False, True])
def test_an_edit_of_a_record_in_the_middle_is_no_clash(sim, api, long, signed):
    by_id(api, long, signed=signed, total=601)
    api.on_reply = lambda: len(api.requests) == 20 and move_to_the_end(long, 130)
    run = sim.run()
    assert not run.warnings and run.requests == 32 and len(api.live()) == 601


def test_one_shared_key_is_noticed_among_many_edits(sim, api):
    records = shop("a", [*range(480), 133, *range(480, 500)])
    by_id(api, records)
    ranks = iter([it + n for it in range(20, 400, 20) if it != 120 for n in (0, 1)][::-1])

    def edit():
        if len(api.requests) == 22:
            for at in ranks:
                move_to_the_end(records, at)

    api.on_reply = edit
    assert any("Add fields to `key`" in it for it in sim.run().warnings)


@pytest.mark.parametrize("signed", [False, True])
def test_a_pinned_record_on_every_page_costs_a_few_requests(sim, api, signed):
    def answer(request):
        at = int(request.query.get("cursor", "k0")[1:])
        page = [{"id": id, "url": signed and len(api.requests)} for id in (-1, *range(at, at + 20))]
        return {"data": page, "next": f"k{at + 20}" if at < 380 else None}

    api.serve(answer, "db", pagination=CURSOR)
    run = sim.run()
    assert not run.warnings and run.requests <= 23
    api.requests.clear()
    assert not in_runs(sim, api).warnings


def test_a_long_list_with_no_repeat_costs_no_request(sim, api, long):
    long[130]["id"], long[500]["id"], long[131]["id"], long[501]["id"] = -1, -2, 2**61, 2**62
    serve(api, long, CURSOR, total=601)
    run = sim.run()
    assert not run.warnings and run.requests == 31


def test_a_long_list_that_stays_a_little_short_of_its_total_fails(sim, api, long):
    serve(api, long, CURSOR, total=603)
    assert "ends the list after 601 records" in sim.failure()


def test_a_second_reading_of_a_long_list_gives_only_what_the_first_lacked(sim, api, long):
    late = long.pop(130)
    by_id(api, long, total=601)
    api.on_reply = lambda: len(api.requests) == 20 and long.insert(130, late)
    run = sim.run()
    assert not run.warnings and run.read == 601 == len(api.live())


def test_a_record_that_only_the_first_reading_had_explains_a_shortfall(sim, api, long):
    late, _ = long.pop(130), long.pop()
    by_id(api, long, total=600)
    api.on_reply = lambda: len(api.requests) == 20 and (long.insert(130, late), long.pop(200))
    assert not sim.run().warnings and len(api.live()) == 600


# ---- A list that takes several runs


def in_runs(sim, api, between=lambda: None, pages=7):
    """Lets each run fail after so many pages. Gives the last run."""
    answer, ends = api._answer, []

    def answer_some(request):
        is_last = any(it["next"] is None for it in ends)
        if len(ends) == pages and not is_last:
            return Response({}, 403)
        ends.append({"next": None} | (reply := answer(request)))
        return reply

    api._answer = answer_some
    while True:
        try:
            return sim.run()
        except RunFailed as error:
            assert "403" in str(error)
        ends.clear()
        between()


def shop(name, ids, start=0):
    return [{"id": id, "shop": name, "rank": rank} for rank, id in enumerate(ids, start)]


@pytest.mark.parametrize(
    "ids",
    [
        pytest.param([*range(290), *range(5), *range(300, 600)], id="they start again"),
        pytest.param([*range(560), *range(200, 330)], id="a stretch comes again"),
        pytest.param([*range(500), *range(3, 400, 9)], id="one in nine comes again"),
        pytest.param([*range(100), 70, *range(100, 500)], id="one, within the first run"),
        pytest.param([*range(165), 163, *range(165, 500)], id="one, within a page"),
        pytest.param([*range(470), 33, *range(470, 500)], id="one, in the first and last runs"),
        pytest.param([*range(300), 177, *range(300, 500)], id="one, in two middle runs"),
        pytest.param([*range(140), 139, *range(140, 500)], id="one, where a run ends"),
        pytest.param([*range(50), 2, *range(50, 500)], id="one from the head of the list"),
    ],
)
@pytest.mark.parametrize("signed", [False, True])
def test_a_key_that_is_not_unique_is_noticed_in_a_list_that_takes_several_runs(
    sim, api, ids, signed
):
    by_id(api, shop("a", ids), signed=signed)
    assert any("Add fields to `key`" in it for it in in_runs(sim, api).warnings)


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_edits_between_runs_are_no_clash(sim, api, signed, seed):
    records, random = shop("a", range(500)), Random(seed)
    by_id(api, records, signed=signed)
    run = in_runs(
        sim, api, lambda: [move_to_the_end(records, random.randrange(200)) for _ in range(25)]
    )
    assert not run.warnings and len(api.live()) == 500


@pytest.mark.parametrize("total", [{}, {"total": 500}], ids=["no total", "total"])
def test_a_tie_in_an_earlier_run_is_not_forgotten(sim, api, total):
    records = [{"id": id} for id in range(500)]
    records[50] = records[30]

    def answer(request):
        at = int(request.query.get("cursor", "k0")[1:])
        return {"data": records[at : at + 20], "next": f"k{at + 20}" if at < 480 else None} | total

    api.serve(answer, "db", pagination=CURSOR)
    assert any("no stable order" in it for it in in_runs(sim, api).warnings)


def test_pages_that_overlap_where_a_run_ends_are_no_clash(sim, api):
    def answer(request):
        at = int(request.query.get("cursor", "k0")[1:])
        page = [{"id": id, "url": len(api.requests)} for id in range(200)[at : at + 20]]
        return {"data": page, "next": f"k{at + 19}" if at < 180 else None}

    api.serve(answer, "db", pagination=CURSOR)
    assert not in_runs(sim, api, pages=2).warnings


@pytest.mark.parametrize("edited", [0, 70, 75])
def test_a_bulk_edit_between_runs_is_no_tie(sim, api, edited):
    records = shop("a", range(200))
    by_id(api, records)
    api.before = lambda _: Response({}, 403) if len(api.requests) == 8 else None
    sim.failure()
    records[edited:] = [it | {"rank": it["rank"] + 1000} for it in records[edited:]]
    assert not sim.run().warnings


def test_versions_may_come_in_several_runs(sim, api):
    by_id(api, shop("a", [*range(290), *range(290)]), listsVersions=True)
    assert not in_runs(sim, api).warnings


def test_one_shared_key_is_noticed_among_many_edits_between_runs(sim, api):
    records, random = shop("a", [*range(480), 133, *range(480, 500)]), Random(1)

    def edit():
        for at in random.sample([at for at in range(200) if records[at]["id"] != 133], 25):
            move_to_the_end(records, at + (records[at]["id"] == 133))  # earlier moves shift it

    by_id(api, records)
    assert any("Add fields to `key`" in it for it in in_runs(sim, api, edit).warnings)


@pytest.mark.parametrize("sweep", [False, True])
def test_a_time_limit_keeps_the_keys_too(sim, api, sweep):
    records = shop("a", range(500))
    by_id(api, records, pipeline={"timeLimit": 6})
    if sweep:
        sim.run()
    records[470]["id"], api.latency = 133, 1
    runs = [sim.run()]
    while runs[-1].status != "succeeded" or "http:round" in sim.state("t")["entries"]:
        runs.append(sim.run())
    assert len(runs) > 3 and any("Add fields to `key`" in it for it in runs[-1].warnings)
    assert "hashes" not in json.dumps(sim.state("t"))


def test_a_child_list_that_fails_keeps_its_keys(sim, api):
    records, turns = shop("a", [*range(180), 55]), iter([5, 100])

    def answer(request):
        if request.path == "/items":
            api.left = next(turns)
            return {"data": [{"id": 1}]}
        at, api.left = int(request.query.get("cursor", "k0")[1:]), api.left - 1
        page = {"data": records[at : at + 20], "next": f"k{at + 20}" if at < 180 else None}
        return page if api.left >= 0 else Response({}, 500)

    child = {"path": "/items/{t.id}/parts", "dataField": "data", "key": "id", "pagination": CURSOR}
    child["statePersistence"] = SINCE
    api.serve(answer, "db", children={"parts": child})
    sim.failure()
    run = sim.run()
    assert run.requests < 10 and any("Add fields to `key`" in it for it in run.warnings)


def test_a_record_that_a_later_run_gets_again_counts_once_towards_the_total(sim, api):
    records = shop("a", range(300))
    by_id(api, records, total=301)
    api.before = lambda _: Response({}, 403) if len(api.requests) == 8 else None
    assert "403" in sim.failure()
    move_to_the_end(records, 50)
    assert "only 300 different records came" in sim.run().warnings[0]


def failing_after_100_pages(api):
    def answer(request):
        at = int(request.query.get("at", 0))
        page = [{"id": f"person-{id}"} for id in range(at, at + 100)]
        link = f"?at={at + 100}&k=a-sample-secret"
        return {"data": page, "next": link} if at < 10_000 else Response({}, 403)

    auth = {"auth": {"type": "bearer", "token": "a-sample-secret"}}
    api.serve(answer, "db", auth, pagination={"type": "link", "nextField": "next"})


def test_what_a_run_leaves_for_the_next_holds_no_key_or_secret(sim, api):
    failing_after_100_pages(api)
    sim.failure()
    stored = json.dumps(sim.state("t")["entries"]["http:progress"])
    assert 10 * 10_000 < len(stored) < 12 * 10_000
    assert "person" not in stored and "a-sample-secret" not in stored


def test_state_holds_no_more_than_the_most_keys(sim, api, monkeypatch):
    monkeypatch.setattr("headwater.sources.http.paging.census.MOST_STORED_KEYS", 1000)
    failing_after_100_pages(api)
    sim.failure()
    assert 10 * 1000 < len(json.dumps(sim.state("t")["entries"]["http:progress"])) < 13 * 1000


def test_a_checkpoint_on_the_way_holds_only_the_first_pages_keys(sim, api):
    failing_after_100_pages(api)
    sizes, api.latency = [], 1
    api.before = lambda _: sizes.append(len(json.dumps(sim.state("t").get("entries"))))
    sim.failure()
    assert 1000 < max(sizes) < 2500


@pytest.mark.parametrize(
    "stored", [StoredKeys(), StoredKeys('{"pages": 7}'), StoredKeys('{"pages": []}', "abc")]
)
def test_a_position_whose_keys_are_missing_or_unreadable_is_resumed(sim, api, monkeypatch, stored):
    monkeypatch.setattr(KeyCensus, "snapshot", lambda _: lambda most: stored)
    by_id(api, shop("a", range(200)), total=200)
    run = in_runs(sim, api)
    assert (run.requests, run.warnings, len(api.live())) == (3, [], 200)
