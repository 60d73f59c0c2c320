"""Talks to one Jira site, and never takes a failed read for an empty one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from headwater.contracts import Context
from headwater.errors import BrokenReply, RequestError
from headwater.net.reply import Reply
from headwater.sources.batches import gather
from headwater.support import moments

Json = dict[str, Any]


def millis(stamp: str | int) -> int:
    """A Jira timestamp. Bulk changelogs give a number: milliseconds, or by the spec seconds."""
    if isinstance(stamp, str) and not stamp.isdecimal():
        return moments.to_millis(datetime.fromisoformat(stamp))
    return int(stamp) if int(stamp) > 1e11 else int(stamp) * 1000


@contextmanager
def understood(what: str) -> Iterator[None]:
    """Wraps code that picks a reply apart."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise BrokenReply(f"Jira's {what} came in an unexpected shape ({error!r}).") from error


@dataclass(frozen=True)
class SearchPage:
    issues: list[Json]
    following: str | int | None  # a token on Cloud, an offset on Data Center


class JiraApi:
    """Signs in as it is made."""

    def __init__(self, endpoint: str, context: Context) -> None:
        self.context = context
        self._client = context.http(endpoint)
        self.width = self._client.endpoint.concurrency
        self._version = 2
        (info, arrived), _ = gather(
            [self._server_info, self.check_signed_in], lambda ask: ask(), 2, context
        )
        with understood("serverInfo"):
            about = info.json()
            self.cloud: bool = about.get("deploymentType") == "Cloud"
            self.site_url: str = (about.get("baseUrl") or self._client.endpoint.url).rstrip("/")
            by_header = int((info.received - info.behind) * 1000)
            self.began = millis(about["serverTime"]) if about.get("serverTime") else by_header
        self._arrived: float = arrived
        self._version = 3 if self.cloud else 2

    def now(self) -> int:
        """Jira's clock, or a little before it."""
        return self.began + int((self.context.clock.monotonic() - self._arrived) * 1000)

    def _server_info(self) -> Any:
        return self._call("GET", "serverInfo"), self.context.clock.monotonic()

    def check_signed_in(self) -> Any:
        """Cloud serves a bad token as anonymous, with empty 200s. Only this call says 401."""
        endpoint = self._client.endpoint
        if endpoint.auth or endpoint.headers:
            return self._call("GET", "myself", tolerate=() if endpoint.auth else (401,)).status
        return None

    def get(self, path: str, **query: Any) -> Any:
        return self._call("GET", path, query=query).json()

    def find(self, path: str, **query: Any) -> Any:
        """None for a 404, which means deleted or hidden."""
        reply = self._call("GET", path, query=query, tolerate=(404,))
        return None if reply.status == 404 else reply.json()

    def issue(self, path: int | str, **query: Any) -> Any:
        """An issue or a part of it. None if it is deleted or hidden."""
        absent = (404,) if self.cloud else (404, 403)  # Data Center tells the two apart
        reply = self._call("GET", f"issue/{path}", query=query, tolerate=absent)
        if reply.status == 403 and "errorMessages" not in reply.excerpt():
            raise _forbidden(reply)  # by a proxy, and not by Jira
        return None if reply.status in absent else reply.json()

    def post(self, path: str, body: Json) -> Any:
        return self._call("POST", path, json=body).json()

    def search(
        self, jql: str, fields: list[str], size: int, position: str | int | None = None, **more: Any
    ) -> SearchPage:
        body = {"jql": jql, "fields": fields, "maxResults": size, **more}
        with understood("search result"):
            if not self.cloud:
                start = int(position or 0)
                page = self.post("search", body | {"startAt": start})
                end = start + len(page["issues"])
                if end == start < page["total"]:
                    raise BrokenReply("Jira's search counts more issues, and gives none of them.")
                return SearchPage(page["issues"], end if end < page["total"] else None)
            page = self.post("search/jql", body | ({"nextPageToken": position} if position else {}))
            if page.get("warnings"):
                raise BrokenReply(f"Jira says that a search was cut short: {page['warnings']}")
            token = None if page.get("isLast") else page.get("nextPageToken")
            if page.get("isLast") is False and not token:
                raise BrokenReply("Jira's search says that there is more, and gives no token.")
            return SearchPage(list(page["issues"]), token)

    def count(self, jql: str) -> int:
        """An estimate, on Cloud."""
        with understood("count"):
            if self.cloud:
                return int(self.post("search/approximate-count", {"jql": jql})["count"])
            return int(self.post("search", {"jql": jql, "maxResults": 0})["total"])

    def _call(self, method: str, path: str, tolerate: tuple[int, ...] = (), **more: Any) -> Reply:
        path = f"rest/api/{self._version}/{path}"
        reply = self._client.request(method, path, tolerate=(401, 403, *tolerate), **more)
        reason = reply.headers.get("X-Seraph-LoginReason", "")
        if "AUTHENTICATION_DENIED" in reason:
            raise RequestError(
                "Jira has locked the account behind a CAPTCHA. Sign in once in a browser.", 401
            )
        if "AUTHENTICATED_FAILED" in reason or (reply.status == 401 and 401 not in tolerate):
            raise RequestError(
                f"Jira refused the credentials (401) at {reply.request}. The token may be wrong or "
                "expired. Cloud takes `basic` auth with an email address and an API token, and a "
                "scoped token only at https://api.atlassian.com/ex/jira/{cloudId}. Data Center "
                "takes `bearer` auth with a personal access token.",
                401,
            )
        if reply.status == 403 and 403 not in tolerate:
            raise _forbidden(reply)
        return reply


def _forbidden(reply: Reply) -> RequestError:
    return RequestError(f"{reply.request} answered 403: {reply.excerpt()}", 403)
