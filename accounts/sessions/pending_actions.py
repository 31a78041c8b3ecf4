"""Saves a logged-out person's POST in the session, and replays it once they have logged in or signed up."""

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
_KEY = "press"  # Stored sessions have it under this name.
_LONGEST = 1000  # far longer than our forms. The limit keeps anybody from filling the session table.


class _PendingAction(TypedDict):
    path: str
    fields: str
    page: str  # where logging in leads
    at: float


def resumes_after_login(purpose: Callable[..., str]) -> Callable[[View], View]:
    """Marks a view whose POST is replayed. `purpose` gets the route's arguments, and returns the login form's hint."""

    def mark(view: View) -> View:
        view.purpose = purpose  # type: ignore[attr-defined]
        return view

    return mark


def ask_to_log_in(request: HttpRequest, page: str, form: str | None = None) -> HttpResponse:
    """Redirects to the login form, or to the route `form` if given. Logging in then leads to `page`."""
    if request.method == "POST" and hasattr(resolve(request.path_info).func, "purpose"):
        _save(request, page)
    response = redirect_to_login(page, form)
    return HttpResponseClientRedirect(response["Location"]) if "HX-Request" in request.headers else response


def act_on_arrival(request: HttpRequest, page: str, form: str) -> HttpResponse:
    """Saves a link's GET as a pending action. It runs only after `form`, which describes it, has been sent."""
    _save(request, page)
    return ask_to_log_in(request, page, form)


def _save(request: HttpRequest, page: str) -> None:
    if len(fields := request.POST.urlencode()) <= _LONGEST:
        request.session[_KEY] = _PendingAction(path=request.path_info, fields=fields, page=page, at=time.time())


def describe_pending_action(request: HttpRequest, page: str | None) -> str:
    """Describes the action that will run when the login leads to `page`, or returns ""."""
    action = _pending_for(request, page)
    if action is None:
        return ""
    route = resolve(action["path"])
    return str(route.func.purpose(**route.kwargs))  # type: ignore[attr-defined]


@middleware
def run_pending_action(get_response: View, request: HttpRequest) -> HttpResponse:
    """Runs the pending action if the first page after the login is the one that it expects, and else discards it."""
    if not (request.method == "GET" and request.user.is_active and _KEY in request.session):
        return get_response(request)
    action = _pending_for(request, request.get_full_path())
    if action is None:
        response = get_response(request)
        is_page = response.status_code == 200 and response["Content-Type"].startswith("text/html")
        if is_page and "HX-Request" not in request.headers:
            request.session.pop(_KEY, None)
        return response
    del request.session[_KEY]
    response = get_response(_as_saved_request(copy(request), action))
    leads_here = response.get("Location") in (action["page"], request.build_absolute_uri())
    return get_response(request) if leads_here else response


def _as_saved_request(request: HttpRequest, action: _PendingAction) -> HttpRequest:
    request.META["HTTP_REFERER"] = request.build_absolute_uri()  # where a refusal is shown
    request.method, request.path, request.path_info = "POST", action["path"], action["path"]
    request.POST = QueryDict(action["fields"])
    request.csrf_processing_done = True  # type: ignore[attr-defined]  # The original request passed the check.
    return request


def _pending_for(request: HttpRequest, page: str | None) -> _PendingAction | None:
    action: _PendingAction | None = request.session.get(_KEY)
    return action if action and action["page"] == page and time.time() - action["at"] < SECONDS_TO_WAIT else None
