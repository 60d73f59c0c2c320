"""Reads the styles, links and images within a line of wiki markup."""

import html
import re

from headwater.sources.jira.tables.text import spans
from headwater.sources.jira.tables.text.spans import BREAK, Span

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


def read(text: str, style: int = 0, target: str = "") -> list[Span]:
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


def cells(row: str) -> list[str]:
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
        return [*read(f"{label} " if label else "", style), (f"@{target[1:]}", style, "")]
    target = target.removeprefix("^")  # an attachment
    return (
        read(label, style, target) if label else [(target.removeprefix("mailto:"), style, target)]
    )
