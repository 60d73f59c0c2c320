"""The files of one table, on disk or in an object store. Names are relative, with `/`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, Protocol
from urllib.parse import quote

from headwater.errors import OutputError, needs_extra
from headwater.sinks.lake import LakeEndpoint
from headwater.support.files import make_folder, replacing, sync_file, sync_folder

_IN_MEMORY = 32 * 2**20  # bytes of a download


class Folder(Protocol):
    location: str  # as the user knows it
    uri: str
    options: dict[str, str]  # for deltalake

    def may_hold_a_table(self) -> bool:
        """Raises if that cannot be told, which deltalake would take for a missing table."""

    def put(self, name: str, data: bytes) -> None:
        """Durably, and whole or not at all."""

    def get(self, name: str) -> bytes | None: ...

    def open(self, name: str, *, whole: bool) -> Any:
        """A binary file. `whole` says that all of it will be read."""

    def delete(self, name: str) -> None: ...

    def names(self, folder: str) -> Iterator[str]: ...

    def sync(self, name: str) -> None:
        """Makes durable a file that deltalake has written, if it is there."""


def folder_of(endpoint: LakeEndpoint, table: str, config_folder: Path) -> Folder:
    location = endpoint.table_location(table, config_folder)
    if endpoint.is_local():
        return _OnDisk(Path(location).resolve())
    return _InStore(location, endpoint.storage_options())


class _OnDisk:
    def __init__(self, path: Path) -> None:
        self._path, self.location, self.uri = path, str(path), path.as_uri()
        self.options: dict[str, str] = {}
        if escape := re.search(r"%[0-9a-fA-F]{2}", self.location):
            raise OutputError(
                f"The path {path} holds {escape[0]}, which deltalake takes for another character. "
                "Put the table in another folder."
            )

    def may_hold_a_table(self) -> bool:
        try:
            return any((self._path / "_delta_log").iterdir())
        except FileNotFoundError:
            return False

    def put(self, name: str, data: bytes) -> None:
        make_folder((self._path / name).parent)
        with replacing(self._path / name) as file:
            file.write(data)

    def get(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return (self._path / name).read_bytes()
        return None

    def open(self, name: str, *, whole: bool) -> Any:
        return (self._path / name).open("rb")

    def delete(self, name: str) -> None:
        (self._path / name).unlink(missing_ok=True)

    def names(self, folder: str) -> Iterator[str]:
        return (f"{folder}/{it.name}" for it in (self._path / folder).iterdir())

    def sync(self, name: str) -> None:
        path = self._path / name
        if path.exists():
            with path.open("r+b") as file:
                sync_file(file)
            sync_folder(path.parent)
            sync_folder(self._path)


class _InStore:
    def __init__(self, url: str, options: dict[str, str]) -> None:
        with needs_extra("cloud"):
            import obstore
            from obstore.store import from_url

        self.location, self.uri = url, quote(url, safe=":/")
        # Each gives up within seconds, since a run that fails is simply run again.
        self.options = options | {"max_retries": "3", "retry_timeout": "30s"}
        if url.startswith("s3:"):
            self.options["conditional_put"] = "etag"  # whatever the environment says
        config: Any = {name: it for name, it in options.items() if name != "allow_http"}
        self._store = from_url(
            self.uri,
            config=config,
            client_options={"allow_http": "allow_http" in options},
            retry_config={"max_retries": 3},
        )
        self._open_reader: Callable[..., Any] = obstore.open_reader

    def may_hold_a_table(self) -> bool:
        return bool(next(iter(self._store.list("_delta_log", chunk_size=1)), None))

    def put(self, name: str, data: bytes) -> None:
        self._store.put(name, data, use_multipart=False)

    def get(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return bytes(self._store.get(name).bytes())
        return None

    def open(self, name: str, *, whole: bool) -> Any:
        if not whole:
            return self._open_reader(self._store, name, buffer_size=2**16)
        file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        for chunk in self._store.get(name).stream():
            file.write(chunk)
        return file

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._store.delete(name)

    def names(self, folder: str) -> Iterator[str]:
        return (it["path"] for chunk in self._store.list(folder) for it in chunk)

    def sync(self, name: str) -> None:
        """A store has it durably once it answers."""
