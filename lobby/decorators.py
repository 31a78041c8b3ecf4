from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.decorators import player_action
from accounts.models import User
from config.web.http import View
from lobby.admission.checks import ChallengeOffer
from lobby.forms import ChallengeForm


def seating_action(view: View) -> View:
    """Like `player_action`, but a `ChallengeOffer` refusal is answered with a page that offers that challenge."""

    @wraps(view)
    def wrapper(request: HttpRequest, player: User, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, player, **kwargs)
        except ChallengeOffer as offer:
            form = ChallengeForm.filled_in(offer.terms)
            return render(request, "lobby/offer.html", {"offer": offer, "form": form})

    return player_action(wrapper)
