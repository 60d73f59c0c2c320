"""Next links and cursors that are only a page number or an offset."""

from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from headwater.net.paging_hints import Kind, meaning, plain
from headwater.net.urls import query_pairs
from headwater.sources.http.settings.paging import CursorPaging, LinkPaging

_FARTHEST = 10**9  # a `start` past this is a time


class _Position(NamedTuple):
    kind: Kind
    at: int


def counts_on(paging: CursorPaging | LinkPaging, token: Any, following: Any, records: int) -> bool:
    """Whether `following` is one page, or these `records`, further than `token`.

    The name is not enough: a `start` may be the last record's ID or time, and bring it again.
    """
    before = _positions_in(paging, token)
    for name, (kind, at) in _positions_in(paging, following).items():
        starts = [before[name].at] if name in before else [0, 1]
        if at - (1 if kind is Kind.PAGE else records) in starts:
            return True
    return False


def with_lost_query(link: str, asked: str) -> str:
    """Some frameworks link to `?page=2` and no more. That is the second page of another list: one
    without the filters, the watermark or the page size of the first.

    A link with a token is left alone, since that may stand for the whole query.
    """
    theirs, ours = urlsplit(link), urlsplit(asked)
    if (theirs.netloc, theirs.path) != (ours.netloc, ours.path):
        return link
    kept, sent = query_pairs(theirs.query), query_pairs(ours.query)
    names, positions = {name for name, _ in kept}, _positions(parse_qsl(theirs.query)).keys()
    foreign = names - positions - {name for name, _ in sent}
    if not positions or any(meaning(plain(name), 1) != (Kind.SIZE, 1) for name in foreign):
        return link
    replaced = names | _positions(parse_qsl(ours.query)).keys()
    lost = [(name, pair) for name, pair in sent if name not in replaced]
    return theirs._replace(query="&".join(pair for _, pair in kept + lost)).geturl()


def _positions_in(paging: CursorPaging | LinkPaging, token: Any) -> dict[str, _Position]:
    if isinstance(paging, CursorPaging):
        return _positions([(paging.param.rpartition(".")[2], token)])
    return _positions(parse_qsl(urlsplit(token or "").query))


def _positions(params: list[tuple[str, Any]]) -> dict[str, _Position]:
    meanings = ((name, meaning(plain(name), value)) for name, value in params)
    return {
        name: _Position(*found)
        for name, found in meanings
        if found and found[0] in (Kind.PAGE, Kind.OFFSET) and found[1] < _FARTHEST
    }
