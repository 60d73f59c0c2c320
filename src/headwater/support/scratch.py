"""A temporary SQLite database, for more keys than memory should hold."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from headwater.errors import HeadwaterError


def database(schema: str) -> sqlite3.Connection:
    """It is in one transaction for all its life. Closing it, or a kill, removes its file."""
    with explained():
        db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {schema}")
    return db


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise HeadwaterError(
            f"Cannot keep a table's keys in a temporary file: {error}. "
            "Make room there, or set TMPDIR to another folder."
        ) from None
