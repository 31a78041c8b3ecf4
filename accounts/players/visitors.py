"""Visitors, who play bots without an account.

A visitor has a `User` row for duels to refer to, but is never logged in: only the session names them. So every view
that needs an account refuses them with no extra code, and the views that they may use call `player_or_visitor`.
"""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts.models import User
from accounts.signals import visitor_logged_in
from config.web import limits
from config.web.refusals import Refusal

KEPT_FOR = timedelta(days=7)
_KEY = "visitor"


@dataclass
class HandOver:
    """The move of a visitor's duels to the account that they logged in to. The receiver fills in the counts."""

    visitor: User
    player: User
    moved: int = 0
    left_behind: int = 0


def are_welcome() -> bool:
    return not settings.SIGNUP_CODE


def visitor_of(session: SessionBase) -> User | None:
    name = session.get(_KEY)
    return User.objects.filter(username=name, is_visitor=True).select_related("rating").first() if name else None


def player_or_visitor(request: HttpRequest) -> User | None:
    """Whoever can have a seat: the player who is logged in, or else the visitor."""
    return request.user if isinstance(request.user, User) else visitor_of(request.session)


def player_or_visitor_id(request: HttpRequest) -> int | None:
    found = player_or_visitor(request)
    return found.pk if found else None


def may_start_a_duel(request: HttpRequest, is_new: bool) -> bool:
    """Counts a duel against its address's limits, and also a visitor if the browser is new to the site."""
    address = limits.network_of(request.META["REMOTE_ADDR"])
    return (not is_new or limits.VISITORS.allows(address)) and limits.VISITORS_DUELS.allows(address)


def create_visitor(name: str) -> User:
    """The name must begin with a tilde, as no name that a person can choose does."""
    return User.objects.create(username=name, is_visitor=True, password=make_password(None))


def admit(request: HttpRequest) -> User:
    """Returns the visitor for a new duel, if the limits allow one. It may create a row, so never call it in a GET."""
    visitor = visitor_of(request.session)
    if not may_start_a_duel(request, is_new=visitor is None):
        raise Refusal("too_many_visitors", _("Many have played without an account from here. Create one to go on."))
    if visitor is None:
        visitor = create_visitor(f"~v{secrets.token_hex(8)}")
        request.session.cycle_key()
        request.session[_KEY] = visitor.username
    # A fresh `date_joined` keeps the visitor from being deleted during the duel that they are starting.
    elif not User.objects.filter(pk=visitor.pk).update(date_joined=timezone.now()):
        return admit(request)  # They were deleted just now.
    return visitor


def hand_over(request: HttpRequest, user: User, **signal: object) -> None:
    """Moves the visitor's duels to the account that they have just logged in to, unless it is suspended or banned."""
    visitor = visitor_of(request.session)
    request.session.pop(_KEY, None)
    if not (visitor and user.is_active):
        return
    duels = HandOver(visitor, user)
    visitor_logged_in.send(User, hand_over=duels)
    if duels.left_behind:
        words = ngettext(
            "%(count)d unfinished duel was not moved to your account, which has too many already.",
            "%(count)d unfinished duels were not moved to your account, which has too many already.",
            duels.left_behind,
        )
        messages.warning(request, words % {"count": duels.left_behind})
    elif duels.moved:
        messages.success(request, _("Your duels are now kept in your account."))
