"""One pipeline's state on disk: a JSON file and, during a run with much state, a journal beside it.

A line of the journal is a checkpoint: the document with just the entries that changed. It names
the file that it adds to by a digest, so a file that is restored or edited takes none of it.
"""

from collections.abc import Set
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from headwater.state.document import StateDocument, decode, encode
from headwater.support.files import make_folder, replacing, sync_file, sync_folder

JOURNAL_FROM = 256 * 2**10  # bytes of state; less is as quickly written whole


class _Line(msgspec.Struct):
    base: str
    document: StateDocument
    gone: list[str]


class StateFile:
    def __init__(self, path: Path) -> None:
        self.path, self._journal = path, path.with_name(f".{path.stem}.journal.jsonl")
        self._base = ""
        self._room = 0  # for lines, before writing the file whole costs no more than they did

    def read(self) -> StateDocument | None:
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return None
        document = decode(content, str(self.path))
        entries = document.entries
        # A torn line is a checkpoint that was never reached, and is the last.
        with suppress(FileNotFoundError, msgspec.DecodeError), self._journal.open("rb") as journal:
            base = sha256(content).hexdigest()
            for line in (msgspec.json.decode(text, type=_Line) for text in journal):
                if line.base == base:
                    document = line.document
                    entries.update(document.entries)
                    for key in line.gone:
                        entries.pop(key, None)
        return replace(document, entries=entries)

    def make_durable(self) -> None:
        """A run may have died, or met a full disk, just before it synced its last checkpoint."""
        with suppress(OSError):  # there is no journal, or saving will fail too and say why
            sync_folder(self.path.parent)
            with self._journal.open("r+b") as file:
                sync_file(file)

    def write(self, document: StateDocument, changed: Set[str] | None) -> None:
        room, self._room = self._room, 0  # after a failure, nothing may follow a torn line
        if changed is None or room <= 0:
            self._write_whole(document)
            return
        kept = {key: document.entries[key] for key in changed if key in document.entries}
        gone = [key for key in changed if key not in kept]
        line = msgspec.json.encode(_Line(self._base, replace(document, entries=kept), gone)) + b"\n"
        if self._journal.exists():
            with self._journal.open("ab") as file:
                file.write(line)
                sync_file(file)
        else:
            with replacing(self._journal, private=True) as draft:
                draft.write(line)
        self._room = room - len(line)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self._journal.unlink(missing_ok=True)

    def _write_whole(self, document: StateDocument) -> None:
        content = encode(document)
        make_folder(self.path.parent)
        with replacing(self.path, private=True) as file:
            file.write(content)
        self._journal.unlink(missing_ok=True)
        if len(content) >= JOURNAL_FROM:
            self._base, self._room = sha256(content).hexdigest(), len(content)
