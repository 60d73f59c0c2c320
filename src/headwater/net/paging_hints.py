"""Finds what a reply says about further pages, and the `pagination` that would read them.

Only the envelope is searched: headers, and the objects around the records. A record's own `total`
or `next` is no sign, and nor is a token for the next poll, such as `nextSyncToken`.
"""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import chain
from typing import Any

from msgspec import Struct

from headwater.net.reply import Reply

# ---- What APIs call the parts of their paging
#
# Names are matched as `plain` spells them.


class SignKind(Enum):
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
    SignKind.TOKEN: rf"(odata)?next((?!.*{_NEXT_POLL}).*{_HANDLE}"
    r"|(page)?number|(max|min)?id)?|(ms)?continu(e|ation)(token)?|lastevaluatedkey"
    r"|sforcelocator",
    SignKind.MORE: r"has(more|next)(pages?|results|records|items|data)?|(is)?truncated"
    r"|more(pages|results?|records|items|data|available|itemsincollection)?"
    r"|nextpage(exists|available)|exceededtransferlimit",
    SignKind.DONE: r"(is)?done|(is)?last(page)?|endofstream|listcomplete",
    SignKind.TOTAL: rf"(wp|estimated)?total((num(ber)?(of)?)?{_RECORDS})?"
    r"|(odata|records?|results?|filter)?count|(num)?found|recordstotal|numbermatched"
    r"|(num|nb)(results|records|hits)|filteredtablerowscount|recordsfiltered|filtered(count|total)",
    SignKind.PAGES: r"(wp)?totalpages|pagecount|(num|nb)?pages|lastpage",
    SignKind.CURSOR: r"(end|after)?cursor|after|bookmark|scrollid|marker"
    r"|pag(e|ing|ination)(token|cursor)",
    SignKind.OFFSET: r"offset|start(at|index)?|skip",
    SignKind.PAGE: r"(current)?page(number)?",
    SignKind.SIZE: r"limit|(items|results|hits)?perpage|page(size|len)|maxresults|top",
}
_ENVELOPE = re.compile(
    r"(response|result|search|page|paging|pagination)?(meta(data)?|info)|pag(e|er|ing|ination.*)"
    r"|links?|cursors?|next(page)?|total|continue"
)
_ONLY_OF_A_PAGE = re.compile(r"(current|per)page(size)?|page(size|number)|totalpages|skip")
_OF_A_PAGE = re.compile(
    rf"{_ONLY_OF_A_PAGE.pattern}|offset|startat|page|maxresults|total(count|results)"
)
_OF_A_THING = re.compile(r"id|currency(code)?|subtotal")
_CLEARLY_PAGING = re.compile(r"pag(e|ing|ination)|cursor|nexttoken|hasmore")
_INSIDE_NEXT = re.compile(rf"{_HANDLE}|after|startingafter")
_ZONE = re.compile(r"(utc|gmt|z)?\s*[-+]?[\d:.]*")
_COUNT = re.compile(r"[0-9]{1,18}")


# The parameters that `init` and runs try, the likelier first.
SIZE_PARAMS = ("limit", "per_page", "page_size", "pageSize", "perPage", "size", "_limit", "_size")
OFFSET_PARAMS = ("offset", "skip", "start")
A_SIZE = re.compile(r"(page)?(limit|size|len(gth)?)|\w*perpage|max(results|items)?|take|top")
MAYBE_A_SIZE = re.compile(r"count|rows|first|max(records|rows)|\w+limit")

# The usual lengths of a page. Whole lists so often have a small one that it alone raises no doubt.
PAGE_SIZES = (20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000, 10_000, 20_000, 50_000)
SMALL_PAGE_SIZES = (10, 15, 30, 40)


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
    """Whether the object has a list of its own. Its paging fields then describe that list."""
    return any(isinstance(it, list) for it in holder.values())


def is_thing(holder: dict[str, Any]) -> bool:
    """Whether the object is a record, such as an order, whose `total` is not about paging.

    An object that also has paging fields is a page, and its `id` is the request's.
    """
    names = [plain(name) for name in holder]
    return any(map(_OF_A_THING.fullmatch, names)) and not any(map(_OF_A_PAGE.fullmatch, names))


def is_clearly_paging(path: str) -> bool:
    """Whether this path's name is clearly about paging, whatever object holds it."""
    return bool(_CLEARLY_PAGING.search(plain(path))) and not re.match(_NEXT_POLL, plain(path))


def usual_name(name: str, holder: str, records: str) -> str:
    """The standard name for a field whose meaning depends on its `holder` or on the `records`.

    For example, `next.href` is `next`, and `totalOrders` is `total`.
    """
    if holder.startswith("next"):
        return "next" if _INSIDE_NEXT.fullmatch(name) else ""
    if holder == "total":
        return "total" if name == "value" else ""
    return "total" if name in (f"total{records}", f"{records}count") else name


def meaning(name: str, value: Any) -> tuple[SignKind, Any] | None:
    """The kind of sign that a field is, with its value made plain."""
    text = str(value).lower()
    for kind in (kind for kind, pattern in _NAMES.items() if re.fullmatch(pattern, name)):
        if kind in (SignKind.MORE, SignKind.DONE):
            if name == "truncated" and text == "false":
                continue  # it may be about something else, such as a limit on one page
            if text in ("true", "false") or (name.startswith("has") and text in ("0", "1")):
                return kind, text in ("true", "1")
        elif kind in (SignKind.TOKEN, SignKind.CURSOR):
            if text == "true":
                return SignKind.MORE, True
            if value and text not in ("0", "-1", "false", "null", "none"):
                is_link = kind is SignKind.TOKEN and text.startswith(
                    ("http://", "https://", "/", "?")
                )
                return SignKind.LINK if is_link else kind, value
        elif (count := count_in(value)) is not None and "/" not in text:
            return kind, count
        elif name == "offset" and isinstance(value, str) and not _ZONE.fullmatch(text):
            return SignKind.TOKEN, value  # an offset that is no number is the next page's cursor
    return None


def count_in(value: Any) -> int | None:
    """A whole number, as JSON or as text. Of a Content-Range such as `0-24/220`, the total."""
    if type(value) is float and value.is_integer():
        value = int(value)
    text = str(value).rpartition("/")[2].strip() if type(value) in (int, str) else ""
    return int(text) if _COUNT.fullmatch(text) else None


# ---- What a reply says about further pages


_QUOTED = r'''"(?:[^"\\]|\\.)*"'''
_LINK = re.compile(rf"""<([^>]*)>((?:{_QUOTED}|[^<"])*)""")
_BARE_LINK = re.compile(rf"""([^\s;,][^\s;]*)\s*((?:;(?:{_QUOTED}|[^,"])*)?)""")
_LINK_PARAM = re.compile(rf"""([\w*]+)\s*=\s*({_QUOTED}|'[^']*'|[^;,\s]*)""")
_MOST_FIELDS = 200  # of one object; an envelope has few


class Sign(Struct, frozen=True):
    kind: SignKind
    place: str  # a dotted path in the body, or a header's name
    value: Any
    in_header: bool = False

    @property
    def described(self) -> str:
        return f"the header {self.place}" if self.in_header else self.place

    @property
    def is_estimate(self) -> bool:
        return "estimat" in self.place.lower()

    def __str__(self) -> str:
        place = self.described
        if self.kind in (SignKind.TOTAL, SignKind.PAGES):
            unit = "records" if self.kind is SignKind.TOTAL else "pages"
            return f"{place} counts {self.value:,} {unit}"
        if self.kind in (SignKind.MORE, SignKind.DONE):
            return f"{place} is {str(self.value).lower()}"
        return f"{place} names a next page"

    def setting(self, stem: str) -> dict[str, Any]:
        return {f"{stem}{'Header' if self.in_header else 'Field'}": self.place}


class Signs:
    """`data_field` is where the records are. With none, or no `body`, only headers count."""

    def __init__(self, reply: Reply, body: Any = None, data_field: str | None = None) -> None:
        found = list(_in_body(body, "", data_field)) if data_field else []
        self._reply, self._body = reply, body if data_field else None
        self.all = [it for it in [*found, *_in_headers(reply)] if it.value != reply.url]

    def first(self, *kinds: SignKind) -> Sign | None:
        """The earlier of `kinds` is preferred."""
        return next((it for kind in kinds for it in self.all if it.kind is kind), None)

    @property
    def has_more(self) -> bool | None:
        """What a flag says, if there is one."""
        flag = self.first(SignKind.MORE, SignKind.DONE)
        return None if flag is None else flag.value is (flag.kind is SignKind.MORE)

    @property
    def total(self) -> Sign | None:
        """Of several counts, a smaller one is the page's own, unless it is said to be filtered."""
        totals = [it for it in self.all if it.kind is SignKind.TOTAL]
        return max(totals, key=lambda it: ("filter" in it.place.lower(), it.value), default=None)

    def would_show_more(self, *, is_full: bool) -> bool:
        """Whether a reply like this one would say so, if it were only a part of the list."""
        if self.first(SignKind.MORE, SignKind.DONE, SignKind.PAGES):
            return True
        if re.search(r"""rel=["']?(first|last)""", self._reply.headers.get("Link", "")):
            return True
        fields = [
            *envelope(self._body),
            *((_own_name(n), it) for n, it in self._reply.headers.items()),
        ]
        if any(re.fullmatch(_NAMES[SignKind.TOKEN], plain(name)) and not it for name, it in fields):
            return True
        total = self.total  # on a full page, a `count` is as often the size of the page
        return total is not None and (not is_full or "total" in total.place.lower())

    def of_more(
        self,
        *,
        read: int | None = None,
        pages: int | None = None,
        nexts: tuple[SignKind, ...] = (SignKind.LINK, SignKind.TOKEN),
    ) -> Sign | None:
        """The best sign that the list goes on.

        A total counts only if it exceeds `read` or `pages`.
        """
        if self.has_more is False:
            return None  # many APIs give a cursor on the last page too
        if sign := self.first(*nexts, SignKind.MORE, SignKind.DONE):
            return sign
        for sign, reached in [(self.total, read), (self.first(SignKind.PAGES), pages)]:
            if reached is not None and sign and sign.value > reached:
                return sign
        return None

    def pagination(self, sign: Sign) -> dict[str, Any]:
        """Settings that would read past the page with this sign. `param` is a guess."""
        if sign.kind is SignKind.LINK:
            return {"type": "link"} | ({} if sign.place == "Link" else sign.setting("next"))
        ends: dict[str, Any] = {}
        if (flag := self.first(SignKind.MORE, SignKind.DONE)) and not flag.in_header:
            ends = flag.setting("hasMore" if flag.kind is SignKind.MORE else "done")
        token = (
            sign if sign.kind is SignKind.TOKEN else self.first(SignKind.CURSOR) if ends else None
        )
        if token:
            return {"type": "cursor", "param": _param_for(token)} | token.setting("next") | ends
        if total := self.total:
            ends |= total.setting("total")
        offset, page = self.first(SignKind.OFFSET), self.first(SignKind.PAGE)
        if offset or not (page or self.first(SignKind.PAGES)):
            return {"type": "offset", "param": _param_for(offset) if offset else "offset"} | ends
        first = 0 if page and page.value == 0 else 1
        return {"type": "page", "param": "page", "firstPage": first} | ends


def lists_in(body: Any, depth: int = 3, *, of_records: bool = True) -> dict[str, list[Any]]:
    """Each list in a reply, by its `dataField`. That is empty for the body itself."""
    if isinstance(body, list):
        is_links = any(isinstance(it, dict) and "rel" in it for it in body[:1])
        return {"": body} if body and not is_links else {}
    if not (isinstance(body, dict) and depth) or len(body) > _MOST_FIELDS:
        return {}
    return {
        f"{name}.{inner}".rstrip("."): found
        for name, item in body.items()
        if not is_envelope(name, item)
        for inner, found in lists_in(item, depth - 1, of_records=of_records).items()
        if isinstance(found[0], dict) or not of_records
    }


def envelope(body: Any, depth: int = 3) -> Iterator[tuple[str, Any]]:
    """The fields of the objects around the records."""
    if isinstance(body, dict) and depth and len(body) <= _MOST_FIELDS:
        for name, value in body.items():
            yield name, value
            yield from envelope(value, depth - 1)


def as_yaml(settings: Mapping[str, Any]) -> str:
    """On one line, ready to paste."""

    def spelled(value: Any) -> str:
        return str(value) if re.fullmatch(r"\w[\w.-]*", str(value)) else f'"{value}"'

    return "{" + ", ".join(f"{name}: {spelled(value)}" for name, value in settings.items()) + "}"


def next_in_link_header(header: str) -> str | None:
    has_brackets = "<" in re.sub(_QUOTED, "", header)
    for url, rest in (_LINK if has_brackets else _BARE_LINK).findall(header):
        relations = (it for name, it in _LINK_PARAM.findall(rest) if name.lower() == "rel")
        if any("next" in it.strip("\"'").lower().split() for it in relations):
            return str(url)
    return None


def next_in_rel_list(links: list[Any]) -> Any:
    """From such as `[{"rel": "next", "href": …}]`. None if no link is the next."""
    for link in links:
        if isinstance(link, dict) and str(link.get("rel", link.get("relation"))).lower() == "next":
            return link.get("href") or link.get("url") or link.get("uri")
    return None


def _own_name(header: str) -> str:
    return plain(re.sub("(?i)^(x-)?(pagination-|paging-)?", "", header))


def _in_headers(reply: Reply) -> Iterator[Sign]:
    for name, value in reply.headers.items():
        own = _own_name(name)
        if own == "link":
            if url := next_in_link_header(value):
                yield Sign(SignKind.LINK, "Link", url, True)
        elif own == "contentrange":
            if not value.startswith("bytes") and "/" in value and (total := count_in(value)):
                yield Sign(SignKind.TOTAL, name, total, True)
        elif found := meaning(own, value.strip()):
            yield Sign(found[0], name, found[1], True)


def _in_body(value: Any, path: str, data_field: str) -> Iterator[Sign]:
    if isinstance(value, list):  # one on the way to the records, as in `results.0.hits`
        value = {str(at): item for at, item in enumerate(value[: _MOST_FIELDS + 1])}
    if not isinstance(value, dict) or len(value) > _MOST_FIELDS:
        return
    holder, records = (plain(it.rpartition(".")[2]) for it in (path[:-1], data_field))
    asides = []
    for name, item in value.items():
        place = path + name
        if data_field in (place, f"{place}.*") or data_field.startswith((f"{place}.*", f"{path}*")):
            continue
        if data_field.startswith(f"{place}."):
            yield from _in_body(item, f"{place}.", data_field)
        elif isinstance(item, list):
            if url := next_in_rel_list(item[:_MOST_FIELDS]):
                yield Sign(SignKind.LINK, place, url)
        elif isinstance(item, dict) and plain(name) != "lastevaluatedkey":
            inner = _in_body(item, f"{place}.", data_field)
            if is_envelope(name, item):
                yield from inner
            elif not (path or holds_list(item) or is_thing(item)):
                asides.append(inner)
        elif found := meaning(usual_name(plain(name), holder, records), item):
            kind, said = found
            if not (kind in (SignKind.TOTAL, SignKind.DONE, SignKind.PAGES) and is_thing(value)):
                yield Sign(kind, place, said)
    # An unrecognised object may be about anything. It may show that there is more, but never that
    # the list has ended.
    for sign in chain.from_iterable(asides):
        says_more = sign.kind in (SignKind.LINK, SignKind.TOKEN, SignKind.MORE) and sign.value
        is_count = sign.kind is SignKind.TOTAL and plain(sign.place) == "summarytotalcount"
        if is_count or (says_more and is_clearly_paging(sign.place)):
            yield sign


def _param_for(sign: Sign) -> str:
    name = sign.place.rpartition(".")[2]
    name = re.sub("(?i)^(x-)?(pagination-)?(next[-_]?)?", "", name)
    if sign.in_header:
        name = name.lower().replace("-", "_")
    if plain(name) == "endcursor":
        return "after"
    return name[:1].lower() + name[1:] or "cursor"
