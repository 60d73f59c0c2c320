"""Asks an API how its list is read, and proposes the settings of an input.

Each step guesses, and keeps a guess only when replies prove it:

1. listing.py     where the records are
2. paging.py      how to ask for the next page, or else whether one reply is the whole list
3. keys.py        the key
4. watermark.py   a filter by the time of last change
5. fields.py      the timestamp columns

What is not proved is left out, and becomes a doubt. Where runs would then miss records and not
notice, discovery fails, or says so in `may_be_cut`.
"""

from dataclasses import dataclass
from typing import Any

from headwater.net.client import HttpClient
from headwater.sources.http.discovery import fields
from headwater.sources.http.discovery.address import Address
from headwater.sources.http.discovery.keys import find_key
from headwater.sources.http.discovery.paging import find_paging
from headwater.sources.http.discovery.probe import MOST_REQUESTS, Probe
from headwater.sources.http.discovery.watermark import find_watermark

__all__ = ["MOST_REQUESTS", "Address", "Discovery", "discover"]

_SHOWN = 20  # records


@dataclass(frozen=True)
class Discovery:
    status: int  # of the first reply
    excerpt: str  # of that reply, without secrets
    records: tuple[Any, ...]  # the first few
    name: str  # for the table and the pipeline
    input: dict[str, Any]  # as in a config, less `endpoint`. `${` is not escaped
    columns: dict[str, str]  # for `output.columns`
    findings: tuple[str, ...]  # a sentence for each thing that was proved
    doubts: tuple[str, ...]  # and for each that was not, with what to do about it
    requests: int
    may_be_cut: str | None  # why the reply may be a first page, which no run would get past


def discover(client: HttpClient, path: str, *, one_page: bool = False) -> Discovery:
    """`path` is under the client's endpoint, and may have a query.

    `one_page` is the user's word that the API has no pages, and counts only if none are found.

    Sends GET alone, at most MOST_REQUESTS times, not counting redirects and retries. Raises
    RequestError if the API refuses, or gives no list of records to learn from.
    """
    probe = Probe(client, Address.of(path))
    sample = find_paging(probe, one_page=one_page)
    if cut := sample.may_be_cut:
        probe.doubts.append(f"{cut} If it has none, remove any `deletions: ignore`.")
    key, remark, is_proved = find_key(
        sample.records, probe.address.name, probe.first.body, whole=sample.whole
    )
    (probe.findings if is_proved else probe.doubts).append(remark)
    watermark = find_watermark(probe, sample, key)
    taken = {sample.paging.get("param"), sample.paging.get("limitParam"), watermark.replaces}
    query = {name: value for name, value in probe.query.items() if name not in taken}
    settings = {
        "path": probe.address.path,
        "query": query | watermark.query,
        **probe.shape,
        **probe.leniency,
        "key": key[0] if len(key) == 1 else key,
        "deletions": "ignore" if key and cut else None,
        "pagination": sample.paging,
        "statePersistence": watermark.state and {"timestamp": watermark.state},
    }
    return Discovery(
        status=probe.first.reply.status,
        excerpt=probe.first.reply.excerpt(),
        records=tuple(probe.first.records[:_SHOWN]),
        name=probe.address.name,
        input={name: value for name, value in settings.items() if value},
        columns=fields.timestamp_columns(sample.records, key),
        findings=tuple(map(probe.first.reply.redact, probe.findings)),
        doubts=tuple(map(probe.first.reply.redact, probe.doubts)),
        requests=probe.requests,
        may_be_cut=cut and probe.first.reply.redact(cut),
    )
