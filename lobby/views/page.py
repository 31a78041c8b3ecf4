"""The lobby's page and its "New game" dialog. templates/lobby/lobby.html has the layout."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_page, viewer_of
from accounts.models import User
from accounts.names import LONGEST_TYPED
from accounts.players import visitors
from accounts.sessions.pending_actions import resumes_after_login
from accounts.sessions.repeats import repeatable
from config.live.presence import presence
from config.web.refusals import Refusal, why_not
from duels.models.terms import Clock, Terms
from duels.presenters import previews
from duels.presenters.history import ResultRow
from duels.services.bots import BOTS, beaten_by
from lobby.admission.checks import ChallengeOffer, check_may_challenge
from lobby.decorators import seating_action
from lobby.forms import Against, NewGameForm, TermsForm
from lobby.presenters.buttons import page_after
from lobby.presenters.lists import SharedLists, Viewer, render_own_lists
from lobby.presenters.welcome import sample_roll
from lobby.selectors import (
    count_admitted,
    read_own_contents,
    read_shared_contents,
    read_visitors_contents,
    visitors_results,
)
from lobby.services import challenges, tables


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    """In the address, "?new" opens the "New game" dialog."""
    return _render_lobby(request, NewGameForm.filled_in(Terms()) if viewer_of(request) else None)


def _render_lobby(request: HttpRequest, form: NewGameForm | None) -> HttpResponse:
    """Render the whole page. `lobby.consumers` then keeps its `parts` up to date."""
    language, player = request.LANGUAGE_CODE, viewer_of(request)
    visitor = None if player else visitors.visitor_of(request.session)  # has played a bot without an account

    viewer, parts = Viewer(language), {}
    if player:
        own = read_own_contents([player.pk])[player.pk]
        viewer, parts = Viewer.of(own, language), render_own_lists(own, language)
    elif visitor:
        parts = render_own_lists(read_visitors_contents(visitor.pk), language)

    beaten = beaten_by(someone) if (someone := player or visitor) else set()
    context = {
        "parts": parts | SharedLists(read_shared_contents()).in_the_lobby(viewer),
        # For lobby/new_game.html:
        "form": form,
        "clocks": {clock.name: str(clock.value) for clock in Clock},
        "show_form": form is not None and (form.is_bound or "new" in request.GET),
        # For lobby/bots.html:
        "bots": BOTS,
        "beaten": beaten,
        # For somebody who is not logged in:
        "sample": None if player else sample_roll(),
        "first_bot": next((key for key in BOTS if key not in beaten), "ada"),
        "visitors_are_welcome": visitors.are_welcome(),
        "is_returning": visitor is not None,
        "visitors_results": visitor and [ResultRow.of(each) for each in visitors_results(visitor.pk)],
        # For the link preview in base.html:
        "preview": previews.of_site(previews.language_for(request, None)),
    }
    return render(request, "lobby/lobby.html", context)


@repeatable
@resumes_after_login(lambda: _("Once you are in, your new game is set up."))
@seating_action
def new_game(request: HttpRequest, player: User) -> HttpResponse:
    form = NewGameForm(request.POST)
    if not form.is_valid():
        return _render_lobby(request, form)
    against, opponent, key = (form.cleaned_data[name] for name in ("against", "opponent", "request_key"))
    try:
        if against == Against.ANYONE:
            return redirect(tables.open_table(player, form.terms, key))
        return redirect(page_after(challenges.send(player, opponent, form.terms_against(opponent), key)))
    except ChallengeOffer:  # `seating_action` shows it on a page of its own.
        raise
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        return _render_lobby(request, form)


@require_safe
@player_page
def limit(request: HttpRequest, player: User) -> HttpResponse:
    """Tell a host, as they type a maximum strength, how many of the players online it would admit."""
    form = TermsForm({"max_strength": request.GET.get("max_strength")})
    admitted, online = count_admitted(form.terms if form.is_valid() else Terms(), player.pk)
    return render(request, "lobby/limit.html", {"is_known": form.is_valid(), "admitted": admitted, "online": online})


@require_safe
@player_page
def opponent_note(request: HttpRequest, player: User) -> HttpResponse:
    """Tell a challenger, as they type a name, whether that player is online. That decides the default clock."""
    opponent = User.objects.named(request.GET.get("opponent", "").strip()[:LONGEST_TYPED]).first()
    context: dict[str, object] = {"opponent": opponent, "clock": challenges.default_clock(opponent)}
    if opponent:
        context |= {"is_online": presence.has(opponent.pk), "why_not": why_not(check_may_challenge, player, opponent)}
    return render(request, "lobby/challenges/opponent_note.html", context)
