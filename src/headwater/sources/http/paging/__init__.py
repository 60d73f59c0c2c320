"""Reads one request's list, page by page, and says how far that reading can be trusted.

pages.py        fetches one page
by_token.py     follows cursors and links
by_position.py  reads by offset or page number, and recovers what a shift in the list would skip
positions.py    fetches the page at an offset or page number, and decides which page is the last
prefetch.py     fetches pages ahead and in parallel
identity.py     tells records and pages apart
census.py       counts distinct keys, and explains the keys that come again
key_log.py      holds all keys in little room, also from one run to the next
no_progress.py  notices paging that would go on for ever
ends.py         checks a page that seems to be the last
evidence.py     what a reading has shown, and its verdict
"""

from collections.abc import Iterator
from typing import Protocol

from msgspec.structs import replace

from headwater.errors import CutList
from headwater.sources.http.paging.by_position import Pass
from headwater.sources.http.paging.by_token import TokenPass
from headwater.sources.http.paging.census import KeyCensus
from headwater.sources.http.paging.ends import Totals
from headwater.sources.http.paging.evidence import (
    Completeness,
    Evidence,
    is_worth_another_reading,
    judge,
    may_have_changed_since_a_stop,
)
from headwater.sources.http.paging.identity import RecordVersions
from headwater.sources.http.paging.pages import PageRecords, Pages, Position
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.prefetch import PrefetchOptions
from headwater.sources.http.settings.paging import CursorPaging, LinkPaging, OnePage


class Reading(Protocol):
    """One time through the list."""

    census: KeyCensus

    def read(self) -> Iterator[PageRecords]: ...

    def evidence(self, earlier: Evidence | None) -> Evidence:
        """Once `read` has ended."""


def readings(
    pages: Pages, options: PrefetchOptions, start: Position | None = None
) -> Iterator[PageRecords]:
    """Reads the list from its start, or from a `PageRecords.resume`. Raises CutList.

    If changes to the list leave doubt, it reads the list again, and gives only the records that it
    has not given yet. The next poll gets later edits, since it starts from the first reading's
    time or sync token. The last page has the evidence.
    """
    versions, censuses, evidence = RecordVersions(pages.key), list[KeyCensus](), None
    while True:
        reading, last = _reading(pages, options, versions, start), PageRecords([], 0)
        place = start
        for number, page in enumerate(reading.read()):
            if censuses:
                page = replace(page, anew=page.anew or not number, sync_token=None)
            if page.resume and (censuses or (start and start.is_again)):
                page = replace(page, resume=replace(page.resume, is_again=True))
            for census in censuses:
                page = replace(page, records=census.unseen(page.records))
            if page.last:
                last = page
            else:
                place = page.resume
                yield page
        evidence = _beside(reading, evidence, censuses[-1] if censuses else None)
        evidence.is_comparable &= start is None
        if start and (start.is_again or not may_have_changed_since_a_stop(evidence)):
            break
        if not (start or is_worth_another_reading(evidence)):
            break
        censuses.append(reading.census)
        # If the run stops here, the next must not take its reading for the first.
        yield replace(last, last=False, resume=start and place)
        start = None
    if (verdict := judge(evidence)).completeness is Completeness.CUT:
        if start or evidence.length > len(last.records):  # a lone first page is not delivered
            yield replace(last, last=False)
        raise CutList(verdict.reason)
    pages.facts.longest = max(pages.facts.longest, evidence.length)
    yield replace(last, last=True, evidence=evidence)


def _reading(
    pages: Pages, options: PrefetchOptions, versions: RecordVersions, start: Position | None
) -> Reading:
    paging = pages.paging
    if isinstance(paging, OnePage):
        return _SinglePage(pages)
    if isinstance(paging, CursorPaging | LinkPaging):
        return TokenPass(pages, paging, start)
    return Pass(Positions(pages, paging), versions, options)


def _beside(reading: Reading, earlier: Evidence | None, census: KeyCensus | None) -> Evidence:
    evidence = reading.evidence(earlier)
    if earlier and census:
        evidence.readings = earlier.readings + 1
        evidence.is_steady = evidence.order == earlier.order
        evidence.is_comparable = bool(census.key)
        evidence.only_earlier = census.count_not_in(reading.census)
    return evidence


class _SinglePage:
    """`type: none` is the user's word that one reply is all that they want."""

    def __init__(self, pages: Pages) -> None:
        self._pages, self._totals, self.census = pages, Totals(pages), KeyCensus(pages)
        self._says_more = False

    def read(self) -> Iterator[PageRecords]:
        page = self._pages.fetch(first=True)
        self._totals.note(page)
        self._says_more = bool(self._pages.signs(page).of_more(pages=1))
        self.census.note(page.records, None)
        yield replace(self._pages.records_of(page, page.records), last=True)

    def evidence(self, earlier: Evidence | None) -> Evidence:
        evidence = self.census.evidence()
        evidence.may_be_cut = self._says_more or (self._totals.least or 0) > evidence.read
        if not evidence.may_be_cut:
            self._totals.add_to(evidence)
        return evidence
