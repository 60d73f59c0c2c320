"""Uses a sink in a process that is then killed, so that it neither closes nor cleans up."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

from headwater.net.client import HttpClient
from headwater.net.gate import Gate
from headwater.support.clock import SystemClock

from support.context import make_context


def crash(output, *calls, key, sabotage=None):
    """Each call is a method of the sink, and its arguments. Gives the last one's result.

    `output` is an adapter of the sink suite. `sabotage(put)` breaks the sink first.
    """
    sink = output.sink_type.open, output.endpoint, output.settings()
    child = subprocess.run(
        [sys.executable, "-m", __name__],
        input=pickle.dumps((sink, output.folder, key, calls, sabotage)),
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        timeout=300,
    )
    assert child.returncode == -signal.SIGKILL, child.stderr.decode()
    return pickle.loads(child.stdout)


def _main():
    (open_sink, endpoint, settings), folder, key, calls, sabotage = pickle.load(sys.stdin.buffer)
    if sabotage:
        sabotage(lambda target, value: patch(target, value).start())

    def client(name):
        return HttpClient(endpoint, context, Gate(1, None, SystemClock()), lambda: None)

    context = make_context(folder, key=key, http=client)
    sink = open_sink(endpoint, settings, context)
    results = [getattr(sink, method)(*arguments) for method, *arguments in calls]
    os.write(sys.stdout.fileno(), pickle.dumps(results[-1]))
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _main()
