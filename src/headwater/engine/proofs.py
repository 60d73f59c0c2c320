"""What `verify` has shown of a pipeline's tables, kept in a memo, and a way to follow one."""

from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec.structs import replace

from headwater.config.model import Pipeline
from headwater.contracts import Differences
from headwater.engine.identity import identity
from headwater.engine.recording import Warnings
from headwater.engine.session import Session
from headwater.errors import StateError
from headwater.state.store import StateStore

MEMO = "proof"


class Proof(msgspec.Struct, frozen=True):
    """Each time is when that verify began."""

    tables: dict[str, dict[str, str]] = {}  # their identities: it says nothing of any others
    proven_at: datetime | None = None  # the last one that found no difference
    checked: int = 0  # by that one
    differed_at: datetime | None = None  # the last one that found some, if it came after


class Observer:
    """Lets another thread follow a verify, and cancel it."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self.warnings: list[str] = []
        self.cancelled = False

    def attach(self, session: Session, warnings: Warnings) -> None:
        self._session, self.warnings = session, warnings
        if self.cancelled:
            self.cancel()

    def cancel(self) -> None:
        self.cancelled = True
        if session := self._session:
            session.context.stop.request()

    @property
    def requests(self) -> int:
        return self._session.requests if self._session else 0

    @property
    def held_until(self) -> datetime | None:
        return self._session.held_until() if self._session else None


def read(store: StateStore, pipeline: Pipeline) -> Proof:
    return _current(store.memo(pipeline.name, MEMO), pipeline)


def note(store: StateStore, pipeline: Pipeline, began: datetime, found: Differences) -> None:
    # The verdict is worth more than the note of it.
    with suppress(StateError), store.editing_memo(pipeline.name, MEMO) as memo:
        if found:
            proof = replace(_current(memo, pipeline), differed_at=began)
        else:
            proof = Proof(_tables(pipeline), began, found.checked)
        memo.update(msgspec.to_builtins(proof))


def _current(memo: object, pipeline: Pipeline) -> Proof:
    with suppress(msgspec.ValidationError):
        if (proof := msgspec.convert(memo, Proof)).tables == _tables(pipeline):
            return proof
    return Proof(_tables(pipeline))


def _tables(pipeline: Pipeline) -> dict[str, dict[str, str]]:
    parts = pipeline.resolved
    return {it.spec.name: identity(parts, it) for it in parts.routes} if parts else {}
