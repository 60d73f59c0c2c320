"""Fixtures for S3 on loopback: moto's server, and a fresh bucket in it for each test."""

import os
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import pytest
import requests
from obstore.store import S3Store

from support.appending import decode_part
from support.postgres import free_port

KEY_ID, SECRET_KEY = "AKIASAMPLE0KEY0ID", "sample/secret+key"


class Bucket:
    def __init__(self, server, name=None):
        self.server, self.name = server, name or f"lake-{uuid.uuid4().hex[:12]}"
        self.url = f"s3://{self.name}"
        self.options = {
            "endpoint": server,
            "region": "us-east-1",
            "access_key_id": KEY_ID,
            "secret_access_key": SECRET_KEY,
        }
        self.store = S3Store(self.name, config=self.options, client_options={"allow_http": True})

    def create(self):
        requests.put(f"{self.server}/{self.name}", timeout=30).raise_for_status()
        return self

    def endpoint(self, type, server=None, **settings):
        """The settings of an endpoint at the prefix `raw`. `server` is a proxy to go through."""
        options = self.options | {"endpoint": server or self.server}
        return {"type": type, "path": f"{self.url}/raw", "options": options, **settings}

    def names(self, prefix=None):
        """Of all objects under a folder, however deep, in order."""
        return sorted(it["path"] for it in self.store.list(prefix).collect())

    def read(self, name):
        return bytes(self.store.get(name).bytes())

    def rows(self, table):
        """What a reader finds that takes every object under a table's prefix, in order."""
        names = self.names(f"raw/{table}")
        return [row for name in names for row in decode_part(name, self.read(name))]


@contextmanager
def throwaway_s3():
    """In a process of its own, so that it takes no time from the threads of a test."""
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as moto:
        try:
            while not _answers(url):
                assert moto.poll() is None, "moto's server did not start"
                time.sleep(0.1)
            yield url
        finally:
            moto.kill()


@pytest.fixture(scope="session")
def s3_server():
    with throwaway_s3() as url:
        yield url


def _answers(url):
    try:
        return requests.get(f"{url}/moto-api/data.json", timeout=60).ok
    except requests.ConnectionError:
        return False


@pytest.fixture
def no_cloud(monkeypatch):
    """Hides this machine's cloud variables, and keeps any search for keys on loopback."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_")):
            monkeypatch.delenv(name)
    nowhere = f"127.0.0.1:{free_port()}"
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_METADATA_ENDPOINT", "AZURE_MSI_ENDPOINT"):
        monkeypatch.setenv(name, f"http://{nowhere}")
    for name in ("GCE_METADATA_HOST", "GCE_METADATA_IP"):
        monkeypatch.setenv(name, nowhere)


@pytest.fixture
def bucket(s3_server, no_cloud):
    return Bucket(s3_server).create()
