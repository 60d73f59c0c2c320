"""Makes the sample of what version 0.1.0 stored of a Jira. Never edit what it wrote.

    python make.py RELEASE/.venv/bin/headwater FOLDER

That release copies today's sample site into SQLite and into files. One more run is killed.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from headwater.demo.jira import SampleJira

NOW = 1_800_000_000.0
DATASETS = ["issues", "comments", "worklogs", "changelog", "users"]
OUTPUTS = {"db": {"type": "sqlite", "path": "out.db"}, "lake": {"type": "files", "path": "lake"}}


def fill(site):
    sprint = site.add_sprint(site.add_board("ENG"))
    for issue in site.fill("ENG", 2, components=["API"]):
        site.edit(issue, 9000, sprint=sprint)
        site.comment(issue, "Hello", 8000)
        site.log_work(issue, 60, 7000, restricted_to="Staff")
        site.delete_comment(issue, site.comment(issue, "Salary", 6500), 6000)
    site.fill("BIG", 110)


def pipelines():
    def pipeline(output, table, project, **input):
        source = {"endpoint": "jira", "filter": {"projectKeys": [project]}} | input
        return {"input": source, "output": {"endpoint": output, "table": table}}

    each = {f"{to}_{it}": pipeline(to, it, "ENG", dataset=it) for to in OUTPUTS for it in DATASETS}
    return each | {"killed": pipeline("db", "big", "BIG", mode="raw", fields=["summary"])}


def main(command, folder):
    folder.mkdir()
    with SampleJira(False, lambda: NOW) as jira:
        fill(jira.site)
        endpoints = OUTPUTS | {"jira": jira.endpoint() | {"concurrency": 1}}
        config = {"endpoints": endpoints, "pipelines": pipelines()}
        (folder / "headwater.yaml").write_text(json.dumps(config, indent=1))
        subprocess.run([command, "run", *list(pipelines())[:-1]], cwd=folder, check=True)
        fetches = []

        def slow(request):  # so that a checkpoint follows the first batch, and no other comes
            if b"id in" in request.body:
                fetches.append(request)
                time.sleep(2.5 if len(fetches) == 1 else 8)

        jira.before = slow
        with subprocess.Popen([command, "run", "killed"], cwd=folder) as process:
            time.sleep(8)
            process.kill()
    with closing(sqlite3.connect(folder / "out.db")) as db:
        (folder / "tables.sql").write_text("\n".join(db.iterdump()) + "\n")
    for path in folder.glob("out.db*"):
        path.unlink()
    (folder / ".headwater" / "state").rename(folder / "state")
    shutil.rmtree(folder / ".headwater")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
