"""Invitations. A table's page uses htmx to load `panel` for the host, and `banner` for somebody who is not seated."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.decorators import player_action, player_page, returns_to
from accounts.models import User
from accounts.sessions.pending_actions import resumes_after_login
from config.web.http import previous_page
from config.web.refusals import Refusal
from duels.models import Duel
from duels.selectors.duels import duel_or_404
from lobby.admission.checks import ChallengeOffer
from lobby.decorators import seating_action
from lobby.forms import ChallengeForm, InvitationForm
from lobby.models import Answer
from lobby.presenters.buttons import explain_seat_after_login, free_seat_context, host_shown
from lobby.services import invitations


@player_page
def panel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return _panel(request, duel_or_404(duel_id), player)


@player_page
def banner(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return render(request, "lobby/table/invitation_banner.html", free_seat_context(player, duel_or_404(duel_id)))


@player_action
@returns_to("duel", "duel_id")
def invite(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel, form = duel_or_404(duel_id), InvitationForm(request.POST)
    if not form.is_valid():
        return _panel(request, duel, player, str(form.errors["invite"][0]))
    try:
        invitations.invite(duel, player, form.cleaned_data["invite"])
    except Refusal as refusal:
        return _panel(request, duel, player, refusal)
    return _panel(request, duel, player)


@player_action
@returns_to("duel", "duel_id")
def withdraw(request: HttpRequest, player: User, duel_id: str, invitee_id: int) -> HttpResponse:
    duel = duel_or_404(duel_id)
    try:
        invitations.withdraw_from(duel, player, invitee_id)
    except Refusal as refusal:
        return _panel(request, duel, player, refusal)
    return _panel(request, duel, player)


@resumes_after_login(explain_seat_after_login)
@seating_action
@returns_to("duel", "duel_id")
def accept(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return redirect(invitations.accept(duel_or_404(duel_id), player, host_shown(request, duel_id)))


@player_action
@returns_to("duel", "duel_id")
def decline(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    invitations.decline(duel_or_404(duel_id), player)
    return redirect(previous_page(request))


def _panel(request: HttpRequest, duel: Duel, host: User, error: Refusal | str = "") -> HttpResponse:
    sent = duel.invitations.filter(host=host, answer__in=[Answer.NONE, Answer.DECLINED]).select_related("invitee")
    context = {"duel": duel, "sent": sent.order_by("pk"), "error": error}
    if isinstance(error, ChallengeOffer):
        context |= {"offer": error, "form": ChallengeForm.filled_in(error.terms)}
    return render(request, "lobby/table/invitation_panel.html", context)
