"""What APIs call the parts of their paging, and so what a field means by its name and value.

Names are matched as `plain` spells them.
"""

import re
from enum import Enum, auto
from typing import Any


class Kind(Enum):
    LINK = auto()  # the next page's URL
    TOKEN = auto()  # the next page's cursor or number
    MORE = auto()  # a flag that is true while there is more
    DONE = auto()  # a flag that is true on the last page
    TOTAL = auto()  # how many records there are
    PAGES = auto()  # how many pages there are
    # These say nothing of further pages, but show how to ask for one.
    CURSOR = auto()
    OFFSET = auto()
    PAGE = auto()
    SIZE = auto()  # how many records a page may have


_RECORDS = "(count|results?|resultcount|records?|recordcount|items?|itemcount|entries|elements"
_RECORDS += "|(set)?size|rows|hits|docs|documents|objects|matches)"
_HANDLE = "(page|cursor|token|url|uri|link|href|offset|marker|key|start|startat|index|range)"
_NEXT_POLL = "(sync|poll|refresh|update|delta)"
_NAMES = {
    Kind.TOKEN: rf"(odata)?next((?!.*{_NEXT_POLL}).*{_HANDLE}"
    r"|(page)?number|(max|min)?id)?|(ms)?continu(e|ation)(token)?|lastevaluatedkey"
    r"|sforcelocator",
    Kind.MORE: r"has(more|next)(pages?|results|records|items|data)?|(is)?truncated"
    r"|more(pages|results?|records|items|data|available|itemsincollection)?"
    r"|nextpage(exists|available)|exceededtransferlimit",
    Kind.DONE: r"(is)?done|(is)?last(page)?|endofstream|listcomplete",
    Kind.TOTAL: rf"(wp|estimated)?total{_RECORDS}?|(odata|records?|results?|filter)?count"
    r"|(num)?found|recordstotal|(num|nb)(results|records|hits)|numbermatched"
    r"|filteredtablerowscount",
    Kind.PAGES: r"(wp)?totalpages|pagecount|(num|nb)?pages|lastpage",
    Kind.CURSOR: r"(end|after)?cursor|after|bookmark|scrollid",
    Kind.OFFSET: r"offset|start(at|index)?|skip",
    Kind.PAGE: r"(current)?page(number)?",
    Kind.SIZE: r"limit|(items|results|hits)?perpage|page(size|len)|maxresults|top",
}
_ENVELOPE = re.compile(
    r"(response|result|page|paging|pagination)?(meta(data)?|info)|pag(e|er|ing|ination.*)"
    r"|links?|cursors?|next(page)?|total|continue"
)
_ONLY_OF_A_PAGE = re.compile(r"(current|per)page(size)?|page(size|number)|totalpages|skip")
_OF_A_PAGE = re.compile(
    rf"{_ONLY_OF_A_PAGE.pattern}|offset|startat|page|maxresults|total(count|results)"
)
_OF_A_THING = re.compile(r"id|currency(code)?|subtotal")
_OUTSPOKEN = re.compile(r"pag(e|ing|ination)|cursor|nexttoken|hasmore")
_INSIDE_NEXT = re.compile(rf"{_HANDLE}|after|startingafter")
_ZONE = re.compile(r"(utc|gmt|z)?\s*[-+]?[\d:.]*")
_COUNT = re.compile(r"[0-9]{1,18}")


def plain(name: str) -> str:
    """In lower case, with only letters and digits, and no prefix such as `hydra:`."""
    return re.sub("[^a-z0-9]", "", name.rpartition(":")[2].lower())


def is_envelope(name: str, value: Any) -> bool:
    """Whether this field of a reply is about its paging: by its name, or by what it holds."""
    if _ENVELOPE.fullmatch(plain(name)):
        return True
    if not isinstance(value, dict) or holds_list(value):
        return False
    names = set(map(plain, value))
    return {"first", "next"} <= names or any(map(_ONLY_OF_A_PAGE.fullmatch, names))


def holds_list(holder: dict[str, Any]) -> bool:
    """What such an object says of paging is about that list."""
    return any(isinstance(it, list) for it in holder.values())


def is_thing(holder: dict[str, Any]) -> bool:
    """Such as an order that lists its items: its `total` is its own. A page's ID is a request's."""
    names = [plain(name) for name in holder]
    return any(map(_OF_A_THING.fullmatch, names)) and not any(map(_OF_A_PAGE.fullmatch, names))


def is_outspoken(path: str) -> bool:
    """Whether a flag or a token there is about paging, whatever object it is in."""
    return bool(_OUTSPOKEN.search(plain(path))) and not re.match(_NEXT_POLL, plain(path))


def usual_name(name: str, holder: str, records: str) -> str:
    """For a field that gets its meaning from its `holder`, or from the list of `records`."""
    if holder.startswith("next"):
        return "next" if _INSIDE_NEXT.fullmatch(name) else ""
    if holder == "total":
        return "total" if name == "value" else ""
    return "total" if name in (f"total{records}", f"{records}count") else name


def meaning(name: str, value: Any) -> tuple[Kind, Any] | None:
    """The kind of sign that a field is, with its value made plain."""
    text = str(value).lower()
    for kind in (kind for kind, pattern in _NAMES.items() if re.fullmatch(pattern, name)):
        if kind in (Kind.MORE, Kind.DONE):
            if name == "truncated" and text == "false":
                continue  # it may be about something else, such as a limit on one page
            if text in ("true", "false") or (name.startswith("has") and text in ("0", "1")):
                return kind, text in ("true", "1")
        elif kind in (Kind.TOKEN, Kind.CURSOR):
            if text == "true":
                return Kind.MORE, True
            if value and text not in ("0", "-1", "false", "null", "none"):
                is_link = kind is Kind.TOKEN and text.startswith(("http://", "https://", "/", "?"))
                return Kind.LINK if is_link else kind, value
        elif (count := count_in(value)) is not None and "/" not in text:
            return kind, count
        elif name == "offset" and isinstance(value, str) and not _ZONE.fullmatch(text):
            return Kind.TOKEN, value  # an offset that is no number is the next page's cursor
    return None


def count_in(value: Any) -> int | None:
    """A whole number, as JSON or as text. Of a Content-Range such as `0-24/220`, the total."""
    text = str(value).rpartition("/")[2].strip() if type(value) in (int, str) else ""
    return int(text) if _COUNT.fullmatch(text) else None
