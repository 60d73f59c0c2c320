"""A table in PostgreSQL."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headwater.contracts import Context, SinkType
from headwater.errors import OutputError, needs_extra
from headwater.net.postgres import NAME_BYTES, PostgresEndpoint
from headwater.sinks.kinds import Kind
from headwater.sinks.sql.database import (
    PATIENCE,
    STAGE,
    Column,
    Refused,
    Row,
    Rows,
    Traits,
    digest,
    insert_staged,
    literal,
    mark_staged,
    on_conflict,
    quote,
    refuse_rounding,
    tagged,
)
from headwater.sinks.sql.postgres.views import views_set_aside
from headwater.sinks.sql.settings import SqlOutput
from headwater.sinks.sql.sink import SqlSink

if TYPE_CHECKING:
    from psycopg import Connection

_TYPES = {Kind.BOOL: "boolean", Kind.INT: "bigint", Kind.FLOAT: "double precision"}
_TYPES |= {Kind.NUMBER: "numeric", Kind.TEXT: "text", Kind.JSON: "jsonb"}
_KINDS = {type: kind for kind, type in _TYPES.items()} | {"json": Kind.JSON}
_TYPES |= {Kind.NULL: "text", Kind.TIMESTAMP: "timestamp with time zone"}

_SESSION = {
    "standard_conforming_strings": "on",
    "extra_float_digits": "3",  # floats turn into text without rounding
    "TimeZone": "UTC",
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


class PostgresOutput(SqlOutput):
    @property
    def stored_name(self) -> str:
        """PostgreSQL would cut a long name short, which can make two names one."""
        fits = len(self.table.encode()) <= NAME_BYTES
        return self.table if fits else tagged(self.table, digest(self.table), NAME_BYTES)

    def claim(self, endpoint: PostgresEndpoint, folder: Path) -> str:
        return f"{endpoint.describe()}/{endpoint.schema_name}.{self.stored_name}"


class Postgres:
    traits = Traits(
        _TYPES,
        str,
        holds_nul=False,
        name_bytes=NAME_BYTES,
        system_columns=frozenset({"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}),
        row_bytes=7800,  # 8,160, less the row's header and our own columns
        lock_row="FOR UPDATE",
    )

    def __init__(self, endpoint: PostgresEndpoint, output: PostgresOutput, context: Context):
        self._endpoint, self._output, self._context = endpoint, output, context
        self._connection: Connection[Any] | None = None
        self.table = output.stored_name
        # Every session of a fenced run bears its fence, so that a newer run can find it.
        whose = f"{context.pipeline}/{self.path(self.table)}"
        self._label = f"headwater {digest(whose)}{digest(whose[::-1])} fence "

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with needs_extra("postgres"):
            import psycopg
        try:
            yield
        except psycopg.Error as error:
            # The message's detail is left out: it quotes the whole row.
            cause = (error.diag.message_primary or str(error).partition("\n")[0]).rstrip(".")
            state = error.sqlstate or "57"
            if state.startswith(("21", "22", "23", "54", "P0")):
                raise Refused(cause) from None
            remedy = next(text for code, text in _REMEDIES.items() if state.startswith(code))
            raise OutputError(
                f"Cannot use the table {self.table} in {self._endpoint.describe()}: "
                f"{cause}. {remedy}"
            ) from None

    def _connect(self) -> Connection[Any]:
        db, settings = self._endpoint.connect(), dict(_SESSION)
        if self._context.fence is not None:
            settings["application_name"] = f"{self._label}{self._context.fence}"
        db.execute("".join(f"SET {n} = {literal(v)};" for n, v in settings.items()).encode())
        return db

    @property
    def _db(self) -> Connection[Any]:
        self._connection = self._connection or self._connect()
        return self._connection

    def sql(self, statement: str) -> list[Row]:
        with self._explained():
            cursor = self._db.execute(statement.encode())
            return cursor.fetchall() if cursor.description else []

    def stream(self, query: str) -> Iterator[Row]:
        with self._explained(), self._connect() as db, db.transaction(), db.cursor("live") as rows:
            rows.itersize = 2000
            yield from rows.execute(query.encode())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._db.transaction():
            # State moves on the strength of this commit. And if the process freezes, the server
            # frees its locks, even where the next run may not end the session.
            self.sql(
                "SET LOCAL idle_in_transaction_session_timeout = '2min'; "
                "SELECT set_config('synchronous_commit', 'local', true) "
                "WHERE current_setting('synchronous_commit') = 'off'"
            )
            yield

    def path(self, table: str) -> str:
        return f"{quote(self._endpoint.schema_name)}.{quote(table)}"

    def _oid(self, table: str) -> str:
        return f"to_regclass({literal(self.path(table))})"

    def columns(self, table: str) -> dict[str, str]:
        return dict(
            self.sql(
                "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE "
                f"attrelid = {self._oid(table)} AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
            )
        )

    def kinds(self, declared: str) -> Sequence[Kind]:
        # A cast to varchar(n) cuts text short. Assigning text to it refuses instead.
        is_text = declared.startswith("character") and not declared.endswith("]")
        return (Kind.TEXT if is_text else _KINDS.get(declared, Kind.FOREIGN),)

    def definition(self, kind: Kind) -> str:
        return _TYPES[kind]

    def text(self, column: Column) -> str:
        if column.type == _TYPES[Kind.TIMESTAMP]:
            return f"""to_char({column.sql}, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')"""
        return f"CAST({column.sql} AS text)"

    def create(self, table: str, definitions: str) -> None:
        schema = quote(self._endpoint.schema_name)
        # IF NOT EXISTS alone fails when two sessions create the same thing at once.
        self.sql(f"SELECT pg_advisory_xact_lock(hashtext({literal(f'headwater {schema}')}))")
        name = literal(self._endpoint.schema_name)
        if not self.sql(f"SELECT 1 FROM pg_namespace WHERE nspname = {name}"):
            self.sql(f"CREATE SCHEMA {schema}")
        self.sql(f"CREATE TABLE IF NOT EXISTS {self.path(table)} ({definitions})")
        if table == self.table != self._output.table:
            self._context.warn(
                f"The table is named {table}: a name has {NAME_BYTES} bytes at most."
            )

    def retype(self, column: Column, kind: Kind) -> None:
        with views_set_aside(self, column, _TYPES[kind]):
            self.sql(
                f"ALTER TABLE {self.path(self.table)} ALTER {column.sql} TYPE {_TYPES[kind]} "
                f"USING CAST({self.text(column)} AS {_TYPES[kind]})"
            )

    def set_key(self, names: Sequence[str]) -> None:
        table, oid = self.path(self.table), self._oid(self.table)
        indexes = self.sql(
            "SELECT relname, indisprimary, ARRAY(SELECT attname::text FROM pg_attribute "
            "WHERE attrelid = indrelid AND attnum = ANY(indkey)) FROM pg_index "
            f"JOIN pg_class ON oid = indexrelid WHERE indrelid = {oid} AND indisunique "
            "AND indisvalid AND indpred IS NULL AND indexprs IS NULL"
        )
        has_primary = False
        for index, primary, columns in indexes:
            if index.startswith("_headwater_key") and set(columns) != set(names):
                self.sql(f"ALTER TABLE {table} DROP CONSTRAINT {quote(index)}")
                for column in columns if primary else ():
                    self.sql(f"ALTER TABLE {table} ALTER {quote(column)} DROP NOT NULL")
            else:
                has_primary |= primary
        if names and set(names) not in [set(columns) for *_, columns in indexes]:
            [(number,)] = self.sql(f"SELECT {oid}::oid")
            self.sql(
                f"ALTER TABLE {table} ADD CONSTRAINT _headwater_key_{number} "
                f"{'UNIQUE' if has_primary else 'PRIMARY KEY'} ({', '.join(map(quote, names))})"
            )

    def upsert(self, rows: Rows) -> None:
        with self._stage(rows):
            refuse_rounding(self, rows)
            self.sql(f"{insert_staged(self, rows)} {on_conflict(rows)}")

    def mark(self, marks: Rows) -> None:
        with self._stage(marks):
            self.sql(f"ANALYZE {STAGE}")  # or a few marks may scan the whole table
            self.sql(mark_staged(self, marks))

    @contextmanager
    def _stage(self, rows: Rows) -> Iterator[None]:
        types = (f"c{at} {_TYPES.get(c.kind, 'text')}" for at, c in enumerate(rows.columns))
        self.sql(f"CREATE TEMPORARY TABLE {STAGE} ({', '.join(types)})")
        columns = [
            [cell and cell.decode() for cell in cells] if column.kind is Kind.JSON else cells
            for column, cells in zip(rows.columns, rows.cells, strict=True)
        ]
        with self._explained(), self._db.cursor().copy(f"COPY {STAGE} FROM STDIN".encode()) as copy:
            for row in zip(*columns, strict=True):
                copy.write_row(row)
        yield
        self.sql(f"DROP TABLE {STAGE}")

    def evict_older_runs(self) -> None:
        fence = f"substring(application_name FROM '^{self._label}([0-9]+)$')::numeric"
        self.sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = session_user "
            f"AND datname = current_database() AND {fence} < {self._context.fence}"
        )

    def close(self) -> None:
        if self._connection:
            self._connection.close()


def _open(endpoint: PostgresEndpoint, output: PostgresOutput, context: Context) -> SqlSink:
    return SqlSink(Postgres(endpoint, output, context), context)


SINK = SinkType(PostgresEndpoint, PostgresOutput, _open)
