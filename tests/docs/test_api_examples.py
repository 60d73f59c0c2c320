"""The examples for well-known kinds of API stay true through an edit and a deletion."""

import shutil
from pathlib import Path

import pytest

from support.services import DAY, TOKEN, SampleGitHub, SampleOData, SampleRelay, SampleStripe

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def use(sim, monkeypatch):
    def start(name, kind, size, **variables):
        server = sim.world.transport.add(kind(sim.world.clock.now)).fill(size)
        shutil.copy(EXAMPLES / name, sim.path)
        for variable, value in variables.items():
            monkeypatch.setenv(variable, value.format(url=server.url))
        return server

    return start


def live(sim, table, key, field):
    rows = sim.sql(f"SELECT * FROM {table}")
    return {row[key]: row[field] for row in rows if not row.get("_deleted_at")}


def wait(sim, seconds):
    sim.world.clock.time += seconds


def test_github(sim, use):
    variables = {"GITHUB_URL": "{url}", "GITHUB_TOKEN": TOKEN, "GITHUB_REPO": "acme/app"}
    github = use("github.yaml", SampleGitHub, 120, **variables)
    for number in [2] * 101 + [3, 4]:
        github.comment(number, "First")
    github.quota = 100
    wait(sim, 3600)
    sim.run()
    assert sum(sim.world.clock.waits) > 3000  # for the quota
    assert (len(sim.rows("issues")), len(sim.rows("comments"))) == (120, 103)

    github.edit(1, state="closed")
    github.comment(5, "Second")
    github.delete(3)
    github.comments[4].clear()
    github.requests.clear()
    sim.run()
    assert len(github.requests) == 3  # the issues, and the comments of two
    assert live(sim, "issues", "number", "state")[1] == "closed"
    assert "Second" in live(sim, "comments", "id", "body").values()

    wait(sim, 30 * DAY)
    sim.run()
    assert live(sim, "issues", "number", "state").keys() == github.records.keys()
    listed = {it["id"]: number for number in github.records for it in github.comments[number]}
    assert live(sim, "comments", "id", "_issues_id") == {k: 9000 + v for k, v in listed.items()}


def test_stripe(sim, use):
    stripe = use("stripe.yaml", SampleStripe, 230, STRIPE_URL="{url}", STRIPE_KEY=TOKEN)
    assert (sim.run("customers").written, sim.run("events").written) == (230, 230)

    edited, deleted, *_ = stripe.records
    stripe.edit(edited, name="Edited")
    stripe.delete(deleted)
    sim.run("customers")
    names = {id: it["name"] for id, it in stripe.records.items()}
    assert live(sim, "customers", "id", "name") == names
    stripe.requests.clear()
    assert sim.run("events").written == 2
    assert [it.query["created[gte]"].isdecimal() for it in stripe.requests] == [True]

    wait(sim, 40 * DAY)
    sim.run("events")
    assert live(sim, "events", "id", "type") == {it["id"]: it["type"] for it in stripe.events}


@pytest.mark.parametrize(
    ("name", "kind", "table", "key", "field"),
    [
        ("graphql.yaml", SampleRelay, "tickets", "id", "title"),
        ("odata.yaml", SampleOData, "products", "ID", "Name"),
    ],
)
def test_graphql_and_odata(sim, use, name, kind, table, key, field):
    variables = {"GRAPHQL_URL": "{url}/graphql", "GRAPHQL_TOKEN": TOKEN}
    variables |= {"ODATA_URL": "{url}/odata", "ODATA_USER": "reader", "ODATA_PASSWORD": TOKEN}
    server = use(name, kind, 230, **variables)
    assert (sim.run().written, len(server.requests)) == (230, 4)  # one looks for old records

    server.edit(7, **{field: "Edited"})
    server.delete(8)
    assert (sim.run().written, len(server.requests)) == (1, 5)

    wait(sim, 2 * DAY)
    sim.run()
    assert live(sim, table, key, field) == {it[key]: it[field] for it in server.records.values()}


def test_a_graphql_error_beside_data_fails_the_run(sim, use):
    server = use("graphql.yaml", SampleRelay, 5, GRAPHQL_URL="{url}", GRAPHQL_TOKEN=TOKEN)
    server.edit(2, title=None)
    assert "reports a failure in `errors`" in sim.failure()
