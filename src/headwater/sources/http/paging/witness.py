"""The list of what has changed lately. It shows changes that cancel out in a count of records."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from headwater.sources.http.digests import digest
from headwater.sources.http.paging.pages import Pages
from headwater.sources.http.paging.positions import Positions


class Witness(Struct, frozen=True):
    pages: Pages  # the same list, from a few minutes ago on
    recent: Callable[[list[Any]], list[Any]] | None  # picks the records that are dated since then

    def versions(self, whole: Positions) -> list[bytes] | None:
        """Of all that has changed lately. None if one page does not show them all."""
        own = Positions(self.pages, whole.paging)
        page = own.probe(own.start)
        if not page or page.has_more or len(page.records) >= whole.size:
            return None
        is_whole = (whole.total_in(page) or 0) <= len(page.records)
        return list(map(digest, page.records)) if is_whole else None

    def has_missed(self, records: list[Any], versions: list[bytes]) -> bool:
        """Whether one of these may have come and gone between two looks that gave `versions`.

        Any of them may, if records are not dated.
        """
        return not (self.recent and set(map(digest, self.recent(records))) <= set(versions))
