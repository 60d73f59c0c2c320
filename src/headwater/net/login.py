"""Signs in by posting a JSON body, and takes a token from the reply."""

import json

from headwater.errors import RequestError
from headwater.net.auth_settings import LoginAuth
from headwater.net.caller import Call
from headwater.net.settings import HttpEndpoint
from headwater.net.tokens import Send, Token, fields_of
from headwater.net.urls import append_path
from headwater.support.quotations import quoted
from headwater.support.values import dig


class Login:
    def __init__(self, endpoint: HttpEndpoint, auth: LoginAuth, send: Send) -> None:
        headers = {"Content-Type": "application/json", **endpoint.headers}
        url = append_path(endpoint.url, auth.path)
        self._call = Call("POST", url, json.dumps(auth.body).encode(), headers)
        self._field, self._send = auth.token_field, send

    def token(self, refused: Token | None) -> Token:
        reply = self._send(self._call)
        if not 200 <= reply.status < 300:
            raise RequestError(
                f"Could not log in. {reply.request} answered {reply.status}: {reply.excerpt()} "
                "Check `auth.path` and `auth.body`."
            )
        fields = fields_of(reply)
        token = dig(fields, self._field)
        if not (isinstance(token, str) and token):
            names = quoted(reply.redact(", ".join(fields))[:200])
            found = f"Its fields are {names}" if fields else "It has no JSON fields"
            raise RequestError(
                f"Could not log in. {reply.request} gave no text at {self._field}. {found}. "
                "Check `auth.tokenField` and `auth.body`."
            )
        return Token(token)
