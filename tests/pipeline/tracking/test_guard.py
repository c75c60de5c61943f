import asyncio
import os
import socket
import sys

import pytest
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse

from schedlab.pipeline.tracking.guard import Guard, account


@pytest.fixture
def ask(monkeypatch):
    """The status and headers of the guard's answer, as a connection by the account `user` gets them."""

    def ask(target, method="GET", token="secret", user="me", kind="http", **headers):
        monkeypatch.setattr("schedlab.pipeline.tracking.guard.account", lambda request: user)
        path, _, query = target.partition("?")
        headers = {"host": "127.0.0.1:5001"} | headers
        scope = {"type": kind, "method": method, "path": path, "query_string": query.encode()}
        scope["headers"] = [
            (key.replace("_", "-").encode(), value.encode()) for key, value in headers.items()
        ]
        sent = []

        async def send(message):
            sent.append(message)

        asyncio.run(Guard(PlainTextResponse("MLflow"), token)(scope, None, send))
        return sent[0]["status"], {key.decode(): value.decode() for key, value in sent[0]["headers"]}

    return ask


@pytest.fixture
def cookie(ask):
    return ask("/?token=secret")[1]["set-cookie"].partition(";")[0]


@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
@pytest.mark.parametrize("path", ["/", "/health", "/static-files/main.js", "/api/2.0/mlflow/runs/delete"])
def test_every_request_needs_the_token_or_its_cookie(ask, cookie, method, path):
    assert ask(path, method)[0] == 403
    assert ask(path, method, cookie=cookie)[0] == ask(path, method, authorization="Bearer secret")[0] == 200


@pytest.mark.parametrize("wrong", ["", "secre", "secrets", "sécret"])
def test_a_wrong_token_is_refused(ask, wrong):
    assert ask(f"/?token={wrong}", authorization=f"Bearer {wrong}", cookie=f"schedlab-5001={wrong}")[0] == 403


def test_a_websocket_is_refused_too(ask):
    assert ask("/", kind="websocket")[0] == 403


def test_the_link_leaves_the_token_neither_in_the_address_nor_in_the_cookie(ask):
    status, headers = ask("/?token=secret")
    assert (status, headers["location"]) == (303, "./")
    assert "secret" not in headers["set-cookie"] and "HttpOnly" in headers["set-cookie"]


def test_two_servers_keep_their_cookies_apart(ask, cookie):
    other = {"token": "other", "host": "127.0.0.1:5002"}
    second = ask("/?token=other", **other)[1]["set-cookie"].partition(";")[0]
    assert second.partition("=")[0] != cookie.partition("=")[0]
    assert (
        ask("/", cookie=f"{cookie}; {second}")[0] == ask("/", cookie=f"{cookie}; {second}", **other)[0] == 200
    )
    assert ask("/", cookie=cookie, token="after a restart")[0] == 403


def test_the_cookie_is_of_no_use_to_another_account_whose_server_was_sent_it(ask, cookie):
    assert ask("/", cookie=cookie, user="another")[0] == ask("/", cookie=cookie, user=None)[0] == 403


def test_another_page_may_link_to_the_front_page_and_do_nothing_else(ask, cookie):
    assert ask("/", cookie=cookie, sec_fetch_site="cross-site")[0] == 200  # as the report does
    assert (
        ask("/api", "POST", cookie=cookie, origin="http://127.0.0.1:5001", sec_fetch_site="same-origin")[0]
        == 200
    )
    for origin in ("http://127.0.0.1:5002", "null"):
        assert ask("/api", "POST", cookie=cookie, origin=origin)[0] == 403
    for site in ("same-site", "cross-site"):
        assert ask("/get-artifact", cookie=cookie, sec_fetch_site=site)[0] == 403


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the owners of sockets")
def test_a_connection_is_traced_to_its_account():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as own,
    ):
        scope = {"type": "http", "client": own.getsockname(), "server": server.getsockname()}
        assert account(HTTPConnection(scope)) == str(os.geteuid())
