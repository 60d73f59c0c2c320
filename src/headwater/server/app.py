"""The routes of the web server."""

from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from headwater.scheduling.service import Service
from headwater.server import hooks
from headwater.server.access import Access
from headwater.server.api import Api, Operation
from headwater.server.history import History
from headwater.server.metrics import Metrics

T = TypeVar("T")

MAX_BODY = 2**20
CONSOLE = Path(__file__).with_name("static")

# uvicorn adds these to every reply.
HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("X-Frame-Options", "DENY"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
]
_UNCACHED = {"Cache-Control": "no-store"}

_NO_CONSOLE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>headwater</title>
<h1>The console is not built</h1>
<p>Schedules and the API are running. The console is built while headwater is installed, and that
takes Node.js (20.19+ or 22.12+) with npm. Install them, run this in your clone of headwater, and
start the server again:</p>
<pre>pip install ".[server]"</pre>
</html>
"""


class _SignIn(msgspec.Struct):
    token: str


def create_app(service: Service, access: Access, console: Path = CONSOLE) -> Starlette:
    history = History(service)
    api, collector = Api(service, history), Metrics(service, history)

    async def graphql(request: Request) -> Response:
        access.check(request)
        return _json(await run_in_threadpool(api.execute, await _body(request, Operation)))

    async def metrics(request: Request) -> Response:
        access.check(request)
        text = await run_in_threadpool(generate_latest, collector)
        return Response(text, headers=_UNCACHED, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def health(request: Request) -> Response:
        return PlainTextResponse("ok\n", headers=_UNCACHED)

    async def follow_link(request: Request) -> Response:
        access.check_host(request)
        if not access.is_token(request.query_params.get("token", "")):
            return RedirectResponse("./#/stale-link", 303, _UNCACHED)  # the console says so
        response = RedirectResponse("./", 303, _UNCACHED)
        access.sign_in(request, response)
        return response

    async def sign_in(request: Request) -> Response:
        access.check_origin(request)
        if not access.is_token((await _body(request, _SignIn)).token):
            raise HTTPException(401, "That is not this server's token.")
        response = Response(status_code=204)
        access.sign_in(request, response)
        return response

    async def sign_out(request: Request) -> Response:
        access.check_origin(request)
        response = Response(status_code=204)
        access.sign_out(request, response)
        return response

    def page(request: Request) -> Response:
        access.check_host(request)
        if (console / "index.html").is_file():
            return FileResponse(console / "index.html", headers=_UNCACHED)
        return HTMLResponse(_NO_CONSOLE, headers=_UNCACHED)

    routes: list[BaseRoute] = [
        Route("/graphql", graphql, methods=["POST"]),
        Route("/hooks/{name}", partial(hooks.receive, service), methods=["POST"]),
        Route("/metrics", metrics),
        Route("/healthz", health),
        Route("/signin", follow_link),
        Route("/signin", sign_in, methods=["POST"]),
        Route("/signout", sign_out, methods=["POST"]),
        Route("/", page),
    ]
    if (console / "assets").is_dir():
        routes.append(Mount("/assets", StaticFiles(directory=console / "assets")))
    return Starlette(routes=routes, exception_handlers={HTTPException: _refusal})


async def _body(request: Request, shape: type[T]) -> T:
    # A form on another page can send no JSON without the browser asking here first.
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with `Content-Type: application/json`.")
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > MAX_BODY:
                raise HTTPException(413, f"The request is past the limit of {MAX_BODY >> 20} MB.")
        return msgspec.json.decode(content.decode("utf-8-sig"), type=shape)
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise HTTPException(400, f"The request's JSON cannot be read: {error}") from None


def _json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, _UNCACHED, "application/json")


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = _json({"errors": [{"message": error.detail}]}, error.status_code)
    response.headers.update(error.headers or {})
    return response
