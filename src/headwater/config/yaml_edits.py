"""Changes values in a YAML text, and leaves every other character where it is.

Loading and dumping would not do: even a round-trip loader re-indents, and edits through aliases.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

import yaml

from headwater.config.yaml_tree import events

# ---- Where each value stands, and how to spell a new one


COMMENT = re.compile(r"[ \t]*#[^\r\n]*")

_PLAIN = re.compile(r"[A-Za-z][\w/-]*( [\w/-]+)*", re.ASCII)
# The file is YAML 1.2, but other tools read it as 1.1, where none of these is text.
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_COLON = re.compile(r"([ \t]*:)?")


@dataclass(eq=False)
class TextSpan:
    """Unlike a composed node, an alias has a span of its own."""

    kind: Literal["scalar", "alias", "list", "mapping"]
    start: int
    end: int
    value: str = ""  # of a scalar
    style: str = ""  # a scalar's quote or block sign
    flow: bool = False
    items: list["TextSpan"] = field(default_factory=list)  # a mapping's keys and values take turns
    aliases: list["TextSpan"] = field(default_factory=list)  # the aliases that refer to this value

    def pairs(self) -> Iterator[tuple["TextSpan", "TextSpan"]]:
        return zip(self.items[::2], self.items[1::2], strict=True)


def layout(text: str) -> TextSpan:
    top = TextSpan("list", 0, len(text))
    open_spans, anchors = [top], dict[str, TextSpan]()
    skipped = int(text.startswith("\ufeff"))
    for event in events(text):
        parent = open_spans[-1]
        start, end = skipped + event.start_mark.index, skipped + event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            open_spans.pop()
            parent.end = end if parent.flow else after(COMMENT, text, parent.items[-1].end)
        elif isinstance(event, yaml.AliasEvent):
            parent.items.append(TextSpan("alias", start, end))
            anchors[str(event.anchor)].aliases.append(parent.items[-1])
        elif isinstance(event, yaml.NodeEvent):
            if isinstance(event, yaml.ScalarEvent):
                if start == end and parent.kind == "mapping" and len(parent.items) % 2:
                    # The parser puts a blank value wherever the next token is.
                    start = end = after(_COLON, text, parent.items[-1].end)
                end = start + len(text[start:end].rstrip())
                span = TextSpan("scalar", start, end, event.value, event.style or "")
            else:
                span = TextSpan(
                    "mapping", start, end, flow=bool(getattr(event, "flow_style", False))
                )
                if isinstance(event, yaml.SequenceStartEvent):
                    span.kind = "list"
                open_spans.append(span)
            parent.items.append(span)
            if event.anchor:
                anchors[event.anchor] = span
    return top.items[0]


def after(pattern: re.Pattern[str], text: str, index: int) -> int:
    match = pattern.match(text, index)
    return match.end() if match else index


def inline(value: Any, quote: str = "") -> str:
    """On one line, and valid wherever a value may stand. With `"` for `quote` it is JSON."""
    if isinstance(value, dict):
        pairs = (f"{inline(key, quote)}: {inline(item, quote)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, quote) for item in value) + "]"
    if not isinstance(value, str):
        return str(value) if isinstance(value, float) else json.dumps(value)
    if quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if not quote and _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS:
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)


# ---- Editing


_COMMA = re.compile(r"((?:\s|#[^\r\n]*+)*+),")
_COMMENT_LINE = re.compile(r"\r?\n[ \t]*#[^\r\n]*")
_KEY_COMMENT = re.compile(rf"[ \t]*:({COMMENT.pattern})")
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")


def same(one: Any, other: Any) -> bool:
    """Compares two values.

    A null setting counts as absent, because null is the only way to override a setting that a YAML
    merge brings in.
    """
    if isinstance(one, dict) and isinstance(other, dict):
        return all(same(one.get(key), other.get(key)) for key in one | other)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return _identity(one) == _identity(other)


def rewrite(text: str, old: Any, new: Any) -> str:
    """Takes `text`, which reads as `old`, a step towards `new`.

    With anchors, a step may fall short or change what shares a value. The next step mends that.
    """
    rewriter = _Rewriter(text)
    rewritten = rewriter.collection(rewriter.root, old, new)
    if not rewriter.orphans:
        return text[: rewriter.root.start] + rewritten + text[rewriter.root.end :]
    for alias, value in sorted(rewriter.orphans, key=lambda pair: -pair[0].start):
        text = text[: alias.start] + inline(value) + text[alias.end :]
    return text


def _identity(value: Any) -> tuple[type, str]:
    return type(value), str(value)


@dataclass
class _Member:
    """An item of a list, or a key with its value."""

    body: str
    gap: str | None = None  # before it, without the comma; None if it was first or is new
    comment: str = ""  # after it


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text = text
        self.root = layout(text)
        self.orphans: list[tuple[TextSpan, Any]] = []  # aliases that lose their anchor, with values
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._quote = '"' if self.root.flow and self.root.items[0].style == '"' else ""
        self._step = 2  # of indentation: that of the last block seen, in the part being edited

    def collection(self, span: TextSpan, old: Any, new: Any) -> str:
        if span.kind == "mapping":
            bounds = [(key.start, value.end) for key, value in span.pairs()]
        else:
            bounds = [(self._item_start(span, item), item.end) for item in span.items]
        entries, closing = self._entries(span, bounds)
        indent = " " * self._column(bounds[0][0])
        if span.kind == "mapping":
            chosen = self._settings(span, entries, old, new, indent)
        else:
            chosen = self._items(span, entries, old, new)
        opening = self._text[span.start : bounds[0][0]]
        line = self._newline + indent
        gap = entries[-1].gap or (opening if span.flow else line)
        gap = self._newline * bool(_BLANK_LINE.search(gap)) + line if "\n" in gap else " "
        _keep_comment_lines(entries, chosen)
        if _COMMA.match(self._text, bounds[-1][1], span.end):
            chosen[-1].body += ","
        return opening + _joined(chosen, "," if span.flow else "", gap, line, closing)

    def _entries(self, span: TextSpan, bounds: list[tuple[int, int]]) -> tuple[list[_Member], str]:
        entries, gap = [], None
        limits = [start for start, _ in bounds[1:]] + [span.end]
        for (start, end), limit in zip(bounds, limits, strict=True):
            between = self._text[end:limit]
            if comma := _COMMA.match(between):
                between = comma[1] + between[comma.end() :]
            cut = after(COMMENT, between, 0)
            entries.append(_Member(self._text[start:end], gap, between[:cut]))
            gap = between[cut:]
        return entries, gap or ""

    def _settings(
        self, span: TextSpan, entries: list[_Member], old: Any, new: Any, indent: str
    ) -> list[_Member]:
        chosen, pending = [], [key for key in new | old if not same(old.get(key), new.get(key))]
        for key, value in span.pairs():
            if value.kind == "mapping" and not value.flow:
                self._step = self._column(value.items[0].start) - self._column(key.start)
        for entry, (key, value) in zip(entries, span.pairs(), strict=True):
            if key.value in pending:
                pending.remove(key.value)
                before, now = old[key.value], new.get(key.value)
                if now is None:
                    self.orphans += _aliases_into(value, before)
                    continue
                if (edited := self._value(value, before, now)) is not None:
                    entry.body = self._text[key.start : value.start] + edited
                else:
                    name = self._text[key.start : key.end]
                    beside = _KEY_COMMENT.match(self._text, key.end, value.end)
                    inner = "".join(_COMMENT_LINE.findall(entry.body))
                    entry.comment += (beside[1] if beside else "") + inner
                    entry.body = self._setting(name, now, None if span.flow else indent)
            chosen.append(entry)
        for name in pending:
            key_text = inline(name, self._quote)
            chosen.append(
                _Member(self._setting(key_text, new.get(name), None if span.flow else indent))
            )
        return chosen

    def _items(self, span: TextSpan, entries: list[_Member], old: Any, new: Any) -> list[_Member]:
        unused: defaultdict[object, deque[int]] = defaultdict(deque)
        for index, value in enumerate(old):
            unused[_identity(value)].append(index)
        dash, quote = "" if span.flow else "- ", self._quote_like(span.items[-1])
        chosen = []
        for value in new:
            found = unused[_identity(value)]
            chosen.append(
                entries[found.popleft()] if found else _Member(dash + inline(value, quote))
            )
        for indexes in unused.values():
            for index in indexes:
                self.orphans += _aliases_into(span.items[index], old[index])
        return chosen

    def _value(self, span: TextSpan, old: Any, new: Any) -> str | None:
        """The value's edited text. None if the whole setting must be rewritten, key included."""
        alike = isinstance(new, dict | list) and type(old) is type(new)
        if alike and new and span.items:
            return self.collection(span, old, new)
        if alike and new and span.kind == "alias" and isinstance(new, dict):
            return "{<<: " + self._text[span.start : span.end] + "}"
        self.orphans += _aliases_into(span, old)
        if span.start == span.end or (span.items and not span.flow) or isinstance(new, dict):
            return None
        return inline(new, self._quote_like(span))

    def _setting(self, key: str, value: Any, indent: str | None) -> str:
        """`indent` is None inside brackets."""
        if indent is None or not (value and isinstance(value, dict)):
            return f"{key}: {inline(value, self._quote)}"
        indent += " " * self._step
        lines = (self._setting(inline(name), item, indent) for name, item in value.items())
        return (self._newline + indent).join([f"{key}:", *lines])

    def _quote_like(self, span: TextSpan) -> str:
        return span.style if span.style in ("'", '"') else self._quote

    def _item_start(self, span: TextSpan, item: TextSpan) -> int:
        return item.start if span.flow else self._text.rfind("-", span.start, item.start)

    def _column(self, index: int) -> int:
        return len(self._text[self._text.rfind("\n", 0, index) + 1 : index].lstrip("\ufeff"))


def _aliases_into(span: TextSpan, value: Any) -> Iterator[tuple[TextSpan, Any]]:
    yield from ((alias, value) for alias in span.aliases)
    if span.kind == "list":
        for item, inner in zip(span.items, value, strict=True):
            yield from _aliases_into(item, inner)
    elif span.kind == "mapping":
        for key, item in span.pairs():
            if key.value in value:
                yield from _aliases_into(item, value[key.value])


def _keep_comment_lines(entries: list[_Member], chosen: list[_Member]) -> None:
    """Keeps the full-line comments of removed entries. Their end-of-line comments are dropped."""
    staying, holder = set(map(id, chosen)), chosen[0]
    for entry in entries:
        if id(entry) in staying:
            holder = entry
        else:
            holder.comment += "".join(_COMMENT_LINE.findall((entry.gap or "") + entry.body))


def _joined(entries: list[_Member], comma: str, gap: str, line: str, closing: str) -> str:
    def next_to(entry: _Member, text: str) -> str:
        """Only a line's end closes a comment."""
        return line + text.lstrip() if entry.comment and "\n" not in text else text

    parts = [(entries[0].gap or "").lstrip()]
    for entry, following in pairwise(entries):
        space = gap if following.gap is None else following.gap
        parts += [entry.body, comma, entry.comment, next_to(entry, space)]
    last = entries[-1]
    return "".join([*parts, last.body, last.comment, closing and next_to(last, closing)])
