"""Times headwater beside dlt, on the sample servers, into DuckDB and PostgreSQL. `make bench`

"Busy" is how full headwater kept its 8 connections, from its first request to its last. "Waiting"
is the time that its requests would take if all 8 were always full: the limit that latency sets.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import duckdb
import psycopg
from chart import draw
from harness import HEADWATER, configure, measure
from jobs import JOBS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.postgres import throwaway_server

CONNECTIONS = 8
COLUMNS = [
    "Job",
    "Into",
    "headwater",
    "dlt",
    "Faster",
    "Requests, ours and dlt's",
    "Waiting",
    "Busy",
]


class Result(NamedTuple):
    seconds: float
    peak: int  # MB
    requests: int
    span: float  # seconds from the first request's start to the last one's end


@contextmanager
def connected(place):
    """`place` is a DuckDB file, or a PostgreSQL URL."""
    is_file = isinstance(place, Path)
    with duckdb.connect(place) if is_file else psycopg.connect(place, autocommit=True) as db:
        yield db


def once(peer, name, server, work, postgres):
    """One load into an empty database, with its rows counted. With no `peer` it is headwater's."""
    with tempfile.TemporaryDirectory() as folder:
        place = postgres or Path(folder, "out.duckdb")
        output = {"type": "duckdb", "path": str(place)}
        if postgres:
            output = {"type": "postgres", "url": postgres, "schema": "copy"}
            with connected(postgres) as db:
                db.execute("DROP SCHEMA IF EXISTS copy, copy_staging CASCADE")
        configure(folder, work.source, output, next(iter(work.rows)))
        command = [*peer, name, server.url, place, *work.arguments] if peer else HEADWATER
        answered = []
        server.before = lambda _: answered.append(time.perf_counter())
        for _ in range(JOBS[name].runs):
            answered.clear()
            seconds, peak = measure(command, folder)
        with connected(place) as db:
            for table, count in work.rows.items():
                schema = "copy" if peer or postgres else "main"
                query = f"SELECT count(*), count(DISTINCT id) FROM {schema}.{table}"
                if (rows := db.execute(query).fetchone()) != (count, count):
                    tool = "dlt" if peer else "headwater"
                    raise SystemExit(f"{tool} loaded {rows} rows and keys of {count} {table}")
    return Result(seconds, peak, len(answered), answered[-1] - answered[0] + server.latency)


def summary(results):
    seconds, peaks, requests, spans = zip(*results, strict=True)
    return Result(median(seconds), max(peaks), max(requests), median(spans))


def cells(ours, theirs, latency):
    waiting = ours.requests * latency / CONNECTIONS
    return [
        *(f"{it.seconds:.2f} s, {it.peak:,} MB" for it in (ours, theirs)),
        f"{theirs.seconds / ours.seconds:.1f}x",
        f"{ours.requests:,} and {theirs.requests:,}",
        *([f"{waiting:.2f} s", f"{waiting / ours.span:.0%}"] if latency else ["", ""]),
    ]


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"Default: all of {', '.join(JOBS)}.")
    parser.add_argument("--peer", type=Path, required=True, help="A Python that has dlt.")
    parser.add_argument("--runs", type=int, default=3, help="Of each tool. The median counts.")
    parser.add_argument("--scale", type=float, default=1, help="0.1 loads a tenth as much.")
    parser.add_argument("--chart", type=Path, help="Where to write an SVG of the results.")
    options = parser.parse_args()
    if unknown := [name for name in options.jobs if name not in JOBS]:
        parser.error(f"there is no job {unknown[0]}. Choose from {', '.join(JOBS)}")
    if options.runs < 1 or options.scale < 0.01:
        parser.error("--runs must be at least 1, and --scale at least 0.01")
    return options


def main():
    options, bars = arguments(), []
    peer = [options.peer.absolute(), Path(__file__).with_name("dlt_jobs.py").absolute()]
    jobs = {name: JOBS[name] for name in options.jobs or JOBS}
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    with ExitStack() as stack:
        urls = {"DuckDB": None}
        if any("PostgreSQL" in job.engines for job in jobs.values()):
            urls["PostgreSQL"] = f"{stack.enter_context(throwaway_server(durable=True))}/postgres"
        for name, job in jobs.items():
            count = int(job.count * options.scale)
            with job.server() as server:
                server.keep_requests = 0
                work, title = job.prepare(server, count), job.title.format(count)
                for engine in job.engines:
                    rounds = [
                        [once(tool, name, server, work, urls[engine]) for tool in (None, peer)]
                        for _ in range(options.runs)
                    ]
                    ours, theirs = map(summary, zip(*rounds, strict=True))
                    row = [title, engine, *cells(ours, theirs, server.latency)]
                    print(f"| {' | '.join(row)} |", flush=True)
                    bars.append((f"{title}, {engine}", ours.seconds, theirs.seconds))
    if options.chart:
        options.chart.write_text(draw(bars))


if __name__ == "__main__":
    main()
