"""Finds the staged rows that a DuckDB table refuses, by queries: an error ends a transaction."""

from collections.abc import Iterator, Sequence

from headwater.sinks.kinds import Kind
from headwater.sinks.sql.driver import STAGE, Driver, RowRefused
from headwater.sinks.sql.duckdb.rebuild import its
from headwater.sinks.sql.grid import Grid
from headwater.sinks.sql.quoting import quote

_NOT_UNIQUE = "it breaks a unique constraint"


def sift(db: Driver, rows: Grid) -> dict[int, RowRefused]:
    """By the first rule that any row breaks, so that no row is refused for a refused one's sake."""
    for at, column in enumerate(rows.columns):
        if column.kind is Kind.FOREIGN:
            cause = f"the column {column.sql}, of type {column.type}, cannot hold its value"
            broken = f"c{at} IS NOT NULL AND TRY_CAST(c{at} AS {column.type}) IS NULL"
            if found := db.sql(f"SELECT n FROM {STAGE} WHERE {broken}"):
                return {n: RowRefused(cause, unfit=True) for (n,) in found}
    given = {it.name: f"CAST(NULL AS {it.type})" for it in rows.blank}
    given |= {it.name: f"CAST(c{at} AS {it.type})" for at, it in enumerate(rows.columns)}
    named = ", ".join(["n AS _headwater_n", *(f"{it} AS {quote(n)}" for n, it in given.items())])
    start = f"WITH _headwater_given AS (SELECT {named} FROM {STAGE}) SELECT _headwater_n"
    for cause, names, clause in _rules(db, [column.name for column in rows.key]):
        query = f"{start} FROM _headwater_given g {clause}"
        if given.keys() >= set(names) and (found := db.sql(query)):
            return {n: RowRefused(cause) for (n,) in found}
    return {}


def _rules(db: Driver, key: Sequence[str]) -> Iterator[tuple[str, list[str], str]]:
    """Each constraint's message, its columns, and a clause for the rows `g` that break it."""
    table, unique = db.path(db.table), []
    for type, names, check, parent, theirs in db.sql(
        "SELECT constraint_type, constraint_column_names, expression, referenced_table, "
        f"referenced_column_names FROM duckdb_constraints() WHERE {its(db)}"
    ):
        if type == "CHECK":
            yield f"CHECK constraint failed: {check}", names, f"WHERE NOT ({check})"
        elif type == "NOT NULL":
            yield (
                f"NOT NULL constraint failed: {names[0]}",
                names,
                f"WHERE {quote(names[0])} IS NULL",
            )
        elif type == "FOREIGN KEY":
            found = f"FROM {db.path(parent)} t WHERE {_equal('t', theirs, 'g', names)}"
            clause = f"WHERE {_filled(names)} AND NOT EXISTS ({found})"
            yield "it breaks a foreign key constraint", names, clause
        else:
            unique.append(names)
    replaced = f"EXISTS (FROM _headwater_given h WHERE {_equal('t', key, 'h', key)})"
    for names in unique:
        holder = f"FROM {table} t WHERE {_equal('t', names, 'g', names)}"
        yield _NOT_UNIQUE, names, f"WHERE EXISTS ({holder} AND NOT {replaced})"
    for names in unique:
        # Of rows that share a value, the one that has it already keeps it, or else the first.
        same = f"{_equal('t', names, 'g', names)} AND {_equal('t', key, 'g', key)}"
        order = f"EXISTS (FROM {table} t WHERE {same}) DESC, _headwater_n"
        place = f"row_number() OVER (PARTITION BY {', '.join(map(quote, names))} ORDER BY {order})"
        yield _NOT_UNIQUE, names, f"WHERE {_filled(names)} QUALIFY {place} > 1"


def _equal(one: str, names: Sequence[str], other: str, others: Sequence[str]) -> str:
    """With no names it never holds: rows with no key replace none."""
    pairs = zip(map(quote, names), map(quote, others), strict=True)
    return " AND ".join(f"{one}.{a} = {other}.{b}" for a, b in pairs) or "false"


def _filled(names: Sequence[str]) -> str:
    return " AND ".join(f"g.{quote(name)} IS NOT NULL" for name in names)
