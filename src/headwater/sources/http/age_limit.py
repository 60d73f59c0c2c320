"""Finds out whether an API lists only its recent records when it is sent no time.

Such a list looks whole, and even matches its total. So after a listing that sent no time, the list
is read again from a very early time, unless a cheaper sign shows that nothing older is hidden.
"""

from collections.abc import Sequence
from typing import Any

from headwater.abilities import Sweep
from headwater.errors import CutList, RequestError
from headwater.sources.http import fields
from headwater.sources.http.paging.identity import identities, keys_of, some_of
from headwater.sources.http.reader import Reader, ReadResult, initial_bounds
from headwater.sources.http.settings import HttpList
from headwater.sources.http.steps import Steps
from headwater.sources.http.stored import EARLIEST
from headwater.sources.http.tables import HttpTable, may_concern_all
from headwater.support.columnar import in_passing, those
from headwater.support.values import dig

TOO_EARLY = (400, 403, 422)  # statuses by which APIs refuse a start far in the past

Times = dict[str, float]
"""By the path of a field."""


def sends_no_start(settings: HttpList) -> bool:
    """Whether a listing sends no time, although a poll does."""
    return settings.sends_timestamp and initial_bounds(settings).since is None


def is_due(table: HttpTable, *, lists_table: bool) -> bool:
    """For a list that is read from its start. A table is checked once, and by every `verify`."""
    hides_old, task = table.notes.facts.hides_old, table.run.task
    if task.sample or not sends_no_start(table.settings) or table.refuses_early_time:
        return False
    return task.reread or (lists_table if hides_old is None else hides_old)


def end_listing(table: HttpTable) -> None:
    """Notes that none of the table's lists has hidden a record, if all were checked."""
    facts = table.notes.facts
    if sends_no_start(table.settings) and facts.hides_old is None and not table.age_is_unchecked:
        facts.hides_old = False


class AgeCheck:
    """Of one list."""

    def __init__(self, table: HttpTable) -> None:
        self._table, self._facts = table, table.notes.facts
        self._first: Sequence[Any] = ()
        self._last: Sequence[Any] = ()
        self._oldest: Times = {}
        self._found_older = False
        self.is_volatile: bool | None = None  # a field differs in every reply, as a signed URL does

    def note_listed(self, page: Sequence[Any], *, is_first: bool) -> None:
        self._first, self._last = page if is_first else self._first, page or self._last

    def may_hide_records(self, listed: ReadResult, reader: Reader) -> Steps[bool]:
        """Whether the list must be read from an early time."""
        table, is_short = self._table, listed.length <= len(self._first)
        self._oldest = _earliest([*_times_in(self._first), *_times_in(self._last)])
        if is_short and (self._oldest or not self._first):
            return True  # one page costs no more to read than to look at
        is_load = table.run.task.sweep is Sweep.NONE
        if is_short and is_load and table.has_inventory and not self._facts.hides_old:
            table.age_is_unchecked = True  # no time suggests a limit, so the first sweep checks
            return False
        return (yield from self._compare_first_pages(listed, reader))

    def _compare_first_pages(self, listed: ReadResult, reader: Reader) -> Steps[bool]:
        bounds = initial_bounds(self._table.settings)
        early, early_total = yield from reader.first_page(bounds._replace(since=EARLIEST))
        if not early:
            return False  # the API has nothing for such a time
        first = self._first
        total: int | None = listed.records
        others = self._not_in(first, self.older(early))
        if others or not first or early_total not in (None, total):  # the list may have changed
            first, total = yield from reader.first_page(bounds)
        if not self._first:  # an earlier run has read it
            self._first, self._oldest = first, _earliest([self._oldest, *_times_in(first)])
        # With neither a key nor a time, a field that differs in each reply makes all records new.
        is_all_new = 0 < len(self._first) == len(self._not_in(first, self._first))
        is_comparable = bool(self._oldest) or not is_all_new
        if is_comparable and self._not_in(first, others):
            return True
        if early_total and total and total > len(first):
            return early_total > total
        return is_comparable and not self._starts_with_oldest(first)

    def _not_in(self, page: Sequence[Any], records: Sequence[Any]) -> Sequence[Any]:
        key = tuple(self._table.settings.key)
        known = keys_of(page, key)
        return those(records, [it not in known for it in identities(records, key)])

    def _starts_with_oldest(self, first: Sequence[Any]) -> bool:
        """Then hidden records would be on the first page. With no times, rising IDs tell."""
        head, tail = first[: len(first) // 2 or 1], self._last or first[len(first) // 2 :]
        start, end = _earliest(_times_in(head)), _earliest(_times_in(tail))
        if not start:
            ids = identities([*head[:1], *tail[-1:]], tuple(self._table.settings.key))
            numbers = [it for it in ids if isinstance(it, int)]
            return len(numbers) == 2 and numbers[0] < numbers[1] and not self._table.run.task.reread
        return all(time <= end.get(path, time) for path, time in start.items())

    def older(self, records: Sequence[Any]) -> Any:
        """The records that may be older than all the listed ones."""

        def is_older(record: Any) -> bool:
            times = ((fields.seconds(dig(record, it)), at) for it, at in self._oldest.items())
            return any(own is None or own < at for own, at in times)

        return those(records, list(map(is_older, in_passing(records)))) if self._oldest else records

    def note_early(self, page: Sequence[Any]) -> None:
        times = _earliest(_times_in(page))
        is_older = any(times.get(it, at) < at for it, at in self._oldest.items())
        self._found_older |= is_older or not self._oldest
        if self.is_volatile is None and self._first:
            # The listing's first record is known by its key, or else by any of its times.
            first, key = self._first[0], self._table.settings.key
            values, agree = {it: dig(first, it) for it in key or self._oldest}, all if key else any
            records = in_passing(page)
            if twins := [it for it in records if agree(dig(it, at) == values[at] for at in values)]:
                self.is_volatile = first not in twins

    def conclude(self, listed: ReadResult, early: ReadResult) -> ReadResult:
        """The result that speaks for the list. A busy list gains records too, but no older ones."""
        if early.records > listed.records and self._found_older:
            self._facts.hides_old = True
        return early if early.records > listed.records or early.doubtful else listed

    def excuses(self, error: RequestError) -> bool:
        """Whether the API has refused the early time. An outage shows nothing, so the run fails."""
        if isinstance(error, CutList) or may_concern_all(error) or (error.status or 0) > 501:
            return False
        table = self._table
        table.refuses_early_time = True
        table.age_is_unchecked |= error.status not in TOO_EARLY
        table.run.context.warn(
            f"The API refuses a very early time for {table.name}, so headwater cannot tell whether "
            "the API lists only its recent records by default. Set `initial` to the earliest time "
            "that the API accepts."
        )
        return True


def _times_in(page: Sequence[Any]) -> list[Times]:
    """Of a few of the page's records. A record that has no time is left out."""
    records = [it for it in some_of(page) if isinstance(it, dict)]
    paths = fields.times(records)
    each = ({at: time for at in paths if (time := fields.seconds(dig(it, at)))} for it in records)
    return list(filter(None, each))


def _earliest(sampled: list[Times]) -> Times:
    paths = {path for times in sampled for path in times}
    return {path: min(it[path] for it in sampled if path in it) for path in paths}
