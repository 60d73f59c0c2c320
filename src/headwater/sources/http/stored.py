"""What the source keeps in state. The names of these fields are the stored format.

watermarks, http:progress, http:digests    the `ListState` of the input's own list
http:parent:NAME                           a `Parent`, with the `ListState` of each child
http:table:NAME                            `TableNotes`
rows:oldest:NAME                           the table's `OldestLoaded`
http:round, http:backfill                  an unfinished `RoundState`
http:agreement                             an `Agreement`, while it holds
"""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

import msgspec

from headwater.contracts import ABOUT_ROWS, WATERMARKS, TransientState
from headwater.errors import DamagedState
from headwater.sources.http.digests import SavedDigests
from headwater.support.redaction import Piece
from headwater.support.values import dig

T = TypeVar("T")

PROGRESS, DIGESTS, ROUND, BACKFILL = "http:progress", "http:digests", "http:round", "http:backfill"
PARENT, TABLE, AGREEMENT = "http:parent:", "http:table:", "http:agreement"
OLDEST = f"{ABOUT_ROWS}oldest:"
LAST_TIMESTAMP, LAST_ID = "lastTimestamp", "lastID"
EARLIEST = 2 * 86400.0  # as good as no start, and after 1970 in every zone


class _Stored(msgspec.Struct, kw_only=True, rename="camel", omit_defaults=True):
    pass


class Place(_Stored, kw_only=True):
    """How far one request's pages have been read."""

    position: list[Piece] = []  # the next token as JSON, with a reference in place of each secret
    read: int | None = None  # how many records came before `position`
    total: int | None = None  # the least that their pages gave
    is_again: bool = False  # this is not the list's first reading
    notes: list[Piece] = []  # with `hashes`: the `StoredKeys` before `position`
    hashes: str = ""
    first: str | None = None  # a digest of the first page
    restarts: int = 0  # how often the API no longer knew `position`


class Purpose(Enum):
    POLL = "poll"  # from the watermarks
    LOAD = "load"  # from the very start, because there is no watermark
    SWEEP = "sweep"  # from the very start, although there is a watermark


class Leg(Enum):
    """The requests of one poll, in their order. Most polls make only MAIN."""

    LATE = "late"  # for smaller IDs that committed after an earlier poll had passed them
    MAIN = "main"
    EARLY = "early"  # for the old records that an API hides from a listing. See age_limit.py


class Resume(Place, kw_only=True):
    """Where an unfinished read goes on."""

    paging: str
    started: float
    asked_behind: int = 0  # the clock lag that the first request allowed for; later ones repeat it
    behind: int = 0  # the largest clock lag that the replies have shown
    largest_id: str | None = None
    below_latest: str | None = None  # in a first load: the ID that the largest 1,000 come after
    after_id: str | None = None  # how far a listing is, where the ID watermark is the only paging
    token: list[Piece] = []  # the latest sync token that its pages gave
    after_token: list[Piece] = []  # how far a read is, where the sync token is the only paging
    purpose: Purpose | None = None
    leg: Leg = Leg.MAIN
    listed: int = 0  # in the EARLY leg: the records that the MAIN leg had
    windows: dict[str, Place] = {}  # the windows that are under way
    halved: list[str] = []  # the windows that hit a cap
    covered: list[tuple[float, float]] = []  # the spans of the finished windows

    @property
    def is_worth_keeping(self) -> bool:
        is_on_its_way = self.position or self.after_id or self.after_token or self.listed
        return bool(is_on_its_way or self.windows or self.halved or self.covered)


class Passed(_Stored, kw_only=True):
    """A poll moved `lastID` on from `after`. A smaller ID could still commit behind it."""

    after: str | None
    started: float
    ended: float


class ExtraRead(_Stored, kw_only=True):
    """An unfinished read that moves no watermark."""

    name: str
    resume: Resume
    digests: SavedDigests = msgspec.field(default_factory=SavedDigests)


class Unread(Enum):
    """Why a parent's list must be read again."""

    CHANGED = "changed"  # for `when: parentChanges`
    DOUBTFUL = "doubtful"  # it was read, but perhaps not whole
    UNANSWERED = "unanswered"  # its first page had the status of `endOn`: it is empty, or hidden
    REFUSED = "refused"


class ListState(_Stored, kw_only=True):
    last_timestamp: str | None = None
    last_id: str | None = msgspec.field(default=None, name=LAST_ID)
    token: list[Piece] = []  # the sync token as JSON, with a reference in place of each secret
    behind: int = 0  # seconds by which the server's clock trailed ours in the last good run
    id_field: str | None = None  # where `lastID` came from
    id_unquoted: bool | None = None
    passed: list[Passed] = []
    edited: list[str] = []  # the watermarks that were set by hand since the last good run
    rewound: bool = False  # an edit moved one back, so the next poll goes by the edited ones alone
    relearn: bool = False  # state lacks some of this list's parents, or the values of some
    unread: Unread | None = None
    resume: Resume | None = None
    extra_read: ExtraRead | None = msgspec.field(default=None, name="errand")
    digests: SavedDigests | None = None

    def worth_keeping(self) -> "ListState":
        resume, read, digests = self.resume, self.extra_read, self.digests
        has_read_some = read and (read.resume.is_worth_keeping or read.digests.chunks)
        return msgspec.structs.replace(
            self,
            resume=resume if resume and resume.is_worth_keeping else None,
            digests=None if digests == SavedDigests() else digests,
            extra_read=read if has_read_some else None,
        )


def forget(state: ListState) -> None:
    for name in state.__struct_fields__:
        setattr(state, name, getattr(ListState(), name))


def relearn(state: ListState) -> None:
    state.relearn, state.resume, state.extra_read = True, None, None


class Parent(_Stored, kw_only=True):
    key: list[Any]
    values: dict[str, Any] = {}  # the other fields that its descendants' requests hold
    values_unknown: bool = False  # only its row has been seen, and not yet its record
    version: str | None = None  # a digest of its record, for `when: parentChanges`
    filtered_version: str | None = None  # a digest of what the filters made of that record
    childless: list[str] = []  # the child tables whose `if` is false for it
    embedded: dict[str, list[str]] = {}  # by table, the parents that its own fields now hold
    unlisted: float | None = None  # since when whole listings have lacked it
    lists: dict[str, ListState] = {}


class OldestLoaded(_Stored, kw_only=True):
    """The earliest time and ID that a table's rows may come from. The default is no limit."""

    since: float = EARLIEST
    after: str | None = None


class ListFacts(_Stored, kw_only=True):
    """What the replies have shown of one table's lists. Any thread that reads may add to it."""

    paging: str = ""  # a digest of the `pagination` that these hold for
    longest: int = 0  # records in one list
    longest_page: int = 0
    true_totals: int = 0  # one-page lists whose total a probe has confirmed; -1 if one has not
    starts_at_first_page: bool = False  # page 0 has no records of its own
    confirm_path: str = ""  # a digest of the one that has found listed records
    ignores_guesses: bool = False  # no usual paging parameter has an effect
    hides_old: bool | None = None  # a listing with no time lacks old records; None if unchecked


class TableNotes(_Stored, kw_only=True):
    reach: OldestLoaded | None = None  # where format version 2 has the table's `OldestLoaded`
    key: list[str] = []  # the fields in each `Parent.key`
    fields: list[str] = []  # the fields in each `Parent.values`
    children: list[str] = []
    conditions: dict[str, str] = {}  # a digest of each `if` that `Parent.childless` is from
    facts: ListFacts = msgspec.field(default_factory=ListFacts)


class Agreement(_Stored, kw_only=True):
    """The parents in state match the live rows of their tables, so a poll need not compare them.

    Anything that could make them differ ends the agreement: a crash, a refill, a mark, a forgotten
    parent, a parent that is noted without being written, or a change in `Task.unsettled`.
    """

    unsettled: str  # a digest


class SyncStage(Enum):
    """table_sync.py explains each."""

    READING = "reading"
    SECOND_READING = "second"
    OLDER = "older"
    CLOSING = "closing"
    CONFIRMED = "done"
    FINISHED = "finished"


class TableProgress(_Stored, kw_only=True):
    stage: SyncStage = SyncStage.READING
    listing: bool = False  # the table's lists are read from their very start
    begun: bool = False
    reached: str | None = None  # the last parent whose list was started in this stage
    under_way: list[str] = []  # parents whose lists were started, and are not finished
    failed: list[str] = []  # parents whose lists are tried again at the end of this stage
    awaited: set[str] = set()  # the table's set-aside parents that this round has not seen yet
    looked_up: dict[str, bool] = {}  # by a digest of its key, whether a missing record is gone

    def go_to(self, stage: SyncStage) -> None:
        self.stage, self.reached, self.under_way, self.failed = stage, None, [], []


class RoundState(_Stored, kw_only=True):
    started: float
    sweep: bool = False
    span: str | None = None
    tables: dict[str, TableProgress] = {}


class Memory:
    """A pipeline's entries, as the classes above."""

    def __init__(self, state: TransientState, pipeline: str) -> None:
        self.state, self._pipeline = state, pipeline
        self.open: dict[object, Callable[[], None]] = {}
        """A function that saves each thing that is being changed. All run when a batch ends."""

    def save_open(self) -> None:
        for save in self.open.values():
            save()

    def load(self, key: str, kind: type[T]) -> T | None:
        entry = self.state.get(key)
        return None if entry is None else self._converted(entry, kind)

    def save(self, key: str, value: msgspec.Struct | None) -> None:
        self._put(key, msgspec.to_builtins(value))

    def load_own_list(self) -> ListState:
        get = self.state.get
        entries = (get(PROGRESS) or {}) | (get(WATERMARKS) or {}) | {"digests": get(DIGESTS)}
        return self._converted(entries, ListState)

    def save_own_list(self, state: ListState) -> None:
        rest = msgspec.to_builtins(state.worth_keeping())
        self._put(WATERMARKS, {name: rest.pop(name, None) for name in (LAST_TIMESTAMP, LAST_ID)})
        self._put(DIGESTS, rest.pop("digests", None))
        self._put(PROGRESS, rest or None)

    def damaged(self, error: Exception) -> DamagedState:
        return DamagedState(f"The state of {self._pipeline} is damaged ({error})")

    def _converted(self, entry: object, kind: type[T]) -> T:
        try:
            return msgspec.convert(_upgraded(entry), kind)
        except ValueError as error:
            raise self.damaged(error) from None

    def _put(self, key: str, entry: dict[str, Any] | None) -> None:
        if entry is None:
            self.state.delete(key)
        else:
            self.state.set(key, entry)


def _upgraded(entry: Any) -> Any:
    """Version 0.2.0 stored a search for missing rows as a leg of the listing.

    Such a listing has not moved its watermarks yet, so it begins again. The engine compares the
    records of a listing with the table, so none is written twice.
    """
    if not isinstance(entry, dict):
        return entry
    if "resume" in entry and dig(entry, "resume.leg") in ("again", "closing"):
        return entry | {"resume": None}
    if isinstance(lists := entry.get("lists"), dict):
        return entry | {"lists": {table: _upgraded(state) for table, state in lists.items()}}
    return entry
