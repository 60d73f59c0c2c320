"""Marks the children of marked rows, and theirs."""

from collections.abc import Iterator, Mapping, Sequence

from headwater.contracts import DELETED_AT, DELETED_REASON, Mark, Record
from headwater.engine.keys import KeyText, key_in
from headwater.engine.outlet import Outlet

MOST_WAITING = 20_000


class Descendants:
    """Each marking searches whole tables, so marks wait until a checkpoint needs them."""

    def __init__(self, outlets: Mapping[str, Outlet]) -> None:
        self._outlets = outlets
        self._waiting: dict[str, dict[KeyText, Mark]] = {
            outlet.spec.parent: {} for outlet in outlets.values() if outlet.spec.parent
        }

    def note(self, outlet: Outlet, written: Sequence[Record]) -> bool:
        """Says whether `take` must come before anything more is written."""
        if (waiting := self._waiting.get(outlet.spec.name)) is None:
            return False
        revived = False
        for record in written:
            if isinstance(record, Mark):
                waiting[key_in(record, outlet.spec.key)] = record
            elif waiting:
                revived |= key_in(record, outlet.spec.key) in waiting
        return revived or len(waiting) > MOST_WAITING

    def take(self) -> Iterator[tuple[Outlet, list[Mark]]]:
        """For `mark_where`: each table that is concerned, with its marks."""
        for parent, waiting in self._waiting.items():
            marks = list(waiting.values())
            waiting.clear()
            yield from self._below(parent, marks)

    def _below(self, parent: str, marks: list[Mark]) -> Iterator[tuple[Outlet, list[Mark]]]:
        for outlet in self._outlets.values():
            if marks and outlet.spec.parent == parent:
                link = {old: new for old, new in outlet.spec.link.items() if old in marks[0]}
                linked = [
                    Mark(
                        {new: it[old] for old, new in link.items()},
                        it[DELETED_REASON],
                        it[DELETED_AT],
                    )
                    for it in (marks if link else ())
                ]
                if linked:
                    yield outlet, linked
                yield from self._below(outlet.spec.name, linked)
