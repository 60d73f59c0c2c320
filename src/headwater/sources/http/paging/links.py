"""Next links that are only a page number or an offset."""

from urllib.parse import parse_qsl, unquote_plus, urlsplit

from headwater.net.paging_terms import Kind, meaning, plain


def is_position(param: str, value: object = 1) -> bool:
    found = meaning(plain(param), value)
    return found is not None and found[0] in (Kind.PAGE, Kind.OFFSET)


def has_position(link: str) -> bool:
    return any(is_position(*pair) for pair in parse_qsl(urlsplit(link).query))


def with_lost_query(link: str, asked: str) -> str:
    """Some frameworks link to `?page=2` and no more. That is the second page of another list: one
    without the filters, the watermark or the page size of the first.

    A link with a token is left alone, since that may stand for the whole query.
    """
    theirs, ours = urlsplit(link), urlsplit(asked)
    if (theirs.netloc, theirs.path) != (ours.netloc, ours.path):
        return link
    kept, sent = _pairs(theirs.query), _pairs(ours.query)
    names = {name for name, _ in kept}
    positions = {name for name in names if is_position(name)}
    foreign = names - positions - {name for name, _ in sent}
    if not positions or any(meaning(plain(name), 1) != (Kind.SIZE, 1) for name in foreign):
        return link
    lost = [it for it in sent if it[0] not in names and not is_position(it[0])]
    return theirs._replace(query="&".join(pair for _, pair in kept + lost)).geturl()


def _pairs(query: str) -> list[tuple[str, str]]:
    """Each parameter's name, and the whole of it as it is spelled."""
    return [(unquote_plus(pair.partition("=")[0]), pair) for pair in query.split("&") if pair]
