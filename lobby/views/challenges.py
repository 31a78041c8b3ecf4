"""Challenging a player, and a challenge's own page, which is also the link that a challenger sends."""

from datetime import timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.decorators import player_action, player_or_404, player_page, returns_to, viewer_of
from accounts.models import User
from accounts.players.badges import Badge
from accounts.sessions.pending_actions import ask_to_log_in, resumes_after_login
from accounts.sessions.repeats import repeatable
from config.web.addresses import Link
from config.web.http import is_in_view, previous_page
from config.web.refusals import why_not
from duels.models.terms import Clock
from duels.presenters import previews
from duels.services.transitions import IDLE_LIMIT
from lobby.admission.checks import challenge_is_over, check_may_accept, check_may_challenge
from lobby.decorators import seating_action
from lobby.forms import ChallengeForm
from lobby.models import Challenge
from lobby.presenters import arrival
from lobby.presenters.buttons import challenge_context, page_after, unless_challenge_offer
from lobby.services import challenges


@require_safe
@player_page
def new(request: HttpRequest, player: User, name: str) -> HttpResponse:
    return render(request, "lobby/challenges/new.html", challenge_context(player, player_or_404(name)))


def _explain_sending(name: str) -> str:
    program = User.objects.named(name).exclude(owner=None).first()  # Its name must be marked.
    return _("Once you are in, you challenge %(name)s.") % {"name": program or name}


@repeatable
@resumes_after_login(_explain_sending)
@seating_action
@returns_to("new_challenge", "name")
def send(request: HttpRequest, player: User, name: str) -> HttpResponse:
    opponent, form = player_or_404(name), ChallengeForm(request.POST)
    if not form.is_valid():
        return render(request, "lobby/challenges/new.html", challenge_context(player, opponent) | {"form": form})
    terms = form.terms_against(opponent)
    return redirect(page_after(challenges.send(player, opponent, terms, form.cleaned_data["request_key"])))


@require_safe
@never_cache
def page(request: HttpRequest, challenge_id: str) -> HttpResponse:
    """Opening a link changes nothing, because chat apps open it too, to show a preview."""
    challenge, player = _challenge_or_404(challenge_id), viewer_of(request)
    is_theirs = bool(player and player.pk in (challenge.challenger_id, challenge.opponent_id))
    if not (challenge.is_link or is_theirs):
        if player:
            raise Http404
        return ask_to_log_in(request, request.path)
    # While it waits, the challenger's page reloads itself with "?waiting", and so goes to the duel once there is one.
    is_waiting = player == challenge.challenger and (challenge.is_pending or "waiting" in request.GET)
    if "HX-Request" in request.headers:
        if is_in_view(request) and (next_page := arrival.next_page(challenge, player, is_waiting)):
            return HttpResponseClientRedirect(next_page)
    elif arrival.is_on_the_way(challenge, player):
        arrival.record_arrival(challenge)
        return redirect(page_after(challenge))
    refusal = None if challenge.is_pending else challenge_is_over(challenge)
    if player and not (refusal or is_waiting):
        refusal = unless_challenge_offer(why_not(check_may_accept, challenge, player))
    other = challenge.opponent if player == challenge.challenger else challenge.challenger
    context = {
        "challenge": challenge,
        "other": other and Badge.of(other),
        "may_challenge_back": other
        and other.is_active
        and not (player and why_not(check_may_challenge, player, other)),
        "minutes_to_roll": None if challenge.terms.clock == Clock.LONG else IDLE_LIMIT // timedelta(minutes=1),
        "is_theirs": is_theirs,
        "is_own": player == challenge.challenger,
        "is_waiting": is_waiting,
        "why_not": refusal,
        "link": Link.to(request, request.path) if is_waiting and challenge.is_link else None,
        "preview": _preview(challenge, previews.language_for(request, challenge.challenger)),
    }
    return render(request, "lobby/challenges/page.html", context)


def _preview(challenge: Challenge, language: str) -> previews.Preview:
    with translation.override(language):
        title = _("%(name)s challenges you to a Yatzy duel") % {"name": challenge.challenger}
        return previews.of_site(language, title if challenge.is_pending else str(challenge_is_over(challenge)))


def _explain_after_login(challenge_id: str) -> str:
    challenge = Challenge.objects.filter(pk=challenge_id).first()
    if challenge and challenge.is_pending and challenge.is_link:
        return _("Once you are in, your duel with %(name)s begins.") % {"name": challenge.challenger}
    if challenge and challenge.is_link:
        return str(challenge_is_over(challenge))
    return _("Once you are in, you accept the challenge.")


@resumes_after_login(_explain_after_login)
def accept(request: HttpRequest, challenge_id: str) -> HttpResponse:
    """Whoever comes by a link probably has no account yet, so they are shown the sign-up form and not the login."""
    is_link = Challenge.objects.filter(pk=challenge_id, is_link=True)
    if request.method == "POST" and not viewer_of(request) and is_link.exists():
        return ask_to_log_in(request, reverse("challenge", args=[challenge_id]), "account_signup")
    return _accept(request, challenge_id=challenge_id)


@seating_action
@returns_to("challenge", "challenge_id")
def _accept(request: HttpRequest, player: User, challenge_id: str) -> HttpResponse:
    return redirect(page_after(challenges.accept(_challenge_or_404(challenge_id), player)))


@player_action
@returns_to("challenge", "challenge_id")
def cancel(request: HttpRequest, player: User, challenge_id: str) -> HttpResponse:
    challenges.cancel(_challenge_or_404(challenge_id), player)
    return redirect(previous_page(request))


def _challenge_or_404(challenge_id: str) -> Challenge:
    return get_object_or_404(
        Challenge.objects.select_related("challenger__rating", "opponent__rating"), pk=challenge_id
    )
