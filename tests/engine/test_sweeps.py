"""When the engine sweeps, what it marks, and `verify`."""

import pytest

from headwater.abilities import Sweep
from headwater.errors import HeadwaterError

from support.library import LibrarySource

DAY = 86400


@pytest.fixture
def loaded(sim, library):
    library.fill(30)
    library.configure(input={"every": DAY})
    sim.run()
    return library


def live(sim, table="authors"):
    return sum(not row["_deleted_at"] for row in sim.rows(table))


def slowly(sim, library, seconds):
    library.before_call = lambda: setattr(sim.world.clock, "time", sim.world.clock.time + seconds)


def kind_after(sim, seconds):
    sim.world.clock.time += seconds
    return sim.run().kind


def test_a_sweep_writes_what_differs_and_marks_what_is_gone_with_its_descendants(sim, loaded):
    loaded.delete("authors", id=1)
    sim.script("DELETE FROM authors WHERE id = 2; UPDATE authors SET name = '' WHERE id = 3")
    found = sim.load().verify("p")
    assert (found.surplus, found.missing, found.stale) == (
        ["authors 1", "books 1/1", "books 1/2", "reviews 1/1/1"],
        ["authors 2"],
        ["authors 3"],
    )
    run = sim.run(sweep=True)
    assert (run.written, run.marked, "deletions: ignore" in run.warnings[0]) == (2, 4, True)
    assert [live(sim, table) for table in ("authors", "books", "reviews")] == [29, 58, 29]
    loaded.delete("reviews", author=5)
    assert not sim.run(sweep=True).warnings


def test_repair_mends_what_verify_finds(sim, loaded):
    sim.sql("DELETE FROM books WHERE author = 2")
    assert sim.load().repair("p").missing == ["books 2/1", "books 2/2"]
    assert not sim.load().verify("p")


def test_sweeps_come_at_their_interval_from_the_first_load(sim, loaded):
    kinds = [kind_after(sim, gap) for gap in (DAY - 1, 1, DAY - 1, 1)]
    assert kinds == ["poll", "sweep", "poll", "sweep"]


def test_the_wait_is_at_least_a_hundred_times_the_last_full_read(sim, loaded):
    slowly(sim, loaded, DAY / 100)
    sim.run(sweep=True)  # two calls
    slowly(sim, loaded, 0)
    assert [kind_after(sim, DAY * 1.9), kind_after(sim, DAY * 0.1)] == ["poll", "sweep"]


@pytest.mark.parametrize("at", [1, 2])  # the poll makes call 0
def test_a_sweep_that_fails_marks_nothing_and_leaves_room_for_polls(sim, loaded, at):
    loaded.delete("authors", id=1)
    loaded.page, calls = 10, iter(range(999))

    def fail():
        if next(calls) == at:
            raise HeadwaterError("The API is down.")

    loaded.before_call = fail
    sim.world.clock.time += DAY
    sim.failure()
    assert (kind_after(sim, 60), live(sim)) == ("poll", 30)
    assert (kind_after(sim, 3600), live(sim)) == ("sweep", 29)


def test_a_stopped_sweep_goes_on_and_marks_no_row_that_came_after_it_began(sim, loaded):
    loaded.configure(input={"every": DAY}, timeLimit="3s")
    loaded.delete("authors", id=1)
    loaded.page = 10
    slowly(sim, loaded, 2)
    assert sim.run(sweep=True).status == "stopped" and live(sim) == 30
    sim.sql("INSERT INTO authors (id) VALUES (99)")
    assert [sim.run().status for _ in range(2)] == ["stopped"] * 2
    sim.run()
    assert loaded.tasks[-1].sweep is Sweep.RESUME
    assert [row["id"] for row in sim.rows("authors") if row["_deleted_at"]] == [1]
    assert "listing" not in sim.state("p")["tables"]["authors"] and sim.run().kind == "poll"


def test_a_sweep_that_dies_marks_nothing_when_its_source_reads_on(sim, loaded):
    loaded.page, calls = 10, iter(range(999))

    def die():
        sim.world.clock.time += 3
        if next(calls) == 2:
            raise MemoryError

    loaded.before_call = die
    with pytest.raises(HeadwaterError, match="ran out of memory"):
        sim.run(sweep=True)
    assert sim.run().marked == 0 and live(sim) == 30


@pytest.mark.parametrize(("gone", "refused"), [(15, False), (16, True)])
def test_marking_most_of_one_table_takes_force_and_holds_back_the_others(
    sim, loaded, gone, refused
):
    for id in range(1, gone + 1):
        loaded.delete("reviews", author=id)
    loaded.delete("books", author=30, id=2)
    loaded.add("authors", {"id": 31})
    if refused:
        error = sim.failure(sweep=True)
        assert "16 of the 30" in error and "--sweep --force" in error
        assert [live(sim, table) for table in ("authors", "books", "reviews")] == [31, 60, 30]
    sim.run(sweep=True, force=refused)
    assert (live(sim, "books"), live(sim, "reviews")) == (59, 30 - gone)


def test_a_listed_record_that_is_set_aside_is_not_marked(sim, library):
    library.configure("authors", filters=[{"type": "set", "fields": {"w": "1 / record.v"}}])
    library.add("authors", {"id": 1, "v": 1}, {"id": 2, "v": 1})
    sim.run()
    library.logs["authors"][1]["v"] = 0
    assert sim.run(sweep=True).set_aside == 1 and live(sim) == 2
    assert sim.load().verify("p").stale == ["2"]


def test_verify_is_not_held_to_the_time_limit_of_runs(sim, loaded):
    loaded.configure(timeLimit="1s")
    loaded.page = 10
    slowly(sim, loaded, 2)
    assert sim.load().verify("p").checked == 120


def test_a_large_table_is_compared_in_larger_batches(sim, loaded, monkeypatch):
    """An output with no index scans the table for each."""
    monkeypatch.setattr("headwater.engine.inventory._PASSES", 0.01)
    sizes, real = set(), LibrarySource.ingest_batch
    monkeypatch.setattr(LibrarySource, "ingest_batch", lambda *it: sizes.add(it[-1]) or real(*it))
    assert sim.run(sweep=True).written == 0
    assert min(sizes) == 1000 < max(sizes)
