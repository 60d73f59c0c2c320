"""Finds out whether the API lists only its recent records when it is sent no time."""

from contextlib import suppress
from typing import Any, NamedTuple

from headwater.net.paging_hints import SignKind
from headwater.sources.http import fields
from headwater.sources.http.discovery.probe import OutOfRequests, Probe, Query
from headwater.sources.http.discovery.sample import Sample, read
from headwater.sources.http.discovery.watermark import (
    FUTURE,
    Filter,
    Watermark,
    filters_for,
    formats_for,
    given_filters,
)
from headwater.sources.http.stored import EARLIEST
from headwater.support.values import dig

_YEAR = 365 * 86400
_RECENT = 1.1 * _YEAR  # a list with an older record is not taken to be limited by age
_YEAR_2000 = 946_684_800
_STARTS = ("from", "start_date", "from_date", "start_time", "created_after", "startDate")


class Start(NamedTuple):
    """A time to send, so that the API lists its whole history."""

    seconds: float
    query: Query
    is_needed: bool  # without it, the API was seen to leave out older records


def find_start(probe: Probe, sample: Sample, watermark: Watermark) -> Start | None:
    field = watermark.changed or next(iter(fields.times_in_all(sample.records)), None)
    if not field or given_filters(probe):  # then the user has chosen where the list starts
        return None
    check = _Check(probe, sample, field)
    with suppress(OutOfRequests):
        if watermark.filter:
            return check.by(watermark.filter, watermark.state["format"], is_proved=True)
        if check.is_recent:
            return check.by_guessing()
    return None


class _Check:
    def __init__(self, probe: Probe, sample: Sample, field: str) -> None:
        self._probe, self._sample, self._field = probe, sample, field
        self._oldest, self._now = min(map(self._time, sample.records)), probe.first.reply.received
        self.is_recent = self._oldest > self._now - _RECENT

    def by_guessing(self) -> Start | None:
        """A filter that is no use as a watermark may still decide how far back the list goes."""
        probe = self._probe
        filters = filters_for(probe, self._field, {}, _STARTS)
        for format in formats_for(dig(self._sample.records[0], self._field)):
            # As in the search for a watermark: an empty reply may only mean an unknown parameter.
            at = FUTURE if probe.ignores_unknown else _YEAR_2000
            guesses = [it.query(at, format) for it in filters]
            is_understood = False
            for guess in probe.with_effect(guesses, {}):
                is_understood |= probe.ask(guess).good
                if start := self.by(filters[guesses.index(guess)], format, is_proved=False):
                    return start
            if is_understood:
                break
        return None

    def by(self, filter: Filter, format: str, *, is_proved: bool) -> Start | None:
        """Asks from the earliest time that the API takes."""
        years_ago = [(self._now - n * _YEAR) // 86400 * 86400 for n in (5, 1)]
        for seconds in [EARLIEST, _YEAR_2000, *years_ago][: None if is_proved else 2]:
            query = filter.query(seconds, format)
            if seconds < self._oldest and self._probe.ask(query).records:
                break
        else:
            if is_proved and self.is_recent:
                self._probe.doubts.append(
                    f"The API refuses an early time in `{filter.param}`, so it may list only its "
                    "recent records. If the API has older records, give the timestamp an "
                    "`initial` and a `window`."
                )
            return None
        early = read(self._probe, self._sample.paging, query)
        totals = _total(self._sample), _total(early)
        known = self._sample.by_fingerprint
        unseen = (it for mine, it in early.by_fingerprint.items() if mine not in known)
        if any(self._time(it) <= self._oldest for it in unseen) or 0 < totals[0] < totals[1]:
            return Start(seconds, query, is_needed=True)
        starts_with_oldest = self._oldest in map(self._time, self._sample.pages[0].records)
        is_settled = self._sample.whole or totals[0] or starts_with_oldest or not self.is_recent
        # Otherwise any older records are past the pages that were read.
        return Start(seconds, query, is_needed=False) if is_proved and not is_settled else None

    def _time(self, record: Any) -> float:
        return fields.seconds(dig(record, self._field)) or 0


def _total(sample: Sample) -> int:
    """0 if the reply has none. A `count` that is no more than the page may be the page's."""
    first = sample.pages[0]
    total = first.signs.first(SignKind.TOTAL)
    return int(total.value) if total and (sample.whole or total.value > len(first.records)) else 0
