"""The settings of every endpoint that speaks HTTP."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from headwater.settings import Duration, Endpoint, Secret, Settings, Size, Text, seconds
from headwater.support.redaction import is_credential, sounds_secret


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
Headers = dict[
    Annotated[str, AfterValidator(_header_name)], Annotated[str, AfterValidator(_header_value)]
]


class BearerAuth(Settings):
    type: Literal["bearer"]
    token: Secret = Field(description="Sent as `Authorization: Bearer …`.")


class BasicAuth(Settings):
    type: Literal["basic"]
    username: Text = Field(description="On Jira Cloud, the account's email address.")
    password: Secret | None = Field(None, description="On Jira Cloud, the API token.")

    def secrets(self) -> dict[str, str]:
        return {} if self.password else {"username": self.username}  # an API key, sent alone


class ApiKeyAuth(Settings):
    type: Literal["apiKey"]
    place: Literal["header", "query"] = Field("header", alias="in", description="Where it goes.")
    name: Text = Field(description="The header or query parameter.")
    value: Secret = Field(description="The key.")


class OAuth2Auth(Settings):
    type: Literal["oauth2"]
    token_url: Url = Field(description="Where client credentials are traded for a token.")
    client_id: Text = Field(description="The OAuth client's ID.")
    client_secret: Secret = Field(description="The OAuth client's secret.")
    scope: str | None = Field(None, description="Scopes, separated by spaces.")


Auth = Annotated[BearerAuth | BasicAuth | ApiKeyAuth | OAuth2Auth, Field(discriminator="type")]


class HttpEndpoint(Endpoint):
    url: Url = Field(description="The base URL.")
    auth: Auth | None = Field(None, description="How to sign in.")
    headers: Headers = Field({}, description="Sent with every request to this origin.")
    timeout: Duration = Field(
        30, gt=0, description="The longest silence. A whole reply may take ten times as long."
    )
    concurrency: int = Field(8, ge=1, le=128, description="Requests under way at once.")
    rate_limit: Rate | None = Field(None, description="Requests a second, or such as `100/m`.")
    retries: int = Field(5, ge=0, le=20, description="Further tries after a passing fault.")
    max_reply_size: Size = Field(
        128 * 2**20, gt=0, description="The largest reply, after decompression."
    )

    def identity(self) -> dict[str, Any]:
        return {"url": without_credentials(self.url)}

    def secrets(self) -> dict[str, str]:
        named = {**dict(parse_qsl(urlsplit(self.url).query)), **self.headers}
        # Of "Bearer abc", a server echoes the last word.
        return {n: v.split()[-1] for n, v in named.items() if sounds_secret(n) and v.strip()}


def without_credentials(url: str) -> str:
    """What identifies a URL or a path when a key in its query is rotated."""
    base, _, query = url.partition("?")
    kept = urlencode([pair for pair in parse_qsl(query, True) if not is_credential(pair[0])])
    return base.rstrip("/") + (f"?{kept}" if kept else "")
