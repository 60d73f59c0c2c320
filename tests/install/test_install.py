"""The package works where users put it: outside the checkout, from a wheel or a git URL."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).parents[2]
PINS = ["--constraint", ROOT / "requirements-dev.txt"]

pytestmark = pytest.mark.skipif(
    not (shutil.which("npm") and shutil.which("git") and (ROOT / ".git").exists()),
    reason="needs Node.js, git and a git checkout",
)


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree's files, committed afresh: nothing that git ignores comes along."""
    copy = tmp_path / "repository"
    for name in call("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        call("git", *step, cwd=copy)
    return copy


def install(folder, requirement):
    call(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "env" / "bin" / "python"]
    call(*pip, "install", "--no-compile", *PINS, requirement, cwd=folder)
    return folder / "env" / "bin" / "headwater"


def test_the_wheel_runs_the_demo_and_serves_the_console(tmp_path, repository):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=repository)
    [wheel] = (repository / "dist").iterdir()
    wheel = shutil.move(wheel, tmp_path)
    shutil.rmtree(repository)
    command = install(tmp_path, f"{wheel}[server]")
    assert "live rows equal to Jira's answer" in call(command, "demo", cwd=tmp_path)
    env = {name: value for name, value in os.environ.items() if name != "HEADWATER_TOKEN"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "env": env}
    with subprocess.Popen(
        [command, "demo", "--serve", "--port", "0"], cwd=tmp_path, **options
    ) as server:
        try:
            found = (
                re.search(r"http://127\.0\.0\.1:\d+(?=/signin)", line) for line in server.stdout
            )
            url = next(filter(None, found))[0]
            script = re.search(r'<script[^>]* src="\.?/?([^"]+)"', requests.get(url).text)[1]
            assert "ingestionUnits" in requests.get(f"{url}/{script}").text
        finally:
            server.terminate()
            server.communicate(timeout=60)
    assert server.returncode == 0


def test_a_git_url_with_no_extras_runs_the_demo_and_names_the_extra_it_lacks(tmp_path, repository):
    command = install(tmp_path, f"git+file://localhost{repository}")
    assert "live rows equal to Jira's answer" in call(command, "demo", cwd=tmp_path)
    call(command, "init", cwd=tmp_path)
    refused = subprocess.run([command, "serve"], cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode == 2 and 'pip install ".[server]"' in refused.stderr
