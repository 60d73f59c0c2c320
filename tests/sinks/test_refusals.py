"""A record that a SQL table will not take is set aside, and the rest are written."""

import os
import threading
from datetime import UTC, datetime

import pytest

from headwater.contracts import GONE, Mark
from headwater.errors import OutputError

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)
POSITIVE = "CREATE TABLE orders (id BIGINT, v BIGINT CHECK (v > 0))"


@pytest.mark.parametrize("key", [("id",), ()], ids=["keyed", "keyless"])
def test_each_kind_of_constraint_sets_aside_its_record_alone(database, key):
    database.sql("CREATE TABLE orders (id BIGINT, v TEXT NOT NULL UNIQUE CHECK (v <> upper(v)))")
    records = [{"id": id, "v": f"secret{id}", "in": {"a": [id]}} for id in range(40)]
    records[7]["v"], records[21]["v"] = "SECRET", "secret20"
    del records[30]["v"]
    database.run(records, key=key)
    assert [it.record for it in database.set_aside] == [records[7], records[21], records[30]]
    assert not any("secret" in it.reason.lower() for it in database.set_aside)
    assert database.column("id") == [id for id in range(40) if id not in (7, 21, 30)]


@pytest.mark.parametrize("engine", ["duck", "postgres"])
@pytest.mark.parametrize(
    ("type", "good", "bad"),
    [
        ("DECIMAL(10, 2)", 5.25, 1.234567891),
        ("DECIMAL(30, 2)", "100000000000000000000.25", "100000000000000000000.255"),
        ("DECIMAL(4, 2)", 5, 123),
        ("INTEGER", 5, 1.5),
        ("INTEGER", 5, "zq"),
        ("REAL", 0.1, 1.234567891),
        ("DATE", "2026-01-02", "2026-01-02T10:00:00Z"),
        ("UUID", "1" * 32, 'z"q'),
    ],
)
def test_a_type_of_the_users_never_rounds(request, engine, type, good, bad):
    table = request.getfixturevalue(engine)
    table.sql(f"CREATE TABLE orders (id BIGINT, v {type})")
    table.run([{"id": 1, "v": good}, {"id": 2, "v": bad}, {"id": 3, "v": None}])
    assert list(table.refused()) == [2] and str(bad) not in table.refused()[2]
    assert table.live("id") == [(1,), (3,)]


def test_sqlites_numeric_affinity_never_rounds(sqlite):
    sqlite.sql("CREATE TABLE orders (id BIGINT, v NUMERIC)")
    sqlite.run([{"id": 1, "v": "1.50"}, {"id": 2, "v": "0.12345678901234567890123"}])
    assert (list(sqlite.refused()), sqlite.column("v")) == ([2], [1.5])


def test_a_key_too_long_for_its_index_is_set_aside(postgres):
    postgres.run([{"id": "a"}, {"id": os.urandom(9000).hex()}])
    assert len(postgres.set_aside) == 1 and postgres.column("id") == ["a"]


@pytest.mark.parametrize(
    "later", [{"id": 1, "v": 5}, {"id": 1.0, "v": 5}, Mark({"id": 1}, GONE, NOON)]
)
@pytest.mark.parametrize("bad", [{"id": 1, "v": -1}, {"id": 1, "v": object()}])
def test_nothing_is_said_of_a_key_that_has_a_later_version(database, bad, later):
    database.sql(POSITIVE)
    database.run([bad, later])
    database.run([{"id": 1, "v": -1}], [later])
    assert database.set_aside == []


def test_only_the_last_bad_version_is_set_aside_and_the_last_good_one_is_written(database):
    database.sql(POSITIVE)
    database.run(
        [{"id": 1, "v": v} for v in (1, 2, -3, -4)], [{"id": 2, "v": -1}], [{"id": 2, "v": -2}]
    )
    assert [it.record["v"] for it in database.set_aside] == [-4, -2]
    assert database.live("id", "v") == [(1, 2)]


def test_a_version_that_a_sweep_finds_unchanged_is_a_later_one(database):
    database.sql(POSITIVE)
    database.run([{"id": 1, "v": 1}])
    with database.open() as sink:
        sink.write([{"id": 1, "v": -1}])
        assert sink.compare([{"id": 1, "v": 1}])[0].same
        sink.flush()
    assert database.set_aside == []


@pytest.mark.parametrize("rule", ["CHECK (v > 1)", "UNIQUE"])
def test_a_thousand_bad_rows_take_a_few_transactions_and_are_told_on_this_thread(database, rule):
    database.sql(f"CREATE TABLE orders (id BIGINT, v BIGINT {rule})")
    threads, opened = [], []
    with database.open(set_aside=lambda _: threads.append(threading.current_thread())) as sink:
        transaction = sink._db.transaction
        sink._db.transaction = lambda: opened.append(1) or transaction()
        sink.write(
            [
                {"id": id, "v": id if id % 5 else 1}
                for id in range(1, 5001)
                if id > 1 or rule == "UNIQUE"
            ]
        )
        sink.flush()
    assert threads == [threading.current_thread()] * 1000 and len(opened) < 10
    assert len(database.rows()) == 3999 + (rule == "UNIQUE")


@pytest.mark.parametrize(
    "values", ['"v, ""w"', """lower("v, ""w"), shop % 2, concat(shop, 'a, ''b')"""]
)
def test_a_thousand_rows_that_break_a_unique_index_take_a_few_transactions(duck, values):
    duck.sql('CREATE TABLE orders (id BIGINT, "v, ""w" TEXT, shop BIGINT, own TEXT)')
    duck.sql(f"CREATE UNIQUE INDEX a ON orders ({values}); CREATE UNIQUE INDEX b ON orders (own)")
    duck.run([{"id": 0, 'v, "w': "5", "shop": 1}])
    records = [{"id": id, 'v, "w': str(id - id % 5 // 4), "shop": 1} for id in range(1, 4996)]
    opened = []
    with duck.open() as sink:
        transaction = sink._db.transaction
        sink._db.transaction = lambda: opened.append(1) or transaction()
        sink.write([*records, {"id": -1}, {"id": -2}])
        sink.flush()
    assert list(duck.refused()) == [4, 5, *range(9, 4996, 5)] and len(opened) < 10
    assert len(duck.rows()) == 3998


def test_a_unique_value_stays_with_the_row_that_has_it(duck):
    duck.sql("CREATE TABLE shops (id BIGINT PRIMARY KEY); INSERT INTO shops VALUES (1)")
    duck.sql("CREATE TABLE orders (id BIGINT, v TEXT UNIQUE, shop BIGINT REFERENCES shops (id))")
    duck.run([{"id": 1, "v": "a"}, {"id": 2, "v": "b"}])
    taking = [{"id": 3, "v": "a"}, {"id": 4, "v": "b"}, {"id": 5, "v": "c", "shop": 2}]
    duck.run([*taking, {"id": 1, "v": "a", "shop": 1}, {"id": 6, "v": "c"}])
    assert list(duck.refused()) == [3, 4, 5] and "foreign key" in duck.refused()[5]
    assert duck.live("id", "shop") == [(1, 1), (2, None), (6, None)]


def test_more_than_that_fails_the_run(database):
    database.sql(POSITIVE)
    with pytest.raises(OutputError, match=r"(?i)refuses over 1,000 records: .*check"):
        database.run([{"id": id, "v": 0} for id in range(1001)])


@pytest.mark.parametrize("action", ["ABORT", "FAIL", "ROLLBACK"])
def test_a_sqlite_trigger_refuses_a_record_but_a_refused_mark_fails_the_run(sqlite, action):
    sqlite.run([{"id": 1, "v": 1}])
    refuse = f"BEGIN SELECT RAISE({action}, 'not that'); END"
    sqlite.sql(f"CREATE TRIGGER a BEFORE INSERT ON orders WHEN new.v = 3 {refuse}")
    sqlite.sql(f"CREATE TRIGGER b BEFORE UPDATE ON orders {refuse}")
    sqlite.run([{"id": id, "v": id} for id in range(1, 6)])
    assert (sqlite.refused(), sqlite.column("id")) == (
        {3: "the table refuses it: “not that”"},
        [1, 2, 4, 5],
    )
    with pytest.raises(OutputError, match="refuses a mark: “not that"):
        sqlite.run([Mark({"id": 1}, GONE, NOON)])


def test_postgres_triggers_and_deferred_constraints_refuse_records(postgres):
    postgres.sql(
        "CREATE TABLE shops (id bigint PRIMARY KEY); INSERT INTO shops VALUES (1); "
        "CREATE TABLE orders (id bigint, v text, shop bigint REFERENCES shops INITIALLY DEFERRED); "
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql "
        "AS $$BEGIN RAISE 'no % here', new.v; END$$; CREATE TRIGGER a BEFORE INSERT ON orders "
        "FOR EACH ROW WHEN (new.id = 2) EXECUTE FUNCTION refuse()"
    )
    postgres.run([{"id": id, "v": "secret", "shop": 1 + (id == 3)} for id in range(1, 5)])
    assert "“no … here”" in postgres.refused()[2] and "foreign key" in postgres.refused()[3]
    assert postgres.column("id") == [1, 4]
    postgres.sql("CREATE TRIGGER b BEFORE INSERT ON orders EXECUTE FUNCTION refuse()")
    with pytest.raises(OutputError, match="refuses every write"):
        postgres.run([{"id": 5}])
