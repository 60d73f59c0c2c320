"""A history's tables, as their owner reads them, edits them by hand, and backs them up.

Conditions and values are SQL. Rows are as JSON would have them.
"""

import json
import sqlite3
import uuid
from contextlib import closing, contextmanager

import psycopg

from headwater.support.values import to_json


class SqlTables:
    """A subclass gives `endpoint`, `_open()`, and `_NAMES`: the query that lists its tables."""

    def rows(self, table, columns="*", where="true"):
        """None of them, if there is no such table."""
        return self.rows_of_each([table], columns, where)[table]

    def rows_of_each(self, tables, columns="*", where="true"):
        with self._open() as db:
            there, query = self._names(db), f"SELECT {columns} FROM {{}} WHERE {where}"
            return {it: self._select(db, query.format(it)) if it in there else [] for it in tables}

    def create(self, table, *columns):
        with self._open() as db:
            db.execute(f"CREATE TABLE {table} ({', '.join(f'{it} BIGINT' for it in columns)})")

    def insert(self, table, values, like=None):
        """`values` may name the columns of the row that `like` picks."""
        columns, source = ", ".join(f'"{it}"' for it in values), f"FROM {table} WHERE {like}"
        select = f"SELECT {', '.join(values.values())} {source if like else ''}"
        self._change(table, f"INSERT INTO {table} ({columns}) {select}")

    def update(self, table, values, where):
        changes = ", ".join(f'"{column}" = {value}' for column, value in values.items())
        self._change(table, f"UPDATE {table} SET {changes} WHERE {where}")

    def delete(self, table, where="true"):
        self._change(table, f"DELETE FROM {table} WHERE {where}")

    def drop(self, table):
        self._change(table, f"DROP TABLE {table}")

    def _change(self, table, statement):
        with self._open() as db:
            if table in self._names(db):
                db.execute(statement)

    def _names(self, db):
        return {name for (name,) in db.execute(self._NAMES).fetchall()}


class InFolder:
    """An output that is a file or a folder, named by its endpoint's `path`."""

    def __init__(self, history):
        self._disk, self._path = history.disk, history.project.folder / self.endpoint["path"]

    def back_up(self):
        """Gives what restores it, or None if there is nothing yet."""
        return self._disk.back_up(self._path)


class Sqlite(InFolder, SqlTables):
    _NAMES = "SELECT name FROM sqlite_master WHERE type = 'table'"

    @property
    def endpoint(self):
        return {"type": "sqlite", "path": "out.db"}

    def _open(self):
        return closing(sqlite3.connect(self._path, isolation_level=None))

    def _select(self, db, query):
        cursor = db.execute(query)
        names = [it[0] for it in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]


class Duck(Sqlite):
    @property
    def endpoint(self):
        return {"type": "duckdb", "path": "out.duckdb"}

    def _open(self):
        import duckdb

        return duckdb.connect(self._path)

    def _select(self, db, query):
        texts = db.execute(f"SELECT to_json(t) FROM ({query}) t").fetchall()
        return [json.loads(text) for (text,) in texts]


class Postgres(SqlTables):
    """A database of its own, on the server whose URL a test or the soak has put in `server`."""

    server = None
    _NAMES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"

    def __init__(self, history):
        self._closing, self._db = history.closing, None
        self._name = self._new_database("template1")
        self._closing.callback(self._disconnect)
        self.endpoint = {"type": "postgres", "url": f"{self.server}/{self._name}"}

    def back_up(self):
        self._disconnect()
        backup = self._new_database(self._name)

        def restore():
            self._disconnect()
            self._on_server(f"DROP DATABASE {self._name} WITH (FORCE)")
            self._on_server(f"ALTER DATABASE {backup} RENAME TO {self._name}")

        return restore

    def _new_database(self, template):
        name = f"history_{uuid.uuid4().hex}"
        self._on_server(f"CREATE DATABASE {name} TEMPLATE {template}")
        self._closing.callback(self._on_server, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        return name

    def _on_server(self, statement):
        with psycopg.connect(f"{self.server}/postgres", autocommit=True) as db:
            db.execute(statement)

    @contextmanager
    def _open(self):
        self._db = self._db or psycopg.connect(
            self.endpoint["url"], autocommit=True, prepare_threshold=None
        )
        yield self._db

    def _disconnect(self):
        if self._db:
            self._db.close()
        self._db = None

    def _select(self, db, query):
        return [row for (row,) in db.execute(f"SELECT to_json(t) FROM ({query}) t")]


def as_json(rows):
    """Times become text."""
    return json.loads(to_json(rows))
