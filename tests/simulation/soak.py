"""`make soak`: many more simulated histories than the tests run, and many more real kills."""

import argparse
import logging
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.simulation.history import History, simulate
from support.simulation.kills import kill_at_random
from support.simulation.nesting import NestingHistory
from support.simulation.polling import PollingHistory
from support.simulation.restoring import RestoringHistory
from support.simulation.tracking import TrackingHistory

MACHINES = [PollingHistory, TrackingHistory, NestingHistory, RestoringHistory]
SLICE = 250  # histories to a seed, so that a failure is quick to replay


def histories(seed):
    logging.disable()
    History.tally.clear()
    try:
        simulate(MACHINES[seed % len(MACHINES)], SLICE, seed, shrink=False)
    except AssertionError:
        traceback.print_exc()
        print(f"To replay: --seed {seed} --histories {SLICE} --kills 0", flush=True)
        History.tally["failures"] += 1
    return History.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--histories", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="Processes. Default: one a core.")
    options = parser.parse_args()
    began, tally = time.monotonic(), Counter()
    seeds = range(options.seed, options.seed + -(-options.histories // SLICE))
    with ProcessPoolExecutor(options.jobs) as pool:
        for done in pool.map(histories, seeds):
            tally += done
            print(f"{tally['histories']:,} histories", end="\r", flush=True)
    if tally["failures"]:
        sys.exit(f"{tally['failures']} of {len(seeds)} seeds failed.")
    with tempfile.TemporaryDirectory() as folder:
        tally["real kills"] = kill_at_random(Path(folder), options.kills, options.seed)
    print(", ".join(f"{count:,} {name}" for name, count in tally.items()))
    print(f"Every check held, in {(time.monotonic() - began) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
