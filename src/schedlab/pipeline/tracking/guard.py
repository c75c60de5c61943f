"""MLflow's server, which answers only those who have the token."""

import hmac
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from schedlab.pipeline.tracking.ui import TOKEN_VARIABLE

REFUSAL = "This server needs a token. Open a link that `schedlab ui` printed, and then this page again."


def create_app() -> ASGIApp:
    """For `mlflow server --app-name`. It wraps the whole server, as hooks in Flask miss FastAPI's routes."""
    from mlflow.server.fastapi_app import app

    return Guard(app, os.environ.pop(TOKEN_VARIABLE))


@dataclass
class Guard:
    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._answer(HTTPConnection(scope))(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        # A browser sends a host's cookies to all its ports. So each server has its own cookie, and another
        # account's server that is sent it cannot use it.
        name = f"schedlab-{request.url.port}"
        cookie = hmac.new(self.token.encode(), f"account {account(request)}".encode(), "sha256").hexdigest()
        if _same(request.query_params.get("token", ""), self.token) and request["path"] == "/":
            welcome = RedirectResponse("./", 303)  # the browser keeps the link's fragment
            welcome.set_cookie(name, cookie, max_age=30 * 86_400, httponly=True, samesite="lax")
            return welcome
        if _same(request.headers.get("authorization", ""), f"Bearer {self.token}"):
            return self.app
        if _same(request.cookies.get(name, ""), cookie) and not _from_another_page(request):
            return self.app
        return PlainTextResponse(REFUSAL, 403)


def account(request: HTTPConnection) -> str | None:
    """The id of the user whose process made the request, where the system tells, as Linux does."""
    ends = [f"0100007F:{port:04X}" for _, port in (request["client"], request["server"])]
    with suppress(OSError), Path("/proc/net/tcp").open() as sockets:
        return next((fields[7] for fields in map(str.split, sockets) if fields[1:3] == ends), None)
    return None


def _from_another_page(request: HTTPConnection) -> bool:
    """Another site, or another port of this host, may link to the front page and do nothing else."""
    headers, own = request.headers, f"http://{request.headers.get('host')}"
    elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    return headers.get("origin", own) != own or (elsewhere and request["path"] != "/")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
