"""Answers the API's requests before the middleware that pages need, so the API never reads or sets a cookie."""

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.common import CommonMiddleware
from django.urls import is_valid_path
from django.utils import translation

from config.api.errors import ApiError
from config.api.handler import PROGRAMS_PATH
from config.web.http import View, middleware

NAMESPACE = "api"
_PREFLIGHT = {"Access-Control-Allow-Headers": "Authorization, Content-Type", "Access-Control-Max-Age": "7200"}


@middleware
def api_first(get_response: View, request: HttpRequest) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return get_response(request)
    request.resolver_match = route = is_valid_path(request.path_info) or None
    if route and route.namespace != NAMESPACE:  # the page that shows the API's document
        return get_response(request)
    request.encoding = "utf-8"  # The query string is UTF-8, whatever the header says.
    with translation.override("en"):
        response: HttpResponse = _checking_host_and_slash(request)  # type: ignore[assignment]
    response["Access-Control-Allow-Origin"] = "*"
    return response


def _answer(request: HttpRequest) -> HttpResponse:
    if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
        return HttpResponse(status=204, headers=_PREFLIGHT)  # A browser asks this before it sends a token.
    if request.method == "HEAD":
        request.method = "GET"  # The server leaves the body out.
    if request.method == "POST" and not request.resolver_match and is_valid_path(f"{request.path_info}/"):
        return ApiError(400, "The address must end with a slash.").as_response()  # A redirect would lose the body.
    try:
        if request.resolver_match is None:
            raise Http404
        response: HttpResponse = request.resolver_match.func(request, **request.resolver_match.kwargs)
    except Http404:
        return ApiError(404, "The API has no such address. /api/docs/ lists them all.").as_response()
    except ApiError as error:
        return error.as_response()
    return _wrong_method(request, response["Allow"]) if response.status_code == 405 else response


def _wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    methods = ", ".join(sorted({*allowed.replace("GET", "GET, HEAD").split(", ")}))
    message = f"This address takes only {methods}." if PROGRAMS_PATH.match(request.path) else "The API is read-only."
    return ApiError(405, message, headers={"Allow": methods}).as_response()


_checking_host_and_slash = CommonMiddleware(_answer)
