from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to, viewer_of
from accounts.models import User
from accounts.players import visitors
from accounts.sessions.pending_actions import resumes_after_login
from accounts.sessions.repeats import repeatable
from config.db.paging import Page
from config.web.refusals import Refusal
from duels.coach.services.starting_strength import cards_left
from duels.models import Status
from duels.models.terms import Terms
from duels.presenters import previews
from duels.selectors.duels import duel_or_404
from duels.services.bots import BOTS, beaten_by
from lobby.admission.checks import TableOffer, as_seeker
from lobby.admission.obstacles import OpenTable, Seeker
from lobby.decorators import seating_action
from lobby.forms import NewGameForm, TermsForm
from lobby.presenters.buttons import host_shown, sitting_down, who_else_waits
from lobby.presenters.lists import SharedLists, Viewer, render_own_lists, render_visitors_lists
from lobby.presenters.tiles import stacks_of
from lobby.selectors import (
    count_admitted,
    read_own_contents,
    read_shared_contents,
    read_visitors_contents,
    waiting_duels,
    with_pair_limits,
)
from lobby.services import invitations, tables
from lobby.services.quick_play import quick_play

TABLES_ON_A_PAGE = 60


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    player, invitee = viewer_of(request), request.GET.get("invite", "")[:40]
    return _lobby_page(request, NewGameForm.filled_in(Terms(), invitee) if player else None)


@require_safe
@never_cache
def every_table(request: HttpRequest) -> HttpResponse:
    """For when the lobby has no room for all."""
    player = viewer_of(request)
    by_host = waiting_duels().select_related("host__rating").order_by("-host", "opened_at")
    page = Page.of(by_host, request, TABLES_ON_A_PAGE)
    waiting = with_pair_limits([OpenTable.of(duel) for duel in page.items])
    stacks = stacks_of(waiting, as_seeker(player) if player else Seeker())
    context = {
        "page": page,
        "stacks": [stack.drawn(request.LANGUAGE_CODE) for stack in stacks],
        "is_visitor": not player,
    }
    return render(request, "lobby/every_table.html", context)


@require_safe
@player_page
def limit(request: HttpRequest, player: User) -> HttpResponse:
    """What the maximum strength that is being typed would mean."""
    form = TermsForm({"max_strength": request.GET.get("max_strength")})
    admitted, online = count_admitted(form.terms if form.is_valid() else Terms(), player.pk)
    return render(request, "lobby/limit.html", {"is_known": form.is_valid(), "admitted": admitted, "online": online})


@repeatable
@resumes_after_login(lambda: _("Once you are in, your table opens."))
@seating_action
def new_game(request: HttpRequest, player: User) -> HttpResponse:
    form = NewGameForm(request.POST)
    if not form.is_valid():
        return _lobby_page(request, form)
    invitee = form.cleaned_data["invite"]
    try:
        duel = invitations.open_table_for(player, invitee, form.terms, form.cleaned_data["request_key"])
    except TableOffer:
        raise
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        return _lobby_page(request, form)
    if invitee:
        messages.success(request, _("%(name)s is invited.") % {"name": invitee})
    return redirect(duel)


@resumes_after_login(sitting_down)
@seating_action
@returns_to("duel", "duel_id")
def join(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    is_invited = duel.invitations.unanswered().filter(invitee=player).exists()
    if is_invited and duel.status != Status.WAITING:
        return redirect(invitations.accept(duel, player))  # which offers another table
    return redirect(tables.join(duel, player, host_shown(request, duel_id)))


@repeatable
@resumes_after_login(lambda: _("Once you are in, we find you a table."))
@player_action
def play_now(request: HttpRequest, player: User) -> HttpResponse:
    duel = quick_play(player)
    if duel.status == Status.WAITING:
        request.session["found_nobody_at"] = duel.pk  # for that table's page to say
    return redirect(duel)


@require_safe
@player_page
def others_waiting(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    is_waiting = duel_or_404(duel_id).status == Status.WAITING
    return render(request, "lobby/table/others_waiting.html", who_else_waits(player, duel_id, is_waiting))


def _lobby_page(request: HttpRequest, form: NewGameForm | None) -> HttpResponse:
    viewer, parts = Viewer(request.LANGUAGE_CODE), {}
    if player := visitors.player_or_visitor(request):
        if player.is_visitor:
            parts = render_visitors_lists(read_visitors_contents(player.pk), player.pk, viewer.language)
        else:
            own = read_own_contents([player.pk])[player.pk]
            viewer = Viewer.of(own, player.pk, viewer.language)
            parts = render_own_lists(own, player.pk, viewer.language)
    parts |= SharedLists(read_shared_contents()).seen_by(viewer)
    show_form = form is not None and (form.is_bound or "new" in request.GET)
    context: dict[str, object] = {
        "parts": parts,
        "form": form,
        "show_form": show_form,
        "bots": BOTS,
        "is_returning": bool(player),
    }
    beaten, is_member = beaten_by(player) if player else (), player and not player.is_visitor
    context |= {"beaten": beaten, "visitors_are_welcome": visitors.are_welcome()}
    context["cards_left"] = cards_left(player) if player and is_member else 0
    if context["cards_left" if is_member else "visitors_are_welcome"]:
        context["next_bot"] = next((key for key in BOTS if key not in beaten), None)
    context["preview"] = previews.of_site(previews.language_for(request, None))
    return render(request, "lobby/lobby.html", context)
