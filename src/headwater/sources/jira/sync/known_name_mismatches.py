"""Differences between the rows and Jira's lists that fetching issues again has not removed.

Some last, such as a name that only the list translates. So those that one sweep has acted on are
*excused* in the next, unless an issue has meanwhile shown the thing as its list does.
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
        for mention, shown in made.items() if self.mismatches else ():
            self.mismatches.pop((mention.removeprefix("+"), shown), None)

    def packed(self) -> str:
        return pack(self.mismatches) if self.mismatches else ""
