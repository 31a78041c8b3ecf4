from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, viewer_of
from accounts.models import User
from accounts.refusals import Refusal
from duels.views.table import duel_or_404
from lobby.forms import NewGameForm
from lobby.presenters import lists
from lobby.selectors import read_lobby
from lobby.services import tables


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    player = viewer_of(request)
    return _lobby_page(request, NewGameForm.remembered_by(player) if player else None)


@player_action
def new_game(request: HttpRequest, player: User) -> HttpResponse:
    form = NewGameForm(request.POST)
    if form.is_valid():
        try:
            duel = tables.open_table(player, form.terms, form.cleaned_data["request_key"])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            tables.remember(player, form.terms)
            return redirect(duel)
    return _lobby_page(request, form)


@player_action
def join(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return redirect(tables.join(duel_or_404(duel_id), player))


def _lobby_page(request: HttpRequest, form: NewGameForm | None) -> HttpResponse:
    viewer_id = request.user.pk
    parts = lists(read_lobby([viewer_id] if viewer_id else []), viewer_id, request.LANGUAGE_CODE)
    show_form = form is not None and (form.is_bound or "new" in request.GET)
    return render(request, "lobby/lobby.html", {"parts": parts, "form": form, "show_form": show_form})
