"""Converts a column that is there already to its pinned type.

Its values go through the conversions that a record's do, and not through the database's own
casts, which round and which differ from one database to the next.
"""

from headwater.errors import OutputError
from headwater.sinks.columns import Column, value_of
from headwater.sinks.kinds import Kind, as_json
from headwater.sinks.mending import Unfit
from headwater.sinks.pins import fit, type_name
from headwater.sinks.spool import spooled
from headwater.sinks.sql.driver import CONVERSIONS, STAGE, Driver
from headwater.sinks.sql.grid import Grid
from headwater.sinks.sql.reading import selected


def pin(db: Driver, column: Column, kind: Kind) -> None:
    """Call it in a transaction, before any other change to this column."""
    traits = db.traits
    if traits.types[kind] == column.type and not traits.loose:
        return
    was = Column("was", Kind.ANY if traits.loose else Kind.TEXT, "" if traits.loose else "text")
    becomes = Column("becomes", kind, traits.types[kind])
    value = db.text(column, column.sql) if column.kind is Kind.FOREIGN else selected(db, column)
    query = (
        f"SELECT DISTINCT {db.text(column, column.sql)}, {value} FROM {db.path(db.table)} t "
        f"WHERE {column.sql} IS NOT NULL"
    )
    chunks = spooled(db.stream(query))
    db.sql(f"CREATE TEMPORARY TABLE {CONVERSIONS} (was {was.type}, becomes {becomes.type})")
    for chunk in chunks:
        try:
            cells = [fit(_cell(value_of(value, column)), kind) for _, value in chunk]
        except Unfit as unfit:
            raise OutputError(
                f"The column {column.sql} of {db.table} is pinned to {type_name(kind)}, but a "
                f"value in it {unfit}. Nothing was changed. Mend those rows, or take the pin out "
                "of the output's `columns`."
            ) from None
        with db.stage(Grid([was, becomes], 0, [[it for it, _ in chunk], cells], range(len(chunk)))):
            db.sql(f"INSERT INTO {CONVERSIONS} SELECT c0, c1 FROM {STAGE}")
    db.retype(column, kind, converting=True)
    db.sql(f"DROP TABLE {CONVERSIONS}")


def _cell(value: object) -> object:
    return as_json(value) if isinstance(value, dict | list) else value
