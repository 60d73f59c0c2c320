"""Shows and edits stored state between runs."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from headwater.config.model import Config
from headwater.contracts import Cursor, Cursors
from headwater.engine.connections import World
from headwater.engine.rejects import carried_over, stored_record
from headwater.engine.session import Session
from headwater.engine.start import known_tables
from headwater.engine.survey import look_at
from headwater.errors import Conflict, DamagedState, StateError, UsageError
from headwater.state.document import Reject, StateDocument, TableState
from headwater.state.entries import Entries
from headwater.state.store import Lease, StateStore
from headwater.support import moments


class SetAside(Struct, frozen=True):
    """A record that is set aside, as users see it."""

    pipeline: str
    table: str
    id: str
    key: dict[str, Any] | None
    reason: str
    record: Any
    tries: int
    last_tried: datetime


class StateEditor:
    """Every edit takes the pipeline's lock, and so raises AlreadyRunning during a run."""

    def __init__(self, config: Config, store: StateStore, world: World) -> None:
        self._config, self._store, self._world = config, store, world

    def cursors(self, name: str) -> list[Cursor]:
        cursors = self._config.pipeline(name).source.cursors
        return cursors.show(name, Entries(self._store.read(name))) if cursors else []

    def set(self, name: str, key: str, value: str, *, seen: str | None = None) -> None:
        """Moves one cursor: a Jira project's, `lastTimestamp` or `lastID`.

        Raises Conflict if it no longer stands at `seen`, where that is given. "" is nowhere.
        """
        with self.editing(name) as entries:
            if seen is not None:
                shown = self._cursors(name).show(name, entries)
                if (now := next((it.value for it in shown if it.key == key), None) or "") != seen:
                    raise Conflict(
                        f"{key} has {f'moved to {now}' if now else 'been reset'} since it was "
                        "read. Nothing was changed."
                    )
            self._cursors(name).move(name, entries, key, value)

    def reset(self, name: str, key: str | None = None) -> None:
        """Forgets one cursor, or everything, so that the next run loads it from the start."""
        if key is not None:
            with self.editing(name, in_doubt=True) as entries:
                self._cursors(name).reset(name, entries, key)
            return
        with self._store.lock(self._config.pipeline(name).name) as lease:
            try:
                stored = lease.load()
            except DamagedState:
                lease.quarantine()
                return
            if stored:
                # Receipts stay: the parts that they name may not be published yet.
                tables = {
                    table: TableState(receipt=it.receipt) for table, it in stored.tables.items()
                }
                self._save(lease, name, StateDocument(tables=tables))

    def keep(self, name: str) -> None:
        """Accepts a changed config, so that the next run goes on instead of reloading."""
        pipeline = self._config.pipeline(name)
        with (
            self._store.lock(name) as lease,
            Session(self._config, pipeline, self._world, lambda _: None) as session,
        ):
            stored = lease.load() or StateDocument()
            known = known_tables(stored, next(iter(session.outlets)))
            former = {table: table for table in session.outlets}
            if len(known) == len(former) == 1:  # it may have been renamed
                former = dict(zip(former, known, strict=True))
            tables, rejects = {}, list[Reject]()
            for table, outlet in session.outlets.items():
                found, old = look_at(session, outlet)[0], known.get(former[table], TableState())
                # A table is accepted as it is now. One that vanishes later must still be refilled.
                tables[table] = TableState(
                    identity=found.identity,
                    written=found.standing.has_rows
                    if found.standing
                    else old.written and found.exists,
                    checkpoint=found.standing and found.standing.checkpoint,
                    receipt=old.receipt,
                )
                refiltered = old.identity.get("filters") != found.identity.get("filters")
                rejects += [
                    carried_over(reject, outlet, refiltered=refiltered)
                    for reject in stored.rejects
                    if reject.table == former[table]
                ]
            self._save(lease, name, replace(stored, tables=tables, rejects=rejects))

    def rejects(self, name: str) -> list[SetAside]:
        resolved, stored = self._config.pipeline(name).resolved, self._store.read(name)
        names = {route.spec.name: route.name for route in resolved.routes} if resolved else {}
        return [
            SetAside(
                name,
                names.get(it.table, it.table),
                it.id,
                it.key,
                it.reason,
                stored_record(it),
                it.tries,
                it.last_tried,
            )
            for it in (stored.rejects if stored else ())
        ]

    def drop_rejects(self, name: str, ids: Collection[str] | None = None) -> int:
        """Forgets these records, or all that are set aside, and counts them."""
        with self._store.lock(self._config.pipeline(name).name) as lease:
            stored = lease.load() or StateDocument()
            kept = [it for it in stored.rejects if ids is not None and it.id not in ids]
            if dropped := len(stored.rejects) - len(kept):
                self._save(lease, name, replace(stored, rejects=kept))
            return dropped

    def orphans(self) -> list[str]:
        """Pipelines that have state and are no longer in the config."""
        own, found = self._config.document.path, []
        for name in self._store.pipelines():
            if name not in self._config.pipelines:
                with suppress(StateError):  # what cannot be read may not be ours to remove
                    stored = self._store.read(name)
                    if stored and stored.pipeline_id == name and stored.config in (None, own.name):
                        found.append(name)
        return found

    def prune(self) -> list[str]:
        orphans = self.orphans()
        for name in orphans:
            with self._store.lock(name) as lease:
                lease.erase()
        return orphans

    def _cursors(self, name: str) -> Cursors:
        if (cursors := self._config.pipeline(name).source.cursors) is None:
            raise UsageError(f"The source of {name} has no cursors to edit. It can only be reset.")
        return cursors

    @contextmanager
    def editing(self, name: str, *, in_doubt: bool = False) -> Iterator[Entries]:
        with self._store.lock(self._config.pipeline(name).name) as lease:
            stored = lease.load() or StateDocument()
            entries = Entries(stored)
            yield entries
            entries.accept()
            edited = entries.into(stored)
            self._save(lease, name, edited.in_doubt() if in_doubt else edited)

    def _save(self, lease: Lease, name: str, document: StateDocument) -> None:
        now = moments.rfc3339(moments.at(self._world.clock.now()))
        config = self._config.document.path.name
        lease.save(replace(document, pipeline_id=name, updated_at=now, config=config))
