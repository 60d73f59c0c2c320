"""Whether an address stays under an endpoint's URL, however a server or a proxy reads it."""

import re
import unicodedata
from urllib.parse import unquote, urlsplit

from headwater.net.urls import origin

_MOST_LAYERS = 8  # of percent-encoding, of which each proxy on the way may take off one


def climbs(path: str) -> bool:
    """Whether a part of it can be read as `.` or `..`."""
    for _ in range(_MOST_LAYERS):
        plain = unicodedata.normalize("NFKC", unquote(path))
        # Some servers take \ for /, drop what follows ; or NUL, or trim blanks.
        bare = re.sub(r"[;\0?#][^/\\]*|\s", "", plain)
        if any(part and not part.strip(".") for part in re.split(r"[/\\]", bare)):
            return True
        if plain == path:
            return False
        path = plain
    return True


def is_under(url: str, base: str) -> bool:
    try:
        path, root = urlsplit(url).path, urlsplit(base).path.rstrip("/")
        inside = origin(url) == origin(base) and f"{path}/".startswith(f"{root}/")
    except ValueError:
        return False
    return inside and not climbs(path.removeprefix(root))
