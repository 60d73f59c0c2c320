"""Adapters that put the files and HTTP outputs through the sink suite."""

import csv
import io
import json
from contextlib import closing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from headwater.demo.server import SampleServer
from headwater.sinks import files, http

from support.context import make_context
from support.filtering import client_for


def read_part(part):
    return decode_part(part.name, part.read_bytes())


def decode_part(name, content):
    if name.endswith(".parquet"):
        # One of Arrow's threads that holds Python's bytes can abort the process at its exit.
        parquet = pq.ParquetFile(pa.BufferReader(content), pre_buffer=False)
        return parquet.read(use_threads=False).to_pylist()
    file = io.StringIO(content.decode(), newline="")
    return list(csv.DictReader(file) if name.endswith(".csv") else map(json.loads, file))


class Files:
    sink_type = files.SINK

    def __init__(self, folder, format):
        self.folder = folder
        self.endpoint = files.SINK.endpoint(type="files", path="lake", format=format)

    def settings(self):
        return files.SINK.output(endpoint="out", table="orders")

    def open(self, **context):
        context = make_context(self.folder, **context)
        return closing(files.SINK.open(self.endpoint, self.settings(), context))

    def traces(self):
        return list(self.folder.iterdir())

    def rows(self):
        parts = (self.folder / "lake" / "orders").glob(f"*.{self.endpoint.format}")
        return [row for part in sorted(parts) for row in read_part(part)]


class BucketFiles(Files):
    def __init__(self, folder, bucket, format):
        self.folder, self.bucket = folder, bucket
        self.endpoint = files.SINK.endpoint(**bucket.endpoint("files", format=format))

    def traces(self):
        return self.bucket.names()

    def rows(self):
        return self.bucket.rows("orders")


class Http:
    sink_type = http.SINK

    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        self.endpoint = client_for(server).endpoint

    def settings(self):
        return http.SINK.output(endpoint="out")

    def open(self, **context):
        client = client_for(self.server)
        context = make_context(self.folder, http=lambda name: client, **context)
        return closing(http.SINK.open(self.endpoint, self.settings(), context))

    def traces(self):
        return self.server.requests

    def rows(self):
        """As a receiver has them that drops a request whose Idempotency-Key it has had."""
        taken = {}
        for request in self.server.requests:
            taken.setdefault(request.headers["Idempotency-Key"], request.json)
        return [row for rows in taken.values() for row in rows]


@pytest.fixture
def jsonl_files(tmp_path):
    return Files(tmp_path, "jsonl")


@pytest.fixture
def csv_files(tmp_path):
    return Files(tmp_path, "csv")


@pytest.fixture
def parquet_files(tmp_path):
    return Files(tmp_path, "parquet")


@pytest.fixture
def s3_jsonl(tmp_path, bucket):
    return BucketFiles(tmp_path, bucket, "jsonl")


@pytest.fixture
def s3_csv(tmp_path, bucket):
    return BucketFiles(tmp_path, bucket, "csv")


@pytest.fixture
def s3_parquet(tmp_path, bucket):
    return BucketFiles(tmp_path, bucket, "parquet")


@pytest.fixture
def http_api(tmp_path):
    with SampleServer() as server:
        yield Http(tmp_path, server)
