"""Finds the staged rows that a DuckDB table refuses, by queries: an error ends a transaction."""

import re
from collections.abc import Iterable, Iterator, Sequence

from headwater.sinks.kinds import Kind
from headwater.sinks.quoting import quote
from headwater.sinks.sql.driver import STAGE, Driver, RowRefused
from headwater.sinks.sql.duckdb.rebuild import its
from headwater.sinks.sql.grid import Grid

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
            clause = f"WHERE {_filled(map(quote, names))} AND NOT EXISTS ({found})"
            yield "it breaks a foreign key constraint", names, clause
        else:
            unique.append((names, list(map(quote, names))))
    columns = db.columns(db.table)
    indexes = f"FROM duckdb_indexes() WHERE is_unique AND {its(db)}"
    for (values,) in db.sql(f"SELECT CAST(expressions AS VARCHAR[]) {indexes}"):
        unique.append(([name for name in columns if _mentions(values, name)], values))
    yield from _unique_rules(table, key, unique)


def _unique_rules(
    table: str, key: Sequence[str], unique: Sequence[tuple[list[str], list[str]]]
) -> Iterator[tuple[str, list[str], str]]:
    """`unique` has the columns of each constraint or index, and SQL for its values."""
    own_key = [f"_headwater_k{at}" for at in range(len(key))]

    def holders(values: list[str]) -> str:
        # The table's columns are renamed, so that outside this the same SQL gives the values of g.
        own = [f"{it} AS _headwater_u{at}" for at, it in enumerate(values)]
        own += [f"{quote(name)} AS {alias}" for name, alias in zip(key, own_key, strict=True)]
        same = " AND ".join(f"_headwater_u{at} = ({it})" for at, it in enumerate(values))
        return f"FROM (SELECT {', '.join(own)} FROM {table}) t WHERE {same}"

    replaced = f"EXISTS (FROM _headwater_given h WHERE {_equal('t', own_key, 'h', key)})"
    for names, values in unique:
        yield _NOT_UNIQUE, names, f"WHERE EXISTS ({holders(values)} AND NOT {replaced})"
    for names, values in unique:
        # Of rows that share a value, the one that has it already keeps it, or else the first.
        order = f"EXISTS ({holders(values)} AND {_equal('t', own_key, 'g', key)}) DESC"
        place = (
            f"row_number() OVER (PARTITION BY {', '.join(values)} ORDER BY {order}, _headwater_n)"
        )
        yield _NOT_UNIQUE, names, f"WHERE {_filled(values)} QUALIFY {place} > 1"


def _mentions(expressions: Sequence[str], name: str) -> bool:
    """It errs towards yes."""
    word = re.compile(rf"(?<!\w){re.escape(quote(name)[1:-1])}(?!\w)", re.IGNORECASE)
    return any(map(word.search, expressions))


def _equal(one: str, names: Sequence[str], other: str, others: Sequence[str]) -> str:
    """With no names it never holds: rows with no key replace none."""
    pairs = zip(map(quote, names), map(quote, others), strict=True)
    return " AND ".join(f"{one}.{a} = {other}.{b}" for a, b in pairs) or "false"


def _filled(values: Iterable[str]) -> str:
    return " AND ".join(f"({value}) IS NOT NULL" for value in values)
