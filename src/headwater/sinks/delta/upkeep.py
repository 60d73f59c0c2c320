"""Compacts a table's small files, and vacuums old ones. Neither changes a row."""

from headwater.sinks.delta import parts
from headwater.sinks.delta.commits import Commits
from headwater.sinks.delta.layout import Layout
from headwater.sinks.delta.log import Log
from headwater.sinks.delta.note import Note
from headwater.sinks.delta.parts import Change, Writer

MOST_SMALL_FILES = 16
_VACUUM_EVERY = 24 * 3600 * 1000  # milliseconds


def compact(log: Log, commits: Commits, layout: Layout) -> None:
    def merged(change: Change, note: Note) -> Note:
        writer = Writer(change)
        for part in (it for it in log.parts if parts.is_small(it, layout)):
            change.remove(part)
            for chunk in parts.read(log.folder, part, layout):
                writer.write(chunk)
        writer.end_file()
        return note

    if sum(parts.is_small(part, layout) for part in log.parts) > MOST_SMALL_FILES:
        commits.commit(layout, merged, of_rows=False)


def tidy(log: Log, commits: Commits, now: int, *, vacuums: bool) -> None:
    """Once a day, since it lists the whole folder."""
    if not 0 <= now - commits.note.vacuumed_at < _VACUUM_EVERY:
        commits.amend(vacuumed_at=now)
        commits.delete_old_notes()
        for name in list(log.folder.names(".")) if log.folder.is_local else ():
            if parts.OUR_NAME.fullmatch(name.removeprefix("./.").removesuffix(".tmp")):
                log.folder.delete(name)  # a draft that a killed run left
        # Only ours: the folder may hold files of the user's, or parts of a `files` output.
        for name in filter(parts.OUR_NAME.fullmatch, log.expired() if vacuums else ()):
            log.folder.delete(name)
