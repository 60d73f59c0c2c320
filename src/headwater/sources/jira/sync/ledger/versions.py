"""The `updated` that was delivered of each lately changed issue."""

from collections.abc import Iterable
from itertools import accumulate
from operator import sub

from headwater.sources.jira.sync.packing import pack, unpack


class Versions:
    """It is stored as a journal, so that saving costs what changed and not what is held."""

    def __init__(self, journal: list[str]) -> None:
        self._journal = journal
        self._known: dict[int, int] = {}
        self._changed: dict[int, int] = {}  # 0: forgotten
        self._journalled = 0
        for chunk in journal:
            ids, times = unpack(chunk, tuple[list[int], list[int]])
            self._known.update(zip(accumulate(ids), accumulate(times), strict=True))
            self._journalled += len(ids)
        self._known = {id: updated for id, updated in self._known.items() if updated}
        self.get = self._known.get
        self._pruned_at = len(self._known)

    def count_since(self, time: int) -> int:
        return sum(updated >= time for updated in self._known.values())

    def note(self, id: int, updated: int) -> None:
        self._known[id] = self._changed[id] = updated

    def forget(self, ids: Iterable[int]) -> None:
        for id in ids:
            if self._known.pop(id, None):
                self._changed[id] = 0

    def prune(self, horizon: int, *, now: bool) -> None:
        """Drops those before `horizon`: now, or once there are enough to be worth the pass."""
        if now or len(self._known) > 2 * self._pruned_at + 1000:
            self.forget([id for id, updated in self._known.items() if updated < horizon])
            self._pruned_at = len(self._known)

    def journal(self) -> list[str]:
        if self._changed:
            self._journalled += len(self._changed)
            if self._journalled > 1.25 * len(self._known) or len(self._journal) > 2000:
                self._journal, self._changed = [], self._known
                self._journalled = len(self._known)
            ids = sorted(self._changed)
            times = [self._changed[id] for id in ids]
            self._journal = self._journal + ([pack([_steps(ids), _steps(times)])] if ids else [])
            self._changed = {}
        return self._journal


def _steps(numbers: list[int]) -> list[int]:
    return list(map(sub, numbers, [0, *numbers]))
