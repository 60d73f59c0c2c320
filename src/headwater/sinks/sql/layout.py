"""Which column holds which field, as the table and the catalog have it. It only looks."""

import re
from collections.abc import Set
from typing import Any

from headwater.contracts import SYNCED_AT
from headwater.sinks.batch import MAX_COLUMNS, OVERFLOW
from headwater.sinks.columns import OWN, Column
from headwater.sinks.kinds import Kind, Needs, widen
from headwater.sinks.pins import Pins
from headwater.sinks.quoting import digest, quote, tagged
from headwater.sinks.sql.catalog import SqlCatalog
from headwater.sinks.sql.driver import Driver

WIDEST_CELL = 24  # PostgreSQL keeps a row in one page, and moves longer values out of it
_OUR_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z")


class SqlLayout:
    def __init__(self, db: Driver, catalog: SqlCatalog, key: tuple[str, ...], pins: Pins) -> None:
        self._db, self.traits, self.key, self.pins = db, db.traits, key, pins
        self._catalog = catalog
        self.is_read = False
        self.declared: dict[str, str] = {}  # each column's type
        self.fields: dict[str, Column] = {}
        self.stored_key: list[str] | None = None
        self.found: list[str] = []  # columns that are not of our making
        self.name_clash: str | None = (
            None  # one that is named `_synced_at`, and holds something else
        )

    def read(self) -> None:
        self.declared = self._db.columns(self._db.table)
        # With an owner and no `_synced_at`, it is not the table that the catalog describes.
        is_another = SYNCED_AT not in self.declared and self._catalog.read("owner")[0] is not None
        stored = self._catalog.layout() if self.declared and not is_another else {}
        self.stored_key = stored.get("key")
        self.found = stored.get("found", list(self.declared))
        self.fields = {}
        for field, (name, kind, type) in stored.get("fields", {}).items():
            if self.declared.get(name) == type:
                self.fields[field] = Column(name, Kind(kind), type)
            elif name in self.declared:
                self.fields[field] = self._adopted(name, set())
        self.name_clash = self._find_name_clash()
        self.is_read = True

    def stored(self) -> dict[str, Any]:
        fields = {field: [it.name, it.kind, it.type] for field, it in self.fields.items()}
        return {"key": self.key, "found": self.found, "fields": fields}

    def own(self, name: str) -> Column | None:
        """One of the columns in OWN, if the table has it."""
        if name not in self.declared or name == self.name_clash:
            return None
        return Column(name, OWN[name], self.declared[name])

    def claimable(self, needs: Needs) -> dict[str, Column]:
        """The columns, made by someone else, that go to fields which have none yet."""
        claimed = {column.name for column in self.fields.values()} | OWN.keys()
        claims: dict[str, Column] = {}
        for fold in (str, str.lower):  # an exact match goes before one in another case
            free = {fold(name): name for name in self.declared if name not in claimed}
            for field in (f for f in needs if free and f not in self.fields and f not in claims):
                name = free.pop(fold(str(field)), None) or free.pop(fold(self.alias(field)), None)
                # A column that the user added to our table and filled is not ours to overwrite.
                if name and (name in self.found or not self.any(f"{quote(name)} IS NOT NULL")):
                    claims[field] = self._adopted(name, needs[field])
                    claimed.add(name)
        return claims

    def alias(self, field: str, attempt: int = 0) -> str:
        """A column's name for a field whose own cannot be used."""
        return tagged(str(field), digest(f"{field}{attempt or ''}"), self.traits.name_bytes)

    def widened(self, field: str, kind: Kind, values: Set[Kind]) -> Kind:
        # In a key column 1 and "1" must be one value, as they are in the other databases.
        loose = self.traits.loose and field not in self.key
        return self.pins.of(field) or widen(kind, values, loose=loose)

    def holds(self, needs: Needs) -> bool:
        """Whether such values can be written with no change to the table."""
        if self.may_pass_the_page(needs) and OVERFLOW not in self.declared:
            return False
        return all(
            self.widened(field, column.kind, kinds) is column.kind
            if (column := self.fields.get(field))
            else self.overflows(field) and OVERFLOW in self.declared
            for field, kinds in needs.items()
        )

    def overflows(self, field: str, added: int = 0) -> bool:
        """Whether a field that has no column gets none, once `added` more are there."""
        is_full = len(self.declared) + added >= MAX_COLUMNS
        return is_full and field not in self.key and not self.pins.of(field)

    def may_pass_the_page(self, needs: Needs) -> bool:
        room = self.traits.row_bytes
        return bool(room and len(self.fields.keys() | needs) * WIDEST_CELL > room)

    def any(self, condition: str) -> bool:
        table = self._db.path(self._db.table)
        return bool(self._db.sql(f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1"))

    def _adopted(self, name: str, values: Set[Kind]) -> Column:
        kinds, wanted = self._db.kinds(self.declared[name]), widen(Kind.NULL, values)
        return Column(name, wanted if wanted in kinds else kinds[0], self.declared[name])

    def _find_name_clash(self) -> str | None:
        name = next((it for it in self.declared if self.traits.fold(it) == SYNCED_AT), None)
        if name is None:
            return None
        if (name, self.declared[name]) != (SYNCED_AT, self.traits.types[Kind.TIMESTAMP]):
            return name
        if any(column.name == name for column in self.fields.values()):
            return name
        if self.traits.loose:  # where the type says nothing of the values
            [(last,)] = self._db.sql(f"SELECT max({name}) FROM {self._db.path(self._db.table)}")
            return None if last is None or _OUR_TIMESTAMP.fullmatch(str(last)) else name
        return None
