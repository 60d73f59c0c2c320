"""The listings of one run, one for each table at most, and which rows their end may mark."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from headwater.contracts import DELETED_AT, DELETED_REASON, GONE, Key, Mark, Record
from headwater.engine.inventory import Listing
from headwater.engine.outlet import Outlet
from headwater.engine.routing import Share
from headwater.engine.session import Session
from headwater.state.document import ListingState
from headwater.support import moments
from headwater.support.keys import KeyText, key_in

FEW = 10  # so many rows may be marked whatever share of their table they are
MARKS_AT_ONCE = 5000


class Listings:
    def __init__(
        self, session: Session, resumed: Mapping[str, ListingState], *, announced: bool = False
    ) -> None:
        self._session, self._clock = session, session.context.clock
        self._outlets = {name: it for name, it in session.outlets.items() if it.comparable}
        self._listings: dict[str, Listing] = {}
        self._latest: Listing | None = None  # to get records
        self.announced = announced  # whether the user has ever been told that rows are marked
        self.swept_all = False  # every table was listed whole, and has had its marks
        for name in resumed.keys() & self._outlets.keys():
            self._open(self._outlets[name], resumed[name])

    def close(self) -> None:
        for listing in self._listings.values():
            listing.close()

    def listing_for(self, share: Share) -> Listing | None:
        """The one that these records belong to, if the table is being listed."""
        if share.starts_listing:
            self._open(share.outlet, only=share.starts_listing.only)
        if (listing := self._listings.get(share.outlet.spec.name)) and share.ends_listing:
            listing.end(share.ends_listing)
        self._latest = listing
        return listing

    def batch_size(self, usual: int) -> int:
        """Larger while a large table is being listed."""
        return max(usual, self._latest.batch_size if self._latest else 0)

    def unlisted(self, table: str) -> int:
        return self._listings[table].unlisted() if table in self._listings else 0

    def ended(self) -> dict[Outlet, Listing]:
        return {
            self._outlets[name]: it
            for name, it in self._listings.items()
            if it.reach != "unfinished"
        }

    def marks(self, *, force: bool) -> Iterator[tuple[Outlet, list[Mark]]]:
        """For the rows that the listings lacked. If one table has too many, no table gets any."""
        context = self._session.context
        marking = {it: rows for it, rows in self.ended().items() if it.spec.deletions != "ignore"}
        counts = {outlet: sum(1 for _ in listing.surplus()) for outlet, listing in marking.items()}
        for outlet, count in counts.items():
            if count > FEW and count > marking[outlet].live / 2 and not force:
                context.fail(
                    f"The source no longer lists {count:,} of the {marking[outlet].live:,} live "
                    f"rows of {outlet.name}. That is too many to take on trust, so none was "
                    "marked. If the API drops old records, set `deletions: ignore` in the input. "
                    f"If they are gone, run: headwater run {context.pipeline} --sweep --force"
                )
                return
        now = moments.at(self._clock.now())
        for outlet in filter(counts.get, marking):
            marks = (Mark(key, GONE, now) for key in marking[outlet].surplus())
            while some := list(islice(marks, MARKS_AT_ONCE)):
                yield outlet, some
            if outlet.spec.deletions is None and not self.announced:
                self.announced = True
                context.warn(
                    f"Rows that the source no longer lists are marked with _deleted_at: "
                    f"{counts[outlet]:,} in {outlet.name}. If the API only drops old records, set "
                    "`deletions: ignore` in the input."
                )
        whole = [it for it in self.ended().values() if it.reach == "whole"]
        self.swept_all = bool(whole) and len(whole) == len(self._outlets)

    def wholly_listed(self) -> list[Outlet]:
        """The tables of which this run has seen every record that counts as there."""
        ended = {} if self._session.failures else self.ended()
        return [it for it in ended if ended[it].saw_all and it.spec.deletions != "ignore"]

    def saved(self) -> dict[str, ListingState]:
        return {name: listing.saved() for name, listing in self._listings.items()}

    def _open(
        self, outlet: Outlet, saved: ListingState | None = None, only: Sequence[Key] | None = None
    ) -> None:
        if earlier := self._listings.get(outlet.spec.name):
            earlier.close()
        if outlet.comparable:
            self._listings[outlet.spec.name] = Listing(outlet.spec, outlet.comparable, saved, only)


# ---- Marks the children of marked rows, and theirs.


MOST_WAITING = 20_000


class Descendants:
    """Each marking searches whole tables, so marks wait until a checkpoint needs them."""

    def __init__(self, outlets: Mapping[str, Outlet]) -> None:
        self._outlets = outlets
        self._waiting: dict[str, dict[KeyText, Mark]] = {
            outlet.spec.parent: {} for outlet in outlets.values() if outlet.spec.parent
        }

    def note(self, outlet: Outlet, written: Sequence[Record]) -> bool:
        """Says whether `take` must come before anything more is written."""
        if (waiting := self._waiting.get(outlet.spec.name)) is None:
            return False
        revived = False
        for record in written:
            if isinstance(record, Mark):
                waiting[key_in(record, outlet.spec.key)] = record
            elif waiting:
                revived |= key_in(record, outlet.spec.key) in waiting
        return revived or len(waiting) > MOST_WAITING

    def take(self) -> Iterator[tuple[Outlet, list[Mark]]]:
        """For `mark_where`: each table that is concerned, with its marks."""
        for parent, waiting in self._waiting.items():
            marks = list(waiting.values())
            waiting.clear()
            yield from self._below(parent, marks)

    def _below(self, parent: str, marks: list[Mark]) -> Iterator[tuple[Outlet, list[Mark]]]:
        for outlet in self._outlets.values():
            if marks and outlet.spec.parent == parent:
                link = {old: new for old, new in outlet.spec.link.items() if old in marks[0]}
                linked = [
                    Mark(
                        {new: it[old] for old, new in link.items()},
                        it[DELETED_REASON],
                        it[DELETED_AT],
                    )
                    for it in (marks if link else ())
                ]
                if linked:
                    yield outlet, linked
                yield from self._below(outlet.spec.name, linked)
