from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import viewer_of
from config.db import paging
from config.web.addresses import Link
from duels.presenters import previews
from duels.selectors.duels import played_by
from lobby.tournaments.kinds import wins_by_forfeit
from lobby.tournaments.models import UNFINISHED, Pairing, Phase, Tournament
from lobby.tournaments.presenters.page import Page, Stage, Viewer
from lobby.tournaments.selectors import lists
from lobby.tournaments.selectors.lists import Listing, tournament_or_404
from lobby.tournaments.selectors.state import read_state

ON_A_PAGE = 30


@require_safe
@never_cache
def every_tournament(request: HttpRequest) -> HttpResponse:
    player, shows_finished = viewer_of(request), "finished" in request.GET
    own = list(lists.unfinished_of(player)[:ON_A_PAGE]) if player and not shows_finished else []
    others = lists.with_player_counts().filter(status__in=[Phase.FINISHED] if shows_finished else UNFINISHED)
    page = paging.Page.of(others.exclude(pk__in=[each.pk for each in own]), request, ON_A_PAGE)
    context = {"own": list(map(Listing.of, own)), "rows": list(map(Listing.of, page.items)), "page": page}
    return render(request, "tournaments/list.html", context | {"shows_finished": shows_finished})


@require_safe
@never_cache
def page(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_or_404(tournament_id)
    language = previews.language_for(request, tournament.organiser)
    preview = previews.of_site(language, tournament.name, _("A Yatzy tournament. Join with your phone."))
    return render(request, "tournaments/page.html", _page_context(request, tournament) | {"preview": preview})


@require_safe
@never_cache
def projector(request: HttpRequest, tournament_id: int) -> HttpResponse:
    return render(request, "tournaments/projector.html", _page_context(request, tournament_or_404(tournament_id)))


def _page_context(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    player, language = viewer_of(request), request.LANGUAGE_CODE
    viewer = Viewer(language, player.pk, player.rating.strength) if player else Viewer(language)
    link = Link.to(request, tournament.get_absolute_url())  # Unlike the join link, this has a preview in chats.
    code = Link.to(request, reverse("join_tournament", args=[tournament.pk])).qr_code
    return {"tournament": tournament, "parts": Page(read_state(tournament)).seen_by(viewer), "link": link, "code": code}


@require_safe
@never_cache
def one_round(request: HttpRequest, tournament_id: int, number: int) -> HttpResponse:
    tournament = tournament_or_404(tournament_id)
    if not 1 <= number <= tournament.round:
        raise Http404
    if number == tournament.round:  # The latest round may still change, and the main page shows it live.
        return redirect(f"{tournament.get_absolute_url()}#pairings")
    pairings = Page(read_state(tournament)).boards(request.LANGUAGE_CODE, number)
    return render(request, "tournaments/round.html", {"tournament": tournament, "pairings": pairings})


@require_safe
def of_duel(request: HttpRequest, duel_id: str) -> HttpResponse:
    return redirect("tournament", get_object_or_404(Pairing, duel=duel_id).tournament_id)


@require_safe
@never_cache
def beside_result(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The tournament's news beside a duel's result. Many players poll this at once, so it computes no standings."""
    pairing = get_object_or_404(
        Pairing.objects.select_related("tournament__organiser", "host", "guest", "duel"), duel=duel_id
    )
    tournament, players = pairing.tournament, [each for each in (pairing.host, pairing.guest) if each]
    viewer_id = request.user.pk or 0
    latest = tournament.pairings.filter(played_by([viewer_id]), round=tournament.round).exclude(pk=pairing.pk)
    assert pairing.duel
    context = {
        "pairing": pairing,
        "next_pairing": latest.first() if tournament.has_a_round_in_play else None,
        "stage": Stage.of(tournament),
        "in_play": tournament.pairings.filter(is_noted=False).exclude(pk=pairing.pk).count(),
        "absent": [each for each in players if each.pk in pairing.forfeits],
        "present": [each for each in players if each.pk not in pairing.forfeits],
        "has_a_winner": any(wins_by_forfeit(seat, pairing.forfeits) for seat in pairing.duel.seats),
        "is_paused": tournament.entrants.filter(player=viewer_id, is_paused=True, is_removed=False).exists(),
    }
    return render(request, "tournaments/table/beside_result.html", context)
