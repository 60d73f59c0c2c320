"""The driver of a table in PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from headwater.contracts import SYNCED_AT, Context
from headwater.errors import OutputError
from headwater.net.postgres import NAME_BYTES, PostgresEndpoint
from headwater.sinks.columns import Column
from headwater.sinks.kinds import Kind
from headwater.sinks.quoting import literal, quote
from headwater.sinks.sql import staged
from headwater.sinks.sql.driver import CONVERSIONS, STAGE, RowRefused, Traits
from headwater.sinks.sql.grid import Grid
from headwater.sinks.sql.postgres.connection import PostgresSession, refusal
from headwater.sinks.sql.postgres.settings import PostgresOutput
from headwater.sinks.sql.postgres.views import views_remade

_TYPES = {Kind.BOOL: "boolean", Kind.INT: "bigint", Kind.FLOAT: "double precision"}
_TYPES |= {Kind.NUMBER: "numeric", Kind.TEXT: "text", Kind.JSON: "jsonb"}
_KINDS = {type: kind for kind, type in _TYPES.items()} | {"json": Kind.JSON}
_TYPES |= {Kind.NULL: "text", Kind.TIMESTAMP: "timestamp with time zone"}
_TYPES |= {Kind.DECIMAL: "numeric", Kind.DATE: "date"}
_FEW = 1000  # rows: so many do not change a plan

# Tries the staged rows one by one, on the server.
_SIFT = """
BEGIN
    FOR _headwater_n IN 0..{last} LOOP
        BEGIN
            {upsert};
        EXCEPTION WHEN data_exception OR integrity_constraint_violation OR program_limit_exceeded
            OR plpgsql_error
        THEN
            INSERT INTO _headwater_refused VALUES (_headwater_n, SQLSTATE, SQLERRM);
        END;
    END LOOP;
END
"""


class Postgres(PostgresSession):
    traits = Traits(
        _TYPES,
        str,
        holds_nul=False,
        name_bytes=NAME_BYTES,
        system_columns=frozenset({"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}),
        row_bytes=7800,  # 8,160, less the row's header and our own columns
        lock_row="FOR UPDATE",
    )

    def __init__(self, endpoint: PostgresEndpoint, output: PostgresOutput, context: Context):
        super().__init__(endpoint, output.stored_name, context)
        self._output = output
        self._changed = 0  # rows, in this run

    def _oid(self, table: str) -> str:
        return f"to_regclass({literal(self.path(table))})"

    def columns(self, table: str) -> dict[str, str]:
        return dict(
            self.sql(
                "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE "
                f"attrelid = {self._oid(table)} AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
            )
        )

    def kinds(self, declared: str) -> Sequence[Kind]:
        # A cast to varchar(n) cuts text short. Assigning text to it refuses instead.
        is_text = declared.startswith("character") and not declared.endswith("]")
        return (Kind.TEXT if is_text else _KINDS.get(declared, Kind.FOREIGN),)

    def definition(self, kind: Kind) -> str:
        return _TYPES[kind]

    def text(self, column: Column, value: str) -> str:
        if column.type == _TYPES[Kind.TIMESTAMP]:
            return f"""to_char({value}, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')"""
        return f"CAST({value} AS text)"

    def exact(self, column: Column, value: str) -> str:
        if column.type.startswith("character(") and column.kind is Kind.TEXT:
            value = f"rtrim({value})"  # it is padded with spaces
        # Some types have no equality, and the user's collation may take two texts for one.
        is_text = column.kind in (Kind.TEXT, Kind.FOREIGN) or column.type == "json"
        return f'CAST({value} AS text) COLLATE "C"' if is_text else value

    def stored(self, column: Column, staged: str) -> str:
        return f"CAST({staged} AS {column.type})" if column.kind is Kind.FOREIGN else staged

    def create(self, table: str, definitions: str) -> None:
        schema = quote(self._endpoint.schema_name)
        # IF NOT EXISTS alone fails when two sessions create the same thing at once.
        self.sql(f"SELECT pg_advisory_xact_lock(hashtext({literal(f'headwater {schema}')}))")
        name = literal(self._endpoint.schema_name)
        if not self.sql(f"SELECT 1 FROM pg_namespace WHERE nspname = {name}"):
            self.sql(f"CREATE SCHEMA {schema}")
        self.sql(f"CREATE TABLE IF NOT EXISTS {self.path(table)} ({definitions})")
        if table == self.table != self._output.table:
            self._context.warn(
                f"The table is named {table}: a name has {NAME_BYTES} bytes at most."
            )

    def add_column(self, table: str, name: str, definition: str, fill: str | None = None) -> None:
        alter, default = f"ALTER TABLE {self.path(table)}", f"DEFAULT {fill}" if fill else ""
        # Two runs may bring the catalog up to date at once.
        self.sql(f"{alter} ADD COLUMN IF NOT EXISTS {quote(name)} {definition} {default}")
        if fill:
            self.sql(f"{alter} ALTER {quote(name)} DROP DEFAULT")

    def rename(self, old: str, new: str) -> None:
        self.sql(f"ALTER TABLE {self.path(self.table)} RENAME {quote(old)} TO {quote(new)}")

    def retype(self, column: Column, kind: Kind, *, converting: bool = False) -> None:
        type, text = _TYPES[kind], self.text(column, column.sql)
        lookup = f"pg_temp.{CONVERSIONS}_lookup"  # USING takes a function, but no subquery
        if converting:
            self.sql(
                f"CREATE INDEX ON {CONVERSIONS} USING hash (was); ANALYZE {CONVERSIONS}; "
                f"CREATE FUNCTION {lookup}(text) RETURNS {type} LANGUAGE sql "
                f"AS 'SELECT becomes FROM {CONVERSIONS} WHERE was = $1'"
            )
        value = f'{lookup}({text} COLLATE "default")' if converting else f"CAST({text} AS {type})"
        with views_remade(self, column, type):
            self.sql(
                f"ALTER TABLE {self.path(self.table)} ALTER {column.sql} TYPE {type} USING {value}"
            )
        if converting:
            self.sql(f"DROP FUNCTION {lookup}")

    def set_indexes(self, key: Sequence[str]) -> None:
        table, oid = self.path(self.table), self._oid(self.table)
        indexes = self.sql(
            "SELECT relname, indisprimary, ARRAY(SELECT attname::text FROM pg_attribute "
            "WHERE attrelid = indrelid AND attnum = ANY(indkey)) FROM pg_index "
            f"JOIN pg_class ON oid = indexrelid WHERE indrelid = {oid} AND indisunique "
            "AND indisvalid AND indpred IS NULL AND indexprs IS NULL"
        )
        has_primary = False
        for index, primary, columns in indexes:
            if index.startswith("_headwater_key") and set(columns) != set(key):
                self.sql(f"ALTER TABLE {table} DROP CONSTRAINT {quote(index)}")
                for column in columns if primary else ():
                    self.sql(f"ALTER TABLE {table} ALTER {quote(column)} DROP NOT NULL")
            else:
                has_primary |= primary
        if key and set(key) not in [set(columns) for *_, columns in indexes]:
            [(number,)] = self.sql(f"SELECT {oid}::oid")
            self.sql(
                f"ALTER TABLE {table} ADD CONSTRAINT _headwater_key_{number} "
                f"{'UNIQUE' if has_primary else 'PRIMARY KEY'} ({', '.join(map(quote, key))})"
            )
        if not self.sql(
            "SELECT 1 FROM pg_index JOIN pg_attribute ON (attrelid, attnum) = (indrelid, indkey[0])"
            f" WHERE indrelid = {oid} AND attname = '{SYNCED_AT}' "
            "AND indisvalid AND indpred IS NULL"
        ):
            self.sql(f"CREATE INDEX ON {table} ({SYNCED_AT})")

    def analyze(self) -> None:
        """Autovacuum comes a minute later, when the job after ours has planned its queries."""
        if self._changed <= _FEW:
            return
        with suppress(OutputError):
            known = self.sql(f"SELECT reltuples FROM pg_class WHERE oid = {self._oid(self.table)}")
            if known and self._changed > known[0][0] / 10:
                self.sql(f"ANALYZE (SKIP_LOCKED) {self.path(self.table)}")

    @contextmanager
    def stage(self, grid: Grid) -> Iterator[None]:
        types = [f"c{at} {_TYPES.get(it.kind, 'text')}" for at, it in enumerate(grid.columns)]
        self.sql(f"CREATE TEMPORARY TABLE {STAGE} ({', '.join(['n integer', *types])})")
        columns = [
            [cell and cell.decode() for cell in cells] if column.kind is Kind.JSON else cells
            for column, cells in zip(grid.columns, grid.cells, strict=True)
        ]
        with self._explained() as db, db.cursor().copy(f"COPY {STAGE} FROM STDIN".encode()) as copy:
            for row in zip(range(len(grid)), *columns, strict=True):
                copy.write_row(row)
        if key := ", ".join(f"c{at}" for at in range(grid.key_length)):
            self.sql(f"ANALYZE {STAGE} ({key})")  # or a few keys may scan the whole table
        yield
        self.sql(f"DROP TABLE {STAGE}")

    def search(self, query: str) -> list[tuple[Any, ...]]:
        return self.sql(query)

    def upsert(self, rows: Grid, synced_at: str, *, replaces: bool) -> None:
        self.sql(f"INSERT {staged.insertion(self, rows, synced_at)} {staged.on_conflict(rows)}")
        self._changed += len(rows)

    def mark(self, marks: Grid, synced_at: str, *, only_live: bool) -> int:
        with self._explained() as db:
            statement = staged.marking(self, marks, synced_at, only_live=only_live)
            marked = db.execute(statement.encode()).rowcount
        self._changed += marked
        return marked

    def sift(self, rows: Grid, synced_at: str) -> dict[int, RowRefused]:
        insertion = staged.insertion(self, rows, synced_at)
        upsert = f"INSERT {insertion} WHERE s.n = _headwater_n {staged.on_conflict(rows)}"
        body = "#variable_conflict use_column" + _SIFT.format(last=len(rows) - 1, upsert=upsert)
        self.sql(
            "CREATE TEMPORARY TABLE _headwater_refused (n integer, state text, message text); "
            f"CREATE INDEX ON {STAGE} (n); ANALYZE {STAGE} (n); SET CONSTRAINTS ALL IMMEDIATE; "
            f"DO {literal(body)}"
        )
        return {n: refusal(*error) for n, *error in self.sql("TABLE _headwater_refused")}
