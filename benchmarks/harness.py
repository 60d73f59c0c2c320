"""What the benchmarks share: the two sources' configs, and measuring a whole process."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

HEADWATER = [sys.executable, "-m", "headwater", "run"]

# A child's peak memory starts from its parent's, and ours holds the sample data. So a small
# process stands between.
_BETWEEN = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
sys.exit(bool(status))
"""


def measure(command, folder):
    """Seconds from start to exit, and peak resident memory in MB."""
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _BETWEEN, *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command[:3]))} failed:\n{done.stderr[-3000:]}")
    return time.perf_counter() - began, int(done.stdout)


def cost(command, folder):
    """Seconds of CPU, MB written (on Linux) and peak memory in MB. No sample server is counted."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _, peak = measure(command, folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, (after.ru_oublock - before.ru_oublock) // 2048, peak


def order_input(shop):
    shop.max_limit, shop.keep_requests = 1000, 0
    paging = {"type": "cursor", "param": "cursor", "nextField": "meta.next"}
    return {"type": "http", "url": f"{shop.url}/api"}, {
        "path": "/orders",
        "dataField": "data",
        "key": "id",
        "pagination": paging | {"limitParam": "limit", "limit": 1000},
        "statePersistence": {"timestamp": {"queryParam": "since"}},
    }


def issue_input(jira):
    jira.keep_requests = 0
    return jira.endpoint(), {"mode": "raw"}


def configure(folder, source, database, table):
    endpoint, input = source
    pipeline = {
        "input": {"endpoint": "from", **input},
        "output": {"endpoint": "to", "table": table},
    }
    config = {"endpoints": {"from": endpoint, "to": database}, "pipelines": {table: pipeline}}
    Path(folder, "headwater.yaml").write_text(json.dumps(config))
