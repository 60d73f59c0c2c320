"""What a release stored still opens, and runs go on from it.

Each folder in released/ is what `first_runs` left behind with that version: state, history and a
dump of the tables. Its killed/ is from released/killed_runs.py. Never edit one. For a new
format, add a folder.
"""

import runpy
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from headwater.demo.jira import SampleJira
from headwater.demo.shop import SampleShop

from support.pipelines import SINCE, orders, shop_endpoint
from support.project import Project
from support.workers import sql
from support.world import fake_world

RELEASES = sorted(Path(__file__).with_name("released").glob("[0-9]*"))
NAMES = ["orders", "issues", "comments"]


def sources(folder):
    world = fake_world(1_800_000_000.0)
    shop = world.transport.add(SampleShop(world.clock.now))
    jira = world.transport.add(SampleJira(True, world.clock.now))
    for id in (1, 2):
        shop.add(id, age=60, tags=["a"])
        jira.site.comment(jira.site.add("ENG", 60), "Hello", age=50)
    pipelines = {
        name: {
            "input": {"endpoint": "jira", "dataset": name, "filter": {"statuses": ["To Do"]}},
            "output": {"endpoint": "db", "table": name},
        }
        for name in NAMES[1:]
    }
    project = Project(folder, world)
    endpoints = shop_endpoint(shop) | {"jira": jira.endpoint()}
    project.configure(endpoints, orders=orders(SINCE, output="db"), **pipelines)
    return project, shop, jira.site


def first_runs(release):
    project, *_ = sources(release)
    for name in NAMES:
        project.run(name)
    with closing(sqlite3.connect(release / "out.db")) as db:
        (release / "tables.sql").write_text("\n".join(db.iterdump()) + "\n")
    shutil.rmtree(release / ".headwater" / "locks")
    (release / ".headwater").rename(release / "data")
    (release / "out.db").unlink()
    project.path.unlink()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_runs_go_on_from_what_a_release_stored(tmp_path, release):
    project, shop, site = sources(tmp_path)
    shutil.copytree(release / "data", tmp_path / ".headwater")
    with closing(sqlite3.connect(tmp_path / "out.db")) as db:
        db.executescript((release / "tables.sql").read_text())
    shop.add(3)
    site.comment(site.issues[10001], "New")
    site.delete(site.issues[10002])
    runs = [project.run(name) for name in NAMES]
    assert [(run.written, run.marked, run.warnings) for run in runs] == [
        (1, 0, []),
        (1, 1, []),
        (2, 1, []),  # the old comment too, for its new column
    ]
    assert [len(project.rows(name)) for name in NAMES] == [3, 2, 3]
    assert [project.load().runs(name)[1].written for name in NAMES] == [2, 2, 2]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
@pytest.mark.parametrize("store", ["files", "postgres"])
def test_runs_go_on_from_one_that_was_killed(tmp_path, release, store, request):
    script = runpy.run_path(release.with_name("killed_runs.py"))
    shutil.copytree(release / "killed" / store, tmp_path, dirs_exist_ok=True)
    url = request.getfixturevalue("postgres_url") if store == "postgres" else None
    if url:
        sql(url, (tmp_path / "state.sql").read_text())
    else:
        (tmp_path / "data").rename(tmp_path / ".headwater")
    project, shop = script["configured"](tmp_path, url)
    project.script((tmp_path / "tables.sql").read_text())
    script["an_hour_of_changes"](project, shop)
    shop.add(5)
    for name in ("lake", "db"):
        shop.requests.clear()
        assert project.run(name).warnings == []
        assert all("since" in request.query for request in shop.requests)
        assert project.load().store.read(name).version == 3
    assert project.ids("orders") == [1, 1, 2, 3, 4, 5]
    assert [(row["id"], row["status"] == "refunded") for row in project.rows("orders")] == [
        (id, id == 1) for id in range(1, 6)
    ]
    assert not url or [run.written for run in project.load().runs("lake")] == [1, 2, 3]
