"""Rich text as Markdown, judged by what a CommonMark parser with GFM's tables makes of it."""

import re
from html import escape
from html.parser import HTMLParser
from random import Random

import pytest
from markdown_it import MarkdownIt

from headwater.sources.jira.tables.text import markdown

PARSER = MarkdownIt("commonmark", {"maxNesting": 400}).enable(["table", "strikethrough"])
URL = "https://x.example/a_(b)"


def shown(value):
    """The page, without the line breaks between its tags."""
    page = PARSER.render(markdown(value))
    return re.sub(r"(?<=>)\n|\n(?=<(?:ul|ol|pre|/li))", "", page).replace("&quot;", '"')


def node(kind, *content, **attrs):
    children = [text(it) if isinstance(it, str) else it for it in content]
    return {"type": kind, "attrs": attrs} | ({"content": children} if children else {})


def text(words, *marks):
    marks = [{"type": it} if isinstance(it, str) else it for it in marks]
    return {"type": "text", "text": words, "marks": marks}


def p(*content):
    return node("paragraph", *content)


def li(*content):
    return node("listItem", *(p(it) if isinstance(it, str) else it for it in content))


def row(*cells):
    return node("tableRow", *(node("tableCell", p(c)) if isinstance(c, str) else c for c in cells))


def table(head, *rows):
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    top = "".join(f"<th>{cell}</th>" for cell in head)
    return f"<table><thead><tr>{top}</tr></thead>{body and f'<tbody>{body}</tbody>'}</table>"


ADF = {
    "a list's start": (
        [node("orderedList", li("a"), li("b"), order=5)],
        '<ol start="5"><li>a</li><li>b</li></ol>',
    ),
    "a start within an item": (
        [node("bulletList", li("a", node("orderedList", li("b"), order=0)))],
        '<ul><li><p>a</p><ol start="0"><li>b</li></ol></li></ul>',
    ),
    "lists in a row": (
        [node("orderedList", li("a")), p(), node("orderedList", li("b"), order=9)],
        '<ol><li>a</li></ol><ol start="9"><li>b</li></ol>',
    ),
    "an empty item": (
        [node("bulletList", li("a", node("orderedList", li(), li("b"))), li())],
        "<ul><li><p>a</p><ol><li></li><li>b</li></ol></li></ul>",
    ),
    "nested tasks": (
        [
            node(
                "taskList",
                node("taskItem", "a", state="TODO"),
                node("taskList", node("taskItem", "b", state="DONE")),
                node("blockTaskItem", p("c"), state="DONE"),
            )
        ],
        "<ul><li>[ ] a<ul><li>[x] b</li></ul></li><li>[x] c</li></ul>",
    ),
    "backticks in code": (
        [p(text("`a``", "code")), node("codeBlock", "```\n\n  b", language="c++")],
        '<p><code>`a``</code></p><pre><code class="language-c++">```\n\n  b\n</code></pre>',
    ),
    "code in a link": (
        [p(text("a]:", "code", node("link", href="/u")))],
        '<p><a href="/u"><code>a]:</code></a></p>',
    ),
    "code in a quoted item": (
        [node("panel", node("bulletList", li("a", node("codeBlock", "b\n\nc", language="`"))))],
        "<blockquote><ul><li><p>a</p><pre><code>b\n\nc\n</code></pre></li></ul></blockquote>",
    ),
    "cards": (
        [
            p("See ", node("inlineCard", url=URL)),
            node("blockCard", data={"name": "Plan", "url": URL}),
            node("blockCard", datasource={"parameters": {"jql": "type = Bug"}}),
        ],
        f'<p>See <a href="{URL}">{URL}</a></p><p><a href="{URL}">Plan</a></p><p>type = Bug</p>',
    ),
    "extensions": (
        [
            node("extension", extensionKey="toc"),
            node("bodiedExtension", p("b"), extensionKey="x", parameters={"extensionTitle": "A"}),
            p("c ", node("inlineExtension", extensionKey="x", text="d")),
        ],
        "<p>toc</p><p>A</p><p>b</p><p>c d</p>",
    ),
    "media": (
        [
            node("mediaSingle", node("media", id="7", alt="a.png"), node("caption", "Fig")),
            node("mediaGroup", node("media", type="external", url="/b c.png")),
        ],
        '<p><img src="media:7" alt="a.png" /></p><p>Fig</p><p><img src="/b%20c.png" alt="" /></p>',
    ),
    "small things": (
        [
            node("heading", "C #", level=9),
            p(node("mention", id="7"), node("emoji", shortName=":x:"), node("hardBreak"), "a"),
            p(node("date", timestamp="86400000"), " ", node("date", timestamp="9" * 20)),
            node("expand", p(node("status", text="LATE")), title="More"),
            node("rule"),
        ],
        f"<h6>C #</h6><p>@7:x:\na</p><p>1970-01-02 {'9' * 20}</p><p>More</p><p>LATE</p><hr />",
    ),
    "blocks in cells, and a row wider than the head": (
        [
            node(
                "table",
                row("a|b"),
                row(
                    node("tableCell", node("codeBlock", "x | y\nz")),
                    node("tableCell", node("heading", "c"), node("bulletList", li("d"), li("e"))),
                ),
            )
        ],
        table(["a|b", ""], ["<code>x | y</code><br><code>z</code>", "c<br>- d<br>- e"]),
    ),
    "merged cells": (
        [node("table", row(node("tableCell", p("a"), colspan=2, rowspan=2), "b"), row("c"))],
        table(["a", "", "b"], ["", "", "c"]),
    ),
    "unknown nodes": (
        [node("novel", p("b", node("odd", "c"), node("odder", text="d")), "e", title="a")],
        "<p>a</p><p>bcd</p><p>e</p>",
    ),
}


@pytest.mark.parametrize(("content", "page"), ADF.values(), ids=ADF)
def test_a_document_shows_what_jira_shows(content, page):
    assert shown(node("doc", *content)) == page


WIKI = {
    "h2. Plan\r\ntext\r\n----\r\nbq. said": (
        "<h2>Plan</h2><p>text</p><hr /><blockquote><p>said</p></blockquote>"
    ),
    " * a\n ** b\nmore\n *# c\n - d": (
        "<ul><li>a<ul><li>b\nmore</li></ul><ol><li>c</li></ol></li><li>d</li></ul>"
    ),
    "** a\n** b\n# c\n\n# d\ntext\n\n-- Ada": (
        "<ul><li>a</li><li>b</li></ul><ol><li>c</li></ol><ol><li>d\ntext</li></ol><p>-- Ada</p>"
    ),
    "# a\n{code:sql}\n# *b*\n{code}\n# c": (
        '<ol><li><p>a</p><pre><code class="language-sql"># *b*\n</code></pre></li>'
        "<li><p>c</p></li></ol>"
    ),
    "a{*}b{*}c {_}d{_} *e _f_* -g- +h+ x{^}2{^} ??i??": (
        "<p>a<strong>b</strong>c <em>d</em> <strong>e</strong> <em><strong>f</strong></em> "
        "<s>g</s> h x<sup>2</sup> <em>i</em></p>"
    ),
    f"(see {URL}).": f'<p>(see <a href="{URL}">{URL}</a>).</p>',
    "{*}Note:{*}this": "<p><strong>Note:</strong>this</p>",
    r"2*3*4 a_b_c x - y - z --all \*no\* C:\dir \\host\share [WARN] <b> 1. &amp; Hi! Go!": (
        r"<p>2*3*4 a_b_c x - y - z --all *no* C:\dir \\host\share [WARN] &lt;b&gt; 1. &amp; Hi! "
        "Go!</p>"
    ),
    "*a\nb* c\\\\d\\\\\ne": "<p>*a\nb* c\nd\ne</p>",
    "{{a`*b*}} x{{{}y{}}} {{{code}}}": (
        "<p><code>a`*b*</code> x<code>y</code> <code>{code}</code></p>"
    ),
    "see{noformat}```{noformat}{code:title=A.java|language=java}open": (
        "<p>see</p><pre><code>```\n</code></pre><p><strong>A.java</strong></p>"
        '<pre><code class="language-java">open\n</code></pre>'
    ),
    f"[*a*|{URL}|tip] [{URL}] http://x.example/_a_/b. [~ada] [^a b.txt] !c.png|width=9!": (
        f'<p><strong><a href="{URL}">a</a></strong> <a href="{URL}">{URL}</a> '
        '<a href="http://x.example/_a_/b">http://x.example/_a_/b</a>. @ada '
        '<a href="a%20b.txt">a b.txt</a> <img src="c.png" alt="c.png" /></p>'
    ),
    "{panel:title=T|bgColor=#fff}\n{quote}* {color:red}a{color}{quote}\n{panel}b": (
        "<blockquote><p><strong>T</strong></p><blockquote><ul><li>a</li></ul></blockquote>"
        "</blockquote><p>b</p>"
    ),
    "before\n||a||b||\n|[c|/d] {{e|f}}| |g\\|h|\n|i\n* j|{code}k|l{code}|\nafter": (
        "<p>before</p>"
        + table(
            ["a", "b", ""],
            ['<a href="/d">c</a> <code>e|f</code>', "", "g|h"],
            ["i<br>- j", "<code>k|l</code>", ""],
        )
        + "<p>after</p>"
    ),
}


@pytest.mark.parametrize(("wiki", "page"), WIKI.items(), ids=range(len(WIKI)))
def test_wiki_markup_shows_what_jira_shows(wiki, page):
    assert shown(wiki) == page


def test_plain_words_stay_as_people_search_for_them():
    words = r"Set pool_size to 2 * 3 in C:\app [WARN] R&D a < b (50%) #12 - done!"
    assert markdown(node("doc", p(words))) == markdown(words) == words
    assert markdown(None) is None


class Letters(HTMLParser):
    """Each character of a page but for spaces, with the tags around it."""

    def __init__(self, page):
        super().__init__()
        self.open, self.found = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        if tag != "br":
            self.open.append({"s": "strike", "del": "strike", "a": "link"}.get(tag, tag))

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        self.found += ((char, set(self.open)) for char in data if not char.isspace())


SIGNS = [*"ab1é  \n\r\t*_~`\\[]()<>&#!|-+=:.“", "amp;", "1. ", "---", "```", "    ", "<b>", "[x] "]
FRAMES = {
    "p": lambda spans: p(*spans),
    "h1": lambda spans: node("heading", *spans),
    "ul li": lambda spans: node("bulletList", li(p(*spans))),
    "table thead tr th": lambda spans: node("table", row(node("tableCell", p(*spans)))),
}


@pytest.mark.parametrize("tags", FRAMES)
def test_any_text_in_any_styles_reads_back_the_same(tags):
    rng = Random(tags)
    for _ in range(1500):
        spans, expected = [], []
        for _ in range(rng.randint(1, 4)):
            words = "".join(rng.choices(SIGNS, k=rng.randint(1, 5)))
            marks = rng.sample(["strong", "em", "strike", "code", "link"], rng.choice([0, 0, 1, 2]))
            if not words.strip():
                marks = [mark for mark in marks if mark != "link"]
            spans.append(text(words, *(node(mark, href="/u") for mark in marks)))
            expected += ((char, {*marks, *tags.split()}) for char in words if not char.isspace())
        written = markdown(node("doc", FRAMES[tags](spans)))
        found = Letters(PARSER.render(written)).found
        loose = {"p"} if tags == "ul li" else set()
        assert [(char, around - loose) for char, around in found] == expected, written


def test_no_word_is_lost_from_any_mix_of_wiki_markup():
    signs = [*"*_-+^~|[]!\\#  \n\n", "{{", "}}", "{*}", "||", "h1. ", "bq. ", "* ", "# ", "----"]
    signs += [
        "{code}",
        "{noformat}",
        "{quote}",
        "{panel}",
        "{color}",
        "\0",
        "`",
        "<",
        "[a|/",
        ".png",
    ]
    rng = Random(0)
    for _ in range(3000):
        parts = [rng.choice([*signs, *[f"w{n}w"] * 8]) for n in range(rng.randint(1, 25))]
        page = PARSER.render(markdown("".join(parts)))
        # A link's tooltip and an image's settings are not shown.
        wiki = re.sub(r"(\|/[^][|\n]*)\|[^][\n]*\]|(\.png)\|[^!\n]*!", r"\1\2]", "".join(parts))
        assert set(re.findall(r"w\d+w", wiki)) <= set(re.findall(r"w\d+w", page)), parts


def test_no_word_is_lost_from_any_tree_however_ill_formed():
    kinds = "paragraph heading codeBlock bulletList orderedList listItem taskList taskItem table"
    kinds = [*kinds.split(), "tableRow", "tableCell", "panel", "media", "novel", "text", None, []]
    odd = [None, 7, "x", [], {"level": [], "order": "nan", "colspan": 1e99, "url": {}}]
    rng = Random(0)

    def grow(depth, words):
        if not depth or rng.random() < 0.2:
            words.append(f"w{len(words)}w")
            return rng.choice([text(words[-1]), words[-1], {"text": words[-1], "marks": 3}])
        content = [grow(depth - 1, words) for _ in range(rng.randint(0, 3))]
        return {"type": rng.choice(kinds), "attrs": rng.choice(odd), "content": content}

    for _ in range(1000):
        words = []
        tree = {"type": "doc", "content": [grow(4, words), None]}
        assert re.findall(r"w\d+w", PARSER.render(markdown(tree))) == words, tree


def nested(depth, wrap):
    inner = p("end")
    for number in reversed(range(depth)):
        inner = wrap(p(f"w{number}w"), inner)
    return node("doc", inner)


def test_lists_keep_32_levels():
    page = "".join(f"<ul><li>w{number}w" for number in range(32)) + "</li></ul>" * 32
    assert shown("\n".join(f"{'*' * (n + 1)} w{n}w" for n in range(32))) == page
    document = nested(32, lambda *content: node("bulletList", li(*content)))
    assert re.sub("</?p>|end", "", shown(document)) == page


@pytest.mark.parametrize("kind", ["orderedList", "blockquote", "table", "novel", "paragraph"])
def test_far_deeper_nesting_keeps_its_words_and_stays_small(kind):
    written = markdown(nested(5000, lambda *content: node(kind, li(*content))))
    assert re.findall(r"w(\d+)w", written) == [str(number) for number in range(5000)]
    assert len(written) < 200 * 5000


def test_wiki_lists_far_deeper_stay_at_the_deepest_level():
    written = markdown("\n".join(f"{'#' * (n + 1)} w{n}w" for n in range(1000)))
    assert written.count("w") == 2000
    assert max(map(len, written.split("\n"))) < 200


def test_html_in_a_text_stays_text():
    words = '<script>alert("x")</script> <img src=x> <!-- a --> &lt;'
    assert shown(node("doc", p(words))) == f"<p>{escape(words, quote=False)}</p>"
