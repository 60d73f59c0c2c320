"""Changes a column's type in SQLite, whose ALTER TABLE cannot: the table is made anew."""

import re

from headwater.sinks.quoting import literal, quote
from headwater.sinks.sql.driver import Driver

_DRAFT = "_headwater_draft"
_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|"(?:[^"]|"")*"|'(?:[^']|'')*'|`(?:[^`]|``)*`|\[[^\]]*\]|[\w$]+|\S""",
    re.DOTALL,
)


def retype(db: Driver, name: str, declared: str, value: str) -> None:
    """Keeps the user's constraints, indexes, triggers and views. Call it in a transaction.

    `value` is SQL for the column's new value in the row `t`.
    """
    table, extras = quote(db.table), db.sql(f"{_its(db)} AND type <> 'table' AND sql > ''")
    columns = db.columns(db.table)
    body = _with_type(_statement(db), list(columns).index(name), columns[name], declared)
    stored = [row[1] for row in db.sql(f"PRAGMA table_info({table})")]
    values = ", ".join(value if it == name else quote(it) for it in stored)
    db.sql(f"CREATE TABLE {_DRAFT} {body}")
    db.sql(f"INSERT INTO {_DRAFT} ({', '.join(map(quote, stored))}) SELECT {values} FROM {table} t")
    db.sql(f"DROP TABLE {table}")
    db.sql("PRAGMA legacy_alter_table = ON")  # or views of the dropped table stop the rename
    db.sql(f"ALTER TABLE {_DRAFT} RENAME TO {table}")
    for (statement,) in extras:
        db.sql(statement)


def no_type(db: Driver) -> str:
    """How the table declares a column that holds anything."""
    options = _statement(db).rpartition(")")[2]
    return "ANY" if "STRICT" in options.upper() else ""


def _its(db: Driver) -> str:
    return f"SELECT sql FROM sqlite_master WHERE tbl_name = {literal(db.table)} COLLATE NOCASE"


def _statement(db: Driver) -> str:
    return "".join(sql for (sql,) in db.sql(f"{_its(db)} AND type = 'table'"))


def _with_type(create: str, position: int, old: str, new: str) -> str:
    """A CREATE TABLE statement from its first bracket on, with one column's type replaced."""
    tokens = _tokens(create)
    depth, starts = 0, []
    for at, token in enumerate(tokens):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 1 and token[0] in "(,":
            starts.append(at)
    name = starts[position] + 1
    head = create[tokens[starts[0]].start() : tokens[name].end()]
    return f"{head} {new} {create[tokens[name + 1 + len(_tokens(old))].start() :]}"


def _tokens(sql: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(sql) if not token[0].startswith(("--", "/*"))]
