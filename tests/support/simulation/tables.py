"""A history's database, as its owner reads it and edits it by hand."""

import json


class Tables:
    def __init__(self, project, output):
        self._project, self._in_duckdb = project, output == "duck"
        self.path = project.folder / ("out.duckdb" if self._in_duckdb else "out.db")

    def rows(self, table):
        """None of them, if there is no such table."""
        if not self._in_duckdb:
            found = self._project.sql("SELECT 1 FROM sqlite_master WHERE name = ?", table)
            return self._project.rows(table) if found else []
        with self._duckdb() as db:
            if not db.sql(f"FROM duckdb_tables() WHERE table_name = '{table}'").fetchall():
                return []
            rows = db.sql(f"SELECT to_json(it) FROM {table} it").fetchall()
            return [json.loads(row) for (row,) in rows]

    def execute(self, statement):
        if not self._in_duckdb:
            self._project.sql(statement)
            return
        with self._duckdb() as db:
            db.execute(statement)

    def _duckdb(self):
        import duckdb

        return duckdb.connect(self.path)
