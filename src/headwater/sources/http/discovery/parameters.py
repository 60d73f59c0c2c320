"""The names that paging parameters may have. Those that the API itself shows come first."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import parse_qsl

from headwater.net.paging_hints import A_SIZE, SIZE_PARAMS, Sign, envelope
from headwater.sources.http.discovery import address
from headwater.sources.http.discovery.probe import Probe
from headwater.sources.http.fields import plain

AFTER_ID = ("starting_after", "after", "after_id", "since_id")
_SIZES_TOO = ("maxResults", "max_results", "page[size]", "$limit", "count")
_POSITIONS = ("offset", "page", "skip", "start", "_page", "_start", "startAt", "page[number]")
_POSITIONS_TOO = ("pageNumber", "page_number", "page[offset]", "$offset", "p")
_CURSORS = ("cursor", "after", "page_token", "pageToken", "next", "page", "start_cursor")
_CURSORS_TOO = ("starting_after", "continuation", "marker", "offset", "_next")

A_POSITION = re.compile(rf"{address.A_POSITION.pattern}|from")


def is_odata(probe: Probe) -> bool:
    reply, body = probe.first.reply, probe.first.body
    fields = list(body) if isinstance(body, dict) else []
    return any(
        re.search("odata|dataserviceversion", it.lower()) for it in [*reply.headers, *fields]
    )


def for_size(probe: Probe) -> list[str]:
    usual = [*SIZE_PARAMS, *_SIZES_TOO]
    return ["$top"] if is_odata(probe) else _ranked(probe, A_SIZE, usual)


def for_position(probe: Probe) -> list[str]:
    usual = [*_POSITIONS, *_POSITIONS_TOO]
    return ["$skip"] if is_odata(probe) else _ranked(probe, A_POSITION, usual)


def for_cursor(probe: Probe, sign: Sign, guessed: dict[str, Any]) -> list[str]:
    own = sign.place.rpartition(".")[2]
    shown = [name for name, value in _in_links(probe) if value == str(sign.value)]
    named = (*probe.address.place, *probe.hints.parameters)
    shown += [it for it in named if address.picks_a_page(address.last_name(it), "")]
    return list(dict.fromkeys([*shown, guessed["param"], own, *_CURSORS, *_CURSORS_TOO]))


def _ranked(probe: Probe, pattern: re.Pattern[str], usual: Sequence[str]) -> list[str]:
    numbers = [name for name, value in envelope(probe.first.body) if type(value) is int]
    given = [*probe.query, *probe.address.place, *probe.hints.parameters]
    shown = [it for it in [*given, *dict(_in_links(probe)), *numbers] if _is_named(it, pattern)]
    # Some APIs prefix paging parameters with $ or _, to tell them from filters, but omit the prefix
    # in replies.
    prefixed = [prefix + it for it in shown if it[0].isalpha() for prefix in "$_"]
    return list(dict.fromkeys([*shown, *prefixed, *usual]))


def is_for_size(name: str) -> bool:
    return _is_named(name, A_SIZE)


def is_for_paging(name: str) -> bool:
    is_number = is_for_size(name) or _is_named(name, A_POSITION)
    return is_number or address.picks_a_page(name, "") or name in (*AFTER_ID, *_CURSORS_TOO)


def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    """`first` is a size in GraphQL, and an offset elsewhere."""
    names = plain(name), plain(address.last_name(name))
    return "first" in names or any(map(pattern.fullmatch, names))


def _in_links(probe: Probe) -> Iterator[tuple[str, str]]:
    texts = [it for _, it in envelope(probe.first.body) if isinstance(it, str)]
    for link in [*re.findall("<(.*?)>", probe.first.reply.headers.get("Link", "")), *texts]:
        yield from parse_qsl(link.partition("?")[2])
