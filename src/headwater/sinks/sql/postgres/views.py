"""PostgreSQL changes no column that a view reads, so views are dropped and made again."""

from collections.abc import Iterator
from contextlib import contextmanager

from headwater.errors import OutputError
from headwater.sinks.columns import Column
from headwater.sinks.quoting import literal
from headwater.sinks.sql.driver import Driver

# Views come after those that they read. A plain one has nothing that `_REMAKE` would lose.
_VIEWS = """
WITH RECURSIVE reads AS (
    SELECT DISTINCT refobjid AS source, refobjsubid AS attnum, ev_class AS view
    FROM pg_depend JOIN pg_rewrite ON pg_rewrite.oid = objid
    WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass
        AND ev_class <> refobjid
), views AS (
    SELECT view, 1 AS depth FROM reads JOIN pg_attribute a ON a.attrelid = source
    WHERE source = {table}::regclass AND a.attnum = reads.attnum AND attname = {column}
    UNION
    SELECT reads.view, depth + 1 FROM views JOIN reads ON source = views.view WHERE depth < 100
)
SELECT c.oid, c.oid::regclass::text, relkind = 'v'
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid)
    AND NOT EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND rulename <> '_RETURN')
    AND NOT EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = c.oid AND (atthasdef OR attacl IS NOT NULL))
FROM (SELECT view, max(depth) AS depth FROM views GROUP BY view) v JOIN pg_class c ON c.oid = view
ORDER BY depth
"""
_GRANTEE = "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END"
_GRANTS = "pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))"
_REMAKE = """
SELECT format('CREATE VIEW %s %s AS %s ALTER VIEW %1$s OWNER TO %4$s;', oid::regclass,
        'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid),
        relowner::regrole),
    ARRAY(SELECT format('COMMENT ON %s IS %L', CASE objsubid WHEN 0 THEN 'VIEW ' || c.oid::regclass
            ELSE format('COLUMN %s.%I', c.oid::regclass, attname) END, description)
        FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
        WHERE objoid = c.oid AND classoid = 'pg_class'::regclass)
    || ARRAY(SELECT format('GRANT %s ON %s TO %s %s', privilege_type, oid::regclass, {grantee},
            CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
        FROM {grants} WHERE oid = c.oid)
FROM pg_class c WHERE oid = {oid}
"""


@contextmanager
def views_remade(db: Driver, column: Column, type: str) -> Iterator[None]:
    """Call it in a transaction: if a view cannot be made again, nothing has changed."""
    views = db.sql(_VIEWS.format(table=literal(db.path(db.table)), column=literal(column.name)))
    try:
        if not all(plain for *_, plain in views):
            raise OutputError("A materialized view, or one with rules or triggers, is left to you.")
        remakes = [
            db.sql(_REMAKE.format(oid=oid, grantee=_GRANTEE, grants=_GRANTS))[0]
            for oid, *_ in views
        ]
        for _, name, _ in reversed(views):
            db.sql(f"DROP VIEW {name}")
        yield
        for (_, name, _), (create, rest) in zip(views, remakes, strict=True):
            db.sql(create)
            # Default privileges must not open the new view to anyone whom the old one kept out.
            granted = f"SELECT DISTINCT {_GRANTEE} FROM {_GRANTS} WHERE oid = {literal(name)}"
            revokes = [
                f"REVOKE ALL ON {name} FROM {who}" for (who,) in db.sql(f"{granted}::regclass")
            ]
            db.sql(";".join(revokes + rest))
    except OutputError as error:
        names = ", ".join(name for _, name, _ in views)
        remedy = (
            f"Drop what reads it ({names}), run again, and then restore that. " if views else ""
        )
        raise OutputError(
            f"The column {column.sql} of {db.table} must become {type}. {remedy}{error}"
        ) from None
