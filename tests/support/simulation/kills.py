"""SIGKILLs at random moments, to real processes that sync over real sockets."""

import subprocess
from collections import Counter
from random import Random

from headwater.demo.jira import SampleJira, churn, populate
from headwater.demo.shop import SampleShop
from headwater.sources.jira.client.values import millis

from support.pipelines import orders, shop_endpoint
from support.project import Project

KILLS_A_ROUND = 5


def kill_at_random(folder, kills, seed):
    """Each round starts from nothing, and ends with a good run and a check. Gives the kills."""
    rng, landed = Random(seed), 0
    while landed < kills:
        project = Project(folder / f"from-{landed}-{rng.getrandbits(32)}")
        project.folder.mkdir()
        with SampleShop() as shop, SampleJira(rng.random() < 0.5) as jira:
            landed += _round(project, shop, jira, rng, min(KILLS_A_ROUND, kills - landed))
    return landed


def _round(project, shop, jira, rng, kills):
    shop.fill(6000)
    populate(jira.site, rng.getrandbits(16), count=3000)
    shop.latency, jira.latency = 0.08, 0.15
    shop.keep_requests = jira.keep_requests = 0
    issues = {"endpoint": "jira", "mode": "raw"}
    project.configure(
        shop_endpoint(shop) | {"jira": jira.endpoint() | {"concurrency": 2}},
        order_files=orders(),
        order_table=orders(output="db"),
        issue_files={"input": issues, "output": {"endpoint": "lake", "table": "issues"}},
        issue_table={"input": issues, "output": {"endpoint": "db", "table": "issues"}},
    )
    landed = 0
    while landed < kills:
        with project.start("run") as process:
            try:
                assert process.wait(rng.uniform(0.2, 3.5)) == 0, process.stdout.read()
                break  # it has caught up, so there is nothing left to interrupt
            except subprocess.TimeoutExpired:
                process.kill()
                landed += 1
        for _ in range(30):
            churn(jira.site, rng)
            shop.edit(rng.randint(1, 6000), note=rng.random())
    shop.latency = jira.latency = 0
    project.cli("run", "--sweep")
    project.cli("run")  # a resumed poll ends where it began, so what came since is this one's
    _check(project, shop, jira)
    return landed


def _check(project, shop, jira):
    lines = project.lines("orders")
    assert max(Counter((line["id"], line["updated_at"]) for line in lines).values()) == 1
    assert {line["id"]: line for line in lines} == shop.orders
    stamps = {id: order["updated_at"] for id, order in shop.orders.items()}
    assert {row["id"]: row["updated_at"] for row in project.rows("orders")} == stamps

    lines = project.lines("issues")
    assert max(Counter(map(str, lines)).values()) == 1
    latest = {line["id"]: line for line in lines}
    in_files = {
        id: (it["key"], it["fields"]["updated"]) for id, it in latest.items() if "key" in it
    }
    query = "SELECT id, key, fields ->> 'updated' AS at FROM issues WHERE _deleted_at IS NULL"
    assert {row["id"]: (row["key"], row["at"]) for row in project.sql(query)} == in_files
    assert {int(id): (key, millis(at)) for id, (key, at) in in_files.items()} == {
        id: (issue.key, issue.updated) for id, issue in jira.site.issues.items()
    }
