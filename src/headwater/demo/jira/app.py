"""The sample Jira as a server: its sign-in, its gateway and its rate limit."""

import time
from base64 import b64encode
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from headwater.demo.jira import routes
from headwater.demo.jira.call import JiraCall
from headwater.demo.jira.model import Refusal
from headwater.demo.jira.shapes import IssueShapes
from headwater.demo.jira.site import SampleSite
from headwater.demo.jira.switches import Switches
from headwater.demo.server import Request, Response, SampleServer

_LONGEST_QUERY = 8000


class SampleJira(SampleServer, Switches):
    def __init__(
        self, cloud: bool = True, now: Callable[[], float] = time.time, context_path: str = ""
    ) -> None:
        SampleServer.__init__(self, now)
        Switches.__init__(self, cloud)
        self.context_path = context_path
        self.site = SampleSite(cloud, self.clock, self.lock)
        self.fetched: Counter[int] = Counter()  # IDs of the issues served with their summary

        self.email, self.token = "ada@example.com", "sample-jira-token"
        self.client_id, self.client_secret = "sample-client", "sample-client-secret"
        self.cloud_id = "00000000-0000-4000-8000-000000000001"
        self.access_tokens: dict[str, float] = {}  # OAuth tokens, and when each expires
        self.access_token_life = 3600

        self.node = False  # which of two Data Center nodes answered the last search
        self._second = self._requests_this_second = self._tokens_granted = 0

    @property
    def url(self) -> str:
        return self.origin + self.context_path

    @property
    def gateway_url(self) -> str:
        return f"{self.origin}/ex/jira/{self.cloud_id}"

    def endpoint(self) -> dict[str, Any]:
        """This site as an endpoint in headwater.yaml."""
        basic = {"type": "basic", "username": self.email, "password": self.token}
        auth = basic if self.cloud else {"type": "bearer", "token": self.token}
        return {"type": "jira", "url": self.url, "auth": auth}

    def answer(self, request: Request) -> Response:
        if self.cloud and request.path == "/_edge/tenant_info":
            return Response({"cloudId": self.cloud_id})
        if self.cloud and (request.method, request.path) == ("POST", "/oauth/token"):
            return self._grant(request)
        if self._over_limit():
            burst = {"Retry-After": "1", "RateLimit-Reason": "jira-burst-based"}
            headers = burst if self.cloud else {"Retry-After": "0"}
            return Response({"errorMessages": ["Rate limit exceeded."]}, 429, headers)
        base, _, rest = request.path.partition("/rest/")
        gateway = self.cloud and self.origin + base == self.gateway_url
        if not rest or not (gateway or base == self.context_path):
            return Response(
                b"<html><h1>Page not found</h1></html>", 404, {"Content-Type": "text/html"}
            )
        anonymous = not self._signed_in(request) or (self.scoped and not gateway)
        refused = anonymous and "Authorization" in request.headers
        try:
            if self.captcha:
                raise Refusal("Sign in through a browser to answer a CAPTCHA.", 403)
            if refused and (gateway or not self.anonymous_access):
                raise Refusal("Unauthorized.", 401)
            reply = self._route(request, rest, anonymous, gateway)
        except (Refusal, TypeError, ValueError) as error:
            status = error.status if isinstance(error, Refusal) else 400
            reply = Response({"errorMessages": [str(error)], "errors": {}}, status)
        if self.login_reason_header and (self.captcha or refused):
            reason = "AUTHENTICATION_DENIED" if self.captcha else "AUTHENTICATED_FAILED"
            reply.headers["X-Seraph-LoginReason"] = reason
        if self.rate_limit and not self.cloud:
            reply.headers["Retry-After"] = "0"
        return reply

    def _route(self, request: Request, rest: str, anonymous: bool, gateway: bool) -> Response:
        if sum(map(len, request.query.values())) > _LONGEST_QUERY:
            raise Refusal("The URL is too long.", 414)
        route = routes.find(self.cloud, request.method, rest)
        if gateway and route.scope in self.scopes_lacked:
            return Response({"code": 401, "message": "Unauthorized; scope does not match"}, 401)
        if route.agile and anonymous:
            raise Refusal("Client must be authenticated to access this resource.", 401)
        if route.agile and not self.software:
            raise Refusal("You do not have a valid Jira Software licence.", 403)
        shapes = IssueShapes(self.site, self, self.url, route.version)
        call = JiraCall(self, request, request.parameters(), route.subject, anonymous, shapes)
        body = route.answer(call)
        return body if isinstance(body, Response) else Response(body)

    def _signed_in(self, request: Request) -> bool:
        given = request.headers.get("Authorization", "")
        if not self.cloud:
            return given == f"Bearer {self.token}"
        expires = self.access_tokens.get(given.removeprefix("Bearer "), 0)
        basic = b64encode(f"{self.email}:{self.token}".encode()).decode()
        return given == f"Basic {basic}" or self.clock() < expires

    def _grant(self, request: Request) -> Response:
        is_json = request.body.startswith(b"{")
        form = request.json if is_json else dict(parse_qsl(request.body.decode()))
        client = (self.client_id, self.client_secret)
        if form.get("grant_type") != "client_credentials":
            return Response({"error": "unsupported_grant_type"}, 400)
        if (form.get("client_id"), form.get("client_secret")) != client:
            return Response({"error": "invalid_client"}, 401)
        self._tokens_granted += 1
        token, life = f"sample-access-token-{self._tokens_granted}", self.access_token_life
        self.access_tokens[token] = self.clock() + life
        return Response({"access_token": token, "token_type": "Bearer", "expires_in": life})

    def _over_limit(self) -> bool:
        if self.rate_limit is None:
            return False
        if (second := int(self.clock())) != self._second:
            self._second, self._requests_this_second = second, 0
        self._requests_this_second += 1
        return self._requests_this_second > self.rate_limit
