"""Answers programs on one thread that keeps its database connection."""

import re
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from config.db import threads

# The routes that need a token. None of them waits for anything but the database, so they can share a thread.
PROGRAMS_PATH = re.compile(r"/api/(program|events|challenges|duels)/(?!.*/review/$)")


class ProgramsHandler(ASGIHandler):
    """Django's own handler would open a connection for each request, which costs more than the move in it."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Django would start a thread for each request's signals, and keep it for as long as a stream is open."""
        await self.handle(scope, receive, send)

    def load_middleware(self, is_async: Any = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await threads.programs.run(self.get_response, request)
