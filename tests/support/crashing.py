"""Uses a sink in a process that is then killed, so that it neither closes nor cleans up."""

import os
import pickle
import signal
import subprocess
import sys
import time
from unittest.mock import patch

from headwater.net.client import HttpClient
from headwater.net.gate import Gate
from headwater.support.clock import SystemClock

from support.context import make_context


def crash(output, *calls, key, sabotage=None, when=None):
    """Each call is a method of the sink, and its arguments. Gives the last one's result.

    `output` is an adapter of the sink suite. `sabotage(put)` breaks the sink first. The kill comes
    after the last call, or as soon as `when()` is true.
    """
    sink = output.sink_type.open, output.endpoint, output.settings()
    orders = pickle.dumps((sink, output.folder, key, calls, sabotage)).hex()
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", __name__, orders]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as child:
        try:
            while when and child.poll() is None and not when():
                time.sleep(0.02)
            result = None if when else child.communicate(timeout=300)[0]
        finally:
            child.kill()
    assert child.returncode == -signal.SIGKILL
    return result and pickle.loads(result)


def _main():
    orders = pickle.loads(bytes.fromhex(sys.argv[1]))
    (open_sink, endpoint, settings), folder, key, calls, sabotage = orders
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
