"""The `http` output: sends records to an API, at least once and in order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby, islice
from typing import Annotated, Any, Literal, NamedTuple

from msgspec.structs import replace
from pydantic import AfterValidator, BeforeValidator, Field

from headwater.contracts import Context, Mark, Record, SinkType
from headwater.errors import OutputError, RequestError
from headwater.net.failures import Envelope, ErrorField, failure_in, refuse_failure
from headwater.net.reply import Reply
from headwater.net.settings import HttpEndpoint, without_credentials
from headwater.net.urls import append_path
from headwater.settings import Output
from headwater.sinks.http_results import (
    hints_at_refusal,
    listed_failures,
    refused_records,
    says_none_refused,
    without_echoes,
)
from headwater.sinks.refusals import Refusals, as_reason
from headwater.sinks.sanitize import Sanitizer
from headwater.support.quotations import excerpt, without_values
from headwater.support.values import describe_key, to_json

_MOST_REMEMBERED = 200_000  # requests that a run remembers
_MULTI_STATUS = 207
_BAD_RECORD = (_MULTI_STATUS, 400, 409, 422)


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
        description="The most records per request, as a JSON array. With 1, each is sent as an "
        "object.",
    )
    error_field: ErrorField = Field(
        None, description="Where a 2xx reports a failure, or `false`. As in an HTTP input."
    )

    def identity(self) -> dict[str, Any]:
        return {"path": without_credentials(self.path).lstrip("/"), "method": self.method}

    def group_size(self) -> int:
        """The source then stops at each page, so a rerun cuts requests alike at any pace."""
        return self.batch_size


class _Item(NamedTuple):
    number: int
    record: Record
    json: bytes
    version: str


class HttpSink:
    def __init__(self, endpoint: HttpEndpoint, output: HttpOutput, context: Context) -> None:
        self._output, self._key = output, context.key
        self._client = context.http(output.endpoint)
        url = without_credentials(append_path(endpoint.url, output.path))
        self._sender = to_json([context.pipeline, output.method, url])
        self._sent: Counter[bytes] = Counter()
        self._sanitizer, self._refusals = Sanitizer(context.warn), Refusals(context)

    def exists(self) -> bool:
        return True

    def recover(self, receipt: str | None) -> None:
        """Nothing is kept hidden."""

    def write(self, records: Sequence[Record]) -> None:
        self.send(records, [""] * len(records))

    def send(self, records: Sequence[Record], versions: Sequence[str]) -> None:
        # All records are sent within this call. If some were held back, the timing of checkpoints
        # would decide how requests are split, and a rerun would send the same records under other
        # idempotency keys.
        if self._key or len(self._sent) > _MOST_REMEMBERED:
            self._sent.clear()
        bad: dict[int, str] = {}
        bodies = self._sanitizer.encode(records, bad)
        items = list(map(_Item, self._refusals.number(records), records, bodies, versions))
        for at, reason in bad.items():
            self._refusals.add(items[at].number, records[at], reason)
        for batch in _batches([it for it in items if it.json], self._output.batch_size):
            self._deliver(batch)
        self._refusals.tell()

    def flush(self) -> None:
        """All that was written has been accepted."""

    def publish(self) -> None:
        """Nothing is kept hidden."""

    def close(self) -> None:
        """The client belongs to the run."""

    def _deliver(self, batch: list[_Item]) -> None:
        """A refused batch goes again in halves, in order, until each bad record stands alone."""
        try:
            self._send(batch)
        except RequestError as error:
            if error.status not in _BAD_RECORD:
                advice = " Lower the output's `batchSize`." if error.status == 413 else ""
                which = self._describe([it.record for it in batch])
                raise OutputError(
                    f"Could not deliver {which}: {error}{advice}",
                    public=f"Could not deliver records: {error.public}{advice}",
                ) from None
            if half := len(batch) // 2:
                self._deliver(batch[:half])
                self._deliver(batch[half:])
            else:
                [(number, record, _, _)] = batch
                self._refusals.add(number, record, as_reason(str(error), record))

    def _send(self, batch: list[_Item]) -> None:
        """Each body has its own key, so a half is never taken for a retry of the whole."""
        listed = b",".join(it.json for it in batch)
        body = listed if self._output.batch_size == 1 else b"[%b]" % listed
        versions = "".join(f" {it.version}" for it in batch if it.version).encode()
        digest = sha256(self._sender + body + versions).digest()
        self._sent[digest] += 1  # without a key, equal bodies are two records and not a retry
        headers = {"Idempotency-Key": sha256(b"%b%d" % (digest, self._sent[digest])).hexdigest()}
        method, path = self._output.method, self._output.path
        envelope = Envelope(self._output.error_field)
        reply = self._client.request(
            method, path, body=body, headers=headers, writes=True, envelope=envelope
        )
        if not (reply.is_ruled or self._output.error_field is False):
            self._check(reply, batch)

    def _check(self, reply: Reply, batch: list[_Item]) -> None:
        """Sets aside the records that a 2xx refuses. Raises if it reports a failure of them all."""
        body = _json_or_lines(reply)
        field, records = self._output.error_field, [it.record for it in batch]
        refused = refused_records(body, records, self._key, field)
        for at, said in (refused or {}).items():
            quotation = excerpt(without_values(reply.redact(said), records[at]))
            reason = (
                f"{reply.request} answered {reply.status}, but refused this record: {quotation}"
            )
            self._refusals.add(batch[at].number, records[at], as_reason(reason, records[at]))
        is_partial = reply.status == _MULTI_STATUS and not says_none_refused(body)
        if refused is None and (is_partial or (not field and listed_failures(body, records))):
            raise _unplaced(reply)
        if not refused:
            if isinstance(body, dict) and field is None:
                body = without_echoes(body, records[0] if len(records) == 1 else {})
            refuse_failure(reply, body, field, has_no_list=True)
            if refused is None and not field and hints_at_refusal(body, records):
                raise _unplaced(reply)
        elif (failure_in(body) or "").lower() in ("success", "ok") and len(refused) < len(batch):
            # The request as a whole has failed, so the receiver may have stored nothing.
            self._deliver([it for at, it in enumerate(batch) if at not in refused])

    def _describe(self, batch: Sequence[Record]) -> str:
        first, last = describe_key(batch[0], self._key), describe_key(batch[-1], self._key)
        if len(batch) == 1:
            return first
        return f"{len(batch)} records" + (f", from {first} to {last}" if self._key else "")


def _batches(items: Sequence[_Item], size: int) -> Iterator[list[_Item]]:
    """Splits items into requests.

    Marks get requests of their own, because a rerun gives marks a new time, which changes the
    request's idempotency key.
    """
    for _, alike in groupby(items, lambda it: isinstance(it.record, Mark)):
        while batch := list(islice(alike, size)):
            yield batch


SINK = SinkType(HttpEndpoint, HttpOutput, HttpSink, reloads=False, marks_unasked=False)


def _json_or_lines(reply: Reply) -> Any:
    """None if the reply is neither JSON nor JSON Lines."""
    if (body := reply.json_or_none()) is not None:
        return body
    lines = (it for it in reply.body.splitlines() if it.strip())
    return replace(reply, body=b"[%b]" % b",".join(lines)).json_or_none()


def _unplaced(reply: Reply) -> RequestError:
    """With this status the batch is halved, until each refused record stands alone."""
    return RequestError(
        f"{reply.request} answered {reply.status}, but not with one result for each record: "
        f"{reply.excerpt()}",
        _MULTI_STATUS,
    )
