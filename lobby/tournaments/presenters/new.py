"""The page that opens a tournament, for everybody or for a group."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from config.web.refusals import Refusal, why_not
from duels.models.terms import Terms
from lobby.tournaments.forms import TournamentForm
from lobby.tournaments.models import Tournament
from lobby.tournaments.rules.timing import SUGGESTED_ROUNDS
from lobby.tournaments.services import admission

Create = Callable[[User, str, int, Terms, datetime | None], Tournament]


def form_page(request: HttpRequest, organiser: User, create: Create, audience: str = "") -> HttpResponse:
    """Shows the form, or passes its values to `create`. `audience` says who may join, if not everybody may."""
    initial = asdict(Terms()) | {"rounds": SUGGESTED_ROUNDS[16]}
    form = TournamentForm(request.POST) if request.method == "POST" else TournamentForm(initial=initial)
    if form.is_valid():
        name, rounds, starts_at = (form.cleaned_data[each] for each in ("name", "rounds", "starts_at"))
        try:
            return redirect(create(organiser, name, rounds, form.terms, starts_at))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    refusal_ahead = None if form.is_bound else why_not(admission.check_may_organise, organiser)
    context = {"form": form, "suggestions": SUGGESTED_ROUNDS, "why_not": refusal_ahead, "audience": audience}
    return render(request, "tournaments/new.html", context)
