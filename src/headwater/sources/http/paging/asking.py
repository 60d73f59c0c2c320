"""Asks for pages ahead of a reading, and for none past where the list has been seen to end."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

from headwater.sources.http.paging.pages import Page
from headwater.sources.http.paging.pool import Pool
from headwater.sources.http.paging.positions import Positions

Coming = Future[Page | None]


class Fetched(NamedTuple):
    position: int
    page: Page
    before: Page | None = None  # the page before, as it stood at some moment when this one did


class Unproven(Exception):
    """The list has moved, or ended, so the rest of the stretch is of no use."""


class Asker:
    """It serves for one go at fetching ahead, since the end may move."""

    def __init__(self, positions: Positions, pool: Pool) -> None:
        self.positions, self.pool = positions, pool
        self._end = float("inf")  # nothing past this position is worth asking for

    def ask(self, position: int, after: Sequence[Future[Any]] = ()) -> Coming:
        return self.pool.submit(partial(self._fetch, position), after)

    def page(self, coming: Coming) -> Page:
        if page := self.pool.result(coming):
            return page
        raise Unproven

    def _fetch(self, position: int) -> Page | None:
        """None for a page with no records. The pass then fetches that page itself, to learn why."""
        page = None
        try:
            page = self.positions.probe(position) if position <= self._end else None
        finally:
            if not (page and page.records):
                self._end = min(self._end, position - 1)
            elif page.has_more is False:
                self._end = min(self._end, position)
        return page if page and page.records else None
