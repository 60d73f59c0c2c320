"""The `sqlite` output: tables in a SQLite file."""

from headwater.contracts import Context, SinkType
from headwater.sinks.sql.settings import FileEndpoint, FileOutput
from headwater.sinks.sql.sink import SqlSink
from headwater.sinks.sql.sqlite.driver import Sqlite


def _open(endpoint: FileEndpoint, output: FileOutput, context: Context) -> SqlSink:
    return SqlSink(Sqlite(endpoint, output, context), output, context)


SINK = SinkType(FileEndpoint, FileOutput, _open, local=True)
