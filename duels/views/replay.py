from typing import Any

from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.players.visitors import player_or_visitor_id
from duels.models import Duel, Side, Status
from duels.presenters import previews
from duels.presenters.card import sections
from duels.presenters.replay import chance_in_round, pack, scene, steps_of
from duels.presenters.review import ReviewedSeat, costliest, good_gambles, scale
from duels.presenters.story import ChanceChart
from duels.presenters.verdict import Margin, against_the_par, verdict
from duels.reviews import solution
from duels.reviews.cards import review_for
from duels.reviews.stories import ReviewedDuel
from duels.rules.card import ROUNDS
from duels.selectors.duels import duel_or_404
from duels.selectors.viewing import DuelView, SeatView, device_at, record_of, view_of
from duels.solver.review import review

_CACHE_SECONDS = 600


@require_safe
def replay(request: HttpRequest, duel_id: str) -> HttpResponse:
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(duel, viewer_id, device=device_at(duel, request.COOKIES))
    if not view.has_replay:
        return redirect(duel)
    steps, language = list(steps_of(view)), request.LANGUAGE_CODE
    rounds = sorted({step.round for step in steps})
    reviewed = review_for(duel, viewer_id)
    seats = _reviewed_seats(reviewed, _seats_by_side(duel, view, viewer_id)) if reviewed else []
    chart = ChanceChart(view, seats[0].side, reviewed.story.chances) if reviewed else None
    chances = {number: chance_in_round(chart, number, language) if chart else {} for number in rounds}
    scenes = [scene(view, step, seats, language) | chances[step.round] for step in steps]
    start = next((index for index, step in enumerate(steps) if str(step.round) == request.GET.get("round")), 0)
    context = {
        "view": view,
        "parts": scenes[start],
        "sections": sections(scenes[start]),
        "rounds": rounds,
        "script": pack(scenes, steps) | {"start": start},
        "preview": previews.of_duel(duel, previews.language_for(request, duel.host)),
        "owners_language": previews.language_of(duel.host),
    }
    return render(request, "duels/replay.html", context | (_review(view, seats, chart) if chart else {}))


def _review(view: DuelView, seats: list[ReviewedSeat], chart: ChanceChart) -> dict[str, Any]:
    """A player is shown their own moments, and a spectator both seats'."""
    shown = seats[:1] if chart.is_viewers or view.kind.is_solo else seats
    # On one device both players read this page, so neither's mistakes may crowd out the other's.
    groups = [[seat] for seat in seats] if view.kind.shares_device else [shown]
    return {
        "reviewed_seats": seats,
        "shown_seats": shown,
        "chart": chart,
        "all_rounds": range(1, ROUNDS + 1),
        "verdict": _headline(view, seats),
        "mistakes": [mistake for group in groups for mistake in costliest(group)],
        "gambles": good_gambles(shown),
        "scale": scale(seats[:1] if view.kind.is_solo else seats),
    }


@require_safe
def skill_or_luck(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The sentence under a duel's result. The page fetches it separately, so that no move waits for the solver.

    Everybody who watched requests it at the same time, so the margin is cached.
    """
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(duel, viewer_id, device=device_at(duel, request.COOKIES))
    if not view.has_replay or view.status != Status.FINISHED:
        raise Http404

    def work_out() -> Margin:
        record = record_of(duel)
        assert record
        return Margin.of(dict(zip(Side, review(solution.values(), record), strict=True)))

    margin = cache.get_or_set(f"margin:{duel.pk}", work_out, _CACHE_SECONDS)
    assert margin
    return HttpResponse(escape(verdict(margin, _seats_by_side(duel, view, viewer_id))))


def _headline(view: DuelView, seats: list[ReviewedSeat]) -> str:
    if view.annulled:
        return _("A moderator annulled this duel. It counts for nothing.")
    if view.kind.is_solo:
        return against_the_par(*(each.review for each in seats))
    return verdict(Margin.of({each.side: each.review for each in seats}), {each.side: each.seat for each in seats})


def _seats_by_side(duel: Duel, view: DuelView, viewer_id: int | None) -> dict[Side, SeatView]:
    """The viewer's own seat comes first. For a spectator, the host's does."""
    own = duel.seat_of(viewer_id) or duel.seats[0]
    return {own.side: view.own, own.other.side: view.other}


def _reviewed_seats(reviewed: ReviewedDuel, seats: dict[Side, SeatView]) -> list[ReviewedSeat]:
    found = dict(zip(Side, zip(reviewed.reviews, reviewed.story.gambles, strict=True), strict=True))
    return [ReviewedSeat(side, seat, *found[side]) for side, seat in seats.items()]
