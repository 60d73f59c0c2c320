"""Which projects a run covers, each with its ledger, and the JQL for them."""

from collections.abc import Iterable, Sequence

from headwater.contracts import TransientState
from headwater.sources.jira import metadata
from headwater.sources.jira.api import JiraApi, understood
from headwater.sources.jira.ledger import DAY, Ledger, Ledgers
from headwater.sources.jira.metadata import Project
from headwater.sources.jira.selection import Facts, not_known, resolve
from headwater.sources.jira.settings import JiraIngestionFilter, JiraInput


class Scope:
    def __init__(
        self,
        api: JiraApi,
        input: JiraInput,
        filter: JiraIngestionFilter,
        state: TransientState,
        sweep: bool,
        upserts: bool,
    ) -> None:
        self.sweep, self.upserts = sweep, upserts
        self.api, self._context = api, api.context
        self.reconciles, self.lookback = input.reconcile, int(input.lookback * 1000)
        self.ledgers = Ledgers(self._context.pipeline, state)
        with understood("list of projects"):
            visible = [Project(int(row["id"]), row["key"]) for row in metadata.projects(api)]
        self._visible = {project.key.upper(): project for project in visible}
        # With no project in reach Jira lists no statuses either, and they are not what is wrong.
        self.selection = resolve(filter if visible else JiraIngestionFilter(), api)
        self._named = bool(filter.project_keys)
        self.unreachable: list[str] = []
        self.renamed: list[Ledger] = []
        self._by_id = {id: it for it in self.ledgers if (id := it.entry.project_id) is not None}
        self._follow_renames()
        chosen = self._choose(filter.project_keys) if self._named else self._everything()
        self.active = {project.id: self._ledger(project) for project in chosen}

    def is_active(self, ledger: Ledger) -> bool:
        return self.active.get(ledger.entry.project_id or 0) is ledger

    def since(self, ledger: Ledger) -> int:
        """Moving `updatedFrom` later marks nothing: a project keeps the earliest it loaded from."""
        earliest = ledger.entry.loaded_from
        if earliest is None or not self.reconciles:
            return self.selection.updated_from
        return min(earliest, self.selection.updated_from)

    def condition(self, ledger: Ledger) -> str:
        """All but the project. While it stays the same, the filter has not changed."""
        since = self.since(ledger)
        return (f" AND updated >= {since}" if since else "") + self.selection.jql

    def jql(self, ledgers: Sequence[Ledger], starts: Sequence[int] | None = None) -> str:
        by_start: dict[int, list[str]] = {}
        for ledger, start in zip(ledgers, starts or map(self.since, ledgers), strict=True):
            by_start.setdefault(start, []).append(str(ledger.entry.project_id))
        terms = [
            f"(project in ({', '.join(ids)}){f' AND updated >= {start}' if start else ''})"
            for start, ids in by_start.items()
        ]
        return f"({' OR '.join(terms)}){self.selection.jql}"

    def home(self, facts: Facts, *, listed: bool) -> Ledger | None:
        """The ledger that an issue belongs in. None if it is outside the filter."""
        ledger = self.active.get(facts.project)
        inside = ledger and facts.updated >= self.since(ledger)
        return ledger if inside and self.selection.matches(facts, listed=listed) else None

    def is_stale(self, facts: Facts) -> bool:
        """Whether to read the issue again by itself, because the answer may be out of date."""
        if (ledger := self.ledgers.holder(facts.id, self.active.get(facts.project))) is None:
            return False
        # Data Center answers from its index, which is no ground to mark a lately edited issue.
        lately = not self.api.cloud and facts.updated >= self.api.began - DAY
        if lately and not self.home(facts, listed=False):
            return True
        old_key = facts.key.rpartition("-")[0] in ledger.entry.former_keys
        return old_key or facts.updated < ledger.versions.get(facts.id, 0)

    def out_of_reach(self, ledgers: Iterable[Ledger]) -> list[Ledger]:
        """Asked before believing that an issue is gone: a lost permission looks just the same."""
        visible = {str(row["id"]) for row in metadata.projects(self.api)}
        self.api.check_signed_in()
        return [ledger for ledger in ledgers if str(ledger.entry.project_id) not in visible]

    def lose(self, ledger: Ledger) -> None:
        if self.is_active(ledger):
            del self.active[ledger.entry.project_id or 0]
            self._out_of_reach(ledger.key)

    def ledger_of_rows(self, key: str | None) -> Ledger | None:
        """Where rows belong whose issue keys start with `key`. None: their key was filtered out."""
        if key is None:
            return next(iter(self.active.values()), None)
        known = (it for it in self.ledgers if key == it.key)
        former = (it for it in self.ledgers if key in it.entry.former_keys)
        if ledger := next(known, None) or next(former, None):
            return ledger
        project = self._visible.get(key) or metadata.find_project(self.api, key)
        return self._ledger(project) if project else self.ledgers.add(key)

    def _follow_renames(self) -> None:
        """A rename changes every issue's key, and no issue's `updated`."""
        ids = {project.id: project for project in self._visible.values()}
        for ledger in self.ledgers:
            entry = ledger.entry
            project = ids.get(entry.project_id or 0)
            if project and project.key != entry.key:
                entry.former_keys = [
                    key for key in [*entry.former_keys, entry.key] if key != project.key
                ]
                entry.key = project.key
                self.renamed.append(ledger)
            elif not project and (successor := self._visible.get(entry.key)):
                if entry.project_id is None and successor.id not in self._by_id:
                    entry.project_id, self._by_id[successor.id] = successor.id, ledger
                else:  # another project has taken its key
                    entry.key = f"{entry.key}~{entry.project_id or 0}"

    def _ledger(self, project: Project) -> Ledger:
        if project.id not in self._by_id:
            self._by_id[project.id] = self.ledgers.add(project.key)
            self._by_id[project.id].entry.project_id = project.id
        return self._by_id[project.id]

    def _everything(self) -> list[Project]:
        for ledger in self.ledgers:
            if ledger.entry.loaded_from is not None and ledger.key.upper() not in self._visible:
                self._out_of_reach(ledger.key)
        if not self._visible:
            self.api.check_signed_in()
            self._context.warn("This account can browse no project.")
        return list(self._visible.values())

    def _choose(self, keys: list[str]) -> list[Project]:
        chosen = []
        for key in dict.fromkeys(key.strip().upper() for key in keys):
            if project := self._visible.get(key) or self._by_former_key(key):
                chosen.append(project)
            elif any(key == it.key and it.entry.project_id for it in self.ledgers):
                self._out_of_reach(key)
            else:
                self.unreachable.append(key)
                self._context.fail(not_known("project", key, self._visible))
        return chosen

    def _by_former_key(self, key: str) -> Project | None:
        ledger = next((it for it in self.ledgers if key in it.entry.former_keys), None)
        found = ledger or metadata.find_project(self.api, key)
        if project := self._visible.get(found.key.upper()) if found else None:
            self._context.warn(f"The project {key} now has the key {project.key}.")
        return project

    def _out_of_reach(self, key: str) -> None:
        self.unreachable.append(key)
        advice = "take it out of `projectKeys`" if self._named else "reset its cursor"
        (self._context.fail if self._named else self._context.warn)(
            f"The project {key} is out of reach: deleted, archived or hidden from this account. "
            f"Its rows stay as they are. Restore access, or {advice}."
        )
