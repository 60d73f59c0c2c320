"""Requests to one endpoint: signed, paced, retried and redirected."""

from collections.abc import Callable, Container, Mapping
from typing import Any
from urllib.parse import urljoin, urlsplit

from msgspec.structs import replace
from requests.adapters import BaseAdapter

from headwater.errors import RequestError
from headwater.net.auth import UNSIGNED, Credentials
from headwater.net.caller import Call, Caller
from headwater.net.failures import Envelope
from headwater.net.gate import Gate
from headwater.net.reply import Reply
from headwater.net.reply_rules import Classifier, Expected, Meaning, Ruling
from headwater.net.retries import NOTABLE_WAIT, RetryLimits, Tries, refusal, status_of
from headwater.net.settings import HttpEndpoint
from headwater.net.tokens import Token, Vault
from headwater.net.urls import append_path, is_under, origin, query_pairs, with_query
from headwater.net.wire import FAULTS, Wire
from headwater.support.redaction import is_credential
from headwater.support.values import to_json

MAX_REDIRECTS = 5
_MOST_RENEWALS = 5  # of one request's token, while other runs keep replacing it


class HttpClient:
    """Safe to share between threads."""

    def __init__(
        self,
        endpoint: HttpEndpoint,
        caller: Caller,
        gate: Gate,
        count: Callable[[], None],
        transport: BaseAdapter | None = None,
        vault: Vault | None = None,
    ) -> None:
        """An endpoint with a refresh token needs a `vault`."""
        self.endpoint = endpoint
        self.confined = False  # to the endpoint's URL, whatever a link or a redirect says
        self.conceals = False  # filters hide fields, so no error may quote a reply's records
        self._caller, self._gate = caller, gate
        self._classifier = Classifier(endpoint.replies)
        self._origin = origin(endpoint.url)
        self._wire = Wire(endpoint, caller, count, transport)
        self._credentials = Credentials(endpoint, caller, self._sign_in, vault)

    def close(self) -> None:
        self._credentials.close()
        self._wire.close()

    def request(
        self,
        method: str,
        path: str = "",
        *,
        url: str | None = None,
        query: Mapping[str, Any] | None = None,
        json: Any = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
        retry_on: Container[int] = (),
        retries: int | None = None,
        writes: bool = False,
        shown_as: str | None = None,
        envelope: Envelope | None = None,
        empty_on: Container[int] | None = None,
    ) -> Reply:
        """Calls `path` under the endpoint, or a whole `url` that the server gave.

        `body` is JSON that is already encoded. Raises RequestError unless the status is 2xx or in
        `tolerate`. A request that `writes` follows only redirects that resend it to this origin.
        The statuses in `retry_on` are tried again, as passing faults are. `retries` takes the place
        of the endpoint's for those, but not for throttling. Messages name the request by
        `shown_as`, if it is given, and not by its URL. `envelope` says where the reply has its
        records and its errors. Only a request with `empty_on` can get a reply that `is_empty`, by
        one of those statuses or by a rule of the user's.
        """
        target = with_query(url or append_path(self.endpoint.url, path), query or {})
        body = body if json is None else to_json(json)
        content = {} if body is None else {"Content-Type": "application/json"}
        call = Call(method, target, body, {**content, **(headers or {})}, writes, shown_as=shown_as)
        usual = self.endpoint.retries
        limits = RetryLimits(usual if retries is None else retries, usual)
        expected = Expected(tolerate, retry_on, envelope, empty_on or ())
        for _ in range(MAX_REDIRECTS + 1):
            if self.confined and not is_under(call.url, self.endpoint.url):
                raise RequestError(
                    f"{call} is outside the endpoint's `url`, so the request is not sent."
                )
            sent = call if self._is_own(call) else self._anonymous(call)
            tries = Tries(sent, limits, self._caller, self._gate)
            reply, ruling = self._send_with_retries(sent, expected, tries)
            if self.conceals:
                reply = reply.without_records(envelope.data_field if envelope else None)
            meaning = ruling.meaning
            if meaning is Meaning.REDIRECT:
                call = _redirected(call, reply)
            elif meaning is Meaning.ACCEPT or (meaning is Meaning.EMPTY and empty_on is not None):
                return replace(reply, is_empty=meaning is Meaning.EMPTY, is_ruled=bool(ruling.rule))
            elif not ruling.rule and status_of(reply, ruling) in tolerate:  # after the last try
                return reply
            else:
                raise refusal(reply, ruling)
        raise RequestError(f"{call} redirects more than {MAX_REDIRECTS} times.")

    def _send_with_retries(
        self, call: Call, expected: Expected, tries: Tries
    ) -> tuple[Reply, Ruling]:
        """Sends the request, and retries until a further try would not change the answer."""
        refused: list[Token] = []
        while True:
            if self._gate.held_for() >= NOTABLE_WAIT:
                self._caller.warn(
                    f"The rate limit of {urlsplit(self.endpoint.url).netloc} is used up, so "
                    f"requests wait for {NOTABLE_WAIT} seconds or more."
                )
            with self._gate.turn(self._caller.stop):
                signature = UNSIGNED if call.anonymous else self._credentials.signature()
                try:
                    reply = self._wire.send(signature.on(call), signature.query)
                except FAULTS as error:
                    wait = tries.after_fault(error)
                else:
                    if reply.status == 401 and (token := signature.token):
                        refused.append(token)
                        if _may_renew(refused):
                            self._credentials.refused(token)
                            continue
                    ruling = self._classifier.ruling(call, reply, expected)
                    if (pause := tries.after_reply(reply, ruling)) is None:
                        return reply, ruling
                    wait = pause
            tries.pause(wait)

    def _sign_in(self, call: Call) -> Reply:
        """Sends a request for a token.

        It bypasses the endpoint's gate, because the request that needs the token already holds a
        turn, and the token server may have its own quota.
        """
        limits = RetryLimits(self.endpoint.retries, self.endpoint.retries)
        tries = Tries(call, limits, self._caller, Gate(1, None, self._caller.clock))
        while True:
            try:
                reply = self._wire.send(call)
            except FAULTS as error:
                tries.pause(tries.after_fault(error))
            else:
                ruling = Classifier().ruling(call, reply, Expected())
                if (wait := tries.after_reply(reply, ruling)) is None:
                    return reply
                tries.pause(wait)

    def _is_own(self, call: Call) -> bool:
        try:
            return origin(call.url) == self._origin
        except ValueError:
            raise RequestError(f"{call} is not a URL that can be fetched.") from None

    def _anonymous(self, call: Call) -> Call:
        """A link to another origin may echo our credentials, which must not go there."""
        secrets, warn = self._caller.secrets, self._caller.warn
        if call.body is not None:
            raise RequestError(f"{call} is on another origin, so the body is not sent to it.")
        base, _, query = call.url.partition("#")[0].partition("?")
        if name := secrets.credential_in(urlsplit(base).path):
            raise RequestError(
                f"{call} is on another origin, and its path holds {name}, so that URL is not "
                "fetched. If that address is right, make it the endpoint's `url`."
            )

        def may_go(kind: str, name: str, text: str) -> bool:
            if secrets.credential_in(text) or (
                is_credential(name) and secrets.redact(text) != text
            ):
                host = urlsplit(base).netloc
                warn(
                    f"The {kind} {name} holds a credential, so it is not sent to {host}, which is "
                    "another origin."
                )
                return False
            return True

        pairs = query_pairs(query)
        kept = "&".join(pair for name, pair in pairs if may_go("parameter", name, pair))
        headers = {
            name: text for name, text in call.headers.items() if may_go("header", name, text)
        }
        return replace(
            call, url=f"{base}?{kept}" if kept else base, headers=headers, anonymous=True
        )


def _may_renew(refused: list[Token]) -> bool:
    """Allows one renewal after a 401.

    A refused token that another run fetched does not count, since it may simply have been replaced.
    """
    return sum(not token.shared for token in refused) <= 1 and len(refused) <= _MOST_RENEWALS


def _redirected(call: Call, reply: Reply) -> Call:
    try:
        target = urljoin(call.url, reply.headers["Location"])
        elsewhere = origin(target) != origin(call.url)
    except ValueError:
        raise RequestError(f"{call} redirects to something that is not a URL.") from None
    if reply.status == 303 and not call.writes:
        return Call("GET", target, shown_as=call.shown_as)
    if call.method != "GET" and (elsewhere or reply.status not in (307, 308)):
        raise RequestError(
            f"{call} answered {reply.status}, a redirect to {target.partition('?')[0]}. The "
            "request's body is not sent to the new address. If that address is right, make it the "
            "endpoint's `url`.",
            reply.status,
        )
    return replace(call, url=target)
