"""A request (`Call`), and what the client needs from the run that sends it (`Caller`)."""

from collections.abc import Callable, Mapping
from typing import Protocol

from msgspec import Struct, field

from headwater.support.clock import Clock, Stop
from headwater.support.redaction import Secrets


class Caller(Protocol):
    """What a client needs of the run that it works for."""

    @property
    def clock(self) -> Clock: ...
    @property
    def stop(self) -> Stop: ...
    @property
    def secrets(self) -> Secrets: ...
    @property
    def warn(self) -> Callable[[str], None]: ...


class Call(Struct, frozen=True):
    method: str
    url: str
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    writes: bool = False  # it changes something at the server, so its answer is worth waiting for
    anonymous: bool = False  # to another origin, which gets no credentials
    shown_as: str | None = None  # in messages, if the URL holds a record's values

    def __str__(self) -> str:
        return f"{self.method} {self.shown_as or self.url.partition('?')[0]}"
