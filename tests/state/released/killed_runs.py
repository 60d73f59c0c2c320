"""Makes a sample of killed runs. Run it with the release's own code and tests on the path:

    PYTHONPATH=RELEASE/tests RELEASE/.venv/bin/python killed_runs.py FOLDER

Each pipeline has one good run, and a second that dies at the worst moment for its output. That is
done once with state in files, and once with state in PostgreSQL.
"""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

from headwater.demo.shop import SampleShop
from headwater.sinks.files.sink import FilesSink
from headwater.sinks.sql.sink import SqlSink

from support.pipelines import SINCE, orders, shop_endpoint
from support.postgres import throwaway_server
from support.project import Project
from support.world import fake_world

DEATHS = {"lake": (FilesSink, "publish"), "db": (SqlSink, "flush")}


def configured(folder, state_url):
    world = fake_world(1_800_000_000.0)
    shop = world.transport.add(SampleShop(world.clock.now))
    shop.fill(3)
    project, endpoints = Project(folder, world), shop_endpoint(shop)
    if state_url:
        endpoints["ops"] = {"type": "postgres", "url": state_url}
    pipelines = {output: orders(SINCE, output=output) for output in DEATHS}
    project.configure(endpoints, state_url and {"state": "ops"}, **pipelines)
    return project, shop


def an_hour_of_changes(project, shop):
    project.world.clock.time += 3600
    shop.add(4)
    shop.edit(1, status="refunded")


def make(folder, state_url):
    folder.mkdir(parents=True)
    project, shop = configured(folder, state_url)
    for name in DEATHS:
        project.run(name)
    an_hour_of_changes(project, shop)
    for name, (sink, call) in DEATHS.items():
        real = getattr(sink, call)

        def die(self, real=real, call=call):
            if call == "flush":
                real(self)
            raise KeyboardInterrupt

        with patch.object(sink, call, die), suppress(KeyboardInterrupt):
            project.run(name)
    with closing(sqlite3.connect(folder / "out.db")) as db:
        (folder / "tables.sql").write_text("\n".join(db.iterdump()) + "\n")
    for path in [*folder.glob("out.db*"), project.path]:
        path.unlink()
    if state_url:
        command = ["pg_dump", "--inserts", "--no-owner", state_url]
        lines = subprocess.check_output(command, text=True).splitlines()
        kept = [line for line in lines if line and not line.startswith(("--", "\\", "SET "))]
        (folder / "state.sql").write_text("\n".join(kept) + "\n")
    else:
        for unneeded in ("locks", "runs"):
            shutil.rmtree(folder / ".headwater" / unneeded)
        (folder / ".headwater").rename(folder / "data")


if __name__ == "__main__":
    make(Path(sys.argv[1], "files"), None)
    with throwaway_server() as url:
        make(Path(sys.argv[1], "postgres"), f"{url}/postgres")
