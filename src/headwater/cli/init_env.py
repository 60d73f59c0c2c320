"""The .env beside a config, to which `headwater init` adds secrets."""

import os
from collections.abc import Container
from itertools import count
from pathlib import Path

from dotenv import dotenv_values, set_key

from headwater.errors import UsageError


class EnvFile:
    """`reserved` are names that a config already uses: a secret there would go to another API."""

    def __init__(self, config: Path, reserved: Container[str] = ()) -> None:
        self._path, self._reserved = config.with_name(".env"), reserved
        self.added: dict[str, str] = {}
        try:
            self._stored = dotenv_values(self._path, interpolate=False, encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise UsageError(f"{self._path} is not text in UTF-8. Save it so.") from None

    def refer(self, stem: str, secret: str) -> str:
        """`${NAME}`, with a name that holds no other value. Nothing is written before `save`."""
        names = (stem + (f"_{n}" if n > 1 else "") for n in count(1))
        name = next(name for name in names if self._may_hold(name, secret))
        self.added[name] = secret
        return f"${{{name}}}"

    def save(self) -> None:
        if not self.added:
            return
        self._path.touch(0o600)
        self._path.chmod(0o600)
        for name, secret in self.added.items():
            if self._stored.get(name) != secret:
                set_key(self._path.resolve(), name, secret)  # a link stays a link
        print(f"{self._path.name} holds {', '.join(self.added)}. Keep it out of version control.")

    def _may_hold(self, name: str, secret: str) -> bool:
        held = {it.get(name) for it in (self._stored, os.environ, self.added)} - {None, ""}
        return held == {secret} or not (held or name in self._reserved)
