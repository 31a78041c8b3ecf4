"""Keeps private pages from coming back with the Back button. `static/js/history.js` does what headers cannot."""

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from config.web.http import View, middleware

# These pages take or show secrets even when nobody is logged in.
_ACCOUNT_PAGES = ("/accounts/", "/account/", "/admin/")


def is_private(request: HttpRequest) -> bool:
    return bool(request) and (request.path.startswith(_ACCOUNT_PAGES) or request.user.is_authenticated)


@middleware
def never_store_private_pages(get_response: View, request: HttpRequest) -> HttpResponse:
    """A view that sets its own Cache-Control, such as a link's preview picture, keeps it."""
    response = get_response(request)
    if "Cache-Control" not in response and is_private(request):
        add_never_cache_headers(response)
    return response
