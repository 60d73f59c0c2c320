"""Paging by offset or page number, over a list that may shift while it is read.

`Pass` reads the list once, and recovers the records that a shift would skip. One pass cannot make
up for an unstable order, or for a record that jumped to a page that was already read. For those,
`read_by_position` makes further passes.
"""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import compress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from headwater.errors import BrokenReply
from headwater.sources.http.digests import digest, key_values
from headwater.sources.http.paging.evidence import (
    UNSTABLE,
    CycleDetector,
    RecentSet,
    RecordVersions,
    RepeatedRecords,
    alike,
    ignored_parameter,
    known_by,
    stuck,
)
from headwater.sources.http.paging.pages import ApiPage, PageRecords, Pages
from headwater.sources.http.paging.positions import (
    Positions,
    refuse_offset_in_pages,
    refuse_page_zero,
)
from headwater.sources.http.paging.prefetch import Prefetcher, PrefetchOptions
from headwater.sources.http.settings.paging import NOTHING_NEW, OffsetPaging, PagePaging

# ---- What one pass found, and whether that leaves doubt


class PassResult(Struct, frozen=True):
    order: bytes  # a digest of all keys, as they came
    shifted: bool  # the list changed under this reading
    came_twice: bool
    doubt: str | None  # why it is worth reading again
    lasting_doubt: str | None  # the doubt that remains if the next pass reads the same
    false_end: BrokenReply | None


class Tally:
    def __init__(self) -> None:
        self.order = blake2b()
        self.read = 0  # records
        self.seams = self.broken = 0
        self.holes = 0  # broken seams that stepping back did not mend
        self._repeated, self._displaced = RepeatedRecords(), False

    def note_page(self, versions: list[bytes], again: list[bytes]) -> None:
        """For a page that joins on."""
        self._displaced |= bool(self._repeated.note(versions, again))

    def outcome(self, positions: Positions, *, trusts_total: bool) -> PassResult:
        total = min(positions.totals, default=0) if trusts_total else 0
        twice, doubt, lasting = self._repeated.count, None, None
        if self.read < total:
            doubt = f"the API counts {total:,} records and gave {self.read:,}"
            # If all seams held and the pages reached the total, the total includes hidden records.
            lasting = doubt if self.broken or twice or positions.reached < total else None
        if twice:
            doubt = UNSTABLE
        elif self.holes or self.broken * 2 > max(self.seams - self.broken, 1):
            doubt = "the list kept shifting between pages"
        is_whole = 0 < total <= self.read - twice
        if not is_whole and (
            self.holes or (self._displaced and not self._repeated.has_duplicates_in_a_page)
        ):
            lasting = doubt
        shifted = bool(self.broken or twice or len(positions.totals) > 1)
        return PassResult(
            self.order.digest(), shifted, bool(twice), doubt, lasting, positions.false_end
        )


# ---- One pass: the seam algorithm
#
# If a record that was already read is edited or deleted, an unread record moves onto a page that
# is past. So each page is joined to the page before: the *seam* holds if the record just before
# the new page is still the last record that was read. If the seam is broken, the pass steps back
# until it meets a record that it has seen unchanged, since all records before that one were read.


MOST_STEPS_BACK = 8  # in a row
MOST_CATCHING_UP = 2 * MOST_STEPS_BACK  # pages; the record to catch up with may be gone
MOST_PAGES_WITHOUT_PROGRESS = 100  # pages
TELLING_PAGE = 5  # records; edits could put fewer than these back in the same order by chance


class _Joint:
    """A page's own records, those that now stand just before them, and the version of each."""

    def __init__(
        self, page: ApiPage, before: list[Any], records: list[Any], by: RecordVersions
    ) -> None:
        self.page, self.before, self.records = page, before, records
        self.tell_apart(by)

    def tell_apart(self, by: RecordVersions) -> None:
        self.before_versions, self.versions = by.of(self.before), by.of(self.records)


class Pass:
    def __init__(
        self, positions: Positions, versions: RecordVersions, options: PrefetchOptions
    ) -> None:
        self._prefetcher = Prefetcher(positions, versions, options)
        self._positions, self._versions, self._key = positions, versions, positions.key
        self._ends_on_repeat = positions.paging.end_on == NOTHING_NEW
        self._overlap = positions.by_offset
        self._seen, self._cycles, self._tally = RecentSet(), CycleDetector(self._key), Tally()
        self._trail: list[int] = []  # where each page that was read begins
        self._last: _Joint | None = None  # the page to join on to; None after a step back
        # The last record before each broken seam. Until the pass meets them, records may repeat.
        self._to_meet: set[bytes] = set()
        self._catching_up = 0  # pages left in which to meet them
        self._steps_back = 0
        self._pages_without_progress = (
            0  # pages in a row that neither joined on nor had anything new
        )

    def read(self) -> Iterator[PageRecords]:
        try:
            yield from self._readings()
        finally:
            self._prefetcher.drop()

    def _readings(self) -> Iterator[PageRecords]:
        position = self._positions.start
        while joint := self._new_joint(position):
            self._learn_what_always_differs(joint)
            if joins := self._joins(joint):
                fresh = self._after_sound_seam(joint)
                if joint.records and not fresh:
                    return  # `endOn: nothingNew`
                if self._to_meet and not self._key:  # with a key, digests drop the repeats
                    fresh = self._unseen(joint)
            elif self._must_step_back(joint):
                position, self._last = self._trail.pop(), None
                self._steps_back += 1
                continue
            else:
                fresh = self._unseen(joint)
            self._pages_without_progress = 0 if joins or fresh else self._pages_without_progress + 1
            if self._pages_without_progress > MOST_PAGES_WITHOUT_PROGRESS:
                raise stuck(joint.page, "page after page has only records that were read")
            self._note(joint, fresh)
            ends = self._positions.ends(joint.page, position, joint.records)
            reply = joint.page.reply
            yield PageRecords(fresh, reply.behind, anew=not self._tally.seams, age=reply.age)
            if ends:
                return
            self._trail.append(position)
            position = self._positions.after(position, joint.records)

    def outcome(self) -> PassResult:
        return self._tally.outcome(self._positions, trusts_total=not self._ends_on_repeat)

    def _new_joint(self, position: int) -> _Joint | None:
        """Fails, or with `endOn: nothingNew` ends, if the server answers every position alike."""
        for _ in range(3):
            joint = _Joint(*self._fetch_with_before(position), self._versions)
            if not self._is_repeat(joint):
                return joint
            self._overlap = False  # some servers round an offset down to a whole page
        # An only page that is short of the total shows a wrong `param`, whatever `endOn` says.
        short = len(self._trail) == 1 and self._tally.read < max(self._positions.totals, default=0)
        if self._ends_on_repeat and not short:
            return None
        param = self._positions.paging.param
        if len(self._trail) == 1:
            raise ignored_parameter(self._positions.pages, joint.page, param)
        raise stuck(joint.page, f"{param}={position} gives the page before it again")

    def _fetch_with_before(self, position: int) -> tuple[ApiPage, list[Any], list[Any]]:
        """The page at `position`, the records just before it, and its own."""
        fetch, by_offset = self._positions.fetch, self._positions.by_offset
        if not self._trail or (by_offset and self._last and not self._last.records):
            page = fetch(position)
            return page, [], page.records
        if self._overlap:
            ahead = self._last and self._prefetcher.take(position - 1, None)
            page = ahead.page if ahead else fetch(position - 1)
            if len(page.records) > 1:
                return page, page.records[:1], page.records[1:]
        else:
            ahead = self._last and self._prefetcher.take(position, self._trail[-1])
        if ahead and ahead.before:
            page, earlier = ahead.page, ahead.before.records
        else:
            page, earlier = self._fetch_pair(position)
        if by_offset:
            earlier = earlier[: 1 if self._overlap else position - self._trail[-1]]
        return page, earlier, page.records

    def _fetch_pair(self, position: int) -> tuple[ApiPage, list[Any]]:
        """The later page first: a shift between the two requests then shows in the earlier one."""
        fetch = self._positions.fetch
        for _ in range(1 if self._key or self._positions.by_offset else 2):
            page = fetch(position)
            earlier = fetch(position - 1 if self._overlap else self._trail[-1]).records
            # With no key, only a second look tells equal records from one that came twice.
            if not (page.records and page.records[0] in earlier):
                break
        return page, earlier

    def _is_repeat(self, joint: _Joint) -> bool:
        if not (self._last and joint.records):
            return False
        last = self._last.records
        if self._are_equal_and_keyless(self._last):
            return False
        whole, earlier = joint.before + joint.records, (last, self._last.page.records)
        # A pair of replies may match after a shift.
        is_one_reply = len(whole) == len(joint.page.records)
        if is_one_reply and any(alike(it, whole, self._key) for it in earlier):
            return True
        # A page's worth of inserts at the head also repeats the last page, but not in both parts.
        return all(alike(last, part, self._key) for part in (joint.before, joint.records))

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
        versions.learn(
            [record], [it for it in again if versions.same_key(it, record)], in_records=1
        )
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
        self._tally.seams += 1
        if not self._last:
            return False
        holds = joint.before_versions[-1:] == self._last.versions[-1:]
        if not holds:
            self._tally.broken += 1
            self._to_meet.update(self._last.versions[-1:])
            self._catching_up = MOST_CATCHING_UP
            self._prefetcher.drop()  # or one shift could break a seam on each of those pages
        return holds

    def _after_sound_seam(self, joint: _Joint) -> list[Any]:
        if not joint.records or self._are_equal_and_keyless(joint):
            return joint.records
        seen = [version in self._seen for version in joint.versions]
        is_cycling = self._cycles.is_cycling(joint.records, all_seen=all(seen))
        if self._ends_on_repeat:
            if is_cycling or all(seen):
                return []
            return self._unseen(joint) if self._key else joint.records
        if is_cycling:
            raise stuck(joint.page, "the list starts again instead of ending")
        if self._key:
            self._tally.note_page(joint.versions, list(compress(joint.versions, seen)))
        return joint.records

    def _must_step_back(self, joint: _Joint) -> bool:
        """True until the pass meets a record that it has read. Giving up sooner counts a hole."""
        if not self._trail or (joint.before_versions and joint.before_versions[0] in self._seen):
            return False
        patient = self._steps_back < MOST_STEPS_BACK and self._tally.broken <= 20 + len(self._trail)
        self._tally.holes += not patient
        return patient

    def _unseen(self, joint: _Joint) -> list[Any]:
        own = set(joint.versions)  # a shift between its two requests can put one in both parts
        before = zip(joint.before, joint.before_versions, strict=True)
        pairs = [
            *((record, version) for record, version in before if version not in own),
            *zip(joint.records, joint.versions, strict=True),
        ]
        return [record for record, version in pairs if version not in self._seen]

    def _note(self, joint: _Joint, fresh: list[Any]) -> None:
        self._seen.add(joint.before_versions + joint.versions)
        self._tally.read += len(fresh)
        if self._to_meet:
            self._catching_up -= 1
            self._to_meet -= {*joint.before_versions, *joint.versions}
            if not self._catching_up:
                self._to_meet.clear()
        self._last, self._steps_back = joint, 0
        self._tally.order.update(digest([known_by(it, self._key) for it in joint.page.records]))


# ---- Repeating passes until the list is read whole


PASSES = 3


def read_by_position(
    pages: Pages, paging: OffsetPaging | PagePaging, options: PrefetchOptions, *, exact: bool
) -> Iterator[PageRecords]:
    versions, earlier, delivered = RecordVersions(pages.key), None, RecentSet()
    for _ in range(PASSES):
        one = Pass(positions := Positions(pages, paging), versions, options)
        for reading in one.read():
            found = (key_values(record, pages.key) for record in reading.records)
            keys = [digest(values) if values else None for values in found]
            if earlier:  # deliver only what earlier passes missed; the next poll gets later edits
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
        refuse_page_zero(positions)
    if steady and outcome.shifted:
        refuse_offset_in_pages(positions)
    if steady:
        yield PageRecords([], 0, last=True, doubt=outcome.lasting_doubt, shifted=outcome.came_twice)
    else:
        doubt = outcome.doubt and f"{outcome.doubt}, in each of {PASSES} readings"
        yield PageRecords([], 0, last=True, doubt=doubt, shifted=outcome.shifted)
