"""Which names a site without a public URL answers to."""

import asyncio

import pytest
from asgiref.testing import ApplicationCommunicator
from django.core.handlers.asgi import ASGIHandler

from config.server.middleware import for_hosts


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("names", "called", "host", "status"),
    [
        ([], "127.0.0.1", "localhost:8000", 200),
        ([], "192.168.1.5", "192.168.1.5:8000", 200),
        ([], "fd00::5", "[fd00::5]:8000", 200),
        ([], "127.0.0.1", "rebound.example.org", 400),
        ([], "127.0.0.1", "localhost, rebound.example.org", 400),
        (["club.local"], "192.168.1.5", "club.local", 200),
        (["*"], "192.168.1.5", "any.example.org", 200),
    ],
)
def test_a_page_is_served_only_under_a_known_name(names, called, host, status):
    headers = [(b"host", host.encode())]
    scope = {"type": "http", "method": "GET", "path": "/rules/", "headers": headers, "server": (called, 8000)}

    async def ask():
        request = ApplicationCommunicator(for_hosts(ASGIHandler(), names), scope)
        await request.send_input({"type": "http.request"})
        answer = await request.receive_output(10)
        await request.wait(10)
        return answer["status"]

    assert asyncio.run(ask()) == status
