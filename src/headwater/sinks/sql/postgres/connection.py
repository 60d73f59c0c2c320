"""A run's one session with PostgreSQL, which the sinks of its tables take turns at."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from headwater.contracts import Context
from headwater.errors import OutputError, needs_extra
from headwater.net.postgres import PostgresEndpoint
from headwater.sinks.quoting import digest, literal, quote
from headwater.sinks.sql.driver import PATIENCE, RowRefused, shared
from headwater.support.quotations import quoted

if TYPE_CHECKING:
    from psycopg import Connection

_SESSION = {
    "standard_conforming_strings": "on",
    "extra_float_digits": "3",  # floats turn into text without rounding
    "TimeZone": "UTC",
    "DateStyle": "ISO",
    "default_transaction_isolation": "read committed",
    "lock_timeout": f"{PATIENCE}s",
}
_REMEDIES = {  # by SQLSTATE, or its class
    "42501": "Grant the endpoint's user CREATE on the schema, and ownership of its tables.",
    "55P03": "Another session holds a lock on the table. End its transaction and run again.",
    "25006": "Point the endpoint at a server that takes writes.",
    "53": "Free disk space, memory or connections on the server.",
    "57": "The server, or a newer run of this pipeline, ended the session. Run again.",
    "": "Check the server and the table, and run again.",
}
_OF_A_ROW = ("21", "22", "23", "54", "P0")  # classes of SQLSTATE


class _Line:
    def __init__(self) -> None:
        self.turn = threading.RLock()
        self.connection: Connection[Any] | None = None
        self.users: set[int] = set()


class PostgresSession:
    def __init__(self, endpoint: PostgresEndpoint, table: str, context: Context) -> None:
        self._endpoint, self.table, self._context = endpoint, table, context
        self._line = shared((context.stop, endpoint.url), _Line)  # a run has one `stop`
        self._line.users.add(id(self))
        # Every transaction of a fenced run bears its fence, so that a newer run can find it.
        whose = f"{context.pipeline}/{self.path(table)}"
        self._label = f"headwater {digest(whose)}{digest(whose[::-1])} fence "

    def path(self, table: str) -> str:
        return f"{quote(self._endpoint.schema_name)}.{quote(table)}"

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        with self._explained() as db:
            cursor = db.execute(statement.encode())
            return cursor.fetchall() if cursor.description else []

    def stream(self, query: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        with self._explained() as db, db.transaction(), db.cursor("headwater_rows") as cursor:
            self._label_transaction()
            cursor.execute(query.encode())
            while rows := cursor.fetchmany(2000):
                yield rows

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        with self._explained() as db, db.transaction(force_rollback=not writes):
            # State moves on the strength of this commit. And if the process freezes, the server
            # frees its locks, even where the next run may not end the session.
            self.sql(
                "SET LOCAL idle_in_transaction_session_timeout = '2min'; "
                "SELECT set_config('synchronous_commit', 'local', true) "
                "WHERE current_setting('synchronous_commit') = 'off'"
            )
            self._label_transaction()
            yield

    def evict_older_runs(self) -> None:
        fence = f"substring(application_name FROM '^{self._label}([0-9]+)$')::numeric"
        self.sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = session_user "
            f"AND datname = current_database() AND {fence} < {self._context.fence}"
        )

    def interrupt(self) -> None:
        if connection := self._line.connection:
            with suppress(connection.Error):
                connection.cancel_safe(timeout=1)

    def close(self) -> None:
        self._line.users.discard(id(self))
        if self._line.connection and not self._line.users:
            self._line.connection.close()
            self._line.connection = None

    def _label_transaction(self) -> None:
        if self._context.fence is not None:
            self.sql(f"SET LOCAL application_name = '{self._label}{self._context.fence:d}'")

    @contextmanager
    def _explained(self) -> Iterator[Connection[Any]]:
        with needs_extra("postgres"):
            import psycopg
        line = self._line
        try:
            with line.turn:
                if not line.connection:
                    line.connection = self._endpoint.connect()
                    settings = (f"SET {name} = {literal(it)};" for name, it in _SESSION.items())
                    line.connection.execute("".join(settings).encode())
                yield line.connection
        except psycopg.Error as error:
            # The message's detail is left out: it quotes the whole row.
            cause = (error.diag.message_primary or str(error).partition("\n")[0]).rstrip(".")
            state = error.sqlstate or "57"
            if state.startswith(_OF_A_ROW):
                raise refusal(state, cause) from None
            remedy = next(text for code, text in _REMEDIES.items() if state.startswith(code))
            raise OutputError(
                f"Cannot use the table {self.table} in {self._endpoint.describe()}: "
                f"{quoted(cause)}. {remedy}"
            ) from None


def refusal(state: str, message: str) -> RowRefused:
    if not state.startswith("22"):
        return RowRefused(message)
    # Such a message quotes the value. Others quote the names of columns and constraints.
    return RowRefused(re.sub(r'(?s):? ?["«»].*["«»]', "", message), unfit=True)
