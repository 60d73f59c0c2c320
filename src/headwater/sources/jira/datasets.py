"""What the sync needs of a dataset, and the dataset `issues`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from headwater.contracts import Mark, Record, Table, TransientState
from headwater.errors import HeadwaterError
from headwater.sources.jira import cdm, metadata
from headwater.sources.jira.api import JiraApi, Json, understood
from headwater.sources.jira.fetching import Fetcher
from headwater.sources.jira.selection import Facts, Selection, matching, not_known
from headwater.sources.jira.settings import JiraInput
from headwater.support import moments


class Columns(NamedTuple):
    """Where a row of the output has these."""

    id: tuple[str, ...]
    issue_id: tuple[str, ...]
    issue_key: tuple[str, ...]
    updated: tuple[str, ...]


class Dataset(Protocol):
    """Rows that come and go with an issue."""

    columns: Columns

    def load(self, fetcher: Fetcher, ids: Sequence[int]) -> dict[int, tuple[Facts, list[Record]]]:
        """Each issue's current rows. It runs on a worker thread."""

    def deliver(self, issue: int, rows: list[Record], *, anew: bool) -> list[Record]:
        """What the output needs to hold just these rows. `anew`: trust nothing known of them."""

    def retire(self, issue: int, reason: str) -> list[Record]: ...

    def distrust(self, issues: Iterable[int]) -> None:
        """Has all the rows of these issues delivered again when they are next loaded."""

    def adopt(self, issue: int, live: Sequence[str]) -> None:
        """Takes these to be the issue's rows in the output."""

    def save(self, state: TransientState) -> None: ...


def mark(id: int | str, reason: str, api: JiraApi) -> Mark:
    return Mark({"id": str(id)}, reason, moments.at(api.context.clock.now()))


def live_rows(table: Table, *paths: tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
    """Those with an issue ID at the first path, which comes back as a number."""
    for issue, *rest in table.live_rows(paths):
        if str(issue).isdecimal():
            yield int(issue), *rest


def project_of(issue_key: object) -> str | None:
    return str(issue_key).rpartition("-")[0] or None


class Issues:
    def __init__(self, api: JiraApi, input: JiraInput, selection: Selection) -> None:
        self._api, self._raw = api, input.mode == "raw"
        updated = ("fields", "updated") if self._raw else ("updated_at",)
        self.columns = Columns(("id",), ("id",), ("key",), updated)
        known = metadata.fields(api) if input.fields or not self._raw else []
        with understood("list of fields"):
            self._chosen = _field_ids(input.fields, known)
            self._names = cdm.custom_names(known, self._chosen)
        everything = ["*all"] if self._raw else ["*all", "-comment", "-worklog"]
        self._asked = sorted({*self._chosen, *selection.fields}) if self._chosen else everything

    def load(self, fetcher: Fetcher, ids: Sequence[int]) -> dict[int, tuple[Facts, list[Record]]]:
        found = fetcher.fetch(ids, self._asked)
        with understood("issue"):
            return {id: (facts, [self._row(issue)]) for id, (facts, issue) in found.items()}

    def _row(self, issue: Json) -> Record:
        fields = issue["fields"]
        if self._chosen:  # less those that only the filter needed, so that it shapes no row
            kept = {"project", "updated", *self._chosen}
            fields = {name: value for name, value in fields.items() if name in kept}
        row = {"id": str(issue["id"]), "key": issue["key"], "fields": fields}
        return row if self._raw else cdm.issue(row, self._api.site_url, self._names)

    def deliver(self, issue: int, rows: list[Record], *, anew: bool) -> list[Record]:
        return rows

    def retire(self, issue: int, reason: str) -> list[Record]:
        return [mark(issue, reason, self._api)]

    # The ledger is all that there is to know of issues.

    def distrust(self, issues: Iterable[int]) -> None: ...

    def adopt(self, issue: int, live: Sequence[str]) -> None: ...

    def save(self, state: TransientState) -> None: ...


def _field_ids(names: list[str], known: list[Json]) -> list[str]:
    """A name that two fields share gives both."""
    ids, unknown = [], []
    for name in names:
        found = matching(name, known, "id") or matching(name, known, "name", "untranslatedName")
        ids += [field["id"] for field in found]
        if not found and name.casefold() in ("id", "key"):
            ids.append("updated")  # every row has all three
        elif not found:
            unknown.append(not_known("field", name, (field["name"] for field in known)))
    if unknown:
        raise HeadwaterError("\n".join(unknown))
    return ids
