"""What a table's folder needs of the place that holds it.

A part passes through three states:

    DRAFT      It is being written. A crash leaves nothing that anyone needs.
    HIDDEN     It is whole and durable, where no reader looks. If state comes to name it, it must
               be published, by this run or the next, on any machine. If not, it is a leftover.
    PUBLISHED  Readers see it, and may take it away. It is no longer among the hidden ones.
"""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol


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
