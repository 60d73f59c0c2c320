"""Names and text in SQL. Statements take no parameters, so a `%` or a `?` means nothing."""

import hashlib


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def tagged(name: str, tag: str, most_bytes: int) -> str:
    """As much of `name` as fits and can be stored, then `tag`."""
    clean = name.replace("\0", "_").encode(errors="replace")
    return f"{clean[: most_bytes - len(tag) - 1].decode(errors='ignore')}_{tag}"


def ascii_lower(name: str) -> str:
    return name.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
