"""Asks an API how its list is read, and proposes the settings of an input.

Each step guesses, and keeps a guess only when replies prove it:

1. listing.py     where the records are
2. paging.py      how to ask for the next page (turns.py has the proofs)
3. fields.py      the key, and the timestamp columns
4. watermark.py   a filter by the time of last change (filters.py has the guesses)

What is not proved is left out, which costs time and no records, and becomes a doubt.
"""

from dataclasses import dataclass
from typing import Any

from headwater.net.client import HttpClient
from headwater.sources.http.discovery import fields
from headwater.sources.http.discovery.address import Address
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


def discover(client: HttpClient, path: str) -> Discovery:
    """`path` is under the client's endpoint, and may have a query.

    Sends GET alone, at most MOST_REQUESTS times, not counting redirects and retries. Raises
    RequestError if the API refuses, or gives no list of records to learn from.
    """
    probe = Probe(client, Address.of(path))
    sample = find_paging(probe)
    key = fields.find_key(probe, sample)
    watermark = find_watermark(probe, sample, key)
    taken = {sample.paging.get("param"), sample.paging.get("limitParam"), watermark.replaces}
    query = {name: value for name, value in probe.query.items() if name not in taken}
    settings = {
        "path": probe.address.path,
        "query": query | watermark.query,
        **probe.shape,
        "key": key[0] if len(key) == 1 else key,
        "deletions": "ignore" if key and sample.may_be_cut else None,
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
    )
