"""The ways to turn a page, each with its proof: a second page that goes on where the first ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

from headwater.net.paging_terms import Kind
from headwater.net.signs import Sign, next_in_link_header, next_in_rel_list
from headwater.net.urls import origin
from headwater.sources.http.discovery import fields, parameters
from headwater.sources.http.discovery.probe import Answer, Probe, Query
from headwater.support.values import MISSING, dig

Paging = dict[str, Any]
"""`pagination`, as in a config."""


@dataclass(frozen=True)
class Opening:
    """A first page, to be turned."""

    probe: Probe
    query: Query  # its page size, if that was asked for

    @property
    def page(self) -> Answer:
        return self.probe.ask(self.query)

    def goes_on_in(self, second: Answer) -> bool:
        """It may repeat one record, as some cursors do. It may skip none that is known to exist."""
        seen = self.page.prints
        fresh = second.prints[1:] if second.prints[:1] == seen[-1:] else second.prints
        if not fresh or set(fresh) & set(seen):
            return False
        due = self.probe.first.prints[len(seen) :]
        return not (due and self.page.begins_like(self.probe.first.prints)) or fresh[0] == due[0]

    def turned(self, paging: Paging) -> Answer | None:
        return turn(self.probe, paging, self.query, [self.page])


def turn(probe: Probe, paging: Paging, query: Query, pages: list[Answer]) -> Answer | None:
    """The page after `pages`, asked for as a run would. None if they say that there is none."""
    if not pages:
        start = {"offset": 0, "page": paging.get("firstPage")}.get(paging.get("type", ""))
        return probe.ask(query if start is None else query | {paging["param"]: start})
    last, read = pages[-1], sum(len(page.records) for page in pages)
    has_flag = "hasMoreField" in paging or "doneField" in paging
    if not paging or (has_flag and last.signs.has_more is False):
        return None
    if paging["type"] in ("offset", "page"):
        place = read if paging["type"] == "offset" else paging["firstPage"] + len(pages)
        return probe.ask(query | {paging["param"]: place}) if last.records else None
    if (token := _token(last, paging)) in (MISSING, None, "", False, "null"):
        return None
    if paging["type"] == "cursor":
        return probe.ask(query | {paging["param"]: token})
    url = urlsplit(urljoin(last.reply.url, str(token)))
    if paging.get("keepOrigin"):
        own = urlsplit(probe.client.endpoint.url)
        url = url._replace(scheme=own.scheme, netloc=own.netloc)
    return probe.ask(url=url.geturl())


def by_token(opening: Opening) -> Paging | None:
    """A link or a cursor that the page gives. It is tried whatever a flag beside it says."""
    signs = opening.page.signs
    for kind in (Kind.LINK, Kind.TOKEN, Kind.CURSOR):
        for sign in (it for it in signs.all if it.kind is kind):
            for paging in (_links if kind is Kind.LINK else _cursors)(opening, sign):
                if (second := opening.turned(paging)) and opening.goes_on_in(second):
                    return paging | _flag(opening.page, second)
    return None


def by_position(opening: Opening) -> Paging | None:
    """An offset or a page number. Which of the two a parameter is, its replies say."""
    probe, first = opening.probe, opening.page
    # Where the list is no longer than the page, the proof is that the next one is empty.
    fits = first.prints == probe.first.prints and not first.signs.of_more(read=len(first.records))
    guesses = [{name: 2} for name in parameters.for_position(probe)]
    for (name,) in probe.heeded(guesses, opening.query):
        if not (paging := _counting(opening, name)):
            continue
        second = opening.turned(paging)
        if second and (opening.goes_on_in(second) or (fits and not second.records)):
            return paging | _flag(first, second) | _total(probe, first, second)
    return None


def _counting(opening: Opening, name: str) -> Paging | None:
    """What this parameter counts, and from where."""
    probe, first = opening.probe, opening.page
    one = probe.ask(opening.query | {name: 1})
    if one.begins_like(first.prints):
        return {"type": "page", "param": name, "firstPage": 1}
    if not probe.ask(opening.query | {name: 0}).begins_like(first.prints):
        return None
    # After a page of one record, an offset of 1 and a page 1 are the same. Then the name decides.
    is_offset = one.begins_like(probe.first.prints[1:]) if first.prints[1:] else None
    if is_offset or (is_offset is None and re.search("(?i)offset|skip|start|from", name)):
        return {"type": "offset", "param": name}
    return {"type": "page", "param": name, "firstPage": 0}


def by_last_id(opening: Opening) -> Paging | None:
    """A cursor that is the last record's ID."""
    probe, page = opening.probe, opening.page
    field = fields.own_id(page.records, probe.address.name)
    place = f"{page.data_field or ''}.*".partition(".*")
    if not field or page.body is None or "columnsField" in probe.shape:
        return None
    path = f"{place[0]}.-1{place[2].removesuffix('.*')}.{field}".lstrip(".")
    if (last := dig(page.body, path)) is MISSING:
        return None
    for (name,) in probe.heeded([{name: last} for name in parameters.AFTER_ID], opening.query):
        paging = {"type": "cursor", "param": name, "nextField": path}
        if (second := opening.turned(paging)) and opening.goes_on_in(second):
            return paging | _flag(page, second)
    return None


def _token(page: Answer, paging: Paging) -> Any:
    if "nextField" in paging:
        value = dig(page.body, paging["nextField"])
        return next_in_rel_list(value) if isinstance(value, list) else value
    text = page.reply.headers.get(paging.get("nextHeader", "Link"), "").strip()
    return next_in_link_header(text) if text.startswith("<") else text


def _links(opening: Opening, sign: Sign) -> Iterator[Paging]:
    paging = opening.page.signs.pagination(sign)
    try:
        target = origin(urljoin(opening.page.reply.url, sign.value))
    except ValueError:
        return
    if target != origin(opening.probe.client.endpoint.url):
        yield paging | {"keepOrigin": True}  # first, since only there do credentials go
    yield paging


def _cursors(opening: Opening, sign: Sign) -> Iterator[Paging]:
    if isinstance(sign.value, dict):
        return
    if "?" in str(sign.value):  # a relative link, such as Orders?$skiptoken=20
        yield {"type": "link"} | sign.setting("next")
    token = Sign(Kind.TOKEN, sign.place, sign.value, sign.in_header)
    names = parameters.for_cursor(opening.probe, sign, opening.page.signs.pagination(token))
    guesses = [{name: sign.value} for name in names]
    for group in (guesses[:1], guesses[1:]):
        for (name,) in opening.probe.heeded(group, opening.query):
            yield {"type": "cursor", "param": name} | sign.setting("next")


def _flag(first: Answer, second: Answer) -> Paging:
    """Only one that both pages have, and that was right about the first."""
    flag = first.signs.first(Kind.MORE, Kind.DONE)
    if not flag or flag.in_header or not first.signs.has_more or second.signs.has_more is None:
        return {}
    return flag.setting("hasMore" if flag.kind is Kind.MORE else "done")


def _total(probe: Probe, first: Answer, second: Answer) -> Paging:
    """Only one that counts the list: `count` is as often the size of the page."""
    least = len({*probe.first.prints, *first.prints, *second.prints})
    for sign in first.signs.all:
        is_enough = sign.kind is Kind.TOTAL and sign.value >= max(least, len(first.records) + 1)
        if is_enough and sign in second.signs.all:
            return sign.setting("total")
    return {}
