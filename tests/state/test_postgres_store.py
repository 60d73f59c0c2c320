"""What the PostgreSQL store adds to the promises of every store."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest

from headwater.demo.shop import SampleShop
from headwater.engine.run_recorder import RunFailed
from headwater.errors import AlreadyRunning, StateError, StateUnavailable
from headwater.net.postgres import PostgresEndpoint
from headwater.state.document import StateDocument
from headwater.state.postgres import schema
from headwater.state.postgres.client import CONNECTIONS, Client
from headwater.state.postgres.store import PostgresStore

from support.pipelines import orders, shop_endpoint
from support.postgres import PASSWORD
from support.workers import sql, until

TABLES = "SELECT schemaname, tablename FROM pg_tables WHERE schemaname !~ '^(pg_|information)'"
PASS_ON = "UPDATE _headwater_pipelines SET holder = 'another'"


def endpoint(url, **settings):
    return PostgresEndpoint.model_validate({"type": "postgres", "url": url} | settings)


@pytest.fixture
def opened(postgres_url):
    with ExitStack() as stack:

        def open_one(url=postgres_url, lease=20, **settings):
            return stack.enter_context(closing(PostgresStore(endpoint(url, **settings), lease, 9)))

        yield open_one


def configure(project, url, shop, **pipeline):
    endpoints = shop_endpoint(shop) | {"ops": {"type": "postgres", "url": url}}
    project.configure(endpoints, {"state": "ops"}, orders=orders(**pipeline))


def test_a_checkpoint_writes_only_the_entries_that_changed(opened, postgres_url):
    versions = "SELECT key, xmin::text FROM _headwater_entries"
    entries = {f"project {n}": {"cursor": n} for n in range(50)}
    with opened().lock("issues") as lease:
        lease.save(StateDocument(entries=entries))
    before = set(sql(postgres_url, versions))
    with opened().lock("issues") as lease:
        lease.load()
        for key in ["project 7", "project 8"]:
            entries = entries | {key: {"cursor": "moved"}}
            lease.save(StateDocument(entries=entries))
            after = set(sql(postgres_url, versions))
            assert [written for written, _ in after - before] == [key]
            before = after


def test_a_holder_that_calls_nothing_keeps_its_lock(opened):
    with opened(lease=3).lock("orders") as lease:
        time.sleep(4.5)
        with pytest.raises(AlreadyRunning), opened().lock("orders"):
            pass
        lease.confirm()


def test_a_holder_that_was_cut_off_can_change_nothing_afterwards(opened, line):
    newer, ours = opened(), StateDocument(entries={"a": {"by": "newer"}})
    with ExitStack() as stack:

        def take():
            with suppress(AlreadyRunning):
                return stack.enter_context(newer.lock("orders"))

        with opened(line.url, lease=2).lock("orders") as old:
            old.save(StateDocument(entries={"a": {"by": "old"}}))
            line.cut()
            new = until(take)
            new.save(ours)
            line.mend()
            late = StateDocument(writing="late", entries={"b": {}})
            calls = [old.load, old.confirm, old.pulse, old.erase, old.quarantine]
            for call in [lambda: old.save(late), *calls]:
                with pytest.raises(StateError, match="passed to another run") as caught:
                    call()
                assert not isinstance(caught.value, StateUnavailable)
        new.confirm()  # the old holder's leaving did not free the lock
        assert new.fence > old.fence
        assert newer.read("orders") == ours


def test_a_run_that_lost_its_lock_writes_nothing_to_files(sim, shop, postgres_url):
    shop.fill(5)
    configure(sim, postgres_url, shop)
    shop.before = lambda request: sql(postgres_url, PASS_ON) or None
    assert "passed to another run" in sim.failure()
    assert not [path for path in (sim.folder / "lake").rglob("*") if path.is_file()]


def test_the_fence_grows_across_a_new_database_and_a_clock_that_went_back(opened, postgres_url):
    def fence():
        with opened().lock("orders") as lease:
            return lease.fence

    first = [fence(), fence()]
    sql(postgres_url, "DROP SCHEMA public CASCADE")
    anew = fence()
    [(ahead,)] = sql(
        postgres_url, "UPDATE _headwater_pipelines SET fence = 2 * fence RETURNING fence"
    )
    assert first[0] < first[1] < anew < ahead < fence()


def test_a_dropped_connection_is_replaced_without_losing_the_lock(opened, line):
    store = opened(line.url)
    with store.lock("orders") as lease:
        line.cut()
        line.mend()
        lease.save(StateDocument(last_id="7"))
    assert store.read("orders").last_id == "7"


def test_an_unreachable_database_fails_the_run_before_any_request(project, line):
    with SampleShop() as shop:
        configure(project, line.url, shop)
        line.cut()
        printed = project.cli("run", status=1)
    assert "Cannot connect to PostgreSQL at 127.0.0.1" in printed and PASSWORD not in printed
    assert not shop.requests


def test_a_database_that_goes_away_fails_the_run_under_way(sim, shop, line):
    shop.fill(5)
    configure(sim, line.url, shop)
    shop.before = lambda request: line.cut()
    with pytest.raises(RunFailed, match="Cannot connect") as caught:
        sim.run()
    assert PASSWORD not in str(caught.value)
    assert sim.lines("orders") == []


def test_looking_creates_nothing_and_a_lock_creates_tables_in_the_schema(opened, postgres_url):
    name = 'Odd "100%s" name'
    store = opened(schema=name)
    assert (store.read("orders"), store.runs("orders", 1)) == (None, [])
    assert sql(postgres_url, TABLES) == []
    with store.lock("orders") as lease:
        lease.save(StateDocument())
    assert {(home, table[:11]) for home, table in sql(postgres_url, TABLES)} == {
        (name, "_headwater_")
    }
    assert opened().read("orders") is None


def test_newer_tables_are_refused_and_left_alone(opened, postgres_url):
    running = opened()
    with running.lock("orders"):
        pass
    sql(postgres_url, "UPDATE _headwater_versions SET version = 99")
    before = sql(postgres_url, "SELECT * FROM _headwater_pipelines")
    with pytest.raises(StateError, match=r"version 99.*Upgrade headwater"), running.lock("orders"):
        pass
    with pytest.raises(StateError, match="version 99"):
        opened().read("orders")
    assert sql(postgres_url, "SELECT * FROM _headwater_pipelines") == before


def test_older_tables_go_through_each_later_script_once(postgres_url):
    scripts = ["CREATE TABLE steps (n int)", "INSERT INTO steps VALUES (2)"]
    together = threading.Barrier(4, timeout=30)

    def start(count):
        with closing(Client(endpoint(postgres_url))) as client:
            together.wait()
            schema.ensure(client, schema.Tables("sample", scripts[:count]))

    with ThreadPoolExecutor(4) as pool:
        for count in (1, 2):
            list(pool.map(start, [count] * 4))
    assert sql(postgres_url, "SELECT n FROM steps") == [(2,)]


def test_many_runs_share_a_few_connections(opened, postgres_url):
    store = opened()

    def work(number):
        with store.lock(f"p{number}") as lease:
            lease.save(StateDocument())
            return store.runs(f"p{number}", 1)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, range(100)))
    ours = "datname = current_database() AND application_name = 'headwater'"
    assert (
        1 <= len(sql(postgres_url, f"SELECT 1 FROM pg_stat_activity WHERE {ours}")) <= CONNECTIONS
    )
    assert len(store.pipelines()) == 100
