"""Peak memory of a large sweep, and of many parents with what their checkpoints cost."""

import argparse
import json
import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from harness import HEADWATER, configure, measure

from headwater.demo.server import Reply, SampleServer

PAGE = 1000
SINCE = {"timestamp": {"queryParam": "since"}}
LIST = {
    "path": "/items",
    "dataField": "data",
    "key": "id",
    "pagination": {"type": "cursor", "param": "cursor", "nextField": "next"},
    "statePersistence": SINCE,
}

# Runs headwater, and notes the seconds and the bytes of each write of state.
_WATCHED = """
import json, sys, time
from headwater.__main__ import main
from headwater.state.state_file import StateFile

def watched(self, document, changed, write=StateFile.write):
    size = lambda path: path.stat().st_size if path.exists() else 0
    before, began = size(self._journal), time.thread_time()
    write(self, document, changed)
    took, grown = time.thread_time() - began, size(self._journal) - before
    with open("writes.jsonl", "a") as file:
        print(json.dumps([took, grown if grown > 0 else size(self.path)]), file=file)

StateFile.write, sys.argv = watched, ["headwater", "run"]
main()
"""


class Items(SampleServer):
    """Every item has one part. Nothing is recent, so a poll finds nothing."""

    def __init__(self, count):
        super().__init__()
        self.count, self.keep_requests, self.changed = count, 0, False

    def answer(self, request):
        if "since" in request.query:
            return Reply({"data": []})
        if request.path != "/items":
            return Reply({"data": [{"id": 1}]})
        start = int(request.query.get("cursor", 0))
        ids = range(start, min(start + PAGE, self.count))
        items = [
            {"id": id, "name": f"Item {id}", "price": id % 997 + (self.changed and id % PAGE == 1)}
            for id in ids
            if not (self.changed and id % PAGE == 0)
        ]
        return Reply({"data": items, "next": ids.stop if ids.stop < self.count else None})


def expect(folder, query, wanted):
    with closing(sqlite3.connect(Path(folder, "out.db"))) as db:
        if (found := db.execute(query).fetchone()) != wanted:
            raise SystemExit(f"{query} gave {found}, not {wanted}")


def set_up(folder, api, input):
    endpoint = {"type": "http", "url": api.url}
    configure(folder, (endpoint, input), {"type": "sqlite", "path": "out.db"}, "items")


def sweep(count):
    with Items(count) as api, tempfile.TemporaryDirectory() as folder:
        set_up(folder, api, LIST)
        measure(HEADWATER, folder)
        api.changed = True
        seconds, peak = measure([*HEADWATER, "--sweep"], folder)
        edited = "sum(price != id % 997)"
        expect(folder, f"SELECT count(_deleted_at), {edited} FROM items", (count // PAGE,) * 2)
    print(f"A sweep of {count:,} rows: {peak} MB, {seconds:.0f} s", flush=True)


def parents(count):
    parts = {"path": "/items/{items.id}/parts", "dataField": "data", "key": "id"}
    with Items(count) as api, tempfile.TemporaryDirectory() as folder:
        set_up(folder, api, LIST | {"children": {"parts": parts | {"statePersistence": SINCE}}})
        for title in ("first load", "poll"):
            seconds, peak = measure([sys.executable, "-c", _WATCHED], folder)
            expect(folder, "SELECT count(*) FROM parts", (count,))
            log = Path(folder, "writes.jsonl")
            took, sizes = zip(*map(json.loads, log.read_text().splitlines()), strict=True)
            log.unlink()
            print(
                f"{count:,} parents, {title}: {peak} MB, {seconds:.0f} s. State is "
                f"{sizes[-1] / 2**20:.1f} MB. The median of {len(sizes)} checkpoints writes "
                f"{statistics.median(sizes) / 1024:.0f} KB in "
                f"{statistics.median(took) * 1000:.0f} ms of CPU.",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000, help="0 leaves it out.")
    parser.add_argument("--parents", type=int, default=100_000, help="0 leaves it out.")
    options = parser.parse_args()
    if options.rows:
        sweep(options.rows)
    if options.parents:
        parents(options.parents)
