"""What gives tokens: an OAuth server whose refresh tokens work only once, and an API's login."""

from urllib.parse import parse_qs

from headwater.demo.server import Response, SampleServer

SESSION = 6  # seconds that a login lasts, which is less than a run
MOST_UNUSED = 50  # logins in a row; no run should come near it


class TokenServer(SampleServer):
    """Its tokens begin with `prefix`. `api` takes only the latest access token."""

    def __init__(self, now, api, prefix, disk):
        super().__init__(now)
        self._api, self._prefix, self._number, self.keep_requests = api, prefix, 0, 0
        self.latest_is_unused = self.has_refused = False
        answer = api.answer

        def noting(request):
            # What other threads send as the process dies, or fails to save it, shows nothing.
            if not (disk.crashed or disk.was_full):
                self.latest_is_unused &= request.headers.get("Authorization") != self._bearer()
            return answer(request)

        api.answer = noting

    def auth(self):
        """The settings of a new grant, as its user would put them in the config."""
        self._number += 1
        self.latest_is_unused = False
        return {
            "type": "oauth2",
            "tokenUrl": f"{self.url}/token",
            "clientId": "headwater",
            "refreshToken": self._token("refresh"),
        }

    def answer(self, request):
        if parse_qs(request.body.decode())["refresh_token"] != [self._token("refresh")]:
            self.has_refused = True
            return Response({"error": "invalid_grant"}, 400)
        self._number += 1
        self._api.token, self.latest_is_unused = self._token("access"), True
        tokens = {f"{kind}_token": self._token(kind) for kind in ("access", "refresh")}
        return Response(tokens | {"token_type": "Bearer", "expires_in": 900})

    def _token(self, kind):
        return f"{self._prefix}-{kind}-{self._number}"

    def _bearer(self):
        return f"Bearer {self._token('access')}"


class Logins:
    """Gives `api` a `/login`. It takes only the latest token, and not for long."""

    def __init__(self, now, api, prefix):
        self._now, self._api, self._prefix = now, api, prefix
        self._number = self._expiry = self._unused = 0
        self.is_barred = False  # it still gives tokens, and takes none
        self._answer, api.answer = api.answer, self.answer

    def auth(self):
        body = {"username": "loader", "password": "sample-password"}
        return {"type": "login", "path": "/login", "body": body, "tokenField": "session.token"}

    def answer(self, request):
        if request.path == "/login":
            self._number, self._unused = self._number + 1, self._unused + 1
            assert self._unused < MOST_UNUSED, "it logs in without end"
            self._api.token, self._expiry = f"{self._prefix}-{self._number}", self._now() + SESSION
            return Response({"session": {"token": self._api.token}})
        if self.is_barred or self._now() > self._expiry:
            token = request.headers["Authorization"].removeprefix("Bearer ")
            return Response({"error": f"The session {token} is over."}, 401)
        self._unused = 0
        return self._answer(request)
