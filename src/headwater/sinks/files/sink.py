"""Writes one part between two checkpoints, and shows it once state names it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

import msgspec

from headwater.contracts import Context, Record
from headwater.errors import OutputError, needs_extra
from headwater.settings import locate
from headwater.sinks.batch import Batcher, Refuse
from headwater.sinks.files import csv
from headwater.sinks.files.folder import TableFolder
from headwater.sinks.files.lines import LinesPart
from headwater.sinks.files.settings import FilesEndpoint, FilesOutput
from headwater.sinks.files.tabular import Format, TablePart
from headwater.sinks.mending import Mender
from headwater.sinks.pins import Pins
from headwater.sinks.refusals import Refusals
from headwater.support.values import to_json


class Part(Protocol):
    """One that is being written."""

    path: Path
    is_empty: bool

    def add(self, records: Sequence[Record], numbers: Sequence[int], refuse: Refuse) -> None: ...

    def finish(self) -> None:
        """Completes the file, syncs it and closes."""

    def close(self) -> None: ...


class _Receipt(msgspec.Struct):
    folder: str  # as the config spells it, so that a project can be moved or copied
    parts: list[str]


class FilesSink:
    def __init__(self, endpoint: FilesEndpoint, output: FilesOutput, context: Context) -> None:
        self._context, self._format = context, endpoint.format
        self._place = Path(endpoint.path, output.table).as_posix()
        self._folder = self._folder_at(self._place)
        self._tabular = _tabular(endpoint.format)
        # Files keep each key as it came, and take a record that has none.
        self._batcher = Batcher(
            (), Pins(output.columns), context.spec.columns, Mender(context.warn)
        )
        self._refusals = Refusals(context)
        self._prepared = False
        self._part: Part | None = None
        self._hidden: list[str] = []
        self._failure: OutputError | None = None

    def exists(self) -> bool:
        with self._explained():
            return self._folder.path.is_dir()

    def recover(self, receipt: str | None) -> None:
        try:
            saved = msgspec.json.decode(receipt or "", type=_Receipt)
        except msgspec.DecodeError:  # there is none, or another kind of output gave it
            saved = _Receipt(self._place, [])
        if saved.folder != self._place:
            try:
                self._folder_at(saved.folder).finish(saved.parts)
            except OSError as error:
                self._context.warn(f"A part in {saved.folder} could not be published: {error}")
        with self._explained():
            if saved.parts:  # even from another folder's receipt: it may be this one, renamed
                self._folder.finish(saved.parts)
            self._folder.discard_leftovers()

    def write(self, records: Sequence[Record]) -> None:
        if not records:
            return
        with self._explained():
            self._part = self._part or self._begin()
            self._part.add(records, self._refusals.number(records), self._refusals.add)
        self._refusals.tell()

    def flush(self) -> str | None:
        with self._explained():
            if self._part and not self._part.is_empty:
                self._part.finish()
                self._folder.sync()
                self._hidden.append(self._part.path.name)
                self._part = None
        return to_json(_Receipt(self._place, self._hidden)).decode() if self._hidden else None

    def publish(self) -> None:
        if self._hidden:
            with self._explained():
                self._folder.publish(self._hidden)
            self._hidden = []

    def close(self) -> None:
        part, self._part = self._part, None
        if part:
            with suppress(OSError):  # a full disk refuses what is still buffered
                part.close()
            with suppress(OSError):  # else the next run discards it
                part.path.unlink()

    def _begin(self) -> Part:
        folder, tabular = self._folder, self._tabular
        if not self._prepared:
            latest, self._prepared = folder.prepare(), True
            is_alike = latest and latest.suffix[1:] == self._format
            if tabular and latest and is_alike and not folder.notes.columns:
                with suppress(OSError, ValueError):  # a reader may have taken it, or edited it
                    folder.notes.columns = tabular.read_columns(latest)
        path = folder.new_part(self._format)
        if tabular is None:
            return LinesPart(path, self._batcher)
        return TablePart(path, tabular, folder.notes.columns, self._batcher, self._context)

    def _folder_at(self, place: str) -> TableFolder:
        context = self._context
        return TableFolder(locate(place, context.folder), context.pipeline, context.clock)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A failure is final: the part may be torn, and a second fsync would not say so."""
        if self._failure:
            raise self._failure
        try:
            yield
        except OutputError as error:
            self._failure = error
            raise
        except OSError as error:
            self._failure = OutputError(
                f"Could not write to {self._folder.path}: {error.strerror or error}. "
                "Check that it is a folder that may be written to, and that its disk has room."
            )
            raise self._failure from error


def _tabular(name: str) -> Format | None:
    if name == "parquet":
        with needs_extra("parquet"):
            from headwater.sinks.files import parquet
        return parquet
    return csv if name == "csv" else None
