"""Paging by offset or page number, over a list that may shift while it is read.

seams.py reads the list once, and mends what a shift lets slip. What seams cannot show, an order
that is not stable or a record that jumped behind the reader, is met here by reading again.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from headwater.sources.http.digests import digest, key_values
from headwater.sources.http.paging import numbering
from headwater.sources.http.paging.pages import Pages, Reading
from headwater.sources.http.paging.parallel import Means
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.repeats import Recent
from headwater.sources.http.paging.seams import Pass
from headwater.sources.http.paging.versions import Versions
from headwater.sources.http.settings.paging import OffsetPaging, PagePaging

PASSES = 3


def by_position(
    pages: Pages, paging: OffsetPaging | PagePaging, means: Means, *, exact: bool
) -> Iterator[Reading]:
    versions, earlier, delivered = Versions(pages.key), None, Recent()
    for _ in range(PASSES):
        one = Pass(positions := Positions(pages, paging), versions, means)
        for reading in one.read():
            found = (key_values(record, pages.key) for record in reading.records)
            keys = [digest(values) if values else None for values in found]
            if earlier:  # only what the earlier readings missed; an edit since is the next poll's
                pairs = zip(reading.records, keys, strict=True)
                reading = replace(
                    reading, records=[it for it, key in pairs if key not in delivered]
                )
            delivered.add(filter(None, keys))
            yield reading
        outcome = one.outcome()
        # The same keys in the same order twice: whatever looked like a shift is how this API is.
        steady = outcome.order == earlier
        if steady or not (outcome.doubt or outcome.false_end or (exact and outcome.shifted)):
            break
        earlier = outcome.order
    if outcome.false_end:
        raise outcome.false_end
    if not (positions.reached or positions.totals or pages.narrowed):
        numbering.refuse_page_zero(positions)
    if steady and outcome.shifted:
        numbering.refuse_offset_in_pages(positions)
    if steady:
        yield Reading([], 0, last=True, doubt=outcome.lasting_doubt, shifted=outcome.came_twice)
    else:
        doubt = outcome.doubt and f"{outcome.doubt}, in each of {PASSES} readings"
        yield Reading([], 0, last=True, doubt=doubt, shifted=outcome.shifted)
