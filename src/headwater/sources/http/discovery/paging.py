"""Finds the `pagination`, and reads the few pages that the later steps learn from.

A list that fits one page today may not tomorrow. So where the API takes a page size, paging is
proved on a tiny page, which also shows whether the second page skips a record.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from headwater.errors import BrokenReply
from headwater.net.paging_terms import Kind
from headwater.net.signs import as_yaml
from headwater.sources.http.discovery import parameters
from headwater.sources.http.discovery.probe import Answer, OutOfRequests, Probe, Query
from headwater.sources.http.discovery.turns import (
    Opening,
    Paging,
    by_last_id,
    by_position,
    by_token,
    turn,
)

MOST_PAGES = 3  # in a row
_TINY, _SIZES = 3, (100, 250, 500, 1000)  # of pages
_FAR = 1_000_000  # a position past the end of most lists


@dataclass(frozen=True)
class Sample:
    """The start of the list, as `paging` reads it."""

    paging: Paging
    pages: list[Answer]
    whole: bool  # its end was reached
    may_be_cut: bool = False  # the API may hold records that no known request gives

    @property
    def by_print(self) -> dict[bytes, Any]:
        pairs = (zip(page.prints, page.records, strict=True) for page in self.pages)
        return {mine: record for page in pairs for mine, record in page}

    @property
    def records(self) -> list[Any]:
        return list(self.by_print.values())


def read(probe: Probe, paging: Paging, query: Query) -> Sample:
    query = query | ({paging["limitParam"]: paging["limit"]} if "limit" in paging else {})
    pages: list[Answer] = []
    while len(pages) < MOST_PAGES:
        page = turn(probe, paging, query, pages)
        if page is None or (pages and page.prints == pages[-1].prints):
            return Sample(paging, pages, whole=True)
        pages.append(page)
        total = page.signs.first(Kind.TOTAL) if {"totalField", "totalHeader"} & {*paging} else None
        if not page.records or (total and total.value == sum(len(it.records) for it in pages)):
            return Sample(paging, pages, whole=page.good or page.reply.status in (404, 416))
    return Sample(paging, pages, whole=False)


def find_paging(probe: Probe) -> Sample:
    is_cut, sample = False, None
    with suppress(OutOfRequests):
        is_cut = _is_cut_silently(probe)
        sample = _proved(probe)
    # Records that arrive meanwhile can hide a parameter, or make an offset look like a page number.
    is_by_token = sample and sample.paging["type"] in ("link", "cursor")
    if not is_by_token and probe.has_moved():
        raise BrokenReply(
            f"The list at {probe.first.reply.request.partition(' ')[2]} changed while it was being "
            "asked, so its paging could not be proved. Try again. If it is always busy, add the "
            "API's parameter for oldest first to the URL."
        )
    if sample:
        probe.findings.append(f"Paging: {as_yaml(sample.paging).replace('True', 'true')}.")
        return sample
    if is_cut:
        raise BrokenReply(
            f"{probe.first.reply.request} gives {len(probe.first.records):,} records, and has "
            "more. No way to ask for a second page was found, so a run would load only a part. "
            "If the API has this list in another format, such as JSON, try that. Or else write "
            "`pagination` by hand, from its documentation."
        )
    return _unpaged(probe)


def _proved(probe: Probe) -> Sample | None:
    usual = Opening(probe, {})
    paging, tiny = by_token(usual), _tiny(probe)
    if paging:
        # A size that ends the list, as OData's $top does, is no page size.
        tiny = tiny if tiny and tiny.turned(paging) else None
    for opening in filter(None, [tiny, usual]):
        if not paging:
            paging = by_token(opening) or by_position(opening) or by_last_id(opening)
            tiny = tiny if paging else None
    if not paging:
        return None
    for sized in _sized(probe, paging, next(iter(tiny.query)) if tiny else None):
        sample = read(probe, sized, {})
        if _is_sound(probe, sample):
            return Sample(sized | _ending(probe, sample), sample.pages, sample.whole)
    return None


def _tiny(probe: Probe) -> Opening | None:
    size = min(_TINY, len(probe.first.records) - 1) or 2
    for guess in probe.heeded([{name: size} for name in parameters.for_size(probe)], {}):
        answer = probe.ask(guess)
        if len(answer.records) == size and answer.begins_like(probe.first.prints):
            return Opening(probe, guess)
    return None


def _sized(probe: Probe, paging: Paging, param: str | None) -> list[Paging]:
    """With each page size that is worth a try, the best first."""
    if not param:
        return [paging]
    usual = len(probe.first.records)
    wanted = max(size for size in _SIZES if size <= max(usual, _SIZES[0]))
    given = len(probe.ask({param: wanted}).records)
    sizes: list[int | None] = (
        [wanted, None, usual] if given >= min(usual, wanted) else [None, usual]
    )
    if paging["type"] == "page" and given < wanted:
        # A server that gives fewer than was asked for may still skip by what was asked for.
        given -= given % 5
        sizes = [given, None, usual] if given > usual else [None, usual]
    return [paging | ({"limitParam": param, "limit": size} if size else {}) for size in sizes]


def _is_sound(probe: Probe, sample: Sample) -> bool:
    """Whether the settings as they will be written read on, and miss nothing that was seen."""
    first, *later = sample.pages
    if not first.records or (
        later and later[0].records and set(later[0].prints) <= {*first.prints}
    ):
        return False
    if sample.paging["type"] in ("offset", "page") and not later and sample.whole:
        has_end = {"totalField", "totalHeader", "hasMoreField", "doneField"} & {*sample.paging}
        if not has_end and probe.ask({sample.paging["param"]: _FAR}).prints != first.prints:
            return False  # the parameter works only beside a page size
    due = probe.first.prints if sample.whole else probe.first.prints[: len(sample.by_print)]
    return set(due) <= sample.by_print.keys()


def _ending(probe: Probe, sample: Sample) -> Paging:
    """What the API does past its last page, where nothing else says that the list has ended."""
    paging, pages = sample.paging, sample.pages
    if paging["type"] in ("link", "cursor"):
        links_on = not pages[-1].records and pages[-1].signs.of_more(nexts=(Kind.LINK, Kind.TOKEN))
        return {"endOn": "nothingNew"} if links_on and pages[-1].signs.has_more is None else {}
    if {"totalField", "totalHeader", "hasMoreField", "doneField"} & {*paging}:
        return {}
    size = {paging["limitParam"]: paging["limit"]} if "limit" in paging else {}
    far = probe.ask(size | {paging["param"]: _FAR})
    if far.reply.status in (404, 416):  # a 400 may be a limit on depth, with records behind it
        return {"endOn": far.reply.status}
    if far.records and far.prints == probe.ask(size | {paging["param"]: 2 * _FAR}).prints:
        return {"endOn": "nothingNew"}
    return {}


def _is_cut_silently(probe: Probe) -> bool:
    """Whether a larger page has more records, of which the first gave no sign."""
    count = len(probe.first.records)
    if probe.first.signs.of_more(read=count, pages=1) or not (tiny := _tiny(probe)):
        return False
    return len(probe.ask(dict.fromkeys(tiny.query, count + 1)).records) > count


def _unpaged(probe: Probe) -> Sample:
    """No `pagination` is written, not even `none`, so that each run looks for signs of more."""
    first, count = probe.first, len(probe.first.records)
    if sign := first.signs.of_more(read=count, pages=1):
        probe.doubts.append(
            f"There are more pages, since {sign}, but no request that was tried gave the second. "
            "A run will fail rather than load a part. Set `pagination` from the API's "
            f"documentation, perhaps to {as_yaml(first.signs.pagination(sign))}."
        )
        return Sample({}, [first], whole=False)
    if first.signs.first(Kind.TOTAL, Kind.MORE, Kind.DONE, Kind.PAGES):
        probe.findings.append("Paging: none yet. A run will say so if the list outgrows one page.")
        return Sample({}, [first], whole=True)
    is_round = count % 10 == 0 or count == 25 or str(count) in probe.query.values()
    doubt = (
        f"The reply has {count:,} record{'s' * (count != 1)}, and no way to ask for more was "
        "found. If the API has pages, set `pagination` from its documentation."
    )
    if is_round:
        doubt += (
            " That count looks like a page size, so records that leave the reply are not marked "
            "as deleted. If it is the whole list, remove any `deletions: ignore`."
        )
    probe.doubts.append(doubt)
    return Sample({}, [first], whole=not is_round, may_be_cut=is_round)
