"""`headwater serve` as a process."""

import json
import signal
import socket
import subprocess
import sys

import pytest
import requests

from headwater.demo.shop import SampleShop

from support.pipelines import PAGING, orders, shop_endpoint
from support.serving import TOKEN, launched
from support.workers import until

ORDERS = 6000


@pytest.fixture
def slow_shop(project):
    with SampleShop() as shop:
        shop.fill(ORDERS)
        shop.latency = 0.5
        pipeline = orders(paging=PAGING["cursor"] | {"limitParam": "limit", "limit": 100})
        project.configure(shop_endpoint(shop), orders=pipeline | {"schedule": "0 0 1 1 *"})
        yield shop


def progress(api):
    return (api.unit("orders", "activeRun { written }")["activeRun"] or {}).get("written")


def test_a_scheduled_run_stops_at_a_checkpoint_and_resumes_after_a_restart(project, slow_shop):
    history = project.folder / ".headwater" / "runs" / "orders"
    history.mkdir(parents=True)
    old = {"id": "2020", "pipeline": "orders", "startedAt": "2020-06-01T00:00:00Z"}
    (history / "2020.json").write_text(
        json.dumps(old | {"status": "succeeded", "trigger": "schedule"})
    )
    with launched(project) as api:
        until(lambda: progress(api))
    assert TOKEN not in api.printed
    first = len(project.ids("orders"))
    assert 0 < first < ORDERS
    slow_shop.latency = 0
    with launched(project) as api:
        until(lambda: len(api.unit("orders", "runs { id }")["runs"]) == 3)
        run = api.settled("orders")
    assert (run["status"], run["trigger"]) == ("SUCCEEDED", "schedule")
    assert run["written"] == ORDERS - first
    assert project.ids("orders") == list(range(1, ORDERS + 1))


def test_a_generated_token_signs_in_and_a_run_can_be_cancelled(project, slow_shop):
    with launched(project, token="") as api, requests.Session() as browser:
        browser.get(api.link)
        assert browser.get(f"{api.url}/metrics").status_code == 200
        api.act("run", "orders")
        until(lambda: progress(api))
        assert "already running" in project.cli("run", status=3)
        api.act("cancel", "orders")
        assert api.settled("orders")["status"] == "STOPPED"
        api.process.send_signal(signal.SIGINT)
        api.process.wait(30)
    assert api.printed.count(api.link.partition("token=")[2]) == 1


def test_a_busy_port_and_a_broken_config_are_clear_errors(project):
    project.configure({})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} on 127.0.0.1 is in use" in project.cli(
            "serve", "--port", port, status=2
        )
    project.path.write_text("pipelines: [")
    assert "not valid YAML" in project.cli("serve", "--port", "0", status=2)


def test_other_commands_do_not_import_the_server():
    code = "import sys, headwater.cli; sys.exit('strawberry' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
