"""Compact text forms of what is kept in state."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec
from pyroaring import BitMap64

from headwater.errors import DamagedState

T = TypeVar("T")


@contextmanager
def readable(entry: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, zlib.error) as error:
        raise DamagedState(f"The state entry {entry} is damaged ({error})") from None


def pack(value: object) -> str:
    return b64encode(zlib.compress(msgspec.msgpack.encode(value), level=2)).decode()


def unpack(text: str, kind: type[T]) -> T:
    return msgspec.msgpack.decode(zlib.decompress(b64decode(text, validate=True)), type=kind)


def pack_ids(ids: BitMap64) -> str:
    """Roaring's portable format."""
    ids.run_optimize()
    return b64encode(ids.serialize()).decode() if ids else ""


def unpack_ids(text: str) -> BitMap64:
    return BitMap64.deserialize(b64decode(text, validate=True)) if text else BitMap64()
