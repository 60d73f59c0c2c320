"""A secret is hidden however it comes back, and other text is left alone."""

import html
import json
import quopri
import re
import string
from base64 import b64encode, urlsafe_b64encode
from random import Random
from urllib.parse import quote, quote_plus

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headwater.demo.server import Response
from headwater.support.redaction import Piece, Private, Secrets

from support.pipelines import orders, shop_endpoint

TOKEN = "Tt3v+Xw0/PLm&N8aB5qZr7=="


def as_units(char):
    units = char.encode("utf-16-be").hex()
    return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))


SPELLINGS = [  # of one character
    lambda char: "".join(f"%{byte:02X}" for byte in char.encode()),
    lambda char: "".join(f"%{byte:02x}" for byte in char.encode()),
    lambda char: "".join(f"\\x{byte:02x}" for byte in char.encode()),
    lambda char: f"&#{ord(char)};",
    lambda char: f"&#x{ord(char):X};",
    as_units,
]
ESCAPINGS = [
    quote,
    lambda text: quote(text, safe=""),
    html.escape,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: ascii(text)[1:-1],
]
values = st.text(string.ascii_letters + string.digits + "+/=&<>\"'-_.:@! é€😀", min_size=4).filter(
    lambda value: value == value.strip()
)
tokens = st.integers().map(
    lambda seed: "".join(Random(seed).choices(string.ascii_letters + string.digits + "+/=-", k=40))
)


@st.composite
def escaped(draw, value):
    """Some characters are spelled out, in any way each. Then all of it is escaped, repeatedly."""
    ways = st.sampled_from([str] * 6 + SPELLINGS)
    text = "".join(draw(ways)(char) for char in value)
    for escape in draw(st.lists(st.sampled_from(ESCAPINGS), max_size=3)):
        text = escape(text)
    return text


@settings(max_examples=300)
@given(st.data(), values, st.sampled_from([str, Private]))
def test_any_mixture_and_nesting_of_escapes_is_hidden_whole(data, value, kind):
    echo = data.draw(escaped(value))
    assert Secrets({"[§]": kind(value)}).redact(f"« {echo} »") == "« [§] »"


@given(st.data(), tokens, st.integers(3, 76), st.sampled_from(["\n", "\r\n", "\n    "]))
def test_a_wrapped_echo_is_hidden(data, token, width, end):
    echo = end.join(re.findall(f".{{1,{width}}}", data.draw(escaped(token))))
    assert Secrets({"[§]": token}).redact(f"« {echo} »") == "« [§] »"


@given(st.data(), tokens, st.integers(0, 20), st.integers(20, 40), st.sampled_from([str, Private]))
def test_a_cut_echo_is_hidden(data, token, start, length, kind):
    echo = data.draw(escaped(token[start : start + length].strip("+/=-")))
    assert Secrets({"[§]": kind(token)}).redact(f"« {echo}…") == "« [§]…"


@given(tokens, st.text(max_size=9), st.sampled_from([b64encode, urlsafe_b64encode]))
def test_a_credential_inside_base64_is_hidden(token, user, encode):
    before = encode(f"{user}:".encode())
    left = Secrets({"[§]": token}).redact(encode(f"{user}:{token}".encode()).decode())
    assert len(re.sub(r"[\W_]", "", left)) <= len(before) + 1


@pytest.mark.parametrize(
    "spell",
    [
        lambda value: re.sub(r"\W", lambda sign: f"={ord(sign[0]):02X}", value),
        lambda value: re.sub(r"\W", lambda sign: f"_x{ord(sign[0]):04X}_", value),
        lambda value: re.sub(r"\W", lambda sign: f"\\{ord(sign[0]):03o}", value),
        lambda value: re.sub(r"\W", lambda sign: f"<U+{ord(sign[0]):04X}>", value),
        lambda value: quopri.encodestring(value.encode()).decode(),
        lambda value: value.encode().decode("latin-1"),
        lambda value: value.encode().hex(),
        lambda value: "\0".join(value),
        lambda value: "\n> ".join(re.findall(".{1,4}", value)),
        lambda value: quote(value, encoding="latin-1"),
        quote_plus,
        str.lower,
    ],
)
def test_an_escaping_that_nobody_listed_is_hidden(spell):
    password = "pa$5 W0r=d/é9xQ"
    assert Secrets({"[§]": password}).redact(f"« {spell(password)} »") == "« [§] »"


@pytest.mark.parametrize("value", ["41ab%2Fcd", r"new\table", "a&amp;b9"])
@pytest.mark.parametrize("before", ["", "%", "\\", "&#"])
def test_a_secret_that_looks_like_an_escape_is_hidden(value, before):
    for echo in (value, quote(value), json.dumps(value)[1:-1]):
        assert Secrets({"[§]": value}).redact(f"{before}{echo} ").strip(before + " ") == "[§]"


@given(st.text())
def test_other_text_stays_as_it_is(text):
    assert Secrets({"[§]": TOKEN}).redact(text) == text


def test_words_and_hosts_that_a_secret_shares_stay():
    url, key = Private("https://shop.example.com/api"), "customer-key-20260131"
    secrets = Secrets({"${URL}": url, "${KEY}": key, "${PROJECT_KEY}": "DATA"})
    record = '{"customer": "ada@shop.example.com", "day": 20260131, "data": 1}'
    assert secrets.redact(record) == record


def test_redacting_twice_changes_nothing_more():
    secrets = Secrets({"${SHOP_TOKEN}": "shop-token"})
    assert secrets.redact(secrets.redact("Bad shop-token.")) == "Bad ${SHOP_TOKEN}."


@given(st.data(), tokens, st.text(), st.text())
def test_a_position_is_stored_without_the_secret_and_comes_back_exactly(data, token, head, tail):
    echo = data.draw(escaped(token))
    stored = msgspec.json.encode(Secrets({"[§]": token}).split(f"{head} {echo} {tail}"))
    pieces = msgspec.json.decode(stored, type=list[Piece])
    assert Secrets({"[§]": token}).credential_in(stored.decode()) is None
    assert Secrets({"[§]": token}).join(pieces) == f"{head} {echo} {tail}"
    assert Secrets().join(pieces) is None


def test_a_new_key_takes_the_old_ones_place_only_in_a_spelling_that_is_known():
    old, new = Secrets({"[§]": TOKEN}), Secrets({"[§]": "new key"})
    assert new.join(old.split(f"?key={quote_plus(TOKEN)}&page=2")) == "?key=new+key&page=2"
    assert new.join(old.split(f"?key={TOKEN.replace('+', '%2B')}&page=2")) is None


def test_positions_that_the_last_release_stored_come_back():
    secrets = Secrets({"${K}": 'a b/é"'})
    assert [secrets.join([("${K}", form)]) for form in range(10)] == [
        *('a b/é"', "a+b%2F%C3%A9%22", "a%20b/%C3%A9%22", "a%20b%2F%C3%A9%22", "a+b%2f%c3%a9%22"),
        *('a b/\\u00e9\\"', 'a b\\/\\u00e9\\"', 'a b/é"', 'A B/É"', None),
    ]


def test_an_echo_reaches_no_message_log_or_file(sim, shop, caplog):
    caplog.set_level("DEBUG", "headwater")
    auth = {"type": "apiKey", "in": "query", "name": "key", "value": TOKEN}
    sim.configure(shop_endpoint(shop, auth=auth), orders=orders(paging="link in the body"))
    link = f"{shop.url}/api/orders?page=2&key={quote(TOKEN, safe='/=')}"
    refusal = Response(html.escape(TOKEN).replace("=", "\\u003d").encode(), 401)
    replies = [Response({"data": [{"id": 1}], "links": {"next": link}}), refusal]
    shop.before = lambda _: replies.pop(0) if replies else Response({"data": [{"id": 2}]})
    shown = sim.failure() + caplog.text
    kept = [path for path in (sim.folder / ".headwater").rglob("*") if path.is_file()]
    stored = "".join(path.read_text("latin-1") for path in kept)
    assert not re.search("Tt3v|Xw0|PLm|N8aB", shown + stored)
    sim.run()
    assert shop.requests[2].query == {"page": "2", "key": TOKEN}
