import pytest

from support.simulation.tables import Postgres


@pytest.fixture
def postgres_histories(postgres_server, monkeypatch):
    monkeypatch.setattr(Postgres, "server", postgres_server)
