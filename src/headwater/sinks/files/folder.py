"""One table's folder: how its parts are named, hidden and published."""

import os
import re
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from headwater.sinks.files.tabular import PartColumns
from headwater.support import moments
from headwater.support.clock import Clock
from headwater.support.files import make_folder, replacing, sync_folder

_PART = r"(\d{8}T\d{6}\.\d{3}Z)-[0-9a-f]{8}\.(jsonl|csv|parquet)"
_VISIBLE = re.compile(_PART)
_HIDDEN = re.compile(rf"\.(?P<name>{_PART})\.(?P<pipeline>.*)\.tmp")


class Notes(msgspec.Struct):
    """What the next part must know of the earlier ones, which readers may have taken away."""

    last: int = 0  # the time in the latest part's name, in milliseconds
    columns: PartColumns = {}


class TableFolder:
    def __init__(self, path: Path, pipeline: str, clock: Clock) -> None:
        self.path = path
        self._owner, self._clock = pipeline[:100], clock
        # Beside the folder, so that the folder holds nothing but parts.
        self._notes_path = path.with_name(f".{path.name}.headwater")
        self.notes = Notes()

    def prepare(self) -> Path | None:
        """Makes the folder, learns where its names have got to, and gives the latest part.

        It lists the folder, so it is for once a run.
        """
        with suppress(FileNotFoundError, msgspec.DecodeError):
            # The first release had another name for the kind of floats.
            notes = self._notes_path.read_bytes().replace(b'"kind":"double"', b'"kind":"float"')
            self.notes = msgspec.json.decode(notes, type=Notes)
        if not self.path.is_dir():
            self.notes.columns = {}
        make_folder(self.path)
        with os.scandir(self.path) as entries:
            found = (_VISIBLE.fullmatch(entry.name) for entry in entries)
            latest = max(filter(None, found), key=lambda match: match[0], default=None)
        if latest is None:
            return None
        self.notes.last = max(self.notes.last, moments.to_millis(datetime.fromisoformat(latest[1])))
        return self.path / latest[0]

    def new_part(self, extension: str) -> Path:
        """A hidden name. The part sorts after all earlier ones, whatever the clock says."""
        self.notes.last = max(int(self._clock.now() * 1000), self.notes.last + 1)
        stamp = f"{moments.from_millis(self.notes.last):%Y%m%dT%H%M%S.%f}"[:-3]
        # The random piece keeps an old receipt from ever naming a new part.
        return self.path / f".{stamp}Z-{secrets.token_hex(4)}.{extension}.{self._owner}.tmp"

    def sync(self) -> None:
        """Makes the notes and the names of the hidden parts durable."""
        with replacing(self._notes_path) as file:
            file.write(msgspec.json.encode(self.notes))
        sync_folder(self.path)

    def publish(self, hidden: list[str]) -> None:
        for name in hidden:
            if match := _HIDDEN.fullmatch(name):
                os.replace(self.path / name, self.path / match["name"])  # noqa: PTH105
        sync_folder(self.path)

    def finish(self, hidden: list[str]) -> None:
        """Publishes those that still wait, and syncs even if none does: a crash may have come
        between a rename and its sync."""
        if self.path.is_dir():
            self.publish([name for name in hidden if (self.path / name).exists()])

    def discard_leftovers(self) -> None:
        if not self.path.is_dir():
            return
        with os.scandir(self.path) as entries:
            found = [match for entry in entries if (match := _HIDDEN.fullmatch(entry.name))]
        for match in found:
            if match["pipeline"] == self._owner:  # another's state may name its part
                (self.path / match[0]).unlink(missing_ok=True)
