"""The `delta` output: a Delta Lake table in a folder or an object store.

deltalake reads and writes the log. The data files are written here, so that a change rewrites only
the few small files that hold its keys, in bounded memory.

sink       takes records, and gathers them into a `load` for its `table`
merging    applies a load to the files that `finding` names; with no key, `appending` does
layout     which column holds which field; `rows` and `arrays` lay records out for it
comparing  how records compare with the live rows; `browsing` shows rows to a person
commits    what each commit records in a `note`: checkpoint, owner, unpublished rows
log        the table as deltalake has it; `parts` are its data files, in a `folder` or a `bucket`
upkeep     compacting and vacuuming
"""

from headwater.contracts import Context, Sink, SinkType
from headwater.errors import needs_extra
from headwater.sinks.delta.settings import DeltaEndpoint, DeltaOutput


def _open(endpoint: DeltaEndpoint, output: DeltaOutput, context: Context) -> Sink:
    with needs_extra("delta"):
        from headwater.sinks.delta.sink import DeltaSink

    return DeltaSink(endpoint, output, context)


SINK = SinkType(DeltaEndpoint, DeltaOutput, _open, local=DeltaEndpoint.is_local)
