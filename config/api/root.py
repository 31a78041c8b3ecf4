"""The API as a whole, and its OpenAPI document."""

from functools import cached_property
from typing import Any

from django.views.decorators.http import require_safe
from ninja import NinjaAPI

from config.api import errors
from config.api.middleware import NAMESPACE
from config.web.limits import PROGRAM_REQUESTS

LINES = "application/x-ndjson"
IN_LINES = {"x-lines": True}  # A route with this `openapi_extra` answers with one JSON object on each line.
_ABOUT = (
    "Play and study Yatzy duels. The routes for playing need a program's token, and the others need no login. "
    f"A program may make {PROGRAM_REQUESTS.times} requests a minute. Other routes are limited for each IP address. "
    "Later versions may add routes, keys and types of event, but keep these. "
    "A request over 64 kB gets 413, and an overloaded or restarting site gives 503. Those two may not be JSON."
)


class _Api(NinjaAPI):
    def get_openapi_schema(self, **where: Any) -> Any:
        return self.document

    @cached_property
    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = super().get_openapi_schema()
        for operation in (each for methods in document["paths"].values() for each in methods.values()):
            answers = operation["responses"]
            if operation.pop("x-lines", False):
                answers[200] = {
                    "description": "One on each line.",
                    "content": {LINES: answers[200]["content"].popitem()[1]},
                }
            for status in answers.keys() & errors.MEANINGS.keys():
                answers[status]["description"] = errors.MEANINGS[status]
            answers[429]["headers"] = {"Retry-After": {"required": True, "schema": {"type": "integer"}}}
        return document

    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)


# django-ninja's own page of docs needs inline styles, which the content policy forbids. `config.api.views` has ours.
api = _Api(
    title="Duelo", version="1", description=_ABOUT, urls_namespace=NAMESPACE, docs_url=None, docs_decorator=require_safe
)
for _expected in errors.EXPECTED:
    api.add_exception_handler(_expected, errors.respond_to)  # type: ignore[arg-type]
