"""A table in a SQLite file."""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from headwater.contracts import DELETED_AT, DELETED_REASON, Context, SinkType
from headwater.errors import OutputError
from headwater.sinks.kinds import Kind, as_own_type, as_texts
from headwater.sinks.sql.database import (
    Busy,
    Column,
    Refused,
    Row,
    Rows,
    Traits,
    ascii_lower,
    digest,
    listed,
    literal,
    on_conflict,
    patiently,
    quote,
)
from headwater.sinks.sql.settings import FileEndpoint, FileOutput
from headwater.sinks.sql.sink import SqlSink
from headwater.sinks.sql.sqlite import rebuild

_TYPES = dict.fromkeys((Kind.TEXT, Kind.NUMBER, Kind.TIMESTAMP, Kind.JSON), "TEXT")
_TYPES |= {Kind.BOOL: "INTEGER", Kind.INT: "INTEGER", Kind.FLOAT: "REAL"}
_TYPES |= {Kind.NULL: "", Kind.ANY: ""}  # with no type, SQLite leaves "007" alone
_AFFINITIES = {
    ("INT",): (Kind.INT, Kind.BOOL),
    ("CHAR", "CLOB", "TEXT"): (Kind.TEXT, Kind.JSON, Kind.TIMESTAMP),
    ("BLOB", "ANY"): (Kind.ANY, Kind.BOOL),
    ("REAL", "FLOA", "DOUB"): (Kind.FLOAT,),
    ("BOOL",): (Kind.BOOL,),
}
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some disk space.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space.",
    sqlite3.SQLITE_NOTADB: "Point the endpoint's path at a SQLite file, or at a new one.",
    sqlite3.SQLITE_CORRUPT: "Restore the file, or move it away to load it again.",
    sqlite3.SQLITE_READONLY: "Make the file and its folder writable.",
    sqlite3.SQLITE_CANTOPEN: "Check that the path names a file in a writable folder.",
}


class Sqlite:
    # Each row's step hands the interpreter over, so a thread would only slow both sides down.
    traits = Traits(_TYPES, ascii_lower, background=False)

    def __init__(self, endpoint: FileEndpoint, output: FileOutput, context: Context) -> None:
        self._file, self._context = endpoint.file(context.folder), context
        self._connection: sqlite3.Connection | None = None
        self.table = output.table

    @contextmanager
    def _explained(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._connection:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(self._file, timeout=0.1, isolation_level=None)
            yield self._connection
        except (sqlite3.IntegrityError, sqlite3.DataError) as error:
            raise Refused(str(error)) from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise Busy(
                    f"{self._file} is locked by another program. End its transaction and run again."
                ) from None
            remedy = _REMEDIES.get(code, f"Check the table {self.table}.")
            raise OutputError(f"Cannot use {self._file}: {error}. {remedy}") from None

    def _execute(self, statement: str) -> sqlite3.Cursor:
        def attempt() -> sqlite3.Cursor:
            with self._explained() as db:
                return db.execute(statement)

        return patiently(attempt, self._context)

    def sql(self, statement: str) -> list[Row]:
        return list(self.stream(statement))

    def stream(self, query: str) -> Iterator[Row]:
        cursor = self._execute(query)
        with self._explained():
            while rows := cursor.fetchmany(500):
                yield from rows

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.sql("PRAGMA page_count") == [(0,)]:
            # So that readers and runs never wait for each other. A user's file stays as it is.
            self.sql("PRAGMA journal_mode = WAL")
        self.sql("PRAGMA synchronous = FULL")
        self.sql("BEGIN EXCLUSIVE")  # all the waiting is done here, where it can be tried again
        try:
            yield
            self.sql("COMMIT")
        finally:
            with self._explained() as db, suppress(sqlite3.Error):
                db.rollback()

    def path(self, table: str) -> str:
        return quote(table)

    def columns(self, table: str) -> dict[str, str]:
        if not self._file.exists():
            return {}
        return {row[1]: row[2] for row in self.sql(f"PRAGMA table_xinfo({quote(table)})")}

    def kinds(self, declared: str) -> Sequence[Kind]:
        name = declared.upper() or "ANY"
        found = (kinds for parts, kinds in _AFFINITIES.items() if any(p in name for p in parts))
        return next(found, (Kind.FOREIGN,))

    def definition(self, kind: Kind) -> str:
        return _TYPES[kind] or rebuild.no_type(self)

    def text(self, column: Column) -> str:
        return column.sql

    def create(self, table: str, definitions: str) -> None:
        self.sql(f"CREATE TABLE {quote(table)} ({definitions})")

    def retype(self, column: Column, kind: Kind) -> None:
        if column.kind is Kind.NULL:
            return  # it has no type and so holds anything, which is not worth a new table
        rebuild.retype(self, column.name, self.definition(kind))
        if column.kind is Kind.BOOL:
            self.sql(
                f"UPDATE {quote(self.table)} SET {column.sql} = CASE CAST({column.sql} AS TEXT) "
                f"WHEN '1' THEN 'true' WHEN '0' THEN 'false' ELSE {column.sql} END"
            )

    def set_key(self, names: Sequence[str]) -> None:
        unique = {
            index: {row[2] for row in self.sql(f"PRAGMA index_info({quote(index)})")}
            for (index,) in self.sql(
                f'SELECT name FROM pragma_index_list({literal(self.table)}) WHERE "unique" '
                "AND NOT partial"
            )
        }
        for index, columns in unique.items():
            if index.startswith("_headwater_key") and columns != set(names):
                self.sql(f"DROP INDEX {quote(index)}")
        if names and set(names) not in unique.values():
            # A renamed table keeps its index, so the name comes from all that are in use.
            index = f"_headwater_key_{digest(repr(self.sql('SELECT name FROM sqlite_master')))}"
            key = ", ".join(map(quote, names))
            self.sql(f"CREATE UNIQUE INDEX {index} ON {quote(self.table)} ({key})")

    def upsert(self, rows: Rows) -> None:
        # OR ABORT overrules a user's ON CONFLICT IGNORE or REPLACE, which would drop rows.
        self._each(
            f"INSERT OR ABORT INTO {quote(self.table)} ({listed(rows.columns)}) "
            f"VALUES ({', '.join('?' * len(rows.columns))}) {on_conflict(rows)}",
            rows,
        )

    def mark(self, marks: Rows) -> None:
        same = " AND ".join(f"{column.sql} = ?{at}" for at, column in enumerate(marks.key, 1))
        at, reason = marks.key_length + 1, marks.key_length + 2
        self._each(
            f"UPDATE {quote(self.table)} SET {DELETED_AT} = ?{at}, {DELETED_REASON} = ?{reason} "
            f"WHERE {same} AND {DELETED_REASON} IS NOT ?{reason}",
            marks,
        )

    def _each(self, statement: str, rows: Rows) -> None:
        with self._explained() as db:
            db.executemany(statement, zip(*map(_bindable, rows.columns, rows.cells), strict=True))

    def evict_older_runs(self) -> None:
        """A file's lock cannot be taken from its holder."""

    def close(self) -> None:
        if self._connection:
            self._connection.close()


def _bindable(column: Column, cells: list[Any]) -> list[Any]:
    if column.kind is Kind.JSON:
        return [cell and cell.decode() for cell in cells]
    if column.kind is Kind.TIMESTAMP:
        return as_texts(cells)
    if column.kind is Kind.FLOAT and math.isnan(sum(filter(None, cells))):
        return list(map(as_own_type, cells))
    return cells


def _open(endpoint: FileEndpoint, output: FileOutput, context: Context) -> SqlSink:
    return SqlSink(Sqlite(endpoint, output, context), context)


SINK = SinkType(FileEndpoint, FileOutput, _open, local=True)
