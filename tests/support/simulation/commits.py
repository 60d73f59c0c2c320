"""Makes each commit of an output a step of `Disk`: it can fail, and a crash can come around it.

Each function gives a patch. DuckDB has none, so its crashes come between calls of the sink.
"""

import sqlite3
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import psycopg

from support.simulation.disk import Crash, no_space


def of_sqlite(disk):
    class Connection(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement != "COMMIT":
                return super().execute(statement, *values)
            full = sqlite3.OperationalError("database or disk is full")
            full.sqlite_errorcode = sqlite3.SQLITE_FULL
            with disk.step(full):
                return super().execute(statement)

    def connect(*args, real=sqlite3.connect, **options):
        return real(*args, factory=Connection, **options)

    return patch.object(sqlite3, "connect", connect)


def of_postgres(disk):
    """A crash abandons the connection. The server lives on, so what it committed stays."""

    @contextmanager
    def transaction(connection, real=psycopg.Connection.transaction, **options):
        is_outermost = connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        with ExitStack() as begun:
            try:
                yield begun.enter_context(real(connection, **options))
                if is_outermost:
                    with disk.step(psycopg.errors.DiskFull("No space left"), may_go_through=True):
                        begun.close()
            except Crash:
                connection.close()
                raise

    return patch.object(psycopg.Connection, "transaction", transaction)


def of_delta(disk):
    """deltalake gives a commit's file its name and syncs nothing, so a crash can lose either."""
    from headwater.sinks.delta.log import Log

    @contextmanager
    def committing(log, note, real=Log._committing):
        entry = Path(log.folder.location, "_delta_log", f"{log.version + 1:020}.json")
        with real(log, note) as properties, disk.step(no_space(), may_go_through=True):
            yield properties
            disk.note_new_file(entry.stat())
            disk.note_rename(entry.with_name(f"{entry.name}#1"), entry)

    return patch.object(Log, "_committing", committing)


COMMITS = {"db": of_sqlite, "postgres": of_postgres, "delta": of_delta}
