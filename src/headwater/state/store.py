"""What the runner needs of a state store."""

from collections.abc import Set
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from headwater.abilities import Blobs
from headwater.state.document import StateDocument
from headwater.state.history import Run


class Lease(Protocol):
    """The hold on one pipeline. Once it has passed to another run, every call raises StateError.

    A store raises StateUnavailable only if the hold outlasts the fault. `pulse` and `record` are
    called from a second thread.
    """

    @property
    def fence(self) -> int | None:
        """Greater for each later holder. None where a hold cannot pass while its process lives."""

    @property
    def blobs(self) -> Blobs:
        """The pipeline's stored indexes."""

    @property
    def cache_folder(self) -> Path | None:
        """On this machine, for what can be made again from `blobs`."""

    def load(self) -> StateDocument | None:
        """Raises DamagedState for what `quarantine` can mend."""

    def save(self, document: StateDocument, changed: Set[str] | None = None) -> None:
        """Atomic and durable. `changed` names the only entries that differ from the last save."""

    def quarantine(self) -> str:
        """Keeps damaged state under another name, and says where."""

    def erase(self) -> None:
        """Removes the pipeline's state, indexes, history and memos."""

    def confirm(self) -> None:
        """Called before each write to the output."""

    def record(self, run: Run) -> None:
        """Adds the run to the history, or updates it there. The oldest runs make room."""

    def pulse(self) -> bool:
        """Called every second of a run. Says whether someone has cancelled it."""


class StateStore(Protocol):
    """Safe to share between threads."""

    def lock(self, pipeline: str) -> AbstractContextManager[Lease]:
        """Raises AlreadyRunning if any thread or process holds it."""

    def read(self, pipeline: str) -> StateDocument | None:
        """The last checkpoint, without the lock."""

    def blobs(self, pipeline: str) -> Blobs:
        """For reading, without the lock."""

    def pipelines(self) -> list[str]:
        """Those that have state."""

    def runs(self, pipeline: str, limit: int) -> list[Run]:
        """Newest first. A run that died without a word shows as crashed."""

    def cancel(self, pipeline: str) -> bool:
        """Asks the run under way, in whichever process, to stop. False if there is none."""

    def memo(self, pipeline: str, topic: str) -> dict[str, Any]:
        """A small note about a pipeline, kept apart from its state. Empty if there is none."""

    def editing_memo(self, pipeline: str, topic: str) -> AbstractContextManager[dict[str, Any]]:
        """Saves what the block leaves in it. Editors take turns, and need not wait for a run."""

    def close(self) -> None: ...
