"""Finds a filter by the time of last change, and proves it.

The proof needs a record that was edited some time after it was created. Asked from just
before that edit, the API must list it. Asked from just after, it must not. That rules out a
parameter that is ignored, one that empties every answer, one that goes by the time of creation,
and one that is read in another time zone. Asked from before the oldest record, it must list all.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from headwater.sources.http import fields
from headwater.sources.http.discovery.parameters import is_odata
from headwater.sources.http.discovery.probe import OutOfRequests, Probe, Query
from headwater.sources.http.discovery.sample import Sample, is_by_token, read
from headwater.sources.http.fields import has_zone
from headwater.sources.http.settings.watermarks import TimestampState
from headwater.sources.http.watermarks.timestamps import ClockFace
from headwater.support import moments
from headwater.support.values import dig

# ---- The ways in which APIs are asked for what has changed since a time


TIME = "{state.lastTimestamp}"
DAY = "%Y-%m-%d"

_NAMED = ("since", "updated_since", "updated_after", "modified_since", "modified_after")
_NAMED_TOO = ("updatedSince", "updatedAfter", "modifiedSince", "changed_since", "updatedMin")
_ODATA_TIMES = (TIME, f"datetimeoffset'{TIME}'", f"datetime'{TIME}'")  # versions 4, 3 and 2
_LOWER_BOUND = re.compile(r"(?i)since|after|from|start|newer|gte?\b|min(?![a-z])")
_OF_CHANGE = re.compile("(?i)updat|modif|chang|edit|^since$")
_ENDINGS = ("__gte", "_gte", "[gte]", "[$gte]", ":gte", "_min", "_after", "__gt")


@dataclass(frozen=True)
class Filter:
    param: str
    value: str = TIME
    names_field: bool = False  # it says which field it goes by

    def query(self, seconds: float, format: str) -> Query:
        spelled = ClockFace(TimestampState.model_construct(format=format)).spell(seconds)
        return {
            self.param: spelled if self.value == TIME else self.value.replace(TIME, str(spelled))
        }


class Given(NamedTuple):
    """A time in the user's own request."""

    spelled: str
    seconds: float


def given_filters(probe: Probe, field: str = "") -> dict[Filter, Given]:
    """The time may stand in a longer value, as in `q=updated:>2026-01-31`."""
    found = {}
    for param, value in probe.query.items():
        if time := fields.time_in(value):
            template = str(value).replace(time[0], TIME)
            words = f"{param} {str(value).replace(time[0], ' ')}"
            found[Filter(param, template, _names(words, field))] = Given(*time)
    return found


def _names(text: str, field: str) -> bool:
    name = re.escape(field.rpartition(".")[2])
    return bool(field and re.search(rf"(?i)(?<![a-z]){name}(?![a-z])", text))


def filters_for(
    probe: Probe, field: str, given: Iterable[Filter], also: Sequence[str] = ()
) -> list[Filter]:
    """The likelier first. `given` are the user's own, and `also` are further names to try."""
    name = field.rpartition(".")[2]
    declared = [
        Filter(param, TIME, _names(param, field))
        for param, takes_time in probe.hints.parameters.items()
        if _LOWER_BOUND.search(param) and (takes_time or param in (*_NAMED, *also))
    ]
    declared.sort(key=lambda it: (not it.names_field, not _OF_CHANGE.search(it.param)))
    guessed = [*declared, *map(Filter, also), *_usual_filters(probe, field, name)]
    return list(dict.fromkeys([*given, *(it for it in guessed if it.param not in probe.query)]))


def _usual_filters(probe: Probe, field: str, name: str) -> list[Filter]:
    if not re.fullmatch(r"\w+", name):  # it goes into an expression
        return list(map(Filter, _NAMED))
    if is_odata(probe):
        path = field.replace(".", "/")
        return [Filter("$filter", f"{path} ge {it}", True) for it in _ODATA_TIMES]
    is_like_roundup = ".%H" in (fields.local_format(dig(probe.first.records[0], field)) or "")
    return [
        *[Filter(name, f"{TIME};", True)] * is_like_roundup,  # a span with no end
        *(Filter(it) for it in _NAMED[:3]),
        Filter(name, f"gte.{TIME}", True),  # PostgREST
        *(Filter(name + ending, TIME, True) for ending in _ENDINGS),
        *(Filter(it) for it in (*_NAMED[3:], *_NAMED_TOO)),
        Filter(name, f">={TIME}", True),  # Redmine
        Filter("filter", f'{name} >= "{TIME}"', True),  # PocketBase, and Google's APIs
        Filter(f"filter[{name}][_gte]", TIME, True),  # Directus
        Filter(f"filters[{name}][$gte]", TIME, True),  # Strapi
    ]


def formats_for(example: Any, given: Iterable[str] = ()) -> list[str]:
    """The time formats to try: the records' own, and those of the times that the user has `given`.

    If the records have no time zone, formats with a zone cannot be proved and are left out.
    """
    local = fields.local_format(example)
    theirs = [it for text in given if not has_zone(text) and (it := fields.local_format(text))]
    if local and not has_zone(example):
        own = [local]
    elif fields.is_count(example):
        own = [fields.epoch_format(example), "rfc3339"]
    else:
        own = ["http"] if not local else [f"{local}Z"] * (local == f"{DAY} %H:%M:%S")
        own += ["rfc3339", "epochSeconds", "epochMillis"]
    return list(dict.fromkeys([*own, *theirs, DAY]))


# ---- Finding the filter, and proving it


_CHANGE = re.compile(
    r"(sys|date|time)?(last)?(updated?|modif(ied|ication)|changed?|edit(ed)?|write"
    r"|activity|touched|revised|revision|saved)"
    r"(at|on|date|time|datetime|timestamp|ts|utc|gmt)?|mtime|systemmodstamp"
)
_CREATION = re.compile("creat|insert|added|placed")
_HALF_A_DAY = 43_200  # which a run looks back further when the API's zone is unknown
FUTURE = 2_100_000_000  # in 2036: past all records, and within 32 bits
_COST = "So each run reads the whole list, which is slower and misses nothing."


@dataclass(frozen=True)
class Watermark:
    state: dict[str, Any] = field(default_factory=dict)  # `statePersistence.timestamp`
    query: Query = field(default_factory=dict)  # where the time stands in a longer text, or a body
    filter: Filter | None = None
    changed: str | None = None  # the field that it goes by

    @property
    def param(self) -> str | None:
        return self.filter.param if self.filter else None

    @property
    def finding(self) -> str:
        return f"Watermark: {self.param}, which was seen to filter by {self.changed}."


def find_watermark(probe: Probe, sample: Sample, key: list[str]) -> Watermark:
    records, times = sample.records, fields.times(sample.records)
    changes = [it for it in times if _CHANGE.fullmatch(fields.plain(it.rpartition(".")[2]))]
    # A record that has no such time until its first edit would never be polled.
    in_all = fields.times_in_all(records)
    full = [it for it in in_all if it in changes or _is_chosen(probe, records, it, in_all)]
    # The field that the user's own filter names goes first.
    full.sort(key=lambda path: not any(it.names_field for it in given_filters(probe, path)))
    if not (key and full):
        why = _lack(times, changes) if key else "there is no key"
        probe.doubts.append(f"There is no watermark: {why}. {_COST}")
        return Watermark()
    others = [it for it in times if it not in (*changes, full[0])]
    trial = _Trial(probe, sample, key, full[0], others)
    try:
        if found := trial.search():
            probe.findings.append(found.finding)
            return found
        why = trial.nearest or f"no filter by {full[0]} was found. {_COST}"
    except OutOfRequests:
        why = trial.nearest or f"no filter by {full[0]} was found in the requests allowed. {_COST}"
    probe.doubts.append(f"There is no watermark: {why}")
    return Watermark()


def _is_chosen(probe: Probe, records: list[Any], path: str, times: list[str]) -> bool:
    """Whether the user filters by this field, and the field behaves as a time of last change.

    Such a time is the time of creation in some records, and later in the others.
    """
    made = next((it for it in times if it != path and _CREATION.search(it.lower())), None)
    if not (made and any(it.names_field for it in given_filters(probe, path))):
        return False
    pairs = [[fields.seconds(dig(it, at)) or 0 for at in (made, path)] for it in records]
    lags, now = [own - created for created, own in pairs], probe.first.reply.received
    return -1 <= min(lags) <= 1 < max(lags) and max(own for _, own in pairs) < now + 86400


def _lack(times: list[str], changes: list[str]) -> str:
    if changes:
        return "not every record has a time of last change"
    if not times:
        return "no field of a record was recognised as a time"
    return (
        f"none of the records' times ({', '.join(times[:5])}) is named as a time of last change. "
        "If one of them is the time of last change, put the API's filter for that field in the "
        "URL, with an early time"
    )


class _Trial:
    def __init__(
        self, probe: Probe, sample: Sample, key: list[str], changed: str, others: list[str]
    ) -> None:
        """`changed` is the field with the time of last change. `others` hold other times."""
        self._probe, self._sample, self._key = probe, sample, key
        self._changed, self._others = changed, others
        self._records = sorted(sample.records, key=self._time, reverse=True)
        self._leniency: dict[str, bool] = {}
        self.nearest: str | None = None  # why a filter that seemed to work is not used

    def search(self) -> Watermark | None:
        probe = self._probe
        given = given_filters(probe, self._changed)
        filters = filters_for(probe, self._changed, given)
        example = dig(self._records[0], self._changed)
        for format in formats_for(example, (it.spelled for it in given.values())):
            early, late = _around(self._time(self._records[0]), format)
            # An empty reply proves that a guess had an effect, unless every unknown parameter
            # empties the reply.
            guesses = [it.query(late if probe.ignores_unknown else early, format) for it in filters]
            for guess in probe.with_effect(guesses, {}):
                chosen = filters[guesses.index(guess)]
                if probe.ask(guess).good and self._proves(chosen, format):
                    return self._watermark(chosen, format, given.get(chosen))
                if self.nearest:
                    return None
        return None

    def _proves(self, filter: Filter, format: str) -> bool:
        edited = self._edited_record(filter, format)
        record = edited or self._records[0]
        early, late = _around(self._time(record), format)
        outset = _around(self._time(self._records[-1]), format)[0]
        asks = [(early, [record]), (late, []), (outset, [])]
        if not all(self._is_right(filter, format, since, musts) for since, musts in asks):
            return False
        if not self._can_be_empty(filter, format):
            self.nearest = (
                f"when `{filter.param}` finds nothing, the API reports an error or still counts "
                f"records, and a run would fail. {_COST}"
            )
        elif not edited:
            self.nearest = (
                f"`{filter.param}` filters by a time, but no record that was read shows whether "
                f"that time is the record's last change or its creation. {_COST} To find out, "
                "edit one of the first records, and set this pipeline up again."
            )
        return not self.nearest

    def _can_be_empty(self, filter: Filter, format: str) -> bool:
        """Whether a poll that finds nothing succeeds.

        If the API refuses a future time, assume so.
        """
        paging = self._sample.paging
        page = read(self._probe, paging, filter.query(FUTURE, format)).pages[0]
        self._leniency = page.empty_by
        if not page.good and page.reply.status in (200, 404):
            return False
        return bool(page.records or is_by_token(paging) or not page.signs.of_more(read=0, nexts=()))

    def _is_right(self, filter: Filter, format: str, since: float, musts: list[Any]) -> bool:
        """Whether it lists no record from before `since`, and each known one from after it."""
        answer = read(self._probe, self._sample.paging, filter.query(since, format))
        times = list(map(self._time, answer.records))
        is_by_day = format == DAY  # which may begin at another hour, in the API's zone
        if not answer.pages[0].good or any(
            at < since - (86400 if is_by_day else 1) for at in times
        ):
            return False
        due = since + (_HALF_A_DAY if is_by_day else 1)
        owed = [it for it in self._records if self._time(it) >= due]
        if not answer.whole and times in (sorted(times), sorted(times, reverse=True)):
            # A filter may bring an order of its own, and the pages read cover only this span.
            start = min(times) if times[0] > times[-1] else 0
            owed = [it for it in owed if start < self._time(it) < max(times)]
        return set(map(self._id, owed + musts)) <= set(map(self._id, answer.records))

    def _edited_record(self, filter: Filter, format: str) -> Any:
        """The latest record whose time of change is none of its other times."""
        made = [it for it in self._others if _CREATION.search(it.lower())]
        rivals = made if filter.names_field else self._others
        for index, record in enumerate(self._records):
            early, late = _around(self._time(record), format)
            margin = 86400 if format == DAY else 0
            times = {path: fields.seconds(dig(record, path)) for path in rivals}
            if any(at is not None and early - margin <= at <= late for at in times.values()):
                continue
            if (
                filter.names_field
                or any(times[it] for it in made)
                or self._id_shows_edit(index, early)
            ):
                return record
        return None

    def _id_shows_edit(self, index: int, early: float) -> bool:
        """Whether serial IDs show that this record was edited: a later ID has an earlier time."""
        own = dig(self._records[index], self._key[0])
        older = (it for it in self._records[index + 1 : index + 100] if self._time(it) < early)
        ids = (dig(it, self._key[0]) for it in older)
        return type(own) is int and any(type(it) is int and own < it < own + 1000 for it in ids)

    def _watermark(self, filter: Filter, format: str, given: Given | None) -> Watermark:
        is_plain = filter.value == TIME and not self._probe.address.in_body
        state: dict[str, Any] = {"queryParam": filter.param} if is_plain else {}
        state["format"] = format
        if format == DAY:
            state["lookback"] = "1d"  # "after a date" may mean from the next one on
        self._probe.leniency |= self._leniency
        if given:
            state["initial"] = moments.rfc3339(moments.at(given.seconds))
        query = {} if is_plain else {filter.param: filter.value}
        return Watermark(state, query, filter, self._changed)

    def _time(self, record: Any) -> float:
        return fields.seconds(dig(record, self._changed)) or 0

    def _id(self, record: Any) -> tuple[str, ...]:
        return tuple(str(dig(record, path)) for path in self._key)


def _around(at: float, format: str) -> tuple[float, float]:
    """The nearest times that `format` can spell, and that are surely before and after `at`."""
    if format == DAY:
        return at - _HALF_A_DAY - (at - _HALF_A_DAY) % 86400, at - at % 86400 + 2 * 86400
    return math.floor(at) - 1, math.floor(at) + 2
