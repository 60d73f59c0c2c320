"""Paging by offset or page number, over a list that may shift while it is read.

`Pass` reads the list once, and recovers the records that a shift would skip. One pass cannot make
up for an unstable order, or for a record that jumped to a page that was already read.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from headwater.sources.http.paging.census import KeyCensus
from headwater.sources.http.paging.ends import (
    examine_forced_end,
    ignored_parameter,
    is_full_page,
    stuck,
)
from headwater.sources.http.paging.evidence import Evidence, reaches_total
from headwater.sources.http.paging.identity import (
    RecentSet,
    RecordVersions,
    alike,
    identities,
    keep_their_order,
    page_key,
)
from headwater.sources.http.paging.no_progress import SAME_RECORDS, CycleDetector, ShuffleDetector
from headwater.sources.http.paging.pages import ApiPage, PageRecords
from headwater.sources.http.paging.positions import Positions, offset_in_pages, wrong_first_page
from headwater.sources.http.paging.prefetch import Prefetcher, PrefetchOptions
from headwater.sources.http.settings.paging import NOTHING_NEW
from headwater.support.columnar import from_on, in_passing

# ---- The seam algorithm
#
# If a record that was already read is edited or deleted, an unread record moves onto a page that
# is past. So each page is joined to the page before: the *seam* holds if the record just before
# the new page is still the last record that was read. If the seam is broken, the pass steps back
# until it meets a record that it has seen unchanged, since all records before that one were read.


MOST_STEPS_BACK = 8  # in a row
MOST_CATCHING_UP = 2 * MOST_STEPS_BACK  # pages; the record to catch up with may be gone
MOST_PAGES_WITHOUT_PROGRESS = 100  # pages
RETREATS_BEFORE_SLACK = 3
TELLING_PAGE = 5  # records; edits could put fewer than these back in the same order by chance


class _Joint:
    """A page's own records, those that now stand just before them, and the version of each."""

    def __init__(
        self,
        page: ApiPage,
        before: list[Any],
        records: list[Any],
        by: RecordVersions,
        last: "_Joint | None",
    ) -> None:
        self.page, self.before, self.records = page, before, records
        self.before_versions: list[int] = (
            last.versions if last and last.records is before else by.of(before)
        )
        self.versions: list[int] = by.of(records)

    def tell_apart(self, by: RecordVersions) -> None:
        self.before_versions, self.versions = by.of(self.before), by.of(self.records)

    @property
    def has_page_before(self) -> bool:
        """Whether `before` came in a reply of its own."""
        return bool(self.before) and len(self.records) == len(self.page.records)

    @property
    def page_versions(self) -> list[int]:
        return self.versions if self.has_page_before else self.before_versions + self.versions


class Pass:
    def __init__(
        self, positions: Positions, versions: RecordVersions, options: PrefetchOptions
    ) -> None:
        self._prefetcher = Prefetcher(positions, versions, options)
        self._positions, self._versions, self._key = positions, versions, positions.key
        self._ends_on_repeat = positions.paging.end_on == NOTHING_NEW
        self._overlap = positions.by_offset
        self._page_key = page_key(positions.pages)
        self._seen, self._cycles = RecentSet(), CycleDetector(self._page_key)
        self._shuffles, self._farthest = ShuffleDetector(self._key), -1
        self.census, self._order = KeyCensus(positions.pages), 0
        self._seams = self._broken = 0
        self._has_gaps = self._is_scrambled = False
        self._ignored: str | None = None
        self._latest: _Joint | None = None  # the last page that was read, also after a step back
        self._retreats = 0  # broken seams that needed a step back
        self._trail: list[int] = []  # where each page that was read begins
        self._last: _Joint | None = None  # the page to join on to; None after a step back
        # The last record before each broken seam. Until the pass meets them, records may repeat.
        self._to_meet: set[int] = set()
        self._catching_up = 0  # pages left in which to meet them
        self._steps_back = 0
        self._pages_without_progress = 0  # in a row that neither joined on nor had anything new

    def read(self) -> Iterator[PageRecords]:
        try:
            yield from self._readings()
        finally:
            self._prefetcher.drop()

    def _readings(self) -> Iterator[PageRecords]:
        position = self._positions.start
        while joint := self._new_joint(position):
            self._refuse_shuffles(joint.page, position)
            self._learn_what_always_differs(joint)
            if not (joins := self._joins(joint)):
                self._compare_order(joint)
            if joins:
                fresh = self._after_sound_seam(joint)
                if joint.records and not fresh:
                    return  # `endOn: nothingNew`
                if self._to_meet and not self._key:  # with a key, digests drop the repeats
                    fresh = self._unseen(joint)
            elif self._must_step_back(joint):
                self._retreats += not self._steps_back
                position, self._last = self._trail.pop(), None
                self._steps_back += 1
                continue
            else:
                fresh = self._unseen(joint)
            self._pages_without_progress = 0 if joins or fresh else self._pages_without_progress + 1
            if self._pages_without_progress > MOST_PAGES_WITHOUT_PROGRESS:
                raise stuck(
                    self._positions.pages,
                    joint.page,
                    "Page after page has only records that were already read.",
                )
            refetch, shifted = partial(self._positions.fetch, position), bool(self._to_meet)
            self.census.note(fresh, refetch, by_position=True, shifted=shifted or not joins)
            is_at_tail = self._is_at_the_same_tail(joint)
            self._note(joint)
            ends = self._positions.ends(joint.page, position, joint.records) or is_at_tail
            yield replace(self._positions.pages.records_of(joint.page, fresh), anew=not self._seams)
            if ends:
                return
            self._trail.append(position)
            position = self._positions.after(position, joint.records) - self._slack(joint)

    def evidence(self, earlier: Evidence | None) -> Evidence:
        positions, found = self._positions, self.census.evidence()
        assert self._latest
        found.request, found.order = self._latest.page.reply.request, b"%d" % self._order
        found.length, found.page_size = positions.length, positions.size
        found.more, found.ignored, found.has_gaps = positions.more, self._ignored, self._has_gaps
        found.has_ties |= self._is_scrambled
        found.shifted |= bool(self._broken)
        found.is_restless = self._broken * 2 > max(self._seams - self._broken, 1)
        positions.totals.add_to(found)
        if self._ignored and found.least_total is None:
            found.is_full_page = is_full_page(positions.pages, self._latest.page)
        if self._broken and earlier and earlier.order == found.order:
            found.more = found.more or offset_in_pages(positions)
        if last := positions.last_with_records:
            examine_forced_end(positions.pages, last, self._latest.page, found)
        is_proved = reaches_total(found)
        found.more = found.more or wrong_first_page(positions, self.census, is_proved=is_proved)
        return found

    def _is_at_the_same_tail(self, joint: _Joint) -> bool:
        """Inserts at the head can keep pushing the last record on, so that no page is empty."""
        last, size = self._last, self._positions.size
        if not (self._key and last and joint.records) or joint.page.has_more:
            return False
        are_short = max(len(last.page.records), len(joint.page.records)) < size
        return are_short and joint.versions[-1:] == last.versions[-1:]

    def _slack(self, joint: _Joint) -> int:
        """If deletes keep breaking seams, pages overlap further, so that no step back is needed."""
        is_needed = self._overlap and self._key and self._retreats >= RETREATS_BEFORE_SLACK
        is_full = len(joint.page.records) == self._positions.size
        return len(joint.records) // 4 if is_needed and is_full else 0

    def _compare_order(self, joint: _Joint) -> None:
        """Inserts, deletes and edits leave the other records in their order. Ties do not."""
        if not self._latest:
            return
        before = self._latest.page_versions
        now = joint.before_versions if joint.has_page_before else joint.page_versions
        if len(set(before)) == len(before) and len(set(now)) == len(now):
            self._is_scrambled |= not keep_their_order(before, now)

    def _refuse_shuffles(self, page: ApiPage, position: int) -> None:
        """A step back is meant to bring records again, so only a page further on counts."""
        if position <= self._farthest:
            return
        positions, self._farthest = self._positions, position
        overlap = bool(self._overlap and self._trail)
        if self._shuffles.is_stuck(page.records, partial(positions.fetch, position - overlap)):
            why = ignored_parameter(positions.pages, positions.paging.param, SAME_RECORDS)
            raise stuck(self._positions.pages, page, why, may_be_the_end=False)

    def _new_joint(self, position: int) -> _Joint | None:
        """Fails, or with `endOn: nothingNew` ends, if the server answers every position alike."""
        for _ in range(3):
            joint = _Joint(*self._fetch_with_before(position), self._versions, self._last)
            if not self._is_repeat(joint):
                return joint
            self._overlap = False  # some servers round an offset down to a whole page
        param = self._positions.paging.param
        if len(self._trail) == 1:
            self._ignored = ignored_parameter(self._positions.pages, param)
        if self._ends_on_repeat:
            return None
        why = self._ignored or f"{param}={position} gives the previous page again."
        raise stuck(self._positions.pages, joint.page, why, may_be_the_end=not self._ignored)

    def _fetch_with_before(self, position: int) -> tuple[ApiPage, list[Any], list[Any]]:
        """The page at `position`, the records just before it, and its own."""
        fetch, by_offset = self._positions.fetch, self._positions.by_offset
        if not self._trail or (by_offset and self._last and not self._last.records):
            page = fetch(position)
            return page, [], page.records
        if self._overlap:
            ahead = self._last and self._prefetcher.take(position - 1, None)
            page = ahead.page if ahead else fetch(position - 1)
            if len(page.records) > 1 or self._has_only_the_overlap(page):
                return page, page.records[:1], from_on(page.records, 1)
        else:
            ahead = self._last and self._prefetcher.take(position, self._trail[-1])
        if ahead and ahead.before:
            page, earlier = ahead.page, ahead.before.records
        else:
            page, earlier = self._fetch_pair(position)
        if by_offset:
            earlier = earlier[: 1 if self._overlap else position - self._trail[-1]]
        return page, earlier, page.records

    def _has_only_the_overlap(self, page: ApiPage) -> bool:
        """Whether the list ends here. A server whose pages have one record would look the same."""
        last, positions = self._last, self._positions
        if not (last and positions.size > 1 and positions.total is None and not page.has_more):
            return False
        return bool(page.records) and self._versions.of(page.records) == last.versions[-1:]

    def _fetch_pair(self, position: int) -> tuple[ApiPage, list[Any]]:
        """The later page first: a shift between the two requests then shows in the earlier one."""
        fetch = self._positions.fetch
        for _ in range(2):
            page = fetch(position)
            earlier = fetch(position - 1 if self._overlap else self._trail[-1])
            if not self._needs_second_look(position, page, earlier):
                break
        return page, earlier.records

    def _needs_second_look(self, position: int, page: ApiPage, earlier: ApiPage) -> bool:
        positions = self._positions
        if positions.by_offset or not page.records:
            return False
        # A delete before the first request and an insert before the second leave the seam whole.
        # The next pair shows that, but the last page has no next pair.
        total, total_now = map(positions.totals.of, (page, earlier))
        if total and total_now != total <= (position - positions.start + 1) * positions.size:
            return True
        # With no key, only a second look tells equal records from one that came twice.
        return not self._key and page.records[0] in in_passing(earlier.records)

    def _is_repeat(self, joint: _Joint) -> bool:
        if not (self._last and joint.records):
            return False
        last = self._last.records
        if self._are_equal_and_keyless(self._last):
            return False
        whole, earlier = joint.page.records, (last, self._last.page.records)
        # A pair of replies may match after a shift.
        is_one_reply = len(joint.before) + len(joint.records) == len(whole)
        if is_one_reply and any(alike(it, whole, self._page_key) for it in earlier):
            return True
        # A page's worth of inserts at the head also repeats the last page, but not in both parts.
        return all(alike(last, part, self._page_key) for part in (joint.records, joint.before))

    def _are_equal_and_keyless(self, joint: _Joint) -> bool:
        """Identical records with no key can fill several pages without the page being a repeat."""
        equal = len(set(joint.versions)) == 1 < len(joint.versions)
        return equal and not self._key and len(self._trail) < 1000

    def _learn_what_always_differs(self, joint: _Joint) -> None:
        """If the record at a seam has the right key but other values, it was edited or it has
        a field that differs in each reply, such as a signed URL. A second fetch tells which."""
        last, versions = self._last, self._versions
        if not (last and last.records and joint.before):
            return
        record = joint.before[-1]
        if joint.before_versions[-1] == last.versions[-1]:
            return
        # After a shift at the first seam, the record to compare is missing, and no version looks
        # familiar.
        strange = len(self._trail) == 1 and not any(
            version in self._seen for version in joint.before_versions + joint.versions
        )
        if not versions.same_key(record, record if strange else last.records[-1]):
            return
        again = self._positions.fetch(self._trail[-1]).records
        versions.learn([record], versions.closest(record, again), in_records=1)
        if len(self._trail) == 1 or len(last.records) >= TELLING_PAGE:
            # A signature may change only once a second, so the one record may not show it.
            versions.learn(last.records, again, in_records=2)
        last.tell_apart(versions)
        joint.tell_apart(versions)
        self._seen.add(last.before_versions + last.versions)

    def _joins(self, joint: _Joint) -> bool:
        """Whether the record before this page is still the last one that was read."""
        if not self._trail:
            return not self._steps_back
        self._seams += 1
        if not self._last:
            return False
        holds = joint.before_versions[-1:] == self._last.versions[-1:]
        if not holds:
            self._broken += 1
            self._to_meet.update(self._last.versions[-1:])
            self._catching_up = MOST_CATCHING_UP
            self._prefetcher.drop()  # or one shift could break a seam on each of those pages
        return holds

    def _after_sound_seam(self, joint: _Joint) -> list[Any]:
        if not joint.records or self._are_equal_and_keyless(joint):
            return joint.records
        all_seen = all(version in self._seen for version in joint.versions)
        is_cycling = self._cycles.is_cycling(joint.records, all_seen=all_seen)
        if self._ends_on_repeat:
            if is_cycling or all_seen:
                return []
            return self._unseen(joint) if self._key else joint.records
        if is_cycling:
            raise stuck(
                self._positions.pages, joint.page, "The list starts again instead of ending."
            )
        return joint.records

    def _must_step_back(self, joint: _Joint) -> bool:
        """True until the pass meets a record that it has read. Giving up sooner counts a hole."""
        # Inserts at the head can replace all of `before`, and push known records onto this page.
        firsts = joint.before_versions[:1] + joint.versions[:1] * joint.has_page_before
        if not self._trail or any(version in self._seen for version in firsts):
            return False
        patient = self._steps_back < MOST_STEPS_BACK and self._broken <= 20 + len(self._trail)
        self._has_gaps |= not patient
        return patient

    def _unseen(self, joint: _Joint) -> list[Any]:
        own = set(joint.versions)  # a shift between its two requests can put one in both parts
        before = zip(joint.before, joint.before_versions, strict=True)
        pairs = [
            *((record, version) for record, version in before if version not in own),
            *zip(joint.records, joint.versions, strict=True),
        ]
        return [record for record, version in pairs if version not in self._seen]

    def _note(self, joint: _Joint) -> None:
        is_noted = self._last and joint.before_versions is self._last.versions
        self._seen.add(joint.versions if is_noted else joint.before_versions + joint.versions)
        if self._to_meet:
            self._catching_up -= 1
            self._to_meet -= {*joint.before_versions, *joint.versions}
            if not self._catching_up:
                self._to_meet.clear()
        self._last, self._latest, self._steps_back = joint, joint, 0
        self._order = hash((self._order, tuple(identities(joint.page.records, self._key))))
