"""Histories of several tables with bad records, whose output or state is emptied or restored."""

from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from headwater.errors import RequestError

from support.library import DELETED, LIBRARY, install
from support.simulation.history import History, troubles
from support.simulation.tables import Tables

SHELVES = ["authors", "books", "visits"]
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
        LIBRARY.__init__()
        LIBRARY.page, LIBRARY.before_call = page, self._call
        self.output, self.version, self.tables = output, 0, Tables(self.project, output)
        self.sweep_broke_off = False
        self.server = SimpleNamespace(token=None, before=None)
        self.endpoints = {"source": {"type": "library"}}
        self.pipeline = {
            "input": {"endpoint": "source", "shelves": SHELVES},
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
            good = self.attempt(self.endpoints, self.pipeline, trouble, sweep and not number)
            # A stated limit: the library lists every version, and a sweep writes each that differs.
            self.sweep_broke_off |= sweep and not number and not good

    @rule(
        what=st.sampled_from(["tables", "state"]),
        batch=st.lists(changes, max_size=4),
        runs=troubles(changes),
    )
    def restore_a_backup(self, what, batch, runs):
        path = self.tables.path if what == "tables" else self.project.state_path("p")
        if path.exists():
            backup = path.read_bytes()
            self.change_and_run_into_trouble(batch, runs, sweep=False)
            self.disk.put(path, backup)
            self.may_repeat |= self.output == "lake"  # files cannot tell
            self.tally["restores"] += 1

    @rule(batch=st.lists(changes, max_size=4), runs=troubles(changes))
    def leave_the_books_out_for_a_while(self, batch, runs):
        self.pipeline["input"]["shelves"] = ["authors", "visits"]
        self.change_and_run_into_trouble(batch, runs, sweep=False)
        self.pipeline["input"]["shelves"] = SHELVES
        self.may_repeat |= self.output == "lake"  # they are loaded again

    @precondition(lambda self: self.output == "db")
    @rule(table=st.sampled_from(SHELVES), drop=st.booleans())
    def lose_a_table(self, table, drop):
        if self._rows(table):
            self.project.sql(f"{'DROP TABLE' if drop else 'DELETE FROM'} {table}")
            self.tally["lost tables"] += 1

    def calm_down(self):
        self.run_calmly(sweep=False)
        if self.output == "db":
            self.run_calmly(sweep=True)

    @rule(sweep=st.booleans())
    def run_calmly(self, sweep):
        self.attempt(self.endpoints, self.pipeline)
        if "To load it again, empty it" in (self.last_run.error or ""):
            self.project.sql("DELETE FROM visits")
            self.tally["questions"] += 1
        good = self.attempt(self.endpoints, self.pipeline, sweep=sweep, force=sweep)
        assert good, self.last_run
        self.sweep_broke_off &= not sweep
        authors = self._authors()
        rejects = self.project.state("p")["rejects"]
        bad = {id for id, author in authors.items() if not author["v"]}
        assert bad <= {it["key"]["id"] for it in rejects if it["key"]}, "a bad record is lost"
        wanted = Counter(it["n"] for it in LIBRARY.logs["visits"] if isinstance(it, dict))
        visits = Counter(it["n"] for it in self._rows("visits"))
        assert not wanted - visits, "a visit is lost"
        assert visits == wanted or (self.may_repeat and self.output == "lake"), "a visit came twice"
        for table, key in [("authors", ["id"]), ("books", ["author", "id"])]:
            self._check(table, key, swept=sweep and self.output == "db")

    def _check(self, table, key, swept):
        def latest(records):
            return {tuple(it[name] for name in key): it for it in records}

        rows = self._rows(table)
        versions = Counter(row["n"] for row in rows)
        assert self.may_repeat or max(versions.values(), default=1) == 1, "a version came twice"
        got = latest(row for row in rows if not row.get("_deleted_at"))
        listed = latest(it for it in LIBRARY.logs[table] if it is not DELETED)
        assert not swept or got.keys() <= listed.keys(), f"{table} has surplus rows after a sweep"
        for name, record in listed.items():
            if record.get("v") != 0:
                assert name in got, f"{table} {name} is lost"
                excused = self.sweep_broke_off and self.output == "db"
                assert excused or got[name]["n"] == record["n"], f"{table} {name} is stale"

    def _authors(self):
        return {it["id"]: it for it in LIBRARY.logs["authors"] if it is not DELETED}

    def _rows(self, table):
        if self.output == "lake":
            return self.project.lines(table)
        return [row for row in self.tables.rows(table) if "n" in row]
