"""The settings of every endpoint that speaks HTTP."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import Field

from headwater.net.auth_settings import Auth, Tls
from headwater.net.values import Headers, Rate, Url
from headwater.settings import Duration, Endpoint, Size
from headwater.support.redaction import is_credential, sounds_secret

__all__ = ["Headers", "HttpEndpoint", "without_credentials"]


class HttpEndpoint(Endpoint):
    url: Url = Field(description="The base URL.")
    auth: Auth | None = Field(None, description="How to sign in.")
    tls: Tls | None = Field(None, description="A client certificate.")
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
