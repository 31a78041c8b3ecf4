import codecs
import logging

from django import db
from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from django.urls import resolve
from django.utils.deprecation import MiddlewareMixin

from config.db.transactions import cause_of
from config.web.http import View, middleware

logger = logging.getLogger(__name__)

PROBES = ("/healthz", "/metrics")
OWN_ERROR = "duelo-error"  # By this header the service worker tells the site's errors from a proxy's.
UNREADABLE = "A form must be well formed, and in UTF-8.\nUn formulario debe estar bien formado, y en UTF-8.\n"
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


@middleware
def content_security_policy(get_response: View, request: HttpRequest) -> HttpResponse:
    response = get_response(request)
    if not (settings.DEBUG and response.status_code >= 400):  # Django's error pages have inline styles and scripts.
        style = request.META.get("inline_style")  # see `accounts.templatetags.styles`
        response["Content-Security-Policy"] = f"{POLICY}; style-src 'self' {style}" if style else POLICY
        if script := request.META.get("inline_script"):  # only the offline page has one
            response["Content-Security-Policy"] += f"; script-src {script}"
    return response


@middleware
def mark_own_errors(get_response: View, request: HttpRequest) -> HttpResponse:
    response = get_response(request)
    if response.status_code >= 500:
        response[OWN_ERROR] = "true"
    return response


@middleware
def probes_first(get_response: View, request: HttpRequest) -> HttpResponse:
    """Answers the probes before any other check, because a load balancer asks by IP address and over plain HTTP."""
    view: View = resolve(request.path).func if request.path in PROBES else get_response
    return view(request)


@middleware
def utf8_only(get_response: View, request: HttpRequest) -> HttpResponse:
    """Refuses a form that is malformed or not UTF-8. Django's own 400 page would parse it again, and crash."""
    is_readable = request.method != "POST" or codecs.lookup(request.encoding or "utf-8").name == "utf-8"
    request.encoding = "utf-8"  # The query string is UTF-8, whatever the header says.
    try:
        if is_readable:
            request.POST  # noqa: B018
    except (MultiPartParserError, SuspiciousOperation, UnreadablePostError):
        is_readable = False
    if is_readable:
        return get_response(request)
    return HttpResponse(UNREADABLE, "text/plain; charset=utf-8", status=400)


class DatabaseOutage(MiddlewareMixin):
    """Answers 503 when the database is down, locked or full. That is not a bug, so no traceback is logged."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.user.pk  # noqa: B018 - the first query, which would otherwise fail in a later middleware
        except db.Error as error:
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if settings.DEBUG or not isinstance(exception, db.OperationalError | db.InterfaceError):
            return None
        logger.error("The database did not serve a page: %s", cause_of(exception))
        return HttpResponse(render_to_string("500.html"), status=503, headers={"Retry-After": "5"})
