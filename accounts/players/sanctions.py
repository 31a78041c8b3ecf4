"""Suspensions and bans. A player is inactive exactly while one is in force, or once their account is deleted.

A program gets no sanction of its own. It is inactive for as long as its owner is.
"""

from typing import TypeVar

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User, lock
from accounts.signals import access_changed
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal

_View = TypeVar("_View")

SHUTTING_OUT = (Measure.Kind.SUSPEND, Measure.Kind.BAN)


def open_to_sanctioned(view: _View) -> _View:
    """Lets a suspended or banned player use this view. Every other view shows them `sanction_page`."""
    view.is_open_to_sanctioned = True  # type: ignore[attr-defined]
    return view


def check_may_play(player: User) -> None:
    if not player.is_active:  # The account was suspended, banned or deleted after this request began.
        raise Refusal("inactive", _("Your account cannot play."))


def sanctions_of(player_id: int) -> QuerySet[Measure]:
    """The player's suspensions and bans that are in force, the longest first."""
    measures = Measure.objects.filter(player=player_id, in_force=True, kind__in=SHUTTING_OUT)
    return measures.order_by(F("until").desc(nulls_first=True))


def bans_not_undone() -> QuerySet[Measure]:
    """The bans that nobody has undone. Deleting the account ends every measure on it, but is no pardon."""
    is_undone = Exists(Measure.objects.filter(undoes=OuterRef("pk")))
    return Measure.objects.filter(
        Q(in_force=True) | Q(~is_undone, player__deleted_at__isnull=False), kind=Measure.Kind.BAN
    )


def is_banned(player_id: int) -> bool:
    return bans_not_undone().filter(player=player_id).exists()


@retried_transaction
def update_access(player_id: int) -> None:
    (player,) = lock(player_id)
    is_active = not (player.deleted_at or sanctions_of(player_id).exists())
    for each in player.with_programs():
        each.is_active = is_active
        each.save(update_fields=["is_active"])
    access_changed.send(User, player=player)


def end_served_suspensions() -> None:
    served = Measure.objects.filter(in_force=True, until__lte=timezone.now())
    for pk, player_id in served.values_list("pk", "player"):
        _lift(pk, player_id)


@retried_transaction
def _lift(measure_id: int, player_id: int) -> None:
    lock(player_id)  # An undo also locks the player before the measure, so the two cannot deadlock.
    Measure.objects.filter(pk=measure_id).update(in_force=False)
    update_access(player_id)


def sanction_of_session(request: HttpRequest) -> Measure | None:
    """The sanction on the session's player. Django treats them as anonymous, so the session is verified here."""
    player_id = None if request.user.is_authenticated else request.session.get(SESSION_KEY)
    sanction = sanctions_of(player_id).select_related("player__rating").first() if player_id else None
    player: User | None = sanction.player if sanction else None
    if player and constant_time_compare(request.session.get(HASH_SESSION_KEY, ""), player.get_session_auth_hash()):
        return sanction
    return None


def sanction_page(request: HttpRequest, sanction: Measure) -> HttpResponse:
    response = render(request, "accounts/shut_out.html", {"sanction": sanction}, status=403)
    add_never_cache_headers(response)
    return response
