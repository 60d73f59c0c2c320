"""The listings of one run: when a sweep is due, and which rows its end may mark."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from headwater.abilities import Sweep
from headwater.contracts import GONE, Mark
from headwater.engine.listing import Listing
from headwater.engine.outlet import Outlet
from headwater.engine.session import Session
from headwater.engine.sorting import Share
from headwater.state.document import ListingState, StateDocument, SweepState
from headwater.support import moments

LEAST_WAIT = 100  # times the last full read
PAUSE_AFTER_FAILURE = 3600  # so that a sweep that keeps failing leaves room for polls
FEW = 10  # so many rows may be marked whatever share of their table they are
MARKS_AT_ONCE = 5000


def is_due(state: SweepState, interval: float | None, now: float) -> bool:
    if interval is None or state.last is None:
        return False
    if state.tried is not None and 0 <= now - state.tried < min(interval, PAUSE_AFTER_FAILURE):
        return False
    return abs(now - state.last) >= max(interval, LEAST_WAIT * state.seconds)


class Sweeper:
    def __init__(
        self,
        session: Session,
        document: StateDocument,
        *,
        asked: bool,
        paused: bool = False,
        repairing: bool = False,
    ) -> None:
        """A `paused` one, as in a backfill, starts no sweep and goes on with none.

        One that is asked for `repairing` begins anew: a stopped sweep may be past the damage.
        """
        self._session, self._clock = session, session.context.clock
        self._outlets = {name: it for name, it in session.outlets.items() if it.comparable}
        self._began, now = self._clock.monotonic(), self._clock.now()
        self._listings: dict[str, Listing] = {}
        self._latest: Listing | None = None  # to get records
        interval = session.pipeline.parts.input.sweep_interval() if self._outlets else None
        state = document.sweeps
        if any(table.refill for table in document.tables.values()):
            state = replace(state, last=0)  # due, unless this run lists every table whole
        self._state = replace(state, last=now if state.last is None else state.last, under_way=None)
        left = {name: it.listing for name, it in document.tables.items() if it.listing}
        self.sweep, self._earlier = Sweep.NONE, 0.0
        if paused:
            return
        if left and state.under_way is not None and not (asked and repairing):
            self.sweep, self._earlier = Sweep.RESUME, state.under_way
        elif asked or is_due(document.sweeps, interval, now):
            self.sweep, left = Sweep.START, {}
            self._state = replace(self._state, tried=now)
        for name in left.keys() & self._outlets.keys():
            self._open(self._outlets[name], left[name])

    def close(self) -> None:
        for listing in self._listings.values():
            listing.close()

    def listing_for(self, share: Share) -> Listing | None:
        """The one that these records belong to, if the table is being listed."""
        if share.starts_listing:
            self._open(share.outlet, None)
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
            if outlet.spec.deletions is None and not self._state.announced:
                self._state = replace(self._state, announced=True)
                context.warn(
                    f"Rows that the source no longer lists are marked with _deleted_at: "
                    f"{counts[outlet]:,} in {outlet.name}. If the API only drops old records, set "
                    "`deletions: ignore` in the input."
                )
        whole = [it for it in self.ended().values() if it.reach == "whole"]
        if whole and len(whole) == len(self._outlets):
            self._state = replace(
                self._state, last=self._clock.now(), seconds=self._seconds(), tried=None
            )

    def wholly_listed(self) -> list[Outlet]:
        """The tables of which this run has seen every record that counts as there."""
        ended = {} if self._session.failures else self.ended()
        return [it for it in ended if ended[it].saw_all and it.spec.deletions != "ignore"]

    def progress(self, *, resumable: bool) -> tuple[SweepState, Mapping[str, ListingState]]:
        """A listing is worth its size in state only when the next run is to go on with it."""
        if not resumable:
            return self._state, {}
        saved = {name: listing.saved() for name, listing in self._listings.items()}
        under_way = None if self.sweep is Sweep.NONE else self._seconds()
        return replace(self._state, under_way=under_way), saved

    def _seconds(self) -> float:
        return round(self._earlier + self._clock.monotonic() - self._began, 3)

    def _open(self, outlet: Outlet, saved: ListingState | None) -> None:
        if earlier := self._listings.get(outlet.spec.name):
            earlier.close()
        if outlet.comparable:
            self._listings[outlet.spec.name] = Listing(outlet.spec, outlet.comparable, saved)
