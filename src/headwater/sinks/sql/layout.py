"""Which column holds which field, and the changes that make room for new fields and types."""

from collections.abc import Mapping, Set
from itertools import count

from headwater.contracts import DELETED_AT, DELETED_REASON, Context
from headwater.errors import OutputError
from headwater.sinks import TIME_SUFFIX
from headwater.sinks.kinds import EXACT_IN_FLOAT, Kind, widen
from headwater.sinks.sql.catalog import Catalog
from headwater.sinks.sql.database import Column, Database, digest, listed, quote, tagged

OVERFLOW = "_overflow"
MAX_COLUMNS = 1500  # PostgreSQL allows 1,600 and SQLite 2,000; the rest is left to the user
_OWN = {OVERFLOW: Kind.JSON, DELETED_AT: Kind.TIMESTAMP, DELETED_REASON: Kind.TEXT}

Needs = Mapping[str, Set[Kind]]


class Layout:
    def __init__(self, db: Database, catalog: Catalog, context: Context) -> None:
        self._db, self._catalog, self._key, self._warn = db, catalog, context.key, context.warn
        self._table = db.path(db.table)
        self.declared = db.columns(db.table)
        stored = catalog.read() if self.declared else {}
        self._stored_key = stored.get("key")
        self._found: list[str] = stored.get("found", list(self.declared))  # not of our making
        self._checked = False
        self.fields: dict[str, Column] = {}
        for field, (name, kind, type) in stored.get("fields", {}).items():
            if self.declared.get(name) == type:
                self.fields[field] = Column(name, Kind(kind), type)
            elif name in self.declared:
                self.fields[field] = self._adopt(name, set())

    def own(self, name: str) -> Column | None:
        """The overflow column or a mark column, if the table has it."""
        return Column(name, _OWN[name], self.declared[name]) if name in self.declared else None

    def readable(self, field: str) -> Column | None:
        """The field's column, also in a table that no run has written yet."""
        unmapped = field in self._found and field in self.declared and field not in _OWN
        return self.fields.get(field) or (self._adopt(field, set()) if unmapped else None)

    def holds(self, needs: Needs, overflow: bool) -> bool:
        return (
            self._checked
            and (OVERFLOW in self.declared or not overflow)
            and all(self._holds(field, kinds) for field, kinds in needs.items())
        )

    def _holds(self, field: str, kinds: Set[Kind]) -> bool:
        if column := self.fields.get(field):
            return self._widened(field, column.kind, kinds) is column.kind
        return len(self.declared) >= MAX_COLUMNS and OVERFLOW in self.declared

    def adapt(self, needs: Needs, overflow: bool) -> None:
        """Creates or alters the table. Call it inside a transaction."""
        new = self._place({f: kinds for f, kinds in needs.items() if f not in self.fields})
        for field, kinds in needs.items():
            if field in self.fields:
                self._widen(field, kinds)
        columns = dict(new.values())
        placed = self.fields.keys() | new.keys()
        if overflow or not placed or needs.keys() - placed:
            columns[OVERFLOW] = _OWN[OVERFLOW]
        if self._key:
            columns |= {name: _OWN[name] for name in (DELETED_AT, DELETED_REASON)}
        self._add({name: kind for name, kind in columns.items() if name not in self.declared})
        self.declared = self._db.columns(self._db.table)
        kept = {field: (column.name, column.kind) for field, column in self.fields.items()}
        self.fields = {
            field: Column(name, kind, self.declared[name])
            for field, (name, kind) in (kept | new).items()
        }
        if not self._checked:
            self._set_key()
        fields = {field: [c.name, c.kind, c.type] for field, c in self.fields.items()}
        self._catalog.write({"key": self._key, "found": self._found, "fields": fields})
        self._checked = True

    def _add(self, columns: Mapping[str, Kind]) -> None:
        added = [f"{quote(name)} {self._db.definition(kind)}" for name, kind in columns.items()]
        if not self.declared:
            self._db.create(self._db.table, ", ".join(added))
            return
        for definition in added:
            self._db.sql(f"ALTER TABLE {self._table} ADD COLUMN {definition}")

    def _place(self, needs: Needs) -> dict[str, tuple[str, Kind]]:
        """Gives fields the user's columns of their names, and names the columns to add."""
        claimed = {column.name for column in self.fields.values()} | _OWN.keys()
        for fold in (str, str.lower):  # an exact match goes before one in another case
            free = {fold(name): name for name in self.declared if name not in claimed}
            for field in (field for field in needs if field not in self.fields):
                name = free.pop(fold(field), None) or free.pop(fold(self._alias(field)), None)
                # A column that the user added to our table and filled is not ours to overwrite.
                if name and (name in self._found or not self._any(f"{quote(name)} IS NOT NULL")):
                    self.fields[field] = self._adopt(name, needs[field])
                    claimed.add(name)
        traits, new = self._db.traits, dict[str, tuple[str, Kind]]()
        taken = {*map(traits.fold, self.declared), *_OWN, *traits.system_columns}
        timed = any(Kind.TIMESTAMP in kinds for kinds in needs.values())
        for field in (field for field in needs if field not in self.fields):
            if len(self.declared) + len(new) >= MAX_COLUMNS and field not in self._key:
                continue
            name, attempts = field, count()
            while not self._is_storable(name) or traits.fold(name) in taken:
                name = self._alias(field, next(attempts))
            if name != field:
                self._warn(
                    f"The field {field!r:.200} is in the column {quote(name)}, because the table "
                    "cannot give a column its name."
                )
            taken.add(traits.fold(name))
            kind = self._widened(field, Kind.NULL, needs[field])
            self._tell(field, Kind.NULL, kind, needs[field])
            if kind is Kind.NULL and timed and str(field).endswith(TIME_SUFFIX):
                kind = Kind.TIMESTAMP
            new[field] = name, kind
        return new

    def _alias(self, field: str, attempt: int = 0) -> str:
        return tagged(str(field), digest(f"{field}{attempt or ''}"), self._db.traits.name_bytes)

    def _is_storable(self, name: object) -> bool:
        if not isinstance(name, str) or "\0" in name:
            return False
        encoded = name.encode(errors="replace")
        return 0 < len(encoded) <= self._db.traits.name_bytes and encoded.decode() == name

    def _adopt(self, name: str, values: Set[Kind]) -> Column:
        kinds, wanted = self._db.kinds(self.declared[name]), widen(Kind.NULL, values, loose=False)
        return Column(name, wanted if wanted in kinds else kinds[0], self.declared[name])

    def _widened(self, field: str, kind: Kind, values: Set[Kind]) -> Kind:
        # In a key column 1 and "1" must be one value, as they are in the other engines.
        loose = Kind.ANY in self._db.traits.types and field not in self._key
        return widen(kind, values, loose=loose)

    def _widen(self, field: str, values: Set[Kind]) -> None:
        column = self.fields[field]
        kind = self._widened(field, column.kind, values)
        if kind is column.kind:
            return
        if column.kind is Kind.NULL and self._any(f"{column.sql} IS NOT NULL"):
            kind = self._widened(field, Kind.TEXT, values)
        elif (column.kind, kind) == (Kind.INT, Kind.FLOAT) and self._any(
            f"{column.sql} NOT BETWEEN -{EXACT_IN_FLOAT} AND {EXACT_IN_FLOAT}"
        ):
            kind = self._widened(field, Kind.NUMBER, values)
        wider = self._db.traits.types[kind]
        if wider != column.type or column.kind is Kind.BOOL:
            self._db.retype(column, kind)
        self._tell(field, column.kind, kind, values)
        self.fields[field] = Column(column.name, kind, wider)

    def _tell(self, field: str, old: Kind, new: Kind, values: Set[Kind]) -> None:
        """Warns where values may read back as another type than they came in."""
        if new in (Kind.NULL, Kind.INT, Kind.FLOAT) or (old is Kind.NULL and len(values) == 1):
            return
        change = "is" if old is Kind.NULL else f"widened from {old} to"
        self._warn(
            f"The field {field!r:.200} has values of several types, so its column {change} {new}."
            + (' The keys 1 and "1" are one row.' if field in self._key else "")
        )

    def _set_key(self) -> None:
        key = [self.fields[field] for field in self._key]
        if key and self._stored_key != list(self._key):
            keyless = self._any(" OR ".join(f"{column.sql} IS NULL" for column in key))
            if keyless or self._any(f"1 = 1 GROUP BY {listed(key)} HAVING count(*) > 1"):
                raise OutputError(
                    f"The table {self._db.table} cannot take the key {', '.join(self._key)}: "
                    f"some of its rows {'lack it' if keyless else 'share one'}. Delete those rows, "
                    "or drop or rename the table, and run again."
                )
        if self._stored_key and not key:
            self._warn(f"The input has no key now, so {self._db.table} gets repeats of its rows.")
        self._db.set_key([column.name for column in key])

    def _any(self, condition: str) -> bool:
        return bool(self._db.sql(f"SELECT 1 FROM {self._table} WHERE {condition} LIMIT 1"))
