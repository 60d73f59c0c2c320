import pytest
import requests

from headwater.demo.server import Request, Response, SampleServer
from headwater.demo.shop import SampleShop

NOW = 1_800_000_000  # 2027-01-15T08:00:00Z


@pytest.fixture
def shop():
    shop = SampleShop(lambda: NOW)
    shop.fill(10)
    return shop


def get(shop, **query):
    return shop.handle(Request("GET", "/api/orders", {k: str(v) for k, v in query.items()}))


def ids(reply):
    return [order["id"] for order in reply.body["data"]]


def test_an_edit_between_pages_shifts_offsets_but_not_cursors(shop):
    cursor = get(shop, limit=3).body["meta"]["next"]
    shop.edit(1, status="refunded")
    assert ids(get(shop, limit=3, cursor=cursor)) == [4, 5, 6]
    assert ids(get(shop, limit=3, offset=3)) == ids(get(shop, limit=3, page=2)) == [5, 6, 7]
    shop.cursor_epoch += 1
    assert get(shop, cursor=cursor).status == 400


def test_filters_follow_changes(shop):
    assert ids(get(shop, after_id=8)) == [9, 10]
    shop.add(status="lost")
    shop.edit(2, age=60)
    shop.delete(9)
    assert ids(get(shop, after_id=8)) == [10, 11]
    assert ids(get(shop, status="lost")) == [11]
    assert ids(get(shop, since="2027-01-15T07:59:00Z")) == [2, 11]
    assert ids(get(shop, since="2027-01-15T07:59:01Z")) == [11]


def test_links_lead_through_silently_capped_pages(shop):
    shop.max_limit, shop.token = 4, "sample"
    with shop, requests.Session() as session:
        assert session.get(f"{shop.url}/api/orders").status_code == 401
        session.headers["Authorization"] = "Bearer sample"
        pages = [session.post(f"{shop.url}/api/orders", json={"limit": 50})]
        while link := pages[-1].links.get("next"):
            pages.append(session.get(link["url"]))
    assert [len(page.json()["data"]) for page in pages] == [4, 4, 2]


def test_the_date_header_shows_the_skew_and_the_log_stays_bounded():
    server = SampleServer(lambda: NOW)
    server.skew, server.keep_requests = -60, 2
    for path in "abc":
        reply = server.handle(Request("GET", path))
    assert reply.headers["Date"] == "Fri, 15 Jan 2027 07:59:00 GMT"
    assert [request.path for request in server.requests] == ["b", "c"]


def test_a_cut_reply_breaks_the_connection():
    with SampleServer() as server:
        server.before = lambda request: Response({"data": [1, 2, 3]}, cut=True)
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            requests.get(server.url)
