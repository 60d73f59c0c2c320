"""Upserts, marks, reading back and fencing, in every SQL and Delta table."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from unittest.mock import ANY

import pytest

from headwater.contracts import GONE, LEFT_FILTER, Mark, Table
from headwater.errors import OutputError
from headwater.support import moments

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)


def mark(id, reason=GONE, at=NOON):
    return Mark({"id": id}, reason, at)


def moment(value):
    return moments.parse(value) if isinstance(value, str) else value


def test_an_upsert_replaces_the_whole_row(table):
    table.run([{"id": 1, "a": "x", "b": {"c": 1}}, {"id": 2, "a": "y"}], [mark(1)])
    table.run([{"id": 1, "a": "z"}])
    live = {"b": None, "_deleted_at": None, "_deleted_reason": None, "_synced_at": ANY}
    assert table.rows() == [{"id": 1, "a": "z"} | live, {"id": 2, "a": "y"} | live]


def test_the_same_key_twice_keeps_the_later(table):
    table.run([{"id": 1, "v": 1}, {"id": 2, "v": 2}, {"id": 1, "v": 3}], [{"id": 2, "v": 4}])
    assert table.column("v") == [3, 4]


def test_a_composite_key_upserts_and_marks(table):
    key = ("shop", "id")
    first = [{"shop": shop, "id": id, "v": 0} for shop in "ab" for id in (1, 2)]
    gone = Mark({"id": 2, "shop": "b"}, GONE, NOON)
    table.run(first, [{"shop": "a", "id": 1, "v": 1}, gone], key=key)
    assert table.live("shop", "id", "v", key=key) == [("a", 1, 1), ("a", 2, 0), ("b", 1, 0)]


@pytest.mark.parametrize("record", [{"v": 1}, {"id": None}, {}])
def test_a_record_without_its_key_is_set_aside(table, record):
    table.run([{"id": 1}, record])
    assert [(it.record, it.key) for it in table.set_aside] == [(record, None)]
    assert "key field id is missing or null" in table.set_aside[0].reason
    assert table.column("id") == [1]


def test_without_a_key_rows_are_appended_even_empty_ones(table):
    table.run([{}], key=())
    table.run([{"id": 1}, {"id": 1}, {}, mark(1)], [{"id": 1.5, "b": 2}], key=())
    assert sorted(table.column("id"), key=str) == [1, 1, 1.5, None, None]


def test_without_a_key_a_failed_run_keeps_only_what_it_flushed(table):
    with table.open(key=()) as sink:
        sink.write([{"id": 1}])
        sink.flush()
        for _ in range(30):
            sink.write([{"id": 2, "filler": "x" * 1000}] * 1000)
    assert table.column("id") == [1]


def test_marks_create_nothing_and_insert_nothing(table):
    table.run([mark(1), mark(None)])
    with table.open() as sink:
        assert not sink.exists()
    table.run([mark(1), {"id": 2}, mark(3)])
    assert [(row["id"], row["_deleted_at"]) for row in table.rows()] == [(2, None)]


def test_a_repeated_mark_keeps_its_first_time(table):
    later = NOON + timedelta(days=1)
    table.run([{"id": 1}, {"id": 2}, mark(1), mark(2)])
    table.run([mark(1, GONE, later), mark(2, LEFT_FILTER, later)])
    assert list(map(moment, table.column("_deleted_at"))) == [NOON, later]


def test_a_row_whose_deletion_time_was_cleared_by_hand_is_marked_again(database):
    database.run([{"id": 1}, mark(1)])
    database.sql("UPDATE orders SET _deleted_at = NULL")
    database.run([mark(1)])
    assert list(map(moment, database.column("_deleted_at"))) == [NOON]


@pytest.mark.parametrize("seed", range(3))
def test_records_and_marks_apply_in_order(table, seed):
    rng, model, batches = random.Random(seed), {}, [[] for _ in range(12)]
    for step in range(240):
        id, reason = rng.randrange(25), rng.choice([None, GONE, LEFT_FILTER])
        at = NOON + timedelta(seconds=step)
        batches[step // 20].append(mark(id, reason, at) if reason else {"id": id, "v": step})
        if not reason:
            model[id] = (step, None, None)
        elif id in model and model[id][1] != reason:
            model[id] = (model[id][0], reason, at)
    table.run(*batches)
    rows = table.rows()
    assert {
        r["id"]: (r["v"], r["_deleted_reason"], moment(r["_deleted_at"])) for r in rows
    } == model


def test_a_record_with_its_own_deleted_at_is_live(table):
    table.run([{"id": 1, "_deleted_at": "yesterday", "_DELETED_REASON": "x", "_overflow": 5}])
    assert table.column("_deleted_at") == [None]
    assert table.live("_deleted_at", "_DELETED_REASON", "_overflow") == [("yesterday", "x", 5)]


def test_live_rows_reach_into_nested_values(table):
    assert table.live("id") == []
    issues = [{"id": "1", "fields": {"updated": "u1", "a.b": 2}, "at": NOON}, {"id": "2"}]
    table.run([*issues, {"id": "3"}, mark("3")])
    rows = table.live("id", "fields/updated", "fields/a.b", "fields/updated/x", "nothing", "at")
    assert [(*row[:-1], moment(row[-1])) for row in rows] == [
        ("1", "u1", 2, None, None, NOON),
        ("2", None, None, None, None, None),
    ]


def test_live_rows_see_this_run_and_let_it_go_on(table):
    with table.open() as sink:
        assert isinstance(sink, Table)
        sink.write([{"id": id} for id in range(5000)])
        assert sum(1 for _ in sink.live_rows([("id",)])) == 5000
        next(sink.live_rows([("id",)]))
        sink.write([{"id": "x"}])
        sink.flush()
    assert len(table.rows()) == 5001


def test_a_dropped_table_is_gone_and_is_made_again(table):
    table.run([{"id": 1, "v": None, "old": 1}])
    table.sql("DROP TABLE orders")
    with table.open() as sink:
        assert not sink.exists()
    table.run([{"id": "a", "v": 2}], [{"id": "a", "v": 3}])
    assert table.live("id", "v", "old") == [("a", 3, None)]


def test_pipelines_write_their_tables_of_one_database_at_once(table):
    def load(name):
        with table.open(name, pipeline=name, fence=1) as sink:
            sink.recover(None)
            for id in range(5):
                sink.write([{"id": id, f"field{id}": name}])
                sink.flush()

    names = [f"t{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(load, names))
    assert [len(table.rows(name)) for name in names] == [5] * 6


@pytest.mark.parametrize("key", [("id",), ()])
def test_an_overtaken_run_writes_no_more(table, key):
    with table.open(fence=1, key=key) as older:
        older.recover(None)
        older.write([{"id": 1, "v": "old"}])
        table.run([{"id": 1, "v": "new"}], fence=2, key=key)
        for _ in range(2):
            with pytest.raises(OutputError, match="newer run"):
                older.flush()
    assert table.column("v") == ["new"]


def test_an_older_run_that_starts_late_is_refused_and_harms_nothing(table):
    with table.open(fence=10) as newer:
        newer.recover(None)
        with pytest.raises(OutputError, match="newer run of orders has taken over"):
            table.run([{"id": 1}], fence=9)
        newer.write([{"id": 2}])
        newer.flush()
    assert table.column("id") == [2]


def test_a_renamed_pipeline_or_file_state_is_not_fenced_out(table):
    table.run([{"id": 1}], fence=10)
    table.run([{"id": 2}], fence=1, pipeline="renamed")
    table.run([{"id": 3}])
    assert table.column("id") == [1, 2, 3]
