"""Asks an API how its list is read, and proposes the settings of an input.

Each step guesses, and keeps a guess only when replies prove it:

1. listing.py     where the records are
2. paging.py      how to ask for the next page, or else whether one reply is the whole list
3. keys.py        the key
4. watermark.py   a filter by the time of last change
5. history.py     a time to start from, if the API otherwise lists only recent records
6. look_up.py     a request for one record, if the list may leave out records that still exist

openapi.py reads a spec's lists, and whole_api.py takes each through these steps.

What is not proved is left out, and becomes a doubt. Where runs would then miss records and not
notice, discovery fails, or says so in `may_be_cut`.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from headwater.errors import BrokenReply
from headwater.net.client import HttpClient
from headwater.net.paging_hints import PAGE_SIZES, as_yaml
from headwater.sources.http import fields
from headwater.sources.http.discovery.address import Address, Hints
from headwater.sources.http.discovery.history import Start, find_start
from headwater.sources.http.discovery.keys import Key, find_key
from headwater.sources.http.discovery.listing import FoundSpec
from headwater.sources.http.discovery.look_up import find_look_up, unlisted_key
from headwater.sources.http.discovery.paging import find_paging
from headwater.sources.http.discovery.parameters import is_for_paging
from headwater.sources.http.discovery.probe import MOST_REQUESTS, Probe
from headwater.sources.http.discovery.sample import Sample
from headwater.sources.http.discovery.watermark import Watermark, find_watermark
from headwater.support import moments

__all__ = ["MOST_REQUESTS", "TABLE_SETTINGS", "Address", "Discovery", "FoundSpec", "discover"]

TABLE_SETTINGS = {"flatten": True, "times": "detect"}
"""For the output of a new pipeline. Unlike a pin, neither can set a record aside."""


@dataclass(frozen=True)
class Discovery:
    status: int  # of the first reply
    excerpt: str  # of that reply, without secrets
    records: tuple[Any, ...]  # those that were read
    name: str  # for the table and the pipeline
    input: dict[str, Any]  # as in a config, less `endpoint`. `${` is not escaped
    findings: tuple[str, ...]  # a sentence for each thing that was proved
    doubts: tuple[str, ...]  # and for each that was not, with what to do about it
    requests: int
    may_be_cut: str | None  # why the reply may be a first page, which no run would get past


def discover(
    client: HttpClient,
    path: str,
    *,
    body: Any = None,
    one_page: bool = False,
    hints: Hints | None = None,
) -> Discovery:
    """`path` is under the client's endpoint, and may have a query. A `body` is posted to it.

    `one_page` says that the API is documented to have no pages, and counts only if none are found.

    It sends at most MOST_REQUESTS requests, not counting redirects and retries. It starts over
    once for a POST whose paging is not where it first looks, and once for a list that needs an
    early time. Raises RequestError if the API refuses, or gives no list of records to learn from.
    """
    search = _Search(client, hints or Hints(), one_page=one_page)
    probe, sample = search.paged(Address.of(path, body))
    key = _key(probe, sample)
    watermark = find_watermark(probe, sample, key.fields)
    probe.allow_the_rest()
    start = find_start(probe, sample, watermark)
    if start and start.is_needed:
        probe, sample, key, watermark = search.from_start(probe, key, watermark, start)
    elif start:
        probe.findings.append("Loads start from an early time, in case the API needs a start time.")
    if start and watermark.filter:
        initial = {"initial": moments.rfc3339(moments.at(start.seconds))}
        watermark = replace(watermark, state=watermark.state | initial)
    deletions = _deletions(probe, sample, key.fields, by_age=bool(start and start.is_needed))
    if cut := sample.may_be_cut:
        advice = " If the API has no pages, remove `deletions: ignore`." * (
            "deletions" in deletions
        )
        probe.doubts.insert(0, cut + advice)
    if pins := fields.epoch_pins(sample.records):
        probe.findings.append(
            f"To store epoch numbers as timestamps, give the output `columns: {as_yaml(pins)}`."
        )
    count = len(probe.first.records)
    looks_full = count in PAGE_SIZES or str(count) in map(str, probe.query.values())
    taken = {sample.paging.get("param"), sample.paging.get("limitParam"), watermark.param}
    kept = {name: value for name, value in probe.query.items() if name not in taken}
    query, body = probe.address.sent(kept | watermark.query)
    settings = {
        "path": probe.address.path,
        "query": query or None,
        "body": body,
        **probe.shape,
        **probe.leniency,
        "key": key.fields[0] if len(key.fields) == 1 else key.fields or None,
        **deletions,
        "pagination": sample.paging or ({"type": "none"} if one_page and looks_full else None),
        "statePersistence": {"timestamp": watermark.state} if watermark.state else None,
    }
    return Discovery(
        status=probe.first.reply.status,
        excerpt=probe.first.reply.excerpt(),
        records=tuple(sample.records),
        name=probe.address.name,
        input={name: value for name, value in settings.items() if value not in (None, "")},
        findings=tuple(map(probe.first.reply.redact, probe.findings)),
        doubts=tuple(map(probe.first.reply.redact, probe.doubts)),
        requests=search.requests,
        may_be_cut=cut and probe.first.reply.redact(cut),
    )


class _Search:
    """Each attempt at the paging has a probe of its own."""

    def __init__(self, client: HttpClient, hints: Hints, *, one_page: bool) -> None:
        self._client, self._hints, self._one_page = client, hints, one_page
        self._probes: list[Probe] = []

    @property
    def requests(self) -> int:
        return sum(probe.requests for probe in self._probes)

    def paged(self, address: Address) -> tuple[Probe, Sample]:
        """A POST may take its parameters in its body, or in its URL."""
        if not isinstance(address.body, dict):
            return self._attempt(address)
        likely, other = address.by_body(), address
        if address.place or any(map(is_for_paging, address.query)):
            likely, other = other, likely
        try:
            found = self._attempt(likely)
        except BrokenReply:
            if self._probes and (second := self._if_paged(other)):
                return second
            raise
        return found if found[1].paging else self._if_paged(other) or found

    def from_start(
        self, first: Probe, key: Key, watermark: Watermark, start: Start
    ) -> tuple[Probe, Sample, Key, Watermark]:
        """The whole history may have pages that the recent records lacked, or repeat their key."""
        probe, sample = self._attempt(replace(first.address, query=first.query | start.query))
        earlier, key = key, _key(probe, sample)
        if watermark.filter and key.fields == earlier.fields:
            probe.findings.append(watermark.finding)
            probe.leniency |= first.leniency
        else:
            watermark = find_watermark(probe, sample, key.fields)
        probe.allow_the_rest()
        probe.findings.append(
            f"With no time in {', '.join(start.query)}, the API lists only its recent records. "
            f"So loads start from {moments.at(start.seconds).date()}."
        )
        return probe, sample, key, watermark

    def _attempt(self, address: Address) -> tuple[Probe, Sample]:
        self._probes.append(probe := Probe(self._client, address, self._hints))
        return probe, find_paging(probe, one_page=self._one_page)

    def _if_paged(self, address: Address) -> tuple[Probe, Sample] | None:
        with suppress(BrokenReply):
            probe, sample = self._attempt(address)
            return (probe, sample) if sample.paging else None
        return None


def _key(probe: Probe, sample: Sample) -> Key:
    key = find_key(
        sample.records, probe.address.name, probe.first.body, probe.hints.key, whole=sample.whole
    )
    (probe.findings if key.is_proved else probe.doubts).append(key.remark)
    return key


def _deletions(probe: Probe, sample: Sample, key: list[str], *, by_age: bool) -> dict[str, str]:
    """The setting that keeps a row from being marked only because the list has dropped it."""
    is_limited = by_age or sample.may_be_capped
    # A record that the user's own parameters leave out is meant to be marked.
    is_narrowed = any(
        not is_for_paging(name) for name in [*probe.query, *(probe.address.beside or ())]
    )
    if not (is_limited or is_narrowed) and (unlisted := unlisted_key(probe, sample, key)):
        is_limited = True
        probe.doubts.append(
            f"The list leaves out records that the API still has, such as {key[0]} {unlisted}. If "
            "a parameter makes the API list those records too, add that parameter to `query`."
        )
    if is_limited and (path := find_look_up(probe, sample, key)):
        probe.findings.append(
            "Deletions: the list may drop old records, so a row is marked as deleted only if "
            f"{path} says that its record is gone."
        )
        return {"confirmPath": path}
    return {"deletions": "ignore"} if key and sample.may_be_cut else {}
