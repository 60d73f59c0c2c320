"""`headwater init http URL`: asks the API, and writes a config or adds to one."""

import json
import re
import sys
import textwrap
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Self
from urllib.parse import SplitResult, parse_qsl, unquote, unquote_plus, urlsplit

import typer

from headwater.cli.common import say_error
from headwater.cli.init import is_written
from headwater.cli.init_env import EnvFile
from headwater.config.check import check
from headwater.config.document import Document, read
from headwater.config.editing import edit_pipeline
from headwater.config.variables import REFERENCE, escape
from headwater.config.yaml_edits import inline
from headwater.engine.connections import Connections, World
from headwater.errors import ConfigError, RequestError, UsageError
from headwater.sources.http.discovery import Address, Discovery, discover
from headwater.sources.http.discovery.address import looks_random, picks_a_page
from headwater.support.redaction import Private, is_credential, sounds_secret

# ---- The endpoint, from a pasted URL and headers, with their secrets set apart


# Any other header may be a credential, whatever its name.
_PLAIN_HEADER = re.compile(r"accept(-\w+)?|content-type|user-agent|prefer|[\w-]*version", re.I)
_NARROWING_HEADER = re.compile(r"(x-)?range|if-[\w-]+", re.I)  # as a browser's "copy" has them
_SECRET_PARAMS = ("key", "jwt", "appid", "pass", "pw")
_LONG = 16  # characters; `project_key=ENG` selects records, and is no secret

Hide = Callable[[str, str], str]
"""Takes a variable's name and a secret, and gives what stands for it in the config."""


@dataclass(frozen=True)
class Target:
    url: SplitResult
    headers: dict[str, str]

    @classmethod
    def of(cls, text: str, headers: list[str]) -> Self:
        """No error quotes what was typed, since any part of it may be a secret."""
        text = text.strip().strip("'\"")
        try:
            is_local = re.match(r"(localhost|127\.0\.0\.1)[:/]", text)
            url = urlsplit(text if "://" in text else f"http{'' if is_local else 's'}://{text}")
            is_sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or re.search(r"\s", url.netloc) or "@" in url.fragment:
            raise UsageError(
                "The URL must be like https://api.example.com/v1/orders. In a password, write "
                "# as %23, / as %2F and ? as %3F."
            )
        found: dict[str, str] = {}
        for number, header in enumerate(headers, 1):
            match = re.fullmatch(r"([\w-]+)\s*:\s*(\S[^\0\r\n]*)", header.strip(), re.ASCII)
            if not match or match[2].lower() in ("bearer", "basic", "token"):
                raise UsageError(
                    f'--header number {number} must be like "Name: value", on one line. If its '
                    "value comes from a variable, check that the variable is set."
                )
            if _NARROWING_HEADER.fullmatch(match[1]):
                raise UsageError(
                    f"The header {match[1]} picks a part of the list, so runs would miss the "
                    "rest. Leave it out."
                )
            if match[1].lower() in map(str.lower, found):
                raise UsageError(f"--header gives {match[1]} twice. Keep one.")
            found[match[1]] = match[2]
        if "@" in url.netloc and "authorization" in map(str.lower, found):
            raise UsageError("Give a user in the URL or an Authorization header, not both.")
        return cls(url, found)

    @property
    def path(self) -> str:
        """With its query, less the secrets."""
        pairs = [pair for pair in self.url.query.split("&") if pair and not _is_secret(pair)]
        return f"{self.url.path}?{'&'.join(pairs)}".removesuffix("?")

    @property
    def has_credentials(self) -> bool:
        in_query = any(map(_is_secret, self.url.query.split("&")))
        in_headers = not all(map(_PLAIN_HEADER.fullmatch, self.headers))
        return in_query or in_headers or bool(self.url.username)

    @property
    def suspects(self) -> dict[str, str]:
        """Random-looking parts of the URL, each with a variable name for it.

        If no other credentials were given, these may be the API's key.
        """
        parts = [re.sub(r"\.[a-z]+$", "", part) for part in self.url.path.split("/")]
        pairs = [*(("path", part) for part in parts), *parse_qsl(self.url.query)]
        found = {it: name for name, it in pairs if looks_random(it.replace(" ", "+"))}
        found = {it: _variable(name) for it, name in found.items() if not picks_a_page(name, it)}
        return {} if self.has_credentials else found

    def endpoint(self, hide: Hide) -> dict[str, Any]:
        def hidden(name: str, secret: str) -> str:
            secret = re.sub(r"^\$([A-Z]+_[A-Z0-9_]+|TOKEN|KEY)$", r"${\1}", secret)
            match = REFERENCE.fullmatch(re.sub(r"^\w{1,12}=", "", secret))  # as in token=${NAME}
            if match and (match["name"] or match["file"]):
                return secret  # the user keeps it somewhere already
            return hide(_variable(name), secret)

        url, auth, headers = self.url, None, {}
        user, password = unquote(url.username or ""), unquote(url.password or "")
        if user:  # either the user name or the password may be the API key
            auth = {"type": "basic", "username": hidden("USERNAME", user)}
            auth |= {"password": hidden("PASSWORD", password)} if password else {}
        elif password:
            raise UsageError("The URL has a password and no user name. Use --header instead.")
        for name, value in self.headers.items():
            scheme, _, token = value.partition(" ")
            if name.lower() == "authorization" and scheme.lower() == "bearer":
                auth = {"type": "bearer", "token": hidden("TOKEN", token.strip())}
            elif name.lower() == "authorization" and scheme.isalpha() and token:
                headers[name] = f"{scheme} {hidden('TOKEN', token.strip())}"
            else:
                headers[name] = (
                    escape(value) if _PLAIN_HEADER.fullmatch(name) else hidden(name, value)
                )
        query = []
        for name, _, value in (it.partition("=") for it in url.query.split("&") if _is_secret(it)):
            if auth:
                query.append(f"{escape(name)}={hidden(name, value)}")
            else:  # as `auth`, it also goes with links that leave it out
                auth = {"type": "apiKey", "in": "query", "name": escape(unquote_plus(name))}
                auth["value"] = hidden(name, unquote_plus(value))
        base = f"{url.scheme}://{url.netloc.rpartition('@')[2]}?{'&'.join(query)}".removesuffix("?")
        settings = {"type": "http", "url": base, "auth": auth, "headers": headers}
        return {name: value for name, value in settings.items() if value}


def _variable(name: str) -> str:
    stem = re.sub("[^A-Z0-9]+", "_", name.upper()).strip("_").removeprefix("X_")
    return f"API_{stem.removeprefix('API_')}"


def _is_secret(pair: str) -> bool:
    name, _, value = map(unquote_plus, pair.partition("="))
    if not value or picks_a_page(name, value):
        return False
    is_likely = (sounds_secret(name) or name.lower() == "code") and len(value) >= _LONG
    return is_credential(name) or name.lower() in _SECRET_PARAMS or is_likely


# ---- The command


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
    """Runs discovery.

    After a 401 at a terminal, it prompts for a token. That keeps the token out of the shell's
    history.
    """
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
    message, _, advice = message.partition(" Check the endpoint's ")  # the user has no endpoint yet
    if status in (401, 403) and target.has_credentials:
        message += " Check the credentials, and what they may see."
    elif status in (401, 403):
        message += ' Send credentials, such as --header "Authorization: Bearer TOKEN".'
    elif advice:
        message += " Check the URL" + ("." if status else ", and the network or proxy.")
    raise RequestError(f"{message} Nothing was written.", status)


def _name_for(endpoint: dict[str, Any], stem: str, endpoints: dict[str, Any]) -> str:
    """The name of an equal endpoint in `endpoints`. If there is none, adds it under a new name."""
    equal = (name for name, other in endpoints.items() if other == endpoint)
    name = next(equal, None) or _free(stem, endpoints)
    endpoints[name] = endpoint
    return name


def _free(stem: str, taken: Container[str]) -> str:
    return next(it for n in count(1) if (it := f"{stem}_{n}" if n > 1 else stem) not in taken)


def _escaped(value: Any, hidden: dict[str, str]) -> Any:
    """Escapes `${` in text from the server or the URL, and puts variables in place of `hidden`."""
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
    """Writes YAML with a line for each setting, down to `levels` deep.

    Deeper settings are written inline, unless their line would be too long.
    """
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
