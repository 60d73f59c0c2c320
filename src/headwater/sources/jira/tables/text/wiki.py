"""Wiki markup as Markdown.

Code, quotes and panels may span lines and stand within a list's item or a table's cell. So they
are taken out first, and leave their number between two NULs. The rest is read line by line.
"""

import re
from dataclasses import dataclass

from headwater.sources.jira.tables.text import blocks, wiki_spans
from headwater.sources.jira.tables.text.spans import STRONG

_MACRO = r"\{(?<![{\\]\{)(NAMES)(?::([^{}\n]{0,200}))?\}(.*?)(?:\{\1(?::[^{}\n]{0,200})?\}|\Z)"
_CODE, _FRAME = (
    re.compile(_MACRO.replace("NAMES", names), re.DOTALL)
    for names in ("code|noformat", "quote|panel")
)
_LINE = re.compile(
    r"""[ \t]*+(?: (?P<item>[*\#-]++)[ \t]++(?=\S) | h(?P<heading>[1-6])\.(?!\d) | (?P<quote>bq)\.
                 | (?P<rule>-{4,})\s*$ | (?P<row>)(?=\|) | (?P<blank>)\s*$ )""",
    re.VERBOSE,
)


@dataclass(slots=True)
class _Level:
    signs: int  # how many stand before its items
    ordered: bool
    indent: str
    count: int = 0

    @property
    def marker(self) -> str:
        return f"{self.indent}{self.count}." if self.ordered else f"{self.indent}-"


_Entry = tuple[str, str, list[str]]  # a kind, its signs, and its lines


def convert(text: str) -> str:
    if blocks.is_plain(text) and not _LINE.match(text):
        return text
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    page = _Page()
    return page.written(_CODE.sub(page.take, text), False)


class _Page:
    def __init__(self) -> None:
        self._macros: list[re.Match[str]] = []

    def take(self, macro: re.Match[str]) -> str:
        self._macros.append(macro)
        return f"\0{len(self._macros) - 1}\0"

    def written(self, text: str, in_cell: bool) -> str:
        found: list[str] = []
        for kind, entries in _groups(_FRAME.sub(self.take, text), in_cell):
            _, signs, lines = entries[0]
            if kind == "item":
                found += self._lists(entries, in_cell)
            elif kind == "row":
                rows = (wiki_spans.cells("\n".join(lines)) for _, _, lines in entries)
                cells = [[self.written(cell, True) for cell in row] for row in rows]
                found.append(blocks.table(cells, in_cell))
            elif kind == "rule":
                found.append("---")
            elif kind == "quote" and not in_cell:
                found.append(blocks.quoted(blocks.joined(self._blocks(lines, in_cell))))
            else:
                level = int(signs) if kind == "heading" and not in_cell else 0
                found += self._blocks(lines, in_cell, level)
        return blocks.joined(found)

    def _blocks(self, lines: list[str], in_cell: bool, level: int = 0) -> list[str]:
        if len(lines) == 1 and not level and blocks.is_plain(lines[0]):
            return lines
        found = []
        for at, part in enumerate("\n".join(lines).split("\0")):
            if at % 2:
                found.append(self._macro(self._macros[int(part)], in_cell))
            elif part:
                spans = wiki_spans.read(part)
                found.append(blocks.heading(level, spans) if level else blocks.paragraph(spans))
        return found

    def _macro(self, macro: re.Match[str], in_cell: bool) -> str:
        name, settings, body = macro.groups("")
        pairs = (setting.partition("=") for setting in settings.split("|"))
        named = {key.strip() if sign else "language": value or key for key, sign, value in pairs}
        title = blocks.paragraph([(named["title"], STRONG, "")]) if "title" in named else ""
        if name in ("code", "noformat"):
            code = blocks.code(body.strip("\n"), named.get("language", ""), in_cell)
            return f"{title}\n\n{code}" if title else code
        text = blocks.joined([title, self.written(body, in_cell)])
        return text if in_cell else blocks.quoted(text)

    def _lists(self, entries: list[_Entry], in_cell: bool) -> list[str]:
        lists: list[list[str]] = []
        levels: list[_Level] = []
        for _, signs, lines in entries:
            if not (text := blocks.joined(self._blocks(lines, in_cell))):
                continue
            depth, ordered = min(len(signs), blocks.DEEPEST), signs[-1] == "#"
            while levels and levels[-1].signs > depth:
                levels.pop()
            if levels and levels[-1].signs == depth and levels[-1].ordered != ordered:
                levels.pop()
            if not levels:
                lists.append([])
            if not levels or levels[-1].signs < depth:
                indent = " " * (len(levels[-1].marker) + 1) if levels else ""
                levels.append(_Level(depth, ordered, indent))
            levels[-1].count += 1
            lists[-1].append(blocks.item(levels[-1].marker, text))
        return ["\n".join(items) for items in lists]


def _groups(text: str, in_cell: bool) -> list[tuple[str, list[_Entry]]]:
    """The blocks, each of one entry, but a list has one an item and a table one a row."""
    groups: list[tuple[str, list[_Entry]]] = []
    current = "blank"
    for line in text.split("\n"):
        if not line:
            current = "blank"
            continue
        start = _LINE.match(line)
        kind = (start and start.lastgroup) or "text"
        signs = start[kind] if start else ""
        if (kind == "row" and in_cell) or (signs[:2] == "--" and kind == "item" != current):
            start, kind = None, "text"  # two dashes before a name are no list
        open_row = current == "row" and not groups[-1][1][-1][2][-1].rstrip().endswith("|")
        if (kind == "text" and current in ("text", "item")) or (
            open_row and kind not in ("row", "blank")
        ):
            groups[-1][1][-1][2].append(line)
            continue
        entry = (kind, signs, [line[start.end() :] if start else line])
        if kind == current and kind in ("item", "row"):
            groups[-1][1].append(entry)
        elif kind != "blank":
            groups.append((kind, [entry]))
        current = kind
    return groups
