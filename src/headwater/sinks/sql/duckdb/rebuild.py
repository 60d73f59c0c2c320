"""Changes a column of a DuckDB table in one transaction, whatever indexes the user has on it.

An index stops such a change until its drop is committed, and a crash after that would lose it.
So a table with indexes is made anew.
"""

from headwater.sinks.quoting import literal, quote
from headwater.sinks.sql.driver import Driver

IN_OUTPUT = "database_name = 'output' AND schema_name = 'main'"
_COPY = "_headwater_copy"


def its(db: Driver) -> str:
    """The condition on the table's rows in DuckDB's own catalog."""
    return f"{IN_OUTPUT} AND lower(table_name) = lower({literal(db.table)})"


def alter(db: Driver, change: str, old: str, new: str, value: str, *, anew: bool = False) -> None:
    """`change` turns the column `old` into `new`. `value` is SQL for the latter in the row `t`."""
    table, copy = db.path(db.table), db.path(_COPY)
    indexes = db.sql(f"SELECT index_name, sql, comment FROM duckdb_indexes() WHERE {its(db)}")
    if not (indexes or anew):
        db.sql(f"ALTER TABLE {table} {change}")
        return
    [(create, comment)] = db.sql(f"SELECT sql, comment FROM duckdb_tables() WHERE {its(db)}")
    columns = db.sql(
        "SELECT column_name, is_generated = 'NEVER', column_comment "
        "FROM information_schema.columns WHERE table_catalog = 'output' AND table_schema = 'main' "
        f"AND lower(table_name) = lower({literal(db.table)})"
    )
    comments = {f"TABLE {table}": comment}
    comments |= {f"COLUMN {table}.{quote(new if n == old else n)}": it for n, _, it in columns}
    values = [
        f"{value} AS {quote(new)}" if name == old else f"t.{quote(name)}"
        for name, is_stored, _ in columns
        if is_stored
    ]
    db.sql(f"CREATE TABLE {copy} AS FROM {table}; DROP TABLE {table}")
    db.sql(create)
    db.sql(f"ALTER TABLE {table} {change}")
    db.sql(f"INSERT INTO {table} BY NAME SELECT {', '.join(values)} FROM {copy} t")
    db.sql(f"DROP TABLE {copy}")
    for thing, text in comments.items():
        if text:
            db.sql(f"COMMENT ON {thing} IS {literal(text)}")
    for name, statement, text in indexes:
        db.sql(statement)
        if text:
            db.sql(f"COMMENT ON INDEX {quote(name)} IS {literal(text)}")
