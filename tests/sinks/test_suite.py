"""What every sink promises. It uses only what all adapters in conftest.py have."""

import copy
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from headwater.contracts import GONE, Mark
from headwater.sinks.batch import Batcher
from headwater.sinks.pins import Pins
from headwater.sinks.sanitize import Sanitizer
from headwater.sinks.sql import duckdb, sqlite

from support.crashing import crash
from support.simulation.kills import sabotages

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)


def run(output, *batches, receipt=None, **context):
    with output.open(**context) as sink:
        sink.recover(receipt)
        for batch in batches:
            sink.write(batch)
        sink.flush()
        sink.publish()


def orders(start, stop):
    return [{"id": id, "status": "open"} for id in range(start, stop)]


def ids(output):
    return sorted(int(row["id"]) for row in output.rows())


def test_records_of_several_batches_and_runs_all_arrive(output):
    run(output, orders(0, 1000), orders(1000, 1500))
    run(output, orders(1500, 1501))
    assert ids(output) == list(range(1501))


def test_nothing_is_created_before_the_first_record(output):
    with output.open() as sink:
        sink.exists()
    run(output, [])
    assert not output.traces(), "something was created"
    run(output, orders(0, 1))
    assert output.traces()


def test_a_later_run_finds_what_was_written(output):
    with output.open() as sink:
        # An API cannot be asked, and must never be taken for gone.
        assert sink.exists() == (not output.sink_type.reloads)
    run(output, orders(0, 1))
    with output.open() as sink:
        assert sink.exists()


def test_a_field_that_appears_later_shifts_nothing(output):
    run(output, [{"id": 1, "b": "b1"}], [{"a": "a2", "id": 2}])
    run(output, [{"c": "c3", "b": "b3", "id": 3}])
    found = {int(row["id"]): [row.get(name) or None for name in "abc"] for row in output.rows()}
    assert found == {1: [None, "b1", None], 2: ["a2", None, None], 3: [None, "b3", "c3"]}


def test_text_stays_as_it_is(output):
    texts = ["007", "1e3", "true", "null", "2026-01-02", "späte 🌊", 'a,"b"\r\nc', "\\N", "a\\tb "]
    run(output, [{"id": id, "note": text} for id, text in enumerate(texts)])
    assert [row["note"] for row in sorted(output.rows(), key=lambda row: int(row["id"]))] == texts


def test_records_are_not_changed(output):
    records = [{"id": 1, "at": NOON, "items": [{"n": 1}]}, {"id": "2"}, Mark({"id": 1}, GONE, NOON)]
    before = copy.deepcopy([dict(record) for record in records])
    run(output, records)
    assert records == before


def assert_each_once(output, count):
    found = ids(output)
    assert set(found) == set(range(count)), "records were lost"
    assert len(found) == count, "records came twice"


def crash_after_state(output, key, sabotage=None):
    calls = ("recover", None), ("write", orders(0, 5)), ("flush",)
    receipt = crash(output, *calls, key=key, sabotage=sabotage)
    run(output, orders(5, 8), receipt=receipt, key=key)
    assert_each_once(output, 8)


def crash_before_state(output, key, sabotage=None):
    """Of the two writes that state never hears of, one is flushed and one is not."""
    run(output, orders(0, 2), key=key)
    calls = ("recover", None), ("write", orders(2, 5)), ("flush",), ("write", orders(5, 7))
    crash(output, *calls, key=key, sabotage=sabotage)
    run(output, orders(2, 5), orders(5, 7), orders(7, 8), key=key)
    assert_each_once(output, 8)


@pytest.mark.parametrize("story", [crash_after_state, crash_before_state])
def test_a_crash_loses_and_repeats_nothing(output, story):
    story(output, key=())  # with a key, an upsert would hide a repeat


@pytest.mark.parametrize("story", [crash_after_state, crash_before_state])
def test_nor_does_it_in_a_table_with_a_key(table, story):
    story(table, key=("id",))


def test_a_run_that_fails_before_flush_is_made_good_by_the_next(output):
    run(output, orders(0, 2), key=())
    with output.open(key=()) as sink:
        sink.recover(None)
        sink.write(orders(2, 5))
    run(output, orders(2, 5), orders(5, 6), key=())
    assert_each_once(output, 6)


@pytest.mark.parametrize(
    ("name", "sabotage", "story", "harm"),
    [
        ("postgres", sabotages.committing_only_at_close, crash_after_state, "were lost"),
        ("postgres", sabotages.without_undoing_a_flush, crash_before_state, "came twice"),
        ("http_api", sabotages.sending_only_at_close, crash_after_state, "were lost"),
        ("http_api", sabotages.with_new_keys_in_each_run, crash_before_state, "came twice"),
    ],
)
def test_a_crash_shows_a_broken_sink(request, monkeypatch, name, sabotage, story, harm):
    sabotage(monkeypatch.setattr)
    with pytest.raises(AssertionError, match=harm):
        story(request.getfixturevalue(name), (), sabotage)


@pytest.mark.parametrize("name", ["postgres", "http_api"])
def test_a_sink_that_creates_too_early_is_noticed(request, monkeypatch, name):
    monkeypatch.setattr("headwater.sinks.sql.sink.SqlSink.exists", lambda sink: sink.create())
    monkeypatch.setattr("headwater.sinks.http.HttpSink.exists", lambda sink: sink._send([]))
    with pytest.raises(AssertionError, match="something was created"):
        test_nothing_is_created_before_the_first_record(request.getfixturevalue(name))


def test_records_with_fields_of_their_own_take_no_cell_for_every_field_of_every_record():
    records = [{"id": id, f"f{id}": id} for id in range(5000)]
    batches = list(Batcher(("id",), Pins({}), {}, Sanitizer(print))(records, range(5000), print))
    assert [batch.record(at) for batch in batches for at in range(len(batch))] == records
    assert sum(len(batch) * len(batch.fields) for batch in batches) < 200 * len(records)


@pytest.mark.parametrize("path", ["s3://bucket/raw", " GS://b/x", "sqlite:///out.db"])
@pytest.mark.parametrize("sink", [sqlite.SINK, duckdb.SINK])
def test_a_url_is_no_path(sink, path):
    with pytest.raises(ValidationError, match="not a URL"):
        sink.endpoint(type="any", path=path)
