"""What sources, filters and sinks promise the engine, and what they are given.

`Source`, `Filter` and `Sink` are all that a plugin needs. The other protocols are abilities that it
may add. docs/glossary.md defines the words.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

from headwater.support.columnar import Columnar

if TYPE_CHECKING:
    from headwater.net.client import HttpClient
    from headwater.settings import Endpoint, FilterSettings, Input, Output, TableSpec
    from headwater.support.clock import Clock, Stop
    from headwater.support.redaction import Secrets
    from headwater.support.threads import Spawn

F = TypeVar("F", contravariant=True)

DELETED_AT, DELETED_REASON, SYNCED_AT = "_deleted_at", "_deleted_reason", "_synced_at"
GONE, LEFT_FILTER = "gone", "left_filter"

WATERMARKS = "watermarks"
"""The entry whose `lastTimestamp` and `lastID` stand at the top of the state file."""


# ---- What a source yields. A `table` is always the name in its `TableSpec`.

Record = dict[str, Any]
"""JSON values, plus aware `datetime`s, and `Decimal`s for numbers that a float would round."""

Key = Mapping[str, Any]
"""The values of a record's key fields, by name."""


class Mark(dict[str, Any]):
    """Says that a record has left the source or the filter: its key, when, and why."""

    def __init__(self, key: Key, reason: str, at: datetime) -> None:
        super().__init__({**key, DELETED_AT: at, DELETED_REASON: reason})


@runtime_checkable
class Rows(Protocol):
    """Some records and marks of one table. None at all still means "not finished"."""

    @property
    def table(self) -> str: ...

    def records(self) -> Sequence[Record]:
        """Decoded when a filter or a sink asks."""

    def raw(self) -> Columnar | None:
        """The same records field by field, if the source has them so."""


@dataclass(frozen=True)
class Records:
    """The `Rows` that most sources need."""

    table: str
    items: Sequence[Record] = ()

    def records(self) -> Sequence[Record]:
        return self.items

    def raw(self) -> Columnar | None:
        return self.items if isinstance(self.items, Columnar) else None


@dataclass(frozen=True)
class Rejected:
    """One record that cannot be delivered. The engine sets it aside, and the run goes on."""

    table: str
    key: Key | None
    reason: str  # shown to the user, so it quotes none of the record's values
    record: Any  # None if it could not be read
    refetch: bool = False  # later runs should ask the source for it again, in `Task.refetch`


@dataclass(frozen=True)
class ListStart:
    """The source begins to list this table from its very start, with no watermark.

    From here on it yields every record that it reads, changed or not. If the table is
    `Comparable`, the engine writes only those that differ from their rows.
    """

    table: str


@dataclass(frozen=True)
class ListEnd:
    """The listing was read whole and without doubt, so rows that it lacked are gone.

    A listing may have begun in an earlier run. For a child table, `only` and `skipped` hold
    parents, each as the values of the table's `link` fields: the listing speaks for the rows of
    those in `only` (None: of all), and not for the rows of those in `skipped`.
    """

    table: str
    only: Sequence[Key] | None = None
    skipped: Sequence[Key] = ()


@dataclass(frozen=True)
class Withheld:
    """Parents that are not to be written, though the source is about to read their children.

    They pass through the filters only so that `Nested.dropped` can name those that are dropped.
    """

    table: str
    records: Sequence[Record]


Item = Record | Rows | Rejected | ListStart | ListEnd | Withheld
"""A plain record or mark goes to the input's first table."""


# ---- Sources


class TransientState(Protocol):
    """One pipeline's entries, as JSON. Changes wait for the next checkpoint."""

    def get(self, key: str) -> dict[str, Any] | None: ...
    def set(self, key: str, value: dict[str, Any]) -> None: ...
    def delete(self, key: str) -> None: ...
    def keys(self, prefix: str = "") -> list[str]: ...


class Source(Protocol[F]):
    def ingest_batch(self, filter: F, state: TransientState, batch_size: int) -> Iterable[Item]:
        """The next records, about `batch_size` at most. It is called until it gives nothing.

        1. When a call ends, state covers only records that it has yielded.
        2. A call yields nothing only when the source is exhausted, or `context.stop` is due.
        3. A call that has records ends within about 2 seconds, full or not.

        If it raises, its records and its changes to state are dropped together.
        """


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
    refill: frozenset[str] = frozenset()
    """Tables that are new, or may hold anything. Deliver their whole history, and no other's."""
    recheck: bool = False
    """The tables may hold later writes than state knows of, as after a crash."""
    span: Span | None = None
    """A backfill: deliver what was changed in this time, and nothing else. Move no cursor."""
    refetch: Sequence[Rejected] = ()
    """Try these again. One that a finished run does not reject again is cleared."""
    sample: bool = False
    """Only the first records of each table are wanted, and nothing will be saved."""
    concealed: frozenset[str] = frozenset()
    """Tables with a filter that hides fields. Keep no value of their records but the key."""


class Readback(NamedTuple):
    """An output table, for a source to look at."""

    table: Table
    filters: Filter | None  # what records pass on their way there
    unlisted: Callable[[], int] = lambda: 0
    """Counts the live rows that the listing under way had yet to name when the last call ended."""


@runtime_checkable
class Tasked(Protocol):
    """A source that takes a `Task`. Any other refills by starting again from empty state."""

    def begin(self, task: Task, tables: Mapping[str, Readback]) -> None:
        """Comes before any other call. `tables` has those that upsert, and so take repeats."""


@runtime_checkable
class Nested(Protocol):
    """A source with child tables. It yields a parent no later than the parent's children."""

    def dropped(self, table: str, records: Sequence[Record], state: TransientState) -> None:
        """Filters dropped these records of the last batch, and so their children in it.

        Yield no more of their children. If one of them comes again, yield all of its children.
        """


@runtime_checkable
class Stoppable(Protocol):
    """A source that can tell when the next run will not be able to go on from this one."""

    def stopped(self) -> None:
        """The run ends early, after the last batch. `context.fail` can still make it a failure."""


# ---- Filters and sinks. Each is opened for one table.

Filter = Callable[[Sequence[Record]], Iterable[Record | Rejected | None]]
"""Gives one result for each record, in order: the record to pass on, None to drop it, or
`context.rejected(…)`. A HeadwaterError fails the run. After any other exception, the rest go one
by one through a newly opened filter, and those that raise again are set aside."""


class Sink(Protocol):
    """A checkpoint is `flush`, then state, then `publish`. Looking creates nothing.

    A sink gives a record that it cannot take to `context.set_aside`, during that `write`, a later
    one, or `flush`. It says nothing of one whose key it has been given a later version of.
    """

    def exists(self) -> bool:
        """False if what earlier runs wrote to is gone."""

    def recover(self, receipt: str | None) -> None:
        """Publishes what `receipt` names if a crash left it hidden; discards other leftovers."""

    def write(self, records: Sequence[Record]) -> None:
        """Takes records and `Mark`s, which apply in order."""

    def flush(self) -> str | None:
        """Makes all that was written durable. A receipt names all that still awaits `publish`."""

    def publish(self) -> None:
        """Makes final, and shows readers, what has been flushed."""

    def close(self) -> None:
        """Lets go of the output. What was not flushed may be dropped."""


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
class Dated(Protocol):
    """A sink that shows its readers how fresh it is, also while no row changes."""

    def is_current(self, at: datetime) -> None:
        """Follows the last checkpoint of a run that has succeeded, and was no backfill."""


@runtime_checkable
class Table(Protocol):
    """A sink that holds one row for each key and can be read back."""

    def create(self) -> None:
        """Makes the table, and those columns of its key and its `TableSpec` that it lacks."""

    def live_rows(self, paths: Sequence[tuple[str, ...]]) -> Iterator[tuple[Any, ...]]:
        """The values at `paths` (a field, then keys inside it) of each row that is not marked.

        None stands for a value or a column that is not there. No table, no rows.
        """


class Match(NamedTuple):
    key: tuple[Any, ...]  # as `live_rows` gives it
    same: bool  # writing the record would change nothing


@runtime_checkable
class Comparable(Table, Protocol):
    """A table that can be swept. Both calls come after all that was written before them."""

    def compare(self, records: Sequence[Record]) -> list[Match | None]:
        """The live row of each record's key, or None. No key is there twice. It changes nothing."""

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


class Browser(Protocol):
    """Shows a table to a person, perhaps during a run. It holds no lock between calls."""

    def columns(self) -> dict[str, str]:
        """Their types by name. None if there is no table, and then nothing else is asked."""

    def counts(self) -> Counts: ...

    def rows(self, selection: Selection) -> list[tuple[Any, ...]]:
        """Each with an exact value for each of `columns`."""

    def interrupt(self) -> None:
        """Called from another thread. A call under way then raises OutputError."""


@runtime_checkable
class Browsable(Protocol):
    """A sink whose table the console can show."""

    def browse(self) -> Browser: ...


@dataclass(frozen=True, kw_only=True)
class Context:
    """What one run lends its source, filters and sinks."""

    pipeline: str
    spec: TableSpec  # the table that a filter or a sink is opened for; for a source, its first
    folder: Path  # of headwater.yaml; paths in settings are relative to it
    clock: Clock
    stop: Stop
    spawn: Spawn
    secrets: Secrets
    http: Callable[[str], HttpClient]  # the client for the endpoint of this name
    warn: Callable[[str], None]  # shown once, and kept in run history
    fail: Callable[[str], None]  # the run goes on, keeps its progress, and then counts as failed
    set_aside: Callable[[Rejected], None]  # for sinks, on the thread that called them
    fence: int | None = None  # grows with each holder of a lock that can pass to another run

    @property
    def key(self) -> tuple[str, ...]:
        return self.spec.key

    def rejected(self, record: Any, reason: str) -> Rejected:
        return Rejected(self.spec.name, self.spec.key_of(record), reason, record)


# ---- Looking at a source between runs


@dataclass(frozen=True)
class Cursor:
    """One place that a pipeline remembers: a watermark, or a project."""

    dimension: str
    key: str
    value: str | None
    records: int | None = None  # delivered and not marked
    pending: int | None = None  # known, and still to fetch


class Cursors(Protocol):
    """Shows and edits a source's entries between runs, without the network."""

    def show(self, pipeline: str, state: TransientState) -> list[Cursor]: ...
    def move(self, pipeline: str, state: TransientState, key: str, value: str) -> None: ...
    def reset(self, pipeline: str, state: TransientState, key: str) -> None: ...


@dataclass(frozen=True)
class Step:
    """What the next run would do for one project, or for a whole input."""

    key: str
    action: str  # continue, load, keep (not selected), or unreachable
    start: str | None = None  # the cursor, or where a load begins; None is the beginning
    fetch: int | None = None  # about how many it loads or backfills
    changed: int | None = None  # about how many have changed since the cursor
    mark: int | None = None


@runtime_checkable
class Plannable(Protocol[F]):
    def plan(self, filter: F, state: TransientState) -> list[Step]: ...


Difference = Literal["missing", "stale", "surplus"]
MOST_NAMED = 100_000


@dataclass
class Differences:
    """How a pipeline's tables differ from its source. Each list names the first 100,000."""

    checked: int = 0
    missing: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    surplus: list[str] = field(default_factory=list)
    counts: dict[Difference, int] = field(default_factory=dict)

    def add(self, kind: Difference, name: str) -> None:
        self.counts[kind] = self.counts.get(kind, 0) + 1
        if self.counts[kind] <= MOST_NAMED:
            getattr(self, kind).append(name)

    def __bool__(self) -> bool:
        return bool(self.missing or self.stale or self.surplus)


@runtime_checkable
class Verifiable(Protocol[F]):
    """A `Tasked` source that has a better way to check a copy than a sweep that writes nothing."""

    def verify(self, filter: F, state: TransientState) -> Differences:
        """It changes `state` so that the next run mends what differs."""


# ---- An entry point names one of these three. `open` gets instances of the settings classes.


@dataclass(frozen=True)
class SourceType:
    endpoint: type[Endpoint]
    input: type[Input]
    open: Callable[[Any, Any, Context], Source[Any]]
    cursors: Cursors | None = None


@dataclass(frozen=True)
class FilterType:
    settings: type[FilterSettings]
    open: Callable[[Any, Context], Filter]
    edits: bool = True  # it may change records in place, and so is given copies


@dataclass(frozen=True)
class SinkType:
    endpoint: type[Endpoint]
    output: type[Output]
    open: Callable[[Any, Any, Context], Sink]
    reloads: bool = True  # False where sending everything again needs the user's word
    local: bool | Callable[[Any], bool] = False  # it, or this endpoint, is on this machine's disk
