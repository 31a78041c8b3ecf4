"""Downloading and deleting a player's data, which lies in every app."""

from dataclasses import asdict
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import auth, messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from accounts import limits
from accounts.decorators import player_page
from accounts.erasure import erase
from accounts.forms import DeletionForm
from accounts.models import Measure, User
from duels.models import Duel
from duels.selectors import played_by, with_players
from duels.services.names import show_new_name
from duels.sight import record_json
from lobby.models import Invitation
from lobby.services.departures import depart

ACCOUNT_FIELDS = ["username", "email", "date_joined", "last_login", "language", "time_zone", "wants_mail", "last_terms"]
TOLD = [Measure.Kind.WARN, Measure.Kind.SUSPEND, Measure.Kind.BAN, Measure.Kind.RENAME]


@player_page
def download(request: HttpRequest, player: User) -> HttpResponse:
    if not limits.DOWNLOADS.allows(player.pk):
        return render(request, "429.html", status=429)
    response = JsonResponse(_everything_about(player), json_dumps_params={"indent": 1})
    response["Content-Disposition"] = 'attachment; filename="duelo-data.json"'
    return response


@player_page
def delete_account(request: HttpRequest, player: User) -> HttpResponse:
    form = DeletionForm(player, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    erase(player)
    depart(player)
    show_new_name(player.pk)
    auth.logout(request)
    with translation.override(translation.get_language_from_request(request)):  # the account's own is gone
        messages.success(request, _("Your account is deleted. Thank you for playing."))
    return redirect("lobby")


def _everything_about(player: User) -> dict[str, Any]:
    duels = with_players().filter(played_by([player.pk])).order_by("opened_at")
    invitations = Invitation.objects.filter(Q(host=player) | Q(invitee=player)).select_related("host", "invitee")
    return {
        "account": {name: getattr(player, name) for name in ACCOUNT_FIELDS},
        "email_addresses": list(EmailAddress.objects.filter(user=player).values("email", "verified")),
        "rating": {"mu": player.rating.mu, "sigma": player.rating.sigma},
        "rating_changes": list(player.rating_changes.values("duel_id", "mu_before", "mu_after", "made_at")),
        "blocked": list(player.blocks.values_list("blocked__username", flat=True)),
        "inbox": [{"at": each.created_at, "text": str(each)} for each in player.notices.select_related("actor")],
        "reports": list(player.reports.values("made_at", "player__username", "duel_id", "reason", "details")),
        "measures": list(player.measures.filter(kind__in=TOLD).values("made_at", "kind", "reason", "until")),
        "invitations": [
            {"duel_id": each.duel_id, "from": str(each.host), "to": str(each.invitee), "answer": each.answer}
            for each in invitations
        ],
        "duels": [record_json(duel) or _own_side(duel, player) for duel in duels.iterator()],
    }


def _own_side(duel: Duel, player: User) -> dict[str, Any]:
    """Of a duel that is not finished: no seed, and nothing of the other card."""
    seat = duel.seat_of(player.pk)
    assert seat
    return {"id": duel.pk, "status": duel.status, "terms": asdict(duel.terms), "moves": list(map(str, seat.moves))}
