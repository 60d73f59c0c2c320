"""The ways to turn a page, each with its proof: a second page that goes on where the first ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import parse_qsl, urljoin, urlsplit

from headwater.net.paging_terms import Kind
from headwater.net.signs import Sign
from headwater.net.urls import origin
from headwater.sources.http.discovery import keys, parameters
from headwater.sources.http.discovery.fields import moment, plain
from headwater.sources.http.discovery.probe import Answer, Probe, Query
from headwater.sources.http.discovery.sample import Paging, next_token, turn
from headwater.support.values import MISSING, dig


@dataclass(frozen=True)
class Opening:
    """A first page, to be turned."""

    probe: Probe
    query: Query  # its page size, if that was asked for

    @property
    def page(self) -> Answer:
        return self.probe.ask(self.query)

    @property
    def size_param(self) -> str:
        return next(iter(self.query))

    @property
    def is_all(self) -> bool:
        """Whether no record past it was seen, counted or flagged."""
        page = self.page
        has_more = page.signs.of_more(read=len(page.records), nexts=())
        return page.prints == self.probe.first.prints and not has_more

    def goes_on_in(self, second: Answer) -> bool:
        """It must repeat no record, and skip none that is known to exist."""
        seen, fresh = self.page.prints, second.after(self.page)
        if not fresh or set(fresh) & set(seen):
            return False
        due = self.probe.first.prints[len(seen) :]
        return not (due and self.page.begins_like(self.probe.first.prints)) or fresh[0] == due[0]

    def turned(self, paging: Paging) -> Answer | None:
        return turn(self.probe, paging, self.query, [self.page])


def by_token(opening: Opening) -> Paging | None:
    """A link or a cursor that the page gives. It is tried whatever a flag beside it says."""
    first = opening.page
    for kind in (Kind.LINK, Kind.TOKEN, Kind.CURSOR):
        for sign in (it for it in first.signs.all if it.kind is kind):
            for paging in (_links if kind is Kind.LINK else _cursors)(opening, sign):
                if not (second := opening.turned(paging)):
                    continue
                # A short list may link to an empty page. For a cursor, that may be a wrong name.
                ends = kind is Kind.LINK and opening.is_all and second.good and not second.records
                if ends or opening.goes_on_in(second):
                    return paging | _flag(first, second)
    return None


def by_number_in_link(opening: Opening, link: Paging) -> Paging | None:
    """The offset or page number that a link merely spells out, if the reply counts the list too.

    A delete during a run makes such links skip a record. By number, a run notices and mends that.
    """
    probe, first, second = opening.probe, opening.page, opening.turned(link)
    news = _new_in_link(opening, link).items()
    places = [pair for pair in news if not parameters.A_SIZE.fullmatch(plain(pair[0]))]
    if not second or len(places) != 1:
        return None
    ((name, value),), total = places, _total(probe, first, second)
    if not (parameters.A_POSITION.fullmatch(plain(name)) and "totalField" in total):
        return None
    paging: Paging = {"type": "offset", "param": name}
    if "page" in name.lower() and "offset" not in name.lower():
        paging |= {"type": "page", "firstPage": int(value == "2")}
    same = opening.turned(paging)
    return paging | _flag(first, second) | total if same and same.prints == second.prints else None


def pasted_place(opening: Opening, link: Paging) -> str | None:
    """A parameter in the user's query by which links turn the page, and which hides records.

    A time is left to the user: it says where they want the list to start.
    """
    probe, second = opening.probe, opening.turned(link)
    for name, value in _new_in_link(opening, link).items():
        if not second or name not in probe.query or moment(probe.query[name]) is not None:
            continue
        without = probe.ask({name: []})
        hides_some = without.records and not without.begins_like(probe.first.prints)
        if hides_some and probe.ask({name: value}).begins_like(second.prints):
            return name
    return None


def _new_in_link(opening: Opening, paging: Paging) -> dict[str, str]:
    """The parameters in which the link to the second page differs from the first's request."""
    if paging["type"] != "link":
        return {}
    asked = parse_qsl(urlsplit(opening.page.reply.url).query)
    linked = parse_qsl(str(next_token(opening.page, paging)).partition("?")[2])
    return dict(pair for pair in linked if pair not in asked)


def by_position(opening: Opening) -> Paging | None:
    """An offset or a page number. Which of the two a parameter is, its replies say."""
    probe, first = opening.probe, opening.page
    # Where the list is no longer than the page, the proof is that the next one is empty.
    fits = opening.is_all and not first.signs.of_more()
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
    field = keys.own_id(page.records, probe.address.name)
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
