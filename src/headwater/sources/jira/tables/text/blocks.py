"""Writes Markdown's blocks. A block is a text with no line break at its end, or empty."""

import re

from headwater.sources.jira.tables.text.spans import CODE, Span, backticks, written

DEEPEST = 50  # levels of lists. Past it nothing is indented further, so the text stays small.

# Much text is a line of plain words, which is the same in every markup.
is_plain = re.compile(r"[^\W\d_][^][\\`*_~<&{!+^?:\0\n\r-]*+(?<!\s)[?!:]?").fullmatch

_STARTS_BLOCK = re.compile(
    r"""(\d{1,9})(?=[.)](?:\s|$))
      | (?=\#{1,6}(?:\s|$) | > | [-+*_](?:\s|$) | [-=:|][-=:|\s]*$ | \[[ xX]\])""",
    re.VERBOSE,
)
_CLOSES_HEADING = re.compile(r"(?<!\S)(?=#+$)")
_NUMBER = re.compile(r"^(\d+)\.(?= |$)", re.MULTILINE)
_MAY_FOLLOW_TEXT = re.compile(r"(?:-|1\.) \S")
_LANGUAGE = re.compile(r"[\w+#.-]+")


def paragraph(spans: list[Span]) -> str:
    if len(spans) == 1 and not (spans[0][1] or spans[0][2]) and is_plain(spans[0][0]):
        return spans[0][0]
    text = written(spans)
    if "\n" not in text:
        return _line(text)
    return "\n".join(map(_line, text.split("\n"))).strip("\n")


def heading(level: int, spans: list[Span]) -> str:
    text = written(spans).replace("\n", " ").strip()
    if text.endswith("#"):
        text = _CLOSES_HEADING.sub(r"\\", text)
    return text and f"{'#' * level} {text}"


def code(text: str, language: str, in_cell: bool) -> str:
    if in_cell:
        return "\n".join(written([(line, CODE, "")]) for line in text.split("\n"))
    fence = backticks(text, 3)
    return f"{fence}{language if _LANGUAGE.fullmatch(language) else ''}\n{text}\n{fence}"


def quoted(text: str) -> str:
    return text and "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def item(marker: str, text: str) -> str:
    """The marker may be indented."""
    if "\n" in text:
        indent = " " * (len(marker) + 1)
        first, *rest = text.split("\n")
        text = "\n".join([first, *(line and indent + line for line in rest)])
    return f"{marker} {text}" if text else marker


def table(rows: list[list[str]], in_cell: bool) -> str:
    """The first row is the head. It sets the width, and cells beyond that would be dropped."""
    if not (rows := [row for row in rows if row]):
        return ""
    if in_cell:
        return "\n".join(" | ".join(row) for row in rows)
    width = max(map(len, rows))
    head = rows[0] + [""] * (width - len(rows[0]))
    lines = (" | ".join(map(_cell, row)) for row in (head, ["---"] * width, *rows[1:]))
    return "\n".join(f"| {line} |" for line in lines)


def joined(blocks: list[str], in_item: bool = False) -> str:
    if len(blocks) == 1:
        return blocks[0]
    parts = [""]
    for block in filter(None, blocks):
        if block[0].isdigit() and _NUMBER.match(block) and _NUMBER.match(parts[-1]):
            block = _NUMBER.sub(r"\1)", block)  # or it would count on from the list before it
        parts += "\n" if in_item and _MAY_FOLLOW_TEXT.match(block) else "\n\n", block
    return "".join(parts[2:])


def _line(text: str) -> str:
    text = text.strip()
    if not text[:1].isalpha() and (sign := _STARTS_BLOCK.match(text)):
        return f"{sign[0]}\\{text[sign.end() :]}"
    return text


def _cell(text: str) -> str:
    return "<br>".join(filter(None, text.replace("|", "\\|").split("\n")))
