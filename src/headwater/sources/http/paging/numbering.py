"""Refuses offsets and page numbers that mean something else to the API than the config says.

A total would show that records are missing. With none, the list would just seem to be short.
"""

from headwater.errors import BrokenReply
from headwater.sources.http.paging.positions import Positions
from headwater.sources.http.paging.repeats import keys_of


def refuse_page_zero(positions: Positions) -> None:
    """For a whole list that has come back empty."""
    if positions.by_offset or positions.start != 0:
        return
    if (second := positions.probe(1)) and second.records and not positions.fetch(0).records:
        param = positions.paging.param
        raise BrokenReply(
            f"{second.reply.request} has records at {param}=1, and none at {param}=0. The list "
            "would be taken for empty. Set `firstPage: 1` in `pagination`."
        )


def refuse_offset_in_pages(positions: Positions) -> None:
    """For a list whose pages do not join, however often it is read."""
    if not (positions.by_offset and positions.key and (second := positions.probe(1))):
        return
    at_0, at_1 = (keys_of(it.records, positions.key) for it in (positions.fetch(0), second))
    if len(at_0) > 1 and at_1 and at_0.isdisjoint(at_1):
        param = positions.paging.param
        raise BrokenReply(
            f"{second.reply.request} has other records at {param}=1 than at {param}=0, so that "
            "counts pages, and most would be missed. Set `type: page` and `firstPage: 0` in "
            "`pagination`."
        )
