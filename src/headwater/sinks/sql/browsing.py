"""Shows a table to a person. Each statement stands alone, so none keeps a writer waiting long."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from headwater.abilities import Counts, Selection
from headwater.contracts import DELETED_AT
from headwater.errors import OutputError, Stopped
from headwater.sinks.columns import OWN, Column, value_of
from headwater.sinks.kinds import INT_LIMIT, Kind
from headwater.sinks.quoting import literal
from headwater.sinks.sql.driver import Busy, Driver, listed
from headwater.sinks.sql.layout import Layout
from headwater.sinks.sql.reading import selected


class SqlBrowser:
    def __init__(self, db: Driver, layout: Layout) -> None:
        self._db, self._layout, self._table = db, layout, db.path(db.table)

    def columns(self) -> dict[str, str]:
        return {column.name: column.type or "any" for column in self._columns()}

    def counts(self) -> Counts:
        marks = DELETED_AT if DELETED_AT in self.columns() else "NULL"
        [(rows, marked)] = self._ask(f"SELECT count(*), count({marks}) FROM {self._table}")
        return Counts(rows - marked, marked)

    def rows(self, selection: Selection) -> list[tuple[Any, ...]]:
        columns, key = self._columns(), self._fields(self._layout.key)
        matched = self._fields(tuple(selection.values))
        if len(matched) < len(selection.values):
            return []
        tests = [self._equals(matched[field], text) for field, text in selection.values.items()]
        if selection.marked is not None:
            mark = f"t.{DELETED_AT}" if DELETED_AT in self._layout.declared else "NULL"
            tests.append(f"{mark} IS {'NOT ' * selection.marked}NULL")
        # Named apart, or ORDER BY would take a column's name for its selected text.
        values = (f"{selected(self._db, it)} AS _headwater_{at}" for at, it in enumerate(columns))
        order = f"ORDER BY {listed(key.values())}" if key else ""
        found = self._ask(
            f"SELECT {', '.join(values)} FROM {self._table} t WHERE {' AND '.join(tests) or '1=1'} "
            f"{order} LIMIT {selection.limit:d} OFFSET {selection.offset:d}"
        )
        return [tuple(map(value_of, row, columns)) for row in found]

    def interrupt(self) -> None:
        self._db.interrupt()

    def _columns(self) -> list[Column]:
        """The key first, and headwater's own last."""
        layout = self._layout
        if not layout.is_read:
            with _unless_held():
                layout.read()
        known = {column.name: column for column in layout.fields.values()}
        key = [column.name for column in self._fields(layout.key).values()]
        return [
            known.get(name)
            or (layout.own(name) if name in OWN else None)
            or Column(name, self._db.kinds(type)[0], type)
            for name in sorted(layout.declared, key=lambda it: (it not in key, it in OWN))
            for type in [layout.declared[name]]
        ]

    def _fields(self, names: tuple[str, ...]) -> Mapping[str, Column]:
        return {name: self._layout.fields[name] for name in names if name in self._layout.fields}

    def _equals(self, column: Column, text: str) -> str:
        """In the column's own type where that can be told, so that its index is used."""
        value = f"t.{column.sql}"
        is_number = re.fullmatch(r"-?[0-9]{1,19}", text) and -INT_LIMIT <= int(text) < INT_LIMIT
        if column.kind is Kind.INT:
            return f"{value} = {int(text)}" if is_number else "1=0"
        if "\0" in text:  # it would end the statement
            return "1=0"
        if column.kind is Kind.ANY and is_number:
            return f"{value} IN ({int(text)}, {literal(text)})"
        spelled = value if column.kind is Kind.TEXT else self._db.text(column, value)
        return f"{spelled} = {literal(text)}"

    def _ask(self, query: str) -> list[tuple[Any, ...]]:
        with _unless_held():
            return self._db.sql(query)


@contextmanager
def _unless_held() -> Iterator[None]:
    try:
        yield
    except (Busy, Stopped):
        raise Busy(
            "The database is locked by another process, such as a run from the command line or "
            "a SQL client. Try again when that has ended."
        ) from None
    except OSError as error:
        raise OutputError(f"The database cannot be read: {error.strerror}.") from None
