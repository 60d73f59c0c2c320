"""Mends a next link that has lost the request's query.

Some frameworks link to `?page=2` and no more. That is the second page of another list: one without
the filters, the watermark or the page size of the first.
"""

from urllib.parse import unquote_plus, urlsplit

from headwater.net.paging_terms import Kind, meaning, plain


def with_lost_query(link: str, asked: str) -> str:
    """A link with a token is left alone, since that may stand for the whole query."""
    theirs, ours = urlsplit(link), urlsplit(asked)
    if (theirs.netloc, theirs.path) != (ours.netloc, ours.path):
        return link
    kept, sent = _pairs(theirs.query), _pairs(ours.query)
    names = {name for name, _ in kept}
    positions = {name for name in names if _kind(name) in (Kind.PAGE, Kind.OFFSET)}
    foreign = names - positions - {name for name, _ in sent}
    if not positions or any(_kind(name) is not Kind.SIZE for name in foreign):
        return link
    lost = [
        it for it in sent if it[0] not in names and _kind(it[0]) not in (Kind.PAGE, Kind.OFFSET)
    ]
    return theirs._replace(query="&".join(pair for _, pair in kept + lost)).geturl()


def _pairs(query: str) -> list[tuple[str, str]]:
    """Each parameter's name, and the whole of it as it is spelled."""
    return [(unquote_plus(pair.partition("=")[0]), pair) for pair in query.split("&") if pair]


def _kind(name: str) -> Kind | None:
    found = meaning(plain(name), 1)
    return found[0] if found else None
