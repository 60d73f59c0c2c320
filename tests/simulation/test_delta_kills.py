"""All of Jira's tables go to Delta through kills, and come out exact."""

import subprocess
import sys
from random import Random

import pyarrow as pa
import pytest
from deltalake import DeltaTable

from headwater.demo.jira import SampleJira, churn, populate

from support.project import Project
from support.simulation.store_kills import kill_in_writes
from support.store_proxy import StoreProxy

# So that a load this small has many files, compactions and checkpoints.
SMALL = """
from headwater.sinks.delta import parts, sink, upkeep
parts.KEYED_ROWS, upkeep.MOST_SMALL_FILES, sink._CHECKPOINT_SECONDS = 100, 2, 0
"""
# Each file, note, commit and save of state is synced. The run dies at one of these, or soon after.
FUSE = """
import itertools, os, signal, threading
syncs, fsync = itertools.count(), os.fsync
def fused(descriptor):
    if next(syncs) == {spared}:
        threading.Timer({delay}, os.kill, (os.getpid(), signal.SIGKILL)).start()
    fsync(descriptor)
os.fsync = fused
import headwater.__main__ as m; m.main()
"""


def kill_on_disk(project, rng, kills, between):
    for _ in range(4 * kills):
        fuse = FUSE.format(spared=int(rng.expovariate(1 / 45)), delay=rng.uniform(0, 0.005))
        command = [sys.executable, "-c", SMALL + fuse, "run"]
        run = subprocess.run(command, cwd=project.folder, capture_output=True, timeout=300)
        assert run.returncode in (0, -9), run.stderr
        between()
        if not (kills := kills - bool(run.returncode)):
            return
    raise AssertionError(f"{kills} kills did not land")


def configure(project, jira, lake):
    whole = {"input": {"endpoint": "jira", "datasets": "all"}, "output": {"endpoint": "lake"}}
    project.configure({"jira": jira.endpoint(), "lake": lake}, jira=whole)


def live_rows(project):
    """Of each table, by key. No key is there twice, marked or not."""
    with project.load() as workspace:
        parts = workspace.config.pipelines["jira"].parts
    lake, tables = parts.endpoints["lake"], {}
    for route in parts.routes:
        location = lake.table_location(route.name, project.folder)
        table = DeltaTable(location, storage_options=lake.storage_options())
        rows = pa.table(table.scan()).drop_columns("_synced_at").to_pylist()
        keyed = {tuple(row[name] for name in route.spec.key): row for row in rows}
        assert len(keyed) == len(rows), route.name
        tables[route.name] = {key: row for key, row in keyed.items() if not row["_deleted_at"]}
    return tables


@pytest.fixture
def site():
    with SampleJira() as jira:
        populate(jira.site, 1, count=200)
        jira.keep_requests = 0
        yield jira


def editing(jira, rng):
    return lambda: [churn(jira.site, rng) for _ in range(15)]


def assert_exact(project, jira, tmp_path_factory):
    """As a first load of the site as it is now, which no kill has touched."""
    project.run(sweep=True)
    project.run()
    witness = Project(tmp_path_factory.mktemp("witness"))
    configure(witness, jira, {"type": "delta", "path": "lake"})
    witness.run()
    found, expected = live_rows(project), live_rows(witness)
    assert len(expected) > 10 and all(expected.values())
    assert found == expected
    issues = {int(id): row["summary"] for (id,), row in found["issues"].items()}
    assert issues == {id: issue.summary for id, issue in jira.site.issues.items()}


def test_jiras_tables_come_out_exact_after_twenty_kills(project, site, tmp_path_factory):
    rng = Random(1)
    configure(project, site, {"type": "delta", "path": "lake"})
    kill_on_disk(project, rng, 20, editing(site, rng))
    assert_exact(project, site, tmp_path_factory)


def test_so_they_do_in_a_bucket(project, site, bucket, tmp_path_factory):
    rng = Random(2)
    with StoreProxy(bucket.server) as proxy:
        configure(project, site, bucket.endpoint("delta", proxy.url))
        project.run()
        edit, kinds = editing(site, rng), ["PUT", "PUT", "DELETE"]
        kill_in_writes(project, proxy, rng, 5, kinds=kinds, between=edit, prelude=SMALL)
        assert_exact(project, site, tmp_path_factory)
