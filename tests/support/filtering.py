"""Opens a filter, or a client for a sample server, the way a run does."""

from importlib.metadata import entry_points
from pathlib import Path

import pytest
from pydantic import ValidationError

from headwater.contracts import Rejected
from headwater.errors import HeadwaterError
from headwater.net.client import HttpClient
from headwater.net.gate import Gate
from headwater.net.settings import HttpEndpoint
from headwater.settings import Surroundings

from support.context import make_context

ENDPOINT_TYPES = {"crm": "http", "jira": "jira", "db": "sqlite"}


def checked(settings, folder=Path()):
    plugin = entry_points(group="headwater.filters")[settings["type"]].load()
    scope = Surroundings(folder, ENDPOINT_TYPES, ("id",))
    return plugin, plugin.settings.model_validate(settings, context=scope)


def opened(settings, folder=Path(), **context):
    plugin, parsed = checked(settings, folder)
    return plugin.open(parsed, make_context(folder, **context))


def through(settings, record, folder=Path(), **context):
    [result] = opened(settings, folder, **context)([record])
    return result


def refusal(settings, folder=Path()):
    """What `validate` would say."""
    with pytest.raises(ValidationError) as caught:
        checked(settings, folder)
    return " ".join(problem["msg"] for problem in caught.value.errors())


def failure(settings, record, folder=Path(), **context):
    """What the run would say as it fails."""
    with pytest.raises(HeadwaterError) as caught:
        through(settings, record, folder, **context)
    return str(caught.value)


def rejection(settings, record, folder=Path(), **context):
    """Why the record would be set aside."""
    result = through(settings, record, folder, **context)
    assert isinstance(result, Rejected), result
    return result.reason


def client_for(server, **settings):
    endpoint = HttpEndpoint.model_validate(
        {"type": "http", "url": server.url, "retries": 0} | settings
    )
    context = make_context(Path())
    gate = Gate(endpoint.concurrency, None, context.clock)
    return HttpClient(endpoint, context, gate, lambda: None)
