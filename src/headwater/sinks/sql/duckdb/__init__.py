"""The `duckdb` output: tables in a DuckDB file."""

from headwater.contracts import Context, SinkType
from headwater.sinks.sql.duckdb.driver import DuckDB
from headwater.sinks.sql.settings import FileEndpoint, FileOutput
from headwater.sinks.sql.sink import SqlSink


def _open(endpoint: FileEndpoint, output: FileOutput, context: Context) -> SqlSink:
    return SqlSink(DuckDB(endpoint, output, context), output, context)


SINK = SinkType(FileEndpoint, FileOutput, _open, local=True)
