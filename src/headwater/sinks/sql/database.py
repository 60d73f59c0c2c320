"""What each engine provides, and the SQL that is the same in all of them."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from headwater.contracts import DELETED_AT, DELETED_REASON, Context
from headwater.errors import OutputError
from headwater.sinks.kinds import Kind

T = TypeVar("T")
Row = tuple[Any, ...]

PATIENCE = 30  # seconds to wait for a lock that another program holds
STAGE = "_headwater_stage"
_NUMBER_TYPE = re.compile(
    r"(numeric|decimal)\(.*\)|real|float|u?(integer|(tiny|small|big|huge)int)", re.IGNORECASE
)


class Refused(OutputError):
    """The table will not take some row, for what the row holds."""


class Busy(OutputError):
    """Another program holds the database."""


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    type: str  # as the database declares it

    @property
    def sql(self) -> str:
        return quote(self.name)


@dataclass(frozen=True)
class Traits:
    types: Mapping[Kind, str]
    fold: Callable[[str], str]  # two names are one if this makes them equal
    holds_nul: bool = True
    name_bytes: int = 2**20
    system_columns: frozenset[str] = frozenset()
    row_bytes: int | None = None
    lock_row: str = ""  # ends a SELECT whose row must not change until the commit
    background: bool = True  # a load leaves the interpreter free


@dataclass(frozen=True)
class Rows:
    """Cells by column. The key's columns come first, and no key is there twice."""

    columns: Sequence[Column]
    key_length: int
    cells: Sequence[list[Any]]

    def __len__(self) -> int:
        return len(self.cells[0])

    @property
    def key(self) -> Sequence[Column]:
        return self.columns[: self.key_length]

    @property
    def rest(self) -> Sequence[Column]:
        return self.columns[self.key_length :]

    def pick(self, places: Iterable[int]) -> "Rows":
        places = list(places)
        cells = [list(map(column.__getitem__, places)) for column in self.cells]
        return Rows(self.columns, self.key_length, cells)


class Database(Protocol):
    """One table's database. It connects at first use, and its errors are OutputErrors."""

    traits: Traits
    table: str

    def path(self, table: str) -> str:
        """How SQL names a table."""

    def columns(self, table: str) -> dict[str, str]:
        """Declared types by name; none if there is no such table. It creates nothing."""

    def kinds(self, declared: str) -> Sequence[Kind]:
        """What a column that someone else made may be taken for, the likeliest first."""

    def definition(self, kind: Kind) -> str:
        """What follows a new column's name."""

    def text(self, column: Column) -> str:
        """SQL for the column's values as `kinds.as_text` spells them."""

    def sql(self, statement: str) -> list[Row]: ...
    def stream(self, query: str) -> Iterator[Row]: ...
    def transaction(self) -> AbstractContextManager[object]: ...
    def create(self, table: str, definitions: str) -> None: ...
    def retype(self, column: Column, kind: Kind) -> None: ...
    def set_key(self, names: Sequence[str]) -> None: ...
    def upsert(self, rows: Rows) -> None: ...
    def mark(self, marks: Rows) -> None: ...

    def evict_older_runs(self) -> None:
        """Frees the locks of runs with a lower fence, if the engine can."""

    def close(self) -> None: ...


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Statements take no parameters, so that a `%` or a `?` in a name means nothing."""
    return "'" + text.replace("'", "''") + "'"


def listed(columns: Iterable[Column]) -> str:
    return ", ".join(column.sql for column in columns)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def tagged(name: str, tag: str, most_bytes: int) -> str:
    """As much of `name` as fits and can be stored, then `tag`."""
    clean = name.replace("\0", "_").encode(errors="replace")
    return f"{clean[: most_bytes - len(tag) - 1].decode(errors='ignore')}_{tag}"


def ascii_lower(name: str) -> str:
    return name.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")


def patiently(action: Callable[[], T], context: Context, seconds: float = PATIENCE) -> T:
    """Tries again while the database is Busy, unless the run is asked to stop."""
    deadline = context.clock.monotonic() + seconds
    while True:
        try:
            return action()
        except Busy:
            if context.stop.requested or context.clock.monotonic() >= deadline:
                raise
        context.stop.sleep(0.05)


def on_conflict(rows: Rows) -> str:
    if not rows.key:
        return ""
    updates = ", ".join(f"{column.sql} = excluded.{column.sql}" for column in rows.rest)
    return f"ON CONFLICT ({listed(rows.key)}) DO UPDATE SET {updates}"


# The rest is for engines that load STAGE first. Its columns are c0, c1 and so on.


def staged(rows: Rows) -> list[str]:
    return [
        f"CAST(s.c{at} AS {column.type})" if column.kind is Kind.FOREIGN else f"s.c{at}"
        for at, column in enumerate(rows.columns)
    ]


def same_key(rows: Rows) -> str:
    pairs = zip(rows.key, staged(rows), strict=False)
    return " AND ".join(f"t.{column.sql} = {value}" for column, value in pairs)


def insert_staged(db: Database, rows: Rows) -> str:
    values = ", ".join(staged(rows))
    return (
        f"INSERT INTO {db.path(db.table)} ({listed(rows.columns)}) SELECT {values} FROM {STAGE} s"
    )


def mark_staged(db: Database, marks: Rows) -> str:
    at, reason = staged(marks)[-2:]
    return (
        f"UPDATE {db.path(db.table)} AS t SET {DELETED_AT} = {at}, {DELETED_REASON} = {reason} "
        f"FROM {STAGE} s WHERE {same_key(marks)} AND t.{DELETED_REASON} IS DISTINCT FROM {reason}"
    )


def refuse_rounding(db: Database, rows: Rows) -> None:
    """A cast to a number type of the user's rounds without a word."""
    for at, (column, value) in enumerate(zip(rows.columns, staged(rows), strict=True)):
        if column.kind is Kind.FOREIGN and _NUMBER_TYPE.fullmatch(column.type):
            kept, sent = f"CAST(CAST({value} AS TEXT) AS FLOAT8)", f"CAST(s.c{at} AS FLOAT8)"
            if db.sql(f"SELECT 1 FROM {STAGE} s WHERE {kept} <> {sent} LIMIT 1"):
                raise Refused(f"the column {column.sql}, of type {column.type}, would round it")
