"""All of Jira's tables go to Parquet on S3 through kills, and come out exact."""

from collections import Counter
from random import Random

import pytest

from headwater.demo.jira import SampleJira, churn, populate

from support.appending import read_part
from support.project import Project
from support.simulation.store_kills import kill_in_writes
from support.store_proxy import StoreProxy

# So that a load this small has several parts and checkpoints.
SMALL_PARTS = """
from headwater.sinks.files import bucket, storage
bucket.BucketStorage.pace = storage.Pace(60, 50_000)
"""


def configure(project, jira, lake):
    whole = {"input": {"endpoint": "jira", "datasets": "all"}, "output": {"endpoint": "lake"}}
    project.configure({"jira": jira.endpoint(), "lake": lake}, jira=whole)


def filled(row):
    return {name: value for name, value in row.items() if value is not None}


def current(rows, spec):
    latest = {tuple(row[name] for name in spec.key): filled(row) for row in rows}
    return {key: row for key, row in latest.items() if "_deleted_at" not in row}


def repeats(rows, spec):
    """The rows that say just what the one before them with their key did."""
    latest, found = {}, []
    for row in map(filled, rows):
        key = tuple(row[name] for name in spec.key)
        found += [row] if latest.get(key) == row else []
        latest[key] = row
    return found


@pytest.mark.parametrize("seed", [1])
def test_jiras_tables_come_out_exact_after_twenty_kills(project, bucket, tmp_path_factory, seed):
    rng, witness = Random(seed), Project(tmp_path_factory.mktemp("witness"))
    with SampleJira() as jira, StoreProxy(bucket.server) as proxy:
        populate(jira.site, seed, count=300)
        jira.keep_requests = 0
        configure(project, jira, bucket.endpoint("files", proxy.url, format="parquet"))

        def edit():
            for _ in range(15):
                churn(jira.site, rng)

        kinds = ["PUT", "COPY", "DELETE"]  # the first is a flush; the others publish or recover
        fatal = kill_in_writes(
            project, proxy, rng, 20, kinds=kinds, between=edit, prelude=SMALL_PARTS
        )
        project.run(sweep=True)
        project.run()
        configure(witness, jira, {"type": "files", "path": "lake", "format": "parquet"})
        witness.run()

    assert Counter(call.kind for call in fatal).keys() == set(kinds)
    assert not [name for name in bucket.names() if name.endswith(".tmp")]
    with witness.load() as workspace:
        routes = workspace.config.pipelines["jira"].parts.routes
    for route in routes:
        parts = sorted((witness.folder / "lake" / route.name).iterdir())
        expected = current([row for part in parts for row in read_part(part)], route.spec)
        rows = bucket.rows(route.name)
        assert expected and current(rows, route.spec) == expected, route.name
        assert not repeats(rows, route.spec), route.name
