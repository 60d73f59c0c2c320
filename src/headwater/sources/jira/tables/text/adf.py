"""Atlassian Document Format as Markdown. A node that is not known gives its label and content."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from headwater.sources.jira.tables.text import blocks, spans
from headwater.sources.jira.tables.text.spans import BREAK, Span
from headwater.support import moments

Node = dict[str, Any]

_STYLES = {"strong": spans.STRONG, "em": spans.EMPHASIS, "strike": spans.STRIKE, "code": spans.CODE}
_LISTS = {"bulletList", "orderedList", "taskList", "decisionList"}
_ALONE = {"paragraph", "blockCard", "embedCard", "extension", "media"}  # each is one paragraph
_BLOCKS = {*_LISTS, *_ALONE, "heading", "codeBlock", "rule", "taskItem", "decisionItem"}
_LABELS = (  # where a node may keep what a reader sees of it
    ("text",),
    ("title",),
    ("shortName",),
    ("alt",),
    ("data", "name"),
    ("parameters", "extensionTitle"),
    ("parameters", "macroMetadata", "title"),
    ("datasource", "parameters", "jql"),
    ("extensionKey",),
)
_WIDEST = 100  # columns that merged cells may fill


def convert(document: Node | list[Any]) -> str:
    return blocks.joined(_blocks(_nodes([document]), 0, False))


def _blocks(nodes: list[Node], depth: int, in_cell: bool) -> list[str]:
    if depth > blocks.DEEPEST:
        return [blocks.paragraph(_spans(nodes))]
    found: list[str] = []
    inline: list[Node] = []
    for node in nodes:
        if node["type"] not in _BLOCKS and "content" not in node:
            inline.append(node)
            continue
        if inline:
            found.append(blocks.paragraph(_spans(inline)))
            inline = []
        found += _block(node, depth + 1, in_cell)
    return [*found, blocks.paragraph(_spans(inline))] if inline else found


def _block(node: Node, depth: int, in_cell: bool) -> list[str]:
    kind, children = node["type"], _nodes(node.get("content"))
    if kind == "paragraph" or (kind == "heading" and in_cell):
        return [blocks.paragraph(_spans(children))]
    if kind in _ALONE:
        return [blocks.paragraph(_spans([node]))]
    if kind in _LISTS:
        return [_list(node, children, depth, in_cell)]
    match kind:
        case "heading":
            return [blocks.heading(_number(node, "level", 1, 6), _spans(children))]
        case "codeBlock":
            text = "".join(text for text, _, _ in _spans(children))
            return [blocks.code(text, _attribute(node, "language"), in_cell)]
        case "rule":
            return ["---"]
        case "blockquote" | "panel" if not in_cell:
            return [blocks.quoted(blocks.joined(_blocks(children, depth, in_cell)))]
        case "table":
            return [blocks.table(list(_rows(children, depth)), in_cell)]
    own = [blocks.paragraph(_spans([node | {"content": ()}]))] if kind != "doc" else []
    return own + _blocks(children, depth, in_cell)


def _list(node: Node, children: list[Node], depth: int, in_cell: bool) -> str:
    items: list[list[Node]] = []
    boxes: list[str] = []
    for child in children:
        if child["type"] in _LISTS and items:  # tasks nest beside their item, not in it
            items[-1].append(child)
        elif child["type"] in _LISTS:
            items.append([child])
            boxes.append("")
        else:
            is_item = child["type"].endswith("Item")
            items.append(_nodes(child.get("content")) if is_item else [child])
            state = child["type"].endswith("askItem") and (_attribute(child, "state") or "TODO")
            boxes.append("[x] " if state == "DONE" else "[ ] " if state else "")
    first = _number(node, "order", 0, 900_000_000) if node["type"] == "orderedList" else None
    lines = []
    for at, content in enumerate(items):
        text = boxes[at] + blocks.joined(_blocks(content, depth, in_cell), in_item=True)
        if first is not None:
            lines.append(blocks.item(f"{first + at}.", text))
        elif text:
            lines.append(blocks.item("-", text))
    return "\n".join(lines)


def _rows(rows: list[Node], depth: int) -> Iterator[list[str]]:
    """A merged cell is followed by empty ones, so that the others stay in their columns."""
    covered: dict[int, int] = {}  # each column, and the row at which it is free again
    for at, row in enumerate(rows):
        cells: list[str] = []
        for cell in _nodes(row.get("content")) if row["type"] == "tableRow" else [row]:
            while covered.get(len(cells), 0) > at:
                cells.append("")
            end = min(_WIDEST, len(cells) + _number(cell, "colspan", 1, _WIDEST))
            free = at + _number(cell, "rowspan", 1, len(rows))
            covered |= dict.fromkeys(range(len(cells), end), free)
            cells.append(blocks.joined(_blocks([cell], depth, True), in_item=True))
        yield cells


def _spans(nodes: list[Node]) -> list[Span]:
    """All the text in these nodes, at any depth."""
    found: list[Span] = []
    waiting = nodes[::-1]
    while waiting:
        node = waiting.pop()
        text, style, target = node.get("text"), 0, ""
        if node["type"] != "text" or type(text) is not str:
            if node["type"] in _BLOCKS and found and found[-1] is not BREAK:
                found.append(BREAK)
            text, style, target = _own(node)
        if "marks" in node:
            for mark in _nodes(node["marks"]):
                if mark["type"] == "subsup":
                    style |= spans.SUB if _attribute(mark, "type") == "sub" else spans.SUPER
                elif mark["type"] == "link" and not target:
                    target = _attribute(mark, "href")
                else:
                    style |= _STYLES.get(mark["type"], 0)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if text or target:
            found.append((text, style, target))
        if "content" in node and (children := _nodes(node["content"])):
            found += [BREAK] if text else []
            waiting += reversed(children)
    return found


def _own(node: Node) -> Span:
    """What a node shows, apart from its content."""
    kind = node["type"]
    if kind == "hardBreak":
        return BREAK
    if "attrs" not in node and "text" not in node:
        return "", 0, ""
    label = _plain(node.get("text")) or next(
        filter(None, (_attribute(node, *path) for path in _LABELS)), ""
    )
    target = _attribute(node, "url") or _attribute(node, "data", "url")
    if kind in ("media", "mediaInline"):  # an attachment has no address here
        return label, spans.IMAGE, target or f"media:{_attribute(node, 'id')}"
    if kind == "mention":
        return label or f"@{_attribute(node, 'id')}", 0, ""
    if kind == "date":
        label = _attribute(node, "timestamp")
        with suppress(ValueError, OverflowError, OSError):
            label = moments.from_millis(int(label)).date().isoformat()
    return label, 0, target


def _nodes(content: Any) -> list[Node]:
    """A new list, of which each member is an object with a type."""
    if type(content) is not list:
        content = [content] if content else []
    return [
        it if type(it) is dict and type(it.get("type")) is str else _mended(it) for it in content
    ]


def _mended(value: Any) -> Node:
    if isinstance(value, dict):
        return value | {"type": ""}
    if isinstance(value, list):
        return {"type": "", "content": value}
    return {"type": "text", "text": _plain(value)}


def _attribute(node: Node, *path: str) -> str:
    value = node.get("attrs")
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return _plain(value)


def _plain(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _number(node: Node, name: str, least: int, most: int) -> int:
    try:
        return max(least, min(most, int(float(_attribute(node, name) or 1))))
    except (ValueError, OverflowError):
        return 1
