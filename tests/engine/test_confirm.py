"""A source that offers `confirm` decides which of the rows that a listing lacked are marked."""

import pytest

from headwater.contracts import Gone, ListEnd, Unknown
from headwater.errors import HeadwaterError

from support.library import LibrarySource


@pytest.fixture(params=["db", "lake"])
def marked(request, sim, library):
    """Gives the marked authors. The list of authors lacks 1, 2, 3 and 4."""
    library.fill(30)
    library.configure("authors", request.param, input={"every": 86400})
    sim.run()
    for id in (1, 2, 3, 4):
        library.delete("authors", id=id)
    rows = sim.rows if request.param == "db" else sim.lines
    return lambda: [row["id"] for row in rows("authors") if row.get("_deleted_at")]


@pytest.fixture
def offer(monkeypatch):
    return lambda confirm: monkeypatch.setattr(LibrarySource, "confirm", confirm, raising=False)


def test_a_record_is_delivered_and_only_what_is_gone_is_marked(sim, marked, offer):
    asked = []

    def confirm(source, table, keys, state):
        asked.append((table, sorted(key["id"] for key in keys)))
        yield [{"id": 1, "name": "Renamed"}]
        asked.append((table, sorted(key["id"] for key in keys)))
        yield [Gone({"id": 2}), Unknown({"id": 3}), Gone({"id": 30})]

    offer(confirm)
    run = sim.run(sweep=True)
    assert asked == [("authors", [1, 2, 3, 4]), ("authors", [2, 3, 4])]
    assert (run.written, marked()) == (1, [2])


@pytest.mark.parametrize(("answer", "next_run"), [(Gone, "poll"), (Unknown, "sweep")])
def test_a_sweep_stays_due_while_a_row_is_unknown(sim, marked, offer, answer, next_run):
    offer(lambda source, table, keys, state: [list(map(answer, keys))])
    sim.world.clock.time += 86400
    assert sim.run().kind == "sweep"
    sim.world.clock.time += 3600
    assert sim.run().kind == next_run


def test_verify_asks_before_it_calls_a_row_surplus(sim, marked, offer):
    found = [{"id": 1, "name": "Author 1"}, {"id": 2, "name": "Renamed"}]
    offer(lambda *_: [found, [Gone({"id": 3}), Gone({"id": 4})]])
    differences = sim.load().verify("p")
    assert (differences.stale, differences.surplus) == (["2"], ["3", "4"])
    offer(lambda *_: [found, [Gone({"id": 3})]])
    with pytest.raises(HeadwaterError, match="did not list 1 of its rows"):
        sim.load().verify("p")


@pytest.mark.parametrize("ends_again", [False, True])
def test_a_stop_marks_nothing_until_the_rest_is_confirmed(
    sim, marked, offer, monkeypatch, ends_again
):
    def open_source(source, endpoint, input, context, real=LibrarySource.__init__):
        real(source, endpoint, input, context)
        source.stop = context.stop

    def stopping(source, table, keys, state):
        yield [{"id": 1, "name": "Author 1"}]
        source.stop.request()
        yield [Gone({"id": 2})]

    monkeypatch.setattr(LibrarySource, "__init__", open_source)
    offer(stopping)
    assert sim.run(sweep=True).status == "stopped" and marked() == []
    batches = iter([[ListEnd("authors")]] * ends_again)
    monkeypatch.setattr(LibrarySource, "ingest_batch", lambda *_: next(batches, []))
    offer(lambda source, table, keys, state: [list(map(Gone, keys))])
    assert sim.run().status == "succeeded"
    assert marked() == ([2, 3, 4] if ends_again else [])


@pytest.mark.parametrize("output", ["db", "lake"])
def test_nothing_is_asked_if_no_row_could_be_marked(sim, library, offer, output):
    asked = []
    offer(lambda source, table, keys, state: asked.append(table) or [])
    library.fill(3)
    library.configure(to=output)
    sim.run()
    library.delete("reviews", author=2)
    sim.run(sweep=True)
    assert asked == ["reviews"]
