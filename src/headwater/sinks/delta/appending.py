"""Adds a load to a table with no key, and takes back the flushes that state does not cover."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from headwater.contracts import SYNCED_AT
from headwater.sinks.delta import parts
from headwater.sinks.delta.load import Load
from headwater.sinks.delta.log import Log, Part
from headwater.sinks.delta.note import Note, Undo
from headwater.sinks.delta.parts import Change, Writer, stamped


def append(load: Load, change: Change, files: Sequence[Part]) -> bool:
    """Says whether it added rows."""
    layout, writer = change.layout, Writer(change)
    is_dated = SYNCED_AT in layout.stored
    for part in files if layout.rewrites else ():
        change.remove(part)
        for chunk in parts.read(change.folder, part, layout):
            # Just before the new rows, so that undoing those takes none of these.
            writer.write(chunk if is_dated else stamped(chunk, change.now - 1))
    for table in load.rows(layout):
        writer.write(stamped(table, change.now))
    writer.end_file()
    return bool(load)


def undo(undos: Sequence[Undo], log: Log, change: Change, note: Note) -> Note:
    """Their rows are known by `_synced_at`, since someone may have compacted their files."""
    micros = pa.array([it.synced_at * 1000 for it in undos if it.synced_at], pa.int64())

    def undone(chunk: pa.Table) -> "pa.BooleanArray":
        if SYNCED_AT not in chunk.column_names:
            return pa.repeat(False, len(chunk))
        return pc.is_in(chunk[SYNCED_AT].cast(pa.int64()), micros)

    layout, writer = change.layout, Writer(change)
    for part in log.parts if len(micros) else ():
        times = parts.read(change.folder, part, layout, [SYNCED_AT])
        if not any(pc.any(undone(chunk)).as_py() for chunk in times):
            continue
        change.remove(part)
        for chunk in parts.read(change.folder, part, layout):
            writer.write(chunk.filter(pc.invert(undone(chunk))))
    writer.end_file()
    # If the table was restored meanwhile, the checkpoint from before is not its own either.
    is_whole = (note.witness or 0) >= (undos[0].witness or 0)
    if not is_whole:
        return replace(note, checkpoint=None, undos=[])
    return replace(note, checkpoint=undos[0].checkpoint, witness=undos[0].witness, undos=[])
