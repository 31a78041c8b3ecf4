"""Answers programs on one thread that keeps its database connection."""

import re
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from config.db import threads

# The routes that need a token. They share a thread, so a slow one holds up every program.
PROGRAMS_PATH = re.compile(r"/api/(program|events|challenges|duels)/(?!.*/review/$)")


class ProgramsHandler(ASGIHandler):
    """Django's own handler would open a connection for each request, which costs more than the move in it."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Skips Django's `ThreadSensitiveContext`, which would keep one more thread for each open stream."""
        await self.handle(scope, receive, send)

    def load_middleware(self, is_async: Any = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await threads.programs.run(self.get_response, request)
