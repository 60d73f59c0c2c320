"""Expands `${NAME}` from the environment, then from a .env beside the config."""

import os
import re
from functools import cached_property
from typing import Any

from headwater.config.document import Document, Place
from headwater.errors import ConfigError
from headwater.support.redaction import sounds_secret

_REFERENCE = re.compile(r"\$\$\{|\$\{(?:([A-Za-z_][A-Za-z0-9_]*)\})?")


def escape(text: str) -> str:
    """Spells `text` so that it reads back as it is, with nothing expanded."""
    return text.replace("${", "$${")


class Variables:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.missing: dict[Place, str] = {}
        self.malformed: list[Place] = []
        self.secrets: dict[str, str] = {}

    def expand(self, value: Any, place: Place = ()) -> Any:
        if isinstance(value, dict):
            return {name: self.expand(item, (*place, name)) for name, item in value.items()}
        if isinstance(value, list):
            return [self.expand(item, (*place, index)) for index, item in enumerate(value)]
        if isinstance(value, str):
            return _REFERENCE.sub(lambda match: self._value(match, place), value)
        return value

    def _value(self, match: re.Match[str], place: Place) -> str:
        if match[0] == "$${":
            return "${"
        if not (name := match[1]):
            self.malformed.append(place)
            return match[0]
        # Empty counts as missing: that is how CI systems pass a secret that was never set.
        if not (value := os.environ.get(name) or self._dotenv.get(name)):
            self.missing[place] = name
            return match[0]
        # Any variable may hold a secret, but hiding short ordinary ones would garble messages.
        if len(value) >= 8 or sounds_secret(name) or sounds_secret(str(place[-1])):
            self.secrets[match[0]] = value.strip()
        return value

    @cached_property
    def _dotenv(self) -> dict[str, str | None]:
        from dotenv import dotenv_values

        path = self._document.path.with_name(".env")
        try:
            return dotenv_values(path, interpolate=False, encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise ConfigError([f"{path} is not text in UTF-8. Save it so."]) from None
        except OSError as error:
            raise ConfigError([f"{path} cannot be read: {error.strerror}."]) from None
