"""Sign-ins that ask for a token, and client certificates."""

import json
import ssl
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import parse_qsl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from joserfc import jwk, jwt

import headwater
from headwater.demo.server import Response, SampleServer
from headwater.demo.shop import SampleShop

from support.pipelines import orders, shop_endpoint


def answering(server, *replies):
    queue = list(replies)
    server.before = lambda _: queue.pop(0) if queue else None


def form_of(request):
    return dict(parse_qsl(request.body.decode()))


def pem(key, passphrase=None):
    locked = passphrase and serialization.BestAvailableEncryption(passphrase)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*form, locked or serialization.NoEncryption()).decode()


class Issuer(SampleServer):
    life, takes_basic = 100, False

    def answer(self, request):
        form = form_of(request)
        basic = request.headers.get("Authorization") == "Basic " + b64encode(b"id:s3cret").decode()
        if not (basic if self.takes_basic else form.get("client_secret") == "s3cret"):
            return Response({"error": "invalid_client"}, 401)
        self.shop.token = f"access-token-{len(self.requests)}"
        return Response({"access_token": self.shop.token, "expires_in": self.life})


@pytest.fixture
def issuer(sim, shop, world):
    server = world.transport.add(Issuer(world.clock.now))
    server.shop = shop
    auth = {"type": "oauth2", "tokenUrl": server.url, "clientId": "id", "clientSecret": "s3cret"}
    server.auth = auth
    sim.configure(shop_endpoint(shop, auth=auth), orders=orders())
    shop.fill(300)
    return server


@pytest.mark.parametrize("takes_basic", [False, True])
def test_one_oauth_token_serves_a_whole_run(sim, shop, issuer, takes_basic):
    issuer.takes_basic = takes_basic
    assert sim.run().written == 300
    assert len({request.headers["Authorization"] for request in shop.requests}) == 1


def test_a_token_that_would_expire_between_retries_is_renewed_first(sim, shop, issuer):
    answering(shop, Response({}, 429, {"Retry-After": "95"}))
    sim.run()
    tokens = [request.headers["Authorization"][-1] for request in shop.requests]
    assert tokens == ["1", "2", "2", "2", "2"]


def test_a_401_renews_the_token_once_and_no_more(sim, shop, issuer):
    answering(shop, Response({}, 401))
    assert sim.run().written == 300
    shop.before = lambda request: Response({"echo": request.headers["Authorization"]}, 401)
    issuer.requests.clear()
    error = sim.failure()
    assert "401" in error and "access-token" not in error
    assert len(issuer.requests) == 2


def test_a_token_reply_that_is_not_json_is_not_quoted(sim, issuer):
    issuer.before = lambda _: Response(b"access_token=canary-7f3a&token_type=bearer")
    error = sim.failure()
    assert "auth.tokenUrl" in error and "canary" not in error


def test_params_go_with_the_token_request_and_may_name_the_grant(sim, shop, issuer):
    params = {"audience": "https://shop/ api", "grant_type": "account_credentials", "account": 7}
    auth = issuer.auth | {"scope": "a b", "params": params}
    sim.configure(shop_endpoint(shop, auth=auth), orders=orders())
    sim.run()
    client = {"client_id": "id", "client_secret": "s3cret"}
    assert form_of(issuer.requests[0]) == params | client | {"account": "7", "scope": "a b"}


def test_the_token_request_is_retried(sim, issuer):
    answering(issuer, Response({}, 503), Response({}, 429, {"Retry-After": "3"}))
    assert (sim.run().written, len(issuer.requests)) == (300, 3)


def test_a_refusal_shows_its_cause_whichever_way_the_secret_goes(sim, issuer):
    answering(issuer, Response({"error": "invalid_scope"}, 400))
    assert "invalid_scope" in sim.failure()
    issuer.takes_basic = True
    answering(issuer, None, Response({"error": "invalid_scope"}, 400))
    assert "invalid_scope" in sim.failure()
    answering(issuer, Response({"error": "bad_verification_code"}))
    assert "bad_verification_code" in sim.failure()


@pytest.mark.parametrize("life", [0, "3599.5", None, "soon"])
def test_an_odd_lifetime_does_not_cost_a_token_for_each_request(sim, issuer, life):
    issuer.life = life
    assert (sim.run().written, len(issuer.requests)) == (300, 1)


@pytest.mark.parametrize(
    ("algorithm", "own", "subject"),
    [("RS256", {"sub": "ada"}, "ada"), ("ES384", {}, "robot"), ("ES384", {"sub": None}, None)],
)
def test_a_private_key_signs_a_grant(sim, shop, issuer, world, algorithm, own, subject):
    if algorithm == "RS256":
        key = rsa.generate_private_key(65537, 2048)
    else:
        key = ec.generate_private_key(ec.SECP384R1())
    (sim.folder / "key.pem").write_text(pem(key).replace("\n", "\\n"))
    auth = {"type": "oauth2", "tokenUrl": issuer.url, "clientId": "robot", "scope": "read"}
    auth |= {"privateKey": "${file:key.pem}", "keyId": "k1", "claims": own}
    sim.configure(shop_endpoint(shop, auth=auth), orders=orders())
    shop.token = "granted"
    answering(issuer, Response({"access_token": "granted"}))
    assert sim.run().written == 300
    form = form_of(issuer.requests[0])
    public = jwk.import_key(pem(key), "RSA" if algorithm == "RS256" else "EC")
    grant = jwt.decode(form["assertion"], public, [algorithm])
    assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
    assert grant.header["kid"] == "k1" and grant.claims["exp"] > world.clock.now()
    claims = [grant.claims.get(name) for name in ("iss", "sub", "aud", "scope")]
    assert claims == ["robot", subject, issuer.url, "read"]


LOGIN = {"type": "login", "path": "/login", "tokenField": "session.id"}
LOGIN["body"] = {"user": "ada", "login": {"pass": "pw&7f3a"}, "days": 1.5}


@pytest.mark.parametrize("header", [None, "X-Session"])
def test_a_login_is_made_again_after_a_401(sim, shop, header):
    logins = []

    def sessions(request):
        if request.path == "/api/login":
            logins.append(request.json)
            return Response({"session": {"id": f"session-{len(logins)}"}})
        good = f"session-{1 + (len(shop.requests) > 2)}"
        given = request.headers[header or "Authorization"]
        return None if given == (good if header else f"Bearer {good}") else Response({}, 401)

    shop.before = sessions
    shop.fill(300)
    sim.configure(shop_endpoint(shop, auth=LOGIN | {"header": header}), orders=orders())
    assert sim.run().written == 300
    assert logins == [LOGIN["body"]] * 2


def test_a_failed_login_says_why_and_shows_no_secret(sim, shop):
    sim.configure(shop_endpoint(shop, auth=LOGIN), orders=orders())
    shop.before = lambda request: Response(request.body.replace(b"&", b"&amp;"), 401)
    error = sim.failure()
    assert "Could not log in" in error and "7f3a" not in error and len(shop.requests) == 1
    shop.before = lambda _: Response({"token": "canary-7f3a"})
    error = sim.failure()
    assert "The reply's fields are “token”" in error and "7f3a" not in error


def certify(folder, name):
    """Writes a certificate for this machine that is its own authority, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject, day = x509.Name.from_rfc4514_string(f"CN={name}"), timedelta(days=1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    signed = builder.add_extension(names, False).sign(key, hashes.SHA256())
    (folder / f"{name}.crt").write_bytes(signed.public_bytes(serialization.Encoding.PEM))
    (folder / f"{name}.key").write_text(pem(key))
    (folder / f"{name}.locked").write_text(pem(key, b"phrase"))
    return folder / f"{name}.crt", folder / f"{name}.key"


def test_a_client_certificate_goes_to_its_own_origin_only(project, monkeypatch):
    served, client = certify(project.folder, "server"), certify(project.folder, "client")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(served[0]))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*served)
    tls.load_verify_locations(client[0])
    tls.verify_mode, shown = ssl.CERT_OPTIONAL, []

    def secured(server):
        def accept():
            connection = tls.wrap_socket(server._listener.socket.accept()[0], True)
            shown.append(bool(connection.getpeercert()))
            return connection, None

        server._listener.get_request = accept
        return f"{server.url}/api".replace("http:", "https:")

    with SampleShop() as shop, SampleShop() as other:
        other.fill(2)
        answering(shop, Response(None, 302, {"Location": f"{secured(other)}/orders"}))
        files = {"cert": "client.crt", "key": "client.key"}
        project.configure(shop_endpoint(shop, url=secured(shop), tls=files), orders=orders())
        assert project.run().written == 2
    assert shown[:2] == [True, False]


OAUTH = {"type": "oauth2", "tokenUrl": "http://127.0.0.1:1", "clientId": "id"}
SECRET = OAUTH | {"clientSecret": "s3cret"}


@pytest.mark.parametrize(
    ("settings", "where", "said"),
    [
        ({"auth": OAUTH}, "auth", "needs `clientSecret`, `refreshToken` or `privateKey`"),
        ({"auth": OAUTH | {"refreshTokn": "x"}}, "refreshTokn", "Did you mean refreshToken?"),
        ({"auth": OAUTH | {"privateKey": "a.key"}}, "privateKey", "write ${file:key.pem}"),
        ({"auth": OAUTH | {"privateKey": "${file:a.locked}"}}, "privateKey", "passphrase"),
        ({"auth": OAUTH | {"refreshToken": "abcd", "privateKey": "k"}}, "privateKey", "Keep one"),
        ({"auth": SECRET | {"params": {"client_id": "x"}}}, "params", "Set `clientId`"),
        ({"auth": SECRET | {"claims": {"sub": "x"}}}, "claims", "Add `privateKey`"),
        ({"auth": LOGIN | {"path": "http://127.0.0.1:1/in"}}, "path", "such as /login"),
        ({"auth": LOGIN | {"header": "X Y"}}, "header", "not a valid header name"),
        ({"tls": {"cert": "none.crt"}}, "cert", "No such file"),
        ({"tls": {"cert": "${file:a.crt}"}}, "cert", "must be the path of a file"),
        ({"tls": {"cert": "a.crt"}}, "tls", "its private key in `cert` or `key`"),
        ({"tls": {"cert": "a.crt", "key": "b.key"}}, "tls", "not the key of its `cert`"),
        ({"tls": {"cert": "a.crt", "key": "a.locked"}}, "tls", "passphrase"),
    ],
)
def test_a_mistake_is_reported_at_its_line_with_the_fix(project, settings, where, said):
    certify(project.folder, "a"), certify(project.folder, "b")
    endpoint = {"type": "http", "url": "http://127.0.0.1:1"} | settings
    text = json.dumps({"endpoints": {"api": endpoint}}, indent=1)
    project.path.write_text(text)
    with pytest.raises(headwater.ConfigError) as caught:
        project.load()
    [problem] = caught.value.problems
    line = text[: text.index(f'"{where}"')].count("\n") + 1
    assert problem.startswith(f"headwater.yaml:{line}: ") and said in problem
