"""Takes each table's share of a batch to its sink, and keeps count."""

from collections import Counter
from collections.abc import Sequence

from headwater.contracts import Mark, Record
from headwater.engine.checkpoints import Checkpointer
from headwater.engine.deletions import Descendants
from headwater.engine.inventory import Listing
from headwater.engine.outlet import Outlet
from headwater.engine.rejects import Rejects
from headwater.engine.routing import DropMark, Share
from headwater.engine.session import Session
from headwater.state.history import Run
from headwater.support.columnar import Columnar


class Delivery:
    def __init__(
        self,
        session: Session,
        checkpointer: Checkpointer,
        rejects: Rejects,
        run: Run,
        *,
        recheck: bool,
    ) -> None:
        """`recheck` says that an earlier run may have died between two of its writes."""
        self._recheck = recheck
        self._outlets, self._checkpointer = session.outlets, checkpointer
        self._rejects, self._run = rejects, run
        self._descendants = Descendants(session.outlets)
        self.offered: Counter[str] = Counter()  # records that the source gave, by table
        self.written: Counter[str] = Counter()

    def deliver(self, share: Share, listing: Listing | None = None) -> None:
        outlet, records, rejected = share.outlet, share.records, share.rejected
        self.offered[outlet.spec.name] += share.read
        read, dropped = share.new_to_the_run()
        self._run.read += read
        self._run.dropped += dropped
        self._rejects.take(outlet, share.results, bad=bool(rejected))
        if listing:
            listing.matches([dict(it.key) for it in rejected if it.key])  # listed, so not gone
            # A parent may have its mark already, and its descendants not. Columns hold no marks.
            if self._recheck and not isinstance(records, Columnar):
                self._descendants.note(outlet, [it for it in records if isinstance(it, Mark)])
            records = listing.differing(records)
        if share.again:  # what a second reading finds changed counts as read, too
            changed = sum(not isinstance(it, Mark) for it in records)
            self._run.read += max(0, changed + dropped - read)
        if records:
            self.write(outlet, records)

    def write(self, outlet: Outlet, records: Sequence[Record]) -> None:
        self._checkpointer.before_write(outlet)
        if isinstance(records, Columnar) and outlet.takes_raw:
            outlet.takes_raw.write_raw(records)
            types = []
        else:
            outlet.sink.write(records)
            types = list(map(type, records))
        marks = types.count(Mark)
        self._run.marked += marks
        self.written[outlet.spec.name] += len(records) - marks - types.count(DropMark)
        if self._descendants.note(outlet, records):
            self.mark_descendants()
        self.take_refusals()

    def mark_descendants(self) -> None:
        for outlet, marks in self._descendants.take():
            if outlet.comparable:
                self._checkpointer.before_write(outlet)
                self._run.marked += outlet.comparable.mark_where(marks)

    def take_refusals(self) -> None:
        for name, outlet in self._outlets.items():
            for rejected in outlet.refusals:
                self._rejects.add(outlet, rejected, len(outlet.route.filters))
                self.written[name] -= not isinstance(rejected.record, Mark)
            outlet.refusals.clear()
        self._run.written = self.written.total()
        self._run.set_aside = len(self._rejects.seen & self._rejects.held.keys())
        if len(self._outlets) > 1:
            self._run.tables = {it.name: self.written[name] for name, it in self._outlets.items()}
