"""The `postgres` output: tables in a schema of a PostgreSQL database."""

from headwater.contracts import Context, SinkType
from headwater.net.postgres import PostgresEndpoint
from headwater.sinks.sql.postgres.driver import Postgres
from headwater.sinks.sql.postgres.settings import PostgresOutput
from headwater.sinks.sql.sink import SqlSink


def _open(endpoint: PostgresEndpoint, output: PostgresOutput, context: Context) -> SqlSink:
    return SqlSink(Postgres(endpoint, output, context), output, context)


SINK = SinkType(PostgresEndpoint, PostgresOutput, _open)
