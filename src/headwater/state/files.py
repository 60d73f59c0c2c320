"""State, locks and run history as files in the data folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Set
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from headwater.errors import AlreadyRunning, StateError, StateUnavailable
from headwater.state.document import StateDocument, decode, encode
from headwater.state.history import Run
from headwater.support.files import BlobFolder, make_folder, replacing, sync_file, sync_folder

# ---- One pipeline's state: a JSON file and, while a run has much state, a journal
#
# A line of the journal is a checkpoint: the document with just the entries that changed. It names
# the file that it adds to by a digest, so a file that is restored or edited takes none of it.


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


# ---- The store


_PATIENCE = 0.25  # long enough to outlast a reader that is only checking whether a run is alive


class FileStore:
    def __init__(self, folder: Path, elsewhere: Mapping[str, Path], history: int) -> None:
        """`elsewhere` gives the state folder of each pipeline that has its own."""
        self._folder, self._elsewhere, self._history = folder, elsewhere, history

    @contextmanager
    def lock(self, pipeline: str) -> Iterator["FileLease"]:
        with self._held(pipeline, _PATIENCE):
            lease = FileLease(self._state(pipeline), self._runs(pipeline), self._history)
            with suppress(OSError):
                lease.cancel_note.unlink()  # meant for an earlier run
            yield lease

    def read(self, pipeline: str) -> StateDocument | None:
        return _read(StateFile(self._state(pipeline)))

    def blobs(self, pipeline: str) -> "_StateBlobs":
        return _StateBlobs(_index_folder(self._state(pipeline)))

    def pipelines(self) -> list[str]:
        return sorted({path.stem for path in self._state_files()})

    def runs(self, pipeline: str, limit: int) -> list[Run]:
        runs = self._read_runs(pipeline, limit)
        alive = 0
        if runs and runs[0].status == "running":
            try:
                with self._held(pipeline, 0):
                    runs = self._read_runs(pipeline, limit)  # it may have just ended
            except AlreadyRunning:
                alive = 1
        for run in runs[alive:]:
            if run.status == "running":
                run.status = "crashed"
        return runs

    def cancel(self, pipeline: str) -> bool:
        running = any(run.status == "running" for run in self.runs(pipeline, 1))
        if running:
            with _unavailable(self._runs(pipeline), "written"):
                (self._runs(pipeline) / "cancel").touch()
        return running

    def memo(self, pipeline: str, topic: str) -> dict[str, Any]:
        with suppress(OSError, ValueError):  # none is worth stopping for
            return msgspec.json.decode(
                self._memo(pipeline, topic).read_bytes(), type=dict[str, Any]
            )
        return {}

    @contextmanager
    def editing_memo(self, pipeline: str, topic: str) -> Iterator[dict[str, Any]]:
        path = self._memo(pipeline, topic)
        with _unavailable(path, "written"), FileLock(path.with_name(".lock"), timeout=10):
            memo = self.memo(pipeline, topic)
            yield memo
            with replacing(path, private=True) as file:
                file.write(msgspec.json.encode(memo))

    def close(self) -> None:
        """Nothing is held between calls."""

    def _state(self, pipeline: str) -> Path:
        if pipeline in self._elsewhere:
            return self._elsewhere[pipeline] / f"{pipeline}.json"
        return self._folder / "state" / f"{pipeline}.json"

    def _state_files(self) -> Iterator[Path]:
        yield from (self._folder / "state").glob("*.json")
        yield from filter(os.path.exists, map(self._state, self._elsewhere))

    def _memo(self, pipeline: str, topic: str) -> Path:
        return self._runs(pipeline) / "memos" / f"{topic}.json"

    def _runs(self, pipeline: str) -> Path:
        return self._folder / "runs" / pipeline

    def _read_runs(self, pipeline: str, limit: int) -> list[Run]:
        runs = []
        for path in _run_files(self._runs(pipeline), limit):
            with suppress(OSError, ValueError):  # pruned meanwhile, or torn by a power cut
                runs.append(msgspec.json.decode(path.read_bytes(), type=Run))
        return runs

    @contextmanager
    def _held(self, pipeline: str, patience: float) -> Iterator[None]:
        # With a data folder that cannot be written, runs go on without state but still one at a
        # time.
        digest = sha256(os.fsencode(self._folder / pipeline)).hexdigest()[:24]
        with ExitStack() as stack:
            try:
                try:
                    path = self._folder / "locks" / f"{pipeline}.lock"
                    stack.enter_context(FileLock(path, timeout=patience))
                except Timeout:
                    raise
                except OSError:
                    path = Path(tempfile.gettempdir(), f"headwater-{digest}.lock")
                    stack.enter_context(FileLock(path, timeout=patience))
            except Timeout:
                raise AlreadyRunning(pipeline) from None
            except OSError as error:
                raise StateError(f"No lock can be taken in {self._folder}: {error}") from None
            yield


class FileLease:
    fence = None  # the system frees the lock only when its process has ended

    def __init__(self, path: Path, runs: Path, history: int) -> None:
        self._path, self._runs, self._history = path, runs, history
        self._file = StateFile(path)
        self.cancel_note = runs / "cancel"
        self.blobs, self.cache_folder = (
            _StateBlobs(_index_folder(path)),
            _index_folder(path) / "cache",
        )

    def load(self) -> StateDocument | None:
        """Outputs are published on its word, so a power cut must not take it back."""
        self._file.make_durable()
        return _read(self._file)

    def save(self, document: StateDocument, changed: Set[str] | None = None) -> None:
        with _unavailable(self._path, "written"):
            self._file.write(document, changed)

    def quarantine(self) -> str:
        names = (self._path.with_name(f"{self._path.name}.damaged-{n}") for n in count(1))
        with _unavailable(self._path, "renamed"):
            return str(self._path.replace(next(name for name in names if not name.exists())))

    def erase(self) -> None:
        with _unavailable(self._path, "removed"):
            self._file.remove()
            shutil.rmtree(_index_folder(self._path), ignore_errors=True)
            for path in [*_run_files(self._runs), *self._runs.glob("memos/*.json")]:
                path.unlink(missing_ok=True)

    def confirm(self) -> None:
        """The lock cannot be lost."""

    def record(self, run: Run) -> None:
        path = self._runs / f"{run.id}.json"
        with _unavailable(self._runs, "written"):
            if not path.exists():
                self._runs.mkdir(parents=True, exist_ok=True)
                for old in _run_files(self._runs)[self._history - 1 :]:
                    old.unlink()
            with replacing(path, private=True, durable=False) as file:
                file.write(msgspec.json.encode(run))

    def pulse(self) -> bool:
        return os.path.exists(self.cancel_note)  # noqa: PTH110 (Path.exists can raise)


class _StateBlobs(BlobFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, partial(_unavailable, folder), private=True)


def _index_folder(state: Path) -> Path:
    return state.with_name(f".{state.stem}.index")


def _run_files(folder: Path, limit: int | None = None) -> list[Path]:
    """The newest first. Names are sorted as text, since `serve` asks for each pipeline's often."""
    try:
        names = [name for name in os.listdir(folder) if name.endswith(".json")]  # noqa: PTH208
    except OSError:
        return []
    return [folder / name for name in sorted(names, reverse=True)[:limit]]


def _read(file: StateFile) -> StateDocument | None:
    with _unavailable(file.path, "read"):
        return file.read()


@contextmanager
def _unavailable(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StateUnavailable(f"{path} cannot be {verb} ({error.strerror or error})") from None
