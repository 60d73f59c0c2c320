"""The value types of HTTP settings."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, WithJsonSchema

from headwater.settings import seconds


def _url(text: str) -> str:
    text = text.strip()
    try:
        url = urlsplit(text)
        sound = url.hostname and url.port != 0 and not re.search(r"\s", url.netloc)
    except ValueError:  # its own text may quote a password
        sound = False
    if not sound or url.scheme not in ("http", "https"):
        raise ValueError("must be a URL that starts with https:// or http://, then a valid host")
    if url.username or url.password:
        raise ValueError("must not hold a user name or password. Put them under `auth`")
    return text


def _per_second(value: object) -> float:
    count, _, period = str(value).partition("/")
    try:
        rate = float(count) / seconds(period if re.match(r"\s*\d", period) else f"1{period}")
    except (ValueError, ZeroDivisionError):
        rate = 0
    if not rate > 0:
        raise ValueError("must be requests a second, or a rate such as 100/m")
    return rate


def _header_name(name: str) -> str:
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise ValueError("is not a valid header name")
    return name


def _header_value(value: str) -> str:
    if re.search(r"[\0\r\n]", value.strip()):
        raise ValueError("must be one line")
    return value.strip()


Url = Annotated[str, AfterValidator(_url)]
Rate = Annotated[
    float, BeforeValidator(_per_second), WithJsonSchema({"type": ["string", "number"]})
]
HeaderName = Annotated[str, AfterValidator(_header_name)]
Headers = dict[HeaderName, Annotated[str, AfterValidator(_header_value)]]
