"""The driver of a table in a DuckDB file.

It has no index on the key: DuckDB keeps indexes in memory, and scans one column fast enough.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from headwater.contracts import Context
from headwater.errors import OutputError, needs_extra
from headwater.sinks.columns import Column
from headwater.sinks.kinds import PRECISION, SCALE, Kind
from headwater.sinks.quoting import ascii_lower, quote
from headwater.sinks.sql import staged
from headwater.sinks.sql.driver import CONVERSIONS, STAGE, RowRefused, Traits
from headwater.sinks.sql.duckdb import rebuild, sifting
from headwater.sinks.sql.duckdb.connection import DuckDBFile
from headwater.sinks.sql.grid import Grid
from headwater.sinks.sql.settings import FileEndpoint, FileOutput

_TYPES = dict.fromkeys((Kind.TEXT, Kind.NUMBER, Kind.NULL), "VARCHAR")
_TYPES |= {Kind.BOOL: "BOOLEAN", Kind.INT: "BIGINT", Kind.FLOAT: "DOUBLE", Kind.JSON: "JSON"}
_TYPES |= {Kind.TIMESTAMP: "TIMESTAMP WITH TIME ZONE", Kind.DATE: "DATE"}
_TYPES |= {Kind.DECIMAL: f"DECIMAL({PRECISION},{SCALE})"}
_KINDS = {_TYPES[kind]: kind for kind in (Kind.TEXT, Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.JSON)}


class _Stream:
    """Arrow data by its C interface alone. Given a table, DuckDB imports all of pyarrow."""

    def __init__(self, table: Any) -> None:
        self.__arrow_c_stream__ = table.__arrow_c_stream__


class DuckDB(DuckDBFile):
    traits = Traits(_TYPES, ascii_lower)

    def __init__(self, endpoint: FileEndpoint, output: FileOutput, context: Context) -> None:
        super().__init__(endpoint.file(context.folder), context)
        self.table = output.table

    def path(self, table: str) -> str:
        return f"output.main.{quote(table)}"

    def columns(self, table: str) -> dict[str, str]:
        if not self._is_there():
            return {}
        names = self.sql(f"SELECT table_name FROM duckdb_tables() WHERE {rebuild.IN_OUTPUT}")
        if ascii_lower(table) not in (ascii_lower(name) for (name,) in names):
            return {}
        return {row[0]: row[1] for row in self.sql(f"DESCRIBE {self.path(table)}")}

    def kinds(self, declared: str) -> Sequence[Kind]:
        return (_KINDS.get(declared, Kind.FOREIGN),)

    def definition(self, kind: Kind) -> str:
        # Naming the method halves the time for large values.
        return (
            "JSON USING COMPRESSION zstd" if kind is Kind.JSON and self._has_zstd else _TYPES[kind]
        )

    @cached_property
    def _has_zstd(self) -> bool:
        """Files before v1.2 lack it."""
        [(tags,)] = self.sql("SELECT tags FROM duckdb_databases() WHERE database_name = 'output'")
        return not re.match(r"v0|v1\.[01]\.", tags.get("storage_version", "v0"))

    def text(self, column: Column, value: str) -> str:
        if column.type == _TYPES[Kind.TIMESTAMP]:
            return f"strftime(make_timestamp(epoch_us({value})), '%Y-%m-%dT%H:%M:%S.%fZ')"
        text = f"CAST({value} AS VARCHAR)"
        if column.kind is Kind.FLOAT:
            return f"replace(replace({text}, 'nan', 'NaN'), 'inf', 'Infinity')"
        return text

    def exact(self, column: Column, value: str) -> str:
        # As bytes, since the user's collation may take two texts for one.
        is_text = column.kind in (Kind.TEXT, Kind.JSON, Kind.FOREIGN)
        return f"encode(CAST({value} AS VARCHAR))" if is_text else value

    def stored(self, column: Column, staged: str) -> str:
        return f"CAST({staged} AS {column.type})" if column.kind is Kind.FOREIGN else staged

    def create(self, table: str, definitions: str) -> None:
        self.sql(f"CREATE TABLE {self.path(table)} ({definitions})")

    def add_column(self, table: str, name: str, definition: str, fill: str | None = None) -> None:
        alter, default = f"ALTER TABLE {self.path(table)}", f"DEFAULT {fill}" if fill else ""
        self.sql(f"{alter} ADD COLUMN {quote(name)} {definition} {default}")
        if fill:
            self.sql(f"{alter} ALTER {quote(name)} DROP DEFAULT")

    def rename(self, old: str, new: str) -> None:
        change = f"RENAME COLUMN {quote(old)} TO {quote(new)}"
        rebuild.alter(self, change, old, new, f"t.{quote(old)}")

    def retype(self, column: Column, kind: Kind, *, converting: bool = False) -> None:
        type, text = _TYPES[kind], self.text(column, column.sql)
        value = f"CAST({text} AS {type})"
        change = f"ALTER {column.sql} TYPE {type} USING {value}"
        if converting:
            was = self.text(column, f"t.{column.sql}")
            value = f"(SELECT becomes FROM {CONVERSIONS} c WHERE encode(c.was) = encode({was}))"
        try:
            rebuild.alter(self, change, column.name, column.name, value, anew=converting)
        except OutputError as error:
            raise OutputError(
                f"The column {column.sql} of {self.table} must become {type}. {error}"
            ) from None

    def set_indexes(self, key: Sequence[str]) -> None:
        """`upsert` needs none, and each row group knows its latest `_synced_at`."""

    def analyze(self) -> None:
        """DuckDB keeps its statistics as it writes."""

    @contextmanager
    def stage(self, grid: Grid) -> Iterator[None]:
        with needs_extra("duckdb"):
            import pyarrow as pa

        types: dict[Kind, Any] = {Kind.BOOL: pa.bool_(), Kind.INT: pa.int64()}
        types |= {Kind.FLOAT: pa.float64(), Kind.TIMESTAMP: pa.timestamp("us", "UTC")}
        types |= {Kind.DATE: pa.date32(), Kind.DECIMAL: pa.decimal128(PRECISION, SCALE)}
        pool = pa.system_memory_pool()  # the default one keeps what each thread has freed
        indexes = pa.arange(0, len(grid), memory_pool=pool)  # type: ignore[attr-defined]

        def array(cells: list[Any], kind: Kind) -> Any:
            if kind in types:
                return pa.array(cells, types[kind], memory_pool=pool)
            # Cells in bytes are our own JSON, which need not be checked for being UTF-8.
            return pa.array(cells, pa.large_binary(), memory_pool=pool).view(pa.large_string())

        arrays = {"n": indexes} | {
            f"c{at}": array(cells, column.kind)
            for at, (column, cells) in enumerate(zip(grid.columns, grid.cells, strict=True))
        }
        stream = _Stream(pa.table(arrays))

        def show(connection: Any) -> None:
            if any(column.kind is Kind.FOREIGN for column in grid.columns):
                connection.execute("SET TimeZone = 'UTC'")
            connection.register(STAGE, stream)

        with self._explained():
            show(self._db)
        self._show_stage = show
        yield
        del self._show_stage
        with self._explained():
            self._db.unregister(STAGE)

    def search(self, query: str) -> list[tuple[Any, ...]]:
        found = self._frugally(query, self._show_stage)
        return self.sql(query) if found is None else found

    def upsert(self, rows: Grid, synced_at: str, *, replaces: bool) -> None:
        table, given = self.path(self.table), staged.assignments(self, rows, synced_at)
        same_key = staged.same_key(self, rows)
        if replaces and len(self.columns(self.table)) > len(given):
            # Slower, but it keeps what the user has in columns of their own.
            updates = [f"{name} = {value}" for name, value in given.items()][rows.key_length :]
            self.sql(
                f"MERGE INTO {table} t USING {STAGE} s ON {same_key} "
                f"WHEN MATCHED THEN UPDATE SET {', '.join(updates)} WHEN NOT MATCHED THEN "
                f"INSERT ({', '.join(given)}) VALUES ({', '.join(given.values())})"
            )
            return
        if replaces:
            self.sql(f"DELETE FROM {table} t USING {STAGE} s WHERE {same_key}")
        self.sql(f"INSERT {staged.insertion(self, rows, synced_at)}")

    def mark(self, marks: Grid, synced_at: str, *, only_live: bool) -> int:
        return int(self.sql(staged.marking(self, marks, synced_at, only_live=only_live))[0][0])

    def sift(self, rows: Grid, synced_at: str) -> dict[int, RowRefused]:
        return sifting.sift(self, rows)
