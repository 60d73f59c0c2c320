"""Jira's rich text as Markdown: Atlassian Document Format on Cloud, wiki markup on Data Center.

Formatting with no Markdown form is lost, but never the words. `mode: raw` keeps it all.
"""

import re
from textwrap import indent
from typing import Any

from headwater.sources.jira.api import Json
from headwater.support import moments

_WRAPS = {"code": "`", "strong": "**", "em": "*", "strike": "~~"}
_INLINE = {"text", "hardBreak", "mention", "emoji", "inlineCard", "status", "date", "mediaInline"}

_VERBATIM = re.compile(
    r"(?<!\{)\{(code|noformat)(?::([^{}\n]{0,200}))?\}\n?(.*?)(?:\{\1\}|\Z)", re.DOTALL
)
_WIKI = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (
            r"^([*#]{1,9}) ",
            lambda m: "   " * (len(m[1]) - 1) + ("- " if m[1][-1] == "*" else "1. "),
        ),
        (r"^h([1-6])\. ", lambda m: "#" * int(m[1]) + " "),
        (r"^bq\. ", lambda m: "> "),
        (r"(?<![\w*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w*])", lambda m: f"**{m[1]}**"),
        (r"\{\{([^{}\n]+)\}\}", lambda m: f"`{m[1]}`"),
        (r"\[([^\[\]|\n]+)\|(\w+:[^\[\]|\s]+)\]", lambda m: f"[{m[1]}]({m[2]})"),
        (r"\[~([^\[\]\s]+)\]", lambda m: f"@{m[1]}"),
        (r"\{(?:color|panel|quote)(?::[^{}\n]*)?\}", lambda m: ""),
    ]
]


def markdown(value: Any) -> str | None:
    if value is None:
        return None
    return _node(value).strip() if isinstance(value, dict) else _wiki(str(value))


def _wiki(text: str) -> str:
    text, parts, start = text.replace("\r\n", "\n"), [], 0
    for block in _VERBATIM.finditer(text):
        language = block[2] if block[2] and block[2].isalnum() else ""
        parts += [
            _wiki_prose(text[start : block.start()]),
            _fenced(block[3].rstrip("\n"), language),
        ]
        start = block.end()
    return "".join([*parts, _wiki_prose(text[start:])])


def _wiki_prose(text: str) -> str:
    for pattern, replacement in _WIKI:
        text = pattern.sub(replacement, text)
    return text


def _fenced(code: str, language: str) -> str:
    return f"```{language}\n{code}\n```"


def _node(node: Json) -> str:
    attrs, children = node.get("attrs") or {}, node.get("content") or []
    match node.get("type"):
        case "text":
            return _marked(node.get("text", ""), node.get("marks") or [])
        case "hardBreak":
            return "\n"
        case "rule":
            return "---"
        case "heading":
            return f"{'#' * min(6, int(attrs.get('level', 1)))} {_content(children)}"
        case "codeBlock":
            return _fenced(_content(children), attrs.get("language") or "")
        case "blockquote" | "panel":
            return indent(_content(children), "> ", lambda _: True)
        case "bulletList" | "taskList" | "decisionList":
            return "\n".join(_item("- ", child) for child in children)
        case "orderedList":
            return "\n".join(_item(f"{n}. ", child) for n, child in enumerate(children, 1))
        case "taskItem":
            return f"[{'x' if attrs.get('state') == 'DONE' else ' '}] {_content(children)}"
        case "table":
            return _table(children)
        case "date" if str(attrs.get("timestamp")).isdecimal():
            return moments.from_millis(int(attrs["timestamp"])).date().isoformat()
    own = (attrs.get(name) for name in ("text", "title", "shortName", "url", "alt"))
    return "\n\n".join(filter(None, [str(next(filter(None, own), "")), _content(children)]))


def _content(children: list[Json]) -> str:
    inline = any(child.get("type") in _INLINE for child in children)
    return ("" if inline else "\n\n").join(filter(None, map(_node, children)))


def _marked(text: str, marks: list[Json]) -> str:
    for mark in marks:
        if mark.get("type") == "link":
            text = f"[{text}]({(mark.get('attrs') or {}).get('href', '')})"
        elif (wrap := _WRAPS.get(mark.get("type", ""))) and (core := text.strip()):
            text = text.replace(core, f"{wrap}{core}{wrap}", 1)
    return text


def _item(bullet: str, node: Json) -> str:
    return bullet + indent(_node(node), " " * len(bullet)).lstrip()


def _table(rows: list[Json]) -> str:
    cells = [
        [" ".join(_node(cell).split()).replace("|", "\\|") for cell in row.get("content") or []]
        for row in rows
    ]
    lines = [*cells[:1], *(["---"] * len(row) for row in cells[:1]), *cells[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
