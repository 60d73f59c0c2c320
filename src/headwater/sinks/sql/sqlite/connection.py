"""A connection to a SQLite file: its locks, its write-ahead log and its errors."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from headwater.contracts import Context
from headwater.errors import OutputError
from headwater.sinks.sql.driver import Busy, RowRefused, patiently
from headwater.support.quotations import quoted

_SHORT_LOG, _LONGEST_LOG = 4 * 2**20, 256 * 2**20  # bytes of the write-ahead log
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some disk space.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space.",
    sqlite3.SQLITE_NOTADB: "Point the endpoint's path at a SQLite file, or at a new one.",
    sqlite3.SQLITE_CORRUPT: "Restore the file, or move it away to load it again.",
    sqlite3.SQLITE_READONLY: "Make the file and its folder writable.",
    sqlite3.SQLITE_CANTOPEN: "Check that the path names a file in a writable folder.",
}


class SqliteFile:
    def __init__(self, file: Path, table: str, context: Context) -> None:
        self._file, self.table, self._context = file, table, context
        self._connection: sqlite3.Connection | None = None
        self._has_written = False

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        cursor = self._execute(statement)
        with self._explained():
            return cursor.fetchall()

    def stream(self, query: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        cursor = self._execute(query)
        with self._explained():
            while rows := cursor.fetchmany(500):
                yield rows

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        if writes and self.sql("PRAGMA page_count") == [(0,)]:
            # So that readers and runs never wait for each other. A user's file stays as it is.
            self.sql("PRAGMA journal_mode = WAL")
        if writes:
            self.sql("PRAGMA synchronous = FULL")
        # All the waiting is done here, where it can be tried again.
        self.sql("BEGIN EXCLUSIVE" if writes else "BEGIN")
        try:
            yield
            if writes:
                self.sql("COMMIT")
        finally:
            with self._explained() as db, suppress(sqlite3.Error):
                db.rollback()
        if writes:
            self._has_written = True
            self._copy_log(running=True)

    def evict_older_runs(self) -> None:
        """A file's lock cannot be taken from its holder."""

    def interrupt(self) -> None:
        if self._connection:
            self._connection.interrupt()

    def close(self) -> None:
        if self._has_written:
            self._copy_log(running=False)
        if self._connection:
            self._connection.close()

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._file, timeout=0.1, isolation_level=None)
        db.execute("PRAGMA wal_autocheckpoint = 0")  # `_copy_log` does that
        db.execute("PRAGMA temp.secure_delete = OFF")  # or some builds write each stage twice more
        return db

    def _copy_log(self, *, running: bool) -> None:
        """What SQLite calls a checkpoint, made while nobody can write.

        Before 3.51.3, one that starts just as another connection's commit resets the log can
        leave pages uncopied for good (sqlite.org/wal.html#walresetbug). A second connection holds
        the write lock meanwhile. SQLite's own FULL mode would not do: it goes ahead without that
        lock when it cannot have it. If the lock is taken, the next commit tries again.

        While a run goes on, the log may grow to half the file. With random keys each commit writes
        most of the key's index, and only the last of those versions needs to be copied.
        """
        with suppress(OSError, sqlite3.Error, OutputError):
            room = min(self._file.stat().st_size // 2, _LONGEST_LOG) if running else 0
            if Path(f"{self._file}-wal").stat().st_size > max(room, _SHORT_LOG):
                with closing(self._connect()) as guard:
                    guard.execute("BEGIN IMMEDIATE")
                    self.sql("PRAGMA wal_checkpoint(PASSIVE)")
                self.sql(f"PRAGMA journal_size_limit = {_SHORT_LOG}")  # so that its size tells

    def _execute(self, statement: str) -> sqlite3.Cursor:
        def attempt() -> sqlite3.Cursor:
            with self._explained() as db:
                return db.execute(statement)

        return patiently(attempt, self._context)

    @contextmanager
    def _explained(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._connection:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._connection = self._connect()
            yield self._connection
        except (sqlite3.IntegrityError, sqlite3.DataError) as error:
            raise RowRefused(str(error)) from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise Busy(
                    f"{self._file} is locked by another program. End its transaction and run again."
                ) from None
            remedy = _REMEDIES.get(code, f"Check the table {self.table}.")
            raise OutputError(f"Cannot use {self._file}: {quoted(str(error))}. {remedy}") from None
