"""Counts what one reading by position met on its way, and says whether that leaves doubt."""

from hashlib import blake2b

from msgspec import Struct

from headwater.errors import BrokenReply
from headwater.sources.http.paging.positions import Positions

UNSTABLE = "records came twice, so the list has no stable order"


class Outcome(Struct, frozen=True):
    order: bytes  # a digest of all keys, as they came
    shifted: bool  # the list changed under this reading
    came_twice: bool
    doubt: str | None  # why it is worth reading again
    lasting_doubt: str | None  # the one that stays when it reads the same again
    false_end: BrokenReply | None


class Returns:
    """Keyed records that come again, unchanged, on a later page.

    A sort with ties does that in the same way each time, and leaves others out. But so does an API
    that pins records to the head of its list, or that lists them once for each match.
    """

    def __init__(self) -> None:
        self.count = 0
        self._head: set[bytes] | None = None
        self.has_twins = False  # some page has a record twice

    def note(self, versions: list[bytes], again: list[bytes]) -> list[bytes]:
        """Takes a page, and those on it that came before. Gives those that are not pinned."""
        if self._head is None:
            self._head = set(versions[: len(versions) // 2])
        self.has_twins |= len(set(versions)) < len(versions)
        self.count += len(again)
        return [version for version in again if version not in self._head]


class Tally:
    def __init__(self) -> None:
        self.order = blake2b()
        self.read = 0  # records
        self.seams = self.broken = 0
        self.holes = 0  # broken seams that stepping back did not mend
        self._returns, self._displaced = Returns(), False

    def note_page(self, versions: list[bytes], again: list[bytes]) -> None:
        """For a page that joins on."""
        self._displaced |= bool(self._returns.note(versions, again))

    def outcome(self, positions: Positions, *, trusts_total: bool) -> Outcome:
        total = min(positions.totals, default=0) if trusts_total else 0
        twice, doubt, lasting = self._returns.count, None, None
        if self.read < total:
            doubt = f"the API counts {total:,} records and gave {self.read:,}"
            # With sound seams and every place covered, it counts records that it does not show.
            lasting = doubt if self.broken or twice or positions.reached < total else None
        if twice:
            doubt = UNSTABLE
        elif self.holes or self.broken * 2 > max(self.seams - self.broken, 1):
            doubt = "the list kept shifting between pages"
        is_whole = 0 < total <= self.read - twice
        if not is_whole and (self.holes or (self._displaced and not self._returns.has_twins)):
            lasting = doubt
        shifted = bool(self.broken or twice or len(positions.totals) > 1)
        return Outcome(
            self.order.digest(), shifted, bool(twice), doubt, lasting, positions.false_end
        )
