"""Takes each table's share of a batch to its sink, and keeps count."""

from collections import Counter
from collections.abc import Callable, Sequence

from headwater.contracts import GONE, DropMark, Mark, Record, Replace
from headwater.engine.checkpoints import Checkpointer
from headwater.engine.deletions import FEW, REPLACEMENTS_AT_ONCE, Descendants
from headwater.engine.outlet import Outlet
from headwater.engine.rejects import Rejects
from headwater.engine.routing import Share
from headwater.engine.session import Session
from headwater.engine.stored_index import Changes
from headwater.state.history import Run
from headwater.support import moments
from headwater.support.columnar import Columnar
from headwater.support.groups import in_groups
from headwater.support.keys import KeyText, key_in


class Delivery:
    def __init__(
        self,
        session: Session,
        checkpointer: Checkpointer,
        rejects: Rejects,
        run: Run,
        *,
        recheck: bool,
        resend: bool = False,
    ) -> None:
        """`recheck` says that an earlier run may have died between two of its writes.

        With `resend`, as in a backfill, records are delivered even if they are unchanged.
        """
        self._recheck, self._resend = recheck, resend
        self._outlets, self._checkpointer = session.outlets, checkpointer
        self._rejects, self._run, self._clock = rejects, run, session.context.clock
        self._descendants = Descendants(session.outlets)
        self._set_aside: dict[str, set[KeyText]] = {}  # by table, when the run began
        for reject in rejects.held.values():
            key = key_in(reject.key or {}, self._outlets[reject.table].spec.key)
            self._set_aside.setdefault(reject.table, set()).add(key)
        self._has_rows, self._all_empty = set[Outlet](), dict[Outlet, list[Replace]]()
        self.offered: Counter[str] = Counter()  # records that the source gave, by table
        self.written: Counter[str] = Counter()
        self._earlier = run.written, Counter(run.tables)  # a run may make several passes

    def deliver(self, share: Share) -> None:
        outlet, records, rejected = share.outlet, share.records, share.rejected
        self.offered[outlet.spec.name] += share.read
        read, dropped = share.new_to_the_run()
        self._run.read += read
        self._run.dropped += dropped
        replacements = self._unless_all_are_empty(share)
        self._rejects.take(outlet, share.results, bad=bool(rejected))
        if inventory := outlet.inventory:
            inventory.name(share.rejected_keys)  # listed, so not gone
            self._descendants.note(outlet, self._marks_for_descendants(outlet, records))
            resend = records if self._resend else share.resend
            records = inventory.changed(records, resend, share.unfiltered)
        if share.again:  # what a second reading finds changed counts as read, too
            changed = sum(not isinstance(it, Mark) for it in records)
            self._run.read += max(0, changed + dropped - read)
        self._write(outlet, records)
        self._replace(outlet, replacements)

    def deliver_empty_replacements(
        self, may_empty: Callable[[Outlet, list[Replace]], bool]
    ) -> None:
        for outlet in list(self._all_empty):
            if may_empty(outlet, self._all_empty[outlet]):
                self._release(outlet)

    def _unless_all_are_empty(self, share: Share) -> list[Replace]:
        """In a listing, replacements wait until some parent has a row. A field can vanish from all
        records at once, as when a token loses a scope."""
        outlet, listing = share.outlet, share.outlet.inventory and share.outlet.inventory.listing
        if share.given:
            self._has_rows.add(outlet)
            self._release(outlet)
        if share.replacements and listing and listing.live > FEW and outlet not in self._has_rows:
            self._all_empty.setdefault(outlet, []).extend(share.replacements)
            return []
        return share.replacements

    def _release(self, outlet: Outlet) -> None:
        for some in in_groups(self._all_empty.pop(outlet, []), REPLACEMENTS_AT_ONCE):
            self._replace(outlet, some)

    def _replace(self, outlet: Outlet, replacements: list[Replace]) -> None:
        if outlet.inventory and (gone := outlet.inventory.replaced(replacements)):
            now = moments.at(self._clock.now())
            self._rejects.take(outlet, marks := [Mark(key, GONE, now) for key in gone], bad=False)
            self.mark(outlet, marks)

    def deliver_postponed(self, *outlets: Outlet) -> None:
        for outlet in outlets:
            if outlet.inventory:
                for records in outlet.inventory.postponed():
                    self._write(outlet, records)

    def mark(self, outlet: Outlet, marks: Sequence[Mark]) -> None:
        """For marks that the engine has inferred."""
        if outlet.inventory:
            self._write(outlet, outlet.inventory.to_write(marks))

    def mark_descendants(self) -> None:
        for outlet, parents in self._descendants.take():
            if outlet.comparable and parents:
                self._checkpointer.before_write(outlet)
                self._count_marks(outlet, outlet.comparable.mark_where(parents))
            elif outlet.index and parents:
                for marks in outlet.index.marks_below(parents):
                    self._write_to_sink(outlet, outlet.index.to_write(marks))

    def take_refusals(self) -> None:
        for name, outlet in self._outlets.items():
            for rejected in outlet.refusals:
                self._rejects.add(outlet, rejected, len(outlet.route.filters))
                self.written[name] -= not isinstance(rejected.record, Mark)
            outlet.refusals.clear()
        total, tables = self._earlier
        self._run.written = total + self.written.total()
        self._run.set_aside = len(self._rejects.seen & self._rejects.held.keys())
        if len(self._outlets) > 1:
            self._run.tables = {
                it.name: tables[it.name] + self.written[name] for name, it in self._outlets.items()
            }

    def _marks_for_descendants(self, outlet: Outlet, records: Sequence[Record]) -> list[Mark]:
        """The marks of parents that may have live descendants, yet no live row to be marked.

        That is so after a crash between the two marks, and for a parent that was set aside.
        """
        after_crash = self._recheck and outlet.inventory and outlet.inventory.listing
        set_aside = self._set_aside.get(outlet.spec.name, set())
        if isinstance(records, Columnar) or not (after_crash or set_aside):
            return []
        marks = (it for it in records if isinstance(it, Mark))
        return [it for it in marks if after_crash or key_in(it, outlet.spec.key) in set_aside]

    def _write(self, outlet: Outlet, records: Sequence[Record]) -> None:
        if records:
            self._write_to_sink(outlet, records)
            if self._descendants.note(outlet, records):
                self.mark_descendants()
            self.take_refusals()

    def _write_to_sink(self, outlet: Outlet, records: Sequence[Record]) -> None:
        if not records:
            return
        self._checkpointer.before_write(outlet)
        outlet.pins.note(shaped := outlet.shaped(records))
        if isinstance(shaped, Columnar) and outlet.takes_raw:
            outlet.takes_raw.write_raw(shaped)
            self.written[outlet.spec.name] += len(records)
            return
        refused = len(outlet.refusals)
        if outlet.sender:
            outlet.sender.send(shaped, self._versions_in_flight(outlet, records))
        else:
            outlet.sink.write(shaped)
        if outlet.index and isinstance(records, Changes):
            outlet.index.note(records, outlet.refusals[refused:])
        types = list(map(type, records))
        marks = types.count(Mark)
        self._count_marks(outlet, marks)
        self.written[outlet.spec.name] += len(records) - marks - types.count(DropMark)

    def _count_marks(self, outlet: Outlet, marks: int) -> None:
        run = self._run
        run.marked += marks
        if marks and len(self._outlets) > 1:  # a new dict, since another thread saves the run
            earlier = run.marked_tables.get(outlet.name, 0)
            run.marked_tables = run.marked_tables | {outlet.name: earlier + marks}

    def _versions_in_flight(self, outlet: Outlet, records: Sequence[Record]) -> list[str]:
        """Neither count moves on before a checkpoint, so a rerun gives the same versions."""
        deliveries, times = self._checkpointer.document.deliveries, [0] * len(records)
        if outlet.index and isinstance(records, Changes):
            outlet.index.note_in_flight(records)
            times = [entry.version for entry in records.entries]
        return [f"{deliveries}.{it}" if deliveries or it else "" for it in times]
