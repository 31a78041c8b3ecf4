from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import resolve

View = Callable[[HttpRequest], HttpResponse]

PROBES = ("/healthz", "/metrics")
POLICY = "; ".join(
    [
        "default-src 'self'",
        "img-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return middleware


def probes_first(get_response: View) -> View:
    """A load balancer asks each server by its own address, over plain HTTP, and brings no session."""

    def middleware(request: HttpRequest) -> HttpResponse:
        view: View = resolve(request.path).func if request.path in PROBES else get_response
        return view(request)

    return middleware
