"""The one loop that every run goes through: source, filters, sinks, checkpoint."""

from enum import Enum, auto
from functools import partial
from typing import Any

from msgspec.structs import replace

from headwater.abilities import Stoppable, Sweep, Task
from headwater.contracts import Item, Rejected, SavePoint, Source
from headwater.engine import index_learning, output_cache, reject_retry, verification
from headwater.engine.checkpoints import Checkpointer, Progress
from headwater.engine.deletions import ConfirmedListings, Deletions, ended_listings
from headwater.engine.delivery import Delivery
from headwater.engine.rejects import Rejects
from headwater.engine.routing import Sorter
from headwater.engine.run_options import RunOptions
from headwater.engine.session import BATCH_SIZE, Session
from headwater.engine.sweep_schedule import SweepSchedule
from headwater.errors import CutList, DamagedState, HeadwaterError, RequestError
from headwater.state.document import SweepState
from headwater.state.history import Run
from headwater.state.store import Lease, StateStore
from headwater.support import moments


class Ending(Enum):
    FINISHED = auto()  # the source is exhausted
    STOPPED = auto()  # by a signal, a cancel or the time limit
    FAILED = auto()  # the source raised; the batches before that are whole, and are kept


def sync(
    session: Session, store: StateStore, lease: Lease, options: RunOptions, run: Run
) -> Ending:
    attempt = partial(_sync, session, store, lease, options, run)
    return output_cache.with_cache(session, lease, options, run, attempt)


def _sync(
    session: Session, store: StateStore, lease: Lease, options: RunOptions, run: Run
) -> Ending:
    checkpointer = Checkpointer(session, store, lease)
    checkpointer.recover()
    if options.sweep:
        options = replace(options, differed=verification.last_differed(store, session.pipeline))
    try:
        return _passes(session, checkpointer, options, run)
    except DamagedState as damage:  # only the source can tell that its entries make no sense
        checkpointer.start_anew(damage)
        return _passes(session, checkpointer, options, run)


def _passes(session: Session, checkpointer: Checkpointer, options: RunOptions, run: Run) -> Ending:
    """Nearly every run is one pass. A sweep that follows a poll takes a pass of its own."""
    polled = False
    while True:
        runner = Runner(session, checkpointer, options, run, polled=polled)
        ending, polled = runner.sync(), True
        if ending is not Ending.FINISHED or not runner.may_sweep_next:
            return ending


def _as_failed_sweep(error: RequestError, pipeline: str) -> RequestError:
    before = "The poll was saved, and then the sweep failed: "
    is_about_size = isinstance(error, CutList) or error.status in (400, 413, 422, 504)
    smaller = (
        " If the API cannot list everything at once, set `timestamp.window` or a later `initial`."
    )
    after = (
        f" Polls go on, and the sweep is tried again after a pause.{smaller * is_about_size} "
        f"To try now, run: headwater run {pipeline} --sweep"
    )
    return RequestError(f"{before}{error}{after}", error.status, public=before + error.public)


class Runner:
    def __init__(
        self,
        session: Session,
        checkpointer: Checkpointer,
        options: RunOptions,
        run: Run,
        *,
        polled: bool,
    ) -> None:
        self._session, self._checkpointer, self._options = session, checkpointer, options
        self._source: Source[Any] = session.open_source()
        start = checkpointer.begin(self._source, options)
        self._inventories = {n: it.inventory for n, it in session.outlets.items() if it.inventory}
        asked = options.sweep or options.repair
        state = checkpointer.document
        self._rejects = Rejects(session, state.rejects)
        self._schedule = SweepSchedule(
            session,
            state,
            asked=asked,
            paused=options.is_backfill,
            repairing=options.repair,
            polled=polled,
        )
        if self._schedule.sweep is Sweep.START:
            output_cache.look_again(session)
        for name, inventory in self._inventories.items():
            inventory.end_listing()
            if saved := self._schedule.resumed.get(name):
                inventory.begin(saved=saved)
        self._deletions = Deletions(session, state.sweeps)
        self._confirmed = ConfirmedListings(session, self._source)
        self._sorter = Sorter(session.outlets, session.context.clock)
        self._delivery = Delivery(
            session,
            checkpointer,
            self._rejects,
            run,
            recheck=start.recheck,
            resend=options.is_backfill,
        )
        self._batch_size, self._polled = BATCH_SIZE, polled
        self._refetch = {} if options.is_backfill else self._rejects.to_refetch(all=options.retry)
        task = Task(
            sweep=self._schedule.sweep,
            reread=self._schedule.sweep is Sweep.START and (options.repair or options.differed),
            refill=frozenset() if start.reload else start.refill,
            recheck=start.recheck,
            rewound=state.rewound,
            span=options.span,
            refetch=list(self._refetch.values()),
            set_aside=[Rejected(it.table, it.key, it.reason, None) for it in state.rejects],
            unsettled=sorted([*self._rejects.held, *self._schedule.resumed]),
        )
        session.assign(self._source, task)
        run.kind = options.kind(task)

    @property
    def may_sweep_next(self) -> bool:
        if self._schedule.follows:  # a poll of lists that have no watermark is itself a sweep
            return not self._deletions.listed_all
        # Not if what this pass has learnt could not be stored, or it would be learnt for ever.
        indexes = [it.index for it in self._checkpointer.document.tables.values() if it.index]
        is_learnt = all(it.stage in ("learned", "known") for it in indexes)
        return self._schedule.waits and is_learnt and not self._session.failures

    def sync(self) -> Ending:
        ending = None
        while ending is None:
            ending = self._next_batch()
        self._deliver_what_waits()
        if ending is Ending.FINISHED:
            ending = self._finish()
        elif isinstance(self._source, Stoppable):
            self._source.stopped()
            self._checkpointer.entries.accept()
        self._checkpoint(ending)
        if ending is Ending.FINISHED and not (self._options.is_backfill or self._session.failures):
            self._date_tables()
        return ending

    def _next_batch(self) -> Ending | None:
        session, entries = self._session, self._checkpointer.entries
        size = session.pipeline.parts.output.group_size() or self._batch_size
        try:
            batch = self._confirmed.ingest_batch(session.filter, entries, size)
        except HeadwaterError as error:
            self._deliver_what_waits()
            self._schedule.note_failed()
            self._checkpoint(Ending.FAILED)
            is_sweep = self._schedule.sweep is Sweep.START
            if is_sweep and self._polled and isinstance(error, RequestError):
                raise _as_failed_sweep(error, session.pipeline.name) from None
            raise
        self._deliver(batch)
        entries.accept()  # only now may a checkpoint cover this batch
        if session.context.stop.due:
            return Ending.STOPPED
        if not batch:
            return Ending.FINISHED
        if self._checkpointer.due or isinstance(batch[-1], SavePoint):
            self._checkpoint()
        return None

    def _deliver(self, batch: list[Item]) -> None:
        for share in self._sorter.shares(batch, self._batch_size):
            self._rejects.take(share.outlet, share.dropped, bad=False)  # later versions, too
            if share.starts_listing:  # or it would take a dropped parent's children for gone
                self._delivery.deliver_postponed(share.outlet)
                self._delivery.mark_descendants()
            share.follow_listing()
            self._delivery.deliver(share)
            self._batch_size = max(BATCH_SIZE, share.preferred_batch_size)
            share.report_to(self._source, self._checkpointer.entries)

    def _deliver_what_waits(self) -> None:
        self._delivery.deliver_postponed(*self._session.outlets.values())
        self._delivery.deliver_empty_replacements(
            lambda *emptied: self._options.force or self._deletions.may_empty(*emptied)
        )

    def _finish(self) -> Ending:
        for outlet, marks in self._deletions.marks(force=self._options.force):
            self._rejects.take(outlet, marks, bad=False)
            self._delivery.mark(outlet, marks)
        if self._confirmed.unknown:
            self._session.doubts.append(
                "The source did not confirm that the records missing from its list are deleted."
            )
        if not self._options.is_backfill:
            self._deletions.count_live(self._delivery.written)
            self._schedule.note_finished(self._deletions, failed=bool(self._session.failures))
        self._rejects.clear_unseen(self._refetch)
        for outlet in self._deletions.wholly_listed():
            self._rejects.clear_unlisted(outlet)
        for outlet, (_, listing) in ended_listings(self._session).items():
            if outlet.index and listing.saw_all:
                outlet.index.forget_unlisted_versions()
        if self._options.retry:
            reject_retry.retry(self._session, self._rejects, self._sorter, self._delivery)
        for name, outlet in self._session.outlets.items():
            had_rows = self._checkpointer.document.tables[name].written
            if outlet.table and (outlet.spec.columns or not had_rows):
                outlet.table.create()  # so that queries find no rows, not an error
            for warning in outlet.pins.warnings(outlet.name):
                self._session.context.warn(warning)
        return self._learn_indexes()

    def _learn_indexes(self) -> Ending:
        """Follows a poll. See index_learning.py."""
        session = self._session
        if self._options.is_backfill or session.failures:
            return Ending.FINISHED
        for index in index_learning.at_stage(session, "learned").values():
            index_learning.move_on(index, "known")
        if not (self._schedule.waits and index_learning.at_stage(session, "unread", "unlearned")):
            return Ending.FINISHED
        self._checkpoint()  # the poll is kept, whatever becomes of the reading

        def after_batch() -> None:
            if self._checkpointer.due:
                self._checkpoint()

        index_learning.learn(session, self._checkpointer.entries, self._rejects, after_batch)
        return Ending.STOPPED if session.context.stop.due else Ending.FINISHED

    def _date_tables(self) -> None:
        now = moments.at(self._session.context.clock.now())
        for outlet in self._session.outlets.values():
            if outlet.dated:
                outlet.dated.is_current(now)

    def _checkpoint(self, ending: Ending | None = None) -> None:
        if ending is Ending.FAILED and not self._delivery.offered:
            if self._schedule.sweep is not Sweep.NONE:
                self._checkpointer.note_failed_sweep(self._sweeps(resumable=False))
            return
        self._delivery.mark_descendants()
        self._checkpointer.checkpoint(partial(self._progress, ending), last=ending is not None)
        if ending:
            self._rejects.tell()

    def _progress(self, ending: Ending | None) -> Progress | None:
        self._delivery.take_refusals()
        if not self._rejects.may_pass(self._delivery.offered, last=ending is not None):
            return None  # a good record may yet come
        # After a failure polls come first. A sweep that always fails must not keep them waiting.
        polling = self._schedule.sweep is Sweep.NONE
        resumable = ending is Ending.STOPPED or (ending is Ending.FAILED and polling)
        # A listing is worth its size in state only when the next run is to go on with it.
        listings = {
            name: saved
            for name, inventory in self._inventories.items()
            if resumable and (saved := inventory.saved_listing())
        }
        outlets = self._session.outlets.items()
        owed = {name for name, it in outlets if it.index and it.index.has_postponed}
        filled, rejects = set(+self._delivery.written), list(self._rejects.held.values())
        finished = ending is Ending.FINISHED and not self._options.is_backfill
        return Progress(
            filled, owed, rejects, self._sweeps(resumable=resumable), listings, finished
        )

    def _sweeps(self, *, resumable: bool) -> SweepState:
        return self._schedule.progress(resumable=resumable, announced=self._deletions.announced)
