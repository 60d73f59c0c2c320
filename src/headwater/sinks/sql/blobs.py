"""A table's `Blobs`, as rows of `_headwater_blobs`.

The content is stored as Base64 text, which every database takes in the same SQL.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import AbstractContextManager

from headwater.sinks.quoting import literal
from headwater.sinks.sql.driver import Driver

BLOBS = "_headwater_blobs"
_COLUMNS = "table_name TEXT, name TEXT, content TEXT, PRIMARY KEY (table_name, name)"

Scope = Callable[[], AbstractContextManager[object]]


class SqlBlobs:
    def __init__(self, db: Driver, idle: Scope, fenced: Scope) -> None:
        """Inside `idle`, no load uses the connection. `fenced` is a transaction that may write."""
        self._db, self._idle, self._fenced = db, idle, fenced
        self._table, self._table_name = db.path(BLOBS), literal(db.traits.fold(db.table))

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
            if not db.columns(BLOBS):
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

    def _named(self, name: str) -> str:
        return f"table_name = {self._table_name} AND name = {literal(name)}"

    def _select(self, column: str, condition: str) -> list[str]:
        if not self._db.columns(BLOBS):
            return []
        rows = self._db.sql(f"SELECT {column} FROM {self._table} WHERE {condition}")
        return [value for (value,) in rows]
