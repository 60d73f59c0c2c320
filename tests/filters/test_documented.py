"""The examples on the pages about filters, files and HTTP outputs run as they are written."""

import json
import re
from pathlib import Path

import duckdb
import pytest

import headwater
from headwater.demo.server import Response, SampleServer

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


RECORD, *RESULTS = map(json.loads, blocks("filters.md", "json"))
FILES, HTTP = blocks("files-and-http-outputs.md", "yaml")


@pytest.fixture
def server(monkeypatch):
    answers = {"/orders": {"data": [RECORD]}, "/customers/c1": {"tier": "gold"}, "/imports": {}}
    with SampleServer() as server:
        server.before = lambda request: Response(answers[request.path])
        monkeypatch.setenv("SHOP_URL", server.url)
        monkeypatch.setenv("BILLING_URL", server.url)
        monkeypatch.setenv("MASK_SECRET", "sample")
        yield server


def run(folder, config):
    (folder / "headwater.yaml").write_text(config)
    headwater.load(folder / "headwater.yaml").run("orders")


@pytest.mark.parametrize(
    ("filters", "result"), list(zip(blocks("filters.md", "yaml"), RESULTS, strict=True))
)
def test_a_filter_example_gives_what_the_page_shows(tmp_path, server, filters, result):
    (tmp_path / "transforms.py").write_text(*blocks("filters.md", "python"))
    config = FILES.replace("format: parquet", "format: jsonl")
    config = config.replace("  lake:", f"  crm: {{type: http, url: '{server.url}'}}\n  lake:")
    run(tmp_path, f"{config}    filters:\n" + re.sub("(?m)^", "      ", filters))
    written = [json.loads(part.read_text()) for part in tmp_path.glob("lake/orders/*.jsonl")]
    assert written == ([result] if result else []) and server.requests


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_the_files_example_reads_back_as_the_page_says(tmp_path, server, format):
    run(tmp_path, FILES.replace("format: parquet", f"format: {format}"))
    page = (DOCS / "files-and-http-outputs.md").read_text("utf-8")
    [call] = re.findall(rf"`(read_{format}\(.*)`", page)
    with duckdb.connect() as db:
        query = f"SELECT id, customer ->> 'id' FROM {call.replace('lake', f'{tmp_path}/lake')}"
        assert db.execute(query).fetchall() == [(7, "c1")]


def test_the_http_example_delivers(tmp_path, server):
    run(tmp_path, HTTP)
    assert [request.json for request in server.requests if request.path == "/imports"] == [[RECORD]]
