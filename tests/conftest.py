"""In CI a skipped test is a failure: there, everything that a test needs is installed."""

import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")
pytest_plugins = [
    "support.buckets",
    "support.library",
    "support.postgres",
    "support.project",
    "support.workers",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
