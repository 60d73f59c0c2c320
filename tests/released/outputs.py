"""Each output's endpoint, and how a user would read it back."""

import csv
import json
import os
import sqlite3
from contextlib import closing, contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

import psycopg
from psycopg.rows import dict_row

from headwater.demo.server import Response, SampleServer

from support.postgres import PASSWORD

# State holds a digest of the port and the database's name. So the name is fixed, and the port
# comes from PGPORT.
POSTGRES = f"postgresql://headwater:{PASSWORD}@127.0.0.1/released"
TABLES = {
    "sqlite": {"type": "sqlite", "path": "out.db"},
    "duckdb": {"type": "duckdb", "path": "out.duckdb"},
    "postgres": {"type": "postgres", "url": POSTGRES},
    "delta": {"type": "delta", "path": "lake"},
}
FILES = {it: {"type": "files", "path": "lake", "format": it} for it in ("jsonl", "csv", "parquet")}
ENDPOINTS = TABLES | FILES | {"http": {"type": "http", "url": "http://127.0.0.1:2"}}


@contextmanager
def database(server):
    """Has `POSTGRES` lead to a new, empty database on that server."""
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute("CREATE DATABASE released")
        try:
            with patch.dict(os.environ, PGPORT=str(urlsplit(server).port)):
                yield
        finally:
            admin.execute("DROP DATABASE released WITH (FORCE)")


class Receiver(SampleServer):
    """Logs what it accepts to a file, which outlasts a kill."""

    def __init__(self, now, folder):
        super().__init__(now)
        self.log = folder / "received.jsonl"

    def answer(self, request):
        if any(record.get("quantity") == "many" for record in request.json):
            return Response({"error": "The quantity must be a number."}, 422)
        entry = {"key": request.headers["Idempotency-Key"], "body": request.json}
        with self.log.open("a") as file:
            print(json.dumps(entry), file=file)
        return Response({})


def rows(output, folder, table):
    """For files and HTTP, in the order of delivery. Empty if the table is not there yet."""
    if output in FILES:
        parts = sorted((folder / "lake" / table).glob(f"[!.]*.{output}"))
        return [row for part in parts for row in _PARTS[output](part)]
    return _READERS[output](folder, table)


def _jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _parquet(path):
    import pyarrow.parquet

    return pyarrow.parquet.read_table(path).to_pylist()


def _sqlite(folder, table):
    with closing(sqlite3.connect(folder / "out.db")) as db:
        db.row_factory = sqlite3.Row
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchall():
            return []
        return [dict(row) for row in db.execute(f'SELECT * FROM "{table}"')]


def _duckdb(folder, table):
    import duckdb

    with duckdb.connect(folder / "out.duckdb", read_only=True) as db:
        found = db.execute(f'SELECT to_json(t) FROM "{table}" t').fetchall()
    return [json.loads(row) for (row,) in found]


def _postgres(folder, table):
    with psycopg.connect(POSTGRES, row_factory=dict_row) as db:
        if not db.execute("SELECT to_regclass(%s) AS name", [table]).fetchone()["name"]:
            return []
        return db.execute(f'SELECT * FROM "{table}"').fetchall()


def _delta(folder, table):
    import deltalake
    import pyarrow

    if not (folder / "lake" / table / "_delta_log").exists():
        return []
    query = deltalake.QueryBuilder().register("t", deltalake.DeltaTable(folder / "lake" / table))
    return pyarrow.table(query.execute("SELECT * FROM t").read_all()).to_pylist()


def _http(folder, table):
    log = folder / "received.jsonl"
    return [record for entry in _jsonl(log) for record in entry["body"]] if log.exists() else []


_PARTS = {"jsonl": _jsonl, "csv": _csv, "parquet": _parquet}
_READERS = {
    "sqlite": _sqlite,
    "duckdb": _duckdb,
    "postgres": _postgres,
    "delta": _delta,
    "http": _http,
}
