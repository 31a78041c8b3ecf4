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
from duels.presenters.charts import chart
from duels.presenters.replay import pack, scene, step_of, steps_of
from duels.presenters.review import Margin, Mistake, ReviewedSeat, against_the_par, costliest, verdict
from duels.reviews.cards import reviews_of
from duels.rules.card import ROUNDS
from duels.selectors.duels import duel_or_404
from duels.selectors.viewing import DuelView, SeatView, device_at, view_of
from duels.solver.review import Review

_CACHE_SECONDS = 600


@require_safe
def replay(request: HttpRequest, duel_id: str) -> HttpResponse:
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(duel, viewer_id, device=device_at(duel, request.COOKIES))
    if not view.has_replay:
        return redirect(duel)
    steps = list(steps_of(view))
    by_side, reviews = _seats_by_side(duel, view, viewer_id), _reviews_by_side(duel, viewer_id)
    seats = [ReviewedSeat(side, seat, reviews[side]) for side, seat in by_side.items()] if reviews else []
    scenes = [scene(view, step, [seat.review for seat in seats], request.LANGUAGE_CODE) for step in steps]
    start = next((index for index, step in enumerate(steps) if str(step.round) == request.GET.get("round")), 0)
    context = {
        "view": view,
        "parts": scenes[start],
        "sections": sections(scenes[start]),
        "rounds": sorted({step.round for step in steps}),
        "script": pack(scenes, steps) | {"start": start},
        "preview": previews.of_duel(duel, previews.language_for(request, duel.host)),
        "owners_language": previews.language_of(duel.host),
    }
    if seats:
        context |= {
            "reviewed_seats": seats,
            "verdict": _headline(view, seats),
            # Each mistake comes with the round and the step of the replay that show it.
            "mistakes": [
                (seat, mistake, step_of(mistake).round, steps.index(step_of(mistake)))
                for seat, mistake in _mistakes_to_show(view, seats)
            ],
            "chart": chart(*(seat.review.by_round for seat in seats)),
            "chart_marks": range(ROUNDS + 1),
        }
    return render(request, "duels/replay.html", context)


@require_safe
def skill_or_luck(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The sentence under a duel's result. The page fetches it separately, so that no move waits for the solver.

    Everybody who watched requests it at the same time, so the margin is cached.
    """
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(duel, viewer_id, device=device_at(duel, request.COOKIES))
    if not view.has_replay or view.status != Status.FINISHED:
        raise Http404
    margin = cache.get_or_set(f"margin:{duel.pk}", lambda: Margin.of(_reviews_by_side(duel, viewer_id)), _CACHE_SECONDS)
    assert margin
    return HttpResponse(escape(verdict(margin, _seats_by_side(duel, view, viewer_id))))


def _mistakes_to_show(view: DuelView, seats: list[ReviewedSeat]) -> list[Mistake]:
    if view.kind.shares_device:  # Both players read this one page, so each gets their own.
        return [mistake for seat in seats for mistake in costliest([seat])]
    return costliest(seats[:1] if view.seated else seats)


def _headline(view: DuelView, seats: list[ReviewedSeat]) -> str:
    if view.annulled:
        return _("A moderator annulled this duel. It counts for nothing.")
    if view.kind.is_solo:
        return against_the_par(*seats)
    return verdict(Margin.of({each.side: each.review for each in seats}), {each.side: each.seat for each in seats})


def _seats_by_side(duel: Duel, view: DuelView, viewer_id: int | None) -> dict[Side, SeatView]:
    """The viewer's own seat comes first. For a spectator, the host's does."""
    own = duel.seat_of(viewer_id) or duel.seats[0]
    return {own.side: view.own, own.other.side: view.other}


def _reviews_by_side(duel: Duel, viewer_id: int | None) -> dict[Side, Review]:
    return dict(zip(Side, reviews_of(duel, viewer_id) or [], strict=False))
