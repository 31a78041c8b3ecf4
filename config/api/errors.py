"""Turns whatever goes wrong in an API request into a status and `{"error": …}`."""

import logging
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

from django import db
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja.decorators import decorate_view
from ninja.errors import HttpError, ValidationError
from pydantic import BaseModel, Field

from config.api.handler import PROGRAMS_PATH
from config.db.transactions import cause_of
from config.web import limits
from config.web.refusals import Refusal

logger = logging.getLogger(__name__)

_View = TypeVar("_View", bound=Callable[..., Any])

CUSTOM_MESSAGE = "custom_message"  # the type of a validation error whose message is complete
MEANINGS = {
    400: "A value is missing, or is not understood.",
    401: "The token is missing or wrong.",
    403: "The program may not do this.",
    404: "There is no such thing.",
    409: "The rules, or the present state of things, do not allow it.",
    429: "A limit is passed. `Retry-After` gives the seconds to wait.",
    503: "The site cannot answer just now. Send the request again.",
}
_FORBIDDEN = {"inactive", "not_seated", "not_yours", "takes_no_challenges", "unavailable_player"}
_RATE_LIMITS = {"too_many_bot_duels": limits.BOT_DUELS, "too_many_invitations": limits.INVITATIONS}
_MOST_QUOTED = 40


class Error(BaseModel):
    error: str = Field(description="The cause, in English.")
    code: str = Field("", description="The cause as one word, such as `box_taken`. Only routes with a token give it.")


class ApiError(Exception):
    def __init__(self, status: int, message: str, code: str = "", headers: Mapping[str, str] = {}) -> None:
        super().__init__(message)
        self.status, self.code, self.headers = status, code, headers

    def as_json(self) -> dict[str, str]:
        return {"error": str(self)} | ({"code": self.code} if self.code else {})

    def as_response(self) -> HttpResponse:
        return JsonResponse(self.as_json(), status=self.status, headers=self.headers)


def errors(*statuses: int) -> dict[int, Any]:
    """The errors that a route can give, for its `response`. Every route has a limit and needs the database."""
    return dict.fromkeys(sorted({*statuses, 429, 503}), Error)


def check_rate_limit(limit: limits.Limit, who: object, code: str = "") -> None:
    """Counts one more request, and refuses it if that passes the limit."""
    if not limit.allows(who):
        message = f"The limit is {limit.times} requests in {limit.seconds} seconds."
        raise ApiError(429, message, code, {"Retry-After": str(limit.seconds_left)})


def per_address(limit: limits.Limit) -> Callable[[_View], _View]:
    """Limits a route that needs no token. It counts a request before its values are checked."""

    def decorate(run: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(run)
        def counted(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            check_rate_limit(limit, limits.network_of(request.META["REMOTE_ADDR"]))
            return run(request, **kwargs)

        return counted

    return decorate_view(decorate)


EXPECTED = (ApiError, Refusal, ValidationError, HttpError, db.OperationalError, db.InterfaceError)


def respond_to(request: HttpRequest, error: Exception) -> HttpResponse:
    """The answer to one of the `EXPECTED` errors."""
    has_codes = PROGRAMS_PATH.match(request.path)  # On the other routes, an error has only the key `error`.
    code = "bad_request" if has_codes else ""
    match error:
        case ApiError():
            answer = error
        case Refusal() if limit := _RATE_LIMITS.get(error.code):
            answer = ApiError(429, str(error), error.code, {"Retry-After": str(limit.seconds_left)})
        case Refusal():
            answer = ApiError(403 if error.code in _FORBIDDEN else 409, str(error), error.code)
        case ValidationError():
            answer = ApiError(400, _explain(error.errors[0]), code)
        case db.Error():
            db.connection.close()  # The programs' thread would keep a dead connection.
            logger.error("The database did not serve the API: %s", cause_of(error))
            answer = ApiError(503, MEANINGS[503], "unavailable" if has_codes else "", {"Retry-After": "5"})
        case _:  # django-ninja raises an `HttpError` only for a body that it cannot parse.
            answer = ApiError(400, "The request's body must be JSON, in UTF-8.", code)
    return answer.as_response()


def _explain(fault: dict[str, Any]) -> str:
    if fault["type"] == CUSTOM_MESSAGE:
        return str(fault["msg"])
    source, name = fault["loc"][0], str(fault["loc"][-1])[:_MOST_QUOTED]
    if source == "body" and len(fault["loc"]) == 2:  # The place is the body itself, and not one of its keys.
        return "The request's body must be a JSON object."
    if fault["type"] == "extra_forbidden":
        return f"{name!a} is not a key of this request."
    return f"{name!a} is missing." if fault["type"] == "missing" else f"{name!a}: {fault['msg']}."
