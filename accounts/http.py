from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url

View = Callable[..., HttpResponse]


def home() -> str:
    """The site's front page, whichever app has it."""
    return resolve_url(settings.LOGIN_REDIRECT_URL)


def middleware(handle: Callable[[View, HttpRequest], HttpResponse]) -> Callable[[View], View]:
    return lambda get_response: partial(handle, get_response)
