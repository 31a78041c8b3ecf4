from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import player_page
from accounts.models import User
from config.db.paging import Page
from lobby.groups.selectors import groups_of
from lobby.people import selectors
from lobby.people.forms import SearchForm
from lobby.people.presenters import rows_of

PAGE_SIZE = 30
MOST_FOUND = 20


@require_safe
@player_page
def people(request: HttpRequest, player: User) -> HttpResponse:
    """The page, or only its list when htmx asks for it during the typing."""
    form = SearchForm(request)
    context = {"form": form, **(_listing(request, player, form.cleaned_data["q"]) if form.is_valid() else {})}
    if "HX-Request" in request.headers:
        return render(request, "people/typed.html", context)
    return render(request, "people/people.html", context | {"groups": groups_of(player)})


def _listing(request: HttpRequest, player: User, typed: str) -> dict[str, object]:
    circle = selectors.circle_of(player)
    if typed:
        found = selectors.people_matching(circle, typed, MOST_FOUND + 1)
        return {"typed": typed, "rows": rows_of(found[:MOST_FOUND], circle), "has_more": len(found) > MOST_FOUND}
    page = Page.of(selectors.people_in(circle), request, PAGE_SIZE)
    return {"page": page, "rows": rows_of(page.items, circle)}
