"""A push service on loopback, with the browsers behind it."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_encode

from accounts.notices.push import devices
from tests.support.sockets import session_of

SILENCE = 0
_numbers = count()


class Push(NamedTuple):
    message: dict
    headers: dict


class Browser:
    def __init__(self, url):
        self.path = f"/send/{next(_numbers)}"
        self.answers = []  # each a status, or a status and headers; after them comes 201
        self.pushes = []
        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": urlsafe_base64_encode(point), "auth": urlsafe_base64_encode(self._secret)}
        self.subscription = {"endpoint": url + self.path, **keys}

    @property
    def texts(self):
        return [push.message["text"] for push in self.pushes]

    def receive(self, body, headers):
        message = json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._secret))
        self.pushes.append(Push(message, {name.lower(): value for name, value in headers.items()}))
        answer = self.answers.pop(0) if self.answers else 201
        return answer if isinstance(answer, tuple) else (answer, {})


class PushService:
    def __init__(self):
        browsers, closing = self._browsers, self._closing = {}, threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                status, headers = browsers[self.path].receive(body, self.headers)
                if status == SILENCE:
                    closing.wait()
                    return
                self.send_response(status)
                for name, value in {"Content-Length": "0", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *args):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def browser(self, *answers):
        browser = Browser(self.url)
        browser.answers, self._browsers[browser.path] = list(answers), browser
        return browser

    def subscribe(self, player, *answers, language="en"):
        browser = self.browser(*answers)
        devices.subscribe(player, session_of(player), language, **browser.subscription)
        return browser
