"""Finds the `pagination`, and reads the few pages that the later steps learn from.

A list that fits one page today may not tomorrow. So where the API takes a page size, paging is
proved on a tiny page, which also shows whether the second page skips a record.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from headwater.errors import BrokenReply
from headwater.net.signs import as_yaml
from headwater.sources.http.discovery import keys, parameters, turns, unpaged
from headwater.sources.http.discovery.probe import OutOfRequests, Probe
from headwater.sources.http.discovery.sample import (
    Paging,
    Sample,
    has_flag,
    has_total,
    is_by_token,
    page_size,
    read,
)
from headwater.sources.http.discovery.turns import Opening

_TINY, _SIZES = 3, (100, 250, 500, 1000)  # of pages
_FAR = 1_000_000  # a position past the end of most lists


def find_paging(probe: Probe, *, one_page: bool) -> Sample:
    tiny = sample = None
    with suppress(OutOfRequests):
        tiny = _tiny(probe)
        sample = _told(probe, tiny)
    if not sample:
        with suppress(OutOfRequests):
            sample = _guessed(probe, tiny)
        # Records that arrive meanwhile can hide a parameter, or make an offset look like a page.
        if probe.has_moved():
            raise BrokenReply(
                f"The list at {probe.url} changed while it was being asked, so its paging could "
                "not be proved. Try again. If it is always busy, or has no stable order, "
                f"{unpaged.SORT}"
            )
    if not sample:
        return unpaged.judge(probe, tiny, one_page=one_page)
    probe.findings.append(f"Paging: {as_yaml(sample.paging).replace('True', 'true')}.")
    return sample


def _tiny(probe: Probe) -> Opening | None:
    size = min(_TINY, len(probe.first.records) - 1) or 2
    for guess in probe.heeded([{name: size} for name in parameters.for_size(probe)], {}):
        answer = probe.ask(guess)
        if len(answer.records) == size and answer.begins_like(probe.first.prints):
            tiny = Opening(probe, guess)
            if not probe.first.signs.of_more(read=len(probe.first.records), pages=1):
                unpaged.larger(tiny)  # now, while there are requests left
            return tiny
    return None


def _told(probe: Probe, tiny: Opening | None) -> Sample | None:
    """By a link or a cursor that the API gives."""
    for opening in filter(None, [Opening(probe, {}), tiny]):
        if paging := turns.by_token(opening):
            break
    else:
        return None
    if tiny and not tiny.turned(paging):  # it ends the list, as OData's $top does
        if tiny.size_param in probe.query:
            raise _picks_a_part(tiny.size_param)
        tiny = None
    if pasted := turns.pasted_place(opening, paging):
        raise _picks_a_part(pasted)
    numbered = turns.by_number_in_link(opening, paging)
    return (numbered and _settled(probe, numbered, tiny)) or _settled(probe, paging, tiny)


def _guessed(probe: Probe, tiny: Opening | None) -> Sample | None:
    """By a parameter that the API's replies do not spell out."""
    for opening in filter(None, [tiny, Opening(probe, {})]):
        if paging := turns.by_position(opening) or turns.by_last_id(opening):
            return _settled(probe, paging, tiny if opening is tiny else None)
    return None


def _picks_a_part(name: str) -> BrokenReply:
    return BrokenReply(
        f"`{name}` in the URL picks a part of the list, so runs would miss the rest. Take it out."
    )


def _settled(probe: Probe, paging: Paging, tiny: Opening | None) -> Sample | None:
    """With the best page size that is sound, and with how the list ends."""
    for size in _sizes(probe, paging, tiny.size_param) if tiny else [None]:
        limit = {"limitParam": tiny.size_param, "limit": size} if tiny and size else {}
        sample = read(probe, paging | limit, {})
        if _is_sound(probe, sample):
            _refuse_overlap(probe, sample)
            return replace(sample, paging=sample.paging | _ending(probe, sample))
    return None


def _sizes(probe: Probe, paging: Paging, param: str) -> list[int | None]:
    """Those that are worth a try, the best first. None is the API's own."""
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
    if not first.records or (later and later[0].records and {*later[0].prints} <= {*first.prints}):
        return False
    ends_unexplained = not (later or is_by_token(paging) or has_total(paging) or has_flag(paging))
    if ends_unexplained and probe.ask({paging["param"]: _FAR}).prints != first.prints:
        return False  # the parameter works only beside a page size
    due = probe.first.prints if sample.whole else probe.first.prints[: len(sample.by_print)]
    return set(due) <= sample.by_print.keys()


def _refuse_overlap(probe: Probe, sample: Sample) -> None:
    """Where a sort has ties, each record that comes twice stands in for one that never comes."""
    if not keys.own_id(sample.pages[0].records, probe.address.name):
        return  # equal records need not be the same
    seen = set(sample.pages[0].prints)
    for before, page in pairwise(sample.pages):
        if seen.intersection(page.after(before)):
            raise BrokenReply(
                f"The pages of {probe.url} repeat records, so they may leave out others. If it "
                "changed while it was being asked, try again. If it has no stable order, "
                f"{unpaged.SORT}"
            )
        seen.update(page.prints)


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
            f"will fail there. If that is the end of the list and no limit on paging, add "
            f"`endOn: {last.reply.status}` to `pagination`."
        )
    further = page_size(paging) | {paging["param"]: 2 * _FAR}
    return (
        {"endOn": "nothingNew"} if far.records and far.prints == probe.ask(further).prints else {}
    )
