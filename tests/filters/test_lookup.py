import threading
from types import SimpleNamespace

import pytest

from headwater.demo.server import Response, SampleServer
from headwater.errors import HeadwaterError
from headwater.support.threads import in_thread

from support.filtering import client_for, opened, refusal, rejection

LOOKUP = {"type": "lookup", "endpoint": "crm", "path": "/people/{who.id}", "into": "person"}


@pytest.fixture
def crm():
    with SampleServer() as server:
        server.before = lambda request: Response({"path": request.path, "query": request.query})
        yield server


def looker(crm, settings=None, concurrency=8, **context):
    client = client_for(crm, concurrency=concurrency)
    apply = opened(LOOKUP | (settings or {}), http=lambda name: client, **context)
    return lambda *ids: (r["person"] for r in apply([{"who": {"id": id}} for id in ids]))


def test_each_record_gets_its_answer_and_each_url_is_asked_once(crm):
    look = looker(crm)
    ids = [n % 20 for n in range(60)]
    assert [answer["path"] for answer in look(*ids)] == [f"/people/{n}" for n in ids]
    list(look("3", 4.0))
    assert len(crm.requests) == 20


def test_a_value_stays_one_segment_and_one_parameter(crm):
    value = "../a b?c=d&e#f%2Fé"
    [answer] = looker(crm, {"path": "/people/{who.id}/card?q={ who.id }&v=1"})(value)
    assert answer["path"] == "/people/..%2Fa%20b%3Fc%3Dd%26e%23f%252F%C3%A9/card"
    assert answer["query"] == {"q": value, "v": "1"}


def test_a_value_that_would_name_another_resource_gives_null(crm):
    warnings = []
    assert list(looker(crm, warn=warnings.append)(None, "", ".", "..")) == [None] * 4
    assert not crm.requests and "no URL can carry" in warnings[0]


def test_a_missing_value_gives_null_and_a_warning(crm):
    warnings = []
    assert list(looker(crm, {"path": "/people/{who.ID}"}, warn=warnings.append)(1)) == [None]
    assert not crm.requests and "found no who.ID" in warnings[0]


def test_a_404_gives_null_is_cached_and_casts_doubt_on_the_path(crm):
    crm.before, warnings = lambda request: Response(status=404), []
    look = looker(crm, warn=warnings.append)
    assert [*look(1), *look(1)] == [None, None]
    assert len(crm.requests) == len(warnings) == 1


def test_the_cache_forgets_the_least_recently_used_and_the_old(crm):
    now = [0]
    clock = SimpleNamespace(monotonic=lambda: now[0])
    look = looker(crm, {"cacheSize": 2, "cacheTtl": "1m"}, clock=clock)
    for id, now[0] in [(1, 0), (2, 0), (1, 0), (3, 0), (1, 59), (2, 59), (1, 60)]:
        list(look(id))
    assert [request.path[-1] for request in crm.requests] == list("12321")


def test_as_many_requests_as_the_endpoint_allows_are_under_way(crm):
    together, futures, under_way = threading.Barrier(3, timeout=10), [], []

    def spawn(work):
        under_way.append(1 + sum(not future.done() for future in futures))
        futures.append(in_thread(lambda: (together.wait(), work())[1]))
        return futures[-1]

    assert len(list(looker(crm, concurrency=3, spawn=spawn)(*range(12)))) == 12
    assert max(under_way) == 3


@pytest.mark.parametrize(
    "reply", [Response({"error": "no a private one"}, 403), Response(b"<p>a%20private%20one")]
)
def test_a_failure_comes_at_its_record_and_quotes_no_value(crm, reply):
    crm.before = lambda request: reply if "private" in request.path else Response({})
    results = looker(crm, concurrency=2)(1, 2, "a private one", *range(3, 200))
    assert [next(results), next(results)] == [{}, {}]
    with pytest.raises(HeadwaterError, match=r"GET /people/\{who.id\} answered") as caught:
        next(results)
    assert "private" not in str(caught.value)


@pytest.mark.parametrize(
    "reply",
    [
        Response({"data": [{"id": 1}], "next": "/people/1?page=2"}),
        Response({"result": {"tags": [{"id": 1}], "total": 9}}),
        Response([{"id": 1}], headers={"Link": '</people/1?page=2>; rel="next"'}),
        Response(["a", "b"], headers={"X-Total-Count": "9"}),
    ],
)
def test_a_first_page_is_not_taken_for_the_whole_answer(crm, reply):
    crm.before = lambda _: reply
    with pytest.raises(HeadwaterError, match="only the first page"):
        list(looker(crm)(1))
    assert list(looker(crm, {"pagination": {"type": "none"}})(1)) == [reply.body]


@pytest.mark.parametrize(
    "body",
    [
        {"id": 1, "total": 250, "items": [{"sku": "a"}], "done": False, "error": "declined"},
        {"name": "Ada", "total": 3, "next": "tuesday"},
        {"data": [{"id": 1}], "total": 1, "next": None},
    ],
)
def test_an_answers_own_fields_are_no_signs(crm, body):
    crm.before = lambda _: Response(body)
    assert list(looker(crm)(1)) == [body]


def test_a_failure_in_a_200_fails_the_run(crm):
    crm.before = lambda _: Response({"ok": False, "message": "quota"})
    with pytest.raises(HeadwaterError, match="quota"):
        list(looker(crm)(1))
    assert list(looker(crm, {"errorField": False})(1)) == [{"ok": False, "message": "quota"}]


def test_a_record_whose_value_is_an_object_is_set_aside(crm):
    message = rejection(LOOKUP, {"who": {"id": {}}}, http=lambda name: client_for(crm))
    assert "{who.id} is a list or an object" in message


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"endpoint": "crn"}, "Did you mean crm?"),
        ({"endpoint": "db"}, "db is sqlite"),
        ({"into": "id"}, "key field"),
        ({"path": "/people/{id"}, "stray brace"),
        ({"path": "/people/{}"}, "stray brace"),
        ({"path": "https://example.com/{id}"}, "must be a path"),
    ],
)
def test_bad_settings_are_refused_before_any_run(settings, words):
    assert words in refusal(LOOKUP | settings)
