"""Reads JQL, and turns the names in it into what the index holds."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from headwater.demo.jira.index import TIMES, Clause, Group, Node, Order
from headwater.demo.jira.model import Refusal
from headwater.demo.jira.site import Site
from headwater.support import moments

_TOKEN = re.compile(
    r"""\s*(?: (?P<quoted>"(?:[^"\\\n\r]|\\.)*"|'(?:[^'\\\n\r]|\\.)*')
             | (?P<sign>!=|>=|<=|[=<>(),])
             | (?P<word>[^\s"'=!<>(),~|&{}*/%+^$\#@?;\[\]\\]+)
             | (?P<stray>\S) )""",
    re.VERBOSE,
)
_ESCAPES = {'"': '"', "'": "'", "\\": "\\", "t": "\t", "n": "\n", "r": "\r", " ": " "}
_RESERVED = re.compile(
    "a|access|add|after|all|an|and|any|are|as|asc|before|by|cf|changed|desc|do|empty|end|for|from"
    "|go|if|in|is|mod|new|no|not|null|of|on|or|order|out|set|to|user|was"
)
_ALIASES = {"key": "id", "issue": "id", "issuekey": "id", "type": "issuetype"}
_LISTS = {"=": "in", "in": "in", "is": "in", "!=": "not in", "not in": "not in", "is not": "not in"}
_NOTHING = Clause("id", "in", frozenset())


class Query(NamedTuple):
    where: Group
    order: Order
    unknown: list[str]  # Data Center refuses a query for these; Cloud says nothing


class _Token(NamedTuple):
    kind: str | None
    text: str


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
        self._site = site
        self._unknown: list[str] = []
        found = [_Token(m.lastgroup, m[0].lstrip()) for m in _TOKEN.finditer(jql.rstrip())]
        self._tokens = [_Token("end", ""), *reversed(found)]

    def query(self) -> Query:
        bare = self._tokens[-1].text.lower() in ("", "order")
        where = Group.of("and", [] if bare else [self._any()])
        order = []
        if self._take("order"):
            self._expect("by")
            order = self._series(self._sort, ",")
        self._expect("")
        return Query(where, tuple(order), self._unknown)

    def _take(self, *texts: str) -> str | None:
        return self._tokens.pop().text.lower() if self._tokens[-1].text.lower() in texts else None

    def _expect(self, *texts: str) -> str:
        if (text := self._take(*texts)) is None:
            wanted, got = " or ".join(texts) or "the end", self._tokens[-1].text
            raise Refusal(f"Error in the JQL Query: expected {wanted} but got '{got}'.")
        return text

    def _series(self, read: Callable[[], Any], separator: str) -> list[Any]:
        items = [read()]
        while self._take(separator):
            items.append(read())
        return items

    def _any(self) -> Node:
        parts = self._series(lambda: Group.of("and", self._series(self._term, "and")), "or")
        return Group.of("or" if len(parts) > 1 else "and", parts)

    def _term(self) -> Node:
        if self._take("("):
            node = self._any()
            self._expect(")")
            return node
        field = self._field()
        op = self._expect("=", "!=", ">=", "<=", ">", "<", "in", "is", "not")
        if op == "not":
            op += " " + self._expect("in")
        elif op == "is" and self._take("not"):
            op = "is not"
        if field in TIMES and op in ("=", ">=", ">", "<=", "<"):
            return self._span(field, op, self._time(self._word()))
        if field in TIMES or op not in _LISTS:
            raise Refusal(f"The operator '{op}' is not supported by the '{field}' field.")
        if op.endswith("in"):
            self._expect("(")
            values = self._series(self._value, ",")
            self._expect(")")
        else:
            values = [self._value()]
        return self._membership(field, _LISTS[op], values)

    def _word(self) -> _Token:
        kind, text = self._tokens.pop()
        if kind == "quoted":
            text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescape, text[1:-1])
            return _Token(kind, text.encode("utf-16", "surrogatepass").decode("utf-16"))
        if kind != "word" or _RESERVED.fullmatch(text.lower()):
            raise Refusal(f"Error in the JQL Query: '{text}' is reserved. Quote it to use it.")
        return _Token(kind, text)

    def _field(self) -> str:
        name = self._word().text.lower()
        return _ALIASES.get(name, name)

    def _value(self) -> str | None:
        return None if self._take("empty", "null") else self._word().text

    def _sort(self) -> tuple[str, bool]:
        if (field := self._field()) not in (*TIMES, "id"):
            raise Refusal(f"Not able to sort using field '{field}'.")
        direction = self._take("asc", "desc") or ("desc" if field in TIMES else "asc")
        return field, direction == "desc"

    def _time(self, token: _Token) -> int:
        if token.kind == "word" and token.text.isdecimal():
            return int(token.text)
        for pattern in ("%Y-%m-%d %H:%M", "%Y-%m-%d"):  # no seconds, and no offset
            with suppress(ValueError):
                local = datetime.strptime(token.text.replace("/", "-"), pattern)
                return moments.to_millis(local.replace(tzinfo=ZoneInfo(self._site.time_zone)))
        raise Refusal(f"Date value '{token.text}' is invalid.")

    def _span(self, field: str, op: str, millis: int) -> Node:
        if op == "=":
            return Group("and", (Clause(field, ">=", millis), Clause(field, "<", millis + 1)))
        return Clause(field, ">=" if ">" in op else "<", millis + (op in (">", "<=")))

    def _membership(self, field: str, op: str, values: list[str | None]) -> Clause:
        if field not in ("id", "project", "status", "issuetype", "assignee", "reporter", "labels"):
            self._unknown.append(f"Field '{field}' does not exist.")
            return _NOTHING
        meant: set[Any] = set()
        for value in values:
            found = [None] if value is None else list(self._meanings(field, value))
            if not found:
                self._unknown.append(f"The value '{value}' does not exist for the field '{field}'.")
            meant.update(found)
        return Clause(field, op, frozenset(meant))

    def _meanings(self, field: str, value: str) -> Iterable[int | str]:
        site, lower = self._site, value.lower()
        match field:
            case "id":
                if issue := site.find(value):
                    yield issue.id
            case "project":
                if (project := site.find_project(value)) and project.key not in site.hidden:
                    yield project.id
            case "status":
                for name, namesakes in site.statuses.items():
                    yield from (s.id for s in namesakes if lower in (str(s.id), name.lower()))
            case "issuetype":
                yield from (n for n, id in site.types.items() if lower in (str(id), n.lower()))
            case "labels":
                yield value
            case _:
                if user := site.find_user(value):
                    yield user.name
