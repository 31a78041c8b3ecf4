from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.players.visitors import player_or_visitor_id
from duels.models import Duel, Status
from duels.models.seats import Side
from duels.presenters import previews
from duels.presenters.card import sections
from duels.presenters.charts import chart
from duels.presenters.replay import pack, scene, step_of, steps_of
from duels.presenters.review import Margin, ReviewedSeat, against_the_par, costliest, verdict, verdict_on
from duels.reviews.cards import reviews_of
from duels.rules.card import ROUNDS
from duels.selectors.duels import duel_or_404
from duels.selectors.viewing import DuelView, view_of

_MARGIN_KEPT_SECONDS = 600


@require_safe
def replay(request: HttpRequest, duel_id: str) -> HttpResponse:
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(duel, viewer_id)
    if not view.has_replay:
        return redirect(duel)
    steps = list(steps_of(view))
    seats = _reviewed_seats(duel, view, viewer_id)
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
            "seats": seats,
            "verdict": _headline(view, seats),
            "moments": [
                (each, steps.index(step_of(each.decision))) for each in costliest(seats[:1] if view.seated else seats)
            ],
            "chart": chart(*(seat.review.by_round for seat in seats)),
            "chart_marks": range(ROUNDS + 1),
        }
    return render(request, "duels/replay.html", context)


@require_safe
def skill_or_luck(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The result asks for this sentence, so that no move waits for the solver. All who watched ask at once."""
    duel, viewer_id = duel_or_404(duel_id), player_or_visitor_id(request)
    view = view_of(duel, viewer_id)
    if not view.has_replay or view.status != Status.FINISHED:
        raise Http404
    margin = cache.get_or_set(
        f"margin:{duel.pk}",
        lambda: Margin.of(dict(zip(Side, reviews_of(duel, viewer_id) or [], strict=True))),
        _MARGIN_KEPT_SECONDS,
    )
    assert margin
    own_side = (duel.seat_of(viewer_id) or duel.seats[0]).side
    seats = (view.own, view.other) if own_side == margin.winner else (view.other, view.own)
    return HttpResponse(escape(verdict_on(margin, *seats)))


def _headline(view: DuelView, seats: list[ReviewedSeat]) -> str:
    if view.annulled:
        return _("A moderator annulled this duel. It counts for nothing.")
    return against_the_par(*seats) if view.kind.is_solo else verdict(seats)


def _reviewed_seats(duel: Duel, view: DuelView, viewer_id: int | None) -> list[ReviewedSeat]:
    """The own seat first."""
    reviews = dict(zip(Side, reviews_of(duel, viewer_id) or [], strict=False))
    own = duel.seat_of(viewer_id) or duel.seats[0]
    pairs = [(own.side, view.own), (own.other.side, view.other)]
    return [ReviewedSeat(side, seat, reviews[side]) for side, seat in pairs if reviews]
