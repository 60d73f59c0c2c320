"""Records that are set aside."""

import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from headwater.contracts import FilterType, Rejected
from headwater.settings import FilterSettings

from support.library import install
from support.pipelines import orders, shop_endpoint

POSITIVE = "CREATE TABLE authors (id INTEGER PRIMARY KEY, v CHECK (v IS NULL OR v >= 0))"
HALVE = {"type": "set", "fields": {"half": "10 / record.v"}}
MASK = {"type": "mask", "fields": "ssn", "secret": "a long random secret"}


@pytest.fixture
def authors(library):
    library.configure("authors")
    return lambda *records: library.add("authors", *records)


def held(sim):
    return sim.load().state.rejects("p")


def values(sim):
    return {row["id"]: row.get("v") for row in sim.rows("authors") if not row["_deleted_at"]}


def loosen(sim):
    with_no_check = "replace(sql, 'v >= 0', 'true')"
    sim.script(f"PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = {with_no_check}")


@pytest.mark.parametrize("store", ["files", "postgres"])
@pytest.mark.parametrize("bad", [{"note": "keyless"}, {"id": None}, None, 7, [1]])
def test_a_bad_record_is_kept_once_and_the_rest_arrive(sim, library, authors, bad, store, request):
    if store == "postgres":
        ops = {"type": "postgres", "url": request.getfixturevalue("postgres_url")}
        library.configure("authors", runtime={"state": "ops"}, endpoints={"ops": ops})
    authors({"id": 1}, bad, {"id": 3})
    run = sim.run()
    assert (run.written, run.set_aside) == (2, 1)
    assert json.dumps(bad, separators=(",", ":")) in run.warnings[0]
    authors(bad)
    sim.run()
    assert [(it.table, it.key, it.record, it.tries) for it in held(sim)] == [
        ("authors", None, bad, 2)
    ]


def test_files_take_a_record_with_no_key(sim, library, authors):
    library.configure("authors", "lake")
    authors({"note": "keyless"}, 7)
    sim.run()
    assert sim.lines("authors") == [{"note": "keyless"}] and len(held(sim)) == 1


@pytest.mark.parametrize("page", [1, 1000])
@pytest.mark.parametrize("by", ["filter", "table"])
def test_the_last_version_of_a_key_decides(sim, library, authors, page, by):
    library.page, bad = page, 0 if by == "filter" else -1
    library.configure("authors", filters=[HALVE] * (by == "filter"))
    sim.sql(POSITIVE)
    authors({"id": 1, "v": bad}, {"id": 2, "v": 5}, {"id": 1.0, "v": 5}, {"id": 2, "v": bad})
    sim.run()
    assert [it.key for it in held(sim)] == [{"id": 2}] and values(sim)[1] == 5
    authors({"id": "2", "v": 2})
    sim.run()
    assert not held(sim)


def test_a_retry_writes_the_record_as_it_was_and_never_over_a_newer_one(sim, authors):
    sim.sql(POSITIVE)
    exact = {"n": Decimal("0.10000000000000000001"), "at": datetime(2026, 1, 1, tzinfo=UTC)}
    authors({"id": 1, "v": 1} | exact, {"id": 2, "v": -2} | exact, {"id": 3, "v": -3})
    sim.run()
    assert sim.run(retry=True).set_aside == 2
    authors({"id": 3, "v": 3})
    loosen(sim)
    run = sim.run(retry=True)
    assert (run.kind, run.warnings, values(sim), held(sim)) == (
        "retry",
        [],
        {1: 1, 2: -2, 3: 3},
        [],
    )
    assert len({(row["n"], row["at"]) for row in sim.rows("authors") if row["id"] < 3}) == 1


def test_a_retry_passes_only_the_filters_that_the_record_has_yet_to(sim, library, authors):
    script = sim.folder / "steps.py"
    script.write_text("def step(record):\n    assert record['id'] == 1\n    return record")
    library.configure("authors", filters=[MASK, {"type": "python", "function": "steps.py:step"}])
    authors({"id": 1, "ssn": "078-05-1120"}, {"id": 2, "ssn": "078-05-1120"})
    sim.run()
    script.write_text("def step(record):\n    return record")
    sim.run(retry=True)
    first, second = sim.rows("authors")
    assert first["ssn"] == second["ssn"] != "078-05-1120"


@pytest.mark.parametrize("to", ["db", "lake"])
@pytest.mark.parametrize(
    "later",
    [MASK, {"type": "remove", "fields": "ssn"}, {"type": "mapping", "fields": {"n": "id"}}],
)
def test_a_record_that_is_yet_to_be_concealed_is_fetched_again(sim, library, authors, later, to):
    script = sim.folder / "steps.py"
    script.write_text("def step(record):\n    return record | {'n': int(record['ssn'])}")
    library.configure(
        "authors", to, filters=[{"type": "python", "function": "steps.py:step"}, later]
    )
    authors({"id": 1, "ssn": "1"}, {"id": 2, "ssn": "078-05-1120"})
    sim.run()
    assert [(it.key, it.record) for it in held(sim)] == [({"id": 2}, None)]
    stored = [path for path in (sim.folder / ".headwater").rglob("*") if path.is_file()]
    assert not any(b"078-05" in path.read_bytes() for path in stored)
    script.write_text("def step(record):\n    return record")
    sim.run(retry=True)
    rows = sim.rows("authors") if to == "db" else sim.lines("authors")
    assert [row["id"] for row in rows] == [1, 2] and not held(sim)


def test_the_reason_of_a_concealed_record_quotes_no_part_of_a_value(sim, library, authors):
    (sim.folder / "steps.py").write_text("def step(record):\n    int(record['ssn'][:6])")
    library.configure("authors", filters=[{"type": "python", "function": "steps.py:step"}, MASK])
    authors({"id": 2, "ssn": "078-05-1120"})
    sim.run()
    assert [it.reason for it in held(sim)] == ["filters[0] (python): steps.py:2 raised ValueError"]


def test_a_record_that_holds_a_secret_is_not_stored(sim, library, authors):
    api = {
        "type": "http",
        "url": "http://127.0.0.1:1",
        "auth": {"type": "bearer", "token": "t0ken-xyz"},
    }
    library.configure("authors", endpoints={"api": api})
    authors({"link": "/x?token=t0ken-xyz"})
    assert "t0ken" not in str(sim.run().warnings) + sim.state_path("p").read_text()


@pytest.mark.parametrize(
    ("bad", "good", "fails"), [(9, 0, 0), (10, 0, 1), (50, 1, 0), (1001, 5, 1)]
)
@pytest.mark.parametrize("by", ["key", "table"])
def test_too_many_fail_the_run_and_state_stays(sim, library, authors, bad, good, fails, by):
    sim.sql(POSITIVE)
    library.page = max(12, bad // 3)
    library.before_call = lambda: setattr(sim.world.clock, "time", sim.world.clock.time + 3)
    authors(*({"id" if by == "table" else "n": n, "v": -1} for n in range(bad)))
    authors(*({"id": -n} for n in range(1, good + 1)))
    if fails:
        assert "something else is wrong" in sim.failure()
        assert "authors" not in sim.state("p").get("entries", {}) and not held(sim)
    else:
        assert sim.run().set_aside == len(held(sim)) == bad


def test_known_ones_that_come_again_fail_nothing(sim, authors):
    bad = [{"n": n} for n in range(20)]
    authors({"id": 1}, *bad)
    sim.run()
    authors(*bad)
    assert sim.run().set_aside == 20


def test_on_bad_record_fail_keeps_state_where_it_was(sim, library, authors):
    library.configure("authors", onBadRecord="FAIL")
    sim.sql(POSITIVE)
    authors({"id": 1, "v": 1}, {"id": 2, "v": -1})
    assert "id=2" in sim.failure() and "id=2" in sim.failure()


def test_the_source_is_asked_for_what_it_could_not_read_after_growing_pauses(sim, library, authors):
    unreadable = Rejected("authors", {"id": 1}, "it answers 500", None, refetch=True)
    authors(unreadable)
    sim.run()
    asked = []
    for minute in range(60):
        sim.world.clock.time += 60
        library.before_call = answering(library, unreadable, asked, minute)
        sim.run()
    assert asked == [0, 5, 20, 55]
    library.before_call = lambda: None
    sim.run(retry=True)
    assert not held(sim)


def answering(library, rejected, asked, minute):
    def answer():
        if library.tasks[-1].refetch and minute not in asked:
            asked.append(minute)
            library.add("authors", rejected)

    return answer


def whole_batch(settings, context):
    seen = set()

    def apply(records):
        fresh = [
            None if record["id"] in seen else seen.add(record["id"]) or record for record in records
        ]
        return [record and record | {"half": 10 // record["v"]} for record in fresh]

    return apply


WHOLE_BATCH = FilterType(FilterSettings, whole_batch)


def test_a_plugin_filter_that_raises_for_a_batch_sets_aside_the_right_record(
    sim, library, authors, monkeypatch
):
    monkeypatch.setattr("support.library.WHOLE_BATCH", WHOLE_BATCH, raising=False)
    install(monkeypatch, "filters", batch="support.library:WHOLE_BATCH")
    library.configure("authors", filters=[{"type": "batch"}])
    authors({"id": 1, "v": 1}, {"id": 2, "v": 0}, {"id": 3, "v": 2})
    assert "id=2" in sim.run().warnings[0]
    assert values(sim) == {1: 1, 3: 2} and "ZeroDivisionError" in held(sim)[0].reason


def in_place(settings, context):
    def apply(records):
        for record in records:
            record["v"] *= 100
        return records

    return apply


def test_a_plugin_filter_that_edits_in_place_and_raises_changes_no_record_twice(
    sim, library, authors, monkeypatch
):
    plugin = FilterType(FilterSettings, in_place)
    monkeypatch.setattr("support.library.IN_PLACE", plugin, raising=False)
    install(monkeypatch, "filters", cents="support.library:IN_PLACE")
    library.configure("authors", filters=[{"type": "cents"}])
    authors({"id": 1, "v": 5}, {"id": 2, "v": None})
    sim.run()
    assert values(sim) == {1: 500}


def test_what_an_exception_quotes_of_an_unmasked_value_is_kept_nowhere(sim, library, authors):
    (sim.folder / "steps.py").write_text("def step(r):\n    return {}[r['ssn'].replace('-', '')]")
    library.configure("authors", filters=[{"type": "python", "function": "steps.py:step"}, MASK])
    authors({"id": 1, "ssn": "078-05-1120"})
    said = str(sim.run().warnings) + sim.state_path("p").read_text()
    assert "KeyError" in said and "078051120" not in said


def test_after_keep_a_retry_passes_all_of_the_new_filters(sim, library, authors):
    sim.sql(POSITIVE)
    library.configure("authors", filters=[{"type": "set", "fields": {"w": "1"}}])
    authors({"id": 1, "v": -1, "ssn": "078-05-1120"})
    sim.run()
    library.configure("authors", filters=[MASK])
    sim.load().state.keep("p")
    loosen(sim)
    sim.run(retry=True)
    assert [len(row["ssn"]) for row in sim.rows("authors")] == [64]


def test_keep_carries_them_over_to_a_renamed_table(sim, shop):
    shop.add(1, v=1), shop.add(2, v=0)
    for table in ("old", "new"):
        pipeline = orders(output="db", table=table) | {"filters": [HALVE]}
        sim.configure(shop_endpoint(shop), p=pipeline)
        if table == "new":
            sim.load().state.keep("p")
        sim.run()
    assert [it.table for it in held(sim)] == ["new"]
    shop.edit(2, v=2)
    sim.run()
    assert not held(sim)


def test_one_that_a_sweep_no_longer_finds_is_cleared_aloud(sim, library, authors):
    library.configure("authors", filters=[HALVE])
    authors({"id": 1, "v": 1}, {"id": 2, "v": 0}, {"id": 3, "v": 0})
    sim.run()
    library.delete("authors", id=2)
    assert "no longer has the record with id=2" in sim.run(sweep=True).warnings[0]
    assert [it.key for it in held(sim)] == [{"id": 3}]


def test_a_later_version_that_is_dropped_clears_one_for_files_too(sim, library, authors):
    library.configure("authors", "lake", filters=[{"type": "condition", "expression": "record.ok"}])
    for version in ({"id": 1}, {"id": 1, "ok": False}):
        authors(version)
        sim.run()
    assert not held(sim)


def test_a_sinks_late_refusal_does_not_replace_a_later_version(sim, library, authors):
    sim.sql(POSITIVE)
    library.configure("authors", filters=[HALVE])
    authors({"id": 1, "v": -1}, {"id": 1, "v": 0})
    sim.run()
    assert [it.record["v"] for it in held(sim)] == [0]


def test_all_bad_fails_every_run_however_slowly_they_come(sim, library, authors):
    library.page = 3
    library.before_call = lambda: setattr(sim.world.clock, "time", sim.world.clock.time + 3)
    authors(*({"n": n} for n in range(12)))
    assert "All 12" in sim.failure() and "All 12" in sim.failure()
