"""A table in a DuckDB file.

It has no index on the key: DuckDB keeps indexes in memory, and scans one column fast enough.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from headwater.contracts import Context, SinkType
from headwater.errors import OutputError, needs_extra
from headwater.sinks.kinds import Kind
from headwater.sinks.sql.database import (
    STAGE,
    Busy,
    Column,
    Refused,
    Row,
    Rows,
    Traits,
    ascii_lower,
    digest,
    insert_staged,
    listed,
    literal,
    mark_staged,
    patiently,
    quote,
    refuse_rounding,
    same_key,
    staged,
)
from headwater.sinks.sql.settings import FileEndpoint, FileOutput
from headwater.sinks.sql.sink import SqlSink

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_TYPES = dict.fromkeys((Kind.TEXT, Kind.NUMBER, Kind.NULL), "VARCHAR")
_TYPES |= {Kind.BOOL: "BOOLEAN", Kind.INT: "BIGINT", Kind.FLOAT: "DOUBLE", Kind.JSON: "JSON"}
_TYPES |= {Kind.TIMESTAMP: "TIMESTAMP WITH TIME ZONE"}
_KINDS = {_TYPES[kind]: kind for kind in (Kind.TEXT, Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.JSON)}
_IN_OUTPUT = "database_name = 'output' AND schema_name = 'main'"
_NOISE = re.compile(
    r"^[\w ]+ Error: |\.?( (See also|However, you) .*)?$"
)  # around an error's cause
_PATIENCE = 10  # seconds: whoever has the file open keeps it for a session, not a transaction

# Each checkpoint reads and rewrites the last row group. At the usual 122,880 rows, that is a
# gigabyte of Jira issues. Small blocks keep small groups from wasting space.
_ANY_FILE = "TYPE duckdb, ROW_GROUP_SIZE 2048"
_NEW_FILE = f"{_ANY_FILE}, BLOCK_SIZE 16384"

# DuckDB has one instance of a file in a process, whose threads must take turns at changing it.
_TURNS: WeakValueDictionary[Path, threading.RLock] = WeakValueDictionary()
_TURNS_LOCK = threading.Lock()


class _Stream:
    """Arrow data by its C interface alone. Given a table, DuckDB imports all of pyarrow."""

    def __init__(self, table: Any) -> None:
        self.__arrow_c_stream__ = table.__arrow_c_stream__


class DuckDB:
    traits = Traits(_TYPES, ascii_lower)

    def __init__(self, endpoint: FileEndpoint, output: FileOutput, context: Context) -> None:
        self._file, self._context = endpoint.file(context.folder), context
        self._connection: DuckDBPyConnection | None = None
        self.table = output.table
        with _TURNS_LOCK:
            self._turn = _TURNS.setdefault(self._file, threading.RLock())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with needs_extra("duckdb"):
            import duckdb
        try:
            with self._turn:
                yield
        except duckdb.Error as error:
            cause = _NOISE.sub("", str(error).splitlines()[0])
            if isinstance(error, duckdb.ConstraintException | duckdb.ConversionException):
                raise Refused(cause) from None
            if re.search("set lock|file handle conflict|already open|another process", cause):
                raise Busy(
                    f"{self._file} is open in another program, and DuckDB locks a file for one at "
                    f"a time. Close it there and run again. ({cause})"
                ) from None
            raise OutputError(f"Cannot use {self._file}: {cause}. {_remedy(cause)}") from None

    def _connect(self) -> DuckDBPyConnection:
        with self._explained():
            import duckdb

            self._file.parent.mkdir(parents=True, exist_ok=True)
            config: dict[str, Any] = {"temp_directory": f"{self._file}.tmp"}
            config |= {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
            db = duckdb.connect(f":memory:headwater-{digest(str(self._file))}", config=config)
            try:
                storage = _ANY_FILE if self._file.exists() else _NEW_FILE
                db.execute(f"ATTACH IF NOT EXISTS {literal(str(self._file))} AS output ({storage})")
                return db.execute("USE output; SET enable_progress_bar = false")
            except BaseException:
                db.close()
                raise

    @property
    def _db(self) -> DuckDBPyConnection:
        self._connection = self._connection or patiently(self._connect, self._context, _PATIENCE)
        return self._connection

    def sql(self, statement: str) -> list[Row]:
        with self._explained():
            return self._db.execute(statement).fetchall()

    def stream(self, query: str) -> Iterator[Row]:
        with self._explained():
            cursor = self._db.cursor().execute(query)
        with cursor:
            while True:
                with self._explained():
                    rows = cursor.fetchmany(2048)
                    self._free_memory()
                if not rows:
                    return
                yield from rows

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn:
            self.sql("BEGIN")
            try:
                yield
            except BaseException:
                with suppress(OutputError):
                    self.sql("ROLLBACK")
                raise
            self.sql("COMMIT")
            self._free_memory()

    def _free_memory(self) -> None:
        """Empties the block cache. A standing limit would fail a load that needs more."""
        with suppress(OutputError):
            self.sql("SET memory_limit = '24MB'")
        self.sql("RESET memory_limit")

    def path(self, table: str) -> str:
        return f"output.main.{quote(table)}"

    def columns(self, table: str) -> dict[str, str]:
        if not self._file.exists():
            return {}
        names = self.sql(f"SELECT table_name FROM duckdb_tables() WHERE {_IN_OUTPUT}")
        if ascii_lower(table) not in (ascii_lower(name) for (name,) in names):
            return {}
        return {row[0]: row[1] for row in self.sql(f"DESCRIBE {self.path(table)}")}

    def kinds(self, declared: str) -> Sequence[Kind]:
        return (_KINDS.get(declared, Kind.FOREIGN),)

    def definition(self, kind: Kind) -> str:
        if kind is not Kind.JSON:
            return _TYPES[kind]
        # Naming the method halves the time for large values. Files before v1.2 lack it.
        [(tags,)] = self.sql("SELECT tags FROM duckdb_databases() WHERE database_name = 'output'")
        old = re.match(r"v0|v1\.[01]\.", tags.get("storage_version", "v0"))
        return "JSON" if old else "JSON USING COMPRESSION zstd"

    def text(self, column: Column) -> str:
        if column.type == _TYPES[Kind.TIMESTAMP]:
            return f"strftime(make_timestamp(epoch_us({column.sql})), '%Y-%m-%dT%H:%M:%S.%fZ')"
        return f"CAST({column.sql} AS VARCHAR)"

    def create(self, table: str, definitions: str) -> None:
        self.sql(f"CREATE TABLE {self.path(table)} ({definitions})")

    def retype(self, column: Column, kind: Kind) -> None:
        indexes = self.sql(
            f"SELECT index_name, sql FROM duckdb_indexes() WHERE {_IN_OUTPUT} "
            f"AND lower(table_name) = lower({literal(self.table)})"
        )
        restore = "".join(f"{statement};" for _, statement in indexes)
        if indexes:  # any index stops the change, until its drop is committed
            self.sql("".join(f"DROP INDEX {quote(name)};" for name, _ in indexes) + "COMMIT; BEGIN")
        try:
            self.sql(
                f"ALTER TABLE {self.path(self.table)} ALTER {column.sql} TYPE {_TYPES[kind]} "
                f"USING CAST({self.text(column)} AS {_TYPES[kind]})"
            )
        except OutputError as error:
            self.sql(f"ROLLBACK; {restore} BEGIN")
            raise OutputError(
                f"The column {column.sql} of {self.table} must become {_TYPES[kind]} to hold new "
                f"values. {error}"
            ) from None
        if indexes:
            self.sql(f"COMMIT; {restore} BEGIN")

    def set_key(self, names: Sequence[str]) -> None:
        """`upsert` needs no index."""

    def upsert(self, rows: Rows) -> None:
        table = self.path(self.table)
        with self._stage(rows):
            refuse_rounding(self, rows)
            if rows.key and len(self.columns(self.table)) > len(rows.columns):
                # Slower, but it keeps what the user has in columns of their own.
                pairs = list(zip(rows.columns, staged(rows), strict=True))[rows.key_length :]
                updates = ", ".join(f"{column.sql} = {value}" for column, value in pairs)
                self.sql(
                    f"MERGE INTO {table} t USING {STAGE} s ON {same_key(rows)} "
                    f"WHEN MATCHED THEN UPDATE SET {updates} WHEN NOT MATCHED THEN "
                    f"INSERT ({listed(rows.columns)}) VALUES ({', '.join(staged(rows))})"
                )
                return
            if rows.key:
                self.sql(f"DELETE FROM {table} t USING {STAGE} s WHERE {same_key(rows)}")
            self.sql(insert_staged(self, rows))

    def mark(self, marks: Rows) -> None:
        with self._stage(marks):
            self.sql(mark_staged(self, marks))

    @contextmanager
    def _stage(self, rows: Rows) -> Iterator[None]:
        with needs_extra("duckdb"):
            import pyarrow as pa

        types: dict[Kind, Any] = {Kind.BOOL: pa.bool_(), Kind.INT: pa.int64()}
        types |= {Kind.FLOAT: pa.float64(), Kind.TIMESTAMP: pa.timestamp("us", "UTC")}
        pool = pa.system_memory_pool()  # the default one keeps what each thread has freed
        arrays = {
            f"c{at}": pa.array(cells, types.get(column.kind, pa.large_string()), memory_pool=pool)
            for at, (column, cells) in enumerate(zip(rows.columns, rows.cells, strict=True))
        }
        if any(column.kind is Kind.FOREIGN for column in rows.columns):
            self.sql("SET TimeZone = 'UTC'")
        with self._explained():
            self._db.register(STAGE, _Stream(pa.table(arrays)))
        yield
        with self._explained():
            self._db.unregister(STAGE)

    def evict_older_runs(self) -> None:
        """A file's lock cannot be taken from its holder."""

    def close(self) -> None:
        if self._connection:
            with self._explained():
                self._connection.close()


def _remedy(cause: str) -> str:
    if "not a valid DuckDB" in cause:
        return "Point the endpoint's path at a DuckDB file, or at a new one."
    if "constraint" in cause.lower():
        return "Drop that constraint, or change the column yourself."
    return "Check the table, and the file's permissions and free space."


def _open(endpoint: FileEndpoint, output: FileOutput, context: Context) -> SqlSink:
    return SqlSink(DuckDB(endpoint, output, context), context)


SINK = SinkType(FileEndpoint, FileOutput, _open, local=True)
