"""Sends statements to the state database over a few shared connections.

Each call is one message, which the server runs and commits without the client. So a process that
freezes or is cut off leaves no transaction open and no row locked. Nothing is set for a session,
so a pooler in transaction mode may stand in between.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg import sql
from psycopg.rows import dict_row

from headwater.errors import StateError
from headwater.net.postgres import PostgresEndpoint
from headwater.support.redaction import Secrets

Row = dict[str, Any]

CONNECTIONS = 3

_SETTINGS = """
    SET LOCAL transaction_isolation = 'read committed';
    SET LOCAL lock_timeout = '15s';
    SET LOCAL search_path = {};
    SELECT set_config('synchronous_commit', 'on', true)
    WHERE current_setting('synchronous_commit') = 'off';
"""
_REMEDIES = {  # by SQLSTATE, or its class
    "42501": "Grant the endpoint's user CREATE on the schema, and the use of its tables.",
    "25006": "Point the endpoint at a server that takes writes.",
    "53": "Free disk space, memory or connections on the server.",
    "": "Check the server, and try again.",
}


class Refused(StateError):
    """The server turned a statement down. `constraint` names the one that it would break."""

    def __init__(self, message: str, sqlstate: str, constraint: str | None) -> None:
        super().__init__(message)
        self.sqlstate, self.constraint = sqlstate, constraint


class Client:
    """Safe to share between threads. It connects when it is first used."""

    def __init__(self, endpoint: PostgresEndpoint) -> None:
        self._endpoint = endpoint
        self.schema = endpoint.schema_name
        self.where = f"{endpoint.describe()} (schema {self.schema})"
        self._settings = sql.SQL(_SETTINGS).format(sql.Identifier(self.schema)).as_string()
        self._idle: list[psycopg.Connection[Any]] = []
        self._turns = threading.BoundedSemaphore(CONNECTIONS)

    def query(self, statement: str, **values: Any) -> list[Row]:
        """It is sent again if a kept connection turns out to be dead, so it must bear repeating."""
        with self._turns, self._explained():
            while True:
                try:
                    connection, kept = self._idle.pop(), True
                except IndexError:
                    connection, kept = self._connect(), False
                try:
                    rows = self._send(connection, statement, values)
                except BaseException as error:
                    if isinstance(error, psycopg.Error) and not connection.closed:
                        self._idle.append(connection)
                        raise
                    connection.close()
                    if not (kept and isinstance(error, psycopg.Error)):
                        raise
                    self.close()  # the others have most likely gone the same way
                else:
                    self._idle.append(connection)
                    return rows

    @contextmanager
    def transaction(self) -> Iterator[psycopg.Cursor[Row]]:
        """For the rare work that one message cannot do. The server ends it if we freeze."""
        with self._explained(), self._connect() as connection, connection.transaction():
            cursor = psycopg.ClientCursor(connection, row_factory=dict_row)
            cursor.execute(self._settings + "SET LOCAL idle_in_transaction_session_timeout = '10s'")
            yield cursor

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self) -> psycopg.Connection[Any]:
        # Without this, a statement sent into a broken network waits a quarter of an hour.
        return self._endpoint.connect(StateError, tcp_user_timeout="20000")

    def _send(self, connection: psycopg.Connection[Any], statement: str, values: Row) -> list[Row]:
        with psycopg.ClientCursor(connection, row_factory=dict_row) as cursor:
            cursor.execute(self._settings + cursor.mogrify(statement, values))
            while cursor.nextset():
                pass
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            cause = Secrets(self._endpoint.secrets()).redact(cause).rstrip(".")
            state = error.sqlstate or ""
            remedy = next(text for code, text in _REMEDIES.items() if state.startswith(code))
            text = f"Cannot use the state in {self.where}: {cause}. {remedy}"
            raise Refused(text, state, error.diag.constraint_name) from None
