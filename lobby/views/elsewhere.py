"""The pages that hold what the lobby leaves out."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import viewer_of
from lobby.presenters.lists import SharedLists, Viewer
from lobby.selectors import read_own_contents, read_shared_contents


@require_safe
@never_cache
def watch(request: HttpRequest) -> HttpResponse:
    """The duels in play and the players online. `lobby.consumers` keeps both up to date."""
    language, player = request.LANGUAGE_CODE, viewer_of(request)
    viewer = Viewer.of(read_own_contents([player.pk])[player.pk], language) if player else Viewer(language)
    return render(request, "lobby/watch.html", {"parts": SharedLists(read_shared_contents()).to_watch(viewer)})


@require_safe
def more(request: HttpRequest) -> HttpResponse:
    """A link to every page that has no place of its own in the navigation."""
    return render(request, "lobby/more.html")
