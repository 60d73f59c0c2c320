"""Differences between the rows and Jira's lists that fetching issues again has not removed.

Some last, such as a name that only the list translates. So those that one sweep has acted on are
*excused* in the next, unless an issue has meanwhile shown the thing as its list does.
"""

from headwater.sources.jira.sync.packing import pack, unpack
from headwater.sources.jira.tables.mentions import Mentions

Differences = dict[tuple[str, int], list[int]]
"""By a mention and its digest in the list, the other digests that rows have for it."""


class Excuses:
    def __init__(self, packed: str) -> None:
        self.differences = unpack(packed, Differences) if packed else {}

    def cover(self, mention: str, shown: int, listed: int) -> bool:
        return shown in self.differences.get((mention, listed), ())

    def withdraw(self, made: Mentions) -> None:
        for mention, shown in made.items() if self.differences else ():
            self.differences.pop((mention.removeprefix("+"), shown), None)

    def packed(self) -> str:
        return pack(self.differences) if self.differences else ""
