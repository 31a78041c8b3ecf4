"""Who may open a table, and who may sit at which."""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.blocks import kept_apart
from accounts.models import User
from accounts.refusals import Refusal
from duels.models import Duel, Status
from duels.selectors import live_duels_of
from duels.terms import Terms

MAX_UNFINISHED_CARDS = 10
MAX_WAITING_TABLES = 10
MAX_RATED_PER_PAIR = 10


class TableOffer(Refusal):
    """A refusal that comes with a way out: a new table with this opponent, on these terms."""

    def __init__(self, code: str, message: "str | Promise", opponent: User, terms: Terms) -> None:
        super().__init__(code, message, name=opponent, limit=MAX_RATED_PER_PAIR)
        self.opponent = opponent
        self.terms = replace(terms, max_strength=None)


class TooManyRated(TableOffer):
    def __init__(self, opponent: User, terms: Terms) -> None:
        message = _("You and %(name)s have sat down to %(limit)d rated duels in 24 hours, which is the limit.")
        super().__init__("too_many_rated", message, opponent, replace(terms, rated=False))


def table_gone() -> Refusal:
    return Refusal("table_gone", _("That table is gone."))


def check_may_open(player: User) -> None:
    check_has_room(player)
    if Duel.objects.filter(host=player, status=Status.WAITING).count() >= MAX_WAITING_TABLES:
        message = _("You already have %(limit)d tables waiting for an opponent.")
        raise Refusal("too_many_tables", message, limit=MAX_WAITING_TABLES)


def has_room(player: User) -> bool:
    seats = (duel.seat_of(player.pk) for duel in live_duels_of([player.pk]).exclude(guest__is_bot=True))
    return sum(1 for seat in seats if seat and not seat.done_at) < MAX_UNFINISHED_CARDS


def check_may_play(player: User) -> None:
    if not player.is_active:  # they were removed while this request was on its way
        raise Refusal("inactive", _("Your account cannot play."))


def check_has_room(player: User) -> None:
    check_may_play(player)
    if not has_room(player):
        message = _("You have %(limit)d unfinished cards. Finish one first.")
        raise Refusal("too_many_cards", message, limit=MAX_UNFINISHED_CARDS)


def check_may_sit(duel: Duel, player: User) -> None:
    if duel.status in (Status.PLAYING, Status.FINISHED):
        raise Refusal("seat_taken", _("Somebody else took that seat first."))
    if duel.status != Status.WAITING:
        raise table_gone()
    if player.pk in duel.barred:
        raise Refusal("barred", _("You left that table, so you cannot return to it."))
    assert duel.host
    check_not_blocked(player, duel.host)
    if not duel.terms.admits(player.rating.strength):
        message = _("That table admits a strength of up to %(limit)d, and yours is %(strength)d.")
        raise Refusal("too_strong", message, limit=duel.max_strength, strength=player.rating.strength)
    check_has_room(player)
    check_pair(player, duel.host, duel.terms)


def check_may_invite(duel: Duel, host: User, invitee: User) -> None:
    if duel.host_id != host.pk or duel.status != Status.WAITING:
        raise Refusal("not_waiting", _("You can invite only to a table of yours that has a free seat."))
    if invitee == host:
        raise Refusal("yourself", _("You cannot invite yourself."))
    check_available(host, invitee)
    if invitee.pk in duel.barred:
        raise Refusal("barred", _("%(name)s left this table, and cannot return to it."), name=invitee)
    if not duel.terms.admits(strength := invitee.rating.strength):
        message = _("%(name)s has a strength of %(strength)d, above this table's limit of %(limit)d.")
        raise Refusal("too_strong", message, name=invitee, strength=strength, limit=duel.max_strength)
    check_pair(host, invitee, duel.terms)


def check_available(player: User, other: User) -> None:
    if other.is_bot:
        raise Refusal("bot", _("A bot needs no invitation: choose it in the lobby."))
    if not other.is_active:
        raise _unavailable(other)
    check_not_blocked(player, other)


def check_not_blocked(player: User, other: User) -> None:
    if other.pk in kept_apart([player.pk])[player.pk]:
        raise _unavailable(other)


def _unavailable(other: User) -> Refusal:
    return Refusal("unavailable_player", _("You cannot play with %(name)s."), name=other)


def check_pair(player: User, other: User, terms: Terms) -> None:
    """Two players cannot pass strength back and forth all day."""
    if not terms.rated:
        return
    together = Q(host=player, guest=other) | Q(host=other, guest=player)
    recent = Duel.objects.filter(together, rated=True, paired_at__gt=timezone.now() - timedelta(hours=24))
    if recent.count() >= MAX_RATED_PER_PAIR:
        raise TooManyRated(other, terms)
