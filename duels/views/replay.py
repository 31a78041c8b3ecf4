from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from duels.models import Duel
from duels.presenters.card import sections
from duels.presenters.charts import chart
from duels.presenters.replay import pack, scene, step_of, steps_of
from duels.presenters.review import ReviewedSeat, costliest, verdict
from duels.rules.card import ROUNDS
from duels.seats import Side
from duels.selectors import duel_or_404
from duels.services.reviews import reviews_of
from duels.sight import DuelView, view_of


@require_safe
def replay(request: HttpRequest, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    view = view_of(duel, request.user.pk)
    if view.seed is None:
        return redirect(duel)
    steps = list(steps_of(view))
    seats = _reviewed_seats(duel, view, request.user.pk)
    scenes = [scene(view, step, [seat.review for seat in seats], request.LANGUAGE_CODE) for step in steps]
    start = next((index for index, step in enumerate(steps) if str(step.round) == request.GET.get("round")), 0)
    context = {
        "view": view,
        "parts": scenes[start],
        "sections": sections(scenes[start]),
        "rounds": sorted({step.round for step in steps}),
        "script": pack(scenes, steps) | {"start": start},
    }
    if seats:
        context |= {
            "seats": seats,
            "verdict": _("A moderator annulled this duel. It counts for nothing.") if view.annulled else verdict(seats),
            "moments": [
                (each, steps.index(step_of(each.decision))) for each in costliest(seats[:1] if view.seated else seats)
            ],
            "chart": chart(*(seat.review.by_round for seat in seats)),
            "chart_marks": range(ROUNDS + 1),
        }
    return render(request, "duels/replay.html", context)


def _reviewed_seats(duel: Duel, view: DuelView, viewer_id: int | None) -> list[ReviewedSeat]:
    """The own seat first."""
    reviews = dict(zip(Side, reviews_of(duel, viewer_id) or [], strict=False))
    own = duel.seat_of(viewer_id) or duel.seats[0]
    pairs = [(own.side, view.own), (own.other.side, view.other)]
    return [ReviewedSeat(side, seat, reviews[side]) for side, seat in pairs if reviews]
