"""Notices an unstable order behind links or cursors that are only page numbers or offsets."""

from collections.abc import Callable
from contextlib import suppress

from headwater.errors import RequestError
from headwater.net.paging_hints import Kind
from headwater.sources.http.digests import digest
from headwater.sources.http.paging.pages import Page, Pages
from headwater.sources.http.paging.repeats import Recent, alike
from headwater.sources.http.paging.tally import UNSTABLE, Returns


class Ties:
    """A record also comes again when a new one pushes it to the next page, which loses nothing.
    But then it leads that page, and the page before has changed."""

    def __init__(self, pages: Pages) -> None:
        self._pages, self._seen, self._returns = pages, Recent(), Returns()
        self._last: tuple[Page, Callable[[], Page]] | None = None
        self._distinct, self._unstable = 0, False

    def note(self, page: Page, fetch_again: Callable[[], Page]) -> None:
        versions = list(map(digest, page.records))
        again = [version for version in versions if version in self._seen]
        if self._returns.note(versions, again) and not self._unstable:
            self._unstable = again != versions[: len(again)] or self._last_is_unchanged()
        self._seen.add(versions)
        self._distinct += len(versions) - len(again)
        self._last = page, fetch_again

    @property
    def doubt(self) -> str | None:
        if not (self._last and self._unstable) or self._returns.has_twins:
            return None
        total = self._pages.signs(self._last[0]).first(Kind.TOTAL)
        is_whole = total and len(self._last[0].records) < total.value <= self._distinct
        return None if is_whole else UNSTABLE

    def _last_is_unchanged(self) -> bool:
        assert self._last
        page, fetch_again = self._last
        with suppress(RequestError):
            return alike(page.records, fetch_again().records, self._pages.key)
        return False
