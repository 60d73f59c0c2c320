"""What a pipeline may not hold where jobs carry it to workers through the database."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl

from pydantic import SecretStr

from headwater.config.document import Place
from headwater.config.variables import REFERENCE
from headwater.settings import Endpoint, Output, Settings
from headwater.support.redaction import is_credential, sounds_secret

_PLACEHOLDER = re.compile(r"\{[\w.]+\}")  # such as {state.lastID}
_KEY_LENGTH = 16  # tells `key: AIza…` from `project_key: ENG`


def among_jobs(output: Output, endpoint: Endpoint, queue: Endpoint | None) -> bool:
    """Procrastinate's tables, unlike our own, have names that an output could take."""
    named = str(getattr(output, "table", "")).startswith("procrastinate_")
    return named and queue is not None and queue.identity() == endpoint.identity()


def typed_secrets(written: dict[str, Any], parts: Iterable[Settings | None]) -> Iterator[Place]:
    """Where a pipeline, as written, has a secret itself instead of a variable."""
    declared = {
        value.get_secret_value()
        for settings in parts
        for _, value in settings or ()
        if isinstance(value, SecretStr)
    }
    for place, name, text in _values(written, (), ""):
        # These name a record's fields, whatever they are called.
        if place[:2] == ("input", "key") or (place[0] == "filters" and place[2:3] == ("fields",)):
            continue
        for typed in _typed(text):
            likely = is_credential(name) or (sounds_secret(name) and len(typed) >= _KEY_LENGTH)
            if typed and (likely or typed in declared):
                yield place


def _typed(text: str) -> list[str]:
    """What a job would carry of a value: a variable's default, but not what the variable holds."""
    variables = [match for match in REFERENCE.finditer(text) if match["name"] or match["file"]]
    if variables or _PLACEHOLDER.fullmatch(text):
        return [match["default"] for match in variables if match["default"]]
    return [text]


def _values(value: Any, place: Place, name: str) -> Iterator[tuple[Place, str, str]]:
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _values(item, (*place, inner), inner)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _values(item, (*place, index), name)
    elif value is not None and not isinstance(value, bool):
        yield place, name, str(value).strip()
        if name == "path":
            yield from ((place, *pair) for pair in parse_qsl(str(value).partition("?")[2]))
