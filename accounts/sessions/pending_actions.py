"""A button that a visitor presses waits in the session while they log in or sign up, and then counts."""

import time
from collections.abc import Callable
from copy import copy
from typing import TypedDict

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import resolve
from django_htmx.http import HttpResponseClientRedirect

from config.web.http import View, middleware

SECONDS_TO_WAIT = 3600
_KEY = "press"
_LONGEST = 1000  # no form of ours comes near, and a visitor must not be able to fill the sessions' table


class _PendingAction(TypedDict):
    path: str
    fields: str
    page: str  # where logging in leads
    at: float


def resumes_after_login(purpose: Callable[..., str]) -> Callable[[View], View]:
    """Marks a button as one that waits. `purpose` gets the route's arguments, and words it for the login form."""

    def mark(view: View) -> View:
        view.purpose = purpose  # type: ignore[attr-defined]
        return view

    return mark


def ask_to_log_in(request: HttpRequest, page: str, form: str | None = None) -> HttpResponse:
    """Afterwards they come to `page`. `form` is the route to use in place of the login."""
    if request.method == "POST" and hasattr(resolve(request.path_info).func, "purpose"):
        _keep(request, page)
    response = redirect_to_login(page, form)
    return HttpResponseClientRedirect(response["Location"]) if "HX-Request" in request.headers else response


def act_on_arrival(request: HttpRequest, page: str, form: str) -> HttpResponse:
    """For a link that stands for a button. Nothing is done before they send `form`, which says what will be."""
    _keep(request, page)
    return ask_to_log_in(request, page, form)


def _keep(request: HttpRequest, page: str) -> None:
    if len(fields := request.POST.urlencode()) <= _LONGEST:
        request.session[_KEY] = _PendingAction(path=request.path_info, fields=fields, page=page, at=time.time())


def describe_pending_action(request: HttpRequest, page: str | None) -> str:
    """What will be done on coming to `page` logged in, in words."""
    press = _waiting_for(request, page)
    if press is None:
        return ""
    route = resolve(press["path"])
    return str(route.func.purpose(**route.kwargs))  # type: ignore[attr-defined]


@middleware
def carry_out(get_response: View, request: HttpRequest) -> HttpResponse:
    """The first page after logging in uses the press up. It counts only if that is the page which it asked for."""
    if not (request.method == "GET" and request.user.is_active and _KEY in request.session):
        return get_response(request)
    press = _waiting_for(request, request.get_full_path())
    if press is None:
        response = get_response(request)
        is_page = response.status_code == 200 and response["Content-Type"].startswith("text/html")
        if is_page and "HX-Request" not in request.headers:
            request.session.pop(_KEY, None)
        return response
    del request.session[_KEY]
    answer = get_response(_as_pressed(copy(request), press))
    leads_here = answer.get("Location") in (press["page"], request.build_absolute_uri())
    return get_response(request) if leads_here else answer


def _as_pressed(request: HttpRequest, press: _PendingAction) -> HttpRequest:
    request.META["HTTP_REFERER"] = request.build_absolute_uri()  # where a refusal is shown
    request.method, request.path, request.path_info = "POST", press["path"], press["path"]
    request.POST = QueryDict(press["fields"])
    request.csrf_processing_done = True  # type: ignore[attr-defined]  # it passed the check when it was pressed
    return request


def _waiting_for(request: HttpRequest, page: str | None) -> _PendingAction | None:
    press: _PendingAction | None = request.session.get(_KEY)
    return press if press and press["page"] == page and time.time() - press["at"] < SECONDS_TO_WAIT else None
