"""A table's `Blobs`, as files in its folder `_headwater/blobs`."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from headwater.contracts import Context
from headwater.sinks.delta.folder import Folder
from headwater.sinks.delta.note import Notes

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
            Notes(folder).check_fence(self._context, claim=True)
            if folder.is_local:
                for draft in filter(_is_draft, _file_names(folder)):  # left by a killed run
                    folder.delete(f"{_BLOBS}/{draft}")
            folder.put(f"{_BLOBS}/{name}", content)

    def delete(self, name: str) -> None:
        with self._opened() as folder:
            Notes(folder).check_fence(self._context)
            folder.delete(f"{_BLOBS}/{name}")


def _file_names(folder: Folder) -> list[str]:
    return [path.removeprefix(f"{_BLOBS}/") for path in folder.names(_BLOBS)]


def _is_draft(name: str) -> bool:
    return name.startswith(".") and name.endswith(".tmp")
