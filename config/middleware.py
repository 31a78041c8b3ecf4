from django import db
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import resolve
from django.utils.deprecation import MiddlewareMixin

from accounts.decorators import View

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


class DatabaseOutage(MiddlewareMixin):
    """A database that is down, locked or full is no bug: the page says so, and the log gets no traceback."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.user.pk  # noqa: B018 - the first query, which would otherwise fail in a later middleware
        except db.Error as error:
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, db.OperationalError | db.InterfaceError):
            return None
        return HttpResponse(render_to_string("500.html"), status=503, headers={"Retry-After": "5"})
