"""Keeps refresh tokens in the state database, for all the machines that share it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from headwater.errors import StateError
from headwater.net.postgres import PostgresEndpoint
from headwater.state.postgres import schema
from headwater.state.postgres.client import Client
from headwater.state.vault import PATIENCE, FileSlot, FileVault, wait_for
from headwater.support.clock import Stop

TOKENS = schema.Tables(
    "token",
    [
        """
        CREATE TABLE _headwater_tokens (
            name text PRIMARY KEY,
            sealed text NOT NULL,
            saved_at timestamptz NOT NULL
        );
        """
    ],
)


class PostgresVault:
    def __init__(self, endpoint: PostgresEndpoint, earlier: FileVault) -> None:
        """`earlier` has the tokens from before state moved to the database."""
        self._client, self._earlier = Client(endpoint), earlier

    @contextmanager
    def hold(self, name: str, stop: Stop) -> Iterator["PostgresSlot"]:
        """The lock is a transaction's: a kill frees it at once, and it works through a pooler."""
        schema.ensure(self._client, TOKENS)
        key = f"headwater token {self._client.schema} {name}"
        lock = "SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0)) AS taken"
        with ExitStack() as holding:
            cursor = holding.enter_context(self._client.transaction())
            # A holder that freezes loses the lock before those who wait for it give up.
            cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{PATIENCE - 60}s'")
            wait_for(lambda: cursor.execute(lock, [key]).fetchall()[0]["taken"], stop)
            yield PostgresSlot(self._client, name, self._earlier.slot(name))
            with suppress(StateError):  # with the connection gone, the lock is free already
                holding.close()

    def close(self) -> None:
        self._client.close()


class PostgresSlot:
    """It writes outside the lock's transaction, so that nothing can roll a saved token back."""

    def __init__(self, client: Client, name: str, earlier: FileSlot) -> None:
        self._client, self._name, self._earlier = client, name, earlier

    def read(self) -> str | None:
        query = "SELECT sealed FROM _headwater_tokens WHERE name = %(name)s"
        for row in self._client.query(query, name=self._name):
            return str(row["sealed"])
        with suppress(StateError):  # with state in the database, the data folder may be anything
            return self._earlier.read()
        return None

    def write(self, text: str) -> None:
        self._client.query(
            "INSERT INTO _headwater_tokens VALUES (%(name)s, %(text)s, now()) ON CONFLICT (name) "
            "DO UPDATE SET sealed = excluded.sealed, saved_at = excluded.saved_at",
            name=self._name,
            text=text,
        )
