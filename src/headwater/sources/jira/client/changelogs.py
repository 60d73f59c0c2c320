"""Gets each issue's whole changelog. On Cloud the one inside the issue is cut at 40."""

from collections.abc import Sequence

from headwater.errors import BrokenReply, RequestError
from headwater.sources.jira.client.api import JiraApi
from headwater.sources.jira.client.blame import blame, may_be_one_issue
from headwater.sources.jira.client.children import Lists
from headwater.sources.jira.client.fetching import Fetcher, Found
from headwater.sources.jira.client.values import Json, expected_shape
from headwater.support.values import dig

Logs = dict[int, list[Json]]


def read(fetcher: Fetcher, found: Found) -> Lists:
    lists, cut = Lists(), []
    for id, (_, issue) in found.items():
        try:
            lists.whole[id] = _embedded(issue)
        except BrokenReply:
            if fetcher.api.cloud:
                cut.append(id)
            else:
                _alone(fetcher, id, lists)
    if cut:
        _many(fetcher, cut, lists)
    for id in cut:  # a changelog only grows, so the bulk reply has left some out
        total = dig(found[id][1], "changelog.total")
        if id in lists.whole and isinstance(total, int) and len(lists.whole[id]) < total:
            del lists.whole[id]
            _alone(fetcher, id, lists)
    return lists


def _embedded(issue: Json) -> list[Json]:
    with expected_shape("changelog"):
        histories = list(issue["changelog"]["histories"])
        if len(histories) < issue["changelog"].get("total", 0):
            raise BrokenReply(
                f"Jira gave only a part of the changelog of the issue {issue['id']}.", public=True
            )
    return histories


def _alone(fetcher: Fetcher, id: int, lists: Lists) -> None:
    """Data Center has no list of changelogs, but a single issue may come with more of its own."""
    api = fetcher.api

    def ask(id: int) -> list[Json] | None:
        if (issue := api.issue(id, fields="updated", expand="changelog")) is None:
            return None
        return list(api.paged(f"issue/{id}/changelog")) if api.cloud else _embedded(issue)

    try:
        if (histories := ask(id)) is None:
            lists.vanished.add(id)
        else:
            lists.whole[id] = histories
    except RequestError as error:
        lists.unreadable[id] = blame(id, error, ask, fetcher.witnesses)


def _many(fetcher: Fetcher, ids: list[int], lists: Lists, once: bool = False) -> None:
    api = fetcher.api
    try:
        logs, paged = _bulk(api, ids, once and len(ids) > 1)
    except RequestError as error:
        if len(ids) == 1 or not may_be_one_issue(error):
            reason = blame(ids[0], error, lambda id: _bulk(api, [id]), fetcher.witnesses)
            lists.unreadable[ids[0]] = reason
            return
        for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
            _many(fetcher, half, lists, once=True)
        return
    # An issue that vanishes meanwhile seems to have no history, and shifts the later pages.
    unsure = [id for id in ids if paged or not logs[id]]
    there = fetcher.fetch(unsure, ["project", "updated"]) if unsure else None
    vanished = set(unsure) - {*there.found, *there.unreadable} if there else set()
    lists.vanished |= vanished
    if not (vanished and paged):
        lists.whole |= {id: log for id, log in logs.items() if id not in vanished}
    elif left := [id for id in ids if id not in vanished]:
        _many(fetcher, left, lists)


def _bulk(api: JiraApi, ids: Sequence[int], once: bool = False) -> tuple[Logs, bool]:
    """Also says whether they took more than a page."""
    logs: dict[int, dict[str, Json]] = {id: {} for id in ids}
    body = {"issueIdsOrKeys": list(map(str, ids)), "maxResults": 10_000}
    tokens: list[str] = []
    with expected_shape("changelog"):
        while True:
            onward = {"nextPageToken": tokens[-1]} if tokens else {}
            page = api.post("changelog/bulkfetch", body | onward, once=once)
            for log in page["issueChangeLogs"]:
                logs[int(log["issueId"])] |= {it["id"]: it for it in log["changeHistories"]}
            if not (token := page.get("nextPageToken")):
                return {id: list(log.values()) for id, log in logs.items()}, bool(tokens)
            if token in tokens:
                raise BrokenReply(
                    "Paging through Jira's changelogs makes no progress.", public=True
                )
            tokens.append(token)
