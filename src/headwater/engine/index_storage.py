"""How a stored index lasts from run to run: as a log of changes, with a SQLite cache for look-ups.

The log is a stream of frames, each with some entries. It is cut into segments, which never change
once they are written. The state store keeps each segment, and so does an output that carries
state. State names the segments that count, so the index needs no commit protocol of its own: after
a crash it is exactly as old as state.

The cache can always be made again from the log. It notes the length and the checksum of the log
that it reflects, so a machine with an older cache reads only the rest.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import astuple

from headwater.abilities import Blobs
from headwater.errors import StateUnavailable
from headwater.state.document import Segment
from headwater.support import scratch

T = TypeVar("T")


# An entry's status. These are plain numbers, which SQLite takes much faster than an enum's members.
LIVE = 0
ASSUMED = 1  # live, because the source listed it when the index was learnt. See index_learning.py
LEARNT = 2  # the same, but the output was known to have the key
KEPT = 3  # live, and delivered under filters that `state keep` has since replaced
RESEND = 4  # live, and the user has asked to have it delivered again
IN_FLIGHT = 5  # a run died while it sent this key, so the receiver may or may not have it
UNMARKED = 6  # gone from the source, but this output takes no marks
MARKED = 7
KEYLESS = 8  # a record that lacks its key, known by its digest


class Entry(msgspec.Struct, array_like=True, gc=False):
    """What the output was last given for one key. The order of the fields is the stored format."""

    key: bytes  # as `support.keys` packs it
    owner: bytes | None  # packed: the key of the row's parent, then its `TableSpec.references`
    unquoted: int  # a bit for each key field that is a number, so that a mark spells it alike
    digest: bytes | None  # of the record after the filters. None equals no record
    status: int = LIVE
    version: int = 0  # how often the key was sent before, which makes each `Idempotency-Key` new
    unfiltered: bytes | None = None  # the digest before the filters, if there are any


SEGMENT_BYTES = 4 * 2**20
AT_ONCE = 900  # keys in one query; older builds of SQLite take 999 parameters
_FRAME_ENTRIES = 10_000
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS entries (
        key PRIMARY KEY, owner, unquoted, digest, status, version, unfiltered
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS owners ON entries (owner) WHERE owner IS NOT NULL;
    CREATE TABLE IF NOT EXISTS earlier (digest PRIMARY KEY, key, needed) WITHOUT ROWID;
    CREATE TRIGGER IF NOT EXISTS outdated AFTER UPDATE OF digest ON entries
    WHEN old.digest IS NOT new.digest AND old.digest IS NOT NULL BEGIN
        INSERT INTO earlier VALUES (old.digest, old.key, 1)
        ON CONFLICT (digest) DO UPDATE SET needed = 1;
    END;
    CREATE TABLE IF NOT EXISTS position (size, checksum);
    PRAGMA cache_size = -24000;
"""
_PUT = """
    INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET
        owner = excluded.owner, unquoted = excluded.unquoted, digest = excluded.digest,
        status = excluded.status, version = excluded.version, unfiltered = excluded.unfiltered
"""
_EVERYTHING = [  # earlier versions first, so that reading the log makes them earlier ones again
    "SELECT key, owner, unquoted, earlier.digest, status, version, NULL FROM earlier "
    "JOIN entries USING (key)",
    "SELECT * FROM entries",
]

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Entry]).decode


class LostIndex(Exception):
    """A segment is missing or damaged."""


def frame(entries: Sequence[Entry]) -> bytes:
    content = _encode(entries)
    return len(content).to_bytes(4) + content


def entries_in(frames: bytes) -> Iterator[list[Entry]]:
    at = 0
    while at < len(frames):
        start = at + 4
        at = start + int.from_bytes(frames[at:start])
        try:
            yield _decode(frames[start:at])
        except msgspec.DecodeError:
            raise LostIndex from None


class IndexLog:
    def __init__(self, prefix: str, segments: Sequence[Segment], stores: Sequence[Blobs]) -> None:
        """`prefix` starts the name of each new segment."""
        self._prefix, self._stores = prefix, stores
        self.segments = list(segments)

    @property
    def position(self) -> tuple[int, int]:
        """The length and the checksum of the whole log."""
        return sum(it.size for it in self.segments), self._checksum(len(self.segments))

    def is_complete(self) -> bool:
        lacking = {it.name for it in self.segments}
        for store in self._stores:
            with suppress(StateUnavailable):
                lacking -= set(store.names() if lacking else ())
        return not lacking

    def since(self, position: tuple[int, int]) -> Iterator[bytes] | None:
        """The frames after `position`. None if this log never stood there."""
        size, checksum = position
        if position == self.position:
            return iter(())
        for number, segment in enumerate(self.segments):
            if size < segment.size:
                content = self._read(number)
                if zlib.crc32(content[:size], self._checksum(number)) != checksum:
                    return None
                return self._rest(content[size:], number + 1)
            size -= segment.size
        return None

    def append(self, frames: Iterable[bytes]) -> None:
        """Raises StateUnavailable if no store takes them."""
        content = bytearray()
        for each in frames:
            content += each
            if len(content) >= SEGMENT_BYTES:
                self._add(bytes(content))
                content.clear()
        if content:
            self._add(self._joined_to_small_segments(bytes(content)))

    def _joined_to_small_segments(self, content: bytes) -> bytes:
        """Sizes then halve towards the log's end, so many small polls leave few segments."""
        with suppress(LostIndex):
            while self.segments and self.segments[-1].size <= 2 * len(content) < SEGMENT_BYTES:
                content = self._read(len(self.segments) - 1) + content
                self.segments.pop()
        return content

    def _add(self, content: bytes) -> None:
        name, failures = self._prefix + os.urandom(8).hex(), []
        for store in self._stores:
            try:
                store.put(name, content)
            except StateUnavailable as error:
                failures.append(error)
        if failures and len(failures) == len(self._stores):
            raise failures[0]
        checksum = zlib.crc32(content, self._checksum(len(self.segments)))
        self.segments.append(Segment(name, len(content), checksum))

    def _rest(self, first: bytes, number: int) -> Iterator[bytes]:
        yield first
        yield from map(self._read, range(number, len(self.segments)))

    def _read(self, number: int) -> bytes:
        segment = self.segments[number]
        for store in self._stores:
            with suppress(StateUnavailable):
                content = store.get(segment.name) or b""
                if content and zlib.crc32(content, self._checksum(number)) == segment.checksum:
                    return content
        raise LostIndex

    def _checksum(self, count: int) -> int:
        """Of the first `count` segments."""
        return self.segments[count - 1].checksum if count else 0


class IndexCache:
    """The log's entries by key, with the changes that wait for the next checkpoint.

    It opens at first use, so a poll that finds nothing never reads the log. If its file cannot be
    used, a temporary database takes the file's place.
    """

    def __init__(self, log: IndexLog, file: Path | None, on_loss: Callable[[], None]) -> None:
        """`on_loss` is called if the log cannot be read. The index is then empty."""
        self._log, self._file, self._on_loss = log, file, on_loss
        self._db: sqlite3.Connection | None = None
        self._unsaved: list[bytes | str] = []  # frames, and statements that changed many entries
        self._is_rewritten = False  # the log must be replaced by all that the cache holds

    @property
    def has_changes(self) -> bool:
        return bool(self._unsaved) or self._is_rewritten

    def query(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        return self._use(lambda db: db.execute(statement, values).fetchall())

    def query_each(self, statement: str, wanted: Sequence[bytes]) -> list[Any]:
        """`statement` has `{}` where the list of these values goes."""
        rows = []
        for at in range(0, len(wanted), AT_ONCE):
            some = wanted[at : at + AT_ONCE]
            rows += self.query(statement.format(",".join("?" * len(some))), some)
        return rows

    def put(self, entries: Sequence[Entry]) -> None:
        if entries:
            self._use(lambda db: db.executemany(_PUT, map(astuple, entries)))
            self._unsaved.append(frame(entries))

    def change_many(self, statement: str) -> None:
        self.query(statement)
        self._unsaved.append(statement)
        self.compact()

    def compact(self) -> None:
        """The next `save` writes a log with nothing outdated in it."""
        self._is_rewritten = True

    def save(self) -> None:
        if self._is_rewritten:
            self.query("SELECT 1")  # the old log is read before it is dropped
            self._log.segments = []
            with scratch.explained():
                self._log.append(self._dump())
        else:
            self._log.append(it for it in self._unsaved if isinstance(it, bytes))
        self._unsaved, self._is_rewritten = [], False

    def close(self) -> None:
        """The file keeps this run's work only if the log has all of it."""
        if db := self._db:
            with suppress(sqlite3.Error):
                noted = db.execute("SELECT * FROM position").fetchone()
                if self._file and not self.has_changes and noted != self._log.position:
                    db.execute("DELETE FROM position")
                    db.execute("INSERT INTO position VALUES (?, ?)", self._log.position)
                    db.execute("COMMIT")
            db.close()
        self._db = None

    def _dump(self) -> Iterator[bytes]:
        assert self._db
        for query in _EVERYTHING:
            rows = self._db.execute(query)
            while some := rows.fetchmany(_FRAME_ENTRIES):
                yield frame(list(starmap(Entry, some)))

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if file := self._file:
            try:
                return work(self._db or self._open())
            except (sqlite3.Error, OSError):  # it is damaged, or its disk is full or read-only
                self._file = None
                self.close()
                with suppress(OSError):
                    file.unlink()
        with scratch.explained():
            return work(self._db or self._open())

    def _open(self) -> sqlite3.Connection:
        if self._file:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(self._file, 0, isolation_level=None, check_same_thread=False)
            self._db.executescript(f"PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; {_SCHEMA}")
        else:
            self._db = scratch.database(_SCHEMA)
        db, is_lost = self._db, False
        try:
            self._catch_up(db)
        except LostIndex:
            self._log.segments, is_lost = [], True
            _empty(db)
        for change in self._unsaved:
            if isinstance(change, str):
                db.execute(change)
            else:
                _replay(db, [change])
        if is_lost:
            self._on_loss()
        return db

    def _catch_up(self, db: sqlite3.Connection) -> None:
        position = db.execute("SELECT * FROM position").fetchone() or (0, 0)
        if (frames := self._log.since(position)) is None:
            _empty(db)
            frames = self._log.since((0, 0))
        _replay(db, frames or ())


def _replay(db: sqlite3.Connection, contents: Iterable[bytes]) -> None:
    for content in contents:
        for entries in entries_in(content):
            db.executemany(_PUT, map(astuple, entries))


def _empty(db: sqlite3.Connection) -> None:
    for table in ("entries", "earlier", "position"):
        db.execute(f"DELETE FROM {table}")
