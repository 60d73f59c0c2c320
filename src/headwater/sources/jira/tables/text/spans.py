"""Writes styled text as Markdown.

People search these columns with LIKE, so a sign is escaped only where Markdown could misread it:
`pool_size`, `2 * 3` and `[WARN]` stay as they are.
"""

import re
import string
import unicodedata
from urllib.parse import quote

Span = tuple[str, int, str]  # a text, its styles, and what it links to

STRONG, EMPHASIS, STRIKE, SUPER, SUB, CODE, IMAGE = (1 << bit for bit in range(7))
BREAK: Span = ("\n", 0, "")

_FORMS = (  # innermost first
    (SUPER, "", "sup"),
    (SUB, "", "sub"),
    (EMPHASIS, "*", "em"),
    (STRONG, "**", "strong"),
    (STRIKE, "~~", "del"),
)
_TAGS_ONLY = SUPER | SUB
_WRAPPED = STRONG | EMPHASIS | STRIKE | _TAGS_ONLY
# Each choice starts with its sign, which lets the search skip all other characters quickly.
_SIGNS = r"""` | \\(?![^\W_]) | <(?![ ]) | &(?=\#?\w+;) | \](?=[(:])
    | \*(?!(?<=[ ].)[ ]) | ~(?!(?<=[ ].)[ ]) | _(?!(?<=[ ].)[ ]|(?<=[^\W_].)[^\W_])"""
_MISREAD = re.compile(_SIGNS, re.VERBOSE)
_MISREAD_IN_LABEL = re.compile(_SIGNS + r"| \[ | \]", re.VERBOSE)
_MISREAD_IN_TARGET = re.compile(r"[()\\]|&(?=#?\w+;)")
_NOT_IN_TARGET = re.compile(r"[\s<>`\x00-\x1f\x7f]")
_ADDRESS = re.compile(r"https?://[^\s<>`\x00-\x1f\x7f]+")
_BACKTICKS = re.compile("`+")


def written(spans: list[Span]) -> str:
    spans, parts = _merged(spans) if len(spans) > 1 else spans, [""]
    for at, (text, style, target) in enumerate(spans):
        if not (style or target):
            parts.append(_MISREAD.sub(_escaped, text))
            continue
        if "\n" in text:
            text = text.replace("\n", " ")
        core = text if style & CODE else text.strip()
        if not (core or target):
            parts.append(text)
            continue
        start = text.index(core)
        left, right = text[:start], text[start + len(core) :]
        if target and not left and parts[-1].endswith("!"):  # it would make the link an image
            parts[-1] = parts[-1][:-1] + "\\!"
        core = _linked(core, style, target) if target else _shown(core, style, _MISREAD)
        if style & _WRAPPED:
            after = right or (_opening(spans[at + 1]) if at + 1 < len(spans) else "")
            core = _wrapped(core, style, (left or parts[-1])[-1:], after[:1])
        parts.append(left + core + right)
    return "".join(parts)


def backticks(text: str, least: int) -> str:
    """A run of them that is longer than any in the text."""
    if "`" not in text:
        return "`" * least
    return "`" * max(least, max(map(len, _BACKTICKS.findall(text))) + 1)


def _merged(spans: list[Span]) -> list[Span]:
    """Joins neighbours of one style: `**a****b**` is not bold, and `]` and `(` make a link."""
    runs: list[Span] = []
    texts: list[str] = []
    look = (0, "")
    for text, style, target in spans:
        if not (text or target):
            continue
        if style and not target and not style & CODE and text.isspace():
            style &= look[0]
        if (style, target) != look or style & IMAGE:
            if texts:
                runs.append(("".join(texts), look[0], look[1]))
            texts, look = [], (style, target)
        texts.append(text)
    return [*runs, ("".join(texts), *look)]


def _escaped(sign: re.Match[str]) -> str:
    return "\\" + sign[0]


def _shown(text: str, style: int, misread: re.Pattern[str]) -> str:
    if not style & CODE or not text:
        return misread.sub(_escaped, text)
    ends = text[0] + text[-1]
    pad = " " if "`" in ends or (ends == "  " and text.strip(" ")) else ""
    fence = backticks(text, 1)
    return f"{fence}{pad}{text}{pad}{fence}"


def _linked(text: str, style: int, target: str) -> str:
    if not style & (CODE | IMAGE) and text in ("", target) and _ADDRESS.fullmatch(target):
        return f"<{target}>"
    if style & CODE and "]:" in text:  # even in backticks, it would define a link and show nothing
        label = f"<code>{_MISREAD_IN_LABEL.sub(_escaped, text)}</code>"
    else:
        label = _shown(text if style & IMAGE else text or target, style, _MISREAD_IN_LABEL)
    target = _NOT_IN_TARGET.sub(lambda sign: quote(sign[0]), target)
    return f"{'!' if style & IMAGE else ''}[{label}]({_MISREAD_IN_TARGET.sub(_escaped, target)})"


def _opening(span: Span) -> str:
    """Stands for the first character that the span will be written with."""
    text, style, target = span
    return "<" if style or target else text


def _wrapped(core: str, style: int, before: str, after: str) -> str:
    """Markdown's signs count only at the edge of a word. Elsewhere it takes HTML tags."""
    plain = not style & _TAGS_ONLY and (not style & STRIKE or style & _WRAPPED == STRIKE)
    signs = before not in ("*", "~") and after not in ("*", "~")
    signs = signs and (_parts_words(before) or (plain and core[0].isalnum()))
    signs = signs and (_parts_words(after) or (plain and core[-1].isalnum()))
    for flag, sign, tag in _FORMS:
        if style & flag:
            core = f"{sign}{core}{sign}" if sign and signs else f"<{tag}>{core}</{tag}>"
    return core


def _parts_words(char: str) -> bool:
    return char in " \n\xa0" or char in string.punctuation or unicodedata.category(char)[0] == "P"
