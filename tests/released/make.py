"""Makes the samples of what version 0.2.0 stored. Never edit one that it wrote.

It runs that release's code, so check the release out, and run this from the repository's root:

    git worktree add ../release 6332435
    PYTHONPATH=../release/src:../release/tests:tests .venv/bin/python -m released.make [CASE ...]

With no names, it makes each case that has no sample yet. It needs PostgreSQL and `pg_dump`.
Each case runs in a process of its own, and a kill is a real SIGKILL.
"""

import json
import multiprocessing
import os
import pkgutil
import re
import signal
import sys
import tempfile
import threading
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import msgspec
import psycopg
import yaml
from released import outputs, samples
from released.cases import CASES, NAME, TIME_LIMIT, Scene
from released.sources import DAY, START, stamp

import headwater

from support.postgres import throwaway_server

SAMPLES = Path(__file__).with_name("0.2.0")
# The release's own names, whatever later versions call them.
SINKS = ("sinks.files.sink:FilesSink", "sinks.sql.sink:SqlSink", "sinks.delta.sink:DeltaSink")
CHECKPOINTER = "engine.checkpoints:Checkpointer"


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def after(owner, method, act):
    owner = pkgutil.resolve_name(f"headwater.{owner}")
    real = getattr(owner, method)

    def followed(*args, **options):
        result = real(*args, **options)
        act()
        return result

    setattr(owner, method, followed)


def interrupt_after_a_checkpoint(scene, workspace, cancel):
    case = scene.case
    scene.source.latency = 61 if case.output == "delta" else 3  # each reply earns a checkpoint

    def interrupt():
        if not re.search(case.once, msgspec.json.encode(workspace.store.read(NAME)).decode()):
            return
        if case.ending == "killed":
            die()
        elif case.pages_by_number:
            cancel.set()
            time.sleep(1)  # another thread passes it on to the run
        else:
            scene.clock.time += TIME_LIMIT

    after(CHECKPOINTER, "checkpoint", interrupt)


def play(case, folder, checkpointed):
    """Does the runs. The file `checkpointed` gets the keys that a checkpoint has covered."""
    scene, cancel, step = Scene(case, folder), threading.Event(), 0
    scene.project.path.write_text(yaml.safe_dump(scene.config(), sort_keys=False))

    def note():
        checkpointed.write_text(json.dumps(sorted({key for key, _ in scene.rows()})))

    for number, kind in enumerate(case.runs, 1):
        if kind in ("sweep", "poll"):
            scene.change(step := step + 1)
        ending = case.ending if number == len(case.runs) else "finished"
        with patch("socket.gethostname", lambda: "host"), scene.project.load() as workspace:
            if ending in ("stopped", "killed"):
                after(CHECKPOINTER, "checkpoint", note)
                interrupt_after_a_checkpoint(scene, workspace, cancel)
            elif ending == "killed-after-flush":
                for sink in SINKS:
                    after(sink, "flush", die)
            elif ending == "killed-before-publish":
                for sink in SINKS:
                    pkgutil.resolve_name(f"headwater.{sink}").publish = die
            since = stamp(START - 30 * DAY) if kind == "backfill" else None
            run = workspace.run(NAME, sweep=kind == "sweep", since=since, cancel=cancel)
        assert run.status == {"finished": "succeeded", "stopped": "stopped"}.get(ending), run
        note()


def make(name, server):
    case = CASES[name]
    database = outputs.database(server) if case.uses_postgres else nullcontext()
    with tempfile.TemporaryDirectory() as scratch, database:
        folder, checkpointed = Path(scratch, "project").resolve(), Path(scratch, "checkpointed")
        folder.mkdir()
        fork = multiprocessing.get_context("fork")
        process = fork.Process(target=play, args=(case, folder, checkpointed))
        process.start()
        process.join()
        assert process.exitcode == (-signal.SIGKILL if "killed" in case.ending else 0), name
        if case.state == "postgres":  # the killed run's lease ends, whatever a test's date is
            with psycopg.connect(outputs.POSTGRES) as db:
                db.execute(
                    "UPDATE ops._headwater_pipelines SET held_until = '2020-01-01' "
                    "WHERE held_until IS NOT NULL"
                )
        notes = {"checkpointed": checkpointed.read_text()} if "killed" in case.ending else {}
        samples.freeze(folder, SAMPLES / f"{name}.yaml", notes, postgres=case.uses_postgres)


if __name__ == "__main__":
    if Path(headwater.__file__).is_relative_to(Path(__file__).parents[2] / "src"):
        sys.exit("Put the release's src first on PYTHONPATH. This is the working copy's.")
    SAMPLES.mkdir(exist_ok=True)
    with throwaway_server() as url:
        for name in sys.argv[1:] or [it for it in CASES if not (SAMPLES / f"{it}.yaml").exists()]:
            make(name, url)
            print(name, flush=True)
