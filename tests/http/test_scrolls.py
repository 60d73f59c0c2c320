"""A scroll moves on at the server with each request, also one whose reply is lost."""

import pytest

from headwater.demo.server import Response

from support.pipelines import SINCE

ALL = list(range(1, 41))
CURSOR = {"type": "cursor", "param": "cursor", "nextField": "next", "endOn": "nothingNew"}
RETRIES = {"retries": 2}


def scroll(api, lose, lost, field="next"):
    def answer(request):
        if "cursor" not in request.query:
            api.left = list(ALL)
        if lost.status == 429 and lose(len(api.requests)):
            return lost
        page, api.left = api.left[:10], api.left[10:]
        if lose(len(api.requests)):
            return lost
        return {"data": [{"id": id} for id in page], field: "scroll-1"}

    return answer


@pytest.mark.parametrize("key", ["id", []])
@pytest.mark.parametrize("at", [2, 3, 4])
@pytest.mark.parametrize("lost", [Response({}, 504), Response({"data": []}, cut=True)])
def test_a_lost_reply_starts_it_again_and_repeats_nothing(sim, api, lost, at, key):
    answer = scroll(api, at.__eq__, lost)
    api.serve(answer, endpoint=RETRIES, pagination=CURSOR, key=key, statePersistence=SINCE)
    sim.run()
    assert sim.ids("t") == ALL


def test_a_sweep_marks_nothing_that_a_lost_reply_held(sim, api):
    api.serve(scroll(api, (8).__eq__, Response({}, 502)), "db", RETRIES, pagination=CURSOR)
    sim.run()
    assert not sim.run().marked and api.live() == ALL


def test_one_that_keeps_failing_fails_the_run(sim, api):
    answer = scroll(api, lambda number: number % 2 == 0, Response({}, 502))
    api.serve(answer, endpoint=RETRIES, pagination=CURSOR, statePersistence=SINCE)
    assert "502" in sim.failure() and len(api.requests) == 6
    assert not sim.state("t").get("lastTimestamp")


def test_throttling_is_waited_out_in_place(sim, api):
    api.serve(scroll(api, (3).__eq__, Response({}, 429)), endpoint=RETRIES, pagination=CURSOR)
    assert sim.run().requests == 6 and sim.ids("t") == ALL


def test_a_token_named_for_a_scroll_is_one_without_end_on(sim, api):
    answer = scroll(api, lambda number: 2 <= number <= 4, Response({}, 502), "_scroll_id")
    paging = {"type": "cursor", "param": "cursor", "nextField": "_scroll_id"}
    api.serve(answer, endpoint={"retries": 5}, pagination=paging)
    assert "endOn: nothingNew" in sim.failure()


def test_a_feed_whose_token_moves_is_retried_in_place(sim, api):
    def answer(request):
        at = int(request.query.get("cursor", 0))
        page = {"data": [{"id": id} for id in ALL[at : at + 10]], "next": str(at + 10)}
        return Response({}, 502) if len(api.requests) == 4 else page

    api.serve(answer, endpoint=RETRIES, pagination=CURSOR)
    assert sim.run().requests == 6 and sim.ids("t") == ALL
