"""Compares a source's listing of one table with that table. Sweeps and `verify` both use it."""

import pickle
import sqlite3
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

from headwater.abilities import Comparable, Match
from headwater.contracts import Key, ListEnd, Mark, Record
from headwater.errors import HeadwaterError
from headwater.settings import TableSpec
from headwater.state.document import ListingState
from headwater.support.keys import key_in, key_text
from headwater.support.values import to_json

_DIGEST = 8  # bytes
_PASSES = 40  # over a table, which is how one with no index finds a batch's rows
_BATCH_BYTES = 10 * 2**20  # as JSON
_OVERHEAD = 200  # bytes that a record counts for beside that


class Listing:
    """Starts with the table's live rows, and strikes each off as the source names it.

    Rows that arrive later are never among them. The keys wait in a temporary database, so memory
    stays flat.
    """

    def __init__(
        self,
        spec: TableSpec,
        table: Comparable,
        saved: ListingState | None = None,
        only: Sequence[Key] | None = None,
    ) -> None:
        """`saved` is for a listing that an earlier run began. `only` is as in `ListStart`."""
        self._spec, self._table = spec, table
        self._end: ListEnd | None = None
        self.reach = (saved or ListingState(unnamed="")).reach
        self.saw_all = saved is None  # in this run, and with no parent skipped
        self.live = 0  # the table's rows, when it began
        self.batch_size = 0  # how many records it would rather compare at once
        with _explained():
            self._db = sqlite3.connect("", isolation_level=None)
            self._db.executescript(
                "PRAGMA journal_mode = OFF; BEGIN;"
                "CREATE TABLE live (digest, key); CREATE TABLE named (digest);"
            )
            if not saved or saved.unnamed:
                link = () if only is None else spec.link.values()
                keys = table.live_keys({it: _texts(only or (), it) for it in link})
                rows = ((_digest(key), pickle.dumps(key)) for key in keys)
                self.live = self._db.executemany("INSERT INTO live VALUES (?, ?)", rows).rowcount
            if only is not None:  # counted far enough to tell whether these are most of them
                self.live = table.count_live(2 * max(self.live, 1))
            if saved:
                self._keep_only(b64decode(saved.unnamed))

    def end(self, end: ListEnd) -> None:
        self._end, self.reach = end, "whole" if end.only is None else "someParents"
        self.saw_all &= end.only is None and not end.skipped

    def close(self) -> None:
        self._db.close()

    def matches(self, records: Sequence[Record]) -> list[Match | None]:
        """The live row of each record or mark. They all count as named."""
        if self.live <= 0 or not records:
            return [None] * len(records)
        self.batch_size = min(self.live // _PASSES, _how_many_fit(records))
        key = self._spec.key
        keys = [key_in(record, key) for record in records]
        latest = {
            text: {name: record[name] for name in key} if isinstance(record, Mark) else record
            for text, record in zip(keys, records, strict=True)
        }
        found = dict(zip(latest, self._table.compare(list(latest.values())), strict=True))
        with _explained():
            named = ((_digest(match.key),) for match in found.values() if match)
            self._db.executemany("INSERT INTO named VALUES (?)", named)
        return [found[text] for text in keys]

    def differing(self, records: Sequence[Record]) -> Sequence[Record]:
        """Those that would change the table."""
        if self.live <= 0:
            return records
        matches, key = self.matches(records), self._spec.key
        if any(isinstance(record, Mark) for record in records):
            # A mark may be for a row that an earlier record of this batch makes.
            copies = Counter(key_in(record, key) for record in records)
        else:
            copies = Counter()
        return [
            record
            for record, match in zip(records, matches, strict=True)
            if differs(record, match) or (copies and copies[key_in(record, key)] > 1)
        ]

    def surplus(self) -> Iterator[Key]:
        """The rows that the listing speaks for and has not named. Gone, if it has ended."""
        link, end = list(self._spec.link.values()), self._end or ListEnd(self._spec.name)
        only = None if end.only is None else {key_in(it, link) for it in end.only}
        skipped = {key_in(it, link) for it in end.skipped}
        for (pickled,) in self._unnamed("key"):
            key = dict(zip(self._spec.key, pickle.loads(pickled), strict=True))
            parent = key_in(key, link)
            if parent not in skipped and (only is None or parent in only):
                yield key

    def unlisted(self) -> int:
        [(count,)] = self._unnamed("count(*)")
        return int(count)

    def saved(self) -> ListingState:
        digests = bytearray()
        for key in self.surplus():
            digests += _digest(key.values())
        return ListingState(unnamed=b64encode(digests).decode(), reach=self.reach)

    def _unnamed(self, column: str) -> Iterator[tuple[Any]]:
        with _explained():
            self._db.execute("CREATE INDEX IF NOT EXISTS named_digests ON named (digest)")
            yield from self._db.execute(f"SELECT {column} FROM live WHERE digest NOT IN named")

    def _keep_only(self, digests: bytes) -> None:
        each = ((digests[at : at + _DIGEST],) for at in range(0, len(digests), _DIGEST))
        self._db.execute("CREATE TABLE kept (digest)")
        self._db.executemany("INSERT INTO kept VALUES (?)", each)
        self._db.execute("CREATE INDEX kept_digests ON kept (digest)")
        self._db.execute("DELETE FROM live WHERE digest NOT IN kept")


def differs(record: Record, match: Match | None) -> bool:
    return match is not None if isinstance(record, Mark) else not (match and match.same)


def _texts(keys: Sequence[Key], field: str) -> set[str]:
    return set(key_text(key[field] for key in keys))


def _how_many_fit(records: Sequence[Record]) -> int:
    some = records[:: 1 + len(records) // 50]
    try:
        return _BATCH_BYTES * len(some) // (len(to_json(some)) + _OVERHEAD * len(some))
    except (TypeError, ValueError, OverflowError, RecursionError):
        return 0


def _digest(key: Iterable[Any]) -> bytes:
    # As text, so that a key is the same one after its column has widened.
    return blake2b(ascii([str(value) for value in key]).encode(), digest_size=_DIGEST).digest()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise HeadwaterError(
            f"Cannot keep a table's keys in a temporary file: {error}. "
            "Make room there, or set TMPDIR to another folder."
        ) from None
