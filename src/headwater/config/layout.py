"""Where each value stands in a YAML text, and how to spell a new one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from headwater.config.syntax import events

COMMENT = re.compile(r"[ \t]*#[^\r\n]*")

_PLAIN = re.compile(r"[A-Za-z][\w/-]*( [\w/-]+)*", re.ASCII)
# The file is YAML 1.2, but other tools read it as 1.1, where none of these is text.
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_COLON = re.compile(r"([ \t]*:)?")


@dataclass(eq=False)
class Span:
    """Unlike a composed node, an alias has a span of its own."""

    kind: Literal["scalar", "alias", "list", "mapping"]
    start: int
    end: int
    value: str = ""  # of a scalar
    style: str = ""  # a scalar's quote or block sign
    flow: bool = False
    items: list["Span"] = field(default_factory=list)  # a mapping's keys and values take turns
    aliases: list["Span"] = field(default_factory=list)  # those that stand for it

    def pairs(self) -> Iterator[tuple["Span", "Span"]]:
        return zip(self.items[::2], self.items[1::2], strict=True)


def layout(text: str) -> Span:
    top = Span("list", 0, len(text))
    open_spans, anchors = [top], dict[str, Span]()
    skipped = int(text.startswith("\ufeff"))
    for event in events(text):
        parent = open_spans[-1]
        start, end = skipped + event.start_mark.index, skipped + event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            open_spans.pop()
            parent.end = end if parent.flow else after(COMMENT, text, parent.items[-1].end)
        elif isinstance(event, yaml.AliasEvent):
            parent.items.append(Span("alias", start, end))
            anchors[str(event.anchor)].aliases.append(parent.items[-1])
        elif isinstance(event, yaml.NodeEvent):
            if isinstance(event, yaml.ScalarEvent):
                if start == end and parent.kind == "mapping" and len(parent.items) % 2:
                    # The parser puts a blank value wherever the next token is.
                    start = end = after(_COLON, text, parent.items[-1].end)
                end = start + len(text[start:end].rstrip())
                span = Span("scalar", start, end, event.value, event.style or "")
            else:
                span = Span("mapping", start, end, flow=bool(getattr(event, "flow_style", False)))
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
