"""A link is on two issues. Both have its digest, and only one delivers it."""

from collections.abc import Callable
from dataclasses import dataclass

from headwater.contracts import Record
from headwater.sources.jira.sync.digests import UNKNOWN, Digests, Known, digest
from headwater.sources.jira.tables.datasets import Dataset
from headwater.support.values import dig


@dataclass(frozen=True)
class LinkEnds:
    dataset: Dataset
    digests: Digests
    has_rows: Callable[[int], bool]  # of an issue

    def share(
        self, issue: int, links: list[Record], differing: list[Record], before: Known
    ) -> list[Record]:
        """Notes an issue's links for their far ends too. Gives the `differing` that are due."""
        due = [it for it in differing if self._is_due(issue, it, had=it["id"] in before)]
        # An issue that was read while this one was hidden has lost the link, and has it again.
        for link in (it for it in links if it["id"] in before):
            if (far := self._far_end(issue, link)) and link["id"] not in self.digests.of(far):
                self.digests.amend(far, {link["id"]: self.digests.of(issue)[link["id"]]})
        return due

    def _is_due(self, issue: int, link: Record, *, had: bool) -> bool:
        """False if its far end has just delivered it."""
        if (far := self._far_end(issue, link)) is None:
            return True
        current, theirs = digest(link), self.digests.of(far).get(link["id"], UNKNOWN)
        if not had and abs(theirs) == current:
            self.digests.amend(issue, {link["id"]: theirs})
            return False
        self.digests.amend(far, {link["id"]: current})
        return True

    def _far_end(self, issue: int, link: Record) -> int | None:
        ends = {int(dig(link, ".".join(owner.id))) for owner in self.dataset.owners}
        return next(filter(self.has_rows, ends - {issue}), None)
