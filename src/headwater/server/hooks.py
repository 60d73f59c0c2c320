"""`POST /hooks/NAME`: a signed hint that a pipeline has something to fetch. It is never data."""

import hmac

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from headwater.scheduling.service import Service

MAX_BODY = 8 * 2**20
_HEADERS = ("X-Hub-Signature-256", "X-Hub-Signature")
_DIGESTS = ("sha256", "sha512", "sha384", "sha1")


async def receive(service: Service, request: Request) -> Response:
    pipeline = service.workspace.config.pipelines.get(request.path_params["name"])
    if not (pipeline and pipeline.webhook):
        raise HTTPException(404, "No pipeline of this name has a `webhook` with its secret set.")
    signature = next(filter(None, map(request.headers.get, _HEADERS)), "")
    digest, _, given = signature.strip().lower().partition("=")
    if digest not in _DIGESTS:
        raise HTTPException(401, f"Sign the body in {_HEADERS[0]}, as sha256=HEX.")
    expected = hmac.new(pipeline.webhook.secret.get_secret_value().encode(), digestmod=digest)
    size = 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > MAX_BODY:
                raise HTTPException(413, f"The body is past the limit of {MAX_BODY >> 20} MB.")
            expected.update(chunk)
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    if not hmac.compare_digest(given.encode(), expected.hexdigest().encode()):
        raise HTTPException(401, "The signature does not fit the body and the webhook's secret.")
    service.events.note(pipeline.name, service.clock.monotonic())
    return Response(status_code=202)
