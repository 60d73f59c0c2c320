"""Makes an endpoint of a pasted URL and headers, with their secrets set apart."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import SplitResult, parse_qsl, unquote, unquote_plus, urlsplit

from headwater.config.variables import REFERENCE, escape
from headwater.errors import UsageError
from headwater.sources.http.discovery.address import looks_random, picks_a_page
from headwater.support.redaction import is_credential, sounds_secret

# Any other header may be a credential, whatever its name.
_PLAIN_HEADER = re.compile(r"accept(-\w+)?|content-type|user-agent|prefer|[\w-]*version", re.I)
_NARROWING_HEADER = re.compile(r"(x-)?range|if-[\w-]+", re.I)  # as a browser's "copy" has them
_SECRET_PARAMS = ("key", "jwt", "appid", "pass", "pw")
_LONG = 16  # characters; `project_key=ENG` selects records, and is no secret

Hide = Callable[[str, str], str]
"""Takes a variable's name and a secret, and gives what stands for it in the config."""


@dataclass(frozen=True)
class Target:
    url: SplitResult
    headers: dict[str, str]

    @classmethod
    def of(cls, text: str, headers: list[str]) -> Self:
        """No error quotes what was typed, since any part of it may be a secret."""
        text = text.strip().strip("'\"")
        try:
            is_local = re.match(r"(localhost|127\.0\.0\.1)[:/]", text)
            url = urlsplit(text if "://" in text else f"http{'' if is_local else 's'}://{text}")
            is_sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or re.search(r"\s", url.netloc) or "@" in url.fragment:
            raise UsageError(
                "The URL must be like https://api.example.com/v1/orders. In a password, write "
                "# as %23, / as %2F and ? as %3F."
            )
        found: dict[str, str] = {}
        for number, header in enumerate(headers, 1):
            match = re.fullmatch(r"([\w-]+)\s*:\s*(\S[^\0\r\n]*)", header.strip(), re.ASCII)
            if not match or match[2].lower() in ("bearer", "basic", "token"):
                raise UsageError(
                    f'--header number {number} must be like "Name: value", on one line. If its '
                    "value comes from a variable, check that the variable is set."
                )
            if _NARROWING_HEADER.fullmatch(match[1]):
                raise UsageError(
                    f"The header {match[1]} picks a part of the list, so runs would miss the "
                    "rest. Leave it out."
                )
            if match[1].lower() in map(str.lower, found):
                raise UsageError(f"--header gives {match[1]} twice. Keep one.")
            found[match[1]] = match[2]
        if "@" in url.netloc and "authorization" in map(str.lower, found):
            raise UsageError("Give a user in the URL or an Authorization header, not both.")
        return cls(url, found)

    @property
    def path(self) -> str:
        """With its query, less the secrets."""
        pairs = [pair for pair in self.url.query.split("&") if pair and not _is_secret(pair)]
        return f"{self.url.path}?{'&'.join(pairs)}".removesuffix("?")

    @property
    def has_credentials(self) -> bool:
        in_query = any(map(_is_secret, self.url.query.split("&")))
        in_headers = not all(map(_PLAIN_HEADER.fullmatch, self.headers))
        return in_query or in_headers or bool(self.url.username)

    @property
    def suspects(self) -> dict[str, str]:
        """What may open the API if nothing else does: each value, with a variable's name for it."""
        parts = [re.sub(r"\.[a-z]+$", "", part) for part in self.url.path.split("/")]
        pairs = [*(("path", part) for part in parts), *parse_qsl(self.url.query)]
        found = {it: name for name, it in pairs if looks_random(it.replace(" ", "+"))}
        found = {it: _variable(name) for it, name in found.items() if not picks_a_page(name, it)}
        return {} if self.has_credentials else found

    def endpoint(self, hide: Hide) -> dict[str, Any]:
        def hidden(name: str, secret: str) -> str:
            secret = re.sub(r"^\$([A-Z]+_[A-Z0-9_]+|TOKEN|KEY)$", r"${\1}", secret)
            match = REFERENCE.fullmatch(re.sub(r"^\w{1,12}=", "", secret))  # as in token=${NAME}
            if match and (match["name"] or match["file"]):
                return secret  # the user keeps it somewhere already
            return hide(_variable(name), secret)

        url, auth, headers = self.url, None, {}
        user, password = unquote(url.username or ""), unquote(url.password or "")
        if user:  # either may be the key
            auth = {"type": "basic", "username": hidden("USERNAME", user)}
            auth |= {"password": hidden("PASSWORD", password)} if password else {}
        elif password:
            raise UsageError("The URL has a password and no user name. Use --header instead.")
        for name, value in self.headers.items():
            scheme, _, token = value.partition(" ")
            if name.lower() == "authorization" and scheme.lower() == "bearer":
                auth = {"type": "bearer", "token": hidden("TOKEN", token.strip())}
            elif name.lower() == "authorization" and scheme.isalpha() and token:
                headers[name] = f"{scheme} {hidden('TOKEN', token.strip())}"
            else:
                headers[name] = (
                    escape(value) if _PLAIN_HEADER.fullmatch(name) else hidden(name, value)
                )
        query = []
        for name, _, value in (it.partition("=") for it in url.query.split("&") if _is_secret(it)):
            if auth:
                query.append(f"{escape(name)}={hidden(name, value)}")
            else:  # as `auth`, it also goes with links that leave it out
                auth = {"type": "apiKey", "in": "query", "name": escape(unquote_plus(name))}
                auth["value"] = hidden(name, unquote_plus(value))
        base = f"{url.scheme}://{url.netloc.rpartition('@')[2]}?{'&'.join(query)}".removesuffix("?")
        settings = {"type": "http", "url": base, "auth": auth, "headers": headers}
        return {name: value for name, value in settings.items() if value}


def _variable(name: str) -> str:
    stem = re.sub("[^A-Z0-9]+", "_", name.upper()).strip("_").removeprefix("X_")
    return f"API_{stem.removeprefix('API_')}"


def _is_secret(pair: str) -> bool:
    name, _, value = map(unquote_plus, pair.partition("="))
    if not value or picks_a_page(name, value):
        return False
    is_likely = (sounds_secret(name) or name.lower() == "code") and len(value) >= _LONG
    return is_credential(name) or name.lower() in _SECRET_PARAMS or is_likely
