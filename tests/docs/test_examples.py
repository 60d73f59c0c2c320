"""Every file in examples/ runs, and does what it says."""

import json
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import duckdb
import psycopg
import pyarrow as pa
import pytest
from deltalake import DeltaTable

from headwater.demo.jira import SampleJira, populate
from headwater.demo.server import SampleServer
from headwater.sources.jira.tables.datasets import DATASETS
from headwater.support import moments

from support.appending import read_part

EXAMPLES = Path(__file__).parents[2] / "examples"


def use(project, name, **variables):
    shutil.copytree(EXAMPLES, project.folder, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / name, project.path)
    (project.folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))


@pytest.mark.parametrize(
    ("name", "sent", "delivered"),
    [
        ("by-timestamp.yaml", {"since"}, 2),
        ("by-id.yaml", {"after_id"}, 1),
        ("by-timestamp-and-id.yaml", {"since", "after_id"}, 1),
    ],
)
def test_polling(sim, shop, name, sent, delivered):
    shop.fill(150)
    shop.token = "sample-token"
    use(sim, name, SHOP_URL=f"{shop.url}/api", SHOP_TOKEN=shop.token)
    assert sim.run().written == 150
    shop.edit(1, status="cancelled")
    shop.add()
    assert sim.run().written == delivered
    assert set(shop.requests[-1].query) == sent
    assert len(sim.rows("orders")) == 151


def test_filters(sim, shop):
    shop.fill(14)
    use(sim, "filters.yaml", SHOP_URL=f"{shop.url}/api", SHOP_TOKEN="unused", MASK_SECRET="sample")
    assert sim.run().dropped == 2
    line, items = sim.lines("orders")[4], shop.orders[5]["items"]
    assert len(bytes.fromhex(line.pop("buyer"))) == 32
    assert line == {
        "id": 5,
        "tier": "standard",
        "items": [{k: v for k, v in item.items() if k != "price"} for item in items],
        "lines": len(items),
        "units": sum(item["quantity"] for item in items),
    }


ISSUES = DATASETS["cdm"]["issues"]
READERS = {
    "json": lambda cell: json.loads(cell) if isinstance(cell, str) else cell,
    "boolean": lambda cell: str(cell).lower() in ("1", "true"),
    "date": str,
    "float": float,
    "integer": int,
}


def comparable(row, from_csv=False):
    """Each output's spelling of times and nested values, undone."""

    def value(name, cell):
        if from_csv:
            cell = cell.removeprefix("'") or None
        if cell is not None and name.endswith("_at"):
            return cell if isinstance(cell, datetime) else moments.parse(cell)
        if cell is None or (read := READERS.get(ISSUES.columns[name])) is None:
            return cell
        return read(cell)

    return {name: value(name, cell) for name, cell in row.items() if not name.startswith("_")}


def test_jira_lands_in_every_output_with_the_same_rows(project, postgres_url):
    with SampleJira() as jira, SampleServer() as hook:
        populate(jira.site, count=300)
        credentials = {"JIRA_URL": jira.url, "JIRA_EMAIL": jira.email, "JIRA_TOKEN": jira.token}
        use(
            project,
            "jira-to-every-output.yaml",
            POSTGRES_URL=postgres_url,
            HOOK_URL=hook.url,
            **credentials,
        )
        project.cli("run")
        assert project.cli("verify").count("matches the source") == 8
    (project.folder / "jira.db").rename(project.folder / "out.db")
    found = {"sqlite": project.rows("issues"), "http": [r for q in hook.requests for r in q.json]}
    for format in ("jsonl", "csv", "parquet"):
        parts = (project.folder / format / "issues").iterdir()
        found[format] = [row for part in parts for row in read_part(part)]
    with duckdb.connect(project.folder / "jira.duckdb") as db:
        found["duckdb"] = db.sql("FROM issues").to_arrow_table().to_pylist()
    with psycopg.connect(postgres_url, row_factory=psycopg.rows.dict_row) as db:
        found["postgres"] = db.execute("SELECT * FROM jira.issues").fetchall()
    found["delta"] = pa.table(DeltaTable(project.folder / "delta" / "issues").scan()).to_pylist()
    for typed in ("parquet", "duckdb", "postgres", "delta"):
        assert isinstance(found[typed][0]["updated_at"], datetime)
    rows = {
        name: sorted((comparable(row, name == "csv") for row in rows), key=lambda row: row["id"])
        for name, rows in found.items()
    }
    wanted = [str(id) for id, issue in jira.site.issues.items() if issue.project in ("ENG", "OPS")]
    assert [row["id"] for row in rows["jsonl"]] == wanted
    for name in rows:
        assert rows[name] == rows["jsonl"], name


def test_the_custom_source_is_found_through_its_entry_point(project, monkeypatch):
    use(project, "custom-source/headwater.yaml")
    packages = project.folder / "packages"
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run([*install, "--target", packages, project.folder / "custom-source"], check=True)
    assert "must be one of" in project.cli("validate", status=2)
    monkeypatch.setenv("PYTHONPATH", str(packages))
    log = project.folder / "app.log"
    log.write_text("started\nhalf a")
    assert "1 written" in project.cli("run")
    log.write_text("started\nhalf a line\nstopped\n")
    assert "2 written" in project.cli("run")
    assert [row["text"] for row in project.rows("lines")] == ["started", "half a line", "stopped"]
