"""What a source or a sink may do beyond `contracts.py`. The engine uses what it finds.

A source    Tasked        takes a `Task`: sweeps, refills and backfills
            Nested        has child tables
            SeesFiltered  is shown what the filters made of its parents
            Confirming    checks the rows that a listing lacked, before they are marked
            Stoppable     has a say when a run ends early
            Checkable     tests its server for `headwater check`
A sink      TakesRaw      takes records field by field
            Paced         chooses when checkpoints come
            Checkpointed  records which checkpoint it holds
            Tabular       has columns, which a user may drop or rename
            Choosy        may hold rows that cannot take a changed config
            Carrier       keeps the table's owner, and a copy of state
            Rereadable    appends, and can read back what it was given
            Sender        delivers at once, to a receiver that drops repeated requests
            Dated         shows readers how fresh it is
            Metered       costs money to ask, and so answers a quiet poll from a local cache
            Comparable    is compared with the source row by row
            Browsable     can show its rows in the console
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from headwater.contracts import (
    Gone,
    Item,
    Key,
    Mark,
    Present,
    Record,
    Rejected,
    Table,
    TransientState,
    Unknown,
)
from headwater.support.columnar import Columnar


class Sweep(Enum):
    NONE = "none"  # poll for changes, and give up a sweep that an earlier run left unfinished
    START = "start"  # list everything, as a first run would
    RESUME = "resume"  # go on with the sweep that the last run was stopped in


class Span(NamedTuple):
    start: datetime
    end: datetime | None  # None is now


@dataclass(frozen=True)
class Task:
    """What one run is asked to do, beyond delivering what has changed.

    `refill` and `recheck` are said once. So by the end of its first call, a source has either
    acted on them or noted in its state that it must.
    """

    sweep: Sweep = Sweep.NONE
    reread: bool = False
    """This sweep is for `verify` or a repair. A source whose sweeps pass over the records that it
    takes for unchanged must list those too."""
    refill: frozenset[str] = frozenset()
    """Tables that are new, or may hold anything. Deliver their whole history, and no other's."""
    recheck: bool = False
    """The tables may hold later writes than state knows of, as after a crash."""
    rewound: bool = False
    """The user has set or reset a cursor. Yield what that asks for with `Records.resend`."""
    span: Span | None = None
    """A backfill: deliver what was changed in this time, and nothing else. Move no cursor."""
    refetch: Sequence[Rejected] = ()
    """Try these again. One that a finished run does not reject again is cleared."""
    set_aside: Sequence[Rejected] = ()
    """The table and key of each record that is set aside. Such a record may have no row."""
    unsettled: Sequence[str] = ()
    """Names what the engine may write unasked: each record that is set aside, and each listing
    that it goes on with. While these stay the same, it has written none of them."""
    sample: bool = False
    """Only the first records of each table are wanted, and nothing will be saved."""
    filtered: frozenset[str] = frozenset()
    """Tables with any filter."""
    concealed: frozenset[str] = frozenset()
    """Tables with a filter that hides fields. Keep no value of their records but the key."""


class Inventory(Protocol):
    """What the output holds of one table with a key. The engine keeps one for each such table.

    A source may yield a record twice to such a table: only a version that differs is delivered.
    """

    @property
    def upserts(self) -> bool:
        """Whether the output is a table. A table may be edited by hand, or be ahead of state."""

    def count(self, most: int) -> int:
        """How many rows are live. It counts no further than `most`."""

    def live(self) -> Iterator[tuple[Any, ...]]:
        """The keys of the live rows."""

    def references(self) -> Iterator[tuple[Any, ...]]:
        """For each live row, its key and then its `TableSpec.references`, perhaps as text."""

    def find(self, wanted: Sequence[Key]) -> list[tuple[Any, ...] | None]:
        """Each key as `live` gives it, or None if the key has no live row."""

    def count_unseen(self) -> int:
        """The live rows that the listing under way had yet to name when the last call ended."""


@runtime_checkable
class Tasked(Protocol):
    """A source that takes a `Task`. Any other refills by starting again from empty state."""

    def begin(self, task: Task, tables: Mapping[str, Inventory]) -> None:
        """Comes before any other call. A table that is not in `tables` shows every repeat."""


@runtime_checkable
class Nested(Protocol):
    """A source with child tables. It yields a parent no later than the parent's children."""

    def dropped(self, table: str, records: Sequence[Record], state: TransientState) -> None:
        """Filters dropped these records of the last batch, and so their children in it.

        Yield no more of their children. If one of them comes again, yield all of its children.
        """


@runtime_checkable
class SeesFiltered(Protocol):
    """A source with child tables that needs to know whether a parent changed after the filters."""

    def filtered(
        self, table: str, results: Sequence[tuple[Record, Record | None]], state: TransientState
    ) -> None:
        """The last batch's records for a parent table that has filters, each with its result.

        The result is None if a filter set the record aside. Dropped records are left out.
        """


@runtime_checkable
class Confirming(Protocol):
    """A source that checks the rows that a listing lacked, before the engine marks them."""

    def confirm(
        self, table: str, keys: Iterable[Key], state: TransientState
    ) -> Iterable[Sequence[Item | Gone | Present | Unknown]]:
        """Answers for each key with its record, `Gone`, `Present` or, by default, `Unknown`.

        The engine calls it after the batch that holds the table's `ListEnd`, and before the next
        batch. So a parent that is found here can still have its children read.

        The answers come in batches, which follow the rules of `ingest_batch`. A record is
        delivered as if the listing had named it. `keys` can be iterated again after a batch, and
        then lacks the keys of the records that were delivered.

        If the run ends first, nothing is marked. Yield the `ListEnd` again in the next run, and the
        engine asks about the keys that are left.
        """


@runtime_checkable
class Stoppable(Protocol):
    """A source that can tell when the next run will not be able to go on from this one."""

    def stopped(self) -> None:
        """The run ends early, after the last batch. `context.fail` can still make it a failure.

        The source may still add to the state of that batch.
        """


Grade = Literal["ok", "warning", "failed"]


class Finding(NamedTuple):
    """The outcome of one check. Only `detail` may hold a name, a key or a server's text."""

    name: str
    verdict: Grade
    summary: str
    detail: str = ""


@runtime_checkable
class Checkable(Protocol):
    """A source that can try what the pipeline needs of its server, and test what it assumes."""

    def check(self, filter: Any, state: TransientState) -> list[Finding]:
        """It only reads. `state` is empty, and is not saved."""


@runtime_checkable
class TakesRaw(Protocol):
    """A sink that can take records field by field, which spares making an object of each."""

    def write_raw(self, records: Columnar) -> None:
        """Does just what `write` would do with their list."""


@runtime_checkable
class Paced(Protocol):
    """A sink that wants checkpoints at another pace than every 2 seconds."""

    def wants_checkpoint(self, seconds: float) -> bool:
        """Asked after each batch, with the time since the last checkpoint."""


class Standing(NamedTuple):
    has_rows: bool  # marked ones count
    checkpoint: str | None  # the last one given to `hold`; None if the rows are not that one's
    foreign: bool  # it is not this pipeline's own, and the config does not say to adopt it


@runtime_checkable
class Checkpointed(Protocol):
    """A sink that records which checkpoint it holds, so that it and state can check each other."""

    def standing(self) -> Standing: ...

    def hold(self, checkpoint: str) -> None:
        """Each transaction from now on records this text. So does the next `flush`, rows or not."""


@runtime_checkable
class Tabular(Protocol):
    """A sink whose table has columns, which a user may drop or rename."""

    def column_names(self) -> Set[str]:
        """All that the table has, whoever made them."""

    def written_columns(self) -> Set[str]:
        """Those that hold the records' fields and the marks."""


@runtime_checkable
class Choosy(Protocol):
    """A sink whose table may hold rows that do not suit a changed config, such as a new key."""

    def refuse_misfit(self) -> None:
        """Raises the OutputError that the first write would. It changes nothing."""


class Blobs(Protocol):
    """Named byte strings that the engine keeps beside one table. Reading them creates nothing.

    A name has only lower-case letters, digits, dots and hyphens.
    """

    def names(self) -> list[str]: ...

    def get(self, name: str) -> bytes | None: ...

    def put(self, name: str, content: bytes) -> None:
        """Atomic and durable. It does not wait for a checkpoint."""

    def delete(self, name: str) -> None: ...


@runtime_checkable
class Carrier(Protocol):
    """A sink that keeps what the engine knows of its table: the owner, and a copy of state."""

    def blobs(self) -> Blobs: ...


@runtime_checkable
class Rereadable(Protocol):
    """A sink that appends, and can read back what earlier runs have left there."""

    def delivered(self) -> Iterator[tuple[Sequence[Record], bool]]:
        """Records and marks, the oldest first. With True they are exact. Else only keys count."""

    def is_published(self, receipt: str) -> bool:
        """Whether readers have been shown all that the receipt names."""


@runtime_checkable
class Sender(Protocol):
    """A sink whose writes take effect at once, and whose receiver drops a repeated request."""

    def send(self, records: Sequence[Record], versions: Sequence[str]) -> None:
        """Takes the place of `write`. A record has the same version in a rerun after a crash.

        It has another version if it is meant to be delivered again, as after a change back.
        """


@runtime_checkable
class Dated(Protocol):
    """A sink that shows its readers how fresh it is, also while no row changes."""

    def is_current(self, at: datetime) -> None:
        """Follows the last checkpoint of a run that has succeeded, and was no backfill."""


class StaleCache(Exception):
    """A `Metered` sink's cache proved wrong before anything was written. The run starts again."""


@runtime_checkable
class Metered(Protocol):
    """A sink whose output charges for each statement.

    It may answer from a cache until it must write. Then it checks the cache against the output, and
    raises StaleCache if the two differ.
    """

    def recall(self, folder: Path | None, revision: int | None, *, thorough: bool) -> None:
        """Comes before any question. The cache in `folder` counts if it was kept under `revision`.

        Unless `thorough`, a comparison may miss a row that was edited by hand.
        """

    def knows_rows(self) -> bool:
        """Whether `compare` would now answer from the cache, and so may spare the first write."""

    def look_again(self) -> None:
        """A sweep begins. Check the cache, and compare with the real rows from here on."""

    def remember(self, revision: int) -> None:
        """The run has saved state with this revision. Keep the cache under that revision."""


class Match(NamedTuple):
    key: tuple[Any, ...]  # as `live_rows` gives it
    same: bool  # writing the record would change nothing


@runtime_checkable
class Comparable(Table, Protocol):
    """A table that can be swept. Each call comes after all that was written before it."""

    def count_live(self, most: int) -> int:
        """How many rows are not marked. It counts no further than `most`."""

    def live_rows(
        self, paths: Sequence[tuple[str, ...]], having: Mapping[str, Set[str]] | None = None
    ) -> Iterator[tuple[Any, ...]]:
        """As in `Table`. `having` is as in `live_keys`."""

    def live_keys(self, having: Mapping[str, Set[str]]) -> Iterator[tuple[Any, ...]]:
        """The keys that `live_rows` gives.

        `having` holds values of key fields, as text. Rows with other values may be left out.
        """

    def compare(self, records: Sequence[Record]) -> list[Match | None]:
        """The live row of each record's key, or None. No key is there twice. It changes nothing."""

    def differing_fields(self, records: Sequence[Record]) -> Counter[str]:
        """For each field, how many of a few hundred records differ in it from their live rows.

        The comparison is that of `compare`. A field that only the row has counts, and so does a
        field that has no column. Fields that share `_overflow` count under that name.
        """

    def as_stored(self, field: str, values: Sequence[Any]) -> list[Any]:
        """Each value as the field's pin converts it, in the form that `live_keys` gives.

        A value is unchanged if the field has no pin, or if the value does not fit the pin.
        """

    def mark_where(self, marks: Sequence[Mark]) -> int:
        """Marks the live rows that have a mark's values, and counts them.

        The marks all have the same fields, which need not be the key.
        """


class Counts(NamedTuple):
    live: int
    marked: int


@dataclass(frozen=True)
class Selection:
    """Some rows of a table, in the order of its key."""

    limit: int
    offset: int = 0
    marked: bool | None = None  # None is live and marked rows alike
    values: Mapping[str, str] = field(default_factory=dict)
    """What these fields must equal, as a person typed it. A field that is not there never does."""
    descending: bool = False
    start: Sequence[Any] = ()
    """The key to begin at, whether or not it has a row. It is taken from an earlier page."""


class Browser(Protocol):
    """Shows a table to a person, perhaps during a run. It holds no lock between calls."""

    def columns(self) -> dict[str, str]:
        """Their types by name. None if there is no table, and then nothing else is asked."""

    def key(self) -> list[str]:
        """Those of `columns` that order the rows. Without any, rows come as they are stored."""

    def counts(self) -> Counts: ...

    def rows(self, selection: Selection) -> list[tuple[Any, ...]]:
        """Each with an exact value for each of `columns`."""

    def interrupt(self) -> None:
        """Called from another thread. A call under way then raises OutputError."""


@runtime_checkable
class Browsable(Protocol):
    """A sink whose table the console can show."""

    def browse(self) -> Browser: ...
