"""Forms from a page that is older than the browser's login. Logging in replaces the CSRF token that they carry.

`static/js/csrf.js` gives such a form the new token. This module answers where that did not happen or was not enough.
"""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from config.web.http import View, middleware, previous_page

_PAGE_WAS_FOR = "page_was_for"  # The script adds this field: the id of the player for whom the page was made.


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The CSRF_FAILURE_VIEW. A form from one of the site's own pages is offered again, with what was typed."""
    if request.method != "POST" or not _is_from_our_page(request):
        return render(request, "403_csrf.html", status=403)
    if any("password" in name or name == "code" for name in request.POST):
        return _ask_to_type_it_again(request)
    left_out = ("csrfmiddlewaretoken", _PAGE_WAS_FOR)
    fields = [(name, value) for name, values in request.POST.lists() if name not in left_out for value in values]
    return render(request, "account/send_again.html", {"fields": fields}, status=403)


@middleware
def refuse_another_players_form(get_response: View, request: HttpRequest) -> HttpResponse:
    """A button on one player's page must not act for another player who has logged in since."""
    if request.POST.get(_PAGE_WAS_FOR) not in (None, "", str(request.user.pk)):
        return csrf_failure(request)
    return get_response(request)


def _ask_to_type_it_again(request: HttpRequest) -> HttpResponse:
    """A secret is never written into a page, so such a form cannot be offered again."""
    if settings.CSRF_COOKIE_NAME not in request.COOKIES:  # A message travels in a cookie, so it would be lost too.
        return render(request, "403_csrf.html", status=403)
    messages.warning(request, _("That page was out of date, so nothing was changed. Please try again."))
    return redirect(previous_page(request))


def _is_from_our_page(request: HttpRequest) -> bool:
    """No page can forge the Origin header. Offering another site's form again would let one click complete it."""
    own_origins = settings.CSRF_TRUSTED_ORIGINS or [f"{request.scheme}://{request.get_host()}"]
    return request.headers.get("Origin") in own_origins
