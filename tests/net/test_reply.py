"""What a caller can learn from a reply."""

import pytest

from headwater.demo.server import Response, SampleServer
from headwater.errors import BrokenReply, RequestError

from support.filtering import client_for


@pytest.fixture(scope="module")
def server():
    with SampleServer() as server:
        yield server


@pytest.mark.parametrize(
    ("declared", "codec"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("; charset=ISO-8859-1", "latin-1"),
        ('; Charset="windows-1252"', "cp1252"),
        ("; charset=utf-16", "utf-16"),
        ("; charset=us-ascii", "utf-8"),
        ("; charset=utf8mb4", "utf-8"),
        ("; charset=zlib", "utf-8"),
    ],
)
def test_a_declared_charset_is_honoured(server, declared, codec):
    headers = {"Content-Type": f"application/json{declared}"}
    server.before = lambda _: Response('["Zoë"]'.encode(codec), headers=headers)
    reply = client_for(server).request("GET")
    assert (reply.text(), reply.json()) == ('["Zoë"]', ["Zoë"])


def test_bytes_that_are_not_in_the_charset_are_refused(server):
    server.before = lambda _: Response("Zoë".encode("latin-1"))
    with pytest.raises(BrokenReply, match="not with text in utf-8"):
        client_for(server).request("GET").text()


def test_a_reply_from_another_origin_is_anonymous(server):
    server.before = lambda _: Response({})
    assert not client_for(server).request("GET").anonymous
    assert client_for(server, url="http://127.0.0.1:1").request("GET", url=server.url).anonymous


def test_a_caller_may_name_further_statuses_to_retry(server):
    statuses = [409, 409, 200]
    server.before = lambda _: Response({}, statuses.pop(0))
    with pytest.raises(RequestError, match="409"):
        client_for(server, retries=1).request("GET")
    assert client_for(server, retries=1).request("GET", retry_on=[409]).status == 200


def test_a_caller_may_ask_for_fewer_retries_but_still_bears_throttling(server):
    statuses = [429, 500, 200]
    server.before = lambda _: Response({}, statuses.pop(0))
    with pytest.raises(RequestError, match="500"):
        client_for(server, retries=5).request("GET", retries=0)


def test_a_403_that_throttles_is_never_taken_for_a_lack_of_rights(server):
    server.before = lambda _: Response({}, 403, {"Retry-After": "1"})
    with pytest.raises(RequestError, match="rateLimit") as caught:
        client_for(server).request("GET", tolerate=[403])
    assert caught.value.status == 429
