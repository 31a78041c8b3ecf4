"""What views and middleware share."""

from collections.abc import AsyncIterator, Callable, Mapping
from functools import partial

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

MOST_SUGGESTIONS = 8

View = Callable[..., HttpResponse]


def home() -> str:
    """The site's front page, whichever app has it."""
    return resolve_url(settings.LOGIN_REDIRECT_URL)


def is_in_view(request: HttpRequest) -> bool:
    """Whether the request comes from a visible tab. `site.js` adds the header to the requests of a hidden one."""
    return "Duelo-Hidden" not in request.headers


def middleware(handle: Callable[[View, HttpRequest], HttpResponse]) -> Callable[[View], View]:
    """Turns a function of `get_response` and the request into a Django middleware."""
    return lambda get_response: partial(handle, get_response)


def streamed(pieces: AsyncIterator[str], content_type: str, headers: Mapping[str, str] = {}) -> StreamingHttpResponse:
    # Django would gzip each piece as a file of its own, and many clients read only the first.
    return StreamingHttpResponse(pieces, content_type=content_type, headers={"Content-Encoding": "identity", **headers})


def previous_page(request: HttpRequest) -> str:
    page = str(request.META.get("HTTP_REFERER", ""))
    is_ours = page.startswith(("http://", "https://")) and url_has_allowed_host_and_scheme(page, request.get_host())
    return page if is_ours else home()
