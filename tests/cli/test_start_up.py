"""A command imports no other, since cron starts one for every poll."""

import subprocess
import sys

import pytest

SHOW = """
import sys
from headwater.__main__ import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize("before", [[], ["-c", "serve"]])
def test_run_imports_no_other_command(before):
    command = [sys.executable, "-c", SHOW, *before, "run", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "headwater.cli.run" in imported and "headwater.cli.serve" not in imported
