"""A table's folder on this machine. Parts hide by their names, and a rename publishes them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from math import inf
from pathlib import Path
from typing import BinaryIO

from headwater.sinks.files.storage import Pace
from headwater.support.files import make_folder, replacing, sync_file, sync_folder


class DiskStorage:
    pace = Pace(seconds=2, size=inf)

    def __init__(self, path: Path) -> None:
        self._path = self.scratch = path  # the system's temporary folder may be memory
        # Beside the folder, so that the folder holds nothing but parts.
        self._notes = path.with_name(f".{path.name}.headwater")

    def exists(self) -> bool:
        return self._path.is_dir()

    def read_notes(self) -> bytes:
        return self._notes.read_bytes() if self._notes.exists() else b""

    def published(self) -> Iterator[str]:
        if self.exists():
            with os.scandir(self._path) as entries:
                yield from (entry.name for entry in entries)

    hidden = published

    def fetch(self, name: str) -> nullcontext[Path]:
        return nullcontext(self._path / name)

    def draft(self, hidden: str) -> BinaryIO:
        make_folder(self._path)
        return (self._path / hidden).open("xb")

    def keep(self, hidden: str, draft: BinaryIO, notes: bytes) -> None:
        sync_file(draft)
        with replacing(self._notes) as file:
            file.write(notes)
        sync_folder(self._path)

    def publish(self, names: Mapping[str, str]) -> None:
        for hidden, name in names.items():
            os.replace(self._path / hidden, self._path / name)  # noqa: PTH105
        sync_folder(self._path)

    def finish(self, names: Mapping[str, str]) -> None:
        # Even with none left to rename: a crash may have come between a rename and its sync.
        if self.exists():
            self.publish({it: name for it, name in names.items() if (self._path / it).exists()})

    def discard(self, hidden: str) -> None:
        (self._path / hidden).unlink(missing_ok=True)
