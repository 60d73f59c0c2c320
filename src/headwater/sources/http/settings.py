"""The settings of an HTTP input."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl

from pydantic import Field, StrictInt, ValidationInfo, field_validator, model_validator

from headwater.errors import did_you_mean
from headwater.net.settings import without_credentials
from headwater.settings import Duration, Folder, Input, Moment, Settings, Text, Texts
from headwater.support.redaction import is_credential, sounds_secret

LAST_TIMESTAMP, LAST_ID = "{state.lastTimestamp}", "{state.lastID}"
_FORMATS = {"rfc3339": "rfc3339", "iso8601": "rfc3339"}
_FORMATS |= dict.fromkeys(["epochseconds", "epoch", "unix"], "epochSeconds")
_FORMATS |= dict.fromkeys(["epochmillis", "epochmilliseconds", "epochms"], "epochMillis")


class Paging(Settings):
    limit_param: Text | None = Field(None, description="The parameter for the page size.")
    limit: int | None = Field(None, ge=1, description="The page size to ask for.")
    has_more_field: Text | None = Field(None, description="The reply's true or false for more.")
    place: Literal["query", "body"] | None = Field(
        None,
        alias="in",
        description="Where the parameters go. Default: `body` for those in it, else `query`.",
    )

    @model_validator(mode="after")
    def _limit_has_both(self) -> Self:
        if (self.limit is None) != (self.limit_param is None):
            raise ValueError("needs `limit` and `limitParam` together, or neither")
        return self


class CursorPaging(Paging):
    type: Literal["cursor"]
    param: Text = Field(description="The parameter for the cursor.")
    next_field: Text = Field(description="The reply's cursor for the next page.")


class LinkPaging(Paging):
    type: Literal["link"]
    next_field: Text | None = Field(None, description="The next URL. Default: the Link header.")


class OffsetPaging(Paging):
    type: Literal["offset"]
    param: Text = Field(description="The parameter for the number of records to skip.")
    total_field: Text | None = Field(None, description="The reply's count of all records.")


class PagePaging(Paging):
    type: Literal["page"]
    param: Text = Field(description="The parameter for the page number.")
    first_page: int = Field(ge=0, description="0 or 1. Required, since a wrong guess loses a page.")
    total_field: Text | None = Field(None, description="The reply's count of all records.")


Pagination = Annotated[
    CursorPaging | LinkPaging | OffsetPaging | PagePaging, Field(discriminator="type")
]


class TimestampState(Settings):
    enabled: bool = Field(True, description="Remember when the last good run started.")
    query_param: Text | None = Field(None, description="The parameter that it goes out in.")
    format: str = Field(
        "rfc3339",
        description="`rfc3339`, `epochSeconds`, `epochMillis` or a strftime pattern (UTC).",
    )
    lookback: Duration = Field(
        300, le=3650 * 86400, description="How much earlier to ask from, for late records."
    )
    field: Text | None = Field(None, description="A record's own time, to drop old ones here.")
    initial: Moment | None = Field(None, description="Where a first run starts. Default: unsent.")

    @field_validator("format")
    @classmethod
    def _known(cls, text: str) -> str:
        if "%" not in text:
            if known := _FORMATS.get(re.sub("[-_ ]", "", text.lower())):
                return known
            raise ValueError(
                "must be rfc3339, epochSeconds, epochMillis or a strftime pattern such as "
                f"%Y-%m-%d.{did_you_mean(text, _FORMATS.values())}"
            )
        if odd := [
            code for code in re.findall("%.?", text) if code[1:] not in set("aAbBdfFHIjmMpSTyYzZ%")
        ]:
            raise ValueError(f"has {odd[0]}, which is not a portable strftime code")
        return text


class IdState(Settings):
    enabled: bool = Field(True, description="Remember the last ID.")
    id_field: Text = Field("id", description="The dotted path to a record's ID.")
    query_param: Text | None = Field(None, description="The parameter that it goes out in.")
    initial: StrictInt | Text | None = Field(
        None, description="The ID that a first run starts after."
    )
    strategy: Literal["max", "last"] = Field(
        "max", description="The largest ID, or for opaque IDs the last one received."
    )


class StatePersistence(Settings):
    timestamp: TimestampState | None = Field(None, description="Poll by time.")
    id: IdState | None = Field(None, description="Poll by ID.")
    storage_path: Folder | None = Field(
        None, description="A folder for this pipeline's state file."
    )


class HttpInput(Input):
    path: str = Field("", description="Appended to the endpoint's `url`.")
    method: Literal["GET", "POST"] | None = Field(None, description="Default: POST with a `body`.")
    query: dict[str, Any] = Field({}, description="Query parameters. A list repeats its name.")
    body: dict[str, Any] | list[Any] | None = Field(None, description="Sent as JSON.")
    data_field: Text | None = Field(
        None, description="The dotted path to the list of records. Default: the body is the list."
    )
    null_is_empty: bool = Field(False, description="Take a `dataField` of null for no records.")
    key: Texts = Field([], description="The field or fields that SQL outputs upsert on.")
    pagination: Pagination | None = Field(None, description="Default: follow any Link header.")
    state_persistence: StatePersistence = Field(
        default_factory=StatePersistence, description="What to remember between runs."
    )

    @field_validator("path")
    @classmethod
    def _relative(cls, path: str) -> str:
        if re.match(r"\s*https?://", path, re.IGNORECASE):
            raise ValueError("is appended to the endpoint's `url`, so it cannot be a whole URL")
        if "{state." in path:
            raise ValueError("cannot hold {state.…}. Put it under `query`")
        return path

    @field_validator("query")
    @classmethod
    def _flat(cls, query: dict[str, Any]) -> dict[str, Any]:
        for name, value in query.items():
            items = value if isinstance(value, list) else [value]
            if any(isinstance(item, dict | list) for item in items):
                raise ValueError(f"has nested values under {name}. Put the value in quotes")
        return query

    @field_validator("body", mode="before")
    @classmethod
    def _structured(cls, body: object) -> object:
        if not isinstance(body, dict | list):
            raise ValueError("must be a mapping or a list, without quotes around it")
        return body

    @field_validator("pagination")
    @classmethod
    def _resumable(cls, paging: Pagination | None, info: ValidationInfo) -> Pagination | None:
        if (
            isinstance(paging, OffsetPaging | PagePaging)
            and info.context
            and info.context.time_limit
        ):
            raise ValueError(
                f"of type {paging.type} cannot resume, so with a `timeLimit` it might never "
                "finish. Remove the `timeLimit`"
            )
        return paging

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.method == "GET" and self.body is not None:
            raise ValueError("has a `body`, which needs `method: POST`")
        if self.pagination and self.pagination.place == "body" and isinstance(self.body, list):
            raise ValueError("has paging parameters in a `body` that is a list")
        texts = [value for _, value in _texts([self.query, self.body])]
        used = {found for text in texts for found in re.findall(r"\{state\.\w*\}", text)}
        enabled = {LAST_TIMESTAMP: self.timestamp, LAST_ID: self.id}
        for name in sorted(used):
            if name not in enabled:
                raise ValueError(f"uses {name}, which is unknown.{did_you_mean(name, enabled)}")
            if not enabled[name]:
                raise ValueError(f"uses {name}, which `statePersistence` does not enable")
        return self

    @property
    def timestamp(self) -> TimestampState | None:
        state = self.state_persistence.timestamp
        return state if state and state.enabled else None

    @property
    def id(self) -> IdState | None:
        state = self.state_persistence.id
        return state if state and state.enabled else None

    @property
    def sends_id(self) -> bool:
        placed = any(LAST_ID in text for _, text in _texts([self.query, self.body]))
        return placed or bool(self.id and self.id.query_param)

    def identity(self) -> dict[str, Any]:
        size = self.pagination.limit_param if self.pagination else None
        return {
            "path": without_credentials(self.path).lstrip("/"),
            "query": _without(self.query, size),
            "body": _without(self.body, size),
            "dataField": self.data_field,
            "key": self.key,
        }

    def key_fields(self) -> tuple[str, ...]:
        return tuple(self.key)

    def state_folder(self) -> str | None:
        return self.state_persistence.storage_path

    def secrets(self) -> dict[str, str]:
        named = _texts([dict(parse_qsl(self.path.partition("?")[2])), self.query, self.body])
        return {name: text for name, text in named if sounds_secret(name)}


def _texts(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for inner, item in value.items():
            yield from _texts(item, inner)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, name)


def _without(value: Any, size: str | None) -> Any:
    """Less the page size and credentials, which may change without a reload."""
    if not isinstance(value, dict):
        return value
    return {
        name: _without(item, None)
        for name, item in value.items()
        if name != size and not (isinstance(item, str) and is_credential(name))
    }
