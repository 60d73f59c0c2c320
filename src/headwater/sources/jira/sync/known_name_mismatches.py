"""Names that differ between the issues and Jira's lists, even after the issues were fetched again.

Some of these mismatches last, as when only the list translates a name. So a sweep does not fetch
issues for a mismatch that the previous sweep acted on. A mismatch is forgotten as soon as any
issue shows the name that the list has.
"""

from headwater.sources.jira.sync.packing import pack, unpack
from headwater.sources.jira.tables.mentions import Mentions

Mismatches = dict[tuple[str, int], list[int]]
"""By a mention and its digest in the list, the other digests that rows have for it."""


class KnownNameMismatches:
    def __init__(self, packed: str) -> None:
        self.mismatches = unpack(packed, Mismatches) if packed else {}

    def cover(self, mention: str, shown: int, listed: int) -> bool:
        return shown in self.mismatches.get((mention, listed), ())

    def withdraw(self, made: Mentions) -> None:
        if not self.mismatches:
            return
        for mention, shown in made.items():
            self.mismatches.pop((mention.removeprefix("+"), shown), None)

    def packed(self) -> str:
        return pack(self.mismatches) if self.mismatches else ""
