"""CPU time and bytes written as a load into SQLite grows tenfold, with random and rising keys."""

import argparse
import sqlite3
import tempfile
import uuid
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

from harness import HEADWATER, configure, cost

from headwater.demo.server import Response, SampleServer

PAGE = 1000
LIST = {
    "path": "/orders",
    "dataField": "data",
    "key": "id",
    "pagination": {"type": "cursor", "param": "cursor", "nextField": "next"},
}
KEYS = {
    "Random": lambda n: uuid.UUID(bytes=blake2b(b"%d" % n, digest_size=16).digest()),
    "Rising": lambda n: uuid.UUID(int=n),
}


class Orders(SampleServer):
    """Records of about 200 bytes, with UUIDs for keys."""

    def __init__(self, count, key):
        super().__init__()
        self.count, self.key, self.keep_requests = count, key, 0

    def answer(self, request):
        start = int(request.query.get("cursor", 0))
        numbers = range(start, min(start + PAGE, self.count))
        orders = [
            {
                "id": str(self.key(n)),
                "customer": f"Customer {n % 9973}",
                "total": n % 997 + 0.5,
                "status": "paid",
                "note": "Leave it with a neighbour if nobody is in.",
                "updated_at": "2026-01-02T12:00:00Z",
            }
            for n in numbers
        ]
        return Response(
            {"data": orders, "next": numbers.stop if numbers.stop < self.count else None}
        )


def load(count, key):
    with Orders(count, key) as api, tempfile.TemporaryDirectory() as folder:
        source = {"type": "http", "url": api.url}, LIST
        configure(folder, source, {"type": "sqlite", "path": "out.db"}, "orders")
        spent = cost(HEADWATER, folder)
        with closing(sqlite3.connect(Path(folder, "out.db"))) as db:
            if (rows := db.execute("SELECT count(*) FROM orders").fetchone()) != (count,):
                raise SystemExit(f"{rows} rows were loaded, of {count}")
    return spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="In the smaller load.")
    rows = parser.parse_args().rows
    print(f"| Keys | {rows:,} rows | {10 * rows:,} rows | CPU grows |\n|---|---|---|---|")
    for title, key in KEYS.items():
        small, large = load(rows, key), load(10 * rows, key)
        cells = ("{:.1f} s, {:,} MB written, {} MB peak".format(*it) for it in (small, large))
        print(f"| {title} | {' | '.join(cells)} | {large[0] / small[0]:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
