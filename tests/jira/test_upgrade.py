"""Going on from what version 0.1.0 stored. released/make.py says how the sample was made."""

import json
import runpy
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from headwater.demo.jira import SampleJira
from headwater.errors import HeadwaterError

from support.jira import live_ids, written
from support.project import Project
from support.world import fake_world

RELEASED = Path(__file__).with_name("released")
SCRIPT = runpy.run_path(RELEASED / "make.py")


@pytest.fixture
def upgraded(tmp_path):
    shutil.copytree(RELEASED / "0.1.0", tmp_path, dirs_exist_ok=True)
    (tmp_path / ".headwater").mkdir()
    (tmp_path / "state").rename(tmp_path / ".headwater" / "state")
    with closing(sqlite3.connect(tmp_path / "out.db")) as db:
        db.executescript((tmp_path / "tables.sql").read_text())
    world = fake_world(SCRIPT["NOW"])
    project, jira = Project(tmp_path, world), SampleJira(False, world.clock.now)
    jira.origin = json.loads(project.path.read_text())["endpoints"]["jira"]["url"]
    world.transport.servers[jira.origin] = jira
    SCRIPT["fill"](jira.site)
    return project, jira


@pytest.mark.parametrize(
    ("table", "filled"),
    [
        ("issues", "components = '[\"API\"]' AND sprint_id = '1'"),
        ("comments", "internal = 0"),
        ("worklogs", "restricted_to = 'Staff'"),
        ("changelog", "coalesce(from_value, 'none') NOT IN ('Salary', '')"),
        ("users", "key IS NOT NULL"),
    ],
)
def test_a_sql_table_gets_its_new_columns_filled_and_keeps_its_cursor(upgraded, table, filled):
    (project, _), name = upgraded, f"db_{table}"
    before, rows = project.load().state.cursors(name), len(project.rows(table))
    run = project.run(name)
    assert (run.written, run.marked, run.warnings) == (rows, 0, [])
    assert len(project.sql(f"SELECT 1 FROM {table} WHERE {filled}")) == rows
    assert project.load().state.cursors(name) == before
    assert project.run(name).written == 0 and not project.load().verify(name)


@pytest.mark.parametrize("table", SCRIPT["DATASETS"])
def test_files_get_no_repeats_and_are_still_told_of_deletions(upgraded, table):
    (project, jira), name = upgraded, f"lake_{table}"
    assert project.run(name).written == 0
    edited, deleted = list(jira.site.issues.values())[:2]
    jira.site.edit(edited, 60, summary="Edited")
    jira.site.delete(deleted)
    had = len(project.lines(table))
    run = project.run(name, sweep=True)
    # The changelog gets the edit, and the row of the deleted comment without its text.
    assert run.written == {"issues": 1, "changelog": 2}.get(table, 0)
    assert run.marked == (0 if table == "users" else had / 2)


@pytest.mark.parametrize("table", SCRIPT["DATASETS"])
def test_what_files_hold_is_learnt_within_a_day_unasked(upgraded, table):
    (project, _), name = upgraded, f"lake_{table}"
    project.run(name)
    had = project.lines(table)
    with pytest.raises(HeadwaterError, match="cannot be verified yet"):
        project.load().verify(name)
    project.world.clock.time += 25 * 3600
    project.run(name)
    found = project.load().verify(name)
    assert found.checked and not (found.missing or found.surplus)
    assert project.lines(table) == had


@pytest.mark.parametrize("output", ["db", "lake"])
def test_going_straight_to_all_datasets_loads_only_what_is_new(upgraded, output):
    project, _ = upgraded
    config = json.loads(project.path.read_text())
    pipeline = config["pipelines"][name := f"{output}_issues"]
    del pipeline["input"]["dataset"]
    pipeline["input"]["datasets"], pipeline["output"]["prefix"] = "all", "new_"
    project.path.write_text(json.dumps(config))
    tables = written(project.run(name))
    assert tables["new_comments"] == 2 and tables.get("issues") == {"db": 2, "lake": None}[output]


def test_a_load_that_was_killed_goes_on(upgraded):
    project, jira = upgraded
    assert project.run("killed").warnings == []
    assert (len(jira.fetched), len(live_ids(project, "big"))) == (10, 110)
