"""What every state store promises."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest
from msgspec.structs import replace

from headwater.errors import AlreadyRunning, DamagedState, StateError
from headwater.state.document import StateDocument, TableState
from headwater.state.history import Run
from headwater.support import moments
from headwater.workspace import open_store

from support.pipelines import assert_copy, orders, shop_endpoint
from support.workers import sql, until

DOCUMENT = StateDocument(
    pipeline_id="orders",
    updated_at="2026-01-26T10:30:05Z",
    last_timestamp="2026-01-26T10:30:00Z",
    last_id="12345",
    tables={"orders": TableState(identity={"output": "0123"}, written=True, receipt="part-1")},
    entries={"a": {"cursor": "one"}, "b": {"ids": [1, 2]}},
)
HOLDER = """
import headwater, sys
from datetime import UTC, datetime
with headwater.load().store.lock("orders") as lease:
    lease.record(headwater.Run(id="1", pipeline="orders", started_at=datetime.now(UTC)))
    print("held", flush=True)
    sys.stdin.read()
"""


class Home:
    """A project that keeps its state in one kind of store."""

    def __init__(self, project, url, stack):
        self.project, self._url, self._stack = project, url, stack
        self.configure({})

    def configure(self, endpoints, lease="10m", **pipelines):
        runtime = {"history": 3, "lease": lease} | ({"state": "ops"} if self._url else {})
        own = {"ops": {"type": "postgres", "url": self._url}} if self._url else {}
        self.project.configure(own | endpoints, runtime, **pipelines)

    def open(self):
        return self._stack.enter_context(closing(open_store(self.project.load().config)))

    def tamper(self, name, text):
        if self._url:
            sql(
                self._url,
                "UPDATE _headwater_pipelines SET document = %s WHERE name = %s",
                text,
                name,
            )
        else:
            self.project.state_path(name).write_text(text)

    def quarantine(self):
        if self._url:
            return [text for (text,) in sql(self._url, "SELECT document FROM _headwater_damaged")]
        return [path.read_text() for path in self.project.folder.rglob("*.damaged-*")]


@pytest.fixture(params=["files", "postgres"])
def home(request, sim):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    with ExitStack() as stack:
        yield Home(sim, url, stack)


@pytest.fixture
def store(home):
    return home.open()


def save(store, document=DOCUMENT, name="orders"):
    with store.lock(name) as lease:
        lease.save(document)


def run(number, **fields):
    return Run(id=f"{number:03}", pipeline="orders", started_at=moments.at(number), **fields)


def test_a_new_store_is_empty(store):
    assert (store.read("orders"), store.pipelines(), store.runs("orders", 5)) == (None, [], [])
    assert not store.cancel("orders")
    with store.lock("orders") as lease:
        assert lease.load() is None
    assert store.pipelines() == []


def test_what_is_saved_is_read_by_others_for_that_pipeline_alone(home, store):
    save(store)
    save(store, StateDocument(entries={"a": {"cursor": "other"}}), "other")
    assert home.open().read("orders") == DOCUMENT
    assert home.open().pipelines() == ["orders", "other"]


@pytest.mark.parametrize("loaded", [True, False])
def test_each_save_replaces_all_that_was_there(store, loaded):
    save(store)
    with store.lock("orders") as lease:
        assert not loaded or lease.load() == DOCUMENT
        for entries in [{"b": {"ids": [1]}, "c": {}}, {}, {"b": {"ids": [1]}}]:
            lease.save(StateDocument(entries=entries))
            assert store.read("orders") == StateDocument(entries=entries)


def test_a_value_that_python_finds_equal_is_still_a_change(store):
    with store.lock("orders") as lease:
        for value in [1, True, 1.0]:
            lease.save(StateDocument(entries={"a": {"value": value}}))
            assert type(store.read("orders").entries["a"]["value"]) is type(value)


def test_any_json_comes_back_as_it_was(store):
    text = "a\0b '\"\\ %s %(name)s {,} \\u0000 é😀\n"
    entry = {"z": text, text: [10**40, -(2**63) - 1, 0.1, 1e300, None], "a": "x" * 3_000_000}
    document = replace(DOCUMENT, writing=text, entries={text: entry, "": {}, "NULL": {}})
    save(store, document)
    assert store.read("orders") == document
    assert list(store.read("orders").entries[text]) == list(entry)


def test_one_holder_at_a_time_and_each_pipeline_has_its_own_lock(home, store):
    with store.lock("orders"), store.lock("other"):
        for rival in (store, home.open()):
            with pytest.raises(AlreadyRunning), rival.lock("orders"):
                pass
    with suppress(KeyError), store.lock("orders"):
        raise KeyError
    save(home.open())


def test_of_many_that_start_at_once_on_a_new_store_one_gets_the_lock(home):
    stores, together = [home.open() for _ in range(6)], threading.Barrier(6, timeout=30)

    def attempt(store):
        together.wait()
        with ExitStack() as stack:
            try:
                return bool(stack.enter_context(store.lock("orders")))
            except AlreadyRunning:
                return False
            finally:
                together.wait()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(attempt, stores)) == 1


def test_a_killed_holder_shows_as_crashed_and_its_lock_passes_on(home, store):
    home.configure({}, lease="5s")  # for the holder alone
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=home.project.folder, **pipes) as held:
        assert held.stdout.readline() == b"held\n"
        assert store.runs("orders", 1)[0].status == "running"
        held.kill()
    until(lambda: store.runs("orders", 1)[0].status == "crashed")
    assert not store.cancel("orders")
    with store.lock("orders") as lease:
        lease.record(run(2))
        assert [each.status for each in store.runs("orders", 5)] == ["running", "crashed"]


def test_history_is_newest_first_and_bounded(store):
    for number in range(5):
        with store.lock("orders") as lease:
            lease.record(run(number))
            lease.record(run(number, status="failed", error="a\0b", warnings=["slow"]))
    expected = [run(n, status="failed", error="a\0b", warnings=["slow"]) for n in (4, 3, 2)]
    assert store.runs("orders", 10) == expected
    assert store.runs("orders", 1) == expected[:1]
    assert store.runs("other", 10) == []


def test_a_cancel_reaches_the_run_under_way_and_no_later_one(home, store):
    with store.lock("orders") as lease:
        assert not store.cancel("orders")  # an edit of state is no run
        lease.record(run(1))
        assert not lease.pulse()
        assert home.open().cancel("orders")
        assert lease.pulse()
        lease.record(run(1, status="stopped"))
    with store.lock("orders") as lease:
        assert not lease.pulse()


def test_erasing_removes_state_and_history_of_one_pipeline(store):
    save(store, name="other")
    with store.lock("orders") as lease:
        lease.save(DOCUMENT)
        lease.record(run(1, status="succeeded"))
        lease.erase()
    assert (store.read("orders"), store.runs("orders", 5)) == (None, [])
    assert (store.pipelines(), store.read("other")) == (["other"], DOCUMENT)


@pytest.mark.parametrize("text", ['{"lastTimestamp": "soon"}', "[1]"])
def test_damaged_state_is_kept_aside(home, store, text):
    save(store)
    home.tamper("orders", text)
    with store.lock("orders") as lease:
        with pytest.raises(DamagedState, match="orders"):
            lease.load()
        assert "damaged" in lease.quarantine()
        assert lease.load() is None
        lease.save(StateDocument())
    assert store.read("orders") == StateDocument()
    assert home.quarantine() == [text]


def test_newer_state_fails_the_run_and_is_left_alone(home, store, shop):
    home.configure(shop_endpoint(shop), orders=orders())
    save(store)
    home.tamper("orders", '{"version": 7, "entries": []}')
    assert "Upgrade headwater" in home.project.failure()
    with pytest.raises(StateError, match="version 7"):
        store.read("orders")
    assert not shop.requests and not home.quarantine()


def test_runs_go_on_from_each_other(home, cloud, world):
    issues = cloud.site.fill("ENG", 120)
    output = {"endpoint": "db", "table": "issues"}
    pipeline = {"input": {"endpoint": "jira", "mode": "raw"}, "output": output}
    home.configure({"jira": cloud.endpoint()}, issues=pipeline)
    home.project.run()
    world.clock.time += 60
    cloud.site.edit(issues[0], summary="Edited")
    cloud.site.delete(issues.pop())
    home.project.run()
    assert_copy(home.project, issues)
    runs = home.open().runs("issues", 5)
    assert [(each.written, each.marked) for each in runs] == [(1, 1), (120, 0)]
