"""Downloading and deleting a player's data, which lies in every app."""

from dataclasses import asdict
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.models import EmailAddress
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import auth, messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts import limits
from accounts.decorators import player_page
from accounts.erasure import erase
from accounts.forms import CodeForm, DeletionForm
from accounts.models import Measure, User
from config.moderation.evidence import reports_about
from duels.models import Duel
from duels.seats import SEPARATOR
from duels.selectors import played_by, with_players
from duels.services.names import show_new_name
from duels.sight import record_json
from lobby.models import Invitation
from lobby.services.departures import depart

ACCOUNT_FIELDS = ["username", "email", "date_joined", "last_login", "language", "time_zone", "wants_mail", "last_terms"]
TOLD = [Measure.Kind.WARN, Measure.Kind.SUSPEND, Measure.Kind.BAN, Measure.Kind.RENAME]


@player_page
@reauthentication_required
def start_download(request: HttpRequest, player: User) -> HttpResponse:
    """A page for the browser to stay on. Sent straight to the file, it would go on showing the password form."""
    response = render(request, "accounts/download.html")
    response["Refresh"] = f"0; url={reverse('download_data')}"
    return response


@player_page
@reauthentication_required
def download(request: HttpRequest, player: User) -> HttpResponse:
    if not limits.DOWNLOADS.allows(player.pk):
        why = _("You can download your data %(times)d times in an hour. Try again later.")
        response = render(request, "429.html", {"why": why % {"times": limits.DOWNLOADS.times}}, status=429)
        response["Retry-After"] = str(limits.DOWNLOADS.seconds_left)
        return response
    attachment = {"Content-Disposition": 'attachment; filename="duelo-data.json"'}
    return JsonResponse(_everything_about(player), json_dumps_params={"indent": 1}, headers=attachment)


@player_page
def delete_account(request: HttpRequest, player: User) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = DeletionForm(player, data)
    is_proven, code_form = form.is_valid(), None
    if is_mfa_enabled(player):
        code_form = CodeForm(player, data if is_proven else None)  # checking a code uses it up
        is_proven = code_form.is_valid()
    if not is_proven:
        return render(request, "accounts/delete.html", {"form": form, "code_form": code_form})
    erase(player, reports_about([player.pk]))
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
    moves = seat.notation.split(SEPARATOR) if seat.started else []
    return {"id": duel.pk, "status": duel.status, "terms": asdict(duel.terms), "moves": moves}
