"""Proof that the histories can fail: each breaks a promise when its safeguard is taken out."""

from contextlib import contextmanager
from importlib import import_module

import pytest

AREAS = ["engine", "outputs", "http", "paging", "sign_ins", "jira"]


def rows():
    """A table that cannot be imported gives its error. Raised here, it would stop every test."""
    for area in AREAS:
        try:
            table = import_module(f"simulation.sabotages.{area}").SABOTAGES
        except Exception as error:
            yield pytest.param(error, id=area)
        else:
            for row in table:
                yield pytest.param(row, id=f"{area}-{row.history.__name__.removeprefix('test_')}")


@contextmanager
def patched(*patches):
    with pytest.MonkeyPatch.context() as monkeypatch:
        for patch in patches:
            monkeypatch.setattr(*patch)
        yield


@pytest.mark.parametrize("row", list(rows()))
def test_a_history_notices_a_missing_safeguard(request, row):
    if isinstance(row, Exception):
        raise row
    for mark in getattr(row.history, "pytestmark", []):
        if mark.name == "usefixtures":
            for name in mark.args:
                request.getfixturevalue(name)
    order = {"first": row.likely} if row.likely else {}
    with patched(*row.patches), pytest.raises(AssertionError, match=row.promise):
        row.history(**order)
    if row.each_is_enough:
        for patch in row.patches:
            with patched(patch):
                row.history()
