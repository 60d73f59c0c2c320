"""The state store over a postgres endpoint."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from headwater.net.postgres import PostgresEndpoint
from headwater.state.document import StateDocument
from headwater.state.history import Run
from headwater.state.postgres import schema
from headwater.state.postgres.client import Client
from headwater.state.postgres.lease import PostgresLease, read

_ALIVE = "runs.fence = pipelines.fence AND held_until > clock_timestamp()"
_MEMO = "pipeline = %(name)s AND topic = %(topic)s"
_HOLD_MEMO = """
    INSERT INTO _headwater_memos AS old VALUES (%(name)s, %(topic)s, '{}')
    ON CONFLICT (pipeline, topic) DO UPDATE SET memo = old.memo RETURNING memo
"""


class PostgresStore:
    """Only taking a lock creates the tables, so looking changes nothing."""

    def __init__(self, endpoint: PostgresEndpoint, lease: float, history: int) -> None:
        """A holder that is silent for `lease` seconds can lose its lock."""
        self._client, self._lease, self._history = Client(endpoint), lease, history
        self._found = False

    @contextmanager
    def lock(self, pipeline: str) -> Iterator[PostgresLease]:
        schema.ensure(self._client, schema.STATE)  # each time: another machine may have upgraded
        lease = PostgresLease(self._client, pipeline, self._lease, self._history)
        with lease.held():
            yield lease

    def read(self, pipeline: str) -> StateDocument | None:
        return read(self._client, pipeline) if self._exists() else None

    def pipelines(self) -> list[str]:
        if not self._exists():
            return []
        query = "SELECT name FROM _headwater_pipelines WHERE document IS NOT NULL"
        return sorted(row["name"] for row in self._client.query(query))

    def runs(self, pipeline: str, limit: int) -> list[Run]:
        if not self._exists():
            return []
        rows = self._client.query(
            f"SELECT run::text, {_ALIVE} AS alive FROM _headwater_runs AS runs "
            "JOIN _headwater_pipelines AS pipelines ON name = pipeline WHERE name = %(name)s "
            "ORDER BY runs.fence DESC, id DESC LIMIT %(limit)s",
            name=pipeline,
            limit=limit,
        )
        runs = [msgspec.json.decode(row["run"], type=Run) for row in rows]
        for run, row in zip(runs, rows, strict=True):
            if run.status == "running" and not row["alive"]:
                run.status = "crashed"
        return runs

    def cancel(self, pipeline: str) -> bool:
        return self._exists() and bool(
            self._client.query(
                "UPDATE _headwater_pipelines AS pipelines SET cancelled = true "
                "FROM _headwater_runs AS runs WHERE name = %(name)s AND pipeline = name "
                f"AND status = 'running' AND {_ALIVE} RETURNING name",
                name=pipeline,
            )
        )

    def memo(self, pipeline: str, topic: str) -> dict[str, Any]:
        query = f"SELECT memo FROM _headwater_memos WHERE {_MEMO}"
        rows = self._client.query(query, name=pipeline, topic=topic) if self._exists() else []
        return dict(rows[0]["memo"]) if rows else {}

    @contextmanager
    def editing_memo(self, pipeline: str, topic: str) -> Iterator[dict[str, Any]]:
        schema.ensure(self._client, schema.STATE)
        which = {"name": pipeline, "topic": topic}
        with self._client.transaction() as cursor:
            [row] = cursor.execute(_HOLD_MEMO, which).fetchall()
            yield row["memo"]
            text = msgspec.json.encode(row["memo"]).decode()
            update = f"UPDATE _headwater_memos SET memo = %(memo)s WHERE {_MEMO}"
            cursor.execute(update, which | {"memo": text})

    def close(self) -> None:
        self._client.close()

    def _exists(self) -> bool:
        self._found = self._found or schema.exists(self._client, schema.STATE)
        return self._found
