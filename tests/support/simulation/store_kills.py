"""SIGKILLs to a real process, at random among its writes to an object store."""

import subprocess
import sys
from itertools import count

from support.store_proxy import Call


def kill_in_writes(project, proxy, rng, kills, *, kinds, between, prelude="pass"):
    """Runs `headwater run` until that many runs were killed, and gives the call that each died in.

    A run dies at one of its first writes of one of `kinds`, before or after the store applies it.
    A run that makes too few ends well. `between()` comes after each run, and should change the
    source. `prelude` is Python that each run starts with, as to bring checkpoints closer.
    """
    command = [sys.executable, "-c", f"{prelude}\nimport headwater.__main__ as m; m.main()", "run"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    fatal = []
    for _ in range(4 * kills):
        trap = _Trap(rng.choice(kinds), int(rng.expovariate(0.25)), applied=rng.random() < 0.5)
        proxy.answer = trap
        with subprocess.Popen(command, cwd=project.folder, **pipes) as trap.process:
            try:
                printed = trap.process.communicate(timeout=300)[0]
            finally:
                trap.process.kill()
        proxy.answer = Call.forward
        assert trap.call or trap.process.returncode == 0, printed
        fatal += [trap.call] if trap.call else []
        between()
        if len(fatal) == kills:
            return fatal
    raise AssertionError(f"only {len(fatal)} runs wrote enough to be killed")


class _Trap:
    def __init__(self, kind, spared, applied):
        self._kind, self._spared, self._applied = kind, spared, applied
        self._seen = count()
        self.process = self.call = None

    def __call__(self, call):
        if call.kind != self._kind or next(self._seen) != self._spared:
            return call.forward()
        if self._applied:
            call.forward()
        self.call = call
        self.process.kill()
        return None
