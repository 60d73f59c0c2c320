"""Finds the `pagination`, and reads the few pages that the later steps learn from.

A list that fits one page today may not tomorrow. So where the API takes a page size, paging is
proved on a tiny page, which also shows whether the second page skips a record.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from urllib.parse import parse_qsl, urljoin, urlsplit

from headwater.errors import BrokenReply
from headwater.net.paging_hints import (
    A_SIZE,
    PAGE_SIZES,
    SMALL_PAGE_SIZES,
    Sign,
    SignKind,
    as_yaml,
    envelope,
)
from headwater.net.urls import origin
from headwater.sources.http.discovery import keys, parameters
from headwater.sources.http.discovery.probe import OutOfRequests, Probe, ProbeResult, Query
from headwater.sources.http.discovery.sample import (
    Paging,
    Sample,
    has_flag,
    has_total,
    is_by_token,
    next_token,
    page_size,
    read,
    turn,
)
from headwater.sources.http.fields import plain, time_in
from headwater.support.values import MISSING, dig

# ---- The ways to turn a page. The proof of each is a second page that continues the first.


@dataclass(frozen=True)
class Opening:
    """A first page, from which ways to reach the second page are tried."""

    probe: Probe
    query: Query  # its page size, if that was asked for

    @property
    def page(self) -> ProbeResult:
        return self.probe.ask(self.query)

    @property
    def size_param(self) -> str:
        return next(iter(self.query))

    @property
    def is_all(self) -> bool:
        """Whether no record past it was seen, counted or flagged."""
        page = self.page
        has_more = page.signs.of_more(read=len(page.records), nexts=())
        return page.fingerprints == self.probe.first.fingerprints and not has_more

    def goes_on_in(self, second: ProbeResult) -> bool:
        """Whether `second` continues this page: it repeats no record, and skips no known one."""
        seen, fresh = self.page.fingerprints, second.after(self.page)
        if not fresh or set(fresh) & set(seen):
            return False
        due = self.probe.first.fingerprints[len(seen) :]
        return (
            not (due and self.page.begins_like(self.probe.first.fingerprints)) or fresh[0] == due[0]
        )

    def turned(self, paging: Paging) -> ProbeResult | None:
        return turn(self.probe, paging, self.query, [self.page])


def by_token(opening: Opening) -> Paging | None:
    """A link or a cursor that the page gives. It is tried whatever a flag beside it says."""
    first = opening.page
    for kind in (SignKind.LINK, SignKind.TOKEN, SignKind.CURSOR):
        for sign in (it for it in first.signs.all if it.kind is kind):
            for paging in (_links if kind is SignKind.LINK else _cursors)(opening, sign):
                if not (second := opening.turned(paging)):
                    continue
                # A short list may link to an empty page. For a cursor, that may be a wrong name.
                ends = (
                    kind is SignKind.LINK and opening.is_all and second.good and not second.records
                )
                if ends or opening.goes_on_in(second):
                    return paging | _flag(first, second)
    return None


def by_number_in_link(opening: Opening, link: Paging) -> Paging | None:
    """The offset or page number that a link merely spells out, if the reply counts the list too.

    A delete during a run makes such links skip a record. By number, a run notices and mends that.
    """
    probe, first, second = opening.probe, opening.page, opening.turned(link)
    news = _new_in_link(opening, link).items()
    places = [pair for pair in news if not A_SIZE.fullmatch(plain(pair[0]))]
    if not second or len(places) != 1:
        return None
    ((name, value),), total = places, _total(probe, first, second)
    if not (parameters.A_POSITION.fullmatch(plain(name)) and "totalField" in total):
        return None
    paging: Paging = {"type": "offset", "param": name}
    if "page" in name.lower() and "offset" not in name.lower():
        paging |= {"type": "page", "firstPage": int(value == "2")}
    same = opening.turned(paging)
    return (
        paging | _flag(first, second) | total
        if same and same.fingerprints == second.fingerprints
        else None
    )


def pasted_place(opening: Opening, link: Paging) -> str | None:
    """A parameter in the user's query by which links turn the page, and which hides records.

    A time is left to the user: it says where they want the list to start.
    """
    probe, second = opening.probe, opening.turned(link)
    for name, value in _new_in_link(opening, link).items():
        if not second or name not in probe.query or time_in(probe.query[name]):
            continue
        without = probe.ask({name: MISSING})
        hides_some = without.records and not without.begins_like(probe.first.fingerprints)
        if hides_some and probe.ask({name: value}).begins_like(second.fingerprints):
            return name
    return None


def _new_in_link(opening: Opening, paging: Paging) -> dict[str, str]:
    """The parameters in which the link to the second page differs from the first's request."""
    if paging["type"] != "link" or opening.probe.address.in_body:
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
    for (name,) in probe.with_effect(guesses, opening.query):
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
    if one.begins_like(first.fingerprints):
        return {"type": "page", "param": name, "firstPage": 1}
    if not probe.ask(opening.query | {name: 0}).begins_like(first.fingerprints):
        return None
    # After a page of one record, an offset of 1 and a page 1 are the same. Then the name decides.
    is_offset = one.begins_like(probe.first.fingerprints[1:]) if first.fingerprints[1:] else None
    if is_offset or (is_offset is None and re.search("(?i)offset|skip|start|from", name)):
        return {"type": "offset", "param": name}
    return {"type": "page", "param": name, "firstPage": 0}


def by_last_id(opening: Opening) -> Paging | None:
    """A cursor that is the last record's ID."""
    probe, page = opening.probe, opening.page
    field = keys.own_id(page.records, probe.address.name, probe.hints.key)
    place = f"{page.data_field or ''}.*".partition(".*")
    if not field or page.body is None or "columnsField" in probe.shape:
        return None
    path = f"{place[0]}.-1{place[2].removesuffix('.*')}.{field}".lstrip(".")
    if (last := dig(page.body, path)) is MISSING:
        return None
    for (name,) in probe.with_effect([{name: last} for name in parameters.AFTER_ID], opening.query):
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
    token = Sign(SignKind.TOKEN, sign.place, sign.value, sign.in_header)
    names = parameters.for_cursor(opening.probe, sign, opening.page.signs.pagination(token))
    guesses = [{name: sign.value} for name in names]
    for group in (guesses[:1], guesses[1:]):
        for (name,) in opening.probe.with_effect(group, opening.query):
            yield {"type": "cursor", "param": name} | sign.setting("next")


def _flag(first: ProbeResult, second: ProbeResult) -> Paging:
    """The setting for a has-more flag that both pages have, and that was right on the first."""
    flag = first.signs.first(SignKind.MORE, SignKind.DONE)
    if not flag or flag.in_header or not first.signs.has_more or second.signs.has_more is None:
        return {}
    return flag.setting("hasMore" if flag.kind is SignKind.MORE else "done")


def _total(probe: Probe, first: ProbeResult, second: ProbeResult) -> Paging:
    """The setting for a total, if it counts the whole list.

    `count` is often just the page's size.
    """
    least = len({*probe.first.fingerprints, *first.fingerprints, *second.fingerprints})
    for sign in first.signs.all:
        is_enough = sign.kind is SignKind.TOTAL and sign.value >= max(least, len(first.records) + 1)
        if is_enough and sign in second.signs.all:
            return sign.setting("total")
    return {}


# ---- A list with no proved paging: is its one reply all of it, and will it stay so?
#
# | The reply                                         | Verdict                                    |
# | Links to a page that does not go on from it       | Refused                                    |
# | Says that there is more                           | A doubt. Runs fail until paging is set     |
# | Says nothing, though a larger page has more       | Refused                                    |
# | Will say when there is more                       | Safe. Runs fail once it does               |
# | Says nothing, and takes or looks like a page size | `may_be_cut`, which only a person can tell |
# | Says nothing                                      | A doubt                                    |
#
# No `pagination` is written, so that each run looks for signs of more. But if the user has vouched
# for a reply that looks full, `type: none` keeps the runs from doubting it.


BY_HAND = "write `pagination` by hand, from the API's documentation."
SORT = "add the API's parameter for sorting by ID, or oldest first, to the URL."


def judge(probe: Probe, tiny: Opening | None, *, one_page: bool) -> Sample:
    """`tiny` is a smaller page, if the API takes a size. `one_page` is as in `discover`."""
    first, count = probe.first, len(probe.first.records)
    gives = f"{first.reply.request} gives {count:,} record{'s' * (count != 1)}"
    if sign := first.signs.of_more(read=count, pages=1):
        if sign.kind is SignKind.LINK:
            raise BrokenReply(
                f"{gives}, and links to a page that does not continue from those records, so a "
                f"run would miss some. If the list has no stable order, {SORT} Otherwise, "
                f"{BY_HAND}"
            )
        probe.doubts.append(
            f"There are more pages, since {sign}, but no request that was tried gave the second "
            "page. A run will fail rather than load only a part of the list. Set `pagination` "
            f"from the API's documentation, perhaps to {as_yaml(first.signs.pagination(sign))}."
        )
        return Sample({}, [first], whole=False)
    if tiny and len(larger(tiny).records) > count:
        raise BrokenReply(
            f"{gives}, and has more. No way to ask for a second page was found, so a run would "
            "load only a part. If the API has this list in another format, such as JSON, try that "
            f"format. Otherwise, {BY_HAND}"
        )
    is_usual_size = count in (*SMALL_PAGE_SIZES, *PAGE_SIZES) or count % 50 == 0
    is_usual_size |= str(count) in map(str, probe.query.values())
    if _would_show_more(first, tiny, trust_total=not is_usual_size):
        probe.findings.append("Paging: none yet. A run will say so if the list outgrows one page.")
    elif one_page:
        probe.findings.append("Paging: none, as documented.")
        return Sample({}, [first], whole=True, may_be_capped=bool(tiny or is_usual_size))
    elif tiny or is_usual_size:
        why = (
            f"and takes a page size in `{tiny.size_param}`"
            if tiny
            else "which is a usual page size"
        )
        doubt = (
            f"{gives}, {why}. No way to ask for a second page was found, and nothing would "
            f"tell a run that records are missing. If the API has pages, {BY_HAND}"
        )
        return Sample({}, [first], whole=False, may_be_cut=doubt, may_be_capped=True)
    else:
        probe.doubts.append(
            f"The reply has {count:,} record{'s' * (count != 1)}, and no way to ask for more was "
            f"found. If the API has pages, {BY_HAND}"
        )
    return Sample({}, [first], whole=True)


def larger(tiny: Opening) -> ProbeResult:
    """A page with room for one record more than the first had."""
    return tiny.probe.ask({tiny.size_param: len(tiny.probe.first.records) + 1})


def _would_show_more(first: ProbeResult, tiny: Opening | None, *, trust_total: bool) -> bool:
    """Whether a reply that is only a part of the list would show it."""
    if tiny:
        return bool(tiny.page.signs.of_more(read=len(tiny.page.records), pages=1))
    if first.signs.first(SignKind.MORE, SignKind.DONE, SignKind.PAGES):
        return True
    if any(plain(name).startswith("next") and not it for name, it in envelope(first.body)):
        return True
    total = first.signs.first(SignKind.TOTAL)  # `count` is as often the size of the page
    return trust_total and total is not None and "total" in total.place.lower()


# ---- Finding the `pagination`


_TINY, _SIZES = 3, (100, 250, 500, 1000)  # of pages
_FAR = 1_000_000  # a position past the end of most lists


def find_paging(probe: Probe, *, one_page: bool) -> Sample:
    tiny = sample = None
    with suppress(OutOfRequests):
        tiny = _tiny_page(probe)
        sample = _paging_from_reply(probe, tiny)
    if not sample:
        with suppress(OutOfRequests):
            sample = _paging_by_guessing(probe, tiny)
        # Records that arrive meanwhile can hide a parameter, or make an offset look like a page.
        if probe.has_moved():
            raise BrokenReply(
                f"The list at {probe.url} changed while it was being read, so its paging could "
                "not be proved. Try again. If the list is always changing, or has no stable "
                f"order, {SORT}"
            )
    if not sample:
        return judge(probe, tiny, one_page=one_page)
    if probe.address.in_body and sample.paging.keys() & {"param", "limitParam"}:
        sample = replace(sample, paging=sample.paging | {"in": "body"})
    probe.findings.append(f"Paging: {as_yaml(sample.paging).replace('True', 'true')}.")
    total = probe.first.signs.first(SignKind.TOTAL)
    return replace(sample, may_be_capped=bool(total and total.value and total.value % 1000 == 0))


def _tiny_page(probe: Probe) -> Opening | None:
    size = min(_TINY, len(probe.first.records) - 1) or 2
    for guess in probe.with_effect([{name: size} for name in parameters.for_size(probe)], {}):
        answer = probe.ask(guess)
        if len(answer.records) == size and answer.begins_like(probe.first.fingerprints):
            tiny = Opening(probe, guess)
            if not probe.first.signs.of_more(read=len(probe.first.records), pages=1):
                larger(tiny)  # now, while there are requests left
            return tiny
    return None


def _paging_from_reply(probe: Probe, tiny: Opening | None) -> Sample | None:
    """Finds paging by a link or a cursor that the API's reply gives."""
    for opening in filter(None, [Opening(probe, {}), tiny]):
        if paging := by_token(opening):
            break
    else:
        return None
    if tiny and not tiny.turned(paging):  # it ends the list, as OData's $top does
        if tiny.size_param in probe.query:
            raise _picks_a_part(tiny.size_param)
        tiny = None
    if pasted := pasted_place(opening, paging):
        raise _picks_a_part(pasted)
    numbered = by_number_in_link(opening, paging)
    return (numbered and _completed(probe, numbered, tiny)) or _completed(probe, paging, tiny)


def _paging_by_guessing(probe: Probe, tiny: Opening | None) -> Sample | None:
    """Finds paging by guessing a parameter that the replies do not name."""
    for opening in filter(None, [tiny, Opening(probe, {})]):
        if paging := by_position(opening) or by_last_id(opening):
            return _completed(probe, paging, tiny if opening is tiny else None)
    return None


def _picks_a_part(name: str) -> BrokenReply:
    return BrokenReply(
        f"`{name}` in the URL selects only a part of the list, so runs would miss the rest. "
        "Remove that parameter."
    )


def _completed(probe: Probe, paging: Paging, tiny: Opening | None) -> Sample | None:
    """Completes `paging` with the best page size that works, and with how the list ends."""
    for size in _sizes(probe, paging, tiny.size_param) if tiny else [None]:
        limit = {"limitParam": tiny.size_param, "limit": size} if tiny and size else {}
        sample = read(probe, paging | limit, {})
        if _is_sound(probe, sample):
            _refuse_overlap(probe, sample)
            return replace(sample, paging=sample.paging | _ending(probe, sample))
    return None


def _sizes(probe: Probe, paging: Paging, param: str) -> list[int | None]:
    """The page sizes to try, the best first. None is the API's default."""
    usual = len(probe.first.records)
    wanted = max(size for size in _SIZES if size <= max(usual, _SIZES[0]))
    given = len(probe.ask({param: wanted}).records)
    if paging["type"] == "page" and given < wanted:
        # A server that gives fewer than was asked for may still skip by what was asked for.
        given -= given % 5
        return [given, None, usual] if given > usual else [None, usual]
    return [wanted, None, usual] if given >= min(usual, wanted) else [None, usual]


def _is_sound(probe: Probe, sample: Sample) -> bool:
    """Whether the settings as they will be written read on, and miss nothing that was seen."""
    paging, (first, *later) = sample.paging, sample.pages
    if not first.records or (
        later and later[0].records and {*later[0].fingerprints} <= {*first.fingerprints}
    ):
        return False
    ends_unexplained = not (later or is_by_token(paging) or has_total(paging) or has_flag(paging))
    if ends_unexplained and probe.ask({paging["param"]: _FAR}).fingerprints != first.fingerprints:
        return False  # the parameter works only beside a page size
    due = (
        probe.first.fingerprints
        if sample.whole
        else probe.first.fingerprints[: len(sample.by_fingerprint)]
    )
    return set(due) <= sample.by_fingerprint.keys()


def _refuse_overlap(probe: Probe, sample: Sample) -> None:
    """Refuses pages that overlap. If a sort has ties, each repeated record hides a missing one."""
    if not keys.own_id(sample.pages[0].records, probe.address.name, probe.hints.key):
        return  # equal records need not be the same
    seen = set(sample.pages[0].fingerprints)
    for before, page in pairwise(sample.pages):
        if seen.intersection(page.after(before)):
            raise BrokenReply(
                f"The pages of {probe.url} repeat records, so they may leave out others. If the "
                "list changed while it was being read, try again. If the list has no stable "
                f"order, {SORT}"
            )
        seen.update(page.fingerprints)


def _ending(probe: Probe, sample: Sample) -> Paging:
    """What the API does past its last page, where nothing else says that the list has ended."""
    paging, last = sample.paging, sample.pages[-1]
    probe.leniency |= last.empty_by
    if is_by_token(paging):
        links_on = not last.records and last.signs.of_more()
        return {"endOn": "nothingNew"} if links_on and last.signs.has_more is None else {}
    if has_total(paging) or has_flag(paging):
        return {}
    far = probe.ask(page_size(paging) | {paging["param"]: _FAR})
    probe.leniency |= far.empty_by
    if far.reply.status in (404, 416):
        return {"endOn": far.reply.status}
    if last.reply.status in (400, 422):
        probe.doubts.append(
            f"After {len(sample.records):,} records the API answers {last.reply.status}, so a run "
            "will fail there. If that status means the end of the list, rather than a limit on "
            f"paging, add `endOn: {last.reply.status}` to `pagination`."
        )
    further = page_size(paging) | {paging["param"]: 2 * _FAR}
    return (
        {"endOn": "nothingNew"}
        if far.records and far.fingerprints == probe.ask(further).fingerprints
        else {}
    )
