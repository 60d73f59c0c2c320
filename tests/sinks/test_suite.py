"""What every sink promises. It uses only an adapter's `open` and `rows`."""

import copy
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from headwater.contracts import GONE, Mark
from headwater.sinks.batch import Batcher
from headwater.sinks.mending import Mender
from headwater.sinks.pins import Pins
from headwater.sinks.sql import duckdb, sqlite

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


def test_a_run_without_records_creates_nothing(output, tmp_path):
    with output.open() as sink:
        sink.exists()
    run(output, [])
    assert list(tmp_path.iterdir()) == []


def test_a_later_run_finds_what_was_written(output):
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


def test_a_crash_between_state_and_publish_loses_and_repeats_nothing(output):
    with output.open() as sink:
        sink.recover(None)
        sink.write(orders(0, 5))
        receipt = sink.flush()
    run(output, orders(5, 8), receipt=receipt)
    assert ids(output) == list(range(8))


def test_a_run_that_fails_before_flush_is_made_good_by_the_next(output):
    run(output, orders(0, 2))
    with output.open() as sink:
        sink.recover(None)
        sink.write(orders(2, 5))
    run(output, orders(2, 6))
    found = ids(output)
    at_least_once = not output.sink_type.reloads
    assert (sorted(set(found)) if at_least_once else found) == list(range(6))


def test_records_with_fields_of_their_own_take_no_cell_for_every_field_of_every_record():
    records = [{"id": id, f"f{id}": id} for id in range(5000)]
    batches = list(Batcher(("id",), Pins({}), {}, Mender(print))(records, range(5000), print))
    assert [batch.record(at) for batch in batches for at in range(len(batch))] == records
    assert sum(len(batch) * len(batch.fields) for batch in batches) < 200 * len(records)


@pytest.mark.parametrize("path", ["s3://bucket/raw", " GS://b/x", "sqlite:///out.db"])
@pytest.mark.parametrize("sink", [sqlite.SINK, duckdb.SINK])
def test_a_url_is_no_path(sink, path):
    with pytest.raises(ValidationError, match="not a URL"):
        sink.endpoint(type="any", path=path)
