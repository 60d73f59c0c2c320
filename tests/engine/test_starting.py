"""What a run does with state that is missing, damaged, foreign or outdated."""

import errno
import json
import shutil
import stat
import threading
from contextlib import closing
from importlib import import_module

import pytest

import headwater
from headwater.demo.server import Response, SampleServer

from support.pipelines import AFTER_ID, SINCE, orders, shop_endpoint


@pytest.fixture
def synced(sim, shop):
    shop.fill(3)
    sim.configure(shop_endpoint(shop), orders=orders(output="db"))
    sim.run()
    return sim


def test_the_state_file_is_private_and_says_whose_it_is(synced):
    assert stat.S_IMODE(synced.state_path("orders").stat().st_mode) == 0o600
    state = synced.state("orders")
    assert (state["version"], state["pipelineId"]) == (3, "orders") and state["updatedAt"]


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "lastTime',
        b"[1, 2]",
        b"\xff\xfe\0",
        b'{"lastTimestamp": "yesterday"}',
        b'{"entries": []}',
        b'{"entries": {"http:digests": {"chunks": [[1, "?"]]}}}',
    ],
)
@pytest.mark.parametrize("has_copy", [False, True])
def test_damaged_state_is_kept_aside_and_nothing_is_repeated(synced, damage, has_copy):
    path = synced.state_path("orders")
    for _ in range(2):
        path.write_bytes(damage)
        if not has_copy:
            synced.sql("DELETE FROM _headwater_blobs")
        run = synced.run()
        assert "damaged" in run.warnings[0] and len(synced.rows("orders")) == 3
        assert ("loads from the start" in run.warnings[0]) == (run.read == 3)
        assert has_copy or run.read == 3
    assert [kept.read_bytes() for kept in path.parent.glob("*.damaged-*")] == [damage] * 2
    assert synced.run().written == 0


def test_state_written_by_hand_is_taken_up(sim, shop):
    shop.fill(5)
    sim.configure(shop_endpoint(shop), orders=orders(AFTER_ID))
    sim.state_path("orders").parent.mkdir(parents=True)
    sim.state_path("orders").write_text('{\r\n"lastID": 3}', encoding="utf-8-sig")
    sim.run()
    assert sim.ids("orders") == [4, 5]


def test_state_from_a_newer_version_fails_the_run_and_stays(synced):
    newer = '{"version": 4, "entries": "of another shape"}'
    synced.state_path("orders").write_text(newer)
    assert "Upgrade headwater" in synced.failure()
    assert synced.state_path("orders").read_text() == newer


@pytest.mark.parametrize("blocked", ["storagePath", "dataDir"])
def test_without_a_place_for_state_the_output_is_still_published(sim, shop, blocked):
    shop.fill(3)
    (sim.folder / "blocked").write_text("a file")
    remember = SINCE | ({"storagePath": "blocked/x"} if blocked == "storagePath" else {})
    runtime = {"dataDir": "blocked/x"} if blocked == "dataDir" else None
    sim.configure(shop_endpoint(shop), runtime, orders=orders(remember))
    assert "blocked" in sim.run().warnings[0]
    assert sim.ids("orders") == [1, 2, 3]
    assert blocked == "dataDir" or sim.load().runs("orders")[0].warnings


def test_storage_path_moves_the_state_file(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders(SINCE | {"storagePath": "kept"}))
    sim.run()
    assert json.loads((sim.folder / "kept" / "orders.json").read_text())["lastTimestamp"]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"input": {"query": {"project_key": "B"}}}, "the input's query setting changed"),
        ({"input": {"key": ["id", "currency"]}}, "the input's key setting changed"),
        ({"output": {"table": "other"}}, "the output changed"),
        (
            {"output": {"flatten": True, "times": "detect"}},
            "the output's flatten and times settings changed",
        ),
        ({"filters": [{"type": "remove", "fields": ["gift"]}]}, "the filters changed"),
        ({"input": {"query": {"api_key": "rotated"}}}, None),
        ({"input": {"pagination": {"type": "link", "limitParam": "limit", "limit": 2}}}, None),
        ({"schedule": "0 * * * *"}, None),
    ],
)
def test_only_what_decides_where_records_land_reloads(synced, shop, change, why):
    pipeline = orders(output="db")
    for part, settings in change.items():
        pipeline[part] = pipeline[part] | settings if part in pipeline else settings
    endpoint = shop_endpoint(shop, auth={"type": "bearer", "token": "new-token"})
    synced.configure(endpoint, orders=pipeline)
    run = synced.run()
    assert run.warnings == (
        [f"Loading from the start, because {why} since the last run."] if why else []
    )
    assert run.read == (3 if why else 0)
    assert synced.run().written == 0


def test_a_typo_that_fails_the_run_costs_no_reload(synced, shop):
    synced.configure(shop_endpoint(shop), orders=orders(output="db", path="/ordres"))
    assert "404" in synced.failure()
    synced.configure(shop_endpoint(shop), orders=orders(output="db"))
    assert synced.run().written == 0


@pytest.mark.parametrize("output", ["db", "lake"])
def test_an_output_that_is_gone_is_loaded_again(sim, shop, output):
    shop.fill(3)
    sim.configure(shop_endpoint(shop), orders=orders(output=output))
    sim.run()
    sim.sql("DROP TABLE orders") if output == "db" else shutil.rmtree(sim.folder / "lake")
    run = sim.run()
    assert run.written == 3 and "the output table is gone" in run.warnings[0]


def test_files_that_will_get_repeats_are_announced(sim, shop):
    shop.fill(3)
    sim.configure(shop_endpoint(shop), orders=orders())
    sim.run()
    sim.load().state.reset("orders")
    assert "repeated" in sim.run().warnings[0]


@pytest.mark.parametrize(("answer", "sent"), [("keep", 0), ("reset", 3)])
def test_an_http_output_is_reloaded_only_on_the_users_word(sim, shop, world, answer, sent):
    shop.fill(3)
    hook = world.transport.add(SampleServer(world.clock.now))
    endpoints = shop_endpoint(shop) | {"hook": {"type": "http", "url": hook.url}}
    sim.configure(endpoints, orders=orders() | {"output": {"endpoint": "hook"}})
    sim.run()
    sim.configure(endpoints, orders=orders(query={"v": 2}) | {"output": {"endpoint": "hook"}})
    assert "`headwater state keep orders`" in sim.failure()
    getattr(sim.load().state, answer)("orders")
    assert sim.run().written == sent


def test_keep_answers_one_change_and_not_the_next(sim, shop, world):
    shop.fill(3)
    hook = world.transport.add(SampleServer(world.clock.now))
    endpoints = shop_endpoint(shop) | {"hook": {"type": "http", "url": hook.url}}
    sim.configure(endpoints, orders=orders() | {"output": {"endpoint": "hook"}})
    sim.run()
    sim.load().state.keep("orders")
    sim.configure(endpoints, orders=orders(query={"v": 2}) | {"output": {"endpoint": "hook"}})
    assert "Nothing was sent" in sim.failure()


@pytest.mark.parametrize(("dropped", "written"), [("before", 0), ("after", 3)])
def test_keep_accepts_a_table_that_is_gone_but_not_one_that_goes_later(synced, dropped, written):
    steps = [lambda: synced.sql("DROP TABLE orders"), lambda: synced.load().state.keep("orders")]
    for step in steps if dropped == "before" else reversed(steps):
        step()
    assert synced.run().written == written


def test_a_failing_filter_is_named_with_the_key_and_state_stays_put(synced, shop):
    pipeline = orders(output="db") | {
        "filters": [{"type": "condition", "expression": "record.total > 0"}],
        "onBadRecord": "fail",
    }
    synced.configure(shop_endpoint(shop), orders=pipeline)
    synced.run()
    before = synced.state("orders")
    shop.add(4, total=1)
    shop.add(5)
    assert "the record with id=5 for orders: filters[0] (condition)" in synced.failure()
    assert synced.state("orders") == before


def test_a_row_whose_new_version_is_dropped_is_marked_until_it_matches_again(sim, shop):
    pipeline = orders(output="db") | {"filters": [{"type": "condition", "expression": "record.ok"}]}
    sim.configure(shop_endpoint(shop), orders=pipeline)
    seen = []
    for ok in (False, True, False, True):
        shop.add(1, ok=ok)
        shop.add(2, ok=True)
        assert not sim.run().warnings
        seen.append([row["_deleted_reason"] for row in sim.rows("orders") if row["id"] == 1])
    assert seen == [[], [None], ["left_filter"], [None]]


def test_one_run_at_a_time_across_threads(synced, shop):
    outcomes = []

    def rival():
        with pytest.raises(headwater.AlreadyRunning) as caught:
            synced.run()
        outcomes.append(caught.value.exit_status)

    def meanwhile(_):
        thread = threading.Thread(target=rival)
        thread.start()
        thread.join()

    shop.before = meanwhile
    synced.run()
    assert outcomes == [3]


def test_history_has_each_runs_figures_and_is_bounded(sim, shop):
    shop.fill(150)
    shop.latency = 0.25
    sim.configure(shop_endpoint(shop), {"history": 3}, orders=orders({}))
    sim.run()
    shop.before = lambda _: Response({}, 403)
    sim.failure()
    failed, good = sim.load().runs("orders")
    assert (good.status, good.written, good.requests, good.duration) == ("succeeded", 150, 2, 0.5)
    assert failed.status == "failed" and "403" in failed.error
    for _ in range(3):
        sim.failure()
    assert [run.status for run in sim.load().runs("orders")] == ["failed"] * 3


def test_prune_removes_only_the_state_of_this_configs_former_pipelines(sim, shop):
    sim.configure(shop_endpoint(shop), old=orders(table="a"), kept=orders(table="b"))
    sim.run("old")
    sim.run("kept")
    foreign = sim.state("old") | {"pipelineId": "foreign", "config": "other.yaml"}
    sim.state_path("foreign").write_text(json.dumps(foreign))
    sim.configure(shop_endpoint(shop), kept=orders(table="b"))
    assert sim.load().state.prune() == ["old"]
    assert sim.load().store.pipelines() == ["foreign", "kept"]


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
@pytest.mark.parametrize("id", [7, "007"])
def test_a_run_that_finds_nothing_leaves_an_empty_table_that_later_takes_its_types(
    sim, shop, engine, id
):
    endpoints = shop_endpoint(shop) | {"db": {"type": engine, "path": "out.db"}}
    sim.configure(endpoints, orders=orders(output="db"))
    seen = []
    for _ in range(3):
        assert not sim.run().warnings
        with closing(
            import_module(engine.replace("sqlite", "sqlite3")).connect(sim.folder / "out.db")
        ) as db:
            seen.append(db.execute("SELECT id FROM orders WHERE _deleted_at IS NULL").fetchall())
        shop.add(id)
    assert seen == [[], [(id,)], [(id,)]]


def test_a_rerun_at_another_pace_sends_an_http_output_the_same_requests(sim, shop, world):
    shop.fill(500)
    hook = world.transport.add(SampleServer(world.clock.now))
    endpoints = shop_endpoint(shop) | {"hook": {"type": "http", "url": hook.url}}
    sim.configure(endpoints, orders=orders() | {"output": {"endpoint": "hook", "batchSize": 30}})
    shop.latency = 0.4
    hook.before = lambda _: Response({}, 403) if len(hook.requests) == 8 else None
    sim.failure()
    shop.latency = 0
    sim.run()
    by_key = {request.headers["Idempotency-Key"]: request.json for request in hook.requests}
    assert [record["id"] for body in by_key.values() for record in body] == list(range(1, 501))


def test_files_that_are_gone_are_loaded_once_while_state_cannot_be_saved(sim, shop, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    shop.fill(3)
    sim.configure(shop_endpoint(shop), orders=orders(output="lake"))
    sim.run()
    shutil.rmtree(sim.folder / "lake")
    with monkeypatch.context() as patch:
        patch.setattr("headwater.state.files.replacing", full)
        assert sim.run().written == 3
    assert sim.run().written == 0 and sim.ids("orders") == [1, 2, 3]
