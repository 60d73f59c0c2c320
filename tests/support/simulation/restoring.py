"""Histories of several tables with bad records, whose output or state is emptied or restored."""

import shutil
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from headwater.engine import sweeps
from headwater.errors import RequestError

from support.library import DELETED, LIBRARY, install
from support.simulation.history import History, troubles

KINDS = ["author", "author", "book", "visit", "visit", "bad", "junk", "delete"]
changes = st.tuples(st.sampled_from(KINDS), st.integers(1, 6))
FAILS_ON_ZERO = {"type": "set", "fields": {"share": "100 / record.v"}, "tables": "authors"}


class RestoringHistory(History):
    @initialize(output=st.sampled_from(["db", "db", "lake"]), page=st.integers(1, 4))
    def begin(self, **drawn):
        self._begin(**drawn | self.fixed)

    def _begin(self, output, page):
        patch = self.closing.enter_context(pytest.MonkeyPatch.context())
        install(patch, "sources", library="support.library:SOURCE")
        patch.setattr(sweeps, "FEW", 10**6)  # most may well be deleted
        LIBRARY.__init__()
        LIBRARY.page, LIBRARY.before_call = page, self._call
        self.output, self.version = output, 0
        self.server = SimpleNamespace(token=None, before=None)
        self.endpoints = {"source": {"type": "library"}}
        self.pipeline = {
            "input": {"endpoint": "source", "shelves": ["authors", "books", "visits"]},
            "filters": [FAILS_ON_ZERO],
            "output": {"endpoint": output},
        }
        for kind in ("author", "book", "visit"):
            self.apply((kind, 1))

    def _call(self):
        self.clock.time += 1.1
        if reply := self.server.before(None):
            raise RequestError(f"The library answered {reply.status}.")

    def apply(self, change):
        kind, id = change
        self.version += 1
        if kind in ("author", "bad"):
            LIBRARY.add("authors", {"id": id, "n": self.version, "v": int(kind == "author")})
        elif kind == "book" and id in self._authors():
            LIBRARY.add("books", {"author": id, "id": self.version % 2, "n": self.version})
        elif kind == "visit":
            LIBRARY.add("visits", {"n": id})  # equal ones are records of their own
        elif kind == "junk":
            LIBRARY.add("visits", id)
        elif kind == "delete":
            LIBRARY.delete("authors", id=id)
            LIBRARY.delete("books", author=id)

    def expire_page_tokens(self):
        """It has none."""

    @rule(batch=st.lists(changes, max_size=6), runs=troubles(changes), sweep=st.booleans())
    def change_and_run_into_trouble(self, batch, runs, sweep):
        for change in batch:
            self.apply(change)
        for number, trouble in enumerate(runs):
            self.attempt(self.endpoints, self.pipeline, trouble, sweep and not number)

    @precondition(lambda self: self.output == "db")
    @rule(
        what=st.sampled_from(["tables", "state"]),
        batch=st.lists(changes, max_size=4),
        runs=troubles(changes),
    )
    def restore_a_backup(self, what, batch, runs):
        kept = self.project.folder / "backup"
        live = self.project.folder / "out.db" if what == "tables" else self.project.state_path("p")
        if live.exists():
            shutil.copy(live, kept)
            self.change_and_run_into_trouble(batch, runs, sweep=False)
            shutil.copy(kept, live)
            self.tally["restores"] += 1

    @precondition(lambda self: self.output == "db")
    @rule(table=st.sampled_from(["authors", "books", "visits"]), drop=st.booleans())
    def lose_a_table(self, table, drop):
        if self._rows(table):
            self.project.sql(f"{'DROP TABLE' if drop else 'DELETE FROM'} {table}")
            self.tally["lost tables"] += 1

    @rule()
    def calm_down(self):
        self.attempt(self.endpoints, self.pipeline)
        if "To load it again, empty it" in (self.last_run.error or ""):
            self.project.sql("DELETE FROM visits")
            self.tally["questions"] += 1
        assert self.attempt(self.endpoints, self.pipeline), self.last_run
        authors = self._authors()
        rejects = self.project.state("p")["rejects"]
        bad = {id for id, author in authors.items() if not author["v"]}
        assert bad <= {it["key"]["id"] for it in rejects if it["key"]}, "a bad record is lost"
        wanted = Counter(it["n"] for it in LIBRARY.logs["visits"] if isinstance(it, dict))
        visits = Counter(it["n"] for it in self._rows("visits"))
        assert not wanted - visits, "a visit is lost"
        assert visits == wanted or (self.may_repeat and self.output == "lake"), "a visit came twice"
        for table, key in [("authors", ["id"]), ("books", ["author", "id"])]:
            self._check(table, key)

    def _check(self, table, key):
        def latest(records):
            return {tuple(it[name] for name in key): it for it in records}

        rows = self._rows(table)
        versions = Counter(row["n"] for row in rows)
        assert self.may_repeat or max(versions.values(), default=1) == 1, "a version came twice"
        got = latest(row for row in rows if not row.get("_deleted_at"))
        for name, record in latest(it for it in LIBRARY.logs[table] if it is not DELETED).items():
            if record.get("v") != 0:
                assert name in got, f"{table} {name} is lost"
                assert got[name]["n"] == record["n"], f"{table} {name} is stale"

    def _authors(self):
        return {it["id"]: it for it in LIBRARY.logs["authors"] if it is not DELETED}

    def _rows(self, table):
        if self.output == "lake":
            return self.project.lines(table)
        found = self.project.sql("SELECT 1 FROM sqlite_master WHERE name = ?", table)
        return [row for row in self.project.rows(table) if "n" in row] if found else []
