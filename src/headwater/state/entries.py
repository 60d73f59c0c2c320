"""The view of a pipeline's state that its source gets."""

import msgspec

from headwater.contracts import WATERMARKS
from headwater.state.document import Entry, StateDocument, differs


class Entries:
    """The `TransientState` over a document. Changes count once they are accepted."""

    def __init__(self, document: StateDocument | None = None) -> None:
        document = document or StateDocument()
        self._accepted = dict(document.entries)
        self._staged: dict[str, Entry | None] = {}
        self.changed = set[str]()  # accepted, and not yet saved
        last_id = None if document.last_id is None else str(document.last_id)
        if document.last_timestamp or last_id:
            watermarks = {"lastTimestamp": document.last_timestamp, "lastID": last_id}
            self._accepted[WATERMARKS] = watermarks

    def get(self, key: str) -> Entry | None:
        return _copy(self._staged.get(key, self._accepted.get(key)))

    def set(self, key: str, value: Entry) -> None:
        self._staged[key] = _copy(value)

    def delete(self, key: str) -> None:
        self._staged[key] = None

    def keys(self, prefix: str = "") -> list[str]:
        merged = self._accepted | self._staged
        return [
            key for key, value in merged.items() if value is not None and key.startswith(prefix)
        ]

    def accept(self) -> None:
        for key, value in self._staged.items():
            if key != WATERMARKS and differs(value, self._accepted.get(key)):
                self.changed.add(key)
            if value is None:
                self._accepted.pop(key, None)
            else:
                self._accepted[key] = value
        self._staged.clear()

    def into(self, document: StateDocument) -> StateDocument:
        """`document` with the accepted entries."""
        entries = dict(self._accepted)
        watermarks = entries.pop(WATERMARKS, {})
        return msgspec.structs.replace(
            document,
            entries=entries,
            last_timestamp=watermarks.get("lastTimestamp"),
            last_id=watermarks.get("lastID"),
        )


def _copy(value: Entry | None) -> Entry | None:
    copied: Entry | None = msgspec.to_builtins(value)
    return copied
