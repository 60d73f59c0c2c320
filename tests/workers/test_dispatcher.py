"""Queueing jobs, and what they carry."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from procrastinate.schema import SchemaManager

from headwater.config import document
from headwater.engine.identity import identity
from headwater.errors import ConfigError, StateError
from headwater.scheduling.dispatch import RunRequest
from headwater.scheduling.service import Service
from headwater.scheduling.workers import WorkerDispatcher
from headwater.scheduling.workers.job import JobArgs
from headwater.state.history import Run

from support.pipelines import orders
from support.postgres import PASSWORD

SHOP = {"shop": {"type": "http", "url": "http://127.0.0.1:9/api"}}
TICK = datetime(2026, 1, 26, 10, 30, tzinfo=UTC)
JOBS = "SELECT args FROM ops.procrastinate_jobs"
KEY = "sample-0123456789abcdef"
SPELLED = """
  orders:
    input:
      endpoint: shop
      path: /orders
      key: id
      query: {version: 1.10, zip: 007, day: 2026-01-26, api_key: "${SHOP_KEY}", odd: "$${x}\\té"}
    filters:
      - {type: mapping, fields: {zebra: total, ant: status}}
      - {type: mask, fields: [ant], secret: "${MASK}"}
    output: {endpoint: pg, table: orders}
"""


def test_one_job_of_a_pipeline_waits_until_it_is_withdrawn(fleet):
    fleet.configure(SHOP, a=orders(table="a"), b=orders(table="b"))
    assert fleet.waiting() == set()
    assert [fleet.submit("a"), fleet.submit("a"), fleet.submit("a", tick=TICK)] == [1, 0, 0]
    assert fleet.submit("b", tick=TICK)
    assert fleet.waiting() == {"a", "b"}
    assert [fleet.dispatcher.withdraw("b"), fleet.dispatcher.withdraw("b")] == [True, False]
    assert fleet.waiting() == {"a"}
    assert len(fleet.sql(JOBS)) == 1


def waiting_orders(fleet):
    return {args["pipeline"]: msgspec.convert(args, JobArgs) for (args,) in fleet.sql(JOBS)}


def test_a_waiting_job_takes_on_a_request_with_its_sweep_and_its_definition(fleet):
    fleet.configure(SHOP, a=orders(table="old"))
    fleet.submit("a", tick=TICK)
    fleet.configure(SHOP, a=orders(table="new"))
    assert [fleet.submit("a", sweep=True), fleet.submit("a")] == [False, False]
    order = waiting_orders(fleet)["a"]
    assert (order.sweep, order.request.trigger, '"new"' in order.definition) == (True, "api", True)


def test_a_backfill_waits_beside_a_poll_and_all_else_merges(fleet):
    fleet.configure(SHOP, a=orders())
    spans = [{"since": "2026-01-01"}, {"since": "2026-01-01", "until": "2026-02-01"}]
    assert fleet.submit("a", **spans[0]) and fleet.submit("a", tick=TICK)
    others = [{"trigger": "repair"}, {"sweep": True, "force": True}, {"retry": True}, *spans]
    assert [fleet.submit("a", **it) for it in others] == [False, False, False, False, True]
    assert [it.request for it in fleet.dispatcher.waiting()] == [
        RunRequest(**spans[0]),
        RunRequest("repair", sweep=True, force=True, retry=True),
        RunRequest(**spans[1]),
    ]
    assert fleet.reasons() == ["worker"] * 3
    assert fleet.dispatcher.withdraw("a") and not fleet.waiting()


def test_a_job_that_the_last_release_queued_is_understood():
    old = {"pipeline": "a", "definition": "{}", "sweep": True, "timestamp": None}
    assert msgspec.convert(old, JobArgs).request == RunRequest(sweep=True)


def test_waiting_jobs_follow_an_edit(fleet):
    names = ["edited", "paused", "asked", "removed"]
    fleet.configure(SHOP, **{name: orders(table=name) for name in names})
    for name in names:
        fleet.submit(name, tick=None if name == "asked" else TICK)
    paused = {name: orders(table=name) | {"enabled": False} for name in ("paused", "asked")}
    fleet.configure(SHOP, edited=orders(table="new"), **paused)
    with closing(Service(fleet.project.path)) as service:
        service.step()
    found = waiting_orders(fleet)
    assert found.keys() == {"edited", "asked"} and '"new"' in found["edited"].definition


def test_a_job_that_a_worker_has_taken_waits_until_its_run_shows(fleet):
    fleet.configure(SHOP, orders=orders())

    def record(id):
        with fleet.workspace.store.lock("orders") as lease:
            lease.record(Run(id=id, pipeline="orders", started_at=TICK))

    record("earlier")
    fleet.submit("orders")
    fleet.sql("SET search_path = ops; UPDATE procrastinate_jobs SET status = 'doing'")
    assert fleet.waiting() == {"orders"}
    record("its own")
    assert fleet.waiting() == set()


def test_servers_that_start_together_fire_a_tick_once(fleet):
    fleet.configure(SHOP, orders=orders())
    together = threading.Barrier(4, timeout=30)

    def fire(_):
        with closing(WorkerDispatcher(fleet.workspace.config)) as dispatcher:
            together.wait()
            return dispatcher.submit(fleet.workspace, "orders", RunRequest("schedule"), TICK)

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(fire, range(4))) == 1


def test_a_tick_whose_job_is_gone_is_not_fired_again(fleet):
    fleet.configure(SHOP, orders=orders())
    later, far_ahead = TICK + timedelta(minutes=5), datetime.now(UTC) + timedelta(days=365)
    fired = []
    for tick in [TICK, TICK, later, TICK, later, far_ahead, later + timedelta(minutes=5)]:
        fired.append(fleet.submit("orders", tick=tick))
        fleet.dispatcher.withdraw("orders")
    assert fired == [True, False, True, False, False, True, True]


def test_a_worker_reads_the_same_pipeline_from_a_job_that_holds_no_secret(fleet, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", KEY)
    monkeypatch.setenv("MASK", KEY[::-1])
    fleet.configure(SHOP)
    path = fleet.project.path
    own = document.read(path)
    head = "".join(
        f"{n}: {msgspec.json.encode(own.data[n]).decode()}\n" for n in ("endpoints", "runtime")
    )
    path.write_text(f"{head}pipelines:{SPELLED}", "utf-8")
    fleet.reload()
    fleet.submit("orders")
    [(args,)] = fleet.sql(JOBS)
    assert "${SHOP_KEY}" in str(args)
    assert not [secret for secret in (KEY, KEY[::-1], PASSWORD) if secret in str(args)]
    here = fleet.workspace.config.pipeline("orders")
    there = msgspec.convert(args, JobArgs).config(own).pipeline("orders")
    assert identity(there.parts, *there.parts.routes) == identity(here.parts, *here.parts.routes)
    assert str(there.parts.input.query["version"]) == "1.10"
    assert list(there.parts.routes[0].filters[0].settings.fields) == ["zebra", "ant"]


@pytest.mark.parametrize(
    ("pipeline", "place"),
    [
        (orders(query={"api_key": "abc"}), "input.query.api_key"),
        (orders(query={"key": KEY}), "input.query.key"),
        (orders(query={"password": 123456, "limit": "${NOT_SET}"}), "input.query.password"),
        (orders(path=f"/orders?token={KEY}"), "input.path"),
        (orders(method="POST", body={"login": [{"clientSecret": KEY}]}), "clientSecret"),
        (orders() | {"filters": [{"type": "mask", "fields": ["a"], "secret": KEY}]}, "].secret"),
    ],
)
def test_a_secret_typed_into_a_pipeline_is_refused_in_this_mode_alone(fleet, pipeline, place):
    fleet.configure(SHOP, {"execution": "local"}, orders=pipeline)
    with pytest.raises(ConfigError) as caught:
        fleet.configure(SHOP, orders=pipeline)
    assert f"{place} holds a secret" in str(caught.value) and "${NAME}" in str(caught.value)
    assert KEY not in str(caught.value)


def test_what_only_sounds_like_a_secret_is_accepted(fleet):
    query = {"project_key": "ENG", "show_secrets": False, "auth": "Bearer ${NOT_SET}"}
    filters = [{"type": "mapping", "fields": {"password_age": "account.password_age"}}]
    fleet.configure(
        SHOP, orders=orders(query=query, key="a_long_name_of_a_key") | {"filters": filters}
    )
    assert fleet.workspace.config.pipelines["orders"].missing
    assert fleet.submit("orders")  # only the workers need the variable


def test_no_output_may_land_among_the_job_tables(fleet):
    fleet.configure(SHOP, orders=orders(output="pg", table="procrastinate_jobs"))
    with pytest.raises(ConfigError, match="output is among the tables of the job queue"):
        fleet.configure(SHOP, orders=orders(output="ops", table="procrastinate_jobs"))


def test_another_programs_procrastinate_is_left_alone(fleet):
    fleet.sql(f"CREATE SCHEMA ops; SET search_path = ops; {SchemaManager.get_schema()}")
    fleet.configure(SHOP, orders=orders())
    with pytest.raises(StateError, match="its own `schema`"):
        fleet.submit("orders")
    assert fleet.sql(JOBS) == []


def test_validate_points_out_local_outputs_and_an_ignored_storage_path(fleet):
    remember = {"timestamp": {"enabled": True, "queryParam": "since"}, "storagePath": "here"}
    pipelines = {"near": orders(), "far": orders(remember, output="pg")}
    fleet.configure(SHOP, **pipelines)
    printed = fleet.project.cli("validate")
    assert "pipelines.near.output is on local disk" in printed and "far.output" not in printed
    assert "pipelines.far.input.statePersistence.storagePath is ignored" in printed
    fleet.project.configure(SHOP, near=pipelines["near"], far=orders(remember, output="db"))
    assert "warning" not in fleet.project.cli("validate")
