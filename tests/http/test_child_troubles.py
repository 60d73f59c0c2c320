"""Parents whose lists fail, and whose values do not fit where they are put."""

import pytest

from headwater.demo.server import Response
from headwater.errors import ConfigError, HeadwaterError

from support.pipelines import SINCE

PARTS = {"path": "/items/{t.id}/parts", "key": "id"}


def serve(api, parents, parts, child=None, output="db", **settings):
    """`parts` is a function of the path's second part."""

    def answer(request):
        return {"data": parents} if request.path == "/items" else parts(request.path.split("/")[2])

    api.serve(answer, output, children={"parts": PARTS | (child or {})}, **settings)


def with_parts(sim):
    return {row["_t_id"] for row in sim.rows("parts") if not row["_deleted_at"]}


@pytest.mark.parametrize("trouble", [Response({}, 401), Response([{"id": 1}], cut=True)])
def test_one_list_that_gets_a_401_or_no_answer_stops_no_other(sim, api, trouble):
    parents = [{"id": id} for id in range(10, 40)]
    serve(api, parents, lambda id: trouble if id == "11" else [{"id": 1}])
    assert "id=11" in sim.failure()
    assert with_parts(sim) == set(range(10, 40)) - {11}


@pytest.mark.parametrize("status", [401, 500])
def test_lists_that_always_fail_do_not_keep_new_parents_waiting(sim, api, status):
    parents = [{"id": id} for id in range(10, 40)]
    serve(api, parents, lambda id: Response({}, status) if int(id) < 35 else [{"id": 1}])
    sim.failure()
    parents.append({"id": 40})
    for _ in range(4 if status == 500 else 20):
        sim.failure()
    assert with_parts(sim) == set(range(35, 41))


@pytest.mark.parametrize("remember", [{}, SINCE])
def test_the_status_of_end_on_marks_no_row_from_a_first_page(sim, api, remember):
    parts = {"1": [{"id": 1}], "2": [{"id": 1}]}
    paging = {"type": "cursor", "param": "cursor", "nextHeader": "X-Next", "endOn": 404}
    child = {"pagination": paging, "statePersistence": remember}
    serve(api, [{"id": 1}, {"id": 2}], parts.get, child)
    sim.run()
    parts |= {"1": Response({}, 404), "2": []}
    assert "For t/1, the first page had the `endOn` status" in sim.run(sweep=True).warnings[0]
    assert with_parts(sim) == {1} and not sim.load().health("t").well
    with pytest.raises(HeadwaterError, match="in doubt"):
        sim.load().verify("t")


@pytest.mark.parametrize("remedy", ["confirmPath", "a rule"])
def test_a_list_that_answers_the_status_of_end_on_once_it_is_empty(sim, api, remedy):
    parts = {"1": [{"id": 1}], "2": [{"id": 1}]}

    def answer(request):
        _, _, *rest = request.path.split("/")
        if not rest:
            return {"data": [{"id": id} for id in (1, 2, 3)]}
        found = parts.get(rest[0])
        return Response({}, 404) if not found else found[0] if rest[2:] else found

    paging = {"type": "cursor", "param": "cursor", "nextHeader": "X-Next", "endOn": 404}
    child, endpoint = PARTS | {"pagination": paging}, {}
    api.serve(answer, "db", children={"parts": child})
    assert not sim.run().warnings and not sim.run().warnings  # the third list never had a row
    del parts["1"]
    assert sim.run().marked == 0
    if remedy == "confirmPath":
        child["confirmPath"] = "/items/{t.id}/parts/{id}"
    else:
        endpoint["replies"] = [{"when": "status == 404", "then": "empty"}]
    api.serve(answer, "db", endpoint, children={"parts": child})
    sim.run()
    assert with_parts(sim) == {2} and sim.load().health("t").well


def test_files_say_when_a_parent_has_no_key(sim, api):
    serve(api, [{"id": 1}, {"name": "a"}], lambda _: [], output="lake")
    assert "children are not read" in sim.run().warnings[0]


def test_a_refusal_does_not_quote_a_parents_other_values(sim, api):
    parents = [{"id": 1, "email": "ada@example.com"}]
    serve(
        api, parents, lambda it: Response({"unknown": it}, 404), {"path": "/items/{t.email}/parts"}
    )
    [warning] = sim.run().warnings
    assert "id=1" in warning and "example.com" not in warning


def test_a_value_stays_between_the_quotes_of_a_path(sim, api):
    child = {"path": "/items/Code('{t.code}')?$filter=a eq '{t.code}'"}
    serve(api, [{"id": 1, "code": "x') or ('1"}], lambda _: [], child)
    sim.run()
    assert api.requests[-1].path == "/items/Code('x%27%27%29%20or%20%28%27%271')"
    assert api.requests[-1].query == {"$filter": "a eq 'x'') or (''1'"}


def test_outside_quotes_a_value_cannot_change_an_expression(sim, api):
    parents = [{"id": 1, "code": "7 or true"}, {"id": 2, "code": "org/a-b.c"}]
    query = {"$filter": "code eq {t.code}", "label": "for:{t.code}"}
    serve(api, parents, lambda _: [], {"query": query})
    assert "Put quotes around the placeholder" in sim.run().warnings[0]
    assert [it.query["$filter"] for it in api.requests[1:]] == ["code eq org/a-b.c"]


@pytest.mark.parametrize(
    ("child", "fix"),
    [
        ({"query": {"a": "{{t.id}}"}}, "Write it as {t.id}"),
        ({"body": {"a": "{ t.id }"}}, "Write it as {t.id}"),
        ({"query": {"a": "{lastTimestamp}"}}, "Write it as {state.lastTimestamp}"),
        ({"dataField": "$.edges[*].node"}, "Write it as edges.*.node"),
        ({"key": [], "deletions": "mark"}, "needs a `key`"),
        ({"pagination": {"type": "link", "nextHeader": "X-Next:"}}, "a header's name alone"),
        ({"statePersistence": {"timestamp": {"queryParam": "a", "untilParam": "a"}}}, "Name two"),
    ],
)
def test_a_slip_is_refused_with_its_fix(sim, api, child, fix):
    serve(api, [], list, child)
    with pytest.raises(ConfigError) as caught:
        sim.load()
    assert "headwater.yaml:1" in str(caught.value) and fix in str(caught.value)


def test_ndjson_is_jsonl(sim, api):
    api.serve(Response(b'{"id": 1}\n{"id": 2}\n'), format="NDJSON", dataField=None)
    assert sim.run().written == 2


def test_the_command_shows_one_list_and_sets_both_watermarks_or_neither(sim, api):
    remember = {"statePersistence": SINCE | {"id": {"queryParam": "after"}}}
    serve(api, [{"id": 1}], lambda _: [{"id": 7}], remember, **remember)
    sim.run()
    assert "lastID" in sim.cli("state", "show", "--parent", "t/1:parts")
    sim.cli("state", "set", "t", "--id", "500", "--timestamp", "soon", status=2)
    assert sim.state("t")["lastID"] == "1"


# ---- Troubles that last


@pytest.mark.parametrize("output", ["db", "lake"])
@pytest.mark.parametrize("status", [400, 500])
def test_a_sweep_in_which_one_list_fails_leaves_doubt_and_is_tried_again(sim, api, status, output):
    broken, parts = [], [{"id": 1}, {"id": 2}]

    def answer(id):
        is_poll = api.requests[-1].query.get("since", "") > "2000"
        return [] if is_poll else Response({}, status) if broken and id == "1" else parts

    serve(api, [{"id": 1}, {"id": 2}], answer, {"statePersistence": SINCE}, output)
    sim.run()
    broken.append(parts.pop())
    sim.world.clock.time += 86_500
    assert "id=1" in sim.failure()
    assert sim.run().kind == "poll" and sim.load().health("t").doubt
    broken.clear()
    sim.world.clock.time += 3700
    assert sim.run().marked == 1 and sim.load().health("t").well


@pytest.mark.parametrize("granted", [1, 21])
@pytest.mark.parametrize("remember", [{}, SINCE])
def test_a_quota_in_unknown_words_ends_the_run_and_the_next_goes_on(sim, api, granted, remember):
    parents = [{"id": id} for id in range(10, 70)]
    serve(api, parents, lambda _: [{"id": 1}], {"statePersistence": remember})
    api.before = lambda _: Response({"why": "E17"}, 403) if len(api.requests) > granted else None
    assert "a quota is probably used up" in sim.failure()
    assert len(api.requests) < granted + 20
    api.before = lambda _: None
    sim.run()
    assert with_parts(sim) == set(range(10, 70))


def test_many_private_parents_in_a_row_are_no_quota_and_verify_counts_them(sim, api):
    parents = [{"id": id} for id in range(10, 70)]
    serve(api, parents, lambda id: Response({}, 403) if 20 <= int(id) < 60 else [{"id": 1}])
    assert sim.run().requests <= 1 + 60 + 4 and sim.load().health("t").well
    assert "not checked: 40 of" in sim.load().verify("t").evidence["parts"]
