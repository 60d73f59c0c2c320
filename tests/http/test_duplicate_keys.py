"""A key that starts again further down the list is noticed, and a few edits are no clash."""

import pytest

CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next"}
OFFSET = {"type": "offset", "param": "offset"}
FIRST = [{"id": id, "shop": "a"} for id in range(130)]


def serve(api, records, paging):
    def answer(request):
        at = int(request.query.get(paging["param"], 0))
        following = {"next": str(at + 20)} if paging is CURSOR and records[at + 20 :] else {}
        return {"data": records[at : at + 20]} | following

    api.serve(answer, "db", pagination=paging)


@pytest.mark.parametrize("paging", [CURSOR, OFFSET], ids=["cursor", "offset"])
def test_ids_that_start_again_for_each_shop_warn(sim, api, paging):
    serve(api, FIRST + [it | {"shop": "b"} for it in FIRST[:45]], paging)
    assert any("`key` needs more fields" in it for it in sim.run().warnings)


@pytest.mark.parametrize(
    "again", [[it | {"edited": True} for it in FIRST[:9]], FIRST[:15]], ids=["edited", "the same"]
)
def test_records_that_merely_come_again_do_not(sim, api, again):
    serve(api, FIRST + again, CURSOR)
    assert not sim.run().warnings
