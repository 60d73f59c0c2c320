"""Reads which lists an OpenAPI spec describes, and how they nest. It sends no request.

A `$ref` is followed only within the spec. Any other stands for a schema that is unknown.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin, urlsplit

from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

from headwater.errors import UsageError
from headwater.net.urls import climbs, origin
from headwater.sources.http.discovery.address import Address, Hints
from headwater.sources.http.discovery.parameters import is_for_paging, is_for_size
from headwater.sources.http.fields import plain

PARAMETER = re.compile(r"\{([^{}/]+)\}")

_MOST_STEPS = 20  # from one `$ref` to the next
_MOST_SERVERS = 5
_MOST_VARIANTS = 50  # of one schema, which may refer to itself
_ENVELOPE_DEPTH, _WIDEST_ENVELOPE = 3, 15  # levels and fields, around the records
_SEARCH = re.compile(r"/(search|filter|list|query)/?$", re.IGNORECASE)
_PLURAL = re.compile(r"[^su]s/?$")
_EVERYTHING = ("all", "any")

Node = dict[str, Any]


@dataclass(eq=False)
class SpecList:
    """A GET that seems to give a list of records."""

    path: str  # as the spec spells it, such as /projects/{id}/issues
    query: dict[str, Any]  # what it requires, and what makes it list all of its records
    hints: Hints
    lacking: list[str]  # required parameters with no value in the spec. A parent may fill one
    name: str = ""  # of its table
    parent: "SpecList | None" = None
    children: list["SpecList"] = field(default_factory=list)

    @property
    def parameters(self) -> list[str]:
        """Those that its ancestors fill."""
        return PARAMETER.findall(self.path) + self.lacking

    @property
    def is_unpaged(self) -> bool:
        """Whether the spec says so."""
        return not any(map(is_for_paging, self.hints.parameters))

    def family(self) -> Iterator["SpecList"]:
        yield self
        for child in self.children:
            yield from child.family()

    def line(self) -> list["SpecList"]:
        """Its ancestors, and then itself."""
        return [*self.parent.line(), self] if self.parent else [self]


class Spec:
    def __init__(self, document: Any) -> None:
        self._document = _node(document)
        self._resolver = Registry[Any]().with_resource("", Resource.opaque(document)).resolver()
        paths = _node(self._document.get("paths")).items()
        self._paths = {path: self._resolved(it) for path, it in paths if _is_plain_path(path)}
        if not (self._paths and self._document.keys() & {"openapi", "swagger"}):
            raise UsageError("This is not an OpenAPI spec, or the spec has no `paths`.")
        self.left_out: dict[str, str] = {}  # why, by the request
        self._records_below: dict[str, list[str]] = {}  # paths such as /orders/{id}, by their list
        for path, item in self._paths.items():
            if "get" in item and (match := re.fullmatch(r"(.*)/\{[^{}/]+\}(\.json|/)?", path)):
                self._records_below.setdefault(_shape(match[1]), []).append(path)
        self.roots = self._nested(list(self._lists()))
        _name([it for root in self.roots for it in root.family()])

    @property
    def servers(self) -> list[str]:
        """Their URLs, which may be relative."""
        found = []
        for server in (it for it in _items(self._document.get("servers")) if "url" in _node(it)):
            url = str(server["url"])
            for name, variable in _node(server.get("variables")).items():
                url = url.replace(f"{{{name}}}", str(_node(variable).get("default", "")))
            found.append(url)
        if "swagger" in self._document:
            host = f"//{self._document['host']}" if "host" in self._document else ""
            found.append(f"{host}{self._document.get('basePath', '/')}")
        return found

    def base_paths(self, url: str) -> list[str]:
        """Where the API may lie on the host of the spec's own `url`, the likeliest first.

        Of a server on another host, only the path is taken.
        """
        servers = [it for server in self.servers[:_MOST_SERVERS] if (it := _joined(url, server))]
        servers.sort(key=lambda it: origin(it) != origin(url))
        paths = [urlsplit(it).path for it in (*servers, urljoin(url, "/"), urljoin(url, "."))]
        return list(
            dict.fromkeys(
                it.rstrip("/") for it in paths if _is_plain_path(it or "/") and "{" not in it
            )
        )

    # ---- Which operations give lists

    def _lists(self) -> Iterator[SpecList]:
        for path, item in self._paths.items():
            post = _node(item.get("post"))
            if post and _SEARCH.search(path) and self._gives_list(post) is not False:
                self.left_out[f"POST {path}"] = (
                    "This list takes a POST. Add it separately, with --data."
                )
            if not (get := _node(item.get("get"))):
                continue
            found = self._list(
                path, [*_items(item.get("parameters")), *_items(get.get("parameters"))]
            )
            gives_list = self._gives_list(get, of_one=path.rstrip("/").endswith("}"))
            if gives_list is None:  # a GET such as /logout may change something, so it needs a sign
                has_size = any(map(is_for_size, found.hints.parameters))
                gives_list = bool(found.hints.key or has_size or _PLURAL.search(path))
            if gives_list and get.get("deprecated") is True:
                self.left_out[f"GET {path}"] = "The spec calls it deprecated."
            elif gives_list:
                yield found

    def _list(self, path: str, declared: list[Any]) -> SpecList:
        parameters = {
            str(it.get("name")): it
            for it in map(self._resolved, declared)
            if it.get("in") == "query"
        }
        query, lacking, takes_time = dict[str, Any](), [], {}
        for name, parameter in parameters.items():
            schemas = self._variants(parameter.get("schema", parameter))
            choices = [it for schema in schemas for it in _items(schema.get("enum"))]
            default = next((it["default"] for it in schemas if "default" in it), None)
            takes_time[name] = any(it.get("format") in ("date-time", "date") for it in schemas)
            everything = [it for it in choices if str(it).lower() in _EVERYTHING]
            if len(everything) == 1:  # beside each other, the two are ways to match
                query |= {} if default in everything else {name: everything[0]}
            elif parameter.get("required") is True:
                value = choices[0] if len(choices) == 1 else default
                if isinstance(value, str | int | float):
                    query[name] = value
                elif is_for_paging(name):  # discovery looks for the lowest value that is accepted
                    query[name] = 1 if Address.of(f"?{name}=1").place else 100
                else:
                    lacking.append(name)
        records = self._records_below.get(_shape(path), [])
        key = PARAMETER.findall(records[0])[-1] if records else None
        return SpecList(path, query, Hints(takes_time, key, tuple(records)), lacking)

    def _gives_list(self, operation: Node, *, of_one: bool = False) -> bool | None:
        """None if the spec does not say. A path `of_one` record needs an array at the top."""
        responses = {str(status): it for status, it in _node(operation.get("responses")).items()}
        response = self._resolved(responses.get("200") or responses.get("2XX"))
        content = _node(response.get("content"))
        kinds = [it for kind, it in content.items() if re.search(r"json|csv|\*", str(kind))]
        if (responses and not responses.keys() & {"200", "2XX", "default"}) or (
            content and not kinds
        ):
            return False
        schemas = [
            it for kind in kinds or [response] for it in self._variants(_node(kind).get("schema"))
        ]
        if self._holds_records(schemas, 0 if of_one else _ENVELOPE_DEPTH):
            return True
        is_described = any(it.get("properties") or _type(it) - {"object", "null"} for it in schemas)
        return False if is_described or of_one else None

    def _holds_records(self, schemas: list[Node], depth: int) -> bool:
        for schema in schemas:
            if "array" in _type(schema) or "items" in schema:
                types = {it for item in self._variants(schema.get("items")) for it in _type(item)}
                return not types or "object" in types
        fields = {
            name: it for schema in schemas for name, it in _node(schema.get("properties")).items()
        }
        names = list(map(str, fields))
        is_page = any(is_for_paging(it) or "total" in it.lower() for it in names)
        is_record = len(names) > _WIDEST_ENVELOPE or ("id" in map(plain, names) and not is_page)
        return bool(depth and not is_record) and any(
            self._holds_records(self._variants(it), depth - 1)
            for name, it in fields.items()
            if plain(str(name)) not in ("links", "errors", "warnings")
        )

    def _variants(self, schema: Any) -> list[Node]:
        """The schema, and those that it is composed of."""
        found, waiting = list[Node](), [schema]
        while waiting and len(found) < _MOST_VARIANTS:
            own = waiting.pop(0)
            found.append(node := self._resolved(own) | _node(own))
            waiting += [it for word in ("allOf", "anyOf", "oneOf") for it in _items(node.get(word))]
        return found

    def _resolved(self, node: Any) -> Node:
        for _ in range(_MOST_STEPS):
            if not isinstance(reference := _node(node).get("$ref"), str):
                return _node(node)
            try:
                node = self._resolver.lookup(reference).contents
            except (Unresolvable, ValueError, TypeError):
                break
        return {}

    # ---- How they nest

    def _nested(self, lists: list[SpecList]) -> list[SpecList]:
        """/projects/{id}/issues is a child of /projects, and so is /issues?project_id=….

        Gives the lists that have no parent.
        """
        by_shape: dict[str, SpecList] = {}
        for it in sorted(lists, key=lambda it: len(it.parameters)):
            above = re.match(r"(.*)/\{\}[^{]*$", shape := _shape(it.path))
            it.parent = by_shape.get(above[1]) if above else None
            if len(it.parameters) == len(it.lacking) == 1:
                it.parent = _named_by(it.lacking[0], by_shape.values())
            if it.lacking and not (it.parent and len(it.parameters) == 1):
                why = (
                    f"This list needs a value for {', '.join(it.lacking)}. Add the list "
                    "separately, by its URL."
                )
            elif it.parameters and not it.parent:
                why = f"No list that can be read gives a value for {{{it.parameters[-1]}}}."
            elif it.parent and it.parent.lacking:
                why = f"Its parent, {it.parent.path}, is read by a parameter in its query."
            elif shape in by_shape:
                why = f"It is the same as {by_shape[shape].path}."
            else:
                by_shape[shape] = it
                if it.parent:
                    it.parent.children.append(it)
                continue
            self.left_out[f"GET {it.path}"] = why
        return [it for it in by_shape.values() if not it.parent]


def _named_by(parameter: str, lists: Iterable[SpecList]) -> SpecList | None:
    """The list of the things that such as `project_id` identifies."""
    thing = re.fullmatch(r"(.+?)y?(id|uuid|key|name)", plain(parameter))
    for it in (it for it in lists if not it.parameters):
        if thing and re.fullmatch(f"{thing[1]}(y|y?s|i?es)?", plain(Address.of(it.path).name)):
            return it
    return None


def _name(lists: list[SpecList]) -> None:
    """After the path's last part. Where that is not enough, the parts before it are added."""

    def named(it: SpecList, length: int) -> str:
        parts = Address.of(PARAMETER.sub("", it.path)).parts
        if length == 1:
            return Address.of("/".join(parts[-1:] if it.parent else parts)).name
        return Address.of("_".join(parts[-length:])).name

    taken = {"state"}  # a child cannot have that name
    waiting = sorted(lists, key=lambda it: _shape(it.path).count("/"))
    for length in (1, 2, 3):
        names = {it: named(it, length) for it in waiting}
        depths: dict[str, list[int]] = {}
        for it, name in names.items():
            depths.setdefault(name, []).append(_shape(it.path).count("/"))
        for it, name in names.items():
            # Of /comments and /issues/{id}/comments, the first keeps the short name.
            own, *rivals = depths[name]
            if name not in taken and (not rivals or (own < rivals[0] and not it.parent)):
                it.name = name
                taken.add(name)
        waiting = [it for it in waiting if not it.name]
    for number, it in enumerate(waiting, 2):
        it.name = f"{named(it, 2)}_{number}"


def _shape(path: str) -> str:
    """Without the names and the number of its parameters."""
    return re.sub(r"(\.json|/)$", "", re.sub(r"(/\{\})+", "/{}", PARAMETER.sub("{}", path)))


def _is_plain_path(path: object) -> bool:
    is_sound = isinstance(path, str) and re.fullmatch(r"/[^\s?#\\]*", path) and path.isprintable()
    return bool(is_sound) and not climbs(PARAMETER.sub("x", str(path)))


def _joined(url: str, server: str) -> str | None:
    try:
        return joined if origin(joined := urljoin(url, server)) else None
    except ValueError:
        return None


def _type(schema: Node) -> set[str]:
    """OpenAPI 3.1 allows several."""
    return set(map(str, _items(schema["type"]) or [schema["type"]])) if "type" in schema else set()


def _node(value: Any) -> Node:
    return value if isinstance(value, dict) else {}


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
