"""headwater's own tables. `_headwater_tables` has a row for each output table:

pipeline, fence   the run that may write, if state is shared between machines
layout            which column holds which field
owner, checkpoint as in `CommitRecord`
witness           its `last_synced_at`
undo, receipt     its `undos`, and the receipt of the last one
checked_at        when a run last ended well, for readers who watch how fresh the table is
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any

import msgspec

from headwater.contracts import SYNCED_AT, Context
from headwater.sinks.columns import Column
from headwater.sinks.commit_record import CommitRecord, Undo, refuse_overtaken
from headwater.sinks.kinds import Kind
from headwater.sinks.quoting import literal
from headwater.sinks.sql.driver import Driver
from headwater.support import moments

CATALOG = "_headwater_tables"
_TYPES = {"name": "TEXT PRIMARY KEY", "pipeline": "TEXT", "fence": "BIGINT"}
_TYPES |= dict.fromkeys(("layout", "owner", "checkpoint", "witness", "receipt", "undo"), "TEXT")
_decode_undos = msgspec.json.Decoder(list[Undo[str]]).decode


class SqlCatalog:
    def __init__(self, db: Driver, context: Context) -> None:
        self._db, self._context = db, context
        self._name = literal(db.traits.fold(db.table))
        self._table, self._row = db.path(CATALOG), f"WHERE name = {self._name}"
        self._checked_at = Column("checked_at", Kind.TIMESTAMP, db.traits.types[Kind.TIMESTAMP])
        self._types = _TYPES | {self._checked_at.name: self._checked_at.type}
        self._declared: set[str] = set()
        self._created = False

    def create(self) -> None:
        """Makes the row, and the catalog or those of its columns that an earlier release lacked."""
        if self._created or (self._columns() >= self._types.keys() and self.read("name")[0]):
            self._created = True
            return
        db = self._db
        with db.transaction():
            if not db.columns(CATALOG):
                db.create(CATALOG, ", ".join(map(" ".join, self._types.items())))
            declared = db.columns(CATALOG)
            for name in (name for name in self._types if name not in declared):
                db.add_column(CATALOG, name, self._types[name])
            db.sql(f"INSERT INTO {self._table} (name) VALUES ({self._name}) ON CONFLICT DO NOTHING")
        self._created = True

    def read(self, *names: str) -> tuple[Any, ...]:
        """None for each value that is not there. It creates nothing."""
        declared = self._columns()
        values = ", ".join(name if name in declared else "NULL" for name in names)
        found = self._db.sql(f"SELECT {values} FROM {self._table} {self._row}") if declared else []
        return found[0] if found else (None,) * len(names)

    def record(self) -> CommitRecord[str]:
        owner, checkpoint, last, undos = self.read("owner", "checkpoint", "witness", "undo")
        return CommitRecord(owner, checkpoint, last, _decode_undos(undos or "[]"))

    def save(self, record: CommitRecord[str], before: CommitRecord[str]) -> None:
        """Writes only what has changed, since a checkpoint may be large."""
        changes = {"witness": record.last_synced_at}
        if record.checkpoint != before.checkpoint:
            changes["checkpoint"] = record.checkpoint
        if record.undos != before.undos:
            changes["receipt"] = record.undos[-1].receipt if record.undos else None
            changes["undo"] = msgspec.json.encode(record.undos).decode() if record.undos else None
        self.write(**changes)

    def layout(self, declared: Collection[str]) -> dict[str, Any]:
        """Empty if the table, whose columns are `declared`, is not the one that was written."""
        if SYNCED_AT in declared or (declared and self.predates_owners()):
            return dict(json.loads(self.read("layout")[0] or "{}"))
        return {}

    def predates_owners(self) -> bool:
        """Whether 0.1.0 wrote the table last. It recorded no owner, and added no `_synced_at`.

        `SqlSink.recover` migrates such a table. Until then it must be read as it is.
        """
        owner, layout = self.read("owner", "layout")
        return owner is None and layout is not None

    def checked_at(self) -> datetime | None:
        column = self._checked_at
        query = f"SELECT {self._db.text(column, column.sql)} FROM {self._table} {self._row}"
        found = self._db.sql(query) if column.name in self._columns() else []
        return moments.parse(found[0][0]) if found and found[0][0] else None

    def write(self, **values: str | None) -> None:
        if changes := ", ".join(f"{name} = {literal(text)}" for name, text in values.items()):
            self._db.sql(f"UPDATE {self._table} SET {changes} {self._row}")

    def awaits(self, receipt: str) -> bool:
        """Whether any table in this database has yet to publish the flush of this receipt."""
        query = f"SELECT 1 FROM {self._table} WHERE receipt = {literal(receipt)}"
        return "receipt" in self._columns() and bool(self._db.sql(query))

    def publish(self, receipt: str) -> None:
        self._db.sql(
            f"UPDATE {self._table} SET receipt = NULL, undo = NULL "
            f"WHERE receipt = {literal(receipt)}"
        )

    def await_commit(self) -> None:
        """Waits for a dead run's commit, which the server may still be finishing.

        Every such transaction has changed this row, so locking the row is enough.
        """
        if (lock := self._db.traits.lock_row) and self._columns():
            self._db.sql(f"SELECT 1 FROM {self._table} {self._row} {lock}")

    def hold_fence(self) -> None:
        """Refuses a run that a newer one has overtaken. It holds until the transaction ends."""
        pipeline, fence = self._context.pipeline, self._context.fence
        if fence is None:
            return
        query = f"SELECT pipeline, fence FROM {self._table} {self._row} {self._db.traits.lock_row}"
        holder, held = next(iter(self._db.sql(query)), (None, None))
        remedy = f"run: UPDATE {CATALOG} SET fence = NULL {self._row}"
        refuse_overtaken(self._context, holder, held, self._db.table, remedy)
        if (holder, held) != (pipeline, fence):
            self._db.sql(
                f"UPDATE {self._table} SET pipeline = {literal(pipeline)}, fence = {fence:d} "
                + self._row
            )

    def _columns(self) -> set[str]:
        # Another table's sink may add the missing columns at any time.
        if not self._declared >= self._types.keys():
            self._declared = set(self._db.columns(CATALOG))
        return self._declared


# ---- A table's `Blobs`, as rows of `_headwater_blobs`.
#
# The content is stored as Base64 text, which every database takes in the same SQL.


BLOBS = "_headwater_blobs"
_COLUMNS = "table_name TEXT, name TEXT, content TEXT, PRIMARY KEY (table_name, name)"

Scope = Callable[[], AbstractContextManager[object]]


class SqlBlobs:
    def __init__(self, db: Driver, idle: Scope, fenced: Scope) -> None:
        """Inside `idle`, no load uses the connection. `fenced` is a transaction that may write."""
        self._db, self._idle, self._fenced = db, idle, fenced
        self._table, self._table_name = db.path(BLOBS), literal(db.traits.fold(db.table))
        self._was_seen = False

    def names(self) -> list[str]:
        with self._idle():
            return sorted(self._select("name", f"table_name = {self._table_name}"))

    def get(self, name: str) -> bytes | None:
        with self._idle():
            found = self._select("content", self._named(name))
        return b64decode(found[0]) if found else None

    def put(self, name: str, content: bytes) -> None:
        db = self._db
        with self._idle(), self._fenced():
            if not self._exists():
                db.create(BLOBS, _COLUMNS)
            db.sql(f"DELETE FROM {self._table} WHERE {self._named(name)}")
            db.sql(
                f"INSERT INTO {self._table} (table_name, name, content) "
                f"VALUES ({self._table_name}, {literal(name)}, '{b64encode(content).decode()}')"
            )

    def delete(self, name: str) -> None:
        with self._idle():
            if self._select("name", self._named(name)):
                with self._fenced():
                    self._db.sql(f"DELETE FROM {self._table} WHERE {self._named(name)}")

    def _exists(self) -> bool:
        self._was_seen = self._was_seen or bool(self._db.columns(BLOBS))
        return self._was_seen

    def _named(self, name: str) -> str:
        return f"table_name = {self._table_name} AND name = {literal(name)}"

    def _select(self, column: str, condition: str) -> list[str]:
        if not self._exists():
            return []
        rows = self._db.sql(f"SELECT {column} FROM {self._table} WHERE {condition}")
        return [value for (value,) in rows]
