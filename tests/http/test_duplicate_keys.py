"""A key that starts again further down the list is noticed, and a few edits are no clash."""

import pytest

from headwater.sources.http.paging import repeats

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
    monkeypatch.setattr(repeats, "REMEMBERED", 50)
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
    assert not run.warnings and run.requests == 33 and len(api.live()) == 601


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
