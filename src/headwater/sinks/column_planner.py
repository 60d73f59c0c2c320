"""Decides which column of a table holds each field, and what kind that column has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from itertools import count

from headwater.contracts import DELETED_AT, DELETED_REASON, SYNCED_AT, Context
from headwater.errors import OutputError
from headwater.sinks.batch import MAX_COLUMNS, OVERFLOW, Values
from headwater.sinks.columns import OWN, Column
from headwater.sinks.kinds import EXACT_IN_FLOAT, NAMED, Kind, Needs, awaited_times, kind_of, widen
from headwater.sinks.pins import Pins, type_name
from headwater.sinks.quoting import digest, quote, tagged
from headwater.sinks.sanitize import Unfit

FILLED = "IS NOT NULL"
_ROUNDED_BY_FLOAT = f"NOT BETWEEN -{EXACT_IN_FLOAT} AND {EXACT_IN_FLOAT}"


class ColumnPlanner(ABC):
    """A subclass says what its table has and which names it allows, and carries out the plans."""

    fields: Mapping[str, object]  # those that have a column
    found: list[str]  # the columns that someone else made before headwater first wrote
    name_bytes: int  # the longest name of a column
    reserved: Set[str]  # names that no field's column may have, folded
    is_loose = False  # whether any column can hold any value, whatever its type

    def __init__(self, context: Context, pins: Pins) -> None:
        self.key_fields, self.pins, self.warn = context.key, pins, context.warn
        self._known = context.spec.columns

    # ---- What a subclass provides

    @abstractmethod
    def column_names(self) -> Collection[str]: ...

    @abstractmethod
    def column(self, field: str) -> Column | None: ...

    @abstractmethod
    def is_filled(self, name: str) -> bool:
        """Whether any row has a value in the column of this name."""

    @abstractmethod
    def fold(self, name: str) -> str:
        """Two names are the same column if this makes them equal."""

    @abstractmethod
    def is_storable(self, name: str) -> bool: ...

    def preferred_name(self, field: str) -> str:
        return field

    # ---- Names

    def alias(self, field: str, attempt: int = 0) -> str:
        """A column name for a field whose own name cannot be used."""
        tag = digest(f"{field}{attempt or ''}")
        return tagged(self.preferred_name(str(field)), tag, self.name_bytes)

    def claims(self, fields: Collection[str]) -> dict[str, str]:
        """For fields that have no column, the existing column of that name that each may take."""
        claims: dict[str, str] = {}
        # An exact match goes before a match in another spelling.
        for spell in (str, lambda name: self.preferred_name(name).lower()):
            wanting = [
                field for field in fields if field not in self.fields and field not in claims
            ]
            if not wanting:
                break
            claimed = {*OWN, *claims.values(), *(it.name for it in self._columns().values())}
            free = {spell(name): name for name in self.column_names() if name not in claimed}
            for field in wanting:
                if not free:
                    break
                name = free.pop(spell(str(field)), None) or free.pop(spell(self.alias(field)), None)
                # A column that the user added to our table and filled is not ours to overwrite.
                if name and (name in self.found or not self.is_filled(name)):
                    claims[field] = name
        return claims

    def new_columns(self, needs: Needs) -> dict[str, tuple[str, Kind]]:
        """A column's name and kind for each field that has none. The rest go into OVERFLOW."""
        needs = {field: kinds for field, kinds in needs.items() if field not in self.fields}
        if not needs:
            return {}
        times = awaited_times({field: {it.kind} for field, it in self._columns().items()} | needs)
        taken = {*map(self.fold, self.column_names()), *self.reserved}
        own_names = {self.fold(field) for field in needs if self._keeps_its_name(field)}
        new: dict[str, tuple[str, Kind]] = {}
        for field, kinds in needs.items():
            if self.overflows(field, len(new)):
                continue
            name, attempts = self.preferred_name(field), count()
            while (
                not self.is_storable(name)
                or self.fold(name) in taken
                or (name != field and self.fold(name) in own_names)
            ):
                name = self.alias(field, next(attempts))
            taken.add(self.fold(name))
            if name != field:
                self.warn(
                    f"The field {field!r:.200} is in the column {quote(name)}, because the table "
                    "cannot give a column its name."
                )
            kind = self.widened(field, Kind.NULL, {Kind.TIMESTAMP} if field in times else kinds)
            self.warn_of_widening(field, Kind.NULL, kind, kinds)
            new[field] = name, kind
        return new

    def awaited_pins(self, also_taken: Iterable[str] = ()) -> dict[str, Kind]:
        """Columns to create for pinned fields that no record has had yet.

        The fields claim them later.
        """
        if not self.pins:
            return {}
        names = (*also_taken, *self.column_names(), *self.fields, *self.reserved)
        taken = {str(name).casefold() for name in names}
        awaited = {}
        for name, kind in self.pins.kinds.items():
            if name.casefold() not in taken and self._keeps_its_name(name):
                awaited[name] = kind
                taken.add(name.casefold())
        return awaited

    def own_columns(self) -> dict[str, Kind]:
        names = (DELETED_AT, DELETED_REASON, SYNCED_AT) if self.key_fields else (SYNCED_AT,)
        return {name: OWN[name] for name in names}

    def overflows(self, field: str, added: int = 0) -> bool:
        """Whether a new field must go into OVERFLOW, once `added` more columns exist."""
        is_full = len(self.column_names()) + added >= MAX_COLUMNS
        return is_full and field not in self.key_fields and not self.pins.of(field)

    def _keeps_its_name(self, field: str) -> bool:
        return field == self.preferred_name(field) and self.is_storable(field)

    def _columns(self) -> dict[str, Column]:
        return {field: column for field in self.fields if (column := self.column(field))}

    # ---- Kinds

    def with_declared(self, needs: Needs) -> Needs:
        """Adds the key, and the input's known fields that no value has given a type yet."""
        wanted = {field: set[Kind]() for field in self.key_fields} | dict(needs)
        for field, type in self._known.items():
            if not (column := self.column(field)) or column.kind is Kind.NULL:
                wanted[field] = {NAMED[type], *needs.get(field, ())}
        return wanted

    def widened(self, field: str, kind: Kind, values: Set[Kind]) -> Kind:
        """The kind that holds both `kind` and `values`, with no look at the table's rows."""
        # In a key column 1 and "1" must be one value, as they are in the other databases.
        loose = self.is_loose and field not in self.key_fields
        return self.pins.of(field) or widen(kind, values, loose=loose)

    def next_kind(
        self, field: str, old: Kind, values: Set[Kind], has: Callable[[str], bool]
    ) -> Kind:
        """For a column that cannot hold `values`. `has` says if any cell meets a SQL condition."""
        kind = self.widened(field, old, values)
        if old is Kind.NULL and has(FILLED):  # someone else has written to it
            return self.widened(field, Kind.TEXT, values)
        if (old, kind) == (Kind.INT, Kind.FLOAT) and has(_ROUNDED_BY_FLOAT):
            return self.widened(field, Kind.NUMBER, values)
        return kind

    def warn_of_widening(self, field: str, old: Kind, new: Kind, values: Set[Kind]) -> None:
        """Warns if values may read back as another type than they came in."""
        if new in (Kind.NULL, Kind.INT, Kind.FLOAT) or (old is Kind.NULL and len(values) <= 1):
            return
        change = "is" if old is Kind.NULL else f"widened from {old} to"
        self.warn(
            f"The field {field!r:.200} has values of several types, so its column {change} {new}."
            + (' The keys 1 and "1" are one row.' if field in self.key_fields else "")
        )

    def takes(self, field: str, column: Column | None, values: Set[Kind]) -> bool:
        """Whether such values of the field can be written with no change to the table."""
        if column:
            return self.widened(field, column.kind, values) is column.kind
        return self.overflows(field) and OVERFLOW in self.column_names()

    def fitting(
        self, field: str, column: Column | None, values: Values
    ) -> tuple[Values, list[int]]:
        """Nulls the cells that the table would have to change for, and gives their indexes."""
        if self.takes(field, column, values.kinds):
            return values, []
        cells, unfit = list(values.cells), []
        for at, cell in enumerate(cells):
            if cell is not None and not self.takes(field, column, {kind_of(cell)}):
                cells[at] = None
                unfit.append(at)
        return Values(cells, set(map(kind_of, cells)) - {Kind.NULL}), unfit


def pin_error(column: Column, table: str, kind: Kind, unfit: Unfit) -> OutputError:
    """For a column that is there already, and has a value that its new pin cannot convert."""
    return OutputError(
        f"The column {column.sql} of {table} is pinned to {type_name(kind)}, but a value in it "
        f"{unfit}. Nothing was changed. Correct those rows, or take the pin out of the output's "
        "`columns`."
    )
