"""One table's folder, wherever it is: how its parts are named, and which of them are leftovers."""

import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

import msgspec

from headwater.contracts import Context
from headwater.sinks.files.storage import Storage
from headwater.sinks.files.tabular import Format, PartColumns
from headwater.support import moments

_PART = r"(\d{8}T\d{6}\.\d{3}Z)-[0-9a-f]{8}\.(jsonl|csv|parquet)"
_PUBLISHED = "published"  # a blob
_VISIBLE = re.compile(_PART)
_HIDDEN = re.compile(rf"\.(?P<name>{_PART})\.(?P<pipeline>[^.]*)(\.(?P<fence>\d+))?\.tmp")


class Notes(msgspec.Struct):
    """What the next part must know of the earlier ones, which readers may have taken away."""

    last: int = 0  # the time in the latest part's name, in milliseconds
    columns: PartColumns = {}


class TableFolder:
    def __init__(self, storage: Storage, context: Context) -> None:
        self._storage, self._context = storage, context

    def notes(self, extension: str, format: Format | None) -> Notes:
        """What the stored ones lack is learnt from the latest part."""
        notes = Notes()
        with suppress(msgspec.DecodeError):
            # The first release had another name for the kind of floats.
            stored = self._storage.read_notes().replace(b'"kind":"double"', b'"kind":"float"')
            notes = msgspec.json.decode(stored, type=Notes)
        if not self._storage.exists():
            return Notes(notes.last)
        if notes.last and (notes.columns or not format):
            return notes
        found = filter(None, map(_VISIBLE.fullmatch, self._storage.published()))
        if latest := max(found, key=lambda match: match[0], default=None):
            notes.last = max(notes.last, moments.to_millis(datetime.fromisoformat(latest[1])))
            if format and latest[2] == extension:
                # A reader may have taken it, or edited it.
                with self._storage.fetch(latest[0]) as path, suppress(OSError, ValueError):
                    notes.columns = format.read_columns(path)
        return notes

    def new_name(self, notes: Notes, extension: str) -> str:
        """A hidden one. The part sorts after all earlier ones, whatever the clock says."""
        context = self._context
        notes.last = max(int(context.clock.now() * 1000), notes.last + 1)
        stamp = f"{moments.from_millis(notes.last):%Y%m%dT%H%M%S.%f}"[:-3]
        owner = f"{context.pipeline}.{context.fence}" if context.fence else context.pipeline
        # The random piece keeps an old receipt from ever naming a new part.
        return f".{stamp}Z-{secrets.token_hex(4)}.{extension}.{owner}.tmp"

    def publish(self, parts: Iterable[str], *, resumed: bool) -> list[str]:
        """Gives the names of the hidden parts that have vanished unpublished.

        Readers may take a published part away. So the name of the latest one is stored, which tells
        the next run that the part was not lost.
        """
        due = _after(self._latest_published() if resumed else "", parts)
        for at, match in enumerate(due):
            if not self._storage.publish(match[0], match["name"]):
                return [it["name"] for it in due[at:]]
            self._storage.blobs.put(_PUBLISHED, match["name"].encode())
            self._storage.discard(match[0])
        return []

    def is_published(self, parts: Iterable[str]) -> bool:
        unnoted = {it["name"] for it in _after(self._latest_published(), parts)}
        return not (unnoted and unnoted.difference(self._storage.published()))

    def parts(self, extension: str) -> list[str]:
        """The published ones of this format, the oldest first."""
        found = filter(None, map(_VISIBLE.fullmatch, self._storage.published()))
        return sorted(match[0] for match in found if match[2] == extension)

    def discard_leftovers(self) -> None:
        """Not another pipeline's, nor those of a run that has taken the lock from this one: their
        state may name them."""
        pipeline, fence = self._context.pipeline, self._context.fence
        for match in list(filter(None, map(_HIDDEN.fullmatch, self._storage.hidden()))):
            is_later = fence is not None and int(match["fence"] or 0) > fence
            if match["pipeline"] == pipeline and not is_later:
                self._storage.discard(match[0])

    def _latest_published(self) -> str:
        return (self._storage.blobs.get(_PUBLISHED) or b"").decode(errors="replace")


def _after(latest: str, hidden: Iterable[str]) -> list[re.Match[str]]:
    return [it for it in map(_HIDDEN.fullmatch, hidden) if it and it["name"] > latest]
