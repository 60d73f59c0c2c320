"""Wiki markup as Markdown.

Code, quotes and panels may span lines and stand within a list's item or a table's cell. So they
are taken out first, and leave their number between two NULs. The rest is read line by line.
"""

import html
import re
from dataclasses import dataclass

from headwater.sources.jira.tables.text import blocks, spans
from headwater.sources.jira.tables.text.spans import BREAK, STRONG, Span

# ---- Reads the styles, links and images within a line of wiki markup.


_EFFECTS = {"*": spans.STRONG, "_": spans.EMPHASIS, "??": spans.EMPHASIS, "-": spans.STRIKE}
_EFFECTS |= {"^": spans.SUPER, "~": spans.SUB, "+": 0}  # Markdown cannot underline

# Each choice starts with its sign, which lets the search skip all other characters quickly. None
# reads past the next of its own kind, so a text full of unclosed ones takes linear time.
_WHOLE = r"""
      \\(?P<newline>\\)(?![\w.$-]{1,100}\\[^\\])(?:[ ]*+\n)?
    | \\(?P<escaped>[][{}|!*_+^~?\#(-])
    | \{\{(?P<code>.(?:(?!\{\{).)*?)\}\}(?!\})
    | \[(?:(?P<label>(?:\\.|[^][|\\\n])*+)\|)?[ ]?
        (?P<target>(?:[a-zA-Z]{2,20}://|mailto:|[~^]|(?<!\[)[/\#])[^][|\n]++)(?:\|[^][\n]*+)?\]
    | !(?<!\w!)(?P<image>https?://[^\s!|]++|[^\s!|][^!|\n]{0,250}\.\w{2,5})(?:\|[^!\n]*+)?!
"""
_TOKEN = re.compile(
    _WHOLE
    + r"""
    | h(?P<address>ttps?://(?:[^][\s|<>{}"()]|\([^][\s|<>{}"()]*+\))+(?<![.,;:!?*_+~^-]))
    | \{(?P<unseen>color|anchor)(?::[^{}\n]*+)?\}
    | \{(?P<braced>[*_+^~-]|\?\?)\}
    | &(?P<entity>\#?\w{1,10};)
    | \*\** | __* | --* | \+\+* | \^\^* | ~~* | \?\?+ | \n
    """,
    re.VERBOSE,
)
_CELL_EDGE = re.compile(_WHOLE + r"| \|(?P<edge>\|?)", re.VERBOSE)
_ESCAPE = re.compile(r"\\([][{}|!*_+^~?#(-])")


def read_spans(text: str, style: int = 0, target: str = "") -> list[Span]:
    found: list[Span] = []
    opened: dict[str, int] = {}  # each sign that awaits its partner, and its place in `found`
    done = 0
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if start > done:
            found.append((text[done:start], style, target))
        done, sign = end, token["braced"] or token[0]
        if sign in _EFFECTS:
            # A sign in braces counts anywhere. A bare one counts at the edge of a word.
            anywhere, before, after = token.lastgroup, text[start - 1 : start], text[end : end + 1]
            if sign in opened and (anywhere or (before.strip() and not after.isalnum())):
                at, effect = opened.pop(sign), _EFFECTS[sign]
                found[at] = ("", style, "")
                found[at + 1 :] = [(it[0], it[1] | effect, it[2]) for it in found[at + 1 :]]
                continue
            if anywhere or (after.strip() and not before.isalnum()):
                opened[sign] = len(found)
            found.append((sign, style, target))
        elif sign == "\n" or token["newline"]:
            opened.clear()
            found.append(BREAK)
        else:
            found += _whole(token, style, target)
    if done < len(text):
        found.append((text[done:], style, target))
    return found


def split_cells(row: str) -> list[str]:
    """The texts after each `|` or `||`. A bar within a link, an image or code is no edge."""
    edges = [token.span() for token in _CELL_EDGE.finditer(row) if token.lastgroup == "edge"]
    ends = [start for start, _ in edges[1:]] + [len(row)]
    texts = [row[start:end] for (_, start), end in zip(edges, ends, strict=True)]
    return texts if texts[-1].strip() else texts[:-1]


def _whole(token: re.Match[str], style: int, target: str) -> list[Span]:
    match token.lastgroup:
        case "code":  # Jira's editor pads it with `{}` within a word
            text = token["code"].removeprefix("{}").removesuffix("{}")
            return [
                (_ESCAPE.sub(r"\1", text) if "\\" in text else text, style | spans.CODE, target)
            ]
        case "target":
            return _link(token["label"], token["target"].strip(), style)
        case "image" if not target:
            return [(token["image"], style | spans.IMAGE, token["image"])]
        case "image":
            return [(token["image"], style, target)]
        case "address":
            return [(token[0], style, target or token[0])]
        case "escaped":
            return [(token["escaped"], style, target)]
        case "entity":
            return [(html.unescape(token[0]).replace("\r", "\n"), style, target)]
        case "unseen":
            return []
    return [(token[0], style, target)]


def _link(label: str | None, target: str, style: int) -> list[Span]:
    if target[0] == "~":  # a user
        return [*read_spans(f"{label} " if label else "", style), (f"@{target[1:]}", style, "")]
    target = target.removeprefix("^")  # an attachment
    return (
        read_spans(label, style, target)
        if label
        else [(target.removeprefix("mailto:"), style, target)]
    )


# ---- Wiki markup as Markdown.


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
                rows = (split_cells("\n".join(lines)) for _, _, lines in entries)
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
                spans = read_spans(part)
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
