"""Brings the state that earlier releases wrote up to today's format."""

from typing import Any

import msgspec

VERSION = 3

UNNAMED = ""
"""Format 1 knew one table, and not its name. The engine takes it for the input's first."""

_PARTS_IN_1 = {"the input's ": "input.", "the source's ": "source.", "the ": ""}


class _Format1(msgspec.Struct):
    identity: dict[str, str] = {}
    written: bool = False
    unsettled: bool = False
    receipt: str | None = None


def migrated(data: dict[str, Any]) -> dict[str, Any]:
    if data.get("version", 1) == 1:
        data = _from_1(data)
    if data["version"] == 2:
        # A run that died must be repeated under the same Idempotency-Keys, which had no count.
        data = data | {"version": 3, "deliveries": int(not data.get("writing"))}
    return data


def split_checkpoint(text: str) -> tuple[str, str]:
    """In format 2, a table with no key recorded its state after its checkpoint. Gives both."""
    checkpoint, _, state = text.partition(" ")
    return checkpoint, state


def _from_1(data: dict[str, Any]) -> dict[str, Any]:
    old, data = msgspec.convert(data, _Format1), data | {"version": 2}
    if old.identity or old.receipt:
        identity = {_renamed(phrase): digest for phrase, digest in old.identity.items()}
        table = {"identity": identity, "written": old.written, "receipt": old.receipt}
        data["tables"] = {UNNAMED: table}
    if old.unsettled:
        data["writing"] = "unknown"
    return data


def _renamed(phrase: str) -> str:
    start = next(filter(phrase.startswith, _PARTS_IN_1), "")
    return _PARTS_IN_1.get(start, "") + phrase.removeprefix(start)
