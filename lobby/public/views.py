from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.players.sanctions import open_to_sanctioned
from lobby.public.cookies import COOKIES
from lobby.public.own_texts import own_text
from lobby.public.pages import TITLES


@open_to_sanctioned
@require_safe
def page(request: HttpRequest, name: str) -> HttpResponse:
    context = {
        "name": name,
        "title": TITLES[name],
        "own_text": own_text(name, request.LANGUAGE_CODE),
        "cookies": COOKIES,
    }
    return render(request, "public/page.html", context)
