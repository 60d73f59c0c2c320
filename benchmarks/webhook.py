"""Seconds from an edit in the sample Jira to its row, under `serve` with a webhook."""

import hmac
import json
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import requests
from harness import HEADWATER, measure

from headwater.demo.jira import SampleJira, populate

SECRET, EDITS = b"a benchmark's secret", 10
SIGNED = {"X-Hub-Signature": f"sha256={hmac.new(SECRET, b'{}', 'sha256').hexdigest()}"}


def seconds_to_row(jira, issue, hook, database):
    began, summary = time.monotonic(), f"Edited at {time.time()}"
    jira.site.edit(issue, summary=summary)
    requests.post(hook, b"{}", headers=SIGNED).raise_for_status()
    with closing(sqlite3.connect(database)) as db:
        while not db.execute("SELECT 1 FROM issues WHERE summary = ?", [summary]).fetchall():
            if time.monotonic() > began + 60:
                sys.exit("The edit did not arrive.")
            time.sleep(0.02)
    return time.monotonic() - began


def main():
    with SampleJira(True) as jira, tempfile.TemporaryDirectory() as folder:
        populate(jira.site, count=1000)
        endpoints = {"jira": jira.endpoint(), "db": {"type": "sqlite", "path": "out.db"}}
        pipeline = {"input": {"endpoint": "jira", "datasets": "all"}, "output": {"endpoint": "db"}}
        pipeline["webhook"] = {"secret": SECRET.decode()}
        config = {"endpoints": endpoints, "pipelines": {"jira": pipeline}}
        Path(folder, "headwater.yaml").write_text(json.dumps(config))
        measure(HEADWATER, folder)
        jira.latency = 0.15
        serve = [*HEADWATER[:-1], "serve", "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(serve, cwd=folder, text=True, **pipes) as server:
            try:
                hook = re.search(r"http://[^/]+", server.stdout.readline())[0] + "/hooks/jira"
                times = [
                    seconds_to_row(jira, issue, hook, Path(folder, "out.db"))
                    for issue in list(jira.site.issues.values())[:EDITS]
                ]
            finally:
                server.terminate()
    print(f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s, of {EDITS} edits")


if __name__ == "__main__":
    main()
