"""`headwater init http URL`: asks the API, and writes a config or adds to one."""

import json
import sys
import textwrap
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import typer

from headwater.cli.common import say_error
from headwater.cli.init import is_written
from headwater.cli.init_endpoint import Target
from headwater.cli.init_env import EnvFile
from headwater.config.check import check
from headwater.config.document import Document, read
from headwater.config.editing import edit_pipeline
from headwater.config.layout import inline
from headwater.config.variables import REFERENCE, escape
from headwater.engine.connections import Connections
from headwater.engine.world import World
from headwater.errors import ConfigError, RequestError, UsageError
from headwater.sources.http.discovery import Address, Discovery, discover
from headwater.support.redaction import Private

_DB = {"type": "sqlite", "path": "out.db"}
_SCHEDULE = '    # schedule: "*/5 * * * *" # followed by `headwater serve`'
_WIDTH = 100


def set_up(
    path: Path,
    url: str,
    headers: list[str],
    name: str | None,
    world: World | None = None,
    *,
    one_page: bool = False,
) -> str:
    """Gives the pipeline's name. Nothing is written unless the API gave a list."""
    target = Target.of(url, headers)
    name = name or Address.of(target.path).name
    existing = read(path) if is_written(path) else None
    _check_place(existing or Document(path, {}), name)
    used = {it["name"] for it in REFERENCE.finditer(json.dumps(existing.data if existing else ""))}
    env = EnvFile(path, used)
    target, found = _ask(path, target, world or World(), one_page)
    if found.may_be_cut:
        raise RequestError(
            f"{found.may_be_cut} If it has none, add --one-page. Nothing was written."
        )

    endpoints = dict(existing.data.get("endpoints") or {}) if existing else {}
    source = _name_for(target.endpoint(env.refer), "api", endpoints)
    output: dict[str, Any] = {"endpoint": _name_for(_DB, "db", endpoints), "table": name}
    hidden = {value: env.refer(stem, value) for value, stem in target.suspects.items()}
    pipeline = {
        "input": {"endpoint": source, **_escaped(found.input, hidden)},
        "output": output | ({"columns": found.columns} if found.columns else {}),
    }
    check(Document(path, {"endpoints": endpoints, "pipelines": {name: pipeline}}))
    _report(found)
    env.save()
    if existing:
        edit_pipeline(path, name, lambda _: pipeline, endpoints)
    else:
        path.write_text(_text(endpoints, name, pipeline, found.doubts), encoding="utf-8")
    return name


def _check_place(document: Document, name: str) -> None:
    """Before any request: the file is sound, and has room for a pipeline and table of this name."""
    if document.data and name in check(document).pipelines:
        raise UsageError(
            f"{document.path.name} has a pipeline {name} already, and it is left as it is. "
            "Name the new one with --name."
        )
    for other in sorted({*document.path.parent.glob("*.y*ml")} - {document.path}):
        with suppress(ConfigError):
            pipelines = read(other).data.get("pipelines")
            if isinstance(pipelines, dict) and name.lower() in (
                str(it).lower() for it in pipelines
            ):
                raise UsageError(
                    f"{other.name} has a pipeline {name} too, and in one folder the two would "
                    "share their state and table. Name the new one with --name."
                )
    endpoints = dict(document.data.get("endpoints") or {})
    source = _name_for({"type": "http", "url": "https://example.com"}, "api", endpoints)
    output = {"endpoint": _name_for(_DB, "db", endpoints), "table": name}
    with_endpoints = Document(
        document.path, document.data | {"endpoints": endpoints}, document.lines
    )
    check(with_endpoints.with_pipeline(name, {"input": {"endpoint": source}, "output": output}))


def _ask(path: Path, target: Target, world: World, one_page: bool) -> tuple[Target, Discovery]:
    """At a terminal, an API that wants a token gets one that stays out of the shell's history."""
    secrets: list[tuple[str, str]] = [(name, Private(it)) for it, name in target.suspects.items()]

    def as_it_is(name: str, secret: str) -> str:
        secrets.append((name, secret))
        return escape(secret)

    endpoint = target.endpoint(as_it_is) | {"retries": 2}
    config = check(Document(path, {"endpoints": {"api": endpoint}}))
    with Connections(config, world, say_error) as connections:
        context = connections.context
        for name, secret in secrets:
            if name != "API_USERNAME":  # hiding a name such as `admin` would garble messages
                context.secrets.add(f"${{{name}}}", secret)
        try:
            return target, discover(context.http("api"), target.path, one_page=one_page)
        except RequestError as error:
            message, status = context.secrets.redact(str(error)), error.status
    if status == 401 and not target.has_credentials and sys.stdin.isatty():
        token = typer.prompt("The API wants credentials. Bearer token", hide_input=True).strip()
        signed = replace(target, headers=target.headers | {"Authorization": f"Bearer {token}"})
        return _ask(path, signed, world, one_page)
    message, _, advice = message.partition(" Check the endpoint's ")  # there is none yet
    if status in (401, 403) and target.has_credentials:
        message += " Check the credentials, and what they may see."
    elif status in (401, 403):
        message += ' Send credentials, such as --header "Authorization: Bearer TOKEN".'
    elif advice:
        message += " Check the URL" + ("." if status else ", and the network or proxy.")
    raise RequestError(f"{message} Nothing was written.", status)


def _name_for(endpoint: dict[str, Any], stem: str, endpoints: dict[str, Any]) -> str:
    """That of an equal endpoint, or else a free one, under which it is added."""
    equal = (name for name, other in endpoints.items() if other == endpoint)
    name = next(equal, None) or _free(stem, endpoints)
    endpoints[name] = endpoint
    return name


def _free(stem: str, taken: Container[str]) -> str:
    return next(it for n in count(1) if (it := f"{stem}_{n}" if n > 1 else stem) not in taken)


def _escaped(value: Any, hidden: dict[str, str]) -> Any:
    """What the server or the URL says is text, and reads no variable but those for `hidden`."""
    if isinstance(value, dict):
        return {name: _escaped(item, hidden) for name, item in value.items()}
    if isinstance(value, list):
        return [_escaped(item, hidden) for item in value]
    if isinstance(value, str):
        value = escape(value)
        for secret, reference in hidden.items():
            value = value.replace(secret, reference)
    return value


def _report(found: Discovery) -> None:
    print(f"Asked the API {found.requests} times, and found:")
    for finding in found.findings:
        print(f"  {_printable(finding)}")
    if found.doubts:
        print("Unsure:")
    for doubt in found.doubts:
        print(*_wrapped(doubt, "  - ", "    "), sep="\n")


def _text(
    endpoints: dict[str, Any], name: str, pipeline: dict[str, Any], doubts: tuple[str, ...]
) -> str:
    lines = ["# yaml-language-server: $schema=headwater.schema.json"]
    lines += [*_block({"endpoints": endpoints}, "", 3), "", "pipelines:", f"  {inline(name)}:"]
    lines += [line for doubt in doubts for line in _wrapped(doubt, "    # Unsure: ", "    #   ")]
    return "\n".join([*lines, _SCHEDULE, *_block(pipeline, "    ", 2), ""])


def _block(settings: dict[str, Any], indent: str, levels: int) -> Iterator[str]:
    """The first `levels` have a line for each setting, and so has what is too long for one."""
    for name, value in settings.items():
        line = f"{indent}{inline(name)}: {inline(value)}"
        if isinstance(value, dict) and (levels > 1 or len(line) > _WIDTH):
            yield f"{indent}{inline(name)}:"
            yield from _block(value, f"{indent}  ", levels - 1)
        else:
            yield line


def _wrapped(text: str, first: str, later: str) -> list[str]:
    return textwrap.wrap(
        _printable(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _printable(text: str) -> str:
    """A field's name is the server's, and may hold a line break or a terminal's escape."""
    return "".join(it if it.isprintable() else " " for it in text)
