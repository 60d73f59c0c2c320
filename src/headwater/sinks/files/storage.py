"""What a table's folder needs of the place that holds it.

A part passes through three states:

    DRAFT      It is being written. A crash leaves nothing that anyone needs.
    HIDDEN     It is whole and durable, where no reader looks. If state comes to name it, it must
               be published, by this run or the next, on any machine. If not, it is a leftover.
    PUBLISHED  Readers see it, and may take it away. It is no longer among the hidden ones.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from math import inf
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol

from headwater.support.files import make_folder, replacing, sync_file, sync_folder


class Pace(NamedTuple):
    """A part ends at whichever it reaches first."""

    seconds: float
    size: float  # bytes


class Storage(Protocol):
    """Looking creates nothing. It raises OSError for a local disk, and else an OutputError."""

    pace: Pace

    @property
    def scratch(self) -> Path:
        """The local folder that drafts take room in."""

    def exists(self) -> bool:
        """False if the table is gone. Readers that take its parts away do not make it so."""

    def read_notes(self) -> bytes:
        """Empty if there are none."""

    def published(self) -> Iterable[str]:
        """The names in the table's folder. There may be very many."""

    def fetch(self, name: str) -> AbstractContextManager[Path]:
        """A published part, as a local file."""

    def draft(self, hidden: str) -> BinaryIO: ...

    def keep(self, hidden: str, draft: BinaryIO, notes: bytes) -> None:
        """Makes the draft a hidden part, and stores the notes that go with it."""

    def hidden(self) -> Iterable[str]:
        """At least the names of all hidden parts, whoever wrote them."""

    def publish(self, names: Mapping[str, str]) -> None:
        """Publishes each hidden part under the name that it maps to, in order."""

    def finish(self, names: Mapping[str, str]) -> None:
        """The same, for parts that an earlier run may have published, wholly or halfway."""

    def discard(self, hidden: str) -> None:
        """Removes a draft or a hidden part, if it is there."""


# ---- A table's folder on this machine. Parts hide by their names, and a rename publishes them.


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
