"""A connection to a DuckDB file: its lock, its memory and its errors."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headwater.contracts import Context
from headwater.errors import OutputError, needs_extra
from headwater.sinks.quoting import digest, literal
from headwater.sinks.sql.driver import Busy, RowRefused, patiently, shared
from headwater.support.quotations import quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_NOISE = re.compile(r"^[\w ]+ Error: |\.?( (See also|However, you) .*)?$")  # around a cause
_HEADERS = 3 * 4096  # bytes that DuckDB writes first, before any data
_LARGE_FILE = 32 * 2**20
_SCAN_MEMORY = "48MB"
_PATIENCE = 10  # seconds: whoever has the file open keeps it for a session, not a transaction

# Each checkpoint reads and rewrites the last row group. At the usual 122,880 rows, that is a
# gigabyte of Jira issues. Small blocks keep small groups from wasting space.
_ANY_FILE = "TYPE duckdb, ROW_GROUP_SIZE 2048"
_NEW_FILE = f"{_ANY_FILE}, BLOCK_SIZE 16384"


class DuckDBFile:
    def __init__(self, file: Path, context: Context) -> None:
        self._file, self._context = file, context
        self._connection: DuckDBPyConnection | None = None
        # DuckDB has one instance of a file in a process, whose threads must take turns.
        self._turn = shared(file, threading.RLock)

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        with self._explained():
            return self._db.execute(statement).fetchall()

    def stream(self, query: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        with self._explained(), self._db.cursor() as cursor:
            cursor.execute(query)
            while rows := cursor.fetchmany(2048):
                self._free_memory()
                yield rows

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        with self._turn:
            self.sql("BEGIN")
            try:
                yield
            except BaseException:
                with suppress(OutputError):
                    self.sql("ROLLBACK")
                raise
            self.sql("COMMIT")
            if not self._free_memory():
                # Each row group in which a row was replaced holds 256 KB until a checkpoint.
                with suppress(OutputError):
                    self.sql("CHECKPOINT output")
                self._free_memory()

    def evict_older_runs(self) -> None:
        """A file's lock cannot be taken from its holder."""

    def interrupt(self) -> None:
        if self._connection:
            self._connection.interrupt()

    def close(self) -> None:
        if self._connection:
            with self._explained():
                self._connection.close()

    def _is_there(self) -> bool:
        return bool(self._connection) or (self._file.exists() and not self._is_stub())

    def _is_stub(self) -> bool:
        """Whether a crash cut the file short as it was made. It then holds nothing."""
        with self._turn:  # closing a file that this process has open would drop its lock
            if not self._file.is_file() or self._file.stat().st_size >= _HEADERS:
                return False
            start = self._file.read_bytes()
        # It starts with a checksum, and then its format's name.
        return not any(start) or start[8:12] == b"DUCK"

    def _frugally(
        self, query: str, prepare: Callable[[DuckDBPyConnection], None]
    ) -> list[tuple[Any, ...]] | None:
        """Keeps a scan of a large file from caching all of it. None if that is not to be done.

        It has a connection of its own, since running out of memory would end our transaction.
        """
        if self._file.stat().st_size <= _LARGE_FILE:
            return None
        with self._explained(), self._db.cursor() as cursor:
            import duckdb

            prepare(cursor.execute("USE output; SET enable_progress_bar = false"))
            try:
                cursor.execute(f"SET memory_limit = '{_SCAN_MEMORY}'")
                return cursor.execute(query).fetchall()
            except duckdb.OutOfMemoryException:
                return None
            finally:
                cursor.execute("RESET memory_limit")

    def _free_memory(self) -> bool:
        """Empties the block cache, or says no. A standing limit would fail a large load."""
        try:
            self.sql("SET memory_limit = '24MB'")
        except OutputError:
            return False
        finally:
            self.sql("RESET memory_limit")
        return True

    @property
    def _db(self) -> DuckDBPyConnection:
        self._connection = self._connection or patiently(self._connect, self._context, _PATIENCE)
        return self._connection

    def _connect(self) -> DuckDBPyConnection:
        try:
            return self._attach()
        except Busy:  # such as the program that is making the file just now
            raise
        except OutputError:
            if not self._is_stub():
                raise
        self._file.unlink()
        return self._attach()

    def _attach(self) -> DuckDBPyConnection:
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

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with needs_extra("duckdb"):
            import duckdb
        try:
            with self._turn:
                yield
        except duckdb.Error as error:
            cause = _NOISE.sub("", str(error).splitlines()[0])
            # Their messages quote the value, but for those of CHECK and NOT NULL.
            if isinstance(error, duckdb.ConversionException):
                raise RowRefused("a column's type cannot hold its value", unfit=True) from None
            if isinstance(error, duckdb.ConstraintException):
                is_plain = cause.startswith(("CHECK", "NOT NULL"))
                which = "foreign key" if cause.startswith("Violates foreign") else "unique"
                raise RowRefused(cause if is_plain else f"it breaks a {which} constraint") from None
            if re.search("set lock|file handle conflict|already open|another process", cause):
                raise Busy(
                    f"{self._file} is open in another program, and DuckDB locks a file for one at "
                    f"a time. Close it there and run again. {quoted(cause)}"
                ) from None
            raise OutputError(
                f"Cannot use {self._file}: {quoted(cause)}. {_remedy(cause)}"
            ) from None


def _remedy(cause: str) -> str:
    if "not a valid DuckDB" in cause:
        return "Point the endpoint's path at a DuckDB file, or at a new one."
    if "constraint" in cause.lower():
        return "Drop that constraint, or change the column yourself."
    return "Check the table, and the file's permissions and free space."
