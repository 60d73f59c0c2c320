"""A table's folder in an object store, which has no rename and no empty folder.

    TABLE/PART                  published
    .headwater/TABLE/HIDDEN     hidden, out of reach of any listing of the table
    .headwater/TABLE/notes.N    the notes, which also say that the table exists

To publish is to copy, see that the copy is whole, and delete the hidden part. Each step can be done
twice, so a later run can take over at any of them.

N is the highest fence that a writer has had, and the notes with the highest N count. So a run that
has lost its lock cannot put its notes over those of the run that took it.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from typing import BinaryIO

from headwater.contracts import Context
from headwater.errors import OutputError
from headwater.sinks.files.objects import Objects
from headwater.sinks.files.storage import Pace
from headwater.sinks.lake import LakeEndpoint

_NOTES = re.compile(r"notes\.(\d+)")
_COPY_WAITS = (0, 1, 2, 4, 8, 15, 30)  # seconds; Azure may answer before its copy is done


class BucketStorage:
    pace = Pace(seconds=60, size=64 * 2**20)

    def __init__(self, url: str, endpoint: LakeEndpoint, context: Context) -> None:
        self._url, self._context = url, context
        self._objects = Objects(url, endpoint, context)
        self._folder = url.split("/", 3)[3]
        above, slash, table = self._folder.rpartition("/")
        self._aside = f"{above}{slash}.headwater/{table}"
        self._sizes: dict[str, int] = {}  # of the parts that this run has hidden

    @property
    def scratch(self) -> Path:
        return Path(gettempdir())

    @cached_property
    def _found(self) -> set[str]:
        """What is aside. This one listing is all that a quiet run asks of the store."""
        return set(self._objects.names(self._aside))

    def _generations(self) -> list[int]:
        return sorted(int(match[1]) for match in map(_NOTES.fullmatch, self._found) if match)

    def exists(self) -> bool:
        return bool(self._generations()) or not self._objects.is_empty(self._folder)

    def read_notes(self) -> bytes:
        found = self._generations()
        return self._objects.read(f"{self._aside}/notes.{found[-1]}") if found else b""

    def published(self) -> Iterator[str]:
        return self._objects.names(self._folder)

    @contextmanager
    def fetch(self, name: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            Path(folder, name).write_bytes(self._objects.read(f"{self._folder}/{name}"))
            yield Path(folder, name)

    def draft(self, hidden: str) -> BinaryIO:
        return TemporaryFile()  # it has no name, so a kill leaves nothing behind

    def keep(self, hidden: str, draft: BinaryIO, notes: bytes) -> None:
        path, size = f"{self._aside}/{hidden}", draft.tell()
        draft.seek(0)
        self._objects.keep(path, draft.read())
        self._sizes[hidden] = size
        earlier = self._generations()
        generation = max([self._context.fence or 0, *earlier])
        self._objects.write(f"{self._aside}/notes.{generation}", notes)
        self._found.add(f"notes.{generation}")
        for old in set(earlier) - {generation}:
            self.discard(f"notes.{old}")

    def hidden(self) -> list[str]:
        return sorted(self._found)

    def publish(self, names: Mapping[str, str]) -> None:
        for hidden, name in names.items():
            self._move(hidden, name, self._sizes.pop(hidden), copied=None)

    def finish(self, names: Mapping[str, str]) -> None:
        for hidden, name in names.items():
            # Asked by name: a listing that lags would make it look published.
            if (size := self._objects.size(f"{self._aside}/{hidden}")) is not None:
                self._move(hidden, name, size, self._objects.size(f"{self._folder}/{name}"))

    def discard(self, hidden: str) -> None:
        if hidden in self._found:  # a draft is not, and so closing asks nothing of the store
            self._objects.delete(f"{self._aside}/{hidden}")
            self._found.remove(hidden)

    def _move(self, hidden: str, name: str, size: int, copied: int | None) -> None:
        """`copied` is the size of what is under `name` already."""
        source, target = f"{self._aside}/{hidden}", f"{self._folder}/{name}"
        waits = iter(_COPY_WAITS)
        while copied != size:
            if (wait := next(waits, None)) is None:
                raise OutputError(
                    f"Could not use {self._url}: its copy of {name} never became whole. "
                    "The next run will try again."
                )
            if wait:
                self._context.stop.sleep(wait)
            is_under_way = wait and copied is not None
            is_there = is_under_way or self._objects.copy(source, target, size)
            copied = self._objects.size(target)
            if not is_there and copied != size:
                raise OutputError(
                    f"The part {name} of {self._url} was deleted before it was published. Let "
                    "nothing else delete under .headwater/. If something did, the table lacks "
                    f"records: load it again with `headwater state reset {self._context.pipeline}`."
                )
        self._objects.delete(source)
        self._found.discard(hidden)
