"""The `files` output: a folder of JSON Lines, CSV or Parquet parts for each table.

sink                     records into parts, and parts through a checkpoint
lines, tabular           one part that is being written; `csv` and `parquet` are tabular formats
folder                   the names of parts, the notes and the leftovers
storage                  what holds a folder: the disk, or a `bucket` by way of `objects`
"""

from headwater.contracts import Context, Sink, SinkType
from headwater.sinks.files.settings import FilesEndpoint, FilesOutput


def _open(endpoint: FilesEndpoint, output: FilesOutput, context: Context) -> Sink:
    from headwater.sinks.files.sink import FilesSink

    return FilesSink(endpoint, output, context)


SINK = SinkType(FilesEndpoint, FilesOutput, _open, local=FilesEndpoint.is_local)
