"""The datasets `comments`, `worklogs` and `changelog`: every child of each selected issue."""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from pyroaring import BitMap64

from headwater.contracts import GONE, Record, TransientState
from headwater.errors import BrokenReply
from headwater.sources.jira import cdm
from headwater.sources.jira.api import JiraApi, Json, understood
from headwater.sources.jira.datasets import Columns, mark
from headwater.sources.jira.fetching import Fetcher
from headwater.sources.jira.packing import pack, readable, unpack
from headwater.sources.jira.selection import Facts, Selection
from headwater.sources.jira.settings import JiraInput
from headwater.support.values import to_json

SHARD = 1024  # issue IDs to a state entry, so that a batch rewrites few of them
READINGS = 4

Known = dict[str, int]  # a checksum of each child that was delivered, by ID; 0 for unknown


class Children:
    def __init__(
        self, api: JiraApi, input: JiraInput, selection: Selection, state: TransientState
    ) -> None:
        self._api, self._state, self._fields = api, state, selection.fields
        self._kind, self._raw, self._marks = input.dataset, input.mode == "raw", input.reconcile
        self._prefix = f"ingestion:{api.context.pipeline}:jira_children:"
        self._open: dict[int, dict[int, Known]] = {}
        # A worklog can move to another issue, and must not then be marked as lost by the first.
        self._arrived, self._delivered_issues = BitMap64(), BitMap64()
        when = "created" if self._kind == "changelog" else "updated"
        if self._raw:
            self.columns = Columns(("id",), ("issueId",), ("issueKey",), (when,))
        else:
            self.columns = Columns(("id",), ("issue_id",), ("issue_key",), (f"{when}_at",))

    def load(self, fetcher: Fetcher, ids: Sequence[int]) -> dict[int, tuple[Facts, list[Record]]]:
        with understood(self._kind):
            if self._kind != "changelog":
                found = fetcher.fetch(ids, [*self._fields, self._kind.removesuffix("s")])
                lists = {id: self._whole_list(id, issue) for id, (_, issue) in found.items()}
            elif self._api.cloud:
                found = fetcher.fetch(ids, self._fields)
                lists = dict(self._changelogs(fetcher, list(found)))
            else:
                found = fetcher.fetch(ids, self._fields, "changelog")
                lists = {id: _embedded_changelog(issue) for id, (_, issue) in found.items()}
            return {
                id: (found[id][0], self._rows(found[id][0], children))
                for id, children in lists.items()
                if children is not None
            }

    def _whole_list(self, id: int, issue: Json) -> list[Json] | None:
        """The list inside an issue is cut at 20. None if the issue has vanished meanwhile."""
        field = self._kind.removesuffix("s")
        embedded = issue["fields"].get(field)
        if embedded and len(embedded[self._kind]) >= embedded["total"]:
            return list(embedded[self._kind])
        for _ in range(READINGS):
            children: dict[str, Json] = {}
            start, totals = 0, set[int]()
            while not totals or start < min(totals):
                page = self._api.issue(f"{id}/{field}", startAt=start, maxResults=5000)
                if page is None:
                    if self._api.issue(id, fields="updated") is None:
                        return None
                    raise BrokenReply(f"Jira shows {issue['key']}, and withholds its {self._kind}.")
                children |= {child["id"]: child for child in page[self._kind]}
                totals.add(page["total"])
                if not page[self._kind]:
                    break
                start += len(page[self._kind])
            if len(totals) == 1 and len(children) == start:  # else the list shifted under us
                return list(children.values())
        raise BrokenReply(f"The {self._kind} of {issue['key']} kept changing while they were read.")

    def _changelogs(self, fetcher: Fetcher, ids: list[int]) -> dict[int, list[Json]]:
        """An issue that vanishes meanwhile seems to have no history, and shifts the later pages."""
        while ids:
            logs, paged = self._bulk_changelogs(ids)
            unsure = [id for id in ids if paged or not logs[id]]
            vanished = unsure and set(unsure) - fetcher.fetch(unsure, self._fields).keys()
            if not vanished:
                return logs
            ids = [id for id in ids if id not in vanished]
        return {}

    def _bulk_changelogs(self, ids: list[int]) -> tuple[dict[int, list[Json]], bool]:
        """Also says whether they took more than a page."""
        logs: dict[int, dict[str, Json]] = {id: {} for id in ids}
        body = {"issueIdsOrKeys": list(map(str, ids)), "maxResults": 10_000}
        tokens: list[str] = []
        while True:
            page = self._api.post(
                "changelog/bulkfetch", body | ({"nextPageToken": tokens[-1]} if tokens else {})
            )
            for log in page["issueChangeLogs"]:
                logs[int(log["issueId"])] |= {it["id"]: it for it in log["changeHistories"]}
            if not (token := page.get("nextPageToken")):
                return {id: list(log.values()) for id, log in logs.items()}, bool(tokens)
            if token in tokens:
                raise BrokenReply("Paging through Jira's changelogs makes no progress.")
            tokens.append(token)

    def _rows(self, facts: Facts, children: list[Json]) -> list[Record]:
        if self._raw:
            parent = {"issueId": str(facts.id), "issueKey": facts.key}
            return [child | {"id": str(child["id"])} | parent for child in children]
        parent = {"issue_id": str(facts.id), "issue_key": facts.key}
        shape = cdm.CHILDREN[self._kind]
        return [{"id": row["id"]} | parent | row for child in children for row in shape(child)]

    def deliver(self, issue: int, rows: list[Record], *, anew: bool) -> list[Record]:
        shard = self._shard(issue)
        before = shard.pop(issue, {})
        now = {row["id"]: crc32(to_json(row)) or 1 for row in rows}
        changed = [row for row in rows if anew or before.get(row["id"]) != now[row["id"]]]
        if kept := now if self._marks else before | now:
            shard[issue] = kept
        marks = self._marked(issue, before.keys() - kept.keys(), GONE)
        if self._kind == "worklogs":
            self._arrived.update(map(int, now.keys() - before.keys()))
            self._delivered_issues.add(issue)
        return changed + marks

    def retire(self, issue: int, reason: str) -> list[Record]:
        return self._marked(issue, self._shard(issue).pop(issue, {}), reason)

    def _marked(self, issue: int, ids: Iterable[str], reason: str) -> list[Record]:
        if issue not in self._delivered_issues:  # else it is here that they arrived
            ids = (id for id in ids if not (id.isdecimal() and int(id) in self._arrived))
        return [mark(id, reason, self._api) for id in sorted(ids)]

    def distrust(self, issues: Iterable[int]) -> None:
        for issue in issues:
            self.adopt(issue, list(self._shard(issue).get(issue, ())))

    def adopt(self, issue: int, live: Sequence[str]) -> None:
        self._shard(issue).pop(issue, None)
        if live:
            self._shard(issue)[issue] = dict.fromkeys(live, 0)

    def known(self) -> Iterator[tuple[int, Known]]:
        for name in self._state.keys(self._prefix):
            yield from self._read(name).items()

    def save(self, state: TransientState) -> None:
        for number, shard in self._open.items():
            if shard:
                state.set(f"{self._prefix}{number}", {"children": pack(shard)})
            else:
                state.delete(f"{self._prefix}{number}")
        self._open.clear()

    def _shard(self, issue: int) -> dict[int, Known]:
        if (number := issue // SHARD) not in self._open:
            if len(self._open) >= 256:
                self.save(self._state)
            self._open[number] = self._read(f"{self._prefix}{number}")
        return self._open[number]

    def _read(self, name: str) -> dict[int, Known]:
        entry = self._state.get(name)
        with readable(name):
            return unpack(str(entry.get("children")), dict[int, Known]) if entry else {}


def _embedded_changelog(issue: Json) -> list[Json] | None:
    log = issue["changelog"]
    if len(log["histories"]) < log.get("total", 0):
        raise BrokenReply(f"Jira gave only a part of the changelog of {issue['key']}.")
    return list(log["histories"])
