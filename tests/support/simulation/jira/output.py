"""Reads an output as its user would, and damages it."""

import json
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager

from headwater.support import moments

_TIMES = ("_at", "updated", "created")
_SIGNATURE = re.compile(rb"Signature=\w+|Expires=\d+")


def cell(row, path, cloud):
    """In the form that `tables.py` gives it."""
    value = row
    for name in path.split("."):
        value = (json.loads(value) if isinstance(value, str) else value or {}).get(name)
    if path in ("components", "fix_versions") and isinstance(value, str):
        return json.loads(value)
    if isinstance(value, str) and path.endswith(_TIMES):
        millis = moments.to_millis(moments.parse(value))
        return millis if cloud else millis // 1000 * 1000
    return value


def owners(table, row):
    """The IDs and the keys of the issues that a row belongs to. For a list, its project's key."""
    if table == "issues":
        ids, keys = ["id"], ["key"]
    elif table == "links":
        ends = ["source_", "target_"] if "source_id" in row else ["inwardIssue.", "outwardIssue."]
        ids, keys = ([end + name for end in ends] for name in ("id", "key"))
    else:
        ids, keys = ["issue_id", "issueId"], ["issue_key", "issueKey", "project_key", "project"]
    ids, keys = ([it for path in some if (it := cell(row, path, True))] for some in (ids, keys))
    return list(map(int, ids)), keys


class Database:
    def __init__(self, folder, kind):
        self._path, self._is_duck = (
            folder / f"out.{'duckdb' if kind == 'duck' else 'db'}",
            kind == "duck",
        )
        self._backup = folder / "backup.db"

    def live(self, tables, columns="*"):
        """By table and ID."""
        found = {table: {} for table in tables}
        with self._open() as db:
            for table in self._existing(db) & found.keys():
                query = f"SELECT {columns} FROM {table} WHERE _deleted_at IS NULL"
                if self._is_duck:
                    texts = db.execute(f"SELECT to_json(t) FROM ({query}) t").fetchall()
                    rows = [json.loads(text) for (text,) in texts]
                else:
                    cursor = db.execute(query)
                    names = [it[0] for it in cursor.description]
                    rows = [dict(zip(names, row, strict=True)) for row in cursor]
                found[table] = {row["id"]: row for row in rows}
        return found

    def change(self, table, statement):
        with self._open() as db:
            if table in self._existing(db):
                db.execute(statement)

    def back_up(self):
        return self._path.exists() and shutil.copy(self._path, self._backup)

    def restore(self):
        shutil.copy(self._backup, self._path)

    def _existing(self, db):
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name for (name,) in names}

    @contextmanager
    def _open(self):
        if self._is_duck:
            import duckdb

            with duckdb.connect(self._path) as db:
                yield db
        else:
            with closing(sqlite3.connect(self._path, isolation_level=None)) as db:
                yield db


class Lake:
    def __init__(self, folder):
        self._folder, self._parts = folder / "lake", {}

    def live(self, tables, columns="*"):
        return {
            table: {id: rows[-1][0] for id, rows in self.versions(table).items() if rows}
            for table in tables
        }

    def versions(self, table):
        """Each row's since its last mark, each with its text less the signatures of URLs."""
        found = {}
        for row, text in self.lines(table):
            if row.get("_deleted_at"):
                found[row["id"]] = []
            else:
                found.setdefault(row["id"], []).append((row, text))
        return found

    def lines(self, table):
        for part in sorted((self._folder / table).glob("*.jsonl")):
            if part not in self._parts:
                texts = part.read_bytes().splitlines()
                self._parts[part] = [(json.loads(it), _SIGNATURE.sub(b"", it)) for it in texts]
            yield from self._parts[part]

    @property
    def has_unpublished(self):
        return any(self._folder.glob("*/.*"))

    def drop(self, table):
        shutil.rmtree(self._folder / table, ignore_errors=True)
        self._parts.clear()
