from collections.abc import Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_page, returns_to, viewer_of
from accounts.models import User
from accounts.sessions.pending_actions import act_on_arrival, resumes_after_login
from config.web.http import View, previous_page
from config.web.limits import Limit, network_of
from config.web.refusals import why_not
from duels.presenters import previews
from lobby.tournaments.forms import PlanForm
from lobby.tournaments.models import Tournament
from lobby.tournaments.presenters.new import form_page
from lobby.tournaments.selectors.lists import tournament_or_404
from lobby.tournaments.services import admission, entries, organising

_ARRIVALS = Limit("arrivals", 600, 3600)  # Each logged-out visit to a join link creates a session.


@resumes_after_login(lambda: _("Once you are in, your tournament opens."))
@player_page
def new(request: HttpRequest, player: User) -> HttpResponse:
    return form_page(request, player, organising.create)


@require_safe
def length(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/length.html", {"length": PlanForm(request.GET).length})


def _button(service: Callable[..., None], sends_round: bool = False) -> View:
    """A view that calls the service. An organiser's button also sends the round that its page showed."""

    @player_action
    @returns_to("tournament", "tournament_id")
    def view(request: HttpRequest, player: User, tournament_id: int) -> HttpResponse:
        shown = {"shown": request.GET.get("shown")} if sends_round else {}
        service(tournament_or_404(tournament_id).pk, player, **shown)
        projector = reverse("tournament_projector", args=[tournament_id])
        is_projector = urlsplit(previous_page(request)).path == projector
        return redirect(projector) if is_projector else redirect("tournament", tournament_id)

    return view


pause, leave = _button(entries.pause), _button(entries.leave)
start, end = _button(organising.start, sends_round=True), _button(organising.end, sends_round=True)
hold, release = _button(organising.hold, sends_round=True), _button(organising.release, sends_round=True)
_join = _button(entries.join)


@player_action
@returns_to("tournament", "tournament_id")
def set_removed(request: HttpRequest, player: User, tournament_id: int, player_id: int, to: bool) -> HttpResponse:
    tournament, entrant = tournament_or_404(tournament_id), get_object_or_404(User, pk=player_id)
    organising.set_removed(tournament.pk, player, entrant.pk, to, request.GET.get("shown"))
    return redirect(f"{reverse('tournament', args=[tournament_id])}#standings")


def _describe_joining(tournament_id: int) -> str:
    tournament = Tournament.objects.filter(pk=tournament_id).first()
    if tournament is None:
        return ""
    joining = _("Once you are in, you join “%(name)s”.") % {"name": tournament}
    return joining + " " + _("You may meet anyone, even a player whom you have blocked.")


@resumes_after_login(_describe_joining)
@never_cache
def join(request: HttpRequest, tournament_id: int) -> HttpResponse:
    """The Join button, and the link in the QR code. A logged-out visitor who opens the link joins on signing up."""
    tournament = tournament_or_404(tournament_id)
    if request.method != "POST" and previews.is_for_a_chat(request):  # The sign-up page has no link preview.
        return redirect(f"{tournament.get_absolute_url()}?{request.GET.urlencode()}")
    is_new_here = not (
        viewer_of(request)
        or tournament.is_for_members  # A new account would not be a member.
        or why_not(admission.check_may_join, tournament, None, entries.places_taken(tournament))
    )
    if is_new_here and _ARRIVALS.allows(network_of(request.META["REMOTE_ADDR"])):
        return act_on_arrival(request, tournament.get_absolute_url(), "account_signup")
    return _join(request, tournament_id=tournament_id) if request.method == "POST" else redirect(tournament)
