"""Proof that histories can fail: with a safeguard taken out, one of them must break a promise."""

import pytest

from support.simulation.history import simulate

BROKEN_PROMISE = "lost|stale|surplus|were marked|came twice|quiet poll delivered|state is torn"


def assert_noticed(sabotage, machine, broken=BROKEN_PROMISE, **fixed):
    """`sabotage` is given a `setattr` that is undone afterwards. `broken` matches the failure."""
    with pytest.MonkeyPatch.context() as patch:
        sabotage(patch.setattr)
        with pytest.raises(AssertionError, match=broken):
            simulate(machine, 3000, shrink=False, **fixed)
