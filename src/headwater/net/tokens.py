"""Tokens that are asked for and expire, and where those that must outlast a run are kept."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from headwater.errors import BrokenReply
from headwater.net.caller import Call
from headwater.net.reply import Reply
from headwater.support.clock import Stop

Send = Callable[[Call], Reply]
"""Sends a request as it is, with retries, and gives the last reply whatever its status."""


@dataclass(frozen=True)
class Token:
    value: str = field(repr=False)
    renew_at: float | None = None  # seconds since the epoch; None if it lasts until it is refused
    shared: bool = False  # another run may have asked for it, and may have replaced it since


class Issuer(Protocol):
    def token(self, refused: Token | None) -> Token:
        """A token other than the one that has just got a 401. Raises RequestError."""


class Slot(Protocol):
    """One entry of a vault. Its calls raise StateError."""

    def read(self) -> str | None: ...

    def write(self, text: str) -> None:
        """Atomic and durable."""


class Vault(Protocol):
    """Kept apart from any pipeline's state. Safe to share between threads."""

    def hold(self, name: str, stop: Stop) -> AbstractContextManager[Slot]:
        """Waits until no other thread, process or worker holds this entry. A kill frees it."""


def fields_of(reply: Reply) -> dict[str, Any]:
    """The JSON fields of a reply, or none. It never raises, since the error would quote a token."""
    try:
        answer = reply.json()
    except BrokenReply:
        return {}
    return answer if isinstance(answer, dict) else {}
