"""Links that leave a page for a moment, and must bring the reader back to where they were going."""

from urllib.parse import quote

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from accounts.http import home
from accounts.presses import purpose_of_press

register = template.Library()


@register.filter
def this_page(request: HttpRequest) -> str:
    """A form that came back with errors has its destination in a field, and not in its address."""
    if request.method == "POST" and (page := request.POST.get("next")):
        return f"{request.path}?{urlencode({'next': page})}"
    return request.get_full_path()


@register.filter
def login_link(request: HttpRequest) -> str:
    page = request.get_full_path()
    if page.startswith("/accounts/"):  # they are on their way already
        page = _next(request) or ""
    elif page == home():
        page = ""
    return reverse("account_login") + (f"?next={quote(page)}" if page else "")


@register.filter
def waiting_press(request: HttpRequest) -> str:
    return purpose_of_press(request, _next(request))


def _next(request: HttpRequest) -> str | None:
    return request.POST.get("next") or request.GET.get("next")
