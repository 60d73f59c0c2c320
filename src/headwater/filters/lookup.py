"""The `lookup` filter: adds to each record what an endpoint says about one of its values."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple
from urllib.parse import unquote

from cachetools import TTLCache
from pydantic import Field, ValidationInfo, field_validator

from headwater.contracts import Context, FilterType, Record, Rejected
from headwater.errors import BrokenReply, RequestError, did_you_mean
from headwater.filters.names import WrittenName
from headwater.filters.paths import Unmet, pick
from headwater.net.failures import Envelope, ErrorField, refuse_failure
from headwater.net.literals import Unsendable, literal, path_with
from headwater.net.paging_hints import Sign, SignKind, Signs, lists_in
from headwater.net.reply import Reply
from headwater.settings import Duration, FilterSettings, Settings, Text
from headwater.support.clock import Clock
from headwater.support.quotations import without_values
from headwater.support.storable import as_text
from headwater.support.values import MISSING

CACHE_BYTES = 32 * 2**20  # of reply bodies, however few they are
_PLACEHOLDER = re.compile(r"\{\s*([^{}\s][^{}]*?)\s*\}")


class FirstPage(Settings):
    type: Literal["none"]


class LookupSettings(FilterSettings):
    endpoint: Text = Field(description="The HTTP endpoint to ask.")
    path: Text = Field(
        description="Appended to the endpoint's `url`. `{dotted.path}` stands for a value of the "
        "record, as in `/customers/{customer.id}`."
    )
    into: WrittenName = Field(description="The field that gets the answer.")
    cache_size: int = Field(10_000, ge=0, description="How many answers a run keeps.")
    cache_ttl: Duration = Field(600, description="How long a run keeps an answer.")
    error_field: ErrorField = Field(
        None, description="Where an answer reports a failure, or `false`. As in an HTTP input."
    )
    pagination: FirstPage | None = Field(
        None, description="`{type: none}` accepts a list's first page as the whole list."
    )

    tuning: ClassVar[frozenset[str]] = frozenset(
        {"cache_size", "cache_ttl", "error_field", "pagination"}
    )

    def endpoints(self) -> tuple[str, ...]:
        return (self.endpoint,)

    @field_validator("endpoint")
    @classmethod
    def _speaks_http(cls, name: str, info: ValidationInfo) -> str:
        if info.context:
            types = info.context.endpoint_types
            usable = [other for other, kind in types.items() if info.context.speaks_http(kind)]
            if name not in types:
                raise ValueError(
                    f"names {name}, which is not an endpoint.{did_you_mean(name, usable)}"
                )
            if name not in usable:
                raise ValueError(
                    f"must be an endpoint that speaks HTTP, and {name} is {types[name]}"
                )
        return name

    @field_validator("path")
    @classmethod
    def _is_template(cls, path: str) -> str:
        if re.match(r"\s*https?://", path, re.IGNORECASE):
            raise ValueError("must be a path under the endpoint's `url`, such as /customers/{id}")
        if re.search("[{}]", _PLACEHOLDER.sub("", path)):
            raise ValueError("has a stray brace. Write a value of the record as {customer.id}")
        return path.strip()


class _Answer(NamedTuple):
    value: Any
    size: int


def _cache(settings: LookupSettings, clock: Clock) -> TTLCache[str, _Answer]:
    """A cache that is limited in both entries and bytes.

    Each answer is charged at least an equal share of the bytes, so that one bound enforces both
    limits.
    """
    share = max(1, CACHE_BYTES // max(1, settings.cache_size))
    room = min(CACHE_BYTES, share * settings.cache_size)
    return TTLCache(room, settings.cache_ttl, clock.monotonic, lambda it: max(it.size, share))


class LookupFilter:
    def __init__(self, settings: LookupSettings, context: Context) -> None:
        self._settings, self._context = settings, context
        self._client = context.http(settings.endpoint)
        self._cache = _cache(settings, context.clock)
        self._names: list[str] = _PLACEHOLDER.findall(settings.path)
        self._unmet = Unmet(settings.type, self._names, context.warn)
        self._path_unproven = (
            True  # until an answer, or a warning, has settled whether `path` is right
        )

    def __call__(self, records: Sequence[Record]) -> Iterator[Record | Rejected]:
        paths = [self._path_for(record) for record in records]
        answers = self._answers([path if isinstance(path, str) else None for path in paths])
        filled = self._unmet.each(records, lambda it: {**it, self._settings.into: next(answers)})
        for path, record in zip(paths, filled, strict=True):
            yield path if isinstance(path, Rejected) else record

    def _path_for(self, record: Record) -> str | Rejected | None:
        """None where the record names nothing to look up."""
        values = {name: pick(record, name) for name in self._names}
        self._unmet.met.update(name for name, value in values.items() if value is not MISSING)
        for name, value in values.items():
            if isinstance(value, dict | list):
                reason = f"{{{name}}} is a list or an object. Name a value inside it"
                return self._context.rejected(record, reason)
        if any(value is MISSING or value is None or value == "" for value in values.values()):
            return None
        try:
            path = path_with(
                self._settings.path, _PLACEHOLDER, lambda it: literal(as_text(values[it[1]]), it)
            )
        except Unsendable as error:
            return self._context.rejected(record, str(error).removesuffix("."))
        if path is None:
            self._context.warn(
                f"A value for {self._settings.path} is . or .., which no URL can carry. That "
                f"record's {self._settings.into} is null."
            )
        return path

    def _answers(self, paths: list[str | None]) -> Iterator[Any]:
        distinct = dict.fromkeys(filter(None, paths))
        known = {path: answer for path in distinct if (answer := self._cache.get(path))}
        waiting = deque(path for path in distinct if path not in known)
        asked: dict[str, Future[_Answer]] = {}
        under_way: set[Future[_Answer]] = set()
        for count, path in enumerate(paths, 1):
            while path is not None and path not in known:
                done = {future for future in under_way if future.done()}
                under_way -= done
                if any(future.exception() for future in done):
                    waiting.clear()  # the run will fail before they are needed
                while waiting and len(under_way) < self._client.endpoint.concurrency:
                    following = waiting.popleft()
                    asked[following] = self._context.spawn(partial(self._ask, following))
                    under_way.add(asked[following])
                if path in asked and asked[path].done():
                    known[path] = asked[path].result()
                    with suppress(ValueError):  # too large to keep
                        self._cache[path] = known[path]
                else:
                    wait(under_way, return_when=FIRST_COMPLETED)
            if count == len(paths) and known:
                self._warn_if_nothing_found(known)
            yield None if path is None else known[path].value

    def _ask(self, path: str) -> _Answer:
        try:
            reply = self._client.request(
                "GET",
                path,
                shown_as=self._settings.path,
                envelope=Envelope(self._settings.error_field),
                empty_on=(404, 410),
            )
            if reply.is_empty or reply.status == 204:
                return _Answer(None, 0)
            self._check(reply, value := reply.json())
            return _Answer(value, len(reply.body))
        except RequestError as error:
            values = set(re.split("[/?&=]", path)) - set(re.split("[/?&=]", self._settings.path))
            hidden = without_values(str(error), [*values, *map(unquote, values)])
            raise RequestError(hidden, error.status, public=error.public) from None

    def _check(self, reply: Reply, value: Any) -> None:
        """Raises if the reply reports a failure or has more pages.

        An object with an `id` is taken for the record itself, so its `error` and `total` are
        ordinary fields.
        """
        settings = self._settings
        is_envelope = isinstance(value, dict) and ("id" not in value or "jsonrpc" in value)
        if is_envelope or settings.error_field:
            refuse_failure(reply, value, settings.error_field)
        if settings.pagination:
            return
        if sign := _sign_of_more(
            reply, value, is_thing=isinstance(value, dict) and not is_envelope
        ):
            raise BrokenReply(
                f"{reply.request} answered with only the first page of a list: {sign}. To read "
                "the whole list, make it one of the input's `children`. If that page is all you "
                "need, give the lookup `pagination: {type: none}`."
            )

    def _warn_if_nothing_found(self, answers: dict[str, _Answer]) -> None:
        """A wrong `path` gets a 404 too, and would fill the field with nulls unnoticed."""
        if self._path_unproven and all(answer.value is None for answer in answers.values()):
            self._context.warn(
                f"The first lookups of {self._settings.path} all found nothing, so "
                f"{self._settings.into} is null. Check the `path` and the endpoint's `url`."
            )
        self._path_unproven = False


def _sign_of_more(reply: Reply, value: Any, *, is_thing: bool) -> Sign | None:
    records = {} if is_thing else lists_in(value)
    lists = records or lists_in(value, of_records=False)
    field = max(lists, key=lambda it: len(lists[it]), default=None)
    signs = Signs(reply, value, field)
    if records and field is not None:
        return signs.of_more(read=len(records[field]), pages=1)
    # The reply has no list of records, so a total or a bare `next` is probably an ordinary field.
    sign = signs.of_more(nexts=() if is_thing else (SignKind.LINK, SignKind.TOKEN))
    if (
        sign
        and sign.kind is not SignKind.DONE
        and (sign.kind, sign.place) != (SignKind.TOKEN, "next")
    ):
        return sign
    return Signs(reply).of_more()


LOOKUP = FilterType(LookupSettings, LookupFilter)
