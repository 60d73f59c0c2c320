"""Writing files so that they outlast a crash or a power cut."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, *, private: bool = False, durable: bool = True) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` if the block ends well. Readers see one or the other.

    Writers of one path must take turns. A `private` file is for its owner alone.
    """
    draft, mode = path.with_name(f".{path.name}.tmp"), 0o600 if private else 0o666
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if durable:
                sync_file(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        sync_folder(path.parent)


class BlobFolder:
    """An `abilities.Blobs` with a file for each blob."""

    def __init__(
        self,
        folder: Path,
        explained: Callable[[str], AbstractContextManager[None]],
        *,
        private: bool = False,
    ) -> None:
        """`explained` words an OSError. It is given "read" or "written"."""
        self._folder, self._explained, self._private = folder, explained, private

    def names(self) -> list[str]:
        with self._explained("read"), suppress(FileNotFoundError):
            return [it.name for it in self._folder.iterdir() if it.is_file() and it.name[0] != "."]
        return []

    def get(self, name: str) -> bytes | None:
        with self._explained("read"), suppress(FileNotFoundError):
            return (self._folder / name).read_bytes()
        return None

    def put(self, name: str, content: bytes) -> None:
        with self._explained("written"):
            make_folder(self._folder)
            with replacing(self._folder / name, private=self._private) as file:
                file.write(content)

    def delete(self, name: str) -> None:
        with self._explained("written"):
            (self._folder / name).unlink(missing_ok=True)


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        sync_folder(path.parent)


def sync_file(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """Makes the names in a folder durable, as syncing a file does not."""
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
