from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.decorators import player_action
from accounts.models import User
from config.web.http import View
from lobby.admission.checks import TableOffer
from lobby.forms import NewGameForm


def seating_action(view: View) -> View:
    """Like `player_action`, but a `TableOffer` refusal is answered with a page that offers the new table."""

    @wraps(view)
    def wrapper(request: HttpRequest, player: User, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, player, **kwargs)
        except TableOffer as offer:
            form = NewGameForm.filled_in(offer.terms, offer.opponent.username)
            return render(request, "lobby/offer.html", {"offer": offer, "form": form})

    return player_action(wrapper)
