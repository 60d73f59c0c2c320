"""The syntax of JQL."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from headwater.demo.jira.clauses import TIMES, Group, Node, Order, negated
from headwater.demo.jira.model import Refusal
from headwater.demo.jira.site import Site
from headwater.demo.jira.terms import Operand, Terms

_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"\\\n\r]|\\.)*"|'(?:[^'\\\n\r]|\\.)*')
      | (?P<sign>!=|>=|<=|!~|&&|\|\||[=<>(),~!&|\[\]])
      | (?P<word>[^\s"'=!<>(),~|&{}*/%+^$\#@?;\[\]\\]+)
      | (?P<stray>\S)""",
    re.VERBOSE,
)
_ESCAPES = {'"': '"', "'": "'", "\\": "\\", "t": "\t", "n": "\n", "r": "\r", " ": " "}
_RESERVED = re.compile(
    "a|access|add|after|all|an|and|any|are|as|asc|before|by|cf|changed|desc|do|empty|end|for|from"
    "|go|if|in|is|mod|new|no|not|null|of|on|or|order|out|set|to|user|was"
)
_OPERATORS = ("=", "!=", ">=", "<=", ">", "<", "~", "!~", "in", "is", "not")
_DEEPEST = 100  # brackets


class Query(NamedTuple):
    where: Group
    order: Order
    unknown: list[str]  # Data Center refuses a query for these; Cloud says nothing


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse(jql: str, site: Site) -> Query:
    return _Parser(jql, site).query()


def _unescape(match: re.Match[str]) -> str:
    if len(match[1]) > 1:
        return chr(int(match[1][1:], 16))
    if match[1] not in _ESCAPES:
        raise Refusal(f"Error in the JQL Query: '{match[0]}' is an illegal escape sequence.")
    return _ESCAPES[match[1]]


class _Parser:
    def __init__(self, jql: str, site: Site) -> None:
        self._jql, self._terms, self._depth = jql, Terms(site), 0
        found = [_Token(m.lastgroup or "", m[0], m.start()) for m in _TOKEN.finditer(jql)]
        self._tokens = [_Token("end", "", len(jql)), *reversed(found)]

    def query(self) -> Query:
        bare = self._tokens[-1].text.lower() in ("", "order")
        where = Group.of("and", [] if bare else [self._any()])
        order = []
        if self._take("order"):
            self._expect("'BY'", "by")
            order = self._series(self._sort, ",")
        self._expect("either 'OR' or 'AND'", "")
        return Query(where, tuple(order), self._terms.unknown)

    def _error(self, problem: str) -> Refusal:
        lines = self._jql[: self._tokens[-1].at].split("\n")
        place = f"line {len(lines)}, character {len(lines[-1]) + 1}"
        return Refusal(f"Error in the JQL Query: {problem} ({place})")

    def _unexpected(self, wanted: str) -> Refusal:
        text = self._tokens[-1].text
        got = f"but got '{text}'" if text else "before the end of the query"
        return self._error(f"Expecting {wanted} {got}.")

    def _take(self, *texts: str) -> str | None:
        return self._tokens.pop().text.lower() if self._tokens[-1].text.lower() in texts else None

    def _expect(self, wanted: str, *texts: str) -> str:
        if (text := self._take(*texts)) is None:
            raise self._unexpected(wanted)
        return text

    def _series(self, read: Callable[[], Any], *separators: str) -> list[Any]:
        items = [read()]
        while self._take(*separators):
            items.append(read())
        return items

    def _any(self) -> Node:
        parts = self._series(self._all, "or", "||", "|")
        return Group.of("or" if len(parts) > 1 else "and", parts)

    def _all(self) -> Node:
        return Group.of("and", self._series(self._term, "and", "&&", "&"))

    def _term(self) -> Node:
        negative = False
        while self._take("not", "!"):
            negative = not negative
        node = self._bracketed() if self._take("(") else self._clause()
        return negated(node) if negative else node

    def _bracketed(self) -> Node:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._error("The query is nested too deeply.")
        node = self._any()
        self._expect("')'", ")")
        self._depth -= 1
        return node

    def _clause(self) -> Node:
        field, op = self._field(), self._expect("operator", *_OPERATORS)
        if op == "not":
            op += " " + self._expect("'IN'", "in")
        elif op == "is" and self._take("not"):
            op = "is not"
        if op.endswith("in") and self._take("("):
            operands = self._series(self._operand, ",")
            self._expect("')'", ")")
        else:
            operands = [self._operand()]
            if op.endswith("in") and operands[0].kind != "function":
                raise Refusal(f"Operator '{op}' does not support a non-list value for '{field}'.")
        return self._terms.clause(field, op, operands)

    def _word(self, wanted: str) -> Operand:
        kind, text, _ = self._tokens[-1]
        if kind not in ("word", "quoted"):
            raise self._unexpected(wanted)
        if kind == "quoted":
            text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescape, text[1:-1])
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        elif _RESERVED.fullmatch(text.lower()):
            raise self._error(f"'{text}' is a reserved JQL word. Put it in quotation marks.")
        self._tokens.pop()
        return Operand(kind, text)

    def _field(self) -> str:
        if not self._take("cf"):
            return self._terms.field(self._word("a field name").text)
        self._expect("'['", "[")
        number = self._word("a number").text
        self._expect("']'", "]")
        return self._terms.field(f"customfield_{number}")

    def _operand(self) -> Operand:
        if self._take("empty", "null"):
            return Operand("empty", "")
        word = self._word("either a value, list or function")
        if not self._take("("):
            return word
        self._expect("')'", ")")
        return Operand("function", word.text)

    def _sort(self) -> tuple[str, bool]:
        if (field := self._field()) not in (*TIMES, "id"):
            raise Refusal(f"Not able to sort using field '{field}'.")
        direction = self._take("asc", "desc") or ("desc" if field in TIMES else "asc")
        return field, direction == "desc"
