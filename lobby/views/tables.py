"""Finding a table and sitting down at it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to, viewer_of
from accounts.models import User
from accounts.sessions.pending_actions import resumes_after_login
from accounts.sessions.repeats import repeatable
from config.db.paging import Page
from duels.models import Status
from duels.selectors.duels import duel_or_404
from lobby.admission.checks import as_candidate
from lobby.admission.obstacles import Candidate, OpenTable
from lobby.decorators import seating_action
from lobby.presenters.buttons import explain_seat_after_login, host_shown, others_waiting_context
from lobby.presenters.tiles import render_stack, stacks_of
from lobby.selectors import (
    annotate_pair_limits,
    waiting_duels,
)
from lobby.services import invitations, tables
from lobby.services.quick_play import quick_play

TABLES_ON_A_PAGE = 60


@require_safe
@never_cache
def every_table(request: HttpRequest) -> HttpResponse:
    """List all open tables, page by page. The lobby links here when it cannot show them all."""
    player = viewer_of(request)
    by_host = waiting_duels().select_related("host__rating").order_by("-host", "opened_at")
    page = Page.of(by_host, request, TABLES_ON_A_PAGE)
    waiting = annotate_pair_limits([OpenTable.of(duel) for duel in page.items])
    stacks = stacks_of(waiting, as_candidate(player) if player else Candidate())
    context = {
        "page": page,
        "stacks": [render_stack(host_id, stack, request.LANGUAGE_CODE) for host_id, stack in stacks.items()],
    }
    return render(request, "lobby/every_table.html", context)


@resumes_after_login(explain_seat_after_login)
@seating_action
@returns_to("duel", "duel_id")
def join(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    is_invited = duel.invitations.unanswered().filter(invitee=player).exists()
    if is_invited and duel.status != Status.WAITING:
        return redirect(invitations.accept(duel, player))  # The seat is gone, so this offers a challenge.
    return redirect(tables.join(duel, player, host_shown(request, duel_id)))


@repeatable
@resumes_after_login(lambda: _("Once you are in, we find you a table."))
@player_action
def play_now(request: HttpRequest, player: User) -> HttpResponse:
    duel = quick_play(player)
    if duel.status == Status.WAITING:
        request.session["found_nobody_at"] = duel.pk  # The table's page then says that nobody was free.
    return redirect(duel)


@require_safe
@player_page
def others_waiting(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    return render(request, "lobby/table/others_waiting.html", others_waiting_context(player, duel_or_404(duel_id)))
