"""The list of recent changes, which shows a delete and an insert that cancel out in a total."""

from headwater.sources.http.digests import digest
from headwater.sources.http.paging.pages import Pages
from headwater.sources.http.paging.positions import Positions


def recent_versions(recent_changes: Pages, whole: Positions) -> list[bytes] | None:
    """A digest of each record that changed recently. None if they do not fit on one page."""
    positions = Positions(recent_changes, whole.paging)
    page = positions.probe(positions.start)
    if not page or page.has_more or len(page.records) >= whole.size:
        return None
    is_complete = (whole.total_in(page) or 0) <= len(page.records)
    return list(map(digest, page.records)) if is_complete else None
