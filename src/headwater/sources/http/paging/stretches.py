"""Two ways to fetch a stretch of pages at once, each with its proof that nothing slipped.

Requests that are under way together are answered in any order, so a shift can fall between any two.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from headwater.sources.http.paging.asking import Asker, Coming, Fetched, Unproven
from headwater.sources.http.paging.pages import Page
from headwater.sources.http.paging.versions import Versions


def overlapping(asker: Asker, places: Iterable[int], lead: Callable[[], int]) -> Iterator[Fetched]:
    """Each page begins with the last record of the one before, which is proof in any order."""
    coming: deque[tuple[int, Coming]] = deque()

    def first() -> Fetched:
        position, future = coming.popleft()
        return Fetched(position, asker.page(future))

    for position in places:
        coming.append((position, asker.ask(position)))
        if len(coming) >= lead():
            yield first()
    while coming:
        yield first()


def twice(asker: Asker, places: range, versions: Versions) -> Iterator[Fetched]:
    """Reads even pages, odd pages, and both again. The first of `places` is only to join on to.

    So neighbours take turns. If both begin and end as before, they stood so at one moment, and
    no change that was undone in between can have fooled them.
    """
    latest: dict[int, Coming] = {}
    readings: dict[int, list[Coming]] = {position: [] for position in places}
    for position in [*places[::2], *places[1::2]] * 2:
        near = (position - places.step, position, position + places.step)
        latest[position] = asker.ask(position, [latest[it] for it in near if it in latest])
        readings[position].append(latest[position])
    pages = (_unmoved(versions, *map(asker.page, readings.pop(position))) for position in places)
    for position, (before, page) in zip(places[1:], pairwise(pages), strict=True):
        yield Fetched(position, page, before)


def _unmoved(versions: Versions, first: Page, second: Page) -> Page:
    one, other = (versions.of([it.records[0], it.records[-1]]) for it in (first, second))
    if one != other:
        raise Unproven
    return second
