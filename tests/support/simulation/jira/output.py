"""Reads Jira's tables in an output, as their user would."""

import json
import re

from headwater.support import moments
from headwater.support.values import to_json

_TIMES = ("_at", "updated", "created")
_SIGNATURE = re.compile(rb"Signature=\w+|Expires=\d+")


def cell(row, path, cloud):
    """In the form that `tables.py` gives it."""
    value = row
    for name in path.split("."):
        value = (json.loads(value) if isinstance(value, str) else value or {}).get(name)
    if path in ("components", "fix_versions") and isinstance(value, str):
        return json.loads(value)
    if isinstance(value, str) and path.endswith(_TIMES) and not value.isdecimal():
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
    def __init__(self, store):
        self._store = store

    def live(self, tables, columns="*"):
        """By table and ID."""
        found = self._store.rows_of_each(tables, columns, "_deleted_at IS NULL")
        by_id = {table: {row["id"]: row for row in rows} for table, rows in found.items()}
        for table, rows in found.items():
            assert len(by_id[table]) == len(rows), f"an ID of {table} has two rows"
        return by_id


class Lake:
    def __init__(self, store):
        self._store, self._parts = store, {}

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
        for part in self._store.parts(table):
            if part not in self._parts:
                rows = self._store.rows_in(part)
                self._parts[part] = [(it, _SIGNATURE.sub(b"", to_json(it))) for it in rows]
            yield from self._parts[part]
