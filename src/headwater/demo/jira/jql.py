"""The syntax of JQL."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from headwater.demo.jira.clauses import (
    NOTHING,
    TEXTS,
    TIMES,
    Clause,
    Group,
    Node,
    Order,
    negated,
    words,
)
from headwater.demo.jira.fields import EPIC_LINK, FLAGGED, SPRINT
from headwater.demo.jira.model import Refusal
from headwater.demo.jira.site import SampleSite
from headwater.support import moments

# ---- What the fields, values and functions of a JQL clause mean on a site.


_ALIASES = {"key": "id", "issue": "id", "issuekey": "id", "issuetype": "type", "level": "security"}
_ALIASES |= {"createddate": "created", "updateddate": "updated", "resolutiondate": "resolved"}
_ALIASES |= {"duedate": "due", SPRINT: "sprint", EPIC_LINK: "epic", FLAGGED: "flagged"}
_PEOPLE = ("assignee", "reporter", "creator")
_ISSUES = ("id", "parent", "epic")
_NAMED = ("type", "priority", "resolution", "security")
_OTHERS = ("project", "status", "statuscategory", "labels", "sprint", "flagged")
_PARTS = {"component": "components", "fixversion": "versions", "affectedversion": "versions"}
_DATES = (*TIMES, "resolved", "due")
_KNOWN = {*_PEOPLE, *_ISSUES, *_NAMED, *_OTHERS, *_PARTS, *_DATES, *TEXTS}
_LISTS = {"=": "in", "in": "in", "is": "in", "!=": "not in", "not in": "not in", "is not": "not in"}
_CATEGORIES = {"to do": "new", "in progress": "indeterminate", "2": "new", "3": "done"}
_CATEGORIES |= {"4": "indeterminate"} | {key: key for key in ("new", "indeterminate", "done")}
_SPRINT_STATES = {"opensprints": "active", "closedsprints": "closed", "futuresprints": "future"}
_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60}


class Operand(NamedTuple):
    kind: str  # word, quoted, function or empty
    text: str


class Terms:
    def __init__(self, site: SampleSite) -> None:
        self._site = site
        self.unknown: list[str] = []  # Data Center refuses a query for these; Cloud says nothing

    def field(self, name: str) -> str:
        name = name.lower()
        if name not in _KNOWN:
            ids = (id for id, field in self._site.fields.items() if field.name.lower() == name)
            name = next(ids, name)
        return _ALIASES.get(name, name)

    def clause(self, field: str, op: str, operands: list[Operand]) -> Node:
        custom = self._site.fields.get(field)
        if field not in _KNOWN and not custom:
            self.unknown.append(f"Field '{field}' does not exist or you may not view it.")
            return NOTHING
        first, textual = operands[0], field in TEXTS or (custom and custom.type == "string")
        if op in _LISTS and first.kind == "empty" and len(operands) == 1 and field not in TIMES:
            return Clause(field, _LISTS[op], frozenset([None]))
        if textual and op in ("~", "!~"):
            return Clause(field, op, frozenset(words(first.text)))
        if field in _DATES and op in ("=", ">=", ">", "<=", "<"):
            return _span(field, op, self._time(field, first))
        if op in (">=", ">", "<=", "<") and custom and custom.type == "number":
            return Clause(field, op, self._number(field, first.text))
        if op in (">=", ">", "<=", "<") and field == "priority":
            return self._priorities(op, first)
        if op in (">=", ">", "<=", "<") and field == "id":
            return self._keys(op, first)
        if textual or field in _DATES or op not in _LISTS or op.startswith("is"):
            raise Refusal(f"The operator '{op}' is not supported by the '{field}' field.")
        return Clause(
            field, _LISTS[op], frozenset().union(*(self._set(field, o) for o in operands))
        )

    def _set(self, field: str, operand: Operand) -> set[Any]:
        kind, text = operand
        if kind == "empty" or (field, text.lower()) == ("resolution", "unresolved"):
            return {None}
        if kind == "function":
            return set(self._call(field, text))
        if not (found := set(self._meanings(field, text))):
            self.unknown.append(f"The value '{text}' does not exist for the field '{field}'.")
        return found

    def _meanings(self, field: str, value: str) -> Iterable[Any]:
        site, lower = self._site, value.lower()

        def ids(things: Iterable[Any]) -> list[int]:
            return [it.id for it in things if lower in (str(it.id), it.name.lower())]

        match field:
            case _ if field in _ISSUES:
                return [issue.id] if (issue := site.find(value)) else []
            case _ if field in _PEOPLE:
                return [user.name] if (user := site.find_user(value)) else []
            case _ if field in _NAMED:
                return (n for n, id in site.names[field].items() if lower in (str(id), n.lower()))
            case _ if field in _PARTS:
                return ids(it for p in site.visible_projects() for it in getattr(p, _PARTS[field]))
            case "project":
                if (project := site.find_project(value)) and project.key not in site.hidden:
                    return [project.id]
                return ids(site.visible_projects())
            case "status":
                return ids(status for namesakes in site.statuses.values() for status in namesakes)
            case "statuscategory":
                return [_CATEGORIES[lower]] if lower in _CATEGORIES else []
            case "sprint":
                return ids(site.sprints.values())
            case "flagged":
                return [True] if lower == "impediment" else []
            case _ if field in site.fields and site.fields[field].type == "number":
                return [self._number(field, value)]
        return [value]

    def _call(self, field: str, name: str) -> Iterable[Any]:
        site, lower = self._site, name.lower()
        if field == "sprint" and lower in _SPRINT_STATES:
            return (it.id for it in site.sprints.values() if it.state == _SPRINT_STATES[lower])
        if field in _PEOPLE and lower == "currentuser":
            return ["ada"]
        if _PARTS.get(field) == "versions" and lower in ("releasedversions", "unreleasedversions"):
            versions = (it for project in site.projects.values() for it in project.versions)
            return (it.id for it in versions if it.released == (lower == "releasedversions"))
        raise Refusal(f"Unable to find JQL function '{name}()'.")

    def _priorities(self, op: str, operand: Operand) -> Clause:
        ids = self._site.priorities  # the highest has the lowest ID
        bounds = [ids[name] for name in self._set("priority", operand) if name]
        names = (
            name
            for name, id in ids.items()
            for bound in bounds
            if ("=" in op if id == bound else (id < bound) == (">" in op))
        )
        return Clause("priority", "in", frozenset(names))

    def _keys(self, op: str, operand: Operand) -> Node:
        """Keys compare by their number, and only within the project of the one that is named."""
        issues = [self._site.issues[id] for id in self._set("id", operand) if id]
        if not issues:
            return NOTHING
        project = Clause("project", "in", frozenset([issues[0].home.id]))
        return Group.of("and", [project, Clause("number", op, issues[0].number)])

    def _number(self, field: str, text: str) -> float:
        with suppress(ValueError):
            return float(text)
        raise Refusal(f"The value '{text}' for the field '{field}' is not a number.")

    def _time(self, field: str, operand: Operand) -> int:
        kind, text = operand
        if kind == "word" and text.isdecimal():
            return int(text)
        if (kind, text.lower()) == ("function", "now"):
            text = "0m"
        if ago := re.fullmatch(r"([+-]?\d+)([wdhm])", text):
            return round((self._site.clock() + int(ago[1]) * _SECONDS[ago[2]]) * 1000)
        zone = ZoneInfo("UTC" if field == "due" else self._site.time_zone)
        for pattern in ("%Y-%m-%d %H:%M", "%Y-%m-%d"):  # no seconds, and no offset
            with suppress(ValueError):
                local = datetime.strptime(text.replace("/", "-"), pattern)
                return moments.to_millis(local.replace(tzinfo=zone))
        raise Refusal(f"Date value '{text}' for field '{field}' is invalid.")


def _span(field: str, op: str, millis: int) -> Node:
    if op == "=":
        return Group("and", (Clause(field, ">=", millis), Clause(field, "<", millis + 1)))
    return Clause(field, ">=" if ">" in op else "<", millis + (op in (">", "<=")))


# ---- The syntax of JQL.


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


class ParsedJql(NamedTuple):
    where: Group
    order: Order
    unknown: list[str]  # Data Center refuses a query for these; Cloud says nothing


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse(jql: str, site: SampleSite) -> ParsedJql:
    return _Parser(jql, site).query()


def _unescape(match: re.Match[str]) -> str:
    if len(match[1]) > 1:
        return chr(int(match[1][1:], 16))
    if match[1] not in _ESCAPES:
        raise Refusal(f"Error in the JQL Query: '{match[0]}' is an illegal escape sequence.")
    return _ESCAPES[match[1]]


class _Parser:
    def __init__(self, jql: str, site: SampleSite) -> None:
        self._jql, self._terms, self._depth = jql, Terms(site), 0
        found = [_Token(m.lastgroup or "", m[0], m.start()) for m in _TOKEN.finditer(jql)]
        self._tokens = [_Token("end", "", len(jql)), *reversed(found)]

    def query(self) -> ParsedJql:
        bare = self._tokens[-1].text.lower() in ("", "order")
        where = Group.of("and", [] if bare else [self._any()])
        order = []
        if self._take("order"):
            self._expect("'BY'", "by")
            order = self._series(self._sort, ",")
        self._expect("either 'OR' or 'AND'", "")
        return ParsedJql(where, tuple(order), self._terms.unknown)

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
