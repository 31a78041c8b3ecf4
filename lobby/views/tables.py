from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, viewer_of
from accounts.locks import lock
from accounts.models import User
from accounts.refusals import Refusal
from duels.bots import BOTS
from duels.models import Status
from duels.terms import Terms
from duels.views.table import duel_or_404
from lobby.admission import TableOffer
from lobby.forms import NewGameForm
from lobby.presenters import HallLists, Viewer, own_lists
from lobby.selectors import read_affairs, read_hall
from lobby.services import invitations, tables
from lobby.services.quick_play import quick_play
from lobby.views.offers import seating_action


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    player, invitee = viewer_of(request), request.GET.get("invite", "")[:40]
    return _lobby_page(request, NewGameForm.filled_in(Terms.of(player.last_terms), invitee) if player else None)


@seating_action
def new_game(request: HttpRequest, player: User) -> HttpResponse:
    form = NewGameForm(request.POST)
    if not form.is_valid():
        return _lobby_page(request, form)
    invitee = form.cleaned_data["invite"]
    try:
        with transaction.atomic():  # a refused invitation opens no table
            lock(player.pk, *([invitee.pk] if invitee else []))
            duel = tables.open_table(player, form.terms, form.cleaned_data["request_key"])
            if invitee:
                invitations.invite(duel, player, invitee)
    except TableOffer:
        raise
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        return _lobby_page(request, form)
    if invitee:
        messages.success(request, _("%(name)s is invited.") % {"name": invitee})
    if "offered" not in request.POST:  # those terms were not the player's own choice
        tables.remember(player, form.terms)
    return redirect(duel)


@seating_action
def join(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    is_invited = duel.invitations.unanswered().filter(invitee=player).exists()
    if is_invited and duel.status != Status.WAITING:
        return redirect(invitations.accept(duel, player))  # which offers another table
    return redirect(tables.join(duel, player))


@player_action
def play_now(request: HttpRequest, player: User) -> HttpResponse:
    return redirect(quick_play(player))


def _lobby_page(request: HttpRequest, form: NewGameForm | None) -> HttpResponse:
    viewer, parts = Viewer(request.LANGUAGE_CODE), {}
    if player_id := request.user.pk:
        affairs = read_affairs([player_id])[player_id]
        viewer = Viewer(viewer.language, player_id, affairs.strength, affairs.apart)
        parts = own_lists(affairs, player_id, viewer.language)
    parts |= HallLists(read_hall()).seen_by(viewer)
    show_form = form is not None and (form.is_bound or "new" in request.GET)
    return render(request, "lobby/lobby.html", {"parts": parts, "form": form, "show_form": show_form, "bots": BOTS})
