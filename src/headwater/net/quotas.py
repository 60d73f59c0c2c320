"""How long a reply's headers ask us to wait."""

import re
from contextlib import suppress

from headwater.net.reply import Reply, http_date
from headwater.support import moments

_PREFIXES = ("X-RateLimit-", "X-Rate-Limit-", "RateLimit-")
_MEMBERS = (("r", "t"), ("remaining", "reset"))
_NUMBER = re.compile(r"\d{1,20}(\.\d+)?", re.ASCII)
_EPOCH_SECONDS, _EPOCH_MILLISECONDS = 10**9, 10**12  # a number below these is no moment


def retry_after(reply: Reply) -> float:
    """Seconds, or 0. Data Center puts `Retry-After: 0` on every reply, so that says nothing."""
    return _wait(reply.headers.get("Retry-After", ""), reply)


def until_refilled(reply: Reply) -> float | None:
    """Seconds until more requests are allowed. None unless it says that none remain, and when."""
    headers = reply.headers
    quotas = [(headers.get(f"{p}Remaining", ""), headers.get(f"{p}Reset", "")) for p in _PREFIXES]
    # The drafts of the standard have `remaining=0, reset=30`, and `"hour";r=0;t=30, "day";r=9;t=…`.
    for policy in re.split(r',\s*(?="|[\w-]+\s*;)', headers.get("RateLimit", "")):
        said = dict(re.findall(r"(\w+)\s*=\s*([\d.]+)", policy.lower()))
        quotas += [(said.get(left, ""), said.get(reset, "")) for left, reset in _MEMBERS]
    spent = [reset for left, reset in quotas if re.fullmatch(r"\s*(0+(\.0*)?|-\d+)\s*", left)]
    return max((_wait(reset, reply) for reset in spent if reset), default=None)


def _wait(text: str, reply: Reply) -> float:
    """A number of seconds, or a moment on the server's clock. 0 if it is neither."""
    moment = None
    if _NUMBER.fullmatch(text := text.strip()):
        if (number := float(text)) < _EPOCH_SECONDS:
            return number
        moment = number if number < _EPOCH_MILLISECONDS else number / 1000
    elif text and (moment := http_date(text)) is None:
        with suppress(ValueError):
            moment = moments.parse(text).timestamp()
    return 0 if moment is None else max(0, moment - (reply.received - reply.behind))
