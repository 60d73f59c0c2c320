"""What a table says of itself, in small files under `_headwater`, which Delta readers pass over.

Each commit names a new note by its number, in a `txn` action. So a note comes into force together
with its commit's rows. Where no row changes, the note in force is written again and there is no
commit.
"""

import json
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any

from msgspec import field

from headwater.contracts import Context
from headwater.sinks.commit_record import CommitRecord, Undo, refuse_overtaken
from headwater.sinks.delta.folder import Folder
from headwater.support import moments

_NOTES = "_headwater"
_FENCE = f"{_NOTES}/fence.json"
_CHECKED = f"{_NOTES}/checked.json"  # for readers who watch how fresh the table is
_STORED_AS_NAMED = ("owner", "layout", "checkpoint", "files", "vacuumed_at")
_RANDOM_BITS = 24  # of a note's number, so that two rivals for a version write two files


class Note(CommitRecord[int], frozen=True):
    """Times are milliseconds since 1970."""

    layout: dict[str, Any] = field(default_factory=dict)
    files: str | None = None  # their fingerprint; while it holds, so does `last_synced_at`
    vacuumed_at: int = 0


def _stored(note: Note) -> dict[str, Any]:
    undos = [
        {
            "receipt": it.receipt,
            "pipeline": it.pipeline,
            "synced_at": it.first,  # a flush is one commit, so its rows have one time
            "checkpoint": it.checkpoint,
            "witness": it.last_synced_at,
        }
        for it in note.undos
    ]
    same = {name: getattr(note, name) for name in _STORED_AS_NAMED}
    return same | {"witness": note.last_synced_at, "undos": undos}


def _note(stored: dict[str, Any]) -> Note:
    undos = [
        Undo(
            it["receipt"],
            it["pipeline"],
            it["checkpoint"],
            it["witness"],
            it["synced_at"],
            it["synced_at"],
        )
        for it in stored["undos"]
    ]
    same = {name: stored[name] for name in _STORED_AS_NAMED}
    return Note(**same, last_synced_at=stored["witness"], undos=undos)


class NoteFiles:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def read(self, number: int | None) -> Note | None:
        """None if it is missing or damaged. The table then holds no checkpoint."""
        stored: Any = number is not None and self._decoded(_name(number))
        try:
            return _note(stored)
        except (TypeError, KeyError):
            return None

    def write(self, number: int, note: Note) -> None:
        self._folder.put(_name(number), json.dumps(_stored(note), default=str).encode())

    def add(self, version: int, note: Note) -> int:
        """For the commit of this version. Gives its number."""
        number = version << _RANDOM_BITS | secrets.randbits(_RANDOM_BITS)
        self.write(number, note)
        return number

    def delete(self, number: int) -> None:
        self._folder.delete(_name(number))

    def delete_before(self, number: int) -> None:
        """Deletes older notes, which crashes have left behind."""
        for name in list(self._folder.names(_NOTES)):
            stem = name.removeprefix(f"{_NOTES}/").removesuffix(".json")
            if stem.isdecimal() and int(stem) < number:
                self._folder.delete(name)

    def check_fence(self, context: Context, *, claim: bool = False) -> None:
        """Refuses a run that a newer one has overtaken.

        One that is overtaken just after this check still cannot commit over the newer run's rows,
        since each commit depends on the version before it.
        """
        if context.fence is None:
            return
        holder, held = self._decoded(_FENCE) or (None, 0)
        remedy = f"delete the table's file {_FENCE}."
        refuse_overtaken(context, holder, held, self._folder.location, remedy)
        if claim and (holder, held) != (context.pipeline, context.fence):
            self._folder.put(_FENCE, json.dumps([context.pipeline, context.fence]).encode())

    def note_current(self, at: datetime) -> None:
        checked = {"checked_at": moments.rfc3339(at)}
        self._folder.put(_CHECKED, json.dumps(checked).encode())

    def _decoded(self, name: str) -> Any:
        try:
            return json.loads(self._folder.get(name) or "null")
        except ValueError:
            return None


def _name(number: int) -> str:
    return f"{_NOTES}/{number}.json"


# ---- A table's `Blobs`, as files in its folder `_headwater/blobs`.


_BLOBS = "_headwater/blobs"


class DeltaBlobs:
    def __init__(
        self, opened: Callable[[], AbstractContextManager[Folder]], context: Context
    ) -> None:
        self._opened, self._context = opened, context

    def names(self) -> list[str]:
        with self._opened() as folder:
            return sorted(name for name in _file_names(folder) if not _is_draft(name))

    def get(self, name: str) -> bytes | None:
        with self._opened() as folder:
            return folder.get(f"{_BLOBS}/{name}")

    def put(self, name: str, content: bytes) -> None:
        with self._opened() as folder:
            NoteFiles(folder).check_fence(self._context, claim=True)
            if folder.is_local:
                for draft in filter(_is_draft, _file_names(folder)):  # left by a killed run
                    folder.delete(f"{_BLOBS}/{draft}")
            folder.put(f"{_BLOBS}/{name}", content)

    def delete(self, name: str) -> None:
        with self._opened() as folder:
            NoteFiles(folder).check_fence(self._context)
            folder.delete(f"{_BLOBS}/{name}")


def _file_names(folder: Folder) -> list[str]:
    return [path.removeprefix(f"{_BLOBS}/") for path in folder.names(_BLOBS)]


def _is_draft(name: str) -> bool:
    return name.startswith(".") and name.endswith(".tmp")
