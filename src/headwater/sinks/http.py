"""The `http` output: sends records to an API, at least once and in order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby, islice
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from headwater.contracts import Context, Mark, Record, SinkType
from headwater.errors import OutputError, RequestError
from headwater.net.settings import HttpEndpoint, without_credentials
from headwater.net.urls import append_path
from headwater.settings import Output
from headwater.support.values import describe_key, to_json

_MOST_TWINS = 200_000  # requests that a run remembers


def _method(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


def _path(path: str) -> str:
    if path.strip().lower().startswith(("http://", "https://")):
        raise ValueError("must be a path under the endpoint's `url`, such as /orders")
    if "{" in path:
        raise ValueError("cannot hold a value of the record: every request goes to one address")
    return path.strip()


class HttpOutput(Output):
    path: Annotated[str, AfterValidator(_path)] = Field(
        "", description="Appended to the endpoint's `url`."
    )
    method: Annotated[Literal["POST", "PUT", "PATCH"], BeforeValidator(_method)] = Field(
        "POST", description="The HTTP method."
    )
    batch_size: int = Field(
        100,
        ge=1,
        description="The most records in a request, as a JSON array. With 1, each is sent as an "
        "object.",
    )

    def identity(self) -> dict[str, Any]:
        return {"path": without_credentials(self.path).lstrip("/"), "method": self.method}

    def group_size(self) -> int:
        """The source then stops at each page, so a rerun cuts requests alike at any pace."""
        return self.batch_size


class HttpSink:
    def __init__(self, endpoint: HttpEndpoint, output: HttpOutput, context: Context) -> None:
        self._output, self._key = output, context.key
        self._client = context.http(output.endpoint)
        url = without_credentials(append_path(endpoint.url, output.path))
        self._sender = to_json([context.pipeline, output.method, url])
        self._sent: Counter[bytes] = Counter()

    def exists(self) -> bool:
        return True

    def recover(self, receipt: str | None) -> None:
        """Nothing is kept hidden."""

    def write(self, records: Sequence[Record]) -> None:
        # Nothing waits for the next call. If it did, the timing of checkpoints would decide
        # where requests are cut, and a rerun would send the same records under other keys.
        if self._key or len(self._sent) > _MOST_TWINS:
            self._sent.clear()
        for batch in _batches(records, self._output.batch_size):
            body = to_json(batch[0] if self._output.batch_size == 1 else batch)
            digest = sha256(self._sender + body).digest()
            self._sent[digest] += 1  # without a key, twins are two records and not a retry
            self._send(batch, body, sha256(b"%b%d" % (digest, self._sent[digest])).hexdigest())

    def flush(self) -> None:
        """All that was written has been accepted."""

    def publish(self) -> None:
        """Nothing is kept hidden."""

    def close(self) -> None:
        """The client belongs to the run."""

    def _send(self, batch: list[Record], body: bytes, idempotency_key: str) -> None:
        method, path = self._output.method, self._output.path
        try:
            headers = {"Idempotency-Key": idempotency_key}
            self._client.request(method, path, body=body, headers=headers, writes=True)
        except RequestError as error:
            advice = " Lower the output's `batchSize`." if error.status == 413 else ""
            message = f"Could not deliver {self._describe(batch)}: {error}{advice}"
            raise OutputError(message) from None

    def _describe(self, batch: Sequence[Record]) -> str:
        first, last = describe_key(batch[0], self._key), describe_key(batch[-1], self._key)
        if len(batch) == 1:
            return first
        return f"{len(batch)} records" + (f", from {first} to {last}" if self._key else "")


def _batches(records: Sequence[Record], size: int) -> Iterator[list[Record]]:
    """Marks travel apart: a rerun gives them a new time, and so their request a new key."""
    for _, alike in groupby(records, lambda record: isinstance(record, Mark)):
        while batch := list(islice(alike, size)):
            yield batch


SINK = SinkType(HttpEndpoint, HttpOutput, HttpSink, reloads=False)
