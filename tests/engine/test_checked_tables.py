"""State and tables check each other, on every SQL engine."""

import shutil
import sqlite3
from contextlib import closing, suppress

import duckdb
import psycopg
import pytest

from headwater.engine.state_copy import StateCopy
from headwater.errors import HeadwaterError, StateUnavailable
from headwater.state.files import FileLease


class Database:
    def __init__(self, engine, folder, request):
        self.engine, self.path = engine, folder / "out.db"
        self.endpoint = {"type": engine, "path": "out.db"}
        if engine == "postgres":
            self.endpoint = {"type": engine, "url": request.getfixturevalue("postgres_url")}

    def sql(self, *statements):
        connect = {
            "sqlite": lambda: sqlite3.connect(self.path, isolation_level=None),
            "duckdb": lambda: duckdb.connect(self.path),
            "postgres": lambda: psycopg.connect(self.endpoint["url"], autocommit=True),
        }
        with closing(connect[self.engine]()) as db:
            for statement in statements:
                cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def back_up(self, *tables):
        for table in tables:
            self.sql(f"CREATE TABLE old{table} AS SELECT * FROM {table}")

    def restore(self, *tables):
        for table in tables:
            self.sql(f"DELETE FROM {table}", f"INSERT INTO {table} SELECT * FROM old{table}")

    def authors(self):
        return dict(self.sql("SELECT id, v FROM authors WHERE _deleted_at IS NULL"))

    def visits(self):
        return sorted(n for (n,) in self.sql("SELECT n FROM visits"))


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def db(request, sim, library):
    db = Database(request.param, sim.folder, request)
    db.configure = lambda shelves, **more: library.configure(
        shelves, endpoints={"db": db.endpoint}, **more
    )
    db.configure("authors")
    return db


@pytest.fixture
def crash_before_saving(monkeypatch):
    """The next run dies between its tables' commits and the saving of state."""
    write = StateCopy.write

    def dying(copy, document):
        if document.writing is None:
            monkeypatch.setattr(StateCopy, "write", write)
            raise HeadwaterError("The power went.")
        return write(copy, document)

    return lambda: monkeypatch.setattr(StateCopy, "write", dying)


@pytest.mark.parametrize("statement", ["DELETE FROM authors", "DROP TABLE authors"])
def test_a_table_that_lost_its_rows_is_filled_again(sim, library, db, statement):
    library.add("authors", {"id": 1, "v": "a"})
    sim.run()
    db.sql(statement)
    assert sim.run().warnings and db.authors() == {1: "a"}
    assert not sim.run().warnings


@pytest.mark.parametrize("statement", ["DELETE FROM authors", "DROP TABLE authors"])
def test_one_whose_source_is_empty_by_then_is_refilled_only_once(sim, library, db, statement):
    library.add("authors", {"id": 1, "v": "a"})
    sim.run()
    db.sql(statement)
    library.delete("authors", id=1)
    assert [len(sim.run().warnings) for _ in range(3)] == [1, 0, 0]


@pytest.mark.parametrize("tables", [["authors"], ["authors", "_headwater_tables"]])
def test_a_restored_table_gets_what_it_lacks_and_loses_what_is_gone(sim, library, db, tables):
    library.add("authors", *({"id": id, "v": "old"} for id in (1, 2, 3)))
    sim.run()
    db.back_up(*tables)
    library.delete("authors", id=1)
    library.delete("authors", id=2)
    library.add("authors", {"id": 2, "v": "new"}, {"id": 4, "v": "new"})
    sim.run(sweep=True)
    db.restore(*tables)
    run = sim.run()
    assert (run.kind, run.written, run.marked) == ("sweep", 2, 1)
    assert db.authors() == {2: "new", 3: "old", 4: "new"} and not sim.run().warnings


def test_older_state_gives_way_to_the_copy_in_the_output(sim, library, db):
    library.add("authors", {"id": 1, "v": "open"})
    sim.run()
    older = sim.state_path("p").read_bytes()
    library.add("authors", {"id": 1, "v": "closed"})
    sim.run()
    sim.state_path("p").write_bytes(older)
    library.add("authors", {"id": 2, "v": "open"})
    run = sim.run()
    assert (run.kind, run.read, db.authors()) == ("poll", 1, {1: "closed", 2: "open"})


def test_older_state_makes_a_sweep_if_the_output_has_no_copy(sim, library, db):
    library.add("authors", {"id": 1, "v": "open"})
    sim.run()
    older = sim.state_path("p").read_bytes()
    library.add("authors", {"id": 1, "v": "closed"})
    sim.run()
    sim.state_path("p").write_bytes(older)
    db.sql("DELETE FROM _headwater_blobs")
    del library.logs["authors"][1]  # it is open again, and to that state nothing has changed
    sim.run()
    assert db.authors() == {1: "open"}


def test_a_reload_that_fails_midway_with_no_state_saved_is_not_forgotten(
    sim, library, db, monkeypatch
):
    library.add("authors", *({"id": id, "v": "a"} for id in range(6)))
    sim.run()
    db.sql("DROP TABLE authors")
    library.page, calls = 2, iter(range(99))

    def refuse(*_):
        raise StateUnavailable("The disk is full")

    def fail_midway():
        if next(calls) == 2:
            raise HeadwaterError("The API is down.")

    with monkeypatch.context() as patch:
        patch.setattr(FileLease, "save", refuse)
        library.before_call = fail_midway
        sim.failure()
    assert len(db.authors()) == 4
    sim.run()
    assert len(db.authors()) == 6


def test_a_crash_is_not_taken_for_a_restore(sim, library, db, crash_before_saving):
    library.add("authors", {"id": 1, "v": "a"})
    sim.run()
    for id in (2, 3):
        library.add("authors", {"id": id, "v": "a"})
        crash_before_saving()
        sim.failure()
    run = sim.run()
    assert (run.kind, run.warnings, library.tasks[-1].recheck) == ("poll", [], True)


def test_a_crash_during_a_refill_leaves_it_owed(sim, library, db, crash_before_saving):
    library.add("authors", {"id": 1, "v": "a"})
    sim.run()
    db.sql("DELETE FROM authors")
    crash_before_saving()
    sim.failure()
    sim.run()
    assert library.tasks[-1].refill == {"authors"}


@pytest.mark.parametrize("shelves", ["visits", "authors visits"])
@pytest.mark.parametrize("mishap", ["crash", "older state", "no state", "older table"])
def test_a_table_with_no_key_gets_each_record_once(
    sim, library, db, crash_before_saving, shelves, mishap
):
    db.configure(shelves)
    library.add("authors", {"id": 1, "v": "a"})
    library.add("visits", {"n": 1}, {"n": 1})
    sim.run()
    shutil.copy(sim.state_path("p"), sim.folder / "older.json")
    db.back_up("visits", "_headwater_tables", "_headwater_blobs")
    library.add("visits", {"n": 1}, {"n": 2})
    if mishap == "crash":
        crash_before_saving()
        sim.failure()
    else:
        sim.run()
    if mishap == "older state":
        shutil.copy(sim.folder / "older.json", sim.state_path("p"))
    elif mishap == "no state":
        sim.state_path("p").unlink()
    elif mishap == "older table":
        db.restore("visits", "_headwater_tables", "_headwater_blobs")
    library.add("visits", {"n": 3})
    sim.run()
    sim.run()
    assert db.visits() == [1, 1, 1, 2, 3]


@pytest.mark.parametrize(("answer", "rows"), [("empty", [1, 2, 3]), ("keep", [1, 3])])
def test_a_table_with_no_key_that_lost_its_latest_rows_asks(sim, library, db, answer, rows):
    db.configure("visits")
    for n in (1, 2):
        library.add("visits", {"n": n})
        sim.run()
    db.sql("DELETE FROM visits WHERE n = 2")
    library.add("visits", {"n": 3})
    assert "state keep p" in sim.failure()
    db.sql("DELETE FROM visits") if answer == "empty" else sim.load().state.keep("p")
    sim.run()
    assert db.visits() == rows


def test_a_reset_loads_a_table_with_no_key_again_and_says_what_that_means(sim, library, db):
    db.configure("visits")
    library.add("visits", {"n": 1})
    sim.run()
    sim.load().state.reset("p")
    assert "repeated" in sim.run().warnings[0] and db.visits() == [1, 1]


def test_rows_of_someone_else_are_not_touched_until_they_are_adopted(sim, library, db):
    db.sql("CREATE TABLE authors (id BIGINT, v TEXT)", "INSERT INTO authors VALUES (1, 'theirs')")
    library.add("authors", {"id": 1, "v": "ours"})
    assert "adopt: true" in sim.failure() and "adopt: true" in sim.failure()
    assert db.sql("SELECT * FROM authors") == [(1, "theirs")]
    db.configure("authors", output={"adopt": True})
    sim.run()
    db.configure("authors")
    sim.load().state.reset("p")
    sim.run()
    assert db.authors() == {1: "ours"}


def test_another_pipelines_table_with_no_key_is_not_taken_over(sim, library):
    library.configure("visits")
    library.add("visits", {"n": 1})
    sim.run()
    other = sim.folder / "other.yaml"
    other.write_text(sim.path.read_text().replace('"p":', '"q":'))
    sim.path = other
    assert "adopt: true" in sim.failure()


@pytest.mark.parametrize("dies", [False, True])
def test_a_disk_that_fills_during_a_run_repeats_no_row_without_a_key(
    sim, library, db, monkeypatch, dies
):
    db.configure("visits")
    library.add("visits", {"n": 1})
    sim.run()
    library.add("visits", {"n": 2}, {"n": 3})
    library.page, save, saves, calls = 1, FileLease.save, iter(range(99)), iter(range(99))

    def only_once(*args):
        if next(saves):
            raise StateUnavailable("The disk is full")
        save(*args)

    def die_after_a_checkpoint():
        sim.world.clock.time += 60
        if next(calls):
            raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(FileLease, "save", only_once)
        if dies:
            patch.setattr(library, "before_call", die_after_a_checkpoint)
        with suppress(HeadwaterError):
            sim.run()
    assert db.visits() == [1, 2, 3][: 3 - dies]
    sim.run()
    assert db.visits() == [1, 2, 3]
