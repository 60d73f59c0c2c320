"""The `sqlite` output: tables in a SQLite file."""

from headwater.contracts import Context, Sink, SinkType
from headwater.sinks.sql.settings import FileEndpoint, FileOutput


def _open(endpoint: FileEndpoint, output: FileOutput, context: Context) -> Sink:
    from headwater.sinks.sql.sink import SqlSink
    from headwater.sinks.sql.sqlite.driver import Sqlite

    return SqlSink(Sqlite(endpoint, output, context), output, context)


SINK = SinkType(FileEndpoint, FileOutput, _open, local=True)
