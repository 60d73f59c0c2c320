"""Schedules over a clock that the test moves, with real runs."""

import os
import threading
import time
from contextlib import closing

import pytest

from headwater.errors import StateError
from headwater.scheduling import local
from headwater.scheduling.dispatch import Reason, RunRequest
from headwater.scheduling.service import Service
from headwater.support.moments import parse

from support.pipelines import orders, shop_endpoint
from support.workers import sql, until

NOON = parse("2026-06-01T12:00:30Z").timestamp()
HOUR = 3600


@pytest.fixture(autouse=True)
def configure(sim, shop, world, monkeypatch):
    monkeypatch.setattr(local, "LOCK_RETRY", 0.04)
    world.clock.time = NOON
    shop.fill(3)

    def configure(runtime=None, endpoints=None, **settings):
        pipelines = {
            name: orders(table=name, query={"for": name}) | {"schedule": "0 * * * *"} | more
            for name, more in settings.items()
        }
        sim.configure(shop_endpoint(shop) | (endpoints or {}), runtime, **pipelines)

    configure(a={})
    return configure


@pytest.fixture
def service(sim):
    with closing(Service(sim.path, sim.world)) as service:
        yield service


@pytest.fixture
def hold(world, monkeypatch):
    """Requests for the pipeline `slow` wait until this is set."""
    release, send = threading.Event(), world.transport.send

    def held(request, **options):
        assert "slow" not in request.url or release.wait(30)
        return send(request, **options)

    monkeypatch.setattr(world.transport, "send", held)
    yield release
    release.set()


def statuses(service, name="a"):
    return [run.status for run in service.workspace.runs(name)]


def waiting(service):
    return {it.pipeline for it in service.waiting()}


def after(service, seconds, name="a"):
    """Lets time pass, and gives the number of good runs once none is due or under way."""
    service.clock.time += seconds
    service.step()
    until(lambda: name not in waiting(service))
    until(lambda: "running" not in statuses(service, name))
    return statuses(service, name).count("succeeded")


def test_each_tick_runs_once_and_missed_ones_become_one_run(service):
    assert [after(service, gap) for gap in (0, HOUR - 31, 1, 1, 50 * HOUR, 1)] == [0, 0, 1, 1, 2, 2]
    assert {run.trigger for run in service.workspace.runs("a")} == {"schedule"}


def test_a_clock_that_is_set_back_repeats_no_tick(service):
    assert [after(service, gap) for gap in (HOUR, -60, 60, HOUR)] == [1, 1, 1, 2]


@pytest.mark.parametrize(("downtime", "runs"), [(60, 1), (HOUR, 2), (900 * HOUR, 2)])
def test_a_restart_catches_up_once_if_a_tick_was_missed(sim, world, downtime, runs):
    with closing(Service(sim.path, world)) as service:
        assert after(service, HOUR) == 1
    world.clock.time += downtime
    with closing(Service(sim.path, world)) as service:
        assert [after(service, 0), after(service, 1)] == [runs, runs]


@pytest.mark.parametrize("before", [{"enabled": False}, {"schedule": None}])
@pytest.mark.parametrize("serving", [True, False])
def test_a_restart_runs_no_tick_of_a_pause_or_from_before_the_schedule(
    sim, world, configure, before, serving
):
    with closing(Service(sim.path, world)) as service:
        assert after(service, HOUR) == 1
        configure(a=before)
        assert after(service, 0) == after(service, 3 * HOUR) == 1
        if serving:
            configure(a={})
            assert after(service, 60) == 1
    configure(a={})
    with closing(Service(sim.path, world)) as service:
        assert [after(service, 60), after(service, HOUR)] == [1, 2]


def test_a_restart_catches_up_a_pipeline_that_has_never_run(sim, world):
    with closing(Service(sim.path, world)) as service:
        assert after(service, 0) == 0
    world.clock.time += HOUR
    with closing(Service(sim.path, world)) as service:
        assert after(service, 0) == 1


@pytest.mark.parametrize(("saved_ago", "runs"), [(2 * HOUR, 2), (10, 1), (-HOUR, 1)])
def test_with_no_memo_a_schedule_counts_from_when_the_file_was_saved(sim, world, saved_ago, runs):
    sim.run("a", trigger="cli")
    world.clock.time += 3 * HOUR
    os.utime(sim.path, (world.clock.time - saved_ago,) * 2)
    with closing(Service(sim.path, world)) as service:
        assert after(service, 0) == runs


def test_a_backfill_neither_joins_nor_swallows_a_poll_and_all_else_merges(service, configure, hold):
    configure({"concurrency": 1}, slow={"schedule": None}, a={})
    service.refresh()
    service.submit("slow", RunRequest())
    until(lambda: statuses(service, "slow") == ["running"] and not service.waiting())
    span = RunRequest(since="2020-01-01")
    for request in (
        RunRequest("schedule"),
        span,
        span,
        RunRequest(retry=True),
        RunRequest("repair"),
    ):
        service.submit("a", request)
    service.submit("slow", RunRequest())
    assert [(it.request, it.reason) for it in service.waiting()] == [
        (RunRequest("repair", retry=True), Reason.SLOT),
        (span, Reason.SLOT),
        (RunRequest(), Reason.LOCK),
    ]
    hold.set()
    assert after(service, 0) == 2
    kinds = [(run.trigger, run.kind) for run in service.workspace.runs("a")]
    assert kinds == [("api", "backfill"), ("repair", "retry")]


def test_a_run_that_waits_for_the_store_says_when_it_tries_again(service, monkeypatch):
    def away(_):
        raise StateError("The database is away.")

    monkeypatch.setattr(service.workspace.store, "lock", away)
    service.submit("a", RunRequest())
    until(lambda: service.waiting()[0].reason is Reason.STORE)
    assert (service.waiting()[0].until - service.now()).total_seconds() == local.STORE_RETRY


def test_runs_that_were_asked_for_outlast_a_restart(sim, world, configure, hold):
    configure({"concurrency": 1}, slow={"schedule": None}, a={"schedule": None})
    service = Service(sim.path, world)
    service.submit("slow", RunRequest())
    service.submit("a", RunRequest(since="2020-01-01"))
    service.submit("a", RunRequest(sweep=True))
    until(lambda: statuses(service, "slow") == ["running"])
    threading.Timer(0.5, hold.set).start()
    service.close()
    assert (statuses(service, "slow"), statuses(service)) == (["stopped"], [])
    for _ in range(2):
        with closing(Service(sim.path, world)) as service:
            assert (after(service, 0, "slow"), after(service, 0)) == (1, 2)
    kinds = [(run.trigger, run.kind) for run in service.workspace.runs("a")]
    assert kinds == [("api", "sweep"), ("api", "backfill")]


def hook(service, name="a"):
    service.events.note(name, service.clock.monotonic())


def test_a_flood_of_events_makes_one_run_and_one_more_for_a_lagging_index(service):
    for _ in range(500):
        hook(service)
    assert [after(service, gap) for gap in (0.5, 0.5, 1, 9, 60)] == [0, 1, 1, 2, 2]
    assert {run.trigger for run in service.workspace.runs("a")} == {"webhook"}


def test_a_steady_stream_of_events_cannot_put_its_run_off(service):
    assert [hook(service) or after(service, 0.75) for _ in range(4)] == [0, 0, 0, 1]


def test_events_during_a_run_make_one_more(service, configure, hold):
    configure(slow={})
    for _ in range(4):
        hook(service, "slow")
        service.clock.time += 1
        service.step()
        until(lambda: statuses(service, "slow") == ["running"])
    hold.set()
    assert after(service, 0, "slow") == 2


def test_an_event_runs_no_paused_pipeline(service, configure):
    configure(a={"enabled": False})
    hook(service)
    assert after(service, 60) == 0


def test_an_event_just_before_a_restart_is_answered_after_it(sim, world):
    with closing(Service(sim.path, world)) as service:
        hook(service)
    with closing(Service(sim.path, world)) as service:
        assert after(service, 0) == 1


def test_a_slow_pipeline_holds_up_no_other_and_catches_up_once(service, configure, hold):
    configure(slow={}, a={})
    assert [after(service, HOUR) for _ in range(3)] == [1, 2, 3]
    assert statuses(service, "slow") == ["running"]
    hold.set()
    assert after(service, 0, "slow") == 2


def test_no_more_run_at_once_than_the_runtime_allows(service, configure, hold):
    configure({"concurrency": 2}, slow1={}, slow2={}, a={})
    service.clock.time += HOUR
    service.step()
    until(lambda: waiting(service) == {"a"})
    assert statuses(service) == []
    configure({"concurrency": 3}, slow1={}, slow2={}, a={})
    assert after(service, 0) == 1
    hold.set()


def test_a_tick_waits_for_a_run_from_the_command_line(service, sim, monkeypatch):
    tries, lock = [], service.workspace.store.lock
    monkeypatch.setattr(service.workspace.store, "lock", lambda n: tries.append(n) or lock(n))
    with sim.load().store.lock("a"):
        service.clock.time += HOUR
        service.step()
        until(lambda: service.clock.wait(threading.Event(), 1) or len(tries) > 1)
        assert [it.reason for it in service.waiting()] == [Reason.LOCK]
    until(lambda: service.clock.wait(threading.Event(), 1) or statuses(service) == ["succeeded"])


def test_edits_take_effect_and_a_broken_one_stops_nothing(service, configure, sim):
    configure(a={"enabled": False})
    assert after(service, 2 * HOUR) == 0
    assert service.scheduler.next_run(service.workspace.config.pipeline("a")) is None
    configure(a={"schedule": "0 17 * * *", "timezone": "Europe/Berlin"})
    assert [after(service, 0), after(service, HOUR)] == [0, 1]
    sim.path.write_text("pipelines: [")
    assert after(service, 24 * HOUR) == 2
    assert "not valid YAML" in service.problems[0]
    sim.path.unlink()
    assert after(service, 24 * HOUR) == 3


def test_an_edit_of_the_env_file_takes_effect(service, configure, sim):
    configure(a={"schedule": "${WHEN}"})
    assert after(service, HOUR) == 0
    (sim.folder / ".env").write_text('WHEN="0 * * * *"\n')
    assert after(service, HOUR) == 1


def test_a_file_that_is_half_written_is_not_taken_up(service, configure, monkeypatch):
    seen, wait = [], service.clock.wait

    def finish_writing(*args):
        seen.append(list(service.workspace.config.pipelines))
        configure(first={}, second={})
        return wait(*args)

    monkeypatch.setattr(service.clock, "wait", finish_writing)
    configure(first={})
    service.refresh()
    assert ["first"] not in seen
    assert list(service.workspace.config.pipelines) == ["first", "second"]


def test_pausing_drops_a_waiting_tick(service, configure, hold):
    configure({"concurrency": 1}, slow={}, a={})
    service.clock.time += HOUR
    service.step()
    until(lambda: waiting(service) == {"a"})
    configure({"concurrency": 1}, slow={}, a={"enabled": False})
    assert after(service, 0) == 0
    hold.set()


def test_a_request_made_while_a_run_takes_its_lock_gets_a_run_of_its_own(service, monkeypatch):
    lock, asked = service.workspace.store.lock, []

    def ask_meanwhile(name):
        asked[:] = asked or [service.submit(name, RunRequest(sweep=True))]
        return lock(name)

    monkeypatch.setattr(service.workspace.store, "lock", ask_meanwhile)
    assert after(service, HOUR) == 2
    assert [run.trigger for run in service.workspace.runs("a")] == ["api", "schedule"]


def test_a_switch_to_workers_and_back_loses_no_run(service, configure, hold, postgres_url):
    def switch(execution):
        runtime = {"state": "ops", "execution": execution, "concurrency": 1}
        configure(runtime, {"ops": {"type": "postgres", "url": postgres_url}}, slow={}, a={})
        service.step()

    switch("local")
    service.clock.time += HOUR
    service.step()
    until(lambda: waiting(service) == {"a"})
    switch("workers")
    assert waiting(service) == {"a"}
    hold.set()
    until(lambda: statuses(service, "slow") == statuses(service) == ["succeeded"])
    service.clock.time += HOUR
    service.step()
    assert len(sql(postgres_url, "SELECT id FROM procrastinate_jobs")) == 2
    switch("local")
    assert after(service, HOUR) == 2


def test_a_switch_of_the_store_stops_the_runs_locked_in_the_old(service, configure, hold, request):
    configure(slow={}, a={})
    assert after(service, HOUR) == 1
    old = service.workspace
    until(lambda: statuses(service, "slow") == ["running"])
    ops = {"type": "postgres", "url": request.getfixturevalue("postgres_url")}
    configure({"state": "ops"}, {"ops": ops}, slow={}, a={})
    service.step()
    time.sleep(1.5)  # for the run to hear of it
    hold.set()
    until(lambda: old.runs("slow")[0].status != "running")
    assert old.runs("slow")[0].status == "stopped"
    assert (statuses(service), after(service, HOUR), after(service, 0, "slow")) == ([], 1, 1)


def test_the_scheduler_outlasts_a_state_store_that_is_away(sim, world, monkeypatch, caplog):
    sim.run("a", trigger="schedule")
    world.clock.time += HOUR
    with closing(Service(sim.path, world)) as service:
        stop, faults, runs = threading.Event(), iter(range(5)), service.workspace.store.runs

        def flaky(*args):
            if next(faults, None) is not None:
                raise StateError("The database is away.")
            stop.set()
            return runs(*args)

        monkeypatch.setattr(service.workspace.store, "runs", flaky)
        service.keep_time(stop)
        assert after(service, 0) == 2
    assert caplog.text.count("The database is away.") == 1
