"""What every route of the JSON API shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from config.web import limits

View = Callable[..., HttpResponseBase]


def endpoint(limit: limits.Limit, not_found: str = "No player has that name.") -> Callable[[View], View]:
    """Makes a view a read-only, rate-limited API route, with errors in JSON and access from any origin."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if request.method not in ("GET", "HEAD"):
                response = api_error(405, "The API is read-only.", Allow="GET, HEAD")
            elif not limit.allows(limits.network_of(request.META["REMOTE_ADDR"])):
                message = f"The limit is {limit.times} requests in {limit.seconds} seconds."
                response = api_error(429, message, **{"Retry-After": str(limit.seconds_left)})
            else:
                try:
                    response = view(request, **kwargs)
                except Http404:
                    response = api_error(404, not_found)
            response["Access-Control-Allow-Origin"] = "*"
            return response

        return csrf_exempt(wrapper)

    return decorate


def api_error(status: int, message: str, **headers: str) -> HttpResponseBase:
    return JsonResponse({"error": message}, status=status, headers=headers)
