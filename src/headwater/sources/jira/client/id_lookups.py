"""Data Center names an epic by its key, and in a changelog a user by theirs. Rows want IDs."""

import threading
from collections.abc import Callable, Collection

from headwater.errors import BrokenReply, RequestError
from headwater.sources.jira.client import jql, users
from headwater.sources.jira.client.api import JiraApi
from headwater.sources.jira.client.values import Json, expected_shape
from headwater.support.groups import in_groups

MOST_KEYS = 200_000  # that are remembered in passing; any other costs a search
KEYS_A_SEARCH = 100
SINGLE_LOOKUPS = 20  # after so many, reading the whole list of users is likely to be cheaper


class IssueIds:
    """Safe to share between threads."""

    def __init__(self, api: JiraApi) -> None:
        self._api = api
        self._known: dict[str, str | None] = {}

    def note(self, issues: list[Json]) -> None:
        if not self._api.cloud and len(self._known) < MOST_KEYS:
            self._known.update({it["key"]: str(it["id"]) for it in issues if "key" in it})

    def learn(self, keys: Collection[str]) -> None:
        """Saves `of` a request for each. The index also knows an issue that cannot be read."""
        unknown = sorted(key for key in keys if key not in self._known)
        for some in in_groups(unknown, KEYS_A_SEARCH):
            self._search(some)

    def _search(self, keys: list[str]) -> None:
        query = f"key in ({jql.listed(map(jql.text, keys))})"
        more: Json = {} if self._api.cloud else {"validateQuery": False}
        try:
            page = self._api.search(query, ["id", "key"], len(keys), **more)
        except RequestError as error:
            is_warning = self._api.cloud and isinstance(error, BrokenReply)
            if error.status in (400, 500) or is_warning:  # for one of them; `of` will find which
                return
            raise
        with expected_shape("search result"):
            self._known.update({it["key"]: str(it["id"]) for it in page.issues})

    def of(self, key: str) -> str | None:
        """None if that issue is deleted or hidden."""
        if key not in self._known:
            issue = self._api.issue(key, fields="id")
            with expected_shape("issue"):
                self._known[key] = issue and str(issue["id"])
        return self._known[key]


class Logins:
    """Safe to share between threads."""

    def __init__(self, api: JiraApi, everyone: Callable[[], Collection[Json]]) -> None:
        self._api, self._everyone = api, everyone
        self._known: dict[str, str] = {}
        self._lookups, self._listed, self._lock = 0, False, threading.Lock()

    def note(self, user: Json | None) -> None:
        if user and user.get("key") and user.get("name"):
            self._known[user["key"]] = user["name"]

    def of(self, key: str) -> str:
        """The key itself for a user whom Jira does not show."""
        if key not in self._known:
            with self._lock:
                if key not in self._known and not self._listed and self._lookups < SINGLE_LOOKUPS:
                    self._lookups += 1
                    self.note(users.find_by_key(self._api, key))
                if key not in self._known and not self._listed:
                    for user in self._everyone():
                        self.note(user)
                    self._listed = True
        return self._known.get(key, key)
