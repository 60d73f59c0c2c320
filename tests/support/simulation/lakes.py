"""A history's files and Delta tables, as their owner's tools read and edit them."""

from unittest.mock import patch

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from headwater.sinks.delta import sink
from headwater.sinks.delta import table as delta_table

from support.appending import read_part
from support.simulation.tables import InFolder, as_json


class CsvRow(dict):
    """Each value is text, less the quote that guards against formulas."""

    def with_numbers(self):
        return {name: int(it) if it.isdecimal() else it for name, it in self.items()}


class Files(InFolder):
    def __init__(self, format, history):
        self.endpoint = {"type": "files", "path": "lake", "format": format}
        super().__init__(history)
        self._format, self._parts = format, {}

    def rows(self, table):
        """All that was ever delivered, in order."""
        rows = [row for part in self.parts(table) for row in self.rows_in(part)]
        return [row.with_numbers() for row in rows] if self._format == "csv" else rows

    def parts(self, table):
        return sorted((self._path / table).glob(f"*.{self._format}"))

    def rows_in(self, part):
        """A part that a crash cut short fails here, or lacks rows."""
        try:
            key = part, part.stat().st_size
            if key not in self._parts:
                self._parts[key] = list(map(self._as_written, read_part(part)))
        except (ValueError, AttributeError) as error:
            raise AssertionError(f"{part.name} is torn") from error
        return self._parts[key]

    def _as_written(self, row):
        """A part with columns has a null for each field that a record lacks."""
        if self._format == "csv":
            return CsvRow({name: it.removeprefix("'") for name, it in row.items() if it})
        if self._format == "parquet":
            return as_json({name: it for name, it in row.items() if it is not None})
        return row

    @property
    def has_unpublished(self):
        return any(self._path.glob("*/.*"))

    def drop(self, table):
        self._disk.put(self._path / table, None)


class Delta(InFolder):
    """It does what `SqlTables` does, through deltalake."""

    def __init__(self, history):
        self.endpoint = {"type": "delta", "path": "delta"}
        super().__init__(history)
        self._answers = {}
        # So that short runs have several checkpoints, and compact their files.
        history.closing.enter_context(patch.object(sink, "_CHECKPOINT_SECONDS", 4))
        history.closing.enter_context(patch.object(delta_table, "MOST_SMALL_FILES", 2))

    def rows(self, table, columns="*", where="true"):
        log = tuple(it.read_bytes() for it in self._log(table))
        query = f"SELECT {columns} FROM t WHERE {where}"
        if log and (log, query) not in self._answers:  # a query takes as long as a run
            self._answers[log, query] = as_json(_query(self._open(table), query).to_pylist())
        return self._answers.get((log, query), [])

    def rows_of_each(self, tables, columns="*", where="true"):
        return {table: self.rows(table, columns, where) for table in tables}

    def create(self, table, *columns):
        DeltaTable.create(self._path / table, pa.schema([(it, pa.int64()) for it in columns]))

    def insert(self, table, values, like=None):
        if found := self._edit(table):
            schema = pa.schema(found.schema().to_arrow())
            cells = ", ".join(f'{values.get(it, "NULL")} AS "{it}"' for it in schema.names)
            row = _query(found, f"SELECT {cells} {f'FROM t WHERE {like}' if like else ''}")
            write_deltalake(found, row.cast(schema), mode="append")

    def update(self, table, values, where):
        if found := self._edit(table):
            found.update(values, predicate=where)

    def delete(self, table, where=None):
        if found := self._edit(table):
            found.delete(where)

    def drop(self, table):
        self._disk.put(self._path / table, None)

    def _edit(self, table):
        self._disk.settle(self._path / table)
        return self._open(table)

    def _open(self, table):
        return DeltaTable(self._path / table) if self._log(table) else None

    def _log(self, table):
        entries = (self._path / table).glob("_delta_log/*.json")
        return sorted(it for it in entries if it.stat().st_size)


def _query(table, sql):
    return pa.table(QueryBuilder().register("t", table).execute(sql).read_all())
