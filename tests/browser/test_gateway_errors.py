"""The service worker puts the offline page in place of a gateway's errors, and of no error of the site's own."""

import asyncio
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from unittest.mock import patch

import pytest
from django import db
from django.test import Client
from playwright.sync_api import expect

from config.server import middleware
from tests.browser.visitor import Visitor
from tests.support import web


@pytest.fixture
def gateway(site):
    """It passes requests on to the site, except for the paths in its `answers`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in server.answers:
                passed = web.get(site.url + self.path)
                kept = {name: passed.headers.get(name, "") for name in ("Content-Type", "Content-Security-Policy")}
                server.answers[self.path] = passed.status_code, kept, passed.content
            status, headers, body = server.answers[self.path]
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def when_the_database_is_down():
    with patch("duels.ratings.leaderboard.page", side_effect=db.OperationalError):
        answer = Client().get("/leaderboard/")
    return answer.status_code, dict(answer.headers), answer.content


def when_the_site_is_busy():
    sent = []

    async def send(message):
        sent.append(message)

    thread = Thread(
        target=asyncio.run, args=[middleware.send_unavailable(send, middleware.BUSY)]
    )  # Playwright has this thread's loop.
    thread.start()
    thread.join()
    return sent[0]["status"], {name.decode(): value.decode() for name, value in sent[0]["headers"]}, sent[1]["body"]


def test_only_a_gateways_error_gives_way_to_the_offline_page(browser, gateway):
    me = Visitor(browser, gateway)
    me.go("/rules/").page.wait_for_function("() => navigator.serviceWorker.controller")
    bare = {"Content-Type": "text/html"}, b"<h1>From the gateway</h1>"
    for answer, words in [
        *(((status, *bare), "This page tries again by itself") for status in (502, 503, 504)),
        ((500, *bare), "From the gateway"),
        (when_the_database_is_down(), "Something went wrong on our side"),
        (when_the_site_is_busy(), "The site is very busy"),
    ]:
        gateway.answers["/trouble/"] = answer
        assert me.page.goto(f"{gateway.url}/trouble/").status == answer[0]
        expect(me.find("body")).to_contain_text(words)
    me.context.close()
