"""The fairness page, on which the browser deals a finished duel's dice again from its seed to check them."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from duels.kinds import all_kinds
from duels.models import Duel
from duels.presenters.replay import throws_of
from duels.rules.card import ROUNDS
from duels.selectors.duels import load
from duels.selectors.viewing import DuelView, view_of


@require_safe
def fairness(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("duel", "").strip()[:200]
    view = _find(asked, request.user.pk)
    context = {"asked": asked, "view": view, "throws": _throws(view) if view and view.seed else None}
    return render(request, "duels/fairness.html", context)


def _find(id_or_link: str, viewer_id: int | None) -> DuelView | None:
    found = re.search(r"(?:^|/duels/)([a-z0-9]+)(?:/|$)", id_or_link)
    candidates = (kind.duel_for_link(id_or_link, viewer_id) for kind in all_kinds().values())
    duel_id = found[1] if found else next(filter(None, candidates), None)
    try:
        return view_of(load(duel_id), viewer_id) if duel_id else None
    except Duel.DoesNotExist:
        return None


def _throws(view: DuelView) -> list[dict[str, object]]:
    """The faces that the players were given, for the browser to compare with its own dealing."""
    return [
        {"round": number, "roll": roll, "faces": [face for face, is_kept in throw.with_kept if not is_kept]}
        for seat in (view.own, view.other)
        for number in range(1, ROUNDS + 1)
        for roll, throw in enumerate(throws_of(seat.card, number), 1)
    ]
