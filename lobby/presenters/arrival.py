"""Takes a challenger to the duel once their challenge is accepted.

A page that has seen the challenge pending goes on by itself. But a program often accepts before that page has loaded.
The challenge's own page then redirects to the duel, only once, so that the Back button can leave it again.
"""

from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from accounts.models import User
from lobby.models import Challenge
from lobby.presenters.buttons import page_after

_TIME_TO_ARRIVE = timedelta(seconds=30)


def is_on_the_way(challenge: Challenge, viewer: User | None) -> bool:
    """Whether a program has just accepted the viewer's challenge, and they have not been taken to its duel yet."""
    by_a_program = challenge.is_accepted and challenge.opponent and challenge.opponent.is_program
    is_recent = timezone.now() - challenge.sent_at < _TIME_TO_ARRIVE
    return bool(
        by_a_program and is_recent and viewer == challenge.challenger and not cache.get(f"arrived:{challenge.pk}")
    )


def record_arrival(challenge: Challenge) -> None:
    cache.set(f"arrived:{challenge.pk}", True, _TIME_TO_ARRIVE.seconds)


def next_page(challenge: Challenge, viewer: User | None, is_waiting: bool) -> str:
    """Where a page that asks with htmx should go, if anywhere. It records nothing, since that page may be closing."""
    if is_on_the_way(challenge, viewer):
        return challenge.get_absolute_url()
    return page_after(challenge) if is_waiting and challenge.is_accepted else ""
