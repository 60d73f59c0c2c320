"""Turns an endpoint's `auth` into headers and query parameters."""

import threading
from base64 import b64encode
from collections.abc import Callable
from urllib.parse import quote_plus, urlencode

from headwater.errors import BrokenReply, RequestError
from headwater.net.reply import Reply
from headwater.net.settings import ApiKeyAuth, BasicAuth, BearerAuth, HttpEndpoint, OAuth2Auth
from headwater.support.clock import Clock
from headwater.support.redaction import Secrets

PostForm = Callable[[str, bytes, dict[str, str]], Reply]


class Credentials:
    def __init__(
        self, endpoint: HttpEndpoint, secrets: Secrets, clock: Clock, post: PostForm
    ) -> None:
        self._secrets, self._clock, self._post = secrets, clock, post
        self._headers = dict(endpoint.headers)
        self._oauth = endpoint.auth if isinstance(endpoint.auth, OAuth2Auth) else None
        self._lock = threading.Lock()
        self._renew_at = float("-inf")
        self.query: dict[str, str] = {}
        match auth := endpoint.auth:
            case BearerAuth():
                self._headers["Authorization"] = f"Bearer {auth.token.get_secret_value()}"
            case BasicAuth():
                password = auth.password.get_secret_value() if auth.password else ""
                self._headers["Authorization"] = self._basic(auth.username, password)
            case ApiKeyAuth():
                place = self.query if auth.place == "query" else self._headers
                place[auth.name] = auth.value.get_secret_value()

    def headers(self) -> dict[str, str]:
        """Asked for before every try, so that a token cannot expire between retries."""
        with self._lock:
            if self._oauth and self._clock.monotonic() >= self._renew_at:
                self._renew(self._oauth)
            return self._headers

    def refused(self, used: dict[str, str]) -> bool:
        """Notes that `used` got a 401, and says whether another try would differ."""
        with self._lock:
            if used is self._headers:  # else another thread has renewed the token already
                self._renew_at = float("-inf")
            return self._oauth is not None

    def _basic(self, username: str, password: str) -> str:
        encoded = b64encode(f"{username}:{password}".encode()).decode()
        self._secrets.add("[basic credentials]", encoded)
        return f"Basic {encoded}"

    def _renew(self, auth: OAuth2Auth) -> None:
        asked = self._clock.monotonic()
        reply = self._ask(auth)
        try:
            answer = reply.json()
        except BrokenReply:
            answer = None  # its message quotes the body, which may hold a token
        grant = answer if isinstance(answer, dict) else {}
        token = grant.get("access_token")
        if not token or not isinstance(token, str):
            raise RequestError(
                f"{reply.request} gave no JSON with an access_token. Check `auth.tokenUrl`."
            )
        self._secrets.add("[access token]", token)
        self._headers = self._headers | {"Authorization": f"Bearer {token}"}
        try:
            life = float(grant["expires_in"])
            self._renew_at = asked + life - min(60, life / 2)
        except (KeyError, TypeError, ValueError):
            self._renew_at = float("inf")

    def _ask(self, auth: OAuth2Auth) -> Reply:
        """Servers take the client's credentials in the form or in a header, and rarely both."""
        form = {"grant_type": "client_credentials"} | ({"scope": auth.scope} if auth.scope else {})
        secret = auth.client_secret.get_secret_value()
        try:
            client = {"client_id": auth.client_id, "client_secret": secret}
            return self._post(auth.token_url, urlencode(form | client).encode(), {})
        except RequestError as error:
            if error.status not in (400, 401, 403):
                raise
        header = {"Authorization": self._basic(quote_plus(auth.client_id), quote_plus(secret))}
        return self._post(auth.token_url, urlencode(form).encode(), header)
