"""`headwater status` and `headwater rejects`."""

import json

import pytest
from msgspec.structs import replace

from headwater.demo.server import Response
from headwater.demo.shop import SampleShop

from support.pipelines import orders, shop_endpoint


@pytest.mark.parametrize(
    ("settings", "stale_after"),
    [
        ({"schedule": "0 * * * *"}, 3 * 3600 - 60),
        ({"schedule": "0 * * * *", "staleAfter": "10m"}, 600),
        ({"staleAfter": "1d", "enabled": False}, None),
        ({}, None),
    ],
)
def test_when_a_pipeline_goes_stale(sim, shop, world, settings, stale_after):
    world.clock.time += 3660 - world.clock.time % 3600
    sim.configure(shop_endpoint(shop), orders=orders() | settings)
    sim.run()
    world.clock.time += (stale_after or 10**8) - 1
    assert sim.load().health("orders").well
    world.clock.time += 1
    assert sim.load().health("orders").stale == bool(stale_after)


def test_many_failures_hide_no_earlier_success(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders())
    good = sim.run()
    shop.before = lambda _: Response({}, 403)
    for _ in range(12):
        sim.failure()
    health = sim.load().health("orders")
    assert health.last_success == good.started_at and "403" in health.failure


def test_the_commands_list_retry_and_drop(project):
    script = project.folder / "steps.py"
    script.write_text("def step(record):\n    assert record['id'] < 2\n    return record")
    with SampleShop() as shop:
        shop.fill(3)
        steps = {"filters": [{"type": "python", "function": "steps.py:step"}]}
        project.configure(shop_endpoint(shop), orders=orders() | steps)
        assert "No good run yet" in project.cli("status")
        assert "1 written, 2 set aside" in project.cli("run")
        [found] = json.loads(project.cli("status", "--json", status=1))
        assert (found["well"], found["set_aside"]) == (False, 2)
        second, third = json.loads(project.cli("rejects", "orders", "--json"))
        assert (second["key"], third["record"]["id"]) == ({"id": 2}, 3)
        assert "Nothing was dropped" in project.cli("rejects", "drop", "--id", "x", status=2)
        project.cli("rejects", "drop", "--id", second["id"])
        assert "id=3" in project.cli("rejects")
        script.write_text("def step(record):\n    return record")
        project.cli("rejects", "retry")
        assert project.ids("orders") == [1, 3] and "ok." in project.cli("status")


def test_runs_that_only_run_out_of_time_on_errors_are_failing(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders() | {"timeLimit": "2s"})
    shop.before = lambda _: Response({}, 503)
    assert sim.run().status == "stopped"
    assert "503" in sim.load().health("orders").failure


def test_a_cancelled_run_does_not_end_a_failure(sim, shop):
    sim.configure(shop_endpoint(shop), orders=orders())
    shop.before = lambda _: Response({}, 401)
    sim.failure()
    with sim.load() as workspace, workspace.store.lock("orders") as lease:
        lease.record(replace(workspace.runs("orders")[0], id="9", status="stopped", error=None))
    assert "401" in sim.load().health("orders").failure
