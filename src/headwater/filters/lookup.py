"""The `lookup` filter: adds to each record what an endpoint says about one of its values."""

import re
from collections import OrderedDict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote, unquote

from pydantic import Field, ValidationInfo, field_validator

from headwater.contracts import Context, FilterType, Record
from headwater.errors import HeadwaterError, RequestError, did_you_mean
from headwater.filters.names import WrittenName
from headwater.filters.paths import Unmet, pick
from headwater.filters.results import as_text
from headwater.settings import Duration, FilterSettings, Text
from headwater.support.clock import Clock
from headwater.support.quoting import without_values
from headwater.support.values import MISSING

CACHE_BYTES = 32 * 2**20  # of reply bodies, however few they are
_PLACEHOLDER = re.compile(r"\{\s*([^{}\s][^{}]*?)\s*\}")


class LookupSettings(FilterSettings):
    endpoint: Text = Field(description="The name of the `http` or `jira` endpoint to ask.")
    path: Text = Field(
        description="Appended to the endpoint's `url`. `{dotted.path}` stands for a value of the "
        "record, as in `/customers/{customer.id}`."
    )
    into: WrittenName = Field(description="The field that gets the answer.")
    cache_size: int = Field(10_000, ge=0, description="How many answers a run keeps.")
    cache_ttl: Duration = Field(600, description="How long a run keeps an answer.")

    tuning: ClassVar[frozenset[str]] = frozenset({"cache_size", "cache_ttl"})

    def endpoints(self) -> tuple[str, ...]:
        return (self.endpoint,)

    @field_validator("endpoint")
    @classmethod
    def _speaks_http(cls, name: str, info: ValidationInfo) -> str:
        if info.context:
            types = info.context.endpoint_types
            usable = [other for other, kind in types.items() if kind in ("http", "jira")]
            if name not in types:
                raise ValueError(f"names {name}, which is no endpoint.{did_you_mean(name, usable)}")
            if name not in usable:
                raise ValueError(f"must be an http or jira endpoint, and {name} is {types[name]}")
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
    asked: float


class _Cache:
    """Forgets the least recently used answer first."""

    def __init__(self, settings: LookupSettings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._answers: OrderedDict[str, _Answer] = OrderedDict()
        self._bytes = 0

    def get(self, path: str) -> _Answer | None:
        answer = self._answers.get(path)
        if answer is None or self._clock.monotonic() - answer.asked >= self._settings.cache_ttl:
            return None
        self._answers.move_to_end(path)
        return answer

    def put(self, path: str, answer: _Answer) -> None:
        if expired := self._answers.pop(path, None):
            self._bytes -= expired.size
        self._answers[path] = answer
        self._bytes += answer.size
        while len(self._answers) > self._settings.cache_size or self._bytes > CACHE_BYTES:
            self._bytes -= self._answers.popitem(last=False)[1].size


class LookupFilter:
    def __init__(self, settings: LookupSettings, context: Context) -> None:
        self._settings, self._context = settings, context
        self._client = context.http(settings.endpoint)
        self._cache = _Cache(settings, context.clock)
        self._pieces = _PLACEHOLDER.split(settings.path)  # text, placeholder, text, …
        self._unmet = Unmet(settings.type, self._pieces[1::2], context.warn)
        self._doubted = True  # until an answer, or a warning, has settled whether `path` is right

    def __call__(self, records: Sequence[Record]) -> Iterator[Record]:
        paths = [self._path_for(record) for record in records]
        answers = self._answers(paths)
        return self._unmet.each(
            records, lambda record: {**record, self._settings.into: next(answers)}
        )

    def _path_for(self, record: Record) -> str | HeadwaterError | None:
        """An error is returned, to be raised when its record's turn has come."""
        pieces, complete = self._pieces.copy(), True
        for at in range(1, len(pieces), 2):
            name = pieces[at]
            value = pick(record, name)
            if value is not MISSING:
                self._unmet.met.add(name)
            if isinstance(value, dict | list):
                return HeadwaterError(f"{{{name}}} is a list or an object. Name a value inside it.")
            if value is MISSING or value is None or value == "":
                complete = False
            else:
                pieces[at] = quote(as_text(value), safe="")
        path = "".join(pieces)
        # Escaping cannot help here: clients and servers read %2E%2E as "the folder above" too.
        if _dot_segments(path) > _dot_segments(self._settings.path):
            self._context.warn(
                f"A value for {self._settings.path} is . or .., which no URL can carry. "
                f"Its record's {self._settings.into} is null."
            )
            return None
        return path if complete else None

    def _answers(self, paths: list[str | HeadwaterError | None]) -> Iterator[Any]:
        distinct = dict.fromkeys(path for path in paths if isinstance(path, str))
        known = {path: answer for path in distinct if (answer := self._cache.get(path))}
        waiting = deque(path for path in distinct if path not in known)
        asked: dict[str, Future[_Answer]] = {}
        under_way: set[Future[_Answer]] = set()
        for count, path in enumerate(paths, 1):
            if isinstance(path, HeadwaterError):
                raise path
            while path is not None and path not in known:
                done = {future for future in under_way if future.done()}
                under_way -= done
                if any(future.exception() for future in done):
                    waiting.clear()  # the run fails before their turn
                while waiting and len(under_way) < self._client.endpoint.concurrency:
                    following = waiting.popleft()
                    asked[following] = self._context.spawn(partial(self._ask, following))
                    under_way.add(asked[following])
                if path in asked and asked[path].done():
                    known[path] = asked[path].result()
                    self._cache.put(path, known[path])
                else:
                    wait(under_way, return_when=FIRST_COMPLETED)
            if count == len(paths) and known:
                self._doubt(known)
            yield None if path is None else known[path].value

    def _ask(self, path: str) -> _Answer:
        asked = self._context.clock.monotonic()
        try:
            reply = self._client.request("GET", path, tolerate=(404, 410))
            if reply.status in (204, 404, 410):
                return _Answer(None, 0, asked)
            return _Answer(reply.json(), len(reply.body), asked)
        except RequestError as error:
            message = re.sub(r"^GET \S+", lambda _: f"GET {self._settings.path}", str(error))
            values = set(re.split("[/?&=]", path)) - set(re.split("[/?&=]", self._settings.path))
            hidden = without_values(message, [*values, *map(unquote, values)])
            raise RequestError(hidden, error.status) from None

    def _doubt(self, answers: dict[str, _Answer]) -> None:
        """A wrong `path` gets a 404 too, and would fill the field with nulls unnoticed."""
        if self._doubted and all(answer.value is None for answer in answers.values()):
            self._context.warn(
                f"The first lookups of {self._settings.path} all found nothing, so "
                f"{self._settings.into} is null. Check the `path` and the endpoint's `url`."
            )
        self._doubted = False


def _dot_segments(path: str) -> int:
    return sum(segment in (".", "..") for segment in path.partition("?")[0].split("/"))


LOOKUP = FilterType(LookupSettings, LookupFilter)
