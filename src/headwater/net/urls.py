"""Building and comparing URLs."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote_plus, urlencode, urlsplit

from urllib3.util import parse_url


def origin(url: str) -> tuple[str | None, str | None, int]:
    """Read by the parser that makes the connection, so that the two cannot disagree."""
    parts = parse_url(url)
    return parts.scheme, parts.host, parts.port or (443 if parts.scheme == "https" else 80)


def append_path(base: str, path: str) -> str:
    """`path` under `base`, with the queries of both."""
    url = urlsplit(base)
    tail, _, query = path.partition("?")
    joined = f"{url.path.rstrip('/')}/{tail.lstrip('/')}" if tail else url.path
    return url._replace(path=joined, query="&".join(filter(None, [url.query, query]))).geturl()


def query_pairs(query: str) -> list[tuple[str, str]]:
    """Each parameter's name, and the whole of it as it is spelled."""
    return [(unquote_plus(pair.partition("=")[0]), pair) for pair in query.split("&") if pair]


def with_query(url: str, query: Mapping[str, Any]) -> str:
    """Sets these parameters, and leaves the others spelled as they are. A list repeats its name."""
    if not query:
        return url
    parts = urlsplit(url)
    kept = [pair for name, pair in query_pairs(parts.query) if name not in query]
    pairs = [
        (name, str(item).lower() if isinstance(item, bool) else str(item))
        for name, value in query.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    added = urlencode(pairs, quote_via=quote)  # strict servers refuse a + for a space
    return parts._replace(query="&".join(filter(None, [*kept, added]))).geturl()
