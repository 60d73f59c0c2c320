"""What the stored index of a files output costs: a load, a quiet poll, a sweep, and a lost disk."""

import argparse
import shutil
import tempfile
from pathlib import Path

from harness import HEADWATER, configure, cost, measure, order_input

from headwater.demo.shop import SampleShop

OUTPUTS = {
    "SQLite": {"type": "sqlite", "path": "out.db"},
    "Files": {"type": "files", "path": "lake"},
}


def lines_in(folder):
    return sum(part.read_bytes().count(b"\n") for part in Path(folder, "lake/copy").iterdir())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=2_000_000)
    count = parser.parse_args().records
    with SampleShop() as shop, tempfile.TemporaryDirectory() as folder:
        shop.fill(count)
        print(f"| {count:,} records | Seconds | Peak memory |\n|---|---|---|")

        def show(title, seconds, peak):
            print(f"| {title} | {seconds:.2f} | {peak} MB |", flush=True)

        for name, output in OUTPUTS.items():
            shutil.rmtree(Path(folder, ".headwater"), ignore_errors=True)
            configure(folder, order_input(shop), output, "copy")
            seconds, _, peak = cost(HEADWATER, folder)
            show(f"A load into {name}, in CPU seconds", seconds, peak)
        show("A quiet poll", *measure(HEADWATER, folder))
        shop.add()
        show("A poll that finds one record", *measure(HEADWATER, folder))
        shop.orders[1]["status"] = "edited without its time"
        seconds, _, peak = cost([*HEADWATER, "--sweep"], folder)
        show("A sweep, in CPU seconds", seconds, peak)
        shutil.rmtree(Path(folder, ".headwater"))
        shop.add()
        show("A poll that finds one record, with no state on disk", *measure(HEADWATER, folder))
        if (lines := lines_in(folder)) != count + 3:
            raise SystemExit(f"The files have {lines:,} lines, not {count + 3:,}")
        blobs = Path(folder, "lake/.copy.headwater.d").iterdir()
        print(f"\nThe index takes {sum(it.stat().st_size for it in blobs) / 2**20:.0f} MB.")


if __name__ == "__main__":
    main()
