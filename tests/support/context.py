"""A run's context for testing one source, filter or sink without the runner."""

from headwater.contracts import Context
from headwater.settings import TableSpec
from headwater.support.clock import Stop, SystemClock
from headwater.support.redaction import Secrets
from headwater.support.threads import in_thread


def _no_endpoint(name):
    raise AssertionError(f"pass http= to make_context to reach the endpoint {name}")


def _failed(message):
    raise AssertionError(f"pass fail= to make_context to expect this: {message}")


def _set_aside(rejected):
    raise AssertionError(f"pass set_aside= to make_context to expect this: {rejected}")


def make_context(folder, **overrides):
    """The key is `id`. Pass `warn=warnings.append` to see warnings."""
    clock = overrides.get("clock") or SystemClock()
    defaults = {
        "pipeline": "orders",
        "folder": folder,
        "spec": TableSpec("orders", overrides.pop("key", ("id",))),
        "clock": clock,
        "stop": Stop(clock),
        "spawn": in_thread,
        "secrets": Secrets(),
        "http": _no_endpoint,
        "warn": lambda message: None,
        "fail": _failed,
        "doubt": _failed,
        "set_aside": _set_aside,
    }
    return Context(**defaults | overrides)
